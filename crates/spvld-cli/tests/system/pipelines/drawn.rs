//! A pipeline links in silence, stays valid, and draws the same with `--pipeline -O` as without.
//!
//! In `tests/fixtures/pipelines`, the files of one name are a pipeline. Each variable there that is
//! called `dead...` must go, and each called `kept...` must stay. `SPVLD_SHADERS=FOLDER` adds a test
//! for each set of files `NAME.STAGE.spv` below that folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::alone::{fixtures, outside_shaders};
use crate::support::compare::{Constants, Verdict, compare_pipelines};
use crate::support::harness::inconclusive;
use crate::support::{Run, Scratch, Test, Tool, linker, spirv};

const ENV: &str = "vulkan1.3";
const NEEDS: [Tool; 3] = [Tool::Glslang, Tool::SpirvTools, Tool::Lavapipe];
const STAGES: [&str; 7] = ["vert", "tesc", "tese", "geom", "task", "mesh", "frag"];

pub fn tests() -> Vec<Test> {
    let mut tests = tests![
        comparison_sees_a_change_in_each_stage: Glslang SpirvTools Lavapipe,
        constants_decide_what_is_passed_on: Glslang SpirvTools Lavapipe,
        kept_bindings_stay_in_one_module_too: Glslang SpirvTools,
        prepared_pipeline_gives_the_bytes_of_a_link: Glslang,
        batches_and_prepared_libraries_give_the_files_of_a_link: Glslang,
    ];
    for name in pipelines(fixtures("pipelines").into_values()).into_keys() {
        let name = name.file_name().unwrap().display().to_string();
        tests.push(Test::new(format!("pipelines::drawn::{name}"), &NEEDS, move || fixture(&name)));
    }
    for (name, stages) in pipelines(outside_shaders().iter().map(|path| path.with_extension(""))) {
        let stages: Vec<PathBuf> =
            stages.iter().map(|stage| stage.with_added_extension("spv")).collect();
        let name = format!("pipelines::drawn::outside::{}", name.display());
        tests.push(Test::new(name, &NEEDS, move || outside(&stages)));
    }
    tests
}

/// Groups files `NAME.STAGE` by name. A pipeline has a first stage and another.
fn pipelines(files: impl Iterator<Item = PathBuf>) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let is = |file: &Path, stages: &[&str]| {
        stages.iter().any(|stage| file.extension() == Some(stage.as_ref()))
    };
    let mut all = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
    for file in files.filter(|file| is(file, &STAGES)) {
        all.entry(file.with_extension("")).or_default().push(file);
    }
    all.retain(|_, stages| {
        stages.len() > 1 && stages.iter().any(|file| is(file, &["vert", "mesh"]))
    });
    all
}

/// Compiles a fixture's stages, after `change` has had each file's name and source.
fn compile(
    scratch: &Scratch,
    name: &str,
    flags: &[&str],
    change: impl Fn(&str, String) -> String,
) -> Vec<PathBuf> {
    let own =
        fixtures("pipelines").into_iter().filter(|(file, _)| file.starts_with(&format!("{name}.")));
    let compile = |(file, path): (String, PathBuf)| {
        scratch.glsl(&file, flags, &change(&file, fs::read_to_string(path).unwrap()))
    };
    own.map(compile).collect()
}

/// Links in silence to `output`, or into the folder of that name if it has no extension.
#[track_caller]
fn link(stages: &[PathBuf], flags: &[&str], output: &Path) -> Vec<PathBuf> {
    let is_split = output.extension().is_none();
    let mut command = linker();
    command.arg("--pipeline").args(stages).args(flags).arg(if is_split { "--split" } else { "-o" });
    assert_eq!(command.arg(output).run().ok().stderr, "");
    let modules = match is_split {
        true => fs::read_dir(output).unwrap().map(|entry| entry.unwrap().path()).collect(),
        false => vec![output.to_owned()],
    };
    modules.iter().for_each(|module| spirv::validate(module, ENV));
    modules
}

fn draw_both(first: &[PathBuf], second: &[PathBuf], constants: &Constants) -> Verdict {
    let [first, second] =
        [first, second].map(|build| Vec::from_iter(build.iter().map(PathBuf::as_path)));
    compare_pipelines(&first, &second, constants)
}

