//! Random expressions. `depth` is how many more levels of operators they may have.

use super::constants::{self, CONSTANTS, COUNT};
use super::program::{INPUT_WORDS, RESULT_WORDS};
use super::types::{BOOL, FLOAT, INT, ROW, Scalar, Type, UINT};
use super::writer::{Function, Passing, Writer};

// In a template, `#` is an operand of the template's own type and `T` that type. `$u`, `$i`, `$f`
// and `$b` are scalars, and `$v`, `$w` and `$x` are a uvec3, an ivec2 and a vec3.
#[rustfmt::skip]
const ANY_INTEGER: &[&str] = &[
    "(# + #)", "(# + #)", "(# - #)", "(# * #)", "(# & #)", "(# | #)", "(# ^ #)", "(~#)", "(-#)",
    "(# << ($u & 31u))", "(# >> ($u & 31u))", "(# / ((# & T(15)) + T(1)))",
    "((# & T(0x7fffffff)) % ((# & T(15)) + T(1)))", "min(#, #)", "max(#, #)",
    "clamp(#, T(2), T(40))", "T(bitCount(#))", "T(findMSB(#))", "bitfieldExtract(#, 3, 7)",
];
#[rustfmt::skip]
const ANY_FLOAT: &[&str] = &[
    "tame(# + #)", "tame(# - #)", "tame(# * #)", "tame(# * $f + #)", "tame(fma(#, #, #))",
    "tame(# / 4.0)", "(-#)", "abs(#)", "min(#, #)", "max(#, #)", "floor(#)", "fract(#)", "step(#, #)",
];
#[rustfmt::skip]
const ONLY_UINT: &[&str] =
    &["uint($i)", "uint($b)", "(# % (# | 1u))", "(# / (# | 1u))", "uint(abs($f))", "$v.y", "$v[# % 3u]"];
#[rustfmt::skip]
const ONLY_INT: &[&str] = &["int($u)", "int($f)", "abs(#)", "sign(#)", "$w.x"];
#[rustfmt::skip]
const ONLY_FLOAT: &[&str] = &["float($i & 31)", "float($u % 9u)", "float($b)", "tame(dot($x, $x))", "$x.z"];
#[rustfmt::skip]
const ONLY_BOOL: &[&str] = &[
    "(# && #)", "(# && #)", "(# || #)", "(# || #)", "(!#)", "(# ^^ #)", "(# == #)", "($u < $u)",
    "($u >= $u)", "(($u & 1u) == 0u)", "(($u & 3u) != 1u)", "($u == $u)", "($i < $i)", "($i >= $i)",
    "($f < $f)", "($f == $f)", "($f >= $f)", "any(lessThan($v, $v))", "($w != $w)",
];

const AXES: [char; 4] = ['x', 'y', 'z', 'w'];

impl<'a> Writer<'a> {
    pub fn expression(&mut self, ty: Type, depth: u32) -> String {
        let Some(less) = depth.checked_sub(1) else { return self.leaf(ty) };
        match self.rng.u8(..16) {
            0..=2 => self.place(ty, false, less).unwrap_or_else(|| self.leaf(ty)),
            3 if ty == UINT => self.memory(less),
            3..=12 if ty == ROW => "results[self]".into(),
            4 => self.fill("($b ? # : #)", ty, less),
            5..=7 if let Some(callee) = self.value_callee(ty) => self.call(callee, less),
            _ => self.operation(ty, less),
        }
    }

    fn leaf(&mut self, ty: Type) -> String {
        let constants: Vec<_> = CONSTANTS.iter().filter(|(_, own)| *own == ty).collect();
        match self.rng.u8(..10) {
            0..=4 if let Some(place) = self.place(ty, false, 0) => place,
            5 if !constants.is_empty() => self.pick(&constants).0.to_owned(),
            6..=7 if matches!(ty, Type::Scalar(_)) => self.input(ty),
            _ if matches!(ty, Type::Scalar(_)) => {
                constants::literal(ty, constants::random_bits(ty, self.rng))
            }
            _ => self.construct(ty, 0),
        }
    }

    /// A scalar in which the invocations differ.
    fn input(&mut self, ty: Type) -> String {
        let input = format!("inputs[self ^ {}u]", self.rng.u32(..INPUT_WORDS));
        match ty {
            BOOL => format!("(({input} & 1u) == 0u)"),
            FLOAT => format!("(float({input} & 63u) * 0.25)"),
            _ => format!("{ty}({input})"),
        }
    }

    /// For a branch, a switch or a loop. Most depend on the input, so that every path is taken by
    /// some invocation. The others are for the optimiser to decide.
    pub fn decision(&mut self, ty: Type) -> String {
        if self.one_in(4) {
            return self.expression(ty, 2);
        }
        let operator = if ty == BOOL { self.pick(&["^^", "^^", "&&", "||"]) } else { "+" };
        format!("({} {operator} {})", self.input(ty), self.expression(ty, 1))
    }

    fn construct(&mut self, ty: Type, depth: u32) -> String {
        let parts: Vec<_> =
            ty.parts().iter().map(|&(_, part)| self.expression(part, depth)).collect();
        format!("{ty}({})", parts.join(", "))
    }

