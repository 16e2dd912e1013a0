//! `--pipeline -O`: removes what one stage need not pass to the next. The optimiser then removes
//! the code that has lost its use. No location moves.

mod constants;
mod extra_members;
mod unread;

use foldhash::HashMap;
use spvld_grammar::{Id, Op};

pub(crate) use self::{
    constants::move_constants,
    extra_members::drop_extra_members,
    unread::{drop_unmatched_inputs, drop_unread_outputs, drop_unused_inputs, keep_read_back},
};
use crate::{
    analysis::interface::{reader::Reader, usage::Touch, varyings::Varying},
    graph::{Graph, Instruction, NodeId},
};

/// An entry point in its own graph.
pub(crate) struct Stage<'a> {
    pub graph: &'a mut Graph,
    pub entry: NodeId,
}

impl Stage<'_> {
    fn varyings(&self) -> Vec<Varying> {
        Varying::all_of(&mut Reader::new(self.graph, None), self.entry)
    }

    /// Puts another instruction, or none, in the place of each that made a touch.
    fn rewrite(&mut self, changes: Vec<(Touch, Option<Instruction>)>) {
        let mut by_function = HashMap::<NodeId, HashMap<usize, Option<Instruction>>>::default();
        for (touch, new) in changes {
            by_function.entry(touch.function).or_default().insert(touch.position, new);
        }
        for function in self.graph.in_input_order(by_function.keys().copied()) {
            let mut changes = by_function.remove(&function).unwrap_or_default();
            self.graph.edit(function, |draft| {
                let old = std::mem::take(&mut draft.code).into_iter().enumerate();
                draft.code =
                    old.filter_map(|(at, old)| changes.remove(&at).unwrap_or(Some(old))).collect();
            });
        }
    }

    /// Takes variables off the entry point's list. Any that code still names is listed again later.
    fn unlist(&mut self, variables: &[NodeId]) {
        let (graph, entry) = (&mut *self.graph, self.entry);
        if variables.is_empty() {
            return;
        }
        let gone: foldhash::HashSet<NodeId> = variables.iter().copied().collect();
        let listed = Instruction::new(Op::EntryPoint)
            .literal(graph.entry_model(entry).0)
            .id(graph.named_function(entry))
            .literals(graph.entry_name_words(entry))
            .ids(graph.interface(entry).filter(|own| !gone.contains(own)).map(Id::from));
        graph.edit(entry, |draft| draft.code = vec![listed]);
    }
}
