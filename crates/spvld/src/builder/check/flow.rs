//! Checks a function's merges, terminators and phis, and that its values dominate their uses.

use foldhash::HashSet;
use spvld_grammar::{Inst, Instructions, Op, View, view};

use super::{Dominators, Faults};
use crate::builder::{Builder, blocks::BlockRecord, functions::FunctionRecord, slots::Slot};

impl Builder {
    pub(super) fn check_flow(
        &self,
        function: &FunctionRecord,
        dominators: &mut Dominators,
        faults: &mut Faults,
    ) {
        let (mut merges, mut phi_uses) = (HashSet::default(), Vec::new());
        for &index in &function.blocks {
            let block = &self.blocks[index as usize];
            let mut report = |outcome: Result<(), String>| {
                outcome.unwrap_or_else(|what| faults.add(function.id, what));
            };
            report(self.check_terminator(function, block));
            if !block.merge.is_empty() {
                report(self.check_merge(block, &mut merges));
            }
            for phi in block.rare.iter().flat_map(|rare| &rare.phis) {
                let phi = self.phis.get(phi).and_then(|words| view::Phi::of(Inst::read(words, 0)));
                report(phi.map_or(Ok(()), |phi| {
                    self.check_phi(phi, function, index, dominators, &mut phi_uses)
                }));
            }
        }
        // Variables have moved to the entry block, wherever they were made.
        let mut variables: Option<HashSet<u32>> = None;
        let read_variables = || {
            Instructions::new(&function.variables, 0)
                .filter_map(Inst::result)
                .map(|id| id.0)
                .collect()
        };
        for &(value, block) in function.definitions.uses.iter().chain(&phi_uses) {
            if let Some(home) = function.definitions.block_of(value)
                && home != block
                && !dominators.dominates(home, block)
                && matches!(self.slot(value), Slot::Local { .. })
                && !variables.get_or_insert_with(read_variables).contains(&value)
            {
                let [value, home, block] =
                    [value, self.blocks[home as usize].id, self.blocks[block as usize].id]
                        .map(|id| self.describe(id));
                faults.add(
                    function.id,
                    format_args!("{value} of {home} does not dominate its use in {block}"),
                );
            }
        }
    }

    fn check_terminator(
        &self,
        function: &FunctionRecord,
        block: &BlockRecord,
    ) -> Result<(), String> {
        let last = Inst::read(block.terminator.of(&self.code), 0);
        let returns = || Inst::read(&function.head, 0).result_type().unwrap_or_default().0;
        match (last.op(), last.view()) {
            (Op::Return, _) if self.definition(returns()).op() != Op::TypeVoid => {
                Err(format!("OpReturn gives no value, and must give {}", self.type_text(returns())))
            }
            (Op::ReturnValue, _) if self.definition(returns()).op() == Op::TypeVoid => {
                Err("OpReturnValue gives a value, and the function returns none".into())
            }
            (Op::ReturnValue, _) => {
                self.expect_value(last.first_input().0, returns(), "the returned value")
            }
            (_, View::BranchConditional(branch)) => {
                let ty = self.result_type(branch.condition.0);
                match self.definition(ty).op() {
                    Op::TypeBool => Ok(()),
                    _ => Err(format!(
                        "the condition of a branch is {}, and must be bool",
                        self.type_text(ty)
                    )),
                }
            }
            (_, View::Switch(switch)) => {
                let ty = self.result_type(switch.selector.0);
                let Some(int) = view::TypeInt::of(self.definition(ty)) else {
                    return Err(format!(
                        "OpSwitch selects by {}, which is no integer",
                        self.type_text(ty)
                    ));
                };
                let (words, mut seen) = (int.width.div_ceil(32) as usize, HashSet::default());
                let mut cases = switch.cases.chunks_exact(words + 1).map(|case| &case[..words]);
                let number = |case: &[u32]| {
                    case.iter().rev().fold(0, |high: u64, &low| high << 32 | u64::from(low))
                };
                cases.find(|&case| !seen.insert(case)).map_or(Ok(()), |case| {
                    Err(format!("OpSwitch has the case {} twice", number(case)))
                })
            }
            _ => Ok(()),
        }
    }

    fn check_merge(&self, block: &BlockRecord, merges: &mut HashSet<u32>) -> Result<(), String> {
        let [merge, last] =
            [block.merge, block.terminator].map(|run| Inst::read(run.of(&self.code), 0));
        let (target, other_branch) = match merge.view() {
            View::SelectionMerge(own) => (own.merge.0, Op::Switch),
            View::LoopMerge(own) if own.merge == own.continue_target => {
                return Err(format!(
                    "{} is both the merge block and the continue target of a loop",
                    self.describe(own.merge.0)
                ));
            }
            View::LoopMerge(own) => (own.merge.0, Op::Branch),
            _ => return Ok(()),
        };
        if ![Op::BranchConditional, other_branch].contains(&last.op()) {
            let (merge, last, block) = (merge.op(), last.op(), self.describe(block.id));
            Err(format!(
                "{block} ends with {last}, and its {merge} needs OpBranchConditional or {other_branch}"
            ))
        } else if target == block.id {
            Err(format!("{} is its own merge block", self.describe(target)))
        } else if !merges.insert(target) {
            Err(format!("{} is the merge block of two headers", self.describe(target)))
        } else {
            Ok(())
        }
    }

    /// Adds each local value to `uses`, as a use in its parent.
    fn check_phi(
        &self,
        phi: view::Phi<'_>,
        function: &FunctionRecord,
        block: u32,
        dominators: &Dominators,
        uses: &mut Vec<(u32, u32)>,
    ) -> Result<(), String> {
        let mut places = Vec::new();
        let fault = |what: &str, id| {
            Err(format!("the phi, {}, {what} {}", self.describe(phi.result.0), self.describe(id)))
        };
        for &[value, parent] in phi.values_and_parents.0.as_chunks().0 {
            let Slot::Block { index, .. } = self.slot(parent) else {
                return fault("has a parent that is no block:", parent);
            };
            self.expect_value(value, phi.result_type.0, "a value of a phi")?;
            places.push(dominators.place(index));
            uses.push((value, index));
        }
        places.sort_unstable_by_key(|&place| !place);
        let predecessors = dominators.predecessors(block);
        if places.iter().copied().eq(predecessors.clone()) {
            return Ok(());
        }
        let label = |place: u32| self.blocks[function.blocks[place as usize] as usize].id;
        let (given, wanted): (HashSet<u32>, HashSet<u32>) =
            (places.iter().copied().collect(), predecessors.clone().collect());
        let lacking = predecessors.into_iter().find(|place| !given.contains(place));
        let stray = places.iter().find(|place| !wanted.contains(place));
        match (lacking, stray, places.windows(2).find(|pair| pair[0] == pair[1])) {
            (_, Some(&stray), _) => fault("has a parent that is no predecessor:", label(stray)),
            (Some(lacking), ..) => fault("has no value for the predecessor", label(lacking)),
            (_, _, twice) => {
                twice.map_or(Ok(()), |pair| fault("has two values for", label(pair[0])))
            }
        }
    }
}
