//! Turns atoms into nodes, on request.

mod ahead;
mod twins;

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::{
    Diagnostic, Problem,
    diagnostic::Fatal,
    format::{
        input::Object,
        object::{AtomId, AtomKind, Code, Head, Scratch},
    },
    graph::{Graph, NodeId, UnitId},
    job::units::{Totals, Units},
};

pub(crate) struct Loader<'a> {
    units: &'a Units,
    pub graph: Graph,
    touched: Vec<Touched<'a>>,
    /// Where each unit is in `touched`.
    positions: HashMap<UnitId, usize>,
    /// The position that was last asked for.
    current: usize,
    is_one_of_many: bool,
    /// For each node that was requested, the one that first needed it; itself for a root.
    needed_by: Vec<NodeId>,
    /// What the nodes loaded so far use. It comes first, so that a link stays within one module.
    pending: Vec<NodeId>,
    requested: VecDeque<NodeId>,
    /// Of the units touched.
    pub preambles: Vec<NodeId>,
    scratch: Scratch,
    most_words: usize,
    /// As [`Table::Dense`], for each unit that is decoded ahead and not touched yet.
    ahead: HashMap<UnitId, Vec<u32>>,
    has_loaded_ahead: bool,
    has_twins: bool,
    /// With twins, each node that was requested and may be one, and in which unit.
    asked_for: Vec<(NodeId, UnitId)>,
    decoded_on_request: usize,
    touched_words: usize,
}

/// A unit of which something was requested.
struct Touched<'a> {
    unit: UnitId,
    object: Object<'a>,
    nodes: Table,
    /// Whether to bring it into the cache when its turn comes.
    is_cold: bool,
}

/// The number of each atom's node, or 0.
enum Table {
    Dense(Vec<u32>),
    /// For a small part of a large unit.
    Sparse {
        atoms: u32,
        nodes: HashMap<u32, u32>,
    },
}

impl Table {
    #[inline(always)]
    fn slot(&mut self, atom: u32) -> Option<&mut u32> {
        match self {
            Self::Dense(nodes) => nodes.get_mut(atom as usize),
            Self::Sparse { atoms, nodes } => {
                (atom < *atoms).then(|| nodes.entry(atom).or_default())
            }
        }
    }
}

impl<'a> Loader<'a> {
    /// `is_one_of_many` says that many small graphs of these units will be kept at once.
    pub fn new(units: &'a Units, is_one_of_many: bool) -> Self {
        Self {
            units,
            graph: Graph::new(),
            touched: Vec::new(),
            positions: HashMap::default(),
            current: 0,
            is_one_of_many,
            needed_by: Vec::new(),
            pending: Vec::new(),
            requested: VecDeque::new(),
            preambles: Vec::new(),
            scratch: Scratch::default(),
            most_words: Code::most_words_from(units.totals().words),
            ahead: HashMap::default(),
            has_loaded_ahead: false,
            has_twins: false,
            asked_for: Vec::new(),
            decoded_on_request: 0,
            touched_words: 0,
        }
    }

    /// For all that could be loaded, less the nodes that twins spare. Room that is never written
    /// costs next to nothing, and growing would copy.
    fn make_room(&mut self, spared: usize) {
        if self.graph.len() == 1 && !self.is_one_of_many {
            let Totals { plain_words, plain_atoms, .. } = *self.units.totals();
            let (words, nodes) = (plain_words + (1 << 12), plain_atoms + (1 << 8) - spared);
            self.needed_by.reserve_exact(nodes);
            self.graph.reserve(words + words / 16, nodes + nodes / 16);
        }
    }

    /// The atom's node, which [`next`](Self::next) gives in time if it has not yet.
    pub fn request(&mut self, unit: UnitId, atom: AtomId, user: Option<NodeId>) -> Fatal<NodeId> {
        let Some(position) = self.position(unit) else {
            self.touch(unit)?;
            return self.request(unit, atom, user);
        };
        let node = node_of(&mut self.graph, &mut self.touched[position].nodes, unit, atom.0);
        if node == NodeId::NONE {
            return Err(self.out_of_range(unit));
        }
        if self.has_twins && self.graph.kind(node).can_have_key() {
            self.asked_for.push((node, unit));
        }
        self.needed_by.resize(self.graph.len(), NodeId::NONE);
        if self.needed_by[node.index()] == NodeId::NONE {
            self.needed_by[node.index()] = user.unwrap_or(node);
            self.requested.push_back(node);
        }
        Ok(node)
    }

