//! Simplified functions, kept from one link for the next.
//!
//! A function is found by its *key*: the words of all that it reaches, with the nodes numbered as they
//! are met, and whatever else the passes ask. Taking one also interns the types and constants that
//! making it did, in the same order. The output is therefore the same with and without.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use spvld_grammar::Id;

use crate::{
    Cache,
    format::object::AtomKind,
    graph::{Draft, Graph, Instruction, NodeId, UnitId},
    ir::Tables,
    opt::{
        Facts,
        inline::{Body, Callees},
    },
};

/// When its entries pass about so many bytes, the store starts afresh.
const MOST_BYTES: usize = 64 << 20;
const BYTES_FOR_EACH_OPERATION: usize = 64;
/// Nested functions are in each other's keys, so a link's keys may only be so many times its code.
const KEY_WORDS_FOR_EACH_WORD: usize = 8;

#[derive(Default)]
struct Store(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    by_key: HashMap<Vec<u32>, Arc<Entry>>,
    bytes: usize,
}

/// Its nodes are numbered as in the key, and then as in `interned`.
struct Entry {
    body: Body,
    tables: Tables,
    interned: Vec<(AtomKind, Instruction)>,
    /// For each named local in order, the function whose notes have the name, and where in them.
    names: Vec<(NodeId, u32)>,
    /// How much of the inliner's allowance it took.
    copied: usize,
}

/// One link's use of a store.
pub(super) struct Cached<'a> {
    cache: &'a Cache,
    store: &'a Store,
    words_left: usize,
    numbering: Numbering,
    /// The key of the function that was not found, and the allowance at that time.
    missed: Option<(Vec<u32>, usize)>,
}

#[derive(Default)]
struct Numbering {
    nodes: Vec<NodeId>,
    /// By node; [`NodeId::NONE`] for those that have none.
    numbers: Vec<NodeId>,
}

impl Numbering {
    fn restart(&mut self) {
        self.nodes.drain(..).for_each(|node| self.numbers[node.index()] = NodeId::NONE);
        self.numbers.resize(self.numbers.len().max(1), NodeId::NONE);
        self.nodes.push(NodeId::NONE);
    }

    #[inline]
    fn get(&self, node: NodeId) -> Option<NodeId> {
        let number = self.numbers.get(node.index()).copied();
        number.filter(|&number| number != NodeId::NONE || node == NodeId::NONE)
    }

    fn add(&mut self, node: NodeId) -> NodeId {
        self.get(node).unwrap_or_else(|| {
            self.numbers.resize(self.numbers.len().max(node.index() + 1), NodeId::NONE);
            self.numbers[node.index()] = NodeId(self.nodes.len() as u32);
            self.nodes.push(node);
            self.numbers[node.index()]
        })
    }

    /// The number of a node. One outside the key is described in `interned`, after its operands.
    fn describe(
        &mut self,
        graph: &Graph,
        node: NodeId,
        interned: &mut Vec<(AtomKind, Instruction)>,
    ) -> NodeId {
        self.get(node).unwrap_or_else(|| {
            let mut instruction = graph.canonical(graph.first(node));
            instruction.map_globals(|id| self.describe(graph, NodeId(id.0), interned).into());
            interned.push((graph.kind(node), instruction));
            self.add(node)
        })
    }
}

impl<'a> Cached<'a> {
    pub fn new(graph: &Graph, cache: &'a Cache) -> Option<Self> {
        let (store, numbering) = (cache.contents()?, Numbering::default());
        let words_left = KEY_WORDS_FOR_EACH_WORD * graph.code.len();
        Some(Self { cache, store, words_left, numbering, missed: None })
    }

