//! Writes a block: a table of templates, and each module as templates and what fills their holes.

use spvld_bundle::format::{Kind, form};

use crate::bytes::{self, Bytes};
use crate::coded::{Coded, Operand};
use crate::templates::{Numbers, Table};

pub struct Block {
    pub packed: Vec<u8>,
    pub unpacked_size: usize,
}

/// A part of a module's instructions, with provisional numbers.
enum Symbol {
    Template { number: u32, is_code: bool },
    Filling(Operand),
}

enum Stored<'a> {
    Verbatim(&'a [u8]),
    Coded { symbols: Vec<Symbol>, numbering: Vec<u8> },
}

pub fn write<'a>(modules: impl Iterator<Item = &'a [u8]>) -> Block {
    let mut table = Table::new();
    let store = |bytes| match Coded::new(bytes) {
        Some(coded) => {
            Stored::Coded { symbols: symbols(&coded, &mut table), numbering: coded.numbering() }
        }
        None => Stored::Verbatim(bytes),
    };
    let modules: Vec<_> = modules.map(store).collect();
    let numbers = table.numbers();

    let [mut head, mut instructions, mut numberings] = <[Bytes; 3]>::default();
    table.write_counts(&mut head);
    for module in &modules {
        let start = instructions.0.len();
        match module {
            Stored::Verbatim(bytes) => instructions.0.extend_from_slice(bytes),
            Stored::Coded { symbols, .. } => write_symbols(symbols, &numbers, &mut instructions),
        }
        head.count(instructions.0.len() - start);
    }
    for module in &modules {
        let start = numberings.0.len();
        match module {
            Stored::Verbatim(_) => numberings.number(form::VERBATIM),
            Stored::Coded { numbering, .. } => numberings.0.extend_from_slice(numbering),
        }
        head.count(numberings.0.len() - start);
    }
    table.write_templates(&numbers, &mut head);
    let parts = [&*head.0, &instructions.0, &numberings.0];
    Block { packed: bytes::pack(&parts), unpacked_size: parts.iter().map(|part| part.len()).sum() }
}

fn symbols(coded: &Coded, table: &mut Table) -> Vec<Symbol> {
    let definitions = coded.parsed.definitions.iter().zip(&coded.keys);
    let slots: Vec<_> = definitions
        .map(|(definition, &key)| if definition.is_global { table.global(key) } else { 0 })
        .collect();
    let in_block = |operand: Operand| match operand.kind {
        Kind::Global | Kind::DefineGlobal => {
            Operand { value: slots[operand.value as usize], ..operand }
        }
        _ => operand,
    };
    let mut symbols = Vec::new();
    for inst in coded.instructions() {
        let operands = || inst.operands.iter().copied().map(in_block).zip(inst.is_fixed);
        let fixed =
            operands().map(|(operand, &is_fixed)| if is_fixed { operand } else { Operand::HOLE });
        let number = table.template(inst.op, fixed, inst.is_code);
        symbols.push(Symbol::Template { number, is_code: inst.is_code });
        for (operand, _) in operands().filter(|(_, is_fixed)| !**is_fixed) {
            table.count(operand);
            symbols.push(Symbol::Filling(operand));
        }
    }
    symbols
}

fn write_symbols(symbols: &[Symbol], numbers: &Numbers, out: &mut Bytes) {
    let mut next = 0;
    for symbol in symbols {
        match *symbol {
            Symbol::Template { number, is_code } => {
                let number = numbers.templates[number as usize];
                // Code must be spelled alike in every module, so that zstd finds it again.
                out.template(if number == next && !is_code { 0 } else { number + 1 });
                next = number + 1;
            }
            Symbol::Filling(operand) if operand.is_global() => {
                out.operand(operand.kind, numbers.globals[operand.value as usize]);
            }
            Symbol::Filling(Operand { kind, value }) => out.operand(kind, value),
        }
    }
}
