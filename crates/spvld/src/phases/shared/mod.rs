//! One variable for each built-in, descriptor, push-constant block and stage variable.
//!
//! Variables that modules declare alike become one at once. Those that differ may serve different
//! entry points, so they are united, or reported, only if one entry point has both.

mod appending;
mod blocks;
mod claims;
mod descriptors;
mod namesakes;
mod overlaps;
mod payloads;
mod unite;
mod unsized_arrays;
mod users;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Op,
    enums::{Decoration, StorageClass},
    string,
};

use self::{
    claims::{Claim, Seat, claims},
    users::Users,
};
use crate::{
    Diagnostic, Problem, Warning,
    analysis::{
        calls::{self, Walker},
        interface::Declared,
    },
    diagnostic::{Budget, Fatal, Log},
    format::{names, object::AtomKind},
    graph::{Graph, Instruction, NodeId},
    job::{Job, program::Program},
    quirks,
};

struct Merger<'a> {
    graph: &'a mut Graph,
    job: Job<'a>,
    log: &'a mut Log,
    /// The variables that stand for those of several units.
    widened: HashSet<NodeId>,
    /// The pairs that could not be united.
    failed: HashSet<(NodeId, NodeId)>,
    users: Users,
    /// A block that grows with every module has all its users mended each time.
    budget: Budget,
}

pub(crate) fn merge(
    graph: &mut Graph,
    program: &Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    unsized_arrays::give_lengths(graph, &program.entries, job, log)?;
    let (widened, failed, users) = Default::default();
    let steps = graph.code.len().saturating_mul(16).saturating_add(1 << 26);
    let budget = Budget::new(steps, "merging variables that are declared differently");
    let mut merger = Merger { graph, job, log, widened, failed, users, budget };
    let is_one_compilation = job
        .units
        .are_one_compilation(program.preambles.iter().map(|&node| merger.graph.unit(node)));
    if !job.target.is_kernel() && !is_one_compilation {
        merger.settle_namesakes(program)?;
    }
    let Merger { graph, log, .. } = &mut merger;
    let undefined: HashSet<NodeId> = program.undefined.iter().copied().collect();
    let variables = graph.of_kind(AtomKind::Variable).filter(|node| !undefined.contains(node));
    let mut variables = graph.in_input_order(variables);
    if job.target.is_kernel() {
        appending::join(graph, &variables, job, log);
    }
    variables.retain(|&variable| {
        graph.built_in(variable).is_some()
            || !claims(graph, variable, job).is_empty()
            || is_workgroup_block(graph, variable)
            || host_name(graph, variable).is_some()
    });
    let payloads = payloads::found_by_location(graph, &program.preambles);
    if variables.len() + payloads.len() < 2 {
        return Ok(());
    }
    if job.target.is_kernel() {
        merger.merge_host_variables(&variables);
        return merger.merge_kernel_built_ins(&variables);
    }
    descriptors::check(merger.graph, &variables, program, job, merger.log)?;
    // A later link will take a library for one compilation, and so merge nothing within it.
    merger.merge_alike(&variables, program.exports.is_empty());
    merger.merge_payloads(&payloads)?;
    if !is_one_compilation {
        while merger.unite_within_entries(&program.entries)? {}
    }
    Ok(())
}

/// All such blocks start at the same address.
fn is_workgroup_block(graph: &Graph, variable: NodeId) -> bool {
    graph.storage_class(variable) == StorageClass::Workgroup
        && graph.has_decoration(graph.data_type(variable), Decoration::Block)
}

/// Whether two variables are declared word for word alike, as thousands of modules do their built-ins.
fn are_interchangeable(graph: &Graph, a: NodeId, b: NodeId) -> bool {
    let is_plain = |node| graph.op(node) == Op::Variable && graph.initializer(node).is_none();
    let notes = |node| graph.decorations(node).map(|note| note.inst.words);
    graph.type_of(a) == graph.type_of(b) && is_plain(a) && is_plain(b) && notes(a).eq(notes(b))
}

fn host_name(graph: &Graph, variable: NodeId) -> Option<&[u32]> {
    graph.decorations(variable).find_map(quirks::llvm::host_name)
}

