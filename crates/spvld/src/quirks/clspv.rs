//! clspv, which compiles OpenCL C for Vulkan.

/// It describes each kernel by an extended instruction that repeats the entry point's name.
pub(crate) fn is_kernel_reflection(set: &str, instruction: u32) -> bool {
    is_reflection(set) && instruction == 1
}

/// The other instructions of that set repeat the binding of each argument.
pub(crate) fn is_reflection(set: &str) -> bool {
    set.starts_with("NonSemantic.ClspvReflection.")
}

/// The index of that name among the operands.
pub(crate) const REFLECTED_NAME: usize = 1;
