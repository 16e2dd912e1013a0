//! Reads the source of the crate that is being tested. The command's test of its layers uses it too.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Each file's path below `src`, and its code without comments and tests.
pub fn sources() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut found, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs")
            && path != root.join("lib.rs")
            && path != root.join("main.rs")
        {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
            let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            found.push((path.strip_prefix(&root).unwrap().with_extension(""), code));
        }
    }
    assert!(found.len() > 20);
    found
}

/// The paths that start with `crate::`, without that word, and with the braces of a `use` undone.
pub fn used_paths(code: &str) -> Vec<String> {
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

/// Asserts that each module uses only those in earlier rows of `layers`.
pub fn assert_layers(layers: &[&[&'static str]]) {
    // A path belongs to the first module that holds it.
    let layer = |path: &str| {
        let holds = |module: &&&str| format!("{path}::").starts_with(&format!("{module}::"));
        layers.iter().enumerate().find_map(|(at, row)| Some((*row.iter().find(holds)?, at)))
    };
    for (path, code) in sources() {
        let names: Vec<&str> = path.iter().map(|name| name.to_str().unwrap()).collect();
        let (own, limit) = layer(&names.join("::")).unwrap_or_else(|| panic!("{path:?}: no layer"));
        for (used, row) in used_paths(&code).iter().filter_map(|used| layer(used)) {
            assert!(used == own || row < limit, "{} uses {used}", path.display());
        }
    }
}

/// Whether the file at `path`, which is below a top folder, reaches that folder with `super`.
pub fn climbs_to_its_top_folder(path: &Path, code: &str) -> bool {
    let steps = path.iter().filter(|&name| name != "mod").count() - 1;
    steps > 0 && code.contains(&"super::".repeat(steps))
}
