//! What all jobs share: the programs, a folder to work in, and the measurements so far.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::measure::{Measurement, Process};

pub struct Bench {
    spvld: PathBuf,
    tools: PathBuf,
    folder: TempDir,
    measured: RefCell<HashMap<Process, Measurement>>,
}

impl Bench {
    pub fn new(spvld: &Path, tools: &Path) -> Result<Self> {
        let find = |path: &Path| path.canonicalize().with_context(|| format!("no {path:?}"));
        let (folder, measured) = (tempfile::tempdir()?, RefCell::default());
        Ok(Self { spvld: find(spvld)?, tools: find(tools)?, folder, measured })
    }

    pub fn describe(&self) -> Result<String> {
        let version = |program: Process| -> Result<String> {
            let text = self.run(program.args(["--version"]))?;
            Ok(text.split_whitespace().take(2).collect::<Vec<_>>().join(" "))
        };
        let (ours, theirs) = (version(self.spvld())?, version(self.tool("spirv-link"))?);
        let cores = std::thread::available_parallelism()?;
        Ok(format!("{ours} and {theirs} on {cores} cores. Times are medians."))
    }

    pub fn spvld(&self) -> Process {
        Process::new(&self.spvld)
    }

    /// A program of SPIRV-Tools or glslang.
    pub fn tool(&self, name: &str) -> Process {
        Process::new(self.tool_path(name))
    }

    pub fn tool_path(&self, name: &str) -> PathBuf {
        self.tools.join(name)
    }

    /// Where a process finds the file `name`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(fs::write(path, contents)?)
    }

    pub fn size(&self, files: &[impl AsRef<str>]) -> Result<u64> {
        let size = |name: &str| fs::metadata(self.path(name)).with_context(|| format!("no {name}"));
        files.iter().map(|name| Ok(size(name.as_ref())?.len())).sum()
    }

    pub fn run(&self, process: Process) -> Result<String> {
        process.run(self.folder.path())
    }

    pub fn measure(&self, process: Process) -> Result<Measurement> {
        process.measure(self.folder.path())
    }

    /// As [`measure`](Self::measure), but once for all the jobs that have this slow peer.
    pub fn measure_once(&self, process: Process) -> Result<Measurement> {
        if let Some(&known) = self.measured.borrow().get(&process) {
            return Ok(known);
        }
        let measurement = self.measure(process.clone())?;
        self.measured.borrow_mut().insert(process, measurement);
        Ok(measurement)
    }

    /// `cat FILES > copy`
    pub fn measure_copy(&self, files: &[impl AsRef<str>]) -> Result<Measurement> {
        self.measure(Process::new("cat").args(files).stdout_to("copy"))
    }

    /// Has `spirv-val` judge a module, and gives its size.
    pub fn validate(&self, module: &str) -> Result<u64> {
        self.run(self.tool("spirv-val").args([module]))?;
        self.size(&[module])
    }
}
