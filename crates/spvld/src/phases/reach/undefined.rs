//! The imports that no input defines.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Op,
    enums::{Decoration, LinkageType},
};

use crate::{
    Diagnostic, Help, LinkOption, Options, Problem,
    analysis::liveness,
    diagnostic::Log,
    format::{names, object::AtomKind},
    graph::{Graph, Instruction, NodeId},
    job::{loader::Loader, program::Program, symbols::Symbols, units::Units},
    quirks::{mark::Role, opencl_c},
};

const MOST_USERS_LISTED: usize = 4;
/// How far to look for a name among the users of an unnamed function or constant.
const MOST_UNNAMED_USERS: usize = 16;

/// Makes a placeholder the import that its compiler could not write.
pub(super) fn declare(graph: &mut Graph, placeholder: NodeId, name: &str) {
    let (mut draft, _) = graph.start_function(graph.type_of(placeholder));
    draft.code.push(Instruction::new(Op::FunctionEnd));
    let linkage = Instruction::decorate(Decoration::LinkageAttributes);
    draft.notes.push(linkage.string(name).literal(LinkageType::Import.0));
    graph.redefine(placeholder, AtomKind::Declaration, &draft);
}

pub(super) fn report(
    loader: &Loader<'_>,
    undefined: &[NodeId],
    units: &Units,
    symbols: &Symbols<'_>,
    options: &Options,
    log: &mut Log,
) {
    if undefined.is_empty() {
        return;
    }
    let graph = &loader.graph;
    // For each name, in the order met: an import of it, and its users.
    let mut missing: Vec<(String, NodeId, Vec<NodeId>)> = Vec::new();
    let (mut by_name, mut by_node) = (HashMap::default(), HashMap::default());
    for &import in undefined {
        let name = graph.linkage(import).map(|(name, _)| name).unwrap_or_default();
        let row = *by_name.entry(name.clone()).or_insert_with(|| {
            missing.push((name, import, Vec::new()));
            missing.len() - 1
        });
        by_node.insert(import, row);
    }
    for user in
        graph.in_input_order(graph.ids().filter(|&node| graph.kind(node) != AtomKind::DebugInfo))
    {
        for row in graph.code_uses(user).iter().filter_map(|used| by_node.get(used)) {
            missing[*row].2.push(user);
        }
    }
    for (name, import, users) in missing {
        let is_drivers =
            units[graph.unit(import)].summary.is_kernel() && opencl_c::is_built_in(&name);
        if (users.is_empty() || is_drivers) && !options.strict {
            continue;
        }
        let message = format!("undefined symbol {}", names::spelled_out(&name));
        let mut error = Diagnostic::error(Problem::UndefinedSymbol, message).about(&name);
        if users.is_empty() {
            let file = units[graph.unit(import)].name();
            error = error.with_note(format!("imported by {file}")).in_file(&file);
        }
        for &user in users.iter().take(MOST_USERS_LISTED) {
            let chain = std::iter::successors(Some(user), |&node| loader.needed_by(node));
            let own = chain
                .take(MOST_UNNAMED_USERS)
                .take_while(|&node| graph.unit(node) == graph.unit(user));
            let uses_it = |&&used: &&NodeId| graph.linkage_name(used) == graph.linkage_name(import);
            let used =
                graph.code_uses(user).iter().take_while(|_| log.wants_detail()).find(uses_it);
            let line = used.and_then(|&used| graph.source_line_of_use(user, used));
            let user = own.into_iter().find(|&node| graph.label(node).is_some()).unwrap_or(user);
            let note = format!("used by {}", units.place_at(graph, user, line));
            error = error.with_note(note).in_file(&units[graph.unit(user)].name());
        }
        if let Some(more @ 1..) = users.len().checked_sub(MOST_USERS_LISTED) {
            error = error.with_note(format!("and by {more} more"));
        }
        let mark = units[graph.unit(import)].mark(graph.node(import).atom);
        let help = help(mark.ok().flatten().map(|mark| mark.role), options);
        log.report(symbols.with_near_name(error, &name, log).with_help(help));
    }
}

/// What to do about an undefined import, which may come from a mark.
fn help(role: Option<Role>, options: &Options) -> Help {
    let add_it = Help::from("add the input that defines it");
    match role {
        Some(Role::Import) => Help::from("add the library that the header was written from")
            .and("if that has changed, write the header again"),
        Some(_) => Help::from(
            "it is a hook: add a module that exports it (`glslang --no-link`, or `export` in HLSL)",
        ),
        None if options.pipeline => add_it,
        None => add_it.or(LinkOption::ALLOW_PARTIAL_LINKAGE.help("keep it an import with {}")),
    }
}

/// Reports those of the deferred errors whose symbols the optimised code still uses.
pub(crate) fn report_deferred(graph: &Graph, program: &mut Program, log: &mut Log) {
    if program.deferred_errors.is_empty() {
        return;
    }
    let is_live = liveness::mark_live(graph, &liveness::roots(graph, program));
    let used = program.undefined.iter().filter(|&&import| is_live[graph.canon(import)]);
    let used: HashSet<String> = used.filter_map(|&import| Some(graph.linkage(import)?.0)).collect();
    if used.is_empty() && !program.is_whole {
        program.undefined.clear();
    }
    let errors = std::mem::take(&mut program.deferred_errors).into_iter();
    errors
        .filter(|error| error.symbol().is_some_and(|name| used.contains(name)))
        .for_each(|error| log.report(error));
}
