//! Writes the output, section by section, renumbering ids as it copies.

use std::{hint::select_unpredictable, ops::Range};

use foldhash::HashSet;
use spvld_grammar::{Id, Inst, MAGIC, Op, push_instruction, view};

use crate::{
    format::object::AtomKind,
    graph::{Graph, NodeId, Topics},
    phases::layout::Layout,
    quirks,
    support::threads,
};

/// About what a thread writes at a time. It stays in the processor's cache.
const RUN_WORDS: usize = 1 << 15;
/// The same, for nodes that give a few words each.
const RUN_NODES: usize = 1 << 12;

/// A stretch of the output. None depends on another, so threads can share them.
enum Run<'a> {
    Start,
    Code(&'a [NodeId]),
    Models,
    Modes(&'a [NodeId]),
    Sources,
    Names(&'a [NodeId]),
    Processes,
    Decorations(&'a [NodeId]),
    ForwardPointers,
    /// By position in the layout's definitions.
    Definitions(Range<usize>),
    /// The notes of these functions that have this opcode.
    Remarks(&'a [NodeId], Op),
}

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub graph: &'a Graph,
    pub layout: &'a Layout,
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
    /// Appends the module to `out`, on this thread.
    pub fn append(self, out: &mut Vec<u32>) {
        self.runs().into_iter().for_each(|run| self.write(run, out));
    }

    /// Gives the module to `take`, one stretch after another.
    pub fn stream<E>(
        self,
        threads: usize,
        take: impl FnMut(Vec<u32>) -> Result<(), E>,
    ) -> Result<(), E> {
        let write = |run| {
            let is_full = matches!(run, Run::Definitions(_));
            let mut words = Vec::with_capacity(if is_full { RUN_WORDS + RUN_WORDS / 4 } else { 0 });
            self.write(run, &mut words);
            words
        };
        threads::stream(self.runs().into_iter(), threads, write, take)
    }

    /// In the order of the specification's sections.
    fn runs(self) -> Vec<Run<'a>> {
        let Self { graph, layout } = self;
        let all = |nodes: &'a [NodeId]| nodes.chunks(RUN_NODES);
        let defining = || layout.sections().into_iter().flat_map(all);
        let mut runs = Vec::with_capacity(32);
        runs.extend([Run::Start, Run::Code(&layout.sets), Run::Models]);
        runs.extend(all(&layout.entries).map(Run::Code).chain([Run::Modes(&layout.entries)]));
        runs.extend(all(&layout.strings).map(Run::Code).chain([Run::Sources]));
        runs.extend(defining().map(Run::Names).chain([Run::Processes]));
        runs.extend(all(&layout.alias_scopes).map(Run::Code));
        runs.extend(defining().map(Run::Decorations).chain([Run::ForwardPointers]));

        let is_code = |&node: &NodeId| {
            matches!(graph.kind(node), AtomKind::Function | AtomKind::Declaration | AtomKind::Graph)
        };
        let count = layout.definitions.len();
        let first_function = layout.definitions.iter().position(is_code).unwrap_or(count);
        let globals = (0..first_function).step_by(RUN_NODES);
        runs.extend(globals.map(|at| Run::Definitions(at..first_function.min(at + RUN_NODES))));
        let functions = &layout.definitions[first_function..];
        runs.push(Run::Remarks(functions, Op::ExtInstWithForwardRefsKHR));
        let (mut start, mut words) = (first_function, 0);
        for (end, &function) in (first_function + 1..).zip(functions) {
            words += graph.code_range(function).len();
            if words >= RUN_WORDS || end == count {
                runs.push(Run::Definitions(start..end));
                (start, words) = (end, 0);
            }
        }
        runs.push(Run::Remarks(functions, Op::ExtInst));
        runs
    }

    fn write(self, run: Run<'_>, out: &mut Vec<u32>) {
        let Self { graph, layout } = self;
        match run {
            Run::Start => self.start(out),
            Run::Code(nodes) => {
                nodes.iter().for_each(|&node| self.copy(node, graph.code_range(node), out));
            }
            Run::Models => {
                let models = [layout.target.addressing.0, layout.target.memory.0];
                push_instruction(out, Op::MemoryModel, &models);
                self.preamble_notes(&layout.preambles, &[Op::SamplerImageAddressingModeNV], out);
            }
            Run::Modes(entries) => {
                self.notes(entries, out, |entry| graph.modes(entry).map(|mode| mode.inst));
            }
            Run::Sources => {
                let wanted = [Op::Source, Op::SourceContinued, Op::SourceExtension];
                self.preamble_notes(&in_order_of_sources(graph, layout), &wanted, out);
            }
            Run::Names(nodes) => self.notes(nodes, out, |node| graph.notes_on(node, Topics::NAMES)),
            Run::Processes => self.preamble_notes(&layout.preambles, &[Op::ModuleProcessed], out),
            Run::Decorations(nodes) => {
                self.notes(nodes, out, |node| layout.decorations(graph, node))
            }
            Run::ForwardPointers => {
                for &pointer in &layout.forward_pointers {
                    let class = graph.pointer_class(pointer).map_or(0, |class| class.0);
                    let operands = [layout.first_ids[pointer], class];
                    push_instruction(out, Op::TypeForwardPointer, &operands);
                }
            }
            Run::Definitions(positions) => self.definitions(positions, out),
            Run::Remarks(functions, op) => self.notes(functions, out, |node| {
                graph.notes_on(node, Topics::REMARKS).filter(move |note| note.op() == op)
            }),
        }
    }

    fn start(self, out: &mut Vec<u32>) {
        let layout = self.layout;
        // Khronos has given spvld no generator number, and 0 is that of an unregistered tool.
        out.extend([MAGIC, layout.target.version.word(), 0, layout.bound, 0]);
        for capability in &layout.capabilities {
            push_instruction(out, Op::Capability, &[capability.0]);
        }
        for name in &layout.extensions {
            push_instruction(out, Op::Extension, name);
        }
    }

    #[inline]
    fn copy(self, node: NodeId, words: Range<usize>, out: &mut Vec<u32>) {
        if words.is_empty() {
            return;
        }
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

    /// Each after its line.
    fn definitions(self, positions: Range<usize>, out: &mut Vec<u32>) {
        let Self { graph, layout } = self;
        let place = |note: Option<Inst<'_>>| {
            note.and_then(view::Line::of).map(|own| (graph.resolve(own.file), own.line, own.column))
        };
        // An `OpLine` holds until the next one, or the end of a block.
        let lasts = |&node: &NodeId| graph.kind(node) != AtomKind::Function;
        let before = layout.definitions[..positions.start].last().copied();
        let mut in_force = place(before.filter(lasts).and_then(|before| self.line(before)));
        for &node in &layout.definitions[positions] {
            let line = self.line(node);
            match line {
                _ if place(line) == in_force => {}
                Some(note) => self.copy(node, note.at..note.end(), out),
                None => push_instruction(out, Op::NoLine, &[]),
            }
            in_force = place(line).filter(|_| lasts(&node));
            self.copy(node, graph.code_range(node), out);
        }
    }

    #[inline]
    fn notes<I: Iterator<Item = Inst<'a>>>(
        self,
        nodes: &[NodeId],
        out: &mut Vec<u32>,
        wanted: impl Fn(NodeId) -> I,
    ) {
        for &node in nodes.iter().filter(|&&node| self.graph.has_notes_on(node, Topics::ANY)) {
            // Neighbours are copied as one.
            let mut pending = 0..0;
            for note in wanted(node) {
                if note.at != pending.end {
                    self.copy(node, pending, out);
                    pending = note.at..note.at;
                }
                pending.end = note.end();
            }
            self.copy(node, pending, out);
        }
    }

    /// Each once, however many inputs have it. A source counts with its continuations.
    fn preamble_notes(self, preambles: &[NodeId], wanted: &[Op], out: &mut Vec<u32>) {
        let mut seen: HashSet<Vec<u32>> = HashSet::default();
        for &preamble in preambles {
            let notes = self.graph.notes(preamble).filter(|note| wanted.contains(&note.op()));
            let mut notes = notes.peekable();
            while let Some(note) = notes.next() {
                let start = out.len();
                self.copy(preamble, note.at..note.end(), out);
                while let Some(more) = notes.next_if(|next| next.op() == Op::SourceContinued) {
                    self.copy(preamble, more.at..more.end(), out);
                }
                if seen.contains(&out[start..]) {
                    out.truncate(start);
                } else {
                    seen.insert(out[start..].to_vec());
                }
            }
        }
    }
}
