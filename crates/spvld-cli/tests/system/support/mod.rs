//! What the test modules share. Every helper panics with the tool's own words when it fails.

#[macro_use]
pub mod harness;
pub mod builds;
pub mod compare;
pub mod drivers;
pub mod listing;
pub mod next_tools;
pub mod process;
pub mod scratch;
pub mod shell;
pub mod spirv;
pub mod tools;
pub mod wine;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use harness::Test;
pub use process::Run;
pub use scratch::Scratch;
pub use tools::Tool;

/// A path in the repository, such as `tests/fixtures/dxil`.
pub fn repository(path: impl AsRef<Path>) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("the crate is two levels down").join(path)
}

/// The `spvld` that was just built.
pub fn spvld() -> Command {
    Command::new(env!("CARGO_BIN_EXE_spvld"))
}

/// The linker that `SPVLD_LINKER` names, or else [`spvld`].
pub fn linker() -> Command {
    match env::var_os("SPVLD_LINKER").filter(|name| !name.is_empty()).map(PathBuf::from) {
        Some(path) if path.components().count() > 1 => Command::new(repository(path)),
        Some(name) => Command::new(name),
        None => spvld(),
    }
}
