//! The locations that a stage variable takes.

use std::ops::Range;

use foldhash::HashMap;
use spvld_grammar::enums::{Decoration, ExecutionModel};

use super::{Declared, arrayed};
use crate::graph::{DEEPEST_TYPE, Graph, NodeId, Type};

/// More than any device has.
const MOST_LOCATIONS: u64 = 4096;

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
        let is_arrayed = arrayed::is_arrayed(graph, model, self.node);
        let ty = graph.array_element(self.data).filter(|_| is_arrayed).unwrap_or(self.data);
        let mut steps_left = MOST_LOCATIONS;
        let mut taken = |ty: NodeId, location: u32, first: u32| {
            let (start, end) =
                (u64::from(location), first.saturating_add(width(graph, graph.element_type(ty))));
            let components = (first..end.min(4)).fold(0, |mask, component| mask | 1 << component);
            Locations { range: start..start + count(graph, ty, 0, &mut steps_left), components }
        };
        if let Some(location) = self.location {
            return vec![taken(ty, location, self.component)];
        }
        let firsts: HashMap<u32, u32> = graph.member_values(ty, Decoration::Component).collect();
        let members = graph.member_values(ty, Decoration::Location).take(MOST_LOCATIONS as usize);
        let of_member = |(member, location): (u32, u32)| {
            let ty = graph.part(ty, member as usize).unwrap_or_default();
            taken(ty, location, firsts.get(&member).copied().unwrap_or(0))
        };
        members.map(of_member).collect()
    }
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
