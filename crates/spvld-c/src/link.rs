//! Linking, and its result.

use std::{mem::MaybeUninit, ptr};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::{Diagnostics, Message},
    input::Input,
    options::Options,
};

/// A linked SPIR-V module.
pub struct Module {
    words: Vec<u32>,
    affecting_constants: Vec<u32>,
}

impl From<spvld::Linked> for Module {
    fn from(linked: spvld::Linked) -> Self {
        Self { words: linked.to_words(), affecting_constants: linked.affecting_constants() }
    }
}

/// Calls `work` with the inputs and options as Rust has them.
pub(crate) fn with_inputs<T>(
    inputs: &[Option<&Input>],
    options: Option<&Options>,
    work: impl FnOnce(&[spvld::Input], &spvld::Options) -> Result<T, spvld::Error>,
) -> Result<T, Failure> {
    let defaults = Options::default();
    let options = &options.unwrap_or(&defaults).0;
    let share = |(index, input): (usize, &Option<&Input>)| match input {
        Some(input) => Ok(input.for_target(options.target_env)?),
        None => Err(Failure::null(&format!("inputs[{index}]"))),
    };
    let inputs = inputs.iter().enumerate().map(share).collect::<Result<Vec<_>, _>>()?;
    Ok(work(&inputs, options)?)
}

/// Links the inputs into one module. NULL `options` are the default ones.
///
/// Safety: `inputs` points to `count` inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_link(
    inputs: *const Option<&Input>,
    count: usize,
    options: Option<&Options>,
    module: Option<&mut MaybeUninit<Option<Box<Module>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let module = boundary::output(module, "module")?;
        // SAFETY: the caller's promise.
        let inputs = unsafe { boundary::array(inputs, count, "inputs") }?;
        let linked = with_inputs(inputs, options, spvld::link)?;
        let warnings = linked.warnings().iter().map(Message::from).collect();
        *module = Some(Box::new(Module::from(linked)));
        Ok(warnings)
    })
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

/// Releases the module and its words. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_free(module: Option<Box<Module>>) {
    drop(module);
}
