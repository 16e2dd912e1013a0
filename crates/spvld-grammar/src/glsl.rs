//! Numbers of instructions in `GLSL.std.450`.

use std::ops::RangeInclusive;

/// `InterpolateAtCentroid` to `InterpolateAtOffset`. Their first operand points to an input.
pub const INTERPOLATIONS: RangeInclusive<u32> = 76..=78;
