//! Scopes, memory semantics and barriers.

use spvld_grammar::{
    Op,
    enums::{Capability as C, MemoryModel, MemorySemantics as Semantics, Scope},
};

use crate::{
    environment::Api,
    error::Verdict,
    module::{Def, types::*},
    sets::stage,
    walk::Site,
};

pub(super) const ACQUIRING: u32 = Semantics::Acquire.0 | Semantics::AcquireRelease.0;
pub(super) const RELEASING: u32 = Semantics::Release.0 | Semantics::AcquireRelease.0;
const ORDERS: u32 = ACQUIRING | RELEASING | Semantics::SequentiallyConsistent.0;
pub(super) const VULKAN_STORAGE: u32 = Semantics::UniformMemory.0
    | Semantics::WorkgroupMemory.0
    | Semantics::ImageMemory.0
    | Semantics::OutputMemory.0;

/// The value of a scope or of semantics, which only a kernel may leave open.
fn value(site: &Site<'_>, position: usize) -> Verdict<Option<u32>> {
    site.expect(position, INT_SCALAR | W32)?;
    let value = site.constant(site.word(position));
    if value.is_none() && site.is_shader {
        let may_specialise = site.has(C::CooperativeMatrixNV) || site.has(C::CooperativeMatrixKHR);
        ensure!(
            may_specialise && site.operand_def(position).is(Def::CONSTANT),
            "not-a-constant",
            "in a shader, {} must be an OpConstant",
            site.name(position)
        );
    }
    Ok(value.map(|value| value as u32))
}

pub(super) fn any(site: &Site<'_>, position: usize) -> Verdict<Option<Scope>> {
    let scope = value(site, position)?.map(Scope);
    ensure!(
        scope <= Some(Scope::ShaderCallKHR) || site.options.allow_unknown,
        "scope",
        "{} must be a scope",
        site.name(position)
    );
    Ok(scope)
}

pub(crate) fn execution(site: &Site<'_>, position: usize) -> Verdict {
    let Some(scope) = any(site, position)? else { return Ok(()) };
    let is_group = matches!(scope, Scope::Subgroup | Scope::Workgroup);
    let is_non_uniform = matches!(site.op(), Op(333..=366) | Op::GroupNonUniformRotateKHR);
    if site.is_vulkan {
        ensure!(
            scope == Scope::Subgroup || !is_non_uniform,
            "scope" / 4642,
            "the scope must be Subgroup, but is {scope}"
        );
        ensure!(
            is_group,
            "scope" / 4636,
            "the execution scope must be Workgroup or Subgroup, but is {scope}"
        );
        if scope == Scope::Workgroup {
            site.only_in(stage::WORKGROUP | stage::CONTROL, 4637, "the execution scope Workgroup")?;
        }
    }
    ensure!(
        is_group || !is_non_uniform,
        "scope",
        "the scope must be Workgroup or Subgroup, but is {scope}"
    );
    Ok(())
}

pub(super) fn memory(site: &Site<'_>, position: usize) -> Verdict {
    match any(site, position)? {
        Some(Scope::QueueFamily) => site.needs(&[C::VulkanMemoryModel], "the scope QueueFamily"),
        Some(Scope::Device) if site.has(C::VulkanMemoryModel) => {
            site.needs(&[C::VulkanMemoryModelDeviceScope], "the scope Device")
        }
        _ if !site.is_vulkan => Ok(()),
        Some(Scope::CrossDevice) => {
            fail!("scope" / 4638, "Vulkan does not have the scope CrossDevice")
        }
        Some(Scope::Subgroup) if site.options.environment.api == Api::Vulkan(10) => {
            ensure!(
                site.enables(&[C::SubgroupBallotKHR, C::SubgroupVoteKHR]),
                "scope" / 7951,
                "Vulkan 1.0 has no subgroups without an extension"
            );
            Ok(())
        }
        Some(Scope::ShaderCallKHR) => site.only_in(stage::RAY, 4640, "the scope ShaderCallKHR"),
        Some(Scope::Workgroup)
            if site.memory_model == MemoryModel::GLSL450 && site.is_reached_by(stage::CONTROL) =>
        {
            fail!(
                "scope" / 7320,
                "tessellation has the memory scope Workgroup only in the Vulkan memory model"
            )
        }
        Some(Scope::Workgroup) => {
            site.only_in(stage::WORKGROUP | stage::CONTROL, 7321, "the memory scope Workgroup")
        }
        _ => Ok(()),
    }
}

