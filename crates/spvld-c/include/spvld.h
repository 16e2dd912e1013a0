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
// Strings are UTF-8 and end with a NUL. Later versions add functions, option names, statuses, kinds
// and last fields of structs, and change nothing that is here. So structs come only by pointer.

#ifndef SPVLD_H
#define SPVLD_H

// Generated from the Rust source. To renew it: SPVLD_BLESS=1 cargo test -p spvld-c

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Stands for a 32-bit number that does not apply.
#define SPVLD_NONE 4294967295

// The bytes of a library, or a text.
typedef struct spvld_blob spvld_blob;

// The errors and warnings of one call, in the order found. NULL counts as an empty list.
typedef struct spvld_diagnostics spvld_diagnostics;

// An opened SPIR-V module, assembly text, .spvlib, archive or .slang-module. Open it once, and use
// it in any number of links. Assembly without a `; Version:` line takes the version of each link's
// target-env, or else 1.6.
typedef struct spvld_input spvld_input;

// A linked SPIR-V module.
typedef struct spvld_module spvld_module;

// The modules of a split.
typedef struct spvld_modules spvld_modules;

// The options of a link.
typedef struct spvld_options spvld_options;

// A .spvlib in the making. The same parts give the same bytes as `spvld pack`.
typedef struct spvld_pack spvld_pack;

// Copies of parts of an input.
typedef struct spvld_parts spvld_parts;

// A program that is linked, and optimised if its options say so, with its specialization constants
// open. Any number of threads can specialise it at once.
typedef struct spvld_prepared spvld_prepared;

// How a call ended. Treat a value that is not listed here as a failure.
typedef int32_t spvld_status;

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
  // For a warning, also one that was made fatal, its name for the option no-warn. Otherwise NULL.
  const char *warning;
} spvld_diagnostic;

// An array's length or a workgroup's side, which specialization constants may decide.
typedef struct spvld_count {
  // Its value while every constant has its default, or 0 if only a driver can compute that.
  uint64_t value;
  // The `SpecId`s that it depends on.
  const uint32_t *constants;
  size_t constant_count;
} spvld_count;

// What a type is. Treat a value that is not listed here as `SPVLD_TYPE_OTHER`.
typedef int32_t spvld_type_kind;

// A member of a struct.
typedef struct spvld_member {
  const char *name;
  // In a block, the bytes from the start of its struct. Otherwise `SPVLD_NONE`.
  uint32_t offset;
  const struct spvld_type *type;
} spvld_member;

// The type of a variable or a member. A field that does not apply to it is 0, false or NULL.
typedef struct spvld_type {
  spvld_type_kind kind;
  // As in messages, such as "f32x4" and "Light[8]".
  const char *name;
  // The bytes from its start to the end of its last member. A runtime array counts as empty.
  uint64_t size;
  // The scalar of a vector, a matrix or a texel, the element of an array, or a pointee.
  const struct spvld_type *element;
  // The components of a vector or of a matrix's column, and the columns of a matrix.
  uint32_t rows;
  uint32_t columns;
  // In a block, the bytes between the elements of an array, or a matrix's stored columns or rows.
  uint32_t stride;
  bool is_row_major;
  // That of an array. NULL for a runtime array.
  const struct spvld_count *length;
  const struct spvld_member *const *members;
  size_t member_count;
  // An image's `SpvDim` and `SpvImageFormat`.
  uint32_t dim;
  uint32_t format;
  bool is_arrayed;
  bool is_multisampled;
} spvld_type;

// An input or an output. Each member of a block is one.
typedef struct spvld_varying {
  const char *name;
  // Its first location, how many it takes, and its first component.
  uint32_t location;
  uint32_t location_count;
  uint32_t component;
  // 1 for the second source of dual-source blending, and otherwise 0.
  uint32_t index;
  // The `VkFormat` that gives it, or each of its columns or elements, unconverted. 0 if none does.
  uint32_t format;
  // Whether the stage's code reads or writes it.
  bool is_used;
  // Without the array over vertices or primitives that some stages have.
  const struct spvld_type *type;
  // Its HLSL semantic, such as "TEXCOORD1", or NULL.
  const char *semantic;
} spvld_varying;

