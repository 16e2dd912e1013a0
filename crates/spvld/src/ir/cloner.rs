//! Copies blocks from one function into another.

use spvld_grammar::Id;

use super::{BlockId, Case, Construct, Function, Local, LocationId, Run, Terminator, Unfit};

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

    /// For copies within a clone of `source`. Whatever has not been given a copy stands for itself.
    pub fn in_place(source: &'a Function) -> Self {
        let starts: Vec<BlockId> = (0..source.blocks.len() as u32).map(BlockId).collect();
        let values = (0..source.bound() as u32).map(Id::local).collect();
        Self { source, values, ends: starts.clone(), starts }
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

    pub fn end(&self, block: BlockId) -> BlockId {
        self.ends[block.index()]
    }

    /// Copies the phis, the code and the terminator of `block` as they are.
    pub fn copy_block(&mut self, block: BlockId, out: &mut Function) -> Result<(), Unfit> {
        let (source, copy, mut operands) = (self.source, self.start(block), Vec::new());
        for id in source.iter(source[block].phis) {
            self.set_value(id, out.append(source[id].form, &[], copy, source[id].location));
        }
        for id in source.iter(source[block].code) {
            self.operands(id, &mut operands)?;
            self.set_value(id, out.append(source[id].form, &operands, copy, source[id].location));
        }
        self.set_end(block, copy);
        self.copy_terminator(block, out, source[block].terminator_location)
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
        out.copy_hint(self.start(block), source, block);
        for phi in source.iter(source[block].phis) {
            self.operands(phi, &mut operands)?;
            out.set_operands(self.value(phi)?, &operands);
        }
        Ok(())
    }
}

impl Function {
    #[inline]
    pub fn copy_hint(&mut self, to: BlockId, source: &Self, from: BlockId) {
        self[to].hint =
            Run::of(&mut self.words, source.words[source[from].hint.range()].iter().copied());
    }

    /// A copy without the records of the operations and blocks that passes have removed.
    pub fn compacted(&self) -> Result<Self, Unfit> {
        let (mut out, mut cloner) = (Self::with_capacity(0, self.order.len()), Cloner::new(self));
        out.order = self.order.iter().map(|_| out.add_block()).collect();
        self.order.iter().zip(&out.order).for_each(|(&own, &copy)| cloner.set_start(own, copy));
        cloner.set_value(Id::OWN, Id::OWN);
        let mut operands = Vec::new();
        for local in self.parameters.iter().chain(&self.variables) {
            cloner.operands(local.id, &mut operands)?;
            let own = &self[local.id];
            cloner.set_value(local.id, out.add(own.form, &operands, out.order[0], own.location));
        }
        let copy = |local: &Local| Ok(Local { id: cloner.value(local.id)?, ..*local });
        out.parameters = self.parameters.iter().map(copy).collect::<Result<_, _>>()?;
        out.variables = self.variables.iter().map(copy).collect::<Result<_, _>>()?;
        self.order.iter().try_for_each(|&block| cloner.copy_block(block, &mut out))?;
        self.order.iter().try_for_each(|&block| cloner.connect(block, &mut out))?;
        out.nest().map(|()| out)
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
