//! Errors and warnings, as C strings.

use std::{
    ffi::{CString, c_char},
    ptr,
};

use spvld::{LinkOption, Mention, Printable, Warning};

use crate::store::{Store, c_string};

/// The errors and warnings of one call, in the order found. NULL counts as an empty list.
pub struct Diagnostics {
    text: CString,
    messages: Vec<Message>,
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
    /// For a warning, also one that was made fatal, its name for the option no-warn. Otherwise NULL.
    pub warning: *const c_char,
}

/// A [`Diagnostic`] with its strings.
pub(crate) struct Message {
    printable: String,
    view: Diagnostic,
    _strings: Store,
}

impl Message {
    pub fn error(code: &str, message: String) -> Self {
        let mut strings = Store::default();
        let view = Diagnostic {
            is_error: true,
            code: strings.text(code),
            message: strings.text(&message),
            help: ptr::null(),
            symbol: ptr::null(),
            notes: strings.texts(&[]),
            files: strings.texts(&[]),
            warning: ptr::null(),
        };
        Self { printable: Printable(&message).to_string(), view, _strings: strings }
    }
}

impl From<&spvld::Diagnostic> for Message {
    fn from(diagnostic: &spvld::Diagnostic) -> Self {
        let mut strings = Store::default();
        let help = diagnostic.structured_help().and_then(|help| help.spell(spelled_for_c));
        let view = Diagnostic {
            is_error: diagnostic.is_error(),
            code: strings.text(diagnostic.problem().code()),
            message: strings.text(diagnostic.message()),
            help: strings.text_or_null(help.as_deref()),
            symbol: strings.text_or_null(diagnostic.symbol()),
            notes: strings.texts(diagnostic.notes()),
            files: strings.texts(diagnostic.files()),
            warning: strings.text_or_null(diagnostic.warning().map(Warning::name)),
        };
        let mut lines = vec![Printable(diagnostic.message()).to_string()];
        lines.extend(diagnostic.notes().iter().map(|note| Printable(note).to_string()));
        lines.extend(help.map(|help| format!("help: {}", Printable(&help))));
        Self { printable: lines.join("\n  "), view, _strings: strings }
    }
}

/// How a program in C asks for what a help names, if it can.
fn spelled_for_c(option: &Mention) -> Option<String> {
    if option.name() == Mention::SPLIT {
        return Some("spvld_split".into());
    }
    let name = option.name().parse::<LinkOption>().ok()?.name();
    let value = option.value().map(|value| format!(" set to {value}")).unwrap_or_default();
    Some(format!("the option `{name}`{value}"))
}

impl Diagnostics {
    pub(crate) fn new(messages: Vec<Message>) -> Self {
        let lines = |message: &Message| {
            let severity = if message.view.is_error { "error" } else { "warning" };
            format!("{severity}: {}\n", message.printable)
        };
        Self { text: c_string(&messages.iter().map(lines).collect::<String>()), messages }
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
    Some(&diagnostics?.messages.get(index)?.view)
}

/// Releases the list, its items and their strings. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_diagnostics_free(diagnostics: Option<Box<Diagnostics>>) {
    drop(diagnostics);
}
