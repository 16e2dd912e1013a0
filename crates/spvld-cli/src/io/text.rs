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

/// Stands for a `#` that may start a path, while the text is split. [`read`] lets no NUL through.
const DOUBTFUL_HASH: u8 = 0;

/// Splits by the system's quoting, with `#` comments, but expands nothing.
pub fn words(text: &[u8]) -> Result<Vec<OsString>, String> {
    let text = with_doubtful_hashes_marked(text);
    let words = match cfg!(windows) {
        true => crate::sys::windows::words(&text).ok_or(OPEN_QUOTE)?,
        false => as_a_shell_splits(&text)?,
    };
    let restore = |word: Vec<u8>| {
        let restored = word.replace([DOUBTFUL_HASH], "#");
        // In quotes the mark follows a space, and in a comment it is gone.
        if word.first() == Some(&DOUBTFUL_HASH) {
            let word = restored.as_bstr();
            let remedy = "quote a path, or put a space after a comment's `#`";
            return Err(format!("`{word}` may be a path or the start of a comment; {remedy}"));
        }
        restored.into_os_string().map_err(|_| "it is not UTF-8".into())
    };
    words.into_iter().map(restore).collect()
}

/// Marks the `#` of `a.spv #gen/b.spv`, which a shell would drop with the rest of its line.
fn with_doubtful_hashes_marked(text: &[u8]) -> Vec<u8> {
    let is_like_a_path = |word: &[u8]| {
        word.trim_end_with(|c| c == '.').find_byteset(br"./\").is_some()
            || word.to_path().is_ok_and(Path::exists)
    };
    let mut marked = Vec::with_capacity(text.len());
    for line in text.lines_with_terminator() {
        let mut follows_a_word = false;
        for piece in line.split_inclusive(u8::is_ascii_whitespace) {
            let (start, word) = (marked.len(), piece.trim_ascii_end());
            marked.extend(piece);
            if follows_a_word && word.starts_with(b"#") && is_like_a_path(word) {
                marked[start] = DOUBTFUL_HASH;
            }
            follows_a_word |= !word.is_empty();
        }
    }
    marked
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
