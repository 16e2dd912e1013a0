//! The locations that a stage variable takes.

use std::ops::Range;

use foldhash::HashMap;
use spvld_grammar::enums::{Decoration, ExecutionModel};

use super::{Declared, arrayed, data::DataType};
use crate::graph::{DEEPEST_TYPE, Graph, NodeId, Type};

/// More than any device has.
const MOST_LOCATIONS: u64 = 4096;

const MOST_MEMBERS: usize = 256;

/// The same components of a run of locations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Locations {
    pub range: Range<u64>,
    /// One bit for each of the four.
    pub components: u8,
}

impl Declared {
    /// Those that it takes in a stage: as a whole, or else member by member.
    pub fn locations(&self, graph: &Graph, model: ExecutionModel) -> Vec<Locations> {
        if let Some(location) = self.location.filter(|_| !self.is_stage_variable()) {
            let start = u64::from(location);
            return vec![Locations {
                range: start..start + leaves(graph, self.data, &mut MOST_LOCATIONS.clone()),
                components: 0b1111,
            }];
        }
        let is_arrayed = arrayed::is_arrayed(graph, model, self.node);
        let ty = graph.array_element(self.data).filter(|_| is_arrayed).unwrap_or(self.data);
        let mut steps_left = MOST_LOCATIONS;
        let mut all = Vec::new();
        let mut take = |ty: NodeId, location: u32, first: u32| {
            let (start, width) = (u64::from(location), width(graph, graph.element_type(ty)));
            let end = start + count(graph, ty, 0, &mut steps_left);
            let mask = |taken: Range<u32>| taken.fold(0, |mask, component| mask | 1 << component);
            match width {
                ..=4 => all.push(Locations {
                    range: start..end,
                    components: mask(first..first.saturating_add(width).min(4)),
                }),
                // A vector of three 64-bit components leaves half of its second location free.
                _ => all.extend((start..end).map(|at| {
                    let taken = if (at - start) % 2 == 0 { 4 } else { (width - 4).min(4) };
                    Locations { range: at..at + 1, components: mask(0..taken) }
                })),
            }
        };
        if let Some(location) = self.location {
            take(ty, location, self.component);
            return all;
        }
        let firsts: HashMap<u32, u32> = graph.member_values(ty, Decoration::Component).collect();
        for (member, location) in graph.member_values(ty, Decoration::Location).take(MOST_MEMBERS) {
            let ty = graph.part(ty, member as usize).unwrap_or_default();
            take(ty, location, firsts.get(&member).copied().unwrap_or(0));
        }
        all
    }
}

/// How many locations a type takes, while the lengths of its arrays are those of `data`.
pub(super) fn count_of(graph: &Graph, ty: NodeId, data: &DataType) -> u32 {
    let count = match (graph.array_element(ty), data) {
        (Some(ty), DataType::Array { element, length: Some(length), .. }) => {
            length.value.saturating_mul(count_of(graph, ty, element).into())
        }
        _ => count(graph, ty, 0, &mut MOST_LOCATIONS.clone()),
    };
    count.min(MOST_LOCATIONS) as u32
}

/// In 32-bit components.
fn width(graph: &Graph, ty: NodeId) -> u32 {
    let words = graph.width(graph.scalar_type(ty)).unwrap_or(32).div_ceil(32);
    match graph.ty(ty) {
        Type::Int { .. } | Type::Float { .. } => words,
        Type::Vector { count, .. } => words.saturating_mul(count),
        _ => 4,
    }
}

fn count(graph: &Graph, ty: NodeId, depth: usize, steps_left: &mut u64) -> u64 {
    if depth > DEEPEST_TYPE || *steps_left == 0 {
        return 1;
    }
    *steps_left -= 1;
    let mut of = |ty| count(graph, ty, depth + 1, steps_left);
    let count = match graph.ty(ty) {
        Type::Array { element, length: Some(_) } => {
            of(element).saturating_mul(graph.array_length(ty).unwrap_or(1))
        }
        Type::Matrix { column, count } => of(column) * u64::from(count),
        Type::Struct => {
            (0..MOST_LOCATIONS as usize).map_while(|member| graph.part(ty, member)).map(of).sum()
        }
        _ => width(graph, ty).div_ceil(4).into(),
    };
    count.min(MOST_LOCATIONS)
}

/// An OpenGL uniform, or a tile image, takes one location for each scalar, vector, matrix or image.
fn leaves(graph: &Graph, ty: NodeId, steps_left: &mut u64) -> u64 {
    *steps_left = steps_left.saturating_sub(16);
    let count = match graph.ty(ty) {
        _ if *steps_left == 0 => 1,
        Type::Array { element, .. } => {
            leaves(graph, element, steps_left).saturating_mul(graph.array_length(ty).unwrap_or(1))
        }
        Type::Struct => {
            graph.members(ty).into_iter().map(|member| leaves(graph, member, steps_left)).sum()
        }
        _ => 1,
    };
    count.min(MOST_LOCATIONS)
}
