//! Guesses which units a link will take most of, so that they can be decoded ahead. A wrong guess
//! costs only time. No guess depends on the number of threads, so the graph never does.

use crate::{
    graph::UnitId,
    job::{loader::Loader, program::Roots, units::Units},
};

/// Less than this is decoded before a thread would have started. A fuzzer's inputs are all small.
const FROM_WORDS: usize = if cfg!(fuzzing) { 1 << 8 } else { 1 << 16 };
/// A compiler's module with an entry point for so many words is likely to hold little else.
const WORDS_OF_AN_ENTRY: usize = 1 << 14;

/// The units that are still undecided.
pub(super) struct Outlook {
    /// In input order.
    open: Vec<UnitId>,
    open_words: usize,
    /// Of the units that are decoded ahead already.
    decided_words: usize,
}

fn words(units: &Units, unit: UnitId) -> usize {
    units[unit].summary.words as usize
}

impl Outlook {
    /// For a link that decodes nothing ahead.
    pub const CLOSED: Self = Self { open: Vec::new(), open_words: 0, decided_words: 0 };

    /// Also gives the units that the roots alone take most of.
    pub fn new(units: &Units, roots: &Roots) -> (Self, Vec<UnitId>) {
        // A position in the graph's code must fit 32 bits.
        if roots.is_split || !(FROM_WORDS..1 << 28).contains(&units.totals().plain_words) {
            return (Self::CLOSED, Vec::new());
        }
        let (mut entries, mut exports) = (vec![0; units.len()], vec![0; units.len()]);
        roots.entries.iter().for_each(|entry| entries[entry.unit.0 as usize] += 1);
        roots.exports.iter().for_each(|export| exports[export.unit.0 as usize] += 1);
        let (mut rooted, mut outlook) = (Vec::new(), Self::CLOSED);
        for (id, unit) in units.iter().filter(|(_, unit)| !unit.is_optional) {
            let Some(module) = unit.module() else { continue };
            let (entries, exports) = (entries[id.0 as usize], exports[id.0 as usize]);
            if roots.is_whole
                || words(units, id).div_ceil(WORDS_OF_AN_ENTRY) <= entries
                || exports > 0 && 2 * exports >= module.definition_count()
            {
                rooted.push(id);
                outlook.decided_words += words(units, id);
            } else {
                outlook.open.push(id);
                outlook.open_words += words(units, id);
            }
        }
        if outlook.decided_words < FROM_WORDS {
            outlook.open.append(&mut rooted);
            outlook.open.sort_unstable();
            outlook.open_words += std::mem::take(&mut outlook.decided_words);
        }
        (outlook, rooted)
    }

    /// The other units, once the link has taken a fair sample of them and much of each. A far larger
    /// unit than it has met is likely a library, and stays out.
    #[inline]
    pub fn look_again(&mut self, units: &Units, loader: &Loader<'_>) -> Option<Vec<UnitId>> {
        let taken = loader.decoded_on_request();
        let is_sample = self.open_words >= FROM_WORDS && 32 * taken >= self.open_words;
        if !is_sample || 3 * taken < loader.touched_words().saturating_sub(self.decided_words) {
            return None;
        }
        let mut open = std::mem::replace(self, Self::CLOSED).open;
        let largest = loader.touched_units().map(|unit| words(units, unit)).max()?;
        open.retain(|&unit| words(units, unit) <= 4 * largest);
        Some(open)
    }
}
