//! Reports what an HLSL front end has left illegal, and the optimiser could not mend.

use spvld_grammar::Op;

use super::Optimised;
use crate::{
    Diagnostic, Problem,
    analysis::{
        calls,
        legality::{Fault, Inspector},
    },
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, NodeId},
    job::{Job, program::Program},
    opt::Facts,
};

/// The first fault in the code of the entry points, with its function and where its instruction lies.
/// A library's exports may stay illegal until a later link has inlined them.
pub(super) fn first_fault(
    graph: &Graph,
    program: &Program,
    facts: &Facts,
) -> Option<(Fault, NodeId, usize)> {
    let inspector = Inspector::new(graph, &facts.contents, program);
    let entries = program
        .entries
        .iter()
        .filter(|_| facts.legalises)
        .map(|&entry| graph.entry_function(entry));
    let order = calls::call_order_from(graph, entries);
    let is_split = |function: NodeId| {
        graph
            .code_uses(function)
            .iter()
            .map(|&own| graph.canon(own))
            .find(|own| facts.resource_parts.contains_key(own))
    };
    let mut functions =
        order.nodes().iter().copied().filter(|&own| graph.kind(own) == AtomKind::Function);
    functions.find_map(|function| {
        let is_use = |used| {
            graph
                .instructions(function)
                .find(|inst| inst.op() != Op::Function && graph.resolve(inst.first_input()) == used)
        };
        let of_split =
            is_split(function).and_then(is_use).map(|inst| (Fault::StructOfResources, inst));
        let faults =
            inspector.faults(function).into_iter().filter(|(fault, _)| *fault != Fault::Interlock);
        let (fault, inst) = of_split.into_iter().chain(faults).next()?;
        Some((fault, function, inst.at))
    })
}

impl Optimised {
    /// This comes once the constants have their values, since one of them may decide a choice.
    pub fn report_faults(&self, graph: &Graph, program: &Program, job: Job<'_>, log: &mut Log) {
        if !self.facts.legalises {
            return;
        }
        let Some((fault, function, at)) = first_fault(graph, program, &self.facts) else { return };
        let (what, help) = match fault {
            Fault::ResourceInVariable | Fault::ChosenResource => (
                "a resource is chosen at run time, or never set",
                "use each resource in a branch of its own, or index a global array of them",
            ),
            Fault::StructOfResources => (
                "an index that is no constant picks a resource that has a binding of its own",
                "make the array a global of its own, and do not flatten it",
            ),
            Fault::VariableOffset => {
                ("a texel offset is no constant", "add the offset to the coordinate instead")
            }
            Fault::CopiedInput => (
                "an interpolation names a computed value",
                "give it an input of the shader, or a member of one",
            ),
            Fault::Argument => (
                "a call that cannot be inlined passes a pointer into other memory",
                "pass a local variable",
            ),
            // No front end writes what `retype` cannot mend, so the validator names that.
            Fault::WrongType | Fault::Interlock => return,
        };
        let line = graph.source_line_where(function, |inst| inst.at == at);
        let has_line = line.is_some();
        let place = job.units.place_at(graph, function, line);
        let error =
            Diagnostic::error(Problem::Illegal, format!("{place} cannot be made legal: {what}"));
        let error = error.in_file(&job.file(graph, function)).with_help(help);
        log.report(match has_line {
            true => error,
            false if job.options.strip_debug => {
                error.with_note("to see the source line, compile with -Zi or -g, and do not strip")
            }
            false => error.with_note("compile with -Zi or -g to see the source line"),
        });
    }
}
