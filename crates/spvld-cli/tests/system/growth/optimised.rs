//! Shapes of code on which `-O` must take work, and write output, in proportion to its input.

use super::{Scratch, Shape, Test, Tool, is_linear, module, repeat};

/// Ten times the input may give so many times the output.
const MOST_OUTPUT: usize = 15;

const LOAD: &str = "%word = OpAccessChain %to_word %buffer %c0  %r0 = OpLoad %uint %word\n";

pub fn tests() -> Vec<Test> {
    let shapes: [(&str, usize, Shape); 10] = [
        ("wide_switch_in_a_callee", 500, wide_switch_in_a_callee),
        ("variables_under_a_wide_switch", 150, variables_under_a_wide_switch),
        ("variables_under_many_breaks", 150, variables_under_many_breaks),
        ("variables_deep_in_branches", 100, variables_deep_in_branches),
        ("early_returns", 200, early_returns),
        ("dead_branches_in_a_callee", 200, dead_branches_in_a_callee),
        ("unused_spec_flags", 200, unused_spec_flags),
        ("wide_struct_beside_a_coherent_buffer", 200, wide_struct_beside_a_coherent_buffer),
        ("copies_of_a_wide_struct", 200, copies_of_a_wide_struct),
        ("many_loops_to_unroll", 50, many_loops_to_unroll),
    ];
    let test = |(name, size, shape): (&str, usize, Shape)| {
        Test::new(format!("growth::optimised::{name}"), &[Tool::Valgrind], move || {
            output_is_linear(size, shape);
            is_linear(size, shape);
        })
        .for_full_run()
    };
    shapes.into_iter().map(test).collect()
}

fn output_is_linear(size: usize, shape: Shape) {
    let [small, large] = [1, 10].map(|times| {
        let scratch = Scratch::new();
        scratch.write("arguments", shape(&scratch, times * size));
        let said = scratch.sh("spvld @arguments -v").ok();
        assert!(!said.stderr.contains("not fully optimised"), "{}", said.stderr);
        // A small input may shrink to nothing, where a large one runs out of a budget.
        scratch.read("out.spv").len().max(scratch.read("main").len())
    });
    assert!(large <= MOST_OUTPUT * small, "{small} bytes have grown to {large}");
}

/// The parts of a compute shader with a buffer, the constants `%c0` to `%cN`, and a function `%callee`.
#[derive(Default)]
struct Shader<'a> {
    notes: &'a str,
    types: &'a str,
    callee: &'a str,
    main: &'a str,
}

impl Shader<'_> {
    fn link(self, scratch: &Scratch, size: usize) -> String {
        let Self { notes, types, callee, main } = self;
        let constants = repeat(size + 5, |at| format!("%c{at} = OpConstant %uint {at}"));
        let callee = if callee.is_empty() { "OpReturnValue %a" } else { callee };
        let text = format!(
            "OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint GLCompute %main \"main\" %buffer
            OpExecutionMode %main LocalSize 1 1 1  {notes} OpDecorate %Block Block  OpMemberDecorate %Block 0 Offset 0
            OpDecorate %buffer DescriptorSet 0  OpDecorate %buffer Binding 0
            %void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %action = OpTypeFunction %void
            %unary = OpTypeFunction %uint %uint  {constants} %Block = OpTypeStruct %uint
            %to_block = OpTypePointer StorageBuffer %Block  %to_word = OpTypePointer StorageBuffer %uint
            %to_local = OpTypePointer Function %uint  %buffer = OpVariable %to_block StorageBuffer  {types}
            %callee = OpFunction %uint None %unary  %a = OpFunctionParameter %uint  %start = OpLabel
            {callee} OpFunctionEnd
            %main = OpFunction %void None %action  %entry = OpLabel  {main} OpReturn OpFunctionEnd"
        );
        module(scratch, "main", &[&text]) + " -O"
    }
}

fn calls(count: usize) -> String {
    let calls = repeat(count, |at| format!("%r{} = OpFunctionCall %uint %callee %r{at}", at + 1));
    format!("{LOAD} {calls} OpStore %word %r{count}\n")
}

/// Each tests whether `value` is its number. `then` must end its block.
fn ifs(count: usize, value: &str, then: impl Fn(usize) -> String) -> String {
    repeat(count, |at| {
        format!(
            "%is{at} = OpIEqual %bool {value} %c{at}  OpSelectionMerge %m{at} None
            OpBranchConditional %is{at} %t{at} %m{at}  %t{at} = OpLabel {} %m{at} = OpLabel",
            then(at)
        )
    })
}

/// `code` sets the variables `%v0` and so on, and then each is shown.
fn with_variables(scratch: &Scratch, count: usize, code: String) -> String {
    let variables = repeat(count, |at| format!("%v{at} = OpVariable %to_local Function %c0"));
    let shown = repeat(count, |at| format!("%l{at} = OpLoad %uint %v{at}  OpStore %word %l{at}"));
    Shader { main: &[&variables, LOAD, &code, &shown].concat(), ..Shader::default() }
        .link(scratch, count)
}

fn wide_switch_in_a_callee(scratch: &Scratch, size: usize) -> String {
    let labels = repeat(size, |at| format!("{} %yes", 3 * at));
    let callee = format!(
        "OpSelectionMerge %m None  OpSwitch %a %m {labels} %yes = OpLabel  OpBranch %m
        %m = OpLabel  %found = OpPhi %uint %c1 %yes %c0 %start  OpReturnValue %found"
    );
    Shader { callee: &callee, main: &calls(size), ..Shader::default() }.link(scratch, size)
}

