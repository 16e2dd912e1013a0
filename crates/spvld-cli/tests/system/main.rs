//! The tests that judge spvld with outside tools and real drivers. `scripts/test` installs those.
//!
//! To add a file of tests, give it a `pub fn tests() -> Vec<Test>` and name it in the list below.
//! Tests are plain functions that panic when they fail; [`support`] has their helpers.

#[macro_use]
mod support;

macro_rules! modules {
    ($($module:ident,)*) => {
        $(mod $module;)*

        fn main() -> std::process::ExitCode {
            support::harness::main(|| [$($module::tests()),*].into_iter().flatten().collect())
        }
    };
}

modules! {
    alone,
    assembly,
    back_end,
    batch,
    builds,
    cases,
    command_line,
    comparison,
    compilers,
    decorations,
    device,
    differential,
    documentation,
    dxc,
    dxil,
    embedding,
    explain,
    files,
    generated,
    growth,
    headers,
    lines,
    optimised,
    optimiser,
    pack,
    pipelines,
    precompiled,
    random_programs,
    refusals,
    rules,
    inspect,
    specs,
    split,
    template_kernels,
threads,
    unit_tests,
    variants,
warnings,
    web_assembly,
    windows,
}
