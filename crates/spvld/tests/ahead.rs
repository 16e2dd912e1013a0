//! Large plain modules are decoded ahead, and a library's only on request. Both give the same bytes.

use spvld::{Input, Options, Pack};

/// Together they pass the size from which a link decodes ahead.
const MODULES: usize = 40;

/// A module with 8 KB that nothing uses.
fn module(name: usize, models: &str, [head, notes, globals, code]: [&str; 4]) -> Input {
    let text = format!(
        "; Version: 1.4
        OpCapability Addresses  OpCapability Kernel  OpCapability Linkage  OpCapability Int64
        OpMemoryModel {models}  {head}  %unused = OpString \"{}\"  {notes}
        %void = OpTypeVoid  %uint = OpTypeInt 32 0  %task = OpTypeFunction %void  {globals}  {code}",
        "unused, ".repeat(1000)
    );
    Input::new(format!("m{name}"), text).unwrap()
}

fn function(name: &str, body: &str) -> String {
    format!(
        "%{name} = OpFunction %void None %task  %{name}_l = OpLabel  {body}  OpReturn  OpFunctionEnd"
    )
}

/// The output as text, which any number of threads and a library of the inputs must agree on.
fn linked(inputs: &[Input], options: &Options) -> String {
    let link = |inputs: &[Input], threads| {
        let mut options = options.clone();
        // These modules have only what each test needs, and so are not valid.
        (options.threads, options.verify_ids, options.skip_validation) = (threads, true, true);
        spvld::link(inputs, &options).unwrap().to_words()
    };
    let mut pack = Pack::new();
    inputs.iter().for_each(|input| pack.add(input).unwrap());
    let expected = link(&[Input::new("all.spvlib", pack.finish().unwrap()).unwrap()], 1);
    for threads in [1, 2, 5] {
        assert!(link(inputs, threads) == expected, "{threads} threads give other bytes");
    }
    spvld::disassemble("output", &expected).unwrap()
}

/// Each has the same three structs and built-in under names of its own, and uses some of them.
fn kernel(at: usize) -> Input {
    let head = format!("OpEntryPoint Kernel %main \"k{at}\" {}", if at < 5 { "" } else { "%id" });
    let notes = format!(
        "OpName %one \"one{at}\"  OpName %other \"other{at}\"  OpName %id \"id{at}\"
        OpDecorate %id BuiltIn SubgroupSize  OpDecorate %own Alignment 4"
    );
    let globals = format!(
        "%one = OpTypeStruct %uint  %other = OpTypeStruct %uint  %third = OpTypeStruct %uint
        %number = OpConstant %uint {}
        %to_other = OpTypePointer Function %other  %input = OpTypePointer Input %uint
        %global = OpTypePointer CrossWorkgroup %uint  %id = OpVariable %input Input
        %own = OpVariable %global CrossWorkgroup",
        at % 7
    );
    let uses = match at {
        ..3 => "",
        3..5 => "%local = OpVariable %to_other Function",
        5.. => "%local = OpVariable %to_other Function  %size = OpLoad %uint %id",
    };
    let dead = function("dead", "%nothing = OpUndef %one");
    let code = dead + " " + &function("main", &format!("{uses}  OpStore %own %number"));
    module(at, "Physical64 OpenCL", [&head, &notes, &globals, &code])
}

#[test]
fn what_kernels_repeat_has_the_name_of_the_first_that_is_used() {
    let text = linked(&(0..MODULES).map(kernel).collect::<Vec<_>>(), &Options::default());
    let names: Vec<&str> = text.lines().filter(|line| line.contains("OpName")).collect();
    assert!(
        names.len() == 2 && names[0].contains("other3") && names[1].contains("id5"),
        "{names:?}"
    );
    assert_eq!(text.matches("OpVariable").count(), MODULES + 1 + MODULES - 3);
}

#[test]
fn all_that_kernels_hold_can_be_kept() {
    let mut options = Options::default();
    options.no_gc = true;
    let text = linked(&(0..MODULES).map(kernel).collect::<Vec<_>>(), &options);
    assert!(text.contains("\"one0\"") && text.contains("\"id0\""));
}

/// Its export calls itself and that of the next, if there is one. Its long name makes most of it live.
fn link_of_chain(at: usize, models: &str) -> Input {
    let notes = format!(
        "OpName %own \"{}\"  OpDecorate %own LinkageAttributes \"f{at}\" Export
        OpDecorate %next LinkageAttributes \"f{}\" Import",
        format!("live {at}, ").repeat(2000),
        at + 1
    );
    let call = |callee: &str, result: &str| format!("%{result} = OpFunctionCall %void %{callee} ");
    let calls = call("own", "a")
        + &call("own", "b")
        + &call(if at + 1 < MODULES { "next" } else { "own" }, "c");
    let code = format!(
        "%next = OpFunction %void None %task  OpFunctionEnd  {}",
        function("own", &format!("%p = OpConvertUToPtr %pointer %address {calls}")),
    );
    let globals = "%pointer = OpTypePointer CrossWorkgroup %uint  %address = OpConstant %uint 64";
    module(at, models, ["", &notes, globals, &code])
}

