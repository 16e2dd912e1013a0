//! The `.spvlib` files that each release wrote, which every later one must read.

use std::fs;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use spvld::{Input, Options, Part, PartKind};

use crate::support::{Test, repository};

/// Each has a folder in `tests/fixtures/spvlib`.
const RELEASES: [&str; 1] = ["0.1.0"];

pub fn tests() -> Vec<Test> {
    tests![each_opens_whole, each_links_as_its_modules_do]
}

#[derive(Deserialize)]
struct Library {
    file: String,
    /// The checksums of its modules and blobs, sorted.
    parts: Vec<String>,
}

fn each_library(check: impl Fn(Input, Library)) {
    for release in RELEASES {
        let folder = repository("tests/fixtures/spvlib").join(release);
        for line in fs::read_to_string(folder.join("parts.jsonl")).unwrap().lines() {
            let library: Library = serde_json::from_str(line).unwrap();
            let bytes = fs::read(folder.join(&library.file)).unwrap();
            check(Input::new(&library.file, bytes).unwrap(), library);
        }
    }
}

fn each_opens_whole() {
    let sha256 = |part: &Part| format!("{:x}", Sha256::digest(&part.bytes));
    each_library(|input, Library { file, parts }| {
        let mut found: Vec<_> = input.parts().unwrap().iter().map(sha256).collect();
        found.sort();
        assert_eq!(found, parts, "{file}");
        let description = input.describe().unwrap();
        assert_eq!(description.modules.len() + description.blobs.len(), parts.len(), "{file}");
    });
}

/// A link reads the library's index and atoms, and the modules go through today's decoder.
fn each_links_as_its_modules_do() {
    each_library(|input, Library { file, .. }| {
        let mut parts = input.parts().unwrap();
        parts.retain(|part| part.kind != PartKind::Dxil);
        for code in parts.chunk_by(|a, b| a.target == b.target) {
            let open = |part: &Part| Input::new(&part.name, part.bytes.clone()).unwrap();
            let modules: Vec<_> = code.iter().map(open).collect();
            let mut options = Options::default();
            options.target_env = code[0].target.as_ref().map(|name| name.parse().unwrap());
            options.create_library = true;
            options.allow_partial_linkage = true;
            options.allow_multiple_definition = true;
            // Some hold a placeholder beside its definition, for a link with `--import`.
            options.no_warnings.push(spvld::Warning::ForgottenImport);
            for no_gc in [false, true] {
                options.no_gc = no_gc;
                let text = |inputs: &[Input]| {
                    let words = spvld::link(inputs, &options).unwrap().to_words();
                    spvld::disassemble(&file, &words).unwrap()
                };
                assert_eq!(text(std::slice::from_ref(&input)), text(&modules), "{file}");
            }
        }
    });
}
