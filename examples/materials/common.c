#include "common.h"

#include <stdio.h>
#include <stdlib.h>

static void die(const char *path) {
  perror(path);
  exit(EXIT_FAILURE);
}

void check(spvld_status status, spvld_diagnostics *diagnostics) {
  fputs(spvld_diagnostics_text(diagnostics), stderr);
  spvld_diagnostics_free(diagnostics);
  if (status != SPVLD_OK) exit(EXIT_FAILURE);
}

spvld_input *open_file(const char *path) {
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

void set(spvld_options *options, const char *name, const char *value) {
  spvld_diagnostics *diagnostics;
  spvld_status status = spvld_options_set(options, name, value, &diagnostics);
  check(status, diagnostics);
}

void save(const spvld_module *module, const char *path) {
  size_t count = spvld_module_word_count(module);
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(spvld_module_words(module), 4, count, file) != count) die(path);
  if (fclose(file) != 0) die(path);
}
