//! Where Windows treats files and command lines in its own way.

use std::path::Path;

/// Whether a file of this name is a device, in any folder and with any extension.
pub fn is_reserved(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    match stem.as_bytes() {
        [b'C', b'O', b'M', digit] | [b'L', b'P', b'T', digit] => digit.is_ascii_digit(),
        other => matches!(other, b"CON" | b"PRN" | b"AUX" | b"NUL"),
    }
}

/// Whether a file can have exactly this name. A colon would name a stream of another file, and
/// Windows drops a last dot or space.
pub fn is_plain_name(name: &str) -> bool {
    let has_forbidden = name.contains(['<', '>', ':', '"', '|', '?', '*']);
    !(has_forbidden || name.ends_with(['.', ' ']) || is_reserved(name))
}

/// `NUL`, `CON`, a named pipe or the like.
pub fn is_device(path: &Path) -> bool {
    path.to_str()
        .is_some_and(|path| path.starts_with(r"\\.\") || is_reserved(path) && !path.contains('.'))
}

/// The path as Make and Ninja take it, in two parts: its drive, if it has one, and the rest.
pub fn with_slashes(path: &[u8]) -> (&[u8], Vec<u8>) {
    let (start, path) = match path.strip_prefix(br"\\?\") {
        Some([b'U', b'N', b'C', share @ ..]) => (&b"/"[..], share),
        plain => (&b""[..], plain.unwrap_or(path)),
    };
    let has_drive = matches!(path, [letter, b':', ..] if letter.is_ascii_alphabetic());
    let (drive, rest) = path.split_at(if has_drive { 2 } else { 0 });
    let slash = |&byte: &u8| if byte == b'\\' { b'/' } else { byte };
    (drive, start.iter().chain(rest).map(slash).collect())
}

/// Splits as a C program's command line is split, which is how CMake and Ninja write response
/// files. Backslashes mean something only before a double quote, or alone at the end of a line.
pub fn words(text: &[u8]) -> Option<Vec<Vec<u8>>> {
    let (mut words, mut rest) = (Vec::new(), text.trim_ascii_start());
    while !rest.is_empty() {
        rest = match rest {
            [b'#', ..] => &rest[rest.iter().take_while(|&&byte| byte != b'\n').count()..],
            [b'\\', b'\n', later @ ..] => later,
            _ => take_word(rest, words.push_mut(Vec::new()))?,
        }
        .trim_ascii_start();
    }
    Some(words)
}

/// Gives what follows the word, unless a quote is left open.
fn take_word<'a>(text: &'a [u8], word: &mut Vec<u8>) -> Option<&'a [u8]> {
    let (mut is_quoted, mut backslashes) = (false, 0);
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'"' => {
                word.truncate(word.len() - usize::div_ceil(backslashes, 2));
                word.extend((backslashes % 2 == 1).then_some(byte));
                is_quoted ^= backslashes % 2 == 0;
            }
            _ if byte.is_ascii_whitespace() && !is_quoted => return Some(&text[at..]),
            _ => word.push(byte),
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    (!is_quoted).then_some(&[])
}

/// A mapped file cannot be replaced, but it can be moved, and deleted once its last user is done.
#[cfg(windows)]
pub fn replace_mapped(written: &Path, path: &Path) -> std::io::Result<()> {
    use std::fs;
    use std::os::windows::fs::OpenOptionsExt;

    const DELETE: u32 = 0x0001_0000;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let aside = written.with_added_extension("old");
    fs::rename(path, &aside)?;
    fs::rename(written, path).inspect_err(|_| _ = fs::rename(&aside, path))?;
    let mut deleting = fs::File::options();
    let _ = deleting.access_mode(DELETE).custom_flags(FILE_FLAG_DELETE_ON_CLOSE).open(aside);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backslashes_are_separators_unless_a_quote_follows() {
        let text = br#"a\b \\host\O'Brien "c d\\" e\"f "" # "g
            h#i \
            j\"#;
        let expected = [r"a\b", r"\\host\O'Brien", r"c d\", "e\"f", "", "h#i", r"j\"];
        assert_eq!(words(text).unwrap(), expected.map(str::as_bytes));
        assert_eq!(words(br#"a "b\""#), None);
    }

    #[test]
    fn long_paths_lose_their_prefix() {
        assert_eq!(with_slashes(br"\\?\C:\a\b"), (&b"C:"[..], b"/a/b".to_vec()));
        assert_eq!(with_slashes(br"\\?\UNC\host\a"), (&b""[..], b"//host/a".to_vec()));
    }
}
