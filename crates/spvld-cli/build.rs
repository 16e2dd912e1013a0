//! Has the linker keep the functions of a small link together. Spread over the program, they take
//! thirty more page faults, which is a tenth of such a link's time.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// `scripts/order-functions` writes it.
const SCRIPT: &str = "function-order.ld";

fn main() {
    println!("cargo::rerun-if-changed={SCRIPT}");
    let is = |name, wanted| env::var(name).is_ok_and(|value| value == wanted);
    if is("PROFILE", "release")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && let Ok(script) = Path::new(SCRIPT).canonicalize()
        && let argument = format!("-T{}", script.display())
        && linker_takes(&argument) == Some(true)
    {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

/// LLD and GNU ld read such a script, but not every linker does.
fn linker_takes(argument: &str) -> Option<bool> {
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    fs::write(folder.join("probe.rs"), "fn main() {}").ok()?;
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.arg(folder.join("probe.rs")).arg("--out-dir").arg(&folder);
    rustc.args(["--target", &env::var("TARGET").ok()?, &format!("-Clink-arg={argument}")]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
    Some(rustc.output().ok()?.status.success())
}
