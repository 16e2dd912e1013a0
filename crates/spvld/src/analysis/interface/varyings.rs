//! A stage's inputs and outputs, taken apart into the pieces by which Vulkan matches them.

use foldhash::HashMap;
use spvld_grammar::enums::{BuiltIn, Decoration, StorageClass};

use super::{
    Declared, arrayed,
    data::DataType,
    locations,
    reader::Reader,
    usage::{Touch, Usage},
};
use crate::graph::{Graph, NodeId};

/// More than any device has. A variable's pieces beyond so many locations are left out.
const MOST_LOCATIONS: u32 = 4096;

/// An `Input` or `Output` variable of one entry point.
pub(crate) struct Varying {
    pub declared: Declared,
    /// Its outermost array is over vertices or primitives, and is not part of its pieces.
    pub is_arrayed: bool,
    pub pieces: Vec<Piece>,
    pub touches: Vec<Touch>,
}

/// A variable that is no struct, or a member that is none.
#[derive(Clone)]
pub(crate) struct Piece {
    /// The members that lead to it.
    pub members: Vec<u32>,
    /// Such as `block.colour`.
    pub name: Option<String>,
    pub ty: DataType,
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    pub component: u32,
    /// How many locations it takes.
    pub locations: u32,
    pub rate: Rate,
    /// It has an array over views somewhere, so its type and extent say little.
    pub is_per_view: bool,
}

/// What there is one value for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rate {
    Vertex,
    Patch,
    Primitive,
}

impl Varying {
    /// Those that `entry` lists or uses, in input order.
    pub fn all_of(reader: &mut Reader<'_>, entry: NodeId) -> Vec<Self> {
        let mut touches = Usage::of_entry(reader.graph, entry).by_variable();
        Self::among(reader, entry, &mut touches)
    }

    /// Likewise, where the entry point's touches are known. It takes those of the varyings.
    pub fn among(
        reader: &mut Reader<'_>,
        entry: NodeId,
        touches: &mut HashMap<NodeId, Vec<Touch>>,
    ) -> Vec<Self> {
        let graph = reader.graph;
        let is_varying = |&node: &NodeId| {
            matches!(graph.storage_class(node), StorageClass::Input | StorageClass::Output)
        };
        let variables = graph.interface(entry).chain(touches.keys().copied());
        let mut variables = graph.in_input_order(variables.filter(is_varying));
        variables.dedup();
        let read = |node| Self::of(reader, entry, node, touches.remove(&node).unwrap_or_default());
        variables.into_iter().map(read).collect()
    }

    fn of(reader: &mut Reader<'_>, entry: NodeId, node: NodeId, touches: Vec<Touch>) -> Self {
        let (graph, declared) = (reader.graph, Declared::of(reader.graph, node));
        let is_arrayed = arrayed::is_arrayed(graph, graph.entry_model(entry), node);
        let (ty, data) = match (graph.array_element(declared.data), reader.data_of(node)) {
            (Some(ty), DataType::Array { element, .. }) if is_arrayed => (ty, *element),
            (_, data) => (declared.data, data),
        };
        let mut whole = Piece {
            members: Vec::new(),
            name: reader.name(node),
            ty: data,
            built_in: None,
            location: None,
            component: 0,
            locations: 0,
            rate: Rate::Vertex,
            is_per_view: false,
        };
        graph.decorations(node).for_each(|note| whole.decorate(note.decoration, note.value()));
        // An array of blocks stays in one piece, whose members may say where it is.
        if graph.array_element(ty).is_some() {
            let notes = graph.annotations(graph.element_type(ty));
            let of_first = notes.filter(|note| note.member == Some(0));
            of_first.for_each(|note| whole.decorate(note.decoration, note.value()));
        }
        let mut pieces = Vec::new();
        whole.take_apart(graph, ty, &mut pieces, &mut { MOST_LOCATIONS });
        Self { declared, is_arrayed, pieces, touches }
    }

    pub fn node(&self) -> NodeId {
        self.declared.node
    }

    pub fn is_input(&self) -> bool {
        self.declared.class == StorageClass::Input
    }

