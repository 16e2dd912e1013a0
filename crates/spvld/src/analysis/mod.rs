//! Questions about a graph that more than one phase asks. Nothing here changes a graph.

pub(crate) mod calls;
pub(crate) mod changing;
pub(crate) mod contents;
mod influence;
pub(crate) mod interface;
pub(crate) mod legality;
pub(crate) mod liveness;
pub(crate) mod marked;
pub(crate) mod needs;
pub(crate) mod parameters;
pub(crate) mod placeholders;
pub(crate) mod pointers;
pub(crate) mod signature;
pub(crate) mod source;
pub(crate) mod stages;
pub(crate) mod wrappers;
