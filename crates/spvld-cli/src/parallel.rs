//! Work on several threads, with no pool to start beforehand.

use std::cell::Cell;
use std::sync::Mutex;
use std::{iter, panic, thread};

thread_local! {
    /// Work inside a [`map`] starts no threads of its own, so that `-j` holds.
    static IS_WORKING: Cell<bool> = const { Cell::new(false) };
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// `work` of each item, in order. The calling thread is one of the `threads`.
pub fn map<T: Send, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let threads = if IS_WORKING.get() { 1 } else { threads };
    let helpers = threads.min(items.len()).saturating_sub(1);
    let queue = Mutex::new(items.enumerate());
    let next = || queue.lock().ok()?.next();
    let drain = || {
        let was_working = IS_WORKING.replace(true);
        let results: Vec<_> = iter::from_fn(next).map(|(at, item)| (at, work(item))).collect();
        IS_WORKING.set(was_working);
        results
    };
    let mut results = thread::scope(|scope| {
        // If the system grants fewer threads, those do all the work.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
        let helpers: Vec<_> = (0..helpers).map_while(spawn).collect();
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Whether this thread is working for [`map`].
pub fn is_working() -> bool {
    IS_WORKING.get()
}
