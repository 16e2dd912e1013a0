//! Writes the output, section by section, renumbering ids as it copies.

use std::{hint::select_unpredictable, ops::Range};

use foldhash::HashSet;
use spvld_grammar::{Id, Inst, MAGIC, Op, push_instruction, view};

use crate::{
    graph::{Graph, NodeId, Topics},
    object::AtomKind,
    phases::layout::Layout,
    quirks, threads,
};

/// What a thread writes at a time. It stays in the processor's cache.
pub(super) const PIECE_WORDS: usize = 1 << 16;

#[derive(Clone, Copy)]
struct Source<'a> {
    graph: &'a Graph,
    layout: &'a Layout,
}

struct Emitter<'a, F> {
    source: Source<'a>,
    threads: usize,
    out: Vec<u32>,
    drain: F,
}

/// Appends the module to `buffer`. `drain` is called between nodes, and may empty it.
pub(super) fn emit<E>(
    graph: &Graph,
    layout: &Layout,
    threads: usize,
    buffer: Vec<u32>,
    drain: impl FnMut(&mut Vec<u32>) -> Result<(), E>,
) -> Result<Vec<u32>, E> {
    let threads = threads::worthwhile(threads, graph.code.len());
    let mut emitter = Emitter { source: Source { graph, layout }, threads, out: buffer, drain };
    emitter.start();
    emitter.code(&layout.sets)?;
    push_instruction(
        &mut emitter.out,
        Op::MemoryModel,
        &[layout.target.addressing.0, layout.target.memory.0],
    );
    emitter.preamble_notes(&layout.preambles, |op| op == Op::SamplerImageAddressingModeNV);
    emitter.code(&layout.entries)?;
    emitter.notes(&layout.entries, |entry| graph.modes(entry).map(|mode| mode.inst))?;
    emitter.code(&layout.strings)?;
    emitter.preamble_notes(&in_order_of_sources(graph, layout), |op| {
        matches!(op, Op::Source | Op::SourceContinued | Op::SourceExtension)
    });
    for nodes in layout.sections() {
        emitter.notes(nodes, |node| graph.notes_on(node, Topics::NAMES))?;
    }
    emitter.preamble_notes(&layout.preambles, |op| op == Op::ModuleProcessed);
    emitter.code(&layout.alias_scopes)?;
    for nodes in layout.sections() {
        emitter.notes(nodes, |node| layout.decorations(graph, node))?;
    }
    emitter.definitions()?;
    Ok(emitter.out)
}

/// The preambles. Under a SYCL kernel SYCL's come first, so that no library's language hides that.
fn in_order_of_sources(graph: &Graph, layout: &Layout) -> Vec<NodeId> {
    let is_other = |&one: &NodeId| graph.notes(one).find_map(quirks::llvm::sycl_source).is_none();
    let (others, sycl): (Vec<_>, Vec<_>) = layout.preambles.iter().copied().partition(is_other);
    let is_sycl = |&entry: &NodeId| {
        sycl.binary_search_by_key(&graph.unit(entry), |&one| graph.unit(one)).is_ok()
    };
    if layout.entries.iter().any(is_sycl) {
        [sycl, others].concat()
    } else {
        layout.preambles.clone()
    }
}

impl<'a> Source<'a> {
    #[inline]
    fn copy(self, node: NodeId, words: Range<usize>, out: &mut Vec<u32>) {
        let first_ids = &self.layout.first_ids;
        let map = |id: Id| {
            // Locals and globals alternate unpredictably, so both take one path.
            let (owner, offset) =
                select_unpredictable(id.is_local(), (node, id.number()), (NodeId(id.0), 0));
            first_ids[owner].wrapping_add(offset)
        };
        self.graph.code.copy_mapped(words, out, map);
    }

    /// No line may stand between two declarations.
    #[inline]
    fn line(self, node: NodeId) -> Option<Inst<'a>> {
        let note = self.graph.notes_on(node, Topics::LINE).next();
        note.filter(|_| self.graph.kind(node) != AtomKind::Declaration)
    }

    /// The definition at this position, after its line.
    fn definition(self, position: usize, out: &mut Vec<u32>) {
        let Self { graph, layout } = self;
        let node = layout.definitions[position];
        // An `OpLine` holds until the next one, or the end of a block.
        let before = layout.definitions[..position].last();
        let before = before.filter(|&&before| graph.kind(before) != AtomKind::Function);
        let in_force = before.and_then(|&before| self.line(before));
        let place = |note: Option<Inst<'_>>| {
            note.and_then(view::Line::of).map(|own| (graph.resolve(own.file), own.line, own.column))
        };
        match self.line(node) {
            note if place(note) == place(in_force) => {}
            Some(note) => self.copy(node, note.at..note.end(), out),
            None => push_instruction(out, Op::NoLine, &[]),
        }
        self.copy(node, graph.code_range(node), out);
    }
}

