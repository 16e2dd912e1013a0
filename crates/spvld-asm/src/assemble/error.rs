//! Errors in assembly text.

use std::fmt;

/// A mistake in assembly text. It displays as its message, without the position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    line: usize,
    column: usize,
    line_text: String,
    message: String,
}

impl Error {
    /// An error at the byte `at` of `text`.
    #[cold]
    pub(super) fn new(text: &str, at: usize, message: String) -> Self {
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        Self(Box::new(Details {
            line: 1 + text[..start].matches('\n').count(),
            column: 1 + text[start..at].chars().count(),
            line_text: text[start..].lines().next().unwrap_or_default().to_owned(),
            message,
        }))
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column, counted in characters from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The line as it was written, without its ending. It may be long and hold control characters.
    pub fn line_text(&self) -> &str {
        &self.0.line_text
    }

    /// What is wrong. Text quoted from the input is shortened, and its control characters escaped.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// `text` as a message shows it.
pub(super) fn quote(text: &str) -> String {
    const MOST_CHARACTERS: usize = 80;
    let mut quoted = String::from("`");
    for (count, character) in text.chars().take(MOST_CHARACTERS + 1).enumerate() {
        match character {
            _ if count == MOST_CHARACTERS => quoted.push_str("..."),
            '"' | '\'' | '\\' => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    quoted + "`"
}
