//! What all jobs share: the programs, and a folder to work in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::measure::{self, Measurement, Process};
use crate::table::Side;

pub struct Bench {
    spvld: PathBuf,
    tools: PathBuf,
    folder: TempDir,
}

impl Bench {
    pub fn new(spvld: &Path, tools: &Path) -> Result<Self> {
        let find = |path: &Path| path.canonicalize().with_context(|| format!("no {path:?}"));
        Ok(Self { spvld: find(spvld)?, tools: find(tools)?, folder: tempfile::tempdir()? })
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

    /// Lets the jobs find `folder` as `name`, which keeps their command lines short.
    pub fn mount(&self, name: &str, folder: &Path) -> Result<()> {
        let folder = folder.canonicalize().with_context(|| format!("no {folder:?}"))?;
        Ok(std::os::unix::fs::symlink(folder, self.path(name))?)
    }

    pub fn size(&self, files: &[impl AsRef<str>]) -> Result<u64> {
        let size = |name: &str| fs::metadata(self.path(name)).with_context(|| format!("no {name}"));
        files.iter().map(|name| Ok(size(name.as_ref())?.len())).sum()
    }

    pub fn run(&self, process: Process) -> Result<String> {
        process.run(self.folder.path())
    }

    pub fn run_quietly(&self, process: &Process) -> Result<()> {
        process.run_quietly(self.folder.path())
    }

    pub fn peak_memory(&self, process: &Process) -> Result<u64> {
        process.peak_memory(self.folder.path())
    }

    pub fn measure<const N: usize>(&self, sides: [Process; N]) -> Result<[Measurement; N]> {
        measure::measure(sides, self.folder.path())
    }

    /// A side whose output `spirv-val` must accept.
    pub fn judged(&self, measurement: Measurement, output: &str) -> Result<Side> {
        self.run(self.tool("spirv-val").args([output]))?;
        self.unjudged(measurement, output)
    }

    pub fn unjudged(&self, measurement: Measurement, output: &str) -> Result<Side> {
        Ok(Side { measurement, output_bytes: self.size(&[output])? })
    }
}

/// The `.spv` files under `folder`, in order.
pub fn modules_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut paths = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|end| end == "spv"));
    Ok(paths)
}
