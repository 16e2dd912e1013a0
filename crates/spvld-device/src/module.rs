//! Reads from a module what one entry point asks of a device and of a dispatch.

use std::collections::{BTreeSet, HashMap, HashSet};

use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass,
};

use crate::dispatch::{BufferKind, Descriptor};
use crate::{Api, Error};

const HEADER_WORDS: usize = 5;

pub(crate) struct Module {
    /// Major and minor.
    pub version: (u8, u8),
    /// As numbers, since the module may be newer than the `spirv` crate.
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
    pub addressing: Option<AddressingModel>,
    /// The entry point's execution modes, with their literals.
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
    /// What the entry point's call graph uses. Other resources need no binding.
    pub resources: Vec<Resource>,
    /// Whether each of the entry point's parameters can take a buffer.
    pub buffer_parameters: Vec<bool>,
}

pub(crate) enum Resource {
    Buffer(Descriptor),
    PushConstants,
    /// An image, a sampler, an acceleration structure or an array of descriptors.
    Other {
        set: u32,
        binding: u32,
    },
}

impl Module {
    pub fn read(words: &[u32], entry: &str, api: Api) -> Result<Self, Error> {
        let instructions = instructions(words)?;
        let function = entry_function(&instructions, entry, api)?;
        let index = Index::new(&instructions);
        let [_, major, minor, _] = words[1].to_be_bytes();
        let mut module = Module {
            version: (major, minor),
            capabilities: Vec::new(),
            extensions: Vec::new(),
            addressing: None,
            modes: Vec::new(),
            resources: index.reach(function).iter().filter_map(|&id| index.resource(id)).collect(),
            buffer_parameters: index.buffer_parameters(function),
        };
        for &instruction in &instructions {
            match instruction {
                (Op::Capability, &[capability]) => module.capabilities.push(capability),
                (Op::Extension, name) => module.extensions.push(string(name)),
                (Op::MemoryModel, &[model, _]) => {
                    module.addressing = AddressingModel::from_u32(model);
                }
                (Op::ExecutionMode, [target, mode, literals @ ..]) if *target == function => {
                    let mode = ExecutionMode::from_u32(*mode);
                    module.modes.extend(mode.map(|mode| (mode, literals.to_vec())));
                }
                _ => {}
            }
        }
        Ok(module)
    }

    pub fn declares(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }
}

/// An opcode and its operands.
type Instruction<'a> = (Op, &'a [u32]);

/// Leaves out unknown opcodes, which are the driver's to judge.
fn instructions(words: &[u32]) -> Result<Vec<Instruction<'_>>, Error> {
    if words.len() < HEADER_WORDS || words[0] != spirv::MAGIC_NUMBER {
        return Err(Error::Invalid("the module is not SPIR-V in the host's byte order".into()));
    }
    let (mut instructions, mut at) = (Vec::new(), HEADER_WORDS);
    while let Some(first) = words.get(at) {
        let end = at + (first >> 16) as usize;
        let operands = words.get(at + 1..end).ok_or_else(|| {
            Error::Invalid(format!("the instruction at word {at} has a wrong word count"))
        })?;
        instructions.extend(Op::from_u32(first & 0xffff).map(|op| (op, operands)));
        at = end;
    }
    Ok(instructions)
}

fn string(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}

fn entry_function(instructions: &[Instruction], entry: &str, api: Api) -> Result<u32, Error> {
    let wanted = match api {
        Api::Vulkan => ExecutionModel::GLCompute,
        Api::OpenCl => ExecutionModel::Kernel,
    };
    let mut error = Error::Invalid(format!("the module has no entry point {entry:?}"));
    for instruction in instructions {
        if let (Op::EntryPoint, [model, function, name @ ..]) = instruction
            && string(name) == entry
        {
            if *model == wanted as u32 {
                return Ok(*function);
            }
            error = Error::Unsupported(format!(
                "{api} runs {wanted:?} entry points, and {entry:?} is not one"
            ));
        }
    }
    Err(error)
}

#[derive(Default)]
struct Index<'a> {
    /// Variables, pointer types and struct types, by result id.
    globals: HashMap<u32, Instruction<'a>>,
    bodies: HashMap<u32, &'a [Instruction<'a>]>,
    /// The first literal of a decoration, or 0, by target and decoration.
    decorations: HashMap<(u32, u32), u32>,
}

