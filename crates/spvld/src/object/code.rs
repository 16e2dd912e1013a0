//! Words that know which of them are ids.

use std::ops::Range;

use super::{AtomId, Globals};

/// An id in loaded code.
///
/// The ids that an atom defines are *local* and count from 0, which is the atom's own result. Any
/// other id is *global*: the number of the atom, or in a link the node, that defines it. So equal
/// atoms have equal words, and giving an atom its output ids is one addition for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(pub u32);

impl Id {
    const LOCAL: u32 = 1 << 31;
    /// The result of the atom's first instruction.
    pub const OWN: Self = Self(Self::LOCAL);

    #[inline]
    pub fn local(number: u32) -> Self {
        Self(Self::LOCAL | number)
    }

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

/// Instructions, with one bit for each word that says whether it is an [`Id`].
#[derive(Default)]
pub(crate) struct Code {
    pub words: Vec<u32>,
    id_bits: Vec<u64>,
}

impl Code {
    pub fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), id_bits: Vec::with_capacity(words / 64 + 2) }
    }

    /// The most words that loading and adapting may make of so many words of input.
    pub fn most_words_from(input_words: usize) -> usize {
        input_words.saturating_mul(32).saturating_add(1 << 22).min(1 << 31)
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.id_bits.clear();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Appends words that are not ids until they are marked, and says where they start.
    #[inline]
    pub fn extend(&mut self, words: &[u32]) -> usize {
        let start = self.words.len();
        self.words.extend_from_slice(words);
        // One to spare, so that `mark` can always write two.
        let needed = self.words.len() / 64 + 2;
        if self.id_bits.len() < needed {
            self.id_bits.resize(needed, 0);
        }
        start
    }

    /// Marks as an id the word at `at + n`, for each bit `n` of `mask`.
    #[inline]
    pub fn mark(&mut self, at: usize, mask: u64) {
        if let Some([low, high]) = self.id_bits.get_mut(at / 64..at / 64 + 2) {
            *low |= mask << (at % 64);
            *high |= mask >> 1 >> (63 - at % 64);
        }
    }

    #[inline]
    pub fn is_id(&self, at: usize) -> bool {
        self.id_bits[at / 64] >> (at % 64) & 1 != 0
    }

    /// The positions of the ids in `range`.
    #[inline]
    pub fn ids(&self, range: Range<usize>) -> IdPositions<'_> {
        IdPositions::new(&self.id_bits, range)
    }

    /// Replaces each global id of the last atom, which lies from `start` on.
    #[inline]
    pub fn map_globals(&mut self, start: usize, notes_start: usize, globals: &mut impl Globals) {
        for (part, range) in [start..notes_start, notes_start..self.len()].into_iter().enumerate() {
            if part == 1 {
                globals.start_notes();
            }
            for at in IdPositions::new(&self.id_bits, range) {
                let word = &mut self.words[at];
                if !Id(*word).is_local() {
                    *word = globals.id_of(AtomId(*word)).0;
                }
            }
        }
    }

    /// Appends the words in `range` to `out`, with each id replaced by what `map` gives for it.
    #[inline]
    pub fn copy_mapped(&self, range: Range<usize>, out: &mut Vec<u32>, map: impl Fn(Id) -> u32) {
        let start = out.len();
        out.extend_from_slice(&self.words[range.clone()]);
        let copy = &mut out[start..];
        for at in self.ids(range.clone()) {
            let word = &mut copy[at - range.start];
            *word = map(Id(*word));
        }
    }
}

pub(crate) struct IdPositions<'a> {
    bits: &'a [u64],
    /// The bits not yet visited among the 64 words from `base`.
    pending: u64,
    base: usize,
    end: usize,
}

impl<'a> IdPositions<'a> {
    #[inline]
    fn new(bits: &'a [u64], range: Range<usize>) -> Self {
        let mut positions = Self { bits, pending: 0, base: range.start, end: range.end };
        positions.fill();
        positions
    }

    #[inline]
    fn fill(&mut self) {
        let left = self.end.saturating_sub(self.base);
        if let Some(&[low, high]) = self.bits.get(self.base / 64..self.base / 64 + 2) {
            let window = ((u128::from(high) << 64 | u128::from(low)) >> (self.base % 64)) as u64;
            self.pending = if left < 64 { window & ((1 << left) - 1) } else { window };
        }
    }
}

impl Iterator for IdPositions<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.pending == 0 {
            self.base += 64;
            if self.base >= self.end {
                return None;
            }
            self.fill();
        }
        let at = self.base + self.pending.trailing_zeros() as usize;
        self.pending &= self.pending - 1;
        Some(at)
    }
}
