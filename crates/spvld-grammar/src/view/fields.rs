//! What the fields of a view can be.

use std::marker::PhantomData;

use crate::{Id, Op, enums::*};

/// An operand of one word.
pub trait Field: Copy {
    /// Whether it is an id.
    const IS_ID: bool = false;

    /// Reads it.
    fn from_word(word: u32) -> Self;

    /// Writes it.
    fn to_word(self) -> u32;
}

macro_rules! fields {
    ($($name:ident $(: $is_id:literal)?),*) => {$(
        impl Field for $name {
            $(const IS_ID: bool = $is_id;)?

            #[inline]
            fn from_word(word: u32) -> Self {
                Self(word as _)
            }

            #[inline]
            fn to_word(self) -> u32 {
                self.0.into()
            }
        }
    )*};
}

fields!(
    Id: true, Op, AddressingModel, Capability, Decoration, Dim, ExecutionMode, ExecutionModel,
    FunctionControl, ImageFormat, MemoryModel, SelectionControl, SourceLanguage, StorageClass
);

impl Field for u32 {
    #[inline]
    fn from_word(word: u32) -> Self {
        word
    }

    #[inline]
    fn to_word(self) -> u32 {
        self
    }
}

/// All the operands after those whose position is fixed.
pub trait Tail<'a> {
    /// One of them.
    type Item: Field;

    /// Reads them.
    fn from_words(words: &'a [u32]) -> Self;
}

impl<'a> Tail<'a> for &'a [u32] {
    type Item = u32;

    #[inline]
    fn from_words(words: &'a [u32]) -> Self {
        words
    }
}

impl<T: Field> Tail<'_> for Option<T> {
    type Item = T;

    #[inline]
    fn from_words(words: &[u32]) -> Self {
        words.first().copied().map(T::from_word)
    }
}

/// A list of ids.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ids<'a>(pub &'a [u32]);

impl<'a> Ids<'a> {
    /// Each in turn.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator + Clone + use<'a> {
        self.0.iter().copied().map(Id)
    }

    /// The one at `index`.
    #[inline]
    pub fn get(self, index: usize) -> Option<Id> {
        self.0.get(index).copied().map(Id)
    }
}

impl<'a> Tail<'a> for Ids<'a> {
    type Item = Id;

    #[inline]
    fn from_words(words: &'a [u32]) -> Self {
        Self(words)
    }
}

/// Where an operand of type `T` lies in its instruction, for changing it.
#[derive(Clone, Copy, Debug)]
pub struct Position<T> {
    word: usize,
    field: PhantomData<T>,
}

impl<T> Position<T> {
    pub(super) const fn new(word: usize) -> Self {
        Self { word, field: PhantomData }
    }

    /// That of the operand at `index` in a list that starts here.
    pub const fn nth(self, index: usize) -> Self {
        Self::new(self.word + index)
    }

    /// In words from the opcode's.
    pub const fn offset(self) -> usize {
        self.word
    }
}

impl Position<Id> {
    /// That of the type of any instruction that has one.
    pub const RESULT_TYPE: Self = Self::new(1);
    /// That of the result of an instruction that has a type.
    pub const TYPED_RESULT: Self = Self::new(2);
    /// That of the id that a name, decoration or execution mode is about.
    pub const TARGET: Self = Self::new(1);
}
