//! Work on several threads, which starts no more of them.

use std::cell::Cell;
use std::sync::OnceLock;
use std::thread;

use spvld_threads::Crew;

thread_local! {
    /// Work inside a [`map`] starts no threads of its own, so that `-j` holds.
    static IS_WORKING: Cell<bool> = const { Cell::new(false) };
}

pub fn cores() -> usize {
    // Counting them takes a dozen system calls.
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

/// Threads for all the tasks of one link.
pub fn crew(threads: usize, input_bytes: usize) -> Crew {
    const BYTES_FOR_EACH: usize = 1 << 19;
    Crew::start(threads.min(input_bytes / BYTES_FOR_EACH))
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
