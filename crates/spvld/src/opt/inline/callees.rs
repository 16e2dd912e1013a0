//! Which calls are inlined.
//!
//! A function with several calls is simplified first, and then copied. One with a single call is
//! *deferred*: it is copied as it is, so that a chain of them is simplified once and not at each
//! level. One that another module calls is never deferred, so that a cache can keep it for other links.

use std::rc::Rc;

use foldhash::HashMap;
use spvld_grammar::{
    Id, Op,
    enums::{Decoration, FunctionControl, LinkageType},
    view,
};

use super::{
    super::{Facts, Goal},
    Surroundings,
    single_exit::{has_single_exit, with_single_exit},
};
use crate::{
    analysis::{calls, legality::Survey, placeholders, wrappers::wrapped_body},
    format::object::AtomKind,
    graph::{Components, Graph, NodeId, NodeMap},
    ir::{Function, Terminator, Unfit},
    job::program::Program,
    quirks,
};

/// A function of at most so many words is no larger than its call, with what it takes to make one.
const TINY: usize = 40;
/// Copies may add so many words to one function, and so many more for each word of the module's code.
const COPIES_INTO_ONE: (usize, usize) = (1 << 15, 8);
/// Likewise, to all functions together. Most of those are inlined in turn, and so are not written.
const COPIES_INTO_ALL: (usize, usize) = (1 << 17, 24);
/// The copies that legality needs have a limit of their own, in words.
const MOST_NEEDED_COPIES: usize = 16 << 20;
/// Each level of deferred functions takes stack.
const MOST_DEFERRED_LEVELS: u32 = 32;
/// A body lists all that was inlined into it, which along a chain of calls would grow as the square.
const MOST_INLINED: usize = 1024;
/// SPIR-V allows 1023.
const DEEPEST_NESTING: u32 = 256;

/// A function, and those that were inlined into it.
#[derive(Clone)]
pub(crate) struct Body {
    pub function: Function,
    pub inlined: Vec<NodeId>,
}

/// A body with a single exit.
pub(super) struct Callee {
    pub body: Body,
    size: usize,
    depth: u32,
    /// It can end in another way than by returning, which nothing in a continue construct may.
    can_abort: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is never inlined.
    Called,
    Deferred,
    Copied,
}

pub(crate) struct Callees {
    roles: NodeMap<Role>,
    /// Its only use is its only call.
    is_single: NodeMap<bool>,
    ready: HashMap<NodeId, Rc<Callee>>,
    /// The functions that are only legal once they are inlined.
    is_needed: NodeMap<bool>,
    /// How many more words may be copied of those, and of others.
    reserve: usize,
    pub allowance: usize,
    most_into_one: usize,
    /// How many words have been copied into the function under way.
    copied: usize,
    /// A call has stayed for want of that.
    pub has_run_out: bool,
    /// The functions that should have been inlined, and could not be.
    pub refused: Vec<(NodeId, Unfit)>,
}

