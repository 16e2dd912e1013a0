//! What the reader and the writer share. `FORMAT.md` describes the format, and stored
//! files depend on every number here.

pub const MAGIC: &[u8; 8] = b"\x89SPVBDL\n";
pub const VERSION: u32 = 1;

/// The magic, the version, the checksum, and the index's two sizes.
pub const HEADER_SIZE: usize = 28;
/// The header's checksum covers the bytes from here to the end of the index.
pub const CHECKED_FROM: usize = 20;

pub const SPIRV_MAGIC: u32 = 0x0723_0203;
pub const SPIRV_HEADER_WORDS: usize = 5;

/// How deep an operand can reach into a list. It bounds the work for one word.
pub const LIST_REACH: usize = 1024;

/// How a module is stored.
pub mod form {
    pub const VERBATIM: u32 = 0;
    pub const LITTLE_ENDIAN: u32 = 1;
    pub const BIG_ENDIAN: u32 = 2;
}

/// The order in which a module's slots get their ids.
pub mod order {
    /// As the module defines them.
    pub const DEFINITION: u32 = 0;
    /// As the module first mentions them.
    pub const MENTION: u32 = 1;
    /// The globals as the module defines them, and then the locals by their slots.
    pub const CREATION: u32 = 2;
}

/// What an operand's code stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// In a template: the next code of the module.
    Hole,
    /// In a template: the string that follows.
    Text,
    Literal,
    Global,
    DefineGlobal,
    /// In a template: a global, as a step from the last one that the templates have named so.
    NearGlobal,
    /// In a template: the same, for a definition.
    DefineNearGlobal,
    /// Defines a local, and puts it on the fresh list.
    Define,
    /// Defines a local that no list needs.
    DefineUnlisted,
    /// The only use of a local on the fresh list.
    TakeFresh,
    /// The first of several uses, which moves the local to the kept list.
    KeepFresh,
    TakeKept,
    KeepKept,
    /// Uses a local before its definition, and puts it on the early list.
    Announce,
    TakeEarly,
    KeepEarly,
    DefineTakeEarly,
    DefineKeepEarly,
    /// Any local, as a step from the last one that was named so.
    Far,
    /// Any local, for a definition.
    DefineFar,
}

/// A run of first bytes. `direct` of them are a value each, `pages` are followed by the value's low
/// byte, and if the run is `wide`, its last is followed by the value in four bytes.
#[derive(Clone, Copy, Debug)]
pub struct Codes {
    pub direct: u32,
    pub pages: u32,
    pub wide: bool,
}

impl Codes {
    const ONE: Self = Self { direct: 1, pages: 0, wide: false };

    const fn any(direct: u32, pages: u32) -> Self {
        Self { direct, pages, wide: true }
    }

    const fn ranks(direct: u32) -> Self {
        Self { direct, pages: LIST_REACH as u32 / 256, wide: false }
    }

    pub const fn count(self) -> u32 {
        self.direct + self.pages + self.wide as u32
    }
}

/// The runs follow each other from byte 0.
pub const OPERAND_CODES: [(Kind, Codes); 20] = [
    (Kind::Hole, Codes::ONE),
    (Kind::Text, Codes::ONE),
    (Kind::Define, Codes::ONE),
    (Kind::DefineUnlisted, Codes::ONE),
    (Kind::Announce, Codes::ONE),
    (Kind::DefineGlobal, Codes::any(0, 1)),
    (Kind::DefineFar, Codes::any(0, 0)),
    (Kind::DefineNearGlobal, Codes::any(3, 2)),
    (Kind::NearGlobal, Codes::any(8, 1)),
    (Kind::Far, Codes::any(16, 2)),
    (Kind::Literal, Codes::any(17, 2)),
    (Kind::TakeFresh, Codes::ranks(6)),
    (Kind::KeepFresh, Codes::ranks(4)),
    (Kind::TakeKept, Codes::ranks(12)),
    (Kind::KeepKept, Codes::ranks(28)),
    (Kind::TakeEarly, Codes::ranks(4)),
    (Kind::KeepEarly, Codes::ranks(4)),
    (Kind::DefineTakeEarly, Codes::ranks(3)),
    (Kind::DefineKeepEarly, Codes::ranks(3)),
    (Kind::Global, Codes::any(GLOBALS_IN_ONE_BYTE, 16)),
];

