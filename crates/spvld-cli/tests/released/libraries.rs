//! The `.spvlib` files that each release wrote.

use std::fs;

use serde::Deserialize;
use spvld::{Input, Options, Part, PartKind};

use crate::RELEASES;
use crate::record::sha256;

#[derive(Deserialize)]
struct Library {
    file: String,
    /// The checksums of its modules and blobs, sorted.
    parts: Vec<String>,
}

fn each_library(check: impl Fn(Input, Library)) {
    for record in RELEASES {
        for library in record.rows::<Library>("libraries.jsonl") {
            let bytes = fs::read(record.folder().join("inputs").join(&library.file)).unwrap();
            check(Input::new(&library.file, bytes).unwrap(), library);
        }
    }
}

#[test]
fn each_released_library_opens_whole() {
    each_library(|input, Library { file, parts }| {
        let mut found: Vec<_> = input.parts().unwrap().iter().map(|it| sha256(&it.bytes)).collect();
        found.sort();
        assert_eq!(found, parts, "{file}");
        let description = input.describe().unwrap();
        assert_eq!(description.modules.len() + description.blobs.len(), parts.len(), "{file}");
    });
}

/// A link reads the library's index and atoms, and the modules go through today's decoder.
#[test]
fn each_released_library_links_as_its_modules_do() {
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
