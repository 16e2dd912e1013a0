//! One link, and what must come of it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

use fancy_regex::Regex;
use serde::Deserialize;

use super::job::{Job, JobApi};
use super::own_tools;
use crate::support::drivers::Driver;
use crate::support::{Run, Scratch, Tool, linker, next_tools, spirv, tools};

/// A misspelt key is an error, since it would silently drop a check.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    optimises: bool,
    inputs: Vec<String>,
    #[serde(default)]
    flags: Vec<String>,
    version: Option<OneOrMany<String>>,
    assemble: Option<bool>,
    env: Option<String>,
    unvalidated: Option<String>,
    error: Option<Vec<String>>,
    #[serde(default)]
    warning: Vec<String>,
    #[serde(default)]
    count: BTreeMap<String, usize>,
    max_bytes: Option<u64>,
    run: Option<OneOrMany<Job>>,
    #[serde(default)]
    pub tool_faults: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`version` or `run` has an unknown key or a value of the wrong type")]
enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

/// Whose assembler makes the inputs, and whose disassembler shows the output.
#[derive(Clone, Copy)]
pub enum Toolset {
    Khronos,
    Own,
}

/// The files of a link that succeeded.
pub struct Linked {
    inputs: Vec<PathBuf>,
    output: PathBuf,
    _scratch: Scratch,
}

impl Case {
    pub fn optimised(self) -> Self {
        Case { optimises: true, ..self }
    }

    pub fn succeeds(&self) -> bool {
        self.error.is_none()
    }

    pub fn is_validated(&self) -> bool {
        self.succeeds() && self.unvalidated.is_none()
    }

    pub fn runs_on(&self, api: JobApi) -> bool {
        self.jobs().iter().any(|job| job.api == api)
    }

    pub fn needs_spirv_tools(&self) -> bool {
        self.is_validated() || self.inputs.iter().any(|input| self.assembles(input))
    }

    pub fn needs_libclc(&self) -> Option<Tool> {
        self.inputs.iter().any(|input| input == tools::LIBCLC).then_some(Tool::Libclc)
    }

    /// The tools of [`Self::check`].
    pub fn needs(&self, opencl: Driver) -> Vec<Tool> {
        let needs = [
            (Tool::SpirvTools, self.needs_spirv_tools()),
            (Tool::Lavapipe, self.runs_on(JobApi::Vulkan)),
            (opencl.tool(), self.runs_on(JobApi::Opencl)),
        ];
        needs.into_iter().filter_map(|(tool, needed)| needed.then_some(tool)).collect()
    }

    /// Links, validates and runs.
    pub fn check(&self, opencl: Driver) {
        let Some(linked) = self.link(Toolset::Khronos) else { return };
        if self.is_validated() {
            spirv::validate(&linked.output, self.env());
        }
        for job in self.jobs() {
            job.check(&linked.output, opencl);
        }
    }

    pub fn check_next_tools(&self) {
        let linked = self.link(Toolset::Khronos).expect("the case has an output");
        next_tools::check(&linked.inputs, &linked.output, self.env());
    }

    /// Links, and checks the exit status, the messages, the counts and the size.
    pub fn link(&self, toolset: Toolset) -> Option<Linked> {
        let lenient = env::var_os("SPVLD_LENIENT").is_some_and(|value| value == "1");
        let scratch = Scratch::new();
        let output = scratch.path("linked.spv");
        let input = |index| self.input(index, toolset, &scratch);
        let inputs: Vec<_> = (0..self.inputs.len()).map(input).collect();
        let mut linker = linker();
        linker.current_dir(&self.folder).args(&self.flags).args(&inputs).arg("-o").arg(&output);
        linker.args(self.optimises.then_some("-O"));
        // The cause of a warning may be optimised away.
        let warning = if self.optimises { &[] } else { &self.warning[..] };
        let finished = linker.run().exits(if self.succeeds() { 0 } else { 1 }).says(warning);
        if !lenient {
            self.check_warnings(&finished.stderr);
            finished.says(self.error.as_deref().unwrap_or_default());
        }
        if !self.succeeds() {
            assert!(!output.exists(), "the failed link wrote its output");
            return None;
        }
        self.check_counts(&match toolset {
            Toolset::Khronos if self.is_validated() => spirv::disassemble(&output),
            _ => own_tools::disassemble(&output),
        });
        if let Some(limit) = self.max_bytes.filter(|_| !lenient) {
            let size = fs::metadata(&output).unwrap().len();
            assert!(size <= limit, "the output has {size} bytes, more than {limit}");
        }
        let inputs = inputs.iter().map(|input| self.folder.join(input)).collect();
        Some(Linked { inputs, output, _scratch: scratch })
    }

    /// Its link, but for the output. The inputs that have to be assembled go into `scratch`.
    pub fn arguments(&self, scratch: &Scratch) -> (Vec<String>, Vec<PathBuf>) {
        let flags = self.flags.iter().cloned().chain(self.optimises.then(|| "-O".into()));
        let input = |index| self.folder.join(self.input(index, Toolset::Own, scratch));
        (flags.collect(), (0..self.inputs.len()).map(input).collect())
    }

    fn env(&self) -> &str {
        self.env.as_ref().expect("a case needs `env`, `unvalidated` or `error`")
    }

    fn jobs(&self) -> &[Job] {
        match &self.run {
            Some(OneOrMany::One(job)) => std::slice::from_ref(job),
            Some(OneOrMany::Many(jobs)) => jobs,
            None => &[],
        }
    }

    fn assembles(&self, input: &str) -> bool {
        self.assemble != Some(false) && input.ends_with(".spvasm")
    }

    /// The input as the linker gets it.
    fn input(&self, index: usize, toolset: Toolset, scratch: &Scratch) -> PathBuf {
        let name = &self.inputs[index];
        if !self.assembles(name) {
            return name.into();
        }
        let version = match self.version.as_ref().expect("a .spvasm input needs `version`") {
            OneOrMany::One(version) => version,
            OneOrMany::Many(versions) => &versions[index],
        };
        let source = self.folder.join(name);
        let output = scratch.write(&format!("inputs/{}", name.trim_end_matches("asm")), "");
        match toolset {
            Toolset::Khronos => spirv::assemble_file(&source, version, &output),
            Toolset::Own => own_tools::assemble_file(&source, version, &output),
        }
        output
    }

    /// A warning is expected if it has one of the case's words.
    fn check_warnings(&self, stderr: &str) {
        let is_fatal = self.flags.iter().any(|flag| flag == "--fatal-warnings");
        let expected =
            || self.warning.iter().chain(self.error.iter().flatten().filter(|_| is_fatal));
        // A message's further lines are indented.
        let lines: Vec<_> = stderr.lines().collect();
        for message in lines.chunk_by(|_, next| next.starts_with(' ')) {
            let (is_warning, text) = (message[0].contains("warning:"), message.join("\n"));
            let is_expected = expected().any(|words| text.contains(words));
            assert!(!is_warning || is_expected, "the case does not expect this warning:\n{text}");
        }
    }

    fn check_counts(&self, text: &str) {
        for (pattern, &want) in &self.count {
            let regex = Regex::new(pattern).unwrap();
            let lines: Vec<_> =
                text.lines().filter(|&line| regex.is_match(line).unwrap()).collect();
            let got = lines.len();
            assert!(got == want, "{got} lines match {pattern}, not {want}:\n{}", lines.join("\n"));
        }
    }
}
