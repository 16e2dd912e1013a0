//! Opens input files.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use spvld::{Input, TargetEnv};

use super::contents::{CHANGED, Contents};
use crate::report::{self, Message, Outcome};
use crate::sys::parallel;

/// From this many inputs on, threads save more than they cost.
pub const THREADS_FROM: usize = 32;

/// A file that is read once, however many links use it.
pub struct InputFile {
    path: PathBuf,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    contents: Option<Outcome<Contents>>,
    /// By target, because that decides the version of assembly.
    opened: Vec<(Option<TargetEnv>, Outcome<Input>)>,
}

impl InputFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, state: Mutex::default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn contents(&self) -> Outcome<Contents> {
        self.load(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn open(&self, target: Option<TargetEnv>) -> Outcome<Input> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, input)) = state.opened.iter().find(|(known, _)| *known == target) {
            return input.clone();
        }
        let (name, contents) = (self.path.to_string_lossy(), self.load(&mut state)?);
        let input = Input::for_target(name, contents, target).map_err(Into::into);
        state.opened.reserve_exact(1);
        state.opened.push((target, input.clone()));
        input
    }

    fn check_unchanged(&self) -> Outcome {
        let contents = self.state.lock().unwrap_or_else(PoisonError::into_inner).contents.clone();
        if !contents.is_some_and(|loaded| loaded.is_ok_and(|contents| contents.has_changed())) {
            return Ok(());
        }
        Err(changed(&self.path).into())
    }

    fn load(&self, state: &mut State) -> Outcome<Contents> {
        let unreadable = |error| Message::cannot("read", &self.path, error).into();
        state.contents.get_or_insert_with(|| Contents::load(&self.path).map_err(unreadable)).clone()
    }
}

/// The error for an input that another process has written during its use.
pub fn changed(path: &Path) -> Message {
    Message::cannot("read", path, CHANGED)
        .with_help("run spvld after the step that writes this file")
}

/// One place where a command line names a file.
#[derive(Clone)]
pub struct Source {
    pub file: Arc<InputFile>,
    /// Whether it stands between `--whole-archive` and `--no-whole-archive`.
    is_whole: bool,
}

impl Source {
    pub fn new(path: PathBuf, is_whole: bool) -> Self {
        Self { file: Arc::new(InputFile::new(path)), is_whole }
    }

    /// Equal for two that give the same inputs.
    pub fn identity(&self) -> (&Path, bool) {
        (self.file.path(), self.is_whole)
    }

    fn open(&self, target: Option<TargetEnv>) -> Outcome<Input> {
        let input = self.file.open(target)?;
        Ok(if self.is_whole { input.whole_archive() } else { input })
    }
}

/// The files of those that were found.
pub fn files(sources: &[Outcome<Source>]) -> impl Iterator<Item = &InputFile> {
    sources.iter().flatten().map(|source| &*source.file)
}

/// The outcome of `work`, which reads `files`, unless one of them changes under it. Whatever it gives
/// or however it fails is then meaningless, so write its results only afterwards.
pub fn while_unchanged<'a, T>(
    files: impl IntoIterator<Item = &'a InputFile>,
    work: impl FnOnce() -> Outcome<T>,
) -> Outcome<T> {
    let ended = panic::catch_unwind(AssertUnwindSafe(work));
    report::all(files.into_iter().map(InputFile::check_unchanged))?;
    ended.unwrap_or_else(|cause| panic::resume_unwind(cause))
}

/// Opens what [`locate`](super::search::InputArgs::locate) gave, or tells the problems of all.
pub fn open_all(
    sources: &[Outcome<Source>],
    target: Option<TargetEnv>,
    threads: impl FnOnce() -> usize,
) -> Outcome<Vec<Input>> {
    let open = |source: &Outcome<Source>| source.as_ref().map_err(Clone::clone)?.open(target);
    match sources.len() {
        ..THREADS_FROM => report::all(sources.iter().map(open)),
        _ => report::all(parallel::map(sources.iter(), threads(), open)),
    }
}
