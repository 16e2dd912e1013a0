//! A program of many OpenCL modules, for measuring how the cost of a link grows.
//!
//! Each module exports its functions and imports as many from the next. All share 20 struct types,
//! and each adds 10 of its own. The one kernel reaches every function, so no code can be dropped.

use std::collections::HashMap;

use spvld_grammar::enums::{
    AddressingModel, Capability, Decoration, ExecutionModel, LinkageType, MemoryModel, StorageClass,
};
use spvld_grammar::{MAGIC, Op, Version, string};

const FUNCTIONS: u32 = 50;
/// Arithmetic instructions in a function.
const STEPS: u32 = 40;

#[derive(Clone, Copy)]
enum Section {
    Head,
    Names,
    Decorations,
    Types,
    Code,
}

#[derive(Default)]
struct Writer {
    last_id: u32,
    sections: [Vec<u32>; 5],
    constants: HashMap<u32, u32>,
    uint: u32,
}

/// Module `index` of `count`. The first has the kernel.
pub fn module(index: u32, count: u32) -> Vec<u8> {
    let mut out = Writer::default();
    for capability in [Capability::Addresses, Capability::Linkage, Capability::Kernel] {
        out.put(Section::Head, Op::Capability, &[capability.0]);
    }
    let models = [AddressingModel::Physical64.0, MemoryModel::OpenCL.0];
    out.put(Section::Head, Op::MemoryModel, &models);
    let void = out.define(Section::Types, Op::TypeVoid, &[]);
    let uint = out.define(Section::Types, Op::TypeInt, &[32, 0]);
    out.uint = uint;
    let signature = out.define(Section::Types, Op::TypeFunction, &[uint, uint]);
    let lengths = (1..=20).chain(100 + 10 * index..110 + 10 * index);
    let locals: Vec<_> = lengths.map(|length| out.pointer_to_struct(length)).collect();
    let field = out.pointer(StorageClass::Function, uint);

    let imported = if index + 1 < count { FUNCTIONS } else { 0 };
    let imports: Vec<_> = (0..imported).map(|at| out.import(signature, index + 1, at)).collect();
    let mut exports = Vec::new();
    for at in 0..FUNCTIONS {
        let function = out.compute(Op::Function, &[0, signature]);
        out.symbol(function, index, at, LinkageType::Export);
        let (local, callee) = (locals[at as usize % locals.len()], imports.get(at as usize));
        out.body(local, field, 1_000_000 + index * FUNCTIONS + at, callee.copied());
        exports.push(function);
    }
    if index == 0 {
        out.kernel(void, &exports);
    }
    let header = [MAGIC, Version::V1_0.word(), 0, out.last_id + 1, 0];
    header.into_iter().chain(out.sections.concat()).flat_map(u32::to_le_bytes).collect()
}

fn text(text: &str) -> Vec<u32> {
    let mut words = Vec::new();
    string::encode(text.as_bytes(), &mut words);
    words
}

impl Writer {
    fn put(&mut self, section: Section, op: Op, operands: &[u32]) {
        let words = &mut self.sections[section as usize];
        words.push((operands.len() as u32 + 1) << 16 | u32::from(op.0));
        words.extend(operands);
    }

    fn define(&mut self, section: Section, op: Op, operands: &[u32]) -> u32 {
        self.last_id += 1;
        self.put(section, op, &[&[self.last_id], operands].concat());
        self.last_id
    }

    fn value(&mut self, section: Section, op: Op, of_type: u32, operands: &[u32]) -> u32 {
        self.last_id += 1;
        self.put(section, op, &[&[of_type, self.last_id], operands].concat());
        self.last_id
    }

    /// An instruction of a function, with a `uint` result.
    fn compute(&mut self, op: Op, operands: &[u32]) -> u32 {
        self.value(Section::Code, op, self.uint, operands)
    }

