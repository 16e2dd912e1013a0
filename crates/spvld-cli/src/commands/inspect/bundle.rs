//! What a bundle holds: names, sizes, duplicates and the ratio.

use std::collections::HashMap;
use std::fmt::Write;

use serde::Serialize;
use serde_json::{Value, json};
use spvld::Printable;

use crate::io::bundle::BundleFile;
use crate::io::output;
use crate::report::Outcome;

pub struct Summary<'a> {
    file_bytes: usize,
    entries: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    bytes: usize,
    /// The first name that has the same content.
    same_as: Option<&'a str>,
}

impl<'a> Summary<'a> {
    /// It decodes every module, so that a damaged bundle is not described as a sound one.
    pub fn of(opened: &'a BundleFile) -> Outcome<Self> {
        let mut distinct = opened.modules_by_content();
        distinct.dedup_by_key(|module| module.content());
        distinct.iter().try_for_each(|module| opened.decode(module).map(drop))?;
        let firsts: HashMap<_, _> =
            distinct.iter().map(|one| (one.content(), one.name())).collect();
        let entries = opened.bundle.modules().map(|module| Entry {
            name: module.name(),
            bytes: module.size(),
            same_as: Some(firsts[&module.content()]).filter(|&first| first != module.name()),
        });
        Ok(Self { file_bytes: opened.bytes, entries: entries.collect() })
    }

    fn module_bytes(&self) -> u64 {
        self.entries.iter().map(|entry| entry.bytes as u64).sum()
    }

    fn duplicates(&self) -> usize {
        self.entries.iter().filter(|entry| entry.same_as.is_some()).count()
    }

    fn ratio(&self) -> f64 {
        self.module_bytes() as f64 / self.file_bytes as f64
    }

    pub fn json(&self, file: &str) -> Value {
        json!({
            "file": file,
            "kind": "bundle",
            "modules": [],
            "blobs": [],
            "bytes": self.file_bytes,
            "module_bytes": self.module_bytes(),
            "ratio": self.ratio(),
            "duplicates": self.duplicates(),
            "entries": self.entries,
        })
    }

    pub fn text(&self, file: &str) -> String {
        let (count, duplicates) = (self.entries.len(), self.duplicates());
        let mut text = format!("{}: bundle, {} bytes\n", Printable(file), self.file_bytes);
        let _ = writeln!(text, "  modules: {count}, of {} bytes", self.module_bytes());
        let _ = writeln!(text, "  duplicates: {duplicates}\n  ratio: {:.2}", self.ratio());
        for Entry { name, bytes, same_as } in &self.entries {
            let remark = same_as.map(|first| format!("same as {first}"));
            let line = super::text::remarked(format!("{name}: {bytes} bytes"), [remark]);
            let _ = writeln!(text, "    {}", Printable(&line));
        }
        text
    }
}

pub fn disassemble(opened: &BundleFile) -> Outcome {
    opened.bundle.modules().try_for_each(|module| {
        output::print(format!("; File: {}\n", Printable(module.name())))?;
        super::disassemble(&spvld::Input::new(module.name(), opened.decode(&module)?)?, false)
    })
}
