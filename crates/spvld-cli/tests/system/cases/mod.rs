//! Makes tests of each `case.json` under `tests/cases`. The README there describes the keys and the
//! tests.

mod case;
mod job;
mod own_tools;
mod windows;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};
use walkdir::WalkDir;

use self::case::{Case, Toolset};
use self::job::JobApi;
use crate::support::drivers::Driver;
use crate::support::harness::inconclusive;
use crate::support::{Test, Tool, next_tools, repository};

pub fn tests() -> Vec<Test> {
    let root = repository("tests/cases");
    let (mut tests, mut all) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(&root).sort_by_file_name() {
        let file = entry.expect("tests/cases is readable").into_path();
        let Some(folder) = file.parent().filter(|_| file.ends_with("case.json")) else { continue };
        let name = format!("cases::{}", folder.strip_prefix(&root).unwrap().display());
        match variants(&file) {
            Ok(variants) => {
                for (suffix, mut case) in variants {
                    case.folder = folder.to_owned();
                    let (name, case) = (format!("{name}{suffix}"), Arc::new(case));
                    tests.extend(tests_of(&name, &case));
                    all.push((name, case));
                }
            }
            Err(error) => {
                let message = format!("{}: {error}", file.display());
                tests.push(Test::new(name, &[], move || panic!("{message}")));
            }
        }
    }
    assert!(!tests.is_empty(), "there are no cases in {root:?}");
    tests.push(Test::new("cases::on-windows", &[Tool::Wine, Tool::Libclc], move || {
        windows::check(&all)
    }));
    tests
}

/// The case as it is written and as its `direct` keys change it, and each of those with `-O`.
fn variants(file: &Path) -> Result<Vec<(String, Case)>, Box<dyn std::error::Error>> {
    let mut keys: Map<String, Value> = serde_json::from_slice(&fs::read(file)?)?;
    for for_readers in ["about", "producer", "build"] {
        keys.remove(for_readers);
    }
    let mut take = |name| keys.remove(name).map(Map::deserialize).transpose();
    let (direct, optimised) = (take("direct")?, take("optimised")?.unwrap_or_default());
    let mut variants = Vec::new();
    for (suffix, changes) in [("", Some(Map::new())), ("::direct", direct)] {
        let Some(changes) = changes else { continue };
        keys.extend(changes);
        variants.push((suffix.to_owned(), Case::deserialize(&keys)?));
        // What is an error in a plain link may lie in code that `-O` finds dead.
        if !keys.contains_key("error") {
            let mut keys = keys.clone();
            keys.retain(|key, _| key != "count" && key != "max_bytes");
            keys.extend(optimised.clone());
            variants.push((format!("{suffix}::optimised"), Case::deserialize(&keys)?.optimised()));
        }
    }
    Ok(variants)
}

/// Each test needs other tools, so that a missing one leaves out no more than it must.
fn tests_of(name: &str, case: &Arc<Case>) -> Vec<Test> {
    let mut tests = Vec::new();
    let mut add = |suffix: &'static str, tools: &[Tool], check: fn(&Case)| {
        let needs: Vec<_> = tools.iter().copied().chain(case.needs_libclc()).collect();
        let case = Arc::clone(case);
        tests.push(Test::new(format!("{name}{suffix}"), &needs, move || {
            match case.tool_faults.get(suffix.trim_start_matches(':')) {
                Some(fault) => expect_fault(fault, || check(&case)),
                None => check(&case),
            }
        }));
    };
    add("", &case.needs(Driver::Pocl), |case| case.check(Driver::Pocl));
    if case.needs_spirv_tools() {
        add("::own-tools", &[], |case| drop(case.link(Toolset::Own)));
    }
    if case.runs_on(JobApi::Opencl) {
        add("::intel", &case.needs(Driver::Intel), |case| case.check(Driver::Intel));
    }
    if case.is_validated() {
        add("::next-tools", &next_tools::NEEDS, Case::check_next_tools);
    }
    tests
}

/// The test still runs, so that the excuse goes when the tool is mended.
fn expect_fault(fault: &str, check: impl FnOnce()) {
    let has_failed = catch_unwind(AssertUnwindSafe(check)).is_err();
    assert!(has_failed, "the test passes, so take this out of `tool_faults`: {fault}");
    inconclusive(fault);
}
