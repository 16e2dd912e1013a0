//! Runs spvld as its users do: from a shell, in a folder with their files.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use spvld_device::{Api, Buffer, Dispatch};

use super::process::Finished;
use super::{Run, Scratch, Tool, drivers, repository, spirv, tools};

impl Scratch {
    /// With `main.spvasm` and `scale.spvasm`, which link to a shader that triples a number.
    pub fn hello() -> Self {
        let scratch = Self::new();
        scratch.copy("examples/hello");
        scratch
    }

    /// Copies the files of one of the repository's folders.
    pub fn copy(&self, folder: &str) {
        for entry in fs::read_dir(repository(folder)).unwrap() {
            let entry = entry.unwrap();
            fs::copy(entry.path(), self.dir().join(entry.file_name())).unwrap();
        }
    }

    /// Runs a script that stops at its first failure, with spvld and the Khronos tools on `PATH`.
    #[track_caller]
    pub fn sh(&self, script: &str) -> Finished {
        let mut shell = Command::new("sh");
        let mut path = vec![Path::new(env!("CARGO_BIN_EXE_spvld")).parent().unwrap().to_owned()];
        if tools::root().is_some() {
            path.push(tools::installed("khronos/bin"));
            shell.env(spvld_dxc::PATH_VARIABLE, tools::dxc_library());
        }
        if Tool::Lavapipe.is_present() {
            drivers::use_driver(&mut shell, Api::Vulkan);
        }
        path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        shell.env("PATH", env::join_paths(path).unwrap()).env("LC_ALL", "C");
        shell.args(["-ec", script]).current_dir(self.dir()).run()
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("cannot read {name}: {error}"))
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Writes `name` as the file `original` with each `(from, to)` replaced.
    #[track_caller]
    pub fn edit(&self, name: &str, original: &str, changes: &[(&str, &str)]) {
        let change = |text: String, &(from, to): &(&str, &str)| {
            assert!(text.contains(from), "{original} has no {from:?}");
            text.replace(from, to)
        };
        self.write(name, changes.iter().fold(self.text(original), change));
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Validates a shader, and runs its `main` on lavapipe with `words` at set 0, binding 0.
    #[track_caller]
    pub fn dispatch(&self, module: &str, words: &[u32]) -> Vec<u32> {
        spirv::validate(&self.path(module), "vulkan1.3");
        let dispatch = Dispatch::new(spirv::words(&self.path(module)), "main");
        let dispatch = dispatch.buffer(Buffer::storage(0, 0, words.to_vec()));
        drivers::run(Api::Vulkan, &dispatch).buffers.remove(0)
    }
}

impl Finished {
    /// Standard error, as `--message-format json` writes it.
    #[track_caller]
    pub fn messages(&self) -> Vec<Value> {
        self.stderr.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}
