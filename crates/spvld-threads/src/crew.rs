//! Helper threads that lend themselves to one task after another.

use std::{
    any::Any,
    cell::RefCell,
    marker::PhantomData,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Condvar, Mutex},
    thread::{self, JoinHandle},
};

use crate::{locked, placement::Core, wait_while};

thread_local! {
    /// Those of this thread's [`Crew`], while they have no task.
    static KEPT: RefCell<Option<Helpers>> = const { RefCell::new(None) };
}

/// While it lives, this thread's tasks share its helpers. Otherwise each task starts and ends its own,
/// which takes a tenth of a millisecond, and far longer if the other cores are busy.
pub struct Crew(PhantomData<*const ()>);

impl Crew {
    /// Starts all but one of the `threads`, or as many as the system grants.
    pub fn start(threads: usize) -> Self {
        KEPT.set(Some(Helpers::start(threads.saturating_sub(1))));
        Self(PhantomData)
    }

    /// A helper that has no task takes these steps, one at a time. Any of them may be left undone.
    pub fn when_idle(&self, steps: impl Iterator<Item = ()> + Send + 'static) {
        if let Some(board) = KEPT.with_borrow(|kept| Some(kept.as_ref()?.board.clone())) {
            locked(&board.state).idle_steps = Some(Box::new(steps));
            board.has_news.notify_one();
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        KEPT.take();
    }
}

/// The result of `work`. Meanwhile up to `count` other threads call `help`. None is waited for that
/// has not begun by the time that `work` returns, so `work` must be able to do everything.
pub fn with_help<R>(count: usize, help: &(dyn Fn() + Sync), work: impl FnOnce() -> R) -> R {
    let kept = KEPT.take();
    let is_kept = kept.is_some();
    let helpers = kept.unwrap_or_else(|| Helpers::start(count));
    let outcome = helpers.lend(count, help, work);
    KEPT.set(is_kept.then_some(helpers));
    outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))
}

struct Helpers {
    board: Arc<Board>,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Board {
    state: Mutex<State>,
    has_news: Condvar,
    is_idle: Condvar,
}

#[derive(Default)]
struct State {
    /// One copy of the task for each helper that is still wanted.
    offers: Vec<&'static (dyn Fn() + Sync)>,
    /// How many are inside the task.
    busy: usize,
    idle_steps: Option<Box<dyn Iterator<Item = ()> + Send>>,
    panic: Option<Box<dyn Any + Send>>,
    is_dismissed: bool,
}

impl Helpers {
    fn start(count: usize) -> Self {
        let (board, core) = (Arc::<Board>::default(), Core::current());
        let start = |_| {
            let board = board.clone();
            thread::Builder::new().spawn(move || core.leave_for(|| board.serve())).ok()
        };
        let threads = (0..count).map_while(start).collect();
        core.let_others_leave();
        Self { board, threads }
    }

    #[allow(unsafe_code)]
    fn lend<R>(
        &self,
        count: usize,
        help: &(dyn Fn() + Sync),
        work: impl FnOnce() -> R,
    ) -> thread::Result<R> {
        let Board { state, has_news, is_idle } = &*self.board;
        // SAFETY: only the lifetime changes. A helper takes an offer and counts itself as busy under
        // one lock. Below, even if `work` panics, the offers are withdrawn and all busy helpers are
        // waited for, so none has `help` once this function returns.
        let help: &'static (dyn Fn() + Sync) = unsafe { std::mem::transmute(help) };
        locked(state).offers.resize(count.min(self.threads.len()), help);
        has_news.notify_all();
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        let mut state = locked(state);
        state.offers.clear();
        wait_while(is_idle, state, |state| state.busy > 0).panic.take().map_or(outcome, Err)
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        locked(&self.board.state).is_dismissed = true;
        self.board.has_news.notify_all();
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl Board {
    fn serve(&self) {
        let has_none = |state: &mut State| {
            state.offers.is_empty() && state.idle_steps.is_none() && !state.is_dismissed
        };
        loop {
            let mut state = wait_while(&self.has_news, locked(&self.state), has_none);
            if state.is_dismissed {
                return;
            }
            let Some(help) = state.offers.pop() else {
                let mut steps = state.idle_steps.take();
                drop(state);
                if steps.as_mut().and_then(Iterator::next).is_some() {
                    locked(&self.state).idle_steps = steps;
                }
                continue;
            };
            state.busy += 1;
            drop(state);
            let outcome = panic::catch_unwind(AssertUnwindSafe(help));
            let mut state = locked(&self.state);
            state.panic = state.panic.take().or(outcome.err());
            state.busy -= 1;
            drop(state);
            self.is_idle.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, mpsc};

    use super::*;

    fn helper_of_a_task() -> thread::ThreadId {
        let (both, helper) = (Barrier::new(2), Mutex::new(None));
        let help = || {
            both.wait();
            *locked(&helper) = Some(thread::current().id());
        };
        with_help(1, &help, || both.wait());
        locked(&helper).unwrap()
    }

    #[test]
    fn an_idle_helper_takes_steps_and_still_helps() {
        let (crew, (sender, steps)) = (Crew::start(2), mpsc::channel());
        crew.when_idle((0..).map(move |step: u64| _ = (step < 3).then(|| sender.send(step))));
        assert_eq!(steps.iter().take(3).collect::<Vec<_>>(), [0, 1, 2]);
        assert_ne!(helper_of_a_task(), thread::current().id());
    }

    #[test]
    fn only_a_crew_keeps_its_helpers() {
        let crew = Crew::start(2);
        assert_eq!(helper_of_a_task(), helper_of_a_task());
        drop(crew);
        assert_ne!(helper_of_a_task(), helper_of_a_task());
    }
}
