// libspvld_bundle reads a bundle, which `spvld bundle` makes of many SPIR-V modules. It works from
// memory to memory, and does not need libspvld.
//
// Any number of threads may use one bundle at once. A module's index is its position in the order of
// the names' bytes. Strings are UTF-8 and end with a NUL. Later versions add functions and statuses,
// and change nothing that is here.

#ifndef SPVLD_BUNDLE_H
#define SPVLD_BUNDLE_H

// Generated from the Rust source. To renew it: SPVLD_BLESS=1 cargo test -p spvld-bundle-c

#include <stddef.h>

// How a call ended.
typedef enum spvld_bundle_status {
  // It succeeded.
  SPVLD_BUNDLE_OK = 0,
  // A pointer is NULL that must not be.
  SPVLD_BUNDLE_INVALID_ARGUMENT = 1,
  // No module has this name or index.
  SPVLD_BUNDLE_NOT_FOUND = 2,
  // The bytes do not start as a bundle does.
  SPVLD_BUNDLE_NOT_A_BUNDLE = 3,
  // The bundle has a version of the format that this release does not know.
  SPVLD_BUNDLE_UNKNOWN_VERSION = 4,
  // The bundle ends too soon.
  SPVLD_BUNDLE_CUT = 5,
  // A checksum is wrong, or the content contradicts itself.
  SPVLD_BUNDLE_DAMAGED = 6,
  // The buffer is smaller than the module.
  SPVLD_BUNDLE_BUFFER_TOO_SMALL = 7,
  // A size that the bundle states could not be allocated.
  SPVLD_BUNDLE_OUT_OF_MEMORY = 8,
} spvld_bundle_status;

// An open bundle.
typedef struct spvld_bundle spvld_bundle;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// What a status means, in English. The string is static.
const char *spvld_bundle_message(enum spvld_bundle_status status);

// Opens the `size` bytes at `bytes`, which need no alignment. They are not copied, and must stay
// unchanged until `spvld_bundle_free`. On failure `*bundle` is NULL.
enum spvld_bundle_status spvld_bundle_open(const void *bytes,
                                           size_t size,
                                           struct spvld_bundle **bundle);

// Releases a bundle, unless it is NULL.
void spvld_bundle_free(struct spvld_bundle *bundle);

// The number of modules.
size_t spvld_bundle_count(const struct spvld_bundle *bundle);

// A module's name, which lives as long as the bundle, or NULL if there is no such module.
const char *spvld_bundle_name(const struct spvld_bundle *bundle, size_t index);

// Stores the index of the module with this name.
enum spvld_bundle_status spvld_bundle_find(const struct spvld_bundle *bundle,
                                           const char *name,
                                           size_t *index);

// A module's size in bytes, or 0 if there is no such module.
size_t spvld_bundle_size(const struct spvld_bundle *bundle, size_t index);

// Writes a module to the start of `buffer`, which has room for `capacity` bytes. After a failure
// the buffer holds nothing of use.
enum spvld_bundle_status spvld_bundle_decode(const struct spvld_bundle *bundle,
                                             size_t index,
                                             void *buffer,
                                             size_t capacity);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SPVLD_BUNDLE_H */
