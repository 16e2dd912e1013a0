//! What a link did: `-v`, `--why-live`, `--map` and `--graph`.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use spvld::{Contribution, LibraryUse, Printable};

use super::Module;
use super::args::Explain;
use crate::files::output::{Outputs, STDOUT};
use crate::report::{Message, Outcome, Report, Severity};

/// The warnings and the notes of `-v`, each once though the modules of a split share them.
pub fn report(wanted: &Explain, modules: &[Module], report: &mut Report) {
    let mut seen = HashSet::new();
    for Module { linked, .. } in modules {
        let libraries = if wanted.verbose { linked.libraries() } else { Vec::new() };
        let constants = wanted.verbose.then(|| constants_note(linked)).flatten();
        let warnings = linked.warnings().iter().map(Message::from);
        let messages = libraries.into_iter().map(library_note).chain(constants).chain(warnings);
        report.messages.extend(messages.filter(|message| seen.insert(message.clone())));
    }
}

fn constants_note(linked: &spvld::Linked) -> Option<Message> {
    let ids: Vec<String> = linked.affecting_constants().iter().map(u32::to_string).collect();
    let text = format!("the constants that affect the result have the ids {}", ids.join(" "));
    (!ids.is_empty()).then(|| Message::new(Severity::Note, "constants", text))
}

fn library_note(library: LibraryUse) -> Message {
    let text = match library.precompiled_for {
        Some(target) => format!("{}: using the code precompiled for {target}", library.file),
        None if library.is_prepared => format!("{}: using the prepared shader", library.file),
        None => format!("{}: using the portable code", library.file),
    };
    Message::new(Severity::Note, "library", text).in_file(library.file)
}

pub fn write(wanted: &Explain, modules: &[Module], outputs: &mut Outputs) -> Outcome {
    let mut add = |path: &Path, write: &dyn Fn(&Module, &mut dyn Write) -> io::Result<()>| {
        outputs.add(path, |out| {
            let mut out = BufWriter::new(out);
            modules.iter().try_for_each(|module| write(module, &mut out))?;
            out.flush()
        })
    };
    wanted.map.iter().try_for_each(|path| add(path, &map))?;
    wanted.graph.iter().try_for_each(|path| add(path, &graph))?;
    let mut names = wanted.why_live.iter();
    names.try_for_each(|name| add(Path::new(STDOUT), &|module, out| why_live(name, module, out)))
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
