//! Works out, for each opcode, where its ids lie when that is the same for every instruction.

use crate::model::{Grammar, Item, Operand};

pub fn table(grammar: &Grammar) -> String {
    let count = grammar.instructions.last().map_or(0, |item| item.value as usize + 1);
    let mut shapes = vec![String::from("Shape::UNKNOWN"); count];
    for item in &grammar.instructions {
        shapes[item.value as usize] = shape(grammar, item);
    }
    format!("static SHAPES: [Shape; {count}] = [{}];", shapes.join(",\n"))
}

fn shape(grammar: &Grammar, item: &Item) -> String {
    let fixed = item.operands.iter().take_while(|operand| is_one_word(grammar, operand)).count();
    let (head, rest) = item.operands.split_at(fixed);
    let ids: u32 = (head.iter().zip(1..))
        .filter(|(operand, _)| grammar.kind(&operand.kind).category == "Id")
        .map(|(_, word)| 1 << word)
        .sum();
    let kinds: Vec<&str> = rest.iter().map(|operand| operand.kind.as_str()).collect();
    let tail = match kinds[..] {
        [] => "Nothing",
        ["IdRef" | "PairIdRefIdRef"] => "Ids",
        ["MemoryAccess"] => "MemoryAccess",
        ["Decoration"] => "Decoration",
        _ if kinds.iter().any(|kind| may_hold_id(grammar, kind)) => "Irregular",
        _ => "Literals",
    };
    let position = |kind| item.operands.iter().position(|o| o.kind == kind).map_or(0, |at| at + 1);
    let required = item.operands.iter().filter(|operand| operand.quantifier == "One").count();
    format!(
        "Shape {{ ids: {ids}, head: {}, shortest: {}, result: {}, tail: Tail::{tail} }}",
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
