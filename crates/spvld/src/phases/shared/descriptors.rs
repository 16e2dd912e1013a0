//! Refuses two modules' variables on one binding, or in the push constants, unless they are one resource.

use foldhash::HashMap;
use spvld_grammar::enums::{Decoration, StorageClass};

use super::about_both;
use crate::{
    Diagnostic, Help, LinkOption, TargetEnv, Warning,
    analysis::{
        calls,
        interface::{
            Declared, ResourceKind,
            declarations::Declarations,
            identity::{self, Evidence, Side, Verdict},
            reader::Reader,
            resources::{BindingPoint, Resource, ResourceUse},
            usage::Usage,
        },
    },
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, Instruction, NodeId},
    job::{Job, program::Program},
};

/// A variable is compared with so many others in its place.
const MOST_COMPARED: usize = 64;

/// What two variables must share to be compared. A class stands for its one block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Binding(BindingPoint),
    Class(StorageClass),
}

pub(super) fn check(
    graph: &Graph,
    variables: &[NodeId],
    program: &Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let (resources, pairs) = rivals(graph, variables, job);
    if pairs.is_empty() {
        return Ok(());
    }
    let mut touches = Usage::new(graph, graph.of_kind(AtomKind::Function)).by_variable();
    let usage =
        |own: &Resource| own.use_by(&touches.remove(&own.declared.node).unwrap_or_default());
    let usages: Vec<ResourceUse> = resources.iter().map(usage).collect();
    let users = calls::entries_using(graph, program, variables)?;
    let (mut declarations, mut last_reported) = (Declarations::new(job.units), None);
    for pair in pairs {
        let nodes = pair.map(|at| resources[at].declared.node);
        // A later link takes a library for one compilation, and so checks nothing within it.
        let do_meet =
            program.entries.is_empty() || calls::meet(&users[&nodes[0]], &users[&nodes[1]]);
        if !do_meet || last_reported == Some(pair[1]) {
            continue;
        }
        let sides = pair.map(|at| {
            let (resource, usage) = (&resources[at], &usages[at]);
            Side { unit: graph.unit(resource.declared.node), resource, usage }
        });
        let verdict = match sides.map(|side| side.resource.declared.binding) {
            [a, b] if a != b => Verdict::Two(Evidence::Descriptors),
            // The user has put the two together, and that request has been checked.
            _ if sides.iter().all(|side| side.resource.was_bound(job.options))
                && !identity::are_namesakes(sides[0].resource, sides[1].resource) =>
            {
                continue;
            }
            _ => identity::compare(sides, &mut declarations)?,
        };
        if let Some(error) = refusal(verdict, sides.map(|side| side.resource)) {
            log.report(about_both(error, graph, job, nodes));
            last_reported = Some(pair[1]);
        }
    }
    Ok(())
}

/// The resources, and each two of them that are of different modules and share a place.
fn rivals(graph: &Graph, variables: &[NodeId], job: Job<'_>) -> (Vec<Resource>, Vec<[usize; 2]>) {
    if job.units.are_one_compilation(variables.iter().map(|&node| graph.unit(node))) {
        return Default::default();
    }
    let is_opengl = job.options.target_env.is_some_and(TargetEnv::is_opengl);
    let mut reader = Reader::new(graph, None);
    let resources: Vec<Resource> =
        variables.iter().filter_map(|&node| Resource::of(&mut reader, node)).collect();
    let (mut holders, mut pairs) = (HashMap::<Place, Vec<usize>>::default(), Vec::new());
    let unit = |at: usize| graph.unit(resources[at].declared.node);
    for (at, own) in resources.iter().enumerate() {
        let bindings =
            own.place(graph, is_opengl).into_iter().flat_map(|first| own.places_from(first));
        let is_only = own.descriptor.is_none()
            && !graph.has_decoration(own.declared.node, Decoration::BankNV);
        let only = is_only.then_some(Place::Class(own.declared.class));
        for place in bindings.map(Place::Binding).chain(only) {
            let others = holders.entry(place).or_default();
            pairs.extend(others.iter().filter(|&&one| unit(one) != unit(at)).map(|&one| [one, at]));
            others.extend((others.len() < MOST_COMPARED).then_some(at));
        }
    }
    (resources, pairs)
}

fn refusal(verdict: Verdict, pair: [&Resource; 2]) -> Option<Diagnostic> {
    let [a, b] = pair.map(Resource::quoted_label);
    let evidence = match verdict {
        Verdict::One => return None,
        Verdict::Two(evidence) => evidence,
        Verdict::Contradiction(moved) => {
            let message = format!("two modules have the members of {a} in different places");
            let error = Diagnostic::refuse(Warning::StaleBlock, message)
                .with_help("compile both from the same declaration");
            return Some(moved.into_iter().fold(error, Diagnostic::with_note));
        }
    };
    let (message, help) = match pair[1].declared.descriptor() {
        None => (
            format!("{a} and {b} take the same bytes of the one {} block", pair[0].declared.class),
            "declare them alike, or give the members different offsets".into(),
        ),
        Some((set, binding)) => (
            match a == b && pair[0].label().is_some() {
                true => format!("{a} has two types or layouts on set {set}, binding {binding}"),
                false => {
                    format!("{a} and {b} are different resources on set {set}, binding {binding}")
                }
            },
            Help::from("declare one resource alike in both, or give two their own bindings")
                .or(LinkOption::ASSIGN_BINDINGS.help("let {} part them")),
        ),
    };
    let error = Diagnostic::refuse(Warning::BindingClash, message).with_help(help);
    Some(match evidence {
        Evidence::Members([a, b]) => {
            error.with_note(format!("one has {a}, where the other has {b}"))
        }
        _ => error,
    })
}

/// The two are one buffer's or image's memory, which a driver may otherwise assume that they are not.
pub(super) fn mark_aliased(graph: &mut Graph, variables: [NodeId; 2]) {
    let is_writable = |&variable: &NodeId| {
        let resource = Declared::of(graph, variable).resource(graph);
        matches!(resource, Some(ResourceKind::StorageBuffer | ResourceKind::StorageImage))
    };
    if variables.iter().all(is_writable) {
        for variable in variables {
            graph.edit(variable, |draft| {
                draft.notes.retain(|note| {
                    !note.is_decoration(Decoration::Restrict)
                        && !note.is_decoration(Decoration::Aliased)
                });
                draft.notes.push(Instruction::decorate(Decoration::Aliased));
            });
        }
    }
}
