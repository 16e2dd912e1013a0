//! The builder's types for enumerations. Where enumerants have operands, the type is a Rust enum
//! whose variants hold them; any other is the grammar's own.

use spvld_grammar::{Category, Item, Kind, Op};

use crate::{
    items::{availability, names},
    parameters::{Parameter, has_parameters, parameters},
};

pub fn all() -> String {
    let in_core = |kind: &Kind| !kind.enumerants().is_empty() && !kind.name().contains("Debug");
    let declare = |kind| if has_parameters(kind) { with_operands(kind) } else { plain(kind) };
    Kind::all().filter(in_core).map(declare).collect()
}

fn plain(kind: Kind) -> String {
    let name = kind.name();
    format!("#[doc(no_inline)]\npub use crate::spirv::{name};\nplain_operand!({name});\n")
}

fn with_operands(kind: Kind) -> String {
    let is_mask = kind.category() == Category::Mask;
    let (mut variants, mut numbers, mut writes) = (String::new(), String::new(), String::new());
    for item in kind.enumerants().iter().filter(|item| !is_mask || item.value() != 0) {
        let parameters = parameters(Op::Nop, item);
        let types: Vec<_> = parameters.iter().map(|it| field_type(item, it)).collect();
        let fields: Vec<_> = (0..types.len()).map(|at| format!("field{at}")).collect();
        let steps: String = fields.iter().zip(&types).map(write_field).collect();
        for name in names(item) {
            let doc = format!("`{name}`{}.{}", operand_names(&parameters), availability(item));
            variants += &format!("/// {doc}\n{name}{},\n", in_brackets(&types));
            numbers += &format!("Self::{name} {{ .. }} => {},\n", item.value());
            writes += &format!("Self::{name}{} => {{ {steps} }}\n", in_brackets(&fields));
        }
    }
    let (name, lifetime) = (kind.name(), if variants.contains("&'a") { "<'a>" } else { "" });
    let what = if is_mask { "One flag of a mask" } else { "An enumerant" };
    format!(
        "/// {what} of kind `{name}`, with its operands.\n\
         #[derive(Clone, Copy, Debug, PartialEq)]\n#[non_exhaustive]\n\
         pub enum {name}{lifetime} {{\n{variants}}}\n\
         impl{lifetime} Enumerant for {name}{lifetime} {{\nconst KIND: Kind = Kind::{name};\n\
         fn number(self) -> u32 {{ match self {{\n{numbers}}} }}\n\
         fn write_operands(self, out: &mut Writer<'_>) {{ match self {{\n{writes}}} }}\n}}\n"
    )
}

fn in_brackets(list: &[String]) -> String {
    if list.is_empty() { String::new() } else { format!("({})", list.join(", ")) }
}

fn field_type(item: &Item, parameter: &Parameter) -> String {
    match (item.name(), &*parameter.ty) {
        ("DecodeFunc" | "DecodeVectorFunc", "Value") => "Function".into(),
        ("NodeSharesPayloadLimitsWithAMDX", "Value") => "Type".into(),
        (_, ty) => ty.replace('&', "&'a "),
    }
}

fn write_field((field, ty): (&String, &String)) -> String {
    if ty.starts_with("Option") {
        format!("if let Some(given) = {field} {{ given.write(out); }}")
    } else {
        format!("{field}.write(out);")
    }
}

fn operand_names(parameters: &[Parameter]) -> String {
    let names: Vec<_> = parameters.iter().map(|it| format!("`{}`", it.name)).collect();
    if names.is_empty() { String::new() } else { format!(", with {}", names.join(", ")) }
}