pub const GLOBALS_IN_ONE_BYTE: u32 = 80;

/// Value 0 is the template after the last one, and any other is a template's number plus 1.
pub const TEMPLATE_CODES: Codes = Codes::any(208, 47);

/// The step from `from` to `to`, with its sign in the lowest bit.
pub fn step(from: u32, to: u32) -> u32 {
    let difference = to.wrapping_sub(from).cast_signed();
    (difference << 1 ^ difference >> 31).cast_unsigned()
}

/// Where a [`step`] leads.
pub fn after_step(from: u32, step: u32) -> u32 {
    from.wrapping_add(step >> 1 ^ (step & 1).wrapping_neg())
}

pub fn checksum(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// Why `name` cannot be that of a module. A name is a relative path on every system, so whoever
/// extracts a bundle stays inside their folder.
pub fn fault_of_name(name: &str) -> Option<&'static str> {
    let bytes = name.as_bytes();
    if has_forbidden_byte(bytes) || bytes.contains(&0) {
        Some("it has a backslash or a control character")
    } else {
        fault_of_path(bytes)
    }
}

/// Whether there is a backslash, or a control character other than NUL.
pub fn has_forbidden_byte(text: &[u8]) -> bool {
    // Without an early exit this takes many bytes at a time.
    text.iter().fold(false, |found, &byte| found | matches!(byte, 1..b' ' | b'\\'))
}

/// The rest of [`fault_of_name`].
pub fn fault_of_path(name: &[u8]) -> Option<&'static str> {
    let is_bad = |part: &[u8]| matches!(part, b"" | b"." | b"..");
    let mut starts = memchr::memchr_iter(b'/', name).map(|slash| slash + 1);
    let mut start = 0;
    if name.starts_with(b"/") || name.get(1) == Some(&b':') {
        Some("it is an absolute path")
    } else if starts.any(|next| is_bad(&name[core::mem::replace(&mut start, next)..next - 1]))
        || is_bad(&name[start..])
    {
        Some("a part of it is empty, `.` or `..`")
    } else {
        None
    }
}

/// Predicts the id of each slot. Compilers count upwards, past the ids that they have given out, and
/// an optimiser goes back and forth between the old ids and its own.
pub struct IdPredictor {
    /// One bit for each small id that has been given out.
    taken: alloc::vec::Vec<u64>,
    /// The last id, and the last one before the latest jump.
    pub last: [u32; 2],
    pub highest: u32,
}

impl IdPredictor {
    pub fn new(module_words: usize) -> Self {
        Self { taken: alloc::vec![0; module_words / 16 + 1], last: [0; 2], highest: 0 }
    }

    /// The first id after `last[track]` that is free, looking past at most 64.
    #[inline]
    pub fn next(&self, track: usize) -> u32 {
        let next = self.last[track].wrapping_add(1);
        let bits = |at| u128::from(self.taken.get(at).copied().unwrap_or(0));
        let at = next as usize / 64;
        let window = ((bits(at) | bits(at + 1) << 64) >> (next % 64)) as u64;
        next.wrapping_add(window.trailing_ones())
    }

    /// Notes that `id` is given out. A `jump` keeps the last id as the other track.
    #[inline]
    pub fn take(&mut self, id: u32, jump: bool) {
        if let Some(bits) = self.taken.get_mut(id as usize / 64) {
            *bits |= 1 << (id % 64);
        }
        self.last = [id, self.last[usize::from(!jump)]];
        self.highest = self.highest.max(id);
    }
}

/// How an id is found that is not the predicted one. It is in the low two bits of a correction.
pub mod correction {
    /// A step from the predicted id.
    pub const NEAR: u64 = 0;
    /// The same, as a jump.
    pub const JUMP: u64 = 1;
    /// A step from the other track's predicted id, as a jump.
    pub const BACK: u64 = 2;
    /// A step from the id after the highest, as a jump.
    pub const TOP: u64 = 3;
}
