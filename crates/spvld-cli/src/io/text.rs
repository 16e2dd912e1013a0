//! Text files of arguments. They are bytes, since a file's name need not be UTF-8.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use bstr::{ByteSlice, ByteVec};

/// The text of a file or of standard input (`-`), without byte-order mark or carriage returns.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path == Path::new(super::contents::STDIN) {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = fs::read(path)?;
    }
    if bytes.contains(&0) {
        return Err(io::Error::other("it has NUL bytes, as UTF-16 does; save it as UTF-8"));
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    Ok(text.replace("\r\n", "\n").replace("\r", "\n"))
}

const OPEN_QUOTE: &str = "a quote is not closed";

/// Splits by the system's quoting, with `#` comments, but expands nothing.
pub fn words(text: &[u8]) -> Result<Vec<OsString>, &'static str> {
    let words = match cfg!(windows) {
        true => crate::sys::windows::words(text).ok_or(OPEN_QUOTE)?,
        false => as_a_shell_splits(text)?,
    };
    let words = words.into_iter().map(ByteVec::into_os_string);
    words.collect::<Result<_, _>>().map_err(|_| "it is not UTF-8")
}

fn as_a_shell_splits(text: &[u8]) -> Result<Vec<Vec<u8>>, &'static str> {
    // The splitter takes characters and acts only on ASCII, so each byte can stand for one.
    let text: String = text.iter().map(|&byte| char::from(byte)).collect();
    let words = shell_words::split(&text).map_err(|_| OPEN_QUOTE)?;
    let final_backslashes = text.len() - text.trim_end_matches('\\').len();
    if final_backslashes % 2 == 1 && words.last().is_some_and(|word| word.ends_with('\\')) {
        return Err("a backslash has nothing after it");
    }
    Ok(words.iter().map(|word| word.chars().map(|c| c as u8).collect()).collect())
}
