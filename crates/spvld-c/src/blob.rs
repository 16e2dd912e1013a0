//! Bytes and text for the caller.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
    ptr,
};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::Diagnostics,
};

/// The bytes of a library, or a text.
pub struct Blob {
    /// A NUL follows the content.
    bytes: Vec<u8>,
}

impl Blob {
    pub(crate) fn new(mut bytes: Vec<u8>) -> Box<Self> {
        bytes.reserve_exact(1);
        bytes.push(0);
        Box::new(Self { bytes })
    }
}

/// Its bytes. A NUL follows them, so a text is a string. NULL for a NULL blob.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_blob_data(blob: Option<&Blob>) -> *const c_void {
    blob.map_or(ptr::null(), |blob| blob.bytes.as_ptr().cast())
}

/// How many bytes it has, without that NUL. 0 for a NULL blob.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_blob_size(blob: Option<&Blob>) -> usize {
    blob.map_or(0, |blob| blob.bytes.len() - 1)
}

/// Releases the blob and its bytes. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_blob_free(blob: Option<Box<Blob>>) {
    drop(blob);
}

/// Prints a module as spirv-dis does. `spvld_input_open` takes the text back. `name` is only for
/// messages.
///
/// Safety: `name` is a string, and `words` points to `count` words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_disassemble(
    name: *const c_char,
    words: *const u32,
    count: usize,
    text: Option<&mut MaybeUninit<Option<Box<Blob>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let text = boundary::output(text, "text")?;
        // SAFETY: the caller's promise.
        let (name, words) =
            unsafe { (boundary::string(name), boundary::array(words, count, "words")?) };
        let name = name.ok_or_else(|| Failure::null("name"))?.to_string_lossy();
        *text = Some(Blob::new(spvld::disassemble(&name, words)?.into_bytes()));
        Ok(Vec::new())
    })
}
