//! A method for each instruction of the core grammar, of GLSL.std.450 and of OpenCL.std.

use heck::ToSnakeCase;
use spvld_grammar::{ExtSet, Item, Op, Quantifier, Shape};

use crate::{
    items::{availability, names},
    parameters::{Parameter, parameters},
    place::{Place, declares_type},
};

const SPECIFICATIONS: &str = "https://registry.khronos.org/SPIR-V/specs/unified1";

/// These have methods in `src/builder`, as have the instructions of [`Place::Outline`].
const WRITTEN_OUT: &[Op] = &[
    Op::Constant,
    Op::SpecConstant,
    Op::SpecConstantOp,
    Op::Switch,
    Op::EntryPoint,
    Op::ExecutionMode,
    Op::ExecutionModeId,
    Op::Decorate,
    Op::DecorateId,
    Op::DecorateString,
    Op::MemberDecorate,
    Op::MemberDecorateIdEXT,
    Op::MemberDecorateString,
];

pub fn all() -> String {
    let (mut builder, mut body) = (String::new(), String::new());
    for item in Op::all() {
        let op = Op(item.value() as u16);
        let place = Place::of(op);
        if place == Place::Outline || WRITTEN_OUT.contains(&op) {
            continue;
        }
        for name in names(item) {
            let method = core_method(item, name, &method_name(name), place);
            if place.is_in_block() || place == Place::Variable {
                body += &method;
            }
            if !place.is_in_block() {
                builder += &method;
            }
        }
        if matches!(op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) {
            let method = format!("global_{}", method_name(item.name()));
            builder += &core_method(item, item.name(), &method, Place::Global);
        }
    }
    let glsl = extended_methods(ExtSet::Glsl, "Glsl", "GLSL.std.450.html");
    let opencl =
        extended_methods(ExtSet::OpenCl, "OpenCl", "OpenCL.ExtendedInstructionSet.100.html");
    format!(
        "/// The instructions that stand outside functions.\nimpl Builder {{\n{builder}}}\n\
         /// The instructions that stand in functions.\nimpl Body<'_> {{\n{body}}}\n\
         /// The instructions of GLSL.std.450.\nimpl Body<'_> {{\n{glsl}}}\n\
         /// The instructions of OpenCL.std.\nimpl Body<'_> {{\n{opencl}}}\n"
    )
}

fn method_name(instruction: &str) -> String {
    match instruction {
        "OpReturn" => "return_void".into(),
        "OpCapability" => "require_capability".into(),
        "OpExtension" => "require_extension".into(),
        _ => instruction["Op".len()..].to_snake_case(),
    }
}

fn effect(op: Op, place: Place) -> &'static str {
    match (op, place) {
        (Op::Capability | Op::Extension, _) => "Declares, once and for good, an",
        (Op::Name | Op::MemberName, _) => "Replaces any earlier",
        (Op::MemoryModel, _) => "Replaces the default",
        (_, Place::Code) => "Appends to the current block an",
        (_, Place::Phi) => "Puts at the start of the current block an",
        (_, Place::Merge) => "Puts before the current block's terminator, when that comes, an",
        (_, Place::Terminator) => "Ends the current block with",
        (_, Place::Variable) => "Puts where its storage class belongs a new",
        (_, Place::Interned) => "Gives the module's one instance of this",
        (_, Place::Continuation) => "Continues the latest global with",
        _ => "Adds to the module an",
    }
}

fn core_method(item: &Item, name: &str, method: &str, place: Place) -> String {
    let op = Op(item.value() as u16);
    let parameters = &parameters(op, item);
    let mut steps = steps(parameters);
    let (returns, end) = match Shape::of(op).result() {
        0 => ("", "end();"),
        position => {
            steps.insert(position - 1, ".result()".into());
            (if declares_type(op) { " -> Type" } else { " -> Value" }, "end_as()")
        }
    };
    format!(
        "/// {} [`{name}`]({SPECIFICATIONS}/SPIRV.html#{}).{}\n#[doc(alias = \"{name}\")]\n#[inline]\n\
         pub fn {method}(&mut self{}){returns} {{ self.start(Op({}), Place::{place:?}){}.{end} }}\n",
        effect(op, place),
        item.name(),
        availability(item),
        signature(parameters),
        op.0,
        steps.concat(),
    )
}

fn extended_methods(set: ExtSet, constant: &str, page: &str) -> String {
    let method = |item: &Item| {
        let name = format!("{}_{}", constant.to_lowercase(), item.name().to_snake_case());
        let mut parameters = vec![Parameter::result_type()];
        parameters.extend(self::parameters(Op::Nop, item));
        format!(
            "/// Appends to the current block `{}` of [{}]({SPECIFICATIONS}/{page}).{}\n#[inline]\n\
             pub fn {name}(&mut self{}) -> Value {{ \
             self.start_extended(ExtSet::{constant}, {}, result_type){}.end_as() }}\n",
            item.name(),
            set.name(),
            availability(item),
            signature(&parameters),
            item.value(),
            steps(&parameters[1..]).concat(),
        )
    };
    set.instructions().iter().map(method).collect()
}

fn signature(parameters: &[Parameter]) -> String {
    parameters.iter().map(|Parameter { name, ty, .. }| format!(", {name}: {ty}")).collect()
}

/// The call to the writer for each parameter.
fn steps(parameters: &[Parameter]) -> Vec<String> {
    let step = |(at, parameter): (usize, &Parameter)| {
        let name = &parameter.name;
        // Operands go by position, so one can be left out only if all later ones are.
        let is_needed = || match &parameters[at + 1..] {
            _ if parameter.quantifier == Quantifier::One => "true".into(),
            [] => "false".into(),
            later => later.iter().map(Parameter::is_given).collect::<Vec<_>>().join(" || "),
        };
        match parameter.quantifier {
            _ if parameter.is_flags => format!(".flags({name}, {})", is_needed()),
            Quantifier::ZeroOrOne => format!(".optional({name}, {})", is_needed()),
            _ if parameter.ty.starts_with("impl") => format!(".put({name}.into())"),
            _ => format!(".put({name})"),
        }
    };
    parameters.iter().enumerate().map(step).collect()
}
