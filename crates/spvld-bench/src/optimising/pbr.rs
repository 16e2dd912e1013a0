//! The variants of one uber-shader.

use std::collections::BTreeSet;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::pipelines::Stage;
use super::{Row, Side, cpu_times};
use crate::bench::Bench;
use crate::measure::Process;

const BATCH_JOBS: usize = 1000;
/// Each variant is made so often in process, so that the time is long enough to measure.
const REPEATS: u32 = 20;

/// The ids of constants, with their values.
type Specs = Vec<(String, String)>;

struct Workload<'a> {
    bench: &'a Bench,
    folder: &'a Path,
    variants: Vec<Specs>,
}

impl<'a> Workload<'a> {
    fn open(bench: &'a Bench, folder: &'a Path) -> Result<Self> {
        let texts = (0..).map_while(|n| fs::read_to_string(folder.join(format!("{n}.specs"))).ok());
        let pair = |word: &str| word.split_once('=').map(|(id, value)| (id.into(), value.into()));
        let variants: Vec<Specs> =
            texts.map(|text| text.split_whitespace().filter_map(pair).collect()).collect();
        ensure!(!variants.is_empty(), "{} has no 0.specs", folder.display());
        Ok(Self { bench, folder, variants })
    }

    fn file(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }

    fn outputs(&self, side: &str) -> Vec<String> {
        (0..self.variants.len()).map(|n| format!("{n}.{side}")).collect()
    }

    fn run_each(&self, process: impl Fn(usize, &Specs) -> Process) -> Result<()> {
        let mut all = self.variants.iter().enumerate();
        all.try_for_each(|(n, specs)| self.bench.run_quietly(&process(n, specs)))
    }

    fn by_spirv_opt(&self) -> Result<()> {
        self.run_each(|n, specs| {
            let values: Vec<_> = specs.iter().map(|(id, value)| format!("{id}:{value}")).collect();
            let process = self.bench.tool("spirv-opt");
            process
                .args(["--set-spec-const-default-value", &values.join(" "), "--freeze-spec-const"])
                .args(["--fold-spec-const-op-composite", "-O", &self.file("uber.spv")])
                .args(["-o", &format!("{n}.theirs")])
        })
    }

    /// As [`beside_spirv_opt`](Self::beside_spirv_opt), and beside the same work without validation.
    fn beside_unvalidated(&self, rounds: u32, ours: &dyn Fn(bool) -> Result<()>) -> Result<Row> {
        let [own, unvalidated, its] =
            cpu_times([&|| ours(false), &|| ours(true), &|| self.by_spirv_opt()])?;
        let side = |time| Side::judged(self.bench, time / rounds, &self.outputs("ours"));
        let theirs = Side::unjudged(self.bench, its, &self.outputs("theirs"))?;
        let peers =
            vec![("spirv-opt".into(), theirs), ("--skip-validation".into(), side(unvalidated)?)];
        Ok(Row { ours: side(own)?, peers })
    }

    fn prepare(&self, skips_validation: bool) -> Result<spvld::Prepared> {
        let mut options = spvld::Options::default();
        (options.optimise, options.skip_validation) = (true, skips_validation);
        let uber = spvld::Input::new("uber.spv", fs::read(self.file("uber.spv"))?)?;
        Ok(spvld::prepare(&[uber], &options)?)
    }

    fn repeat_variants(&self, prepared: &spvld::Prepared) -> Result<()> {
        let mut all = (0..REPEATS).flat_map(|_| &self.variants);
        all.try_for_each(|specs| variant(prepared, specs).map(|bytes| _ = black_box(bytes)))
    }

    /// The three times of `variants.py`.
    fn in_python(&self) -> Result<[Side; 3]> {
        let python = Process::new(self.bench.path(super::PYTHON).join("bin/python"));
        let script = python.args(["-c", include_str!("variants.py"), &self.file("")]);
        let printed = self.bench.run(script)?;
        let mut times = printed.split_whitespace();
        let mut side = || {
            let time = Duration::from_secs_f64(times.next().unwrap_or_default().parse()?);
            Side::judged(self.bench, time, &self.outputs("ours"))
        };
        Ok([side()?, side()?, side()?])
    }

