// Runs a compute shader on Vulkan and prints the start of its buffer. docs/tutorial.md builds it.

#include <stdio.h>
#include <stdlib.h>

#include "../bundle/compute.h"

enum { RESULTS = 6, MOST_WORDS = 1 << 20 };

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: run SHADER\n", stderr);
    return 2;
  }
  FILE *file = fopen(argv[1], "rb");
  if (!file) {
    perror(argv[1]);
    return EXIT_FAILURE;
  }
  static uint32_t code[MOST_WORDS];
  size_t words = fread(code, sizeof *code, MOST_WORDS, file);
  fclose(file);
  if (words == MOST_WORDS || code[0] != 0x07230203) {
    fprintf(stderr, "%s: this is not a SPIR-V module of less than 4 MiB\n", argv[1]);
    return EXIT_FAILURE;
  }

  uint32_t results[RESULTS];
  compute(code, words, results, RESULTS);
  for (int i = 0; i < RESULTS; i++) printf("%u%c", (unsigned)results[i], i + 1 < RESULTS ? ' ' : '\n');
  return EXIT_SUCCESS;
}
