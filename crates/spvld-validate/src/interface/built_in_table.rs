//! What Vulkan says of each built-in variable.

use spvld_grammar::enums::BuiltIn as B;

use crate::{
    module::types::*,
    sets::{Stages, stage::*},
};

#[derive(Clone, Copy)]
pub(super) struct Rule {
    /// The stages that have it as an input, and as an output.
    pub inputs: Stages,
    pub outputs: Stages,
    /// Its type, or that of its elements or columns.
    pub traits: Traits,
    /// How many of those it has: `None` if it is no array or matrix, and 0 for any number.
    pub count: Option<u32>,
    /// The numbers of the VUIDs for its stages, its storage and its type.
    pub vuids: [u32; 3],
}

impl Rule {
    const fn times(self, count: u32) -> Self {
        Self { count: Some(count), ..self }
    }
}

/// The VUIDs of most built-ins follow each other, from that for the stages or else the storage.
const fn input(stages: Stages, traits: Traits, first: u32) -> Rule {
    let storage = if stages == ALL { first } else { first + 1 };
    Rule { inputs: stages, outputs: 0, traits, count: None, vuids: [first, storage, storage + 1] }
}

const fn output(stages: Stages, traits: Traits, first: u32) -> Rule {
    Rule { inputs: 0, outputs: stages, ..input(stages, traits, first) }
}

const fn both(inputs: Stages, outputs: Stages, traits: Traits, vuids: [u32; 3]) -> Rule {
    Rule { inputs, outputs, traits, count: None, vuids }
}

const I: Traits = INT | SCALAR | W32;
const I2: Traits = INT | V2 | W32;
const I3: Traits = INT | V3 | W32;
const I4: Traits = INT | V4 | W32;
const F: Traits = FLOAT | SCALAR | W32;
const F2: Traits = FLOAT | V2 | W32;
const F3: Traits = FLOAT | V3 | W32;
const F4: Traits = FLOAT | V4 | W32;
const FLAG: Traits = BOOL | SCALAR;

/// The stages that take vertices, and those that give them.
const MIDDLE: Stages = TESSELLATION | GEOMETRY;
const EMITTING: Stages = MIDDLE | VERTEX | MESH;
/// The stages that know an object, and those that know a ray.
const OBJECT: Stages = INTERSECTION | HIT;
const TRAVERSAL: Stages = OBJECT | MISS;