// What the host gives for an argument. Treat a value that is not listed here as `SPVLD_ARGUMENT_OTHER`.
typedef int32_t spvld_argument_kind;

// `SPVLD_ACCESS_READ`, `SPVLD_ACCESS_WRITE`, both or neither.
typedef uint32_t spvld_access;

// An argument of a kernel.
typedef struct spvld_argument {
  const char *name;
  spvld_argument_kind kind;
  // What its qualifiers and attributes allow.
  spvld_access declared_access;
  // For a value, the size that `clSetKernelArg` takes. Otherwise 0.
  uint64_t size;
  // LLVM does not keep the signedness of integers, and guesses what a pointer points to.
  const struct spvld_type *type;
} spvld_argument;

// An entry point, with its interface.
typedef struct spvld_stage {
  const char *name;
  // Its `SpvExecutionModel`.
  uint32_t model;
  // Its `VkShaderStageFlagBits`, or 0 for a kernel.
  uint32_t stage;
  // The three sides of its workgroups, or three NULLs.
  const struct spvld_count *workgroup_size[3];
  // Its inputs by location, without built-ins. Those of a vertex shader are the attributes.
  const struct spvld_varying *const *inputs;
  size_t input_count;
  // Likewise its outputs. Those of a fragment shader go to the attachments.
  const struct spvld_varying *const *outputs;
  size_t output_count;
  // The arguments of a kernel, in their order.
  const struct spvld_argument *const *arguments;
  size_t argument_count;
} spvld_stage;

// A resource or a block, as a shader declares it.
typedef struct spvld_variable {
  // Its name, or else that of its block.
  const char *name;
  const struct spvld_type *type;
  // The bytes of a block from its first member to its end: a `VkPushConstantRange`. Otherwise 0.
  uint64_t offset;
  uint64_t size;
  // The `VkShaderStageFlags` of the stages whose code uses it.
  uint32_t stages;
  // What the code may do with it, and what its decorations allow.
  spvld_access access;
  spvld_access declared_access;
  // Its `InputAttachmentIndex`, or `SPVLD_NONE`.
  uint32_t input_attachment_index;
  // The positions of its users in the reflection's `stages`.
  const size_t *users;
  size_t user_count;
} spvld_variable;

// One binding of a descriptor set layout. A place has several only where variables of different
// descriptor types share it.
typedef struct spvld_binding {
  uint32_t set;
  // `SPVLD_NONE` if the shader gives none.
  uint32_t binding;
  // The `VkDescriptorType` that serves all its variables, or `SPVLD_NONE` for one of a vendor.
  uint32_t descriptor_type;
  // The `VkShaderStageFlags` of the stages whose code uses it.
  uint32_t stages;
  // What the code may do with it.
  spvld_access access;
  // How many descriptors the longest variable takes. NULL for a runtime array.
  const struct spvld_count *count;
  // Each different declaration of it. There is at least one.
  const struct spvld_variable *const *variables;
  size_t variable_count;
} spvld_binding;

// A specialization constant.
typedef struct spvld_spec_constant {
  // Its `SpecId`.
  uint32_t id;
  const char *name;
  const struct spvld_type *type;
  // Its default, as the option spec takes it.
  const char *default_value;
} spvld_spec_constant;

// What a host must know to make a pipeline. All that it points to belongs to its module or list of
// modules. Names are the inputs' own text, and NULL where there is none. Each list of pointers has a
// count, and also ends with a NULL.
typedef struct spvld_reflection {
  // The SPIR-V version that the device needs, as in a module's header: 0x00010300 is 1.3.
  uint32_t version;
  // Each `SpvCapability` that it needs.
  const uint32_t *capabilities;
  size_t capability_count;
  // The SPIR-V extensions that it needs.
  const char *const *extensions;
  size_t extension_count;
  // The entry points. Those of a pipeline are in the order in which they run.
  const struct spvld_stage *const *stages;
  size_t stage_count;
  // The descriptors, by set and binding.
  const struct spvld_binding *const *bindings;
  size_t binding_count;
  // The blocks of push constants. A stage has at most one.
  const struct spvld_variable *const *push_constants;
  size_t push_constant_count;
  // The blocks that ray-tracing shaders find in their shader records.
  const struct spvld_variable *const *shader_records;
  size_t shader_record_count;
  // The specialization constants that are still open, by id.
  const struct spvld_spec_constant *const *constants;
  size_t constant_count;
} spvld_reflection;

