//! The tools that read a module after the link. Each is stricter than `spirv-val` in its own ways.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use spvld::Input;

use super::harness::inconclusive;
use super::process::Finished;
use super::{Run, Scratch, Tool, spirv, tools};

pub const NEEDS: [Tool; 3] = [Tool::SpirvTools, Tool::SpirvCross, Tool::LlvmSpirv];

#[derive(Clone, Copy, Debug)]
enum Reader {
    SpirvOpt,
    SpirvCross,
    LlvmSpirv,
}

/// Asserts that each tool takes the output, unless it refuses one of the inputs as well.
pub fn check(inputs: &[PathBuf], output: &Path, env: &str) {
    let text = spirv::disassemble(output);
    let has = |start| text.lines().any(|line| line.starts_with(start));
    let mut readers = vec![Reader::SpirvOpt];
    if has("OpCapability Kernel") {
        readers.push(Reader::LlvmSpirv);
    } else if has("OpEntryPoint") {
        readers.push(Reader::SpirvCross);
    }
    let (scratch, mut excused) = (Scratch::new(), Vec::new());
    for reader in readers {
        let finished = reader.read(output, env, &scratch);
        if !finished.status.success() && reader.refuses_any(inputs, &scratch) {
            excused.push(reader);
        } else {
            finished.ok();
        }
    }
    if !excused.is_empty() {
        inconclusive(format!("{excused:?} cannot read the inputs either"));
    }
}

impl Reader {
    fn read(self, module: &Path, env: &str, scratch: &Scratch) -> Finished {
        let target = format!("--target-env={env}");
        let (mut command, flags) = match self {
            Reader::SpirvOpt => (tools::khronos("spirv-opt"), vec!["-O", &target]),
            Reader::SpirvCross => (Command::new("spirv-cross"), vec!["--vulkan-semantics"]),
            Reader::LlvmSpirv => (tools::llvm_spirv(), vec!["-r"]),
        };
        let output_flag = if matches!(self, Reader::SpirvCross) { "--output" } else { "-o" };
        command.args(flags).arg(module).arg(output_flag).arg(scratch.path("read"));
        command.current_dir(scratch.dir()).run()
    }

    fn refuses_any(self, inputs: &[PathBuf], scratch: &Scratch) -> bool {
        let parts = |path: &PathBuf| {
            Input::new(path.to_string_lossy(), fs::read(path).unwrap()).unwrap().parts().unwrap()
        };
        inputs.iter().flat_map(parts).any(|part| {
            // The widest environment, since a library breaks Vulkan's rules.
            let finished = self.read(&scratch.write("input.spv", part.bytes), "spv1.6", scratch);
            // spirv-cross reads no library, which must not excuse every link that has one.
            !finished.status.success() && !finished.stderr.contains("no entry point")
        })
    }
}
