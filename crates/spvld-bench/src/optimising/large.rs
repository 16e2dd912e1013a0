//! Generated shaders, whose functions have loops, branches, early returns, structs and shared helpers.

use anyhow::Result;

use super::{Row, Side, cpu_times};
use crate::bench::Bench;
use crate::table::size;

const LAYERS_IN_A_MEGABYTE: u32 = 640;
const CALLERS: u32 = 200;

const BLOCK: &str = "layout(binding = 0) buffer Data { vec4 data[]; };\n";

fn layers(count: u32) -> String {
    let helpers = "struct Hit { vec3 point; float weight; };
        float noise(vec3 p) { return fract(sin(dot(p, vec3(12.9, 78.2, 37.7))) * 437.5); }
        void blend(inout Hit hit, vec3 point, float weight) {
            hit.point = mix(hit.point, point, weight);
            hit.weight += weight;
        }\n";
    let layer = |at| {
        format!(
            "vec3 layer{at}(vec3 p, int steps) {{
                Hit hit = Hit(p * {at}.5, 0.0);
                for (int i = 0; i < steps; i++) {{
                    float weight = noise(hit.point + vec3(i));
                    if (weight < 0.01) return p;
                    if (weight > 0.5) blend(hit, p.yzx, weight);
                    else hit.point.xy += p.zx * weight;
                }}
                return hit.point / (1.0 + hit.weight);
            }}\n"
        )
    };
    helpers.to_owned() + &(0..count).map(layer).collect::<String>()
}

fn calls(count: u32) -> String {
    (0..count).map(|at| format!("colour += layer{at}(colour, steps);\n")).collect()
}

fn compile(bench: &Bench, name: &str, flags: &[&str], source: &str) -> Result<String> {
    let (file, module) = (format!("{name}.comp"), format!("{name}.spv"));
    bench.write(&file, format!("#version 460\n{source}"))?;
    let glslang = bench.tool("glslang").args(["--target-env", "vulkan1.2", &file, "-o", &module]);
    bench.run(glslang.args(flags)).map(|_| module)
}

fn shader(bench: &Bench, megabytes: u32) -> Result<String> {
    let count = megabytes * LAYERS_IN_A_MEGABYTE;
    let start = "vec3 colour = data[0].xyz; int steps = int(data[0].w);";
    let main = format!("void main() {{ {start}\n{} data[1].xyz = colour; }}", calls(count));
    compile(bench, &format!("large{megabytes}"), &[], &format!("{BLOCK}{}{main}", layers(count)))
}

pub fn beside_peer(bench: &Bench) -> Result<Row> {
    let module = shader(bench, 1)?;
    let ours = bench.spvld().args(["-O", &module, "-o", "ours"]);
    let theirs = bench.tool("spirv-opt").args(["-O", &module, "-o", "theirs"]);
    let [own, its] = cpu_times([&|| bench.run_quietly(&ours), &|| bench.run_quietly(&theirs)])?;
    let peer = format!("spirv-opt, on {}", size(bench.size(&[module])?));
    Ok(Row {
        ours: Side::judged(bench, own, &["ours".into()])?,
        peers: vec![(peer, Side::unjudged(bench, its, &["theirs".into()])?)],
    })
}

pub fn growth(bench: &Bench) -> Result<Row> {
    let large = bench.spvld().args(["-O", &shader(bench, 10)?, "-o", "large"]);
    let small = bench.spvld().args(["-O", &shader(bench, 1)?, "-o", "small"]);
    let [own, its] = cpu_times([&|| bench.run_quietly(&large), &|| bench.run_quietly(&small)])?;
    let [most, least] = [size(bench.peak_memory(&large)?), size(bench.peak_memory(&small)?)];
    // spirv-val takes many minutes over one function of this size.
    Ok(Row {
        ours: Side::unjudged(bench, own, &["large".into()])?,
        peers: vec![(
            format!("a megabyte, in {least} of memory against {most}"),
            Side::judged(bench, its, &["small".into()])?,
        )],
    })
}

/// Different callers of one library, in a batch that may reuse its functions and in one that may not.
pub fn callers(bench: &Bench) -> Result<Row> {
    let signature = "vec3 shade(vec3 colour, int steps)";
    let shade = format!("{}{signature} {{ {} return colour; }}", layers(30), calls(30));
    let library = std::fs::read(bench.path(&compile(bench, "shade", &["--no-link"], &shade)?))?;
    let (mut shared, mut apart) = (String::new(), String::new());
    for n in 0..CALLERS {
        let main = format!("void main() {{ data[{n}].xyz = shade(data[0].xyz, int(data[1].w)); }}");
        let source = format!("{BLOCK}{signature} {{ return colour; }}\n{main}");
        let caller = compile(bench, &format!("caller{n}"), &[], &source)?;
        bench.write(&format!("shade{n}.spv"), &library)?;
        shared += &format!("{caller} shade.spv --import shade -O -o {n}.shared\n");
        apart += &format!("{caller} shade{n}.spv --import shade -O -o {n}.apart\n");
    }
    bench.write("shared", shared)?;
    bench.write("apart", apart)?;
    let batch = |jobs| bench.run_quietly(&bench.spvld().args(["batch", jobs]));
    let [own, its] = cpu_times([&|| batch("shared"), &|| batch("apart")])?;
    let outputs = |side| (0..CALLERS).map(|n| format!("{n}.{side}")).collect::<Vec<_>>();
    Ok(Row {
        ours: Side::judged(bench, own, &outputs("shared"))?,
        peers: vec![(
            "a copy of the library for each".into(),
            Side::unjudged(bench, its, &outputs("apart"))?,
        )],
    })
}
