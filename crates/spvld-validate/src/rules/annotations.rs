//! What each decoration may be given to.

use spvld_grammar::{
    Category, Kind, Op,
    enums::{
        BuiltIn, Capability, Decoration as D, FPFastMathMode as Flags, FPRoundingMode, MemoryModel,
        StorageClass,
    },
};

use super::scopes;
use crate::{
    error::Verdict,
    module::{Def, decorations::decorations, types::*},
    sets::{Classes, classes, stage},
    walk::Site,
};

pub(crate) fn on_id(site: &Site<'_>) -> Verdict {
    let (target, decoration) = (site.word(1), D(site.word(2)));
    let is_literal = decoration <= D::MaxByteOffset && decoration != D::UniformId;
    let first_operand = || Kind::Decoration.enumerant(decoration.0)?.operands().first();
    let takes_ids = !is_literal
        && first_operand().is_some_and(|operand| operand.kind.category() == Category::Id);
    if site.op() == Op::DecorateId {
        ensure!(
            takes_ids,
            "decoration-form",
            "{decoration} takes no ids, so it must be given by OpDecorate"
        );
        ensure!(
            site.def(target).op() != Op::DecorationGroup,
            "decoration-group",
            "a group cannot have {decoration}"
        );
        let is_early = |&id: &u32| site.def(id).at < site.def(target).at;
        ensure!(
            site.inst.rest(3).iter().all(is_early),
            "decoration-order",
            "the operands of {decoration} must be defined before its target"
        );
    } else {
        ensure!(
            !takes_ids || decoration == D::ConditionalINTEL,
            "decoration-form",
            "{decoration} takes ids, so it must be given by OpDecorateId"
        );
    }
    anywhere(site, decoration, site.word(3))?;
    if site.def(target).op() == Op::DecorationGroup {
        return Ok(());
    }
    let is_for_members =
        matches!(decoration, D::RowMajor | D::ColMajor | D::MatrixStride | D::OffsetIdEXT);
    ensure!(
        !is_for_members,
        "decoration-target",
        "{decoration} is only for the members of a struct"
    );
    check_target(site, target, decoration)?;
    if site.is_vulkan {
        check_storage(site, site.type_of(target), decoration)?;
    }
    check_meaning(site, target, decoration)
}

pub(super) fn on_member(site: &Site<'_>) -> Verdict {
    let decoration = D(site.word(3));
    let is_for_wholes = match decoration {
        D::SpecId
        | D::Block
        | D::BufferBlock
        | D::ArrayStride
        | D::GLSLShared
        | D::GLSLPacked
        | D::CPacked => true,
        D::Aliased
        | D::Constant
        | D::Uniform
        | D::UniformId
        | D::SaturatedConversion
        | D::Index => true,
        D::Binding | D::DescriptorSet | D::NoSignedWrap | D::NoUnsignedWrap | D::NonUniform => true,
        D::RestrictPointer | D::AliasedPointer | D::CounterBuffer | D::ArrayStrideIdEXT => true,
        _ => (D::FuncParamAttr..=D::MaxByteOffsetId).contains(&decoration),
    };
    ensure!(!is_for_wholes, "decoration-target", "a member cannot have {decoration}");
    let is_by_id = site.op() == Op::MemberDecorateIdEXT;
    ensure!(
        is_by_id == (decoration == D::OffsetIdEXT),
        "decoration-form",
        "OpMemberDecorateIdEXT is for OffsetIdEXT, and the reverse"
    );
    let whole = site.ty(site.word(1));
    if is_by_id {
        ensure!(
            site.operand_def(4).at < whole.at,
            "forward-reference",
            "the offset must be defined before the struct"
        );
        descriptor_distance(site, whole, 4)?;
    }
    if decoration == D::Component {
        component(site, site.ty(site.members(whole)[site.word(2) as usize]), site.word(4))?;
    }
    anywhere(site, decoration, site.word(4))
}

pub(super) fn from_group(site: &Site<'_>) -> Verdict {
    ensure!(
        site.operand_def(1).op() == Op::DecorationGroup,
        "decoration-group",
        "%{} must be an OpDecorationGroup",
        site.word(1)
    );
    Ok(())
}

/// The rules that do not depend on the target.
fn anywhere(site: &Site<'_>, decoration: D, value: u32) -> Verdict {
    match decoration {
        D::GLSLShared | D::GLSLPacked if site.is_vulkan => {
            fail!("decoration-environment" / 4669, "Vulkan does not have {decoration}")
        }
        D::Coherent | D::Volatile if site.memory_model == MemoryModel::Vulkan => {
            fail!("decoration-environment", "the Vulkan memory model does not have {decoration}")
        }
        D::FPFastMathMode => fast_math_flags(value),
        _ => Ok(()),
    }
}

pub(super) fn fast_math_flags(flags: u32) -> Verdict {
    let needed = (Flags::AllowContract | Flags::AllowReassoc).0;
    ensure!(
        flags & Flags::AllowTransform.0 == 0 || flags & needed == needed,
        "fast-math",
        "AllowTransform needs AllowContract and AllowReassoc"
    );
    Ok(())
}

