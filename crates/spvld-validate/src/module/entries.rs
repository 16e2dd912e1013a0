//! Entry points and their execution modes.

use std::ops::Range;

use spvld_grammar::{
    Inst, Op,
    enums::{ExecutionMode as Mode, ExecutionModel},
    string,
};

use super::Module;
use crate::{
    error::{Verdict, located},
    sets::{Stages, stage},
};

pub(crate) struct Entry {
    pub at: usize,
    pub function: u32,
    pub model: ExecutionModel,
    /// The bit of its model.
    pub stage: Stages,
    /// Where the words of its name and of its interface lie.
    pub name: Range<usize>,
    pub interface: Range<usize>,
}

pub(crate) const INTERLOCKS: [Mode; 6] = [
    Mode::PixelInterlockOrderedEXT,
    Mode::PixelInterlockUnorderedEXT,
    Mode::SampleInterlockOrderedEXT,
    Mode::SampleInterlockUnorderedEXT,
    Mode::ShadingRateInterlockOrderedEXT,
    Mode::ShadingRateInterlockUnorderedEXT,
];

impl<'a> Module<'a> {
    pub(super) fn add_entry(&mut self, inst: Inst<'_>) {
        let skipped = usize::from(inst.op() == Op::ConditionalEntryPointINTEL);
        let model = ExecutionModel(inst.word(1 + skipped));
        let interface = inst.end() - string::split(inst.rest(3 + skipped)).1.len();
        self.entries.push(Entry {
            at: inst.at,
            function: inst.word(2 + skipped),
            model,
            stage: stage::of(model),
            name: inst.at + 3 + skipped..interface,
            interface: interface..inst.end(),
        });
    }

    /// Tells each entry point's function what its model and its modes allow.
    pub(super) fn gather_entries(&mut self) -> Verdict {
        // The sort brings a function's modes together, in the order of their enumerants.
        let words = self.words;
        self.modes.sort_by_key(|&(function, at)| (function, words[at as usize + 2]));
        for index in 0..self.entries.len() {
            let Entry { at, function: id, stage, .. } = self.entries[index];
            let (def, limits) = (self.def(id), self.limits_from_modes(id, stage));
            located(at, || {
                ensure!(
                    def.op() == Op::Function,
                    "entry-point-function",
                    "%{id} must be a function"
                );
                Ok(())
            })?;
            let function = &mut self.functions[def.row as usize];
            function.is_entry_point = true;
            function.stages |= stage | limits;
        }
        Ok(())
    }

    fn limits_from_modes(&self, function: u32, own: Stages) -> Stages {
        let has = |mode| self.mode(function, mode).is_some();
        let has_groups =
            || has(Mode::DerivativeGroupQuadsKHR) || has(Mode::DerivativeGroupLinearKHR);
        let limits = [
            (own & stage::WORKGROUP != 0 && !has_groups(), stage::LACKS_DERIVATIVES),
            (own != stage::FRAGMENT || !INTERLOCKS.into_iter().any(has), stage::LACKS_INTERLOCK),
            (!has(Mode::DepthReplacing), stage::LACKS_DEPTH_REPLACING),
            (has(Mode::MaximallyReconvergesKHR), stage::RECONVERGES),
            (has(Mode::FPFastMathDefault), stage::HAS_FAST_MATH_DEFAULT),
        ];
        limits.iter().filter(|(applies, _)| *applies).fold(0, |all, (_, limit)| all | limit)
    }

    /// The instruction that gives a function this mode.
    pub fn mode(&self, function: u32, mode: Mode) -> Option<Inst<'a>> {
        let key = |&(function, at): &(u32, u32)| (function, self.words[at as usize + 2]);
        let row = self.modes.binary_search_by_key(&(function, mode.0), key).ok()?;
        Some(self.inst_at(self.modes[row].1))
    }

    /// Every execution mode, with those of one function and enumerant together.
    pub fn all_modes(&self) -> impl Iterator<Item = Inst<'a>> {
        self.modes.iter().map(|&(_, at)| self.inst_at(at))
    }

    pub fn interface(&self, entry: &Entry) -> &'a [u32] {
        &self.words[entry.interface.clone()]
    }
}
