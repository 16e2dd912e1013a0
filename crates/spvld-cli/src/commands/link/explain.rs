//! What a link did: `-v`, `--why-live`, `--map` and `--graph`.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use spvld::{Contribution, Diagnostic, LibraryUse, Printable};

use super::Module;
use super::args::Explain;
use crate::io::output::{Outputs, STDOUT};
use crate::report::{Message, Outcome, Report, Severity};

/// What the flags ask about one module, so that the module itself need not be kept.
pub struct Explanation {
    /// Those of `-v`.
    notes: Vec<Message>,
    /// In the order of [`paths`].
    texts: Vec<Vec<u8>>,
}

fn paths(wanted: &Explain) -> impl Iterator<Item = &Path> {
    let files = wanted.map.iter().chain(&wanted.graph).map(|path| &**path);
    files.chain(wanted.why_live.iter().map(|_| Path::new(STDOUT)))
}

impl Explanation {
    pub fn of(module: &Module, wanted: &Explain) -> Self {
        let text = |write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            let mut text = Vec::new();
            // Writing to a vector cannot fail.
            let _ = write(&mut text);
            text
        };
        let mut texts = Vec::new();
        texts.extend(wanted.map.iter().map(|_| text(&|out| map(module, out))));
        texts.extend(wanted.graph.iter().map(|_| text(&|out| graph(module, out))));
        texts.extend(wanted.why_live.iter().map(|name| text(&|out| why_live(name, module, out))));
        let mut notes = Vec::new();
        if wanted.verbose {
            notes.extend(module.linked.libraries().into_iter().map(library_note));
            notes.extend(constants_note(&module.linked));
            notes.extend(module.linked.unoptimised().into_iter().map(unoptimised_note));
        }
        Self { notes, texts }
    }
}

/// The notes of `-v` and the warnings, each once though the modules of a split share them.
pub fn report(explanations: &[Explanation], warnings: &[Diagnostic], report: &mut Report) {
    let mut seen = HashSet::new();
    let notes = explanations.iter().flat_map(|one| one.notes.iter().cloned());
    let messages = notes.chain(warnings.iter().map(Message::from));
    report.messages.extend(messages.filter(|message| seen.insert(message.clone())));
}

fn constants_note(linked: &spvld::Linked) -> Option<Message> {
    let ids: Vec<String> = linked.affecting_constants().iter().map(u32::to_string).collect();
    let text = format!("the constants that affect the result have the ids {}", ids.join(" "));
    (!ids.is_empty()).then(|| Message::new(Severity::Note, "constants", text))
}

fn unoptimised_note(own: spvld::Unoptimised) -> Message {
    let text = format!("{} in {} is not fully optimised: {}", own.function, own.file, own.reason);
    Message::new(Severity::Note, "unoptimised", text).in_file(own.file)
}

fn library_note(library: LibraryUse) -> Message {
    let text = match library.precompiled_for {
        Some(target) => format!("{}: using the code precompiled for {target}", library.file),
        None if library.is_prepared => format!("{}: using the prepared shader", library.file),
        None => format!("{}: using the portable code", library.file),
    };
    Message::new(Severity::Note, "library", text).in_file(library.file)
}

pub fn write(wanted: &Explain, explanations: &[Explanation], outputs: &mut Outputs) -> Outcome {
    paths(wanted).enumerate().try_for_each(|(at, path)| {
        outputs.add(path, |out| {
            let mut out = BufWriter::new(out);
            explanations.iter().try_for_each(|one| out.write_all(&one.texts[at]))?;
            out.flush()
        })
    })
}

fn why_live(name: &str, module: &Module, out: &mut dyn Write) -> io::Result<()> {
    let path = module.path.to_string_lossy();
    let Some(chain) = module.linked.why_live(name) else {
        return writeln!(out, "`{}` is not in {}", Printable(name), Printable(&path));
    };
    writeln!(out, "`{}` is in {} because of", Printable(name), Printable(&path))?;
    for (at, step) in chain.iter().enumerate() {
        let arrow = if at == 0 { "" } else { "-> " };
        writeln!(out, "  {arrow}{} ({})", Printable(&step.what), Printable(&step.file))?;
    }
    Ok(())
}

fn map(module: &Module, out: &mut dyn Write) -> io::Result<()> {
    let size = |parts: &[Contribution]| parts.iter().map(|part| part.bytes).sum::<usize>();
    let contributions = module.linked.contributions();
    let mut inputs: Vec<_> = contributions.chunk_by(|a, b| a.file == b.file).collect();
    inputs.sort_by_cached_key(|parts| Reverse(size(parts)));
    writeln!(out, "{:>10}  in {}", "bytes", Printable(&module.path.to_string_lossy()))?;
    for parts in inputs {
        writeln!(out, "{:10}  {}", size(parts), Printable(&parts[0].file))?;
        for part in parts {
            writeln!(out, "{:10}      {}", part.bytes, Printable(&part.what))?;
        }
    }
    Ok(())
}

fn graph(module: &Module, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "digraph calls {{\n  rankdir=LR;\n  node [shape=box];")?;
    for (at, function) in module.linked.call_graph().functions.iter().enumerate() {
        let name = if function.name.is_empty() { "(unnamed)" } else { &function.name };
        let style = if function.is_entry_point { ", style=bold" } else { "" };
        writeln!(out, "  f{at} [label=\"{}\\n{}\"{style}];", label(name), label(&function.file))?;
        function.callees.iter().try_for_each(|callee| writeln!(out, "  f{at} -> f{callee};"))?;
    }
    writeln!(out, "}}")
}

/// Graphviz reads escapes and entities in a label, and refuses a very long one.
fn label(text: &str) -> String {
    const LONGEST: usize = 300;
    let mut shown: String = text.chars().take(LONGEST).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    Printable(&shown).to_string().replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
