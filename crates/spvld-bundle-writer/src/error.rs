//! Why a bundle cannot be written.

use std::fmt;

/// Why a module cannot be added, or a bundle written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The name is not a plain relative path.
    BadName {
        /// The module's name.
        name: String,
        /// What is wrong with it.
        why: &'static str,
    },
    /// Another module has this name.
    NameTaken {
        /// The module's name.
        name: String,
    },
    /// The bytes do not start with SPIR-V's magic number.
    NotSpirv {
        /// The module's name.
        name: String,
    },
    /// The module is larger than [`LARGEST_MODULE`](crate::LARGEST_MODULE).
    TooLarge {
        /// The module's name.
        name: String,
    },
    /// The index or a block would pass 4 GiB.
    Full,
    /// The bundle did not give a module back, which is a fault of this crate.
    Internal {
        /// What was wrong.
        name: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadName { name, why } => write!(f, "`{name}` cannot name a module: {why}"),
            Self::NameTaken { name } => write!(f, "two modules are named `{name}`"),
            Self::NotSpirv { name } => write!(f, "`{name}` is not a binary SPIR-V module"),
            Self::TooLarge { name } => {
                write!(f, "`{name}` is larger than {} MiB", crate::LARGEST_MODULE >> 20)
            }
            Self::Full => {
                f.write_str("a bundle's index and each of its blocks must be under 4 GiB")
            }
            Self::Internal { name } => {
                write!(f, "internal error: `{name}` does not come back from the bundle")
            }
        }
    }
}

impl std::error::Error for Error {}
