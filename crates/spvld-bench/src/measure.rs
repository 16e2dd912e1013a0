//! Times whole processes.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};

const PEAK_MEMORY_FLAG: &str = "--peak-memory-of";

/// The sides of a job take turns for at least this many rounds, and for at least [`PATIENCE`].
const ROUNDS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(6);
/// In its turn a side runs once, and again until this has passed.
const TURN: Duration = Duration::from_millis(200);

/// In `/proc/PID/stat`, the user's time and then the system's stand so far after the name, in such units.
const USER_TICKS: usize = 11;
const TICK: Duration = Duration::from_millis(10);

/// A program with its arguments.
#[derive(Clone, Debug)]
pub struct Process {
    program: PathBuf,
    arguments: Vec<String>,
    stdout: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct Measurement {
    /// The median.
    pub time: Duration,
    /// The most bytes resident at once.
    pub peak_memory: Option<u64>,
}

impl Measurement {
    /// The share of each of `count` jobs that ran in one process.
    pub fn per(self, count: u32) -> Self {
        Self { time: self.time / count, ..self }
    }

    /// One after the other.
    pub fn then(self, next: Self) -> Self {
        Self { time: self.time + next.time, peak_memory: self.peak_memory.max(next.peak_memory) }
    }
}

impl Process {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), arguments: Vec::new(), stdout: None }
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|word| word.as_ref().to_owned()));
        self
    }

    /// `cat FILES > copy`
    pub fn copy(files: &[impl AsRef<str>]) -> Self {
        Self { stdout: Some("copy"), ..Self::new("cat").args(files) }
    }

    /// Runs it once in `folder`, and gives what it printed.
    pub fn run(&self, folder: &Path) -> Result<String> {
        let mut command = Command::new(&self.program);
        let output = command.args(&self.arguments).current_dir(folder).output();
        let output = output.with_context(|| format!("cannot run {}", self.program.display()))?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}: {}\n{said}", self.program.display(), output.status);
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Runs it once, and gives its CPU time without that of the processes that it starts.
    pub fn own_cpu_time(&self, folder: &Path) -> Result<Duration> {
        let mut command = Command::new(&self.program);
        let mut child =
            command.args(&self.arguments).current_dir(folder).stdout(Stdio::null()).spawn()?;
        // Linux shows a process's times until it is waited for.
        let is_over = |fields: &[String]| fields.first().is_some_and(|state| state == "Z");
        let fields = loop {
            let status = std::fs::read_to_string(format!("/proc/{}/stat", child.id()))?;
            let after_name = status.rsplit(')').next().unwrap_or_default();
            let fields: Vec<String> = after_name.split_whitespace().map(String::from).collect();
            if is_over(&fields) {
                break fields;
            }
            std::thread::sleep(Duration::from_millis(100));
        };
        ensure!(child.wait()?.success(), "{} failed", self.program.display());
        let ticks: u32 =
            fields[USER_TICKS].parse::<u32>()? + fields[USER_TICKS + 1].parse::<u32>()?;
        Ok(TICK * ticks)
    }

    pub fn peak_memory(&self, folder: &Path) -> Result<u64> {
        let program = self.program.to_string_lossy();
        let observer = Self::new(env::current_exe()?).args([PEAK_MEMORY_FLAG, &program]);
        Ok(observer.args(&self.arguments).run(folder)?.trim().parse()?)
    }

    pub fn run_quietly(&self, folder: &Path) -> Result<()> {
        let stdout = self.stdout.map(|file| File::create(folder.join(file))).transpose()?;
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(folder).stderr(Stdio::null());
        // Cargo's library folders would lengthen every search for a system library.
        command.env_remove("LD_LIBRARY_PATH");
        let status = command.stdout(stdout.map_or_else(Stdio::null, Stdio::from)).status()?;
        ensure!(status.success(), "{}: {status}", self.program.display());
        Ok(())
    }
}

/// The runs that find the peak memory also warm the caches, and leave an output to replace.
pub fn measure<const N: usize>(sides: [Process; N], folder: &Path) -> Result<[Measurement; N]> {
    let peaks: Vec<u64> =
        sides.iter().map(|side| side.peak_memory(folder)).collect::<Result<_>>()?;
    let times = median_times(sides.each_ref(), |side| side.run_quietly(folder))?;
    Ok(std::array::from_fn(|at| Measurement { time: times[at], peak_memory: Some(peaks[at]) }))
}

/// The sides take turns, so that a machine whose speed drifts slows them alike.
pub fn median_times<S, const N: usize>(
    sides: [S; N],
    work: impl Fn(&S) -> Result<()>,
) -> Result<[Duration; N]> {
    let (started, mut rounds) = (Instant::now(), 0);
    let mut times = [const { Vec::new() }; N];
    while rounds < ROUNDS || started.elapsed() < PATIENCE {
        for (side, times) in sides.iter().zip(&mut times) {
            let turn = Instant::now();
            loop {
                let run = Instant::now();
                work(side)?;
                times.push(run.elapsed());
                if turn.elapsed() >= TURN {
                    break;
                }
            }
        }
        rounds += 1;
    }
    Ok(times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    }))
}

/// A process inherits the peak of the one that starts it, so a fresh, small one does the starting.
pub fn serve_if_asked() -> Option<Result<()>> {
    let mut arguments = env::args().skip(1);
    arguments.next().filter(|flag| flag == PEAK_MEMORY_FLAG)?;
    let mut command = Command::new(arguments.next()?);
    Some(print_peak_memory(command.args(arguments)))
}

fn print_peak_memory(command: &mut Command) -> Result<()> {
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(status.success(), "{:?}: {status}", command.get_program());
    println!("{}", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() * 1024);
    Ok(())
}
