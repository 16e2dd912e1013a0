# spvld_link_shaders(<target> OUTPUT <file> INPUTS <file or target>... [PACK] [OPTIONS <flag>...])
#
# Adds <target> to the default build. It links the inputs into <file>, or with PACK packs them into
# a .spvlib. It runs again when the options or spvld change, or any file that spvld read, such as a
# library found by -l.
#
# An input is the target of an earlier call, or a file. As in add_executable, a relative input is
# a source file unless a custom command makes it. The output, and any path among the options, is
# relative to the current binary directory.

cmake_policy(VERSION 3.21)

function(spvld_link_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PACK" "OUTPUT" "INPUTS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_OUTPUT OR NOT DEFINED arg_INPUTS)
    message(FATAL_ERROR "usage: spvld_link_shaders(<target> OUTPUT <file> "
      "INPUTS <file or target>... [PACK] [OPTIONS <flag>...])")
  endif()
  if(NOT SPVLD_EXECUTABLE)
    message(FATAL_ERROR "spvld_link_shaders needs the spvld command: "
      "put it on PATH, or set SPVLD_EXECUTABLE")
  endif()

  set(files "")
  set(targets "")
  foreach(input IN LISTS arg_INPUTS)
    if(TARGET "${input}")
      list(APPEND targets "${input}")
    endif()
    _spvld_input_file("${input}" file)
    list(APPEND files "${file}")
  endforeach()

  set(subcommand "")
  if(arg_PACK)
    set(subcommand pack)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
    OUTPUT_VARIABLE output)
  cmake_path(GET output PARENT_PATH folder)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${SPVLD_EXECUTABLE}" ${subcommand} ${files} ${arg_OPTIONS}
      -o "${output}" --depfile "${output}.d"
    # The files make it run again. The targets keep Make from building one file twice at once.
    DEPENDS "${SPVLD_EXECUTABLE}" ${files} ${targets}
    DEPFILE "${output}.d"
    COMMENT "Linking SPIR-V ${arg_OUTPUT}"
    VERBATIM)
  add_custom_target("${target}" ALL DEPENDS "${output}")
  set_target_properties("${target}" PROPERTIES SPVLD_OUTPUT "${output}")
endfunction()

function(_spvld_input_file input result)
  if(TARGET "${input}")
    get_target_property(file "${input}" SPVLD_OUTPUT)
    if(NOT file)
      message(FATAL_ERROR "the input ${input} is a target, but not one of spvld_link_shaders")
    endif()
  else()
    cmake_path(ABSOLUTE_PATH input BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
      OUTPUT_VARIABLE file)
    get_source_file_property(is_generated "${file}" GENERATED)
    if(NOT is_generated)
      cmake_path(ABSOLUTE_PATH input NORMALIZE OUTPUT_VARIABLE file)
    endif()
  endif()
  set("${result}" "${file}" PARENT_SCOPE)
endfunction()