// An entry point of a module.
typedef struct spvld_entry_point {
  // Its name: Vulkan's `pName`, or the name of an OpenCL kernel.
  const char *name;
  // Its `SpvExecutionModel`.
  uint32_t model;
  // Its `VkShaderStageFlagBits`, or 0 for a kernel.
  uint32_t stage;
} spvld_entry_point;

// One phase of a link.
typedef struct spvld_phase {
  // Its name, such as "resolve". Versions differ in their phases.
  const char *name;
  // How long it took.
  double seconds;
} spvld_phase;

// What a part is.
typedef int32_t spvld_part_kind;

// A module or a precompiled blob that an input holds.
typedef struct spvld_part {
  // The name under which it was packed. It comes from the file: check it before use as a path.
  const char *name;
  // What it is.
  spvld_part_kind kind;
  // What a blob was compiled for, such as "vulkan1.3", "prepared" or "lib_6_3". Otherwise NULL.
  const char *target;
  // Its content, aligned for words. SPIR-V is little-endian.
  const void *bytes;
  // How many bytes it has.
  size_t size;
} spvld_part;

// Where the bytes of one constant are. It is laid out as `VkSpecializationMapEntry`, for good.
typedef struct spvld_spec_entry {
  // The constant's `SpecId`.
  uint32_t id;
  // Where its bytes start in the data.
  uint32_t offset;
  // How many they are. That must be the size of the constant's type, and 4 or 1 for a Boolean.
  size_t size;
} spvld_spec_entry;

// Values of constants. It is laid out as `VkSpecializationInfo`, for good, so a pointer to that can
// be cast. Constants without an entry stay open, unless the option freeze-specs is set.
typedef struct spvld_spec_info {
  uint32_t entry_count;
  const struct spvld_spec_entry *entries;
  size_t data_size;
  // In this machine's byte order, with any alignment.
  const void *data;
} spvld_spec_info;

// The call succeeded. It may have left warnings.
#define SPVLD_OK 0

// An input is bad, or the inputs do not link.
#define SPVLD_FAILED 1

// The call itself is wrong: a pointer is NULL, or an option or its value is unknown.
#define SPVLD_INVALID_ARGUMENT 2

// spvld has a bug. All objects are still usable.
#define SPVLD_INTERNAL_ERROR 3

// A kind that this header has no name for.
#define SPVLD_PART_OTHER 0

// A portable SPIR-V module.
#define SPVLD_PART_MODULE 1

// All the modules of a library, linked and optimised for the part's target.
#define SPVLD_PART_PRECOMPILED_SPIRV 2

// A DXIL container.
#define SPVLD_PART_DXIL 3

// Such as a pipe or a queue.
#define SPVLD_ARGUMENT_OTHER 0

// A scalar, a vector or a struct.
#define SPVLD_ARGUMENT_VALUE 1

// A buffer, for a `global` pointer.
#define SPVLD_ARGUMENT_GLOBAL 2

// A buffer, for a `constant` pointer.
#define SPVLD_ARGUMENT_CONSTANT 3

// Only a size, for a `local` pointer.
#define SPVLD_ARGUMENT_LOCAL 4

#define SPVLD_ARGUMENT_IMAGE 5

#define SPVLD_ARGUMENT_SAMPLER 6

#define SPVLD_ACCESS_READ 1

#define SPVLD_ACCESS_WRITE 2

// Such as a sampler.
#define SPVLD_TYPE_OTHER 0

#define SPVLD_TYPE_BOOL 1

#define SPVLD_TYPE_INT 2

#define SPVLD_TYPE_UINT 3

#define SPVLD_TYPE_FLOAT 4

#define SPVLD_TYPE_VECTOR 5

#define SPVLD_TYPE_MATRIX 6

#define SPVLD_TYPE_ARRAY 7

