//! Spells types, and declares the structs among them as they are met.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Op,
    enums::{Decoration, StorageClass},
};

use super::{
    identifiers::Scope,
    writer::{Reason, Writer, guarded, if_16_bit},
};
use crate::{
    analysis::marked,
    format::names,
    graph::{NodeId, Type},
    quirks::{self, mark::digest},
};

/// Less than SPIR-V allows, since spelling recurses and may run on a small stack.
pub(super) const DEEPEST_TYPE: usize = 64;

/// A type, in the two pieces that stand around a name.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Spelling {
    pub base: String,
    pub dimensions: String,
    /// In HLSL, it needs `-enable-16bit-types`.
    pub is_16_bit: bool,
}

/// A member of a struct or a block.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Field {
    /// What stands before its type, with a space after it.
    pub qualifiers: String,
    pub ty: Spelling,
    /// As the library has it.
    pub name: String,
}

/// What the header has declared so far.
#[derive(Default)]
pub(super) struct Declarations {
    by_node: HashMap<NodeId, Result<Spelling, Reason>>,
    /// Each module has its own copy of a struct, and one more for each layout.
    structs: HashMap<(String, Vec<Field>), Spelling>,
    /// The specialization constants, by `SpecId`.
    pub constants: HashMap<u32, String>,
    /// The buffer references, by the text of their types.
    pub references: HashMap<String, Spelling>,
    /// Those that have only their forward declaration.
    pub open_references: Vec<(NodeId, String)>,
    depth: usize,
}

impl Spelling {
    pub fn of(base: impl Into<String>) -> Self {
        Self { base: base.into(), ..Self::default() }
    }

    pub fn declare(&self, name: &str) -> String {
        format!("{} {name}{}", self.base, self.dimensions)
    }

    /// In a block, compilers store a Boolean as an unsigned integer.
    fn as_stored(&self) -> Self {
        let base = match self.base.trim_end_matches(['2', '3', '4']) {
            "bool" => self.base.replace("bool", "uint"),
            "bvec" => self.base.replace("bvec", "uvec"),
            _ => self.base.clone(),
        };
        Self { base, ..self.clone() }
    }
}

/// A line for each field, with these identifiers.
pub(super) fn field_lines(fields: &[Field], identifiers: &[String]) -> String {
    let line = |(own, name): (&Field, &String)| {
        format!("    {}{};\n", own.qualifiers, own.ty.declare(name))
    };
    fields.iter().zip(identifiers).map(line).collect()
}

