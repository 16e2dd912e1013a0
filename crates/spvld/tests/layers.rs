//! The layers of `docs/architecture.md`, checked against the source.

mod source;

use source::{climbs_to_its_top_folder, sources, used_paths};

/// From the bottom up. A module uses only those of earlier rows.
const LAYERS: &[&[&str]] = &[
    &["support", "diagnostic", "quirks"],
    &["format::environment", "format::names"],
    &["format::object"],
    &["format::library"],
    &["format::input"],
    &["format"],
    &["graph"],
    &["job"],
    &["constants", "validation"],
    &["analysis"],
    &["rewrite", "ir"],
    &["opt"],
    &["phases"],
    &["link::output"],
    &["link"],
    &["reflect", "headers"],
    &["builder", "inspect", "pack"],
];

#[test]
fn each_module_uses_only_lower_layers() {
    source::assert_layers(LAYERS);
}

#[test]
fn the_paths_of_a_use_are_all_found() {
    let found = used_paths("use crate::{A, job::{units::Units, Job}, ir}; crate::opt::run() {}");
    let found: Vec<&String> = found.iter().filter(|path| !path.is_empty()).collect();
    assert_eq!(found, ["A", "job::units::Units", "job::Job", "ir", "opt::run"]);
}

#[test]
fn a_question_changes_no_graph() {
    for (path, code) in sources().iter().filter(|(path, _)| path.starts_with("analysis")) {
        assert!(!code.contains("mut Graph"), "{}", path.display());
    }
}

#[test]
fn no_phase_uses_another() {
    for (path, code) in sources().iter().filter(|(path, _)| path.starts_with("phases")) {
        let leaves = climbs_to_its_top_folder(path, code);
        let names_phase = used_paths(code).iter().any(|used| used.starts_with("phases"));
        assert!(!leaves && !names_phase, "{}", path.display());
    }
}

#[test]
fn only_the_decoder_counts_words() {
    for (path, code) in sources().iter().filter(|(path, _)| !path.starts_with("format/object")) {
        let mut calls = code.split(".word(").skip(1).chain(code.split(".rest(").skip(1));
        assert!(calls.all(|arguments| arguments.starts_with(')')), "{}", path.display());
    }
}

/// Backticks hold whole commands, which every front end shows as they are.
#[test]
fn options_are_named_through_their_table() {
    for (path, code) in sources() {
        let words = code.split('`').step_by(2).flat_map(|plain| plain.split([' ', '"']));
        let mut flags = words.filter_map(|word| word.strip_prefix("--"));
        let flag = flags.find(|name| name.starts_with(char::is_alphabetic));
        assert_eq!(flag, None, "{}: use `LinkOption::help` or its `Display`", path.display());
    }
}
