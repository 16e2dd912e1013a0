//! The result of a link.

use std::{ffi::c_char, mem::MaybeUninit, ptr};

use spvld::reflect::stage_flags;

use crate::{
    reflection::{Reflected, Reflection},
    store::Store,
};

/// A linked SPIR-V module.
pub struct Module {
    pub(crate) words: Vec<u32>,
    affecting_constants: Vec<u32>,
    entry_points: Vec<EntryPoint>,
    phases: Vec<Phase>,
    reflection: Option<Reflected>,
    _names: Store,
}

/// An entry point of a module.
#[repr(C)]
pub struct EntryPoint {
    /// Its name: Vulkan's `pName`, or the name of an OpenCL kernel.
    pub name: *const c_char,
    /// Its `SpvExecutionModel`.
    pub model: u32,
    /// Its `VkShaderStageFlagBits`, or 0 for a kernel.
    pub stage: u32,
}

/// One phase of a link.
#[repr(C)]
pub struct Phase {
    /// Its name, such as "resolve". Versions differ in their phases.
    pub name: *const c_char,
    /// How long it took.
    pub seconds: f64,
}

impl Module {
    pub(crate) fn new(linked: &spvld::Linked, reflects: bool) -> Result<Self, spvld::Error> {
        let mut names = Store::default();
        let entry_point = |own: &spvld::EntryPoint| EntryPoint {
            name: names.text(&own.name),
            model: own.model.0,
            stage: stage_flags(&[own.model]),
        };
        let entry_points = linked.entry_points().iter().map(entry_point).collect();
        let phase = |own: &spvld::Phase| Phase {
            name: names.text(own.name),
            seconds: own.time.as_secs_f64(),
        };
        Ok(Self {
            words: linked.to_words(),
            affecting_constants: linked.affecting_constants(),
            entry_points,
            phases: linked.phases().iter().map(phase).collect(),
            reflection: reflects
                .then(|| linked.reflect())
                .transpose()?
                .as_ref()
                .map(Reflected::new),
            _names: names,
        })
    }
}

/// The module's words, in this machine's byte order: Vulkan's `pCode`. NULL for a NULL module.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_words(module: Option<&Module>) -> *const u32 {
    module.map_or(ptr::null(), |module| module.words.as_ptr())
}

/// How many words the module has; Vulkan's `codeSize` is four times that. 0 for a NULL module.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_word_count(module: Option<&Module>) -> usize {
    module.map_or(0, |module| module.words.len())
}

/// The ids of the specialization constants that made a difference, in order, and in `count` how many
/// they are. A link that differs only in the values of others gives the same words.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_affecting_constants(
    module: Option<&Module>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const u32 {
    let ids = module.map_or(&[][..], |module| &module.affecting_constants);
    count.map(|count| count.write(ids.len()));
    ids.as_ptr()
}

/// The entry point at `index`, or NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_entry_point(
    module: Option<&Module>,
    index: usize,
) -> Option<&EntryPoint> {
    module?.entry_points.get(index)
}

/// What a pipeline needs to know of the module, or NULL without the option reflect.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_reflection(module: Option<&Module>) -> Option<&Reflection> {
    Some(&module?.reflection.as_ref()?.view)
}

/// The phase at `index`, or NULL past the last. There are none without the option time.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_phase(module: Option<&Module>, index: usize) -> Option<&Phase> {
    module?.phases.get(index)
}

/// Releases the module and all that it has shown. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_free(module: Option<Box<Module>>) {
    drop(module);
}