impl Writer<'_> {
    pub fn spell(&mut self, ty: NodeId) -> Result<Spelling, Reason> {
        if let Some(known) = self.declared.by_node.get(&ty) {
            return known.clone();
        }
        if self.declared.depth == DEEPEST_TYPE {
            return Err("its type nests too deeply".into());
        }
        self.declared.depth += 1;
        let spelled = self.spell_anew(ty);
        self.declared.depth -= 1;
        self.declared.by_node.insert(ty, spelled.clone());
        spelled
    }

    /// As [`spell`](Self::spell), for a value that may have `RelaxedPrecision`.
    pub fn spell_with(&mut self, ty: NodeId, is_relaxed: bool) -> Result<Spelling, Reason> {
        let (graph, mut spelled) = (self.graph, self.spell(ty)?);
        let is_struct = graph.op(graph.element_type(ty)) == Op::TypeStruct;
        let scalar = spelled.base.trim_end_matches(['2', '3', '4', 'x']);
        if is_relaxed && !self.is_glsl() && !is_struct && ["float", "int", "uint"].contains(&scalar)
        {
            spelled.base.insert_str(0, "min16");
        }
        Ok(spelled)
    }

    /// Forgets what could not be spelled, once there are constants to spell it with.
    pub fn forget_failures(&mut self) {
        self.declared.by_node.retain(|_, spelled| spelled.is_ok());
    }

    /// This recurses, so it leaves `Graph::ty`, which takes a large frame in a debug build, to others.
    fn spell_anew(&mut self, ty: NodeId) -> Result<Spelling, Reason> {
        if self.graph.op(ty) == Op::TypeStruct {
            return self.declare_struct(ty, &self.struct_name(ty));
        }
        let element =
            self.graph.array_element(ty).map(|element| self.spell(element)).transpose()?;
        self.spell_flat(ty, element)
    }

    /// Anything but a struct. An array comes with the spelling of its `element`.
    fn spell_flat(&mut self, ty: NodeId, element: Option<Spelling>) -> Result<Spelling, Reason> {
        let graph = self.graph;
        let spelled = match graph.ty(ty) {
            Type::Bool | Type::Int { .. } | Type::Float { .. } => self.numeric(ty, None, None),
            Type::Vector { component, count: count @ 2..=4 } => {
                self.numeric(component, Some(count), None)
            }
            Type::Matrix { column, count: columns @ 2..=4 } => match graph.ty(column) {
                Type::Vector { component, count: rows @ 2..=4 } => {
                    self.numeric(component, Some(columns), Some(rows))
                }
                _ => None,
            },
            Type::Array { length, .. } => {
                return self.array_of(element.unwrap_or_default(), length);
            }
            Type::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee: Some(block) }
                if self.is_glsl() =>
            {
                return self.reference(block);
            }
            _ if graph.op(ty) == Op::TypeVoid => Some(Spelling::of("void")),
            _ => None,
        };
        spelled.ok_or_else(|| self.lacks(format!("value of type {}", graph.type_text(ty))))
    }

    /// A scalar, a vector of `count` components, or a matrix of `count` columns. A column of SPIR-V
    /// is a row in HLSL, so both languages name that count first.
    fn numeric(
        &mut self,
        scalar: NodeId,
        count: Option<u32>,
        rows: Option<u32>,
    ) -> Option<Spelling> {
        let (name, prefix, extension) = scalar_names(self.graph.ty(scalar))?;
        let size = count.map(|count| count.to_string()).unwrap_or_default();
        let rows_text = rows.map(|rows| format!("x{rows}")).unwrap_or_default();
        if !self.is_glsl() {
            let width = self.graph.width(scalar);
            let spelled = Spelling::of(format!("{name}{size}{rows_text}"));
            return (width != Some(8))
                .then(|| Spelling { is_16_bit: width == Some(16), ..spelled });
        }
        self.extensions.extend(extension);
        Some(Spelling::of(match (count, rows) {
            (None, _) => name.to_owned(),
            (_, None) => format!("{prefix}vec{size}"),
            _ if count == rows => format!("{prefix}mat{size}"),
            _ => format!("{prefix}mat{size}{rows_text}"),
        }))
    }

    pub fn array_of(
        &mut self,
        element: Spelling,
        length: Option<NodeId>,
    ) -> Result<Spelling, Reason> {
        let constant = length.and_then(|node| self.graph.spec_id(node));
        let constant = constant.and_then(|id| self.declared.constants.get(&id));
        let text = match (length.map(|node| self.graph.integer(node)), constant) {
            (None, _) => String::new(),
            (Some(Some(length)), _) => length.to_string(),
            (_, Some(name)) if self.is_glsl() => name.clone(),
            _ => return Err("the length of an array in it is specialized".into()),
        };
        Ok(Spelling { dimensions: format!("[{text}]{}", element.dimensions), ..element })
    }

    /// What the source has called a struct; empty if the module does not say.
    pub fn struct_name(&self, ty: NodeId) -> String {
        let name = self.graph.name(ty).unwrap_or_default();
        quirks::hlsl::source_struct_name(&name).to_owned()
    }

    /// The members of a struct, without qualifiers.
    pub fn fields(&mut self, ty: NodeId) -> Result<Vec<Field>, Reason> {
        let members = self.graph.members(ty).into_iter().zip(marked::member_names(self.graph, ty));
        let relaxed = self
            .graph
            .annotations(ty)
            .filter(|note| note.decoration == Decoration::RelaxedPrecision);
        let relaxed: HashSet<usize> =
            relaxed.filter_map(|note| Some(note.member? as usize)).collect();
        let mut fields = Vec::new();
        for (number, (member, name)) in members.enumerate() {
            let name = if name.is_empty() { format!("member{number}") } else { name };
            fields.push(Field {
                qualifiers: String::new(),
                ty: self.spell_with(member, relaxed.contains(&number))?,
                name,
            });
        }
        match fields.is_empty() && self.is_glsl() {
            true => Err(self.lacks("struct without members")),
            false => Ok(fields),
        }
    }

    /// The identifiers of fields that are not global. None hides a type that another has.
    pub fn local_names(&self, fields: &[Field]) -> Vec<String> {
        let mut scope = Scope::new(self.language);
        fields.iter().for_each(|field| scope.reserve(&field.ty.base));
        scope.take_all(&fields.iter().map(|field| field.name.clone()).collect::<Vec<_>>())
    }

    fn declare_struct(&mut self, ty: NodeId, name: &str) -> Result<Spelling, Reason> {
        let mut fields = self.fields(ty)?;
        let is_laid_out = self.graph.member_values(ty, Decoration::Offset).next().is_some();
        if is_laid_out && !self.is_glsl() {
            let has_offsets = self.packer.needs_offsets(ty);
            self.add_hlsl_layout(ty, &mut fields, has_offsets);
        }
        Ok(self.declare_fields(name, fields, is_laid_out, self.is_native(ty)))
    }

    /// Declares a struct, unless the header has it. One that `is_laid_out` may be the stored form of
    /// a struct with Booleans.
    pub fn declare_fields(
        &mut self,
        name: &str,
        fields: Vec<Field>,
        is_laid_out: bool,
        is_native: bool,
    ) -> Spelling {
        let key =
            |fields: &[Field], is_laid_out| (format!("{is_laid_out} {name}"), fields.to_vec());
        if let Some(known) = self.declared.structs.get(&key(&fields, is_laid_out)) {
            return known.clone();
        }
        let lines = field_lines(&fields, &self.local_names(&fields));
        // Two stripped libraries must not give one name to different structs.
        let unnamed = format!("Struct_{:08X}", digest(&lines));
        let spelled = Spelling {
            is_16_bit: fields.iter().any(|field| field.ty.is_16_bit),
            ..Spelling::of(
                self.globals.take_global(if name.is_empty() { &unnamed } else { name }, is_native),
            )
        };
        let text = guarded("TYPE", &format!("struct {} {{\n{lines}}};\n", spelled.base));
        if !self.options.omitted_structs.iter().any(|pattern| names::matches(pattern, name)) {
            self.types_text += &if_16_bit(spelled.is_16_bit, text);
        }
        let stored = fields.iter().map(|own| Field { ty: own.ty.as_stored(), ..own.clone() });
        for key in [key(&fields, false), key(&stored.collect::<Vec<_>>(), true)] {
            self.declared.structs.entry(key).or_insert_with(|| spelled.clone());
        }
        spelled
    }
}

