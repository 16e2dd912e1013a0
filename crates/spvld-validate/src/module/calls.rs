//! The call graph.

use spvld_grammar::Op;

use super::Module;

/// Stands in [`Module::calls`] for a callee that is no function, which the call's own rule reports.
const NO_FUNCTION: u32 = u32::MAX;

impl Module<'_> {
    /// The rows of the functions that one calls, with repeats.
    pub fn callees(&self, row: u32) -> impl Iterator<Item = u32> {
        let calls = &self.functions[row as usize].calls;
        let all = self.calls[calls.start as usize..calls.end as usize].iter().copied();
        all.filter(|&callee| callee != NO_FUNCTION)
    }

    /// Hands the stages of each entry point down to all that it calls. A function is visited again
    /// only when it gains a bit, so the work does not grow with the number of entry points.
    pub(super) fn follow_calls(&mut self) {
        for index in 0..self.calls.len() {
            let def = self.def(self.calls[index]);
            self.calls[index] = if def.op() == Op::Function { def.row } else { NO_FUNCTION };
        }
        let mut work: Vec<u32> = self.entry_rows().collect();
        work.sort_unstable();
        work.dedup();
        while let Some(row) = work.pop() {
            let caller = &self.functions[row as usize];
            let (stages, calls) = (caller.stages, caller.calls.clone());
            for &callee in &self.calls[calls.start as usize..calls.end as usize] {
                if let Some(function) = self.functions.get_mut(callee as usize)
                    && stages & !function.stages != 0
                {
                    function.stages |= stages;
                    work.push(callee);
                }
            }
        }
    }

    fn entry_rows(&self) -> impl Iterator<Item = u32> {
        self.entries.iter().map(|entry| self.def(entry.function).row)
    }

    /// The row of a function that an entry point reaches and that calls itself, maybe through others.
    pub fn recursive_function(&self) -> Option<u32> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Due,
            Open,
            Done,
        }

        let mut visits = vec![Visit::Due; self.functions.len()];
        let mut path = Vec::new();
        for root in self.entry_rows() {
            let mut next = Some(root);
            loop {
                match next.map(|row| (row, visits[row as usize])) {
                    Some((row, Visit::Due)) => {
                        visits[row as usize] = Visit::Open;
                        path.push((row, self.callees(row)));
                    }
                    Some((row, Visit::Open)) => return Some(row),
                    Some((_, Visit::Done)) => {}
                    None => {
                        let Some((row, _)) = path.pop() else { break };
                        visits[row as usize] = Visit::Done;
                    }
                }
                next = path.last_mut().and_then(|(_, callees)| callees.next());
            }
        }
        None
    }
}
