//! Words that know which of them are ids.

use std::ops::Range;

use spvld_grammar::{Id, Instructions, Shape};

use super::{AtomId, Globals};

/// Instructions, with one bit for each word that says whether it is an [`Id`].
#[derive(Clone, Default)]
pub(crate) struct Code {
    pub words: Vec<u32>,
    id_bits: Vec<u64>,
}

/// A copy that can grow by a quarter where it is.
pub(crate) fn with_room<T: Clone>(items: &[T]) -> Vec<T> {
    let mut copy = Vec::with_capacity(items.len() + items.len() / 4 + 64);
    copy.extend_from_slice(items);
    copy
}

impl Code {
    pub fn copy_with_room(&self) -> Self {
        Self { words: with_room(&self.words), id_bits: with_room(&self.id_bits) }
    }

    pub fn reserve(&mut self, words: usize) {
        self.id_bits.reserve_exact(words / 64 + 34);
        self.words.reserve_exact(words);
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
        self.make_room_for_marks();
        start
    }

    /// For words that were appended to [`words`](Self::words) directly.
    #[inline]
    pub fn make_room_for_marks(&mut self) {
        // One to spare, so that `mark` can always write two.
        let needed = self.words.len() / 64 + 2;
        if self.id_bits.len() < needed {
            self.id_bits.resize(needed.next_multiple_of(32), 0);
        }
    }

    /// Appends `other` with its marks, after some padding, and says where it starts.
    pub fn append(&mut self, other: &Self) -> usize {
        let start = self.words.len().next_multiple_of(64);
        self.words.resize(start, 0);
        self.words.extend_from_slice(&other.words);
        self.id_bits.resize(start / 64, 0);
        self.id_bits.extend_from_slice(&other.id_bits);
        self.make_room_for_marks();
        start
    }

    /// As [`IdBits::mark`].
    #[inline]
    pub fn mark(&mut self, at: usize, mask: u64) {
        IdBits(&mut self.id_bits).mark(at, mask);
    }

    /// For reading words while marking them.
    #[inline]
    pub fn words_and_bits(&mut self) -> (&[u32], IdBits<'_>) {
        (&self.words, IdBits(&mut self.id_bits))
    }

    #[inline]
    pub fn is_id(&self, at: usize) -> bool {
        self.id_bits[at / 64] >> (at % 64) & 1 != 0
    }

    /// Whether the instructions have marks wherever their opcodes say so. Typed views rely on that.
    pub fn has_certain_ids(&self, range: Range<usize>) -> bool {
        Instructions::new(&self.words[..range.end], range.start).all(|inst| {
            let certain = Shape::of(inst.op()).certain_ids();
            let in_first = certain & u64::MAX >> (64 - inst.words.len().clamp(1, 64));
            let mut later = inst.at + 64..inst.end();
            in_first & !window(&self.id_bits, inst.at) == 0
                && (certain >> 63 == 0 || later.all(|at| self.is_id(at)))
        })
    }

    /// The bits of all its words, from the lowest up.
    pub fn id_bits(&self) -> impl Iterator<Item = u32> {
        let halves = self.id_bits.iter().flat_map(|&bits| [bits as u32, (bits >> 32) as u32]);
        halves.take(self.len().div_ceil(32))
    }

    /// Replaces each global id of the last atom, which lies from `start` on.
    #[inline]
    pub fn map_globals(&mut self, start: usize, notes_start: usize, globals: &mut impl Globals) {
        for (part, range) in [start..notes_start, notes_start..self.len()].into_iter().enumerate() {
            if part == 1 {
                globals.start_notes();
            }
            self.map_ids(
                range,
                |id| if Id(id).is_local() { id } else { globals.id_of(AtomId(id)).0 },
            );
        }
    }

    /// Replaces each id in `range` by what `map` gives for it.
    #[inline(always)]
    pub fn map_ids(&mut self, range: Range<usize>, map: impl FnMut(u32) -> u32) {
        map_marked(&self.id_bits, range.start, &mut self.words[range], map);
    }

    /// Appends the words in `range` to `out`, with each id replaced by what `map` gives for it.
    #[inline]
    pub fn copy_mapped(&self, range: Range<usize>, out: &mut Vec<u32>, map: impl Fn(Id) -> u32) {
        const FEW: usize = 8;
        let start = out.len();
        // Most instructions are short, and a copy of a fixed size needs no call.
        match self.words.get(range.start..).and_then(<[u32]>::first_chunk::<FEW>) {
            Some(few) if range.len() <= FEW => {
                out.extend_from_slice(few);
                out.truncate(start + range.len());
            }
            _ => out.extend_from_slice(&self.words[range.clone()]),
        }
        map_marked(&self.id_bits, range.start, &mut out[start..], |id| map(Id(id)));
    }
}

pub(crate) struct IdBits<'a>(&'a mut [u64]);

impl IdBits<'_> {
    /// Marks as an id the word at `at + n`, for each bit `n` of `mask`.
    #[inline]
    pub fn mark(&mut self, at: usize, mask: u64) {
        if let Some([low, high]) = self.0.get_mut(at / 64..at / 64 + 2) {
            let shifted = u128::from(mask) << (at % 64);
            *low |= shifted as u64;
            *high |= (shifted >> 64) as u64;
        }
    }
}

/// Maps those of `words` that are ids. The bit of the first is the one at `at`.
#[inline(always)]
fn map_marked(bits: &[u64], mut at: usize, words: &mut [u32], mut map: impl FnMut(u32) -> u32) {
    // Whole chunks need no check of their bounds.
    let (chunks, rest) = words.as_chunks_mut::<64>();
    for chunk in chunks {
        map_picked(window(bits, at), chunk, &mut map);
        at += 64;
    }
    map_picked(window(bits, at) & ((1 << rest.len()) - 1), rest, &mut map);
}

#[inline(always)]
fn map_picked(mut picked: u64, words: &mut [u32], map: &mut impl FnMut(u32) -> u32) {
    while picked != 0 {
        let word = &mut words[picked.trailing_zeros() as usize];
        *word = map(*word);
        picked &= picked - 1;
    }
}

/// The 64 bits from `at` on.
#[inline(always)]
fn window(bits: &[u64], at: usize) -> u64 {
    let Some(&[low, high]) = bits.get(at / 64..at / 64 + 2) else { return 0 };
    ((u128::from(high) << 64 | u128::from(low)) >> (at % 64)) as u64
}
