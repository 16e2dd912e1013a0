//! What one entry point asks of a device and of a dispatch.

use spvld::Input;
use spvld::inspect::{Launch, ResourceKind};
use spvld::spirv::{
    AddressingModel, Capability, ExecutionMode, ExecutionModel, StorageClass, Version,
};

use crate::Error;
use crate::dispatch::{BufferKind, Descriptor};

pub(crate) struct Module {
    pub version: Version,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
    pub addressing: AddressingModel,
    /// The entry point's execution modes, with their literals.
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
    /// What the entry point's call graph uses. Other resources need no binding.
    pub resources: Vec<Resource>,
    /// Whether each of the entry point's parameters can take a buffer.
    pub buffer_parameters: Vec<bool>,
}

pub(crate) enum Resource {
    Buffer(Descriptor),
    PushConstants,
    /// An image, a sampler, an acceleration structure or an array of descriptors.
    Other {
        set: u32,
        binding: u32,
    },
}

impl Module {
    pub fn read(words: &[u32], entry: &str, model: ExecutionModel) -> Result<Self, Error> {
        let launch = find(words, entry, model)?;
        let literals =
            |operands: &[Option<u64>]| operands.iter().flatten().map(|&one| one as u32).collect();
        let takes_buffer = |&class: &Option<StorageClass>| {
            matches!(class, Some(StorageClass::CrossWorkgroup | StorageClass::UniformConstant))
        };
        Ok(Self {
            version: launch.version,
            capabilities: launch.capabilities,
            extensions: launch.extensions,
            addressing: launch.addressing,
            modes: launch.modes.iter().map(|one| (one.mode, literals(&one.operands))).collect(),
            resources: launch.resources.iter().map(resource).collect(),
            buffer_parameters: launch.parameters.iter().map(takes_buffer).collect(),
        })
    }

    pub fn declares(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }
}

fn find(words: &[u32], entry: &str, model: ExecutionModel) -> Result<Launch, Error> {
    if words.first() != Some(&spvld_grammar::MAGIC) {
        return Err(Error::Invalid("the module is not SPIR-V in the host's byte order".into()));
    }
    let launches =
        Input::from_words("the module", words.to_vec()).and_then(|input| Launch::of(&input, entry));
    let launches =
        launches.map_err(|error| Error::Invalid(error.diagnostics()[0].message().into()))?;
    if launches.is_empty() {
        return Err(Error::Invalid(format!("the module has no entry point {entry:?}")));
    }
    launches.into_iter().find(|launch| launch.model == model).ok_or_else(|| {
        Error::Unsupported(format!("this takes {model} entry points, and {entry:?} is not one"))
    })
}

fn resource(resource: &spvld::inspect::Resource) -> Resource {
    let &spvld::inspect::Resource { kind, set, binding, is_array } = resource;
    let kind = match kind {
        ResourceKind::PushConstants => return Resource::PushConstants,
        ResourceKind::UniformBuffer if !is_array => BufferKind::Uniform,
        ResourceKind::StorageBuffer if !is_array => BufferKind::Storage,
        _ => return Resource::Other { set, binding },
    };
    Resource::Buffer(Descriptor { set, binding, kind })
}