    /// `ours` does the work of so many `rounds` of all variants.
    fn beside_spirv_opt(&self, rounds: u32, ours: &dyn Fn() -> Result<()>) -> Result<Row> {
        let [own, its] = cpu_times([ours, &|| self.by_spirv_opt()])?;
        Ok(Row {
            ours: Side::judged(self.bench, own / rounds, &self.outputs("ours"))?,
            peers: vec![(
                "spirv-opt".into(),
                Side::unjudged(self.bench, its, &self.outputs("theirs"))?,
            )],
        })
    }
}

fn variant(prepared: &spvld::Prepared, specs: &Specs) -> Result<Vec<u8>> {
    Ok(prepared.specialise(specs.iter().map(|(id, value)| (id, value)))?.to_bytes())
}

fn flags(specs: &Specs) -> Vec<String> {
    specs.iter().flat_map(|(id, value)| ["--spec".into(), format!("{id}={value}")]).collect()
}

fn write_jobs(bench: &Bench, variants: &[Specs]) -> Result<()> {
    let line = |(n, specs)| format!("uber.spv -O {} -o {n}.ours\n", flags(specs).join(" "));
    bench.write("jobs", variants.iter().enumerate().map(line).collect::<String>())
}

pub fn by_spec(bench: &Bench, folder: &Path) -> Result<Row> {
    let work = Workload::open(bench, folder)?;
    let link = bench.spvld().args([&work.file("uber.spv"), "-O"]);
    work.beside_unvalidated(1, &|skips| {
        let link = link.clone().args(skips.then_some("--skip-validation"));
        work.run_each(|n, specs| link.clone().args(flags(specs)).args(["-o", &format!("{n}.ours")]))
    })
}

pub fn by_functions(bench: &Bench, folder: &Path) -> Result<Row> {
    let work = Workload::open(bench, folder)?;
    let imports = format!("@{}", work.file("imports.rsp"));
    let link = bench.spvld().args([&work.file("hooks.spv"), &imports, "-O"]);
    work.beside_spirv_opt(1, &|| {
        work.run_each(|n, _| {
            let features = work.file(&format!("{n}.features.spv"));
            link.clone().args([&features, "-o", &format!("{n}.ours")])
        })
    })
}

pub fn prepared(bench: &Bench, folder: &Path) -> Result<Row> {
    let work = Workload::open(bench, folder)?;
    let prepared = [work.prepare(false)?, work.prepare(true)?];
    for (specs, output) in work.variants.iter().zip(work.outputs("ours")) {
        bench.write(&output, variant(&prepared[0], specs)?)?;
    }
    work.beside_unvalidated(REPEATS, &|skips| work.repeat_variants(&prepared[usize::from(skips)]))
}

pub fn in_python(bench: &Bench, folder: &Path) -> Result<Row> {
    let work = Workload::open(bench, folder)?;
    let ([ours, ..], prepared) = (work.in_python()?, work.prepare(false)?);
    let [rust] = cpu_times([&|| work.repeat_variants(&prepared)])?;
    let rust = Side::unjudged(bench, rust / REPEATS, &work.outputs("ours"))?;
    Ok(Row { ours, peers: vec![("Rust".into(), rust)] })
}

pub fn on_python_threads(bench: &Bench, folder: &Path) -> Result<Row> {
    let [_, one, two] = Workload::open(bench, folder)?.in_python()?;
    Ok(Row { ours: two, peers: vec![("one thread".into(), one)] })
}

