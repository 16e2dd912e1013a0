//! Which shader stages may use an instruction, a storage class or a built-in.

use std::{fmt, ops::BitAnd};

use spvld_grammar::{
    Class, Id, Inst, Item, Op, Version, View,
    enums::{BuiltIn, Decoration, ExecutionModel, MemoryModel, Scope, StorageClass},
    glsl, view,
};

use crate::{
    analysis::interface::{Declared, arrayed},
    format::object::AtomKind,
    graph::{Graph, NodeId},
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

/// What people call a stage, such as "tessellation control".
pub(crate) fn stage_name(model: ExecutionModel) -> String {
    match model {
        ExecutionModel::TessellationControl => "tessellation control".into(),
        ExecutionModel::TessellationEvaluation => "tessellation evaluation".into(),
        ExecutionModel::GLCompute => "compute".into(),
        ExecutionModel::TaskEXT | ExecutionModel::TaskNV => "task".into(),
        ExecutionModel::MeshEXT | ExecutionModel::MeshNV => "mesh".into(),
        _ => model.to_string().trim_end_matches("KHR").to_lowercase(),
    }
}

/// Whether a user can mean the stage by `word`: by its execution model, or its usual file extension.
pub(crate) fn is_stage_called(model: ExecutionModel, word: &str) -> bool {
    const EXTENSIONS: [&str; 16] = [
        "vert", "tesc", "tese", "geom", "frag", "comp", "task", "task", "mesh", "mesh", "rgen",
        "rint", "rahit", "rchit", "rmiss", "rcall",
    ];
    let extension = MODELS.iter().position(|&own| own == model).map(|at| EXTENSIONS[at]);
    let names = [model.to_string(), stage_name(model)];
    names.iter().map(String::as_str).chain(extension).any(|name| name.eq_ignore_ascii_case(word))
}

impl BitAnd for Stages {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Instruction(Op),
    ExecutionScope(Op, Scope),
    MemoryScope(Op, Scope),
    Interpolation,
    EarlyBarrier,
    Class(StorageClass),
    BuiltIn(BuiltIn),
    InputAttachment,
    LocatedInput,
    Decorated(StorageClass, Decoration),
    Arrayed(StorageClass),
    NotArrayed(StorageClass),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instruction(op) => write!(f, "{op}"),
            Self::ExecutionScope(op, scope) => write!(f, "{op} with {scope} scope"),
            Self::MemoryScope(op, scope) => write!(f, "{op} with {scope} memory scope"),
            Self::EarlyBarrier => f.write_str("OpControlBarrier before SPIR-V 1.3"),
            Self::Interpolation => f.write_str("an InterpolateAt instruction"),
            Self::Decorated(class, decoration) => {
                write!(f, "an {class} variable with {decoration}")
            }
            Self::Arrayed(class) => write!(f, "an {class} array of built-in blocks"),
            Self::NotArrayed(class) => write!(f, "an {class} variable that is no array"),
            Self::Class(class) => write!(f, "a variable in {class} storage"),
            Self::BuiltIn(built_in) => write!(f, "the built-in {built_in}"),
            Self::LocatedInput => f.write_str("an input with a location"),
            Self::InputAttachment => f.write_str("an input attachment"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Restriction {
    pub stages: Stages,
    pub cause: Cause,
}

impl Restriction {
    /// Otherwise the rule is Vulkan's, and a module for another client may break it.
    pub fn is_universal(self) -> bool {
        matches!(self.cause, Cause::Instruction(_) | Cause::EarlyBarrier)
    }

    /// The stages that allow it under a memory model.
    pub fn stages_under(self, model: MemoryModel) -> Stages {
        let is_scoped = matches!(self.cause, Cause::MemoryScope(..));
        self.stages & Stages(if is_scoped && model != MemoryModel::Vulkan { !CONTROL } else { !0 })
    }

    /// Whether the invocation may be in another subgroup after it.
    pub fn repacks(self) -> bool {
        matches!(self.cause, Cause::Instruction(op) if !is_hit_object_query(op))
            && self.stages.0 & !RAYS == 0
            && self.stages.0 != ANY_HIT
    }

    pub fn takes_derivatives(self) -> bool {
        self.is_universal() && self.stages.0 == FRAGMENT | WORKGROUPS
    }

    pub fn is_interlock(self) -> bool {
        self.cause == Cause::Instruction(Op::BeginInvocationInterlockEXT)
    }
}

/// Those of a shader's function or variable itself, each once.
pub(crate) fn restrictions(graph: &Graph, node: NodeId, version: Version) -> Vec<Restriction> {
    let mut found = Vec::new();
    let mut add = |stages: Option<u16>, cause| {
        if let Some(restriction) =
            stages.map(|stages| Restriction { stages: Stages(stages), cause })
            && !found.contains(&restriction)
        {
            found.push(restriction);
        }
    };
    if graph.kind(node) == AtomKind::Variable {
        let class = graph.storage_class(node);
        add(for_class(class), Cause::Class(class));
        let is_attachment = graph.has_decoration(node, Decoration::InputAttachmentIndex);
        add(is_attachment.then_some(FRAGMENT), Cause::InputAttachment);
        if matches!(class, StorageClass::Input | StorageClass::Output) {
            for_stage_variable(graph, node, &mut add);
        }
    }
    for inst in graph.instructions(node) {
        match inst.op() {
            Op::ExtInst => add(interpolates(graph, inst).then_some(FRAGMENT), Cause::Interpolation),
            op if is_plain(op) => {}
            _ => for_other(graph, inst, version, &mut add),
        }
    }
    found
}

/// Most of a function is such. Every stage has it, and it has no scope.
#[inline]
fn is_plain(op: Op) -> bool {
    [
        Op::AccessChain..=Op::PtrAccessChain,
        Op::VectorExtractDynamic..=Op::Transpose,
        Op::ConvertFToU..=Op::BitCount,
        Op::Phi..=Op::Switch,
    ]
    .iter()
    .any(|ops| ops.contains(&op))
}

#[inline(never)]
fn for_other(
    graph: &Graph,
    inst: Inst<'_>,
    version: Version,
    add: &mut impl FnMut(Option<u16>, Cause),
) {
    let (op, scope) = (inst.op(), |id| Some(Scope(graph.integer_operand(id)? as u32)));
    add(for_instruction(op), Cause::Instruction(op));
    if let Some(barrier) = view::ControlBarrier::of(inst)
        && scope(barrier.execution_scope) == Some(Scope::Workgroup)
    {
        add(Some(WORKGROUPS | CONTROL), Cause::ExecutionScope(op, Scope::Workgroup));
    }
    if let Some(scope) = memory_scope(graph, inst).and_then(scope) {
        add(for_memory_scope(scope), Cause::MemoryScope(op, scope));
    }
    let is_early = op == Op::ControlBarrier && version < Version::V1_3;
    add(is_early.then_some(WORKGROUPS | CONTROL), Cause::EarlyBarrier);
}

fn for_stage_variable(graph: &Graph, variable: NodeId, add: &mut impl FnMut(Option<u16>, Cause)) {
    use BuiltIn as B;
    let (class, data) = (graph.storage_class(variable), graph.data_type(variable));
    let by_side = |input, output| if class == StorageClass::Input { input } else { output };
    let has = |decoration| arrayed::has_anywhere(graph, variable, decoration);
    // The first member of a block of built-ins tells whose block it is.
    let member = Declared::of(graph, variable).member_built_ins(graph).next();
    let built_in = graph.built_in(variable).or(member);
    if let Some(built_in) = built_in {
        add(for_built_in(built_in, class), Cause::BuiltIn(built_in));
    }
    let is_located = has(Decoration::Location);
    let is_located_input = is_located && class == StorageClass::Input;
    add(is_located_input.then_some(!(WORKGROUPS | RAYS)), Cause::LocatedInput);
    for (decoration, stages) in [
        (Decoration::Patch, by_side(EVALUATION, CONTROL)),
        (Decoration::PerVertexKHR, FRAGMENT),
        (Decoration::PerPrimitiveEXT, by_side(FRAGMENT, MESH)),
    ] {
        add((is_located && has(decoration)).then_some(stages), Cause::Decorated(class, decoration));
    }
    let arrayed = by_side(CONTROL | EVALUATION | GEOMETRY, CONTROL | MESH);
    let is_per_vertex = matches!(member, Some(B::ClipDistance | B::CullDistance))
        || matches!(built_in, Some(B::Position | B::PointSize))
        || is_located && !has(Decoration::Patch);
    match graph.array_element(data).is_some() {
        true => add(member.map(|_| arrayed), Cause::Arrayed(class)),
        false => add(is_per_vertex.then_some(!arrayed), Cause::NotArrayed(class)),
    }
}

#[inline]
fn memory_scope(graph: &Graph, inst: Inst<'_>) -> Option<Id> {
    let access = match inst.view() {
        View::Load(load) => load.access,
        View::Store(store) => store.access,
        _ => return inst.memory_scope(),
    };
    // The only ids among the memory operands that can stand last are scopes, and alias lists.
    access.last().filter(|_| graph.code.is_id(inst.end() - 1)).copied().map(Id)
}

fn for_memory_scope(scope: Scope) -> Option<u16> {
    match scope {
        Scope::Workgroup => Some(WORKGROUPS | CONTROL),
        Scope::ShaderCallKHR => Some(RAYS),
        _ => None,
    }
}

#[inline]
fn interpolates(graph: &Graph, inst: Inst<'_>) -> bool {
    view::ExtInst::of(inst).is_some_and(|inst| {
        glsl::INTERPOLATIONS.contains(&inst.number) && graph.set_name(inst) == "GLSL.std.450"
    })
}

#[inline]
fn for_instruction(op: Op) -> Option<u16> {
    const FIRST_EXTENSION: u16 = 4096;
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
        Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => COMPUTE,
        Op::ExecuteCallableKHR | Op::ExecuteCallableNV => TRACING | CALLABLE,
        Op::ReportIntersectionKHR => INTERSECTION,
        Op::IgnoreIntersectionKHR
        | Op::TerminateRayKHR
        | Op::IgnoreIntersectionNV
        | Op::TerminateRayNV => ANY_HIT,
        Op::ReorderThreadWithHintNV
        | Op::ReorderThreadWithHitObjectNV
        | Op::ReorderThreadWithHintEXT
        | Op::ReorderThreadWithHitObjectEXT
        | Op::HitObjectReorderExecuteShaderEXT
        | Op::HitObjectTraceReorderExecuteEXT
        | Op::HitObjectTraceMotionReorderExecuteEXT => RAY_GENERATION,
        Op::EmitMeshTasksEXT => TASK,
        Op::SetMeshOutputsEXT | Op::WritePackedPrimitiveIndices4x8NV => MESH,
        _ if op.0 > FIRST_EXTENSION && op.item()?.name().starts_with("OpHitObject") => TRACING,
        _ => (op.item()?.class() == Class::Derivative).then_some(FRAGMENT | WORKGROUPS)?,
    })
}

/// Whether it only fills or reads a hit object, and runs no shader.
fn is_hit_object_query(op: Op) -> bool {
    op.item().map(Item::name).is_some_and(|name| {
        name.starts_with("OpHitObject") && !name.contains("Trace") && !name.contains("Execute")
    })
}

fn for_class(class: StorageClass) -> Option<u16> {
    Some(match class {
        StorageClass::Workgroup => WORKGROUPS,
        StorageClass::Output => !(COMPUTE | RAYS),
        StorageClass::TileImageEXT => FRAGMENT,
        StorageClass::TileAttachmentQCOM => FRAGMENT | COMPUTE,
        StorageClass::NodePayloadAMDX => COMPUTE | MESH,
        StorageClass::TaskPayloadWorkgroupEXT => TASK | MESH,
        StorageClass::RayPayloadKHR
        | StorageClass::HitObjectAttributeNV
        | StorageClass::HitObjectAttributeEXT => TRACING,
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
        B::PrimitiveShadingRateKHR => VERTEX | GEOMETRY | MESH,
        B::PrimitivePointIndicesEXT | B::PrimitiveLineIndicesEXT => MESH,
        B::PrimitiveTriangleIndicesEXT | B::CullPrimitiveEXT => MESH,
        // OpenGL has it in vertex shaders.
        B::InstanceId => HITS | VERTEX,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_plain_opcode_is_restricted() {
        for op in (0..=u16::MAX).map(Op).filter(|&op| is_plain(op)) {
            assert_eq!(for_instruction(op), None, "{op}");
        }
    }
}
