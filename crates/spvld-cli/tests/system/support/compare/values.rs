//! The scalars in a buffer or an image: making them up, reading them and comparing them.

use std::ops::RangeInclusive;

use fastrand::Rng;
use spvld_device::{Channel, Image};

/// Integers are indices, counts and switches, so they are small. Each range makes one round.
pub const ROUNDS: [RangeInclusive<u64>; 8] =
    [0..=3, 1..=3, 0..=1, 0..=0, 0..=3, 1..=2, 0..=2, 1..=1];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Integer { bytes: usize },
    Float { bytes: usize },
    Unorm8,
}

impl From<Channel> for Scalar {
    fn from(channel: Channel) -> Self {
        match channel {
            Channel::I32 | Channel::U32 => Scalar::Integer { bytes: 4 },
            Channel::Unorm8 => Scalar::Unorm8,
            Channel::F16 | Channel::F32 | Channel::Depth => {
                Scalar::Float { bytes: channel.bytes() }
            }
        }
    }
}

impl Scalar {
    pub fn bytes(self) -> usize {
        match self {
            Scalar::Integer { bytes } | Scalar::Float { bytes } => bytes,
            Scalar::Unorm8 => 1,
        }
    }

    /// Floats are positive, so that roots and logarithms are finite.
    pub fn make_up(self, round: usize, rng: &mut Rng) -> u64 {
        match self {
            Scalar::Float { .. } => self.encode(0.05 + 0.95 * rng.f64()),
            Scalar::Integer { bytes: 4.. } => rng.u64(ROUNDS[round].clone()),
            // Narrow integers are packed data.
            Scalar::Integer { .. } | Scalar::Unorm8 => rng.u64(..),
        }
    }

    /// A half is truncated, and is 0 if it is tiny.
    pub fn encode(self, value: f64) -> u64 {
        let single = u64::from((value as f32).to_bits());
        match self {
            Scalar::Float { bytes: 8 } => value.to_bits(),
            Scalar::Float { bytes: 4 } => single,
            Scalar::Float { .. } => {
                single >> 16 & 0x8000 | (single >> 13 & 0x3ffff).saturating_sub(112 << 10)
            }
            Scalar::Integer { .. } | Scalar::Unorm8 => value as u64,
        }
    }

    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Scalar::Float { bytes: 8 } => f64::from_bits(bits),
            Scalar::Float { bytes: 4 } => f32::from_bits(bits as u32).into(),
            Scalar::Float { .. } => {
                let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
                let size = match exponent {
                    0 => fraction * 2_f64.powi(-24),
                    31 if fraction == 0.0 => f64::INFINITY,
                    31 => f64::NAN,
                    _ => (1024.0 + fraction) * 2_f64.powi(exponent - 25),
                };
                if bits & 0x8000 == 0 { size } else { -size }
            }
            Scalar::Integer { .. } | Scalar::Unorm8 => bits as f64,
        }
    }

    /// A driver fuses and reorders float operations as it sees fit, which depends on their form.
    pub fn agree(self, first: u64, second: u64) -> bool {
        let (x, y) = (self.decode(first), self.decode(second));
        let Scalar::Float { bytes } = self else {
            return first.abs_diff(second) <= u64::from(self == Scalar::Unorm8);
        };
        let tolerance = if bytes == 2 { 1e-2 } else { 1e-3 } * x.abs().min(y.abs());
        x == y
            || x.is_nan() && y.is_nan()
            || (x - y).is_finite() && (x - y).abs() <= tolerance.max(1e-5)
    }
}

/// One scalar in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf {
    pub offset: usize,
    pub scalar: Scalar,
    /// In a matrix, its value in the identity. Near that, a transform keeps things on the screen.
    pub identity: Option<f64>,
}

impl Leaf {
    pub fn end(&self) -> usize {
        self.offset + self.scalar.bytes()
    }

    pub fn read(&self, words: &[u32]) -> u64 {
        let byte = |at: usize| u64::from(words[at / 4].to_le_bytes()[at % 4]);
        (self.offset..self.end()).rev().fold(0, |bits, at| bits << 8 | byte(at))
    }
}

pub fn texels(image: &Image) -> Vec<Leaf> {
    let scalar = Scalar::from(image.format.channel);
    let offsets = (0..4 * image.word_count()).step_by(scalar.bytes());
    offsets.map(|offset| Leaf { offset, scalar, identity: None }).collect()
}

/// Where leaves overlap, the first decides.
pub fn fill(leaves: &[Leaf], round: usize, rng: &mut Rng) -> Vec<u32> {
    let size = leaves.iter().map(Leaf::end).max().unwrap_or(1);
    let mut bytes = vec![0; size.next_multiple_of(4)];
    for leaf in leaves.iter().rev() {
        let bits = match leaf.identity {
            Some(value) => leaf.scalar.encode(value + 0.3 * (rng.f64() - 0.5)),
            None => leaf.scalar.make_up(round, rng),
        };
        bytes[leaf.offset..leaf.end()].copy_from_slice(&bits.to_le_bytes()[..leaf.scalar.bytes()]);
    }
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
