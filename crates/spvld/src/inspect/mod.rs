//! What an input holds, as [`Input::describe`] tells it, and the [`Header`] that declares it.

mod blobs;
mod facts;
mod launch;
mod module;
mod survey;

pub use self::facts::*;
use crate::{Error, Input, format::input::Content};
pub use crate::{
    headers::{Header, HeaderOptions, Language},
    quirks::mark::Direction,
};

#[doc(hidden)]
pub use self::launch::{Launch, Resource, ResourceKind};
use self::survey::survey;

impl Input {
    /// Its modules and blobs, with their symbols, entry points and bindings. This reads all of it.
    ///
    /// ```
    /// let library = spvld::Input::new("scale.spv", include_str!("../../doc/scale.spvasm"))?;
    /// let export = &library.describe()?.modules[0].exports[0];
    /// assert_eq!((&*export.name, &*export.signature), ("scale", "u32(u32)"));
    /// # Ok::<(), spvld::Error>(())
    /// ```
    pub fn describe(&self) -> Result<Description, Error> {
        let kind = match self.content() {
            Content::Module(_) => InputKind::Module,
            Content::Archive(_) => InputKind::Archive,
            Content::Library(_) => InputKind::Library,
            Content::Dxil(..) => InputKind::Dxil,
        };
        let input = self.finished()?;
        let modules = survey(&input, 0).map(|survey| module::describe(&survey?, self.name()));
        let modules = modules.collect::<Result<_, _>>()?;
        Ok(Description { kind, modules, blobs: blobs::describe(self)? })
    }
}
