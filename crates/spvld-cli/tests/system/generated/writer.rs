//! Writes one function, and knows what is in scope meanwhile.

use fastrand::Rng;

use super::constants::COUNT;
use super::types::{Type, UINT};

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub is_writable: bool,
}

impl Variable {
    pub fn writable(name: String, ty: Type) -> Self {
        Variable { name, ty, is_writable: true }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    /// The only kind that glslang does not pass by pointer.
    Value,
    In,
    Out,
    InOut,
}

pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub passing: Passing,
}

pub struct Function {
    pub name: String,
    pub result: Option<Type>,
    pub parameters: Vec<Parameter>,
    /// The most statements that a call runs.
    pub cost: u32,
}

impl Function {
    pub fn signature(&self) -> String {
        let declare = |Parameter { name, ty, passing }: &Parameter| match passing {
            Passing::Value => format!("const in {ty} {name}"),
            Passing::In => format!("{ty} {name}"),
            Passing::Out => format!("out {ty} {name}"),
            Passing::InOut => format!("inout {ty} {name}"),
        };
        let parameters: Vec<_> = self.parameters.iter().map(declare).collect();
        let result = self.result.map_or("void".to_owned(), |ty| ty.to_string());
        format!("{result} {}({})", self.name, parameters.join(", "))
    }
}

/// What surrounds a statement.
#[derive(Clone, Copy)]
pub struct Context {
    pub depth: usize,
    /// The most times that it runs in one call.
    pub repeats: u32,
    pub can_break: bool,
    pub can_continue: bool,
}

pub struct Writer<'a> {
    pub rng: &'a mut Rng,
    pub callees: &'a [Function],
    pub scope: Vec<Variable>,
    /// The unit's array of `COUNT + 1` numbers, or nothing before it has values.
    pub table: &'a str,
    pub context: Context,
    pub result: Option<Type>,
    pub cost: u32,
    pub fuel: u32,
    text: String,
    names: u32,
}

impl<'a> Writer<'a> {
    pub fn new(
        rng: &'a mut Rng,
        callees: &'a [Function],
        globals: &[Variable],
        table: &'a str,
        fuel: u32,
    ) -> Self {
        let context = Context { depth: 1, repeats: 1, can_break: false, can_continue: false };
        let (scope, text) = (globals.to_vec(), "    uint noted;\n".to_owned());
        Writer { rng, callees, scope, table, context, result: None, cost: 0, fuel, text, names: 0 }
    }

    pub fn start(mut self, start: &Function, globals: &[Variable], table: &str) -> String {
        for Variable { name, ty, .. } in globals {
            let value = self.expression(*ty, 1);
            self.line(format!("{name} = {value};"));
        }
        let value = self.expression(UINT, 1);
        self.line(format!("for (uint i = 0u; i <= {COUNT}; i++) {table}[i] = i + {value};"));
        format!("{} {{\n{}}}\n", start.signature(), self.text)
    }

    /// Also sets the function's cost.
    pub fn function(mut self, function: &mut Function) -> String {
        for Parameter { name, ty, passing } in &function.parameters {
            if *passing == Passing::Out {
                let value = self.expression(*ty, 1);
                self.line(format!("{name} = {value};"));
            }
            let is_writable = *passing != Passing::Value;
            self.scope.push(Variable { name: name.clone(), ty: *ty, is_writable });
        }
        self.result = function.result;
        let known = self.scope.len();
        self.statements(3..8);
        self.note_variables(known);
        self.leave();
        function.cost = self.cost;
        format!("{} {{\n{}}}\n", function.signature(), self.text)
    }

    /// It calls every function, because glslang drops a placeholder that nothing calls.
    pub fn main(mut self, starts: [&Function; 2]) -> String {
        for start in starts {
            self.line(format!("{}();", start.name));
        }
        for function in self.callees {
            self.call_statement(function);
        }
        self.cost = 0;
        self.statements(4..9);
        self.note_variables(0);
        format!("void main() {{\n{}}}\n", self.text)
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "    ".repeat(self.context.depth), line.as_ref());
    }

    pub fn fresh_name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// A function that there is fuel to call.
    pub fn callee(&mut self, fits: impl Fn(&Function) -> bool) -> Option<&'a Function> {
        let affordable =
            |function: &Function| self.cost + function.cost * self.context.repeats <= self.fuel;
        let callees: Vec<_> =
            self.callees.iter().filter(|callee| fits(callee) && affordable(callee)).collect();
        self.rng.choice(callees)
    }
}
