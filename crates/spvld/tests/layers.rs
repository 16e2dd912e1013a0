//! The layers of `docs/architecture.md`, checked against the source.

use std::{
    fs,
    path::{Path, PathBuf},
};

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
    &["constants"],
    &["analysis"],
    &["rewrite", "ir"],
    &["opt"],
    &["phases"],
    &["link::output"],
    &["link"],
    &["reflect", "headers"],
    &["builder", "inspect", "pack"],
];

/// Each file's path below `src`, and its code without comments and tests.
fn sources() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut found, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if !path.ends_with("lib.rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            found.push((path.strip_prefix(&root).unwrap().with_extension(""), code));
        }
    }
    assert!(found.len() > 100);
    found
}

/// The paths that start with `crate::`, without that word, and with the braces of a `use` undone.
fn used_paths(code: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let (mut prefixes, mut path) = (Vec::new(), String::new());
        for c in rest.chars() {
            match c {
                '{' if path.is_empty() || path.ends_with("::") => prefixes.push(path.clone()),
                _ if c.is_alphanumeric() || matches!(c, '_' | ':') => path.push(c),
                _ if prefixes.is_empty() => break,
                ',' | '}' => {
                    let prefix = prefixes.last().unwrap().clone();
                    if path != prefix {
                        paths.push(std::mem::replace(&mut path, prefix));
                    }
                    if c == '}' {
                        prefixes.pop();
                        path = prefixes.last().cloned().unwrap_or_default();
                    }
                }
                _ => {}
            }
        }
        paths.push(path);
    }
    paths
}

/// The first module of [`LAYERS`] that holds `path`, and its row.
fn layer(path: &str) -> Option<(&'static str, usize)> {
    let holds = |module: &&&str| format!("{path}::").starts_with(&format!("{module}::"));
    LAYERS.iter().enumerate().find_map(|(at, row)| Some((*row.iter().find(holds)?, at)))
}

#[test]
fn each_module_uses_only_lower_layers() {
    for (path, code) in sources() {
        let names: Vec<&str> = path.iter().map(|name| name.to_str().unwrap()).collect();
        let (own, limit) = layer(&names.join("::")).unwrap_or_else(|| panic!("{path:?}: no layer"));
        for (used, row) in used_paths(&code).iter().filter_map(|used| layer(used)) {
            assert!(used == own || row < limit, "{} uses {used}", path.display());
        }
    }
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
        // So many steps up from the file lead to `phases` itself.
        let steps = path.iter().filter(|&name| name != "mod").count() - 1;
        let leaves = steps > 0 && code.contains(&"super::".repeat(steps));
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