/// Each further variant has the first half of one's values, and the second half of another's.
pub fn batch_job(bench: &Bench, folder: &Path) -> Result<Row> {
    let work = Workload::open(bench, folder)?;
    let (count, half) = (work.variants.len(), work.variants[0].len() / 2);
    let crossed = (0..count * count).map(|at| {
        let [first, second] = [at, at + at / count].map(|at| &work.variants[at % count]);
        [&first[..half], &second[half..]].concat()
    });
    let mut seen = BTreeSet::new();
    let all: Vec<Specs> = crossed.filter(|own| seen.insert(own.clone())).take(BATCH_JOBS).collect();
    ensure!(all.len() == BATCH_JOBS, "the variants give only {} different jobs", all.len());
    bench.write("uber.spv", fs::read(work.file("uber.spv"))?)?;
    write_jobs(bench, &all)?;
    let batch = bench.spvld().args(["batch", "jobs"]);
    work.beside_spirv_opt((BATCH_JOBS / count) as u32, &|| bench.run_quietly(&batch))
}

pub fn from_source(bench: &Bench, folder: &Path) -> Result<Row> {
    let work = Workload::open(bench, folder)?;
    write_jobs(bench, &work.variants)?;
    let glslang = bench.tool("glslang").args(["-V", "--target-env", "vulkan1.2"]);
    let ours = || {
        bench.run_quietly(&glslang.clone().args([&work.file("uber.frag"), "-o", "uber.spv"]))?;
        bench.run_quietly(&bench.spvld().args(["batch", "jobs"]))
    };
    let theirs = || {
        for (n, output) in work.outputs("theirs").iter().enumerate() {
            let defines = fs::read_to_string(work.file(&format!("{n}.defines")))?;
            let compile = glslang.clone().args(defines.split_whitespace());
            bench.run_quietly(&compile.args([&work.file("mono.frag"), "-o", "whole.spv"]))?;
            bench.run_quietly(&bench.tool("spirv-opt").args(["-O", "whole.spv", "-o", output]))?;
        }
        Ok(())
    };
    let [own, its] = cpu_times([&ours, &theirs])?;
    Ok(Row {
        ours: Side::judged(bench, own, &work.outputs("ours"))?,
        peers: vec![(
            "glslang and spirv-opt".into(),
            Side::unjudged(bench, its, &work.outputs("theirs"))?,
        )],
    })
}

/// The time that the driver takes for each variant. Each is compiled once, since drivers have caches.
pub fn pipelines(bench: &Bench, folder: &Path) -> Result<Row> {
    let work = Workload::open(bench, folder)?;
    bench.write("uber.spv", fs::read(work.file("uber.spv"))?)?;
    write_jobs(bench, &work.variants)?;
    bench.run_quietly(&bench.spvld().args(["batch", "jobs"]))?;
    work.by_spirv_opt()?;
    let stage = Stage::new(bench, "uber.spv")?;
    // The first pipeline also starts the driver's compiler.
    stage.time(bench, "uber.spv", &[])?;
    let open = vec!["uber.spv".to_owned(); work.variants.len()];
    let (sides, mut times) =
        ([work.outputs("ours"), work.outputs("theirs"), open], [Duration::ZERO; 3]);
    for (n, specs) in work.variants.iter().enumerate() {
        let number = |value: &str| value.parse().or_else(|_| value.parse::<bool>().map(u32::from));
        let pair = |(id, value): &(String, String)| Ok((id.parse()?, number(value)?));
        let constants = specs.iter().map(pair).collect::<Result<Vec<_>>>()?;
        for side in (n..n + sides.len()).map(|turn| turn % sides.len()) {
            times[side] += stage.time(bench, &sides[side][n], &constants)?;
        }
    }
    let peer = |name: &str, side: usize| -> Result<_> {
        let name = format!("{name}, on {}", stage.device.name());
        Ok((name, Side::unjudged(bench, times[side], &sides[side])?))
    };
    Ok(Row {
        ours: Side::judged(bench, times[0], &sides[0])?,
        peers: vec![peer("spirv-opt's variant", 1)?, peer("VkSpecializationInfo", 2)?],
    })
}
