//! Where the modules of a job go: to their files, or into the bundle of `batch --bundle`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::output::Outputs;
use crate::report::{Message, Outcome};

/// A module, with the path that it would have as a file.
pub type Held = (PathBuf, Vec<u8>);

#[derive(Default)]
pub enum Sink {
    #[default]
    Files,
    /// The batch takes the modules when the job has ended, and writes them to `path`.
    Bundle { path: PathBuf, held: Mutex<Vec<Held>> },
}

impl Sink {
    pub fn bundle(path: &Path) -> Self {
        Self::Bundle { path: path.to_owned(), held: Mutex::default() }
    }

    pub fn writes_files(&self) -> bool {
        matches!(self, Self::Files)
    }

    /// As [`Outputs::add`], for a module.
    pub fn add(
        &self,
        outputs: &mut Outputs,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        let Self::Bundle { held, .. } = self else { return outputs.add(path, content) };
        let mut bytes = Vec::new();
        content(&mut bytes).map_err(|error| Message::cannot("write", path, error))?;
        held.lock().unwrap_or_else(PoisonError::into_inner).push((path.to_owned(), bytes));
        Ok(())
    }

    /// The files that these modules end in, which a depfile names as its targets.
    pub fn files<'a>(&'a self, modules: impl IntoIterator<Item = &'a Path>) -> Vec<&'a Path> {
        match self {
            Self::Files => modules.into_iter().collect(),
            Self::Bundle { path, .. } => vec![path],
        }
    }

    pub fn into_held(self) -> Vec<Held> {
        match self {
            Self::Files => Vec::new(),
            Self::Bundle { held, .. } => held.into_inner().unwrap_or_else(PoisonError::into_inner),
        }
    }
}
