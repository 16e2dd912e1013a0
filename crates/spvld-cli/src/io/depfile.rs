//! `--depfile`, in the syntax that Make and Ninja share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::inputs::Source;
use super::output::Outputs;
use crate::report::{self, Message, Outcome};

#[derive(clap::Args)]
#[group(skip)]
pub struct Depfile {
    /// Write the files that were read as a rule for Make or Ninja
    #[arg(long = "depfile", id = "depfile", value_name = "FILE")]
    pub path: Option<PathBuf>,
    // `spvld_link_shaders` names with this each file that it has declared to CMake. These are left out,
    // and the rest need only suit CMake, which reads the depfile and writes its own.
    #[arg(long, hide = true)]
    cmake_depends: Vec<PathBuf>,
}

impl Depfile {
    /// Adds it, if it is asked for: `targets` are made from `sources` and `others`.
    pub fn add<'a>(
        &'a self,
        outputs: &mut Outputs,
        targets: impl IntoIterator<Item = &'a Path>,
        sources: &'a [Outcome<Source>],
        others: &'a [PathBuf],
    ) -> Outcome {
        let Some(path) = &self.path else { return Ok(()) };
        let declared: HashSet<&Path> = self.cmake_depends.iter().map(PathBuf::as_path).collect();
        let inputs = sources.iter().flatten().map(|source| source.file.path());
        let read = inputs.chain(others.iter().map(PathBuf::as_path));
        // A pipe is gone by the next build.
        let read =
            read.filter(|path| (path.is_file() || path.is_dir()) && !declared.contains(path));
        let is_for_cmake = !declared.is_empty();
        // CMake drops a rule without files, and Ninja then always links. The depfile is older than the output.
        let read = read.chain(is_for_cmake.then_some(&**path));
        let refused = if is_for_cmake { NO_SPELLING_FOR_CMAKE } else { NO_SPELLING };
        outputs.add_bytes(path, rule(targets.into_iter(), read, refused)?)
    }
}

/// `targets: read`, and an empty rule for each file read, so that Make survives its removal.
fn rule<'a>(
    targets: impl Iterator<Item = &'a Path>,
    read: impl Iterator<Item = &'a Path>,
    refused: &[u8],
) -> Outcome<Vec<u8>> {
    let targets: Vec<_> = targets.collect();
    let mut seen: HashSet<_> = targets.iter().copied().collect();
    let read = read.filter(|path| seen.insert(path));
    let read = report::all(read.map(|path| escape(path, refused)))?;
    // For Make, `%` in a target makes a pattern.
    let refused = [refused, b"%"].concat();
    let mut rule = report::all(targets.into_iter().map(|path| escape(path, &refused)))?.join(&b' ');
    rule.push(b':');
    read.iter().for_each(|path| rule.extend([b" \\\n  ", &path[..]].concat()));
    rule.push(b'\n');
    let plain = read.iter().filter(|path| !path.contains(&b'%'));
    plain.for_each(|path| rule.extend([b"\n", &path[..], b":\n"].concat()));
    Ok(rule)
}

/// Ninja ends a name at any of these but `=`, which makes Make read an assignment.
const NO_SPELLING: &[u8] = b"\"&'*;<=>?^`|";

/// CMake hands the others on. At worst an old Ninja then misses the file, and links again each time.
const NO_SPELLING_FOR_CMAKE: &[u8] = b"\"*;<=>?|";

/// Make takes a line that starts with one of these for a directive.
const DIRECTIVES: &str = "define else endef endif export ifdef ifeq ifndef ifneq include -include \
    load -load override private sinclude undefine unexport vpath";

/// The part of `path` that Make or Ninja would misread, however it were escaped.
fn unspellable<'a>(path: &'a [u8], refused: &[u8]) -> Option<&'a [u8]> {
    (0..path.len()).find_map(|at| {
        let len = match &path[at..] {
            [byte, ..] if byte.is_ascii_control() => 1,
            [byte, ..] if refused.contains(byte) => 1,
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

fn escape(path: &Path, refused: &[u8]) -> Outcome<Vec<u8>> {
    let bytes = path.as_os_str().as_encoded_bytes();
    // The colon of a drive is not escaped.
    let (drive, bytes) = match cfg!(windows) {
        true => crate::sys::windows::with_slashes(bytes),
        false => (&b""[..], bytes.to_vec()),
    };
    if let Some(part) = unspellable(&bytes, refused) {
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
