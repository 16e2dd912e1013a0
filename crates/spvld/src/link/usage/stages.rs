//! Which shader stages may use an instruction, a storage class or a built-in.

use std::{fmt, ops::BitAnd};

use spvld_grammar::{
    Class, Op,
    enums::{BuiltIn, Decoration, ExecutionModel, Scope, StorageClass},
};

use crate::{
    graph::{Graph, NodeId},
    object::Kind,
    words::Inst,
};

/// A set of shader stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stages(u16);

const MODELS: [ExecutionModel; 16] = [
    ExecutionModel::Vertex,
    ExecutionModel::TessellationControl,
    ExecutionModel::TessellationEvaluation,
    ExecutionModel::Geometry,
    ExecutionModel::Fragment,
    ExecutionModel::GLCompute,
    ExecutionModel::TaskEXT,
    ExecutionModel::TaskNV,
    ExecutionModel::MeshEXT,
    ExecutionModel::MeshNV,
    ExecutionModel::RayGenerationKHR,
    ExecutionModel::IntersectionKHR,
    ExecutionModel::AnyHitKHR,
    ExecutionModel::ClosestHitKHR,
    ExecutionModel::MissKHR,
    ExecutionModel::CallableKHR,
];
const VERTEX: u16 = 1;
const CONTROL: u16 = 1 << 1;
const EVALUATION: u16 = 1 << 2;
const GEOMETRY: u16 = 1 << 3;
const FRAGMENT: u16 = 1 << 4;
const COMPUTE: u16 = 1 << 5;
const TASK: u16 = 0b11 << 6;
const MESH: u16 = 0b11 << 8;
const RAY_GENERATION: u16 = 1 << 10;
const INTERSECTION: u16 = 1 << 11;
const ANY_HIT: u16 = 1 << 12;
const CLOSEST_HIT: u16 = 1 << 13;
const MISS: u16 = 1 << 14;
const CALLABLE: u16 = 1 << 15;
const WORKGROUPS: u16 = COMPUTE | TASK | MESH;
const BEFORE_RASTER: u16 = VERTEX | CONTROL | EVALUATION | GEOMETRY | MESH;
const TRACING: u16 = RAY_GENERATION | CLOSEST_HIT | MISS;
const HITS: u16 = INTERSECTION | ANY_HIT | CLOSEST_HIT;
const RAYS: u16 = TRACING | HITS | CALLABLE;

impl Stages {
    pub const ALL: Self = Self(u16::MAX);
    /// Those that run in workgroups.
    pub const WORKGROUPS: Self = Self(WORKGROUPS);

    pub fn models(self) -> impl Iterator<Item = ExecutionModel> {
        (0..).zip(MODELS).filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, model)| model)
    }

    pub fn contains(self, model: ExecutionModel) -> bool {
        self.models().any(|own| own == model)
    }

    /// Nothing is known of a kernel or a newer stage.
    pub fn forbids(self, model: ExecutionModel) -> bool {
        Self(!self.0).contains(model)
    }
}

impl BitAnd for Stages {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::link) enum Cause {
    Instruction(Op),
    WorkgroupScope(Op),
    Class(StorageClass),
    BuiltIn(BuiltIn),
    InputAttachment,
    LocatedInput,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instruction(op) => write!(f, "{op}"),
            Self::WorkgroupScope(op) => write!(f, "{op} with Workgroup scope"),
            Self::Class(class) => write!(f, "a variable in {class} storage"),
            Self::BuiltIn(built_in) => write!(f, "the built-in {built_in}"),
            Self::LocatedInput => f.write_str("an input with a location"),
            Self::InputAttachment => f.write_str("an input attachment"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::link) struct Restriction {
    pub stages: Stages,
    pub cause: Cause,
}

impl Restriction {
    /// Otherwise the rule is Vulkan's, and a module for another client may break it.
    pub fn is_universal(self) -> bool {
        matches!(self.cause, Cause::Instruction(_))
    }

    pub fn takes_derivatives(self) -> bool {
        self.is_universal() && self.stages.0 == FRAGMENT | WORKGROUPS
    }

