//! The signals with which a user or a build system ends the process.

use std::io;

/// Calls `clear_up` on another thread when one comes, and then lets it end the process.
#[cfg(unix)]
pub fn watch(clear_up: fn()) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([0; 0])?;
    let handle = signals.handle();
    std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            clear_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    let wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter();
    wanted.filter(|&signal| !is_ignored(signal)).try_for_each(|signal| handle.add_signal(signal))
}

#[cfg(not(unix))]
pub fn watch(_: fn()) -> io::Result<()> {
    Ok(())
}

/// As under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
