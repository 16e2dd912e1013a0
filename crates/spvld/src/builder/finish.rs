//! Checks that everything is complete, and hands the words to the linker.

use spvld_grammar::Op;

use super::{
    Builder, ExecutionMode, ExecutionModel, LinkageType,
    block_order::State,
    place::Place,
    slots::{FunctionIndex, Slot},
};
use crate::{
    Diagnostic, Error, Input, Linked, Options, Problem, diagnostic::Log, input::Content,
    object::Module, spirv, words::Inst,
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
        crate::link(&[self.into_input()?], &options)
    }

    /// The module as an input for any number of links. Nothing is serialised on the way.
    pub fn into_input(mut self) -> Result<Input, Error> {
        self.settle_declarations();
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

    /// A fragment shader must say where its origin is, and Vulkan allows only one answer.
    fn add_default_modes(&mut self) {
        let has_lower_left = self.notes.iter().map(|words| Inst::read(words, 0)).any(|note| {
            note.op() == Op::ExecutionMode
                && note.word(2) == spirv::ExecutionMode::OriginLowerLeft.0
        });
        for (stage, function) in self.entry_points.clone() {
            if stage == ExecutionModel::Fragment && !has_lower_left {
                self.execution_mode(self.handle(function), ExecutionMode::OriginUpperLeft);
            }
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
