//! Types, with their parts as nodes.

use spvld_grammar::{Id, Op, View, enums::StorageClass, view};

use super::{Graph, NodeId};

/// Types nest at most 255 deep in valid SPIR-V. Walks that follow one path stop here.
pub(crate) const DEEPEST_TYPE: usize = 256;

const VENDOR_COMPOSITES: [Op; 3] =
    [Op::TypeCooperativeMatrixNV, Op::TypeVectorIdEXT, Op::TypeNodePayloadArrayAMDX];

/// What a type's node is. Each part is canonical.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Type<'a> {
    Bool,
    Int {
        width: u32,
        is_signed: bool,
    },
    /// Without an encoding, it is IEEE 754's.
    Float {
        width: u32,
        encoding: Option<u32>,
    },
    Vector {
        component: NodeId,
        count: u32,
    },
    Matrix {
        column: NodeId,
        count: u32,
    },
    /// A runtime array has no length.
    Array {
        element: NodeId,
        length: Option<NodeId>,
    },
    /// [`Graph::members`] has its parts.
    Struct,
    /// An untyped pointer has no pointee.
    Pointer {
        class: StorageClass,
        pointee: Option<NodeId>,
    },
    Image(view::TypeImage<'a>),
    SampledImage {
        image: NodeId,
    },
    Other,
}

