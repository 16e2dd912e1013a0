//! The methods that the build script generates from the grammar.
#![allow(clippy::too_many_arguments, reason = "the instructions have that many operands")]

use spvld_grammar::{ExtSet, Op};

use super::{Block, Body, Builder, Function, Id, Type, Value, enumerants::*, place::Place};

include!(concat!(env!("OUT_DIR"), "/methods.rs"));