    pub fn is_interlock(self) -> bool {
        self.cause == Cause::Instruction(Op::BeginInvocationInterlockEXT)
    }
}

/// Those of a shader's function or variable itself, each once.
pub(in crate::link) fn restrictions(graph: &Graph, node: NodeId) -> Vec<Restriction> {
    let mut found = Vec::new();
    let mut add = |stages: Option<u16>, cause| {
        let restriction = stages.map(|stages| Restriction { stages: Stages(stages), cause });
        found.extend(restriction.filter(|restriction| !found.contains(restriction)));
    };
    if graph.kind(node) == Kind::Variable {
        let class = graph.storage_class(node);
        add(for_class(class), Cause::Class(class));
        if let Some(built_in) = graph.built_in(node) {
            add(for_built_in(built_in, class), Cause::BuiltIn(built_in));
        }
        let has = |decoration| graph.has_decoration(node, decoration);
        add(has(Decoration::InputAttachmentIndex).then_some(FRAGMENT), Cause::InputAttachment);
        let is_located_input = class == StorageClass::Input && has(Decoration::Location);
        add(is_located_input.then_some(!(WORKGROUPS | RAYS)), Cause::LocatedInput);
    }
    for inst in graph.instructions(node) {
        add(for_instruction(inst.op()), Cause::Instruction(inst.op()));
        add(
            has_workgroup_scope(graph, inst).then_some(WORKGROUPS | CONTROL),
            Cause::WorkgroupScope(inst.op()),
        );
    }
    found
}

fn has_workgroup_scope(graph: &Graph, inst: Inst<'_>) -> bool {
    let is_workgroup =
        |at| graph.integer(graph.resolve(inst.word(at))) == Some(Scope::Workgroup.0.into());
    match inst.op() {
        Op::ControlBarrier => is_workgroup(1) || is_workgroup(2),
        Op::MemoryBarrier => is_workgroup(1),
        _ => false,
    }
}

#[inline]
fn for_instruction(op: Op) -> Option<u16> {
    Some(match op {
        Op::Kill
        | Op::TerminateInvocation
        | Op::DemoteToHelperInvocation
        | Op::IsHelperInvocationEXT
        | Op::BeginInvocationInterlockEXT
        | Op::EndInvocationInterlockEXT
        | Op::ColorAttachmentReadEXT
        | Op::DepthAttachmentReadEXT
        | Op::StencilAttachmentReadEXT => FRAGMENT,
        Op::ImageSampleImplicitLod
        | Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageSparseSampleImplicitLod
        | Op::ImageSparseSampleDrefImplicitLod
        | Op::ImageQueryLod => FRAGMENT | WORKGROUPS,
        Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            GEOMETRY
        }
        Op::TraceRayKHR | Op::TraceNV | Op::TraceMotionNV | Op::TraceRayMotionNV => TRACING,
        Op::ExecuteCallableKHR | Op::ExecuteCallableNV => TRACING | CALLABLE,
        Op::ReportIntersectionKHR => INTERSECTION,
        Op::IgnoreIntersectionKHR
        | Op::TerminateRayKHR
        | Op::IgnoreIntersectionNV
        | Op::TerminateRayNV => ANY_HIT,
        Op::ReorderThreadWithHintNV
        | Op::ReorderThreadWithHitObjectNV
        | Op::ReorderThreadWithHintEXT
        | Op::ReorderThreadWithHitObjectEXT => RAY_GENERATION,
        Op::EmitMeshTasksEXT => TASK,
        Op::SetMeshOutputsEXT | Op::WritePackedPrimitiveIndices4x8NV => MESH,
        _ => (op.item()?.class() == Class::Derivative).then_some(FRAGMENT | WORKGROUPS)?,
    })
}

fn for_class(class: StorageClass) -> Option<u16> {
    Some(match class {
        StorageClass::Workgroup => WORKGROUPS,
        StorageClass::Output => !(COMPUTE | RAYS),
        StorageClass::TileImageEXT => FRAGMENT,
        StorageClass::TaskPayloadWorkgroupEXT => TASK | MESH,
        StorageClass::RayPayloadKHR => TRACING,
        StorageClass::IncomingRayPayloadKHR => ANY_HIT | CLOSEST_HIT | MISS,
        StorageClass::HitAttributeKHR => HITS,
        StorageClass::CallableDataKHR => TRACING | CALLABLE,
        StorageClass::IncomingCallableDataKHR => CALLABLE,
        StorageClass::ShaderRecordBufferKHR => RAYS,
        _ => return None,
    })
}

fn for_built_in(built_in: BuiltIn, class: StorageClass) -> Option<u16> {
    use BuiltIn as B;
    let is_input = class == StorageClass::Input;
    Some(match built_in {
        B::FragCoord | B::FrontFacing | B::PointCoord | B::FragDepth | B::HelperInvocation => {
            FRAGMENT
        }
        B::SampleId | B::SampleMask | B::SamplePosition | B::FragStencilRefEXT => FRAGMENT,
        B::BaryCoordKHR | B::BaryCoordNoPerspKHR | B::FullyCoveredEXT | B::ShadingRateKHR => {
            FRAGMENT
        }
        B::FragSizeEXT | B::FragInvocationCountEXT => FRAGMENT,
        B::GlobalInvocationId | B::LocalInvocationId | B::LocalInvocationIndex => WORKGROUPS,
        B::NumWorkgroups | B::WorkgroupId | B::NumSubgroups | B::SubgroupId => WORKGROUPS,
        B::VertexIndex | B::InstanceIndex | B::BaseVertex | B::BaseInstance => VERTEX,
        B::DrawIndex => VERTEX | TASK | MESH,
        B::TessCoord => EVALUATION,
        B::TessLevelInner | B::TessLevelOuter if is_input => EVALUATION,
        B::TessLevelInner | B::TessLevelOuter => CONTROL,
        B::PatchVertices => CONTROL | EVALUATION,
        B::InvocationId => CONTROL | GEOMETRY,
        B::Position | B::PointSize if is_input => CONTROL | EVALUATION | GEOMETRY,
        B::ClipDistance | B::CullDistance if is_input => CONTROL | EVALUATION | GEOMETRY | FRAGMENT,
        B::Position | B::PointSize | B::ClipDistance | B::CullDistance => BEFORE_RASTER,
        B::Layer | B::ViewportIndex if is_input => FRAGMENT,
        B::Layer | B::ViewportIndex => BEFORE_RASTER & !CONTROL,
        B::PrimitiveId if is_input => CONTROL | EVALUATION | GEOMETRY | FRAGMENT | HITS,
        B::PrimitiveId => GEOMETRY | MESH,
        B::ViewIndex => !COMPUTE,
        B::LaunchIdKHR | B::LaunchSizeKHR => RAYS,
        B::WorldRayOriginKHR | B::WorldRayDirectionKHR | B::RayTminKHR | B::RayTmaxKHR => {
            HITS | MISS
        }
        B::IncomingRayFlagsKHR | B::CullMaskKHR => HITS | MISS,
        B::ObjectRayOriginKHR
        | B::ObjectRayDirectionKHR
        | B::ObjectToWorldKHR
        | B::WorldToObjectKHR => HITS,
        B::InstanceCustomIndexKHR | B::RayGeometryIndexKHR => HITS,
        B::HitKindKHR | B::HitTriangleVertexPositionsKHR => ANY_HIT | CLOSEST_HIT,
        _ => return None,
    })
}
