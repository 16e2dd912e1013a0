# spvld_bundle_shaders(<target> OUTPUT <file> {INPUTS <file, folder or target>... | JOBS <file>}
#                      [C_ARRAY <name>] [DEPENDS <file or target>...])
#
# Adds <target> to the default build. It puts the inputs into the bundle <file>, or the outputs of a
# batch's jobs. Files and targets are named as for spvld_link_shaders. A job's paths are relative to
# the current binary directory, and DEPENDS must name the files that the jobs read.
#
# With C_ARRAY, <file> is a header that holds the bundle. A program that links to <target> gets the
# header's folder and the library spvld::bundle.

cmake_policy(VERSION 3.21)

function(spvld_bundle_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT;JOBS;C_ARRAY" "INPUTS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_OUTPUT
      OR (DEFINED arg_INPUTS AND DEFINED arg_JOBS) OR NOT (DEFINED arg_INPUTS OR DEFINED arg_JOBS))
    message(FATAL_ERROR "usage: spvld_bundle_shaders(<target> OUTPUT <file> "
      "{INPUTS <file, folder or target>... | JOBS <file>} [C_ARRAY <name>] "
      "[DEPENDS <file or target>...])")
  endif()
  if(DEFINED arg_JOBS AND NOT DEFINED arg_DEPENDS)
    message(FATAL_ERROR "spvld_bundle_shaders: JOBS needs DEPENDS, with the files that the jobs "
      "read, or the bundle would go stale")
  endif()
  _spvld_require_command(spvld_bundle_shaders)

  _spvld_resolve("${arg_INPUTS}${arg_JOBS}" inputs input_targets)
  _spvld_resolve("${arg_DEPENDS}" others other_targets)
  _spvld_place("${arg_OUTPUT}" output folder)
  if(DEFINED arg_JOBS)
    set(arguments batch ${inputs} --bundle "${output}")
    set(depfile "")
  else()
    set(arguments bundle ${inputs} -o "${output}" --depfile "${output}.d")
    set(depfile DEPFILE "${output}.d")
  endif()
  if(DEFINED arg_C_ARRAY)
    list(APPEND arguments --c-array "${arg_C_ARRAY}")
  endif()

  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${SPVLD_EXECUTABLE}" ${arguments}
    DEPENDS "${SPVLD_EXECUTABLE}" ${inputs} ${others} ${input_targets} ${other_targets}
    ${depfile}
    COMMENT "Bundling SPIR-V ${arg_OUTPUT}"
    VERBATIM)
  add_library("${target}" INTERFACE "${output}")
  target_link_libraries("${target}" INTERFACE spvld::bundle)
  if(DEFINED arg_C_ARRAY)
    target_include_directories("${target}" INTERFACE "${folder}")
  endif()
  set_target_properties("${target}" PROPERTIES SPVLD_OUTPUT "${output}")
endfunction()
