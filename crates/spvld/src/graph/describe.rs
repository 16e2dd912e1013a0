//! Nodes as text, for messages.

use std::fmt::Write;

use spvld_grammar::{Op, enums::Dim};

use super::{Graph, NodeId};
use crate::{names, object::Kind};

/// A type's text can be exponential in its size, so it is cut at this length.
const LONGEST_TYPE_TEXT: usize = 240;
const DEEPEST_TYPE_TEXT: usize = 8;

impl Graph {
    /// What people call the node: its demangled symbol, else its name, else that of its block.
    pub fn label(&self, node: NodeId) -> Option<String> {
        if self.kind(node) == Kind::EntryPoint {
            return Some(names::demangle(&self.entry_name(node)));
        }
        let symbol = self.linkage(node).map(|(symbol, _)| symbol);
        let name = || Some(names::without_parameters(&self.name(node)?).to_owned());
        let of_variable = || {
            let block = || self.name(self.declared_block(node));
            self.built_in(node).map(|built_in| built_in.to_string()).or_else(block)
        };
        let found = symbol.or_else(name).map(|name| names::demangle(&name));
        found.or_else(|| (self.kind(node) == Kind::Variable).then(of_variable)?)
    }

    /// The [`label`](Self::label) in quotes, or what kind of thing has none.
    pub fn quoted_label(&self, node: NodeId) -> String {
        let prefix = if self.kind(node) == Kind::EntryPoint { "entry point " } else { "" };
        self.label(node).map(|label| format!("{prefix}`{label}`")).unwrap_or_else(|| {
            match self.kind(node) {
                Kind::Function | Kind::Declaration => "an unnamed function".into(),
                Kind::Variable => "an unnamed variable".into(),
                _ => format!("an {}", self.op(node)),
            }
        })
    }

    /// The type inside a variable's arrays, as its own module has it: with that module's names.
    pub fn declared_block(&self, variable: NodeId) -> NodeId {
        let pointer = self.named_by(self.first(variable).word(1));
        let data = self.named_by(self.first(pointer).word(3));
        match self.op(data) {
            Op::TypeArray | Op::TypeRuntimeArray => self.named_by(self.first(data).word(2)),
            _ => data,
        }
    }

    /// A type in a notation close to C's, such as `u32(CrossWorkgroup f32*, f32x4)`.
    pub fn type_text(&self, ty: NodeId) -> String {
        let mut text = String::new();
        self.write_type(ty, 0, &mut text);
        text
    }

    fn write_type(&self, ty: NodeId, depth: usize, out: &mut String) {
        if depth > DEEPEST_TYPE_TEXT || out.len() > LONGEST_TYPE_TEXT {
            return out.push('…');
        }
        let inst = self.first(ty);
        let inner = |position, out: &mut String| {
            self.write_type(self.resolve(inst.word(position)), depth + 1, out);
        };
        let list = |from: usize, out: &mut String| {
            for position in from..inst.words.len() {
                out.push_str(if position == from { "" } else { ", " });
                inner(position, out);
                if out.len() > LONGEST_TYPE_TEXT {
                    break;
                }
            }
        };
        // Writing to a string cannot fail.
        let _ = match inst.op() {
            Op::TypeInt => {
                write!(out, "{}{}", ["u", "i"][usize::from(inst.word(3) != 0)], inst.word(2))
            }
            Op::TypeFloat => write!(out, "f{}", inst.word(2)),
            Op::TypeVector | Op::TypeMatrix => {
                inner(2, out);
                write!(out, "x{}", inst.word(3))
            }
            Op::TypeArray => {
                inner(2, out);
                match self.integer(self.resolve(inst.word(3))) {
                    Some(length) => write!(out, "[{length}]"),
                    None => write!(out, "[specialized]"),
                }
            }
            Op::TypeRuntimeArray => {
                inner(2, out);
                write!(out, "[]")
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                out.extend(self.pointer_class(ty).map(|class| format!("{class} ")));
                if inst.op() == Op::TypePointer {
                    inner(3, out)
                } else {
                    out.push_str("void")
                }
                write!(out, "*")
            }
            Op::TypeStruct => {
                let name = self.name(ty);
                out.extend(name.as_deref().unwrap_or("struct").chars().take(LONGEST_TYPE_TEXT));
                if name.is_some() && depth > 2 {
                    return;
                }
                out.push('{');
                list(2, out);
                write!(out, "}}")
            }
            Op::TypeFunction => {
                inner(2, out);
                out.push('(');
                list(3, out);
                write!(out, ")")
            }
            Op::TypeOpaque => write!(out, "opaque {:.LONGEST_TYPE_TEXT$}", inst.string(2)),
            Op::TypeImage => write!(out, "image{}", Dim(inst.word(3))),
            Op::TypeSampledImage => {
                out.push_str("sampled ");
                return inner(2, out);
            }
            op => write!(out, "{}", op.to_string().trim_start_matches("OpType").to_lowercase()),
        };
    }
}
