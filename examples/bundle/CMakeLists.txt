# Embeds a bundle in a program that runs its shaders. docs/bundles.md says how to run it.
cmake_minimum_required(VERSION 3.21)
project(bundle LANGUAGES C)

find_package(spvld REQUIRED)
find_package(Vulkan REQUIRED)
find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)

set(source "${CMAKE_CURRENT_SOURCE_DIR}/series.comp")
foreach(series multiples powers)
  add_custom_command(OUTPUT "${series}.spv"
    COMMAND "${GLSLANG}" --quiet -V -Dterm=${series} "${source}" -o "${series}.spv"
    DEPENDS "${source}"
    VERBATIM)
endforeach()

spvld_bundle_shaders(shaders OUTPUT include/shaders.h C_ARRAY shaders
  INPUTS multiples.spv powers.spv)
add_executable(series main.c compute.c)
target_link_libraries(series PRIVATE shaders spvld::static Vulkan::Vulkan)
