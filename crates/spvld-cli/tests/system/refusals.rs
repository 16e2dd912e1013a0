//! The builder refuses a program with one fault, as `spirv-val` does, and takes it once it is mended.

use spvld::Builder;

use crate::support::{Scratch, Test, Tool, spirv};

/// A name; annotations, globals, the code of `main` and other functions, between `;`; and words of
/// the error. `<A|B>` is A in the faulty program, and B in the mended one.
type Fault = (&'static str, &'static str, &'static str);

#[rustfmt::skip] // A table reads best with one row to a line.
const IN_SHADERS: &[Fault] = &[
    ("phi_lacks_a_parent", ";; IF %t = OpLabel OpBranch %m %m = OpLabel %p = OpPhi %uint %one %t <|%one %l>;", "has no value for the predecessor"),
    ("phi_has_a_stranger", ";; OpBranch %t %t = OpLabel OpBranch %m %m = OpLabel %p = OpPhi %uint %one <%l|%t>;", "is no predecessor"),
    ("phi_has_a_parent_twice", ";; OpBranch %m %m = OpLabel %p = OpPhi %uint %one %l <%one %l|>;", "has two values for"),
    ("phi_of_another_type", ";; OpBranch %m %m = OpLabel %p = OpPhi %uint <%half|%one> %l;", "is f32, and must be u32"),
    ("phi_value_from_the_other_side", ";; IF %t = OpLabel %x = OpNot %uint %one OpBranch %m %m = OpLabel %p = OpPhi %uint %x %t <%x|%one> %l;", "does not dominate"),
    ("use_after_a_branch", ";; IF %t = OpLabel %x = OpNot %uint %one OpBranch %m %m = OpLabel %y = OpNot %uint <%x|%one>;", "does not dominate its use"),
    ("use_of_unreachable_value", ";; OpBranch %m %t = OpLabel %x = OpNot %uint %one OpBranch %m %m = OpLabel %y = OpNot %uint <%x|%one>;", "does not dominate its use"),
    ("use_before_definition", ";; %y = OpNot %uint <%x|%one> %x = OpNot %uint %one;", "is used before its definition"),
    ("selection_merge_before_branch", ";; <OpSelectionMerge %m None|> OpBranch %m %m = OpLabel;", "ends with OpBranch, and its OpSelectionMerge"),
    ("loop_merge_before_switch", ";; OpBranch %h %h = OpLabel OpLoopMerge %m %c None <OpSwitch %one %m|OpBranch %m> %c = OpLabel OpBranch %h %m = OpLabel;", "ends with OpSwitch, and its OpLoopMerge"),
    ("merge_is_continue_target", ";; OpBranch %h %h = OpLabel OpLoopMerge %m <%m|%h> None OpBranchConditional %yes %h %m %m = OpLabel;", "both the merge block and the continue target"),
    ("merge_of_two_headers", ";; IF %t = OpLabel OpSelectionMerge <%m|%n> None OpBranchConditional %yes %n %n %n = OpLabel OpBranch %m %m = OpLabel;", "of two headers"),
    ("condition_is_a_number", ";; OpSelectionMerge %m None OpBranchConditional <%one|%yes> %t %m %t = OpLabel OpBranch %m %m = OpLabel;", "is u32, and must be bool"),
    ("value_from_void", ";; <OpReturnValue %one|OpReturn> %t = OpLabel;", "the function returns none"),
    ("return_without_value", ";; %x = OpFunctionCall %uint %f %one; HELPER <OpReturn|OpReturnValue %a> OpFunctionEnd", "in function `f`: OpReturn gives no value"),
    ("return_of_another_type", ";; %x = OpFunctionCall %uint %f %one; HELPER OpReturnValue <%half|%a> OpFunctionEnd", "in function `f`: the returned value is f32"),
    ("argument_of_another_type", ";; %x = OpFunctionCall %uint %f <%half|%one>; HELPER OpReturnValue %a OpFunctionEnd", "argument 0 is f32, and must be u32"),
    ("argument_too_many", ";; %x = OpFunctionCall %uint %f %one <%one|>; HELPER OpReturnValue %a OpFunctionEnd", "2 arguments stand for 1"),
    ("call_of_another_type", ";; %x = OpFunctionCall <%float|%uint> %f %one; HELPER OpReturnValue %a OpFunctionEnd", "the result is f32"),
    ("extract_past_a_struct", "; %T = OpTypeStruct %uint; NULL %y = OpCompositeExtract %uint %x <1|0>;", "has no part 1"),
    ("extract_past_a_vector", "; %T = OpTypeVector %uint 2; NULL %y = OpCompositeExtract %uint %x <2|1>;", "u32x2 has no part 2"),
    ("extract_from_a_scalar", "; %T = OpTypeVector %uint 2; NULL %y = OpCompositeExtract %uint %x 0 <0|>;", "u32 has no parts"),
    ("extract_of_another_type", "; %T = OpTypeVector %uint 2; NULL %y = OpCompositeExtract <%float|%uint> %x 0;", "its type is f32"),
    ("insert_past_an_array", "; %T = OpTypeArray %uint %one; NULL %y = OpCompositeInsert %T %one %x <1|0>;", "u32[1] has no part 1"),
    ("chain_past_a_struct", "; %T = OpTypeStruct %uint <|%uint> PRIVATE; %y = OpAccessChain %to_uint %v %one;", "has no part 1"),
    ("chain_by_a_variable_member", "; %T = OpTypeStruct %uint %uint PRIVATE; %i = OpCopyObject %uint %one %y = OpAccessChain %to_uint %v <%i|%one>;", "is no constant"),
    ("chain_of_another_type", "; %T = OpTypeStruct %uint <%float|%uint> PRIVATE; %y = OpAccessChain %to_uint %v %one;", "must be Private f32*"),
    ("decorated_member_past_the_end", "OpMemberDecorate %T <1|0> RelaxedPrecision; %T = OpTypeStruct %uint; NULL;", "has no member 1"),
    ("named_member_past_the_end", "OpMemberName %T <1|0> \"a\"; %T = OpTypeStruct %uint; NULL;", "has no member 1"),
    ("two_bindings", "OpDecorate %v DescriptorSet 0 OpDecorate %v Binding 0 <OpDecorate %v Binding 1|>; %T = OpTypeSampler %P = OpTypePointer UniformConstant %T %v = OpVariable %P UniformConstant; %x = OpLoad %T %v;", "both Binding 0 and Binding 1"),
    ("two_offsets", "OpMemberDecorate %T 0 Offset 0 <OpMemberDecorate %T 0 Offset 4|>; %T = OpTypeStruct %uint; NULL;", "both Offset 0 and Offset 4"),
    ("row_and_column_major", "OpMemberDecorate %T 0 RowMajor <OpMemberDecorate %T 0 ColMajor|>; %V = OpTypeVector %float 2 %M = OpTypeMatrix %V 2 %T = OpTypeStruct %M; NULL;", "both RowMajor and ColMajor"),
    ("both_kinds_of_block", "OpDecorate %T Block <OpDecorate %T BufferBlock|> OpMemberDecorate %T 0 Offset 0; %T = OpTypeStruct %uint; NULL;", "both Block and BufferBlock"),
    ("integer_of_seven_bits", "; %T = OpTypeInt <7|32> 1; NULL;", "no integer type has 7 bits"),
    ("float_of_24_bits", "; %T = OpTypeFloat <24|64>; NULL;", "has 24 bits"),
    ("vector_of_nothing", "; %T = OpTypeVector %uint <0|4>; NULL;", "no vector has 0 components"),
    ("matrix_of_integers", "; %V = OpTypeVector <%uint|%float> 2 %T = OpTypeMatrix %V 2; NULL;", "2 columns of u32x2"),
    ("matrix_of_five_columns", "; %V = OpTypeVector %float 2 %T = OpTypeMatrix %V <5|4>; NULL;", "5 columns"),
    ("array_of_nothing", "; %n = OpConstant %uint <0|2> %T = OpTypeArray %uint %n; NULL;", "the length 0"),
    ("array_of_negative_length", "; %int = OpTypeInt 32 1 %n = OpConstant %int <-1|2> %T = OpTypeArray %uint %n; NULL;", "the length -1"),
    ("array_of_float_length", "; %T = OpTypeArray %uint <%half|%one>; NULL;", "no integer constant"),
    ("constant_lacks_a_part", "; %T = OpTypeVector %uint 2 %c = OpConstantComposite %T %one <|%one>; %x = OpCopyObject %T %c;", "has 1 parts"),
    ("constant_of_other_parts", "; %T = OpTypeVector %uint 2 %c = OpConstantComposite %T %one <%half|%one>; %x = OpCopyObject %T %c;", "part 1 of a constant is f32"),
    ("mode_of_another_stage", "<OpExecutionMode %main EarlyFragmentTests|>;;;", "EarlyFragmentTests, which is not for the GLCompute stage"),
    ("storage_class_of_kernels", "; %P = OpTypePointer <CrossWorkgroup|Private> %uint %v = OpVariable %P <CrossWorkgroup|Private>; %x = OpLoad %uint %v;", "does not allow the storage class CrossWorkgroup"),
    ("instruction_of_kernels", ";; %x = <OpIsNormal|OpIsNan> %bool %half;", "needs the capability Kernel"),
    ("layout_of_opengl", "OpDecorate %T <GLSLShared|Block>; %T = OpTypeStruct %uint; NULL;", "does not allow the decoration GLSLShared"),
];

#[rustfmt::skip]
const IN_KERNELS: &[Fault] = &[
    ("signed_integer", "; %T = OpTypeInt <32 1|64 0>; NULL;", "no signed integer types"),
    ("vector_of_five", "; %T = OpTypeVector %uint <5|4>; NULL;", "no vector has 5 components"),
    ("instruction_of_shaders", ";; %x = <OpQuantizeToF16|OpFNegate> %float %half;", "needs the capability Shader"),
    ("mode_of_shaders", "OpExecutionMode %main <PointMode|ContractionOff>;;;", "not for the Kernel stage"),
];

const ABBREVIATIONS: [(&str, &str); 4] = [
    ("IF", "OpSelectionMerge %m None OpBranchConditional %yes %t %m"),
    ("HELPER", "%f = OpFunction %uint None %unary %a = OpFunctionParameter %uint %b = OpLabel"),
    ("NULL", "%x = OpCopyObject %T %null"),
    (
        "PRIVATE",
        "%P = OpTypePointer Private %T %v = OpVariable %P Private %to_uint = OpTypePointer Private %uint",
    ),
];

pub fn tests() -> Vec<Test> {
    let shaders = IN_SHADERS.iter().map(|fault| (fault, "vulkan1.1"));
    let test = |(fault, env): (&'static Fault, &'static str)| {
        Test::new(format!("refusals::{}", fault.0), &[Tool::SpirvTools], move || check(fault, env))
    };
    shaders.chain(IN_KERNELS.iter().map(|fault| (fault, "opencl2.2"))).map(test).collect()
}

fn program(row: &str, env: &str, side: usize) -> String {
    let choose = |(at, piece): (usize, &str)| match at % 2 {
        0 => piece.to_owned(),
        _ => piece.split('|').nth(side).unwrap().to_owned(),
    };
    let text: String = row.split(['<', '>']).enumerate().map(choose).collect();
    let null = if text.contains("NULL") { "%null = OpConstantNull %T" } else { "" };
    let text = ABBREVIATIONS.iter().fold(text, |text, (short, long)| text.replace(short, long));
    let [notes, globals, code, others] = Vec::from_iter(text.split(';'))[..] else {
        panic!("{text}")
    };
    let head = match env.starts_with("vulkan") {
        true => "Shader OpCapability Float64 OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute",
        false => {
            "Kernel OpCapability Addresses OpCapability Int64 OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel"
        }
    };
    format!(
        "OpCapability {head} %main \"main\" OpExecutionMode %main LocalSize 1 1 1 {notes}
         %void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %float = OpTypeFloat 32
         %action = OpTypeFunction %void %unary = OpTypeFunction %uint %uint
         %yes = OpConstantTrue %bool %one = OpConstant %uint 1 %half = OpConstant %float 0.5 {globals} {null}
         %main = OpFunction %void None %action %l = OpLabel {code} OpReturn OpFunctionEnd {others}"
    )
}

fn check(&(_, row, words): &Fault, env: &str) {
    let (scratch, [faulty, mended]) = (Scratch::new(), [0, 1].map(|side| program(row, env, side)));
    let build = |text: &str| {
        let mut builder = Builder::new("test", env.parse().unwrap());
        builder.assemble(text, &[]).unwrap();
        builder.finish()
    };
    assert!(!spirv::is_valid(&scratch.assemble("faulty", env, &faulty), env));
    let error = build(&faulty).unwrap_err().to_string();
    assert!(
        error.contains(words) && (error.contains("`main`") || error.contains("`f`")),
        "{error}"
    );
    spirv::validate(&scratch.assemble("mended", env, &mended), env);
    spirv::validate(&scratch.write("built.spv", build(&mended).unwrap().to_bytes()), env);
}
