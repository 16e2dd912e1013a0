//! `-O`: runs the passes of [`opt`](crate::opt) over each function, and again for each set of
//! specialization constants.

mod cached;
mod interfaces;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{enums::FunctionControl, view};

use self::cached::Cached;
use crate::{
    analysis::{calls, liveness},
    constants::specialisation::{Specialisation, is_specializable},
    diagnostic::Fatal,
    format::object::{AtomKind, KEEP},
    graph::{Graph, Instruction, NodeId, NodeMap},
    ir::{self, Function, Unfit},
    job::{Job, program::Program},
    opt::{
        Facts,
        inline::{self, Body, Callees},
        merge_functions,
        pipeline::Pipeline,
        privates::Privates,
    },
    support::timer::Timer,
};

/// A function that uses specialization constants, ready for their values.
struct Open {
    function: Function,
    privates: Vec<NodeId>,
}

/// What [`optimise`] leaves for [`specialise`](Optimised::specialise), which only reads it.
pub(crate) struct Optimised {
    facts: Facts,
    open: HashMap<NodeId, Open>,
    /// The functions that the output has, whatever calls them.
    roots: Vec<NodeId>,
}

struct Optimiser<'a> {
    graph: &'a mut Graph,
    facts: Facts,
    callees: Callees,
    privates: Privates,
    /// The functions of entry points, if nothing else leads to them.
    outermost: HashSet<NodeId>,
    cached: Option<Cached<'a>>,
    timer: &'a mut Timer,
    unfit: Vec<(NodeId, Unfit)>,
}

