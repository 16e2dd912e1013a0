//! The types of a generated program.

use std::fmt;

use fastrand::Rng;

use super::program::RESULT_WORDS;

pub const STRUCTS: &str = "struct Inner { int number; vec2 point; };
struct Outer { uint count; Inner inner; uint list[3]; bool flag; };
struct Large { uint cells[CELLS]; vec4 tint; uvec3 marks; Inner pair[2]; };
";
/// More than the optimiser splits whole. A program uses the first three and the last.
pub const CELLS: u32 = 140;
/// One invocation's part of the results.
pub const ROW: Type = Type::Array(&UINT, RESULT_WORDS);
const LARGE: [(&str, Type); 4] = [
    ("cells", Type::Cells),
    ("tint", Type::Vector(Scalar::Float, 4)),
    ("marks", Type::Vector(Scalar::Uint, 3)),
    ("pair", Type::Array(&Type::Inner, 2)),
];
const INNER: [(&str, Type); 2] = [("number", INT), ("point", Type::Vector(Scalar::Float, 2))];
const OUTER: [(&str, Type); 4] =
    [("count", UINT), ("inner", Type::Inner), ("list", Type::Array(&UINT, 3)), ("flag", BOOL)];

pub const UINT: Type = Type::Scalar(Scalar::Uint);
pub const INT: Type = Type::Scalar(Scalar::Int);
pub const FLOAT: Type = Type::Scalar(Scalar::Float);
pub const BOOL: Type = Type::Scalar(Scalar::Bool);

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Uint,
    Int,
    /// Always a multiple of a quarter from -64 to 64. Sums and products of those are exact, so no
    /// fusing or reordering by the driver changes a result.
    Float,
    Bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Scalar(Scalar),
    Vector(Scalar, u32),
    Array(&'static Type, u32),
    Inner,
    Outer,
    Large,
    /// Only a member of [`Type::Large`]. A macro of its name is its constructor.
    Cells,
}

impl Type {
    pub fn random(rng: &mut Rng) -> Self {
        match rng.u8(..23) {
            0..=5 => UINT,
            6..=7 => INT,
            8..=9 => FLOAT,
            10..=11 => BOOL,
            12 => Type::Vector(Scalar::Uint, rng.u32(2..=4)),
            13 => Type::Vector(Scalar::Int, rng.u32(2..=4)),
            14 => Type::Vector(Scalar::Float, rng.u32(2..=4)),
            15 => Type::Array(&UINT, 3),
            16 => rng
                .choice([Type::Array(&Type::Inner, 2), Type::Array(&Type::Array(&INT, 2), 2)])
                .unwrap(),
            17 => Type::Inner,
            18 => Type::Large,
            19..=20 => ROW,
            _ => Type::Outer,
        }
    }

    /// Each direct part, with the text that selects it.
    pub fn parts(self) -> Vec<(String, Type)> {
        let members = |members: &[(&str, Type)]| {
            members.iter().map(|&(name, ty)| (format!(".{name}"), ty)).collect()
        };
        let elements = |ty, count| (0..count).map(|index| (format!("[{index}]"), ty)).collect();
        match self {
            Type::Scalar(_) => Vec::new(),
            Type::Vector(scalar, count) => elements(Type::Scalar(scalar), count),
            Type::Array(element, count) => elements(*element, count),
            Type::Inner => members(&INNER),
            Type::Outer => members(&OUTER),
            Type::Large => members(&LARGE),
            Type::Cells => [0, 1, 2, CELLS - 1].map(|index| (format!("[{index}]"), UINT)).into(),
        }
    }

    /// Whether a value of `wanted` can be selected from one of this type.
    pub fn holds(self, wanted: Type) -> bool {
        match (self, wanted) {
            (Type::Vector(own, count), Type::Vector(other, fewer)) => {
                own == other && fewer <= count
            }
            _ => self == wanted || self.parts().iter().any(|(_, part)| part.holds(wanted)),
        }
    }

    /// A `uint` that depends on all of `value`.
    pub fn digest(self, value: &str) -> String {
        if self == FLOAT {
            return format!("uint(int({value} * 4.0))");
        }
        let parts =
            self.parts().into_iter().map(|(select, ty)| ty.digest(&format!("{value}{select}")));
        let mixed = parts.reduce(|earlier, part| format!("({earlier} * 7u + {part})"));
        mixed.unwrap_or_else(|| format!("uint({value})"))
    }

    pub fn zero(self) -> String {
        let parts: Vec<_> = self.parts().iter().map(|(_, part)| part.zero()).collect();
        format!("{self}({})", if parts.is_empty() { "0".to_owned() } else { parts.join(", ") })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |scalar| match scalar {
            Scalar::Uint => ("uint", "uvec"),
            Scalar::Int => ("int", "ivec"),
            Scalar::Float => ("float", "vec"),
            Scalar::Bool => ("bool", "bvec"),
        };
        match *self {
            Type::Scalar(scalar) => f.write_str(names(scalar).0),
            Type::Vector(scalar, count) => write!(f, "{}{count}", names(scalar).1),
            Type::Array(&Type::Array(element, inner), count) => {
                write!(f, "{element}[{count}][{inner}]")
            }
            Type::Array(element, count) => write!(f, "{element}[{count}]"),
            Type::Inner => f.write_str("Inner"),
            Type::Outer => f.write_str("Outer"),
            Type::Large => f.write_str("Large"),
            Type::Cells => f.write_str("Cells"),
        }
    }
}
