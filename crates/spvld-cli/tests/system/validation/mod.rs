//! The validator: as a command, as the check of every output, and beside `spirv-val`.

mod command;
mod mutants;
mod outputs;

use crate::support::Test;

pub fn tests() -> Vec<Test> {
    [command::tests(), mutants::tests(), outputs::tests()].into_iter().flatten().collect()
}

/// A shader that only a device with the feature `scalarBlockLayout` takes.
const SCALAR_LAYOUT: &str = "#version 460
    #extension GL_EXT_scalar_block_layout : require
    layout(scalar, binding = 0) buffer Points { vec3 points[]; };
    void main() { points[1] = points[0]; }";