    /// Whether it passes by location, and is no built-in nor a block of them.
    pub fn is_located(&self) -> bool {
        !self.pieces.is_empty() && self.pieces.iter().all(|piece| piece.place().is_some())
    }

    /// Whether `touch` may concern the piece.
    pub fn meets(&self, touch: &Touch, piece: &Piece) -> bool {
        touch.path.may_meet(self.is_arrayed.into(), &piece.members)
    }

    pub fn is_read(&self, piece: &Piece) -> bool {
        self.touches.iter().any(|touch| touch.access.reads && self.meets(touch, piece))
    }

    /// Whether an input has an effect. One that is per sample makes the shader run for each.
    pub fn is_needed(&self, graph: &Graph) -> bool {
        !self.touches.is_empty()
            || self.passes_through(graph)
            || arrayed::has_anywhere(graph, self.node(), Decoration::Sample)
    }

    /// A geometry shader hands such an input on to the fragment shader without any code.
    pub fn passes_through(&self, graph: &Graph) -> bool {
        self.is_input() && arrayed::has_anywhere(graph, self.node(), Decoration::PassthroughNV)
    }
}

impl Piece {
    /// Its location and component, unless it is a built-in.
    pub fn place(&self) -> Option<(u32, u32)> {
        self.location.filter(|_| self.built_in.is_none()).map(|at| (at, self.component))
    }

    /// Whether this input's type matches that of an output at its place.
    pub fn takes(&self, output: &Self) -> bool {
        match (&self.ty, &output.ty) {
            _ if self.is_per_view || output.is_per_view => true,
            (
                DataType::Vector { scalar, components },
                DataType::Vector { scalar: own, components: more },
            ) => scalar == own && components <= more,
            (input, output) => input.has_shape_of(output),
        }
    }

    /// Whether both are vectors, and `output` has more components.
    pub fn is_shorter_than(&self, output: &Self) -> bool {
        matches!((&self.ty, &output.ty),
            (DataType::Vector { components, .. }, DataType::Vector { components: more, .. }) if components < more)
    }

    fn decorate(&mut self, decoration: Decoration, value: Option<u32>) {
        match decoration {
            Decoration::BuiltIn => self.built_in = value.map(BuiltIn),
            Decoration::Location => self.location = value,
            Decoration::Component => self.component = value.unwrap_or(0),
            Decoration::Patch => self.rate = Rate::Patch,
            Decoration::PerPrimitiveEXT => self.rate = Rate::Primitive,
            Decoration::PerViewNV => self.is_per_view = true,
            _ => {}
        }
    }

    /// Adds its pieces, and gives the location after the last.
    fn take_apart(
        mut self,
        graph: &Graph,
        ty: NodeId,
        pieces: &mut Vec<Self>,
        left: &mut u32,
    ) -> Option<u32> {
        let DataType::Struct { members, .. } = &mut self.ty else {
            self.locations = locations::count_of(graph, ty, &self.ty);
            let next = self.location.map(|first| first.saturating_add(self.locations));
            *left = left.saturating_sub(self.locations.max(1));
            pieces.push(self);
            return next;
        };
        let (members, mut next) = (std::mem::take(members), self.location);
        let mut notes = HashMap::<u32, Vec<_>>::default();
        for note in graph.annotations(ty) {
            notes.entry(note.member.unwrap_or(u32::MAX)).or_default().push(note);
        }
        for ((number, member), ty) in (0..).zip(members).zip(graph.members(ty)) {
            if *left == 0 {
                break;
            }
            let name = match (&self.name, member.name) {
                (Some(outer), Some(own)) => Some(format!("{outer:.200}.{own}")),
                (Some(outer), None) => Some(format!("{outer:.200}.{number}")),
                (None, own) => own,
            };
            let members = [&self.members[..], &[number]].concat();
            let mut piece =
                Self { members, name, ty: member.ty, location: next, component: 0, ..self };
            for note in notes.get(&number).into_iter().flatten() {
                piece.decorate(note.decoration, note.value());
            }
            next = piece.take_apart(graph, ty, pieces, left);
        }
        next
    }
}
