//! Gets a new thread off the core of the one that started it.
//!
//! Linux may start a thread on its parent's core though others are idle, notably in a virtual
//! machine, and take milliseconds to move it. By then most tasks of a link are over.

#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// The processor that a thread runs on.
#[derive(Clone, Copy)]
pub struct Core(#[cfg(target_os = "linux")] usize);

#[cfg(target_os = "linux")]
impl Core {
    pub fn current() -> Self {
        Self(sched_getcpu())
    }

    /// Runs `task` on another core, if this thread may use one. The system stays free to move it.
    pub fn leave_for(self, task: impl FnOnce()) {
        if sched_getcpu() == self.0
            && self.0 < CpuSet::MAX_CPU
            && let Ok(allowed) = sched_getaffinity(None)
        {
            let mut others = allowed;
            others.unset(self.0);
            if sched_setaffinity(None, &others).is_ok() {
                let _ = sched_setaffinity(None, &allowed);
            }
        }
        task();
    }

    /// A thread must run before it can leave.
    pub fn let_others_leave(self) {
        std::thread::yield_now();
    }
}

#[cfg(not(target_os = "linux"))]
impl Core {
    pub fn current() -> Self {
        Self()
    }

    pub fn leave_for(self, task: impl FnOnce()) {
        task();
    }

    pub fn let_others_leave(self) {}
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_task_may_use_every_core_that_its_thread_could() {
        let allowed = sched_getaffinity(None).unwrap();
        let mut in_task = None;
        Core::current().leave_for(|| in_task = sched_getaffinity(None).ok());
        assert_eq!(in_task, Some(allowed));
    }
}
