//! Response files: `@FILE` on a command line.

use std::ffi::OsString;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::text;
use crate::report::{Message, Outcome};

/// Deeper than this, a response file is taken to include itself.
const MAX_NESTING: usize = 16;

/// Arguments, with each `@FILE` replaced by the words in that file.
#[derive(Default)]
pub struct Expanded {
    pub words: Vec<OsString>,
    pub response_files: Vec<PathBuf>,
}

impl Expanded {
    pub fn new(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Outcome<Self> {
        let mut expanded = Self::default();
        arguments.into_iter().try_for_each(|argument| expanded.add(argument.into(), 0))?;
        Ok(expanded)
    }

    fn add(&mut self, word: OsString, depth: usize) -> Outcome {
        let name = word.as_encoded_bytes().strip_prefix(b"@");
        let Some(name) = name.and_then(|name| name.to_path().ok()) else {
            self.words.push(word);
            return Ok(());
        };
        let wrong = |what: &str| Message::usage(format!("@{}: {what}", name.display()));
        if depth == MAX_NESTING {
            return Err(wrong("response files include each other without end").into());
        }
        let text = text::read(name).map_err(|error| wrong(&error.to_string()))?;
        self.response_files.push(name.into());
        let words = text::words(&text).map_err(|why| wrong(&why))?;
        words.into_iter().try_for_each(|word| self.add(word, depth + 1))
    }
}
