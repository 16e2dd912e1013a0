//! Each way to make variants faster gives the bytes of single links.

use std::collections::HashMap;
use std::thread;

use spvld::{Cache, Input, Linked, Options, SpecEntry};

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        a_prepared_program_lists_its_constants: Glslang,
        a_prepared_program_gives_the_words_of_links_on_any_thread: Glslang,
        a_prepared_program_gives_the_words_of_splits: Glslang,
        raw_bytes_give_the_words_of_text: Glslang,
        raw_bytes_reach_the_driver_bit_for_bit: Glslang SpirvTools Lavapipe,
        equal_affecting_constants_give_equal_words: Glslang,
        callers_of_one_library_reuse_its_functions: Glslang,
        a_batch_gives_the_bytes_and_messages_of_single_links: Glslang,
        a_prepared_shader_serves_the_options_that_it_was_packed_with: Glslang SpirvTools,
        a_library_carries_a_prepared_shader: Glslang SpirvTools Lavapipe,
    ]
}

const LIBRARY: &str = "#version 460
    layout(constant_id = 1) const int LIGHTS = 4;
    layout(constant_id = 2) const float GAIN = 0.5;
    uint light(uint x, int i) { if (x == 0) return 0; return x + i; }
    uint lit(uint x) {
        uint sum = 0;
        for (int i = 0; i < LIGHTS; i++) sum += light(x, i);
        return uint(float(sum) * GAIN);
    }";

const CALLER: &str = "#version 460
    layout(constant_id = 0) const bool SHADOWS = true;
    layout(binding = 0) buffer Data { uint x; };
    uint lit(uint x) { return 0; }
    void main() { if (SHADOWS) x = lit(x) + 0; else x += 1; }";

const LINK: &str = "0.comp.spv lib.comp.spv --import lit";

type Specs = [(String, String); 3];

/// With the library, and callers that add their own number to its result.
fn program() -> Scratch {
    let scratch = Scratch::new();
    scratch.glsl("lib.comp", &["--no-link"], LIBRARY);
    for n in 0..3 {
        scratch.glsl(&format!("{n}.comp"), &[], &CALLER.replace("+ 0", &format!("+ {n}")));
    }
    scratch
}

fn inputs(scratch: &Scratch, caller: u32) -> [Input; 2] {
    let names = [format!("{caller}.comp.spv"), "lib.comp.spv".into()];
    names.map(|name| Input::new(&name, scratch.read(&name)).unwrap())
}

fn options(optimise: bool, specs: &[(String, String)]) -> Options {
    let mut options = Options::default();
    (options.optimise, options.specs, options.imports) =
        (optimise, specs.into(), vec!["lit".into()]);
    options
}

/// The constants are in the order of their ids.
fn variants() -> Vec<Specs> {
    let pair = |name: &str, value: u32| (name.to_owned(), value.to_string());
    (0..12)
        .map(|n| [pair("SHADOWS", n % 2), pair("1", n / 2 % 3), pair("GAIN", n / 6 + 1)])
        .collect()
}

fn flags(specs: &Specs) -> String {
    specs.iter().map(|(key, value)| format!(" --spec {key}={value}")).collect()
}

fn a_prepared_program_lists_its_constants() {
    let prepared = spvld::prepare(&inputs(&program(), 0), &options(true, &[])).unwrap();
    let show = |own: &spvld::SpecConstant| {
        format!("{} {} {} {}", own.id, own.name.as_ref().unwrap(), own.ty, own.default)
    };
    let mut listed: Vec<_> = prepared.constants().iter().map(show).collect();
    listed.sort();
    assert_eq!(listed, ["0 SHADOWS bool true", "1 LIGHTS i32 4", "2 GAIN f32 0.5"]);
    let error = prepared.specialise([("LIGHTS", "many")]).unwrap_err();
    assert!(error.to_string().contains("`LIGHTS`"), "{error}");
}

fn a_prepared_program_gives_the_words_of_links_on_any_thread() {
    let inputs = inputs(&program(), 0);
    for optimise in [false, true] {
        let prepared = spvld::prepare(&inputs, &options(optimise, &[])).unwrap();
        thread::scope(|scope| {
            for specs in variants() {
                let (prepared, inputs) = (&prepared, &inputs);
                scope.spawn(move || {
                    for given in (0..=specs.len()).map(|count| &specs[..count]) {
                        let linked = spvld::link(inputs, &options(optimise, given)).unwrap();
                        let variant = prepared.specialise(given.to_vec()).unwrap();
                        assert!(variant.to_words() == linked.to_words(), "{given:?}");
                    }
                });
            }
        });
    }
}

