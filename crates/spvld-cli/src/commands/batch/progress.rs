//! A count of finished jobs, on a terminal only.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::report::{self, Format};

const REDRAW_AFTER: Duration = Duration::from_millis(50);
const ERASE_LINE: &str = "\r\x1b[K";

/// Dropping it erases the count.
pub struct Progress {
    total: usize,
    tally: Option<Mutex<Tally>>,
}

#[derive(Default)]
struct Tally {
    done: usize,
    failed: usize,
    drawn: Option<Instant>,
}

impl Progress {
    pub fn new(total: usize, format: Format) -> Self {
        let is_shown = format == Format::Human && report::is_terminal();
        Self { total, tally: is_shown.then(Mutex::default) }
    }

    pub fn count(&self, succeeded: bool) {
        let Some(Ok(mut tally)) = self.tally.as_ref().map(Mutex::lock) else { return };
        tally.done += 1;
        tally.failed += usize::from(!succeeded);
        if tally.done == self.total || tally.drawn.is_none_or(|at| at.elapsed() > REDRAW_AFTER) {
            tally.drawn = Some(Instant::now());
            draw(&format!("{}/{} jobs, {} failed", tally.done, self.total, tally.failed));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.tally.is_some() {
            draw("");
        }
    }
}

fn draw(text: &str) {
    let _ = io::stderr().write_all(format!("{ERASE_LINE}{text}").as_bytes());
}
