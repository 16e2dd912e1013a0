//! Runs dispatches in a child process, so that a driver's crash or hang fails one test.
//!
//! The child is this program again. It answers in a file, because drivers and kernels may print.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use spvld_device::{Api, Dispatch, Error, Output};

use super::tools::{self, installed};
use super::{Run, Scratch};

const CHILD_FLAG: &str = "--run-dispatch";

/// Makes the tests' driver for `api` the only one that `command` finds.
pub fn use_driver(command: &mut Command, api: Api) -> &mut Command {
    if api == Api::OpenCl {
        // PoCL runs programs from its own `bin`, and the machine may have no OpenCL loader.
        return command
            .env_remove("OCL_ICD_FILENAMES")
            .env("OCL_ICD_VENDORS", installed("pocl/etc/OpenCL/vendors"))
            .env("POCL_CACHE_DIR", installed("pocl-cache"))
            .env("PATH", with_folder("PATH", installed("pocl/bin")))
            .env("LD_LIBRARY_PATH", with_folder("LD_LIBRARY_PATH", installed("pocl/lib")));
    }
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    match tools::other_vulkan_driver() {
        Some(driver) if driver == Path::new("system") => command,
        other => {
            let manifest = other.or_else(tools::lavapipe).expect("lavapipe is installed");
            use_vulkan_manifest(command, &super::repository(manifest))
        }
    }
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

/// Runs a dispatch on lavapipe or PoCL, and asserts that it ran.
#[track_caller]
pub fn run(api: Api, dispatch: &Dispatch) -> Output {
    match try_run(api, dispatch) {
        Ok(output) => output,
        Err(error) => panic!("{api} did not run the module: {error}"),
    }
}

#[track_caller]
pub fn try_run(api: Api, dispatch: &Dispatch) -> Result<Output, Error> {
    try_run_with(api, dispatch, |_| {})
}

/// Lets `adjust` change the child's environment first.
#[track_caller]
pub fn try_run_with(
    api: Api,
    dispatch: &Dispatch,
    adjust: impl FnOnce(&mut Command),
) -> Result<Output, Error> {
    let scratch = Scratch::new();
    let file = scratch.write("dispatch.json", serde_json::to_vec(&(api, dispatch)).unwrap());
    let mut child = Command::new(env::current_exe().unwrap());
    adjust(use_driver(&mut child, api));
    child.arg(CHILD_FLAG).arg(&file).current_dir(scratch.dir()).run().ok();
    serde_json::from_slice(&fs::read(file).unwrap()).expect("the driver ended the process early")
}

/// In the child, replaces the dispatch in the file with its result.
pub fn serve_if_child() -> bool {
    let arguments: Vec<_> = env::args_os().collect();
    let [_, flag, file] = &arguments[..] else { return false };
    if flag != CHILD_FLAG {
        return false;
    }
    let (api, dispatch): (Api, Dispatch) =
        serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let result = spvld_device::devices(api).and_then(|devices| {
        eprintln!("running on {:?}", devices[0]);
        devices[0].run(&dispatch)
    });
    fs::write(file, serde_json::to_vec(&result).unwrap()).unwrap();
    true
}
