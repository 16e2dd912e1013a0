//! The builder's input as a module that others can read.
//!
//! Its words are in no valid order, and lack the capabilities and interfaces that a link derives.

use crate::{Error, Input, Options, Part, format::input::Content};

impl Input {
    /// Copies of all the modules and blobs that it holds. A builder's input gives the module with
    /// its entry points and exports, and all that they reach.
    pub fn parts(&self) -> Result<Vec<Part>, Error> {
        self.finished()?.stored_parts()
    }

    /// The builder's input linked on its own, and any other as it is.
    pub(crate) fn finished(&self) -> Result<Self, Error> {
        if !matches!(self.content(), Content::Module(module) if module.is_built) {
            return Ok(self.clone());
        }
        let options = Options {
            create_library: true,
            allow_partial_linkage: true,
            skip_validation: true,
            ..Options::default()
        };
        let linked =
            super::link(std::slice::from_ref(self), &options).map_err(Error::without_options)?;
        Self::from_words(self.name(), linked.to_words())
    }
}
