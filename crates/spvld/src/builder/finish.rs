//! Checks that everything is complete, and hands the words to the linker.

use spvld_grammar::{MAGIC, Op};

use super::{
    Builder, ExecutionMode, ExecutionModel, LinkageType,
    block_order::State,
    id::{FunctionIndex, Slot},
    place::Place,
};
use crate::{
    Diagnostic, Error, Input, Linked, Options, Problem,
    diagnostic::Log,
    input::Content,
    object::Module,
    spirv,
    words::{Inst, push_instruction},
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
        let words = self.module_words();
        let mut log = Log::default();
        self.misuses.drain(..).for_each(|misuse| log.report(misuse));
        log.finish(Ok(()), false)?;
        let module = Module::built(words, &self.distinct);
        let module = module.map_err(|what| Diagnostic::bad_input(&self.name, what))?;
        Ok(Input::from_content(self.name, Content::Module(module)))
    }

    fn is_imported(&self, id: u32) -> bool {
        self.linkages.get(&id) == Some(&LinkageType::Import)
    }

    fn settle_declarations(&mut self) {
        for id in 1..self.slots.len() as u32 {
            let (is_defined, index) = match self.slot(id) {
                Slot::Declared { .. } => (false, None),
                Slot::Function(index) => (!self.function(index).blocks.is_empty(), Some(index)),
                _ => continue,
            };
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

    fn module_words(&mut self) -> Vec<u32> {
        let (addressing, memory) = self.models.choose(self.target);
        let model =
            self.start(Op::MemoryModel, Place::Note).put(addressing).put(memory).into_words();
        let mut words = vec![MAGIC, self.target.version().word(), 0, self.slots.len() as u32, 0];
        words.extend(model.iter().chain(&self.globals).chain(self.names.values().flatten()));
        words.reserve(self.code.len() + 2 * self.blocks.len() + 16 * self.functions.len());
        let mut states = vec![State::Unseen; self.blocks.len()];
        for index in (1..self.functions.len() as u32).map(FunctionIndex) {
            let order = self.block_order(index, &mut states);
            self.check_terminators(index, &order);
            self.write_function(index, &order, &mut words);
        }
        words
    }

    fn check_terminators(&mut self, function: FunctionIndex, blocks: &[u32]) {
        for (position, &index) in blocks.iter().enumerate() {
            let block = &self.blocks[index as usize];
            if block.terminator.is_empty() {
                let block =
                    if position == 0 { "the entry block".into() } else { self.describe(block.id) };
                self.misuse(function, format_args!("{block} is unterminated"));
            }
        }
    }

    fn write_function(&self, index: FunctionIndex, order: &[u32], out: &mut Vec<u32>) {
        let function = self.function(index);
        let is_graph = Inst::read(&function.head, 0).op() == Op::GraphARM;
        out.extend_from_slice(&function.head);
        for &id in &function.parameters {
            push_instruction(out, Op::FunctionParameter, &[self.result_type(id), id]);
        }
        for (position, &block) in order.iter().enumerate() {
            let block = &self.blocks[block as usize];
            if !is_graph {
                push_instruction(out, Op::Label, &[block.id]);
            }
            if position == 0 {
                out.extend_from_slice(&function.variables);
            }
            out.extend(block.phis.iter().filter_map(|phi| self.phis.get(phi)).flatten());
            for run in block.earlier.iter().chain([&block.latest, &block.merge, &block.terminator])
            {
                out.extend_from_slice(&self.code[run.clone()]);
            }
        }
        if !is_graph {
            push_instruction(out, Op::FunctionEnd, &[]);
        }
    }
}
