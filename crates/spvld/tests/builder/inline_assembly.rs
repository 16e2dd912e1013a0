//! Snippets of assembly among built code.

use spvld::builder::*;

use crate::{Text, action, with_main};

#[test]
fn each_instruction_goes_to_its_section_and_results_come_back() {
    let (mut builder, main) = with_main("vulkan1.2");
    let mut body = builder.body(main);
    let uint = body.type_int(32, false);
    let text = "
        %index = OpLoad %uint %built_in
        %sum = OpIAdd %uint %index %two
        %copy = OpVariable %local Function
        %built_in = OpVariable %input Input
        OpDecorate %built_in BuiltIn LocalInvocationIndex
        %input = OpTypePointer Input %uint
        %local = OpTypePointer Function %uint
        %two = OpConstant %uint 2
        OpCapability Int8";
    let named = body.assemble(text, &[("uint", uint.into())]).unwrap();
    assert_eq!(named.get::<Value>("two").unwrap(), body.constant(uint, 2));
    let (copy, sum) = (named.get("copy").unwrap(), named.get("%sum").unwrap());
    assert_eq!(body.type_of(sum), Some(uint));
    assert!(named.get::<Value>("input").unwrap_err().to_string().contains("a type, not a value"));
    body.store(copy, sum, &[]);
    body.return_void();
    Text::of(builder).has_in_order(&[
        "OpCapability Int8",
        "\"main\" %gl_LocalInvocationIndex\n",
        " Input\n%main = OpFunction",
        " Function\n",
        "OpLoad",
        "OpIAdd",
        "OpStore",
    ]);
}

#[test]
fn a_snippet_defines_a_declared_function_and_an_entry_point() {
    let (mut builder, main) = with_main("vulkan1.2");
    let uint = builder.type_int(32, false);
    let twice = builder.declare_function("twice", uint, &[uint]);
    let text = r#"
        OpEntryPoint Vertex %start "start"
        %start = OpFunction %void None %action
        %a = OpLabel  %b = OpFunctionCall %uint %twice %none  OpReturn  OpFunctionEnd
        %twice = OpFunction %uint Inline %unary  %x = OpFunctionParameter %uint
        %c = OpLabel  %y = OpIAdd %uint %x %x  OpReturnValue %y  OpFunctionEnd
        %void = OpTypeVoid  %action = OpTypeFunction %void  %unary = OpTypeFunction %uint %uint
        %none = OpConstantNull %uint"#;
    let named = builder.assemble(text, &[("uint", uint.into()), ("twice", twice.into())]).unwrap();
    let mut body = builder.body(main);
    body.call(named.get("start").unwrap(), &[]);
    body.return_void();
    Text::of(builder)
        .has(1, "OpEntryPoint Vertex")
        .has(1, "%twice = OpFunction %uint Inline")
        .has(1, "OpFunctionParameter")
        .has(4, "OpFunctionEnd");
}

#[test]
fn a_snippet_can_branch_and_leaves_its_last_block_current() {
    let (mut builder, main) = with_main("vulkan1.2");
    let mut body = builder.body(main);
    let long = body.type_int(64, true);
    let (selector, end) = (body.constant(long, 1), body.new_block());
    let text = "OpSelectionMerge %end None  OpSwitch %n %end -1 %case
                %case = OpLabel  OpBranch %end  %end = OpLabel";
    body.assemble(text, &[("n", selector.into()), ("end", end.into())]).unwrap();
    assert_eq!(body.current_block(), end);
    body.return_void();
    Text::of(builder).has_in_order(&["OpSwitch %long_1", " -1 ", "OpBranch", "OpReturn"]);
}

#[test]
fn debug_information_is_global_unless_it_is_about_code() {
    let (mut builder, main) = with_main("vulkan1.3");
    let text = r#"
        %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        %void = OpTypeVoid  %file = OpString "a.glsl"  %uint = OpTypeInt 32 0  %n = OpConstant %uint 1
        %source = OpExtInst %void %debug DebugSource %file
        %line = OpExtInst %void %debug DebugLine %source %n %n %n %n
        OpReturn
        %after = OpExtInst %void %debug DebugNoLine"#;
    builder.body(main).assemble(text, &[]).unwrap();
    Text::of(builder)
        .has_in_order(&["DebugSource", "OpFunction", "DebugLine"])
        .has(0, "DebugNoLine");
}

#[test]
fn an_error_of_syntax_shows_its_place_and_changes_nothing() {
    let (mut builder, main) = with_main("vulkan1.2");
    let mut body = builder.body(main);
    let error = body.assemble("OpKill\n  OpStore %nothing %nothing", &[]).unwrap_err().to_string();
    for part in ["test:2:11: `%nothing` is neither bound nor defined", "OpStore", "function `main`"]
    {
        assert!(error.contains(part), "{error}");
    }
    body.return_void();
    Text::of(builder).has(0, "OpKill");
}

#[test]
fn a_misuse_in_a_snippet_fails_it_and_the_module() {
    for (text, message) in [
        ("\nOpReturn", "OpReturn is outside any block\n  in line 2 of the assembly"),
        ("%a = OpLabel", "OpLabel is outside any block"),
        ("OpFunctionEnd", "ends no OpFunction"),
        (
            "%f = OpFunction %void None %void",
            "in function `f`: the assembly lacks its OpFunctionEnd",
        ),
        ("%main = OpFunction %void None %void OpFunctionEnd", "`%main` is defined twice"),
        ("%other = OpFunction %void None %void OpFunctionEnd", "gives it another type"),
        ("%void = OpTypeVoid", "is defined twice"),
        ("OpDecorate %void Block", "is interned"),
    ] {
        let (mut builder, main) = with_main("vulkan1.2");
        builder.body(main).return_void();
        let (void, other) = (builder.type_void(), action(&mut builder, "other"));
        let bindings = [("void", void.into()), ("main", main.into()), ("other", other.into())];
        let error = builder.assemble(text, &bindings).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert!(builder.finish().unwrap_err().to_string().contains(message));
    }
}

#[test]
fn no_order_of_instructions_makes_the_builder_panic() {
    let lines = [
        "%f = OpFunction %t None %ft",
        "%p = OpFunctionParameter %t",
        "%l = OpLabel",
        "%v = OpVariable %ptr Function",
        "%x = OpPhi %t %p %l",
        "OpSwitch %p %l",
        "OpFunctionEnd",
        "%t = OpTypeInt 32 0",
        "%ft = OpTypeFunction %t %t",
        "%ptr = OpTypePointer Function %t",
        "OpTypeStructContinuedINTEL %t",
        "OpDecorate %v LinkageAttributes \"v\" Import",
    ];
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut lines = lines;
        rng.shuffle(&mut lines);
        let (mut builder, main) = with_main("spv1.6");
        let mut body = builder.body(main);
        let ids = [
            main.into(),
            body.new_block().into(),
            body.declare_struct().into(),
            body.type_bool().into(),
        ];
        let names = ["f", "p", "l", "v", "x", "t", "ft", "ptr"];
        let bound: Vec<_> =
            (0..rng.u8(..4)).map(|_| (names[rng.usize(..8)], ids[rng.usize(..4)])).collect();
        _ = if rng.bool() {
            body.assemble(&lines.join("\n"), &bound)
        } else {
            builder.assemble(&lines.join("\n"), &bound)
        };
        refused += usize::from(builder.finish().is_err());
    }
    assert_eq!(refused, 3000);
}
