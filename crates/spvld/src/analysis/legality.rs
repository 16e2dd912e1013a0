//! What an HLSL front end writes, and Vulkan does not allow. DXC and glslang leave it to the passes
//! that run after them.

use foldhash::HashMap;
use spvld_grammar::{
    ExtSet, Id, Inst, Op,
    enums::{Capability, Decoration, ImageOperands, SourceLanguage, StorageClass},
    string, view,
};

use super::{calls, contents::TypeContents, marked};
use crate::{
    format::object::AtomKind,
    graph::{Components, Graph, LocalTypes, NodeId},
    job::program::Program,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    /// A variable holds an image, a sampler or a buffer.
    ResourceInVariable,
    /// A phi or a selection does.
    ChosenResource,
    /// A global variable is a struct of images and samplers.
    StructOfResources,
    /// A load or an access chain has another type than its pointer gives, as an image of another format.
    WrongType,
    /// The offset of a sample or a fetch is no constant.
    VariableOffset,
    /// An interpolation names something other than an input.
    CopiedInput,
    /// A call passes a pointer of another type than its parameter, or a pointer into a variable.
    Argument,
    /// It begins or ends an interlock section, of which there may be only one.
    Interlock,
}

pub(crate) fn is_gather(op: Op) -> bool {
    matches!(
        op,
        Op::ImageGather | Op::ImageDrefGather | Op::ImageSparseGather | Op::ImageSparseDrefGather
    )
}

/// For an image instruction with an `Offset`: where among its `operands` the mask is, and that offset.
#[inline]
pub(crate) fn offset_at(op: Op, operands: &[u32]) -> Option<(usize, usize)> {
    let mask_at = match op {
        Op::ImageSampleImplicitLod
        | Op::ImageSampleExplicitLod
        | Op::ImageFetch
        | Op::ImageRead => 2,
        Op::ImageSparseSampleImplicitLod
        | Op::ImageSparseSampleExplicitLod
        | Op::ImageSparseFetch
        | Op::ImageSparseRead => 2,
        Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod => 3,
        Op::ImageSparseSampleDrefImplicitLod | Op::ImageSparseSampleDrefExplicitLod => 3,
        _ if is_gather(op) => 3,
        _ => return None,
    };
    let has =
        |wanted: ImageOperands| operands.get(mask_at).is_some_and(|mask| mask & wanted.0 != 0);
    let before =
        [ImageOperands::Bias, ImageOperands::Lod, ImageOperands::Grad, ImageOperands::Grad];
    (has(ImageOperands::Offset) && !has(ImageOperands::ConstOffset))
        .then(|| (mask_at, mask_at + 1 + before.into_iter().filter(|&own| has(own)).count()))
}

/// Where among its `operands` an instruction has a pointer that must not lead to a copy.
pub(crate) fn original_at(graph: &Graph, op: Op, operands: &[u32]) -> Option<usize> {
    let is_glsl =
        |set| string::bytes(graph.definition(Id(set)).inputs()).eq(ExtSet::Glsl.name().bytes());
    match (op, operands) {
        (Op::ImageTexelPointer, _) => Some(0),
        (Op::ExtInst, &[set, number, ..])
            if spvld_grammar::glsl::INTERPOLATIONS.contains(&number) && is_glsl(set) =>
        {
            Some(2)
        }
        _ => None,
    }
}

/// Whether `ty` points to an invocation's own memory that holds a resource.
pub(crate) fn is_variable_of_resource(graph: &Graph, contents: &TypeContents, ty: NodeId) -> bool {
    matches!(graph.pointer_class(ty), Some(StorageClass::Function | StorageClass::Private))
        && graph.pointee(ty).is_some_and(|own| contents.of(graph, own).has_resource())
}

pub(crate) fn is_struct_of_resources(graph: &Graph, node: NodeId) -> bool {
    graph.kind(node) == AtomKind::Variable
        && graph.storage_class(node) == StorageClass::UniformConstant
        && graph.op(graph.element_type(graph.data_type(node))) == Op::TypeStruct
        && graph.has_decoration(node, Decoration::DescriptorSet)
}