    fn constant(&mut self, number: u32) -> u32 {
        if let Some(&known) = self.constants.get(&number) {
            return known;
        }
        let constant = self.value(Section::Types, Op::Constant, self.uint, &[number]);
        self.constants.insert(number, constant);
        constant
    }

    fn pointer(&mut self, class: StorageClass, pointee: u32) -> u32 {
        self.define(Section::Types, Op::TypePointer, &[class.0, pointee])
    }

    fn pointer_to_struct(&mut self, array_length: u32) -> u32 {
        let length = self.constant(array_length);
        let array = self.define(Section::Types, Op::TypeArray, &[self.uint, length]);
        let structure = self.define(Section::Types, Op::TypeStruct, &[self.uint, array]);
        self.pointer(StorageClass::Function, structure)
    }

    fn symbol(&mut self, function: u32, module: u32, at: u32, linkage: LinkageType) {
        let name = text(&format!("unit{module}_function{at}"));
        self.put(Section::Names, Op::Name, &[&[function], &name[..]].concat());
        let operands = [&[function, Decoration::LinkageAttributes.0], &name[..], &[linkage.0]];
        self.put(Section::Decorations, Op::Decorate, &operands.concat());
    }

    fn import(&mut self, signature: u32, module: u32, at: u32) -> u32 {
        let function = self.compute(Op::Function, &[0, signature]);
        self.compute(Op::FunctionParameter, &[]);
        self.put(Section::Code, Op::FunctionEnd, &[]);
        self.symbol(function, module, at, LinkageType::Import);
        function
    }

    fn body(&mut self, local_type: u32, field_type: u32, seed: u32, callee: Option<u32>) {
        let parameter = self.compute(Op::FunctionParameter, &[]);
        self.define(Section::Code, Op::Label, &[]);
        let local =
            self.value(Section::Code, Op::Variable, local_type, &[StorageClass::Function.0]);
        let zero = self.constant(0);
        let field = self.value(Section::Code, Op::InBoundsAccessChain, field_type, &[local, zero]);
        self.put(Section::Code, Op::Store, &[field, parameter]);
        let mut x = self.compute(Op::Load, &[field]);
        let operations = [Op::IAdd, Op::IMul, Op::BitwiseXor].into_iter().cycle();
        for (step, op) in (0..STEPS).zip(operations) {
            let operand = self.constant(if step == 0 { seed } else { step });
            x = self.compute(op, &[x, operand]);
        }
        let x = callee.map_or(x, |callee| self.compute(Op::FunctionCall, &[callee, x]));
        self.put(Section::Code, Op::ReturnValue, &[x]);
        self.put(Section::Code, Op::FunctionEnd, &[]);
    }

    fn kernel(&mut self, void: u32, callees: &[u32]) {
        let pointer = self.pointer(StorageClass::CrossWorkgroup, self.uint);
        let signature = self.define(Section::Types, Op::TypeFunction, &[void, pointer]);
        let kernel = self.value(Section::Code, Op::Function, void, &[0, signature]);
        let entry_point = [&[ExecutionModel::Kernel.0, kernel], &text("main")[..]].concat();
        self.put(Section::Head, Op::EntryPoint, &entry_point);
        let buffer = self.value(Section::Code, Op::FunctionParameter, pointer, &[]);
        self.define(Section::Code, Op::Label, &[]);
        let first = self.compute(Op::Load, &[buffer]);
        let x =
            callees.iter().fold(first, |x, &callee| self.compute(Op::FunctionCall, &[callee, x]));
        self.put(Section::Code, Op::Store, &[buffer, x]);
        self.put(Section::Code, Op::Return, &[]);
        self.put(Section::Code, Op::FunctionEnd, &[]);
    }
}

#[cfg(test)]
mod tests {
    /// Figures from different days can be compared only while the program stays the same.
    #[test]
    fn the_program_does_not_change() {
        let modules: Vec<u8> = (0..3).flat_map(|index| super::module(index, 3)).collect();
        assert_eq!(xxhash_rust::xxh3::xxh3_64(&modules), 0x5d55230bee82aaa5);
    }
}
