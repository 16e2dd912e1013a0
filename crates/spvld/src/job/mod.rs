//! The state of one link: what it was asked to do, which modules take part, which definition each
//! name means, and what it is to produce.

pub(crate) mod loader;
pub(crate) mod option_table;
pub(crate) mod options;
pub(crate) mod program;
pub(crate) mod spec_bytes;
pub(crate) mod symbols;
pub(crate) mod units;

use spvld_grammar::{
    Version,
    enums::{AddressingModel, MemoryModel},
};

use crate::{
    Options,
    graph::{Graph, NodeId},
    job::units::Units,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub version: Version,
    pub addressing: AddressingModel,
    pub memory: MemoryModel,
}

impl Target {
    pub fn is_kernel(self) -> bool {
        self.memory == MemoryModel::OpenCL
    }

    /// Whether any pointer can be cast.
    pub fn is_physical(self) -> bool {
        matches!(self.addressing, AddressingModel::Physical32 | AddressingModel::Physical64)
    }
}

/// What no phase changes.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub units: &'a Units,
    pub options: &'a Options,
    pub target: Target,
}

impl Job<'_> {
    /// The input that a node comes from.
    pub fn file(&self, graph: &Graph, node: NodeId) -> String {
        self.units[graph.unit(node)].name()
    }

    /// A node for a message: `` `scale` in lib.spv``.
    pub fn place(&self, graph: &Graph, node: NodeId) -> String {
        self.units.place(graph, node)
    }
}
