//! A `WorkgroupSize` constant overrides the size of every entry point in its module. It keeps that
//! decoration only if it is the size of them all. Otherwise each gets its own as a mode.

use spvld_grammar::{
    Id, Op, Version,
    enums::{BuiltIn, Decoration, ExecutionMode, ExecutionModel},
};

use super::{
    about_entry,
    modes::{self, Value},
};
use crate::{
    Diagnostic, Help, LinkOption, Problem, TargetEnv, Warning,
    analysis::stages::Stages,
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, Instruction, NodeId, Topics},
    job::Job,
};

fn is_size(graph: &Graph, node: NodeId) -> bool {
    graph.kind(node) == AtomKind::Constant && graph.built_in(node) == Some(BuiltIn::WorkgroupSize)
}

/// The constant of the entry point's own module.
fn size_constant(graph: &Graph, entry: NodeId) -> Option<NodeId> {
    graph.kept(entry).find(|&node| is_size(graph, node))
}

/// Gives the version that the result needs.
pub(super) fn confine_sizes(
    graph: &mut Graph,
    entries: &[NodeId],
    job: Job<'_>,
    log: &mut Log,
) -> Version {
    let mut version = job.target.version;
    let mut sizes: Vec<NodeId> = graph
        .with_notes_on(AtomKind::Constant, Topics::OTHER_DECORATIONS)
        .filter(|&node| is_size(graph, node))
        .collect();
    if sizes.is_empty() {
        return version;
    }
    let has_workgroups =
        |model| model == ExecutionModel::Kernel || Stages::WORKGROUPS.contains(model);
    let sized = entries.iter().filter(|&&entry| has_workgroups(graph.entry_model(entry)));
    let sized: Vec<(NodeId, Option<NodeId>)> =
        sized.map(|&entry| (entry, size_constant(graph, entry))).collect();
    let common = sized
        .first()
        .and_then(|&(_, size)| size)
        .filter(|&size| sized.iter().all(|&(_, own)| own == Some(size)));
    sizes.retain(|&size| Some(size) != common);
    for (entry, size) in sized.into_iter().filter(|_| common.is_none()) {
        let Some(size) = size else { continue };
        let Some(mode) = as_mode(graph, size, job) else {
            log.report(cannot_confine(graph, entry, job));
            continue;
        };
        if mode.op() == Op::ExecutionModeId {
            version = version.max(Version::V1_2);
        }
        let mut draft = graph.draft(entry);
        draft.notes.retain(|note| match note.kept() {
            Some(kept) => graph.resolve(kept) != size,
            None => note.mode().is_none_or(|mode| !modes::SIZES.contains(&mode)),
        });
        draft.notes.push(mode);
        graph.replace(entry, &draft);
    }
    for size in sizes {
        graph.remove_notes(size, |note| note.decoration() == Some(Decoration::BuiltIn));
    }
    version
}

fn as_mode(graph: &Graph, size: NodeId, job: Job<'_>) -> Option<Instruction> {
    let parts = <[NodeId; 3]>::try_from(graph.constituents(size)?).ok()?;
    if let [Some(x), Some(y), Some(z)] = parts.map(|part| graph.integer(part)) {
        return Some(
            modes::plain(ExecutionMode::LocalSize).literals(&[x, y, z].map(|value| value as u32)),
        );
    }
    let is_allowed = job
        .options
        .target_env
        .map_or(job.target.version == Version::V1_6, TargetEnv::has_local_size_id);
    let mode = Instruction::new(Op::ExecutionModeId)
        .id(NodeId::NONE)
        .literal(ExecutionMode::LocalSizeId.0);
    is_allowed.then(|| mode.ids(parts.map(Id::from)))
}

fn cannot_confine(graph: &Graph, entry: NodeId, job: Job<'_>) -> Diagnostic {
    let place = job.place(graph, entry);
    let message = format!(
        "{place} has a specialized WorkgroupSize, which would override the other entry points' sizes"
    );
    let help =
        LinkOption::TARGET_ENV.help("{} makes it a LocalSizeId mode").with_value("vulkan1.3");
    about_entry(Diagnostic::error(Problem::ExecutionMode, message), graph, job, entry)
        .with_help(help.and(Help::to_split("{} keeps the entry points apart")))
}

/// `LocalSize 1 1 1`, as in GLSL, unless the entry point has a size from `notes` or a constant.
pub(super) fn default_size(
    graph: &Graph,
    entry: NodeId,
    notes: &[Instruction],
) -> Option<Instruction> {
    let has_size = modes::find(notes, modes::SIZES).is_some()
        || modes::find(notes, &[ExecutionMode::TileShadingRateQCOM]).is_some()
        || size_constant(graph, entry).is_some();
    (!has_size).then(|| modes::plain(ExecutionMode::LocalSize).literals(&[1; 3]))
}

/// Reports an entry point whose size is not the one that a library's code counts on.
pub(super) fn check_required(
    graph: &Graph,
    entry: NodeId,
    notes: &mut Vec<Instruction>,
    required: &Instruction,
    job: Job<'_>,
    log: &mut Log,
) {
    if !Stages::WORKGROUPS.contains(graph.entry_model(entry)) {
        return;
    }
    let own = match size_constant(graph, entry) {
        Some(constant) => as_mode(graph, constant, job),
        None if let Some(own) = modes::find(notes, modes::SIZES) => Some(own.clone()),
        None => return notes.push(required.clone()),
    };
    if own.as_ref().map(|own| modes::values(graph, own)) != Some(modes::values(graph, required)) {
        let (place, required) = (job.place(graph, entry), modes::text(graph, required));
        let own = own.map_or("a specialized size".into(), |own| modes::text(graph, &own));
        let message = format!(
            "{place} has {own}, but calls a library that counts on the workgroup size {required}"
        );
        let error = Diagnostic::refuse(Warning::WorkgroupSize, message)
            .with_help("declare the same size in both");
        log.report(about_entry(error, graph, job, entry));
    }
}

/// Derivatives take groups of four invocations.
pub(super) fn check_derivative_group(
    graph: &Graph,
    entry: NodeId,
    notes: &[Instruction],
    job: Job<'_>,
    log: &mut Log,
) {
    let size = match size_constant(graph, entry) {
        Some(constant) => as_mode(graph, constant, job),
        None => modes::find(notes, modes::SIZES).cloned(),
    };
    let size = size.map(|size| modes::values(graph, &size)).unwrap_or_default();
    let (Some(group), &[Value::Number(x), Value::Number(y), Value::Number(z)]) =
        (modes::find(notes, modes::DERIVATIVE_GROUPS), &size[..])
    else {
        return;
    };
    let (fits, rule) = if group.mode() == Some(ExecutionMode::DerivativeGroupQuadsKHR) {
        (x % 2 == 0 && y % 2 == 0, "an even width and height")
    } else {
        (x.wrapping_mul(y).wrapping_mul(z) % 4 == 0, "a multiple of 4 invocations")
    };
    if !fits {
        let (place, group) = (job.place(graph, entry), modes::text(graph, group));
        let message = format!(
            "{place} has LocalSize {x} {y} {z}, but its code needs {group}, which takes {rule}"
        );
        let error = Diagnostic::error(Problem::ExecutionMode, message);
        log.report(about_entry(error, graph, job, entry));
    }
}
