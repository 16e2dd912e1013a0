//! Finds the modules that a command line names, in files, folders and other bundles.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use spvld_bundle_writer::{Error, Writer, is_module};
use walkdir::{DirEntry, WalkDir};

use crate::io::bundle::{self, BundleFile};
use crate::io::inputs::{self, InputFile};
use crate::report::{self, Message, Outcome};

/// The modules, and the paths that were read for them.
#[derive(Default)]
pub struct Gathered {
    pub writer: Writer,
    pub modules: Vec<PathBuf>,
    pub bundles: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

#[derive(Default)]
struct Search {
    found: Gathered,
    /// The file that each name came from.
    origins: HashMap<String, PathBuf>,
}

impl Gathered {
    pub fn from_paths(paths: &[PathBuf]) -> Outcome<Self> {
        let mut search = Search::default();
        let add = |path: &PathBuf| match path.is_dir() {
            true => search.add_folder(path),
            false => search.add_named_file(path),
        };
        report::all(paths.iter().map(add))?;
        Ok(search.found)
    }
}

impl Search {
    fn add_folder(&mut self, folder: &Path) -> Outcome {
        let before = self.found.modules.len();
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        report::all(entries.map(|entry| match entry {
            Ok(entry) => self.add_entry(entry, folder),
            Err(error) => Err(Message::cannot("read", folder, error).into()),
        }))?;
        if self.found.modules.len() == before {
            let name = folder.to_string_lossy();
            let text = format!("{name}: the folder has no binary SPIR-V module");
            return Err(Message::error("bad-input", text).in_file(name).into());
        }
        Ok(())
    }

    /// A folder also holds sources and depfiles. What claims to be a module by its name must be one,
    /// or a compiler's failure would leave a shader out in silence.
    fn add_entry(&mut self, entry: DirEntry, folder: &Path) -> Outcome {
        let path = entry.path();
        let is_named_module = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("spv"));
        if entry.file_type().is_dir() {
            self.found.folders.push(path.to_owned());
        } else if entry.file_type().is_file() && (is_named_module || starts_as_module(path)?) {
            let name = path.strip_prefix(folder).unwrap_or(path);
            self.add_module(&InputFile::new(path.to_owned()), name)?;
        }
        Ok(())
    }

    fn add_named_file(&mut self, path: &Path) -> Outcome {
        let file = InputFile::new(path.to_owned());
        if !bundle::is_bundle(&file) {
            return self.add_module(&file, path.file_name().map_or(path, Path::new));
        }
        self.found.bundles.push(path.to_owned());
        inputs::while_unchanged([&file], || {
            let opened = BundleFile::open(&file)?;
            let modules = opened.modules_by_content();
            let mut add = |one: &_| self.add(path, bundle::Stored::name(one), opened.decode(one)?);
            modules.iter().try_for_each(&mut add)
        })
    }

    fn add_module(&mut self, file: &InputFile, name: &Path) -> Outcome {
        self.found.modules.push(file.path().to_owned());
        let bytes = inputs::while_unchanged([file], || Ok(file.contents()?.as_ref().to_vec()))?;
        if !is_module(&bytes) {
            // Opening it says best what it is instead, unless it is some other input of a link.
            file.open(None)?;
            let name = file.path().to_string_lossy();
            let text = format!("{name}: a bundle takes only binary SPIR-V modules");
            let error = Message::error("bad-input", text).in_file(name);
            return Err(error.with_help("link it first, or take its modules out").into());
        }
        self.add(file.path(), &bundle::name_of(name).map_err(bundle::refusal)?, bytes)
    }

    fn add(&mut self, origin: &Path, name: &str, module: Vec<u8>) -> Outcome {
        let Err(error) = self.found.writer.add(name, module) else {
            self.origins.insert(name.to_owned(), origin.to_owned());
            return Ok(());
        };
        let is_taken = matches!(error, Error::NameTaken { .. });
        let message = bundle::refusal(error).in_file(origin.to_string_lossy());
        let Some(first) = self.origins.get(name).filter(|_| is_taken) else {
            return Err(message.into());
        };
        let notes = [first, origin].map(|path| format!("one is from {}", path.display()));
        let help = "rename one, or give a folder that holds both, so that their paths name them";
        Err(message.with_notes(notes).with_help(help).in_file(first.to_string_lossy()).into())
    }
}

fn starts_as_module(path: &Path) -> Outcome<bool> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
    read.map_err(|error| Message::cannot("read", path, error))?;
    Ok(is_module(&start))
}
