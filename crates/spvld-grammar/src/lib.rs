//! The SPIR-V grammar as dense tables: opcodes, operand kinds, enumerants and extended
//! instruction sets; and the code that reads instructions and names their operands.
//!
//! This crate is internal to spvld, and any release may change it. Depend on `spvld`, which
//! re-exports the stable part.
//!
//! ```
//! use spvld_grammar::{Op, enums::Capability};
//!
//! let kill = Op::Kill.item().unwrap();
//! assert_eq!(kill.name(), "OpKill");
//! assert_eq!(kill.capabilities(), [Capability::Shader]);
//! ```

pub mod debug_info;
pub mod enums;
pub mod glsl;
mod id;
mod instruction;
mod name_slot;
mod operands;
mod shape;
pub mod string;
mod tables;
mod version;
pub mod view;

pub use id::Id;
pub use instruction::{Inst, Instructions, first_word, push_instruction};
pub use operands::{Context, OperandError, SetOperands, visit_operands};
pub use shape::Shape;
pub use tables::{Category, Class, ExtSet, Item, Kind, Op, Operand, Quantifier};
pub use version::Version;
pub use view::View;

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// The number of words before a module's first instruction.
pub const HEADER_WORDS: usize = 5;

/// The most words that one instruction can have.
pub const MAX_INSTRUCTION_WORDS: usize = 0xFFFF;
