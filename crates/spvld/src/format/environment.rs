//! Target environments.

use std::{fmt, str::FromStr};

use spvld_grammar::Version;

use crate::{Diagnostic, Error, Problem};

const ENVIRONMENTS: &[(&str, Version)] = &[
    ("spv1.0", Version::V1_0),
    ("spv1.1", Version::V1_1),
    ("spv1.2", Version::V1_2),
    ("spv1.3", Version::V1_3),
    ("spv1.4", Version::V1_4),
    ("spv1.5", Version::V1_5),
    ("spv1.6", Version::V1_6),
    ("vulkan1.0", Version::V1_0),
    ("vulkan1.1", Version::V1_3),
    ("vulkan1.1spv1.4", Version::V1_4),
    ("vulkan1.2", Version::V1_5),
    ("vulkan1.3", Version::V1_6),
    ("vulkan1.4", Version::V1_6),
    ("opencl1.2", Version::V1_0),
    ("opencl1.2embedded", Version::V1_0),
    ("opencl2.0", Version::V1_0),
    ("opencl2.0embedded", Version::V1_0),
    ("opencl2.1", Version::V1_0),
    ("opencl2.1embedded", Version::V1_0),
    ("opencl2.2", Version::V1_2),
    ("opencl2.2embedded", Version::V1_2),
    ("opengl4.0", Version::V1_0),
    ("opengl4.1", Version::V1_0),
    ("opengl4.2", Version::V1_0),
    ("opengl4.3", Version::V1_0),
    ("opengl4.5", Version::V1_0),
];

/// The environment that a module is meant for, by the names that SPIRV-Tools uses.
///
/// ```
/// use spvld::{TargetEnv, spirv::Version};
///
/// let target: TargetEnv = "vulkan1.2".parse()?;
/// assert_eq!(target.version(), Version::V1_5);
/// # Ok::<(), spvld::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetEnv {
    name: &'static str,
    version: Version,
}

impl TargetEnv {
    /// Every known environment.
    pub fn all() -> impl Iterator<Item = Self> {
        ENVIRONMENTS.iter().map(|&(name, version)| Self { name, version })
    }

    /// Its name, such as `vulkan1.3`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The highest SPIR-V version that it accepts.
    pub fn version(self) -> Version {
        self.version
    }

    /// Whether it runs kernels and no shaders, or the other way round; `None` if it runs either.
    pub(crate) fn is_for_kernels(self) -> Option<bool> {
        (!self.name.starts_with("spv")).then(|| self.name.starts_with("opencl"))
    }

    pub(crate) fn is_vulkan(self) -> bool {
        self.name.starts_with("vulkan")
    }

    pub(crate) fn is_opengl(self) -> bool {
        self.name.starts_with("opengl")
    }

    /// Whether an output vector may have more components than its input, without any device feature.
    pub(crate) fn has_longer_outputs(self) -> bool {
        !self.is_vulkan() || self.version >= Version::V1_6
    }

    /// Vulkan has `LocalSizeId` from 1.3 on, though SPIR-V has it from 1.2.
    pub(crate) fn has_local_size_id(self) -> bool {
        self.version >= if self.is_vulkan() { Version::V1_6 } else { Version::V1_2 }
    }
}

impl FromStr for TargetEnv {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|target| target.name == name).ok_or_else(|| {
            let known: Vec<&str> = Self::all().map(Self::name).collect();
            Diagnostic::error(Problem::Version, format!("unknown target environment `{name}`"))
                .with_help(format!("use one of {}", known.join(", ")))
                .into()
        })
    }
}

impl fmt::Display for TargetEnv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
