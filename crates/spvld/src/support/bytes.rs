//! A shared view of an input's bytes.

use std::{ops::Range, sync::Arc};

/// Part of a buffer that the caller handed over, such as a mapped file.
#[derive(Clone)]
pub(crate) struct Bytes {
    owner: Arc<dyn AsRef<[u8]> + Send + Sync>,
    range: Range<usize>,
}

struct OwnedWords(Vec<u32>);

impl AsRef<[u8]> for OwnedWords {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl Bytes {
    pub fn new(owner: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        let owner = Arc::new(owner);
        Self { range: 0..(*owner).as_ref().len(), owner }
    }

    pub fn from_words(words: Vec<u32>) -> Self {
        Self::new(OwnedWords(words))
    }

    pub fn get(&self) -> &[u8] {
        (*self.owner).as_ref().get(self.range.clone()).unwrap_or_default()
    }

    pub fn slice(&self, part: Range<usize>) -> Self {
        let at = |offset: usize| self.range.start.saturating_add(offset).min(self.range.end);
        Self { owner: self.owner.clone(), range: at(part.start)..at(part.end) }
    }

    /// The same data as aligned words in this machine's byte order, copied only if need be.
    pub fn into_words(self, big_endian: bool) -> Self {
        let is_native = big_endian == cfg!(target_endian = "big");
        if is_native && bytemuck::try_cast_slice::<u8, u32>(self.get()).is_ok() {
            return self;
        }
        let read = if big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        Self::from_words(self.get().as_chunks().0.iter().map(|&chunk| read(chunk)).collect())
    }

    /// The words of what [`into_words`](Self::into_words) returned.
    #[inline]
    pub fn words(&self) -> &[u32] {
        bytemuck::try_cast_slice(self.get()).unwrap_or_default()
    }
}