fn check_target(site: &Site<'_>, target: u32, decoration: D) -> Verdict {
    let (def, op) = (site.def(target), site.def(target).op());
    let is_object = || {
        let declares = def.is_variable()
            || matches!(op, Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT);
        declares && site.type_of(target).is_pointer()
    };
    let (fits, expected) = match decoration {
        D::SpecId => (
            matches!(
                op,
                Op::SpecConstant
                    | Op::SpecConstantTrue
                    | Op::SpecConstantFalse
                    | Op::SpecConstantDataKHR
            ),
            "a scalar specialization constant",
        ),
        D::Block | D::BufferBlock | D::GLSLShared | D::GLSLPacked | D::CPacked => {
            (op == Op::TypeStruct, "a struct type")
        }
        D::ArrayStride => (
            site.ty(target).is(ARRAY | RUNTIME_ARRAY | POINTER | SCALAR),
            "an array or pointer type",
        ),
        D::ArrayStrideIdEXT => (site.ty(target).is_array(), "an array type"),
        D::BuiltIn if site.is_shader && BuiltIn(site.word(3)) == BuiltIn::WorkgroupSize => {
            (def.is(Def::CONSTANT), "a constant")
        }
        D::BuiltIn
        | D::Invariant
        | D::Constant
        | D::Location
        | D::Index
        | D::Binding
        | D::DescriptorSet
        | D::InputAttachmentIndex => (def.is_variable(), "a variable"),
        D::NoPerspective
        | D::Flat
        | D::Patch
        | D::Centroid
        | D::Sample
        | D::Restrict
        | D::Aliased
        | D::Volatile
        | D::Coherent
        | D::NonWritable
        | D::NonReadable
        | D::XfbBuffer
        | D::XfbStride
        | D::Component
        | D::Stream
        | D::RestrictPointer
        | D::AliasedPointer
        | D::PerPrimitiveEXT => (is_object(), "a variable or a pointer parameter"),
        D::RelaxedPrecision => {
            (!def.is(Def::TYPE) || op == Op::TypeStruct, "a value or a struct type")
        }
        D::Uniform | D::UniformId => (site.type_of(target).is(KINDS & !VOID), "a value"),
        D::NoSignedWrap | D::NoUnsignedWrap => (
            matches!(
                op,
                Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate | Op::ExtInst
            ),
            "integer arithmetic that can wrap",
        ),
        D::CooperativeMatrixTransposeEXT => (
            site.type_of(target).is(COOPERATIVE)
                && matches!(op, Op(109..=115) | Op::CooperativeMatrixConvertUseEXT),
            "a conversion of a cooperative matrix",
        ),
        _ => return Ok(()),
    };
    ensure!(
        fits,
        "decoration-target",
        "{decoration} is only for {expected}, which %{target} is not"
    );
    Ok(())
}

/// Vulkan's rules on the storage of a decorated variable.
fn check_storage(site: &Site<'_>, pointer: &Type, decoration: D) -> Verdict {
    let (allowed, vuid): (Classes, u32) = match decoration {
        D::Location | D::Component => (
            classes!(
                Input
                    | Output
                    | RayPayloadKHR
                    | IncomingRayPayloadKHR
                    | HitAttributeKHR
                    | CallableDataKHR
                    | IncomingCallableDataKHR
                    | ShaderRecordBufferKHR
                    | HitObjectAttributeNV
                    | HitObjectAttributeEXT
                    | TileImageEXT
            ),
            6672,
        ),
        D::Index => (classes!(Output), 0),
        D::BuiltIn if pointer.is_pointer() => (classes!(Input | Output | UniformConstant), 0),
        D::Binding | D::DescriptorSet => {
            (classes!(StorageBuffer | Uniform | UniformConstant | TileAttachmentQCOM), 6491)
        }
        D::InputAttachmentIndex => (classes!(UniformConstant), 6678),
        D::Flat | D::NoPerspective | D::Centroid | D::Sample => (classes!(Input | Output), 4670),
        D::PerVertexKHR => (classes!(Input), 6777),
        _ => return Ok(()),
    };
    ensure!(
        allowed.allows(pointer.storage),
        "decoration-storage" / vuid,
        "{decoration} is only for {allowed} storage, but %{} is in {}",
        site.word(1),
        pointer.storage
    );
    Ok(())
}

