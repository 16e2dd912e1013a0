//! Runs programs for Windows.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::{Once, OnceLock};

use super::process::Finished;
use super::{Run, Scratch, builds, repository, tools};

/// Wine 8 lacks this library, from which Rust takes its random numbers.
const STAND_IN: &str = "drive_c/windows/system32/bcryptprimitives.dll";

fn wine() -> Command {
    let mut wine = Command::new("wine");
    wine.env("WINEPREFIX", Path::new(env!("CARGO_TARGET_TMPDIR")).join("wine"));
    // Without the overrides it would offer to download .NET and a browser.
    wine.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree,mshtml=");
    wine.env("LC_ALL", "C.UTF-8").env_remove("DISPLAY").env_remove(spvld_dxc::PATH_VARIABLE);
    wine
}

/// A command that runs `program` in `scratch`.
pub fn command(scratch: &Scratch, program: &Path) -> Command {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wine").join(STAND_IN);
        if !library.exists() {
            wine().args(["wineboot", "--init"]).run().ok();
        }
        if !library.exists() {
            let mut cc = Command::new(tools::MINGW);
            cc.arg("-shared").arg(repository("tests/fixtures/windows/bcryptprimitives.c"));
            cc.arg("-o").arg(&library).run().ok();
        }
    });
    let mut wine = wine();
    wine.arg(program).current_dir(scratch.dir());
    wine
}

impl Scratch {
    /// Runs the `spvld.exe` of today's code.
    #[track_caller]
    pub fn on_windows(&self, arguments: &[&str]) -> Finished {
        static BUILT: OnceLock<std::path::PathBuf> = OnceLock::new();
        let program =
            BUILT.get_or_init(|| builds::for_target("spvld-cli", tools::WINDOWS, "spvld.exe"));
        command(self, program).args(arguments).run()
    }

    /// The full path of a file, as Wine shows it to programs.
    pub fn windows_path(&self, name: &str) -> String {
        let folder = fs::canonicalize(self.dir()).unwrap();
        format!("Z:{}/{name}", folder.display()).replace('/', r"\")
    }
}
