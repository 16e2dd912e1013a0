//! The tests that judge spvld with outside tools and real drivers. `scripts/test` installs those.
//!
//! To add a file of tests, give it a `pub fn tests() -> Vec<Test>` and name it in both lists below.
//! Tests are plain functions that panic when they fail; [`support`] has their helpers.

#[macro_use]
mod support;

mod alone;
mod assembly;
mod back_end;
mod batch;
mod builds;
mod bundle_reader;
mod bundles;
mod cases;
mod command_line;
mod comparison;
mod compilers;
mod decorations;
mod device;
mod differential;
mod documentation;
mod dxc;
mod dxil;
mod embedding;
mod explain;
mod files;
mod generated;
mod growth;
mod headers;
mod hlsl;
mod inspect;
mod layers;
mod lines;
mod optimised;
mod optimiser;
mod pack;
mod pipelines;
mod precompiled;
mod random_programs;
mod refusals;
mod rules;
mod specs;
mod spirv_opt;
mod split;
mod stored_libraries;
mod template_kernels;
mod threads;
mod unit_tests;
mod validation;
mod variants;
mod warnings;
mod web_assembly;
mod windows;

// A module that is missing here is dead code, which CI refuses.
fn main() -> std::process::ExitCode {
    let lists = [
        alone::tests,
        assembly::tests,
        back_end::tests,
        batch::tests,
        builds::tests,
        bundle_reader::tests,
        bundles::tests,
        cases::tests,
        command_line::tests,
        comparison::tests,
        compilers::tests,
        decorations::tests,
        device::tests,
        differential::tests,
        documentation::tests,
        dxc::tests,
        dxil::tests,
        embedding::tests,
        explain::tests,
        files::tests,
        generated::tests,
        growth::tests,
        headers::tests,
        hlsl::tests,
        inspect::tests,
        layers::tests,
        lines::tests,
        optimised::tests,
        optimiser::tests,
        pack::tests,
        pipelines::tests,
        precompiled::tests,
        random_programs::tests,
        refusals::tests,
        rules::tests,
        specs::tests,
        spirv_opt::tests,
        split::tests,
        stored_libraries::tests,
        template_kernels::tests,
        threads::tests,
        unit_tests::tests,
        validation::tests,
        variants::tests,
        warnings::tests,
        web_assembly::tests,
        windows::tests,
    ];
    support::harness::main(|| lists.into_iter().flat_map(|tests| tests()).collect())
}
