//! Work on several threads. They are started for the one task, and only if the caller allows them.

use std::{iter, panic, sync::Mutex, thread};

/// `work` of each item, in order. The calling thread is one of the `threads`, and each has a state
/// of its own from `start`.
pub(crate) fn map_with<T: Send, S, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    let helpers = threads.min(items.len()).saturating_sub(1);
    if helpers == 0 {
        let mut state = start();
        return items.map(|item| work(&mut state, item)).collect();
    }
    let queue = Mutex::new(items.enumerate());
    let drain = || {
        let (next, mut state) = (|| queue.lock().ok()?.next(), start());
        iter::from_fn(next).map(|(at, item)| (at, work(&mut state, item))).collect::<Vec<_>>()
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

/// As [`map_with`], without a state.
pub(crate) fn map<T: Send, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map_with(items, threads, || (), |(), item| work(item))
}
