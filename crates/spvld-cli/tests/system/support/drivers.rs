//! Runs dispatches in a child process, so that a driver's crash or hang fails one test.
//!
//! The child is this program again. It answers in a file, because drivers and kernels may print.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, slice};

use spvld_device::{Api, Dispatch, Error, Output};

use super::process::Finished;
use super::tools::{self, installed};
use super::{Run, Scratch, Tool};

const CHILD_FLAG: &str = "--run-dispatch";
const ENDED_EARLY: &str = "the driver ended the process early";

/// A driver that the tests install. An [`Api`] converts to its usual one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver {
    Lavapipe,
    Pocl,
    Intel,
}

impl From<Api> for Driver {
    fn from(api: Api) -> Self {
        if api == Api::OpenCl { Driver::Pocl } else { Driver::Lavapipe }
    }
}

impl Driver {
    pub fn tool(self) -> Tool {
        match self {
            Driver::Lavapipe => Tool::Lavapipe,
            Driver::Pocl => Tool::Pocl,
            Driver::Intel => Tool::IntelOpenCl,
        }
    }

    fn api(self) -> Api {
        if self == Driver::Lavapipe { Api::Vulkan } else { Api::OpenCl }
    }
}

/// Makes `driver` the only one of its API that `command` finds.
pub fn use_driver(command: &mut Command, driver: impl Into<Driver>) -> &mut Command {
    match driver.into() {
        Driver::Lavapipe => use_vulkan(command),
        // PoCL runs programs from its own `bin`.
        Driver::Pocl => use_opencl(command, &installed("pocl"))
            .env("POCL_CACHE_DIR", installed("pocl-cache"))
            .env("PATH", with_folder("PATH", installed("pocl/bin"))),
        Driver::Intel => use_opencl(command, &installed("intel")),
    }
}

/// Takes the loader from the driver's conda environment too, since the machine may have none.
fn use_opencl<'a>(command: &'a mut Command, environment: &Path) -> &'a mut Command {
    command
        .env_remove("OCL_ICD_FILENAMES")
        .env("OCL_ICD_VENDORS", environment.join("etc/OpenCL/vendors"))
        .env("LD_LIBRARY_PATH", with_folder("LD_LIBRARY_PATH", environment.join("lib")))
}

fn use_vulkan(command: &mut Command) -> &mut Command {
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    match tools::other_vulkan_driver() {
        Some(driver) if driver == Path::new("system") => command,
        other => {
            let manifest = other.or_else(tools::lavapipe).expect("lavapipe is installed");
            use_vulkan_manifest(command, &super::repository(manifest))
        }
    }
}

/// Turns LLVM's optimiser off in lavapipe, where a shader runs too briefly to repay it.
pub fn compile_quickly(command: &mut Command) {
    command.env("GALLIVM_PERF", "nopt");
}

/// Old loaders know only the second variable, and new ones prefer the first.
pub fn use_vulkan_manifest<'a>(command: &'a mut Command, manifest: &Path) -> &'a mut Command {
    command.env("VK_DRIVER_FILES", manifest).env("VK_ICD_FILENAMES", manifest)
}

fn with_folder(variable: &str, folder: PathBuf) -> std::ffi::OsString {
    let before = env::var_os(variable).unwrap_or_default();
    let before = env::split_paths(&before).filter(|path| !path.as_os_str().is_empty());
    env::join_paths([folder].into_iter().chain(before)).unwrap()
}

/// Runs a dispatch, and asserts that it ran.
#[track_caller]
pub fn run(driver: impl Into<Driver>, dispatch: &Dispatch) -> Output {
    run_and_listen(driver.into(), dispatch).0
}

/// Also gives what the kernel printed.
#[track_caller]
pub fn run_and_listen(driver: Driver, dispatch: &Dispatch) -> (Output, String) {
    let (result, child) = in_child(driver, slice::from_ref(dispatch), |_| {});
    let printed = child.ok().text();
    match result.expect(ENDED_EARLY) {
        Ok(mut outputs) => (outputs.remove(0), printed),
        Err(error) => panic!("{driver:?} did not run the module: {error}"),
    }
}

#[track_caller]
pub fn try_run(driver: impl Into<Driver>, dispatch: &Dispatch) -> Result<Output, Error> {
    try_run_with(driver, dispatch, |_| {})
}

/// Lets `adjust` change the child's environment first.
#[track_caller]
pub fn try_run_with(
    driver: impl Into<Driver>,
    dispatch: &Dispatch,
    adjust: impl FnOnce(&mut Command),
) -> Result<Output, Error> {
    let (result, child) = in_child(driver.into(), slice::from_ref(dispatch), adjust);
    child.ok();
    result.expect(ENDED_EARLY).map(|mut outputs| outputs.remove(0))
}

/// Runs several dispatches in one child. Here a crash of the driver is an `Err` like any other.
#[track_caller]
pub fn try_run_all(
    driver: Driver,
    dispatches: &[Dispatch],
    adjust: impl FnOnce(&mut Command),
) -> Result<Vec<Output>, String> {
    let (result, child) = in_child(driver, dispatches, adjust);
    let result = result.ok_or_else(|| format!("{ENDED_EARLY}, with {}", child.status))?;
    result.map_err(|error| error.to_string())
}

/// There is no result if the child did not live to write one.
#[track_caller]
fn in_child(
    driver: Driver,
    dispatches: &[Dispatch],
    adjust: impl FnOnce(&mut Command),
) -> (Option<Result<Vec<Output>, Error>>, Finished) {
    let scratch = Scratch::new();
    let request = serde_json::to_vec(&(driver.api(), dispatches)).unwrap();
    let file = scratch.write("dispatch.json", request);
    let mut child = Command::new(env::current_exe().unwrap());
    adjust(use_driver(&mut child, driver));
    let child = child.arg(CHILD_FLAG).arg(&file).current_dir(scratch.dir()).run();
    (serde_json::from_slice(&fs::read(file).unwrap()).ok(), child)
}

/// In the child, replaces the dispatches in the file with their results.
pub fn serve_if_child() -> bool {
    let arguments: Vec<_> = env::args_os().collect();
    let [_, flag, file] = &arguments[..] else { return false };
    if flag != CHILD_FLAG {
        return false;
    }
    let (api, dispatches): (Api, Vec<Dispatch>) =
        serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let result = spvld_device::devices(api).and_then(|devices| {
        eprintln!("running on {:?}", devices[0]);
        dispatches.iter().map(|dispatch| devices[0].run(dispatch)).collect::<Result<Vec<_>, _>>()
    });
    fs::write(file, serde_json::to_vec(&result).unwrap()).unwrap();
    true
}