impl Callees {
    /// `order` has the live functions, and `stays` those that the output has in any case.
    pub fn new(
        graph: &Graph,
        facts: &Facts,
        program: &Program,
        order: &Components,
        stays: &NodeMap<bool>,
        survey: &Survey,
    ) -> Self {
        let is_function = |node: &NodeId| graph.kind(*node) == AtomKind::Function;
        let (mut sites, mut words) = (NodeMap::new(graph, 0_u32), 0);
        let mut is_linked = NodeMap::new(graph, false);
        for caller in order.nodes().iter().copied().filter(is_function) {
            words += graph.code_range(caller).len();
            if graph.code_uses(caller).iter().any(|&used| is_function(&graph.canon(used))) {
                let calls = graph.instructions(caller).filter_map(view::FunctionCall::of);
                for callee in calls.map(|call| graph.resolve(call.callee)) {
                    sites[callee] += 1;
                    is_linked[callee] |= graph.unit(callee) != graph.unit(caller);
                }
            }
        }
        // OpenCL drivers take what they tell of a kernel's arguments from its wrapped body.
        let kernels = program.entries.iter().filter(|_| facts.target.is_kernel());
        for body in kernels.filter_map(|&entry| wrapped_body(graph, graph.entry_function(entry))) {
            sites[body] = 0;
        }
        let (mut roles, mut is_single) =
            (NodeMap::new(graph, Role::Called), NodeMap::new(graph, false));
        let (mut levels, mut is_needed) = (NodeMap::new(graph, 0), NodeMap::new(graph, false));
        let mut is_recursive = NodeMap::new(graph, false);
        order.cycles().flatten().for_each(|&node| is_recursive[node] = true);
        for &node in order.nodes() {
            if sites[node] == 0
                || !is_function(&node)
                || is_recursive[node]
                || !may_inline(graph, facts, node, survey.must_inline(node))
            {
                continue;
            }
            is_needed[node] = survey.must_inline(node);
            let level =
                1 + calls::successors(graph, node).map(|next| levels[next]).max().unwrap_or(0);
            is_single[node] = sites[node] == 1 && !stays[node];
            let is_deferred = is_single[node] && !is_linked[node] && level <= MOST_DEFERRED_LEVELS;
            (roles[node], levels[node]) = match is_deferred {
                true => (Role::Deferred, level),
                false => (Role::Copied, 0),
            };
        }
        let [most_into_one, allowance] =
            [COPIES_INTO_ONE, COPIES_INTO_ALL].map(|(least, each)| least + each * words);
        Self {
            roles,
            is_single,
            ready: HashMap::default(),
            is_needed,
            reserve: MOST_NEEDED_COPIES,
            allowance,
            most_into_one,
            copied: 0,
            has_run_out: false,
            refused: Vec::new(),
        }
    }

    /// Whether it is to be simplified, and then given to [`offer`](Self::offer).
    pub fn wants(&self, node: NodeId) -> bool {
        self.roles[node] == Role::Copied
    }

    /// All that is known here of how `node` is inlined.
    pub fn key(&self, node: NodeId) -> u32 {
        (self.roles[node] as u32) << 1 | u32::from(self.ready.contains_key(&node))
    }

    pub fn calls_any(&self, graph: &Graph, caller: NodeId) -> bool {
        calls::successors(graph, caller)
            .any(|next| graph.kind(next) == AtomKind::Function && self.roles[next] != Role::Called)
    }

    /// The function as it is written, with a single exit if it will need one. In a shader that is
    /// best made now, while few values live from one block to another.
    pub fn lift(
        &self,
        graph: &mut Graph,
        facts: &mut Facts,
        node: NodeId,
    ) -> Result<Function, Unfit> {
        let function = facts.lift(graph, node)?;
        if facts.target.is_kernel() || !self.wants(node) || has_single_exit(&function) {
            return Ok(function);
        }
        Ok(with_single_exit(graph, facts, &function, node).unwrap_or(function))
    }

    pub fn offer(&mut self, graph: &mut Graph, facts: &Facts, node: NodeId, body: &Body) {
        // A kernel's driver inlines for speed, so here only size counts.
        let size = body.function.word_count();
        let is_worth = size <= TINY
            || size <= self.allowance.min(self.most_into_one)
                && (!facts.target.is_kernel() || self.is_single[node]);
        if !(self.is_needed[node] || is_worth && body.inlined.len() <= MOST_INLINED) {
            return;
        }
        // Each copy takes time for all records of the function, and for the dead ones too.
        let function = match body.function.bound() + body.function.blocks.len() > 2 * size {
            true => body.function.compacted().unwrap_or_else(|_| body.function.clone()),
            false => body.function.clone(),
        };
        let body = Body { function, inlined: body.inlined.clone() };
        if let Some(callee) = self.prepare(graph, facts, node, body) {
            self.ready.insert(node, Rc::new(callee));
        }
    }

    pub fn start_function(&mut self) {
        self.copied = 0;
    }

    /// Takes `words` from both budgets, if they have so many.
    pub fn pay(&mut self, words: usize) -> bool {
        let is_affordable = words <= self.allowance && self.copied + words <= self.most_into_one;
        if is_affordable {
            (self.allowance, self.copied) = (self.allowance - words, self.copied + words);
        }
        is_affordable
    }

