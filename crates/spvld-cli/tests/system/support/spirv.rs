//! Makes and judges modules with SPIRV-Tools and glslang.

use std::fs;
use std::path::{Path, PathBuf};

use super::process::Finished;
use super::tools::khronos;
use super::{Run, Scratch};

impl Scratch {
    /// Assembles `text` into the file `name`, for an environment such as `spv1.3`.
    #[track_caller]
    pub fn assemble(&self, name: &str, env: &str, text: &str) -> PathBuf {
        let output = self.path(name);
        assemble_file(&self.write(&format!("{name}.spvasm"), text), env, &output);
        output
    }

    /// Compiles GLSL for Vulkan into `name` plus `.spv`. The extension of `name`, such as `.comp`,
    /// gives the stage. `flags` are glslang's, such as `--no-link`.
    #[track_caller]
    pub fn glsl(&self, name: &str, flags: &[&str], source: &str) -> PathBuf {
        let (source, output) = (self.write(name, source), self.path(&format!("{name}.spv")));
        khronos("glslang").arg("-V").args(flags).arg(source).arg("-o").arg(&output).run().ok();
        output
    }
}

#[track_caller]
pub fn assemble_file(source: &Path, env: &str, output: &Path) {
    khronos("spirv-as").args(["--target-env", env]).arg(source).arg("-o").arg(output).run().ok();
}

/// Asserts that the module passes `spirv-val` for an environment such as `vulkan1.2`.
#[track_caller]
pub fn validate(module: &Path, env: &str) {
    spirv_val(module, env).ok();
}

pub fn is_valid(module: &Path, env: &str) -> bool {
    spirv_val(module, env).status.success()
}

fn spirv_val(module: &Path, env: &str) -> Finished {
    khronos("spirv-val").args(["--target-env", env]).arg(module).run()
}

/// One instruction to a line, with numbers for ids and neither header nor indentation.
#[track_caller]
pub fn disassemble(module: &Path) -> String {
    let flags = ["--raw-id", "--no-header", "--no-indent"];
    khronos("spirv-dis").args(flags).arg(module).run().ok().text()
}

/// The words of a little-endian module.
#[track_caller]
pub fn words(module: &Path) -> Vec<u32> {
    let bytes = fs::read(module).unwrap();
    let (words, rest) = bytes.as_chunks();
    assert!(rest.is_empty(), "{module:?} does not hold whole words");
    words.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
