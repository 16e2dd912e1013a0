//! What a header's [mark](crate::quirks::mark) records of a definition. Writing a header and
//! checking one must agree on it.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Op, enums::SourceLanguage, string, view};

use crate::{
    graph::{Graph, NodeId, Topics, UnitId},
    job::program::Program,
    quirks::{
        glslang,
        mark::{MemberNames, digest},
    },
};

/// No more members than these go into a digest.
const MOST_MEMBERS: usize = 1024;

/// What to add to an error about a declaration that came from a header.
pub(crate) const STALE_HELP: &str = "the header is stale: write it again with `spvld inspect --header`, and compile its users again";

/// Which of glslang's overloads a function is, from its `OpName`.
pub(crate) fn overload(name: &str) -> Option<u32> {
    glslang::parameters(name).map(digest)
}

/// The name of each parameter of a function, or an empty one.
pub(crate) fn parameter_names(graph: &Graph, function: NodeId) -> Vec<String> {
    let names = graph.notes_on(function, Topics::NAMES).filter_map(view::Name::of);
    let names: HashMap<Id, &[u32]> = names.map(|note| (note.target, note.name)).collect();
    let name = |id| names.get(&id).map(|name| string::decode(name)).unwrap_or_default();
    graph.parameters(function).map(|parameter| name(parameter.result)).collect()
}

/// The name of each member of a struct, or an empty one.
pub(crate) fn member_names(graph: &Graph, ty: NodeId) -> Vec<String> {
    let mut names = vec![String::new(); graph.members(ty).len()];
    for note in graph.notes_on(ty, Topics::NAMES).filter_map(view::MemberName::of) {
        if let Some(name) = names.get_mut(note.member as usize) {
            *name = string::decode(note.name);
        }
    }
    names
}

/// Those of the structs in a parameter or result of type `ty`, if it has any and they have names.
pub(crate) fn member_digests(graph: &Graph, ty: NodeId) -> Option<MemberNames> {
    let (mut names, mut pending, mut seen) = (Vec::new(), vec![ty], HashSet::default());
    while let Some(ty) = pending.pop().filter(|_| names.len() < MOST_MEMBERS) {
        let ty = graph.element_type(graph.pointee(ty).unwrap_or(ty));
        if graph.op(ty) == Op::TypeStruct && seen.insert(ty) {
            names.extend(member_names(graph, ty));
            pending.extend(graph.members(ty));
        }
    }
    let in_order = digest(&names.join(","));
    names.sort_unstable();
    let in_any_order = digest(&names.join(","));
    names.iter().any(|name| !name.is_empty()).then_some(MemberNames { in_any_order, in_order })
}

/// The language that a module says it was compiled from.
pub(crate) fn source_language(graph: &Graph, preamble: NodeId) -> Option<SourceLanguage> {
    graph.notes(preamble).find_map(view::Source::of).map(|source| source.language)
}

/// The preamble of a unit that the link has reached.
pub(crate) fn preamble_of(graph: &Graph, program: &Program, unit: UnitId) -> Option<NodeId> {
    let at = program.preambles.binary_search_by_key(&unit, |&own| graph.unit(own)).ok()?;
    Some(program.preambles[at])
}

/// Whether all of a unit was compiled from GLSL.
pub(crate) fn is_glsl(graph: &Graph, program: &Program, unit: UnitId) -> bool {
    let notes = preamble_of(graph, program, unit).into_iter().flat_map(|own| graph.notes(own));
    let sources = notes.filter_map(view::Source::of);
    let is_glsl =
        sources.map(|own| matches!(own.language, SourceLanguage::GLSL | SourceLanguage::ESSL));
    is_glsl.min().unwrap_or(false)
}
