//! Checks that each id operand is defined, is of a sort that its instruction takes, and is in reach.

use spvld_grammar::{Op, enums::BuiltIn};

use super::{Site, Walker};
use crate::{
    error::Verdict,
    interface::built_ins,
    module::{
        Def,
        sections::{self, Section},
    },
    rules::{annotations, images, pointers, variables},
};

impl Walker<'_> {
    #[inline(always)]
    pub(super) fn id(&mut self, site: &Site<'_>, position: usize) -> Verdict {
        let def = site.operand_def(position);
        if def.ty == 0 || def.at as usize >= site.inst.at {
            let is_part = site.op() == Op::TypeStruct
                && def.is(Def::TYPE)
                && (def.at as usize) < site.inst.at;
            if is_part {
                return Ok(());
            }
            return self.later_or_no_value(site, position, def);
        }
        if def.row != site.block && def.row != 0 {
            self.value_of_another_block(site, position, def)?;
        }
        if def.is(Def::RESTRICTED) {
            self.restricted_value(site, position, def)?;
        }
        Ok(())
    }

    #[inline]
    fn value_of_another_block(&self, site: &Site<'_>, position: usize, def: Def) -> Verdict {
        if site.function.id == 0 {
            return Ok(());
        }
        ensure!(
            site.function.words.contains(&def.at),
            "other-function",
            "%{} belongs to another function",
            site.word(position)
        );
        // A phi's values are checked against the blocks that they come from.
        let is_in_reach = def.row == Def::PARAMETER
            || site.block == 0
            || self.flow.is_available(def.row, site.block)
            || site.op() == Op::Phi;
        ensure!(
            is_in_reach,
            "dominance",
            "the definition of %{} must dominate this use",
            site.word(position)
        );
        Ok(())
    }

    #[inline(never)]
    fn later_or_no_value(&mut self, site: &Site<'_>, position: usize, def: Def) -> Verdict {
        let (op, id) = (site.op(), site.word(position));
        ensure!(def.at != 0, "undefined-id", "%{id} is not defined");
        let is_later = def.at as usize >= site.inst.at;
        match op {
            // The flow of control has checked its labels.
            Op::Branch | Op::SelectionMerge | Op::LoopMerge => return Ok(()),
            Op::BranchConditional | Op::Switch if position > 1 => return Ok(()),
            Op::Phi if def.ty != 0 => {
                self.value_of_another_block(site, position, def)?;
                return self.restricted_value(site, position, def);
            }
            Op::Phi => return Ok(()),
            Op::Decorate if position == 1 => return Ok(()),
            Op::FunctionCall if position == 3 => return Ok(()),
            Op::ExtInst if position == 3 && !is_later => return Ok(()),
            _ if site.function.id == 0 && Section::of(op) <= Section::Annotations => {
                let may_be_later = match op {
                    Op::Source | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => false,
                    Op::GroupDecorate | Op::GroupMemberDecorate => position > 1,
                    _ => true,
                };
                ensure!(
                    may_be_later || !is_later,
                    "forward-reference",
                    "%{id} must be defined before this use"
                );
                return Ok(());
            }
            _ => {}
        }
        let is_function = def.op() == Op::Function;
        let may_be_later = match op {
            Op::TypeForwardPointer => true,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                crate::rules::extended::may_name_later(site, position)
            }
            Op::GraphEntryPointARM => position == 1,
            _ => {
                is_function && takes_function(op)
                    || def.is(Def::FORWARD_POINTER) && sections::is_type(op)
            }
        };
        ensure!(
            may_be_later || !is_later,
            "forward-reference",
            "%{id} must be defined before this use"
        );
        let takes_anything = match op {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                position == 3 || crate::rules::extended::describes(site)
            }
            _ => false,
        };
        if is_function {
            ensure!(
                takes_function(op) || takes_anything,
                "function-as-value",
                "{op} cannot take the function %{id}"
            );
        } else if def.is(Def::TYPE) {
            ensure!(
                takes_type(site) || takes_anything,
                "type-as-value",
                "{} must be a value, but is a type",
                site.name(position)
            );
        } else if def.ty == 0 {
            ensure!(
                takes_anything || takes_untyped(op, def.op()),
                "not-a-value",
                "{} must be a value",
                site.name(position)
            );
        }
        Ok(())
    }

    #[inline(never)]
    fn restricted_value(&mut self, site: &Site<'_>, position: usize, def: Def) -> Verdict {
        let (op, id) = (site.op(), site.word(position));
        let is_extended = matches!(op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        if is_extended && crate::rules::extended::describes(site) {
            return Ok(());
        }
        ensure!(
            !def.is(Def::NON_SEMANTIC),
            "non-semantic-use",
            "only a non-semantic instruction may use %{id}"
        );
        if def.is(Def::LOGICAL_POINTER) {
            pointers::logical_operand(site, position)?;
        }
        if def.is(Def::STORAGE_ONLY) && site.is_shader {
            let only_moves = matches!(
                op,
                Op::Store | Op::CopyObject | Op::FConvert | Op::SConvert | Op::UConvert
            );
            ensure!(
                only_moves,
                "narrow-type",
                "without the capability for its 8-bit or 16-bit type, %{id} may only be stored, copied or converted"
            );
        }
        if def.is(Def::SAMPLED_IMAGE) {
            images::use_of_sampled_image(site, position, def)?;
        }
        if def.is(Def::WATCHED) && def.row != 0 {
            annotations::use_of_rounded_value(site, position)?;
        }
        if def.row == 0 && site.function.id != 0 && def.is(Def::GLOBAL_VARIABLE | Def::WATCHED) {
            self.global_in_function(site, id, def)?;
        }
        Ok(())
    }

    /// Checks, once for each function, that its stages may use a global.
    pub(super) fn global_in_function(&mut self, site: &Site<'_>, id: u32, def: Def) -> Verdict {
        if std::mem::replace(self.last_user.get_mut(id), site.function.id) == site.function.id {
            return Ok(());
        }
        if def.is(Def::GLOBAL_VARIABLE) {
            self.uses.variables.push(id);
            variables::stages_of_storage(site, site.type_of(id).storage)?;
        } else if site.notes(id).built_in() != Some(BuiltIn::WorkgroupSize) {
            return Ok(());
        }
        if site.is_vulkan && site.function.stages != 0 {
            built_ins::check_use(site, id)?;
        }
        Ok(())
    }
}

