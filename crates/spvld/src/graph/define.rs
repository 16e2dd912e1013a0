//! Gives a node its words, and lists the nodes that they name.

use std::{convert::Infallible, hint::select_unpredictable};

use spvld_grammar::Id;

use super::{Brief, Graph, Node, NodeId};
use crate::format::object::{AtomId, AtomKind, Code, Globals, Loaded};

impl Graph {
    /// Makes what `append` adds to the code the content of `node`. `node_of` turns the number of
    /// each global id there into a node, as `append` asks for it.
    #[inline]
    pub fn define<F: FnMut(&mut Self, u32) -> NodeId, E>(
        &mut self,
        node: NodeId,
        kind: AtomKind,
        node_of: F,
        append: impl FnOnce(&mut Code, &mut UseRecorder<'_, F>) -> Result<Loaded, E>,
    ) -> Result<(), E> {
        self.define_from(self.code.len(), node, kind, node_of, append)
    }

    #[inline]
    fn define_from<F: FnMut(&mut Self, u32) -> NodeId, E>(
        &mut self,
        start: usize,
        node: NodeId,
        kind: AtomKind,
        node_of: F,
        append: impl FnOnce(&mut Code, &mut UseRecorder<'_, F>) -> Result<Loaded, E>,
    ) -> Result<(), E> {
        let (mut code, first_use) = (std::mem::take(&mut self.code), self.uses.len() as u32);
        let mut recorder =
            UseRecorder { graph: self, node_of, first_use, first_in_notes: first_use };
        let loaded = append(&mut code, &mut recorder);
        let uses = [first_use, recorder.first_in_notes, self.uses.len() as u32];
        self.code = code;
        let Loaded { notes_start, ids } = loaded?;
        let words = [start, notes_start, self.code.len()].map(|at| at as u32);
        let record = &mut self.nodes[node.index()];
        *record = Node { ids, words, uses, ..*record };
        self.briefs[node.index()] = Brief::new(kind, record, &self.code.words);
        Ok(())
    }

    /// As [`define`](Self::define), for words that name nodes already and lie at the code's end.
    pub fn define_appended(&mut self, node: NodeId, kind: AtomKind, start: usize, loaded: Loaded) {
        let Ok(()) = self.define_from(
            start,
            node,
            kind,
            |graph, word| graph.named_by(Id(word)),
            |code, recorder| {
                let notes = loaded.notes_start..code.len();
                code.map_ids(start..notes.start, |word| recorder.note(Id(word)).0);
                recorder.start_notes();
                code.map_ids(notes, |word| recorder.note(Id(word)).0);
                Ok::<Loaded, Infallible>(loaded)
            },
        );
    }
}

/// Lists the nodes that a node uses, while it is being defined.
pub(crate) struct UseRecorder<'a, F> {
    graph: &'a mut Graph,
    node_of: F,
    first_use: u32,
    first_in_notes: u32,
}

impl<F: FnMut(&mut Graph, u32) -> NodeId> UseRecorder<'_, F> {
    /// Lists the node that `id` names, unless it is local or listed.
    #[inline(always)]
    fn note(&mut self, id: Id) -> Id {
        // Locals and globals alternate unpredictably, so both take one path.
        let row = select_unpredictable(id.is_local(), 0, id.0 as usize);
        let last = self.graph.last_use.get(row).copied().unwrap_or(0);
        match select_unpredictable(id.is_local(), u32::MAX, last) > self.first_use {
            true => id,
            false => self.id_of(AtomId(id.0)),
        }
    }
}

impl<F: FnMut(&mut Graph, u32) -> NodeId> Globals for UseRecorder<'_, F> {
    #[inline(always)]
    fn id_of(&mut self, atom: AtomId) -> Id {
        let used = (self.node_of)(self.graph, atom.0);
        let Graph { uses, last_use, .. } = self.graph;
        let last = &mut last_use[used.index()];
        if *last <= self.first_use {
            uses.push(used);
            *last = uses.len() as u32;
        }
        Id(used.0)
    }

    fn start_notes(&mut self) {
        self.first_in_notes = self.graph.uses.len() as u32;
    }
}
