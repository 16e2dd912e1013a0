// What both programs need. Each function ends the program if it fails.
#pragma once

#include <spvld.h>

// Prints the warnings or errors of a call.
void check(spvld_status status, spvld_diagnostics *diagnostics);

spvld_input *open_file(const char *path);

void set(spvld_options *options, const char *name, const char *value);

// An engine would hand these words to vkCreateShaderModule instead.
void save(const spvld_module *module, const char *path);
