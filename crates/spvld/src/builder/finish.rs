//! Checks that everything is complete, and hands the words to the linker.

use spvld_grammar::{Instructions, Op, View};

use super::{
    Builder, ExecutionMode, ExecutionModel, LinkageType,
    block_order::State,
    place::Place,
    slots::{FunctionIndex, Slot},
};
use crate::{
    Diagnostic, Error, Input, Linked, Options, Problem,
    diagnostic::Log,
    format::{input::Content, object::Module},
    spirv,
};

impl Builder {
    /// The finished module: its entry points and exports, and all that they reach. Imports that
    /// they reach stay imports.
    ///
    /// For other [`Options`], [`link`](crate::link) what [`into_input`](Self::into_input) gives.
    pub fn finish(self) -> Result<Linked, Error> {
        let has_exports = self.linkages.values().any(|&linkage| linkage != LinkageType::Import);
        let options = Options {
            target_env: Some(self.target),
            create_library: has_exports || self.entry_points.is_empty(),
            allow_partial_linkage: true,
            ..Options::default()
        };
        crate::link(&[self.into_input()?], &options).map_err(Error::without_options)
    }

    /// The module as an input for any number of links. Nothing is serialised on the way.
    pub fn into_input(mut self) -> Result<Input, Error> {
        self.settle_declarations();
        self.check_stages();
        self.add_default_modes();
        self.add_models();
        self.settle_blocks();
        if u32::try_from(self.code.len() + self.globals.len()).is_err() {
            self.report(self.diagnostic(
                Problem::Limit,
                FunctionIndex::NONE,
                "the module is too large",
            ));
        }
        if self.misuses.is_empty() {
            self.check();
        }
        let mut log = Log::default();
        self.misuses.drain(..).for_each(|misuse| log.report(misuse));
        log.finish(Ok(()), false)?;
        let module = Module::built(self.arrange(), &self.distinct);
        let module = module.map_err(|what| Diagnostic::bad_input(&self.name, what))?;
        Ok(Input::from_content(self.name, Content::Module(module)))
    }

    fn is_imported(&self, id: u32) -> bool {
        self.linkages.get(&id) == Some(&LinkageType::Import)
    }

    fn settle_declarations(&mut self) {
        for (id, slot) in self.slots.declarations() {
            let index = if let Slot::Function(index) = slot { Some(index) } else { None };
            let is_defined = index.is_some_and(|index| !self.function(index).blocks.is_empty());
            let fault = match (is_defined, self.is_imported(id)) {
                (false, false) => "is declared but never defined",
                (true, true) => "is imported and also has a body",
                (false, true) if index.is_none() => {
                    self.define_global(self.handle(id), None);
                    continue;
                }
                _ => continue,
            };
            let what = format!("{} {fault}", self.describe(id));
            let mut diagnostic = self.diagnostic(Problem::Misuse, FunctionIndex::NONE, what);
            if let Some(index) = index {
                diagnostic = diagnostic.about(&self.function(index).name);
            }
            self.report(diagnostic);
        }
    }

    /// A fragment shader must have an origin, and a compute shader a size. Which function reaches
    /// which is not known yet, so a default is added only if nothing could contradict it.
    fn add_default_modes(&mut self) {
        use spirv::{BuiltIn, Decoration, ExecutionMode as Mode};
        let mut may_have_size = self.linkages.values().any(|&kind| kind == LinkageType::Import);
        let mut has_lower_left = false;
        let size = (Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.0][..]);
        for note in Instructions::new(&self.globals, 0) {
            match note.view() {
                View::ExecutionMode(note) => match note.mode {
                    Mode::OriginLowerLeft => has_lower_left = true,
                    Mode::LocalSize | Mode::TileShadingRateQCOM | Mode::LocalSizeId => {
                        may_have_size = true
                    }
                    _ => {}
                },
                View::Decorate(note) => may_have_size |= (note.decoration, note.parameters) == size,
                _ => {}
            }
        }
        for (stage, function) in self.entry_points.clone() {
            let mode = match stage {
                ExecutionModel::Fragment if !has_lower_left => ExecutionMode::OriginUpperLeft,
                ExecutionModel::GLCompute if !may_have_size => ExecutionMode::LocalSize(1, 1, 1),
                _ => continue,
            };
            self.execution_mode(self.handle(function), mode);
        }
    }

    fn add_models(&mut self) {
        let (addressing, memory) = self.models.choose(self.target);
        let model =
            self.start(Op::MemoryModel, Place::Note).put(addressing).put(memory).into_words();
        self.globals.extend(model);
    }

    fn settle_blocks(&mut self) {
        let mut states = vec![State::Unseen; self.blocks.len()];
        for function in (1..self.functions.len() as u32).map(FunctionIndex) {
            for position in 0..self.function(function).blocks.len() {
                let block = &self.blocks[self.function(function).blocks[position] as usize];
                if block.terminator.is_empty() {
                    let block = if position == 0 {
                        "the entry block".into()
                    } else {
                        self.describe(block.id)
                    };
                    self.misuse(function, format_args!("{block} is unterminated"));
                }
            }
            self.order_blocks(function, &mut states);
        }
    }
}
