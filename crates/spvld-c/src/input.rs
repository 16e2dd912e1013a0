//! Opening inputs.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::Diagnostics,
};

/// An opened SPIR-V module, assembly text, .spvlib, archive or .slang-module. Open it once, and use
/// it in any number of links.
pub struct Input(pub(crate) spvld::Input);

/// Opens a copy of `bytes`. `name` is only for messages.
///
/// Safety: `name` is a string, and `bytes` points to `size` bytes of any alignment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_input_open(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    input: Option<&mut MaybeUninit<Option<Box<Input>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    // SAFETY: the caller's promise; the bytes are copied before the call returns.
    unsafe { open(name, bytes, size, input, diagnostics, <[u8]>::to_vec) }
}

/// As `spvld_input_open`, but without the copy: for a mapped file or data in the executable.
///
/// Safety: the bytes remain the caller's, and stay unchanged until the input is released.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_input_open_borrowed(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    input: Option<&mut MaybeUninit<Option<Box<Input>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    // SAFETY: the caller's promise. Only the input keeps the bytes: a module owns its words.
    unsafe { open(name, bytes, size, input, diagnostics, |bytes| bytes) }
}

/// # Safety
///
/// `name` is NULL or a C string. The bytes stay as they are while what `keep` returns uses them.
unsafe fn open<Kept: AsRef<[u8]> + Send + Sync + 'static>(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    input: Option<&mut MaybeUninit<Option<Box<Input>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
    keep: impl FnOnce(&'static [u8]) -> Kept,
) -> Status {
    boundary::guard(diagnostics, || {
        let input = boundary::output(input, "input")?;
        // SAFETY: the caller's promise.
        let (name, bytes) =
            unsafe { (boundary::string(name), boundary::array(bytes.cast(), size, "bytes")?) };
        let name = name.ok_or_else(|| Failure::null("name"))?.to_string_lossy();
        *input = Some(Box::new(Input(spvld::Input::new(name, keep(bytes))?)));
        Ok(Vec::new())
    })
}

/// Releases the input. Modules that were linked from it stay valid. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_input_free(input: Option<Box<Input>>) {
    drop(input);
}
