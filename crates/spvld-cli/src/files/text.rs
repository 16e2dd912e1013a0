//! Text files of arguments.

use std::path::Path;
use std::{fs, io};

/// The text of a file or of standard input (`-`), without byte-order mark or carriage returns.
pub fn read(path: &Path) -> io::Result<String> {
    let is_stdin = path == Path::new(super::contents::STDIN);
    let text = if is_stdin { io::read_to_string(io::stdin()) } else { fs::read_to_string(path) }?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// Splits as a shell does, with quotes, backslashes and `#` comments, but expands nothing.
pub fn words(text: &str) -> Result<Vec<String>, &'static str> {
    shlex::split(text).ok_or("a quote is not closed, or a backslash has nothing after it")
}
