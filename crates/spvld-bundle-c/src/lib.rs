//! The C interface of the bundle reader. `include/spvld_bundle.h` is generated from this file, so
//! the comments on public items speak C.

#![allow(unsafe_code, clippy::missing_safety_doc, clippy::enum_variant_names)]
// Rust's standard library would double what the reader adds to a program. Only a build that aborts
// on a panic can do without it.
#![cfg_attr(panic = "abort", no_std)]

extern crate alloc;

/// cbindgen:ignore
#[cfg(panic = "abort")]
mod runtime;

use alloc::boxed::Box;
use core::ffi::{CStr, c_char, c_void};
use core::{ptr, slice};

use spvld_bundle::Error;

/// An open bundle.
pub struct Bundle(spvld_bundle::Bundle<&'static [u8]>);

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Status {
    /// It succeeded.
    SpvldBundleOk = 0,
    /// A pointer is NULL that must not be.
    SpvldBundleInvalidArgument = 1,
    /// No module has this name or index.
    SpvldBundleNotFound = 2,
    /// The bytes do not start as a bundle does.
    SpvldBundleNotABundle = 3,
    /// The bundle has a version of the format that this release does not know.
    SpvldBundleUnknownVersion = 4,
    /// The bundle ends too soon.
    SpvldBundleCut = 5,
    /// A checksum is wrong, or the content contradicts itself.
    SpvldBundleDamaged = 6,
    /// The buffer is smaller than the module.
    SpvldBundleBufferTooSmall = 7,
    /// A size that the bundle states could not be allocated.
    SpvldBundleOutOfMemory = 8,
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::NotABundle => Self::SpvldBundleNotABundle,
            Error::UnknownVersion => Self::SpvldBundleUnknownVersion,
            Error::Cut => Self::SpvldBundleCut,
            Error::BufferTooSmall => Self::SpvldBundleBufferTooSmall,
            Error::OutOfMemory => Self::SpvldBundleOutOfMemory,
            _ => Self::SpvldBundleDamaged,
        }
    }
}

/// What a status means, in English. The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_bundle_message(status: Status) -> *const c_char {
    let message = match status {
        Status::SpvldBundleOk => c"success",
        Status::SpvldBundleInvalidArgument => c"an argument is NULL",
        Status::SpvldBundleNotFound => c"the bundle has no such module",
        Status::SpvldBundleNotABundle => Error::NotABundle.message(),
        Status::SpvldBundleUnknownVersion => Error::UnknownVersion.message(),
        Status::SpvldBundleCut => Error::Cut.message(),
        Status::SpvldBundleDamaged => Error::Damaged.message(),
        Status::SpvldBundleBufferTooSmall => Error::BufferTooSmall.message(),
        Status::SpvldBundleOutOfMemory => Error::OutOfMemory.message(),
    };
    message.as_ptr()
}

/// Opens the `size` bytes at `bytes`, which need no alignment. They are not copied, and must stay
/// unchanged until `spvld_bundle_free`. On failure `*bundle` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_bundle_open(
    bytes: *const c_void,
    size: usize,
    bundle: *mut *mut Bundle,
) -> Status {
    if bundle.is_null() {
        return Status::SpvldBundleInvalidArgument;
    }
    let opened = if bytes.is_null() {
        Err(Status::SpvldBundleInvalidArgument)
    } else {
        // SAFETY: The caller lends these bytes for as long as the bundle lives.
        let bytes = unsafe { slice::from_raw_parts(bytes.cast(), size) };
        spvld_bundle::Bundle::open(bytes).map_err(Status::from)
    };
    let (result, status) = match opened {
        Ok(opened) => (Box::into_raw(Box::new(Bundle(opened))), Status::SpvldBundleOk),
        Err(status) => (ptr::null_mut(), status),
    };
    // SAFETY: The caller gives the place of a pointer, which may hold anything.
    unsafe { bundle.write(result) };
    status
}

/// Releases a bundle, unless it is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_bundle_free(bundle: Option<Box<Bundle>>) {
    drop(bundle);
}

/// The number of modules.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_bundle_count(bundle: Option<&Bundle>) -> usize {
    bundle.map_or(0, |bundle| bundle.0.modules().len())
}

/// A module's name, which lives as long as the bundle, or NULL if there is no such module.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_bundle_name(bundle: Option<&Bundle>, index: usize) -> *const c_char {
    let module = bundle.and_then(|bundle| bundle.0.get(index));
    module.map_or(ptr::null(), |module| module.c_name().as_ptr())
}

/// Stores the index of the module with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_bundle_find(
    bundle: Option<&Bundle>,
    name: *const c_char,
    index: *mut usize,
) -> Status {
    let Some(bundle) = bundle.filter(|_| !name.is_null() && !index.is_null()) else {
        return Status::SpvldBundleInvalidArgument;
    };
    // SAFETY: The caller gives a string that ends with a NUL.
    let name = unsafe { CStr::from_ptr(name) }.to_str();
    let Some(position) = name.ok().and_then(|name| bundle.0.position(name)) else {
        return Status::SpvldBundleNotFound;
    };
    // SAFETY: The caller gives the place of a `size_t`.
    unsafe { index.write(position) };
    Status::SpvldBundleOk
}

/// A module's size in bytes, or 0 if there is no such module.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_bundle_size(bundle: Option<&Bundle>, index: usize) -> usize {
    bundle.and_then(|bundle| bundle.0.get(index)).map_or(0, |module| module.size())
}

/// Writes a module to the start of `buffer`, which has room for `capacity` bytes. After a failure
/// the buffer holds nothing of use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_bundle_decode(
    bundle: Option<&Bundle>,
    index: usize,
    buffer: *mut c_void,
    capacity: usize,
) -> Status {
    let Some(bundle) = bundle.filter(|_| !buffer.is_null()) else {
        return Status::SpvldBundleInvalidArgument;
    };
    let Some(module) = bundle.0.get(index) else { return Status::SpvldBundleNotFound };
    if capacity < module.size() {
        return Status::SpvldBundleBufferTooSmall;
    }
    // SAFETY: The caller lends at least so many bytes, and a slice needs them initialised.
    let buffer = unsafe {
        buffer.cast::<u8>().write_bytes(0, module.size());
        slice::from_raw_parts_mut(buffer.cast(), module.size())
    };
    module.decode_into(buffer).map_or_else(Status::from, |()| Status::SpvldBundleOk)
}

#[cfg(test)]
mod tests {
    use std::{env, fs, path::Path};

    #[test]
    fn the_header_is_current() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
        let builder =
            cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
        let mut generated = Vec::new();
        builder.generate().unwrap().write(&mut generated);
        let generated = String::from_utf8(generated).unwrap();
        let header = root.join("include/spvld_bundle.h");
        if env::var_os("SPVLD_BLESS").is_some() {
            fs::write(&header, &generated).unwrap();
        }
        assert!(
            fs::read_to_string(header).unwrap().lines().eq(generated.lines()),
            "include/spvld_bundle.h is stale; run SPVLD_BLESS=1 cargo test -p spvld-bundle-c"
        );
    }
}
