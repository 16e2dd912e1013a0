//! Tells when two paths lead to one file, which need not exist yet.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::contents::STDIN;
use super::output::{self, Destination, STDOUT};
use crate::report::{Message, Outcome};

/// The one output that may be named many times.
const NOWHERE: &str = "/dev/null";

/// Gives one spelling for all the paths to a file, and `None` for those to nowhere. Two hard links
/// are two places, since an output replaces a name and not the content.
#[derive(Default)]
pub struct Places {
    /// The canonical form of each folder seen.
    folders: HashMap<PathBuf, PathBuf>,
}

impl Places {
    pub fn of_output(&mut self, path: &Path) -> Option<PathBuf> {
        self.of(if path == Path::new(STDOUT) { Path::new("/dev/stdout") } else { path })
    }

    pub fn of_input(&mut self, path: &Path) -> Option<PathBuf> {
        self.of(if path == Path::new(STDIN) { Path::new("/dev/stdin") } else { path })
    }

    fn of(&mut self, path: &Path) -> Option<PathBuf> {
        let target = match Destination::of(path) {
            // The shell may have opened a descriptor on a file that has a name.
            Ok(Destination::Stream(stream)) if stream.is_file() => {
                stream.canonicalize().unwrap_or(stream)
            }
            Ok(Destination::Stream(target) | Destination::File(target, _)) => target,
            Ok(Destination::Stdout) | Err(_) => path.to_owned(),
        };
        let place = self.in_canonical_folder(&target);
        if cfg!(windows) {
            let is_nowhere = target.as_os_str().eq_ignore_ascii_case("NUL");
            return (!is_nowhere).then(|| place.to_string_lossy().to_lowercase().into());
        }
        Some(place).filter(|place| place != Path::new(NOWHERE))
    }

    fn in_canonical_folder(&mut self, path: &Path) -> PathBuf {
        let Some(name) = path.file_name() else { return path.to_owned() };
        let folder = output::folder_of(path);
        if let Some(canonical) = self.folders.get(folder) {
            return canonical.join(name);
        }
        // `--split` makes its folder later.
        let canonical = folder.canonicalize().unwrap_or_else(|_| self.in_canonical_folder(folder));
        self.folders.entry(folder.to_owned()).or_insert(canonical).join(name)
    }
}

/// Refuses a command line that names one output twice.
pub fn check_distinct<'a>(outputs: impl IntoIterator<Item = &'a Path>) -> Outcome {
    let outputs: Vec<_> = outputs.into_iter().collect();
    if outputs.len() < 2 {
        return Ok(());
    }
    let (mut places, mut seen) = (Places::default(), HashSet::new());
    let is_repeated =
        |path: &&Path| places.of_output(path).is_some_and(|place| !seen.insert(place));
    match outputs.into_iter().find(is_repeated) {
        Some(path) => {
            Err(Message::usage(format!("two outputs would go to {}", path.display())).into())
        }
        None => Ok(()),
    }
}

/// Refuses a map, depfile or the like in the place of an input. Only a module or a library may
/// replace what it was made from.
pub fn check_inputs_survive<'a>(
    reports: impl IntoIterator<Item = &'a Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Outcome {
    let mut places = Places::default();
    let reports: HashSet<_> =
        reports.into_iter().filter_map(|path| places.of_output(path)).collect();
    if reports.is_empty() {
        return Ok(());
    }
    let is_lost = |path: &&Path| places.of_input(path).is_some_and(|at| reports.contains(&at));
    match inputs.into_iter().find(is_lost) {
        Some(path) => {
            Err(Message::usage(format!("an output would overwrite the input {}", path.display()))
                .into())
        }
        None => Ok(()),
    }
}
