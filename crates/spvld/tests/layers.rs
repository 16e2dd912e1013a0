//! The layers of `docs/architecture.md`, checked against the source.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// From the bottom up. A module uses only those of earlier rows.
const LAYERS: &[&[&str]] = &[
    &["bytes", "cache", "diagnostic", "quirks", "threads"],
    &["names", "target"],
    &["object", "options"],
    &["library", "graph"],
    &["input", "ir"],
    &["analysis", "assembly"],
    &["phases"],
    &["linked"],
    &["link"],
    &["reflect"],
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
            let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
            let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            found.push((path.strip_prefix(&root).unwrap().with_extension(""), code));
        }
    }
    assert!(found.len() > 100);
    found
}

/// The first name of each path that starts with `crate::`.
fn used_modules(code: &str) -> Vec<&str> {
    let mut starts = Vec::new();
    for rest in code.split("crate::").skip(1) {
        starts.push(rest);
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match depth {
                0 => break,
                1 if matches!(c, '{' | ',') => starts.push(rest[at + 1..].trim_start()),
                _ => {}
            }
        }
    }
    starts.iter().filter_map(|path| path.split(|c: char| !c.is_alphanumeric()).next()).collect()
}

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

#[test]
fn each_module_uses_only_lower_layers() {
    for (path, code) in sources() {
        let own = path.iter().next().unwrap().to_str().unwrap();
        let limit = layer(own).unwrap_or_else(|| panic!("{own} has no layer"));
        for used in used_modules(&code).into_iter().filter(|&used| used != own) {
            assert!(layer(used).is_none_or(|at| at < limit), "{} uses {used}", path.display());
        }
    }
}

#[test]
fn no_phase_uses_another() {
    for (path, code) in sources().iter().filter(|(path, _)| path.starts_with("phases")) {
        // So many steps up from the file lead to `phases` itself.
        let steps = path.iter().filter(|&name| name != "mod").count() - 1;
        let leaves = steps > 0 && code.contains(&"super::".repeat(steps));
        assert!(!leaves && !used_modules(code).contains(&"phases"), "{}", path.display());
    }
}

#[test]
fn only_the_decoder_counts_words() {
    for (path, code) in sources().iter().filter(|(path, _)| !path.starts_with("object")) {
        let mut calls = code.split(".word(").skip(1).chain(code.split(".rest(").skip(1));
        assert!(calls.all(|arguments| arguments.starts_with(')')), "{}", path.display());
    }
}
