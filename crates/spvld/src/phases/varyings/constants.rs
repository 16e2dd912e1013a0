//! Moves a constant output into the stage that reads it.
//!
//! An output's scalar is constant if every store to it stores one value. Where no store runs, the
//! input is undefined, and that value is as good as any.

use foldhash::HashMap;
use spvld_grammar::{Op, enums::Decoration};

use super::Stage;
use crate::{
    analysis::interface::{
        arrayed,
        usage::{Form, Touch},
        varyings::{Piece, Varying},
    },
    graph::{Graph, Instruction, NodeId},
};

/// A varying with more is left alone.
const MOST_SCALARS: usize = 256;
/// The most vertices or primitives of an input that is loaded whole.
const LONGEST_ARRAY: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Unwritten,
    Bits(u64),
    Varying,
}

/// The scalars of a varying's type, each with the indices that lead to it.
struct Scalars(Vec<(Vec<u32>, Value)>);

/// Says whether any code has changed.
pub(crate) fn move_constants(producer: Stage<'_>, mut consumer: Stage<'_>) -> bool {
    let mut written = HashMap::default();
    for output in producer.varyings().iter().filter(|own| !own.is_input() && own.is_located()) {
        let Some(mut scalars) = Scalars::of(producer.graph, output) else { continue };
        scalars.store_all(producer.graph, output);
        for piece in output.pieces.iter().filter(|piece| !piece.is_per_view) {
            let values: Vec<Value> = scalars.in_piece(piece).map(|value| *value).collect();
            written.insert((piece.place(), piece.rate), values);
        }
    }
    let mut loads = Vec::new();
    for input in consumer.varyings().iter().filter(|own| own.is_input() && own.is_located()) {
        // Such an input makes the shader run for each sample.
        let is_per_sample = arrayed::has_anywhere(consumer.graph, input.node(), Decoration::Sample);
        let Some(mut scalars) = Scalars::of(consumer.graph, input).filter(|_| !is_per_sample)
        else {
            continue;
        };
        for piece in input.pieces.iter().filter(|piece| !piece.is_per_view) {
            let values = written.get(&(piece.place(), piece.rate)).into_iter().flatten();
            scalars.in_piece(piece).zip(values).for_each(|(own, value)| *own = *value);
        }
        for load in &input.touches {
            let copy = scalars.replacement(consumer.graph, input, load);
            loads.extend(copy.map(|copy| (*load, Some(copy))));
        }
    }
    let has_changed = !loads.is_empty();
    consumer.rewrite(loads);
    has_changed
}

/// Its type without the array over vertices or primitives.
fn own_type(graph: &Graph, varying: &Varying) -> NodeId {
    let data = varying.declared.data;
    graph.array_element(data).filter(|_| varying.is_arrayed).unwrap_or(data)
}

impl Scalars {
    fn of(graph: &Graph, varying: &Varying) -> Option<Self> {
        let (mut found, mut pending) = (Vec::new(), vec![(Vec::new(), own_type(graph, varying))]);
        for _ in 0..4 * MOST_SCALARS {
            let Some((path, ty)) = pending.pop() else { return Some(Self(found)) };
            match graph.width(ty) {
                // A module may store narrower numbers without being able to have constants of them.
                Some(..32) => found.push((path, Value::Varying)),
                Some(_) => found.push((path, Value::Unwritten)),
                None => {
                    let count =
                        graph.part_count(ty).filter(|&count| count as usize <= MOST_SCALARS)?;
                    for index in (0..count).rev() {
                        pending.push((
                            [&path[..], &[index]].concat(),
                            graph.part(ty, index as usize)?,
                        ));
                    }
                }
            }
        }
        None
    }

    fn in_piece(&mut self, piece: &Piece) -> impl Iterator<Item = &mut Value> {
        self.0
            .iter_mut()
            .filter(|(path, _)| path.starts_with(&piece.members))
            .map(|(_, value)| value)
    }

    fn store_all(&mut self, graph: &mut Graph, output: &Varying) {
        let outer = usize::from(output.is_arrayed);
        if let Some(initializer) = graph.initializer(output.node()) {
            self.store(graph, &[], Some(initializer).filter(|_| !output.is_arrayed));
        }
        for touch in output.touches.iter().filter(|touch| touch.access.writes) {
            let indices = touch.path.indices().get(outer..);
            let constant = match (touch.form, indices) {
                (Form::Store(value), Some(_)) if touch.path.is_whole() && !value.is_local() => {
                    Some(graph.resolve(value))
                }
                _ => None,
            };
            self.store(graph, indices.unwrap_or_default(), constant);
        }
    }

    /// Without a constant, anything may be stored. An unknown index stands for each.
    fn store(&mut self, graph: &mut Graph, indices: &[Option<u32>], constant: Option<NodeId>) {
        for (path, value) in &mut self.0 {
            if indices
                .iter()
                .zip(&*path)
                .any(|(index, own)| index.is_some_and(|index| index != *own))
            {
                continue;
            }
            let mut inward = path.iter().skip(indices.len());
            let part = constant.and_then(|whole| {
                inward.try_fold(whole, |node, &index| graph.constant_part(node, index))
            });
            *value = match (*value, part.and_then(|part| graph.bits(part.into()))) {
                (Value::Unwritten, Some(bits)) => Value::Bits(bits),
                (Value::Bits(old), Some(bits)) if old == bits => Value::Bits(bits),
                _ => Value::Varying,
            };
        }
    }

    /// A copy of a constant that gives what the load does.
    fn replacement(&self, graph: &mut Graph, input: &Varying, load: &Touch) -> Option<Instruction> {
        let Form::Load { result_type, result } = load.form else { return None };
        let indices = load.path.indices().get(usize::from(input.is_arrayed)..);
        let path: Vec<u32> = indices.unwrap_or_default().iter().copied().collect::<Option<_>>()?;
        let loaded =
            self.0.iter().filter(|(own, _)| own.starts_with(&path)).map(|(_, value)| *value);
        let is_constant = loaded.clone().all(|value| value != Value::Varying)
            && loaded.clone().any(|value| value != Value::Unwritten);
        if !is_constant || !load.path.is_whole() {
            return None;
        }
        let mut bits = loaded.map(|value| if let Value::Bits(bits) = value { bits } else { 0 });
        let ty =
            path.iter().try_fold(own_type(graph, input), |ty, &at| graph.part(ty, at as usize))?;
        let mut constant = constant(graph, ty, &mut bits)?;
        if indices.is_none() {
            let array = input.declared.data;
            let length = graph.part_count(array).filter(|&length| length <= LONGEST_ARRAY)?;
            constant = graph.composite_constant(array, &vec![constant.0; length as usize]);
        }
        if graph.type_of(constant) != graph.resolve(result_type) {
            return None;
        }
        Some(Instruction::new(Op::CopyObject).ids([result_type, result, constant.into()]))
    }
}

fn constant(graph: &mut Graph, ty: NodeId, bits: &mut dyn Iterator<Item = u64>) -> Option<NodeId> {
    if graph.width(ty).is_some() {
        return Some(graph.scalar_constant(ty, bits.next()?));
    }
    let count = graph.part_count(ty)? as usize;
    let part = |index| Some(constant(graph, graph.part(ty, index)?, bits)?.0);
    let parts: Vec<u32> = (0..count).map(part).collect::<Option<_>>()?;
    Some(graph.composite_constant(ty, &parts))
}
