// Links the shader for one material, as an engine would when it first meets that material.

#include <stdio.h>
#include <stdlib.h>

#include "common.h"

int main(int argc, char **argv) {
  if (argc != 5) {
    fputs("usage: variant SHADER LIBRARY MATERIAL OUTPUT\n", stderr);
    return 2;
  }
  // These three can serve every material, on any thread.
  spvld_input *shader = open_file(argv[1]);
  spvld_input *library = open_file(argv[2]);
  spvld_options *options = spvld_options_new();
  set(options, "target-env", "vulkan1.2");

  spvld_input *material = open_file(argv[3]);
  const spvld_input *inputs[] = {shader, material, library};
  spvld_module *module;
  spvld_diagnostics *diagnostics;
  spvld_status status = spvld_link(inputs, 3, options, &module, &diagnostics);
  check(status, diagnostics);
  save(module, argv[4]);

  spvld_module_free(module);
  spvld_input_free(material);
  spvld_options_free(options);
  spvld_input_free(library);
  spvld_input_free(shader);
  return EXIT_SUCCESS;
}