/// The names of the global variables that start so, each with its location.
fn variables(modules: &[PathBuf], start: &str) -> BTreeSet<(String, Option<String>)> {
    let mut found = BTreeSet::new();
    for text in modules.iter().map(|module| spirv::disassemble(module)) {
        let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
        for line in &lines {
            let ["OpName", id, name] = line[..] else { continue };
            let location =
                lines.iter().find(|line| line.starts_with(&["OpDecorate", id, "Location"]));
            let name = name.trim_matches('"');
            found.extend(
                name.starts_with(start)
                    .then(|| (name.to_owned(), location.map(|line| line[3].to_owned()))),
            );
        }
    }
    found
}

fn fixture(name: &str) {
    let oldest = if name == "tiles" { "spirv1.4" } else { "vulkan1.0" };
    for flags in [["--target-env", oldest, "-V"], ["--target-env", ENV, "-gVS"]] {
        let scratch = Scratch::new();
        let stages = compile(&scratch, name, &flags, |_, source| source);
        let plain = link(&stages, &[], &scratch.path("plain.spv"));
        assert_eq!(variables(&plain, "dead"), variables(&stages, "dead"));
        let builds =
            ["parts", "whole.spv"].map(|output| link(&stages, &["-O"], &scratch.path(output)));
        assert_eq!(builds[0].len(), stages.len());
        for build in &builds {
            assert_eq!(variables(build, "dead"), BTreeSet::new(), "{flags:?}");
            assert_eq!(variables(build, "kept"), variables(&stages, "kept"), "{flags:?}");
            // Nothing here can enable transform feedback on a device.
            if name != "captured" {
                assert_eq!(
                    draw_both(&stages, build, &Constants::new()),
                    Verdict::Same,
                    "{flags:?}"
                );
            }
        }
        // What is left must fit together too.
        link(&builds[0], &[], &scratch.path("again.spv"));
    }
}

fn outside(stages: &[PathBuf]) {
    let scratch = Scratch::new();
    let said =
        linker().arg("--pipeline").args(stages).arg("-o").arg(scratch.path("plain.spv")).run();
    assert_eq!(said.ok().stderr, "");
    if !stages.iter().all(|stage| spirv::is_valid(stage, ENV)) {
        inconclusive(format!("it links, and a stage is not valid for {ENV}"));
    }
    spirv::validate(&scratch.path("plain.spv"), ENV);
    link(stages, &["-O"], &scratch.path("whole.spv"));
    let parts = link(stages, &["-O"], &scratch.path("parts"));
    link(&parts, &[], &scratch.path("again.spv"));
    match draw_both(stages, &parts, &Constants::new()) {
        Verdict::NoEvidence(why) => inconclusive(format!("it links, and {why}")),
        verdict => assert_eq!(verdict, Verdict::Same),
    }
}

fn comparison_sees_a_change_in_each_stage() {
    let changes = [
        ("tessellated", "tesc", "+ 1) % 3", "+ 2) % 3"),
        ("tessellated", "tese", "w.y * w.y", "w.y"),
        ("geometry", "geom", "deadOpacity = 0.5", "deadOpacity = 0.6"),
        ("tiles", "task", "2 * gl_WorkGroupID.y", "gl_WorkGroupID.y"),
        ("tiles", "mesh", "1 + at;", "2 + at;"),
    ];
    for (name, stage, from, to) in changes {
        let (scratches, flags) = ([Scratch::new(), Scratch::new()], ["--target-env", ENV]);
        let change = |file: &str, source: String| {
            if file.ends_with(stage) { source.replace(from, to) } else { source }
        };
        let before = compile(&scratches[0], name, &flags, |_, source| source);
        let verdict =
            draw_both(&before, &compile(&scratches[1], name, &flags, change), &Constants::new());
        assert!(matches!(verdict, Verdict::Different(_)), "{stage}: {verdict:?}");
    }
}

