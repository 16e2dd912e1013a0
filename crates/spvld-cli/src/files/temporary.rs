//! Files and folders that are removed when they are dropped, or when a signal ends the process.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crate::interrupts::{self, Blocked};

/// An interrupt takes this lock and keeps it, so nothing is made after it has cleared up.
static EXISTING: Mutex<BTreeSet<OsString>> = Mutex::new(BTreeSet::new());

thread_local! {
    /// While [`briefly`] keeps signals waiting.
    static BLOCKED: RefCell<Option<Blocked>> = const { RefCell::new(None) };
}

fn watch() {
    static WATCHING: Once = Once::new();
    // If the system grants no thread, signals stay as they were.
    WATCHING.call_once(|| drop(interrupts::watch(clear_up)));
}

fn watched() -> MutexGuard<'static, BTreeSet<OsString>> {
    if BLOCKED.with_borrow(Option::is_none) {
        watch();
    }
    locked()
}

fn locked() -> MutexGuard<'static, BTreeSet<OsString>> {
    EXISTING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn clear_up() {
    let existing = locked();
    existing.iter().for_each(|path| remove(path.as_ref()));
    std::mem::forget(existing);
}

fn remove(path: &Path) {
    if fs::remove_file(path).is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
        let _ = fs::remove_dir_all(path);
    }
}

pub struct Temporary(PathBuf);

impl Temporary {
    pub fn file_in(folder: &Path) -> io::Result<(File, Self)> {
        let mut existing = watched();
        let create = |name: &Path| File::create_new(name);
        let (file, path) =
            tempfile::Builder::new().prefix(".spvld-").make_in(folder, create)?.keep()?;
        existing.insert(path.clone().into());
        Ok((file, Self(path)))
    }

    pub fn folder() -> io::Result<Self> {
        let mut existing = watched();
        let path = tempfile::tempdir()?.keep();
        existing.insert(path.clone().into());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        remove(&self.0);
        locked().remove(self.0.as_os_str());
    }
}

/// An interrupt waits for `work`, which must not make or drop a [`Temporary`].
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _held = locked();
    work()
}

/// Signals wait for `work`, which drops each [`Temporary`] that it makes. That spares the thread
/// that watches for them, which a small link would notice. Other threads must have them blocked.
pub fn briefly<T>(work: impl FnOnce() -> T) -> T {
    BLOCKED.set(Some(Blocked::new()));
    let result = work();
    BLOCKED.take();
    result
}

/// Lets signals through again, before work inside [`briefly`] that may have to wait.
pub fn before_waiting() {
    if let Some(_blocked) = BLOCKED.take() {
        watch();
    }
}
