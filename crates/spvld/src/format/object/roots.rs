//! What must stay though no code reaches it. The preamble keeps it.

use super::{AtomId, index::Index};
use crate::quirks::llvm::AppendingList;

impl Index {
    /// A list is no symbol, since every module may have one. A link joins them.
    pub(super) fn keep_list(&mut self, words: &[u32], atom: AtomId, list: AppendingList) {
        self.keep_with(words, AtomId::PREAMBLE, atom);
        // That one binds only the compiler.
        self.summary.has_roots |= list != AppendingList::CompilerUsed;
    }

    pub(super) fn keep_roots(
        &mut self,
        words: &[u32],
        for_host: &[AtomId],
        spec_constants: &[AtomId],
    ) {
        self.summary.has_roots |= !for_host.is_empty();
        // OpenCL fails a host that sets a constant which the module lacks. Vulkan does not.
        let is_kernel = self.summary.is_kernel();
        for &atom in for_host.iter().chain(spec_constants.iter().filter(|_| is_kernel)) {
            self.keep_with(words, AtomId::PREAMBLE, atom);
        }
    }
}
