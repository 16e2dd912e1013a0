//! Loads what the roots need, following each name to its definition.

mod forgotten;
mod inlined;
mod overloads;
mod stale;
mod undefined;

use foldhash::HashSet;
use spvld_grammar::{
    Id, Op,
    enums::MemoryModel,
    first_word, string,
    view::{self, Ids},
};

use self::overloads::{Candidate, Choice, Overloaded};
pub(crate) use self::undefined::report_deferred;
use crate::{
    Options,
    analysis::{
        loader::Loader,
        program::{Program, Roots},
        symbols::{Definition, Symbols},
        units::Units,
    },
    diagnostic::{Fatal, Log},
    graph::{Graph, Instruction, NodeId, UnitId},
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
            is_split: roots.is_split,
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
        match overloaded.choose(&reacher.loader.graph, units, log)? {
            Choice::Definition(chosen) => reacher.bind(overloaded.reference, chosen)?,
            Choice::OwnBody => reacher.loader.load(overloaded.reference, AtomKind::Function)?,
            Choice::Nothing => {}
        }
    }
    let Reacher { mut loader, mut program, unfilled, .. } = reacher;
    loader.graph.loaded = loader.nodes();
    for (placeholder, name) in unfilled {
        undefined::declare(&mut loader.graph, placeholder, name);
        program.undefined.push(placeholder);
    }
    name_graph_entries(&mut loader.graph, &program, roots);
    let graph = &loader.graph;
    add_enqueued_kernels(graph, &mut program);
    forgotten::report(graph, symbols, log)?;
    program.exports.retain(|&export| graph.kind(export) != AtomKind::Reference);
    program.preambles = graph.in_input_order(loader.preambles.iter().copied());
    program.undefined = graph.in_input_order(program.undefined.into_iter());
    inlined::report(graph, units, log);
    stale::report(graph, units, &program, log)?;
    if !options.allow_partial_linkage {
        let mut deferred = Log::default();
        let log = if options.optimise && !options.strict { &mut deferred } else { log };
        undefined::report(&loader, &program.undefined, units, symbols, options, log);
        program.deferred_errors = deferred.into_diagnostics();
    }
    Ok((loader.graph, program))
}

/// The entry points that came with a kernel that enqueues them. They stand first, so that the last
/// is still the one that a split is by.
fn add_enqueued_kernels(graph: &Graph, program: &mut Program) {
    let listed: HashSet<NodeId> = program.entries.iter().copied().collect();
    let more = graph
        .in_input_order(graph.of_kind(AtomKind::EntryPoint).filter(|one| !listed.contains(one)));
    program.entry_names.splice(..0, more.iter().map(|&entry| graph.entry_name(entry)));
    program.entries.splice(..0, more);
}

fn name_graph_entries(graph: &mut Graph, program: &Program, roots: &Roots) {
    let wanted = roots.entries.iter().filter(|entry| entry.model.is_none());
    for (&node, entry) in program.graph_entries.iter().zip(wanted) {
        let Some(old) = view::GraphEntryPointARM::of(graph.first(node)) else { continue };
        let interface = Ids(string::split(old.name_and_interface).1).iter();
        let new = Instruction::new(Op::GraphEntryPointARM)
            .id(old.graph)
            .string(&entry.name)
            .ids(interface);
        if new.fits() {
            graph.edit(node, |draft| draft.code = vec![new]);
        }
    }
}

impl<'a> Reacher<'a> {
    fn request_roots(&mut self, units: &Units, roots: &Roots) -> Fatal<()> {
        for entry in &roots.entries {
            let node = self.loader.request(entry.unit, entry.atom, None)?;
            if entry.model.is_none() {
                self.program.graph_entries.push(node);
                continue;
            }
            self.program.entries.push(node);
            self.program.entry_names.push(entry.name.clone());
        }
        for export in &roots.exports {
            self.program.exports.push(self.loader.request(export.unit, export.atom, None)?);
            // One at a time, so that a module is read from its start to its end.
            self.drain()?;
        }
        for (id, unit) in units.iter().filter(|(_, unit)| !unit.is_optional) {
            let summary = unit.summary;
            let has_roots = roots.is_library || summary.has_roots;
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
            let siblings = self.symbols.placeholders_beside(unit, atom, name);
            return self.bind_to_found(node, &siblings, || name.to_owned());
        }
        let Some(symbol) = head.symbol else { return self.loader.load(node, head.kind) };
        if symbol.linkage == Linkage::Import {
            self.symbols.for_import(symbol.name, &mut self.found)?;
            if self.found.is_empty() && self.symbols.units[unit].mark(atom)?.is_some() {
                self.symbols.in_slang(symbol.name, &mut self.found)?;
            }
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
        self.bind_to_found(node, &[], || string::decode(symbol.name))
    }

    /// If not, `found` has what does.
    fn wins(&mut self, unit: UnitId, name: &[u32], linkage: Linkage) -> Fatal<bool> {
        if !self.symbols.can_lose(unit, name, linkage) {
            return Ok(true);
        }
        self.symbols.winners(name, &mut self.found)?;
        // In a shader, a weak function is a hook's default.
        let is_default = |one: &Definition| one.linkage == Linkage::Weak;
        if self.found.first().is_some_and(is_default)
            && self.symbols.units[unit].summary.memory != MemoryModel::OpenCL
        {
            let defaults = std::mem::take(&mut self.found);
            self.symbols.in_slang(name, &mut self.found)?;
            if !self.found.is_empty() {
                return Ok(false);
            }
            self.found = defaults;
        }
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

    /// `siblings` are the other placeholders of that name in the reference's module.
    fn bind_to_found(
        &mut self,
        reference: NodeId,
        siblings: &[AtomId],
        name: impl FnOnce() -> String,
    ) -> Fatal<()> {
        match (&self.found[..], siblings) {
            ([], _) => Ok(()),
            (&[only], []) => self.bind(reference, only),
            _ => {
                let (unit, found) =
                    (self.loader.graph.unit(reference), std::mem::take(&mut self.found));
                let mut candidate = |unit, atom| {
                    let signature = self.loader.head(unit, atom)?.signature;
                    let ty = self.loader.request(unit, signature, Some(reference))?;
                    Candidate::new(self.symbols.units, unit, atom, ty)
                };
                let definitions =
                    found.into_iter().map(|one| Ok((one, candidate(one.unit, one.atom)?)));
                let definitions = definitions.collect::<Fatal<_>>()?;
                let siblings =
                    siblings.iter().map(|&atom| candidate(unit, atom)).collect::<Fatal<_>>()?;
                self.overloaded.push(Overloaded { reference, name: name(), definitions, siblings });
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
