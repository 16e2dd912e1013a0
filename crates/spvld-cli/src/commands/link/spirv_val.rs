//! `--spirv-val`

use std::path::Path;

use spvld::Options;
use spvld::spirv::Capability;
use spvld_grammar::{Instructions, view};

use super::Module;
use crate::report::Outcome;
use crate::tools::process::Tool;

pub fn check(module: &Module, options: &Options, program: &Path) -> Outcome {
    let bytes = module.linked.to_bytes();
    // Vulkan and OpenGL take no module with linkage, so a library is held to SPIR-V's own rules.
    let target = options.target_env.filter(|target| {
        target.name().starts_with("opencl") || !is_library(&module.linked.to_words())
    });
    let own_version = format!("spv{}", module.linked.version());
    let mut words =
        vec!["--target-env".to_owned(), target.map_or(own_version, |target| target.name().into())];
    words.extend(options.validator_flags());
    let arguments: Vec<&str> = words.iter().map(String::as_str).collect();
    let refusal = format!("refuses the result, so {} is not written", module.path.display());
    Tool { name: "spirv-val", path: Some(program) }.run(&arguments, &bytes, &refusal).map(drop)
}

fn is_library(module: &[u32]) -> bool {
    let mut capabilities = Instructions::of_module(module).map_while(view::Capability::of);
    capabilities.any(|declared| declared.capability == Capability::Linkage)
}
