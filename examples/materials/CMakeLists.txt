# Links shaders in the build, and material variants at run time. docs/embedding.md says how to run it.
cmake_minimum_required(VERSION 3.21)
project(materials LANGUAGES C)

find_package(spvld REQUIRED)
find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)

function(compile_glsl name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FRAGMENT" "" "OPTIONS;DEPENDS")
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${name}.glsl")
  add_custom_command(OUTPUT "${name}.spv"
    COMMAND "${GLSLANG}" --quiet -V --target-env vulkan1.2 -S $<IF:$<BOOL:${arg_FRAGMENT}>,frag,comp>
      ${arg_OPTIONS} "${source}" -o "${name}.spv"
    DEPENDS "${source}" ${arg_DEPENDS}
    COMMENT "Compiling GLSL ${name}"
    VERBATIM)
endfunction()

foreach(library lighting clay stripes)
  compile_glsl(${library} OPTIONS --no-link)
endforeach()

# Known when the program is built: the lighting library, and the shader for the default material.
spvld_link_shaders(lighting PACK OUTPUT lighting.spvlib INPUTS lighting.spv
  GLSL_HEADER include/lighting.glsl)
compile_glsl(main OPTIONS -Iinclude DEPENDS lighting include/lighting.glsl)
spvld_link_shaders(default_shader OUTPUT default.spv INPUTS main.spv clay.spv lighting)

# Known only when it runs: any other material, as a function or as values of constants.
compile_glsl(surface FRAGMENT OPTIONS -Iinclude DEPENDS lighting include/lighting.glsl)
add_custom_target(other_materials ALL DEPENDS stripes.spv surface.spv)
foreach(program variant specialise)
  add_executable(${program} ${program}.c common.c)
  target_link_libraries(${program} PRIVATE spvld::static)
endforeach()
