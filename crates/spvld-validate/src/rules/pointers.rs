//! Where a logical pointer may come from, and what may take one.

use spvld_grammar::{
    Op,
    enums::{AddressingModel, Capability, StorageClass},
};

use crate::{
    error::Verdict,
    module::{Module, types::*},
    walk::Site,
};

/// The id that a pointer is derived from through access chains and copies.
pub(super) fn root(module: &Module<'_>, mut id: u32) -> u32 {
    // The bound keeps the work linear. Real chains are a few steps long.
    for _ in 0..64 {
        let inst = module.inst_of(id);
        id = match inst.op() {
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::PtrAccessChain
            | Op::InBoundsPtrAccessChain
            | Op::CopyObject => inst.word(3),
            Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::UntypedPtrAccessChainKHR => inst.word(4),
            _ => break,
        };
    }
    id
}

/// The variable that a value is loaded from, if that is plain to see.
pub(super) fn loaded_from(module: &Module<'_>, value: u32) -> Option<u32> {
    let load = Some(module.inst_of(value)).filter(|inst| inst.op() == Op::Load)?;
    Some(root(module, load.word(3))).filter(|&id| module.def(id).is_variable())
}

#[inline]
pub(crate) fn logical_result(site: &Site<'_>) -> Verdict {
    match site.op() {
        Op::Variable
        | Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::FunctionParameter
        | Op::CopyObject => Ok(()),
        _ => rare_logical_result(site),
    }
}

fn rare_logical_result(site: &Site<'_>) -> Verdict {
    match site.op() {
        _ if site.options.relaxes_pointers() => Ok(()),
        Op::ImageTexelPointer | Op::Undef | Op(4096..)
            if site.op() != Op::UntypedPtrAccessChainKHR =>
        {
            Ok(())
        }
        Op::Select | Op::Phi | Op::Function | Op::FunctionCall | Op::Load | Op::ConstantNull => {
            variable_pointer(site)
        }
        Op::PtrAccessChain | Op::UntypedPtrAccessChainKHR => variable_pointer(site),
        op => fail!("logical-pointer", "{op} cannot give a logical pointer"),
    }
}

fn needs_variable_pointers(site: &Site<'_>, class: StorageClass) -> Verdict {
    let what = "a pointer that is chosen at run time";
    match class {
        StorageClass::StorageBuffer => {
            site.needs(&[Capability::VariablePointersStorageBuffer], what)
        }
        StorageClass::Workgroup => site.needs(&[Capability::VariablePointers], what),
        _ => fail!(
            "logical-pointer",
            "{what} must point to StorageBuffer or Workgroup storage, but points to {class}"
        ),
    }
}

fn variable_pointer(site: &Site<'_>) -> Verdict {
    needs_variable_pointers(site, site.result.storage)?;
    let pointee = site.inner(site.result);
    if !matches!(site.op(), Op::Function | Op::ConstantNull) {
        ensure!(
            !pointee.holds(MATRIX),
            "variable-pointer",
            "a pointer that is chosen at run time must not point to a matrix"
        );
        let is_descriptors = pointee.is_array() && site.is_block(site.inner(pointee));
        ensure!(
            !is_descriptors,
            "variable-pointer",
            "a pointer that is chosen at run time must not point to an array of blocks"
        );
    }
    if matches!(site.op(), Op::Select | Op::Phi) && !site.has(Capability::VariablePointers) {
        let roots = site.inst.rest(3).iter().map(|&id| root(site, id));
        let mut variables = roots.filter(|&id| site.def(id).is_variable());
        let first = variables.next();
        ensure!(
            variables.all(|other| Some(other) == first),
            "variable-pointer",
            "without the capability VariablePointers, the pointers must point into one buffer"
        );
    }
    Ok(())
}

#[inline]
pub(crate) fn logical_operand(site: &Site<'_>, position: usize) -> Verdict {
    match site.op() {
        Op::Load | Op::Store | Op::AccessChain | Op::InBoundsAccessChain | Op::FunctionCall => {
            Ok(())
        }
        _ if site.options.relaxes_pointers() => Ok(()),
        Op::ReturnValue
        | Op::PtrAccessChain
        | Op::PtrEqual
        | Op::PtrNotEqual
        | Op::PtrDiff
        | Op::Variable => needs_variable_pointers(site, site.operand(position).storage),
        op @ (Op::CompositeConstruct
        | Op::CompositeInsert
        | Op::Bitcast
        | Op::ConvertPtrToU
        | Op::InBoundsPtrAccessChain) => {
            fail!(
                "logical-pointer",
                "{op} cannot take the logical pointer %{}",
                site.word(position)
            )
        }
        _ => Ok(()),
    }
}

pub(super) fn comparison(site: &Site<'_>) -> Verdict {
    let (left, right) = (site.operand(3), site.operand(4));
    let is_alike = left.id == right.id
        || left.storage == right.storage && (left.inner == 0 || right.inner == 0);
    ensure!(is_alike, "operand-type", "both pointers must have one type");
    ensure!(
        left.storage != StorageClass::PhysicalStorageBuffer,
        "storage-class",
        "pointers to PhysicalStorageBuffer storage cannot be compared"
    );
    Ok(())
}

/// Requires an integer that is as wide as a pointer.
pub(crate) fn size(site: &Site<'_>, position: usize) -> Verdict {
    let width = match site.addressing {
        AddressingModel::Physical32 => W32,
        AddressingModel::Physical64 => W64,
        _ => fail!("memory-model", "this instruction needs physical addressing"),
    };
    site.expect(position, INT_SCALAR | width).map(drop)
}
