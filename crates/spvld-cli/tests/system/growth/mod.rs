//! Shapes of input whose links must take work in proportion to their size.
//!
//! Work is the instructions that the command runs, as Valgrind counts them, so no clock is involved.
//! Each shape runs at three sizes that double. If work is linear, the second step adds twice what the
//! first did; if it is quadratic, four times.

mod optimised;

use std::fmt::Write;

use crate::support::{Scratch, Test, Tool};

/// This leaves room for sorting, and for tables that double.
const MOST_GROWTH: f64 = 2.25;

const KERNEL: &str = "OpCapability Addresses  OpCapability Kernel  OpCapability Int64
    OpCapability Linkage  OpCapability Vector16  OpExtension \"SPV_KHR_linkonce_odr\"
    OpMemoryModel Physical64 OpenCL\n";
const SHADER: &str = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450\n";
const TYPES: &str = "%void = OpTypeVoid  %action = OpTypeFunction %void  %uint = OpTypeInt 32 0\n";

/// Writes inputs of a size, and gives the arguments of the command.
type Shape = fn(&Scratch, usize) -> String;

pub fn tests() -> Vec<Test> {
    let shapes: [(&str, usize, Shape); 16] = [
        ("copies_of_one_symbol", 60, copies),
        ("packed_copies_of_one_symbol", 60, packed_copies),
        ("copies_of_one_kernel", 100, kernel_copies),
        ("overloads_by_shape", 50, |scratch, size| overloads(scratch, size, false)),
        ("overloads_by_struct_name", 50, |scratch, size| overloads(scratch, size, true)),
        ("built_ins_in_two_classes", 50, built_ins),
        ("chain_of_members", 40, chain_of_members),
        ("chain_of_overriding_members", 40, chain_of_overriding_members),
        ("demangled_exports", 50, |scratch, size| about_functions(scratch, size, "--export")),
        ("why_live", 50, |scratch, size| about_functions(scratch, size, "-r --why-live")),
        ("renamed_entries", 100, renamed_entries),
        ("imports", 50, |scratch, size| imports(scratch, size, "")),
        ("import_patterns", 50, |scratch, size| imports(scratch, size, "*")),
        ("split_of_one_module", 200, split_of_one_module),
        ("split_of_many_modules", 100, split_of_many_modules),
        ("pack_of_copies", 100, |scratch, size| format!("pack {}", copies(scratch, size))),
    ];
    let test = |(name, size, shape): (&str, usize, Shape)| {
        Test::new(format!("growth::{name}"), &[Tool::Valgrind], move || is_linear(size, shape))
    };
    let mut tests: Vec<Test> = shapes.into_iter().map(test).collect();
    tests.extend(optimised::tests());
    tests
        .extend(tests![split_holds_one_output_at_a_time: Valgrind, pack_holds_no_output: Valgrind]);
    tests
}

fn is_linear(size: usize, shape: Shape) {
    let [small, middle, large] = [1, 2, 4].map(|times| {
        let scratch = Scratch::new();
        let report =
            under_valgrind(&scratch, "cachegrind --cache-sim=no", shape(&scratch, times * size));
        let total = report.lines().find_map(|line| line.strip_prefix("summary: "));
        total.unwrap().parse::<f64>().unwrap()
    });
    let growth = (large - middle) / (middle - small);
    assert!(growth < MOST_GROWTH, "{small}, {middle} and {large} instructions grow by {growth:.2}");
}

fn under_valgrind(scratch: &Scratch, tool: &str, arguments: String) -> String {
    scratch.write("arguments", arguments);
    let name = tool.split(' ').next().unwrap();
    scratch.sh(&format!("valgrind -q --read-inline-info=no --tool={tool} --{name}-out-file=report spvld @arguments")).ok();
    scratch.text("report")
}

/// The most bytes that the command has allocated at once.
fn peak_heap(scratch: &Scratch, arguments: &str) -> usize {
    let report = under_valgrind(scratch, "massif --depth=1", arguments.into());
    report.lines().filter_map(|line| line.strip_prefix("mem_heap_B=")?.parse().ok()).max().unwrap()
}

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| piece(at) + "\n").collect()
}

/// Assembles beforehand, so that the count is of linking. Gives `name`.
fn module(scratch: &Scratch, name: &str, pieces: &[&str]) -> String {
    let words = spvld::assemble(name, &pieces.concat(), None).unwrap();
    scratch.write(name, words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>());
    name.to_owned()
}

fn linkage(id: &str, name: &str, kind: &str) -> String {
    format!("OpDecorate %{id} LinkageAttributes \"{name}\" {kind}\n")
}

fn function(id: &str, body: &str) -> String {
    format!(
        "%{id} = OpFunction %void None %action  %{id}_0 = OpLabel {body} OpReturn OpFunctionEnd\n"
    )
}

fn declaration(id: &str) -> String {
    format!("%{id} = OpFunction %void None %action OpFunctionEnd\n")
}

fn call(id: &str) -> String {
    format!("%call_{id} = OpFunctionCall %void %{id}\n")
}

