//! Inputs that are very deep, wide or sparse. Recursion over them overflows the small stack that
//! they run on, and quadratic work does not end.

use std::thread;

use spvld::{
    Error, Input, Linked, Options, Pack, Problem,
    inspect::{Header, Language},
    reflect::Reflection,
};

use crate::memory;

const MOST_BYTES: usize = 256 << 20;
const MANY: usize = 100_000;
const SHADER: &str = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450\n";
const KERNEL: &str = "OpCapability Kernel OpCapability Addresses OpCapability Linkage
                      OpMemoryModel Physical64 OpenCL\n";
const TYPES: &str = "%void = OpTypeVoid  %action = OpTypeFunction %void  %uint = OpTypeInt 32 0
                     %float = OpTypeFloat 32  %one = OpConstant %uint 1\n";

/// Defines tests that run on a small stack and in bounded memory.
macro_rules! on_small_stack {
    ($(fn $name:ident() $body:block)*) => {$(
        #[test]
        fn $name() {
            let test = thread::Builder::new().stack_size(1 << 20).spawn(|| {
                $body
                memory::peak()
            });
            let peak = test.unwrap().join().unwrap();
            assert!(peak < MOST_BYTES, "it took {peak} bytes");
        }
    )*};
}

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| piece(at) + "\n").collect()
}

fn module(pieces: &[&str]) -> Input {
    Input::new("extreme", pieces.concat()).unwrap()
}

/// `%f{at}`, which calls `%f{callee}` if there is one.
fn function(at: usize, callee: Option<usize>) -> String {
    let call = callee.map(|callee| format!("%c{at} = OpFunctionCall %void %f{callee}"));
    let call = call.unwrap_or_default();
    format!("%f{at} = OpFunction %void None %action %l{at} = OpLabel {call} OpReturn OpFunctionEnd")
}

fn linkage(count: usize, prefix: &str, kind: &str) -> String {
    repeat(count, |at| format!("OpDecorate %f{at} LinkageAttributes \"{prefix}{at}\" {kind}"))
}

fn exports(count: usize, prefix: &str) -> Input {
    let functions = repeat(count, |at| function(at, None));
    module(&[KERNEL, &linkage(count, prefix, "Export"), TYPES, &functions])
}

fn kernels(count: usize) -> Input {
    let entries = repeat(count, |at| format!("OpEntryPoint Kernel %f{at} \"e{at}\""));
    module(&[KERNEL, &entries, TYPES, &repeat(count, |at| function(at, None))])
}

/// A vertex shader that loads `count` variables, each with the decorations that `notes` gives it.
fn variables(count: usize, class: &str, notes: &[fn(usize) -> String]) -> Input {
    let decorate = |at, note: &fn(usize) -> String| format!("OpDecorate %v{at} {} ", note(at));
    let notes = repeat(count, |at| notes.iter().map(|note| decorate(at, note)).collect());
    let declared = repeat(count, |at| format!("%v{at} = OpVariable %pointer {class}"));
    let loads = repeat(count, |at| format!("%x{at} = OpLoad %float %v{at}"));
    let rest = format!(
        "%pointer = OpTypePointer {class} %float {declared}
         %main = OpFunction %void None %action %l = OpLabel {loads} OpReturn OpFunctionEnd"
    );
    module(&[SHADER, "OpEntryPoint Vertex %main \"main\"\n", &notes, TYPES, &rest])
}

/// A stage that loads or stores `count` variables of the type `%t{depth}`, with these decorations.
fn stage(
    model: &str,
    class: &str,
    [count, depth]: [usize; 2],
    types: &str,
    notes: fn(usize) -> String,
) -> Input {
    let declared = repeat(count, |at| format!("%v{at} = OpVariable %pointer {class}"));
    let uses = repeat(count, |at| match class {
        "Output" => format!("OpStore %v{at} %null"),
        _ => format!("%x{at} = OpLoad %t{depth} %v{at}"),
    });
    let rest = format!(
        "%pointer = OpTypePointer {class} %t{depth}  %null = OpConstantNull %t{depth} {declared}
         %main = OpFunction %void None %action %l = OpLabel {uses} OpReturn OpFunctionEnd"
    );
    let entry = format!("OpEntryPoint {model} %main \"main\"\n");
    module(&[SHADER, &entry, &repeat(count, notes), TYPES, types, &rest])
}

