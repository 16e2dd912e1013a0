//! The ids that the Vulkan specification gives its rules. A rule names only the number.

use spvld_grammar::enums::BuiltIn;

/// The number of each rule that a module must keep by itself, and the word before it.
#[rustfmt::skip]
const STANDALONE: &[(u32, &str)] = &[
    (4633, "None"), (4634, "None"), (4635, "None"), (4636, "None"), (4637, "None"), (4638, "None"),
    (4640, "None"), (4641, "None"), (4642, "None"), (4643, "None"), (4644, "None"), (4645, "None"),
    (4651, "OpVariable"), (4652, "OpReadClockKHR"), (4653, "OriginLowerLeft"),
    (4654, "PixelCenterInteger"), (4655, "UniformConstant"), (4656, "OpTypeImage"),
    (4657, "OpTypeImage"), (4658, "OpImageTexelPointer"), (4659, "OpImageQuerySizeLod"),
    (4660, "SubpassData"), (4664, "OpImageGather"), (4667, "None"), (4668, "BuiltIn"),
    (4669, "GLSLShared"), (4670, "Flat"), (4675, "FPRoundingMode"), (4677, "Invariant"),
    (4680, "OpTypeRuntimeArray"), (4685, "OpGroupNonUniformBallotBitCount"), (4686, "None"),
    (4698, "RayPayloadKHR"), (4699, "IncomingRayPayloadKHR"), (4700, "IncomingRayPayloadKHR"),
    (4701, "HitAttributeKHR"), (4702, "HitAttributeKHR"), (4703, "HitAttributeKHR"),
    (4704, "CallableDataKHR"), (4705, "IncomingCallableDataKHR"),
    (4706, "IncomingCallableDataKHR"), (4708, "PhysicalStorageBuffer64"),
    (4710, "PhysicalStorageBuffer64"), (4711, "OpTypeForwardPointer"), (4734, "OpVariable"),
    (4744, "Flat"), (4777, "OpImage"), (4780, "Result"), (4915, "Location"), (4916, "Location"),
    (4917, "Location"), (4918, "Location"), (4919, "Location"), (4920, "Component"),
    (4921, "Component"), (4922, "Component"), (4923, "Component"), (4965, "Image"), (6201, "Flat"),
    (6202, "Flat"), (6214, "OpTypeImage"), (6314, "PhysicalStorageBuffer64"),
    (6491, "DescriptorSet"), (6671, "OpTypeSampledImage"), (6672, "Location"),
    (6673, "OpVariable"), (6674, "OpEntryPoint"), (6675, "PushConstant"), (6676, "Uniform"),
    (6677, "UniformConstant"), (6678, "InputAttachmentIndex"), (6777, "PerVertexKHR"),
    (6778, "Input"), (6807, "Uniform"), (6808, "PushConstant"), (6924, "OpTypeImage"),
    (6925, "Uniform"), (7102, "MeshEXT"), (7107, "MeshEXT"), (7119, "ShaderRecordBufferKHR"),
    (7290, "Input"), (7320, "ExecutionModel"), (7321, "None"), (7330, "MeshEXT"),
    (7331, "MeshEXT"), (7650, "Base"), (7703, "Component"), (7951, "SubgroupVoteKHR"),
    (8720, "None"), (8721, "OpEntryPoint"), (8722, "OpEntryPoint"), (8723, "TileImageEXT"),
    (8724, "None"), (9557, "Input"), (9638, "OpTypeImage"), (9658, "OpEntryPoint"),
    (9659, "OpEntryPoint"), (10151, "DerivativeGroupQuadsKHR"),
    (10152, "DerivativeGroupLinearKHR"), (10370, "OpTypeFloat"), (10583, "Component"),
    (10684, "None"), (10685, "None"), (10693, "OpTypeImage"), (10695, "TileAttachmentQCOM"),
    (10697, "TileAttachmentQCOM"), (10823, "OpTypeFloat"), (10865, "MemorySemantics"),
    (10866, "MemorySemantics"), (10867, "MemorySemantics"), (10868, "MemorySemantics"),
    (10869, "MemorySemantics"), (10870, "MemorySemantics"), (10871, "MemorySemantics"),
    (10872, "MemorySemantics"), (10873, "MemorySemantics"), (10875, "UnequalMemorySemantics"),
    (10876, "UnequalMemorySemantics"), (10877, "UnequalMemorySemantics"),
    (10878, "UnequalMemorySemantics"), (10879, "UnequalMemorySemantics"),
    (10880, "TessLevelInner"), (11167, "OpUntypedVariableKHR"), (11336, "Result"),
    (11337, "Result"), (11347, "OpUntypedVariableKHR"), (11417, "OpTypeUntypedPointerKHR"),
    (11805, "OpArrayLength"), (12243, "Scope"), (12294, "Function"), (12295, "None"),
    (12297, "Type"), (12465, "OpConvertFToU"), (12466, "OpFConvert"), (12468, "Result"),
    (12469, "Base"), (13551, "MemorySemantics"),
];

/// The same for rules that depend on a device's features.
#[rustfmt::skip]
const RUNTIME: &[(u32, &str)] = &[
    (10213, "Offset"), (10824, "None"), (11165, "Size"),
];

pub(crate) fn of_module(number: u32) -> Option<String> {
    [("StandaloneSpirv", STANDALONE), ("RuntimeSpirv", RUNTIME)].iter().find_map(|(page, rules)| {
        let (_, word) = rules.iter().find(|(own, _)| *own == number)?;
        Some(format!("VUID-{page}-{word}-{number:05}"))
    })
}

pub(crate) fn built_in(built_in: BuiltIn, number: u32) -> String {
    format!("VUID-{built_in}-{built_in}-{number:05}")
}
