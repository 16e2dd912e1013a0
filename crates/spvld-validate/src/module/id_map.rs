//! A table by id.

use std::collections::BTreeMap;

/// A value for each id. It is sized by what the module holds, never by the header's bound alone:
/// ids above the number of words, which no compiler writes, go to a slower map.
pub(crate) struct IdMap<T> {
    dense: Vec<T>,
    sparse: BTreeMap<u32, T>,
    absent: T,
}

impl<T: Copy + Default> IdMap<T> {
    pub fn new(bound: u32, words: usize) -> Self {
        Self {
            dense: vec![T::default(); words.min(bound as usize)],
            sparse: BTreeMap::new(),
            absent: T::default(),
        }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> T {
        // With a reference from both arms, the caller loads only the fields that it reads.
        *self.dense.get(id as usize).unwrap_or_else(|| self.get_sparse(id))
    }

    #[cold]
    #[inline(never)]
    fn get_sparse(&self, id: u32) -> &T {
        self.sparse.get(&id).unwrap_or(&self.absent)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: u32) -> &mut T {
        match self.dense.get_mut(id as usize) {
            Some(value) => value,
            None => Self::sparse_entry(&mut self.sparse, id),
        }
    }

    #[cold]
    #[inline(never)]
    fn sparse_entry(sparse: &mut BTreeMap<u32, T>, id: u32) -> &mut T {
        sparse.entry(id).or_default()
    }
}
