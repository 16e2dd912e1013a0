//! What a check allows.

use crate::{Environment, error::Verdict};

/// What to check a module against. The default is as strict as the specification.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The API whose rules apply.
    pub environment: Environment,
    /// The universal limits.
    pub limits: Limits,
    /// A vector in a block need only be aligned to its component. Vulkan 1.1 implies this.
    pub relax_block_layout: bool,
    /// Uniform buffers may be laid out as storage buffers are.
    pub uniform_buffer_standard_layout: bool,
    /// A member of a buffer need only be aligned to its scalars.
    pub scalar_block_layout: bool,
    /// The same for a block in `Workgroup` storage.
    pub workgroup_scalar_block_layout: bool,
    /// Offsets and strides are not checked.
    pub skip_block_layout: bool,
    /// Variables and results may hold logical pointers.
    pub relax_logical_pointer: bool,
    /// A struct may be stored as another struct with the same layout.
    pub relax_struct_store: bool,
    /// `LocalSizeId` is allowed before Vulkan 1.3, as with `maintenance4`.
    pub allow_local_size_id: bool,
    /// Any image instruction may have an `Offset`, as with `maintenance8`.
    pub allow_offset_texture_operand: bool,
    /// Bit-field instructions may have any width, as with `maintenance9`.
    pub allow_any_bitwise_width: bool,
    /// Allows what an HLSL front end writes before it is legalised.
    pub before_hlsl_legalization: bool,
    /// Allows what a linker will mend: linkage, and no entry point.
    pub before_linking: bool,
    /// Passes instructions, enumerants and extended sets that the grammar lacks. A module with an
    /// unknown opcode passes whole, since that might define any id or end any block.
    pub allow_unknown: bool,
    /// The operands of debug information are not checked.
    pub skip_debug_info: bool,
    /// Passes three faults that `spirv-val` overlooks: a function as an argument, a wrong number of
    /// elements for an array with a 64-bit length, and a buffer whose `Block` is on a part of it.
    pub follow_spirv_val: bool,
    /// The codes of rules that an instruction, a variable or an entry point may break.
    pub waived: &'static [&'static str],
}

impl Options {
    /// Allows all that a feature of some device can allow, and all that is newer than the grammar.
    pub fn lenient(environment: Environment) -> Self {
        Self {
            environment,
            limits: Limits::NONE,
            scalar_block_layout: true,
            workgroup_scalar_block_layout: true,
            allow_local_size_id: true,
            allow_offset_texture_operand: true,
            allow_any_bitwise_width: true,
            allow_unknown: true,
            ..Self::default()
        }
    }

    pub(crate) fn relaxes_pointers(&self) -> bool {
        self.relax_logical_pointer || self.before_hlsl_legalization
    }

    /// Forgets an error whose rule is waived.
    #[inline(always)]
    pub(crate) fn unless_waived(&self, verdict: Verdict) -> Verdict {
        verdict
            .or_else(|error| if self.waived.contains(&error.code()) { Ok(()) } else { Err(error) })
    }
}

/// The sizes that every consumer supports. The default has those of the specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The members of a struct.
    pub struct_members: u32,
    /// Structs within structs.
    pub struct_depth: u32,
    /// The variables of a function.
    pub local_variables: u32,
    /// The variables outside functions.
    pub global_variables: u32,
    /// The cases of an `OpSwitch`.
    pub switch_branches: u32,
    /// The parameters of a function.
    pub function_arguments: u32,
    /// Selections and loops within each other.
    pub control_flow_nesting_depth: u32,
    /// The indices of an access chain.
    pub access_chain_indexes: u32,
    /// The bound in the header.
    pub id_bound: u32,
}

impl Limits {
    /// No limits. Those of the specification are the least that a driver supports, not the most.
    pub const NONE: Self = Self {
        struct_members: u32::MAX,
        struct_depth: u32::MAX,
        local_variables: u32::MAX,
        global_variables: u32::MAX,
        switch_branches: u32::MAX,
        function_arguments: u32::MAX,
        control_flow_nesting_depth: u32::MAX,
        access_chain_indexes: u32::MAX,
        id_bound: u32::MAX,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            struct_members: 16_383,
            struct_depth: 255,
            local_variables: 524_287,
            global_variables: 65_535,
            switch_branches: 16_383,
            function_arguments: 255,
            control_flow_nesting_depth: 1_023,
            access_chain_indexes: 255,
            id_bound: 0x3F_FFFF,
        }
    }
}
