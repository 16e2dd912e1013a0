//! Works out, for each opcode, where its ids lie when that is the same for every instruction.

use crate::model::{Grammar, Item, Operand};

/// A shape has 16 bits for ids, less one for the opcode and one for the sign.
const MOST_FIXED: usize = 14;

pub fn table(grammar: &Grammar) -> String {
    let count = grammar.instructions.last().map_or(0, |item| item.value as usize + 1);
    let mut shapes = vec![String::from("Shape::UNKNOWN"); count];
    for item in &grammar.instructions {
        shapes[item.value as usize] = shape(grammar, item);
    }
    format!("static SHAPES: [Shape; {count}] = [{}];", shapes.join(",\n"))
}

fn shape(grammar: &Grammar, item: &Item) -> String {
    let one_word = item.operands.iter().take_while(|operand| is_one_word(grammar, operand));
    let fixed = one_word.take(MOST_FIXED).count();
    let (head, rest) = item.operands.split_at(fixed);
    let ids: i16 = (head.iter().zip(1..))
        .filter(|(operand, _)| grammar.kind(&operand.kind).category == "Id")
        .map(|(_, word)| 1 << word)
        .sum();
    let kinds: Vec<&str> = rest.iter().map(|operand| operand.kind.as_str()).collect();
    let (ids, plain_up_to, tail) = match kinds[..] {
        [] => (ids, fixed + 1, "Other"),
        ["IdRef" | "PairIdRefIdRef"] if rest[0].quantifier == "ZeroOrMore" => {
            (ids | -1 << (fixed + 1), 63, "Other")
        }
        ["MemoryAccess"] => (ids, fixed + 1, "MemoryAccess"),
        ["Decoration"] => (ids, fixed + 1, "Decoration"),
        _ if kinds.iter().any(|kind| may_hold_id(grammar, kind)) => (ids, fixed + 1, "Other"),
        _ => (ids, 63, "Other"),
    };
    let position = |kind| item.operands.iter().position(|o| o.kind == kind).map_or(0, |at| at + 1);
    let required = item.operands.iter().filter(|operand| operand.quantifier == "One").count();
    format!(
        "Shape {{ ids: {ids}, plain_up_to: {plain_up_to}, head: {}, shortest: {}, \
         result: {}, tail: Tail::{tail} }}",
        fixed + 1,
        required + 1,
        position("IdResult"),
    )
}

fn is_one_word(grammar: &Grammar, operand: &Operand) -> bool {
    let kind = grammar.kind(&operand.kind);
    operand.quantifier != "ZeroOrMore"
        && match kind.category {
            "Id" => true,
            "Literal" => matches!(kind.name, "LiteralInteger" | "LiteralFloat"),
            "Pair" => false,
            _ => kind.enumerants.iter().all(|enumerant| enumerant.operands.is_empty()),
        }
}

fn may_hold_id(grammar: &Grammar, name: &str) -> bool {
    let kind = grammar.kind(name);
    let mut parameters = kind.enumerants.iter().flat_map(|enumerant| &enumerant.operands);
    matches!(kind.category, "Id" | "Pair")
        || matches!(name, "LiteralExtInstInteger" | "LiteralSpecConstantOpInteger")
        || parameters.any(|parameter| may_hold_id(grammar, &parameter.kind))
}