fn functions_used(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> {
    let used = graph.code_uses(node).iter().map(|&used| graph.canon(used));
    used.filter(|&used| graph.kind(used) == AtomKind::Function)
}

fn is_open(graph: &Graph, function: NodeId) -> bool {
    graph.kind(function) == AtomKind::Function
        && graph.code_uses(function).iter().any(|&used| is_specializable(graph, graph.canon(used)))
}

/// The live functions that something other than a function's code leads to.
fn staying_functions(graph: &Graph, roots: &[NodeId], is_live: &NodeMap<bool>) -> Vec<NodeId> {
    let mut found = roots.to_vec();
    for user in graph.ids().filter(|&node| is_live[node] && graph.kind(node) != AtomKind::DebugInfo)
    {
        let in_code =
            if graph.kind(user) == AtomKind::Function { graph.code_uses(user).len() } else { 0 };
        found.extend(graph.uses(user)[in_code..].iter().map(|&used| graph.canon(used)));
    }
    found.retain(|&node| graph.kind(node) == AtomKind::Function);
    let mut found = graph.in_input_order(found.into_iter());
    found.dedup();
    found
}

pub(crate) fn optimise(
    graph: &mut Graph,
    program: &mut Program,
    job: Job<'_>,
    timer: &mut Timer,
) -> Fatal<Optimised> {
    interfaces::settle(graph, program, job)?;
    let all_roots = liveness::roots(graph, program);
    let is_live = liveness::mark_live(graph, &all_roots);
    let roots = staying_functions(graph, &all_roots, &is_live);
    let mut stays = NodeMap::new(graph, false);
    roots.iter().for_each(|&root| stays[root] = true);
    let order = calls::call_order_from(graph, roots.iter().copied());
    let facts = Facts::new(graph, program, job);
    let mut outermost: HashSet<NodeId> =
        program.entries.iter().map(|&entry| graph.entry_function(entry)).collect();
    let called = order.nodes().iter().flat_map(|&node| functions_used(graph, node));
    called
        .chain(program.exports.iter().map(|&export| graph.canon(export)))
        .for_each(|node| _ = outermost.remove(&node));
    let (callees, privates) = (
        Callees::new(graph, &facts, program, &order, &stays),
        Privates::new(graph, &facts, program, &is_live),
    );
    let cached = job.options.cache.as_ref().and_then(|cache| Cached::new(graph, cache));
    let unfit = Vec::new();
    let mut optimiser =
        Optimiser { graph, facts, callees, privates, outermost, cached, timer, unfit };
    if job.units.iter().all(|(_, unit)| unit.is_prepared()) {
        let reopened = |&node| Some((node, optimiser.reopened(node)?));
        let open = order.nodes().iter().filter_map(reopened).collect();
        program.unfit.append(&mut optimiser.unfit);
        return Ok(Optimised { facts: optimiser.facts, open, roots });
    }

    let mut simplified: HashMap<NodeId, Body> = HashMap::default();
    for &node in order.nodes() {
        if optimiser.callees.wants(node)
            && let Some((body, _)) = optimiser.simplified(node)
        {
            optimiser.callees.offer(optimiser.graph, &optimiser.facts, node, &body);
            simplified.insert(node, body);
        }
    }
    let (mut open, mut pending, mut remains) = (HashMap::default(), roots.clone(), stays.clone());
    while let Some(node) = pending.pop() {
        let known = simplified.remove(&node).map(|body| (body, Vec::new()));
        if let Some((body, privates)) = known.or_else(|| optimiser.simplified(node)) {
            optimiser.write(node, &body, program);
            if is_open(optimiser.graph, node) {
                open.insert(node, Open { function: body.function, privates });
            }
        }
        pending.extend(
            functions_used(optimiser.graph, node)
                .filter(|&used| !std::mem::replace(&mut remains[used], true)),
        );
    }
    let Optimiser { graph, facts, timer, callees, unfit, .. } = optimiser;
    program.unfit.extend(unfit.into_iter().chain(callees.refused));
    let called: Vec<NodeId> =
        order.nodes().iter().copied().filter(|&node| remains[node] && !stays[node]).collect();
    timer.time("merge_functions", || merge_functions::run(graph, &facts, &called));
    Ok(Optimised { facts, open, roots })
}

impl Optimiser<'_> {
    /// Notes why a pass gave up on `node`, if it did.
    fn note<T>(&mut self, node: NodeId, outcome: Result<T, Unfit>) -> Option<T> {
        outcome.map_err(|unfit| self.unfit.push((node, unfit))).ok()
    }

    fn privates_of(&mut self, node: NodeId, function: &Function) -> Vec<NodeId> {
        match self.outermost.contains(&node) {
            true => self.privates.owned_by(self.graph, &self.facts, function),
            false => Vec::new(),
        }
    }

    /// A function that was simplified before it was packed, if constants can change it further.
    fn reopened(&mut self, node: NodeId) -> Option<Open> {
        let Self { graph, facts, timer, .. } = self;
        if !is_open(graph, node) || inline::has_control(graph, node, FunctionControl::OptNoneEXT) {
            return None;
        }
        let lifted = timer.time("lift", || facts.lift(graph, node));
        let function = self.note(node, lifted)?;
        Some(Open { privates: self.privates_of(node, &function), function })
    }

    /// The function with its calls inlined and simplified, and the variables that only it uses.
    fn simplified(&mut self, node: NodeId) -> Option<(Body, Vec<NodeId>)> {
        let Some(mut cached) = self.cached.take_if(|_| !self.outermost.contains(&node)) else {
            return self.simplified_anew(node);
        };
        let Self { graph, facts, callees, timer, .. } = self;
        let result = match timer.time("cache", || cached.take(graph, facts, callees, node)) {
            Some(body) => Some((body, Vec::new())),
            None => {
                let count_unfit = |this: &Self| this.unfit.len() + this.callees.refused.len();
                let (before, made) = (count_unfit(self), self.simplified_anew(node));
                // A later link that took it from the cache could not say why a pass gave up.
                let whole = made.as_ref().filter(|_| count_unfit(self) == before);
                cached.keep(self.graph, &self.facts, &self.callees, whole.map(|(body, _)| body));
                made
            }
        };
        self.cached = Some(cached);
        result
    }

    fn simplified_anew(&mut self, node: NodeId) -> Option<(Body, Vec<NodeId>)> {
        let Self { graph, facts, callees, timer, .. } = self;
        let lifted = match inline::has_control(graph, node, FunctionControl::OptNoneEXT) {
            true => Err(Unfit::OptNone),
            false => timer.time("lift", || callees.lift(graph, facts, node)),
        };
        let lifted = self.note(node, lifted)?;
        let Self { graph, facts, callees, timer, .. } = self;
        if callees.calls_any(graph, node) && !inline::is_singular(graph, node) {
            let inlined = timer.time("inline", || inline::run(graph, facts, callees, &lifted));
            if let Some(done) =
                self.note(node, inlined).and_then(|body| self.run_passes(node, body))
            {
                return Some(done);
            }
        }
        self.run_passes(node, Body { function: lifted, inlined: Vec::new() })
    }

    fn run_passes(&mut self, node: NodeId, body: Body) -> Option<(Body, Vec<NodeId>)> {
        let privates = self.privates_of(node, &body.function);
        let Self { graph, facts, timer, .. } = self;
        let outcome = Pipeline { graph, facts, constants: None, privates: &privates, timer }
            .run(&body.function);
        let (function, unfit) = self.note(node, outcome)?;
        self.unfit.extend(unfit.map(|unfit| (node, unfit)));
        Some((Body { function, ..body }, privates))
    }

    /// The node takes over what the functions inlined into it required and kept alive.
    fn write(&mut self, node: NodeId, body: &Body, program: &mut Program) {
        let graph = &mut *self.graph;
        let notes = body.inlined.iter().flat_map(|&callee| graph.notes(callee));
        let notes =
            notes.filter(|&note| note.op() == KEEP || view::ExecutionMode::of(note).is_some());
        let mut notes: Vec<Instruction> = notes.map(|note| graph.canonical(note)).collect();
        notes.sort_unstable();
        notes.dedup();
        self.timer
            .time("lower", || ir::lower(graph, node, &body.function, &self.facts.tables, &notes));
        let is_foreign = |&callee: &NodeId| graph.unit(callee) != graph.unit(node);
        let foreign: Vec<NodeId> = body.inlined.iter().copied().filter(is_foreign).collect();
        if !foreign.is_empty() {
            Arc::make_mut(&mut program.inlined).insert(node, foreign);
        }
    }
}

impl Optimised {
    /// Simplifies again each function that is still called and that uses one of `constants`.
    /// `graph` is the one that [`optimise`] left, or a copy of it.
    pub fn specialise(
        &self,
        graph: &mut Graph,
        program: &mut Program,
        constants: &mut Specialisation,
        timer: &mut Timer,
    ) {
        let (facts, mut pending) = (&self.facts, self.roots.clone());
        let mut is_seen: HashSet<NodeId> = pending.iter().copied().collect();
        while let Some(node) = pending.pop() {
            if let Some(Open { function, privates }) = self.open.get(&node) {
                let pipeline =
                    Pipeline { graph, facts, constants: Some(constants), privates, timer };
                let unfit = pipeline.run(function).map_or_else(Some, |(function, unfit)| {
                    timer.time("lower", || ir::lower(graph, node, &function, &facts.tables, &[]));
                    unfit
                });
                program.unfit.extend(unfit.map(|unfit| (node, unfit)));
            }
            pending.extend(functions_used(graph, node).filter(|&used| is_seen.insert(used)));
        }
    }
}
