//! The capabilities that a `NonUniform` index into an array of descriptors needs.

use crate::{Text, with_main};

/// A shader that indexes four descriptors of the type `element`, with `NonUniform` on `marked`.
fn indexing(class: &str, element: &str, marked: Option<&str>) -> Text {
    let (mut builder, main) = with_main("vulkan1.2");
    let mut body = builder.body(main);
    let mark = marked.map(|id| format!("OpDecorate {id} NonUniform")).unwrap_or_default();
    let text = format!(
        "%uint = OpTypeInt 32 0  %float = OpTypeFloat 32  %four = OpConstant %uint 4
         {element}
         %array = OpTypeArray %element %four
         %to_array = OpTypePointer {class} %array  %to_element = OpTypePointer {class} %element
         %all = OpVariable %to_array {class}
         OpDecorate %all DescriptorSet 0  OpDecorate %all Binding 0
         %input = OpTypePointer Input %uint  %lane = OpVariable %input Input
         OpDecorate %lane BuiltIn LocalInvocationIndex
         %index = OpLoad %uint %lane
         %pointer = OpAccessChain %to_element %all %index
         %loaded = OpLoad %element %pointer
         {mark}"
    );
    body.assemble(&text, &[]).unwrap_or_else(|error| panic!("{error}"));
    body.return_void();
    Text::of(builder)
}

const BLOCK: &str = "%element = OpTypeStruct %uint  OpDecorate %element Block  OpMemberDecorate %element 0 Offset 0";

#[test]
fn each_kind_of_descriptor_has_its_capability_wherever_the_mark_stands() {
    let image = |rest| format!("%element = OpTypeImage %float {rest}");
    let combined = |dim| {
        format!(
            "%image = OpTypeImage %float {dim} 0 0 0 1 Unknown  %element = OpTypeSampledImage %image"
        )
    };
    for (kind, class, element) in [
        ("UniformBuffer", "Uniform", BLOCK.to_owned()),
        ("StorageBuffer", "StorageBuffer", BLOCK.to_owned()),
        ("SampledImage", "UniformConstant", image("2D 0 0 0 1 Unknown")),
        ("SampledImage", "UniformConstant", combined("2D")),
        ("SampledImage", "UniformConstant", "%element = OpTypeSampler".to_owned()),
        ("StorageImage", "UniformConstant", image("2D 0 0 0 2 R32f")),
        ("UniformTexelBuffer", "UniformConstant", image("Buffer 0 0 0 1 Unknown")),
        ("UniformTexelBuffer", "UniformConstant", combined("Buffer")),
        ("StorageTexelBuffer", "UniformConstant", image("Buffer 0 0 0 2 R32f")),
        ("InputAttachment", "UniformConstant", image("SubpassData 0 0 0 2 Unknown")),
    ] {
        for marked in ["%index", "%pointer", "%loaded"] {
            indexing(class, &element, Some(marked))
                .has(1, &format!("OpCapability {kind}ArrayNonUniformIndexing\n"))
                .has(1, "ArrayNonUniformIndexing");
        }
    }
}

#[test]
fn an_index_without_the_mark_needs_none() {
    indexing("StorageBuffer", BLOCK, None).has(1, "OpAccessChain").has(0, "NonUniform");
}
