// Takes a shader out of the embedded bundle, gives its constants their values, and runs it.

#include <spvld.h>
#include <spvld_bundle.h>
#include <stdio.h>
#include <stdlib.h>

#include "compute.h"
#include "shaders.h"

enum { TERMS = 6 };

static void check_bundle(spvld_bundle_status status) {
  if (status == SPVLD_BUNDLE_OK) return;
  fprintf(stderr, "error: %s\n", spvld_bundle_message(status));
  exit(EXIT_FAILURE);
}

static void check(spvld_status status, spvld_diagnostics **diagnostics) {
  fputs(spvld_diagnostics_text(*diagnostics), stderr);
  spvld_diagnostics_free(*diagnostics);
  if (status != SPVLD_OK) exit(EXIT_FAILURE);
}

// A program that specialises nothing needs only this, and gives the words to vkCreateShaderModule.
static uint32_t *load(const spvld_bundle *bundle, const char *name, size_t *size) {
  size_t index;
  check_bundle(spvld_bundle_find(bundle, name, &index));
  *size = spvld_bundle_size(bundle, index);
  uint32_t *words = malloc(*size);
  check_bundle(words ? spvld_bundle_decode(bundle, index, words, *size) : SPVLD_BUNDLE_OUT_OF_MEMORY);
  return words;
}

static spvld_module *specialise(const uint32_t *words, size_t size, char **specs) {
  spvld_diagnostics *said;
  spvld_input *input;
  check(spvld_input_open("the shader", words, size, &input, &said), &said);
  spvld_options *options = spvld_options_new();
  check(spvld_options_set(options, "optimise", NULL, &said), &said);
  for (; *specs; specs++) check(spvld_options_set(options, "spec", *specs, &said), &said);

  const spvld_input *inputs[] = {input};
  spvld_module *module;
  check(spvld_link(inputs, 1, options, &module, &said), &said);
  spvld_options_free(options);
  spvld_input_free(input);
  return module;
}

int main(int argc, char **argv) {
  spvld_bundle *bundle;
  check_bundle(spvld_bundle_open(shaders, sizeof shaders, &bundle));
  if (argc < 2) {
    fputs("usage: series SHADER [NAME=VALUE]...\nThe shaders are:\n", stderr);
    for (size_t i = 0; i < spvld_bundle_count(bundle); i++)
      fprintf(stderr, "  %s\n", spvld_bundle_name(bundle, i));
    return 2;
  }
  size_t size;
  uint32_t *words = load(bundle, argv[1], &size);
  spvld_module *module = specialise(words, size, argv + 2);

  uint32_t terms[TERMS];
  compute(spvld_module_words(module), spvld_module_word_count(module), terms, TERMS);
  for (int i = 0; i < TERMS; i++) printf("%u%c", (unsigned)terms[i], i + 1 < TERMS ? ' ' : '\n');

  spvld_module_free(module);
  free(words);
  spvld_bundle_free(bundle);
  return EXIT_SUCCESS;
}
