//! The enumerations that the build script generates from the grammar.

use spvld_grammar::Kind;

use super::{
    Function, Type, Value,
    writer::{Enumerant, Operand, Writer},
};

macro_rules! plain_operand {
    ($name:ident) => {
        impl Operand for $name {
            fn write(self, out: &mut Writer<'_>) {
                out.enumerants(Kind::$name, self.0);
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/enumerants.rs"));
