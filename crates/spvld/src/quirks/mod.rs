//! Conventions of particular compilers and drivers that the specification does not mention: a file
//! for each of them. The rules that allow for a convention ask here what it is.

pub(crate) mod clspv;
pub(crate) mod departures;
pub(crate) mod glslang;
pub(crate) mod hlsl;
pub(crate) mod llvm;
pub(crate) mod mark;
pub(crate) mod opencl_c;
pub(crate) mod own;
pub(crate) mod slang;
