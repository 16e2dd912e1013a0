//! Linking, and its result.

use std::{mem::MaybeUninit, ptr};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::{Diagnostics, Message},
    input::Input,
    options::Options,
};

/// A linked SPIR-V module.
pub struct Module(Vec<u32>);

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
        let defaults = Options::default();
        let options = &options.unwrap_or(&defaults).0;
        let share = |(index, input): (usize, &Option<&Input>)| match input {
            Some(input) => Ok(input.for_target(options.target_env)?),
            None => Err(Failure::null(&format!("inputs[{index}]"))),
        };
        let inputs = inputs.iter().enumerate().map(share).collect::<Result<Vec<_>, _>>()?;
        let linked = spvld::link(&inputs, options)?;
        let warnings = linked.warnings().iter().map(Message::from).collect();
        *module = Some(Box::new(Module(linked.to_words())));
        Ok(warnings)
    })
}

/// The module's words, in this machine's byte order: Vulkan's `pCode`. NULL for a NULL module.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_words(module: Option<&Module>) -> *const u32 {
    module.map_or(ptr::null(), |module| module.0.as_ptr())
}

/// How many words the module has; Vulkan's `codeSize` is four times that. 0 for a NULL module.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_word_count(module: Option<&Module>) -> usize {
    module.map_or(0, |module| module.0.len())
}

/// Releases the module and its words. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_module_free(module: Option<Box<Module>>) {
    drop(module);
}
