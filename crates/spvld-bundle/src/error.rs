//! Why a bundle cannot be read.

use core::ffi::CStr;
use core::fmt;

/// Why a bundle cannot be opened, or a module decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The bytes do not start as a bundle does.
    NotABundle,
    /// The bundle has a version of the format that this release does not know.
    UnknownVersion,
    /// The bundle ends too soon.
    Cut,
    /// A checksum is wrong, or the content contradicts itself.
    Damaged,
    /// The buffer is smaller than the module.
    BufferTooSmall,
    /// A size that the bundle states could not be allocated.
    OutOfMemory,
}

impl Error {
    /// The text of [`Display`](fmt::Display), for C.
    pub const fn message(self) -> &'static CStr {
        match self {
            Self::NotABundle => c"it is not a bundle",
            Self::UnknownVersion => c"the bundle is damaged, or needs a later release of spvld",
            Self::Cut => c"the bundle is cut short",
            Self::Damaged => c"the bundle is damaged",
            Self::BufferTooSmall => c"the buffer is smaller than the module",
            Self::OutOfMemory => c"there is not enough memory",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message().to_str().unwrap_or_default())
    }
}

impl core::error::Error for Error {}

impl From<alloc::collections::TryReserveError> for Error {
    fn from(_: alloc::collections::TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

pub type Result<T> = core::result::Result<T, Error>;