impl<E, F: FnMut(&mut Vec<u32>) -> Result<(), E>> Emitter<'_, F> {
    fn start(&mut self) {
        let layout = self.source.layout;
        // Khronos has given spvld no generator number, and 0 is that of an unregistered tool.
        self.out.extend([MAGIC, layout.target.version.word(), 0, layout.bound, 0]);
        for capability in &layout.capabilities {
            push_instruction(&mut self.out, Op::Capability, &[capability.0]);
        }
        for name in &layout.extensions {
            push_instruction(&mut self.out, Op::Extension, name);
        }
    }

    /// Appends what `write` gives for each position. No position depends on another, so threads can
    /// share them.
    #[inline]
    fn each(
        &mut self,
        mut positions: Range<usize>,
        write: impl Fn(usize, &mut Vec<u32>) + Sync,
    ) -> Result<(), E> {
        const THREADS_FROM: usize = 1 << 10;
        const MOST_WAITING: usize = 16;
        let Self { source, threads, out, drain } = self;
        if *threads < 2 || positions.len() < THREADS_FROM {
            return positions.try_for_each(|at| {
                write(at, out);
                drain(out)
            });
        }
        let step = positions.len().div_ceil(source.graph.code.len() / PIECE_WORDS);
        let piece = |start: usize| {
            let mut words = Vec::with_capacity(PIECE_WORDS);
            (start..positions.end).take(step).for_each(|at| write(at, &mut words));
            words
        };
        threads::stream(positions.clone().step_by(step), *threads, MOST_WAITING, piece, |words| {
            out.extend(words);
            drain(out)
        })
    }

    fn code(&mut self, nodes: &[NodeId]) -> Result<(), E> {
        let source = self.source;
        self.each(0..nodes.len(), |at, out| {
            source.copy(nodes[at], source.graph.code_range(nodes[at]), out);
        })
    }

    fn notes<'n, I: Iterator<Item = Inst<'n>>>(
        &mut self,
        nodes: &[NodeId],
        wanted: impl Fn(NodeId) -> I + Sync,
    ) -> Result<(), E> {
        let source = self.source;
        self.each(0..nodes.len(), |at, out| {
            wanted(nodes[at]).for_each(|note| source.copy(nodes[at], note.at..note.end(), out));
        })
    }

    /// Each once, however many inputs have it. A source counts with its continuations.
    fn preamble_notes(&mut self, preambles: &[NodeId], wanted: impl Fn(Op) -> bool) {
        let Self { source, out, .. } = self;
        let mut seen: HashSet<Vec<u32>> = HashSet::default();
        for &preamble in preambles {
            let mut notes =
                source.graph.notes(preamble).filter(|note| wanted(note.op())).peekable();
            while let Some(note) = notes.next() {
                let start = out.len();
                source.copy(preamble, note.at..note.end(), out);
                while let Some(more) = notes.next_if(|next| next.op() == Op::SourceContinued) {
                    source.copy(preamble, more.at..more.end(), out);
                }
                if !seen.insert(out[start..].to_vec()) {
                    out.truncate(start);
                }
            }
        }
    }

    fn definitions(&mut self) -> Result<(), E> {
        let source @ Source { graph, layout } = self.source;
        for &pointer in &layout.forward_pointers {
            let class = graph.pointer_class(pointer).map_or(0, |class| class.0);
            push_instruction(
                &mut self.out,
                Op::TypeForwardPointer,
                &[layout.first_ids[pointer], class],
            );
        }
        let is_code =
            |&node: &NodeId| matches!(graph.kind(node), AtomKind::Function | AtomKind::Declaration);
        let count = layout.definitions.len();
        let first_function = layout.definitions.iter().position(is_code).unwrap_or(count);
        let mut remarked = layout.definitions[first_function..].to_vec();
        remarked.retain(|&node| graph.notes_on(node, Topics::REMARKS).next().is_some());
        let remarks = |op: Op| {
            move |node| graph.notes_on(node, Topics::REMARKS).filter(move |note| note.op() == op)
        };
        let definition = |at, out: &mut Vec<u32>| source.definition(at, out);
        self.each(0..first_function, definition)?;
        self.notes(&remarked, remarks(Op::ExtInstWithForwardRefsKHR))?;
        self.each(first_function..count, definition)?;
        self.notes(&remarked, remarks(Op::ExtInst))
    }
}
