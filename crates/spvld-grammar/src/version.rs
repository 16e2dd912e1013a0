//! SPIR-V versions.

use std::fmt;

/// A version of SPIR-V, from 1.0 to 1.6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    minor: u8,
}

impl Version {
    /// SPIR-V 1.0.
    pub const V1_0: Self = Self { minor: 0 };
    /// SPIR-V 1.1.
    pub const V1_1: Self = Self { minor: 1 };
    /// SPIR-V 1.2.
    pub const V1_2: Self = Self { minor: 2 };
    /// SPIR-V 1.3.
    pub const V1_3: Self = Self { minor: 3 };
    /// SPIR-V 1.4.
    pub const V1_4: Self = Self { minor: 4 };
    /// SPIR-V 1.5.
    pub const V1_5: Self = Self { minor: 5 };
    /// SPIR-V 1.6.
    pub const V1_6: Self = Self { minor: 6 };

    /// The version `major.minor`, if it is a known one.
    pub fn new(major: u8, minor: u8) -> Option<Self> {
        (major == 1 && minor <= Self::V1_6.minor).then_some(Self { minor })
    }

    /// The version that the second word of a module's header stands for, if it is a known one.
    pub fn from_word(word: u32) -> Option<Self> {
        match word.to_be_bytes() {
            [0, major, minor, 0] => Self::new(major, minor),
            _ => None,
        }
    }

    /// The second word of the header of a module of this version.
    pub fn word(self) -> u32 {
        u32::from_be_bytes([0, 1, self.minor, 0])
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}
