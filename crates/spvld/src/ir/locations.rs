//! Where each operation stands in the source. A module says so by instructions that hold until the
//! next of their kind, which would not survive moving code about.

use foldhash::HashMap;
use spvld_grammar::{debug_info, view};

use crate::graph::{Graph, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LocationId(u32);

impl LocationId {
    pub const NONE: Self = Self(0);
}

/// The result type and the set of a debug instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DebugSet {
    pub void: NodeId,
    pub import: NodeId,
}

/// A `DebugScope`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DebugScope {
    pub set: DebugSet,
    pub scope: NodeId,
    pub inlined_at: Option<NodeId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    /// The file, line and column of an `OpLine`.
    pub line: Option<(NodeId, u32, u32)>,
    /// The operands of a `DebugLine`: its source, two lines and two columns.
    pub debug_line: Option<(DebugSet, [NodeId; 5])>,
    pub scope: Option<DebugScope>,
}

impl Location {
    /// Takes in an instruction that says where the following ones stand; `false` for any other.
    pub(super) fn follow(&mut self, graph: &Graph, inst: view::ExtInst<'_>) -> bool {
        let set =
            DebugSet { void: graph.resolve(inst.result_type), import: graph.resolve(inst.set) };
        let operand = |index| inst.operands.get(index).map(|id| graph.resolve(id));
        match inst.number {
            debug_info::SCOPE => {
                self.scope =
                    operand(0).map(|scope| DebugScope { set, scope, inlined_at: operand(1) })
            }
            debug_info::NO_SCOPE => self.scope = None,
            debug_info::LINE => {
                self.debug_line =
                    Some((set, std::array::from_fn(|index| operand(index).unwrap_or_default())))
            }
            debug_info::NO_LINE => self.debug_line = None,
            _ => return false,
        }
        true
    }

    /// The number of its line, or 0.
    pub fn line_number(&self, graph: &Graph) -> u32 {
        let from_debug_line = || {
            Some(graph.integer(self.debug_line?.1[debug_info::LINE_SOURCE_AND_NUMBER[1]])? as u32)
        };
        self.line.map(|(_, line, _)| line).or_else(from_debug_line).unwrap_or(0)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Locations {
    all: Vec<Location>,
    ids: HashMap<Location, LocationId>,
}

impl Locations {
    pub fn get(&self, id: LocationId) -> Location {
        id.0.checked_sub(1).map(|index| self.all[index as usize]).unwrap_or_default()
    }

    /// The same line as `id` of `from`, in the file that `map` gives. Debug scopes are not taken.
    #[inline]
    pub(super) fn take(
        &mut self,
        from: &Self,
        id: LocationId,
        map: &mut impl FnMut(NodeId) -> NodeId,
    ) -> LocationId {
        if id == LocationId::NONE {
            return id;
        }
        let line = from.get(id).line.map(|(file, line, column)| (map(file), line, column));
        self.id_of(Location { line, ..Location::default() })
    }

    pub fn id_of(&mut self, location: Location) -> LocationId {
        if location == Location::default() {
            return LocationId::NONE;
        }
        *self.ids.entry(location).or_insert_with(|| {
            self.all.push(location);
            LocationId(self.all.len() as u32)
        })
    }
}