#define SPVLD_TYPE_STRUCT 8

// A buffer address.
#define SPVLD_TYPE_POINTER 9

// An image, a texel buffer or an input attachment.
#define SPVLD_TYPE_IMAGE 10

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "1.2.3". The string is static.
const char *spvld_version(void);

// Its bytes. A NUL follows them, so a text is a string. NULL for a NULL blob.
const void *spvld_blob_data(const struct spvld_blob *blob);

// How many bytes it has, without that NUL. 0 for a NULL blob.
size_t spvld_blob_size(const struct spvld_blob *blob);

// Releases the blob and its bytes. NULL is allowed.
void spvld_blob_free(struct spvld_blob *blob);

// Prints a module as spirv-dis does. `spvld_input_open` takes the text back. `name` is only for
// messages.
//
// Safety: `name` is a string, and `words` points to `count` words.
spvld_status spvld_disassemble(const char *name,
                               const uint32_t *words,
                               size_t count,
                               struct spvld_blob **text,
                               struct spvld_diagnostics **diagnostics);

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
// Safety: the bytes remain the caller's, and stay unchanged until the input is released, and with
// it each `spvld_prepared` and `spvld_pack` that it went into.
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

// Links the inputs into one minimal module for each entry point. With the option pipeline, they are
// in the order in which the stages run.
//
// Safety: `inputs` points to `count` inputs.
spvld_status spvld_split(const struct spvld_input *const *inputs,
                         size_t count,
                         const struct spvld_options *options,
                         struct spvld_modules **modules,
                         struct spvld_diagnostics **diagnostics);

// How many modules there are. 0 for NULL.
size_t spvld_modules_count(const struct spvld_modules *modules);

// The module at `index`, or NULL past the end. It belongs to the list.
const struct spvld_module *spvld_modules_get(const struct spvld_modules *modules, size_t index);

// The reflection of all the modules together, or NULL without the option reflect.
const struct spvld_reflection *spvld_modules_reflection(const struct spvld_modules *modules);

// Releases the list and its modules. NULL is allowed.
void spvld_modules_free(struct spvld_modules *modules);

// The module's words, in this machine's byte order: Vulkan's `pCode`. NULL for a NULL module.
const uint32_t *spvld_module_words(const struct spvld_module *module);

// How many words the module has; Vulkan's `codeSize` is four times that. 0 for a NULL module.
size_t spvld_module_word_count(const struct spvld_module *module);

// The ids of the specialization constants that made a difference, in order, and in `count` how many
// they are. A link that differs only in the values of others gives the same words.
const uint32_t *spvld_module_affecting_constants(const struct spvld_module *module, size_t *count);

// The entry point at `index`, or NULL past the last.
const struct spvld_entry_point *spvld_module_entry_point(const struct spvld_module *module,
                                                         size_t index);

// What a pipeline needs to know of the module, or NULL without the option reflect.
const struct spvld_reflection *spvld_module_reflection(const struct spvld_module *module);

// The phase at `index`, or NULL past the last. There are none without the option time.
const struct spvld_phase *spvld_module_phase(const struct spvld_module *module, size_t index);

// Releases the module and all that it has shown. NULL is allowed.
void spvld_module_free(struct spvld_module *module);

// The default options, for the caller to release. Never NULL.
struct spvld_options *spvld_options_new(void);

