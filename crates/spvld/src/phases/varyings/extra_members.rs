//! Cuts from an input block the last members, if the stage before has no output for them and
//! nothing reads them. Vulkan wants an output for every member that is declared.

use foldhash::HashSet;
use spvld_grammar::{Id, Op, view};

use super::Stage;
use crate::{
    analysis::interface::{
        block,
        usage::Touch,
        varyings::{Piece, Varying},
    },
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, Instruction, NodeId},
    job::Job,
    rewrite::retype::Retyper,
};

pub(crate) fn drop_extra_members(
    producer: &Stage<'_>,
    consumer: Stage<'_>,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let outputs = producer.varyings();
    let pieces = outputs.iter().filter(|own| !own.is_input()).flat_map(|own| &own.pieces);
    let written: HashSet<_> = pieces.map(Piece::place).collect();
    let mut retyper = Retyper::new(job);
    for input in consumer.varyings().iter().filter(|own| own.is_input() && own.is_located()) {
        let graph = &mut *consumer.graph;
        let Some(count) = members_to_keep(input, &written).filter(|_| !input.passes_through(graph))
        else {
            continue;
        };
        let (node, unit) = (input.node(), graph.unit(input.node()));
        let mut data = first_members(graph, input.declared.block(graph), count);
        if input.is_arrayed {
            let mut array = graph.draft(input.declared.data);
            array.edit_first(|first| first.set(view::TypeArray::element, data));
            data = graph.intern(AtomKind::Type, unit, &array);
        }
        let pointer = graph.pointer_to(unit, input.declared.class, data);
        retyper.change(graph, node, pointer, Vec::new());
    }
    retyper.finish(consumer.graph, Vec::new(), log)
}

/// How many members stay, if that is some and not all.
fn members_to_keep(input: &Varying, written: &HashSet<Option<(u32, u32)>>) -> Option<u32> {
    let is_named = |piece: &Piece| {
        // A pointer to the whole block only leads on to its members.
        let is_deep = |touch: &&Touch| {
            touch.access.reads || touch.path.indices().len() > usize::from(input.is_arrayed)
        };
        input.touches.iter().filter(is_deep).any(|touch| input.meets(touch, piece))
    };
    let needed =
        input.pieces.iter().rfind(|own| written.contains(&own.place()) || is_named(own))?;
    let (&last_needed, &last) = (needed.members.first()?, input.pieces.last()?.members.first()?);
    (last_needed < last).then_some(last_needed + 1)
}

fn first_members(graph: &mut Graph, ty: NodeId, count: u32) -> NodeId {
    let members = graph.members(ty).into_iter().take(count as usize).map(Id::from);
    let mut draft = graph.draft(ty);
    draft.code = vec![Instruction::new(Op::TypeStruct).id(Id::OWN).ids(members)];
    draft.notes.retain(|note| block::member_of(note.inst()).is_none_or(|member| member < count));
    graph.intern_copy(ty, &draft)
}