impl Graph {
    // Inlined without optimisation, it takes so much stack that recursion over deep types overflows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ty(&self, node: NodeId) -> Type<'_> {
        let (first, part) = (self.first(node), |id| self.resolve(id));
        match first.view() {
            View::TypeInt(ty) => Type::Int { width: ty.width, is_signed: ty.signedness != 0 },
            View::TypeFloat(ty) => Type::Float { width: ty.width, encoding: ty.encoding },
            View::TypeVector(ty) => Type::Vector { component: part(ty.component), count: ty.count },
            View::TypeMatrix(ty) => Type::Matrix { column: part(ty.column), count: ty.count },
            View::TypeArray(ty) => {
                Type::Array { element: part(ty.element), length: Some(part(ty.length)) }
            }
            View::TypeRuntimeArray(ty) => Type::Array { element: part(ty.element), length: None },
            View::TypeStruct(_) => Type::Struct,
            View::TypePointer(ty) => {
                Type::Pointer { class: ty.class, pointee: Some(part(ty.pointee)) }
            }
            View::TypeUntypedPointerKHR(ty) => Type::Pointer { class: ty.class, pointee: None },
            View::TypeImage(ty) => Type::Image(ty),
            View::TypeSampledImage(ty) => Type::SampledImage { image: part(ty.image) },
            _ if first.op() == Op::TypeBool => Type::Bool,
            _ => Type::Other,
        }
    }

    /// The storage class of a pointer type.
    pub fn pointer_class(&self, ty: NodeId) -> Option<StorageClass> {
        if let Type::Pointer { class, .. } = self.ty(ty) { Some(class) } else { None }
    }

    /// What a typed pointer points to.
    pub fn pointee(&self, ty: NodeId) -> Option<NodeId> {
        if let Type::Pointer { pointee, .. } = self.ty(ty) { pointee } else { None }
    }

    /// The element of an array, with or without a length.
    #[inline]
    pub fn array_element(&self, ty: NodeId) -> Option<NodeId> {
        matches!(self.op(ty), Op::TypeArray | Op::TypeRuntimeArray).then(|| self.part(ty, 0))?
    }

    /// The length of an array, if it has one that cannot be specialized.
    pub fn array_length(&self, ty: NodeId) -> Option<u64> {
        if let Type::Array { length, .. } = self.ty(ty) { self.integer(length?) } else { None }
    }

    /// The bits of an integer or a float.
    #[inline]
    pub fn width(&self, ty: NodeId) -> Option<u32> {
        matches!(self.op(ty), Op::TypeInt | Op::TypeFloat).then(|| self.size(ty))?
    }

    /// The components of a vector.
    #[inline]
    pub fn lanes(&self, ty: NodeId) -> Option<u32> {
        (self.op(ty) == Op::TypeVector).then(|| self.size(ty))?
    }

    #[inline]
    fn size(&self, ty: NodeId) -> Option<u32> {
        match self.briefs[ty.index()].size {
            0 => self.rare_size(ty),
            size => Some(size.into()),
        }
    }

    #[cold]
    fn rare_size(&self, ty: NodeId) -> Option<u32> {
        match self.ty(ty) {
            Type::Int { width, .. } | Type::Float { width, .. } => Some(width),
            Type::Vector { count, .. } => Some(count),
            _ => None,
        }
    }

    /// The type of the member, element, column or component at `index` of a composite.
    pub fn part(&self, ty: NodeId, index: usize) -> Option<NodeId> {
        let id = match self.first(ty).view() {
            View::TypeStruct(own) => match own.members.get(index) {
                Some(member) => member,
                None => return self.members(ty).get(index).copied(),
            },
            View::TypeArray(ty) => ty.element,
            View::TypeRuntimeArray(ty) => ty.element,
            View::TypeVector(ty) => ty.component,
            View::TypeMatrix(ty) => ty.column,
            View::TypeCooperativeMatrixKHR(ty) => ty.component,
            // The vendors' matrices and vectors also name their component first.
            _ if VENDOR_COMPOSITES.contains(&self.op(ty)) => self.first(ty).first_input(),
            _ => return None,
        };
        Some(self.resolve(id))
    }

    /// How many parts a struct, a vector, a matrix or an array of a fixed length has.
    #[inline]
    pub fn part_count(&self, ty: NodeId) -> Option<u32> {
        match self.op(ty) {
            Op::TypeVector => self.size(ty),
            Op::TypeMatrix | Op::TypeArray | Op::TypeStruct => self.aggregate_count(ty),
            _ => None,
        }
    }

    fn aggregate_count(&self, ty: NodeId) -> Option<u32> {
        match self.ty(ty) {
            Type::Matrix { count, .. } => Some(count),
            Type::Array { .. } => u32::try_from(self.array_length(ty)?).ok(),
            Type::Struct => {
                Some(self.instructions(ty).map(|inst| inst.inputs().len() as u32).sum())
            }
            _ => None,
        }
    }

    /// Whether a module may declare an equal type too: only aggregates and pointers.
    pub fn may_repeat(&self, ty: NodeId) -> bool {
        matches!(
            self.op(ty),
            Op::TypeStruct
                | Op::TypeArray
                | Op::TypeRuntimeArray
                | Op::TypePointer
                | Op::TypeUntypedPointerKHR
                | Op::TypeNodePayloadArrayAMDX
        )
    }

    /// Whether `is_wanted` picks `ty` or a type inside it. A huge type is taken to hold one.
    pub fn any_part(&self, ty: NodeId, is_wanted: impl Fn(NodeId) -> bool) -> bool {
        const MOST_STEPS: usize = 4096;
        let (mut next, mut pending) = (ty, Vec::new());
        for _ in 0..MOST_STEPS {
            match self.ty(next) {
                _ if is_wanted(next) => return true,
                Type::Struct => pending.extend(self.members(next)),
                Type::Array { element, .. } => pending.push(element),
                _ => {}
            }
            let Some(part) = pending.pop() else { return false };
            next = part;
        }
        true
    }

    /// `ty` without any arrays around it.
    pub fn element_type(&self, ty: NodeId) -> NodeId {
        let inward = std::iter::successors(Some(ty), |&ty| self.array_element(ty));
        inward.take(DEEPEST_TYPE).last().unwrap_or(ty)
    }

    /// `ty` without any arrays, matrices and vectors around it.
    #[inline]
    pub fn scalar_type(&self, mut ty: NodeId) -> NodeId {
        for _ in 0..DEEPEST_TYPE {
            let has_parts = matches!(
                self.op(ty),
                Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray
            );
            let Some(part) = has_parts.then(|| self.part(ty, 0)).flatten() else { break };
            ty = part;
        }
        ty
    }

    /// The members of a struct or a composite constant, or the result and parameters of a function type.
    pub fn members(&self, ty: NodeId) -> Vec<NodeId> {
        let inputs =
            self.instructions(ty).flat_map(|inst| inst.end() - inst.inputs().len()..inst.end());
        // In a malformed module, `ty` may be something with literals.
        let node = |at| self.code.is_id(at).then(|| self.resolve(Id(self.code.words[at])));
        inputs.map(|at| node(at).unwrap_or(NodeId::NONE)).collect()
    }
}

/// The type of each id that a function can use.
pub(crate) struct LocalTypes(Vec<Id>);

impl LocalTypes {
    pub fn new(graph: &Graph, function: NodeId) -> Self {
        let mut types = Self(vec![Id::default(); graph.node(function).ids as usize]);
        for inst in graph.instructions(function) {
            if let Some((ty, result)) = inst.result_type().zip(inst.result()) {
                types.set(result, ty);
            }
        }
        types
    }

    pub fn set(&mut self, id: Id, ty: impl Into<Id>) {
        if let Some(own) = self.0.get_mut(id.number() as usize) {
            *own = ty.into();
        }
    }

    pub fn of(&self, graph: &Graph, id: Id) -> NodeId {
        match id.is_local() {
            true => graph.resolve(self.0.get(id.number() as usize).copied().unwrap_or_default()),
            false => graph.type_of(graph.resolve(id)),
        }
    }
}
