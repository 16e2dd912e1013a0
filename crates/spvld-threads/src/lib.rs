//! Work on several threads, whose results come in the order of the items. No thread outlives its
//! task, unless a [`Crew`] keeps it.
//!
//! A link's tasks take about a millisecond. So a helper is moved to another core at once, and a
//! crew's task does not wait for one that has not begun it. A general pool does neither: with
//! `rayon`, linking all of libclc or 100 modules on two cores took 10 to 12% longer.

mod crew;
mod placement;
mod stream;

use std::{
    iter,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

pub use crew::Crew;
pub use stream::stream;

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
    crew::with_help(helpers, &drain, drain);
    drop(queue);
    results.into_iter().map_while(|result| result).collect()
}

/// A panic is passed on by other means, and leaves nothing here half changed.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_while<'a, T>(
    signal: &Condvar,
    guard: MutexGuard<'a, T>,
    condition: impl FnMut(&mut T) -> bool,
) -> MutexGuard<'a, T> {
    signal.wait_while(guard, condition).unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::{convert::Infallible, panic, sync::Barrier, thread};

    use super::*;

    #[test]
    fn results_come_in_order_until_one_is_refused() {
        for (threads, is_kept) in [(1, false), (2, false), (2, true), (7, false), (7, true)] {
            let _crew = is_kept.then(|| Crew::start(threads));
            let mut taken = Vec::new();
            let take = |square| (square < 250_000).then(|| taken.push(square)).ok_or(square);
            assert_eq!(stream(0..1000, threads, |at: u32| at * at, take), Err(250_000));
            assert_eq!(taken, map(0..500, threads, |at| at * at));
            assert!(taken.is_sorted() && taken.len() == 500);
        }
    }

    #[test]
    fn a_task_may_start_another() {
        let _crew = Crew::start(3);
        let sums = map(0..20, 3, |end: u32| map(0..end, 2, |at| at).iter().sum::<u32>());
        assert_eq!(sums[19], 171);
    }

    #[test]
    fn a_panic_on_either_thread_reaches_the_caller() {
        let (_crew, caller) = (Crew::start(2), thread::current().id());
        for is_on_caller in [false, true] {
            let both = Barrier::new(2);
            let work = |at| {
                if at < 2 {
                    both.wait();
                    assert!((thread::current().id() == caller) != is_on_caller, "as planned");
                }
            };
            let run = || stream(0..100, 2, work, |()| Ok::<(), Infallible>(()));
            let cause = panic::catch_unwind(run).unwrap_err();
            assert_eq!(cause.downcast_ref(), Some(&"as planned"));
        }
    }
}
