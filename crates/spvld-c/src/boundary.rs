//! What every call does at the border with C: checks pointers, stops panics and reports.

use std::{
    any::Any,
    ffi::{CStr, c_char},
    mem::MaybeUninit,
    panic::{self, AssertUnwindSafe},
    slice,
};

use crate::diagnostics::{Diagnostics, Message};

/// How a call ended. Treat a value that is not listed here as a failure.
pub type Status = i32;

/// The call succeeded. It may have left warnings.
pub const SPVLD_OK: Status = 0;
/// An input is bad, or the inputs do not link.
pub const SPVLD_FAILED: Status = 1;
/// The call itself is wrong: a pointer is NULL, or an option or its value is unknown.
pub const SPVLD_INVALID_ARGUMENT: Status = 2;
/// spvld has a bug. All objects are still usable.
pub const SPVLD_INTERNAL_ERROR: Status = 3;

pub(crate) struct Failure(Status, Vec<Message>);

impl Failure {
    pub fn invalid(what: String) -> Self {
        Self(SPVLD_INVALID_ARGUMENT, vec![Message::error("invalid-argument", what)])
    }

    pub fn null(parameter: &str) -> Self {
        Self::invalid(format!("`{parameter}` is NULL"))
    }

    fn panicked(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref().copied()).unwrap_or("a panic");
        let message = Message::error("internal-error", format!("a bug in spvld: {text}"));
        Self(SPVLD_INTERNAL_ERROR, vec![message])
    }
}

impl From<spvld::Error> for Failure {
    fn from(error: spvld::Error) -> Self {
        Self(SPVLD_FAILED, error.diagnostics().iter().map(Message::from).collect())
    }
}

/// Runs the body of a function that can fail. The body returns its warnings.
pub(crate) fn guard(
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
    body: impl FnOnce() -> Result<Vec<Message>, Failure>,
) -> Status {
    // A body changes its caller's objects only as its last step, so a panic leaves them whole.
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    let (status, messages) = match outcome.unwrap_or_else(|panic| Err(Failure::panicked(&*panic))) {
        Ok(warnings) => (SPVLD_OK, warnings),
        Err(Failure(status, messages)) => (status, messages),
    };
    if let Some(place) = diagnostics {
        place.write((!messages.is_empty()).then(|| Box::new(Diagnostics::new(messages))));
    }
    status
}

/// Sets a required output parameter to NULL, and returns its place.
pub(crate) fn output<'a, T>(
    place: Option<&'a mut MaybeUninit<Option<Box<T>>>>,
    parameter: &str,
) -> Result<&'a mut Option<Box<T>>, Failure> {
    Ok(place.ok_or_else(|| Failure::null(parameter))?.write(None))
}

/// # Safety
///
/// `text` is NULL, or a C string that lives for `'a`.
pub(crate) unsafe fn string<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// # Safety
///
/// `start` is NULL, or points to `count` items that stay as they are for `'a`.
pub(crate) unsafe fn array<'a, T>(
    start: *const T,
    count: usize,
    parameter: &str,
) -> Result<&'a [T], Failure> {
    match (count, start.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(Failure::null(parameter)),
        // As when a caller passes on the -1 of a failed `ftell`.
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Failure::invalid(format!("`{parameter}` cannot be {count} long")))
        }
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { slice::from_raw_parts(start, count) }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::spvld_diagnostics_text;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let mut place = MaybeUninit::new(None);
        let status = guard(Some(&mut place), || panic!("index 7 is past the end"));
        assert_eq!(status, SPVLD_INTERNAL_ERROR);
        // SAFETY: the place was made with a value.
        let diagnostics = unsafe { place.assume_init() };
        // SAFETY: the text lives as long as `diagnostics`.
        let text = unsafe { CStr::from_ptr(spvld_diagnostics_text(diagnostics.as_deref())) };
        assert_eq!(text, c"error: a bug in spvld: index 7 is past the end\n");
    }
}
