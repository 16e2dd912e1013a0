// libspvld links SPIR-V from memory to memory. It never prints, exits or unwinds into its caller.
//
// Ownership: an object that a function stores through a `T **` parameter, or that a `_new` function
// returns, is the caller's to release with its `_free` function. Every other pointer is borrowed:
// a parameter for the call, and a result for as long as the object that it came from lives.
//
// Failure: a function that returns `spvld_status` first sets each of its `T **` parameters to NULL.
// Its last parameter, unless NULL, then receives the errors and warnings, if there are any.
//
// Threads: any number of threads may use one object at once through `const` pointers.
//
// Strings are UTF-8 and end with a NUL. Later versions add functions, option names, statuses and
// last fields of `spvld_diagnostic`, and change nothing that is here.

#ifndef SPVLD_H
#define SPVLD_H

// Generated from the Rust source. To renew it: SPVLD_BLESS=1 cargo test -p spvld-c

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The errors and warnings of one call, in the order found. NULL counts as an empty list.
typedef struct spvld_diagnostics spvld_diagnostics;

// An opened SPIR-V module, assembly text, .spvlib, archive or .slang-module. Open it once, and use
// it in any number of links. Assembly without a `; Version:` line takes the version of each link's
// target-env, or else 1.6.
typedef struct spvld_input spvld_input;

// A linked SPIR-V module.
typedef struct spvld_module spvld_module;

// The options of a link.
typedef struct spvld_options spvld_options;

// A program that is linked, and optimised if its options say so, with its specialization constants
// open. Any number of threads can specialise it at once.
typedef struct spvld_prepared spvld_prepared;

// One error or warning. Its strings belong to its list, and may quote any text of an input.
typedef struct spvld_diagnostic {
  // Whether it failed the call. Otherwise it is a warning.
  bool is_error;
  // A stable name for the kind of problem, such as "undefined-symbol".
  const char *code;
  // What is wrong, in one sentence.
  const char *message;
  // What to try, or NULL.
  const char *help;
  // The symbol or entry point involved, spelled as in the module, or NULL.
  const char *symbol;
  // Lines of detail, followed by a NULL.
  const char *const *notes;
  // The names of the inputs involved, followed by a NULL.
  const char *const *files;
} spvld_diagnostic;

// How a call ended. Treat a value that is not listed here as a failure.
typedef int32_t spvld_status;

// The call succeeded. It may have left warnings.
#define SPVLD_OK 0

// An input is bad, or the inputs do not link.
#define SPVLD_FAILED 1

// The call itself is wrong: a pointer is NULL, or an option or its value is unknown.
#define SPVLD_INVALID_ARGUMENT 2

// spvld has a bug. All objects are still usable.
#define SPVLD_INTERNAL_ERROR 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "1.2.3". The string is static.
const char *spvld_version(void);

// The whole list as lines to print, with control characters escaped. Never NULL.
const char *spvld_diagnostics_text(const struct spvld_diagnostics *diagnostics);

// The item at `index`, or NULL past the end of the list.
const struct spvld_diagnostic *spvld_diagnostics_get(const struct spvld_diagnostics *diagnostics,
                                                     size_t index);

// Releases the list, its items and their strings. NULL is allowed.
void spvld_diagnostics_free(struct spvld_diagnostics *diagnostics);

// Opens a copy of `bytes`. `name` is only for messages.
//
// Safety: `name` is a string, and `bytes` points to `size` bytes of any alignment.
spvld_status spvld_input_open(const char *name,
                              const void *bytes,
                              size_t size,
                              struct spvld_input **input,
                              struct spvld_diagnostics **diagnostics);

// As `spvld_input_open`, but without the copy: for a mapped file or data in the executable.
//
// Safety: the bytes remain the caller's, and stay unchanged until the input is released.
spvld_status spvld_input_open_borrowed(const char *name,
                                       const void *bytes,
                                       size_t size,
                                       struct spvld_input **input,
                                       struct spvld_diagnostics **diagnostics);

