//! `--validate`

use std::path::Path;

use spvld::TargetEnv;
use spvld::spirv::Capability;
use spvld_grammar::{Instructions, view};

use super::Module;
use crate::report::Outcome;
use crate::tools::process::Tool;

pub fn check(module: &Module, target: Option<TargetEnv>, program: Option<&Path>) -> Outcome {
    let bytes = module.linked.to_bytes();
    // Vulkan and OpenGL take no module with linkage, so a library is held to SPIR-V's own rules.
    let target = target.filter(|target| {
        target.name().starts_with("opencl") || !is_library(&module.linked.to_words())
    });
    let own_version = format!("spv{}", module.linked.version());
    let arguments = ["--target-env", target.map_or(&own_version, |target| target.name())];
    let refusal = format!("refuses the result, so {} is not written", module.path.display());
    Tool { name: "spirv-val", path: program }.run(&arguments, &bytes, &refusal).map(drop)
}

fn is_library(module: &[u32]) -> bool {
    let mut capabilities = Instructions::of_module(module).map_while(view::Capability::of);
    capabilities.any(|declared| declared.capability == Capability::Linkage)
}
