//! What a check allows.

use spvld_validate::{Environment, Error, Limits};

use crate::{Options, TargetEnv, quirks::departures};

#[derive(Clone)]
pub(crate) struct Rules(spvld_validate::Options);

fn environment(target: Option<TargetEnv>) -> Environment {
    target.and_then(|target| Environment::named(target.name())).unwrap_or_default()
}

impl Rules {
    /// The specification's, less what the options allow.
    pub fn strict(options: &Options, target: Option<TargetEnv>) -> Self {
        let environment = environment(target);
        Self::allowing(spvld_validate::Options { environment, ..Default::default() }, options)
    }

    /// Those that refuse nothing that runs on some device.
    pub fn lenient(options: &Options, target: Option<TargetEnv>, is_kernel: bool) -> Self {
        let waived = if is_kernel { departures::IN_KERNELS } else { departures::IN_SHADERS };
        let base = spvld_validate::Options::lenient(environment(target));
        Self::allowing(spvld_validate::Options { waived, skip_debug_info: true, ..base }, options)
    }

    fn allowing(mut rules: spvld_validate::Options, options: &Options) -> Self {
        rules.relax_block_layout |= options.relax_block_layout;
        rules.uniform_buffer_standard_layout |= options.uniform_buffer_standard_layout;
        rules.scalar_block_layout |= options.scalar_block_layout;
        rules.workgroup_scalar_block_layout |= options.workgroup_scalar_block_layout;
        rules.skip_block_layout |= options.skip_block_layout;
        rules.relax_logical_pointer |= options.relax_logical_pointer;
        rules.relax_struct_store |= options.relax_struct_store;
        rules.allow_local_size_id |= options.allow_local_size_id;
        rules.allow_offset_texture_operand |= options.allow_offset_texture_operand;
        rules.allow_any_bitwise_width |= options.allow_any_bitwise_width;
        rules.before_hlsl_legalization |= options.before_hlsl_legalization;
        let usual = rules.limits;
        rules.limits = Limits {
            struct_members: options.max_struct_members.unwrap_or(usual.struct_members),
            struct_depth: options.max_struct_depth.unwrap_or(usual.struct_depth),
            local_variables: options.max_local_variables.unwrap_or(usual.local_variables),
            global_variables: options.max_global_variables.unwrap_or(usual.global_variables),
            switch_branches: options.max_switch_branches.unwrap_or(usual.switch_branches),
            function_arguments: options.max_function_args.unwrap_or(usual.function_arguments),
            control_flow_nesting_depth: options
                .max_control_flow_nesting_depth
                .unwrap_or(usual.control_flow_nesting_depth),
            access_chain_indexes: options
                .max_access_chain_indexes
                .unwrap_or(usual.access_chain_indexes),
            id_bound: options.max_id_bound.unwrap_or(usual.id_bound),
        };
        Self(rules)
    }

    /// The same, but for the few faults that `spirv-val` overlooks.
    pub fn like_spirv_val(self) -> Self {
        Self(spvld_validate::Options { follow_spirv_val: true, ..self.0 })
    }

    /// The same, for a module that is still to be linked.
    pub fn before_linking(&self) -> Self {
        Self(spvld_validate::Options { before_linking: true, ..self.0.clone() })
    }

    /// The same, for what an HLSL front end writes.
    pub fn before_legalising(&self) -> Self {
        Self(spvld_validate::Options { before_hlsl_legalization: true, ..self.0.clone() })
    }

    pub fn check(&self, words: &[u32]) -> Result<(), Error> {
        spvld_validate::validate(words, &self.0)
    }
}