fn kernel(id: &str, name: &str) -> String {
    format!("OpEntryPoint Kernel %{id} \"{name}\"\n")
}

/// Each module has a kernel, and the same templates.
fn copies(scratch: &Scratch, modules: usize) -> String {
    let each = |piece: fn(&str) -> String| repeat(5, |at| piece(&format!("t{at}")));
    let notes = each(|id| linkage(id, id, "LinkOnceODR"));
    let code = each(|id| function(id, "")) + &function("k", &each(call));
    repeat(modules, |at| {
        let entry = kernel("k", &format!("k{at}"));
        module(scratch, &format!("m{at}"), &[KERNEL, &entry, &notes, TYPES, &code])
    })
}

fn packed_copies(scratch: &Scratch, modules: usize) -> String {
    scratch.write("modules", copies(scratch, modules));
    scratch.sh("spvld pack @modules").ok();
    "out.spvlib".into()
}

fn kernel_copies(scratch: &Scratch, modules: usize) -> String {
    let notes =
        kernel("k", "k") + "OpExecutionMode %k LocalSize 1 1 1\n" + &linkage("body", "k", "Export");
    let code = function("body", "") + &function("k", &call("body"));
    let inputs =
        repeat(modules, |at| module(scratch, &format!("m{at}"), &[KERNEL, &notes, TYPES, &code]));
    inputs + "--allow-multiple-definition"
}

/// Each takes a struct of its own: of another size, or only of another name.
fn overloads(scratch: &Scratch, count: usize, differ_in_name: bool) -> String {
    let types = repeat(count, |at| {
        let length = if differ_in_name { 1 } else { at + 1 };
        format!(
            "%n{at} = OpConstant %uint {length}  %a{at} = OpTypeArray %uint %n{at}
            %s{at} = OpTypeStruct %uint %a{at}  %t{at} = OpTypeFunction %void %s{at}  %u{at} = OpUndef %s{at}"
        )
    });
    let names =
        repeat(count, |at| format!("OpName %s{at} \"S{}\"", at * usize::from(differ_in_name)));
    let notes = |kind| names.clone() + &repeat(count, |at| linkage(&format!("f{at}"), "f", kind));
    let start =
        |at| format!("%f{at} = OpFunction %void None %t{at}  %p{at} = OpFunctionParameter %s{at}");
    let defined =
        repeat(count, |at| format!("{} %l{at} = OpLabel OpReturn OpFunctionEnd", start(at)));
    let declared = repeat(count, |at| start(at) + " OpFunctionEnd");
    let main = function(
        "main",
        &repeat(count, |at| format!("%c{at} = OpFunctionCall %void %f{at} %u{at}")),
    );
    let entry = "OpEntryPoint Vertex %main \"main\"\n";
    module(scratch, "main", &[SHADER, entry, &notes("Import"), TYPES, &types, &declared, &main]);
    module(scratch, "library", &[SHADER, &notes("Export"), TYPES, &types, &defined]);
    "main library".into()
}

fn built_ins(scratch: &Scratch, modules: usize) -> String {
    repeat(modules, |at| {
        let class = if at == 0 { "Input" } else { "CrossWorkgroup" };
        let rest = format!(
            "OpDecorate %id BuiltIn GlobalInvocationId  {TYPES} %zero = OpConstant %uint 0
            %size = OpTypeInt 64 0  %sizes = OpTypeVector %size 3  %whole = OpTypePointer {class} %sizes
            %part = OpTypePointer {class} %size  %id = OpVariable %whole {class}\n"
        );
        let code = function("k", "%x = OpAccessChain %part %id %zero  %value = OpLoad %size %x");
        module(scratch, &format!("m{at}"), &[KERNEL, &kernel("k", &format!("k{at}")), &rest, &code])
    })
}

/// Each member is needed only by an export of the one before that nothing calls. All have a template.
fn chain_of_members(scratch: &Scratch, count: usize) -> String {
    let members = repeat(count, |at| {
        let mut notes =
            linkage("wanted", &format!("f{at}"), "Export") + &linkage("t", "t", "LinkOnceODR");
        notes += &linkage("other", &format!("g{at}"), "Export");
        notes += &linkage("next", &format!("f{}", at + 1), "Import");
        let code = declaration("next") + &function("t", "") + &function("wanted", &call("t"));
        module(
            scratch,
            &format!("m{at}"),
            &[KERNEL, &notes, TYPES, &code, &function("other", &call("next"))],
        )
    });
    archive(scratch, &members, count) + " --create-library"
}

