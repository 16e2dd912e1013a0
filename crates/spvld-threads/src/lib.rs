//! Work on several threads. They are started for the one task, so there is no pool to keep, and
//! their results come in the order of the items.

mod placement;

use std::{
    collections::BTreeMap,
    iter, panic,
    sync::{Mutex, mpsc},
    thread::{self, Scope, ScopedJoinHandle},
};

use placement::Core;

/// `work` of each item, in order. The calling thread is one of the `threads`.
pub fn map<T: Send, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let helpers = threads.min(items.len()).saturating_sub(1);
    if helpers == 0 {
        return items.map(work).collect();
    }
    let mut results: Vec<Option<R>> = iter::repeat_with(|| None).take(items.len()).collect();
    let queue = Mutex::new(items.zip(&mut results));
    let next = || queue.lock().ok()?.next();
    let drain = || iter::from_fn(next).for_each(|(item, result)| *result = Some(work(item)));
    thread::scope(|scope| {
        let helpers = start(scope, iter::repeat_n(drain, helpers));
        drain();
        finish(helpers);
    });
    drop(queue);
    results.into_iter().map_while(|result| result).collect()
}

/// As [`map`], but the calling thread gives each result to `take` in its turn. It leaves the work
/// to the others while `most_early` results wait for one before them.
pub fn stream<T: Send, R: Send, E>(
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
        let help = |sender: mpsc::SyncSender<_>| {
            move || _ = iter::from_fn(do_next).all(|result| sender.send(result).is_ok())
        };
        let helpers = start(scope, iter::repeat_n(sender, threads.min(count) - 1).map(help));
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
        finish(helpers);
        Ok(())
    })
}

/// A thread for each task. If the system grants fewer, the other tasks are dropped.
fn start<'scope>(
    scope: &'scope Scope<'scope, '_>,
    tasks: impl Iterator<Item = impl FnOnce() + Send + 'scope>,
) -> Vec<ScopedJoinHandle<'scope, ()>> {
    let core = Core::current();
    let spawn = |task| thread::Builder::new().spawn_scoped(scope, move || core.leave_for(task));
    let helpers = tasks.map_while(|task| spawn(task).ok()).collect();
    core.let_others_leave();
    helpers
}

fn finish(helpers: Vec<ScopedJoinHandle<'_, ()>>) {
    for helper in helpers {
        helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
    }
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
