//! Files and folders that are removed when they are dropped, or when a signal ends the process.
//!
//! A signal's handler removes all that exist. If a thread is busy with their list, the handler only
//! notes the signal, and that thread does the same when it lets go of the list.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The paths are C strings, because a handler must not allocate to convert them.
type Existing = BTreeSet<CString>;

/// Whoever ends the process keeps this lock, so nothing is made after the clearing up.
static EXISTING: Mutex<Existing> = Mutex::new(BTreeSet::new());

fn locked() -> MutexGuard<'static, Existing> {
    EXISTING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn with_existing<T>(work: impl FnOnce(&mut Existing) -> T) -> T {
    #[cfg(unix)]
    ending::prepare();
    let result = work(&mut locked());
    #[cfg(unix)]
    ending::end_if_interrupted();
    result
}

fn key(path: &Path) -> CString {
    // The system would have refused a path with a NUL.
    CString::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default()
}

/// A file or a folder.
pub struct Temporary(PathBuf);

impl Temporary {
    pub fn file_in(folder: &Path) -> io::Result<(File, Self)> {
        with_existing(|existing| {
            let create = |name: &Path| File::create_new(name);
            let (file, path) =
                tempfile::Builder::new().prefix(".spvld-").make_in(folder, create)?.keep()?;
            Ok((file, Self::listed(path, existing)))
        })
    }

    fn listed(path: PathBuf, existing: &mut Existing) -> Self {
        existing.insert(key(&path));
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if fs::remove_file(&self.0).is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
            let _ = fs::remove_dir_all(&self.0);
        }
        with_existing(|existing| existing.remove(&key(&self.0)));
    }
}

/// A folder for the files that go to and from a child process.
pub struct Exchange {
    files: Vec<Temporary>,
    folder: Temporary,
}

impl Exchange {
    pub fn new() -> io::Result<Self> {
        with_existing(|existing| {
            let folder = Temporary::listed(tempfile::tempdir()?.keep(), existing);
            Ok(Self { files: Vec::new(), folder })
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The path for a file in it. Ask before either side writes the file, so that a signal removes it.
    pub fn place(&mut self, name: &str) -> PathBuf {
        let path = self.folder().join(name);
        self.files.push(with_existing(|existing| Temporary::listed(path.clone(), existing)));
        path
    }
}

/// An interrupt waits for `work`, which must not make or drop a [`Temporary`].
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    with_existing(|_| work())
}

#[cfg(unix)]
pub(super) mod ending {
    use std::sync::atomic::{self, AtomicI32, Ordering::SeqCst};
    use std::sync::{MutexGuard, Once};

    use super::{EXISTING, Existing};
    use crate::sys::signals;

    /// The signal that has come, or 0.
    static INTERRUPT: AtomicI32 = AtomicI32::new(0);

    pub(super) fn prepare() {
        static PREPARED: Once = Once::new();
        PREPARED.call_once(|| {
            // Some systems allocate a lock when it is first taken, which a handler must not do.
            drop(super::locked());
            signals::catch_interrupts(on_interrupt);
        });
    }

    extern "C" fn on_interrupt(signal: i32) {
        INTERRUPT.store(signal, SeqCst);
        end_if_interrupted();
    }

    pub(super) fn end_if_interrupted() {
        // With this, either the handler finds the list free, or its holder finds the signal.
        atomic::fence(SeqCst);
        let signal = INTERRUPT.load(SeqCst);
        if signal != 0
            && let Ok(existing) = EXISTING.try_lock()
        {
            remove_for_good(existing);
            signals::end_by(signal);
        }
    }

    /// Removes them all, before the process ends without running destructors.
    pub fn remove_all() {
        remove_for_good(super::locked());
    }

    fn remove_for_good(existing: MutexGuard<'static, Existing>) {
        // A folder sorts before its files.
        existing.iter().rev().for_each(|path| signals::remove(path));
        std::mem::forget(existing);
    }
}
