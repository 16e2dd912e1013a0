//! The program being linked: the atoms that were reached, as nodes in one space of ids.
//!
//! Nodes are never removed. When two turn out to be the same, one is *forwarded* to the other, and
//! [`Graph::canon`] gives the one that stands for both.

mod compare;
mod components;
mod constants;
mod define;
mod describe;
mod draft;
mod instruction;
mod intern;
mod lines;
mod query;
mod shard;
mod topics;
mod types;

use std::ops::Range;

use spvld_grammar::{Id, Inst, Instructions, Op, View};

pub(crate) use self::{
    compare::{Difference, Leniency},
    components::{Components, components},
    constants::{sign_extend, truncate},
    draft::Draft,
    instruction::Instruction,
    shard::Shard,
    topics::Topics,
    types::{DEEPEST_TYPE, LocalTypes, Type},
};
use crate::format::object::{AtomId, AtomKind, Code, with_room};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    /// An empty node. It is what a malformed operand refers to.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The position of an object among those of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct UnitId(pub u32);

#[derive(Clone)]
pub(crate) struct Node {
    /// Where it comes from, or for whose sake the linker made it.
    pub unit: UnitId,
    /// [`GENERATED`] if the linker made it.
    pub atom: AtomId,
    /// How many ids it defines.
    pub ids: u32,
    /// The start of its code, the start of its notes, and their end, in [`Graph::code`].
    words: [u32; 3],
    /// Likewise, the nodes that its code uses and those that only its notes use.
    uses: [u32; 3],
}

impl Node {
    fn absent(unit: UnitId, atom: AtomId) -> Self {
        Self { unit, atom, ids: 0, words: [0; 3], uses: [0; 3] }
    }
}

/// The little that most walks ask of a node, kept apart so that it stays in the cache.
#[derive(Clone, Copy)]
struct Brief {
    kind: AtomKind,
    topics: Topics,
    is_plain_data: bool,
    /// That of its first instruction.
    op: Op,
    /// The components of a vector type, or the bits of a number type. 0 for any other, or for too many.
    size: u8,
}

impl Brief {
    const ABSENT: Self = Self {
        kind: AtomKind::Absent,
        topics: Topics::NONE,
        is_plain_data: false,
        op: Op::Nop,
        size: 0,
    };

    #[inline(always)]
    fn new(kind: AtomKind, node: &Node, words: &[u32]) -> Self {
        let ([start, notes, end], [first_use, first_in_notes, _]) = (node.words, node.uses);
        let first = Inst::read(&words[..notes as usize], start as usize);
        let size = match first.view() {
            View::TypeVector(ty) => ty.count,
            View::TypeInt(ty) => ty.width,
            View::TypeFloat(ty) => ty.width,
            _ => 0,
        };
        let has_parts = first_in_notes - first_use > 1;
        Self {
            kind,
            op: first.op(),
            size: size.try_into().unwrap_or(0),
            topics: Topics::of(Instructions::new(&words[..end as usize], notes as usize)),
            is_plain_data: kind == AtomKind::Type || kind == AtomKind::Constant && !has_parts,
        }
    }
}

/// Sorts after every atom of a unit.
const GENERATED: AtomId = AtomId(u32::MAX);

pub(crate) struct Graph {
    pub code: Code,
    nodes: Vec<Node>,
    briefs: Vec<Brief>,
    /// The nodes of the inputs' atoms, in input order. One that was never reached is absent.
    loaded: Vec<NodeId>,
    /// Those from here on were added after them.
    first_added: usize,
    forwards: Vec<NodeId>,
    uses: Vec<NodeId>,
    /// For each node, one more than its latest position in `uses`.
    last_use: Vec<u32>,
    interned: intern::Table,
}

/// A copy is made to be added to, and without room that would copy it once more.
impl Clone for Graph {
    fn clone(&self) -> Self {
        Self {
            code: self.code.copy_with_room(),
            nodes: with_room(&self.nodes),
            briefs: with_room(&self.briefs),
            loaded: self.loaded.clone(),
            first_added: self.first_added,
            forwards: with_room(&self.forwards),
            uses: with_room(&self.uses),
            last_use: with_room(&self.last_use),
            interned: self.interned.copy_with_room(),
        }
    }
}

fn span(start: u32, end: u32) -> Range<usize> {
    start as usize..end as usize
}