/// Whether some module says that it was compiled from HLSL.
pub(crate) fn has_hlsl(graph: &Graph, program: &Program) -> bool {
    program
        .preambles
        .iter()
        .any(|&own| marked::source_language(graph, own) == Some(SourceLanguage::HLSL))
}

/// Whether some module was compiled from HLSL, or does not say from what.
pub(crate) fn may_have_hlsl(graph: &Graph, program: &Program) -> bool {
    let is_possible = |&own: &NodeId| {
        marked::source_language(graph, own)
            .is_none_or(|own| matches!(own, SourceLanguage::HLSL | SourceLanguage::Unknown))
    };
    program.preambles.iter().any(is_possible)
}

pub(crate) struct Inspector<'a> {
    pub graph: &'a Graph,
    pub contents: &'a TypeContents,
    /// A capability lets variables hold pointers, or images.
    allows_pointers: bool,
    allows_handles: bool,
}

impl<'a> Inspector<'a> {
    pub fn new(graph: &'a Graph, contents: &'a TypeContents, program: &Program) -> Self {
        let declares = |wanted: &[Capability]| {
            program
                .preambles
                .iter()
                .any(|&one| graph.capabilities(one).any(|own| wanted.contains(&own)))
        };
        let allows_pointers =
            declares(&[Capability::VariablePointers, Capability::VariablePointersStorageBuffer]);
        Self {
            graph,
            contents,
            allows_pointers,
            allows_handles: declares(&[Capability::BindlessTextureNV]),
        }
    }

    fn is_restricted(&self, ty: NodeId) -> bool {
        let contents = self.contents.of(self.graph, ty);
        contents.has_handle && !self.allows_handles || contents.has_pointer && !self.allows_pointers
    }

    fn is_restricted_variable(&self, ty: NodeId) -> bool {
        is_variable_of_resource(self.graph, self.contents, ty)
            && self.graph.pointee(ty).is_some_and(|own| self.is_restricted(own))
    }

    /// The faults of `function`, each with its instruction.
    pub fn faults(&self, function: NodeId) -> Vec<(Fault, Inst<'a>)> {
        let (graph, mut found) = (self.graph, Vec::new());
        let (types, mut is_declared) =
            (LocalTypes::new(graph, function), vec![false; graph.node(function).ids as usize]);
        for inst in graph.instructions(function) {
            let ty = || graph.resolve(inst.result_type().unwrap_or_default());
            let fault = match inst.op() {
                Op::Variable | Op::FunctionParameter => {
                    let own =
                        inst.result().and_then(|id| is_declared.get_mut(id.number() as usize));
                    own.into_iter().for_each(|own| *own = true);
                    None
                }
                Op::Load | Op::Store | Op::AccessChain | Op::InBoundsAccessChain => {
                    let (pointer, pointer_type) =
                        (inst.first_input(), types.of(graph, inst.first_input()));
                    match !pointer.is_local()
                        && is_struct_of_resources(graph, graph.resolve(pointer))
                    {
                        true => Some(Fault::StructOfResources),
                        false if self.is_restricted_variable(pointer_type) => {
                            Some(Fault::ResourceInVariable)
                        }
                        false => match inst.op() {
                            Op::Store => false,
                            Op::Load => graph.pointee(pointer_type).is_some_and(|own| own != ty()),
                            _ => graph.pointer_class(pointer_type) != graph.pointer_class(ty()),
                        }
                        .then_some(Fault::WrongType),
                    }
                }
                Op::CompositeExtract
                    if !self.allows_pointers && self.contents.of(graph, ty()).has_pointer =>
                {
                    Some(Fault::ChosenResource)
                }
                Op::Phi | Op::Select => self.is_restricted(ty()).then_some(Fault::ChosenResource),
                Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {
                    Some(Fault::Interlock)
                }
                Op::FunctionCall if let Some(call) = view::FunctionCall::of(inst) => {
                    let parameters = graph.members(graph.type_of(graph.resolve(call.callee)));
                    let is_wrong = |(argument, &parameter): (Id, &NodeId)| {
                        let is_whole = !argument.is_local()
                            || is_declared.get(argument.number() as usize) == Some(&true);
                        graph.pointer_class(parameter) == Some(StorageClass::Function)
                            && (!is_whole
                                || graph.pointer_class(types.of(graph, argument))
                                    != Some(StorageClass::Function))
                    };
                    call.arguments
                        .iter()
                        .zip(parameters.iter().skip(1))
                        .any(is_wrong)
                        .then_some(Fault::Argument)
                }
                op => match (offset_at(op, inst.inputs()), original_at(graph, op, inst.inputs())) {
                    (Some(_), _) if !is_gather(op) => Some(Fault::VariableOffset),
                    (_, Some(at)) if let Some(&operand) = inst.inputs().get(at) => {
                        let class = graph.pointer_class(types.of(graph, Id(operand)));
                        let fault = if op == Op::ExtInst {
                            Fault::CopiedInput
                        } else {
                            Fault::ResourceInVariable
                        };
                        matches!(class, None | Some(StorageClass::Function | StorageClass::Private))
                            .then_some(fault)
                    }
                    _ => None,
                },
            };
            found.extend(fault.map(|fault| (fault, inst)));
        }
        found
    }
}

