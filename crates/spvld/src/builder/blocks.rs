//! Keeps the instructions of blocks, which may be written in turns.

use super::{
    Builder,
    place::Place,
    slots::{FunctionIndex, Slot},
    writer::Unfinished,
};

/// Part of `Builder::code`.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn of(self, code: &[u32]) -> &[u32] {
        code.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

/// A run is empty while the block lacks that part.
#[derive(Default)]
pub(super) struct BlockRecord {
    pub id: u32,
    pub latest: Run,
    pub merge: Run,
    pub terminator: Run,
    pub rare: Option<Box<RareParts>>,
}

#[derive(Default)]
pub(super) struct RareParts {
    pub phis: Vec<u32>,
    /// The runs of instructions after which something else was written.
    pub earlier: Vec<Run>,
}

impl Builder {
    /// Gives the new block's position.
    pub(super) fn add_block(&mut self, owner: FunctionIndex) -> u32 {
        let index = self.blocks.len() as u32;
        let id = self.slots.add(Slot::Block { owner, index });
        self.blocks.push(BlockRecord { id, ..Default::default() });
        self.function_mut(owner).blocks.push(index);
        index
    }

    /// The function's values from now on are defined in `block`.
    pub(super) fn define_next_in(&mut self, function: FunctionIndex, block: u32) {
        let first = self.slots.bound();
        self.function_mut(function).definitions.start_run(first, block);
    }

    #[inline]
    pub(super) fn current_block(&self, function: FunctionIndex) -> &BlockRecord {
        &self.blocks[self.function(function).current_block as usize]
    }

    #[inline]
    fn current_block_mut(&mut self, function: FunctionIndex) -> &mut BlockRecord {
        let index = self.function(function).current_block;
        &mut self.blocks[index as usize]
    }

    #[inline(always)]
    pub(super) fn local_result(&mut self, draft: Unfinished, ty: u32) -> u32 {
        match draft.result {
            0 => self.slots.add(Slot::Local { owner: draft.function, ty }),
            reserved => reserved,
        }
    }

    /// Gives the instruction at the end of `code` to the current block, and it its result.
    #[inline(always)]
    pub(super) fn add_code(&mut self, draft: Unfinished) -> u32 {
        let mut id = 0;
        if draft.result_at != 0 {
            id = self.local_result(draft, self.code[draft.start + 1]);
            self.code[draft.start + draft.result_at] = id;
        }
        if Self::has_checked_operands(draft.op) {
            self.to_check.push((draft.function, draft.start as u32));
        }
        let run = Run { start: draft.start as u32, end: self.code.len() as u32 };
        let block = self.current_block_mut(draft.function);
        if draft.place == Place::Code
            && block.latest.end == run.start
            && block.terminator.is_empty()
        {
            block.latest.end = run.end;
        } else {
            self.add_run(draft, run);
        }
        id
    }

    fn add_run(&mut self, draft: Unfinished, run: Run) {
        let block = self.current_block_mut(draft.function);
        let fault = match draft.place {
            _ if !block.terminator.is_empty() => "follows the terminator",
            Place::Merge if !block.merge.is_empty() => "is the second merge instruction",
            Place::Merge => return block.merge = run,
            Place::Terminator => return block.terminator = run,
            _ if block.latest.is_empty() => return block.latest = run,
            _ => {
                let before = std::mem::replace(&mut block.latest, run);
                return block.rare.get_or_insert_default().earlier.push(before);
            }
        };
        let block = self.describe(self.current_block(draft.function).id);
        self.misuse(draft.function, format_args!("{} {fault} of {block}", draft.op));
    }

    pub(super) fn add_phi(&mut self, draft: Unfinished, words: &mut [u32]) -> u32 {
        let id = self.local_result(draft, words[1]);
        words[2] = id;
        self.phis.insert(id, words.to_vec());
        self.current_block_mut(draft.function).rare.get_or_insert_default().phis.push(id);
        id
    }
}
