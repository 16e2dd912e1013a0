//! `--depfile`, in the syntax that Make and Ninja share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::inputs::Source;
use super::output::Outputs;
use crate::report::{self, Message, Outcome};

/// Adds the depfile at `path`, if there is one: `targets` are made from `sources` and `others`.
pub fn add<'a>(
    outputs: &mut Outputs,
    path: Option<&Path>,
    targets: impl IntoIterator<Item = &'a Path>,
    sources: &'a [Outcome<Source>],
    others: &'a [PathBuf],
) -> Outcome {
    let Some(path) = path else { return Ok(()) };
    let inputs = sources.iter().flatten().map(|source| source.file.path());
    let read = inputs.chain(others.iter().map(PathBuf::as_path));
    outputs.add_bytes(path, rule(targets.into_iter(), read)?)
}

/// `targets: read`, and an empty rule for each file read, so that Make survives its removal.
fn rule<'a>(
    targets: impl Iterator<Item = &'a Path>,
    read: impl Iterator<Item = &'a Path>,
) -> Outcome<Vec<u8>> {
    let targets: Vec<_> = targets.collect();
    let mut seen: HashSet<_> = targets.iter().copied().collect();
    // A pipe is gone by the next build.
    let read = read.filter(|path| (path.is_file() || path.is_dir()) && seen.insert(path));
    let read = report::all(read.map(|path| escape(path, b"")))?;
    // For Make, `%` in a target makes a pattern.
    let mut rule = report::all(targets.into_iter().map(|path| escape(path, b"%")))?.join(&b' ');
    rule.push(b':');
    read.iter().for_each(|path| rule.extend([b" \\\n  ", &path[..]].concat()));
    rule.push(b'\n');
    let plain = read.iter().filter(|path| !path.contains(&b'%'));
    plain.for_each(|path| rule.extend([b"\n", &path[..], b":\n"].concat()));
    Ok(rule)
}

/// Ninja ends a name at any of these but `=`, which makes Make read an assignment.
const NO_SPELLING: &[u8] = b"\"&'*;<=>?^`|";

/// Make takes a line that starts with one of these for a directive.
const DIRECTIVES: &str = "define else endef endif export ifdef ifeq ifndef ifneq include -include \
    load -load override private sinclude undefine unexport vpath";

/// The part of `path` that Make or Ninja would misread, however it were escaped.
fn unspellable<'a>(path: &'a [u8], also_refused: &[u8]) -> Option<&'a [u8]> {
    (0..path.len()).find_map(|at| {
        let len = match &path[at..] {
            [byte, ..] if byte.is_ascii_control() => 1,
            [byte, ..] if NO_SPELLING.contains(byte) || also_refused.contains(byte) => 1,
            // The two disagree on a backslash before what is itself escaped.
            [b'\\', b'#' | b':' | b'$', ..] => 2,
            // These would join the separator that follows, or name a member of an archive.
            [b'\\' | b':' | b' ' | b')'] => 1,
            // Make expands a home folder and a set of characters.
            [b'~', ..] if at == 0 => 1,
            rest @ [b'[', ..] => rest.find_byte(b']')? + 1,
            _ => return None,
        };
        Some(&path[at..at + len])
    })
}

fn escape(path: &Path, also_refused: &[u8]) -> Outcome<Vec<u8>> {
    let bytes = path.as_os_str().as_encoded_bytes();
    // The colon of a drive is not escaped.
    let (drive, bytes) = match cfg!(windows) {
        true => crate::sys::windows::with_slashes(bytes),
        false => (&b""[..], bytes.to_vec()),
    };
    if let Some(part) = unspellable(&bytes, also_refused) {
        let why = format!("a depfile cannot hold its `{}`", part.as_bstr());
        let help = "Make or Ninja would misread it; rename it, or reach it by another path";
        return Err(Message::cannot("list", path, why).with_help(help).into());
    }
    let is_directive = DIRECTIVES.split(' ').any(|word| word.as_bytes() == bytes);
    let start = if is_directive && drive.is_empty() { b"./" } else { drive };
    let (mut escaped, mut backslashes) = (start.to_vec(), 0);
    for byte in bytes {
        match byte {
            b' ' => escaped.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b'#' | b':' => escaped.push(b'\\'),
            b'$' => escaped.push(b'$'),
            _ => {}
        }
        escaped.push(byte);
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    Ok(escaped)
}
