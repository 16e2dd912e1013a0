//! The tables of a module's index. A link may hold those of thousands of small modules, whose
//! numbers fit half the room.

/// A row that has a form with 16-bit numbers.
pub(super) trait Row: Copy {
    type Narrow: Copy;

    /// What [`narrow`](Self::narrow) must fit in 16 bits.
    fn widest(self) -> u32;
    fn narrow(self) -> Self::Narrow;
    fn widen(narrow: Self::Narrow) -> Self;
}

/// One of the two lists is empty.
pub(super) struct Rows<R: Row> {
    /// All the rows, until they are [sealed](Self::seal).
    pub open: Vec<R>,
    narrow: Box<[R::Narrow]>,
}

impl<R: Row> Rows<R> {
    pub fn new(open: Vec<R>) -> Self {
        Self { open, narrow: Box::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.open.len() + self.narrow.len()
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Option<R> {
        self.open.get(at).copied().or_else(|| self.narrow.get(at).copied().map(R::widen))
    }

    #[inline(always)]
    pub fn at(&self, at: usize) -> R {
        self.open.get(at).copied().unwrap_or_else(|| R::widen(self.narrow[at]))
    }

    /// No row will change any more.
    pub fn seal(&mut self) {
        let all_bits = self.open.iter().fold(0, |bits, row| bits | row.widest());
        match u16::try_from(all_bits) {
            Ok(_) => {
                self.narrow =
                    std::mem::take(&mut self.open).iter().map(|&row| row.narrow()).collect()
            }
            Err(_) => self.open.shrink_to_fit(),
        }
    }

    /// Brings the rows into the cache.
    pub fn warm(&self) {
        warm(&self.open);
        warm(&self.narrow);
    }
}

/// Reads one item of each cache line.
pub(crate) fn warm<T: Copy>(items: &[T]) {
    const CACHE_LINE: usize = 64;
    for &item in items.iter().step_by(CACHE_LINE / size_of::<T>()) {
        std::hint::black_box(item);
    }
}
