//! `--depfile`, in the syntax that Make and Ninja share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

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
    let read = read.filter(|path| path.is_file() && seen.insert(path));
    let read = report::all(read.map(escape))?;
    let mut rule = report::all(targets.into_iter().map(escape))?.join(&b' ');
    rule.push(b':');
    read.iter().for_each(|path| rule.extend([b" \\\n  ", &path[..]].concat()));
    rule.push(b'\n');
    read.iter().for_each(|path| rule.extend([b"\n", &path[..], b":\n"].concat()));
    Ok(rule)
}

fn escape(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let has_no_spelling = |byte: &u8| byte.is_ascii_control() || b";|".contains(byte);
    if bytes.iter().any(has_no_spelling) || bytes.ends_with(b"\\") {
        let why = "a depfile cannot hold a control character, `;`, `|` or a final backslash";
        return Err(Message::cannot("list", path, why).into());
    }
    let (mut escaped, mut backslashes) = (Vec::new(), 0);
    for &byte in bytes {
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
