//! Removes the inputs that a stage does not use, and the outputs that the next does not read.
//!
//! Vulkan wants an output for every input that is declared, so the two go together.

use foldhash::{HashMap, HashSet};
use spvld_grammar::enums::{Decoration, ExecutionMode};

use super::Stage;
use crate::{
    analysis::interface::{
        arrayed,
        usage::Touch,
        varyings::{Piece, Varying},
    },
    graph::{Instruction, NodeId},
};

/// Marks the outputs that the stage reads back, before the optimiser forwards their values.
pub(crate) fn keep_read_back(stage: Stage<'_>) {
    let is_read_back =
        |own: &Varying| !own.is_input() && own.touches.iter().any(|touch| touch.access.reads);
    let outputs = stage.varyings().into_iter().filter(is_read_back);
    let notes: Vec<Instruction> = outputs.map(|own| Instruction::keep(own.node())).collect();
    stage.graph.edit(stage.entry, |draft| draft.notes.extend(notes));
}

fn is_unused_input(stage: &Stage<'_>, varying: &Varying) -> bool {
    varying.is_input() && varying.is_located() && !varying.is_needed(stage.graph)
}

pub(crate) fn drop_unused_inputs(mut stage: Stage<'_>) {
    let unused = stage.varyings().into_iter().filter(|own| is_unused_input(&stage, own));
    let unused: Vec<NodeId> = unused.map(|own| own.node()).collect();
    stage.unlist(&unused);
}

/// Only those unused inputs that would make the pipeline invalid.
pub(crate) fn drop_unmatched_inputs(producer: &Stage<'_>, mut consumer: Stage<'_>) {
    let mut outputs = producer.varyings();
    outputs.retain(|own| !own.is_input() || own.passes_through(producer.graph));
    let pieces = outputs.iter().flat_map(|own| &own.pieces);
    let outputs: HashMap<_, _> = pieces.map(|piece| ((piece.place(), piece.rate), piece)).collect();
    let is_matched = |piece: &Piece| {
        outputs
            .get(&(piece.place(), piece.rate))
            .is_some_and(|own| piece.takes(own) && !piece.is_shorter_than(own))
    };
    let is_unmatched =
        |own: &Varying| is_unused_input(&consumer, own) && !own.pieces.iter().all(is_matched);
    let unmatched: Vec<NodeId> =
        consumer.varyings().into_iter().filter(is_unmatched).map(|own| own.node()).collect();
    consumer.unlist(&unmatched);
}

/// Says whether any code has gone. A block of which the next stage reads a part stays whole, and
/// loses the stores to its other members.
pub(crate) fn drop_unread_outputs(mut producer: Stage<'_>, consumer: &Stage<'_>) -> bool {
    let (mut declared, mut read) = (HashSet::default(), HashSet::default());
    for input in consumer.varyings().iter().filter(|own| own.is_input()) {
        let passes_through = input.passes_through(consumer.graph);
        for piece in &input.pieces {
            declared.insert((piece.place(), piece.rate));
            read.extend(
                (passes_through || input.is_read(piece)).then_some((piece.place(), piece.rate)),
            );
        }
    }
    let (graph, entry) = (&*producer.graph, producer.entry);
    let kept: HashSet<NodeId> = graph.kept(entry).collect();
    let may_go = |own: &Varying| {
        let is_captured = graph.has_mode(entry, ExecutionMode::Xfb)
            && arrayed::has_anywhere(graph, own.node(), Decoration::Offset);
        !own.is_input()
            && own.is_located()
            && !is_captured
            && !kept.contains(&own.node())
            && own.pieces.iter().all(|piece| !piece.is_per_view)
            && own.touches.iter().all(Touch::can_be_dropped)
    };
    let (mut stores, mut unwanted) = (Vec::new(), Vec::new());
    for output in producer.varyings().into_iter().filter(may_go) {
        let is_in = |set: &HashSet<_>, piece: &Piece| set.contains(&(piece.place(), piece.rate));
        let wanted: Vec<&Piece> = output.pieces.iter().filter(|own| is_in(&read, own)).collect();
        let is_dead = |touch: &&Touch| {
            touch.access.writes && !wanted.iter().any(|piece| output.meets(touch, piece))
        };
        stores.extend(output.touches.iter().filter(is_dead).map(|&store| (store, None)));
        unwanted.extend(
            (!output.pieces.iter().any(|own| is_in(&declared, own))).then(|| output.node()),
        );
    }
    let has_changed = !stores.is_empty();
    producer.rewrite(stores);
    producer.unlist(&unwanted);
    has_changed
}
