# spvld_link_shaders(<target> OUTPUT <file> INPUTS <file or target>...
#                    [PACK] [OPTIONS <flag>...] [DEPENDS <file or target>...]
#                    [GLSL_HEADER <file>] [HLSL_HEADER <file>] [HEADER_OPTIONS <flag>...])
#
# Adds <target> to the default build. It links the inputs into <file>, or with PACK packs them into
# a .spvlib. It runs again when the options or spvld change, or any file that spvld read, such as a
# library found by -l. DEPENDS adds to those.
#
# A header declares what the output exports. It is rewritten only when its text changes, so a command
# that depends on it does not run again for an edit to a function's body.
#
# A target must be that of an earlier call. A relative file is in the current source directory if it
# exists there. Otherwise it is in the current binary directory, as are the output, the headers and any
# path among the options.

cmake_policy(VERSION 3.21)

function(spvld_link_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PACK" "OUTPUT;GLSL_HEADER;HLSL_HEADER"
    "INPUTS;OPTIONS;DEPENDS;HEADER_OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_OUTPUT OR NOT DEFINED arg_INPUTS)
    message(FATAL_ERROR "usage: spvld_link_shaders(<target> OUTPUT <file> "
      "INPUTS <file or target>... [PACK] [OPTIONS <flag>...] [DEPENDS <file or target>...] "
      "[GLSL_HEADER <file>] [HLSL_HEADER <file>] [HEADER_OPTIONS <flag>...])")
  endif()
  _spvld_require_command(spvld_link_shaders)

  _spvld_resolve("${arg_INPUTS}" inputs input_targets)
  _spvld_resolve("${arg_DEPENDS}" others other_targets)
  _spvld_place("${arg_OUTPUT}" output folder)
  set(subcommand "")
  if(arg_PACK)
    set(subcommand pack)
  endif()

  # The depfile leaves out the inputs, since Ninja 1.11 cannot read a path such as R&D from one.
  list(TRANSFORM inputs PREPEND "--cmake-depends=" OUTPUT_VARIABLE declared)

  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${SPVLD_EXECUTABLE}" ${subcommand} ${inputs} ${arg_OPTIONS} -o "${output}"
      --depfile "${output}.d" ${declared}
    # The files make it run again. The targets keep Make from building one file twice at once.
    DEPENDS "${SPVLD_EXECUTABLE}" ${inputs} ${others} ${input_targets} ${other_targets}
    DEPFILE "${output}.d"
    COMMENT "Linking SPIR-V ${arg_OUTPUT}"
    VERBATIM)

  set(headers "")
  foreach(language GLSL HLSL)
    if(DEFINED arg_${language}_HEADER)
      _spvld_add_header("${output}" ${language} "${arg_${language}_HEADER}" "${arg_HEADER_OPTIONS}" header)
      list(APPEND headers "${header}")
    endif()
  endforeach()
  add_custom_target("${target}" ALL DEPENDS "${output}" ${headers})
  set_target_properties("${target}" PROPERTIES SPVLD_OUTPUT "${output}")
endfunction()

# Adds the command that writes a header, and gives its absolute path. It is a command of its own,
# because under Make CMake touches every output of a command that has several.
function(_spvld_add_header library language name options result)
  _spvld_place("${name}" header folder)
  string(TOLOWER "${language}" language)
  add_custom_command(OUTPUT "${header}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${SPVLD_EXECUTABLE}" inspect "${library}" --header ${language} ${options} -o "${header}"
    DEPENDS "${SPVLD_EXECUTABLE}" "${library}"
    COMMENT "Updating header ${name}"
    VERBATIM)
  set("${result}" "${header}" PARENT_SCOPE)
endfunction()

function(_spvld_require_command caller)
  if(NOT SPVLD_EXECUTABLE)
    message(FATAL_ERROR "${caller} needs the spvld command: put it on PATH, or set SPVLD_EXECUTABLE")
  endif()
endfunction()

# Gives the absolute path of an output, and of its folder.
function(_spvld_place name path_result folder_result)
  cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
    OUTPUT_VARIABLE path)
  cmake_path(GET path PARENT_PATH folder)
  set("${path_result}" "${path}" PARENT_SCOPE)
  set("${folder_result}" "${folder}" PARENT_SCOPE)
endfunction()

# Gives the absolute path of each of the items, and those of them that are targets.
function(_spvld_resolve items files_result targets_result)
  set(files "")
  set(targets "")
  foreach(item IN LISTS items)
    if(TARGET "${item}")
      get_target_property(file "${item}" SPVLD_OUTPUT)
      if(NOT file)
        message(FATAL_ERROR "${item} is a target, but not one of spvld_link_shaders")
      endif()
      list(APPEND targets "${item}")
    else()
      cmake_path(ABSOLUTE_PATH item NORMALIZE OUTPUT_VARIABLE file)
      if(NOT EXISTS "${file}")
        cmake_path(ABSOLUTE_PATH item BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
          OUTPUT_VARIABLE file)
      endif()
    endif()
    list(APPEND files "${file}")
  endforeach()
  set("${files_result}" "${files}" PARENT_SCOPE)
  set("${targets_result}" "${targets}" PARENT_SCOPE)
endfunction()
