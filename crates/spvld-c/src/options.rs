//! Link options. They are set by name, so that a new one changes no layout and no signature.

use std::{
    ffi::{CStr, c_char},
    mem::MaybeUninit,
};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::Diagnostics,
};

/// The options of a link.
#[derive(Default)]
pub struct Options {
    pub(crate) link: spvld::Options,
    /// A module owns no graph to reflect later, since that would keep borrowed inputs in use.
    reflects: bool,
}

pub(crate) fn asks_to_reflect(options: Option<&Options>) -> bool {
    options.is_some_and(|options| options.reflects)
}

/// The default options, for the caller to release. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_options_new() -> Box<Options> {
    Box::default()
}

/// Sets the option that has the command's flag `--name`. Both strings are copied.
///
/// The value is NULL for a switch, and otherwise has the form after the name. An option with `...`
/// adds to a list. The switch `reflect` asks for `spvld_module_reflection`. The others are these:
///
/// LIST_OF_OPTIONS
///
/// Safety: `name` is a string, and `value` a string or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_options_set(
    options: Option<&mut Options>,
    name: *const c_char,
    value: *const c_char,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let options = options.ok_or_else(|| Failure::null("options"))?;
        // SAFETY: the caller's promise.
        let (name, value) = unsafe { (boundary::string(name), boundary::string(value)) };
        let name = name.ok_or_else(|| Failure::null("name"))?.to_string_lossy();
        let value = value.map(CStr::to_string_lossy);
        set(options, &name, value.as_deref()).map_err(Failure::invalid)?;
        Ok(Vec::new())
    })
}

/// Lets the links with these options share the functions that they optimise, in at most about 64 MB.
/// That changes no output. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_options_enable_cache(options: Option<&mut Options>) {
    if let Some(options) = options {
        options.link.cache.get_or_insert_default();
    }
}

/// Releases the options. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_options_free(options: Option<Box<Options>>) {
    drop(options);
}

fn set(options: &mut Options, name: &str, value: Option<&str>) -> Result<(), String> {
    if name == "reflect" {
        if value.is_some() {
            return Err(format!("the option `{name}` takes no value"));
        }
        options.reflects = true;
        return Ok(());
    }
    let outcome = name.parse().and_then(|option| options.link.set(option, value));
    outcome.map_err(|error| error.diagnostics()[0].message().to_owned())
}

pub(crate) fn target_env(name: &str) -> Result<spvld::TargetEnv, String> {
    name.parse().map_err(|_| format!("unknown target environment `{name}`"))
}
