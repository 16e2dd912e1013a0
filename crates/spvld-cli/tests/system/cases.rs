//! One test for each `case.json` under `tests/cases`, and one for its `direct` variant. The README
//! there describes the keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use fancy_regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};
use spvld_device::{Api, Buffer, Dispatch};
use walkdir::WalkDir;

use crate::support::{Run, Scratch, Test, Tool, drivers, repository, spirv, spvld, tools};

pub fn tests() -> Vec<Test> {
    let root = repository("tests/cases");
    let mut tests = Vec::new();
    for entry in WalkDir::new(&root).sort_by_file_name() {
        let file = entry.expect("tests/cases is readable").into_path();
        let Some(folder) = file.parent().filter(|_| file.ends_with("case.json")) else { continue };
        let name = format!("cases::{}", folder.strip_prefix(&root).unwrap().display());
        match variants(&file) {
            Ok(variants) => tests.extend(variants.into_iter().map(|(suffix, case)| {
                let folder = folder.to_owned();
                Test::new(format!("{name}{suffix}"), &case.needs(), move || case.check(&folder))
            })),
            Err(error) => {
                let message = format!("{}: {error}", file.display());
                tests.push(Test::new(name, &[], move || panic!("{message}")));
            }
        }
    }
    assert!(!tests.is_empty(), "there are no cases in {root:?}");
    tests
}

fn variants(file: &Path) -> Result<Vec<(&'static str, Case)>, Box<dyn std::error::Error>> {
    let mut keys: Map<String, Value> = serde_json::from_slice(&fs::read(file)?)?;
    for for_readers in ["about", "producer", "build"] {
        keys.remove(for_readers);
    }
    let direct = keys.remove("direct");
    let mut variants = vec![("", Case::deserialize(&keys)?)];
    if let Some(direct) = direct {
        keys.extend(Map::deserialize(direct)?);
        variants.push(("::direct", Case::deserialize(&keys)?));
    }
    Ok(variants)
}

/// A misspelt key is an error, since it would silently drop a check.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    inputs: Vec<String>,
    #[serde(default)]
    flags: Vec<String>,
    version: Option<OneOrMany<String>>,
    assemble: Option<bool>,
    env: Option<String>,
    error: Option<Vec<String>>,
    #[serde(default)]
    warning: Vec<String>,
    #[serde(default)]
    count: BTreeMap<String, usize>,
    max_bytes: Option<u64>,
    run: Option<OneOrMany<Job>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`version` or `run` has an unknown key or a value of the wrong type")]
enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

impl Case {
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

    fn needs(&self) -> Vec<Tool> {
        let runs_on = |api| self.jobs().iter().any(|job| job.api == api);
        let assembles = self.inputs.iter().any(|input| self.assembles(input));
        let needs = [
            (Tool::SpirvTools, self.error.is_none() || assembles),
            (Tool::Libclc, self.inputs.iter().any(|input| input == tools::LIBCLC)),
            (Tool::Lavapipe, runs_on(JobApi::Vulkan)),
            (Tool::Pocl, runs_on(JobApi::Opencl)),
        ];
        needs.into_iter().filter_map(|(tool, needed)| needed.then_some(tool)).collect()
    }

    /// The input as the linker gets it.
    fn input(&self, index: usize, folder: &Path, scratch: &Scratch) -> PathBuf {
        let name = &self.inputs[index];
        if !self.assembles(name) {
            return name.into();
        }
        let version = match self.version.as_ref().expect("a .spvasm input needs `version`") {
            OneOrMany::One(version) => version,
            OneOrMany::Many(versions) => &versions[index],
        };
        let output = scratch.write(name.trim_end_matches("asm"), "");
        spirv::assemble_file(&folder.join(name), version, &output);
        output
    }

