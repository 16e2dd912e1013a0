//! What the entry points and exports reach.

use foldhash::HashMap;
use spvld_grammar::{Category, Context, Inst, Instructions, Kind, Op, SetOperands, visit_operands};

use crate::builder::{
    Builder, LinkageType,
    slots::{FunctionIndex, Slot},
};

impl Context for &Builder {
    fn set(&mut self, id: u32) -> SetOperands {
        SetOperands::for_import(&self.definition(id).text())
    }

    fn selector_words(&mut self, id: u32) -> usize {
        self.numeric_type(self.result_type(id)).map_or(1, |ty| ty.words())
    }
}

impl Builder {
    /// Calls `visit` with the position of each id that `inst` uses.
    pub(super) fn visit_uses(&self, inst: Inst<'_>, mut visit: impl FnMut(usize)) {
        // Operands that the grammar lacks are passed over.
        let _ = visit_operands(inst.words, &mut { self }, |kind, at| {
            if kind.category() == Category::Id && kind != Kind::IdResult {
                visit(at.start);
            }
        });
    }

    /// For a live function, itself. For a live global, a function that uses it, if any does.
    pub(super) fn users_of_live_ids(&self) -> HashMap<u32, FunctionIndex> {
        let exports = self.linkages.iter().filter(|&(_, &kind)| kind != LinkageType::Import);
        let mut pending: Vec<_> = exports.map(|(&id, _)| (id, FunctionIndex::NONE)).collect();
        pending.sort_unstable();
        let add_uses = |pending: &mut Vec<_>, inst: Inst<'_>, user| {
            self.visit_uses(inst, |at| pending.push((inst.words[at], user)));
        };
        let is_entry =
            |inst: &Inst<'_>| matches!(inst.op(), Op::EntryPoint | Op::GraphEntryPointARM);
        for entry in Instructions::new(&self.globals, 0).filter(is_entry) {
            add_uses(&mut pending, entry, FunctionIndex::NONE);
        }
        // Functions come first, so that a global that is also listed or exported names its user.
        pending.sort_by_key(|&(id, _)| matches!(self.slot(id), Slot::Function(_)));
        let mut users = HashMap::default();
        while let Some((id, user)) = pending.pop() {
            match self.slot(id) {
                _ if users.contains_key(&id) => {}
                Slot::Function(index) => {
                    users.insert(id, index);
                    self.visit_function(index, &self.code, |words| {
                        Instructions::new(words, 0)
                            .for_each(|inst| add_uses(&mut pending, inst, index));
                    });
                }
                Slot::Global { .. } => {
                    users.insert(id, user);
                    add_uses(&mut pending, self.definition(id), user);
                }
                _ => {}
            }
        }
        users
    }
}
