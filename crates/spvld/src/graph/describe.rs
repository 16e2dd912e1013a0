//! Nodes as text, for messages.

use std::fmt::Write;

use spvld_grammar::{
    Op, View,
    view::{self, Ids},
};

use super::{Graph, NodeId, Type};
use crate::{
    format::{names, object::AtomKind},
    quirks,
};

/// A type's text can be exponential in its size, so it is cut at this length.
const LONGEST_TYPE_TEXT: usize = 240;
const DEEPEST_TYPE_TEXT: usize = 8;

impl Graph {
    /// What people call the node: its demangled symbol, else its name, else that of its block.
    pub fn label(&self, node: NodeId) -> Option<String> {
        if self.kind(node) == AtomKind::EntryPoint {
            return Some(names::demangle(&self.entry_name(node)));
        }
        let symbol = self.linkage(node).map(|(symbol, _)| symbol);
        let name = || Some(quirks::glslang::without_parameters(&self.name(node)?).to_owned());
        let of_variable = || {
            let block = || self.name(self.declared_block(node));
            self.built_in(node).map(|built_in| built_in.to_string()).or_else(block)
        };
        let found = symbol.or_else(name).map(|name| names::demangle(&name));
        found.or_else(|| (self.kind(node) == AtomKind::Variable).then(of_variable)?)
    }

    /// The [`label`](Self::label) in quotes, or what kind of thing has none.
    pub fn quoted_label(&self, node: NodeId) -> String {
        let prefix = if self.kind(node) == AtomKind::EntryPoint { "entry point " } else { "" };
        self.label(node).map(|label| format!("{prefix}`{label}`")).unwrap_or_else(|| {
            match self.kind(node) {
                AtomKind::Function | AtomKind::Declaration => "an unnamed function".into(),
                AtomKind::Variable => "an unnamed variable".into(),
                _ => format!("an {}", self.op(node)),
            }
        })
    }

    /// What a variable holds, as its own module has it: with that module's names.
    pub fn declared_data(&self, variable: NodeId) -> NodeId {
        let pointer = self.named_by(self.first(variable).result_type().unwrap_or_default());
        let pointer = view::TypePointer::of(self.first(pointer));
        pointer.map_or(NodeId::NONE, |pointer| self.named_by(pointer.pointee))
    }

    /// Likewise, the type inside its array.
    pub fn declared_block(&self, variable: NodeId) -> NodeId {
        self.declared_element(self.declared_data(variable))
    }

    /// The element of an array as the array's own module has it; any other type itself.
    pub fn declared_element(&self, data: NodeId) -> NodeId {
        match self.first(data).view() {
            View::TypeArray(array) => self.named_by(array.element),
            View::TypeRuntimeArray(array) => self.named_by(array.element),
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
        let inner = |ty, out: &mut String| self.write_type(ty, depth + 1, out);
        let list = |ids: Ids<'_>, out: &mut String| {
            for (index, id) in ids.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                inner(self.resolve(id), out);
                if out.len() > LONGEST_TYPE_TEXT {
                    break;
                }
            }
        };
        let inst = self.first(ty);
        // Writing to a string cannot fail.
        let _ = match (self.ty(ty), inst.view()) {
            (Type::Int { width, is_signed }, _) => {
                write!(out, "{}{width}", if is_signed { "i" } else { "u" })
            }
            (Type::Float { width, .. }, _) => write!(out, "f{width}"),
            (Type::Vector { component: part, count } | Type::Matrix { column: part, count }, _) => {
                inner(part, out);
                write!(out, "x{count}")
            }
            (Type::Array { element, length }, _) => {
                inner(element, out);
                match length.map(|length| self.integer(length)) {
                    Some(Some(length)) => write!(out, "[{length}]"),
                    Some(None) => write!(out, "[specialized]"),
                    None => write!(out, "[]"),
                }
            }
            (Type::Pointer { class, pointee }, _) => {
                out.push_str(&format!("{class} "));
                match pointee {
                    Some(pointee) => inner(pointee, out),
                    None => out.push_str("void"),
                }
                write!(out, "*")
            }
            (Type::Image(image), _) => write!(out, "image{}", image.dim),
            (Type::SampledImage { image }, _) => {
                out.push_str("sampled ");
                return inner(image, out);
            }
            (_, View::TypeStruct(own)) => {
                let name = self.name(ty);
                out.extend(name.as_deref().unwrap_or("struct").chars().take(LONGEST_TYPE_TEXT));
                if name.is_some() && depth > 2 {
                    return;
                }
                out.push('{');
                list(own.members, out);
                write!(out, "}}")
            }
            (_, View::TypeFunction(function)) => {
                inner(self.resolve(function.returns), out);
                out.push('(');
                list(function.parameters, out);
                write!(out, ")")
            }
            _ if inst.op() == Op::TypeOpaque => {
                write!(out, "opaque {:.LONGEST_TYPE_TEXT$}", inst.text())
            }
            _ => {
                write!(out, "{}", inst.op().to_string().trim_start_matches("OpType").to_lowercase())
            }
        };
    }
}
