//! The optimiser's passes.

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
use crate::{constants::fold::Folder, ir::Tables, job::Target};

/// What holds for all functions.
pub(crate) struct Facts {
    pub target: Target,
    pub folder: Folder,
    pub memories: Memories,
    pub tables: Tables,
    /// The output will be linked again.
    pub is_library: bool,
}

impl Facts {
    /// All that the passes ask and that no node holds.
    pub fn key(&self) -> [u32; 4] {
        let Self { target, folder, memories, .. } = self;
        [target.version.word(), target.memory.0, folder.key(), memories.has_volatile.into()]
    }
}
