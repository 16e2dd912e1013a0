//! The members of blocks, with the qualifiers that give them the library's layout; and GLSL's buffer
//! references, which are blocks too.

use spvld_grammar::enums::Decoration;

use super::{
    identifiers::comment,
    packing::Rule,
    types::{Field, Spelling, field_lines},
    writer::{Reason, Writer, guarded},
};
use crate::{
    analysis::interface::block,
    graph::{NodeId, Type},
};

const MEMORY_QUALIFIERS: [(Decoration, &str); 5] = [
    (Decoration::Coherent, "coherent "),
    (Decoration::Volatile, "volatile "),
    (Decoration::Restrict, "restrict "),
    (Decoration::NonWritable, "readonly "),
    (Decoration::NonReadable, "writeonly "),
];

/// GLSL's qualifiers for the decorations that something `has`.
pub(super) fn memory_qualifiers(has: impl Fn(Decoration) -> bool) -> String {
    MEMORY_QUALIFIERS
        .iter()
        .filter(|(decoration, _)| has(*decoration))
        .map(|(_, word)| *word)
        .collect()
}

impl Writer<'_> {
    /// The layout qualifier of a block in GLSL, and its members. `usual` is tried first.
    pub fn glsl_block(
        &mut self,
        ty: NodeId,
        usual: Rule,
    ) -> Result<(&'static str, Vec<Field>), Reason> {
        let mut rules = [usual, Rule::Std140, Rule::Std430, Rule::Scalar].into_iter();
        let found = rules.find_map(|rule| Some((rule, self.packer.block(ty, rule)?)));
        let (rule, extents) = found.ok_or_else(|| self.lacks("qualifier that gives its layout"))?;
        let mut fields = self.fields(ty)?;
        let members = block::members(self.graph, ty).unwrap_or_default();
        for ((field, member), extent) in fields.iter_mut().zip(members).zip(extents) {
            let order = if extent.has_row_major { ", row_major" } else { "" };
            let access = memory_qualifiers(|wanted| member.decoration(wanted).is_some());
            field.qualifiers =
                format!("layout(offset = {}{order}) {access}", member.offset().unwrap_or(0));
        }
        if rule != usual && rule != Rule::Std140 {
            self.extensions.insert("GL_EXT_scalar_block_layout");
        }
        let qualifier = match rule {
            Rule::Std140 => "std140",
            Rule::Std430 => "std430",
            _ => "scalar",
        };
        Ok((qualifier, fields))
    }

    /// The members of a block in HLSL.
    pub fn hlsl_block(&mut self, ty: NodeId, rule: Rule) -> Result<Vec<Field>, Reason> {
        self.check_hlsl_layout(ty, rule)?;
        let mut fields = self.fields(ty)?;
        self.add_hlsl_layout(ty, &mut fields, true);
        Ok(fields)
    }

    pub fn check_hlsl_layout(&mut self, ty: NodeId, rule: Rule) -> Result<(), Reason> {
        let extents = self.packer.block(ty, rule);
        extents
            .map(drop)
            .ok_or_else(|| "DXC would give its arrays or matrices other strides".into())
    }

    pub fn add_hlsl_layout(&self, ty: NodeId, fields: &mut [Field], with_offsets: bool) {
        for (field, member) in
            fields.iter_mut().zip(block::members(self.graph, ty).unwrap_or_default())
        {
            if let Some(offset) = member.offset().filter(|_| with_offsets) {
                field.qualifiers += &format!("[[vk::offset({offset})]] ");
            }
            // A row of HLSL is a column of SPIR-V.
            let is_matrix =
                matches!(self.graph.ty(self.graph.element_type(member.ty)), Type::Matrix { .. });
            if is_matrix && member.decoration(Decoration::RowMajor).is_none() {
                field.qualifiers += "row_major ";
            }
        }
    }

    /// A pointer to `block`. Its members may lead back to it, so they wait for
    /// [`close_references`](Self::close_references).
    pub fn reference(&mut self, block: NodeId) -> Result<Spelling, Reason> {
        if !self.graph.has_decoration(block, Decoration::Block) {
            return Err(self.lacks("pointer to anything but a block"));
        }
        let key = self.graph.type_text(block);
        if let Some(known) = self.declared.references.get(&key) {
            return Ok(known.clone());
        }
        let name = self.graph.name(block).unwrap_or_else(|| "Reference".into());
        let name = self.globals.take_global(&name, self.is_native(block));
        self.extensions.insert("GL_EXT_buffer_reference");
        self.types_text += &guarded("TYPE", &format!("layout(buffer_reference) buffer {name};\n"));
        self.declared.open_references.push((block, name.clone()));
        Ok(self.declared.references.entry(key).or_insert(Spelling::of(name)).clone())
    }

    pub fn close_references(&mut self) {
        while let Some((block, name)) = self.declared.open_references.pop() {
            let text = match self.glsl_block(block, Rule::Std430) {
                Ok((layout, fields)) => {
                    // A type does not tell its alignment, so this promises only that of its scalars.
                    let extents = self.packer.block(block, Rule::Scalar).unwrap_or_default();
                    let alignment = extents.iter().map(|own| own.alignment).max().unwrap_or(4);
                    let lines = field_lines(&fields, &self.local_names(&fields));
                    let layout =
                        format!("buffer_reference, buffer_reference_align = {alignment}, {layout}");
                    guarded("TYPE", &format!("layout({layout}) buffer {name} {{\n{lines}}};\n"))
                }
                Err(reason) => comment(&format!("Left out: the members of {name}: {reason}.")),
            };
            self.types_text += &text;
        }
    }
}
