//! Dead code elimination: removes unused values, stores to variables that nothing reads, and whole
//! selections and loops. Everything is dead until an operation with an effect is found to need it.
//! A vector or a struct is needed part by part, as `parts.rs` says.

mod parts;

use spvld_grammar::{Id, Op, debug_info};

use self::parts::Parts;
use super::Facts;
use crate::{
    format::object::AtomKind,
    graph::{Graph, NodeId},
    ir::{BlockId, Construct, Effect, Function, Terminator, Unfit},
};

struct Marker<'a> {
    graph: &'a Graph,
    facts: &'a Facts,
    function: &'a Function,
    /// By value, the parts of it that are needed.
    needed: Vec<Parts>,
    /// By header.
    has_live_construct: Vec<bool>,
    /// The values are visited from the last back, so that most have all their users behind them.
    /// This is the one under way.
    sweep: u32,
    /// Those that the sweep has passed, and of which more is needed since.
    values: Vec<Id>,
    headers: Vec<BlockId>,
    /// For a variable its last store, and for a store the one before.
    stores: Vec<u32>,
}

/// `function` comes straight from `simplify`, so each operation knows its block.
pub(super) fn run(
    graph: &mut Graph,
    facts: &Facts,
    function: &mut Function,
) -> Result<bool, Unfit> {
    let mut marker = Marker {
        graph,
        facts,
        function,
        needed: vec![Parts::NONE; function.bound()],
        has_live_construct: vec![false; function.blocks.len()],
        sweep: function.bound() as u32,
        values: Vec::new(),
        headers: Vec::new(),
        stores: vec![0; if function.variables.is_empty() { 0 } else { function.bound() }],
    };
    let descriptions = marker.mark_roots();
    marker.spread();
    let Marker { mut needed, has_live_construct, .. } = marker;
    for id in descriptions {
        if still_describes(graph, function, &needed, id) {
            needed[id.number() as usize] = Parts::ALL;
        }
    }
    parts::cut_loose(graph, function, &mut needed);
    let is_live = |id: Id| needed[id.number() as usize] != Parts::NONE;
    function.variables.retain(|local| is_live(local.id));
    let (mut position, mut kept) = (0, 0);
    while let Some(&block) = function.order.get(position) {
        function[block].phis = function.retain(function[block].phis, is_live);
        function[block].code = function.retain(function[block].code, is_live);
        function.order[kept] = block;
        (position, kept) = (position + 1, kept + 1);
        if let Some(merge) =
            function[block].construct.merge().filter(|_| !has_live_construct[block.index()])
        {
            function.skip_construct(block);
            position = function.position(merge) as usize;
        }
    }
    function.order.truncate(kept);
    Ok(false)
}

/// Whether all that a `DebugValue` or a `DebugDeclare` names is still there, and of the right kind.
fn still_describes(graph: &Graph, function: &Function, needed: &[Parts], id: Id) -> bool {
    let Some((number, described)) = function.view(id).description() else { return false };
    let is_fit = match (described.is_local(), number) {
        (true, debug_info::DECLARE) => {
            matches!(function[described].form.op, Op::Variable | Op::FunctionParameter)
        }
        (true, _) => true,
        (false, _) => match graph.kind(NodeId(described.0)) {
            AtomKind::Constant => number == debug_info::VALUE,
            kind => kind == AtomKind::DebugInfo,
        },
    };
    let is_whole =
        |input: Id| parts::is_whole(graph, function, input, needed[input.number() as usize]);
    is_fit && function.inputs(id).all(|input| !input.is_local() || is_whole(input))
}

