//! The calls that catch signals and that are safe inside a handler.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::{mem, ptr};

use libc::{c_int, c_void, siginfo_t};

/// The signals with which a user, a build system or a limit on resources ends the process.
const INTERRUPTS: [c_int; 6] =
    [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGXCPU, libc::SIGXFSZ];

/// Gives the interrupts to `handler`, which may come at any moment and so must not allocate or wait.
/// One that is ignored, as under `nohup`, stays so.
pub fn catch_interrupts(handler: extern "C" fn(c_int)) {
    for signal in INTERRUPTS.into_iter().filter(|&signal| !is_ignored(signal)) {
        catch(signal, handler as *const (), libc::SA_RESTART);
    }
}

/// Gives SIGBUS to `handler`.
pub fn catch_bus_errors(handler: extern "C" fn(c_int, *mut siginfo_t, *mut c_void)) {
    catch(libc::SIGBUS, handler as *const (), libc::SA_SIGINFO);
}

fn catch(signal: c_int, handler: *const (), flags: c_int) {
    // SAFETY: zeros are a valid `sigaction`, and each caller's handler has the form that its flags ask for.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler as usize, flags);
        libc::sigaction(signal, &action, ptr::null_mut());
    }
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Lets `signal` end the process, at once or when its handler returns.
pub fn end_by(signal: c_int) {
    // SAFETY: both calls take any signal's number.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// Ends the process with the status of a failure, and runs nothing more.
pub fn exit_with_failure() -> ! {
    // SAFETY: the call has no conditions.
    unsafe { libc::_exit(1) }
}

/// Removes a file or an empty folder. Unlike `fs::remove_file`, it never allocates.
pub fn remove(path: &CStr) {
    // SAFETY: both calls only read the string.
    unsafe {
        if libc::unlink(path.as_ptr()) != 0 {
            libc::rmdir(path.as_ptr());
        }
    }
}
