//! The numbers of the instructions that the sets of debug information share, and the indices of the
//! operands that spvld reads.
#![allow(missing_docs)]

pub const NONE: u32 = 0;
pub const COMPILATION_UNIT: u32 = 1;
pub const GLOBAL_VARIABLE: u32 = 18;
pub const FUNCTION: u32 = 20;
pub const SCOPE: u32 = 23;
pub const NO_SCOPE: u32 = 24;
pub const INLINED_AT: u32 = 25;
pub const LOCAL_VARIABLE: u32 = 26;
pub const DECLARE: u32 = 28;
pub const VALUE: u32 = 29;
pub const MACRO_DEF: u32 = 32;
pub const MACRO_UNDEF: u32 = 33;
pub const IMPORTED_ENTITY: u32 = 34;
pub const MODULE_INTEL: u32 = 36;
pub const FUNCTION_DEFINITION: u32 = 101;
pub const SOURCE_CONTINUED: u32 = 102;
pub const LINE: u32 = 103;
pub const NO_LINE: u32 = 104;
pub const BUILD_IDENTIFIER: u32 = 105;
pub const STORAGE_PATH: u32 = 106;
pub const ENTRY_POINT: u32 = 107;

/// The variable that a [`GLOBAL_VARIABLE`] describes.
pub const DESCRIBED_VARIABLE: usize = 7;
/// The function that a [`FUNCTION`] describes, in the sets that have that operand.
pub const DESCRIBED_FUNCTION: usize = 9;
/// The [`FUNCTION`] that an [`ENTRY_POINT`] describes.
pub const DESCRIBED_ENTRY_POINT: usize = 0;

/// The source file of a [`LINE`], and its first line.
pub const LINE_SOURCE_AND_NUMBER: [usize; 2] = [0, 1];
/// The source file of a [`FUNCTION`] or a [`GLOBAL_VARIABLE`], and its line.
pub const DECLARED_SOURCE_AND_LINE: [usize; 2] = [2, 3];
/// Which argument a [`LOCAL_VARIABLE`] is.
pub const ARGUMENT_NUMBER: usize = 7;