impl Marker<'_> {
    /// Gives the operations that only describe others.
    fn mark_roots(&mut self) -> Vec<Id> {
        let (function, mut descriptions) = (self.function, Vec::new());
        self.needed[0] = Parts::ALL;
        self.has_live_construct[BlockId::NONE.index()] = true;
        function.parameters.iter().for_each(|local| self.value(local.id));
        for &block in &function.order {
            let own = &function[block];
            for id in function.iter(own.code) {
                match function[id].form.effect {
                    Effect::Opaque => self.value(id),
                    Effect::Describes => descriptions.push(id),
                    Effect::LocalStore => {
                        let variable = function.origin(function.first_input(id)).number() as usize;
                        self.stores[id.number() as usize] =
                            std::mem::replace(&mut self.stores[variable], id.number());
                    }
                    _ => {}
                }
            }
            let parent = own.nesting.parent;
            match (own.terminator, own.construct.merge()) {
                (Terminator::Leave(id), _) => self.value(id),
                // Nothing could come in the place of a loop that never ends.
                (_, Some(merge))
                    if function[merge].preds.len == 0
                        && function.continue_target(block).is_some()
                        || function.continue_target(parent) == Some(merge) =>
                {
                    self.construct(block)
                }
                (Terminator::Branch { .. } | Terminator::Switch { .. }, None)
                    if parent == BlockId::NONE || function[parent].nesting.is_irregular =>
                {
                    self.terminator(block)
                }
                _ => {}
            }
        }
        descriptions
    }

    #[inline(always)]
    fn value(&mut self, id: Id) {
        self.parts(id, Parts::ALL);
    }

    #[inline(always)]
    fn parts(&mut self, id: Id, parts: Parts) {
        if id.is_local()
            && self.needed[id.number() as usize].add(parts)
            && id.number() >= self.sweep
        {
            self.values.push(id);
        }
    }

    #[inline]
    fn construct(&mut self, header: BlockId) {
        if !std::mem::replace(&mut self.has_live_construct[header.index()], true) {
            self.headers.push(header);
        }
    }

    /// It matters whether control leaves `block`, and where to.
    fn terminator(&mut self, block: BlockId) {
        let own = &self.function[block];
        if let Some(choice) = own.terminator.choice() {
            self.value(choice);
        }
        self.construct(own.nesting.parent);
        if own.construct.merge().is_some() {
            self.construct(block);
        }
    }

    fn edges_to(&mut self, block: BlockId) {
        self.function.preds(block).iter().for_each(|&pred| self.terminator(pred));
    }

    fn spread(&mut self) {
        loop {
            while let Some(header) = self.headers.pop() {
                self.visit_header(header);
            }
            let Some(id) = self.values.pop().or_else(|| self.sweep_on()) else { return };
            self.visit_value(id);
        }
    }

    #[inline(always)]
    fn sweep_on(&mut self) -> Option<Id> {
        let earlier = self.needed.get(1..self.sweep as usize)?;
        self.sweep = 1 + earlier.iter().rposition(|&parts| parts != Parts::NONE)? as u32;
        Some(Id::local(self.sweep))
    }

    #[inline(always)]
    fn visit_value(&mut self, id: Id) {
        let Self { graph, facts, function, .. } = *self;
        let (own, needed) = (&function[id], self.needed[id.number() as usize]);
        if parts::needs_all_inputs(graph, own.form, needed) {
            function.inputs(id).for_each(|input| self.value(input));
        } else {
            parts::of_inputs(graph, facts, function, id, needed, |input, own| {
                self.parts(input, own)
            });
        }
        self.construct(function[own.block].nesting.parent);
        match own.form.op {
            Op::Phi => self.edges_to(own.block),
            Op::Variable => {
                let mut store = self.stores.get(id.number() as usize).copied().unwrap_or(0);
                while store != 0 {
                    self.value(Id::local(store));
                    store = self.stores[store as usize];
                }
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn visit_header(&mut self, header: BlockId) {
        let function = self.function;
        self.terminator(header);
        // Each break, continue and fall-through decides how much of it runs.
        match (function[header].construct, function[header].terminator) {
            (Construct::Loop { merge, continue_target, .. }, _) => [merge, continue_target, header]
                .into_iter()
                .for_each(|target| self.edges_to(target)),
            (Construct::Selection { merge, .. }, Terminator::Switch { .. }) => {
                let mut targets: Vec<u32> =
                    function.successors(header).chain([merge]).map(|own| own.0).collect();
                targets.sort_unstable();
                targets.dedup();
                targets.into_iter().for_each(|target| self.edges_to(BlockId(target)))
            }
            (Construct::Selection { merge, .. }, _) => self.edges_to(merge),
            (Construct::None, _) => {}
        }
    }
}