fn variables_under_a_wide_switch(scratch: &Scratch, size: usize) -> String {
    let labels = repeat(size, |at| format!("{at} %k{at}"));
    let cases = repeat(size, |at| format!("%k{at} = OpLabel  OpStore %v{at} %c1  OpBranch %m"));
    with_variables(
        scratch,
        size,
        format!("OpSelectionMerge %m None  OpSwitch %r0 %m {labels} {cases} %m = OpLabel\n"),
    )
}

fn variables_under_many_breaks(scratch: &Scratch, size: usize) -> String {
    let breaks = ifs(size, "%r0", |at| format!("OpStore %v{at} %c1  OpBranch %end"));
    let head = "OpSelectionMerge %end None  OpSwitch %c0 %first  %first = OpLabel";
    with_variables(scratch, size, format!("{head} {breaks} OpBranch %end  %end = OpLabel\n"))
}

fn variables_deep_in_branches(scratch: &Scratch, size: usize) -> String {
    let down = repeat(size, |at| {
        format!(
            "%is{at} = OpUGreaterThan %bool %r0 %c{at}  OpSelectionMerge %m{at} None
            OpBranchConditional %is{at} %t{at} %m{at}  %t{at} = OpLabel  OpStore %v{at} %c1"
        )
    });
    let up = repeat(size, |at| format!("OpBranch %m{0}  %m{0} = OpLabel", size - 1 - at));
    with_variables(scratch, size, down + &up)
}

fn early_returns(scratch: &Scratch, size: usize) -> String {
    let callee =
        ifs(size, "%a", |at| format!("OpReturnValue %c{}", size - at)) + "OpReturnValue %a";
    Shader { callee: &callee, main: &calls(2), ..Shader::default() }.link(scratch, size)
}

fn dead_branches_in_a_callee(scratch: &Scratch, size: usize) -> String {
    let callee = ifs(size, "%a", |at| format!("OpBranch %m{at}"))
        + "%square = OpIMul %uint %a %a  OpReturnValue %square";
    Shader { callee: &callee, main: &calls(size), ..Shader::default() }.link(scratch, size)
}

fn unused_spec_flags(scratch: &Scratch, size: usize) -> String {
    let names = repeat(size, |at| format!("OpName %s{at} \"S{at}\""));
    let notes = names + &repeat(size, |at| format!("OpDecorate %s{at} SpecId {at}"));
    let types = repeat(size, |at| format!("%s{at} = OpSpecConstant %uint 0"));
    let link = Shader { notes: &notes, types: &types, main: &calls(1), ..Shader::default() }
        .link(scratch, size);
    link + &repeat(size, |at| format!(" --spec S{at}=1 --spec {at}=2"))
}

fn wide_struct(members: usize) -> String {
    format!(
        "%Wide = OpTypeStruct {} %to_wide = OpTypePointer Function %Wide",
        "%uint ".repeat(members)
    )
}

fn wide_struct_beside_a_coherent_buffer(scratch: &Scratch, size: usize) -> String {
    let members = repeat(size, |at| {
        format!(
            "%p{at} = OpAccessChain %to_local %wide %c{at}  OpStore %p{at} %r0  %l{at} = OpLoad %uint %p{at}  OpStore %word %l{at}"
        )
    });
    let main = format!("%wide = OpVariable %to_wide Function  {LOAD} {members}");
    Shader {
        notes: "OpDecorate %buffer Coherent",
        types: &wide_struct(size),
        main: &main,
        ..Shader::default()
    }
    .link(scratch, size)
}

/// Each copy changes one member of the one before.
fn copies_of_a_wide_struct(scratch: &Scratch, size: usize) -> String {
    let variables = repeat(size + 1, |at| format!("%w{at} = OpVariable %to_wide Function"));
    let copies = repeat(size, |at| {
        format!(
            "%p{at} = OpAccessChain %to_local %w{at} %c{at}  OpStore %p{at} %r0  %all{at} = OpLoad %Wide %w{at}  OpStore %w{} %all{at}",
            at + 1
        )
    });
    let main = format!(
        "{variables} {LOAD} {copies} %p = OpAccessChain %to_local %w{size} %c0  %l = OpLoad %uint %p  OpStore %word %l\n"
    );
    Shader { types: &wide_struct(size), main: &main, ..Shader::default() }.link(scratch, size)
}

fn many_loops_to_unroll(scratch: &Scratch, size: usize) -> String {
    let loops = repeat(size, |at| {
        format!(
            "OpBranch %before{at}  %before{at} = OpLabel  OpBranch %head{at}  %head{at} = OpLabel
            %i{at} = OpPhi %uint %c0 %before{at} %next{at} %body{at}  %more{at} = OpULessThan %bool %i{at} %c4
            OpLoopMerge %done{at} %body{at} Unroll  OpBranchConditional %more{at} %body{at} %done{at}
            %body{at} = OpLabel  OpStore %word %i{at}  %next{at} = OpIAdd %uint %i{at} %c1  OpBranch %head{at}
            %done{at} = OpLabel"
        )
    });
    Shader { main: &format!("{LOAD} {loops}"), ..Shader::default() }.link(scratch, size)
}
