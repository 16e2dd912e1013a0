//! Copies blocks from one function into another.

use spvld_grammar::Id;

use super::{BlockId, Case, Construct, Function, LocationId, Run, Terminator, Unfit};

/// What the values and blocks of a source have become in their copy. The caller walks the blocks in
/// order and adds their operations itself, so it can put other code in the place of one.
pub(crate) struct Cloner<'a> {
    pub source: &'a Function,
    values: Vec<Id>,
    /// One block can become several. By block, the first and the last of those.
    starts: Vec<BlockId>,
    ends: Vec<BlockId>,
}

impl<'a> Cloner<'a> {
    pub fn new(source: &'a Function) -> Self {
        let starts = vec![BlockId::NONE; source.blocks.len()];
        Self { source, values: vec![Id::default(); source.bound()], ends: starts.clone(), starts }
    }

    #[inline]
    pub fn set_value(&mut self, id: Id, copy: Id) {
        self.values[id.number() as usize] = copy;
    }

    #[inline]
    pub fn value(&self, id: Id) -> Result<Id, Unfit> {
        let copy = if id.is_local() { self.values[id.number() as usize] } else { return Ok(id) };
        if copy == Id::default() { Err(Unfit::UndefinedId) } else { Ok(copy) }
    }

    /// Fills `copies` with the operands that the copy of operation `id` has.
    #[inline]
    pub fn operands(&self, id: Id, copies: &mut Vec<u32>) -> Result<(), Unfit> {
        let ids = self.source[id].form.ids;
        copies.clear();
        for (index, &word) in self.source.operands(id).iter().enumerate() {
            copies.push(if ids.has(index) { self.value(Id(word))?.0 } else { word });
        }
        Ok(())
    }

    /// Edges to `block` will lead to `copy`.
    pub fn set_start(&mut self, block: BlockId, copy: BlockId) {
        self.starts[block.index()] = copy;
    }

    pub fn start(&self, block: BlockId) -> BlockId {
        self.starts[block.index()]
    }

    /// Edges from `block` will come from `copy`.
    pub fn set_end(&mut self, block: BlockId, copy: BlockId) {
        self.ends[block.index()] = copy;
    }

    /// Ends the copy of `block` as `block` ends.
    pub fn copy_terminator(
        &self,
        block: BlockId,
        out: &mut Function,
        location: LocationId,
    ) -> Result<(), Unfit> {
        let (source, end) = (self.source, self.ends[block.index()]);
        let terminator = match source[block].terminator {
            Terminator::Jump(target) => Terminator::Jump(self.start(target)),
            Terminator::Branch { condition, if_true, if_false } => Terminator::Branch {
                condition: self.value(condition)?,
                if_true: self.start(if_true),
                if_false: self.start(if_false),
            },
            Terminator::Switch { selector, default, cases } => {
                let copy = |case: &Case| Case { target: self.start(case.target), ..*case };
                let cases = Run::of(&mut out.cases, source.cases[cases.range()].iter().map(copy));
                let (selector, default) = (self.value(selector)?, self.start(default));
                Terminator::Switch { selector, default, cases }
            }
            Terminator::Leave(id) => {
                let mut operands = Vec::new();
                self.operands(id, &mut operands)?;
                Terminator::Leave(out.add(source[id].form, &operands, end, location))
            }
            Terminator::Placeholder => Terminator::Placeholder,
        };
        let construct = source[block].construct.copied(source, out, |own| self.start(own));
        let copy = &mut out[end];
        (copy.terminator, copy.construct, copy.terminator_location) =
            (terminator, construct, location);
        Ok(())
    }

    /// Gives the copy of `block` its predecessors, and its phis their values. This comes last, since
    /// a back edge leads from code that is copied later.
    pub fn connect(&self, block: BlockId, out: &mut Function) -> Result<(), Unfit> {
        let (source, mut operands) = (self.source, Vec::new());
        let preds = source.preds(block).iter().map(|pred| self.ends[pred.index()]);
        out.set_preds(self.start(block), preds);
        for phi in source.iter(source[block].phis) {
            self.operands(phi, &mut operands)?;
            out.set_operands(self.value(phi)?, &operands);
        }
        Ok(())
    }
}

impl Construct {
    /// This construct of `source` as one of `out`, with the blocks that `copy_of` gives.
    #[inline]
    pub fn copied(
        self,
        source: &Function,
        out: &mut Function,
        copy_of: impl Fn(BlockId) -> BlockId,
    ) -> Self {
        match self {
            Self::None => Self::None,
            Self::Selection { merge, control } => {
                Self::Selection { merge: copy_of(merge), control }
            }
            Self::Loop { merge, continue_target, control } => Self::Loop {
                merge: copy_of(merge),
                continue_target: copy_of(continue_target),
                control: Run::of(&mut out.words, source.words[control.range()].iter().copied()),
            },
        }
    }
}
