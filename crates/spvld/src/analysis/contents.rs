//! What a value of each type holds, worked out once for all types.

use spvld_grammar::{
    Op,
    enums::{Decoration, StorageClass},
};

use crate::{
    constants::fold::Folder,
    format::object::AtomKind,
    graph::{DEEPEST_TYPE, Graph, NodeId, Type},
};

/// What counts for an array whose length is not known.
const LEAVES_OF_OPEN_ARRAY: u32 = 1 << 16;

/// A type and all the types inside it. Pointers are not followed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    /// An image, a sampler or an acceleration structure.
    pub has_handle: bool,
    /// A pointer that is no address.
    pub has_pointer: bool,
    /// Anything else that no phi can have, such as a ray query, a runtime array, or a 16-bit number
    /// in a module that may only load and store those.
    pub has_opaque: bool,
    /// A member that is `Volatile` or `Coherent`.
    pub has_volatile: bool,
    /// How many scalars, vectors and other things without parts there are.
    pub leaves: u32,
}

impl Contents {
    /// Whether a phi, a variable and `OpUndef` can have this type.
    pub fn is_data(self) -> bool {
        !self.has_resource() && !self.has_opaque
    }

    /// Whether it holds what a shader may name but not keep in a variable.
    pub fn has_resource(self) -> bool {
        self.has_handle || self.has_pointer
    }

    fn with(self, other: Self) -> Self {
        Self {
            has_handle: self.has_handle || other.has_handle,
            has_pointer: self.has_pointer || other.has_pointer,
            has_opaque: self.has_opaque || other.has_opaque,
            has_volatile: self.has_volatile || other.has_volatile,
            leaves: self.leaves.saturating_add(other.leaves),
        }
    }
}

pub(crate) fn has_volatile_note(graph: &Graph, node: NodeId) -> bool {
    let mut notes = graph.annotations(node);
    notes.any(|note| matches!(note.decoration, Decoration::Volatile | Decoration::Coherent))
}

pub(crate) struct TypeContents {
    /// By node, for structs and arrays.
    known: Vec<Option<Contents>>,
    folder: Folder,
    is_kernel: bool,
}

impl TypeContents {
    pub fn new(graph: &Graph, folder: Folder, is_kernel: bool) -> Self {
        let mut all = Self { known: vec![None; graph.len()], folder, is_kernel };
        graph.of_kind(AtomKind::Type).for_each(|ty| _ = all.learn(graph, ty, DEEPEST_TYPE));
        all
    }

    fn learn(&mut self, graph: &Graph, ty: NodeId, depth: usize) -> Contents {
        if let Some(known) = self.known[ty.index()] {
            return known;
        }
        let contents = match (graph.ty(ty), depth.checked_sub(1)) {
            (Type::Struct, Some(depth)) => {
                let own =
                    Contents { has_volatile: has_volatile_note(graph, ty), ..Contents::default() };
                let members = graph.members(ty).into_iter();
                members.fold(own, |all, member| all.with(self.learn(graph, member, depth)))
            }
            (Type::Array { element, length }, Some(depth)) => {
                let one = self.learn(graph, element, depth);
                let count = graph.part_count(ty).unwrap_or(LEAVES_OF_OPEN_ARRAY);
                let has_opaque = one.has_opaque || length.is_none();
                Contents { leaves: one.leaves.saturating_mul(count), has_opaque, ..one }
            }
            _ => self.of_leaf(graph, ty),
        };
        *self.known[ty.index()].insert(contents)
    }

    fn of_leaf(&self, graph: &Graph, ty: NodeId) -> Contents {
        let plain = Contents { leaves: 1, ..Contents::default() };
        match graph.ty(ty) {
            Type::Pointer { class, .. } => {
                let has_pointer = !self.is_kernel && class != StorageClass::PhysicalStorageBuffer;
                Contents { has_pointer, ..plain }
            }
            Type::Image(_) | Type::SampledImage { .. } => Contents { has_handle: true, ..plain },
            Type::Other
                if matches!(graph.op(ty), Op::TypeSampler | Op::TypeAccelerationStructureKHR) =>
            {
                Contents { has_handle: true, ..plain }
            }
            // Only a malformed module nests types so deeply that a struct or an array comes here.
            Type::Other | Type::Struct | Type::Array { .. } => {
                Contents { has_opaque: true, ..plain }
            }
            own => Contents {
                has_opaque: self.folder.is_storage_only(graph, graph.scalar_type(ty)),
                leaves: if let Type::Matrix { count, .. } = own { count } else { 1 },
                ..plain
            },
        }
    }

    /// A type that was made after this table must be no struct and no array.
    #[inline]
    pub fn of(&self, graph: &Graph, ty: NodeId) -> Contents {
        self.known.get(ty.index()).copied().flatten().unwrap_or_else(|| self.of_leaf(graph, ty))
    }
}