/// Checks memory semantics that go with the scope at `scope`, and returns them if they are known.
pub(super) fn semantics(site: &Site<'_>, scope: usize, position: usize) -> Verdict<Option<u32>> {
    let Some(bits) = value(site, position)? else { return Ok(None) };
    let (order, has) = (bits & ORDERS, |bit: Semantics| bits & bit.0 != 0);
    ensure!(
        order.count_ones() <= 1,
        "semantics" / 10865,
        "the semantics may have one memory order at most"
    );
    if has(Semantics::UniformMemory) {
        site.needs(&[C::Shader], Semantics::UniformMemory)?;
    }
    for bit in [
        Semantics::OutputMemory,
        Semantics::MakeAvailable,
        Semantics::MakeVisible,
        Semantics::Volatile,
    ] {
        if has(bit) {
            site.needs(&[C::VulkanMemoryModel], bit)?;
        }
    }
    ensure!(
        !has(Semantics::MakeAvailable) || order & RELEASING != 0,
        "semantics" / 10872,
        "MakeAvailable needs Release or AcquireRelease"
    );
    ensure!(
        !has(Semantics::MakeVisible) || order & ACQUIRING != 0,
        "semantics" / 10873,
        "MakeVisible needs Acquire or AcquireRelease"
    );
    let is_vulkan_model = site.memory_model == MemoryModel::Vulkan;
    ensure!(
        !(is_vulkan_model && has(Semantics::SequentiallyConsistent)),
        "semantics",
        "the Vulkan memory model does not have SequentiallyConsistent"
    );
    if site.is_vulkan {
        let is_alone = site.constant(site.word(scope)) == Some(Scope::Invocation.0.into());
        ensure!(
            order == 0 || !is_alone,
            "memory-order" / 4641,
            "the scope Invocation needs relaxed semantics"
        );
        ensure!(
            !has(Semantics::SequentiallyConsistent),
            "memory-order" / 10866,
            "Vulkan does not have SequentiallyConsistent"
        );
        ensure!(
            order != 0 || site.op() != Op::MemoryBarrier,
            "memory-order" / 10869,
            "a memory barrier must have a memory order"
        );
        ensure!(
            order == 0 || bits & VULKAN_STORAGE != 0,
            "memory-order" / 10870,
            "semantics with a memory order must name some storage"
        );
        ensure!(
            order != 0 || bits & VULKAN_STORAGE == 0,
            "memory-order" / 10871,
            "semantics that name storage must have a memory order"
        );
    }
    Ok(Some(bits))
}

pub(super) fn barrier(site: &Site<'_>) -> Verdict {
    let (op, scope) = (site.op(), site.len() - 2);
    if op == Op::ControlBarrier && site.version < spvld_grammar::Version::V1_3 {
        site.only_in(
            stage::WORKGROUP | stage::CONTROL | stage::KERNEL,
            0,
            "before SPIR-V 1.3, OpControlBarrier",
        )?;
    }
    if matches!(op, Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT) {
        execution(site, 1)?;
    }
    memory(site, scope)?;
    let bits = semantics(site, scope, scope + 1)?.unwrap_or(0);
    ensure!(bits & Semantics::Volatile.0 == 0, "semantics" / 13551, "a barrier cannot be Volatile");
    Ok(())
}

pub(super) fn clock(site: &Site<'_>) -> Verdict {
    let ty = site.result;
    ensure!(
        ty.is(UINT | SCALAR | W64) || ty.is(UINT | V2 | W32),
        "result-type",
        "the result must be an unsigned 64-bit integer, or a pair of 32-bit ones"
    );
    let has_clock = match any(site, 3)? {
        None | Some(Scope::Subgroup | Scope::Device) => true,
        Some(Scope::Workgroup) => !site.is_vulkan,
        Some(_) => !site.is_vulkan && !site.options.environment.is_opencl(),
    };
    ensure!(has_clock, "scope" / 4652, "this scope has no clock");
    Ok(())
}
