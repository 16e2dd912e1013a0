//! Loads what the roots need, following each name to its definition.

mod overloads;
mod undefined;

use spvld_grammar::{Id, Op, first_word, string};

use self::overloads::Overloaded;
use crate::{
    Options,
    analysis::{
        loader::Loader,
        program::{Program, Roots},
        symbols::{Definition, Symbols},
        units::Units,
    },
    diagnostic::{Fatal, Log},
    graph::{Graph, NodeId, UnitId},
    object::{AtomId, AtomKind, Head, Linkage, Loaded},
};

struct Reacher<'a> {
    loader: Loader<'a>,
    symbols: &'a Symbols<'a>,
    program: Program,
    overloaded: Vec<Overloaded>,
    /// Placeholders that no input defines.
    unfilled: Vec<(NodeId, &'a str)>,
    found: Vec<Definition>,
    /// Whether the decorations of a function's declaration will be looked at.
    loads_declarations: bool,
}

pub(crate) fn reach(
    units: &Units,
    symbols: &Symbols<'_>,
    roots: &Roots,
    options: &Options,
    log: &mut Log,
) -> Fatal<(Graph, Program)> {
    let mut reacher = Reacher {
        loader: Loader::new(units, roots.is_split),
        symbols,
        program: Program {
            is_whole: roots.is_whole,
            keeps_imports: options.allow_partial_linkage,
            is_stripped: options.strip_debug,
            ..Program::default()
        },
        overloaded: Vec::new(),
        unfilled: Vec::new(),
        found: Vec::new(),
        loads_declarations: options.strict,
    };
    reacher.request_roots(units, roots)?;
    // An overload is chosen by its signature, whose types must be loaded first.
    while let Some(overloaded) = reacher.drain()?.pop() {
        if let Some(chosen) = overloaded.choose(&reacher.loader.graph, units, log) {
            reacher.bind(overloaded.reference, chosen)?;
        }
    }
    let Reacher { mut loader, mut program, unfilled, .. } = reacher;
    loader.graph.loaded = loader.nodes();
    for (placeholder, name) in unfilled {
        undefined::declare(&mut loader.graph, placeholder, name);
        program.undefined.push(placeholder);
    }
    let graph = &loader.graph;
    program.exports.retain(|&export| graph.kind(export) != AtomKind::Reference);
    program.preambles = graph.in_input_order(loader.preambles.iter().copied());
    program.undefined = graph.in_input_order(program.undefined.into_iter());
    if !options.allow_partial_linkage {
        undefined::report(&loader, &program.undefined, units, symbols, options, log);
    }
    Ok((loader.graph, program))
}

impl<'a> Reacher<'a> {
    fn request_roots(&mut self, units: &Units, roots: &Roots) -> Fatal<()> {
        for entry in &roots.entries {
            self.program.entries.push(self.loader.request(entry.unit, entry.atom, None)?);
            self.program.entry_names.push(entry.name.clone());
        }
        for export in &roots.exports {
            self.program.exports.push(self.loader.request(export.unit, export.atom, None)?);
            // One at a time, so that a module is read from its start to its end.
            self.drain()?;
        }
        for (id, unit) in units.iter().filter(|(_, unit)| !unit.is_optional) {
            let summary = unit.summary;
            let has_roots = roots.is_library || summary.has_graphs;
            let atoms = if roots.is_whole {
                summary.atoms - summary.entry_points
            } else {
                has_roots.into()
            };
            for atom in 0..atoms {
                self.loader.request(id, AtomId(atom), None)?;
                self.drain()?;
            }
        }
        if self.loader.preambles.is_empty() && !units[UnitId(0)].is_optional {
            self.loader.request(UnitId(0), AtomId::PREAMBLE, None)?;
        }
        Ok(())
    }

    /// Takes in all that is requested, and gives the choices that this has left open.
    fn drain(&mut self) -> Fatal<&mut Vec<Overloaded>> {
        while let Some(node) = self.loader.next() {
            let record = self.loader.graph.node(node);
            let head = self.loader.head(record.unit, record.atom)?;
            match head.kind.is_linkable() {
                true => self.take_symbol(node, head)?,
                false => self.loader.load(node, head.kind)?,
            }
        }
        Ok(&mut self.overloaded)
    }

    fn take_symbol(&mut self, node: NodeId, head: Head<'a>) -> Fatal<()> {
        let (unit, atom) = (self.loader.graph.unit(node), self.loader.graph.node(node).atom);
        if let Some(name) = self.symbols.placeholder(unit, atom) {
            self.found = self.symbols.called(name)?;
            if self.found.is_empty() {
                self.unfilled.push((node, name));
            }
            self.keep_only_type(node, head)?;
            return self.bind_to_found(node, || name.to_owned());
        }
        let Some(symbol) = head.symbol else { return self.loader.load(node, head.kind) };
        if symbol.linkage == Linkage::Import {
            self.symbols.for_import(symbol.name, &mut self.found)?;
            if self.found.is_empty() {
                self.program.undefined.push(node);
                return self.loader.load(node, head.kind);
            }
        } else if self.wins(unit, symbol.name, symbol.linkage)? {
            return self.loader.load(node, head.kind);
        }
        match symbol.linkage == Linkage::Import
            && (head.kind == AtomKind::Variable || self.loads_declarations)
        {
            true => self.loader.load(node, AtomKind::Reference)?,
            false => self.keep_only_type(node, head)?,
        }
        self.bind_to_found(node, || string::decode(symbol.name))
    }

    /// If not, `found` has what does.
    fn wins(&mut self, unit: UnitId, name: &[u32], linkage: Linkage) -> Fatal<bool> {
        if !self.symbols.can_lose(unit, name, linkage) {
            return Ok(true);
        }
        self.symbols.winners(name, &mut self.found)?;
        Ok(self.found.first().is_none_or(|best| (best.unit, best.linkage) == (unit, linkage)))
    }

    /// Makes the node a reference, without loading the body that it will not need.
    fn keep_only_type(&mut self, node: NodeId, head: Head<'_>) -> Fatal<()> {
        let ty = self.loader.request(self.loader.graph.unit(node), head.signature, Some(node))?;
        let graph = &mut self.loader.graph;
        let start = graph.code.extend(&[first_word(Op::Undef, 3), ty.0, Id::OWN.0]);
        graph.code.mark(start, 0b110);
        let loaded = Loaded { notes_start: graph.code.len(), ids: 1 };
        graph.define_appended(node, AtomKind::Reference, start, loaded);
        Ok(())
    }

    fn bind_to_found(&mut self, reference: NodeId, name: impl FnOnce() -> String) -> Fatal<()> {
        match self.found[..] {
            [] => Ok(()),
            [only] => self.bind(reference, only),
            _ => {
                let mut candidates = Vec::new();
                for &one in &self.found {
                    let signature = self.loader.head(one.unit, one.atom)?.signature;
                    candidates
                        .push((one, self.loader.request(one.unit, signature, Some(reference))?));
                }
                self.overloaded.push(Overloaded { reference, name: name(), candidates });
                Ok(())
            }
        }
    }

    fn bind(&mut self, reference: NodeId, to: Definition) -> Fatal<()> {
        let definition = self.loader.request(to.unit, to.atom, Some(reference))?;
        self.program.bindings.push((reference, definition));
        Ok(())
    }
}
