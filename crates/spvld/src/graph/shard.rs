//! Consecutive nodes that are decoded apart from the graph, so that threads can share the work.

use std::mem::take;

use foldhash::HashSet;
use spvld_grammar::Id;

use super::{Brief, Graph, Node, NodeId, UnitId, span};
use crate::format::object::{AtomId, AtomKind, Code, Globals, Plain, Scratch, warm};

/// Its ids are those of the graph that it will join. Its positions count from its own start.
pub(crate) struct Shard {
    first: NodeId,
    code: Code,
    nodes: Vec<Node>,
    briefs: Vec<Brief>,
    uses: Vec<NodeId>,
}

impl Shard {
    /// With room for about so much.
    pub fn new(first: NodeId, words: usize, nodes: usize) -> Self {
        let mut code = Code::default();
        code.reserve(words);
        Self {
            first,
            code,
            nodes: Vec::with_capacity(nodes),
            briefs: Vec::with_capacity(nodes),
            uses: Vec::with_capacity(words / 4),
        }
    }

    /// The node that comes next.
    pub fn end(&self) -> NodeId {
        NodeId(self.first.0 + self.nodes.len() as u32)
    }

    pub fn words(&self) -> usize {
        self.code.len()
    }

    pub fn add_absent(&mut self, unit: UnitId, atom: AtomId) {
        self.nodes.push(Node::absent(unit, atom));
        self.briefs.push(Brief::ABSENT);
    }

    /// Adds the atom's node. `nodes` has that of each atom of the module. A malformed atom stays
    /// absent, since it is an error only if it is reached.
    #[inline]
    pub fn add(
        &mut self,
        unit: UnitId,
        module: Plain<'_>,
        atom: AtomId,
        nodes: &[u32],
        scratch: &mut Scratch,
    ) {
        let (start, first_use) = (self.code.len(), self.uses.len());
        let mut recorder =
            Recorder { nodes, uses: &mut self.uses, first_in_notes: first_use, may_repeat: false };
        let Ok(loaded) = module.load(atom, &mut self.code, scratch, &mut recorder) else {
            return self.add_absent(unit, atom);
        };
        if recorder.may_repeat {
            recorder.drop_repeats(first_use);
        }
        let uses = [first_use, recorder.first_in_notes, self.uses.len()].map(|at| at as u32);
        let words = [start, loaded.notes_start, self.code.len()].map(|at| at as u32);
        let node = Node { unit, atom, ids: loaded.ids, words, uses };
        self.briefs.push(Brief::new(module.kind(atom), &node, &self.code.words));
        self.nodes.push(node);
    }
}

struct Recorder<'a> {
    nodes: &'a [u32],
    uses: &'a mut Vec<NodeId>,
    first_in_notes: usize,
    may_repeat: bool,
}

impl Recorder<'_> {
    #[cold]
    fn drop_repeats(&mut self, first_use: usize) {
        let mut seen = HashSet::default();
        let mut in_notes = self.uses.split_off(self.first_in_notes);
        self.uses.extract_if(first_use.., |used| !seen.insert(*used)).for_each(drop);
        self.first_in_notes = self.uses.len();
        in_notes.retain(|&used| seen.insert(used));
        self.uses.append(&mut in_notes);
    }
}

impl Globals for Recorder<'_> {
    #[inline]
    fn id_of(&mut self, atom: AtomId) -> Id {
        self.may_repeat = true;
        self.id_of_new(atom)
    }

    #[inline(always)]
    fn id_of_new(&mut self, atom: AtomId) -> Id {
        let node = self.nodes.get(atom.0 as usize).map_or(NodeId::NONE, |&node| NodeId(node));
        self.uses.push(node);
        node.into()
    }

    fn start_notes(&mut self) {
        self.first_in_notes = self.uses.len();
    }
}

impl Graph {
    /// Adds the nodes of the shard that starts where the graph ends.
    pub fn add_shard(&mut self, shard: &Shard) {
        debug_assert_eq!(shard.first.index(), self.len());
        let (code_start, first_use) =
            (self.code.append(&shard.code) as u32, self.uses.len() as u32);
        self.uses.extend_from_slice(&shard.uses);
        self.briefs.extend_from_slice(&shard.briefs);
        self.nodes.extend(shard.nodes.iter().map(|node| Node {
            words: node.words.map(|at| at + code_start),
            uses: node.uses.map(|at| at + first_use),
            ..*node
        }));
        self.complete_new_nodes();
    }

    /// Adds the nodes that `fill` adds to a shard, without the copy that [`add_shard`](Self::add_shard) makes.
    pub fn grow_in_place(&mut self, fill: impl FnOnce(&mut Shard)) {
        let Self { code, nodes, briefs, uses, .. } = self;
        let (code, nodes, briefs, uses) = (take(code), take(nodes), take(briefs), take(uses));
        let mut all = Shard { first: NodeId::NONE, code, nodes, briefs, uses };
        fill(&mut all);
        (self.code, self.nodes, self.briefs, self.uses) =
            (all.code, all.nodes, all.briefs, all.uses);
        self.complete_new_nodes();
    }

    fn complete_new_nodes(&mut self) {
        self.forwards.extend((self.forwards.len() as u32..self.nodes.len() as u32).map(NodeId));
        self.last_use.resize(self.nodes.len(), 0);
    }

    /// Brings the records and uses of a few nodes that were decoded in a row into the cache. Reading
    /// them in order is many times faster than taking the misses one by one, as they are reached.
    pub fn warm(&self, first: NodeId, last: NodeId) {
        const MOST_NODES: usize = 1 << 11;
        const MOST_USES: usize = 1 << 15;
        let nodes = self.nodes.get(first.index()..=last.index()).unwrap_or_default();
        let end = nodes.iter().take(MOST_NODES).map(|node| node.uses[2]).max().unwrap_or(0);
        let uses = self.uses.get(span(self.node(first).uses[0], end)).unwrap_or_default();
        warm(&uses[..uses.len().min(MOST_USES)]);
    }

    /// Whether the node has its atom's words.
    #[inline]
    pub fn is_decoded(&self, node: NodeId) -> bool {
        !matches!(self.kind(node), AtomKind::Absent | AtomKind::Reference)
    }

    #[inline]
    pub fn set_kind(&mut self, node: NodeId, kind: AtomKind) {
        self.briefs[node.index()].kind = kind;
    }

    /// Empties the node, and lets it stand for this atom.
    pub fn make_absent(&mut self, node: NodeId, unit: UnitId, atom: AtomId) {
        self.nodes[node.index()] = Node::absent(unit, atom);
        self.briefs[node.index()] = Brief::ABSENT;
    }
}
