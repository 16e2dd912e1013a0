# Generated from the library's table. To renew it: SPVLD_BLESS=1 scripts/test-python -k current

from collections.abc import Mapping
from typing import TypedDict

from ._values import Constants, Names


class Options(TypedDict, total=False):
    """The keyword arguments of `link`, `split` and `prepare`, which are the command's flags.

    A value of the form `KEY=VALUE` can be a dict. An argument that is `None` is not given.

    entry (NAME): Keep this entry point, and drop those that are not named; NAME may be STAGE:NAME
        or FILE:NAME.
    rename_entry (OLD=NEW): Rename an entry point; OLD may be FILE:NAME.
    export (NAME): Keep this symbol exported.
    create_library: Keep all exports, and need no entry point.
    stub_entry: Give an output without entry points an empty one, which a later link drops.
    no_gc: Keep what nothing reaches, and every capability and extension.
    fold_wrappers: Remove each kernel wrapper whose body nothing else needs.
    strip_debug: Remove names, lines, sources and debug information.
    strip_reflect: Remove HLSL's semantics, type names and links to counters, and the extensions
        that they need.
    preserve_bindings: Keep each resource that has a binding, even if no code uses it.
    preserve_spec_constants: Keep each open specialization constant, even if no code uses it.
    target_env (ENV): The environment that the output must fit; it also selects a library's
        precompiled code.
    import_ (NAME): Replace this placeholder function by another input's definition; * stands for
        any text.
    allow_multiple_definition: Of several exports of one name, take the first.
    allow_partial_linkage: Keep the imports that no input defines.
    whole_archive: Take every member of each archive.
    no_precompiled: Use a library's portable code even if it has precompiled code for the target.
    strict: Refuse what spirv-link refuses, instead of bridging it.
    use_highest_version: In a strict link, still allow inputs of different versions.
    allow_pointer_mismatch: In a strict link, still cast pointers whose pointees differ.
    threads (N): Use at most N threads for a large link or a split; the output is the same with any
        number.
    optimise: Inline and simplify the code.
    prefer_size: When optimising, unroll a loop only where that makes the code smaller, or legal.
    legalise: Make legal what an HLSL front end has written, and change no more than that;
        optimising does this too.
    flatten_resource_arrays: When optimising or legalising, give each element of a fixed array of
        resources a binding of its own.
    spec (NAME=VALUE): Fix the specialization constant with this name or id; a later value overrides
        an earlier.
    freeze_specs: Fix the other specialization constants at their defaults.
    keep_bindings: When optimising, keep the resources that only removed code used.
    drop_unused_inputs: When optimising, remove the stage inputs that no code reads.
    pipeline: Take the entry points as the stages of one pipeline, and check that they fit together.
    bind (NAME=SET:BINDING): Move a resource; NAME may be FILE:NAME.
    assign_bindings: Give a free binding to each resource that lacks one or clashes with another.
    skip_validation: Do not validate the output.
    validate: Validate the output strictly, without allowing for device features and compilers'
        habits.
    relax_block_layout: Allow a vector in a block to be aligned only to its component, as Vulkan 1.1
        does.
    uniform_buffer_standard_layout: Allow a uniform buffer the layout of a storage buffer.
    scalar_block_layout: Allow scalar layout in buffers and push constants.
    workgroup_scalar_block_layout: Allow scalar layout in workgroup blocks.
    skip_block_layout: Allow any offsets and strides.
    relax_logical_pointer: Allow logical pointers in variables and results.
    relax_struct_store: Allow a struct to be stored as another with the same members.
    allow_localsizeid: Allow LocalSizeId before Vulkan 1.3, as maintenance4 does.
    allow_offset_texture_operand: Allow any image instruction an offset that is not constant, as
        maintenance8 does.
    allow_vulkan_32_bit_bitwise: Allow bit-field instructions of any width, as maintenance9 does.
    before_hlsl_legalization: Allow what an HLSL front end writes before it is made legal.
    max_struct_members (N): The most members of a struct.
    max_struct_depth (N): The most structs within each other.
    max_local_variables (N): The most variables of a function.
    max_global_variables (N): The most variables outside functions.
    max_switch_branches (N): The most cases of a switch.
    max_function_args (N): The most parameters of a function.
    max_control_flow_nesting_depth (N): The most selections and loops within each other.
    max_access_chain_indexes (N): The most indices of an access chain.
    max_id_bound (N): The highest bound of ids.
    verify_ids: Check that each id of the output is defined once.
    no_warn (NAME): Leave out the warning with this name.
    fatal_warnings: Fail on a warning.
    time: Measure how long each phase takes.
    relocatable: Make a library, and keep the imports that no input defines.
    optimize: The same as `optimise`.
    """

    entry: Names | None
    rename_entry: Mapping[str, str] | Names | None
    export: Names | None
    create_library: bool | None
    stub_entry: bool | None
    no_gc: bool | None
    fold_wrappers: bool | None
    strip_debug: bool | None
    strip_reflect: bool | None
    preserve_bindings: bool | None
    preserve_spec_constants: bool | None
    target_env: str | None
    import_: Names | None
    allow_multiple_definition: bool | None
    allow_partial_linkage: bool | None
    whole_archive: bool | None
    no_precompiled: bool | None
    strict: bool | None
    use_highest_version: bool | None
    allow_pointer_mismatch: bool | None
    threads: int | None
    optimise: bool | None
    prefer_size: bool | None
    legalise: bool | None
    flatten_resource_arrays: bool | None
    spec: Constants | Names | None
    freeze_specs: bool | None
    keep_bindings: bool | None
    drop_unused_inputs: bool | None
    pipeline: bool | None
    bind: Mapping[str, tuple[int, int]] | Names | None
    assign_bindings: bool | None
    skip_validation: bool | None
    validate: bool | None
    relax_block_layout: bool | None
    uniform_buffer_standard_layout: bool | None
    scalar_block_layout: bool | None
    workgroup_scalar_block_layout: bool | None
    skip_block_layout: bool | None
    relax_logical_pointer: bool | None
    relax_struct_store: bool | None
    allow_localsizeid: bool | None
    allow_offset_texture_operand: bool | None
    allow_vulkan_32_bit_bitwise: bool | None
    before_hlsl_legalization: bool | None
    max_struct_members: int | None
    max_struct_depth: int | None
    max_local_variables: int | None
    max_global_variables: int | None
    max_switch_branches: int | None
    max_function_args: int | None
    max_control_flow_nesting_depth: int | None
    max_access_chain_indexes: int | None
    max_id_bound: int | None
    verify_ids: bool | None
    no_warn: Names | None
    fatal_warnings: bool | None
    time: bool | None
    relocatable: bool | None
    optimize: bool | None
