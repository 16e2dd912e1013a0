//! The flags, exit statuses, JSON keys and message codes.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

use crate::RELEASES;
use crate::record::files_in;

const SPVLD: &str = env!("CARGO_BIN_EXE_spvld");

#[derive(Deserialize)]
struct Flags {
    subcommand: String,
    flags: Vec<String>,
}

#[test]
fn each_released_flag_is_accepted() {
    for Flags { subcommand, flags } in RELEASES.iter().flat_map(|it| it.rows("flags.jsonl")) {
        for flag in flags {
            // The help is printed only if all that comes before it parses.
            let mut command = Command::new(SPVLD);
            command.args(subcommand.split_whitespace()).args([&flag, "--help"]);
            let ended = command.output().unwrap();
            let said = String::from_utf8_lossy(&ended.stderr);
            assert!(ended.status.success(), "spvld {subcommand} {flag}\n{said}");
        }
    }
}

/// A shell script, and what it did with the release.
#[derive(Deserialize)]
struct Run {
    run: String,
    exit: i32,
    #[serde(default)]
    stdout: Vec<Value>,
    #[serde(default)]
    stderr: Vec<Value>,
    #[serde(default)]
    writes: Vec<String>,
}

#[test]
fn each_released_run_ends_as_it_did() {
    for record in RELEASES {
        let inputs = record.folder().join("inputs");
        record.rows("runs.jsonl").into_iter().for_each(|run| repeat(run, &inputs));
    }
}

fn repeat(Run { run, exit, stdout, stderr, writes }: Run, inputs: &Path) {
    let (scratch, given) = (tempfile::tempdir().unwrap(), files_in(inputs));
    for file in &given {
        fs::copy(inputs.join(file), scratch.path().join(file)).unwrap();
    }
    let mut shell = Command::new("/bin/sh");
    shell.env_clear().env("PATH", Path::new(SPVLD).parent().unwrap());
    let ended = shell.args(["-c", &run]).current_dir(&scratch).output().unwrap();
    let said = String::from_utf8_lossy(&ended.stderr);
    assert_eq!(ended.status.code(), Some(exit), "{run}\n{said}");

    let mut written = files_in(scratch.path());
    written.retain(|file| !given.contains(file));
    assert_eq!(written, writes, "{run}");

    // A link may come to warn of more, but a description lists what its file holds.
    for (released, today, lists) in
        [(stdout, &ended.stdout, Lists::Same), (stderr, &ended.stderr, Lists::MayGrow)]
    {
        let (released, today) = (Value::Array(released), json_lines(today));
        assert!(keeps(&today, &released, lists), "{run}\nreleased: {released}\ntoday: {today}");
    }
}

fn json_lines(output: &[u8]) -> Value {
    let lines = output.split(|&byte| byte == b'\n').filter(|line| line.starts_with(b"{\""));
    lines.map(|line| serde_json::from_slice::<Value>(line).unwrap()).collect()
}

#[derive(Clone, Copy)]
enum Lists {
    Same,
    MayGrow,
}

/// Whether `today` has all that `released` had. Objects may gain keys.
fn keeps(today: &Value, released: &Value, lists: Lists) -> bool {
    match (today, released, lists) {
        (Value::Object(today), Value::Object(released), _) => released
            .iter()
            .all(|(key, old)| today.get(key).is_some_and(|new| keeps(new, old, lists))),
        (Value::Array(today), Value::Array(released), Lists::Same) => {
            let mut pairs = today.iter().zip(released);
            today.len() == released.len() && pairs.all(|(new, old)| keeps(new, old, lists))
        }
        (Value::Array(today), Value::Array(released), Lists::MayGrow) => {
            released.iter().all(|old| today.iter().any(|new| keeps(new, old, lists)))
        }
        _ => match released.as_str() {
            Some("<string>") => today.is_string(),
            Some("<string or null>") => today.is_string() || today.is_null(),
            Some("<list>") => today.is_array(),
            Some("<number>") => today.is_number(),
            _ => today == released,
        },
    }
}
