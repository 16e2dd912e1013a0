//! Writes files so that a reader finds the old content or the new, and never a part.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::contents;
use crate::report::{Failure, Message, Outcome};
use crate::sys::temporary::{self, Temporary};

pub const STDOUT: &str = "-";

/// As many as Linux follows.
const MAX_SYMLINKS: usize = 40;

/// Replaces one file.
pub fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut outputs = Outputs::default();
    outputs.add(path, content)?;
    outputs.commit()
}

pub fn print(text: impl AsRef<[u8]>) -> Outcome {
    write(Path::new(STDOUT), |out| out.write_all(text.as_ref()))
}

pub fn create_folder(path: &Path) -> Outcome {
    fs::create_dir_all(path).map_err(|error| Message::cannot("create", path, error).into())
}

/// A folder for outputs that may yet fail. What had to be created goes again if it is left empty.
pub struct NewFolder<'a>(Vec<&'a Path>);

impl<'a> NewFolder<'a> {
    pub fn create(path: &'a Path) -> Outcome<Self> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let created = Self(path.ancestors().take_while(is_missing).collect());
        create_folder(path).map(|()| created)
    }
}

impl Drop for NewFolder<'_> {
    fn drop(&mut self) {
        let _ = self.0.iter().try_for_each(fs::remove_dir);
    }
}

/// Files that take their places only once all of them are written. Dropping them changes nothing.
#[derive(Default)]
pub struct Outputs {
    written: Vec<(Temporary, PathBuf)>,
}

impl Outputs {
    /// A pipe or a device gets its content at once.
    pub fn add(
        &mut self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        let written = Destination::of(path).and_then(|destination| match destination {
            Destination::Stdout => {
                let mut stdout = io::stdout().lock();
                content(&mut stdout).and_then(|()| stdout.flush())
            }
            // Windows refuses to truncate a device.
            Destination::Stream(_) if cfg!(windows) => {
                content(&mut File::options().write(true).open(path)?)
            }
            Destination::Stream(_) => content(&mut File::create(path)?),
            Destination::File(path, old) => {
                let (mut file, temporary) = Temporary::file_in(folder_of(&path))?;
                old.iter().try_for_each(|old| file.set_permissions(old.permissions()))?;
                content(&mut file)?;
                // An input may be the only copy, so it must outlast a power cut until this is safe.
                if old.as_ref().is_some_and(contents::may_be_input) {
                    file.sync_all()?;
                }
                self.written.push((temporary, path));
                Ok(())
            }
        });
        written.map_err(|error| unwritable(path, error))
    }

    pub fn add_bytes(&mut self, path: &Path, bytes: impl AsRef<[u8]>) -> Outcome {
        self.add(path, |out| out.write_all(bytes.as_ref()))
    }

    pub fn append(&mut self, mut more: Self) {
        self.written.append(&mut more.written);
    }

    pub fn commit(self) -> Outcome {
        let place = |(written, path): &(Temporary, PathBuf)| {
            put_in_place(written.path(), path).map_err(|error| unwritable(path, error))
        };
        temporary::uninterrupted(|| self.written.iter().try_for_each(place))
    }
}

fn put_in_place(written: &Path, path: &Path) -> io::Result<()> {
    // Renaming over a file makes ext4 start writing the new one out, which takes longer than most
    // links. An exchange is as atomic, and leaves the old file to be removed as the temporary one.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, written, CWD, path, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    #[cfg(windows)]
    return fs::rename(written, path)
        .or_else(|error| crate::sys::windows::replace_mapped(written, path).or(Err(error)));
    #[cfg(not(windows))]
    fs::rename(written, path)
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    // The reader has all that it wants, as `head` does.
    if error.kind() == ErrorKind::BrokenPipe {
        return Failure::default();
    }
    let is_stdout = path == Path::new(STDOUT);
    Message::cannot("write", if is_stdout { Path::new("standard output") } else { path }, error)
        .into()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub enum Destination {
    Stdout,
    /// A pipe, a device or an open descriptor, which cannot be replaced.
    Stream(PathBuf),
    /// Where any symlinks lead, and the file that is there.
    File(PathBuf, Option<Metadata>),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new(STDOUT) {
            return Ok(Self::Stdout);
        }
        let mut path = path.to_owned();
        if cfg!(windows) && crate::sys::windows::is_device(&path) {
            return Ok(Self::Stream(path));
        }
        for _ in 0..MAX_SYMLINKS {
            let found = match fs::symlink_metadata(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    return Ok(Self::File(path, None));
                }
                found => found?,
            };
            if found.is_file() {
                return Ok(Self::File(path, Some(found)));
            }
            // `/dev/stdout` and `/dev/fd/N` lead to /proc, whose links stand for descriptors.
            if !found.is_symlink() || folder_of(&path).canonicalize()?.starts_with("/proc") {
                return Ok(Self::Stream(path));
            }
            path = folder_of(&path).join(path.read_link()?);
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}