fn pipeline(inputs: &[Input], optimise: bool) -> Result<Reflection, Error> {
    let mut options = unvalidated();
    (options.pipeline, options.assign_bindings, options.optimise) = (true, true, optimise);
    spvld::link(inputs, &options)?.reflect()
}

/// A kernel that calls `count` imports.
fn imports(count: usize, prefix: &str) -> Input {
    let declared =
        repeat(count, |at| format!("%f{at} = OpFunction %void None %action OpFunctionEnd"));
    let calls = repeat(count, |at| format!("%c{at} = OpFunctionCall %void %f{at}"));
    let main = format!(
        "%main = OpFunction %void None %action %l = OpLabel {calls} OpReturn OpFunctionEnd"
    );
    let entry = "OpEntryPoint Kernel %main \"main\"\n";
    module(&[KERNEL, entry, &linkage(count, prefix, "Import"), TYPES, &declared, &main])
}

/// A shader whose call chain is `MANY` deep; its last function calls `last_callee`.
fn chain(entries: usize, last_callee: Option<usize>) -> Input {
    let entries = repeat(entries, |at| format!("OpEntryPoint Vertex %f{at} \"e{at}\""));
    let callee = |at| if at + 1 < MANY { Some(at + 1) } else { last_callee };
    let name = format!("OpName %f{} \"last\"\n", MANY - 1);
    module(&[SHADER, &entries, &name, TYPES, &repeat(MANY, |at| function(at, callee(at)))])
}

/// `%t{depth}`, in which each struct holds the one before `width` times, and the first a `leaf`.
fn nested(depth: usize, width: usize, leaf: &str) -> String {
    let level =
        |at: usize| format!("%t{} = OpTypeStruct{}", at + 1, format!(" %t{at}").repeat(width));
    format!("%t0 = OpTypeStruct {leaf}\n{}", repeat(depth, level))
}

/// A shader that passes a `%t{depth}` to the import `take`, and a library that defines `take`.
/// Each side is its decorations and its types.
fn passing(depth: usize, caller: [&str; 2], callee: [&str; 2]) -> [Input; 2] {
    let take = format!(
        "%taker = OpTypeFunction %void %t{depth}  %value = OpUndef %t{depth}
         %take = OpFunction %void None %taker  %x = OpFunctionParameter %t{depth}\n"
    );
    let import =
        "OpEntryPoint Vertex %main \"main\" OpDecorate %take LinkageAttributes \"take\" Import\n";
    let main = "OpFunctionEnd  %main = OpFunction %void None %action  %l = OpLabel
                %c = OpFunctionCall %void %take %value  OpReturn OpFunctionEnd";
    let export = "OpDecorate %take LinkageAttributes \"take\" Export\n";
    let body = "%l = OpLabel OpReturn OpFunctionEnd";
    [
        module(&[SHADER, import, caller[0], TYPES, caller[1], &take, main]),
        module(&[SHADER, export, callee[0], TYPES, callee[1], &take, body]),
    ]
}

/// The phases must survive inputs whose outputs the validator would refuse.
fn unvalidated() -> Options {
    let mut options = Options::default();
    options.skip_validation = true;
    options
}

fn link(inputs: &[Input]) -> Result<Linked, Error> {
    let mut options = unvalidated();
    options.verify_ids = true;
    spvld::link(inputs, &options)
}

fn optimise(input: Input) -> Linked {
    let mut options = unvalidated();
    (options.verify_ids, options.optimise) = (true, true);
    spvld::link(&[input], &options).unwrap()
}

/// An exported `%f0` with one parameter `%p`, a Boolean `%c` and a variable `%v`. `body` ends in a
/// block that is still open.
fn long_function(body: &str) -> Input {
    let start = "%bool = OpTypeBool  %pointer = OpTypePointer Function %uint
        %type = OpTypeFunction %uint %uint  %f0 = OpFunction %uint None %type
        %p = OpFunctionParameter %uint  %start = OpLabel  %v = OpVariable %pointer Function %one
        %c = OpIEqual %bool %p %one\n";
    let end = "%last = OpLoad %uint %v  OpReturnValue %last  OpFunctionEnd";
    module(&[SHADER, &linkage(1, "f", "Export"), TYPES, start, body, end])
}

/// Adds `%p` to `%v`.
fn step(at: usize) -> String {
    format!("%x{at} = OpLoad %uint %v  %y{at} = OpIAdd %uint %x{at} %p  OpStore %v %y{at}")
}

