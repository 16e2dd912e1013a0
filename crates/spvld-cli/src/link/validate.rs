//! `--validate`

use std::path::Path;

use spvld::TargetEnv;
use spvld::spirv::Capability;

use super::Module;
use crate::report::Outcome;
use crate::tool::Tool;

pub fn check(module: &Module, target: Option<TargetEnv>, program: Option<&Path>) -> Outcome {
    let bytes = module.linked.to_bytes();
    // Vulkan and OpenGL take no module with linkage, so a library is held to SPIR-V's own rules.
    let target = target.filter(|target| target.name().starts_with("opencl") || !is_library(&bytes));
    let own_version = format!("spv{}", module.linked.version());
    let arguments = ["--target-env", target.map_or(&own_version, |target| target.name())];
    let refusal = format!("refuses the result, so {} is not written", module.path.display());
    Tool { name: "spirv-val", path: program }.run(&arguments, &bytes, &refusal).map(drop)
}

fn is_library(module: &[u8]) -> bool {
    const HEADER_BYTES: usize = 20;
    let opening = 2 << 16 | u32::from(spvld::spirv::Op::Capability.0);
    let words = module[HEADER_BYTES..].as_chunks().0.as_chunks().0.iter();
    let pairs = words.map(|pair: &[_; 2]| pair.map(u32::from_le_bytes));
    pairs.take_while(|pair| pair[0] == opening).any(|pair| pair[1] == Capability::Linkage.0)
}
