//! `--split`: each module is written beside its place as soon as it is linked, and then freed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use spvld::reflect::Reflection;
use spvld::{EntryPoint, Linked, Phase, Split};

use super::explain::{self, Explanation};
use super::times::Times;
use super::{Args, Job, Module};
use crate::io::names::FileNames;
use crate::io::output::{NewFolder, Outputs};
use crate::io::{inputs, places};
use crate::report::{self, Outcome, Report};

/// What is kept of one module.
struct Written {
    file: Outcome<(Outputs, Option<Reflection>)>,
    explanation: Explanation,
    phases: Vec<Phase>,
}

pub fn write(
    job: &Job,
    split: &Split,
    folder: &Path,
    may_write: impl Fn(&Path) -> Outcome,
    report: &mut Report,
    times: &mut Times,
) -> Outcome {
    let paths = name_by_entry_point(&split.entry_points(), folder, &job.args);
    let all_paths = || paths.iter().map(PathBuf::as_path);
    if job.args.outputs().next().is_some() {
        places::check_distinct(job.args.outputs().chain(all_paths()))?;
    }
    let create_folder = || {
        report::all(all_paths().map(may_write))?;
        NewFolder::create(folder)
    };
    let _folder = job.sink.writes_files().then(create_folder).transpose()?;
    let write_one = |at: usize, linked: Linked| {
        let module = Module { path: paths[at].clone(), linked };
        let (explanation, phases) =
            (Explanation::of(&module, &job.args.explain), module.linked.phases().to_vec());
        Written { file: add(job, &module), explanation, phases }
    };
    let link = || Ok(split.link_each(write_one)?);
    let (written, warnings) = inputs::while_unchanged(inputs::files(&job.sources), link)?;
    times.lap_by_phase(written.iter().flat_map(|one| &one.phases));
    let (files, explanations): (Vec<_>, Vec<_>) =
        written.into_iter().map(|one| (one.file, one.explanation)).unzip();
    explain::report(&explanations, &warnings, report);
    let (files, reflections): (Vec<_>, Vec<_>) = report::all(files)?.into_iter().unzip();
    let mut outputs = Outputs::default();
    job.add_depfile(&mut outputs, all_paths())?;
    explain::write(&job.args.explain, &explanations, &mut outputs)?;
    job.args.host.add_reflection(&mut outputs, all_paths().zip(reflections))?;
    files.into_iter().for_each(|file| outputs.append(file));
    outputs.commit()
}

fn add(job: &Job, module: &Module) -> Outcome<(Outputs, Option<Reflection>)> {
    job.ask_spirv_val(module)?;
    let (host, mut file) = (&job.args.host, Outputs::default());
    let reflection = host.reflection_of(&module.linked)?;
    let path = &*module.path;
    job.sink.add(&mut file, path, |out| host.write(&module.linked, Some(path), out))?;
    Ok((file, reflection))
}

/// `NAME.spv`, or `NAME.MODEL.spv` where stages share a name.
fn name_by_entry_point(entries: &[EntryPoint], folder: &Path, args: &Args) -> Vec<PathBuf> {
    let mut uses = HashMap::<&str, usize>::new();
    entries.iter().for_each(|entry| *uses.entry(&entry.name).or_default() += 1);
    let mut names = FileNames::default();
    let name = |entry: &EntryPoint| {
        let stem = match uses[&*entry.name] {
            1 if !args.given().pipeline => entry.name.clone(),
            _ => format!("{}.{}", entry.name, entry.model.to_string().to_lowercase()),
        };
        folder.join(names.make(&stem, args.host.extension()))
    };
    entries.iter().map(name).collect()
}