// Sets the option that has the command's flag `--name`. Both strings are copied.
//
// The value is NULL for a switch, and otherwise has the form after the name. An option with `...`
// adds to a list. The switch `reflect` asks for `spvld_module_reflection`. The others are these:
//
//   entry NAME ...
//     Keep this entry point, and drop those that are not named; NAME may be STAGE:NAME or FILE:NAME.
//   rename-entry OLD=NEW ...
//     Rename an entry point; OLD may be FILE:NAME.
//   export NAME ...
//     Keep this symbol exported.
//   create-library
//     Keep all exports, and need no entry point.
//   stub-entry
//     Give an output without entry points an empty one, which a later link drops.
//   no-gc
//     Keep what nothing reaches, and every capability and extension.
//   fold-wrappers
//     Remove each kernel wrapper whose body nothing else needs.
//   strip-debug
//     Remove names, lines, sources and debug information.
//   strip-reflect
//     Remove HLSL's semantics, type names and links to counters, and the extensions that they need.
//   preserve-bindings
//     Keep each resource that has a binding, even if no code uses it.
//   preserve-spec-constants
//     Keep each open specialization constant, even if no code uses it.
//   target-env ENV
//     The environment that the output must fit; it also selects a library's precompiled code.
//   import NAME ...
//     Replace this placeholder function by another input's definition; * stands for any text.
//   allow-multiple-definition
//     Of several exports of one name, take the first.
//   allow-partial-linkage
//     Keep the imports that no input defines.
//   whole-archive
//     Take every member of each archive.
//   no-precompiled
//     Use a library's portable code even if it has precompiled code for the target.
//   strict
//     Refuse what spirv-link refuses, instead of bridging it.
//   use-highest-version
//     In a strict link, still allow inputs of different versions.
//   allow-pointer-mismatch
//     In a strict link, still cast pointers whose pointees differ.
//   threads N
//     Use at most N threads for a large link or a split; the output is the same with any number.
//   optimise
//     Inline and simplify the code.
//   prefer-size
//     When optimising, unroll a loop only where that makes the code smaller, or legal.
//   legalise
//     Make legal what an HLSL front end has written, and change no more than that; optimising does this too.
//   flatten-resource-arrays
//     When optimising or legalising, give each element of a fixed array of resources a binding of its own.
//   spec NAME=VALUE ...
//     Fix the specialization constant with this name or id; a later value overrides an earlier.
//   freeze-specs
//     Fix the other specialization constants at their defaults.
//   keep-bindings
//     When optimising, keep the resources that only removed code used.
//   drop-unused-inputs
//     When optimising, remove the stage inputs that no code reads.
//   pipeline
//     Take the entry points as the stages of one pipeline, and check that they fit together.
//   bind NAME=SET:BINDING ...
//     Move a resource; NAME may be FILE:NAME.
//   assign-bindings
//     Give a free binding to each resource that lacks one or clashes with another.
//   skip-validation
//     Do not validate the output.
//   validate
//     Validate the output strictly, without allowing for device features and compilers' habits.
//   relax-block-layout
//     Allow a vector in a block to be aligned only to its component, as Vulkan 1.1 does.
//   uniform-buffer-standard-layout
//     Allow a uniform buffer the layout of a storage buffer.
//   scalar-block-layout
//     Allow scalar layout in buffers and push constants.
//   workgroup-scalar-block-layout
//     Allow scalar layout in workgroup blocks.
//   skip-block-layout
//     Allow any offsets and strides.
//   relax-logical-pointer
//     Allow logical pointers in variables and results.
//   relax-struct-store
//     Allow a struct to be stored as another with the same members.
//   allow-localsizeid
//     Allow LocalSizeId before Vulkan 1.3, as maintenance4 does.
//   allow-offset-texture-operand
//     Allow any image instruction an offset that is not constant, as maintenance8 does.
//   allow-vulkan-32-bit-bitwise
//     Allow bit-field instructions of any width, as maintenance9 does.
//   before-hlsl-legalization
//     Allow what an HLSL front end writes before it is made legal.
//   max-struct-members N
//     The most members of a struct.
//   max-struct-depth N
//     The most structs within each other.
//   max-local-variables N
//     The most variables of a function.
//   max-global-variables N
//     The most variables outside functions.
//   max-switch-branches N
//     The most cases of a switch.
//   max-function-args N
//     The most parameters of a function.
//   max-control-flow-nesting-depth N
//     The most selections and loops within each other.
//   max-access-chain-indexes N
//     The most indices of an access chain.
//   max-id-bound N
//     The highest bound of ids.
//   verify-ids
//     Check that each id of the output is defined once.
//   no-warn NAME ...
//     Leave out the warning with this name.
//   fatal-warnings
//     Fail on a warning.
//   time
//     Measure how long each phase takes.
//   relocatable
//     Make a library, and keep the imports that no input defines.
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

// An empty library, for the caller to release. Never NULL.
struct spvld_pack *spvld_pack_new(void);