fn takes_function(op: Op) -> bool {
    matches!(
        op,
        Op::FunctionCall
            | Op::EnqueueKernel
            | Op::GetKernelNDrangeSubGroupCount
            | Op::GetKernelNDrangeMaxSubGroupSize
            | Op::GetKernelWorkGroupSize
            | Op::GetKernelPreferredWorkGroupSizeMultiple
            | Op::GetKernelLocalSizeForSubgroupCount
            | Op::GetKernelMaxNumSubgroups
            | Op::CooperativeMatrixPerElementOpEXT
            | Op::CooperativeMatrixReduceEXT
            | Op::CooperativeMatrixLoadTensorNV
            | Op::ConstantFunctionPointerINTEL
            | Op::TaskSequenceCreateALTERA
    )
}

fn takes_type(site: &Site<'_>) -> bool {
    let op = if site.op() == Op::SpecConstantOp { Op(site.word(3) as u16) } else { site.op() };
    sections::is_type(op)
        || matches!(
            op,
            Op::Function
                | Op::TypeForwardPointer
                | Op::TypeStructContinuedINTEL
                | Op::CooperativeMatrixLengthKHR
                | Op::CooperativeMatrixLengthNV
                | Op::UntypedVariableKHR
                | Op::UntypedAccessChainKHR
                | Op::UntypedInBoundsAccessChainKHR
                | Op::UntypedPtrAccessChainKHR
                | Op::UntypedInBoundsPtrAccessChainKHR
                | Op::UntypedArrayLengthKHR
                | Op::UntypedImageTexelPointerEXT
                | Op::UntypedVariableLengthArrayINTEL
                | Op::IsNodePayloadValidAMDX
                | Op::ConstantSizeOfEXT
                | Op::SizeOf
                | Op::AbortKHR
                | Op::AsmINTEL
        )
}

/// Whether `op` may name the result of `definition`, which has no type.
fn takes_untyped(op: Op, definition: Op) -> bool {
    op == Op::Line
        || matches!(
            definition,
            Op::ExtInstImport
                | Op::AliasScopeDeclINTEL
                | Op::AliasScopeListDeclINTEL
                | Op::AsmTargetINTEL
        )
}
