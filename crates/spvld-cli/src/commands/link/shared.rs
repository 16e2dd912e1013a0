//! The work that a job of a batch shares with others.

use std::sync::{Arc, OnceLock};

use spvld::{Cache, Input, Linked, Options, Prepared};

#[derive(Default)]
pub struct Shared {
    /// For jobs that differ only in their constants. The first to run prepares it, and the last to
    /// end frees it. If preparing fails, each job links by itself, and so says why.
    pub program: Option<Arc<OnceLock<Option<Prepared>>>>,
    pub cache: Option<Cache>,
}

impl Shared {
    /// As [`spvld::link`].
    pub fn link(&self, inputs: &[Input], options: &Options) -> Result<Linked, spvld::Error> {
        let with_specs = |specs| {
            let mut own = options.clone();
            (own.specs, own.cache) = (specs, self.cache.clone());
            own
        };
        let prepare = || spvld::prepare(inputs, &with_specs(Vec::new())).ok();
        match self.program.as_ref().and_then(|program| program.get_or_init(prepare).as_ref()) {
            Some(prepared) => {
                prepared.specialise(options.specs.iter().map(|(key, value)| (&**key, &**value)))
            }
            None => spvld::link(inputs, &with_specs(options.specs.clone())),
        }
    }
}
