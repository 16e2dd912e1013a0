//! Work on several threads. They are started for the one task, and only if the caller allows them.

use std::{
    collections::BTreeMap,
    convert::Infallible,
    iter, panic,
    sync::{Mutex, mpsc},
    thread,
};

/// How many of the `allowed` threads to use on a graph of so many words.
pub(crate) fn worthwhile(allowed: usize, words: usize) -> usize {
    const FROM_WORDS: usize = 1 << 19;
    if words < FROM_WORDS { 1 } else { allowed.max(1) }
}

/// `work` of each item, in order. The calling thread is one of the `threads`.
pub(crate) fn map<T: Send, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::with_capacity(items.len());
    let Ok(()) = stream(items, threads, usize::MAX, work, |result| {
        results.push(result);
        Ok::<(), Infallible>(())
    });
    results
}

/// As [`map`], but the calling thread gives each result to `take` in its turn. It leaves the work
/// to the others while `most_early` results wait for one before them.
pub(crate) fn stream<T: Send, R: Send, E>(
    mut items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    most_early: usize,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let count = items.len();
    if threads.min(count) < 2 {
        return items.try_for_each(|item| take(work(item)));
    }
    let queue = Mutex::new(items.enumerate());
    let next = || queue.lock().ok()?.next();
    let do_next = || next().map(|(at, item)| (at, work(item)));
    thread::scope(|scope| {
        let (sender, done) = mpsc::sync_channel(most_early.min(count));
        // If the system grants fewer threads, those do all the work.
        let spawn = |sender: mpsc::SyncSender<_>| {
            let help = move || iter::from_fn(do_next).all(|result| sender.send(result).is_ok());
            thread::Builder::new().spawn_scoped(scope, help).ok()
        };
        let helpers = iter::repeat_n(sender, threads.min(count) - 1).map_while(spawn);
        let helpers: Vec<_> = helpers.collect();
        let (mut early, mut wanted) = (BTreeMap::new(), 0);
        while let Some((at, result)) = (done.try_recv().ok())
            .or_else(|| (early.len() < most_early).then(do_next).flatten())
            .or_else(|| done.recv().ok())
        {
            early.insert(at, result);
            while let Some(result) = early.remove(&wanted) {
                take(result)?;
                wanted += 1;
            }
        }
        for helper in helpers {
            helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_until_one_is_refused() {
        for threads in [1, 2, 7] {
            let mut taken = Vec::new();
            let take = |square| (square < 250_000).then(|| taken.push(square)).ok_or(square);
            assert_eq!(stream(0..1000, threads, 2, |at: u32| at * at, take), Err(250_000));
            assert_eq!(taken, map(0..500, threads, |at| at * at));
            assert!(taken.is_sorted() && taken.len() == 500);
        }
    }
}