impl Merger<'_> {
    /// The host writes one variable for each name, and the kernels of every module must see it.
    fn merge_host_variables(&mut self, variables: &[NodeId]) {
        let mut firsts: HashMap<Vec<u32>, NodeId> = HashMap::default();
        for &variable in variables {
            let Some(name) = host_name(self.graph, variable).map(<[u32]>::to_vec) else { continue };
            let first = *firsts.entry(name.clone()).or_insert(variable);
            let content = |node| (self.graph.type_of(node), self.graph.initializer(node));
            if content(first) == content(variable) {
                self.absorb(first, variable);
            }
            if self.graph.canon(first) != self.graph.canon(variable) {
                let message = format!(
                    "the host knows two different variables as {}",
                    names::quoted(&string::decode(&name))
                );
                self.log.report(about_both(
                    Diagnostic::error(Problem::SharedState, message),
                    self.graph,
                    self.job,
                    [first, variable],
                ));
            }
        }
    }

    /// PoCL refuses a module with two variables for a built-in, even in different kernels.
    fn merge_kernel_built_ins(&mut self, variables: &[NodeId]) -> Fatal<()> {
        let mut firsts = HashMap::default();
        for &variable in variables {
            let Some(built_in) = self.graph.built_in(variable) else { continue };
            let first = self.graph.canon(*firsts.entry(built_in).or_insert(variable));
            if first != variable && are_interchangeable(self.graph, first, variable) {
                self.absorb(first, variable);
                continue;
            }
            let is_own_affair = self.graph.unit(first) == self.graph.unit(variable)
                && self.graph.type_of(first) != self.graph.type_of(variable);
            if first != variable
                && !is_own_affair
                && !self.unite(first, variable, Seat::BuiltIn(built_in))?
            {
                let message =
                    format!("the built-in {built_in} has two types, which a driver may refuse");
                let warning = Diagnostic::warn(Warning::BuiltInClash, message);
                self.log.report(about_both(warning, self.graph, self.job, [first, variable]));
            }
        }
        Ok(())
    }

    /// With `keeps_names`, those that reflection would tell apart wait for an entry point that uses both.
    fn merge_alike(&mut self, variables: &[NodeId], keeps_names: bool) {
        let mut firsts: HashMap<(Vec<Instruction>, Option<String>), NodeId> = HashMap::default();
        for &variable in variables {
            let graph = &*self.graph;
            let decorations = graph
                .decorations(variable)
                .filter(|note| note.decoration != Decoration::LinkageAttributes);
            let mut key: Vec<Instruction> =
                decorations.map(|note| graph.canonical(note.inst)).collect();
            key.sort_unstable();
            key.push(graph.canonical(graph.first(variable)));
            let declared = Declared::of(graph, variable);
            let is_reflected = declared.built_in.is_none()
                && declared.member_built_ins(graph).next().is_none()
                && declared.class != StorageClass::Workgroup;
            let name = graph.name(variable).filter(|_| keeps_names && is_reflected);
            let first = *firsts.entry((key, name)).or_insert(variable);
            if first != variable && self.may_clash(first, variable) {
                self.absorb(first, variable);
            }
        }
    }

    fn may_clash(&self, first: NodeId, other: NodeId) -> bool {
        self.widened.contains(&first)
            || self.widened.contains(&other)
            || !self.job.units.are_one_compilation([first, other].map(|node| self.graph.unit(node)))
    }

    /// Says whether it united any, since another entry point may then have a new pair.
    fn unite_within_entries(&mut self, entries: &[NodeId]) -> Fatal<bool> {
        let mut walker = Walker::new(self.graph, &calls::call_order(self.graph), |_| false);
        let mut has_united = false;
        for &entry in entries {
            walker.walk(self.graph, self.graph.entry_function(entry))?;
            let variables = walker.interface(self.graph, entry);
            walker.spend(16 * variables.len())?;
            let variables = self.graph.in_input_order(variables.into_iter());
            let mut holders: HashMap<Claim, NodeId> = HashMap::default();
            for &variable in &variables {
                for claim in claims(self.graph, variable, self.job) {
                    let variable = self.graph.canon(variable);
                    let first = self.graph.canon(*holders.entry(claim).or_insert(variable));
                    let is_open = first != variable && !self.failed.contains(&(first, variable));
                    if is_open && self.may_clash(first, variable) {
                        has_united |= self.settle(entry, claim, first, variable)?;
                    }
                }
            }
            for pair in overlaps::find(self.graph, entry, &variables) {
                if self.may_clash(pair[0], pair[1]) && self.failed.insert(pair.into()) {
                    self.report(entry, "variables whose locations overlap", pair);
                }
            }
        }
        Ok(has_united)
    }

    fn settle(&mut self, entry: NodeId, claim: Claim, first: NodeId, other: NodeId) -> Fatal<bool> {
        if self.unite(first, other, claim.seat)? {
            return Ok(true);
        }
        self.failed.insert((first, other));
        match claim.seat {
            Seat::Binding { .. } => descriptors::mark_aliased(self.graph, [first, other]),
            _ => self.report(entry, &claim.rivals_text(), [first, other]),
        }
        Ok(false)
    }

    fn report(&mut self, entry: NodeId, what: &str, variables: [NodeId; 2]) {
        let message =
            format!("{} uses two {what}, and they cannot be one", self.graph.quoted_label(entry));
        let error =
            Diagnostic::error(Problem::SharedState, message).about(self.graph.entry_name(entry));
        let error = about_both(error, self.graph, self.job, variables);
        self.log.report(error.with_help("declare it alike in both, as from one header"));
    }
}

fn about_both(
    diagnostic: Diagnostic,
    graph: &Graph,
    job: Job<'_>,
    variables: [NodeId; 2],
) -> Diagnostic {
    variables.iter().fold(diagnostic, |diagnostic, &variable| {
        let data = Some(graph.declared_data(variable)).filter(|&data| data != NodeId::NONE);
        let ty = graph.type_text(data.unwrap_or_else(|| graph.data_type(variable)));
        let note = format!("{} is {ty}", job.place(graph, variable));
        diagnostic.with_note(note).in_file(&job.file(graph, variable))
    })
}