fn with_switchable_fog() -> (Scratch, [PathBuf; 2]) {
    let scratch = Scratch::new();
    let vertex = "layout(constant_id = 1) const float GAIN = 1;  layout(binding = 0) uniform Fog { float density; } fog;
        layout(location = 0) in vec4 position;  layout(location = 0) out float fogAmount;
        layout(location = 1) out float gain;  layout(location = 2) out vec2 where;";
    let body = "gl_Position = vec4(position.xy, 0.5, 1);  fogAmount = fog.density;  gain = GAIN;  where = position.zw;";
    scratch.stage_for("vulkan1.0", "a.vert", vertex, body);
    let fragment = "layout(constant_id = 0) const bool FOG = true;  layout(location = 0) in float fogAmount;
        layout(location = 1) in float gain;  layout(location = 2) in vec2 where;  layout(location = 0) out vec4 colour;";
    scratch.stage_for(
        "vulkan1.0",
        "a.frag",
        fragment,
        "colour = where.xyxy * gain;  if (FOG) colour += fogAmount;",
    );
    let stages = ["a.vert.spv", "a.frag.spv"].map(|name| scratch.path(name));
    (scratch, stages)
}

fn constants_decide_what_is_passed_on() {
    let (scratch, stages) = with_switchable_fog();
    let constants = Constants::from([(0, 0), (1, 3_f32.to_bits())]);
    for (flags, left) in
        [(&["-O"][..], [2, 1]), (&["-O", "--spec", "FOG=false", "--spec", "GAIN=3"], [0, 0])]
    {
        let linked = link(&stages, flags, &scratch.path("out.spv"));
        assert_eq!(["fog", "gain"].map(|start| variables(&linked, start).len()), left);
        assert_eq!(draw_both(&stages, &linked, &constants), Verdict::Same);
    }
}

fn kept_bindings_stay_in_one_module_too() {
    let (scratch, stages) = with_switchable_fog();
    let linked =
        link(&stages, &["-O", "--spec", "FOG=false", "--keep-bindings"], &scratch.path("out.spv"));
    assert_eq!(Vec::from_iter(variables(&linked, "fog")), [("fog".to_owned(), None)]);
}

fn prepared_pipeline_gives_the_bytes_of_a_link() {
    let (scratch, stages) = with_switchable_fog();
    let inputs = stages.map(|path| spvld::Input::new("stage", fs::read(path).unwrap()).unwrap());
    let mut options = spvld::Options::default();
    (options.pipeline, options.optimise) = (true, true);
    let prepared = spvld::prepare(&inputs, &options).unwrap();
    assert_eq!(Vec::from_iter(prepared.constants().iter().map(|own| own.id)), [1, 0]);
    let link = "--pipeline -O a.vert.spv a.frag.spv";
    let jobs =
        format!("{link} --spec FOG=false -o false.job\n{link} --spec FOG=true -o true.job\n");
    scratch.write("jobs", jobs);
    scratch.sh("spvld batch jobs").ok();
    for value in ["false", "true"] {
        scratch.sh(&format!("spvld {link} --spec FOG={value}")).ok();
        assert!(
            prepared.specialise([("FOG", value)]).unwrap().to_bytes() == scratch.read("out.spv")
        );
        assert!(scratch.read(&format!("{value}.job")) == scratch.read("out.spv"));
    }
}

fn batches_and_prepared_libraries_give_the_files_of_a_link() {
    let (scratch, _) = with_switchable_fog();
    let stages = "a.vert.spv a.frag.spv";
    scratch.sh(&format!("spvld pack {stages} --prepare -o a.spvlib; mkdir one job lib")).ok();
    let mut links = Vec::new();
    for flags in [
        "--pipeline",
        "--pipeline --strip-debug --c-array fog",
        "--bind fog=1:2",
        "--bind fog=3:4",
        "--pipeline --assign-bindings --bind fog=1:2",
        "--assign-bindings",
        "--c-array fog",
        "--strip-debug",
    ] {
        for specs in ["FOG=false --spec GAIN=2", "FOG=true"] {
            let files = format!("-o DIR/{0} --reflect DIR/{0}.json", links.len());
            links.push(format!("-O {flags} --spec {specs} {files}"));
        }
    }
    let script = |start: &str, folder| -> String {
        links.iter().map(|link| format!("{start} {}\n", link.replace("DIR", folder))).collect()
    };
    scratch.sh(&script(&format!("spvld {stages}"), "one")).ok();
    scratch.sh(&script("spvld a.spvlib", "lib")).ok();
    scratch.write("jobs", script(stages, "job"));
    scratch.sh("spvld batch jobs").ok();
    assert_eq!(scratch.list("one").len(), 2 * links.len());
    // The last four use the prepared shader, which is one module and so may order its ids otherwise.
    scratch.sh("diff -r one job; diff -r one lib -x '1[2-5]'").ok();
}
