//! Mapped files, which another process can rewrite or cut short while they are in use.
//!
//! A rewritten file shows in its metadata, so the caller asks [`Mapping::has_changed`] before it uses a
//! result. Reading past the new end of a file raises SIGBUS, which ends the process with a message.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::{io, panic};

use memmap2::Mmap;

/// The mappings by address. No thread reads one while it holds this, so the handler can wait for it.
static MAPPED: Mutex<BTreeMap<usize, Arc<Origin>>> = Mutex::new(BTreeMap::new());

type Reporter = Box<dyn Fn(&Path) + Send + Sync>;

static REPORT_CUT: OnceLock<Reporter> = OnceLock::new();

fn mapped() -> MutexGuard<'static, BTreeMap<usize, Arc<Origin>>> {
    MAPPED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sets what tells the user that a file was cut short, just before the process ends.
pub fn when_cut_short(report: impl Fn(&Path) + Send + Sync + 'static) {
    REPORT_CUT.get_or_init(|| Box::new(report));
}

pub struct Mapping {
    pub bytes: Mmap,
    origin: Arc<Origin>,
}

/// The file as it was when it was mapped.
struct Origin {
    /// Unix allows a process few descriptors, so there the file is found again by this.
    #[cfg_attr(not(unix), allow(dead_code))]
    path: PathBuf,
    #[cfg(not(unix))]
    file: File,
    metadata: Metadata,
}

impl Mapping {
    #[allow(unsafe_code)]
    pub fn new(file: &File, path: &Path, metadata: Metadata) -> io::Result<Self> {
        static PREPARED: Once = Once::new();
        PREPARED.call_once(|| {
            #[cfg(unix)]
            super::signals::catch_bus_errors(on_bus_error);
            silence_panics_after_a_change();
        });
        // SAFETY: nothing can keep another process from changing the file. Its bytes are read only
        // by code that checks its bounds, and whatever was made of changed ones is not used.
        let bytes = unsafe { memmap2::MmapOptions::new().len(metadata.len() as usize).map(file) }?;
        let origin = Origin {
            path: path.to_owned(),
            #[cfg(not(unix))]
            file: file.try_clone()?,
            metadata,
        };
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
    #[cfg(unix)]
    fn has_changed(&self) -> bool {
        use std::os::unix::fs::MetadataExt;
        let identity = |file: &Metadata| (file.dev(), file.ino());
        let is_same_file = |now: &Metadata| identity(now) == identity(&self.metadata);
        self.path.metadata().is_ok_and(|now| is_same_file(&now) && differ(&now, &self.metadata))
    }

    #[cfg(not(unix))]
    fn has_changed(&self) -> bool {
        self.file.metadata().is_ok_and(|now| differ(&now, &self.metadata))
    }
}

/// Whether a file has been written between the two looks at it.
pub fn differ(now: &Metadata, before: &Metadata) -> bool {
    let stamp = |file: &Metadata| (file.len(), file.modified().ok());
    stamp(now) != stamp(before) || has_other_change_time(now, before)
}

/// A program such as `cp -p` puts the old time back after it writes, but cannot set the change time.
/// A new hard link, as a build cache makes, moves that time too and is harmless.
#[cfg(unix)]
fn has_other_change_time(now: &Metadata, before: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    let changed = |file: &Metadata| (file.ctime(), file.ctime_nsec());
    changed(now) != changed(before) && now.nlink() == before.nlink()
}

#[cfg(not(unix))]
fn has_other_change_time(_: &Metadata, _: &Metadata) -> bool {
    false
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

/// This signal comes only while a thread reads a mapping, and so never inside the allocator or under
/// the locks that the handler takes.
#[cfg(unix)]
#[allow(unsafe_code)]
extern "C" fn on_bus_error(signal: i32, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
    use super::{signals, temporary};
    // SAFETY: the system passes a valid `info`.
    let (cause, address) = unsafe { ((*info).si_code, (*info).si_addr().addr()) };
    if cause == libc::BUS_ADRERR
        && let Some((start, origin)) = mapped().range(..=address).next_back()
        && ((address - start) as u64) < origin.metadata.len()
    {
        temporary::ending::remove_all();
        REPORT_CUT.get().inspect(|report| report(&origin.path));
        signals::exit_with_failure();
    }
    signals::end_by(signal);
}
