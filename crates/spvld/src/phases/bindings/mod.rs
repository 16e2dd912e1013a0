//! `--bind` and `--assign-bindings`: moves resources to other bindings.
//!
//! The moves are planned once, on a graph of all the roots, and name atoms. So each stage and each
//! module of a split gets the same ones, before any of its variables are merged.

mod assign;
mod requests;

use spvld_grammar::enums::Decoration;

use crate::{
    Diagnostic, Options, Problem, TargetEnv,
    analysis::{
        calls,
        interface::{
            declarations::Declarations,
            identity::{self, Side},
            reader::Reader,
            resources::{BindingPoint, Resource, ResourceUse},
            usage::Usage,
        },
        marked,
    },
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, Instruction, NodeId, UnitId},
    job::{
        program::{Moves, Program},
        units::Units,
    },
    quirks,
};

/// A variable that needs a descriptor.
struct Holder {
    resource: Resource,
    usage: ResourceUse,
    unit: UnitId,
    /// Where it is now.
    place: Option<BindingPoint>,
    /// `--bind` has put it there.
    is_pinned: bool,
    /// Its compiler numbers the resources of an imported module anew in each importer.
    is_numbered_anew: bool,
    /// The positions of the entry points that use it.
    users: Vec<u32>,
}

struct Planner<'a> {
    graph: &'a Graph,
    units: &'a Units,
    options: &'a Options,
    is_opengl: bool,
    /// Those of the entry points' own modules come first.
    holders: Vec<Holder>,
    /// The units that the link has reached.
    reached: Vec<UnitId>,
}

impl Holder {
    fn side(&self) -> Side<'_> {
        Side { unit: self.unit, resource: &self.resource, usage: &self.usage }
    }

    /// Whether it is the same resource as `other`, if both are on one binding.
    fn is_one_with(&self, other: &Self, declarations: &mut Declarations<'_>) -> Fatal<bool> {
        let [ours, theirs] = [self, other].map(|own| own.resource.declared.descriptor());
        let were_set_apart = self.unit == other.unit && ours != theirs;
        Ok(!were_set_apart
            && identity::compare([self.side(), other.side()], declarations)?.is_one())
    }

    /// Whether it is another module's resource, which it has imported under another number.
    fn is_import_of(&self, other: &Self) -> bool {
        self.is_numbered_anew
            && other.is_numbered_anew
            && self.unit != other.unit
            && calls::meet(&self.users, &other.users)
    }
}

/// `graph` is as `reach` left it.
pub(crate) fn plan(
    graph: &Graph,
    program: &Program,
    units: &Units,
    options: &Options,
    log: &mut Log,
) -> Fatal<Moves> {
    let is_opengl = options.target_env.is_some_and(TargetEnv::is_opengl);
    let holders = holders(graph, program, units, is_opengl)?;
    let reached = program.preambles.iter().map(|&one| graph.unit(one)).collect();
    let declarations = &mut Declarations::new(units);
    let mut planner = Planner { graph, units, options, is_opengl, holders, reached };
    planner.follow_requests(declarations, log)?;
    if options.assign_bindings {
        planner.assign(declarations)?;
    }
    planner.check_requests(declarations, log)?;
    let mut moves = Moves::default();
    for Holder { resource: own @ Resource { declared, .. }, unit, place, .. } in &planner.holders {
        let Some(BindingPoint { set, binding, .. }) = *place else { continue };
        let set = Some(set).filter(|&set| !is_opengl || set != 0 || declared.set.is_some());
        if (set, Some(binding)) != (declared.set, declared.binding) {
            moves.insert((*unit, graph.node(declared.node).atom), (set, binding));
            refuse_described(graph, own, units)?;
        }
    }
    Ok(moves)
}

fn holders(graph: &Graph, program: &Program, units: &Units, is_opengl: bool) -> Fatal<Vec<Holder>> {
    let mut variables = graph.in_input_order(graph.of_kind(AtomKind::Variable));
    variables.retain(|&node| !units[graph.unit(node)].summary.is_kernel());
    variables.sort_by_key(|&node| units[graph.unit(node)].summary.entry_points == 0);
    let (mut reader, mut users) =
        (Reader::new(graph, None), calls::entries_using(graph, program, &variables)?);
    let language =
        |unit| marked::source_language(graph, marked::preamble_of(graph, program, unit)?);
    let mut touches = Usage::new(graph, graph.of_kind(AtomKind::Function)).by_variable();
    let holder = |node: NodeId| {
        let resource = Resource::of(&mut reader, node).filter(|own| own.descriptor.is_some())?;
        Some(Holder {
            unit: graph.unit(node),
            usage: resource.use_by(&touches.remove(&node).unwrap_or_default()),
            place: resource.place(graph, is_opengl),
            is_pinned: false,
            is_numbered_anew: language(graph.unit(node))
                .is_some_and(quirks::slang::numbers_imports_anew),
            users: users.remove(&node).unwrap_or_default(),
            resource,
        })
    };
    Ok(variables.into_iter().filter_map(holder).collect())
}

/// clspv's own description of a module repeats each binding, and the host goes by that.
fn refuse_described(graph: &Graph, moved: &Resource, units: &Units) -> Fatal<()> {
    let unit = graph.unit(moved.declared.node);
    let describes =
        |set| graph.unit(set) == unit && quirks::clspv::is_reflection(&graph.first(set).text());
    match graph.of_kind(AtomKind::ExtImport).any(describes) {
        true => {
            let (name, file) = (moved.quoted_label(), units[unit].name());
            let message =
                format!("{name} in {file} cannot move, because clspv's reflection has its binding");
            Err(Diagnostic::error(Problem::SharedState, message).in_file(&file))
        }
        false => Ok(()),
    }
}

/// Makes those of the moves whose variables are in `graph`.
pub(crate) fn apply(graph: &mut Graph, moves: &Moves) {
    if moves.is_empty() {
        return;
    }
    for variable in graph.of_kind(AtomKind::Variable).collect::<Vec<NodeId>>() {
        let Some(&(set, binding)) = moves.get(&(graph.unit(variable), graph.node(variable).atom))
        else {
            continue;
        };
        graph.edit(variable, |draft| {
            for (decoration, value) in
                [(Decoration::DescriptorSet, set), (Decoration::Binding, Some(binding))]
            {
                draft.notes.retain(|note| !note.is_decoration(decoration));
                draft
                    .notes
                    .extend(value.map(|value| Instruction::decorate(decoration).literal(value)));
            }
        });
    }
}
