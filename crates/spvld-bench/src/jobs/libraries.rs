//! Links against packed libraries.

use std::fs;

use anyhow::{Result, ensure};

use super::Job;
use super::links::{LIBCLC, Link, OURS, Peer, THEIRS, libclc_kernel, program};
use crate::bench::Bench;
use crate::measure::Process;
use crate::table::{Ratio, Row};

const BATCH_JOBS: u32 = 1000;

pub fn jobs() -> Vec<Job> {
    vec![
        Job { name: "packed-libclc-kernel", run: packed },
        Job { name: "packed-libclc-batch-job", run: batch },
        Job { name: "packed-ten-times-larger", run: larger },
        Job { name: "packed-precompiled-shader", run: precompiled },
    ]
}

/// The libclc kernel's link against `library`, which is packed from libclc and `more`.
fn kernel_against(bench: &Bench, library: &str, more: &[String]) -> Result<Link> {
    bench.run(bench.spvld().args(["pack", LIBCLC, "-o", library]).args(more))?;
    let mut link = libclc_kernel();
    link.inputs[1] = library.into();
    Ok(link)
}

fn packed(bench: &Bench) -> Result<Row> {
    let peer = libclc_kernel().by_spirv_link(bench);
    kernel_against(bench, "libclc.spvlib", &[])?.row_beside(bench, peer, Ratio::Faster)
}

/// Each job has a kernel file and an output of its own, as an engine's variants would.
fn batch(bench: &Bench) -> Result<Row> {
    let link = kernel_against(bench, "libclc.spvlib", &[])?;
    let (kernel, mut lines) = (fs::read(&link.inputs[0])?, String::new());
    for job in 0..BATCH_JOBS {
        bench.write(&format!("batch/{job}.spv"), &kernel)?;
        lines += &format!("batch/{job}.spv libclc.spvlib -o batch/{job}.out\n");
    }
    bench.write("jobs", lines)?;
    let Peer { name, process, side } = libclc_kernel().by_spirv_link(bench);
    let [ours, theirs] = bench.measure([bench.spvld().args(["batch", "jobs"]), process])?;
    let output = |job| fs::read(bench.path(&format!("batch/{job}.out")));
    for job in 1..BATCH_JOBS {
        ensure!(output(job)? == output(0)?, "job {job} wrote another module than the first");
    }
    Ok(Row {
        ours: bench.judged(ours.per(BATCH_JOBS), "batch/0.out")?,
        peer: (name, side(bench, theirs, THEIRS)?),
        ratio: Ratio::Faster,
        copy: None,
        input_bytes: bench.size(&link.inputs)?,
    })
}

/// libclc, and nine times its size in modules that the kernel does not reach.
fn larger(bench: &Bench) -> Result<Row> {
    let module_size = crate::workload::module(1, 3).len() as u64;
    let count = (9 * bench.size(&[LIBCLC])?).div_ceil(module_size) as u32;
    let with_kernel = program(bench, count + 1)?.inputs;
    let large = kernel_against(bench, "large.spvlib", &with_kernel[1..])?;
    let small = kernel_against(bench, "libclc.spvlib", &[])?.by_spvld(bench, "packed libclc");
    large.row_beside(bench, small, Ratio::AsLong)
}

/// A shader that calls 20 of a library's 200 functions: precompiled, or optimised after the link.
fn precompiled(bench: &Bench) -> Result<Row> {
    let called: Vec<_> = (0..200).step_by(10).map(|at| format!("shade{at}")).collect();
    compile(bench, "library", &["--no-link"], &library_source(200))?;
    compile(bench, "shader", &[], &shader_source(&called))?;
    let optimiser = bench.tool_path("spirv-opt").display().to_string();
    let pack = bench.spvld().args(["pack", "library.spv", "-o", "shading.spvlib"]);
    bench.run(pack.args(["--embed-spirv", "vulkan1.3", "--spirv-opt", &optimiser]))?;

    let inputs = ["shader.spv", "shading.spvlib"];
    let link = bench.spvld().args(inputs).args(["--target-env", "vulkan1.3"]);
    let link = link.args(called.iter().map(|name| format!("--import={name}")));
    let [ours, portable, optimising, copy] = bench.measure([
        link.clone().args(["-o", OURS]),
        link.args(["--no-precompiled", "-o", "portable.spv"]),
        bench.tool("spirv-opt").args(["-O", "portable.spv", "-o", THEIRS]),
        Process::copy(&inputs),
    ])?;
    Ok(Row {
        ours: bench.judged(ours, OURS)?,
        peer: ("spvld, then spirv-opt -O", bench.judged(portable.then(optimising), THEIRS)?),
        ratio: Ratio::Faster,
        copy: Some(copy.time),
        input_bytes: bench.size(&inputs)?,
    })
}

fn compile(bench: &Bench, name: &str, flags: &[&str], source: &str) -> Result<()> {
    let (file, module) = (format!("{name}.comp"), format!("{name}.spv"));
    bench.write(&file, format!("#version 460\n{source}"))?;
    let glslang = bench.tool("glslang").args(["--target-env", "vulkan1.3", &file, "-o", &module]);
    bench.run(glslang.args(flags)).map(drop)
}

fn library_source(functions: u32) -> String {
    let function = |at| {
        format!(
            "vec3 shade{at}(vec3 p) {{
                vec3 sum = vec3(0), q = p * {at}.5;
                for (int octave = 1; octave < 5; octave++) {{
                    vec3 cell = floor(q), t = smoothstep(0.0, 1.0, q - cell);
                    sum += mix(fract(sin(cell) * 43.7), fract(sin(cell + 1.0) * 43.7), t) / octave;
                    q = q.yzx * 2.0;
                }}
                return dot(sum, p) > 0.0 ? normalize(sum) : reflect(sum, p);
            }}\n"
        )
    };
    (0..functions).map(function).collect()
}

fn shader_source(called: &[String]) -> String {
    let each = |line: fn(&String) -> String| called.iter().map(line).collect::<String>();
    let placeholders = each(|name| format!("vec3 {name}(vec3 p) {{ return p; }}\n"));
    let calls = each(|name| format!("colour = {name}(colour);\n"));
    format!(
        "layout(binding = 0) buffer B {{ vec3 colour; }};\n{placeholders}void main() {{ {calls} }}"
    )
}
