//! What a link can be asked to do. Each option stands here once: the command makes its flags and
//! their help from this table, and the C library its names and the list in `spvld.h`.
//!
//! A row is `CONSTANT("name", "VALUE") => field: Type`, without the value for a switch. Its comment is
//! shown by every front end, so it must not name another option as a flag or as a field.

use super::option_table::{LinkOption, Value, options};
use crate::{Cache, TargetEnv, Warning};

options! {
    "What to keep" {
        /// Keep this entry point, and drop those that are not named; NAME may be STAGE:NAME or FILE:NAME.
        ENTRY("entry", "NAME") => entries: Vec<String>,
        /// Rename an entry point; OLD may be FILE:NAME.
        RENAME_ENTRY("rename-entry", "OLD=NEW") => rename_entries: Vec<(String, String)>,
        /// Keep this symbol exported.
        EXPORT("export", "NAME") => exports: Vec<String>,
        /// Keep all exports, and need no entry point.
        CREATE_LIBRARY("create-library") => create_library: bool,
        /// Give an output without entry points an empty one, which a later link drops.
        STUB_ENTRY("stub-entry") => stub_entry: bool,
        /// Keep what nothing reaches, and every capability and extension.
        NO_GC("no-gc") => no_gc: bool,
        /// Remove each kernel wrapper whose body nothing else needs.
        FOLD_WRAPPERS("fold-wrappers") => fold_wrappers: bool,
        /// Remove names, lines, sources and debug information.
        STRIP_DEBUG("strip-debug") => strip_debug: bool,
        /// Remove HLSL's semantics, type names and links to counters, and the extensions that they need.
        STRIP_REFLECT("strip-reflect") => strip_reflect: bool,
        /// Keep each resource that has a binding, even if no code uses it.
        PRESERVE_BINDINGS("preserve-bindings") => preserve_bindings: bool,
        /// Keep each open specialization constant, even if no code uses it.
        PRESERVE_SPEC_CONSTANTS("preserve-spec-constants") => preserve_spec_constants: bool,
    }
    "How to link" {
        /// The environment that the output must fit; it also selects a library's precompiled code.
        TARGET_ENV("target-env", "ENV") => target_env: Option<TargetEnv>,
        /// Replace this placeholder function by another input's definition; * stands for any text.
        IMPORT("import", "NAME") => imports: Vec<String>,
        /// Of several exports of one name, take the first.
        ALLOW_MULTIPLE_DEFINITION("allow-multiple-definition") => allow_multiple_definition: bool,
        /// Keep the imports that no input defines.
        ALLOW_PARTIAL_LINKAGE("allow-partial-linkage") => allow_partial_linkage: bool,
        /// Take every member of each archive.
        WHOLE_ARCHIVE("whole-archive") => whole_archive: bool,
        /// Use a library's portable code even if it has precompiled code for the target.
        NO_PRECOMPILED("no-precompiled") => no_precompiled: bool,
        /// Refuse what spirv-link refuses, instead of bridging it.
        STRICT("strict") => strict: bool,
        /// In a strict link, still allow inputs of different versions.
        USE_HIGHEST_VERSION("use-highest-version") => use_highest_version: bool,
        /// In a strict link, still cast pointers whose pointees differ.
        ALLOW_POINTER_MISMATCH("allow-pointer-mismatch") => allow_pointer_mismatch: bool,
        /// Use at most N threads for a large link or a split; the output is the same with any number.
        THREADS("threads", "N") => threads: usize,
    }
    "Optimising" {
        /// Inline and simplify the code.
        OPTIMISE("optimise") => optimise: bool,
        /// When optimising, unroll a loop only where that makes the code smaller, or legal.
        PREFER_SIZE("prefer-size") => prefer_size: bool,
        /// Make legal what an HLSL front end has written, and change no more than that; optimising does this too.
        LEGALISE("legalise") => legalise: bool,
        /// When optimising or legalising, give each element of a fixed array of resources a binding of its own.
        FLATTEN_RESOURCE_ARRAYS("flatten-resource-arrays") => flatten_resource_arrays: bool,
        /// Fix the specialization constant with this name or id; a later value overrides an earlier.
        SPEC("spec", "NAME=VALUE") => specs: Vec<(String, String)>,
        /// Fix the other specialization constants at their defaults.
        FREEZE_SPECS("freeze-specs") => freeze_specs: bool,
        /// When optimising, keep the resources that only removed code used.
        KEEP_BINDINGS("keep-bindings") => keep_bindings: bool,
        /// When optimising, remove the stage inputs that no code reads.
        DROP_UNUSED_INPUTS("drop-unused-inputs") => drop_unused_inputs: bool,
    }
    "Pipelines" {
        /// Take the entry points as the stages of one pipeline, and check that they fit together.
        PIPELINE("pipeline") => pipeline: bool,
        /// Move a resource; NAME may be FILE:NAME.
        BIND("bind", "NAME=SET:BINDING") => bindings: Vec<(String, u32, u32)>,
        /// Give a free binding to each resource that lacks one or clashes with another.
        ASSIGN_BINDINGS("assign-bindings") => assign_bindings: bool,
    }
    "Validation" {
        /// Do not validate the output.
        SKIP_VALIDATION("skip-validation") => skip_validation: bool,
        /// Validate the output strictly, without allowing for device features and compilers' habits.
        VALIDATE("validate") => validate: bool,
        /// Allow a vector in a block to be aligned only to its component, as Vulkan 1.1 does.
        RELAX_BLOCK_LAYOUT("relax-block-layout") => relax_block_layout: bool,
        /// Allow a uniform buffer the layout of a storage buffer.
        UNIFORM_BUFFER_STANDARD_LAYOUT("uniform-buffer-standard-layout") => uniform_buffer_standard_layout: bool,
        /// Allow scalar layout in buffers and push constants.
        SCALAR_BLOCK_LAYOUT("scalar-block-layout") => scalar_block_layout: bool,
        /// Allow scalar layout in workgroup blocks.
        WORKGROUP_SCALAR_BLOCK_LAYOUT("workgroup-scalar-block-layout") => workgroup_scalar_block_layout: bool,
        /// Allow any offsets and strides.
        SKIP_BLOCK_LAYOUT("skip-block-layout") => skip_block_layout: bool,
        /// Allow logical pointers in variables and results.
        RELAX_LOGICAL_POINTER("relax-logical-pointer") => relax_logical_pointer: bool,
        /// Allow a struct to be stored as another with the same members.
        RELAX_STRUCT_STORE("relax-struct-store") => relax_struct_store: bool,
        /// Allow LocalSizeId before Vulkan 1.3, as maintenance4 does.
        ALLOW_LOCAL_SIZE_ID("allow-localsizeid") => allow_local_size_id: bool,
        /// Allow any image instruction an offset that is not constant, as maintenance8 does.
        ALLOW_OFFSET_TEXTURE_OPERAND("allow-offset-texture-operand") => allow_offset_texture_operand: bool,
        /// Allow bit-field instructions of any width, as maintenance9 does.
        ALLOW_ANY_BITWISE_WIDTH("allow-vulkan-32-bit-bitwise") => allow_any_bitwise_width: bool,
        /// Allow what an HLSL front end writes before it is made legal.
        BEFORE_HLSL_LEGALIZATION("before-hlsl-legalization") => before_hlsl_legalization: bool,
    }
    "Validation limits" {
        /// The most members of a struct.
        MAX_STRUCT_MEMBERS("max-struct-members", "N") => max_struct_members: Option<u32>,
        /// The most structs within each other.
        MAX_STRUCT_DEPTH("max-struct-depth", "N") => max_struct_depth: Option<u32>,
        /// The most variables of a function.
        MAX_LOCAL_VARIABLES("max-local-variables", "N") => max_local_variables: Option<u32>,
        /// The most variables outside functions.
        MAX_GLOBAL_VARIABLES("max-global-variables", "N") => max_global_variables: Option<u32>,
        /// The most cases of a switch.
        MAX_SWITCH_BRANCHES("max-switch-branches", "N") => max_switch_branches: Option<u32>,
        /// The most parameters of a function.
        MAX_FUNCTION_ARGS("max-function-args", "N") => max_function_args: Option<u32>,
        /// The most selections and loops within each other.
        MAX_CONTROL_FLOW_NESTING_DEPTH("max-control-flow-nesting-depth", "N") => max_control_flow_nesting_depth: Option<u32>,
        /// The most indices of an access chain.
        MAX_ACCESS_CHAIN_INDEXES("max-access-chain-indexes", "N") => max_access_chain_indexes: Option<u32>,
        /// The highest bound of ids.
        MAX_ID_BOUND("max-id-bound", "N") => max_id_bound: Option<u32>,
    }
    "Checks" {
        /// Check that each id of the output is defined once.
        VERIFY_IDS("verify-ids") => verify_ids: bool,
        /// Leave out the warning with this name.
        NO_WARN("no-warn", "NAME") => no_warnings: Vec<Warning>,
        /// Fail on a warning.
        FATAL_WARNINGS("fatal-warnings") => fatal_warnings: bool,
    }
    "Messages" {
        /// Measure how long each phase takes.
        TIME("time") => time: bool,
    }
}

impl LinkOption {
    /// The one option that has no field of its own.
    pub const RELOCATABLE: Self = Self {
        name: "relocatable",
        description: "Make a library, and keep the imports that no input defines.",
        set: |options, _| {
            (options.create_library, options.allow_partial_linkage) = (true, true);
            Ok(())
        },
        ..Self::CREATE_LIBRARY
    };

    /// Whether it says what [`validate`](crate::validate) allows, and so is a flag of `spirv-val` too.
    pub fn is_for_validator(self) -> bool {
        self.topic.starts_with("Validation")
            && ![Self::SKIP_VALIDATION, Self::VALIDATE].contains(&self)
    }

    /// Every option.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::WITH_FIELDS.iter().copied().chain([Self::RELOCATABLE])
    }
}
