//! Mapped files, which another process can rewrite or cut short while they are in use.
//!
//! Reading past the new end of a file raises SIGBUS. The handler puts zeros there, so that the work
//! can end, and [`Mapping::has_changed`] then tells the caller to throw its result away.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::{io, panic};

use memmap2::Mmap;

/// By address. No thread reads a mapping while it holds this, so the handler can wait for it.
static MAPPED: Mutex<BTreeMap<usize, Arc<Origin>>> = Mutex::new(BTreeMap::new());

fn mapped() -> MutexGuard<'static, BTreeMap<usize, Arc<Origin>>> {
    MAPPED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Mapping {
    pub bytes: Mmap,
    origin: Arc<Origin>,
}

/// The file as it was when it was mapped.
struct Origin {
    file: Handle,
    metadata: Metadata,
    has_lost_pages: AtomicBool,
}

impl Mapping {
    #[allow(unsafe_code)]
    pub fn new(file: &File, path: &Path, metadata: Metadata) -> io::Result<Self> {
        static PREPARED: Once = Once::new();
        PREPARED.call_once(|| {
            #[cfg(unix)]
            bus_error::catch();
            silence_panics_after_a_change();
        });
        // SAFETY: nothing can keep another process from changing the file. Its bytes are read only
        // by code that checks its bounds, and whatever was made of changed ones is not used.
        let bytes = unsafe { memmap2::MmapOptions::new().len(metadata.len() as usize).map(file) }?;
        let origin = Origin { file: handle(file, path)?, metadata, has_lost_pages: false.into() };
        let mapping = Self { bytes, origin: Arc::new(origin) };
        mapped().insert(mapping.bytes.as_ptr().addr(), mapping.origin.clone());
        Ok(mapping)
    }

    pub fn has_changed(&self) -> bool {
        self.origin.has_changed()
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        mapped().remove(&self.bytes.as_ptr().addr());
    }
}

impl Origin {
    /// A file that was removed, or replaced by another, keeps its content for us.
    fn has_changed(&self) -> bool {
        let stamp = |file: &Metadata| (file.len(), file.modified().ok());
        let differs =
            |now| is_same_file(&now, &self.metadata) && stamp(&now) != stamp(&self.metadata);
        self.has_lost_pages.load(Ordering::Relaxed) || self.file.metadata().is_ok_and(differs)
    }
}

/// How to ask for the file's state later. Unix allows a process few descriptors.
#[cfg(unix)]
type Handle = std::path::PathBuf;
#[cfg(not(unix))]
type Handle = File;

#[cfg(unix)]
fn handle(_: &File, path: &Path) -> io::Result<Handle> {
    Ok(path.to_owned())
}

#[cfg(not(unix))]
fn handle(file: &File, _: &Path) -> io::Result<Handle> {
    file.try_clone()
}

#[cfg(unix)]
fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (a.dev(), a.ino()) == (b.dev(), b.ino())
}

/// A handle stays with its file.
#[cfg(not(unix))]
fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
    true
}

/// An index of the old content can be out of bounds in the new one, which is no bug to report.
fn silence_panics_after_a_change() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !mapped().values().any(|origin| origin.has_changed()) {
            print(panic);
        }
    }));
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod bus_error {
    use std::sync::atomic::Ordering;
    use std::{mem, ptr};

    use libc::{c_int, c_void, siginfo_t};

    pub fn catch() {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the form that its flags ask for.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = handle as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, ptr::null_mut());
        }
    }

    extern "C" fn handle(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
        // SAFETY: the system passes a valid `info`. The default action ends the process.
        unsafe {
            if (*info).si_code != libc::BUS_ADRERR || !fill_with_zeros((*info).si_addr().addr()) {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
        }
    }

    /// Replaces the whole mapping that holds `address`, if there is one.
    fn fill_with_zeros(address: usize) -> bool {
        let mapped = super::mapped();
        let Some((&start, origin)) = mapped.range(..=address).next_back() else { return false };
        let len = origin.metadata.len() as usize;
        if address - start >= len {
            return false;
        }
        origin.has_lost_pages.store(true, Ordering::Relaxed);
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: the range is a live mapping's, which stays readable and is unmapped as before.
        let zeros = unsafe { libc::mmap(start as *mut c_void, len, libc::PROT_READ, flags, -1, 0) };
        zeros != libc::MAP_FAILED
    }
}
