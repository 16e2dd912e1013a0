//! Builds that tests make themselves. They have no deadline, since they may wait for each other.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use super::{Scratch, repository};

fn build(command: &mut Command) {
    let built = command.current_dir(repository("")).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
}

/// Builds a package for another system, and gives the path of `file` among its results.
pub fn for_target(package: &str, target: &str, file: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let arguments = ["build", "--package", package, "--target", target, "--target-dir"];
    build(Command::new("cargo").args(arguments).arg(folder));
    folder.join(target).join("debug").join(file)
}

/// Installs the C library, and moves it, which it must survive. Returns the prefix.
pub fn c_library(scratch: &Scratch, target: Option<&str>) -> PathBuf {
    // One call must not copy what another is writing.
    static CARGO: Mutex<()> = Mutex::new(());
    let _turn = CARGO.lock();
    let (first, prefix) = (scratch.path("first"), scratch.path("prefix"));
    let mut script = Command::new(repository("scripts/install-c-library"));
    build(script.arg("--debug").arg(&first).envs(target.map(|name| ("CARGO_BUILD_TARGET", name))));
    fs::rename(first, &prefix).unwrap();
    prefix
}
