//! Work on several threads, which starts no more of them.

use std::cell::Cell;
use std::thread;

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
    spvld_threads::map(items, threads, |item| {
        let was_working = IS_WORKING.replace(true);
        let result = work(item);
        IS_WORKING.set(was_working);
        result
    })
}

/// Whether this thread is working for [`map`].
pub fn is_working() -> bool {
    IS_WORKING.get()
}
