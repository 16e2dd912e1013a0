//! Ray tracing, ray queries and hit objects: their types, and the stages that may use them.

use spvld_grammar::Op;

use super::*;
use crate::sets::{Stages, classes, stage};

const SCENE: Want = a(ACCELERATION_STRUCTURE);
const POINT: Want = a(FLOAT | V3 | W32);
const TRANSFORM: Want = a(FLOAT | MATRIX | W32);
const QUERY: Want = a(RAY_QUERY).behind_pointer(Classes::ANY);
const HIT: Want = a(HIT_OBJECT).behind_pointer(Classes::ANY);
/// Whether a query is asked for its candidate, or for its committed intersection.
const WHICH: Want = INT32.constant();
const PAYLOAD: Want = ANY.behind_pointer(classes!(RayPayloadKHR | IncomingRayPayloadKHR));
const CALLABLE_DATA: Want = ANY.behind_pointer(classes!(CallableDataKHR | IncomingCallableDataKHR));
const ATTRIBUTES: Want = ANY.behind_pointer(classes!(HitObjectAttributeNV | HitObjectAttributeEXT));
const I: Want = INT32;
const F: Want = FLOAT32;

#[rustfmt::skip]
pub(crate) fn of_rays(op: Op) -> &'static [Want] {
    rows! { op;
        Op::TraceRayKHR => [SCENE, I, I, I, I, I, POINT, F, POINT, F, PAYLOAD],
        Op::ExecuteCallableKHR => [UINT32, CALLABLE_DATA],
        Op::ReportIntersectionKHR => [ONE_BOOL, F, UINT32],
        Op::ConvertUToAccelerationStructureKHR => [SCENE, a(UINT | SCALAR | V2 | W32 | W64)],

        Op::RayQueryInitializeKHR => [QUERY, SCENE, I, I, POINT, F, POINT, F],
        Op::RayQueryTerminateKHR | Op::RayQueryConfirmIntersectionKHR | Op::RayQueryGenerateIntersectionKHR => [QUERY, F],
        Op::RayQueryProceedKHR | Op::RayQueryGetIntersectionFrontFaceKHR | Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR
        | Op::RayQueryIsSphereHitNV | Op::RayQueryIsLSSHitNV => [ONE_BOOL, QUERY, WHICH],
        Op::RayQueryGetIntersectionTKHR | Op::RayQueryGetRayTMinKHR | Op::RayQueryGetIntersectionSphereRadiusNV
        | Op::RayQueryGetIntersectionLSSHitValueNV => [F, QUERY, WHICH],
        Op::RayQueryGetIntersectionTypeKHR | Op::RayQueryGetRayFlagsKHR | Op::RayQueryGetIntersectionInstanceCustomIndexKHR
        | Op::RayQueryGetIntersectionInstanceIdKHR | Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | Op::RayQueryGetIntersectionGeometryIndexKHR | Op::RayQueryGetIntersectionPrimitiveIndexKHR
        | Op::RayQueryGetIntersectionClusterIdNV => [I, QUERY, WHICH],
        Op::RayQueryGetIntersectionObjectRayDirectionKHR | Op::RayQueryGetIntersectionObjectRayOriginKHR
        | Op::RayQueryGetWorldRayDirectionKHR | Op::RayQueryGetWorldRayOriginKHR
        | Op::RayQueryGetIntersectionSpherePositionNV => [POINT, QUERY, WHICH],
        Op::RayQueryGetIntersectionBarycentricsKHR => [a(FLOAT | V2 | W32), QUERY, WHICH],
        Op::RayQueryGetIntersectionObjectToWorldKHR | Op::RayQueryGetIntersectionWorldToObjectKHR => [TRANSFORM, QUERY, WHICH],
        Op::RayQueryGetIntersectionTriangleVertexPositionsKHR | Op::RayQueryGetIntersectionLSSPositionsNV
        | Op::RayQueryGetIntersectionLSSRadiiNV => [a(ARRAY), QUERY, WHICH],

        Op::HitObjectIsEmptyNV | Op::HitObjectIsHitNV | Op::HitObjectIsMissNV | Op::HitObjectIsEmptyEXT | Op::HitObjectIsHitEXT
        | Op::HitObjectIsMissEXT | Op::HitObjectIsSphereHitNV | Op::HitObjectIsLSSHitNV => [ONE_BOOL, HIT],
        Op::HitObjectGetHitKindNV | Op::HitObjectGetPrimitiveIndexNV | Op::HitObjectGetGeometryIndexNV | Op::HitObjectGetInstanceIdNV
        | Op::HitObjectGetInstanceCustomIndexNV | Op::HitObjectGetShaderBindingTableRecordIndexNV | Op::HitObjectGetClusterIdNV
        | Op::HitObjectGetHitKindEXT | Op::HitObjectGetPrimitiveIndexEXT | Op::HitObjectGetGeometryIndexEXT | Op::HitObjectGetInstanceIdEXT
        | Op::HitObjectGetInstanceCustomIndexEXT | Op::HitObjectGetShaderBindingTableRecordIndexEXT | Op::HitObjectGetRayFlagsEXT => [I, HIT],
        Op::HitObjectGetCurrentTimeNV | Op::HitObjectGetRayTMaxNV | Op::HitObjectGetRayTMinNV | Op::HitObjectGetSphereRadiusNV
        | Op::HitObjectGetCurrentTimeEXT | Op::HitObjectGetRayTMaxEXT | Op::HitObjectGetRayTMinEXT => [F, HIT],
        Op::HitObjectGetObjectRayOriginNV | Op::HitObjectGetObjectRayDirectionNV | Op::HitObjectGetWorldRayOriginNV
        | Op::HitObjectGetWorldRayDirectionNV | Op::HitObjectGetSpherePositionNV | Op::HitObjectGetObjectRayOriginEXT
        | Op::HitObjectGetObjectRayDirectionEXT | Op::HitObjectGetWorldRayOriginEXT | Op::HitObjectGetWorldRayDirectionEXT => [POINT, HIT],
        Op::HitObjectGetObjectToWorldNV | Op::HitObjectGetWorldToObjectNV
        | Op::HitObjectGetObjectToWorldEXT | Op::HitObjectGetWorldToObjectEXT => [TRANSFORM, HIT],
        Op::HitObjectGetShaderRecordBufferHandleNV | Op::HitObjectGetShaderRecordBufferHandleEXT => [a(INT | V2 | W32), HIT],
        Op::HitObjectGetIntersectionTriangleVertexPositionsEXT | Op::HitObjectGetLSSPositionsNV | Op::HitObjectGetLSSRadiiNV => [a(ARRAY), HIT],
        Op::HitObjectGetAttributesNV | Op::HitObjectGetAttributesEXT => [HIT, ATTRIBUTES],
        Op::HitObjectRecordEmptyNV | Op::HitObjectRecordEmptyEXT | Op::HitObjectSetShaderBindingTableRecordIndexEXT
        | Op::ReorderThreadWithHitObjectNV | Op::ReorderThreadWithHitObjectEXT => [HIT, I, I],
        Op::ReorderThreadWithHintNV | Op::ReorderThreadWithHintEXT => [I, I],
        Op::HitObjectExecuteShaderNV | Op::HitObjectExecuteShaderEXT | Op::HitObjectReorderExecuteShaderEXT => [HIT, PAYLOAD, I, I],
        Op::HitObjectRecordMissNV | Op::HitObjectRecordMissMotionNV => [HIT, I, POINT, F, POINT, F, F],
        Op::HitObjectRecordMissEXT | Op::HitObjectRecordMissMotionEXT => [HIT, I, I, POINT, F, POINT, F, F],
        Op::HitObjectRecordFromQueryEXT => [HIT, QUERY, I, ATTRIBUTES],
        Op::HitObjectRecordHitNV => [HIT, SCENE, I, I, I, I, I, I, POINT, F, POINT, F, ATTRIBUTES],
        Op::HitObjectRecordHitWithIndexNV => [HIT, SCENE, I, I, I, I, I, POINT, F, POINT, F, ATTRIBUTES],
        Op::HitObjectTraceRayNV | Op::HitObjectTraceRayEXT
        | Op::HitObjectTraceReorderExecuteEXT => [HIT, SCENE, I, I, I, I, I, POINT, F, POINT, F, PAYLOAD, I, I],
        Op::HitObjectTraceRayMotionNV | Op::HitObjectTraceRayMotionEXT
        | Op::HitObjectTraceMotionReorderExecuteEXT => [HIT, SCENE, I, I, I, I, I, POINT, F, POINT, F, F, PAYLOAD, I, I],
    }
}

pub(crate) fn ray_stages(op: Op) -> Stages {
    match op {
        Op::TraceRayKHR => stage::TRACING,
        Op::ExecuteCallableKHR => stage::TRACING | stage::CALLABLE,
        Op::ReportIntersectionKHR => stage::INTERSECTION,
        Op::IgnoreIntersectionKHR | Op::TerminateRayKHR => stage::ANY_HIT,
        Op::ReorderThreadWithHitObjectNV
        | Op::ReorderThreadWithHitObjectEXT
        | Op::ReorderThreadWithHintNV
        | Op::ReorderThreadWithHintEXT
        | Op::HitObjectReorderExecuteShaderEXT
        | Op::HitObjectTraceReorderExecuteEXT
        | Op::HitObjectTraceMotionReorderExecuteEXT => stage::RAY_GENERATION,
        _ if op.item().is_some_and(|item| item.name().starts_with("OpHitObject")) => stage::TRACING,
        _ => stage::ALL,
    }
}
