//! Ids.

/// An id operand.
///
/// In a module it is the number as written. In the code that spvld has loaded, the ids that an atom
/// defines are *local* and count from 0, which is the atom's own result. Any other id is *global*:
/// the number of the atom, or in a link the node, that defines it. So equal atoms have equal words,
/// and giving an atom its output ids is one addition for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    const LOCAL: u32 = 1 << 31;
    /// The result of the atom's first instruction.
    pub const OWN: Self = Self(Self::LOCAL);

    /// The local id with this number.
    #[inline]
    pub fn local(number: u32) -> Self {
        Self(Self::LOCAL | number)
    }

    /// Whether the atom that it stands in defines it.
    #[inline]
    pub fn is_local(self) -> bool {
        self.0 & Self::LOCAL != 0
    }

    /// The local or global number.
    #[inline]
    pub fn number(self) -> u32 {
        self.0 & !Self::LOCAL
    }
}
