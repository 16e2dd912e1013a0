//! Prints the grammar as Rust source.
//!
//! Tables refer to each other by index. Pointers would each need a relocation at start-up, which
//! costs more than a small link.

use std::collections::HashMap;

use crate::{
    model::{Grammar, Item, Kind},
    name_slot::{SLOTS, first_slot},
};

#[derive(Default)]
struct Pools {
    text: String,
    interned: HashMap<String, usize>,
    items: Vec<String>,
    operands: Vec<String>,
    capabilities: Vec<String>,
    /// The first slot and the item of each name and alias.
    names: Vec<(usize, usize)>,
}

fn span(start: usize, len: usize) -> String {
    format!("Span {{ start: {start}, len: {len} }}")
}

fn append(pool: &mut Vec<String>, rows: Vec<String>) -> String {
    let added = span(pool.len(), rows.len());
    pool.extend(rows);
    added
}

fn version(text: Option<&str>) -> String {
    let minor = text.and_then(|text| text.strip_prefix("1."));
    minor.map_or("None".into(), |minor| format!("Some(Version::V1_{minor})"))
}

impl Pools {
    fn text(&mut self, text: &str) -> String {
        let start = *self.interned.entry(text.to_owned()).or_insert_with(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        span(start, text.len())
    }

    fn items(&mut self, items: &[Item]) -> String {
        let list = self.items.len();
        for (item, index) in items.iter().zip(list..) {
            let names = [&item.name].into_iter().chain(item.aliases);
            self.names.extend(names.map(|name| (first_slot(list, name), index)));
        }
        let rows = items.iter().map(|item| self.item(item)).collect();
        append(&mut self.items, rows)
    }

    fn item(&mut self, item: &Item) -> String {
        let operands = item.operands.iter().map(|operand| {
            let (kind, quantifier) = (&operand.kind, &operand.quantifier);
            let name = self.text(operand.name);
            format!("Operand {{ kind: Kind::{kind}, quantifier: Quantifier::{quantifier}, name: {name} }}")
        });
        let operands = operands.collect();
        let capabilities = item.capabilities.iter().map(|name| format!("Capability::{name}"));
        let class = match item.class {
            "Type-Declaration" => "Type",
            "Constant-Creation" => "Constant",
            class @ ("Annotation" | "Atomic" | "Barrier" | "Derivative" | "Image") => class,
            _ => "Other",
        };
        format!(
            "Item {{ value: {}, class: Class::{class}, name: {}, aliases: {}, operands: {}, \
             capabilities: {}, extensions: {}, version: {}, last_version: {} }}",
            item.value,
            self.text(item.name),
            self.text(&item.aliases.join(" ")),
            append(&mut self.operands, operands),
            append(&mut self.capabilities, capabilities.collect()),
            self.text(&item.extensions.join(" ")),
            version(item.version),
            version(item.last_version),
        )
    }
}

fn table(name: &str, row: &str, rows: &[String]) -> String {
    format!("static {name}: [{row}; {}] = [\n{}\n];\n", rows.len(), rows.join(",\n"))
}

/// A hash table with linear probing, from names to items.
fn by_name(names: &[(usize, usize)]) -> Vec<String> {
    assert!(names.len() < SLOTS / 2, "the table of names needs more slots");
    let mut slots = vec![None; SLOTS];
    for &(mut slot, index) in names {
        while slots[slot].is_some() {
            slot = (slot + 1) % SLOTS;
        }
        slots[slot] = Some(index);
    }
    slots.iter().map(|slot| slot.map_or("u16::MAX".into(), |index| index.to_string())).collect()
}

pub fn tables(grammar: &Grammar) -> String {
    let mut pools = Pools::default();
    let core = pools.items(&grammar.instructions);
    let mut by_opcode = Vec::new();
    for (index, item) in grammar.instructions.iter().enumerate() {
        by_opcode.resize(item.value as usize, String::from("u16::MAX"));
        by_opcode.push(index.to_string());
    }
    let kinds: Vec<String> = (grammar.kinds.iter())
        .map(|kind| {
            let (name, items) = (pools.text(kind.name), pools.items(&kind.enumerants));
            format!("({name}, Category::{}, {items})", kind.category)
        })
        .collect();
    let sets: Vec<String> = (grammar.sets.iter())
        .map(|set| format!("({}, {})", pools.text(set.name), pools.items(&set.instructions)))
        .collect();
    [
        format!("static TEXT: &str = {:?};\nconst CORE: Span = {core};\n", pools.text),
        table("ITEMS", "Item", &pools.items),
        table("OPERANDS", "Operand", &pools.operands),
        table("CAPABILITIES", "Capability", &pools.capabilities),
        table("BY_OPCODE", "u16", &by_opcode),
        table("BY_NAME", "u16", &by_name(&pools.names)),
        table("KINDS", "(Span, Category, Span)", &kinds),
        table("SETS", "(Span, Span)", &sets),
    ]
    .concat()
}

fn constant(name: &str, shown: &str, value: usize) -> String {
    format!("/// `{shown}`\npub const {name}: Self = Self({value});\n")
}

/// A constant for each name and alias of `items`.
fn item_constants(items: &[Item], identifier: impl Fn(&str) -> String) -> String {
    let names = |item: &Item| -> String {
        let names = [item.name].into_iter().chain(item.aliases.iter().copied());
        names.map(|name| constant(&identifier(name), name, item.value as usize)).collect()
    };
    items.iter().map(names).collect()
}

pub fn constants(grammar: &Grammar) -> String {
    let ops = item_constants(&grammar.instructions, |name| name["Op".len()..].to_owned());
    let kinds: String =
        grammar.kinds.iter().enumerate().map(|(at, k)| constant(k.name, k.name, at)).collect();
    let sets: String =
        grammar.sets.iter().enumerate().map(|(at, s)| constant(s.constant, s.name, at)).collect();
    format!("impl Op {{ {ops} }}\nimpl Kind {{ {kinds} }}\nimpl ExtSet {{ {sets} }}\n")
}

pub fn enums(grammar: &Grammar) -> String {
    let declare = |kind: &Kind| {
        let name = kind.name;
        // `Dim` has enumerants such as `2D`.
        let constants = item_constants(&kind.enumerants, |symbol| {
            let numeric = symbol.starts_with(|c: char| c.is_ascii_digit());
            if numeric { format!("{name}{symbol}") } else { symbol.to_owned() }
        });
        let mask = if kind.category == "Mask" { format!("mask!({name});") } else { String::new() };
        format!("enumeration!({name});\n{mask}\nimpl {name} {{ {constants} }}\n")
    };
    let in_core = |kind: &&Kind| !kind.enumerants.is_empty() && !kind.name.contains("Debug");
    grammar.kinds.iter().filter(in_core).map(declare).collect()
}
