//! The phases of a link. Each answers one question, and none uses another: `link` puts them in order.
//!
//! | Phase | Question |
//! |---|---|
//! | [`select`] | Which modules take part? |
//! | [`resolve`] | Which definition does each name mean? |
//! | [`roots`] | Which entry points and exports does the output have? |
//! | [`reach`] | Which atoms do the roots need? They become the nodes of a graph. |
//! | [`bindings`] | Which resources move to other bindings? |
//! | [`target`] | Which version and models does the output have, and what must change for them? |
//! | [`unify`] | Which types and constants are the same one? |
//! | [`adapt`] | What must be added so that calls fit their callees? |
//! | [`shared`] | Which built-ins, resources and stage variables are the same one? |
//! | [`lost`] | What did a library's compiler drop, and can it be restored? |
//! | [`optimise`] | What simpler code computes the same? |
//! | [`specialise`] | Which specialization constants have become constants? |
//! | [`matching`] | Do the stages of a pipeline fit together? |
//! | [`varyings`] | What need they not pass on? |
//! | [`operands`] | Which operands have become constants that they may not be? |
//! | [`entries`] | Which interface, modes and wrapper does each entry point need? |
//! | [`strip`] | What is only for debugging? |
//! | [`layout`] | What is live, in which order, with which ids and capabilities? |
//!
//! A phase reports a problem to the log and goes on, so that one run finds them all.

pub(crate) mod adapt;
pub(crate) mod bindings;
pub(crate) mod entries;
pub(crate) mod layout;
pub(crate) mod lost;
pub(crate) mod matching;
pub(crate) mod operands;
pub(crate) mod optimise;
pub(crate) mod reach;
pub(crate) mod resolve;
pub(crate) mod roots;
pub(crate) mod select;
pub(crate) mod shared;
pub(crate) mod specialise;
pub(crate) mod strip;
pub(crate) mod target;
pub(crate) mod unify;
pub(crate) mod varyings;
