//! What the builder remembers of each id.

/// A position in `Builder::functions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FunctionIndex(pub u32);

impl FunctionIndex {
    /// Outside any function.
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// Defined by the instruction at `at` in `Builder::globals`.
    Global { at: u32, is_interned: bool },
    /// A global whose definition is still to come. `ty` is 0 if it is a type.
    Declared { ty: u32 },
    /// The function itself.
    Function(FunctionIndex),
    /// `index` is a position in `Builder::blocks`.
    Block { owner: FunctionIndex, index: u32 },
    /// A parameter, a local variable or the result of an instruction in a block.
    Local { owner: FunctionIndex, ty: u32 },
}

impl Slot {
    /// The only function that may use the id.
    pub fn owner(self) -> FunctionIndex {
        match self {
            Self::Block { owner, .. } | Self::Local { owner, .. } => owner,
            _ => FunctionIndex::NONE,
        }
    }
}

/// Nearly all ids are local, and touching new memory is much of the cost of building. So those
/// take one word each.
pub(super) struct Slots {
    /// By id: a local's type, or else [`OTHER`] and a position in `others`.
    words: Vec<u32>,
    others: Vec<(u32, Slot)>,
    /// The first id of each run of locals that have one owner.
    owners: Vec<(u32, FunctionIndex)>,
}

const OTHER: u32 = 1 << 31;
/// Id 0 stands in for one that was refused.
const REFUSED: Slot = Slot::Function(FunctionIndex::NONE);

impl Slots {
    pub fn new() -> Self {
        let owners = vec![(0, FunctionIndex::NONE)];
        Self { words: vec![OTHER], others: vec![(0, REFUSED)], owners }
    }

    /// One more than the highest id.
    pub fn bound(&self) -> u32 {
        self.words.len() as u32
    }

    /// Gives the new id.
    #[inline(always)]
    pub fn add(&mut self, slot: Slot) -> u32 {
        let id = self.bound();
        if let Slot::Local { owner, ty } = slot {
            if self.owners.last().is_none_or(|&(_, latest)| latest != owner) {
                self.owners.push((id, owner));
            }
            self.words.push(ty & !OTHER);
        } else {
            self.words.push(OTHER | self.others.len() as u32);
            self.others.push((id, slot));
        }
        id
    }

    /// Changes the slot of a global.
    pub fn set(&mut self, id: u32, slot: Slot) {
        if let Some(position) = self.words[id as usize].checked_sub(OTHER) {
            self.others[position as usize].1 = slot;
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Slot {
        match self.words.get(id as usize) {
            None => REFUSED,
            Some(&word @ OTHER..) => self.others[(word - OTHER) as usize].1,
            Some(&ty) => {
                let later = self.owners.partition_point(|&(first, _)| first <= id);
                Slot::Local { owner: self.owners[later.max(1) - 1].1, ty }
            }
        }
    }

    /// The type of a local id, found faster than its whole slot.
    #[inline]
    pub fn local_type(&self, id: u32) -> Option<u32> {
        self.words.get(id as usize).copied().filter(|&word| word < OTHER)
    }

    /// The functions, and the globals that are only declared.
    pub fn declarations(&self) -> Vec<(u32, Slot)> {
        let all = self.others[1..].iter().copied();
        all.filter(|(_, slot)| matches!(slot, Slot::Declared { .. } | Slot::Function(_))).collect()
    }
}