    #[inline]
    fn position(&self, unit: UnitId) -> Option<usize> {
        match self.touched.get(self.current) {
            Some(touched) if touched.unit == unit => Some(self.current),
            _ => self.positions.get(&unit).copied(),
        }
    }

    fn touch(&mut self, unit: UnitId) -> Fatal<()> {
        const MOST_DENSE_OF_MANY: u32 = 256;
        self.make_room(0);
        let (object, atoms) = (self.units[unit].object(), self.units[unit].summary.atoms);
        let is_sparse = self.is_one_of_many && atoms > MOST_DENSE_OF_MANY;
        let nodes = match self.ahead.remove(&unit) {
            Some(nodes) => Table::Dense(nodes),
            None if is_sparse => Table::Sparse { atoms, nodes: HashMap::default() },
            None => Table::Dense(vec![0; atoms as usize]),
        };
        if let Object::Plain(module) = object {
            self.touched_words += module.len();
        }
        self.positions.insert(unit, self.touched.len());
        self.touched.push(Touched { unit, object, nodes, is_cold: !is_sparse });
        let preamble = self.request(unit, AtomId::PREAMBLE, None)?;
        self.preambles.push(preamble);
        Ok(())
    }

    /// Loads all that is requested, each atom as it stands: no name is followed to its definition.
    pub fn load_all(&mut self) -> Fatal<()> {
        while let Some(node) = self.next()? {
            let kind = self.head(self.graph.unit(node), self.graph.node(node).atom)?.kind;
            self.load(node, kind)?;
        }
        Ok(())
    }

    /// The words that it has had to decode from plain modules when their turn came.
    pub fn decoded_on_request(&self) -> usize {
        self.decoded_on_request
    }

    /// The size of the plain modules of which something was requested.
    pub fn touched_words(&self) -> usize {
        self.touched_words
    }

    pub fn touched_units(&self) -> impl Iterator<Item = UnitId> {
        self.touched.iter().map(|touched| touched.unit)
    }

    /// Readies the graph for a link, once all that it needs is loaded.
    pub fn finish(&mut self) -> Fatal<()> {
        if self.has_loaded_ahead {
            self.drop_unrequested();
        }
        if self.has_twins {
            self.move_twins()?;
        }
        let nodes = self.nodes();
        self.graph.set_order(nodes);
        Ok(())
    }

    /// The nodes of the units touched, in input order.
    fn nodes(&self) -> Vec<NodeId> {
        let mut nodes = Vec::with_capacity(self.graph.len());
        let mut touched: Vec<&Touched<'_>> = self.touched.iter().collect();
        touched.sort_unstable_by_key(|touched| touched.unit);
        for touched in touched {
            let start = nodes.len();
            match &touched.nodes {
                Table::Dense(all) => {
                    let is_own = |&node: &NodeId| {
                        node != NodeId::NONE
                            && (!self.has_twins || self.graph.unit(node) == touched.unit)
                    };
                    nodes.extend(all.iter().map(|&node| NodeId(node)).filter(is_own));
                }
                Table::Sparse { nodes: all, .. } => {
                    nodes.extend(all.values().map(|&node| NodeId(node)));
                    nodes[start..].sort_unstable_by_key(|&node| self.graph.node(node).atom);
                }
            }
        }
        nodes
    }

    /// The node that first needed `node`, unless that is a root.
    pub fn needed_by(&self, node: NodeId) -> Option<NodeId> {
        self.needed_by
            .get(node.index())
            .copied()
            .filter(|&user| user != node && user != NodeId::NONE)
    }

    /// A node that was requested and is still to be given content.
    #[inline]
    pub fn next(&mut self) -> Fatal<Option<NodeId>> {
        while let Some(node) = self.pending.pop().or_else(|| self.next_requested()) {
            let kind = self.graph.kind(node);
            if kind == AtomKind::Absent || kind.is_linkable() {
                return Ok(Some(node));
            }
            // It was decoded ahead, and nothing can replace it.
            self.request_uses(node, kind)?;
        }
        Ok(None)
    }

