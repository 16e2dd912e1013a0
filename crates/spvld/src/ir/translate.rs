//! Moves a [`Function`] to another graph.

use spvld_grammar::Id;

use super::{Function, Tables};
use crate::graph::NodeId;

impl Function {
    /// A copy that names the nodes which `map` gives, and whose notes and locations are in `to`.
    /// Where the names of its locals lie is left to the caller.
    pub fn translated(
        &self,
        from: &Tables,
        to: &mut Tables,
        mut map: impl FnMut(NodeId) -> NodeId,
    ) -> Self {
        let mut copy = self.clone();
        let Self { operations, words, blocks, .. } = &mut copy;
        for own in operations {
            own.form.ty = map(own.form.ty);
            own.form.notes = to.notes.take(&from.notes, own.form.notes, &mut map);
            own.location = to.locations.take(&from.locations, own.location, &mut map);
            for (index, word) in words[own.span()].iter_mut().enumerate() {
                if own.form.ids.has(index) && !Id(*word).is_local() {
                    *word = map(NodeId(*word)).0;
                }
            }
        }
        for block in blocks {
            block.terminator_location =
                to.locations.take(&from.locations, block.terminator_location, &mut map);
            if let Some(choice) = block.terminator.choice_mut().filter(|choice| !choice.is_local())
            {
                *choice = map(NodeId(choice.0)).into();
            }
        }
        copy
    }
}
