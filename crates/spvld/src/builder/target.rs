//! Checks entry points, instructions and enumerants against the target.

use spvld_grammar::{Item, Kind, Op};

use super::{Builder, Capability, ExecutionModel, slots::FunctionIndex};
use crate::Problem;

impl Builder {
    pub(super) fn check_stages(&mut self) {
        let Some(is_for_kernels) = self.target.is_for_kernels() else { return };
        for (stage, function) in self.entry_points.clone() {
            if (stage == ExecutionModel::Kernel) != is_for_kernels {
                let user = self.function_index(self.handle(function));
                let what = format!("{} runs no {stage} entry point", self.target);
                self.misuse(user, what);
            }
        }
    }

    #[inline]
    pub(super) fn check_instruction(&mut self, op: Op, user: FunctionIndex) {
        // Up to here, every opcode but two is in every version.
        if op > Op::ImageSparseRead
            || matches!(op, Op::LessOrGreater | Op::AtomicCompareExchangeWeak)
        {
            op.item().into_iter().for_each(|item| self.check_item(item, None, user));
        }
    }

    pub(super) fn check_enumerants(&mut self, kind: Kind, word: u32, user: FunctionIndex) {
        if kind == Kind::Capability {
            self.models.observe(Capability(word));
        }
        kind.enumerants_in(word).for_each(|item| self.check_item(item, Some(kind), user));
    }

    fn check_item(&mut self, item: &Item, kind: Option<Kind>, user: FunctionIndex) {
        if let &[only] = item.capabilities() {
            self.models.observe(only);
        }
        let (target, version) = (self.target, self.target.version());
        let fault = match (item.version(), item.last_version()) {
            (Some(first), _) if version < first && !has_extension(item, kind) => {
                format!("needs SPIR-V {first}")
            }
            (_, Some(last)) if version > last => format!("was removed after SPIR-V {last}"),
            _ => return,
        };
        let kind = kind.map_or(String::new(), |kind| format!("{} ", kind.name()));
        let what = format!("{kind}{} {fault}, and {target} has SPIR-V {version}", item.name());
        self.report(self.diagnostic(Problem::Version, user, what));
    }
}

/// Whether an extension brings the item to older versions, by itself or through its capability.
fn has_extension(item: &Item, kind: Option<Kind>) -> bool {
    let capability = item.capabilities().first().filter(|_| kind != Some(Kind::Capability));
    let capability = capability.and_then(|capability| Kind::Capability.enumerant(capability.0));
    [item].into_iter().chain(capability).any(|item| item.extensions().next().is_some())
}

#[cfg(test)]
mod tests {
    use spvld_grammar::Version;

    use super::*;

    #[test]
    fn the_opcodes_that_go_unchecked_are_in_every_version() {
        let low = Op::all().iter().filter(|item| item.value() <= Op::ImageSparseRead.0.into());
        let limited =
            low.filter(|i| i.version() > Some(Version::V1_0) || i.last_version().is_some());
        assert_eq!(
            limited.map(Item::name).collect::<Vec<_>>(),
            ["OpLessOrGreater", "OpAtomicCompareExchangeWeak"]
        );
    }
}
