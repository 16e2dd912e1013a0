//! Writes an instruction as a line.

use std::{fmt::Write, ops::Range};

use spvld_grammar::{Category, Kind, Op, string};

use super::{names::Names, reader::Instruction};
use crate::NumericType;

/// The column that opcodes line up in.
const INDENT: usize = 15;

pub(super) struct Printer {
    pub text: String,
    pub names: Names,
}

impl Printer {
    pub fn instruction(&mut self, instruction: &Instruction) {
        let start = self.text.len();
        if let Some(id) = instruction.result() {
            self.id(id);
            self.text.push_str(" = ");
        }
        self.text.insert_str(start, &" ".repeat(INDENT.saturating_sub(self.text.len() - start)));
        self.text.push_str(instruction.item.name());
        // After a `!`, the assembler takes no more names of enumerants and no typed literals.
        let mut free_form = false;
        for (kind, range) in instruction.operands.iter().filter(|(kind, _)| *kind != Kind::IdResult)
        {
            self.text.push(' ');
            if kind.category() == Category::Id {
                self.id(instruction.words[range.start]);
            } else if free_form || self.spelled(instruction, *kind, range.clone()).is_none() {
                free_form = true;
                for word in &instruction.words[range.clone()] {
                    self.write(format_args!("!{word:#x} "));
                }
                self.text.pop();
            }
        }
        self.text.push('\n');
    }

    fn write(&mut self, arguments: std::fmt::Arguments) {
        self.text.write_fmt(arguments).expect("a string takes any text");
    }

    fn id(&mut self, id: u32) {
        self.text.push('%');
        self.text.push_str(self.names.get(id));
    }

    /// Writes an operand that is no id. Writes nothing and returns `None` if it has no spelling.
    fn spelled(&mut self, instruction: &Instruction, kind: Kind, at: Range<usize>) -> Option<()> {
        let words = &instruction.words[at.clone()];
        let word = words[0];
        match (kind, kind.category()) {
            (_, Category::Enum) => self.text.push_str(kind.enumerant(word)?.name()),
            (_, Category::Mask) if word == 0 => self.text.push_str(kind.enumerant(0)?.name()),
            (_, Category::Mask) => {
                let names: Vec<&str> = kind.enumerants_in(word).map(|bit| bit.name()).collect();
                let all_known = names.len() == word.count_ones() as usize;
                self.text.push_str(&all_known.then(|| names.join("|"))?);
            }
            (Kind::LiteralString, _) => self.string(words)?,
            (Kind::LiteralFloat, _) => self.text.push_str(&NumericType::F32.print(words)?),
            (Kind::LiteralContextDependentNumber, _) => {
                self.text.push_str(&instruction.typed_literal(words)?);
            }
            (Kind::LiteralSpecConstantOpInteger, _) => {
                self.text.push_str(Op(word as u16).item()?.name().strip_prefix("Op")?);
            }
            (Kind::LiteralExtInstInteger, _) => {
                let set = instruction.import(instruction.words[at.start - 1])?;
                match set.instruction_name(word) {
                    Some(name) => self.text.push_str(name),
                    None => self.write(format_args!("{word}")),
                }
            }
            _ => self.write(format_args!("{word}")),
        }
        Some(())
    }

    fn string(&mut self, words: &[u32]) -> Option<()> {
        let text = String::from_utf8(string::bytes(words).collect()).ok()?;
        let padding = words[words.len() - 1] >> (text.len() % 4 * 8);
        if padding != 0 || text.lines().flat_map(str::chars).any(controls_terminal) {
            return None;
        }
        self.text.push('"');
        for character in text.chars() {
            self.text.extend(matches!(character, '"' | '\\').then_some('\\'));
            self.text.push(character);
        }
        self.text.push('"');
        Some(())
    }
}

fn controls_terminal(character: char) -> bool {
    let reorders_text = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    character.is_control() && character != '\t' || reorders_text
}
