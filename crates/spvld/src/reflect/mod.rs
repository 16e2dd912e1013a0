//! What a host must know to make a pipeline of a module: [`Linked::reflect`] tells it of a link's
//! result, and [`Input::describe`](crate::Input::describe) of any file.

mod arguments;
mod facts;
mod merge;
mod read;

pub use self::facts::*;
pub(crate) use self::read::{Subject, read};
pub use crate::analysis::interface::{
    data::{Count, DataType, Member},
    resources::DescriptorType,
    usage::Access,
};
use crate::{Error, Linked, diagnostic::Fatal};

impl Linked {
    /// Its descriptors, blocks, stage variables and open constants. Names are known even if the
    /// module is stripped of them.
    ///
    /// ```
    /// # let (main, library) = (include_str!("../../doc/main.spvasm"), include_str!("../../doc/scale.spvasm"));
    /// use spvld::{Input, Options, reflect::DescriptorType};
    ///
    /// let inputs = [Input::new("main.spv", main)?, Input::new("scale.spv", library)?];
    /// let reflection = spvld::link(&inputs, &Options::default())?.reflect()?;
    /// let data = &reflection.bindings[0];
    /// assert_eq!((data.set, data.binding), (0, Some(0)));
    /// assert_eq!((data.descriptor_type, data.access.name()), (DescriptorType::StorageBuffer, "read_write"));
    /// # Ok::<(), spvld::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Only if a huge module passes a limit on work.
    pub fn reflect(&self) -> Result<Reflection, Error> {
        let mut reflection = match self.stages() {
            [] => self.reflect_own()?,
            stages => stages.iter().map(Self::reflect_own).collect::<Fatal<_>>()?,
        };
        let (_, layout, _) = self.contents();
        reflection.version = layout.target.version;
        reflection.capabilities.clone_from(&layout.capabilities);
        reflection.extensions =
            layout.extensions.iter().map(|name| spvld_grammar::string::decode(name)).collect();
        Ok(reflection)
    }

    fn reflect_own(&self) -> Fatal<Reflection> {
        let (graph, layout, units) = self.contents();
        read(&Subject {
            graph,
            // Optimising can take the names of a kernel's parameters too.
            named_units: (layout.is_stripped || layout.target.is_kernel()).then_some(units),
            nodes: &layout.definitions,
            entries: &layout.entries,
            is_kernel: layout.target.is_kernel(),
            addressing: layout.target.addressing,
        })
    }
}
