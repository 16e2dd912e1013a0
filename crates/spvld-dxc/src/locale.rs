//! Keeps DXC's use of the C locale from going wrong.
//!
//! Outside Windows, DXC converts each string by switching the whole process to `en_US.UTF-8` and
//! back. Two threads must not do that at once. Where that locale is not installed, as in most
//! containers, any path that is not ASCII ends in "Internal Compiler error".

use std::sync::{Mutex, PoisonError};

/// Runs `work`, which calls DXC, while no other thread does.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> T {
    static LOCK: Mutex<()> = Mutex::new(());
    let _alone = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    #[cfg(unix)]
    let _utf8 = ThreadLocale::utf8();
    work()
}

/// A locale of this thread's own, which overrides the process's until it is dropped.
#[cfg(unix)]
struct ThreadLocale {
    previous: libc::locale_t,
}

#[cfg(unix)]
impl ThreadLocale {
    fn utf8() -> Option<Self> {
        // SAFETY: the name ends in zero, and only a locale that was made is used.
        unsafe {
            let utf8 =
                libc::newlocale(libc::LC_CTYPE_MASK, c"C.UTF-8".as_ptr(), std::ptr::null_mut());
            (!utf8.is_null()).then(|| ThreadLocale { previous: libc::uselocale(utf8) })
        }
    }
}

#[cfg(unix)]
impl Drop for ThreadLocale {
    fn drop(&mut self) {
        // SAFETY: `uselocale` returns the locale that `utf8` made, which is then out of use.
        unsafe { libc::freelocale(libc::uselocale(self.previous)) };
    }
}