impl<'a> Index<'a> {
    fn new(instructions: &'a [Instruction<'a>]) -> Self {
        let mut index = Index::default();
        for body in instructions.chunk_by(|_, next| next.0 != Op::Function) {
            if let (Op::Function, &[_, id, ..]) = body[0] {
                index.bodies.insert(id, body);
            }
        }
        for &instruction in instructions.iter().take_while(|(op, _)| *op != Op::Function) {
            match instruction {
                (Op::Variable | Op::UntypedVariableKHR, &[_, id, ..])
                | (Op::TypePointer | Op::TypeUntypedPointerKHR | Op::TypeStruct, &[id, ..]) => {
                    index.globals.insert(id, instruction);
                }
                (Op::Decorate, &[target, decoration, ref literals @ ..]) => {
                    index.decorations.insert((target, decoration), *literals.first().unwrap_or(&0));
                }
                (Op::GroupDecorate, &[group, ref targets @ ..]) => {
                    for kind in
                        [Decoration::DescriptorSet, Decoration::Binding, Decoration::BufferBlock]
                    {
                        if let Some(value) = index.decoration(group, kind) {
                            let each = targets.iter().map(|&target| ((target, kind as u32), value));
                            index.decorations.extend(each);
                        }
                    }
                }
                _ => {}
            }
        }
        index
    }

    fn decoration(&self, target: u32, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(target, decoration as u32)).copied()
    }

    fn body(&self, function: u32) -> &'a [Instruction<'a>] {
        self.bodies.get(&function).copied().unwrap_or_default()
    }

    /// The ids that may be pointers in `function` and in everything that it calls.
    fn reach(&self, function: u32) -> BTreeSet<u32> {
        let (mut pointers, mut seen) = (BTreeSet::new(), HashSet::from([function]));
        let mut work = vec![function];
        while let Some(function) = work.pop() {
            for &(op, operands) in self.body(function) {
                if let (Op::FunctionCall, &[_, _, callee, ..]) = (op, operands)
                    && seen.insert(callee)
                {
                    work.push(callee);
                }
                pointers.extend(operands.iter().take(leading_ids(op)));
            }
        }
        pointers
    }

    fn resource(&self, id: u32) -> Option<Resource> {
        let (class, data) = match *self.globals.get(&id)? {
            (Op::Variable, &[pointer, _, class, ..]) => {
                (class, *self.globals.get(&pointer)?.1.get(2)?)
            }
            (Op::UntypedVariableKHR, &[_, _, class, data, ..]) => (class, data),
            _ => return None,
        };
        let class = StorageClass::from_u32(class)?;
        if class == StorageClass::PushConstant {
            return Some(Resource::PushConstants);
        }
        let binding = self.decoration(id, Decoration::Binding)?;
        let set = self.decoration(id, Decoration::DescriptorSet).unwrap_or(0);
        if !matches!(self.globals.get(&data), Some((Op::TypeStruct, _))) {
            return Some(Resource::Other { set, binding });
        }
        let is_storage = class == StorageClass::StorageBuffer
            || self.decoration(data, Decoration::BufferBlock).is_some();
        let kind = if is_storage { BufferKind::Storage } else { BufferKind::Uniform };
        Some(Resource::Buffer(Descriptor { set, binding, kind }))
    }

    fn buffer_parameters(&self, function: u32) -> Vec<bool> {
        let takes_buffer = |ty: &u32| match self.globals.get(ty) {
            Some((Op::TypePointer | Op::TypeUntypedPointerKHR, [_, class, ..])) => matches!(
                StorageClass::from_u32(*class),
                Some(StorageClass::CrossWorkgroup | StorageClass::UniformConstant)
            ),
            _ => false,
        };
        let parameters = self.body(function).iter().filter(|(op, _)| *op == Op::FunctionParameter);
        parameters.map(|(_, operands)| operands.first().is_some_and(takes_buffer)).collect()
    }
}

/// For an instruction that can name a resource variable, how many operands come before any literal
/// that could be mistaken for one.
fn leading_ids(op: Op) -> usize {
    match op {
        Op::Store | Op::CopyMemory | Op::CopyMemorySized | Op::CooperativeMatrixStoreKHR => 2,
        Op::Load | Op::ArrayLength | Op::CooperativeMatrixLoadKHR => 3,
        Op::UntypedArrayLengthKHR => 4,
        Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::PtrAccessChain
        | Op::UntypedAccessChainKHR
        | Op::UntypedInBoundsAccessChainKHR
        | Op::UntypedPtrAccessChainKHR
        | Op::ImageTexelPointer
        | Op::CopyObject
        | Op::FunctionCall
        | Op::Select
        | Op::Phi => usize::MAX,
        _ => 0,
    }
}