fn count(linked: &Linked, op: &str) -> usize {
    spvld::disassemble("out", &linked.to_words()).unwrap().matches(op).count()
}

#[track_caller]
fn assert_brief(error: Error, problem: Problem) {
    assert_eq!(error.diagnostics()[0].problem(), problem);
    assert!(error.to_string().len() < 4096, "{} bytes", error.to_string().len());
}

on_small_stack! {
    fn the_highest_id_bound() {
        let input = imports(0, "");
        let mut bytes = input.parts().unwrap().remove(0).bytes;
        bytes[12..16].fill(0xFF);
        // The last instructions are the label, the return and the function's end.
        let label = bytes.len() - 12;
        bytes[label..][..4].copy_from_slice(&(u32::MAX - 1).to_le_bytes());
        let sparse = link(&[Input::new("sparse", bytes).unwrap()]).unwrap();
        assert_eq!(sparse.to_words(), link(&[input]).unwrap().to_words());
        assert!(memory::peak() < 1 << 20);
    }

    fn a_deep_call_chain() {
        let linked = link(&[chain(1, None)]).unwrap();
        assert_eq!(linked.call_graph().functions.len(), MANY);
        assert_eq!(linked.why_live("last").unwrap().len(), MANY);
    }

    fn a_deep_call_chain_to_inline() {
        assert!(count(&optimise(chain(1, None)), "OpFunctionCall") < MANY / 1000);
    }

    fn many_branches_to_optimise() {
        let branch = |at| {
            let head = format!("OpSelectionMerge %m{at} DontFlatten OpBranchConditional %c %t{at} %m{at}");
            format!("{head} %t{at} = OpLabel {} OpBranch %m{at} %m{at} = OpLabel", step(at))
        };
        assert_eq!(count(&optimise(long_function(&repeat(MANY / 10, branch))), "OpPhi"), MANY / 10);
    }

    fn deep_loops_to_optimise() {
        let enter = |at| {
            let head = format!("OpBranch %h{at} %h{at} = OpLabel OpLoopMerge %m{at} %n{at} None");
            format!("{head} OpBranch %b{at} %b{at} = OpLabel {}", step(at))
        };
        let leave = |at| {
            let at = 999 - at;
            format!("OpBranch %n{at} %n{at} = OpLabel OpBranchConditional %c %h{at} %m{at} %m{at} = OpLabel")
        };
        let linked = optimise(long_function(&(repeat(1000, enter) + &repeat(1000, leave))));
        assert_eq!([count(&linked, "OpLoopMerge"), count(&linked, "OpLoad")], [1000, 0]);
    }

    fn a_function_whose_type_is_one_of_its_values() {
        let code = "%f0 = OpFunction %uint None %late  %start = OpLabel  %dead = OpIAdd %uint %one %one
            %late = OpIAdd %uint %dead %one  OpReturnValue %one  OpFunctionEnd";
        let input = module(&[SHADER, &linkage(1, "f", "Export"), TYPES, code]);
        assert_eq!(count(&optimise(input), "OpIAdd"), 2);
    }

    fn a_long_recursion() {
        assert_brief(link(&[chain(1, Some(0))]).unwrap_err(), Problem::Stage);
    }

    fn many_entry_points_on_one_call_chain() {
        assert_eq!(link(&[chain(MANY, None)]).unwrap().entry_points().len(), MANY);
    }

    fn many_entry_points() {
        let inputs = [kernels(MANY)];
        assert_eq!(link(&inputs).unwrap().entry_points().len(), MANY);
        assert_eq!(inputs[0].describe().unwrap().modules[0].entry_points.len(), MANY);
    }

    fn many_entry_points_to_split() {
        assert_eq!(spvld::split(&[kernels(10_000)], &Options::default()).unwrap().len(), 10_000);
    }

    fn many_symbols() {
        let (main, library) = (imports(MANY, "f"), exports(MANY, "f"));
        assert_eq!(library.describe().unwrap().modules[0].exports.len(), MANY);
        let mut pack = Pack::new();
        pack.add(&library).unwrap();
        for library in [library, Input::new("packed", pack.finish().unwrap()).unwrap()] {
            let linked = link(&[main.clone(), library]).unwrap();
            assert_eq!(linked.call_graph().functions.len(), MANY + 1);
        }
    }

    fn many_undefined_symbols() {
        let error = link(&[imports(MANY, "f"), exports(MANY, "g")]).unwrap_err();
        assert_eq!(error.diagnostics().len(), MANY);
    }

    fn many_duplicate_symbols() {
        let library = exports(MANY, "f");
        let error = link(&[imports(MANY, "f"), library.clone(), library]).unwrap_err();
        assert_eq!(error.diagnostics().len(), MANY);
    }

    fn many_inputs() {
        let mut inputs = vec![imports(10_000, "f")];
        inputs.extend((0..10_000).map(|at| {
            let export = format!("OpDecorate %f0 LinkageAttributes \"f{at}\" Export\n");
            module(&[KERNEL, &export, TYPES, &function(0, None)])
        }));
        assert_eq!(link(&inputs).unwrap().call_graph().functions.len(), 10_001);
        let mut pack = Pack::new();
        inputs.iter().for_each(|input| pack.add(input).unwrap());
        let library = Input::new("packed", pack.finish().unwrap()).unwrap();
        assert_eq!(library.describe().unwrap().modules.len(), 10_001);
    }

    fn more_variables_than_an_entry_point_can_list() {
        assert_brief(link(&[variables(MANY, "Private", &[])]).unwrap_err(), Problem::Limit);
    }

    fn many_variables_at_one_binding() {
        let notes: [fn(usize) -> String; 2] = [|_| "DescriptorSet 0".into(), |_| "Binding 0".into()];
        let linked = link(&[variables(60_000, "UniformConstant", &notes)]).unwrap();
        assert_eq!(linked.entry_points().len(), 1);
    }

    fn many_locations() {
        let shader = variables(60_000, "Output", &[|at| format!("Location {at}")]);
        assert_eq!(count(&link(&[shader]).unwrap(), "OpVariable"), 60_000);
    }

    fn many_varyings() {
        let (float, notes) = ("%t0 = OpTypeVector %float 2\n", |at| format!("OpDecorate %v{at} Location {at}"));
        let vertex = stage("Vertex", "Output", [10_000, 0], float, notes);
        let inputs = [vertex.clone(), stage("Fragment", "Input", [10_000, 0], float, notes)];
        assert_eq!(pipeline(&inputs, false).unwrap().entry_points[1].inputs.len(), 10_000);
        assert_eq!(pipeline(&inputs, true).unwrap().entry_points[0].outputs.len(), 0);
        let inputs = [vertex, stage("Fragment", "Input", [10_000, 0], &float.replace('2', "3"), notes)];
        assert_eq!(pipeline(&inputs, false).unwrap_err().diagnostics().len(), 10_000);
    }

    fn many_bindings_to_assign() {
        let notes = |at| format!("OpName %v{at} \"v{at}\"");
        let stages = ["Vertex", "Fragment"].map(|model| stage(model, "UniformConstant", [10_000, 0], "%t0 = OpTypeSampler\n", notes));
        let bindings = pipeline(&stages, false).unwrap().bindings;
        assert_eq!((bindings.len(), bindings[9_999].binding), (10_000, Some(9_999)));
    }

    fn deep_and_exponential_types_between_stages() {
        let notes = |at| format!("OpDecorate %v{at} Location {at}");
        for (depth, width) in [(MANY / 10, 1), (200, 2)] {
            let types = nested(depth, width, "%float");
            for classes in [["Output", "Input"], ["PushConstant"; 2]] {
                let own = |model, class| stage(model, class, [1, depth], &types, notes);
                let stages = [own("Vertex", classes[0]), own("Fragment", classes[1])];
                for optimise in [false, true] {
                    assert_eq!(pipeline(&stages, optimise).unwrap().entry_points.len(), 2);
                }
            }
        }
    }

    fn a_wide_decoration_group() {
        let notes = repeat(20_000, |at| format!("OpDecorate %group UserSemantic \"{at}\""));
        let targets: String = (0..20_000).map(|at| format!(" %f{at}")).collect();
        let group = format!("{notes} %group = OpDecorationGroup  OpGroupDecorate %group{targets}\n");
        let functions = repeat(20_000, |at| function(at, None));
        let text = [KERNEL, &linkage(20_000, "f", "Export"), &group, TYPES, &functions].concat();
        let linked = Input::new("group", text).and_then(|group| link(&[imports(20_000, "f"), group]));
        assert!(linked.unwrap_err().to_string().contains("limit"));
    }

    fn deep_types_that_match() {
        let types = nested(MANY, 1, "%uint");
        let inputs = passing(MANY, ["", &types], ["", &types]);
        assert_eq!(count(&link(&inputs).unwrap(), "OpTypeStruct"), MANY + 1);
        assert!(inputs[1].describe().unwrap().modules[0].exports[0].signature.len() < 4096);
    }

    fn headers_of_extreme_libraries() {
        let header = |types: &str, depth: usize, functions: usize| {
            let ty = format!("%takes = OpTypeFunction %void %t{depth}\n");
            let code = repeat(functions, |at| format!(
                "%f{at} = OpFunction %void None %takes  %p{at} = OpFunctionParameter %t{depth}
                 %l{at} = OpLabel  OpReturn  OpFunctionEnd"
            ));
            let library = [module(&[SHADER, &linkage(functions, "f", "Export"), TYPES, types, &ty, &code])];
            Header::new(&library, Language::Hlsl).unwrap().text().to_owned()
        };
        assert!(header(&nested(MANY, 1, "%uint"), MANY, 1).contains("nests too deeply"));
        let arrays = repeat(MANY, |at| format!("%t{} = OpTypeArray %t{at} %one", at + 1));
        assert!(header(&format!("%t0 = OpTypeStruct %uint\n{arrays}"), MANY, 1).contains("nests too deeply"));
        assert_eq!(header(&nested(60, 2, "%uint"), 60, 1).matches("spvld.import").count(), 1);
        assert_eq!(header(&nested(1, 1, "%uint"), 1, 20_000).matches("spvld.import").count(), 20_000);
    }

    fn header_of_a_deep_block() {
        let offsets = repeat(1001, |at| format!("OpMemberDecorate %t{at} 0 Offset 0"));
        let notes = "OpDecorate %v Binding 0  OpDecorate %v DescriptorSet 0  OpDecorate %t1000 Block\n";
        let variable = "%pointer = OpTypePointer Uniform %t1000  %v = OpVariable %pointer Uniform";
        let library = [module(&[SHADER, notes, &offsets, TYPES, &nested(1000, 1, "%uint"), variable])];
        assert!(Header::new(&library, Language::Glsl).unwrap().text().contains("Left out"));
    }

    fn deep_types_that_differ() {
        let inputs = passing(MANY, ["", &nested(MANY, 1, "%uint")], ["", &nested(MANY, 1, "%float")]);
        assert_brief(link(&inputs).unwrap_err(), Problem::TypeMismatch);
    }

    fn deep_types_that_differ_in_layout() {
        let types = nested(MANY, 1, "%uint");
        let inputs = passing(MANY, ["OpMemberDecorate %t0 0 Offset 0\n", &types], ["", &types]);
        assert_brief(link(&inputs).unwrap_err(), Problem::Limit);
    }

    fn exponential_types_that_match() {
        let types = nested(200, 2, "%uint");
        let inputs = passing(200, ["", &types], ["", &types]);
        assert_eq!(count(&link(&inputs).unwrap(), "OpTypeStruct"), 201);
        assert!(inputs[1].describe().unwrap().modules[0].exports[0].signature.len() < 4096);
    }

    fn exponential_types_that_differ() {
        let inputs = passing(200, ["", &nested(200, 2, "%uint")], ["", &nested(200, 2, "%float")]);
        assert_brief(link(&inputs).unwrap_err(), Problem::TypeMismatch);
    }

    fn exponential_types_to_copy_by_member() {
        // Before SPIR-V 1.4 there is no OpCopyLogical.
        let types = nested(200, 2, "%uint");
        let inputs = passing(200, ["OpMemberDecorate %t0 0 Offset 0\n", &types], ["", &types]);
        let inputs = inputs.map(|input| {
            let mut bytes = input.parts().unwrap().remove(0).bytes;
            bytes[5] = 3;
            Input::new("version 1.3", bytes).unwrap()
        });
        assert_brief(link(&inputs).unwrap_err(), Problem::Limit);
    }

    fn a_long_cycle_of_types() {
        let forward = "OpTypeForwardPointer %back CrossWorkgroup\n";
        let back = format!("%back = OpTypePointer CrossWorkgroup %t{MANY}\n");
        let types = [forward, &nested(MANY, 1, "%back"), &back].concat();
        let offsets = repeat(MANY, |at| format!("OpMemberDecorate %t{at} 0 Offset {at}"));
        let linked = link(&passing(MANY, [&offsets, &types], [&offsets, &types])).unwrap();
        assert_eq!(count(&linked, "OpTypeStruct"), MANY + 1);
    }
}
