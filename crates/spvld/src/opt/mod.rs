//! The optimiser's passes. [`pipeline`] has their order, and `phases::optimise` decides which
//! functions they run on.
//!
//! | Pass | What it does |
//! |---|---|
//! | [`inline`] | Copies callees into their callers. |
//! | [`sroa`] | Finds the variables that can become values, and splits their structs and arrays. |
//! | [`simplify`] | Makes them values, folds, applies the rules, cuts branches and reuses equal values, in one walk. |
//! | [`retype`] | Gives pointers and loads the types of what they now lead to. |
//! | [`legalise`] | Mends what an HLSL front end leaves illegal, where the other passes do not. |
//! | [`early_exits`] | Turns the breaks that stand for early returns into plain `if`s. |
//! | [`dce`] | Removes what has no effect, down to single components and members. |
//! | [`simplify_cfg`] | Removes needless constructs, and joins blocks. |
//! | [`unroll`] | Unrolls counted loops. |
//! | [`split`] | Splits the structs and arrays that stay in memory, by the parts that are used. |
//! | [`copies`] | Reads a copied struct or array from its original. |
//! | [`narrow`] | Loads only the used parts of a large struct or array. |
//! | [`merge_functions`] | Makes equal functions one. |
//!
//! Each has a folder of tests in `tests/passes`. A function that a pass finds [`Unfit`] stays as it
//! was before that pass.

mod copies;
mod counting;
mod dce;
mod early_exits;
pub(crate) mod inline;
mod legalise;
pub(crate) mod memory;
pub(crate) mod merge_functions;
mod narrow;
pub(crate) mod pipeline;
pub(crate) mod privates;
mod retype;
mod simplify;
mod simplify_cfg;
mod split;
mod sroa;
mod unroll;

use foldhash::HashMap;

use self::memory::Memories;
use crate::{
    analysis::contents::{Contents, TypeContents},
    constants::fold::Folder,
    graph::{Graph, NodeId},
    ir::{self, Function, Printer, Tables, Unfit},
    job::{Job, Target, program::Program},
};

/// What the passes are run for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Speed,
    /// Loops are unrolled only where the code shrinks, or legality needs it.
    Size,
    /// Only what an HLSL front end has left illegal is touched, so that a debugger finds the rest.
    LeastChange,
}

/// What holds for all functions.
pub(crate) struct Facts {
    pub target: Target,
    pub folder: Folder,
    pub contents: TypeContents,
    pub memories: Memories,
    pub tables: Tables,
    /// The output will be linked again.
    pub is_library: bool,
    pub goal: Goal,
    /// The code may keep resources in variables, and pass pointers under the wrong type.
    pub legalises: bool,
    /// For each global struct or array of resources that is split, the variables for its parts.
    pub resource_parts: HashMap<NodeId, Vec<NodeId>>,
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
            goal: Goal::Speed,
            legalises: false,
            resource_parts: HashMap::default(),
        }
    }

    /// Whether a variable with these contents may be taken apart or replaced.
    pub fn may_touch(&self, contents: Contents) -> bool {
        self.goal != Goal::LeastChange || contents.has_resource()
    }

    /// Whether a pass may make a phi of this type. One of resources must be gone by the end.
    pub fn can_join(&self, graph: &Graph, ty: NodeId) -> bool {
        let contents = self.contents.of(graph, ty);
        contents.is_data() || self.legalises && !contents.has_opaque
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
        let flags = u32::from(memories.has_volatile)
            | u32::from(self.legalises) << 1
            | (self.goal as u32) << 2;
        [target.version.word(), target.memory.0, folder.key(), flags]
    }
}
