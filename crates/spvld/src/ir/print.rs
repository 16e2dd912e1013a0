//! A [`Function`] as text, for tests and for debugging.
//!
//! ```text
//! function(%1: i32)
//! b0:
//!     %2: bool = SLessThan %1, 0
//!     branch %2, b1, b2  [selection, merge b2]
//! b1:
//!     jump b2
//! b2:
//!     %3: i32 = Phi b0: %1, b1: 0
//!     ReturnValue %3
//! ```
//!
//! Values and blocks are numbered in their order, so equal functions print alike. It also prints a
//! function that is broken.

use std::fmt;

use foldhash::HashMap;
use spvld_asm::NumericType;
use spvld_grammar::{ExtSet, Id, Kind, Op, view::Annotation};

use super::{BlockId, Construct, Function, Tables, Terminator, View, uses::UseCounts};
use crate::graph::{Graph, NodeId};

pub(crate) struct Printer<'a> {
    graph: &'a Graph,
    tables: &'a Tables,
    function: &'a Function,
    numbers: HashMap<Id, usize>,
    positions: HashMap<u32, usize>,
    uses: UseCounts,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<String>>().join(", ")
}

impl<'a> Printer<'a> {
    pub fn new(graph: &'a Graph, tables: &'a Tables, function: &'a Function) -> Self {
        let locals = function.parameters.iter().chain(&function.variables).map(|local| local.id);
        let code = function.order.iter().flat_map(|&block| function.operations_in(block));
        let values = locals.chain(code).filter(|&id| function[id].form.ty != NodeId::NONE);
        let numbers = values.zip(1..).collect();
        let positions = function.order.iter().map(|block| block.0).zip(0..).collect();
        Self { graph, tables, function, numbers, positions, uses: UseCounts::of(function) }
    }

    pub fn block(&self, block: BlockId) -> String {
        self.positions.get(&block.0).map_or("b?".into(), |position| format!("b{position}"))
    }

    pub fn value(&self, id: Id) -> String {
        match id.is_local() {
            true => self.numbers.get(&id).map_or("%?".into(), |number| format!("%{number}")),
            false => self.global(NodeId(id.0)),
        }
    }

    fn global(&self, node: NodeId) -> String {
        let (graph, first) = (self.graph, self.graph.first(node));
        let number = || {
            NumericType::declared_by(graph.first(graph.type_of(node)).words)?.print(first.inputs())
        };
        match first.op() {
            Op::Constant => number().unwrap_or_default(),
            Op::ConstantTrue => "true".into(),
            Op::ConstantFalse => "false".into(),
            Op::ConstantNull => "null".into(),
            Op::Undef => "undef".into(),
            Op::ConstantComposite => {
                format!("({})", list(graph.members(node).into_iter().map(|part| self.global(part))))
            }
            op => format!("@{}", graph.label(node).unwrap_or_else(|| op.to_string())),
        }
    }

    fn typed(&self, id: Id) -> String {
        format!("{}: {}", self.value(id), self.graph.type_text(self.function[id].form.ty))
    }

    fn operation(&self, id: Id, block: BlockId) -> String {
        let (function, form) = (self.function, self.function[id].form);
        let word = |(index, &word): (usize, &u32)| match form.ids.has(index) {
            true => self.value(Id(word)),
            false => format!("#{word}"),
        };
        let operands = function.operands(id).iter().enumerate().map(word);
        let name = form.op.to_string().replacen("Op", "", 1);
        let mut text = match function.view(id) {
            View::Variable { .. } => format!("{name} {}", list(operands.skip(1))),
            View::Extended { set, number, .. } => {
                let set = ExtSet::from_name(&self.graph.definition(set).text());
                let name =
                    set.and_then(|set| set.instruction(number)).map_or("?", |own| own.name());
                format!("{name} {}", list(operands.skip(2)))
            }
            _ if form.op == Op::Phi => {
                let preds = function.preds(block).iter().map(|&pred| self.block(pred));
                let pairs = preds.chain(std::iter::repeat("b?".into())).zip(operands);
                format!("{name} {}", list(pairs.map(|(pred, value)| format!("{pred}: {value}"))))
            }
            _ => format!("{name} {}", list(operands)),
        };
        text.truncate(text.trim_end().len());
        for note in self.tables.notes.decorations(form.notes) {
            text.extend(Annotation::of(note.inst()).map(|own| format!("  [{}]", own.decoration)));
        }
        match form.ty {
            NodeId::NONE => text,
            _ if self.uses.get(id) == 0 => format!("{} = {text}  [unused]", self.typed(id)),
            _ => format!("{} = {text}", self.typed(id)),
        }
    }

    fn terminator(&self, block: BlockId) -> String {
        let function = self.function;
        let text = match function[block].terminator {
            Terminator::Jump(target) => format!("jump {}", self.block(target)),
            Terminator::Branch { condition, if_true, if_false } => {
                let targets = list([if_true, if_false].map(|target| self.block(target)));
                format!("branch {}, {targets}", self.value(condition))
            }
            Terminator::Switch { selector, default, cases } => {
                let cases = function.cases[cases.range()].iter();
                let cases =
                    cases.map(|case| format!("{}: {}", case.value, self.block(case.target)));
                let default = format!("default: {}", self.block(default));
                format!("switch {}, {}", self.value(selector), list(cases.chain([default])))
            }
            Terminator::Leave(id) => self.operation(id, block),
            Terminator::Placeholder => "never reached".into(),
        };
        match function[block].construct {
            Construct::None => text,
            Construct::Selection { merge, .. } => {
                format!("{text}  [selection, merge {}]", self.block(merge))
            }
            Construct::Loop { merge, continue_target, control } => {
                let [merge, target] = [merge, continue_target].map(|own| self.block(own));
                let bits = function.words[control.range()].first().copied().unwrap_or(0);
                let hints = Kind::LoopControl.enumerants_in(bits).filter(|own| own.value() != 0);
                let hint: String = hints.map(|own| format!(", {}", own.name())).collect();
                format!("{text}  [loop, merge {merge}, continue {target}{hint}]")
            }
        }
    }
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let function = self.function;
        writeln!(
            f,
            "function({})",
            list(function.parameters.iter().map(|own| self.typed(own.id)))
        )?;
        for local in &function.variables {
            writeln!(f, "    {}", self.operation(local.id, BlockId::NONE))?;
        }
        for &block in &function.order {
            writeln!(f, "{}:", self.block(block))?;
            for id in function.iter(function[block].phis).chain(function.iter(function[block].code))
            {
                writeln!(f, "    {}", self.operation(id, block))?;
            }
            writeln!(f, "    {}", self.terminator(block))?;
        }
        Ok(())
    }
}
