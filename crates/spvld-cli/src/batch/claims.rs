//! Which job writes which file. Jobs run in any order, so none may touch another's output.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::Line;
use crate::files::output::{self, Destination};
use crate::link::Job;
use crate::report::{self, Message, Outcome};

pub struct Claims(Mutex<Table>);

#[derive(Default)]
struct Table {
    /// The lines that write each file.
    writers: HashMap<PathBuf, Vec<usize>>,
    /// The canonical form of each folder seen.
    folders: HashMap<PathBuf, PathBuf>,
}

impl Claims {
    /// Fails each job that writes or reads what another writes.
    pub fn settle(lines: &mut [Line]) -> Self {
        let mut table = Table::default();
        let mut claim = |(line, job): &Line| -> Vec<_> {
            let outputs = job.iter().flat_map(|job| job.args.outputs());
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
        table.check_output(path, &file, line)
    }
}

impl Table {
    fn claim(&mut self, path: &Path, line: usize) -> PathBuf {
        let file = self.identify(path);
        if file != Path::new(output::NOWHERE) {
            self.writers.entry(file.clone()).or_default().push(line);
        }
        file
    }

    /// One spelling for all the paths that lead to a file, which need not exist.
    fn identify(&mut self, path: &Path) -> PathBuf {
        let Ok(Destination::File(file, _)) = Destination::of(path) else { return path.to_owned() };
        let folder = self.folders.entry(output::folder_of(&file).to_owned());
        let folder = folder.or_insert_with_key(|at| at.canonicalize().unwrap_or(at.clone()));
        folder.join(file.file_name().unwrap_or_default())
    }

    fn other_writer(&self, file: &Path, line: usize) -> Option<usize> {
        self.writers.get(file)?.iter().copied().find(|&writer| writer != line)
    }

    fn check_job(&mut self, job: &Job, outputs: &[PathBuf], line: usize) -> Outcome {
        let outputs = job.args.outputs().zip(outputs);
        report::all(outputs.map(|(path, file)| self.check_output(path, file, line)))?;
        let inputs = job.sources.iter().flatten();
        report::all(inputs.map(|source| self.check_input(source.file.path(), line))).map(drop)
    }

    fn check_output(&self, path: &Path, file: &Path, line: usize) -> Outcome {
        let Some(other) = self.other_writer(file, line) else { return Ok(()) };
        let text = format!("{} is also the output of line {other}", path.display());
        Err(Message::error("batch", text).with_help("give each job its own -o").into())
    }

    fn check_input(&mut self, path: &Path, line: usize) -> Outcome {
        let file = self.identify(path);
        let other = self.other_writer(&file, line).filter(|_| path != Path::new(output::STDOUT));
        let Some(other) = other else { return Ok(()) };
        let text = format!("the input {} is the output of line {other}", path.display());
        let help = "jobs run in any order, so put this one in a later batch";
        Err(Message::error("batch", text).with_help(help).into())
    }
}
