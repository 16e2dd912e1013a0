# Links shaders in the build, and material variants at run time. docs/embedding.md says how to run it.
cmake_minimum_required(VERSION 3.21)
project(materials LANGUAGES C)

find_package(spvld REQUIRED)
find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)

function(compile_glsl name)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${name}.glsl")
  add_custom_command(OUTPUT "${name}.spv"
    COMMAND "${GLSLANG}" --quiet -V --target-env vulkan1.2 -S comp ${ARGN} "${source}" -o "${name}.spv"
    DEPENDS "${source}"
    VERBATIM)
endfunction()

compile_glsl(main)
foreach(library lighting clay stripes)
  compile_glsl(${library} --no-link)
endforeach()

# Known when the program is built: the lighting library, and the shader for the default material.
spvld_link_shaders(lighting PACK OUTPUT lighting.spvlib INPUTS lighting.spv)
spvld_link_shaders(default_shader OUTPUT default.spv
  INPUTS main.spv clay.spv lighting
  OPTIONS --import albedo --import lambert)

# Known only when it runs: any other material.
add_custom_target(other_materials ALL DEPENDS stripes.spv)
add_executable(variant variant.c)
target_link_libraries(variant PRIVATE spvld::static)
