//! Where code stands in its source, for messages.

use spvld_grammar::{Id, Inst, Op, View, debug_info, view};

use super::{Graph, NodeId, Topics};
use crate::format::object::AtomKind;

/// A function that has lines has one soon after its variables.
const MOST_BEFORE_A_LINE: usize = 512;

impl Graph {
    /// `FILE:LINE` of the node's definition, if its module says.
    pub fn source_line(&self, node: NodeId) -> Option<String> {
        let node =
            if self.kind(node) == AtomKind::EntryPoint { self.entry_function(node) } else { node };
        let described = self.kept(node).filter_map(|kept| view::ExtInst::of(self.first(kept)));
        let mut described = described.filter(|inst| {
            self.is_debug_instruction(inst.inst)
                && matches!(inst.number, debug_info::FUNCTION | debug_info::GLOBAL_VARIABLE)
        });
        let mut marks = self
            .notes_on(node, Topics::LINE)
            .chain(self.instructions(node).take(MOST_BEFORE_A_LINE));
        let declared =
            described.find_map(|inst| self.debug_line(inst, debug_info::DECLARED_SOURCE_AND_LINE));
        declared.or_else(|| marks.find_map(|inst| self.line_of(inst)))
    }

    /// That of the first instruction of `function` that `is_wanted` picks.
    pub fn source_line_where(
        &self,
        function: NodeId,
        is_wanted: impl Fn(Inst<'_>) -> bool,
    ) -> Option<String> {
        let before: Vec<Inst<'_>> =
            self.instructions(function).take_while(|&inst| !is_wanted(inst)).collect();
        before
            .into_iter()
            .rev()
            .find_map(|inst| self.line_of(inst))
            .or_else(|| self.source_line(function))
    }

    /// That of the first instruction of `user` that names `used`.
    pub fn source_line_of_use(&self, user: NodeId, used: NodeId) -> Option<String> {
        self.source_line_where(user, |inst| {
            let mut ids = (inst.at..inst.end()).filter(|&at| self.code.is_id(at));
            ids.any(|at| self.resolve(Id(self.code.words[at])) == self.canon(used))
        })
    }

    fn line_of(&self, inst: Inst<'_>) -> Option<String> {
        match inst.view() {
            View::Line(line) => self.line_text(line.file, line.line.into()),
            View::ExtInst(own)
                if own.number == debug_info::LINE && self.is_debug_instruction(inst) =>
            {
                self.debug_line(own, debug_info::LINE_SOURCE_AND_NUMBER)
            }
            _ => None,
        }
    }

    fn debug_line(&self, inst: view::ExtInst<'_>, [source, line]: [usize; 2]) -> Option<String> {
        let file =
            view::ExtInst::of(self.definition(inst.operands.get(source)?))?.operands.get(0)?;
        let number = inst.operands.get(line)?;
        // The sets for kernels have a literal where that for shaders has a constant.
        let is_id = self.code.is_id(inst.inst.at + view::ExtInst::operands.nth(line).offset());
        self.line_text(file, if is_id { self.integer_operand(number)? } else { number.0.into() })
    }

    fn line_text(&self, file: Id, line: u64) -> Option<String> {
        let file = Some(self.definition(file)).filter(|file| file.op() == Op::String)?.text();
        (line != 0 && !file.is_empty()).then(|| format!("{file}:{line}"))
    }
}
