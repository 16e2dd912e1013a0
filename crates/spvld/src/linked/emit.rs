//! Writes the output, section by section, renumbering ids as it copies.

use std::{hint::select_unpredictable, ops::Range};

use foldhash::HashSet;
use spvld_grammar::{Id, Inst, MAGIC, Op, push_instruction, view};

use crate::{
    graph::{Graph, NodeId, Topics},
    object::AtomKind,
    phases::layout::Layout,
    quirks,
};

struct Emitter<'a, F> {
    graph: &'a Graph,
    layout: &'a Layout,
    out: Vec<u32>,
    drain: F,
}

/// Appends the module to `buffer`. `drain` is called between nodes, and may empty it.
pub(super) fn emit<E>(
    graph: &Graph,
    layout: &Layout,
    buffer: Vec<u32>,
    drain: impl FnMut(&mut Vec<u32>) -> Result<(), E>,
) -> Result<Vec<u32>, E> {
    let mut emitter = Emitter { graph, layout, out: buffer, drain };
    let entries = || layout.entries.iter().copied();
    emitter.start();
    emitter.code(layout.sets.iter().copied())?;
    push_instruction(
        &mut emitter.out,
        Op::MemoryModel,
        &[layout.target.addressing.0, layout.target.memory.0],
    );
    emitter.preamble_notes(&layout.preambles, |op| op == Op::SamplerImageAddressingModeNV);
    emitter.code(entries())?;
    emitter.notes(entries(), |entry| graph.modes(entry).map(|mode| mode.inst))?;
    emitter.code(layout.strings.iter().copied())?;
    emitter.preamble_notes(&in_order_of_sources(graph, layout), |op| {
        matches!(op, Op::Source | Op::SourceContinued | Op::SourceExtension)
    });
    emitter.notes(layout.nodes(), |node| graph.notes_on(node, Topics::NAMES))?;
    emitter.preamble_notes(&layout.preambles, |op| op == Op::ModuleProcessed);
    emitter.code(layout.alias_scopes.iter().copied())?;
    emitter.notes(layout.nodes(), |node| layout.decorations(graph, node))?;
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

impl<E, F: FnMut(&mut Vec<u32>) -> Result<(), E>> Emitter<'_, F> {
    fn start(&mut self) {
        // Khronos has given spvld no generator number, and 0 is that of an unregistered tool.
        self.out.extend([MAGIC, self.layout.target.version.word(), 0, self.layout.bound, 0]);
        for capability in &self.layout.capabilities {
            push_instruction(&mut self.out, Op::Capability, &[capability.0]);
        }
        for name in &self.layout.extensions {
            push_instruction(&mut self.out, Op::Extension, name);
        }
    }

    #[inline]
    fn copy(&mut self, node: NodeId, words: Range<usize>) {
        let first_ids = &self.layout.first_ids;
        let map = |id: Id| {
            // Locals and globals alternate unpredictably, so both take one path.
            let (owner, offset) =
                select_unpredictable(id.is_local(), (node, id.number()), (NodeId(id.0), 0));
            first_ids[owner].wrapping_add(offset)
        };
        self.graph.code.copy_mapped(words, &mut self.out, map);
    }

    fn code(&mut self, mut nodes: impl Iterator<Item = NodeId>) -> Result<(), E> {
        nodes.try_for_each(|node| {
            self.copy(node, self.graph.code_range(node));
            (self.drain)(&mut self.out)
        })
    }

    fn notes<'n, I: Iterator<Item = Inst<'n>>>(
        &mut self,
        mut nodes: impl Iterator<Item = NodeId>,
        wanted: impl Fn(NodeId) -> I,
    ) -> Result<(), E> {
        nodes.try_for_each(|node| {
            for note in wanted(node) {
                self.copy(node, note.at..note.end());
            }
            (self.drain)(&mut self.out)
        })
    }

    /// Each once, however many inputs have it. A source counts with its continuations.
    fn preamble_notes(&mut self, preambles: &[NodeId], wanted: impl Fn(Op) -> bool) {
        let mut seen: HashSet<Vec<u32>> = HashSet::default();
        for &preamble in preambles {
            let mut notes = self.graph.notes(preamble).filter(|note| wanted(note.op())).peekable();
            while let Some(note) = notes.next() {
                let start = self.out.len();
                self.copy(preamble, note.at..note.end());
                while let Some(more) = notes.next_if(|next| next.op() == Op::SourceContinued) {
                    self.copy(preamble, more.at..more.end());
                }
                if !seen.insert(self.out[start..].to_vec()) {
                    self.out.truncate(start);
                }
            }
        }
    }

    fn definitions(&mut self) -> Result<(), E> {
        let (graph, layout) = (self.graph, self.layout);
        for &pointer in &layout.forward_pointers {
            let class = graph.pointer_class(pointer).map_or(0, |class| class.0);
            push_instruction(
                &mut self.out,
                Op::TypeForwardPointer,
                &[layout.first_ids[pointer], class],
            );
        }
        // An `OpLine` holds until the next one, or the end of a block.
        let mut in_force = None;
        let is_code =
            |&node: &NodeId| matches!(graph.kind(node), AtomKind::Function | AtomKind::Declaration);
        let first_function =
            layout.definitions.iter().position(is_code).unwrap_or(layout.definitions.len());
        let remarks = |op: Op| {
            move |node| graph.notes_on(node, Topics::REMARKS).filter(move |note| note.op() == op)
        };
        let functions = || layout.definitions[first_function..].iter().copied();
        for (position, &node) in layout.definitions.iter().enumerate() {
            if position == first_function {
                self.notes(functions(), remarks(Op::ExtInstWithForwardRefsKHR))?;
            }
            // No line may stand between two declarations.
            let note = graph
                .notes_on(node, Topics::LINE)
                .next()
                .filter(|_| graph.kind(node) != AtomKind::Declaration);
            let line = note
                .and_then(view::Line::of)
                .map(|own| (graph.resolve(own.file), own.line, own.column));
            match note {
                _ if line == in_force => {}
                Some(note) => self.copy(node, note.at..note.end()),
                None => push_instruction(&mut self.out, Op::NoLine, &[]),
            }
            in_force = line.filter(|_| graph.kind(node) != AtomKind::Function);
            self.copy(node, graph.code_range(node));
            (self.drain)(&mut self.out)?;
        }
        self.notes(functions(), remarks(Op::ExtInst))
    }
}
