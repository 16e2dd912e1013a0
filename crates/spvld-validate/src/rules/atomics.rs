//! Atomic instructions.

use spvld_grammar::{
    Op,
    enums::{Capability as C, MemorySemantics as Semantics, StorageClass},
};

use super::scopes::{self, ACQUIRING, RELEASING, VULKAN_STORAGE};
use crate::{error::Verdict, module::types::*, sets::classes, walk::Site};

pub(super) fn check(site: &Site<'_>) -> Verdict {
    let (op, first) = (site.op(), if site.result.exists() { 3 } else { 1 });
    let pointer = site.expect(first, POINTER | SCALAR)?;
    let is_flag = matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear);
    let ty = match op {
        _ if is_flag || pointer.inner != 0 => site.inner(pointer),
        Op::AtomicStore => site.operand(4),
        _ => site.result,
    };
    data_type(site, ty)?;
    match op {
        Op::AtomicFlagTestAndSet => site.expect_result(BOOL | SCALAR)?,
        Op::AtomicFlagClear | Op::AtomicStore => {}
        _ => site.expect_result_type(ty.id)?,
    }
    storage(site, pointer.storage)?;
    scopes::memory(site, first + 1)?;
    let own = scopes::semantics(site, first + 1, first + 2)?;
    let bits = own.unwrap_or(0);
    let mut values = first + 3;
    match op {
        Op::AtomicLoad if site.is_vulkan && bits & RELEASING != 0 => {
            fail!("memory-order" / 10868, "a load cannot release")
        }
        Op::AtomicStore if site.is_vulkan && bits & ACQUIRING != 0 => {
            fail!("memory-order" / 10867, "a store cannot acquire")
        }
        Op::AtomicFlagClear if bits & ACQUIRING != 0 => {
            fail!("semantics", "a store cannot acquire")
        }
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
            if let Some(unequal) = scopes::semantics(site, first + 1, values)? {
                unequal_semantics(site, own.unwrap_or(unequal), unequal)?;
            }
            values += 1;
        }
        _ => {}
    }
    (values..site.len()).try_for_each(|position| site.expect_type(position, ty.id))
}

fn data_type(site: &Site<'_>, ty: &Type) -> Verdict {
    let op = site.op();
    let is_float_only = matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT);
    if (is_float_only || op == Op::AtomicExchange) && ty.is(FLOAT | W16 | V2 | V4) {
        return site.needs(&[C::AtomicFloat16VectorNV], "an atomic vector");
    }
    let allowed = match op {
        Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => INT_SCALAR | W32,
        Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange => INT | FLOAT | SCALAR,
        _ if is_float_only => FLOAT | SCALAR,
        _ => INT_SCALAR,
    };
    ensure!(
        ty.is(allowed),
        "operand-type",
        "the pointer must point to {}, but points to {ty}",
        crate::signature::describe_set(allowed)
    );
    let capability = match (op == Op::AtomicFAddEXT, ty.width) {
        _ if ty.is(INT | W64) => C::Int64Atomics,
        _ if !is_float_only => return Ok(()),
        (true, 16) => C::AtomicFloat16AddEXT,
        (true, 32) => C::AtomicFloat32AddEXT,
        (true, _) => C::AtomicFloat64AddEXT,
        (false, 16) => C::AtomicFloat16MinMaxEXT,
        (false, 32) => C::AtomicFloat32MinMaxEXT,
        (false, _) => C::AtomicFloat64MinMaxEXT,
    };
    site.needs(&[capability], format_args!("{op} of {} bits", ty.width))
}

fn storage(site: &Site<'_>, class: StorageClass) -> Verdict {
    let allowed = match site.options.environment {
        _ if site.is_vulkan => classes!(
            Uniform
                | Workgroup
                | Image
                | StorageBuffer
                | PhysicalStorageBuffer
                | TaskPayloadWorkgroupEXT
        ),
        environment if environment.is_opencl() => {
            classes!(Function | Workgroup | CrossWorkgroup | Generic)
        }
        _ => classes!(
            Uniform
                | Workgroup
                | Image
                | StorageBuffer
                | PhysicalStorageBuffer
                | TaskPayloadWorkgroupEXT
                | CrossWorkgroup
                | Generic
                | AtomicCounter
                | Function
        ),
    };
    let is_local = class == StorageClass::Function && site.is_shader;
    ensure!(
        allowed.allows(class) && !is_local,
        "atomic-storage" / 4686,
        "{class} storage has no atomics here"
    );
    Ok(())
}

fn unequal_semantics(site: &Site<'_>, equal: u32, unequal: u32) -> Verdict {
    ensure!(
        unequal & RELEASING == 0,
        "semantics" / 10875,
        "the semantics for an unequal value cannot release"
    );
    ensure!(
        (equal ^ unequal) & Semantics::Volatile.0 == 0,
        "semantics" / 10879,
        "both semantics must be Volatile, or neither"
    );
    if site.is_vulkan {
        ensure!(
            unequal & ACQUIRING == 0 || equal & ACQUIRING != 0,
            "memory-order" / 10876,
            "the semantics for an unequal value must not be the stronger"
        );
        ensure!(
            unequal & !equal & VULKAN_STORAGE == 0,
            "memory-order" / 10877,
            "the semantics for an unequal value must not name more storage"
        );
        ensure!(
            unequal & !equal & Semantics::MakeVisible.0 == 0,
            "memory-order" / 10878,
            "the semantics for an unequal value must not alone have MakeVisible"
        );
    }
    Ok(())
}
