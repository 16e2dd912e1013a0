//! `-O`: runs the passes of [`opt`](crate::opt) over each function, and again for each set of
//! specialization constants.

mod cached;
mod interfaces;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{enums::FunctionControl, view};

use self::cached::Reuse;
use crate::{
    analysis::{calls, liveness},
    constants::{
        fold::Folder,
        specialisation::{Specialisation, is_specializable},
    },
    diagnostic::Fatal,
    format::object::{AtomKind, KEEP},
    graph::{Graph, Instruction, NodeId, NodeMap},
    ir::{self, Function, Tables, Unfit},
    job::{Job, program::Program},
    opt::{
        Facts,
        inline::{self, Body, Callees},
        memory::Memories,
        merge_functions,
        pipeline::Simplifier,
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
    reuse: Option<Reuse<'a>>,
    timer: &'a mut Timer,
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
    let facts = Facts {
        target: job.target,
        folder: Folder::new(graph, program),
        memories: Memories::new(graph),
        tables: Tables::default(),
        is_library: job.options.create_library
            || job.options.allow_partial_linkage
            || !program.exports.is_empty(),
    };
    let mut outermost: HashSet<NodeId> =
        program.entries.iter().map(|&entry| graph.entry_function(entry)).collect();
    let called = order.nodes().iter().flat_map(|&node| functions_used(graph, node));
    called
        .chain(program.exports.iter().map(|&export| graph.canon(export)))
        .for_each(|node| _ = outermost.remove(&node));
    let (callees, privates) = (
        Callees::new(graph, &facts, program, &order, &stays),
        Privates::new(graph, &facts, &is_live),
    );
    let reuse = job.options.cache.as_ref().and_then(|cache| Reuse::new(graph, cache));
    let mut optimiser = Optimiser { graph, facts, callees, privates, outermost, reuse, timer };
    if job.units.iter().all(|(_, unit)| unit.is_prepared()) {
        let open = order
            .nodes()
            .iter()
            .filter_map(|&node| Some((node, optimiser.reopened(node)?)))
            .collect();
        return Ok(Optimised { facts: optimiser.facts, open, roots });
    }

    let mut simplified: HashMap<NodeId, Body> = HashMap::default();
    for &node in order.nodes() {
        if optimiser.callees.wants(node)
            && let Ok((body, _)) = optimiser.simplified(node)
        {
            optimiser.callees.offer(optimiser.graph, &optimiser.facts, node, &body);
            simplified.insert(node, body);
        }
    }
    let (mut open, mut pending, mut remains) = (HashMap::default(), roots.clone(), stays.clone());
    while let Some(node) = pending.pop() {
        let known = simplified.remove(&node).map(|body| Ok((body, Vec::new())));
        if let Ok((body, privates)) = known.unwrap_or_else(|| optimiser.simplified(node)) {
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
    let Optimiser { graph, facts, timer, .. } = optimiser;
    let called: Vec<NodeId> =
        order.nodes().iter().copied().filter(|&node| remains[node] && !stays[node]).collect();
    timer.time("identical", || merge_functions::fold(graph, &facts, &called));
    Ok(Optimised { facts, open, roots })
}

impl Optimiser<'_> {
    /// A function that was simplified before it was packed, if constants can change it further.
    fn reopened(&mut self, node: NodeId) -> Option<Open> {
        let Self { graph, facts, timer, .. } = self;
        (is_open(graph, node) && !inline::has_control(graph, node, FunctionControl::OptNoneEXT))
            .then_some(())?;
        let lift = || ir::lift(graph, node, &mut facts.tables, !facts.target.is_kernel());
        let function = timer.time("lift", lift).ok()?;
        let privates = match self.outermost.contains(&node) {
            true => self.privates.owned_by(graph, &function),
            false => Vec::new(),
        };
        Some(Open { function, privates })
    }

    /// The function with its calls inlined and simplified, and the variables that only it uses.
    fn simplified(&mut self, node: NodeId) -> Result<(Body, Vec<NodeId>), Unfit> {
        let Some(mut reuse) = self.reuse.take_if(|_| !self.outermost.contains(&node)) else {
            return self.simplified_anew(node);
        };
        let Self { graph, facts, callees, timer, .. } = self;
        let result = match timer.time("reuse", || reuse.take(graph, facts, callees, node)) {
            Some(body) => Ok((body, Vec::new())),
            None => {
                let made = self.simplified_anew(node);
                reuse.keep(
                    self.graph,
                    &self.facts,
                    &self.callees,
                    made.as_ref().ok().map(|(body, _)| body),
                );
                made
            }
        };
        self.reuse = Some(reuse);
        result
    }

    fn simplified_anew(&mut self, node: NodeId) -> Result<(Body, Vec<NodeId>), Unfit> {
        let Self { graph, facts, callees, timer, .. } = self;
        if inline::has_control(graph, node, FunctionControl::OptNoneEXT) {
            return Err(Unfit);
        }
        let lifted = timer.time("lift", || callees.lift(graph, facts, node))?;
        let may_inline = callees.calls_any(graph, node) && !inline::is_singular(graph, node);
        let inlined = may_inline
            .then(|| timer.time("inline", || inline::inline_calls(graph, facts, callees, &lifted)));
        let mut attempt = |Body { function, inlined }| {
            let privates = match self.outermost.contains(&node) {
                true => self.privates.owned_by(graph, &function),
                false => Vec::new(),
            };
            let simplifier =
                Simplifier { graph, facts, constants: None, privates: &privates, timer };
            simplifier.simplify(&function).map(|function| (Body { function, inlined }, privates))
        };
        let with_inlining = inlined.unwrap_or(Err(Unfit)).and_then(&mut attempt);
        with_inlining.or_else(|Unfit| attempt(Body { function: lifted, inlined: Vec::new() }))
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
    pub fn specialise(&self, graph: &mut Graph, constants: &mut Specialisation, timer: &mut Timer) {
        let (facts, mut pending) = (&self.facts, self.roots.clone());
        let mut is_seen: HashSet<NodeId> = pending.iter().copied().collect();
        while let Some(node) = pending.pop() {
            if let Some(Open { function, privates }) = self.open.get(&node) {
                let simplifier =
                    Simplifier { graph, facts, constants: Some(constants), privates, timer };
                if let Ok(function) = simplifier.simplify(function) {
                    timer.time("lower", || ir::lower(graph, node, &function, &facts.tables, &[]));
                }
            }
            pending.extend(functions_used(graph, node).filter(|&used| is_seen.insert(used)));
        }
    }
}
