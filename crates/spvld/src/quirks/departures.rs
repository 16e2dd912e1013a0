//! The rules that real compilers break and that drivers do not mind. The check of an output passes
//! them, by the validator's codes, and `spvld validate` does not.
//!
//! That check also leaves debug information unread, since the Khronos translator's `-g` output and
//! icpx's depart from its grammar.

pub(crate) const IN_SHADERS: &[&str] = &[
    // DXC 1.8 declares SPV_KHR_vulkan_memory_model in SPIR-V 1.0.
    "extension-version",
    // DXC 1.8 gives an array of structured buffers a stride.
    "block-array-stride",
    // DXC 1.8 defines a buffer's counter after the buffer.
    "decoration-order",
    // DXC 1.8 makes an OpConstantComposite of specialization constants.
    "constituent-constant",
    // DXC 1.8 makes SV_CullPrimitive an integer.
    "cull-primitive-type",
    // Slang declares `ShaderLayer` and `ShaderViewportIndex` in geometry shaders of SPIR-V 1.4.
    "layer-version",
    // Vulkan added these three in 2025, so older compilers do not keep them: they use a buffer's
    // types for locals, name storage in relaxed semantics, and leave `Patch` to the driver.
    "layout-needless",
    "memory-order",
    "patch-missing",
    // A resource that nothing uses needs no descriptor.
    "unused-unbound",
    // A decoration that is repeated with the same value says nothing new.
    "decoration-repeated",
];

pub(crate) const IN_KERNELS: &[&str] = &[
    // SYCL images repeat `NoUnsignedWrap`, and leave built-ins out of a kernel's interface.
    "decoration-repeated",
    "interface-unlisted",
    // The Khronos translator makes an OpConstantComposite of the addresses of variables and functions.
    "constituent-constant",
    // clang 22 points to a constructor without the capability for that.
    "function-pointer",
    // clang 22 gives `all()` and `any()` their vector of integers as it is.
    "test-of-integers",
    // The Khronos translator leaves a loop's hint before the loop's test, and in the block after a
    // loop that LLVM has unrolled. There it names any labels.
    "merge-position",
    "merge-block",
    // LLVM allows these three. The Khronos translator passes on a phi with a value for each case of a
    // switch and a cast between a mask and an integer, and clang 22 a vector of one component.
    "phi-parent-repeated",
    "cast-of-booleans",
    "vector-of-one",
    // clang 22 makes an OpSConvert of `convert_int2` even if its argument is an `int2`. Drivers take that
    // only of vectors.
    "idle-conversion",
    // Older Khronos translators give alias scopes by OpDecorate.
    "decoration-form",
    // A device's extensions add capabilities that no SPIR-V extension names, such as subgroups.
    "capability-environment",
];