    /// After `None`, the caller simplifies the function and hands it to [`keep`](Self::keep).
    pub fn take(
        &mut self,
        graph: &mut Graph,
        facts: &mut Facts,
        callees: &mut Callees,
        function: NodeId,
    ) -> Option<Body> {
        let key = self.key(graph, facts, callees, function)?;
        let Some(entry) = self.store.0.lock().ok()?.by_key.get(&key).cloned() else {
            self.missed = Some((key, callees.allowance));
            graph.start_journal();
            return None;
        };
        callees.start_function();
        if !callees.pay(entry.copied) {
            return None;
        }
        self.cache.count_reuse();

        let mut nodes = self.numbering.nodes.clone();
        for (kind, instruction) in &entry.interned {
            let mut instruction = instruction.clone();
            instruction.map_globals(|id| nodes[id.0 as usize].into());
            let first = instruction.id_operands().find(|id| !id.is_local());
            let unit = first.map_or(UnitId(0), |id| graph.unit(NodeId(id.0)));
            nodes.push(graph.intern(*kind, unit, &Draft::new(instruction)));
        }
        let node = |number: NodeId| nodes[number.index()];
        let mut function = entry.body.function.translated(&entry.tables, &mut facts.tables, node);
        let locals = function.parameters.iter_mut().chain(&mut function.variables);
        for (at, &(owner, offset)) in
            locals.filter_map(|local| local.name_at.as_mut()).zip(&entry.names)
        {
            *at = graph.notes_range(node(owner)).start as u32 + offset;
        }
        let mut inlined: Vec<NodeId> = entry.body.inlined.iter().copied().map(node).collect();
        inlined.sort_unstable();
        Some(Body { function, inlined })
    }

    fn key(
        &mut self,
        graph: &Graph,
        facts: &Facts,
        callees: &Callees,
        function: NodeId,
    ) -> Option<Vec<u32>> {
        if callees.has_run_out {
            return None;
        }
        let (mut key, numbering) = (facts.key().to_vec(), &mut self.numbering);
        numbering.restart();
        numbering.add(function);
        let mut next = 1;
        while let Some(&node) = numbering.nodes.get(next) {
            let (start, kind) = (key.len(), graph.kind(node));
            // Inlining makes debug instructions that are not interned.
            if kind == AtomKind::DebugInfo {
                return None;
            }
            graph.uses(node).iter().for_each(|&used| _ = numbering.add(graph.canon(used)));
            let number = |node| numbering.get(node).unwrap_or_default().0;
            if kind == AtomKind::Function {
                let map = |id: Id| if id.is_local() { id.0 } else { number(graph.resolve(id)) };
                graph.code.copy_mapped(graph.words_range(node), &mut key, map);
                key.push(callees.key(node));
            } else {
                graph.write_key(node, &mut key, number);
            }
            key.extend([kind as u32, graph.node(node).ids, (key.len() - start) as u32]);
            self.words_left = self.words_left.checked_sub(key.len() - start)?;
            next += 1;
        }
        Some(key)
    }

    pub fn keep(
        &mut self,
        graph: &mut Graph,
        facts: &Facts,
        callees: &Callees,
        body: Option<&Body>,
    ) {
        let journal = graph.end_journal();
        let (Some((key, allowance)), Some(body), false) =
            (self.missed.take(), body, callees.has_run_out)
        else {
            return;
        };
        let (mut interned, mut tables) = (Vec::new(), Tables::default());
        let mut number = |node| self.numbering.describe(graph, node, &mut interned);
        journal.into_iter().for_each(|node| _ = number(node));
        let function = body.function.translated(&facts.tables, &mut tables, &mut number);
        let inlined = body.inlined.iter().copied().map(&mut number).collect();

        let own = self.numbering.nodes[1];
        let mut owners: Vec<NodeId> = body.inlined.iter().copied().chain([own]).collect();
        owners.sort_unstable_by_key(|&owner| graph.notes_range(owner).end);
        let locate = |at: u32| {
            let before = owners.partition_point(|&own| graph.notes_range(own).end <= at as usize);
            let owner = *owners.get(before)?;
            Some((
                self.numbering.get(owner)?,
                at.checked_sub(graph.notes_range(owner).start as u32)?,
            ))
        };
        let locals = function.parameters.iter().chain(&function.variables);
        let Some(names) = locals.filter_map(|local| local.name_at).map(locate).collect() else {
            return;
        };
        let bytes = 4 * key.len() + BYTES_FOR_EACH_OPERATION * (function.bound() + interned.len());
        let (body, copied) = (Body { function, inlined }, allowance - callees.allowance);
        if let Ok(mut entries) = self.store.0.lock() {
            entries.bytes += bytes;
            if entries.bytes > MOST_BYTES {
                (entries.by_key, entries.bytes) = (HashMap::default(), bytes);
            }
            entries.by_key.insert(key, Arc::new(Entry { body, tables, interned, names, copied }));
        }
    }
}
