// Uses every function of libspvld. Usage: api MAIN LIBRARY OUTPUT, where MAIN imports `scale`.

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <spvld.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 8, LINKS_PER_THREAD = 10, LARGEST_FILE = 1 << 16 };

static spvld_input *shader, *library;

static bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

static size_t read_file(const char *path, char *bytes) {
  FILE *file = fopen(path, "rb");
  assert(file);
  size_t size = fread(bytes, 1, LARGEST_FILE, file);
  assert(feof(file) && fclose(file) == 0);
  return size;
}

static spvld_module *link_both(const spvld_options *options) {
  const spvld_input *inputs[] = {shader, library};
  spvld_module *module;
  spvld_diagnostics *diagnostics;
  assert(spvld_link(inputs, 2, options, &module, &diagnostics) == SPVLD_OK);
  assert(module && !diagnostics);
  return module;
}

// Checks the first diagnostic of a failed call, and releases the list.
static void expect_error(spvld_diagnostics *diagnostics, const char *code, const char *words) {
  const spvld_diagnostic *first = spvld_diagnostics_get(diagnostics, 0);
  assert(first && first->is_error && equal(first->code, code) && strstr(first->message, words));
  assert(strstr(spvld_diagnostics_text(diagnostics), words));
  spvld_diagnostics_free(diagnostics);
}

static void an_undefined_symbol_is_described(void) {
  const spvld_input *inputs[] = {shader};
  spvld_module *module;
  spvld_diagnostics *diagnostics;
  assert(spvld_link(inputs, 1, NULL, &module, &diagnostics) == SPVLD_FAILED && !module);
  const spvld_diagnostic *error = spvld_diagnostics_get(diagnostics, 0);
  assert(equal(error->symbol, "scale") && equal(error->files[0], "main") && !error->files[1]);
  assert(!spvld_diagnostics_get(diagnostics, 1));
  expect_error(diagnostics, "undefined-symbol", "scale");
  assert(spvld_link(inputs, 1, NULL, &module, NULL) == SPVLD_FAILED);
}

static void a_warning_comes_with_a_module_unless_it_is_fatal(void) {
  // Without an entry point, the inputs are kept whole, with a warning.
  spvld_options *options = spvld_options_new();
  assert(spvld_options_set(options, "whole-archive", NULL, NULL) == SPVLD_OK);
  const spvld_input *inputs[] = {library};
  spvld_module *module;
  spvld_diagnostics *diagnostics;
  assert(spvld_link(inputs, 1, options, &module, &diagnostics) == SPVLD_OK && module);
  assert(!spvld_diagnostics_get(diagnostics, 0)->is_error);
  assert(strncmp(spvld_diagnostics_text(diagnostics), "warning: ", 9) == 0);
  spvld_diagnostics_free(diagnostics);
  spvld_module_free(module);

  assert(spvld_options_set(options, "fatal-warnings", NULL, NULL) == SPVLD_OK);
  assert(spvld_link(inputs, 1, options, &module, NULL) == SPVLD_FAILED && !module);
  spvld_options_free(options);
}

static void bad_inputs_are_described(void) {
  spvld_input *input;
  spvld_diagnostics *diagnostics;
  assert(spvld_input_open("none", NULL, 0, &input, &diagnostics) == SPVLD_FAILED && !input);
  expect_error(diagnostics, "bad-input", "empty");

  const char text[] = "OpCapability Shader\nOpCapability \033Nonsense\0 more\n";
  assert(spvld_input_open("odd", text, sizeof text - 1, &input, &diagnostics) == SPVLD_FAILED);
  const char *const *notes = spvld_diagnostics_get(diagnostics, 0)->notes;
  assert(equal(notes[0], "OpCapability \033Nonsense\\0 more") && notes[1] && !notes[2]);
  assert(!strchr(spvld_diagnostics_text(diagnostics), '\033'));
  expect_error(diagnostics, "bad-input", "odd:2:");
}