#[test]
fn a_module_that_is_never_reached_leaves_no_trace() {
    // The reached modules have two models that merge, and this one's merges with neither.
    let models = |at| if at % 2 == 0 { "Logical Simple" } else { "Logical GLSL450" };
    let mut inputs: Vec<Input> = (0..MODULES).map(|at| link_of_chain(at, models(at))).collect();
    inputs.insert(20, link_of_chain(1000, "Physical32 OpenCL"));
    let mut options = Options::default();
    options.exports.push("f0".into());
    let text = linked(&inputs, &options);
    assert_eq!(text.matches("OpFunctionEnd").count(), MODULES);
    assert!(text.contains("GLSL450") && !text.contains("live 1000"));
}

#[test]
fn a_malformed_function_is_an_error_only_if_it_is_reached() {
    let with_fault_in = |name: &str| {
        let code = ["main", "dead"]
            .map(|own| function(own, if own == name { "%sum = OpIAdd %uint !3 !4" } else { "" }));
        let head = "OpEntryPoint Kernel %main \"faulty\"";
        let sound = module(99, "Physical64 OpenCL", [head, "", "", &code.join(" ")]);
        let bytes = sound.parts().unwrap().remove(0).bytes;
        let mut words: Vec<u32> =
            bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        // The header's bound grows by an id that nothing defines, which the sum then uses.
        let sum = words.windows(2).rposition(|operands| operands == [3, 4]).unwrap();
        (words[sum], words[3]) = (words[3], words[3] + 1);
        let faulty = Input::from_words("faulty", words).unwrap();
        spvld::link(
            &(0..MODULES).map(kernel).chain([faulty]).collect::<Vec<_>>(),
            &Options::default(),
        )
    };
    assert_eq!(with_fault_in("dead").unwrap().entry_points().len(), MODULES + 1);
    let error = with_fault_in("main").unwrap_err().to_string();
    assert!(error.contains("faulty") && error.contains("is not defined"), "{error}");
}

#[test]
fn a_module_that_threads_share_keeps_its_order() {
    const FUNCTIONS: usize = 3000;
    let [mut notes, mut globals, mut code] = [const { String::new() }; 3];
    for at in 0..FUNCTIONS {
        let linkage = if at % 5 == 0 { "LinkOnceODR" } else { "Export" };
        if at % 3 != 0 {
            notes += &format!("OpDecorate %f{at} LinkageAttributes \"f{at}\" {linkage} ");
        }
        globals += &format!("%c{at} = OpConstant %uint {at} ");
        let (constant, callee) = (FUNCTIONS - 1 - at, at * 7 % FUNCTIONS / 2 * 2);
        let body = format!(
            "%x{at} = OpIAdd %uint %c{at} %c{constant}  %y{at} = OpFunctionCall %void %f{callee}"
        );
        code += &(function(&format!("f{at}"), &body) + " ");
    }
    let mut options = Options::default();
    options.create_library = true;
    let text = linked(&[module(0, "Physical64 OpenCL", ["", &notes, &globals, &code])], &options);
    assert!((2 * FUNCTIONS / 3..FUNCTIONS).contains(&text.matches("OpFunctionEnd").count()));
}

#[test]
fn a_literal_is_not_taken_for_a_node_that_was_decoded_in_vain() {
    let head = "OpEntryPoint Kernel %main \"faulty\"";
    let code = format!(
        "%hook = OpFunction %void None %uint  %label = OpLabel  OpReturn  OpFunctionEnd  {}",
        function("main", "%call = OpFunctionCall %void %hook")
    );
    // The hook's type is no function's, and its width is the number of one of these.
    let dead: String = (0..64).map(|at| format!("%c{at} = OpConstant %uint {at} ")).collect();
    let faulty = module(99, "Physical64 OpenCL", [head, "OpName %hook \"hook\"", &dead, &code]);
    let mut options = Options::default();
    (options.allow_partial_linkage, options.verify_ids, options.skip_validation) =
        (true, true, true);
    options.imports.push("hook".into());
    let inputs: Vec<Input> = [faulty].into_iter().chain((0..MODULES).map(kernel)).collect();
    let error = spvld::link(&inputs, &options).unwrap_err().to_string();
    assert!(error.contains("id 0 is not defined"), "{error}");
}
