//! A pipeline in one module, which still knows the modules of its stages.

use std::collections::BTreeSet;

use super::Linked;
use crate::{graph::Graph, job::units::Units, phases::layout::Layout};

impl Linked {
    /// Takes over what the stages, from which it was joined, tell of their links.
    pub(crate) fn with_stages(mut self, stages: Vec<Self>) -> Self {
        let consulted: BTreeSet<u32> = stages.iter().flat_map(Self::affecting_constants).collect();
        self.0.consulted = Some(consulted.into_iter().collect());
        self.0.phases.splice(..0, stages.iter().flat_map(Self::phases).cloned());
        let earlier: Vec<_> = stages.iter().flat_map(Self::warnings).cloned().collect();
        self.0.warnings.retain(|warning| !earlier.contains(warning));
        self.0.warnings.splice(..0, earlier);
        self.0.stages = stages;
        self
    }

    /// Any other module has none.
    pub(crate) fn stages(&self) -> &[Self] {
        &self.0.stages
    }

    pub(crate) fn contents(&self) -> (&Graph, &Layout, &Units) {
        (&self.0.graph, &self.0.layout, &self.0.units)
    }
}
