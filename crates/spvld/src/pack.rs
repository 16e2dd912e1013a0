//! Gathers inputs into a `.spvlib`.

use std::collections::BTreeMap;

use crate::{
    Diagnostic, Error, Input, Part, PartKind, TargetEnv,
    diagnostic::{Fatal, Log},
    input::Content,
    library::{self, Blob, Contents},
    object::Module,
};

/// Gathers modules and precompiled blobs into a `.spvlib`. The same parts give the same bytes.
///
/// ```
/// # let text = include_str!("../doc/scale.spvasm");
/// let mut pack = spvld::Pack::new();
/// pack.add(&spvld::Input::new("scale.spvasm", text)?)?;
/// let library = spvld::Input::new("maths.spvlib", pack.finish()?)?;
/// assert_eq!(library.parts()?[0].name, "scale.spvasm");
/// # Ok::<(), spvld::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pack {
    modules: Vec<Input>,
    precompiled: BTreeMap<&'static str, Input>,
    dxil: Vec<Part>,
}

impl Pack {
    /// An empty library.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a module or a DXIL library, or all of those that an archive or a library holds.
    pub fn add(&mut self, input: &Input) -> Result<(), Error> {
        match input.content() {
            Content::Module(_) => self.modules.push(input.finished()?),
            Content::Dxil(_, container) if !container.is_library => {
                let what = format!("a DXIL {} shader, not a library", container.shader_model);
                let error = Diagnostic::bad_input(input.name(), what);
                return Err(error
                    .with_help("compile it with a profile such as `-T lib_6_3`")
                    .into());
            }
            _ => {
                for part in input.parts()? {
                    match part.kind {
                        PartKind::Module => self.modules.push(Input::new(part.name, part.bytes)?),
                        PartKind::Dxil => self.dxil.push(part),
                        PartKind::PrecompiledSpirv => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// The SPIR-V modules added so far.
    pub fn modules(&self) -> &[Input] {
        &self.modules
    }

    /// Embeds `module`, which links for `target` then use in place of all the added modules.
    pub fn embed_spirv(&mut self, target: TargetEnv, module: &Input) -> Result<(), Error> {
        self.embed(target.name(), module)
    }

    /// Embeds `module`, which is what [`Options::optimise`](crate::Options::optimise) makes of all the
    /// added modules. Such a link of this library alone then has only the constants left to do.
    pub fn embed_prepared(&mut self, module: &Input) -> Result<(), Error> {
        self.embed(library::PREPARED, module)
    }

    fn embed(&mut self, target: &'static str, module: &Input) -> Result<(), Error> {
        if !matches!(module.content(), Content::Module(module) if !module.is_built) {
            return Err(Diagnostic::bad_input(module.name(), "not a SPIR-V module").into());
        }
        self.precompiled.insert(target, module.clone());
        Ok(())
    }

    /// The bytes of the library.
    pub fn finish(&self) -> Result<Vec<u8>, Error> {
        let mut log = Log::default();
        let outcome = self.write(&mut log);
        Ok(log.finish(outcome, false)?.0)
    }

    fn write(&self, log: &mut Log) -> Fatal<Vec<u8>> {
        fn named(input: &Input) -> Option<(&str, &Module)> {
            let Content::Module(module) = input.content() else { return None };
            Some((input.name(), module))
        }
        let portable = ("", self.modules.iter().filter_map(named).collect());
        let precompiled = self
            .precompiled
            .iter()
            .map(|(&target, module)| (target, Vec::from_iter(named(module))));
        let dxil = self.dxil.iter().map(|part| Blob {
            name: &part.name,
            target: part.target.as_deref().unwrap_or_default(),
            bytes: &part.bytes,
        });
        let code = [portable].into_iter().chain(precompiled).collect();
        library::write(&Contents { code, dxil: dxil.collect() }, log)
    }
}
