//! Works out the values of constant expressions. This adds the resulting constants to a graph, and
//! changes no node that is already there.

pub(crate) mod fold;
pub(crate) mod specialisation;
