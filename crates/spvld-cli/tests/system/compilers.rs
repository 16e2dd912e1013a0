//! A program that a real compiler builds in pieces computes, once linked, what the same compiler's
//! build in one piece does.
//!
//! Adding a folder to `tests/fixtures/programs` adds its tests. Its `main` has the kernel `run`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use spvld::Input;
use spvld_device::{Buffer, Dispatch};

use crate::support::drivers::{self, Driver};
use crate::support::harness::inconclusive;
use crate::support::{Run, Scratch, Test, Tool, linker, repository, spirv, tools};

const DATA: [u32; 8] = [3, 14, 15, 92, 65, 35, 89, 79];
const ENV: &str = "spv1.6";
const FLAGS: [&[&str]; 4] = [&["-O0"], &["-O0", "-g"], &["-O2"], &["-O2", "-g"]];

#[derive(Clone, Copy, Debug)]
enum Compiler {
    /// With LLVM's own back end.
    Clang22,
    /// clang 19, and then the Khronos translator.
    Translator,
}

pub fn tests() -> Vec<Test> {
    let mut tests = Vec::new();
    for program in sorted_entries(&repository("tests/fixtures/programs")) {
        for compiler in [Compiler::Clang22, Compiler::Translator] {
            for flags in FLAGS {
                let name = program.file_name().unwrap().display();
                let name = format!("compilers::{name}::{compiler:?}{}", flags.concat());
                for driver in [Driver::Pocl, Driver::Intel] {
                    let needs = [compiler.needs(), &[Tool::SpirvTools, driver.tool()]].concat();
                    let build = Build { program: program.clone(), compiler, flags };
                    let name = format!("{name}::{driver:?}").to_lowercase();
                    let test = Test::new(name, &needs, move || build.check(driver));
                    // PoCL takes seconds for each, so the quick run has one set of flags.
                    tests.push(if flags == ["-O2", "-g"] { test } else { test.for_full_run() });
                }
            }
        }
    }
    tests
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(!paths.is_empty(), "{folder:?} is empty");
    paths.sort();
    paths
}

impl Compiler {
    fn needs(self) -> &'static [Tool] {
        match self {
            Compiler::Clang22 => &[Tool::Clang22],
            Compiler::Translator => &[Tool::Clang19, Tool::LlvmSpirv],
        }
    }
}

struct Build {
    program: PathBuf,
    compiler: Compiler,
    flags: &'static [&'static str],
}

impl Build {
    fn check(&self, driver: Driver) {
        let scratch = Scratch::new();
        let mut sources = sorted_entries(&self.program);
        sources.retain(|source| source.extension().is_some_and(|extension| extension != "h"));
        let one_piece = self.in_one_piece(&sources, &scratch);
        let want = results(driver, &one_piece);
        if want.0 == DATA {
            inconclusive("the driver does not run the build in one piece");
        }

        let compile = |source: &PathBuf| {
            let module = scratch.dir().join(source.file_name().unwrap()).with_extension("spv");
            self.to_spirv(self.clang(source), &module);
            module
        };
        let pieces: Vec<_> = sources.iter().map(compile).collect();
        // Both compilers leave some built-in functions as imports, for the driver to define.
        let partial = imports_functions(&one_piece).then_some("--allow-partial-linkage");
        // Drivers take more than spirv-val does, such as the translator's debug information.
        let are_valid = pieces.iter().all(|piece| spirv::is_valid(piece, ENV));
        for level in ["-O0", "-O"] {
            let linked = scratch.path(&format!("linked{level}.spv"));
            let mut linker = linker();
            linker.args([level, "--fatal-warnings"]).args(partial).args(&pieces);
            linker.arg("-o").arg(&linked).run().ok();
            if are_valid {
                spirv::validate(&linked, ENV);
            }
            assert_eq!(results(driver, &linked), want, "linked with {level}, and in one piece");
        }
    }

    /// LLVM's own linker joins the units, so that their statics stay apart.
    fn in_one_piece(&self, sources: &[PathBuf], scratch: &Scratch) -> PathBuf {
        let (mains, others): (Vec<_>, Vec<_>) =
            sources.iter().partition(|source| source.file_stem().unwrap() == "main");
        let mut clang = self.clang(mains.first().expect("a program has a `main`"));
        for (index, source) in others.into_iter().enumerate() {
            let bitcode = scratch.path(&format!("unit{index}.bc"));
            self.clang(source).arg("-emit-llvm").arg("-o").arg(&bitcode).run().ok();
            clang.args(["-Xclang", "-mlink-bitcode-file", "-Xclang"]).arg(bitcode);
        }
        let module = scratch.path("one-piece.spv");
        self.to_spirv(clang, &module);
        module
    }

    fn clang(&self, source: &Path) -> Command {
        let (program, target) = match self.compiler {
            Compiler::Clang22 => ("clang-22", "--target=spirv64"),
            Compiler::Translator => ("clang-19", "--target=spir64"),
        };
        let is_cpp = source.extension().unwrap() == "clcpp";
        let language = if is_cpp { "-cl-std=clc++1.0" } else { "-cl-std=CL2.0" };
        let mut clang = Command::new(program);
        clang.args([target, language, "-c"]).args(self.flags).arg(source);
        // An out-of-line constructor's second symbol would be an alias, which SPIR-V lacks.
        clang.args(["-Xclang", "-mno-constructor-aliases"]);
        clang
    }

    fn to_spirv(&self, mut clang: Command, module: &Path) {
        // Without it, templates and inline functions are plain exports, and so duplicates.
        let link_once = "--spirv-ext=+SPV_KHR_linkonce_odr";
        match self.compiler {
            Compiler::Clang22 => {
                // clang 22 wrongly asks for this when two functions of a module call printf.
                let extensions =
                    format!("{link_once},+SPV_EXT_relaxed_printf_string_address_space");
                clang.args(["-mllvm", &extensions, "-o"]).arg(module).run().ok()
            }
            Compiler::Translator => {
                let bitcode = module.with_extension("bc");
                clang.args(["-emit-llvm", "-o"]).arg(&bitcode).run().ok();
                tools::llvm_spirv().arg(link_once).arg(bitcode).arg("-o").arg(module).run().ok()
            }
        };
    }
}

fn imports_functions(module: &Path) -> bool {
    let description =
        Input::new("one piece", fs::read(module).unwrap()).unwrap().describe().unwrap();
    description.modules[0].imports.iter().any(|import| !import.name.starts_with("__spirv_BuiltIn"))
}

/// The buffer, and what the kernel printed.
fn results(driver: Driver, module: &Path) -> (Vec<u32>, String) {
    let dispatch = Dispatch::new(spirv::words(module), "run")
        .local_size([DATA.len() as u32 / 2, 1, 1])
        .groups([2, 1, 1])
        .buffer(Buffer::argument(DATA.into()));
    let (mut output, printed) = drivers::run_and_listen(driver, &dispatch);
    (output.buffers.remove(0), printed)
}
