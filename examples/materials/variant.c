// Links the shader for one material, as an engine would when it first meets that material.

#include <spvld.h>
#include <stdio.h>
#include <stdlib.h>

static void die(const char *path) {
  perror(path);
  exit(EXIT_FAILURE);
}

// Prints the warnings or errors of a call, and stops if it failed.
static void check(spvld_status status, spvld_diagnostics *diagnostics) {
  fputs(spvld_diagnostics_text(diagnostics), stderr);
  spvld_diagnostics_free(diagnostics);
  if (status != SPVLD_OK) exit(EXIT_FAILURE);
}

static spvld_input *open_file(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) die(path);
  size_t size = (size_t)ftell(file);
  rewind(file);
  void *bytes = malloc(size);
  if (!bytes || fread(bytes, 1, size, file) != size) die(path);
  fclose(file);

  spvld_input *input;
  spvld_diagnostics *diagnostics;
  spvld_status status = spvld_input_open(path, bytes, size, &input, &diagnostics);
  free(bytes);
  check(status, diagnostics);
  return input;
}

static void set(spvld_options *options, const char *name, const char *value) {
  spvld_diagnostics *diagnostics;
  spvld_status status = spvld_options_set(options, name, value, &diagnostics);
  check(status, diagnostics);
}

// An engine would hand these words to vkCreateShaderModule instead.
static void save(const spvld_module *module, const char *path) {
  size_t count = spvld_module_word_count(module);
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(spvld_module_words(module), 4, count, file) != count) die(path);
  if (fclose(file) != 0) die(path);
}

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
