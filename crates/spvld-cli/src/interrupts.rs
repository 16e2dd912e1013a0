//! The signals with which a user or a build system ends the process.

use std::io;

#[cfg(unix)]
const SIGNALS: [libc::c_int; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];

/// Calls `clear_up` on another thread when one comes, and then lets it end the process.
#[cfg(unix)]
pub fn watch(clear_up: fn()) -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([0; 0])?;
    let handle = signals.handle();
    std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            clear_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    let mut wanted = SIGNALS.into_iter().filter(|&signal| !is_ignored(signal));
    wanted.try_for_each(|signal| handle.add_signal(signal))
}

#[cfg(not(unix))]
pub fn watch(_: fn()) -> io::Result<()> {
    Ok(())
}

/// Until it is dropped, the signals wait for this thread and those that it starts.
pub struct Blocked {
    #[cfg(unix)]
    before: libc::sigset_t,
}

#[cfg(unix)]
#[allow(unsafe_code)]
impl Blocked {
    pub fn new() -> Self {
        // SAFETY: zeros are a valid `sigset_t`, and the calls only read and fill these two.
        unsafe {
            let [mut wanted, mut before] = std::mem::zeroed::<[libc::sigset_t; 2]>();
            libc::sigemptyset(&mut wanted);
            SIGNALS.into_iter().for_each(|signal| _ = libc::sigaddset(&mut wanted, signal));
            libc::pthread_sigmask(libc::SIG_BLOCK, &wanted, &mut before);
            Self { before }
        }
    }
}

#[cfg(not(unix))]
impl Blocked {
    pub fn new() -> Self {
        Self {}
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
impl Drop for Blocked {
    fn drop(&mut self) {
        // SAFETY: the call only reads a set that the system has filled.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.before, std::ptr::null_mut()) };
    }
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