fn equal_affecting_constants_give_equal_words() {
    let prepared = spvld::prepare(&inputs(&program(), 0), &options(true, &[])).unwrap();
    let mut by_key = HashMap::new();
    for specs in variants() {
        let variant = prepared.specialise(specs.clone()).unwrap();
        let ids = variant.affecting_constants();
        let key: Vec<_> = ids.into_iter().map(|id| specs[id as usize].clone()).collect();
        assert!(*by_key.entry(key).or_insert(variant.to_words()) == variant.to_words());
    }
    // Six with shadows, and one without.
    assert_eq!(by_key.len(), 7);
}

fn callers_of_one_library_reuse_its_functions() {
    let (scratch, cache) = (program(), Cache::new());
    let mut reuses = Vec::new();
    for (caller, specs) in (0..3).zip(variants().into_iter().skip(3)) {
        let (inputs, mut options) = (inputs(&scratch, caller), options(true, &specs));
        let words = |options: &Options| spvld::link(&inputs, options).map(|l: Linked| l.to_words());
        let alone = words(&options).unwrap();
        options.cache = Some(cache.clone());
        assert!(words(&options).unwrap() == alone);
        reuses.push(cache.reuses());
    }
    assert_eq!(reuses, [0, 1, 2]);
}

fn a_batch_gives_the_bytes_and_messages_of_single_links() {
    let scratch = program();
    let mut jobs = Vec::new();
    for (specs, way) in variants().iter().zip(["-O", "-O", "", "-O --strip-debug"].iter().cycle()) {
        for caller in ["0.comp", "1.comp"] {
            let link = LINK.replace("0.comp", caller);
            jobs.push(format!("spvld {link} {way}{} -o out/{}", flags(specs), jobs.len()));
        }
    }
    scratch.write("jobs", jobs.join("\n"));
    scratch.sh("mkdir out; sh -e jobs; mv out single").ok();
    for threads in [1, 5] {
        scratch
            .sh(&format!("mkdir out; spvld batch jobs -j{threads}; diff -r out single; rm -r out"))
            .ok();
    }

    let job = |spec: &str, output: &str| format!("{LINK} -O --spec {spec} -o {output}\n");
    scratch.write("jobs", job("LIGHTS=x", "a") + &job("LIGHTS=1", "b") + &job("LIGHT=1", "c"));
    let said = scratch.sh("spvld batch jobs").exits(1).says(&["jobs:1: error", "jobs:3: error"]);
    assert!(!said.stderr.contains("jobs:2") && scratch.path("b").exists());
}

/// Before SPIR-V 1.4 too, where an entry point cannot list the resources that it keeps.
fn a_prepared_shader_serves_the_options_that_it_was_packed_with() {
    let scratch = Scratch::new();
    let vertex = "#version 460
        layout(constant_id = 0) const bool FOG = false;
        layout(binding = 0) uniform Fog { float density; } fog;
        layout(binding = 1) uniform Idle { float never; } idle;
        layout(location = 0) out float haze;
        void main() { haze = FOG ? fog.density : 1.0; if (false) haze = idle.never; }";
    let fragment = "#version 460
        layout(binding = 2) uniform Tint { vec4 colour; } tint;
        layout(location = 0) in float haze;
        layout(location = 0) out vec4 colour;
        void main() { colour = tint.colour * haze; }";
    for env in ["vulkan1.0", "vulkan1.3"] {
        scratch.glsl("a.vert", &["--target-env", env], vertex);
        scratch.glsl("a.frag", &["--target-env", env], fragment);
        for flags in [
            "--keep-bindings",
            "--bind fog=1:4 --bind idle=2:0",
            "--pipeline",
            "--pipeline --keep-bindings --assign-bindings",
        ] {
            scratch
                .sh(&format!("spvld pack a.vert.spv a.frag.spv --prepare {flags} -o a.spvlib"))
                .ok();
            let link = format!("spvld a.spvlib -O --spec FOG=false {flags} -v --reflect");
            scratch.sh(&format!("{link} prepared.json")).ok().says(&["using the prepared shader"]);
            crate::support::spirv::validate(&scratch.path("out.spv"), env);
            scratch.sh(&format!("{link} portable.json --no-precompiled")).ok();
            let bindings = |name| {
                serde_json::from_slice::<serde_json::Value>(&scratch.read(name)).unwrap()["bindings"].clone()
            };
            assert_eq!(bindings("prepared.json"), bindings("portable.json"), "{env} {flags}");
            scratch
                .sh("spvld a.spvlib -O -v --bind fog=3:3")
                .ok()
                .says(&["using the portable code"]);
        }
    }
}

