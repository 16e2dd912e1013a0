//! Compiles HLSL to DXIL libraries and links them, with DXC's `libdxcompiler` loaded at run time.
//! For SPIR-V, [`hlsl`] runs only DXC's front end, and has spvld do the rest.
//!
//! This crate is internal to spvld, and any release may change it.
//!
//! ```no_run
//! use std::path::Path;
//!
//! let dxc = spvld_dxc::Dxc::load(None)?;
//! let source = b"export float twice(float x) { return 2 * x; }";
//! let library = dxc.compile_library(source, Path::new("twice.hlsl"), "lib_6_3", &[])?;
//! let main = std::fs::read("main.dxil")?;
//! let shader = dxc.link(&[("main.dxil", &main), ("twice", &library.bytes)], "main", "cs_6_6")?;
//! eprint!("{}", shader.messages);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![allow(unsafe_code)]

mod com;
mod error;
pub mod hlsl;
mod locale;
pub mod passes;

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use com::{Factory, WideString};
pub use error::Error;

/// The environment variable that names `libdxcompiler`.
pub const PATH_VARIABLE: &str = "SPVLD_DXC";

/// The first version whose Linux build has the linker.
const OLDEST_VERSION: (u32, u32) = (1, 7);

/// A loaded DXC. Threads may share it; their calls run one at a time.
pub struct Dxc {
    factory: Factory,
    version: (u32, u32),
}

/// What DXC made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// A DXIL container, or a SPIR-V module.
    pub bytes: Vec<u8>,
    /// DXC's warnings, as it wrote them.
    pub messages: String,
    /// The files that `#include` has read.
    pub included: Vec<PathBuf>,
}

impl Dxc {
    /// Loads `libdxcompiler` from `path`, else from the path in [`PATH_VARIABLE`], else from the
    /// system's search path. A path names the library or its folder. Loading runs the library's code.
    ///
    /// # Errors
    ///
    /// [`Error::NotFound`] or [`Error::TooOld`].
    pub fn load(path: Option<&Path>) -> Result<Self, Error> {
        let path = locate(path);
        let factory = match Factory::load(&path) {
            Ok(factory) => factory,
            Err(error) => {
                // On Windows the error names only the call, and its source says why.
                let reason = match std::error::Error::source(&error) {
                    Some(why) if cfg!(windows) => format!("{}: {why}", path.display()),
                    _ => error.to_string(),
                };
                return Err(Error::NotFound { path, reason });
            }
        };
        match locale::guarded(|| factory.version()) {
            Some(version) if version >= OLDEST_VERSION => Ok(Dxc { factory, version }),
            _ => Err(Error::TooOld { path }),
        }
    }

    /// DXC's major and minor version.
    pub fn version(&self) -> (u32, u32) {
        self.version
    }

    /// Compiles HLSL for a library `profile` such as `lib_6_3`.
    ///
    /// `path` names the source in messages, and `#include` looks in its folder. `arguments` are
    /// more of the `dxc` command's, such as `-I` and `-D`.
    ///
    /// # Errors
    ///
    /// [`Error::Rejected`] with DXC's messages if the source or an argument is wrong.
    pub fn compile_library(
        &self,
        source: &[u8],
        path: &Path,
        profile: &str,
        arguments: &[&str],
    ) -> Result<Output, Error> {
        if !profile.starts_with("lib_") {
            let reason = format!("{profile:?} is not a library profile, such as lib_6_3");
            return Err(Error::Invalid(reason));
        }
        self.compile(source, path, profile, arguments)
    }

    /// As [`compile_library`](Self::compile_library), for any `profile`.
    ///
    /// # Errors
    ///
    /// [`Error::Rejected`] with DXC's messages if the source or an argument is wrong.
    pub fn compile(
        &self,
        source: &[u8],
        path: &Path,
        profile: &str,
        arguments: &[&str],
    ) -> Result<Output, Error> {
        self.compile_text(
            source,
            path,
            ["-T", profile].into_iter().chain(arguments.iter().copied()),
        )
    }

    /// Compiles the file at `path` with the `dxc` command's `arguments`, which name the profile.
    ///
    /// # Errors
    ///
    /// [`Error::Rejected`] with DXC's messages if the source or an argument is wrong.
    pub fn compile_file<'a>(
        &self,
        path: &Path,
        arguments: impl Iterator<Item = &'a str>,
    ) -> Result<Output, Error> {
        let source = fs::read(path)
            .map_err(|why| Error::Invalid(format!("cannot read {}: {why}", path.display())))?;
        if !cfg!(windows) && source.contains(&0) {
            return Err(Error::Invalid(
                "it has NUL bytes, as UTF-16 does; save it as UTF-8".into(),
            ));
        }
        self.compile_text(&source, path, arguments)
    }

    fn compile_text<'a>(
        &self,
        source: &[u8],
        path: &Path,
        arguments: impl Iterator<Item = &'a str>,
    ) -> Result<Output, Error> {
        let name = path.to_string_lossy();
        // DXC would take `-a.hlsl` for a flag, and `/Data/a.hlsl` for `/D`.
        let name = match name.as_bytes() {
            [b'-', ..] => format!("./{name}"),
            [b'/', b'A'..=b'Z', ..] => format!("/.{name}"),
            _ => name.into_owned(),
        };
        let arguments = [WideString::new(&name)].into_iter().chain(arguments.map(WideString::new));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        locale::guarded(|| self.factory.compile(source, &arguments))
    }

    /// Links DXIL libraries into the shader `entry` for a `profile` such as `cs_6_6`. With a library
    /// profile the result is a library, and `entry` is empty.
    ///
    /// Each library comes with a name for errors; the output does not depend on the names.
    ///
    /// DXC trusts the bitcode in a well-formed container: if that is damaged, DXC may end the process
    /// or link it without complaint. Verify a checksum first.
    ///
    /// # Errors
    ///
    /// [`Error::NotALibrary`] for an input that DXC cannot load, and [`Error::Rejected`] with DXC's
    /// messages if the link fails.
    pub fn link(
        &self,
        libraries: &[(&str, &[u8])],
        entry: &str,
        profile: &str,
    ) -> Result<Output, Error> {
        if libraries.is_empty() {
            return Err(Error::Invalid("there is no DXIL library to link".into()));
        }
        let (entry, profile) = (WideString::new(entry)?, WideString::new(profile)?);
        locale::guarded(|| {
            let mut linker = self.factory.linker()?;
            for &(name, bytes) in libraries {
                if !linker.register(bytes)? {
                    return Err(Error::NotALibrary { name: name.to_owned() });
                }
            }
            linker.link(&entry, &profile)
        })
    }
}

impl fmt::Debug for Dxc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dxc").field("version", &self.version).finish_non_exhaustive()
    }
}

fn locate(explicit: Option<&Path>) -> PathBuf {
    let file = libloading::library_filename("dxcompiler");
    let variable = || env::var_os(PATH_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
    match explicit.map(Path::to_owned).or_else(variable) {
        Some(folder) if folder.is_dir() => folder.join(file),
        // Without the dot, the system would search for a bare name and pass over the user's file.
        Some(path) => Path::new(".").join(path),
        None => file.into(),
    }
}