// Adds a module or a DXIL library, or all of those that an archive or a library holds. The input may
// be released afterwards, but not the bytes of a borrowed one.
spvld_status spvld_pack_add(struct spvld_pack *pack,
                            const struct spvld_input *input,
                            struct spvld_diagnostics **diagnostics);

// As `spvld_pack_add`, but a link takes each module only when it needs it, as from an archive.
spvld_status spvld_pack_add_members(struct spvld_pack *pack,
                                    const struct spvld_input *input,
                                    struct spvld_diagnostics **diagnostics);

// Embeds a copy of `module`, which links then use in place of all the added modules.
//
// `target` is a value of the option target-env, and `module` their link with that, relocatable and
// optimise. Or it is "prepared", and `module` their link with optimise alone.
//
// Safety: `target` is a string.
spvld_status spvld_pack_embed(struct spvld_pack *pack,
                              const char *target,
                              const struct spvld_module *module,
                              struct spvld_diagnostics **diagnostics);

// Writes the library. The pack can go on growing afterwards.
spvld_status spvld_pack_finish(const struct spvld_pack *pack,
                               struct spvld_blob **library,
                               struct spvld_diagnostics **diagnostics);

// Releases the pack. NULL is allowed.
void spvld_pack_free(struct spvld_pack *pack);

// Copies all the modules and blobs that the input holds. Assembly gives its module.
spvld_status spvld_input_parts(const struct spvld_input *input,
                               struct spvld_parts **parts,
                               struct spvld_diagnostics **diagnostics);

// Copies only its DXIL containers, each for `IDxcLinker::RegisterLibrary`.
spvld_status spvld_input_dxil_parts(const struct spvld_input *input,
                                    struct spvld_parts **parts,
                                    struct spvld_diagnostics **diagnostics);

// The part at `index`, or NULL past the end of the list.
const struct spvld_part *spvld_parts_get(const struct spvld_parts *parts, size_t index);

// Releases the list, its parts and their contents. NULL is allowed.
void spvld_parts_free(struct spvld_parts *parts);

// Does all of `spvld_link` that does not depend on the constants' values. The inputs and the
// options may be released afterwards, but not the bytes of a borrowed input.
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

// As `spvld_specialise`, with the values as ids and raw bytes. NULL `info` gives none.
//
// Safety: the pointers in `info` lead to as much as it says.
spvld_status spvld_specialise_info(const struct spvld_prepared *prepared,
                                   const struct spvld_spec_info *info,
                                   struct spvld_module **module,
                                   struct spvld_diagnostics **diagnostics);

// As `spvld_specialise`, but it makes the modules that `spvld_split` gives. Only the stages of a
// pipeline are prepared one by one, so any other program is linked anew.
//
// Safety: `specs` points to `count` strings.
spvld_status spvld_prepared_split(const struct spvld_prepared *prepared,
                                  const char *const *specs,
                                  size_t count,
                                  struct spvld_modules **modules,
                                  struct spvld_diagnostics **diagnostics);

// As `spvld_prepared_split`, with the values as ids and raw bytes. NULL `info` gives none.
//
// Safety: the pointers in `info` lead to as much as it says.
spvld_status spvld_prepared_split_info(const struct spvld_prepared *prepared,
                                       const struct spvld_spec_info *info,
                                       struct spvld_modules **modules,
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

// Adds the values of `info` to those of the option spec. NULL gives none.
//
// Safety: the pointers in `info` lead to as much as it says.
spvld_status spvld_options_add_spec_info(struct spvld_options *options,
                                         const struct spvld_spec_info *info,
                                         struct spvld_diagnostics **diagnostics);

// Checks a file against the specification, as `spvld validate` does. It may be anything that
// `spvld_input_open` takes but DXIL, and `name` is only for messages. Of the `options`, which may be
// NULL, it reads target-env and those that spirv-val has too.
//
// Safety: `name` is a string, and `bytes` points to `size` bytes of any alignment.
spvld_status spvld_validate(const char *name,
                            const void *bytes,
                            size_t size,
                            const struct spvld_options *options,
                            struct spvld_diagnostics **diagnostics);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SPVLD_H */