static void wrong_calls_are_refused(void) {
  spvld_input *input;
  spvld_module *module;
  spvld_diagnostics *diagnostics;
  spvld_options *options = spvld_options_new();
  const spvld_input *inputs[] = {shader, NULL};
#define REFUSED(call, words)              \
  assert(call == SPVLD_INVALID_ARGUMENT); \
  expect_error(diagnostics, "invalid-argument", words)
  REFUSED(spvld_input_open(NULL, "x", 1, &input, &diagnostics), "`name`");
  REFUSED(spvld_input_open("x", NULL, 1, &input, &diagnostics), "`bytes`");
  REFUSED(spvld_input_open("x", "x", (size_t)-1, &input, &diagnostics), "`bytes`");
  REFUSED(spvld_input_open("x", "x", 1, NULL, &diagnostics), "`input`");
  REFUSED(spvld_link(NULL, 1, NULL, &module, &diagnostics), "`inputs`");
  REFUSED(spvld_link(inputs, 2, NULL, &module, &diagnostics), "`inputs[1]`");
  REFUSED(spvld_link(inputs, 1, NULL, NULL, &diagnostics), "`module`");
  REFUSED(spvld_options_set(NULL, "strict", NULL, &diagnostics), "`options`");
  REFUSED(spvld_options_set(options, NULL, NULL, &diagnostics), "`name`");
  REFUSED(spvld_options_set(options, "turbo", NULL, &diagnostics), "unknown option `turbo`");
  REFUSED(spvld_options_set(options, "strict", "0", &diagnostics), "takes no value");
  REFUSED(spvld_options_set(options, "entry", NULL, &diagnostics), "needs a value");
  REFUSED(spvld_options_set(options, "rename-entry", "a", &diagnostics), "OLD=NEW");
  REFUSED(spvld_options_set(options, "target-env", "metal", &diagnostics), "`metal`");
  assert(!input && !module);
  spvld_options_free(options);
}

static void null_objects_are_empty(void) {
  assert(equal(spvld_diagnostics_text(NULL), "") && !spvld_diagnostics_get(NULL, 0));
  assert(!spvld_module_words(NULL) && spvld_module_word_count(NULL) == 0);
  spvld_diagnostics_free(NULL);
  spvld_input_free(NULL);
  spvld_module_free(NULL);
  spvld_options_free(NULL);
}

struct job {
  const spvld_options *options;
  const spvld_module *expected;
};

static void *link_repeatedly(void *argument) {
  const struct job *job = argument;
  size_t count = spvld_module_word_count(job->expected);
  for (int i = 0; i < LINKS_PER_THREAD; i++) {
    spvld_module *module = link_both(job->options);
    assert(spvld_module_word_count(module) == count);
    assert(memcmp(spvld_module_words(module), spvld_module_words(job->expected), 4 * count) == 0);
    spvld_module_free(module);
  }
  an_undefined_symbol_is_described();
  return NULL;
}

static void threads_share_inputs_and_options(struct job job) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) assert(!pthread_create(&threads[i], NULL, link_repeatedly, &job));
  for (int i = 0; i < THREADS; i++) assert(!pthread_join(threads[i], NULL));
}

int main(int argc, char **argv) {
  assert(argc == 4);
  puts(spvld_version());
  // A copied input needs its bytes no longer, and they may lie at an odd address.
  char *bytes = malloc(LARGEST_FILE + 1);
  size_t size = read_file(argv[1], bytes + 1);
  assert(spvld_input_open("main", bytes + 1, size, &shader, NULL) == SPVLD_OK);
  size = read_file(argv[2], bytes);
  assert(spvld_input_open_borrowed("library", bytes, size, &library, NULL) == SPVLD_OK);

  a_warning_comes_with_a_module_unless_it_is_fatal();
  bad_inputs_are_described();
  wrong_calls_are_refused();
  null_objects_are_empty();

  spvld_options *options = spvld_options_new();
  assert(spvld_options_set(options, "rename-entry", "main=renamed", NULL) == SPVLD_OK);
  spvld_module *module = link_both(options);
  threads_share_inputs_and_options((struct job){options, module});

  // The module outlives all that it was made from.
  spvld_options_free(options);
  spvld_input_free(shader);
  spvld_input_free(library);
  free(bytes);
  FILE *file = fopen(argv[3], "wb");
  size_t count = spvld_module_word_count(module);
  assert(file && fwrite(spvld_module_words(module), 4, count, file) == count && !fclose(file));
  spvld_module_free(module);
  return 0;
}
