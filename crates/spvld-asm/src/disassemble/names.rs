//! Readable names for ids, chosen as `spirv-dis` chooses them.
//!
//! The first instruction that suggests a name for an id decides: an `OpName`, a `BuiltIn`
//! decoration, or the declaration of a type or constant. Other ids go by their numbers.

use std::rc::Rc;

use foldhash::HashMap;
use spvld_grammar::{
    Op,
    enums::{AccessQualifier, BuiltIn, Decoration, FPEncoding, StorageClass},
    string,
};

use super::reader::{self, Instruction};

/// A type's name holds the names of its parts, and so could double with each level. A long name
/// would also be repeated at each use. Past this length, an id goes by its number.
const LONGEST_NAME: usize = 512;

#[derive(Default)]
pub(super) struct Names {
    by_id: HashMap<u32, Rc<str>>,
    /// Each name in use, and the suffix to try next when it is suggested again.
    taken: HashMap<Rc<str>, u32>,
}

impl Names {
    /// The names up to the first instruction that cannot be read.
    pub fn of(module: &[u32]) -> Self {
        let mut names = Self::default();
        let _ = reader::read(module, |instruction| {
            match (names.suggestion(instruction), instruction.result()) {
                (Some(name), result) if name.len() <= LONGEST_NAME => {
                    names.assign(result.unwrap_or(instruction.words[1]), || sanitize(&name));
                }
                (_, Some(id)) => names.assign(id, || id.to_string()),
                (_, None) => {}
            }
        });
        names
    }

    pub fn get(&mut self, id: u32) -> &str {
        // Even an id that nothing defines must not share its name.
        self.assign(id, || id.to_string());
        &self.by_id[&id]
    }

    fn assign(&mut self, id: u32, stem: impl FnOnce() -> String) {
        self.by_id.entry(id).or_insert_with(|| {
            let stem: Rc<str> = stem().into();
            let mut name = stem.clone();
            while self.taken.contains_key(&name) {
                let suffix = self.taken.entry(stem.clone()).or_default();
                name = format!("{stem}_{suffix}").into();
                *suffix += 1;
            }
            self.taken.insert(name.clone(), 0);
            name
        });
    }

    /// A name for the instruction's result or, if it has none, for its target.
    fn suggestion(&self, instruction: &Instruction) -> Option<String> {
        let name = |id: u32| self.by_id.get(&id).map_or_else(|| id.to_string(), |n| n.to_string());
        let (&first, rest) = instruction.words[1..].split_first()?;
        Some(match (instruction.op(), rest) {
            (Op::Name, text) => string::decode(text),
            (Op::Decorate, &[decoration, value]) if decoration == Decoration::BuiltIn.0 => {
                built_in(BuiltIn(value))?
            }
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeInt, &[width, signedness]) => integer(width, signedness != 0),
            (Op::TypeFloat, &[width]) => float(width),
            (Op::TypeFloat, &[width, encoding]) => {
                encoded_float(FPEncoding(encoding)).map_or_else(|| float(width), String::from)
            }
            (Op::TypeVector, &[part, count]) => format!("v{count}{}", name(part)),
            (Op::TypeMatrix, &[column, count]) => format!("mat{count}{}", name(column)),
            (Op::TypeArray, &[part, length]) => format!("_arr_{}_{}", name(part), name(length)),
            (Op::TypeRuntimeArray, &[part]) => format!("_runtimearr_{}", name(part)),
            (Op::TypeNodePayloadArrayAMDX, &[part]) => format!("_payloadarr_{}", name(part)),
            (Op::TypePointer, &[class, to]) => format!("_ptr_{}_{}", StorageClass(class), name(to)),
            (Op::TypeUntypedPointerKHR, &[class]) => format!("_ptr_{}", StorageClass(class)),
            (Op::TypePipe, &[access]) => format!("Pipe{}", AccessQualifier(access)),
            (Op::TypeOpaque, text) => format!("Opaque_{}", sanitize(&string::decode(text))),
            (Op::TypeStruct, _) => format!("_struct_{first}"),
            (
                Op::TypeEvent
                | Op::TypeDeviceEvent
                | Op::TypeReserveId
                | Op::TypeQueue
                | Op::TypePipeStorage
                | Op::TypeNamedBarrier,
                _,
            ) => instruction.item.name().strip_prefix("OpType")?.into(),
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::Constant, [_, value @ ..]) => {
                format!("{}_{}", name(first), instruction.typed_literal(value)?.replace('-', "n"))
            }
            _ => return None,
        })
    }
}

fn sanitize(name: &str) -> String {
    let keep = |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' };
    if name.is_empty() { "_".into() } else { name.bytes().map(keep).collect() }
}

fn integer(width: u32, signed: bool) -> String {
    let stem = match width {
        8 => "char",
        16 => "short",
        32 => "int",
        64 => "long",
        _ => return format!("{}{width}", if signed { 'i' } else { 'u' }),
    };
    if signed { stem.into() } else { format!("u{stem}") }
}

fn float(width: u32) -> String {
    match width {
        16 => "half".into(),
        32 => "float".into(),
        64 => "double".into(),
        _ => format!("fp{width}"),
    }
}

fn encoded_float(encoding: FPEncoding) -> Option<&'static str> {
    Some(match encoding {
        FPEncoding::BFloat16KHR => "bfloat16",
        FPEncoding::Float8E4M3EXT => "fp8e4m3",
        FPEncoding::Float8E5M2EXT => "fp8e5m2",
        FPEncoding::Float6E2M3EXT => "fp6e2m3",
        FPEncoding::Float6E3M2EXT => "fp6e3m2",
        FPEncoding::Float4E2M1EXT => "fp4e2m1",
        FPEncoding::Float8UnsignedE8M0EXT => "fp8e8m0",
        FPEncoding::MXInt8EXT => "mxint8",
        _ => return None,
    })
}

/// The built-ins of SPIR-V 1.0 have names, in GLSL's spelling if they came from there.
fn built_in(value: BuiltIn) -> Option<String> {
    let within = |first, last| (first..=last).contains(&value);
    if within(BuiltIn::Position, BuiltIn::LocalInvocationIndex)
        || within(BuiltIn::VertexIndex, BuiltIn::InstanceIndex)
        || value == BuiltIn::BaseInstance
    {
        Some(format!("gl_{value}").replace("Id", "ID").replace("Workgroup", "WorkGroup"))
    } else if within(BuiltIn::WorkDim, BuiltIn::SubgroupLocalInvocationId) {
        Some(value.to_string())
    } else {
        within(BuiltIn::SubgroupEqMask, BuiltIn::SubgroupLtMask).then(|| format!("{value}KHR"))
    }
}