/// What legality asks of one function.
#[derive(Clone, Copy, Default)]
struct Need {
    /// Its own code must change.
    is_rewritten: bool,
    is_inlined: bool,
    /// It can only be mended within its entry point, so its callers are inlined too.
    reaches_entry: bool,
}

/// Which functions must be rewritten, and which inlined.
#[derive(Default)]
pub(crate) struct Survey(HashMap<NodeId, Need>);

impl Survey {
    /// `order` has callees before their callers.
    pub fn new(inspector: &Inspector<'_>, order: &Components) -> Self {
        let (graph, mut needs) = (inspector.graph, HashMap::<NodeId, Need>::default());
        let functions =
            || order.nodes().iter().copied().filter(|&own| graph.kind(own) == AtomKind::Function);
        for function in functions() {
            let mut signature = graph.members(graph.type_of(function)).into_iter();
            let returns_resource = signature.next().is_some_and(|ty| inspector.is_restricted(ty));
            let is_inlined =
                returns_resource || signature.any(|ty| inspector.is_restricted_variable(ty));
            let mut need = Need { is_rewritten: is_inlined, is_inlined, reaches_entry: false };
            for (fault, inst) in inspector.faults(function) {
                need.is_rewritten = true;
                match (fault, view::FunctionCall::of(inst)) {
                    (_, Some(call)) => {
                        needs.entry(graph.resolve(call.callee)).or_default().is_inlined = true
                    }
                    (Fault::ResourceInVariable, _) => {
                        need.reaches_entry |= !inst.first_input().is_local()
                    }
                    (Fault::ChosenResource | Fault::StructOfResources | Fault::WrongType, _) => {}
                    _ => need.reaches_entry = true,
                }
            }
            need.reaches_entry |= calls::successors(graph, function)
                .any(|own| needs.get(&own).is_some_and(|own| own.reaches_entry));
            if need.is_rewritten || need.reaches_entry {
                needs.insert(
                    function,
                    Need { is_inlined: is_inlined || need.reaches_entry, ..need },
                );
            }
        }
        // A pointer that an inlined function hands on may turn out to be of any kind.
        for function in functions().rev() {
            if needs.get(&function).is_some_and(|own| own.is_inlined) {
                let parameters: Vec<Id> =
                    graph.parameters(function).map(|own| own.result).collect();
                let calls = graph.instructions(function).filter_map(view::FunctionCall::of);
                for call in
                    calls.filter(|call| call.arguments.iter().any(|own| parameters.contains(&own)))
                {
                    needs.entry(graph.resolve(call.callee)).or_default().is_inlined = true;
                }
            }
        }
        Self(needs)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn must_inline(&self, function: NodeId) -> bool {
        self.0.get(&function).is_some_and(|own| own.is_inlined)
    }

    /// Whether the function cannot stay as it is.
    pub fn must_rewrite(&self, graph: &Graph, function: NodeId) -> bool {
        self.0.contains_key(&function)
            || calls::successors(graph, function).any(|own| self.must_inline(own))
    }
}
