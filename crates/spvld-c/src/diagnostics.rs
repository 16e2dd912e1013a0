//! Errors and warnings, as C strings.

use std::{
    ffi::{CString, c_char},
    ptr,
};

use spvld::Printable;

/// The errors and warnings of one call, in the order found. NULL counts as an empty list.
pub struct Diagnostics {
    text: CString,
    items: Vec<Diagnostic>,
    /// What the items point into.
    _messages: Vec<Message>,
}

/// One error or warning. Its strings belong to its list, and may quote any text of an input.
#[repr(C)]
pub struct Diagnostic {
    /// Whether it failed the call. Otherwise it is a warning.
    pub is_error: bool,
    /// A stable name for the kind of problem, such as "undefined-symbol".
    pub code: *const c_char,
    /// What is wrong, in one sentence.
    pub message: *const c_char,
    /// What to try, or NULL.
    pub help: *const c_char,
    /// The symbol or entry point involved, spelled as in the module, or NULL.
    pub symbol: *const c_char,
    /// Lines of detail, followed by a NULL.
    pub notes: *const *const c_char,
    /// The names of the inputs involved, followed by a NULL.
    pub files: *const *const c_char,
}

/// Owns the strings of a [`Diagnostic`]. They are on the heap, so it may move.
#[derive(Default)]
pub(crate) struct Message {
    is_error: bool,
    printable: String,
    code: CString,
    message: CString,
    help: Option<CString>,
    symbol: Option<CString>,
    notes: StringList,
    files: StringList,
}

struct StringList {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl StringList {
    fn new(texts: &[String]) -> Self {
        let strings: Vec<CString> = texts.iter().map(|text| c_string(text)).collect();
        let pointers = strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
        Self { pointers, _strings: strings }
    }
}

impl Default for StringList {
    fn default() -> Self {
        Self::new(&[])
    }
}

/// A quoted line of an input can hold a NUL, which would end the string early.
fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

impl Message {
    pub fn error(code: &str, message: String) -> Self {
        Self {
            is_error: true,
            printable: Printable(&message).to_string(),
            code: c_string(code),
            message: c_string(&message),
            ..Self::default()
        }
    }

    fn view(&self) -> Diagnostic {
        let or_null = |text: &Option<CString>| text.as_ref().map_or(ptr::null(), |t| t.as_ptr());
        Diagnostic {
            is_error: self.is_error,
            code: self.code.as_ptr(),
            message: self.message.as_ptr(),
            help: or_null(&self.help),
            symbol: or_null(&self.symbol),
            notes: self.notes.pointers.as_ptr(),
            files: self.files.pointers.as_ptr(),
        }
    }
}

impl From<&spvld::Diagnostic> for Message {
    fn from(diagnostic: &spvld::Diagnostic) -> Self {
        Self {
            is_error: diagnostic.is_error(),
            printable: diagnostic.to_string(),
            code: c_string(diagnostic.problem().code()),
            message: c_string(diagnostic.message()),
            help: diagnostic.help().map(c_string),
            symbol: diagnostic.symbol().map(c_string),
            notes: StringList::new(diagnostic.notes()),
            files: StringList::new(diagnostic.files()),
        }
    }
}

impl Diagnostics {
    pub(crate) fn new(messages: Vec<Message>) -> Self {
        let lines = |message: &Message| {
            let severity = if message.is_error { "error" } else { "warning" };
            format!("{severity}: {}\n", message.printable)
        };
        Self {
            text: c_string(&messages.iter().map(lines).collect::<String>()),
            items: messages.iter().map(Message::view).collect(),
            _messages: messages,
        }
    }
}

/// The whole list as lines to print, with control characters escaped. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_diagnostics_text(diagnostics: Option<&Diagnostics>) -> *const c_char {
    diagnostics.map_or(c"", |diagnostics| &diagnostics.text).as_ptr()
}

/// The item at `index`, or NULL past the end of the list.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_diagnostics_get(
    diagnostics: Option<&Diagnostics>,
    index: usize,
) -> Option<&Diagnostic> {
    diagnostics?.items.get(index)
}

/// Releases the list, its items and their strings. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_diagnostics_free(diagnostics: Option<Box<Diagnostics>>) {
    drop(diagnostics);
}
