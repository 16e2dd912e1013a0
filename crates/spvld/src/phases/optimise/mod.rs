//! `-O`: runs the passes of [`opt`](crate::opt) over each function, and again for each set of
//! specialization constants.

mod cached;
mod interfaces;
mod legality;
mod resources;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{enums::FunctionControl, view};

use self::cached::Cached;
pub(crate) use self::interfaces::add_anchors;
use crate::{
    analysis::{
        calls,
        legality::{Inspector, Survey, has_hlsl, may_have_hlsl},
        liveness,
    },
    constants::specialisation::{Specialisation, is_specializable},
    diagnostic::Fatal,
    format::object::{AtomKind, KEEP},
    graph::{Graph, Instruction, NodeId, NodeMap},
    ir::{self, Function, Unfit},
    job::{Job, program::Program},
    opt::{
        Facts, Goal,
        inline::{self, Body, Callees},
        merge_functions,
        pipeline::{Allowance, Outcome, Pipeline},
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
    survey: Survey,
    allowance: Allowance,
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

/// What the modules say that they were compiled from. Stripping removes that.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    is_hlsl: bool,
    may_be_hlsl: bool,
}

impl Origin {
    pub fn of(graph: &Graph, program: &Program, job: Job<'_>) -> Self {
        let is_shader = !job.target.is_kernel();
        let is_hlsl = is_shader && (job.options.legalise || has_hlsl(graph, program));
        Self { is_hlsl, may_be_hlsl: is_hlsl || is_shader && may_have_hlsl(graph, program) }
    }

    /// Code that is legal already.
    pub const LEGAL: Self = Self { is_hlsl: false, may_be_hlsl: false };
}

pub(crate) fn optimise(
    graph: &mut Graph,
    program: &mut Program,
    job: Job<'_>,
    origin: Origin,
    timer: &mut Timer,
) -> Fatal<Optimised> {
    let goal = if job.options.prefer_size { Goal::Size } else { Goal::Speed };
    run(graph, program, job, origin, goal, timer)
}

/// `--legalise` without `-O`. An offset or an index may be a constant only once the variables around it
/// are values, so a module that the least change leaves illegal is optimised after all.
pub(crate) fn legalise(
    graph: &mut Graph,
    program: &mut Program,
    job: Job<'_>,
    origin: Origin,
    timer: &mut Timer,
) -> Fatal<Optimised> {
    let least = run(graph, program, job, origin, Goal::LeastChange, timer)?;
    match legality::first_fault(graph, program, &least.facts) {
        None => Ok(least),
        Some(_) => run(graph, program, job, origin, Goal::Size, timer),
    }
}

fn run(
    graph: &mut Graph,
    program: &mut Program,
    job: Job<'_>,
    origin: Origin,
    goal: Goal,
    timer: &mut Timer,
) -> Fatal<Optimised> {
    let resource_parts = match origin.may_be_hlsl || job.options.flatten_resource_arrays {
        true => resources::split(graph, program, job)?,
        false => HashMap::default(),
    };
    interfaces::settle(graph, program, job, &resource_parts)?;
    let all_roots = liveness::roots(graph, program);
    let is_live = liveness::mark_live(graph, &all_roots);
    let roots = staying_functions(graph, &all_roots, &is_live);
    let mut stays = NodeMap::new(graph, false);
    roots.iter().for_each(|&root| stays[root] = true);
    let order = calls::call_order_from(graph, roots.iter().copied());
    let mut facts = Facts { goal, resource_parts, ..Facts::new(graph, program, job) };
    let survey = match origin.may_be_hlsl {
        true => timer.time("survey", || {
            Survey::new(&Inspector::new(graph, &facts.contents, program), &order)
        }),
        false => Survey::default(),
    };
    facts.legalises = origin.is_hlsl || !survey.is_empty() || !facts.resource_parts.is_empty();
    let mut outermost: HashSet<NodeId> =
        program.entries.iter().map(|&entry| graph.entry_function(entry)).collect();
    let called = order.nodes().iter().flat_map(|&node| functions_used(graph, node));
    called
        .chain(program.exports.iter().map(|&export| graph.canon(export)))
        .for_each(|node| _ = outermost.remove(&node));
    let (callees, privates) = (
        Callees::new(graph, &facts, program, &order, &stays, &survey),
        Privates::new(graph, &facts, program, &is_live),
    );
    // What must be inlined for legality depends on a function's callers, which are not in its key.
    let cache =
        job.options.cache.as_ref().filter(|_| survey.is_empty() && facts.resource_parts.is_empty());
    let (cached, unfit) = (cache.and_then(|cache| Cached::new(graph, cache)), Vec::new());
    let allowance = Allowance::default();
    let mut optimiser = Optimiser {
        graph,
        facts,
        callees,
        privates,
        survey,
        allowance,
        outermost,
        cached,
        timer,
        unfit,
    };
    if job.units.iter().all(|(_, unit)| unit.is_prepared()) {
        program
            .entries
            .iter()
            .for_each(|&entry| interfaces::remove_anchors(optimiser.graph, entry));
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
            let body = optimiser.finished(node, body);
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
    if goal != Goal::LeastChange {
        timer.time("merge_functions", || merge_functions::run(graph, &facts, &called));
    }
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

    fn must_rewrite(&self, node: NodeId) -> bool {
        let is_split =
            |used: &NodeId| self.facts.resource_parts.contains_key(&self.graph.canon(*used));
        self.survey.must_rewrite(self.graph, node)
            || self.graph.code_uses(node).iter().any(is_split)
    }

    /// A function that stays in the output gets the passes that a callee does without.
    fn finished(&mut self, node: NodeId, body: Body) -> Body {
        if self.outermost.contains(&node) {
            return body;
        }
        let Self { graph, facts, allowance, timer, .. } = self;
        let pipeline = Pipeline {
            graph,
            facts,
            constants: None,
            privates: &[],
            allowance: Some(allowance),
            timer,
        };
        let outcome = pipeline.resume(body.function);
        Body { function: self.note_outcome(node, outcome), ..body }
    }

    fn note_outcome(&mut self, node: NodeId, (function, unfit): Outcome) -> Function {
        self.unfit.extend(unfit.map(|unfit| (node, unfit)));
        function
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
        if self.facts.goal == Goal::LeastChange && !self.must_rewrite(node) {
            return None;
        }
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
        let Self { graph, facts, allowance, outermost, timer, .. } = self;
        let allowance = outermost.contains(&node).then_some(allowance);
        let outcome =
            Pipeline { graph, facts, constants: None, privates: &privates, allowance, timer }
                .run(&body.function);
        let outcome = self.note(node, outcome)?;
        Some((Body { function: self.note_outcome(node, outcome), ..body }, privates))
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
        let mut allowance = Allowance::default();
        let mut is_seen: HashSet<NodeId> = pending.iter().copied().collect();
        while let Some(node) = pending.pop() {
            if let Some(Open { function, privates }) = self.open.get(&node) {
                let allowance = Some(&mut allowance);
                let pipeline = Pipeline {
                    graph,
                    facts,
                    constants: Some(constants),
                    privates,
                    allowance,
                    timer,
                };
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
