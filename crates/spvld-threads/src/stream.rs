//! Results that are used one by one, in order, while later ones are being made.

use std::{
    collections::VecDeque,
    sync::{Condvar, Mutex, MutexGuard},
    thread,
};

use crate::{crew::with_help, locked, wait_while};

/// As [`map`](crate::map), but the calling thread gives each result to `take` in its turn. Only a few
/// results for each thread wait at a time.
pub fn stream<T: Send, R: Send, E>(
    mut items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (count, threads) = (items.len(), threads.min(items.len()));
    if threads < 2 {
        return items.try_for_each(|item| take(work(item)));
    }
    let queue =
        Queue { items, window: VecDeque::new(), most: 3 * threads, taken: 0, is_over: false };
    let line = Line { queue: Mutex::new(queue), has_changed: Condvar::new() };
    let help = || {
        let _on_panic = Closing { line: &line, is_wanted: thread::panicking };
        while line.work_once(line.wait_for(|queue| queue.has_room()), &work) {}
    };
    with_help(threads - 1, &help, || {
        let _at_the_end = Closing { line: &line, is_wanted: || true };
        loop {
            let mut queue = line
                .wait_for(|queue| queue.is_ready() || queue.has_room() && queue.items.len() > 0);
            if let Some(result) = queue.window.pop_front_if(|first| first.is_some()).flatten() {
                queue.taken += 1;
                let is_last = queue.taken == count;
                drop(queue);
                line.has_changed.notify_all();
                take(result)?;
                if is_last {
                    return Ok(());
                }
            } else if !line.work_once(queue, &work) {
                // A helper has panicked, which `with_help` passes on.
                return Ok(());
            }
        }
    })
}

struct Queue<I, R> {
    items: I,
    /// A place for the result of each item that is begun and not yet taken.
    window: VecDeque<Option<R>>,
    most: usize,
    taken: usize,
    is_over: bool,
}

impl<I, R> Queue<I, R> {
    fn has_room(&self) -> bool {
        self.window.len() < self.most
    }

    fn is_ready(&self) -> bool {
        self.window.front().is_some_and(Option::is_some)
    }
}

struct Line<I, R> {
    queue: Mutex<Queue<I, R>>,
    has_changed: Condvar,
}

impl<I: Iterator, R> Line<I, R> {
    fn wait_for(&self, is_so: impl Fn(&Queue<I, R>) -> bool) -> MutexGuard<'_, Queue<I, R>> {
        wait_while(&self.has_changed, locked(&self.queue), |queue| !queue.is_over && !is_so(queue))
    }

    /// Does the next item, and says whether there was one.
    fn work_once(
        &self,
        mut queue: MutexGuard<'_, Queue<I, R>>,
        work: impl Fn(I::Item) -> R,
    ) -> bool {
        let Some(item) = (!queue.is_over).then(|| queue.items.next()).flatten() else {
            return false;
        };
        let position = queue.taken + queue.window.len();
        queue.window.push_back(None);
        drop(queue);
        let result = work(item);
        let mut queue = locked(&self.queue);
        let place = position - queue.taken;
        queue.window[place] = Some(result);
        drop(queue);
        self.has_changed.notify_all();
        true
    }
}

/// When it is dropped, it stops the others from waiting for this thread.
struct Closing<'a, I, R> {
    line: &'a Line<I, R>,
    is_wanted: fn() -> bool,
}

impl<I, R> Drop for Closing<'_, I, R> {
    fn drop(&mut self) {
        if (self.is_wanted)() {
            locked(&self.line.queue).is_over = true;
            self.line.has_changed.notify_all();
        }
    }
}
