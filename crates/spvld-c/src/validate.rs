//! Validating a module.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::Diagnostics,
    options::Options,
};

/// Checks a file against the specification, as `spvld validate` does. It may be anything that
/// `spvld_input_open` takes but DXIL, and `name` is only for messages. Of the `options`, which may be
/// NULL, it reads target-env and those that spirv-val has too.
///
/// Safety: `name` is a string, and `bytes` points to `size` bytes of any alignment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_validate(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    options: Option<&Options>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        // SAFETY: the caller's promise; nothing keeps the bytes after the call.
        let (name, bytes): (_, &'static [u8]) =
            unsafe { (boundary::string(name), boundary::array(bytes.cast(), size, "bytes")?) };
        let name = name.ok_or_else(|| Failure::null("name"))?.to_string_lossy();
        spvld::validate(&name, bytes, &options.unwrap_or(&Options::default()).link)?;
        Ok(Vec::new())
    })
}
