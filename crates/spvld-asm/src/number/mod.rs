//! Numeric literals, from text to bits and back.

mod float;
mod hex_float;
pub(crate) mod integer;

use spvld_grammar::{Op, enums::FPEncoding};

/// A scalar type, which decides how a literal is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumericType {
    /// An `OpTypeInt`.
    Int {
        /// The number of bits.
        width: u32,
        /// Whether its signedness is 1.
        signed: bool,
    },
    /// An `OpTypeFloat`.
    Float {
        /// The number of bits.
        width: u32,
        /// `None` for IEEE 754.
        encoding: Option<FPEncoding>,
    },
}

/// Why a word is not a literal of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Syntax,
    Range,
    UnsupportedType,
}

impl NumericType {
    pub(crate) const U32: Self = Self::Int { width: 32, signed: false };
    pub(crate) const I32: Self = Self::Int { width: 32, signed: true };
    pub(crate) const F32: Self = Self::Float { width: 32, encoding: None };

    /// The type that `instruction` declares, if it is an `OpTypeInt` or an `OpTypeFloat`.
    pub fn declared_by(instruction: &[u32]) -> Option<Self> {
        let (&first, operands) = instruction.split_first()?;
        match (Op(first as u16), operands) {
            (Op::TypeInt, &[_, width, sign]) => Some(Self::Int { width, signed: sign != 0 }),
            (Op::TypeFloat, &[_, width, ref encoding @ ..]) => {
                Some(Self::Float { width, encoding: encoding.first().copied().map(FPEncoding) })
            }
            _ => None,
        }
    }

    /// How many words a literal takes.
    pub fn words(self) -> usize {
        let (Self::Int { width, .. } | Self::Float { width, .. }) = self;
        width.div_ceil(32) as usize
    }

    /// The bits of the literal `text`, of which the low [`words`](Self::words) count.
    pub(crate) fn parse(self, text: &str) -> Result<u64, Refusal> {
        match self {
            Self::Int { width, signed } => integer::parse(text, width, signed),
            Self::Float { width, encoding } => float::Format::of(width, encoding)?.parse(text),
        }
    }

    /// The bits of the literal `text`, if it is one of this type.
    pub fn bits_of(self, text: &str) -> Option<u64> {
        self.parse(text).ok()
    }

    /// The bits of the value nearest to `value`, if this is a floating-point type that reaches it.
    pub fn nearest(self, value: f64) -> Option<u64> {
        let Self::Float { width, encoding } = self else { return None };
        float::Format::of(width, encoding).ok()?.nearest(value)
    }

    /// The literal for `words`, if there is one that stands for exactly these.
    pub fn print(self, words: &[u32]) -> Option<String> {
        let bits = match *words {
            [low] if self.words() == 1 => u64::from(low),
            [low, high] if self.words() == 2 => u64::from(high) << 32 | u64::from(low),
            _ => return None,
        };
        let text = match self {
            Self::Int { signed: false, .. } => bits.to_string(),
            Self::Int { width: ..=32, .. } => (bits as i32).to_string(),
            Self::Int { .. } => (bits as i64).to_string(),
            Self::Float { width, encoding } => float::Format::of(width, encoding).ok()?.print(bits),
        };
        // Stray bits above the type's width would be lost.
        let again = self.parse(&text).ok()?;
        [again as u32, (again >> 32) as u32].starts_with(words).then_some(text)
    }

    /// The type in the words of a message.
    pub fn describe(self) -> String {
        match self {
            Self::Int { width, signed: true } => format!("signed {width}-bit integer"),
            Self::Int { width, signed: false } => format!("unsigned {width}-bit integer"),
            Self::Float { width, encoding: None } => format!("{width}-bit float"),
            Self::Float { width, encoding: Some(name) } => format!("{width}-bit {name} float"),
        }
    }
}

/// Whether `text` is negative, and the rest of it.
fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn strip_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}