    fn check(&self, folder: &Path) {
        let lenient = env::var_os("SPVLD_LENIENT").is_some_and(|value| value == "1");
        let (scratch, outputs) = (Scratch::new(), Scratch::new());
        let output = outputs.path("linked.spv");
        let inputs = (0..self.inputs.len()).map(|index| self.input(index, folder, &scratch));
        let linked = linker()
            .current_dir(folder)
            .args(&self.flags)
            .args(inputs)
            .arg("-o")
            .arg(&output)
            .run();
        if let Some(words) = &self.error {
            linked.exits(1).says(&self.warning).says(if lenient { &[] } else { &words[..] });
            assert!(!output.exists(), "the failed link wrote its output");
            return;
        }
        linked.ok().says(&self.warning);
        spirv::validate(&output, self.env.as_ref().expect("a case needs `env` or `error`"));
        self.check_counts(&spirv::disassemble(&output));
        if let Some(limit) = self.max_bytes.filter(|_| !lenient) {
            let size = fs::metadata(&output).unwrap().len();
            assert!(size <= limit, "the output has {size} bytes, more than {limit}");
        }
        for job in self.jobs() {
            job.check(&output);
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

fn linker() -> Command {
    match env::var_os("SPVLD_LINKER").filter(|name| !name.is_empty()).map(PathBuf::from) {
        Some(path) if path.components().count() > 1 => Command::new(repository(path)),
        Some(name) => Command::new(name),
        None => spvld(),
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum JobApi {
    Vulkan,
    Opencl,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Job {
    api: JobApi,
    entry: String,
    groups: Option<[u32; 3]>,
    global: Option<u32>,
    local: Option<u32>,
    reqd: Option<[u32; 3]>,
    #[serde(default)]
    spec: BTreeMap<String, u32>,
    #[serde(default)]
    push: Vec<u32>,
    tol: Option<f64>,
    buffers: Vec<JobBuffer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JobBuffer {
    #[serde(default)]
    set: u32,
    binding: Option<u32>,
    #[serde(default)]
    uniform: bool,
    #[serde(rename = "type")]
    element: Element,
    /// An `f64` holds every value of every element type exactly.
    init: Vec<f64>,
    expect: Option<Vec<f64>>,
}

impl Job {
    fn check(&self, module: &Path) {
        let api = if self.api == JobApi::Vulkan { Api::Vulkan } else { Api::OpenCl };
        let output = drivers::run(api, &self.dispatch(module));
        if let Some(want) = self.reqd {
            let got = output.required_work_group_size.unwrap_or_default();
            assert_eq!(got, want, "the work-group size that {} requires", self.entry);
        }
        assert_eq!(output.buffers.len(), self.buffers.len());
        for (index, (buffer, words)) in self.buffers.iter().zip(&output.buffers).enumerate() {
            let got: Vec<_> = words.iter().map(|&word| buffer.element.decode(word)).collect();
            let want = buffer.expect.as_ref().unwrap_or(&buffer.init);
            let same = |(&got, &want): (&f64, &f64)| match buffer.element {
                Element::F32 => close(got, want, self.tol.unwrap_or(1e-6)),
                Element::U32 | Element::I32 => got == want,
            };
            assert!(
                got.len() == want.len() && got.iter().zip(want).all(same),
                "{} left {got:?} in buffer {index}, not {want:?}",
                self.entry
            );
        }
    }

    fn dispatch(&self, module: &Path) -> Dispatch {
        let mut dispatch = Dispatch::new(spirv::words(module), &self.entry)
            .groups(self.groups.unwrap_or([1; 3]))
            .push_constants(self.push.clone());
        if let Some(size) = self.global {
            dispatch = dispatch.global_size([size, 1, 1]);
        }
        if let Some(size) = self.local {
            dispatch = dispatch.local_size([size, 1, 1]);
        }
        for (id, &value) in &self.spec {
            dispatch = dispatch.spec_constant(id.parse().expect("a SpecId is a number"), value);
        }
        self.buffers.iter().map(JobBuffer::initial).fold(dispatch, Dispatch::buffer)
    }
}

impl JobBuffer {
    fn initial(&self) -> Buffer {
        let words = self.init.iter().map(|&value| self.element.encode(value)).collect();
        match self.binding {
            Some(binding) if self.uniform => Buffer::uniform(self.set, binding, words),
            Some(binding) => Buffer::storage(self.set, binding, words),
            None => Buffer::argument(words),
        }
    }
}

/// The relative tolerance would let an infinity match anything.
fn close(got: f64, want: f64, absolute: f64) -> bool {
    got.is_finite() && (got - want).abs() <= absolute.max(1e-5 * got.abs().max(want.abs()))
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Element {
    U32,
    I32,
    F32,
}

impl Element {
    fn encode(self, value: f64) -> u32 {
        let word = match self {
            Element::F32 => return (value as f32).to_bits(),
            Element::U32 => value as u32,
            Element::I32 => (value as i32).cast_unsigned(),
        };
        assert!(self.decode(word) == value, "{value} does not fit the buffer's type");
        word
    }

    fn decode(self, word: u32) -> f64 {
        match self {
            Element::U32 => word.into(),
            Element::I32 => word.cast_signed().into(),
            Element::F32 => f32::from_bits(word).into(),
        }
    }
}