fn check_meaning(site: &Site<'_>, target: u32, decoration: D) -> Verdict {
    match decoration {
        D::Component => {
            let pointer = site.type_of(target);
            ensure!(
                classes!(Input | Output).has(pointer.storage) || !site.def(target).is_variable(),
                "decoration-storage",
                "Component is only for Input or Output storage"
            );
            component(site, site.inner(pointer), site.word(3))
        }
        D::NonWritable | D::NonReadable => one_way(site, target, decoration),
        D::FPRoundingMode => rounding(site, target),
        D::UniformId => scopes::execution(site, 3),
        D::ArrayStrideIdEXT => {
            ensure!(
                site.constant(site.word(3)) != Some(0),
                "layout-stride",
                "a stride must not be 0"
            );
            descriptor_distance(site, site.ty(target), 3)
        }
        D::NoContraction | D::FPFastMathMode => {
            let is_refused = decoration == D::NoContraction || site.notes(target).is_fast;
            let stages =
                site.function_around(site.def(target).at).map_or(0, |function| function.stages);
            ensure!(
                !is_refused || stages & stage::HAS_FAST_MATH_DEFAULT == 0,
                "fast-math",
                "an entry point with FPFastMathDefault must not reach NoContraction or Fast"
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

/// An offset or a stride that is given by an id.
fn descriptor_distance(site: &Site<'_>, ty: &Type, position: usize) -> Verdict {
    ensure!(ty.holds(DESCRIPTOR), "decoration-target", "{ty} must hold a descriptor");
    site.expect(position, INT_SCALAR | W32).map(drop)
}

fn component(site: &Site<'_>, ty: &Type, first: u32) -> Verdict {
    if !site.is_vulkan {
        return Ok(());
    }
    let ty = site.without_arrays(ty);
    ensure!(
        ty.is(NUMBER | SCALAR | VECTOR),
        "component" / 10583,
        "Component is only for scalars, vectors and arrays of them"
    );
    ensure!(first <= 3, "component" / 4920, "a component must be at most 3");
    if ty.width == 64 {
        ensure!(
            ty.count <= 2,
            "component" / 7703,
            "a 64-bit vector with a Component may have 2 components at most"
        );
        ensure!(
            first.is_multiple_of(2),
            "component" / 4923,
            "a 64-bit value must start at component 0 or 2"
        );
        ensure!(
            first + 2 * ty.count <= 4,
            "component" / 4922,
            "the value must end within its location"
        );
    }
    ensure!(ty.count <= 4 - first, "component" / 4921, "the value must end within its location");
    Ok(())
}

fn one_way(site: &Site<'_>, target: u32, decoration: D) -> Verdict {
    let (pointer, def) = (site.type_of(target), site.def(target));
    let data = site.without_arrays(if def.is_variable() {
        site.data_type(site.inst_of(target))
    } else {
        site.inner(pointer)
    });
    let fits = match pointer.storage {
        _ if def.op() == Op::RawAccessChainNV => true,
        StorageClass::Uniform if def.op() == Op::BufferPointerEXT => decoration == D::NonReadable,
        _ if pointer.inner == 0 => true,
        StorageClass::Function | StorageClass::Private
            if def.is_variable() && decoration == D::NonWritable =>
        {
            site.version >= spvld_grammar::Version::V1_4 || site.options.before_hlsl_legalization
        }
        StorageClass::Uniform | StorageClass::StorageBuffer => site.is_block(data),
        StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM => {
            data.is(TENSOR) || data.is(IMAGE) && site.inst_at(data.at).word(7) == 2
        }
        _ => false,
    };
    ensure!(
        fits,
        "decoration-target",
        "{decoration} is only for a storage image, a tensor or a buffer, or from SPIR-V 1.4 NonWritable for a private or local variable"
    );
    Ok(())
}

fn rounding(site: &Site<'_>, target: u32) -> Verdict {
    let op = site.def(target).op();
    if !site.is_shader {
        let divides =
            matches!(op, Op::FDiv | Op::ExtInst) && site.has(Capability::RoundedDivideSqrtINTEL);
        let converts =
            matches!(op, Op(109..=112) | Op::FConvert | Op::SpecConstantOp | Op::DecorationGroup);
        ensure!(
            converts || divides,
            "decoration-target",
            "FPRoundingMode is only for a conversion to or from floating point"
        );
        return Ok(());
    }
    ensure!(
        op == Op::FConvert,
        "decoration-target",
        "in a shader, FPRoundingMode is only for OpFConvert"
    );
    let is_in_vulkan =
        matches!(FPRoundingMode(site.word(3)), FPRoundingMode::RTE | FPRoundingMode::RTZ);
    ensure!(
        is_in_vulkan || !site.is_vulkan,
        "decoration-environment" / 4675,
        "Vulkan only rounds by RTE or RTZ"
    );
    Ok(())
}

/// A shader may ask for a rounding only of a 16-bit value that it stores.
pub(crate) fn use_of_rounded_value(site: &Site<'_>, position: usize) -> Verdict {
    let id = site.word(position);
    if !site.is_shader
        || !site.notes(id).has(decorations!(FPRoundingMode))
        || site.op() == Op::FConvert
    {
        return Ok(());
    }
    let outside =
        classes!(StorageBuffer | PhysicalStorageBuffer | Uniform | PushConstant | Input | Output);
    let is_stored = site.op() == Op::Store && position == 2 && outside.has(site.operand(1).storage);
    ensure!(
        is_stored && site.type_of(id).is(ANY_FLOAT | W16),
        "rounded-value",
        "%{id} has a rounding mode, so it must be a 16-bit value that is only stored to {outside}"
    );
    Ok(())
}