impl Graph {
    /// It has only [`NodeId::NONE`].
    pub fn new() -> Self {
        let mut graph = Self {
            code: Code::default(),
            nodes: Vec::new(),
            briefs: Vec::new(),
            loaded: Vec::new(),
            first_added: 1,
            forwards: Vec::new(),
            uses: Vec::new(),
            last_use: Vec::new(),
            interned: intern::Table::default(),
        };
        graph.add_absent(UnitId(0), GENERATED);
        graph
    }

    /// Makes room for so much more.
    pub fn reserve(&mut self, words: usize, nodes: usize) {
        self.nodes.reserve_exact(nodes);
        self.briefs.reserve_exact(nodes);
        self.forwards.reserve_exact(nodes);
        self.last_use.reserve_exact(nodes);
        self.uses.reserve_exact(words / 4);
        self.code.reserve(words);
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (1..self.nodes.len() as u32).map(NodeId)
    }

    /// The nodes of one kind that stand for themselves.
    pub fn of_kind(&self, kind: AtomKind) -> impl Iterator<Item = NodeId> {
        self.picked(move |brief| brief.kind == kind)
    }

    /// Likewise, those whose first instruction has this opcode.
    pub fn with_op(&self, op: Op) -> impl Iterator<Item = NodeId> {
        self.picked(move |brief| brief.op == op)
    }

    /// Likewise, those of one kind that may have notes on any of `topics`.
    pub fn with_notes_on(&self, kind: AtomKind, topics: Topics) -> impl Iterator<Item = NodeId> {
        self.picked(move |brief| brief.topics.meets(topics) && brief.kind == kind)
    }

    #[inline]
    fn picked(&self, is_wanted: impl Fn(&Brief) -> bool) -> impl Iterator<Item = NodeId> {
        let mut next = 1;
        let all = std::iter::from_fn(move || {
            next += self.briefs.get(next..)?.iter().position(&is_wanted)? + 1;
            Some(NodeId(next as u32 - 1))
        });
        all.filter(|&node| self.is_canon(node))
    }

    /// That of its first instruction.
    #[inline]
    pub fn op(&self, node: NodeId) -> Op {
        self.briefs[node.index()].op
    }

