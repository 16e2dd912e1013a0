// Prepares an uber-shader once, and makes a variant for each material, as an engine would while it runs.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"

enum { MOST_CONSTANTS = 64 };

static spvld_prepared *prepare(const char *shader_path, const char *library_path) {
  spvld_input *shader = open_file(shader_path), *library = open_file(library_path);
  spvld_options *options = spvld_options_new();
  set(options, "optimise", NULL);
  set(options, "freeze-specs", NULL);

  const spvld_input *inputs[] = {shader, library};
  spvld_prepared *prepared;
  spvld_diagnostics *diagnostics;
  spvld_status status = spvld_prepare(inputs, 2, options, &prepared, &diagnostics);
  check(status, diagnostics);
  spvld_options_free(options);
  spvld_input_free(library);
  spvld_input_free(shader);
  return prepared;
}

// `material` is a list such as "TEXTURED=true,LAYERS=2". Any thread may call spvld_specialise.
static void make_variant(const spvld_prepared *prepared, char *material, const char *path) {
  const char *specs[MOST_CONSTANTS];
  size_t count = 0;
  for (char *spec = strtok(material, ","); spec && count < MOST_CONSTANTS; spec = strtok(NULL, ","))
    specs[count++] = spec;

  spvld_module *module;
  spvld_diagnostics *diagnostics;
  spvld_status status = spvld_specialise(prepared, specs, count, &module, &diagnostics);
  check(status, diagnostics);
  save(module, path);

  // Materials that agree on these constants can share this module and its pipelines.
  const uint32_t *ids = spvld_module_affecting_constants(module, &count);
  printf("%s depends on", path);
  for (size_t i = 0; i < count; i++) printf(" %u", (unsigned)ids[i]);
  putchar('\n');
  spvld_module_free(module);
}

int main(int argc, char **argv) {
  if (argc < 3 || argc % 2 == 0) {
    fputs("usage: specialise SHADER LIBRARY [NAME=VALUE,... OUTPUT]...\n", stderr);
    return 2;
  }
  spvld_prepared *prepared = prepare(argv[1], argv[2]);
  for (size_t i = 0; i < spvld_prepared_constant_count(prepared); i++) {
    const char *name = spvld_prepared_constant_name(prepared, i);
    printf("%u: %s %s = %s\n", (unsigned)spvld_prepared_constant_id(prepared, i),
           spvld_prepared_constant_type(prepared, i), name ? name : "?",
           spvld_prepared_constant_default(prepared, i));
  }
  for (int i = 3; i < argc; i += 2) make_variant(prepared, argv[i], argv[i + 1]);
  spvld_prepared_free(prepared);
  return EXIT_SUCCESS;
}
