//! Opens and writes bundles.

use std::path::{Component, Path};

use spvld_bundle::{Bundle, Module};
use spvld_bundle_writer::{Error, Writer};

use super::c_array;
use super::contents::Contents;
use super::inputs::InputFile;
use super::output::Outputs;
use crate::report::{Failure, Message, Outcome};

/// A bundle with the path that it was read from.
pub struct BundleFile<'a> {
    path: &'a Path,
    pub bundle: Bundle<Contents>,
    /// The size of the file.
    pub bytes: usize,
}

/// A module of a [`BundleFile`].
pub type Stored<'a> = Module<'a, Contents>;

pub fn is_bundle(file: &InputFile) -> bool {
    file.contents().is_ok_and(|contents| spvld_bundle::is_bundle(contents.as_ref()))
}

impl<'a> BundleFile<'a> {
    pub fn open(file: &'a InputFile) -> Outcome<Self> {
        let (path, contents) = (file.path(), file.contents()?);
        let bytes = contents.as_ref().len();
        let bundle = Bundle::open(contents).map_err(|error| unreadable(path, error))?;
        Ok(Self { path, bundle, bytes })
    }

    pub fn decode(&self, module: &Stored) -> Outcome<Vec<u8>> {
        module.to_vec().map_err(|error| unreadable(self.path, error))
    }

    /// The modules in the order in which decoding them all is quickest.
    pub fn modules_by_content(&self) -> Vec<Stored<'_>> {
        let mut modules: Vec<_> = self.bundle.modules().collect();
        modules.sort_by_key(Module::content);
        modules
    }
}

fn unreadable(path: &Path, error: spvld_bundle::Error) -> Failure {
    let file = path.to_string_lossy();
    Message::error("bad-input", format!("{file}: {error}")).in_file(file).into()
}

/// The name in a bundle for a relative path: `a/b.spv` for `./a//b.spv`, on every system.
pub fn name_of(path: &Path) -> Result<String, Error> {
    let part = |part| match part {
        Component::Normal(part) => part.to_str().ok_or("it is not UTF-8"),
        Component::ParentDir => Err("a part of it is `..`"),
        _ => Err("it is an absolute path"),
    };
    let parts = path.components().filter(|&part| part != Component::CurDir).map(part);
    let bad_name = |why| Error::BadName { name: path.to_string_lossy().into(), why };
    Ok(parts.collect::<Result<Vec<_>, _>>().map_err(bad_name)?.join("/"))
}

pub fn refusal(error: Error) -> Message {
    Message::error("bundle", error.to_string())
}

/// Adds the bundle of `writer`'s modules, as the C array of this name if there is one.
pub fn add(
    outputs: &mut Outputs,
    path: &Path,
    writer: &Writer,
    array: Option<&str>,
    threads: usize,
) -> Outcome {
    let bytes = writer.finish(threads).map_err(refusal)?;
    match array {
        Some(name) => outputs.add(path, |out| c_array::write_bundle(name, &bytes, out)),
        None => outputs.add_bytes(path, bytes),
    }
}