fn a_library_carries_a_prepared_shader() {
    let scratch = program();
    scratch
        .sh(&format!("spvld {LINK} -o uber.spv; spvld pack uber.spv --prepare -o uber.spvlib"))
        .ok();
    let specs = "--spec LIGHTS=3 --spec GAIN=2";
    let said = scratch.sh(&format!("spvld uber.spvlib -O {specs} -v --time --fatal-warnings")).ok();
    assert!(!said.says(&["using the prepared shader", "ids 0 1 2"]).stderr.contains("inline"));
    assert_eq!(scratch.dispatch("out.spv", &[10]), [66]);
    for flags in ["", "-O --keep-bindings", "-O --no-precompiled", "-O --rename-entry main=other"] {
        let both = format!(
            "spvld uber.spvlib {flags} {specs} -v; spvld uber.spv {flags} {specs} -o plain"
        );
        scratch.sh(&format!("{both}; cmp out.spv plain")).ok().says(&["using the portable code"]);
    }
}

fn a_prepared_program_gives_the_words_of_splits() {
    let (inputs, specs) = (inputs(&program(), 0), &variants()[5]);
    let words = |all: Vec<Linked>| all.iter().map(Linked::to_words).collect::<Vec<_>>();
    for is_pipeline in [false, true] {
        let [mut open, mut fixed] = [options(true, &[]), options(true, specs)];
        (open.pipeline, fixed.pipeline) = (is_pipeline, is_pipeline);
        let split = spvld::prepare(&inputs, &open).unwrap().split(specs.clone()).unwrap();
        assert_eq!(words(split), words(spvld::split(&inputs, &fixed).unwrap()));
    }
}

const WIDTHS: &str = "#version 460
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(constant_id = 0) const bool ON = false;
    layout(constant_id = 1) const int8_t TINY = int8_t(1);
    layout(constant_id = 2) const int16_t SHORT = 1s;
    layout(constant_id = 3) const float REAL = 1.0;
    layout(constant_id = 4) const int64_t LONG = 1l;
    layout(binding = 0) buffer Data { int words[]; };
    void main() {
        words[0] = int(ON); words[1] = TINY; words[2] = SHORT; words[3] = floatBitsToInt(REAL);
        words[4] = int(LONG >> 32);
    }";

/// The values follow each other without padding, so most are not aligned.
fn raw_specs(values: &[&[u8]]) -> Vec<(String, String)> {
    let entry = |(id, value): (u32, &&[u8])| {
        let offset = values[..id as usize].concat().len() as u32;
        SpecEntry { id, offset, size: value.len() }
    };
    let entries: Vec<_> = (0..).zip(values).map(entry).collect();
    spvld::specs_from_bytes(&entries, &values.concat()).unwrap()
}

fn widths(scratch: &Scratch) -> spvld::Prepared {
    scratch.glsl("widths.comp", &[], WIDTHS);
    let mut options = Options::default();
    options.optimise = true;
    let input = Input::new("widths", scratch.read("widths.comp.spv")).unwrap();
    spvld::prepare(&[input], &options).unwrap()
}

fn raw_bytes_give_the_words_of_text() {
    let prepared = widths(&Scratch::new());
    let (short, real, long) =
        ((-300_i16).to_ne_bytes(), 1.5_f32.to_ne_bytes(), (-9_i64).to_ne_bytes());
    let text = prepared.specialise((0..).zip(["true", "-2", "-300", "1.5", "-9"])).unwrap();
    for on in [&[1][..], &1_u32.to_ne_bytes(), &256_u32.to_ne_bytes()] {
        let raw = prepared.specialise(raw_specs(&[on, &[0xFE], &short, &real, &long])).unwrap();
        assert_eq!(raw.to_words(), text.to_words());
    }
    for wrong in [&[&[0; 8][..]][..], &[&[0], &[0; 4]], &[&[0], &[0], &[0]]] {
        let error = prepared.specialise(raw_specs(wrong)).err().unwrap().to_string();
        assert!(error.contains("is no value for") && error.contains("as many bytes"), "{error}");
    }
    for (offset, size, words) in
        [(1, 4, "ends after"), (u32::MAX, 8, "ends after"), (0, 3, "has 3")]
    {
        let error =
            spvld::specs_from_bytes(&[SpecEntry { id: 7, offset, size }], &[0; 4]).unwrap_err();
        assert!(error.to_string().contains(&format!("constant 7 {words}")), "{error}");
    }
}

fn raw_bytes_reach_the_driver_bit_for_bit() {
    const NAN: u32 = 0x7FC1_2345;
    let scratch = Scratch::new();
    let (short, long) = ((-300_i16).to_ne_bytes(), (7_i64 << 32).to_ne_bytes());
    let specs = raw_specs(&[&1_u32.to_ne_bytes(), &[0xFE], &short, &NAN.to_ne_bytes(), &long]);
    scratch.write("out.spv", widths(&scratch).specialise(specs).unwrap().to_bytes());
    let expected = [1, -2, -300, NAN.cast_signed(), 7].map(i32::cast_unsigned);
    assert_eq!(scratch.dispatch("out.spv", &[0; 5]), expected);
}
