//! The APIs that consume SPIR-V.

use std::fmt;

use spvld_grammar::Version;

/// An API at some version, or plain SPIR-V. The default is SPIR-V 1.6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Environment {
    name: &'static str,
    pub(crate) api: Api,
    /// The newest SPIR-V that it takes.
    pub(crate) spirv: Version,
}

/// An API, with its version times ten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Api {
    Universal,
    Vulkan(u8),
    OpenCl { version: u8, is_embedded: bool },
    OpenGl,
}

const fn row(name: &'static str, api: Api, spirv: Version) -> Environment {
    Environment { name, api, spirv }
}

const fn opencl(version: u8, is_embedded: bool) -> Api {
    Api::OpenCl { version, is_embedded }
}

impl Environment {
    /// Every environment.
    pub const ALL: &[Self] = &[
        row("spv1.0", Api::Universal, Version::V1_0),
        row("spv1.1", Api::Universal, Version::V1_1),
        row("spv1.2", Api::Universal, Version::V1_2),
        row("spv1.3", Api::Universal, Version::V1_3),
        row("spv1.4", Api::Universal, Version::V1_4),
        row("spv1.5", Api::Universal, Version::V1_5),
        row("spv1.6", Api::Universal, Version::V1_6),
        row("vulkan1.0", Api::Vulkan(10), Version::V1_0),
        row("vulkan1.1", Api::Vulkan(11), Version::V1_3),
        row("vulkan1.1spv1.4", Api::Vulkan(11), Version::V1_4),
        row("vulkan1.2", Api::Vulkan(12), Version::V1_5),
        row("vulkan1.3", Api::Vulkan(13), Version::V1_6),
        row("vulkan1.4", Api::Vulkan(14), Version::V1_6),
        row("opencl1.2", opencl(12, false), Version::V1_0),
        row("opencl1.2embedded", opencl(12, true), Version::V1_0),
        row("opencl2.0", opencl(20, false), Version::V1_0),
        row("opencl2.0embedded", opencl(20, true), Version::V1_0),
        row("opencl2.1", opencl(21, false), Version::V1_0),
        row("opencl2.1embedded", opencl(21, true), Version::V1_0),
        row("opencl2.2", opencl(22, false), Version::V1_2),
        row("opencl2.2embedded", opencl(22, true), Version::V1_2),
        row("opengl4.0", Api::OpenGl, Version::V1_0),
        row("opengl4.1", Api::OpenGl, Version::V1_0),
        row("opengl4.2", Api::OpenGl, Version::V1_0),
        row("opengl4.3", Api::OpenGl, Version::V1_0),
        row("opengl4.5", Api::OpenGl, Version::V1_0),
    ];

    /// The environment with this name, such as `vulkan1.3`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|environment| environment.name == name).copied()
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether it is some version of Vulkan.
    pub fn is_vulkan(self) -> bool {
        matches!(self.api, Api::Vulkan(_))
    }

    /// Whether it is some version of OpenCL.
    pub fn is_opencl(self) -> bool {
        matches!(self.api, Api::OpenCl { .. })
    }
}

impl Default for Environment {
    fn default() -> Self {
        row("spv1.6", Api::Universal, Version::V1_6)
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
