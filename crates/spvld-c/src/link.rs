//! Linking, into one module or several.

use std::mem::MaybeUninit;

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::{Diagnostics, Message},
    input::Input,
    module::Module,
    options::{Options, asks_to_reflect},
    reflection::{Reflected, Reflection},
};

/// The modules of a split.
pub struct Modules {
    modules: Vec<Module>,
    reflection: Option<Reflected>,
}

impl Modules {
    /// Puts the list of `all` into `place`, and returns their warnings.
    pub(crate) fn store(
        all: &[spvld::Linked],
        reflects: bool,
        place: &mut Option<Box<Self>>,
    ) -> Result<Vec<Message>, Failure> {
        let modules = all.iter().map(|one| Module::new(one, reflects)).collect::<Result<_, _>>()?;
        let whole =
            reflects.then(|| all.iter().map(spvld::Linked::reflect).collect()).transpose()?;
        *place = Some(Box::new(Self { modules, reflection: whole.as_ref().map(Reflected::new) }));
        Ok(all.iter().flat_map(spvld::Linked::warnings).map(Message::from).collect())
    }
}

/// Calls `work` with the inputs and options as Rust has them.
pub(crate) fn with_inputs<T>(
    inputs: &[Option<&Input>],
    options: Option<&Options>,
    work: impl FnOnce(&[spvld::Input], &spvld::Options) -> Result<T, spvld::Error>,
) -> Result<T, Failure> {
    let defaults = Options::default();
    let options = &options.unwrap_or(&defaults).link;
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
        *module = Some(Box::new(Module::new(&linked, asks_to_reflect(options))?));
        Ok(warnings)
    })
}

/// Links the inputs into one minimal module for each entry point. With the option pipeline, they are
/// in the order in which the stages run.
///
/// Safety: `inputs` points to `count` inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_split(
    inputs: *const Option<&Input>,
    count: usize,
    options: Option<&Options>,
    modules: Option<&mut MaybeUninit<Option<Box<Modules>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let place = boundary::output(modules, "modules")?;
        // SAFETY: the caller's promise.
        let inputs = unsafe { boundary::array(inputs, count, "inputs") }?;
        Modules::store(
            &with_inputs(inputs, options, spvld::split)?,
            asks_to_reflect(options),
            place,
        )
    })
}

/// How many modules there are. 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_modules_count(modules: Option<&Modules>) -> usize {
    modules.map_or(0, |all| all.modules.len())
}

/// The module at `index`, or NULL past the end. It belongs to the list.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_modules_get(modules: Option<&Modules>, index: usize) -> Option<&Module> {
    modules?.modules.get(index)
}

/// The reflection of all the modules together, or NULL without the option reflect.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_modules_reflection(modules: Option<&Modules>) -> Option<&Reflection> {
    Some(&modules?.reflection.as_ref()?.view)
}

/// Releases the list and its modules. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_modules_free(modules: Option<Box<Modules>>) {
    drop(modules);
}
