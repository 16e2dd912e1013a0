//! Loads what the roots need, following each name to its definition.

mod declarations;
mod forgotten;
mod inlined;
mod members;
mod outlook;
mod overloads;
mod preserved;
mod stale;
mod undefined;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Id, Op, first_word, string,
    view::{self, Ids},
};

pub(crate) use self::{members::needed_members, undefined::report_deferred};
use self::{
    outlook::Outlook,
    overloads::{Candidate, Choice, Overloaded, Overloads},
};
use crate::{
    Options,
    diagnostic::{Budget, Fatal, Log},
    format::object::{AtomId, AtomKind, Head, Linkage, Loaded, Symbol},
    graph::{Graph, Instruction, NodeId, UnitId},
    job::{
        loader::Loader,
        program::{Program, Roots},
        symbols::{Definition, Name, Symbols},
        units::Units,
    },
};

struct Reacher<'a> {
    loader: Loader<'a>,
    outlook: Outlook,
    threads: usize,
    symbols: &'a Symbols<'a>,
    program: Program,
    overloaded: Vec<Overloaded>,
    /// Placeholders that no input defines.
    unfilled: Vec<(NodeId, &'a str)>,
    found: Vec<Definition>,
    /// Whether the decorations of a function's declaration will be looked at.
    loads_declarations: bool,
    /// Each question with several answers, since thousands of declarations may ask it.
    definitions: HashMap<Question<'a>, Rc<Overloads<Definition>>>,
    /// The placeholders that a module has for a name, where there are several.
    siblings: HashMap<(UnitId, &'a str), Rc<Overloads<AtomId>>>,
    choosing: Budget,
    /// The symbols that were looked up, if anyone wants to know.
    asked: Option<HashSet<Name<'a>>>,
}

/// What a reference asks of the symbol table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question<'a> {
    Placeholder(&'a str),
    Import {
        name: Name<'a>,
        is_marked: bool,
    },
    /// What replaces an export.
    Winner(Name<'a>),
    /// What replaces a hook's default, among the functions of Slang.
    InSlang(Name<'a>),
}

enum Answer {
    One(Definition),
    Several(Vec<Definition>),
    /// Several, whose types are requested.
    Known(Rc<Overloads<Definition>>),
}

impl Question<'_> {
    fn name(self) -> String {
        match self {
            Self::Placeholder(name) => name.to_owned(),
            Self::Import { name, .. } | Self::Winner(name) | Self::InSlang(name) => {
                string::decode(name)
            }
        }
    }
}

pub(crate) fn reach(
    units: &Units,
    symbols: &Symbols<'_>,
    roots: &Roots,
    options: &Options,
    log: &mut Log,
) -> Fatal<(Graph, Program)> {
    let mut reacher = Reacher::new(symbols, roots, options);
    reacher.load_ahead(roots)?;
    reacher.request_roots(units, roots)?;
    reacher.program.preserved = preserved::request(&mut reacher.loader, units, options)?;
    reacher.settle(log)?;
    let Reacher { mut loader, mut program, unfilled, .. } = reacher;
    loader.finish()?;
    for (placeholder, name) in unfilled {
        undefined::declare(&mut loader.graph, placeholder, name);
        program.undefined.push(placeholder);
    }
    name_graph_entries(&mut loader.graph, &program, roots);
    let graph = &loader.graph;
    note_new_names(graph, &mut program, roots);
    add_enqueued_kernels(graph, &mut program);
    forgotten::report(graph, symbols, options, log)?;
    program.exports.retain(|&export| graph.kind(export) != AtomKind::Reference);
    program.preambles = graph.in_input_order(loader.preambles.iter().copied());
    program.undefined = graph.in_input_order(program.undefined.into_iter());
    inlined::report(graph, units, log);
    stale::report(graph, units, &program, log)?;
    declarations::check(graph, units, &program, log)?;
    if !options.allow_partial_linkage {
        let mut deferred = Log::default();
        let log = if options.optimise && !options.strict { &mut deferred } else { log };
        undefined::report(&loader, &program.undefined, units, symbols, options, log);
        program.deferred_errors = deferred.into_diagnostics();
    }
    Ok((loader.graph, program))
}

fn note_new_names(graph: &Graph, program: &mut Program, roots: &Roots) {
    let wanted = roots.entries.iter().filter(|entry| entry.model.is_some());
    let pairs = program.entries.iter().zip(wanted);
    let renamed = pairs.filter(|&(&node, entry)| graph.entry_name(node) != entry.name);
    program.new_names = renamed.map(|(&node, entry)| (node, entry.name.clone())).collect();
}

/// The entry points that came with a kernel that enqueues them. They stand first, so that the last
/// is still the one that a split is by.
fn add_enqueued_kernels(graph: &Graph, program: &mut Program) {
    let listed: HashSet<NodeId> = program.entries.iter().copied().collect();
    let more = graph
        .in_input_order(graph.of_kind(AtomKind::EntryPoint).filter(|one| !listed.contains(one)));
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
    fn new(symbols: &'a Symbols<'a>, roots: &Roots, options: &Options) -> Self {
        let comparisons = (1 << 22) + symbols.units.totals().words;
        Self {
            loader: Loader::new(symbols.units, roots.is_split),
            outlook: Outlook::CLOSED,
            threads: options.threads,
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
            definitions: HashMap::default(),
            siblings: HashMap::default(),
            choosing: Budget::new(comparisons, "choosing among overloads of one shape"),
            asked: None,
        }
    }

    fn load_ahead(&mut self, roots: &Roots) -> Fatal<()> {
        let rooted;
        (self.outlook, rooted) = Outlook::new(self.symbols.units, roots);
        if !rooted.is_empty() {
            self.loader.load_ahead(&rooted, true, self.threads);
        }
        rooted
            .iter()
            .try_for_each(|&unit| self.loader.request(unit, AtomId::PREAMBLE, None).map(drop))
    }

    fn request_roots(&mut self, units: &Units, roots: &Roots) -> Fatal<()> {
        for entry in &roots.entries {
            let node = self.loader.request(entry.unit, entry.atom, None)?;
            if entry.model.is_none() {
                self.program.graph_entries.push(node);
                continue;
            }
            self.program.entries.push(node);
        }
        for export in &roots.exports {
            self.program.exports.push(self.loader.request(export.unit, export.atom, None)?);
            // One at a time, so that a module is read from its start to its end.
            self.drain()?;
        }
        let all = units.ids().take_while(|_| roots.is_library || roots.is_whole);
        for unit in all.chain(units.totals().with_roots.iter().copied()) {
            if !units[unit].is_optional {
                self.request_unit(unit, roots)?;
            }
        }
        if self.loader.preambles.is_empty() && !units[UnitId(0)].is_optional {
            self.loader.request(UnitId(0), AtomId::PREAMBLE, None)?;
        }
        Ok(())
    }

    /// Its preamble, or all that it has.
    fn request_unit(&mut self, unit: UnitId, roots: &Roots) -> Fatal<()> {
        let summary = self.symbols.units[unit].summary;
        for atom in 0..if roots.is_whole { summary.atoms - summary.entry_points } else { 1 } {
            self.loader.request(unit, AtomId(atom), None)?;
            self.drain()?;
        }
        Ok(())
    }

    /// Takes in all that is requested, overloads too.
    fn settle(&mut self, log: &mut Log) -> Fatal<()> {
        // An overload is chosen by its signature, whose types must be loaded first.
        while let Some(overloaded) = self.drain()?.pop() {
            let (graph, units) = (&self.loader.graph, self.symbols.units);
            match overloaded.choose(graph, units, &mut self.choosing, log)? {
                Choice::Definition(chosen) => self.bind(overloaded.reference, chosen)?,
                Choice::OwnBody => self.loader.load(overloaded.reference, AtomKind::Function)?,
                Choice::Nothing => {}
            }
        }
        Ok(())
    }

    /// Takes in all that is requested, and gives the choices that this has left open.
    fn drain(&mut self) -> Fatal<&mut Vec<Overloaded>> {
        while let Some(node) = self.loader.next()? {
            // What was decoded ahead is no import, and no copy that may lose.
            if self.loader.graph.kind(node) == AtomKind::Function
                && self.symbols.are_exports_final()
            {
                self.loader.load(node, AtomKind::Function)?;
                continue;
            }
            let record = self.loader.graph.node(node);
            let head = self.loader.head(record.unit, record.atom)?;
            match head.kind.is_linkable() {
                true => self.take_symbol(node, head)?,
                false => self.loader.load(node, head.kind)?,
            }
            if let Some(likely) = self.outlook.look_again(self.symbols.units, &self.loader) {
                self.loader.load_ahead(&likely, false, self.threads);
            }
        }
        Ok(&mut self.overloaded)
    }

    fn take_symbol(&mut self, node: NodeId, head: Head<'a>) -> Fatal<()> {
        let (unit, atom) = (self.loader.graph.unit(node), self.loader.graph.node(node).atom);
        if let Some(name) = self.symbols.placeholder(unit, atom) {
            let question = Question::Placeholder(name);
            let Some(answer) = self.ask(question)? else {
                self.unfilled.push((node, name));
                return self.keep_only_type(node, head);
            };
            self.keep_only_type(node, head)?;
            return self.bind_to(node, question, answer);
        }
        let Some(symbol) = head.symbol else { return self.loader.load(node, head.kind) };
        self.asked.iter_mut().for_each(|asked| _ = asked.insert(symbol.name));
        let is_import = symbol.linkage == Linkage::Import;
        let question = if is_import {
            let is_marked = self.symbols.units[unit].mark(atom)?.is_some();
            Question::Import { name: symbol.name, is_marked }
        } else if let Some(question) = self.rival(unit, symbol)? {
            question
        } else {
            return self.loader.load(node, head.kind);
        };
        let Some(answer) = self.ask(question)? else {
            self.program.undefined.push(node);
            return self.loader.load(node, head.kind);
        };
        match is_import && (head.kind == AtomKind::Variable || self.loads_declarations) {
            true => self.loader.load(node, AtomKind::Reference)?,
            false => self.keep_only_type(node, head)?,
        }
        self.bind_to(node, question, answer)
    }

    /// How to find what replaces an export, if anything does.
    fn rival(&mut self, unit: UnitId, export: Symbol<'a>) -> Fatal<Option<Question<'a>>> {
        let Symbol { name, linkage, atom } = export;
        if !self.symbols.can_lose(unit, name, linkage) {
            return Ok(None);
        }
        let Some(best) = self.symbols.winner(name, &mut self.found)? else { return Ok(None) };
        // In a shader, a weak function is a hook's default.
        if best.linkage == Linkage::Weak
            && !self.symbols.units[unit].summary.is_kernel()
            && self.ask(Question::InSlang(name))?.is_some()
        {
            return Ok(Some(Question::InSlang(name)));
        }
        let wins = best.stands_beside(Definition { linkage, unit, atom });
        Ok((!wins).then_some(Question::Winner(name)))
    }

    fn ask(&mut self, question: Question<'a>) -> Fatal<Option<Answer>> {
        if let Some(known) = self.definitions.get(&question) {
            return Ok(Some(Answer::Known(known.clone())));
        }
        let Self { symbols, found, .. } = self;
        match question {
            Question::Placeholder(name) => *found = symbols.called(name)?,
            Question::Import { name, is_marked } => {
                symbols.for_import(name, found)?;
                if found.is_empty() && is_marked {
                    symbols.in_slang(name, found)?;
                }
            }
            Question::Winner(name) => symbols.winners(name, found)?,
            Question::InSlang(name) => symbols.in_slang(name, found)?,
        }
        Ok(match found[..] {
            [] => None,
            [only] => Some(Answer::One(only)),
            _ => Some(Answer::Several(std::mem::take(found))),
        })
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

    fn bind_to(&mut self, reference: NodeId, question: Question<'a>, answer: Answer) -> Fatal<()> {
        let siblings = match question {
            Question::Placeholder(name) => self.siblings_of(reference, name)?,
            _ => None,
        };
        let mut gather = |found: Vec<Definition>| {
            let all = found
                .into_iter()
                .map(|one| Ok((one, self.candidate(one.unit, one.atom, reference)?)));
            all.collect::<Fatal<_>>().map(Overloads::new).map(Rc::new)
        };
        let definitions = match answer {
            Answer::One(only) if siblings.is_none() => return self.bind(reference, only),
            Answer::One(only) => gather(vec![only])?,
            Answer::Several(found) => {
                let definitions = gather(found)?;
                self.definitions.insert(question, definitions.clone());
                definitions
            }
            Answer::Known(definitions) => definitions,
        };
        self.overloaded.push(Overloaded {
            reference,
            name: question.name(),
            definitions,
            siblings,
        });
        Ok(())
    }

    /// The placeholder and its overloads, if it has any.
    fn siblings_of(
        &mut self,
        placeholder: NodeId,
        name: &'a str,
    ) -> Fatal<Option<Rc<Overloads<AtomId>>>> {
        let unit = self.loader.graph.unit(placeholder);
        let atoms = self.symbols.placeholders_for(unit, name);
        if atoms.len() > 1 && !self.siblings.contains_key(&(unit, name)) {
            let all =
                atoms.iter().map(|&atom| Ok((atom, self.candidate(unit, atom, placeholder)?)));
            let all = Rc::new(Overloads::new(all.collect::<Fatal<_>>()?));
            self.siblings.insert((unit, name), all);
        }
        Ok(self.siblings.get(&(unit, name)).cloned())
    }

    fn candidate(&mut self, unit: UnitId, atom: AtomId, user: NodeId) -> Fatal<Candidate> {
        let signature = self.loader.head(unit, atom)?.signature;
        let ty = self.loader.request(unit, signature, Some(user))?;
        Candidate::new(self.symbols.units, unit, atom, ty)
    }

    fn bind(&mut self, reference: NodeId, to: Definition) -> Fatal<()> {
        let definition = self.loader.request(to.unit, to.atom, Some(reference))?;
        // Only a library whose table of symbols disagrees with its atoms leads here.
        if definition == reference {
            let what = "a symbol is listed as its own replacement";
            return Err(self.symbols.units[to.unit].malformed(what.into()));
        }
        self.program.bindings.push((reference, definition));
        Ok(())
    }
}