/// A scalar's name in both languages; and in GLSL, the prefix of its vectors and its extension.
#[rustfmt::skip]
fn scalar_names(ty: Type<'_>) -> Option<(&'static str, &'static str, Option<&'static str>)> {
    const INT8: Option<&str> = Some("GL_EXT_shader_explicit_arithmetic_types_int8");
    const INT16: Option<&str> = Some("GL_EXT_shader_explicit_arithmetic_types_int16");
    const INT64: Option<&str> = Some("GL_EXT_shader_explicit_arithmetic_types_int64");
    const FLOAT16: Option<&str> = Some("GL_EXT_shader_explicit_arithmetic_types_float16");
    Some(match ty {
        Type::Bool => ("bool", "b", None),
        Type::Int { width: 8, is_signed: true } => ("int8_t", "i8", INT8),
        Type::Int { width: 8, is_signed: false } => ("uint8_t", "u8", INT8),
        Type::Int { width: 16, is_signed: true } => ("int16_t", "i16", INT16),
        Type::Int { width: 16, is_signed: false } => ("uint16_t", "u16", INT16),
        Type::Int { width: 32, is_signed: true } => ("int", "i", None),
        Type::Int { width: 32, is_signed: false } => ("uint", "u", None),
        Type::Int { width: 64, is_signed: true } => ("int64_t", "i64", INT64),
        Type::Int { width: 64, is_signed: false } => ("uint64_t", "u64", INT64),
        Type::Float { width: 16, encoding: None } => ("float16_t", "f16", FLOAT16),
        Type::Float { width: 32, encoding: None } => ("float", "", None),
        Type::Float { width: 64, encoding: None } => ("double", "d", None),
        _ => return None,
    })
}
