//! Turns `Builder::code` into the module's words, in place: a second buffer of that size would cost
//! more than all the copying.
//!
//! A function grows by its labels and its frame, so functions move towards the end, the last one
//! first. Each is put together aside, and waits there until its new place holds no code of a
//! function that has not moved yet. Unless bodies were interleaved, that is at once.

use std::collections::VecDeque;

use spvld_grammar::{HEADER_WORDS, Inst, MAGIC, Op, first_word};

use super::{Builder, slots::FunctionIndex};

impl Builder {
    /// Each block must have its terminator, and each function's blocks be in their order.
    pub(super) fn arrange(&mut self) -> Vec<u32> {
        let mut words = std::mem::take(&mut self.code);
        let mut functions = Vec::new();
        let mut end = HEADER_WORDS;
        for index in (1..self.functions.len() as u32).map(FunctionIndex) {
            let mut len = 0;
            self.visit_function(index, &words, |part| len += part.len());
            let blocks = self.function(index).blocks.iter();
            let code_end = blocks.map(|&block| self.blocks[block as usize].terminator.end).max();
            functions.push((code_end.unwrap_or(0) as usize, index, len));
            end += len;
        }
        functions.sort_unstable();
        words.resize(words.len().max(end), 0);
        let (mut waiting, mut free_end) = (VecDeque::new(), end);
        while let Some((_, index, len)) = functions.pop() {
            let mut function = Vec::with_capacity(len);
            self.visit_function(index, &words, |part| function.extend_from_slice(part));
            waiting.push_back(function);
            let in_use = functions.last().map_or(0, |&(code_end, ..)| code_end);
            while let Some(function) = waiting.pop_front_if(|next| free_end - next.len() >= in_use)
            {
                free_end -= function.len();
                words[free_end..][..function.len()].copy_from_slice(&function);
            }
        }
        words.truncate(end);
        let header = [MAGIC, self.target.version().word(), 0, self.slots.bound(), 0];
        words[..HEADER_WORDS].copy_from_slice(&header);
        words.extend_from_slice(&self.globals);
        words.extend(self.names.values().flatten());
        words
    }

    /// Calls `visit` with the function's words, piece by piece.
    pub(super) fn visit_function(
        &self,
        index: FunctionIndex,
        code: &[u32],
        mut visit: impl FnMut(&[u32]),
    ) {
        let function = self.function(index);
        let is_graph = Inst::read(&function.head, 0).op() == Op::GraphARM;
        visit(&function.head);
        for &id in &function.parameters {
            visit(&[first_word(Op::FunctionParameter, 3), self.result_type(id), id]);
        }
        for (position, &block) in function.blocks.iter().enumerate() {
            let block = &self.blocks[block as usize];
            if !is_graph {
                visit(&[first_word(Op::Label, 2), block.id]);
            }
            if position == 0 {
                visit(&function.variables);
            }
            if let Some(rare) = &block.rare {
                rare.phis.iter().filter_map(|phi| self.phis.get(phi)).for_each(|phi| visit(phi));
                rare.earlier.iter().for_each(|run| visit(run.of(code)));
            }
            [block.latest, block.merge, block.terminator]
                .iter()
                .for_each(|run| visit(run.of(code)));
        }
        if !is_graph {
            visit(&[first_word(Op::FunctionEnd, 1)]);
        }
    }
}