    /// What to copy for a call of `node`, if anything.
    pub(super) fn take(
        &mut self,
        graph: &mut Graph,
        facts: &mut Facts,
        node: NodeId,
        here: Surroundings,
    ) -> Option<Rc<Callee>> {
        let role = (graph.kind(node) == AtomKind::Function).then(|| self.roles[node])?;
        let callee = match role {
            Role::Called => return None,
            Role::Copied => self.ready.get(&node)?.clone(),
            Role::Deferred => {
                let body =
                    Body { function: self.lift(graph, facts, node).ok()?, inlined: Vec::new() };
                Rc::new(self.prepare(graph, facts, node, body)?)
            }
        };
        if here.depth + callee.depth > DEEPEST_NESTING || here.is_in_continue && callee.can_abort {
            return None;
        }
        if role == Role::Copied && self.is_needed[node] {
            self.reserve = self.reserve.checked_sub(callee.size)?;
        } else if role == Role::Copied && callee.size > TINY {
            let is_paid = self.pay(callee.size);
            self.has_run_out |= !is_paid;
            return is_paid.then_some(callee);
        }
        Some(callee)
    }

    /// `None` if the function must keep a frame of its own.
    fn prepare(
        &mut self,
        graph: &mut Graph,
        facts: &Facts,
        node: NodeId,
        mut body: Body,
    ) -> Option<Callee> {
        let function = &body.function;
        let meaning = |id: Id| facts.tables.notes.meaning(function[id].form.notes);
        let is_per_call = |id: Id| {
            meaning(id).is_per_call
                || matches!(
                    function[id].form.op,
                    Op::VariableLengthArrayINTEL | Op::UntypedVariableLengthArrayINTEL
                )
        };
        if function
            .parameters
            .iter()
            .any(|local| meaning(local.id).is_special || is_per_call(local.id))
            || facts.target.is_kernel() && function.code().any(is_per_call)
        {
            return None;
        }
        if !has_single_exit(function) {
            let changed = with_single_exit(graph, facts, function, node);
            body.function = changed.map_err(|unfit| self.refused.push((node, unfit))).ok()?;
        }
        Some(Callee::new(body))
    }
}

impl Callee {
    fn new(body: Body) -> Self {
        let function = &body.function;
        let mut can_abort = false;
        for (position, &block) in function.order.iter().enumerate() {
            let (own, parent) = (&function[block], function[block].nesting.parent);
            can_abort |= match own.terminator {
                Terminator::Leave(_) => {
                    position + 1 != function.order.len() || position != 0 && own.preds.len == 0
                }
                Terminator::Placeholder => function.continue_target(parent) != Some(block),
                _ => false,
            };
        }
        let depth =
            function.order.iter().map(|&block| function[block].nesting.depth).max().unwrap_or(0);
        Self { size: function.word_count(), depth, can_abort, body }
    }
}

pub(crate) fn has_control(graph: &Graph, function: NodeId, control: FunctionControl) -> bool {
    view::Function::of(graph.first(function)).is_some_and(|own| own.control.0 & control.0 != 0)
}

/// Whether a decoration changes how the function's code runs, or tells that someone looks for it.
pub(crate) fn is_singular(graph: &Graph, function: NodeId) -> bool {
    graph.decorations(function).any(|note| match note.decoration {
        Decoration::RelaxedPrecision | Decoration::FuncParamAttr => false,
        Decoration::LinkageAttributes => quirks::llvm::is_intrinsic_helper(note.parameters),
        _ => true,
    })
}

/// Whether a later link may put another function in its place.
pub(crate) fn may_be_replaced(graph: &Graph, facts: &Facts, function: NodeId) -> bool {
    let is_void = |ty| graph.definition(ty).op() == Op::TypeVoid;
    facts.is_library
        && match graph.linkage(function) {
            Some((_, kind)) => kind == LinkageType::WeakAMD,
            None => {
                graph.name_words(function).is_some()
                    && placeholders::is_empty_body(graph.instructions(function), is_void)
            }
        }
}

fn may_inline(graph: &Graph, facts: &Facts, node: NodeId, is_needed: bool) -> bool {
    if is_needed || facts.goal == Goal::LeastChange {
        return is_needed && !may_be_replaced(graph, facts, node);
    }
    // Alias scopes hold within one call.
    let has_scopes = || {
        graph
            .uses(node)
            .iter()
            .any(|&used| graph.op(graph.canon(used)) == Op::AliasScopeListDeclINTEL)
    };
    !(has_control(graph, node, FunctionControl::DontInline)
        || has_control(graph, node, FunctionControl::OptNoneEXT)
        || is_singular(graph, node)
        || may_be_replaced(graph, facts, node)
        || has_scopes())
}
