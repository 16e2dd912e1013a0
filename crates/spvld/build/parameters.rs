//! The Rust parameter for each operand of the grammar.

use heck::ToSnakeCase;
use spvld_grammar::{Category, Item, Kind, Op, Operand, Quantifier};

pub struct Parameter {
    pub name: String,
    pub ty: String,
    pub quantifier: Quantifier,
    /// It is a slice of flags, which becomes one mask and the flags' own operands.
    pub is_flags: bool,
}

impl Parameter {
    /// `op` is `OpNop` for the operands of an extended instruction or an enumerant.
    pub fn new(op: Op, operand: &Operand) -> Self {
        let is_flags = operand.kind.category() == Category::Mask && has_parameters(operand.kind);
        let one = rust_type(op, operand);
        let ty = match operand.quantifier {
            Quantifier::One if one == "Id" => "impl Into<Id>".into(),
            Quantifier::One if !is_flags => one,
            Quantifier::ZeroOrOne if !is_flags => format!("Option<{one}>"),
            _ => format!("&[{one}]"),
        };
        Self { name: name(op, operand), ty, quantifier: operand.quantifier, is_flags }
    }

    /// The grammar of an extended set leaves this operand out.
    pub fn result_type() -> Self {
        let (name, ty) = ("result_type".into(), "Type".into());
        Self { name, ty, quantifier: Quantifier::One, is_flags: false }
    }

    /// An expression that tells whether the caller gave this operand.
    pub fn is_given(&self) -> String {
        let name = &self.name;
        if self.ty.starts_with('&') {
            format!("!{name}.is_empty()")
        } else {
            format!("{name}.is_some()")
        }
    }
}

/// One for each operand but the result.
pub fn parameters(op: Op, item: &Item) -> Vec<Parameter> {
    let given = item.operands().iter().filter(|operand| operand.kind != Kind::IdResult);
    let mut parameters: Vec<_> = given.map(|operand| Parameter::new(op, operand)).collect();
    make_names_unique(&mut parameters);
    parameters
}

/// Whether some enumerant of the kind is followed by operands.
pub fn has_parameters(kind: Kind) -> bool {
    kind.enumerants().iter().any(|enumerant| !enumerant.operands().is_empty())
}

/// Numbers the parameters that share a name.
fn make_names_unique(parameters: &mut [Parameter]) {
    let names: Vec<String> = parameters.iter().map(|parameter| parameter.name.clone()).collect();
    for (at, parameter) in parameters.iter_mut().enumerate() {
        let count = |names: &[String]| names.iter().filter(|&name| *name == parameter.name).count();
        if count(&names) > 1 {
            parameter.name = format!("{}_{}", parameter.name, count(&names[..=at]));
        }
    }
}

fn rust_type(op: Op, operand: &Operand) -> String {
    match operand.kind {
        Kind::IdResultType => "Type",
        Kind::IdRef => id_type(op, operand.name()),
        Kind::IdScope | Kind::IdMemorySemantics => "Value",
        Kind::LiteralInteger if operand.name() == "Signedness" => "bool",
        Kind::LiteralInteger | Kind::LiteralExtInstInteger => "u32",
        Kind::LiteralFloat => "f32",
        Kind::LiteralString => "&str",
        Kind::PairIdRefIdRef => "(Value, Block)",
        Kind::PairIdRefLiteralInteger => "(Type, u32)",
        kind if kind.enumerants().is_empty() => panic!("{op} needs a method of its own"),
        kind => kind.name(),
    }
    .into()
}

/// The grammar has one kind for all ids. What an operand refers to shows only in its name.
fn id_type(op: Op, name: &str) -> &'static str {
    match (op, name) {
        (Op::Name | Op::GroupDecorate, "Target" | "Targets") => "Id",
        (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, name) if name != "Set" => "Id",
        (Op::GraphEntryPointARM, "Graph") => "Function",
        (Op::LoopMerge | Op::SelectionMerge | Op::Branch, _) => "Block",
        (Op::BranchConditional, name) if name.ends_with("Label") => "Block",
        (_, "Function" | "Func" | "Invoke" | "Entry Point") => "Function",
        // These are values, whatever the grammar calls them.
        (Op::UntypedPrefetchKHR | Op::VmeImageINTEL, _) => "Value",
        (Op::UntypedArrayLengthKHR, "Structure") => "Type",
        _ if op.to_string().starts_with("OpSubgroupAvc") => "Value",
        _ if name.to_lowercase().contains("type") => "Type",
        _ => "Value",
    }
}

fn name(op: Op, operand: &Operand) -> String {
    let given = operand.name();
    let name = match (op, operand.kind) {
        (_, Kind::IdResultType) => "result_type",
        (Op::Phi, _) => "incoming",
        (Op::TypeOpaque, _) => "name",
        (_, Kind::IdRef) if given.is_empty() => "operand",
        (_, kind) if given.is_empty() => kind.name(),
        // A list such as `Argument 0, Argument 1, ...` goes by its first word.
        _ if given.contains("...") => {
            let first = given.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            return format!("{}s", first.to_snake_case());
        }
        _ => given,
    };
    match name.to_snake_case() {
        keyword if ["type", "use", "ref", "in"].contains(&&*keyword) => format!("{keyword}_id"),
        name => name,
    }
}
