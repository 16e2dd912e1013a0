//! Declares the library's specialization constants. Others leave no name in SPIR-V.

use spvld_grammar::{Op, view};

use super::writer::{Writer, guarded};
use crate::graph::{NodeId, Type};

impl Writer<'_> {
    pub fn constants(&mut self) -> String {
        let text = self.catalogue.constants.iter().map(|&node| self.constant(node)).collect();
        self.forget_failures();
        text
    }

    fn constant(&mut self, node: NodeId) -> String {
        let (id, ty) = (self.graph.spec_id(node).unwrap_or_default(), self.graph.type_of(node));
        let name = self.graph.name(node).unwrap_or_else(|| format!("constant_{id}"));
        let (Ok(spelled), Some(value)) = (self.spell(ty), self.default_value(node)) else {
            return self.left_out(&name, ty, &self.lacks("such specialization constant"));
        };
        let name = self.globals.take_global(&name, self.is_native(node));
        let attribute = match self.is_glsl() {
            true => format!("layout(constant_id = {id})"),
            false => format!("[[vk::constant_id({id})]]"),
        };
        let text = format!("{attribute} const {} = {value};\n", spelled.declare(&name));
        self.declared.constants.insert(id, name);
        guarded("CONSTANT", &text)
    }

    /// As a literal that gives the same bits.
    fn default_value(&self, node: NodeId) -> Option<String> {
        let graph = self.graph;
        let bits = view::Constant::of(graph.first(node)).map_or(0, view::Constant::bits);
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        Some(match graph.ty(graph.type_of(node)) {
            Type::Bool => (graph.op(node) == Op::SpecConstantTrue).to_string(),
            Type::Int { width: 32, is_signed: true } => (bits as i32).to_string(),
            Type::Int { width: 32, is_signed: false } => format!("{}u", bits as u32),
            // The compilers read a literal as a double first.
            Type::Float { width: 32, .. } if single.is_finite() => {
                let short = format!("{single:?}");
                let is_exact = short.parse::<f64>().is_ok_and(|read| read as f32 == single);
                if is_exact { short } else { format!("{:?}", f64::from(single)) }
            }
            _ if !self.is_glsl() => return None,
            Type::Int { width: 8, is_signed: true } => format!("int8_t({})", bits as i8),
            Type::Int { width: 8, is_signed: false } => format!("uint8_t({})", bits as u8),
            Type::Int { width: 16, is_signed: true } => format!("int16_t({})", bits as i16),
            Type::Int { width: 16, is_signed: false } => format!("uint16_t({})", bits as u16),
            Type::Int { width: 64, is_signed: true } => format!("int64_t({bits}ul)"),
            Type::Int { width: 64, is_signed: false } => format!("{bits}ul"),
            Type::Float { width: 16, .. } => format!("{:?}hf", half(bits as u16)?),
            Type::Float { width: 64, .. } if double.is_finite() => format!("{double:?}lf"),
            _ => return None,
        })
    }
}

/// The value of a finite 16-bit float.
fn half(bits: u16) -> Option<f64> {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1F), f64::from(bits & 0x3FF));
    let size = match exponent {
        0 => fraction * 2_f64.powi(-24),
        0x1F => return None,
        _ => (1024.0 + fraction) * 2_f64.powi(exponent - 25),
    };
    Some(if bits >> 15 == 0 { size } else { -size })
}