// Releases the input. Modules that were linked from it stay valid. NULL is allowed.
void spvld_input_free(struct spvld_input *input);

// Links the inputs into one module. NULL `options` are the default ones.
//
// Safety: `inputs` points to `count` inputs.
spvld_status spvld_link(const struct spvld_input *const *inputs,
                        size_t count,
                        const struct spvld_options *options,
                        struct spvld_module **module,
                        struct spvld_diagnostics **diagnostics);

// The module's words, in this machine's byte order: Vulkan's `pCode`. NULL for a NULL module.
const uint32_t *spvld_module_words(const struct spvld_module *module);

// How many words the module has; Vulkan's `codeSize` is four times that. 0 for a NULL module.
size_t spvld_module_word_count(const struct spvld_module *module);

// The ids of the specialization constants that made a difference, in order, and in `count` how many
// they are. A link that differs only in the values of others gives the same words.
const uint32_t *spvld_module_affecting_constants(const struct spvld_module *module, size_t *count);

// Releases the module and its words. NULL is allowed.
void spvld_module_free(struct spvld_module *module);

// The default options, for the caller to release. Never NULL.
struct spvld_options *spvld_options_new(void);

// Sets the option that has the command's flag `--name`. Both strings are copied.
//
// With a NULL value: allow-multiple-definition, allow-partial-linkage, allow-pointer-mismatch,
// create-library, fatal-warnings, fold-wrappers, freeze-specs, keep-bindings, no-gc,
// no-precompiled, optimise, strict, strip-debug, stub-entry, use-highest-version, verify-ids,
// whole-archive.
//
// With a value: target-env and threads; and entry, export, import, no-warn, rename-entry and spec,
// which add to a list.
//
// Safety: `name` is a string, and `value` a string or NULL.
spvld_status spvld_options_set(struct spvld_options *options,
                               const char *name,
                               const char *value,
                               struct spvld_diagnostics **diagnostics);

// Lets the links with these options share the functions that they optimise, in at most about 64 MB.
// That changes no output. NULL is allowed.
void spvld_options_enable_cache(struct spvld_options *options);

// Releases the options. NULL is allowed.
void spvld_options_free(struct spvld_options *options);

// Does all of `spvld_link` that does not depend on the constants' values. The inputs and the
// options may be released afterwards.
//
// Safety: `inputs` points to `count` inputs.
spvld_status spvld_prepare(const struct spvld_input *const *inputs,
                           size_t count,
                           const struct spvld_options *options,
                           struct spvld_prepared **prepared,
                           struct spvld_diagnostics **diagnostics);

// Makes the module that `spvld_link` gives with these further values of the option `spec`. Each is
// "NAME=VALUE" or "ID=VALUE". The warnings are those of that link too.
//
// Safety: `specs` points to `count` strings.
spvld_status spvld_specialise(const struct spvld_prepared *prepared,
                              const char *const *specs,
                              size_t count,
                              struct spvld_module **module,
                              struct spvld_diagnostics **diagnostics);

// How many specialization constants its code reaches. 0 for NULL.
size_t spvld_prepared_constant_count(const struct spvld_prepared *prepared);

// A constant's `SpecId`. UINT32_MAX if there is no such constant.
uint32_t spvld_prepared_constant_id(const struct spvld_prepared *prepared, size_t index);

// Its name. NULL if it has none, or if there is no such constant.
const char *spvld_prepared_constant_name(const struct spvld_prepared *prepared, size_t index);

// Its type: "bool", or a letter and a width, such as "i32", "u8" and "f16". NULL if there is no
// such constant.
const char *spvld_prepared_constant_type(const struct spvld_prepared *prepared, size_t index);

// Its default, as a value for `spvld_specialise`. NULL if there is no such constant.
const char *spvld_prepared_constant_default(const struct spvld_prepared *prepared, size_t index);

// Releases the program and the strings of its constants. Its modules stay. NULL is allowed.
void spvld_prepared_free(struct spvld_prepared *prepared);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SPVLD_H */
