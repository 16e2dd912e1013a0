//! The outside tools, and where `scripts/install-tools` puts them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub const LIBCLC: &str = "/usr/lib/clc/spirv64-mesa3d-.spv";
pub const MINGW: &str = "x86_64-w64-mingw32-gcc";
pub const WINDOWS: &str = "x86_64-pc-windows-gnu";
pub const WEB_ASSEMBLY: &str = "wasm32-unknown-unknown";
/// PoCL depends on it, and Debian 12 has no version this new.
const LLVM_SPIRV: &str = "pocl/bin/llvm-spirv-19";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(dead_code, reason = "this lists all that scripts/install-tools provides")]
pub enum Tool {
    SpirvTools,
    Glslang,
    /// Or the driver that `SPVLD_VULKAN_DRIVER` names.
    Lavapipe,
    VulkanHeaders,
    Pocl,
    /// Proprietary, so it is installed only on request.
    IntelOpenCl,
    /// The Khronos translator between LLVM and SPIR-V.
    LlvmSpirv,
    Libclc,
    SpirvCross,
    Clang19,
    Clang22,
    Dxc,
    Cc,
    /// With Ninja and a C compiler.
    CMake,
    PkgConfig,
    Valgrind,
    Make,
    Ar,
    Graphviz,
    Groff,
    /// `script`, which gives a program a terminal.
    Script,
    /// With MinGW, and Rust for Windows.
    Wine,
    /// With Rust for WebAssembly.
    Node,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Tool::SpirvTools => "SPIRV-Tools",
            Tool::Glslang => "glslang",
            Tool::Lavapipe => "lavapipe and the Vulkan loader",
            Tool::VulkanHeaders => "Vulkan's headers",
            Tool::Pocl => "PoCL",
            Tool::IntelOpenCl => "Intel's OpenCL driver (SPVLD_INTEL=1 installs it)",
            Tool::LlvmSpirv => "llvm-spirv-19",
            Tool::Libclc => "libclc-15",
            Tool::SpirvCross => "spirv-cross",
            Tool::Clang19 => "clang-19",
            Tool::Clang22 => "clang-22",
            Tool::Dxc => "DXC",
            Tool::Cc => "a C compiler",
            Tool::CMake => "CMake with Ninja and a C compiler",
            Tool::PkgConfig => "pkg-config",
            Tool::Valgrind => "valgrind",
            Tool::Make => "make",
            Tool::Ar => "ar",
            Tool::Graphviz => "Graphviz",
            Tool::Groff => "groff",
            Tool::Script => "script",
            Tool::Wine => "Wine, MinGW and Rust for Windows",
            Tool::Node => "Node.js and Rust for WebAssembly",
        }
    }

    /// Whether only `scripts/test --all` installs it and runs its tests.
    pub fn is_for_full_run(self) -> bool {
        matches!(self, Tool::IntelOpenCl | Tool::SpirvCross | Tool::Wine | Tool::Node)
    }

    /// Nothing is present without `SPVLD_TOOLS`, so that plain `cargo test` does not depend on which
    /// versions a machine happens to have.
    pub fn is_present(self) -> bool {
        let on_path = |name| which::which(name).is_ok();
        root().is_some()
            && match self {
                Tool::SpirvTools => installed("khronos/bin/spirv-val").exists(),
                Tool::Glslang => installed("khronos/bin/glslang").exists(),
                Tool::Lavapipe => {
                    other_vulkan_driver().is_some() || lavapipe().is_some() && has_loader()
                }
                Tool::VulkanHeaders => Path::new("/usr/include/vulkan/vulkan.h").exists(),
                Tool::Pocl => installed("pocl/etc/OpenCL/vendors").exists(),
                Tool::IntelOpenCl => installed("intel/etc/OpenCL/vendors").exists(),
                Tool::LlvmSpirv => installed(LLVM_SPIRV).exists(),
                Tool::Libclc => Path::new(LIBCLC).exists(),
                Tool::SpirvCross => on_path("spirv-cross"),
                Tool::Clang19 => on_path("clang-19"),
                Tool::Clang22 => on_path("clang-22"),
                Tool::Dxc => dxc_library().exists(),
                Tool::Cc => on_path("cc"),
                Tool::CMake => ["cmake", "ninja", "cc"].into_iter().all(on_path),
                Tool::PkgConfig => on_path("pkg-config"),
                Tool::Valgrind => on_path("valgrind"),
                Tool::Make => on_path("make"),
                Tool::Ar => on_path("ar"),
                Tool::Graphviz => on_path("dot"),
                Tool::Groff => on_path("groff"),
                Tool::Script => on_path("script"),
                Tool::Wine => on_path("wine") && on_path(MINGW) && has_rust_for(WINDOWS),
                Tool::Node => on_path("node") && has_rust_for(WEB_ASSEMBLY),
            }
    }
}

fn has_rust_for(target: &str) -> bool {
    let asked =
        Command::new("rustc").args(["--print", "target-libdir", "--target", target]).output();
    asked.is_ok_and(|said| Path::new(String::from_utf8_lossy(&said.stdout).trim()).is_dir())
}

fn path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn root() -> Option<PathBuf> {
    path_variable("SPVLD_TOOLS").map(super::repository)
}

/// A path under `SPVLD_TOOLS`.
pub fn installed(path: &str) -> PathBuf {
    root().expect("the test uses a tool that it does not declare").join(path)
}

/// A program of SPIRV-Tools or glslang. Debian's tools are on `PATH`.
pub fn khronos(program: &str) -> Command {
    Command::new(installed("khronos/bin").join(program))
}

pub fn llvm_spirv() -> Command {
    Command::new(installed(LLVM_SPIRV))
}

pub fn dxc_library() -> PathBuf {
    installed("dxc/libdxcompiler.so")
}

/// A driver's manifest, or `system`.
pub fn other_vulkan_driver() -> Option<PathBuf> {
    path_variable("SPVLD_VULKAN_DRIVER")
}

/// lavapipe's manifest.
pub fn lavapipe() -> Option<PathBuf> {
    Some(installed(&format!("khronos/share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH)))
        .filter(|manifest| manifest.exists())
}

fn has_loader() -> bool {
    let multiarch = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    [&multiarch, "/usr/lib64", "/usr/lib"]
        .iter()
        .any(|folder| fs::exists(format!("{folder}/libvulkan.so.1")).unwrap_or(false))
}