/// Each member replaces a weak function of the first module, and only its own version needs the next.
fn chain_of_overriding_members(scratch: &Scratch, count: usize) -> String {
    let hook = |at| format!("hook{at}");
    let members = repeat(count, |at| {
        let mut notes =
            linkage("wanted", &format!("f{at}"), "Export") + &linkage("hook", &hook(at), "Export");
        notes += &linkage("next", &format!("f{}", at + 1), "Import");
        let code = declaration("next") + &function("wanted", "") + &function("hook", &call("next"));
        module(scratch, &format!("m{at}"), &[KERNEL, &notes, TYPES, &code])
    });
    let notes = repeat(count, |at| linkage(&hook(at), &hook(at), "LinkOnceODR"))
        + &linkage("f", "f0", "Import");
    let calls = repeat(count, |at| call(&hook(at))) + &call("f");
    let code =
        declaration("f") + &repeat(count, |at| function(&hook(at), "")) + &function("k", &calls);
    module(scratch, "main", &[KERNEL, &kernel("k", "k"), &notes, TYPES, &code]);
    archive(scratch, &members, count).replace("m0", "main")
}

/// Packs `members` and an end to their chain. Gives the inputs that start with the first member.
fn archive(scratch: &Scratch, members: &str, count: usize) -> String {
    let last = linkage("f", &format!("f{count}"), "Export");
    scratch.write(
        "members",
        module(scratch, "last", &[KERNEL, &last, TYPES, &function("f", "")]) + " " + members,
    );
    scratch.sh("spvld pack --as-archive @members").ok();
    "m0 out.spvlib".into()
}

fn about_functions(scratch: &Scratch, count: usize, flag: &str) -> String {
    let notes = repeat(count, |at| linkage(&format!("f{at}"), &format!("_Z6f{at:05}v"), "Export"));
    let code = repeat(count, |at| function(&format!("f{at}"), ""));
    module(scratch, "library", &[KERNEL, &notes, TYPES, &code])
        + &repeat(count, |at| format!(" {flag} f{at:05}"))
}

/// Their files differ only in the folder.
fn renamed_entries(scratch: &Scratch, modules: usize) -> String {
    let notes = kernel("k", "k") + &linkage("body", "k", "Export");
    let code = function("body", "") + &function("k", &call("body"));
    repeat(modules, |at| {
        let file = module(scratch, &format!("{at}/k.spv"), &[KERNEL, &notes, TYPES, &code]);
        format!("{file} --rename-entry {file}:k=k{at}")
    })
}

/// The caller is a library too, which exports its placeholders. Half the definitions are as empty.
fn imports(scratch: &Scratch, count: usize, star: &str) -> String {
    let each =
        |piece: &dyn Fn(&str, usize) -> String| repeat(count, |at| piece(&format!("f{at}_"), at));
    let notes = each(&|id, _| linkage(id, id, "Export"));
    let code = each(&|id, _| function(id, "")) + &function("main", &each(&|id, _| call(id)));
    module(
        scratch,
        "main",
        &[SHADER, "OpEntryPoint Vertex %main \"main\"\n", &notes, TYPES, &code],
    );
    let sum =
        |at| if at % 2 == 0 { format!("%x{at} = OpIAdd %uint %one %one") } else { String::new() };
    let code = each(&|id, at| function(id, &sum(at)));
    module(scratch, "library", &[SHADER, &notes, TYPES, "%one = OpConstant %uint 1\n", &code]);
    format!("main library {}", each(&|id, at| format!("--import {id}{star} --import missing{at}")))
}

fn many_kernels(scratch: &Scratch, count: usize, source: &str) -> String {
    let entries = repeat(count, |at| kernel(&format!("k{at}"), &format!("k{at}")));
    let code = repeat(count, |at| function(&format!("k{at}"), ""));
    module(scratch, "kernels", &[KERNEL, &entries, source, TYPES, &code])
}

fn split_of_one_module(scratch: &Scratch, kernels: usize) -> String {
    many_kernels(scratch, kernels, "") + " --split parts --threads 1"
}

fn split_of_many_modules(scratch: &Scratch, modules: usize) -> String {
    copies(scratch, modules) + "--split parts --threads 1"
}

/// Every output has the module's source.
fn split_holds_one_output_at_a_time() {
    let scratch = Scratch::new();
    let source = format!(
        "%file = OpString \"k.cl\"  OpSource OpenCL_C 120 %file \"{}\"\n",
        "x".repeat(100_000)
    );
    let peak =
        peak_heap(&scratch, &(many_kernels(&scratch, 200, &source) + " --split parts --threads 2"));
    let written = scratch.list("parts").len() * scratch.read("parts/k0.spv").len();
    assert!(written > 20_000_000 && peak < written / 8, "it held {peak} bytes to write {written}");
}

fn pack_holds_no_output() {
    let (scratch, mut body) = (Scratch::new(), String::new());
    (0..100).for_each(|at| _ = writeln!(body, "%x{at} = OpIAdd %uint %one %one"));
    let code = format!("%one = OpConstant %uint 1 {}", function("f", &body));
    let modules = repeat(1000, |at| {
        module(
            &scratch,
            &format!("m{at}"),
            &[KERNEL, &linkage("f", &format!("f{at}"), "Export"), TYPES, &code],
        )
    });
    let (peak, read) =
        (peak_heap(&scratch, &format!("pack {modules}")), 1000 * scratch.read("m0").len());
    assert!(peak < 3 * read, "it held {peak} bytes to pack {read}");
}