    fn next_requested(&mut self) -> Option<NodeId> {
        let node = self.requested.pop_front()?;
        self.current = self.position(self.graph.unit(node)).unwrap_or(self.current);
        // Preambles that were decoded ahead may all come first, long before the rest of their units.
        if self.graph.kind(node) != AtomKind::Preamble
            && let Some(Touched { object: Object::Plain(module), is_cold, nodes, .. }) =
                self.touched.get_mut(self.current)
            && std::mem::take(is_cold)
        {
            match nodes {
                Table::Dense(nodes)
                    if let [first, .., last] = nodes[..]
                        && self.graph.is_decoded(NodeId(first)) =>
                {
                    self.graph.warm(NodeId(first), NodeId(last))
                }
                _ => module.warm(),
            }
        }
        Some(node)
    }

    #[inline]
    pub fn head(&self, unit: UnitId, atom: AtomId) -> Fatal<Head<'a>> {
        let head = match self.position(unit) {
            Some(position) => self.touched[position].object.head(atom),
            None => self.units[unit].object().head(atom),
        };
        head.map_err(|what| self.units[unit].malformed(what))
    }

    /// Gives the node its atom's words, and requests what they use.
    #[inline]
    pub fn load(&mut self, node: NodeId, kind: AtomKind) -> Fatal<()> {
        match self.graph.is_decoded(node) {
            true => self.graph.set_kind(node, kind),
            false => self.decode(node, kind)?,
        }
        self.request_uses(node, kind)
    }

    #[inline]
    fn decode(&mut self, node: NodeId, kind: AtomKind) -> Fatal<()> {
        let (unit, atom) = (self.graph.unit(node), self.graph.node(node).atom);
        let Some(position) = self.position(unit) else { return Ok(()) };
        self.current = position;
        let Touched { object, nodes: table, .. } = &mut self.touched[position];
        let (start, is_plain) = (self.graph.code.len(), matches!(object, Object::Plain(_)));
        let node_of = |graph: &mut Graph, atom| node_of(graph, table, unit, atom);
        let loaded = self.graph.define(node, kind, node_of, |code, globals| {
            object.load_with(atom, code, &mut self.scratch, globals)
        });
        loaded.map_err(|what| self.units[unit].malformed(what))?;
        if self.graph.code.len() > self.most_words {
            let message = "the inputs expand past spvld's limit on the size of a program";
            return Err(Diagnostic::error(Problem::Limit, message));
        }
        self.decoded_on_request += if is_plain { self.graph.code.len() - start } else { 0 };
        self.needed_by.resize(self.graph.len(), NodeId::NONE);
        Ok(())
    }

    #[inline(always)]
    fn request_uses(&mut self, node: NodeId, kind: AtomKind) -> Fatal<()> {
        for &used in self.graph.uses(node) {
            if self.needed_by[used.index()] != NodeId::NONE {
                continue;
            }
            if used == NodeId::NONE {
                return Err(self.out_of_range(self.graph.unit(node)));
            }
            // Debug information keeps no code alive.
            let head = || self.head(self.graph.unit(used), self.graph.node(used).atom);
            if kind != AtomKind::DebugInfo || !head()?.kind.is_linkable() {
                self.needed_by[used.index()] = node;
                self.pending.push(used);
            }
        }
        Ok(())
    }

    #[cold]
    fn out_of_range(&self, unit: UnitId) -> Diagnostic {
        self.units[unit].malformed("it refers to something that it does not hold".into())
    }
}

#[inline(always)]
fn node_of(graph: &mut Graph, table: &mut Table, unit: UnitId, atom: u32) -> NodeId {
    let Some(slot) = table.slot(atom) else { return NodeId::NONE };
    if *slot == 0 {
        *slot = graph.add_absent(unit, AtomId(atom)).0;
    }
    NodeId(*slot)
}

/// `FILE`, or `FILE (SOURCE:LINE)` for an atom that no graph has.
pub(crate) fn file_and_line(units: &Units, unit: UnitId, atom: AtomId) -> String {
    let mut loader = Loader::new(units, true);
    let node = loader.request(unit, atom, None).and_then(|node| loader.load_all().map(|()| node));
    units[unit].name_at(node.ok().and_then(|node| loader.graph.source_line(node)))
}
