// The part of the example that is plain Vulkan.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Runs `count` workgroups of a shader on the first device, and copies the `count` words of its buffer
// at set 0, binding 0 to `results`. It ends the program if it fails.
void compute(const uint32_t *code, size_t code_words, uint32_t *results, uint32_t count);
