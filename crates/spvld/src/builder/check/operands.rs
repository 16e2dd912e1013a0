//! Checks the types in calls, and the indices into composites.

use spvld_grammar::{Id, Inst, Op, View, view};

use crate::builder::{Builder, slots::Slot};

impl Builder {
    /// Whether `check_operands` looks at such an instruction. That waits until all types are defined.
    #[inline(always)]
    pub(in crate::builder) fn has_checked_operands(op: Op) -> bool {
        matches!(
            op,
            Op::FunctionCall
                | Op::AccessChain
                | Op::InBoundsAccessChain
                | Op::PtrAccessChain
                | Op::InBoundsPtrAccessChain
                | Op::CompositeExtract
                | Op::CompositeInsert
        )
    }

    pub(super) fn check_operands(&self, inst: Inst<'_>) -> Result<(), String> {
        let own_type = inst.result_type().unwrap_or_default().0;
        let in_this = |what| format!("{}: {what}", inst.op());
        match inst.view() {
            View::FunctionCall(call) => self.check_call(call),
            View::AccessChain(view::AccessChain { base, indices, .. })
            | View::PtrAccessChain(view::PtrAccessChain { base, indices, .. }) => {
                let (class, part) = self.accessed_part(base.0, indices.0).map_err(in_this)?;
                match view::TypePointer::of(self.definition(own_type)) {
                    Some(own) if own.class == class && self.is_same_type(own.pointee.0, part) => {
                        Ok(())
                    }
                    _ => {
                        let [own, part] = [own_type, part].map(|ty| self.type_text(ty));
                        Err(in_this(format!("its type is {own}, and must be {class} {part}*")))
                    }
                }
            }
            View::CompositeExtract(own) => {
                let part = self.extracted_part(own.composite.0, own.indices).map_err(in_this)?;
                self.expect_type(own_type, part, "its type").map_err(in_this)
            }
            View::CompositeInsert(own) => {
                let part = self.extracted_part(own.composite.0, own.indices).map_err(in_this)?;
                self.expect_value(own.object.0, part, "the object").map_err(in_this)
            }
            _ => Ok(()),
        }
    }

    fn check_call(&self, call: view::FunctionCall<'_>) -> Result<(), String> {
        let Slot::Function(callee) = self.slot(call.callee.0) else {
            return Err(format!("{} is called, and is no function", self.describe(call.callee.0)));
        };
        let callee = self.function(callee);
        let in_call = |what| format!("in a call of {}, {what}", self.describe(callee.id));
        let (given, wanted) = (call.arguments.0.len(), callee.parameters.len());
        if given != wanted {
            return Err(in_call(format!("{given} arguments stand for {wanted} parameters")));
        }
        for (at, (Id(argument), &parameter)) in
            call.arguments.iter().zip(&callee.parameters).enumerate()
        {
            self.expect_value(argument, self.result_type(parameter), format_args!("argument {at}"))
                .map_err(in_call)?;
        }
        let returns = Inst::read(&callee.head, 0).result_type().unwrap_or_default();
        self.expect_type(call.result_type.0, returns.0, "the result").map_err(in_call)
    }

    #[inline]
    pub(super) fn expect_value(
        &self,
        value: u32,
        ty: u32,
        what: impl std::fmt::Display,
    ) -> Result<(), String> {
        self.expect_type(self.result_type(value), ty, what)
    }

    #[inline]
    fn expect_type(
        &self,
        found: u32,
        wanted: u32,
        what: impl std::fmt::Display,
    ) -> Result<(), String> {
        match self.is_same_type(found, wanted) {
            true => Ok(()),
            false => Err(self.mismatch(found, wanted, &what)),
        }
    }

    #[cold]
    fn mismatch(&self, found: u32, wanted: u32, what: &dyn std::fmt::Display) -> String {
        match [found, wanted].map(|ty| self.type_text(ty)) {
            [found, wanted] if found == wanted => {
                format!("{what} is another {found} than it must be")
            }
            [found, wanted] => format!("{what} is {found}, and must be {wanted}"),
        }
    }

    /// Whether the link may make them one type. Declared structs can turn out equal to others.
    #[inline]
    fn is_same_type(&self, a: u32, b: u32) -> bool {
        a == b || self.are_alike(a, b)
    }

    fn are_alike(&self, a: u32, b: u32) -> bool {
        let (mut pending, mut seen) = (vec![(a, b)], foldhash::HashSet::default());
        let is_interned = |id| matches!(self.slot(id), Slot::Global { is_interned: true, .. });
        while let Some((a, b)) = pending.pop() {
            let is_same_length = self.integer(a).is_some() && self.integer(a) == self.integer(b);
            if a == b || is_same_length || !seen.insert((a, b)) {
                continue;
            }
            let [mut ours, theirs] = [a, b].map(|id| self.without_result(id));
            if ours.first() != theirs.first()
                || is_interned(a)
                    && is_interned(b)
                    && self.decorations.get(&a) != self.decorations.get(&b)
            {
                return false;
            }
            self.visit_uses(self.definition(a), |at| {
                pending.push((std::mem::replace(&mut ours[at], theirs[at]), theirs[at]));
            });
            if ours != theirs {
                return false;
            }
        }
        true
    }
}