    fn operation(&mut self, ty: Type, depth: u32) -> String {
        let templates = match ty {
            UINT if self.one_in(4) => ONLY_UINT,
            INT if self.one_in(4) => ONLY_INT,
            FLOAT if self.one_in(4) => ONLY_FLOAT,
            BOOL => ONLY_BOOL,
            Type::Vector(scalar, count) if self.one_in(4) => {
                let longer = self.rng.u32(2..=4);
                let vector = self.expression(Type::Vector(scalar, longer), depth);
                let swizzle: String =
                    (0..count).map(|_| self.pick(&AXES[..longer as usize])).collect();
                return format!("{vector}.{swizzle}");
            }
            Type::Vector(..) if self.one_in(4) => return self.construct(ty, depth),
            FLOAT | Type::Vector(Scalar::Float, _) => ANY_FLOAT,
            Type::Scalar(_) | Type::Vector(..) => ANY_INTEGER,
            _ => return self.construct(ty, depth.min(1)),
        };
        let template = self.pick(templates);
        self.fill(template, ty, depth)
    }

    fn fill(&mut self, template: &str, ty: Type, depth: u32) -> String {
        let (mut text, template) = (String::new(), template.replace("T(", &format!("{ty}(")));
        let mut characters = template.chars();
        while let Some(character) = characters.next() {
            let operand = match character {
                '#' => ty,
                '$' => match characters.next() {
                    Some('u') => UINT,
                    Some('i') => INT,
                    Some('f') => FLOAT,
                    Some('b') => BOOL,
                    Some('v') => Type::Vector(Scalar::Uint, 3),
                    Some('w') => Type::Vector(Scalar::Int, 2),
                    Some('x') => Type::Vector(Scalar::Float, 3),
                    _ => panic!("{template} has an unknown operand"),
                },
                _ => {
                    text.push(character);
                    continue;
                }
            };
            text += &self.expression(operand, depth);
        }
        text
    }

    fn value_callee(&mut self, ty: Type) -> Option<&'a Function> {
        let callee = self.callee(|function| function.result == Some(ty))?;
        let mut written = callee
            .parameters
            .iter()
            .filter(|one| matches!(one.passing, Passing::Out | Passing::InOut));
        written.all(|parameter| self.has_place(parameter.ty)).then_some(callee)
    }

    /// There must be a place for each parameter that the callee writes.
    pub fn call(&mut self, callee: &Function, depth: u32) -> String {
        self.cost += callee.cost * self.context.repeats;
        let mut arguments = Vec::new();
        for parameter in &callee.parameters {
            arguments.push(match parameter.passing {
                Passing::Value | Passing::In => self.expression(parameter.ty, depth),
                Passing::Out | Passing::InOut => self.place(parameter.ty, true, 0).unwrap(),
            });
        }
        format!("{}({})", callee.name, arguments.join(", "))
    }

    pub fn has_place(&self, ty: Type) -> bool {
        self.scope.iter().any(|variable| variable.is_writable && variable.ty.holds(ty))
    }

    /// A variable, or a part of one.
    pub fn place(&mut self, wanted: Type, to_write: bool, depth: u32) -> Option<String> {
        let fits =
            self.scope.iter().filter(|one| (one.is_writable || !to_write) && one.ty.holds(wanted));
        let variable = self.rng.choice(fits.collect::<Vec<_>>())?;
        let (mut text, mut ty) = (variable.name.clone(), variable.ty);
        loop {
            if let (Type::Vector(_, length), Type::Vector(_, count)) = (ty, wanted)
                && (ty != wanted || self.one_in(3))
            {
                let mut axes = AXES[..length as usize].to_vec();
                self.rng.shuffle(&mut axes);
                return Some(format!("{text}.{}", String::from_iter(&axes[..count as usize])));
            }
            if ty == wanted {
                return Some(text);
            }
            let mut parts = ty.parts();
            parts.retain(|(_, part)| part.holds(wanted));
            let count = parts.len();
            let (select, part) = self.rng.choice(parts).unwrap();
            text += &match select.starts_with('[') && self.one_in(3) {
                true => format!("[{} % {count}u]", self.index(depth)),
                false => select,
            };
            ty = part;
        }
    }

    /// Often a loop's counter, which unrolling makes a constant.
    fn index(&mut self, depth: u32) -> String {
        let counters = self.scope.iter().filter(|one| !one.is_writable && one.ty == UINT);
        match self.rng.choice(counters.collect::<Vec<_>>()) {
            Some(counter) if self.rng.bool() => counter.name.clone(),
            _ => self.expression(UINT, depth),
        }
    }

    /// A `uint` in the results or in the unit's table, to read or to write.
    pub fn memory(&mut self, depth: u32) -> String {
        let index = self.index(depth);
        match self.rng.u8(..3) {
            0 if !self.table.is_empty() => format!("{}[{index} % ({COUNT} + 1u)]", self.table),
            1 => format!("results[self][{}]", self.rng.u32(..RESULT_WORDS)),
            _ => format!("results[self][{index} % {RESULT_WORDS}u]"),
        }
    }
}
