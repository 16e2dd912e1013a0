//! The optimiser's passes. [`pipeline`] has their order, and `phases::optimise` decides which
//! functions they run on.
//!
//! | Pass | What it does |
//! |---|---|
//! | [`inline`] | Copies callees into their callers. |
//! | [`sroa`] | Finds the variables that can become values, and splits their structs and arrays. |
//! | [`simplify`] | Makes them values, folds, applies the rules, cuts branches and reuses equal values, in one walk. |
//! | [`dce`] | Removes what has no effect. |
//! | [`simplify_cfg`] | Removes needless constructs, and joins blocks. |
//! | [`merge_functions`] | Makes equal functions one. |
//!
//! Each has a folder of tests in `tests/passes`. A function that a pass finds [`Unfit`] stays as it
//! was before that pass.

mod dce;
pub(crate) mod inline;
pub(crate) mod memory;
pub(crate) mod merge_functions;
pub(crate) mod pipeline;
pub(crate) mod privates;
mod simplify;
mod simplify_cfg;
mod sroa;

use self::memory::Memories;
use crate::{
    analysis::contents::TypeContents,
    constants::fold::Folder,
    graph::{Graph, NodeId},
    ir::{self, Function, Printer, Tables, Unfit},
    job::{Job, Target, program::Program},
};

/// What holds for all functions.
pub(crate) struct Facts {
    pub target: Target,
    pub folder: Folder,
    pub contents: TypeContents,
    pub memories: Memories,
    pub tables: Tables,
    /// The output will be linked again.
    pub is_library: bool,
}

impl Facts {
    pub fn new(graph: &Graph, program: &Program, job: Job<'_>) -> Self {
        let folder = Folder::new(graph, program);
        let contents = TypeContents::new(graph, folder, job.target.is_kernel());
        Self {
            target: job.target,
            folder,
            memories: Memories::new(graph, &contents),
            contents,
            tables: Tables::default(),
            is_library: job.options.create_library
                || job.options.allow_partial_linkage
                || !program.exports.is_empty(),
        }
    }

    pub fn lift(&mut self, graph: &Graph, function: NodeId) -> Result<Function, Unfit> {
        ir::lift(graph, function, &mut self.tables, !self.target.is_kernel())
    }

    /// In a debug build, panics if `pass` has left `function` broken.
    pub fn verify_after(&self, pass: &str, graph: &Graph, function: &Function) {
        if !cfg!(debug_assertions) || self.tables.has_broken_input {
            return;
        }
        // A pass may leave it to the next one to work out the nesting again.
        let mut function = function.clone();
        let nested = function.nest().map_err(|unfit| unfit.to_string());
        let printer = Printer::new(graph, &self.tables, &function);
        if let Err(broken) = nested.and_then(|()| ir::verify(&function, &printer)) {
            panic!("after {pass}: {broken}\n{printer}");
        }
    }

    /// All that the passes ask and that no node holds.
    pub fn key(&self) -> [u32; 4] {
        let Self { target, folder, memories, .. } = self;
        [target.version.word(), target.memory.0, folder.key(), memories.has_volatile.into()]
    }
}