#[rustfmt::skip]
pub(super) fn rule(built_in: B) -> Option<Rule> {
    Some(match built_in {
        B::Position => both(MIDDLE, EMITTING, F4, [4318, 4320, 4321]),
        B::PointSize => both(MIDDLE, EMITTING, F, [4314, 4316, 4317]),
        B::ClipDistance => both(MIDDLE | FRAGMENT, EMITTING, F, [4187, 4190, 4191]).times(0),
        B::CullDistance => both(MIDDLE | FRAGMENT, EMITTING, F, [4196, 4199, 4200]).times(0),
        B::PrimitiveId => both(MIDDLE | FRAGMENT | OBJECT, GEOMETRY | MESH, I, [4330, 4334, 4337]),
        B::Layer => both(FRAGMENT, EMITTING & !CONTROL, I, [4272, 4274, 4276]),
        B::ViewportIndex => both(FRAGMENT, EMITTING & !CONTROL, I, [4404, 4406, 4408]),
        B::TessLevelOuter => both(EVALUATION, CONTROL, F, [4390, 4391, 4393]).times(4),
        B::TessLevelInner => both(EVALUATION, CONTROL, F, [4394, 4395, 4397]).times(2),
        B::SampleMask => both(FRAGMENT, FRAGMENT, I, [4357, 4358, 4359]).times(0),
        B::VertexIndex => input(VERTEX, I, 4398),
        B::InstanceIndex => input(VERTEX, I, 4263),
        B::BaseInstance => input(VERTEX, I, 4181),
        B::BaseVertex => input(VERTEX, I, 4184),
        B::DrawIndex => input(VERTEX | MESH | TASK, I, 4207),
        B::ViewIndex => input(ALL & !COMPUTE, I, 4401),
        B::DeviceIndex => input(ALL, I, 4205),
        B::InvocationId => input(CONTROL | GEOMETRY, I, 4257),
        B::PatchVertices => input(TESSELLATION, I, 4308),
        B::TessCoord => input(EVALUATION, F3, 4387),
        B::PrimitiveShadingRateKHR => output(VERTEX | GEOMETRY | MESH, I, 4484),
        B::CullPrimitiveEXT => output(MESH_EXT, FLAG, 7034),
        B::PrimitivePointIndicesEXT => both(0, MESH_EXT, I, [7041, 7043, 7044]).times(0),
        B::PrimitiveLineIndicesEXT => both(0, MESH_EXT, I2, [7047, 7049, 7050]).times(0),
        B::PrimitiveTriangleIndicesEXT => both(0, MESH_EXT, I3, [7053, 7055, 7056]).times(0),

        B::FragCoord => input(FRAGMENT, F4, 4210),
        B::PointCoord => input(FRAGMENT, F2, 4311),
        B::FrontFacing => input(FRAGMENT, FLAG, 4229),
        B::HelperInvocation => input(FRAGMENT, FLAG, 4239),
        B::FullyCoveredEXT => input(FRAGMENT, FLAG, 4232),
        B::SampleId => input(FRAGMENT, I, 4354),
        B::SamplePosition => input(FRAGMENT, F2, 4360),
        B::ShadingRateKHR => input(FRAGMENT, I, 4490),
        B::FragSizeEXT => input(FRAGMENT, I2, 4220),
        B::FragInvocationCountEXT => input(FRAGMENT, I, 4217),
        B::BaryCoordKHR => input(FRAGMENT, F3, 4154),
        B::BaryCoordNoPerspKHR => input(FRAGMENT, F3, 4160),
        B::FragDepth => output(FRAGMENT, F, 4213),
        B::FragStencilRefEXT => output(FRAGMENT, INT_SCALAR, 4223),
        B::TileOffsetQCOM => input(FRAGMENT | COMPUTE, I2, 10626),
        B::TileDimensionQCOM => input(FRAGMENT | COMPUTE, I2 | V3, 10629),
        B::TileApronSizeQCOM => input(FRAGMENT | COMPUTE, I2, 10632),

        B::GlobalInvocationId => input(WORKGROUP, I3, 4236),
        B::LocalInvocationId => input(WORKGROUP, I3, 4281),
        B::LocalInvocationIndex => input(WORKGROUP, I, 4284),
        B::NumWorkgroups => input(WORKGROUP, I3, 4296),
        B::WorkgroupId => input(WORKGROUP, I3, 4422),
        B::WorkgroupSize => input(WORKGROUP, I3, 4425),
        B::NumSubgroups => input(WORKGROUP, I, 4293),
        B::SubgroupId => input(WORKGROUP, I, 4367),
        B::SubgroupEqMask => input(ALL, I4, 4370),
        B::SubgroupGeMask => input(ALL, I4, 4372),
        B::SubgroupGtMask => input(ALL, I4, 4374),
        B::SubgroupLeMask => input(ALL, I4, 4376),
        B::SubgroupLtMask => input(ALL, I4, 4378),
        B::SubgroupLocalInvocationId => input(ALL, I, 4380),
        B::SubgroupSize => input(ALL, I, 4382),
        B::SMCountNV => input(ALL, I, 4363),
        B::SMIDNV => input(ALL, I, 4365),
        B::WarpsPerSMNV => input(ALL, I, 4418),
        B::WarpIDNV => input(ALL, I, 4420),
        B::CoreCountARM => input(ALL, I, 7595),
        B::CoreMaxIDARM => input(ALL, I, 7597),
        B::CoreIDARM => input(ALL, I, 7599),
        B::WarpMaxIDARM => input(ALL, I, 7601),
        B::WarpIDARM => input(ALL, I, 7603),

        B::LaunchIdKHR => input(RAY, I3, 4266),
        B::LaunchSizeKHR => input(RAY, I3, 4269),
        B::WorldRayDirectionKHR => input(TRAVERSAL, F3, 4428),
        B::WorldRayOriginKHR => input(TRAVERSAL, F3, 4431),
        B::RayTmaxKHR => input(TRAVERSAL, F, 4348),
        B::RayTminKHR => input(TRAVERSAL, F, 4351),
        B::IncomingRayFlagsKHR => input(TRAVERSAL, I, 4248),
        B::CullMaskKHR => input(TRAVERSAL, I, 6735),
        B::ObjectRayDirectionKHR => input(OBJECT, F3, 4299),
        B::ObjectRayOriginKHR => input(OBJECT, F3, 4302),
        B::ObjectToWorldKHR => input(OBJECT, F3, 4305).times(4),
        B::WorldToObjectKHR => input(OBJECT, F3, 4434).times(4),
        B::InstanceCustomIndexKHR => input(OBJECT, I, 4251),
        B::InstanceId => input(OBJECT, I, 4254),
        B::RayGeometryIndexKHR => input(OBJECT, I, 4345),
        B::HitKindKHR => input(HIT, I, 4242),
        B::HitTNV => input(HIT, F, 4245),
        B::HitTriangleVertexPositionsKHR => input(HIT, F3, 8747).times(3),
        _ => return None,
    })
}
