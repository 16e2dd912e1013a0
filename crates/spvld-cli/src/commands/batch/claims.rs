//! Which job writes which file. Jobs run in any order, so none may touch another's output.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::Line;
use crate::commands::link::Job;
use crate::io::places::Places;
use crate::report::{self, Message, Outcome};

pub struct Claims(Mutex<Table>);

#[derive(Default)]
struct Table {
    /// The lines that write each file.
    writers: HashMap<PathBuf, Vec<usize>>,
    places: Places,
}

impl Claims {
    /// Fails each job that writes or reads what another writes.
    pub fn settle(lines: &mut [Line]) -> Self {
        let mut table = Table::default();
        let mut claim = |(line, job): &Line| -> Vec<_> {
            let outputs = job.iter().flat_map(|job| job.paths_written());
            outputs.map(|path| table.claim(path, *line)).collect()
        };
        let claimed: Vec<_> = lines.iter().map(&mut claim).collect();
        for ((line, outcome), files) in lines.iter_mut().zip(claimed) {
            if let Ok(job) = outcome
                && let Err(failure) = table.check_job(job, &files, *line)
            {
                *outcome = Err(failure);
            }
        }
        Self(Mutex::new(table))
    }

    /// Claims an output whose name is known only once its job has linked.
    pub fn add(&self, path: &Path, line: usize) -> Outcome {
        let mut table = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let file = table.claim(path, line);
        table.check_output(path, file.as_deref(), line)
    }
}

impl Table {
    fn claim(&mut self, path: &Path, line: usize) -> Option<PathBuf> {
        let file = self.places.of_output(path)?;
        self.writers.entry(file.clone()).or_default().push(line);
        Some(file)
    }

    fn other_writer(&self, file: Option<&Path>, line: usize) -> Option<usize> {
        self.writers.get(file?)?.iter().copied().find(|&writer| writer != line)
    }

    fn check_job(&mut self, job: &Job, outputs: &[Option<PathBuf>], line: usize) -> Outcome {
        let outputs = job.paths_written().zip(outputs);
        report::all(outputs.map(|(path, file)| self.check_output(path, file.as_deref(), line)))?;
        report::all(job.paths_read().map(|path| self.check_input(path, line))).map(drop)
    }

    fn check_output(&self, path: &Path, file: Option<&Path>, line: usize) -> Outcome {
        let Some(other) = self.other_writer(file, line) else { return Ok(()) };
        let text = format!("{} is also the output of line {other}", path.display());
        Err(Message::error("batch", text)
            .with_help("give each job its own -o, and its own name for any other output")
            .into())
    }

    fn check_input(&mut self, path: &Path, line: usize) -> Outcome {
        let file = self.places.of_input(path);
        let Some(other) = self.other_writer(file.as_deref(), line) else { return Ok(()) };
        let text = format!("the input {} is the output of line {other}", path.display());
        let help = "jobs run in any order, so put this one in a later batch";
        Err(Message::error("batch", text).with_help(help).into())
    }
}
