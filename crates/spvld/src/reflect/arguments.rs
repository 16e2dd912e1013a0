//! The arguments of a kernel.

use foldhash::HashMap;
use spvld_grammar::enums::{
    AccessQualifier, AddressingModel, Decoration, FunctionParameterAttribute as Attribute,
    StorageClass,
};
use spvld_grammar::{Id, Op};

use super::{Access, Argument, ArgumentKind};
use crate::{
    analysis::interface::reader::Reader,
    graph::{Graph, NodeId, Type},
};

/// A type that is nested deeper gets no size.
const DEEPEST: usize = 64;

/// The size and the alignment of a type in OpenCL C.
#[derive(Clone, Copy)]
struct Layout {
    size: u64,
    alignment: u64,
}

pub(super) struct Arguments {
    pointer_size: u64,
    layouts: HashMap<NodeId, Option<Layout>>,
}

impl Arguments {
    pub fn new(addressing: AddressingModel) -> Self {
        let pointer_size = if addressing == AddressingModel::Physical32 { 4 } else { 8 };
        Self { pointer_size, layouts: HashMap::default() }
    }

    pub fn of(&mut self, reader: &mut Reader<'_>, function: NodeId) -> Vec<Argument> {
        let graph = reader.graph;
        let mut attributes = HashMap::<Id, Vec<Attribute>>::default();
        for note in graph.annotations(function) {
            if note.decoration == Decoration::FuncParamAttr {
                attributes.entry(note.target).or_default().extend(note.value().map(Attribute));
            }
        }
        let mut names = reader.parameter_names(function).into_iter();
        let arguments = graph.parameters(function).map(|parameter| {
            let has =
                |wanted| attributes.get(&parameter.result).is_some_and(|all| all.contains(&wanted));
            // A struct is passed as a pointer to a copy, which the host never sees.
            let declared = graph.resolve(parameter.result_type);
            let copied = graph.pointee(declared).filter(|_| has(Attribute::ByVal));
            let (ty, written) = match copied {
                Some(ty) => (ty, ty),
                None => (declared, graph.named_by(parameter.result_type)),
            };
            let kind = if copied.is_some() { ArgumentKind::Value } else { kind(graph, ty) };
            let layout = (kind == ArgumentKind::Value).then(|| self.layout(graph, ty, 0)).flatten();
            Argument {
                name: names.next().flatten(),
                kind,
                ty: reader.type_as_written(ty, written),
                size: layout.map(|layout| layout.size),
                declared_access: access(graph, ty, kind, has),
            }
        });
        arguments.collect()
    }

    fn layout(&mut self, graph: &Graph, ty: NodeId, depth: usize) -> Option<Layout> {
        if let Some(&known) = self.layouts.get(&ty) {
            return known;
        }
        let layout = (depth < DEEPEST).then(|| self.work_out(graph, ty, depth + 1)).flatten();
        *self.layouts.entry(ty).or_insert(layout)
    }

    fn work_out(&mut self, graph: &Graph, ty: NodeId, depth: usize) -> Option<Layout> {
        let plain = |size| Some(Layout { size, alignment: size });
        match graph.ty(ty) {
            Type::Int { width, .. } | Type::Float { width, .. } => {
                plain(u64::from(width.div_ceil(8)))
            }
            Type::Pointer { .. } => plain(self.pointer_size),
            // Three components take the room of four.
            Type::Vector { component, count } => {
                let count = count.checked_next_power_of_two()?;
                plain(self.layout(graph, component, depth)?.size.checked_mul(count.into())?)
            }
            Type::Array { element, .. } => {
                let element = self.layout(graph, element, depth)?;
                Some(Layout { size: element.size.checked_mul(graph.array_length(ty)?)?, ..element })
            }
            Type::Struct => {
                let is_packed = graph.has_decoration(ty, Decoration::CPacked);
                let (mut size, mut alignment) = (0_u64, 1);
                for member in graph.members(ty) {
                    let member = self.layout(graph, member, depth)?;
                    let own = if is_packed { 1 } else { member.alignment };
                    size = size.checked_next_multiple_of(own)?.checked_add(member.size)?;
                    alignment = alignment.max(own);
                }
                Some(Layout { size: size.checked_next_multiple_of(alignment)?, alignment })
            }
            _ => None,
        }
    }
}

fn kind(graph: &Graph, ty: NodeId) -> ArgumentKind {
    use StorageClass as Class;
    match graph.ty(ty) {
        Type::Pointer { class, .. } => match class {
            Class::CrossWorkgroup | Class::DeviceOnlyINTEL | Class::HostOnlyINTEL => {
                ArgumentKind::Global
            }
            Class::UniformConstant => ArgumentKind::Constant,
            Class::Workgroup => ArgumentKind::Local,
            _ => ArgumentKind::Other,
        },
        Type::Image(_) => ArgumentKind::Image,
        Type::Other if graph.op(ty) == Op::TypeSampler => ArgumentKind::Sampler,
        Type::Other | Type::SampledImage { .. } => ArgumentKind::Other,
        _ => ArgumentKind::Value,
    }
}

fn access(
    graph: &Graph,
    ty: NodeId,
    kind: ArgumentKind,
    has: impl Fn(Attribute) -> bool,
) -> Access {
    match (kind, graph.ty(ty)) {
        (_, Type::Image(image)) => match image.access.map(AccessQualifier) {
            Some(AccessQualifier::ReadOnly) => Access::READ,
            Some(AccessQualifier::WriteOnly) => Access::WRITE,
            _ => Access::ANY,
        },
        (ArgumentKind::Value | ArgumentKind::Sampler | ArgumentKind::Constant, _) => Access::READ,
        _ if has(Attribute::NoReadWrite) => Access::NONE,
        _ if has(Attribute::NoWrite) => Access::READ,
        _ => Access::ANY,
    }
}