    #[inline]
    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }

    #[inline]
    pub fn kind(&self, node: NodeId) -> AtomKind {
        self.briefs[node.index()].kind
    }

    /// Whether it is a type, or a constant without parts. Neither is forwarded to anything that
    /// leads to code, so a walk of the calls can pass over most uses at a glance.
    #[inline]
    pub fn is_plain_data(&self, node: NodeId) -> bool {
        self.briefs[node.index()].is_plain_data
    }

    #[inline]
    pub fn unit(&self, node: NodeId) -> UnitId {
        self.node(node).unit
    }

    /// Whether the linker made it.
    #[inline]
    pub fn is_generated(&self, node: NodeId) -> bool {
        self.node(node).atom == GENERATED
    }

    /// Sorts `nodes` as their atoms stand on the command line and in their files.
    pub fn in_input_order(&self, nodes: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
        let key = |id: NodeId| {
            let node = self.node(id);
            u128::from(node.unit.0) << 64 | u128::from(node.atom.0) << 32 | u128::from(id.0)
        };
        let mut keys: Vec<u128> = nodes.map(key).collect();
        keys.sort_unstable();
        keys.into_iter().map(|key| NodeId(key as u32)).collect()
    }

    /// Notes the input order of all nodes so far, of which absent ones may be left out.
    pub fn set_order(&mut self, loaded: Vec<NodeId>) {
        (self.loaded, self.first_added) = (loaded, self.len());
    }

    /// As [`in_input_order`](Self::in_input_order) for all that `is_wanted` picks, with little sorting.
    pub fn select(&self, is_wanted: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut selected = Vec::with_capacity(self.len());
        selected.extend(self.loaded.iter().copied().filter(|&node| is_wanted(node)));
        let sorted = selected.len();
        selected.extend(self.ids().skip(self.first_added - 1).filter(|&node| is_wanted(node)));
        if selected.len() > sorted {
            selected.sort_by_key(|&node| (self.unit(node), self.node(node).atom));
        }
        selected
    }

    #[inline]
    pub fn canon(&self, mut node: NodeId) -> NodeId {
        while !self.is_canon(node) {
            node = self.forwards[node.index()];
        }
        node
    }

    #[inline]
    pub fn is_canon(&self, node: NodeId) -> bool {
        self.forwards[node.index()] == node
    }

    /// `node`, the node that it was forwarded to, and so on.
    pub fn forwarding_chain(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let next = |&node: &NodeId| (!self.is_canon(node)).then(|| self.forwards[node.index()]);
        std::iter::successors(Some(node), next)
    }

    /// From now on, `to` stands for `from` too.
    #[inline]
    pub fn forward(&mut self, from: NodeId, to: NodeId) {
        let (from, to) = (self.canon(from), self.canon(to));
        if from != NodeId::NONE {
            self.forwards[from.index()] = to;
        }
    }

    #[inline]
    pub fn code_range(&self, node: NodeId) -> Range<usize> {
        let [start, notes, _] = self.node(node).words;
        span(start, notes)
    }

    #[inline]
    pub fn notes_range(&self, node: NodeId) -> Range<usize> {
        let [_, notes, end] = self.node(node).words;
        span(notes, end)
    }

    /// Its code and its notes.
    #[inline]
    pub fn words_range(&self, node: NodeId) -> Range<usize> {
        let [start, _, end] = self.node(node).words;
        span(start, end)
    }

    #[inline]
    pub fn instructions(&self, node: NodeId) -> Instructions<'_> {
        let range = self.code_range(node);
        Instructions::new(&self.code.words[..range.end], range.start)
    }

    #[inline]
    pub fn notes(&self, node: NodeId) -> Instructions<'_> {
        let range = self.notes_range(node);
        Instructions::new(&self.code.words[..range.end], range.start)
    }

    /// The instruction that defines the node.
    #[inline]
    pub fn first(&self, node: NodeId) -> Inst<'_> {
        let range = self.code_range(node);
        Inst::read(&self.code.words[..range.end], range.start)
    }

    /// The nodes that its code and notes name, each once and not forwarded.
    #[inline]
    pub fn uses(&self, node: NodeId) -> &[NodeId] {
        let [start, _, end] = self.node(node).uses;
        &self.uses[span(start, end)]
    }

    /// Those of [`uses`](Self::uses) that its code names.
    #[inline]
    pub fn code_uses(&self, node: NodeId) -> &[NodeId] {
        let [start, notes, _] = self.node(node).uses;
        &self.uses[span(start, notes)]
    }

    /// Each id in its code and notes.
    pub fn ids_in(&self, node: NodeId) -> impl Iterator<Item = Id> {
        self.words_range(node).filter(|&at| self.code.is_id(at)).map(|at| Id(self.code.words[at]))
    }

    /// The functions that use any node that `is_wanted` picks, as it is named there.
    pub fn functions_using(&self, is_wanted: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let uses_one = |&node: &NodeId| self.code_uses(node).iter().any(|&used| is_wanted(used));
        self.of_kind(AtomKind::Function).filter(uses_one).collect()
    }

    /// The node that a global id names, not forwarded.
    #[inline]
    pub fn named_by(&self, Id(word): Id) -> NodeId {
        if (word as usize) < self.nodes.len() { NodeId(word) } else { NodeId::NONE }
    }

    /// The node that stands for a global id.
    #[inline]
    pub fn resolve(&self, id: Id) -> NodeId {
        self.canon(self.named_by(id))
    }

    /// The instruction that defines a global id.
    #[inline]
    pub fn definition(&self, id: Id) -> Inst<'_> {
        self.first(self.resolve(id))
    }

    pub fn add_absent(&mut self, unit: UnitId, atom: AtomId) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node::absent(unit, atom));
        self.briefs.push(Brief::ABSENT);
        self.forwards.push(id);
        self.last_use.push(0);
        id
    }
}

/// A value for each node.
#[derive(Clone)]
pub(crate) struct NodeMap<T>(Vec<T>);

impl<T: Clone> NodeMap<T> {
    pub fn new(graph: &Graph, value: T) -> Self {
        Self(vec![value; graph.len()])
    }

    /// Makes room for the nodes that were added since.
    pub fn grow(&mut self, graph: &Graph, value: T) {
        self.0.resize(graph.len(), value);
    }
}

impl<T> std::ops::Index<NodeId> for NodeMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, node: NodeId) -> &T {
        &self.0[node.index()]
    }
}

impl<T> std::ops::IndexMut<NodeId> for NodeMap<T> {
    #[inline]
    fn index_mut(&mut self, node: NodeId) -> &mut T {
        &mut self.0[node.index()]
    }
}
