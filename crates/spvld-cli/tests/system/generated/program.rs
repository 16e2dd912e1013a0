//! A random GLSL compute shader, as a library with its caller and in one piece.
//!
//! Nothing in it is undefined: every variable has a value, indices, divisors and shifts are brought
//! into range, loops have counters that nothing else writes, and each invocation has its own part of
//! the results.

use fastrand::Rng;

use super::constants::{self, CONSTANTS, COUNT, Values};
use super::types::{CELLS, STRUCTS, Type};
use super::writer::{Function, Parameter, Passing, Variable, Writer};

pub const GROUP_SIZE: u32 = 8;
pub const INVOCATIONS: u32 = 128;
pub const INPUT_WORDS: u32 = 128;
/// For each invocation. They follow the hashes of all that each invocation gave to `note`.
pub const RESULT_WORDS: u32 = 8;

/// The most statements that one call may run, which keeps the driver's work short.
const FUNCTION_FUEL: u32 = 120;
const MAIN_FUEL: u32 = 300;

pub struct Program {
    pub library: String,
    pub caller: String,
    pub one_piece: String,
    /// The functions that the caller has placeholders for.
    pub imports: Vec<String>,
    pub defaults: Values,
}

/// The text of one module's own globals and functions.
struct Unit {
    text: String,
    globals: Vec<Variable>,
    /// The name of its array whose length is a specialization constant.
    table: String,
    /// Gives the globals their values, since glslang drops a library's initialisers.
    start: Function,
}

impl Program {
    pub fn new(rng: &mut Rng) -> Self {
        let defaults = constants::random_values(rng);
        let common = common_declarations(defaults);
        let mut functions = Vec::new();
        let library = Unit::new("library", &mut functions, rng);
        let exports: Vec<_> = functions.iter().chain([&library.start]).collect();
        let placeholders: String = exports.iter().map(|function| placeholder(function)).collect();
        let imports = exports.iter().map(|function| function.name.clone()).collect();

        let mut caller = Unit::new("caller", &mut functions, rng);
        let main = Writer::new(rng, &functions, &caller.globals, &caller.table, MAIN_FUEL)
            .main([&library.start, &caller.start]);
        caller.text += &format!("layout(local_size_x = {GROUP_SIZE}) in;\n{main}");
        Program {
            one_piece: format!("{common}{}{}", library.text, caller.text),
            caller: format!("{common}{placeholders}{}", caller.text),
            library: common + &library.text,
            imports,
            defaults,
        }
    }
}

fn common_declarations(defaults: Values) -> String {
    let zeros = "0u, ".repeat(CELLS as usize - 4);
    let mut text = format!(
        "#version 460
#extension GL_EXT_control_flow_attributes : require
#define CELLS {CELLS}
#define Cells(a, b, c, d) uint[CELLS](a, b, c, {zeros}d)
{STRUCTS}"
    );
    for (id, ((name, ty), bits)) in CONSTANTS.iter().zip(defaults).enumerate() {
        let default = constants::literal(*ty, bits);
        text += &format!("layout(constant_id = {id}) const {ty} {name} = {default};\n");
    }
    text + &format!(
        "layout(binding = 0) buffer Results {{ uint hashes[{INVOCATIONS}]; uint results[][{RESULT_WORDS}]; }};
layout(binding = 1) readonly buffer Inputs {{ uint inputs[{INPUT_WORDS}]; }};
#define self gl_GlobalInvocationID.x
#define note(value) (noted = (value), hashes[self] = hashes[self] * 69069u + noted)
#define tame(value) clamp(floor((value) * 4.0) * 0.25, -64.0, 64.0)
"
    )
}

impl Unit {
    /// Its functions may call those in `functions`, and are added to them.
    fn new(name: &str, functions: &mut Vec<Function>, rng: &mut Rng) -> Self {
        let global = |index| Variable::writable(format!("{name}_global{index}"), Type::random(rng));
        let globals: Vec<_> = (0..3).map(global).collect();
        let table = format!("{name}_table");
        let mut text = format!("\nuint {table}[{COUNT} + 1u];\n");
        text.extend(globals.iter().map(|global| format!("{} {};\n", global.ty, global.name)));

        let start = Function {
            name: format!("{name}_start"),
            result: None,
            parameters: Vec::new(),
            cost: 0,
        };
        text += &Writer::new(rng, &[], &[], "", 0).start(&start, &globals, &table);
        for index in 0..rng.u8(1..=3) {
            let parameter = |index| Parameter {
                name: format!("p{index}"),
                ty: Type::random(rng),
                passing: rng
                    .choice([Passing::Value, Passing::In, Passing::Out, Passing::InOut])
                    .unwrap(),
            };
            let mut parameters: Vec<_> = (0..4).map(parameter).collect();
            parameters.truncate(rng.usize(..=4));
            let result = Some(Type::random(rng)).filter(|_| rng.u8(..4) != 0);
            let mut function =
                Function { name: format!("{name}_f{index}"), result, parameters, cost: 0 };
            // Some are tiny, as many that are worth inlining are.
            let fuel = if rng.u8(..4) == 0 { 2 } else { FUNCTION_FUEL };
            text += &Writer::new(rng, functions, &globals, &table, fuel).function(&mut function);
            functions.push(function);
        }
        Unit { text, globals, table, start }
    }
}

fn placeholder(function: &Function) -> String {
    let body = function.result.map(|ty| format!(" return {};", ty.zero())).unwrap_or_default();
    format!("{} {{{body} }}\n", function.signature())
}
