//! The grammar's enumerations and masks, with the specification's names.
//!
//! Each is a number with named constants, so that a value from a newer grammar still fits.
#![allow(non_upper_case_globals)]

use std::{fmt, ops::BitOr};

use crate::Kind;

macro_rules! enumeration {
    ($name:ident) => {
        #[doc = concat!("An operand of kind `", stringify!($name), "`.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match Kind::$name.enumerant(self.0) {
                    Some(enumerant) => f.write_str(enumerant.name()),
                    None => write!(f, "{}({})", stringify!($name), self.0),
                }
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

macro_rules! mask {
    ($name:ident) => {
        impl BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/enums.rs"));
