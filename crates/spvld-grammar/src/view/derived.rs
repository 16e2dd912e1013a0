//! Readings that span several views, or that take a view's last operands apart.

use super::{Constant, Decorate, EntryPoint, Ids, MemberDecorate, View};
use crate::{
    Id, Inst,
    enums::{Capability, Decoration, LinkageType},
    string,
};

/// A decoration of an id or of a member.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Annotation<'a> {
    pub inst: Inst<'a>,
    pub target: Id,
    pub member: Option<u32>,
    pub decoration: Decoration,
    pub parameters: &'a [u32],
}

/// The parameters of `LinkageAttributes`.
#[derive(Clone, Copy, Debug)]
pub struct Linkage<'a> {
    /// A literal string.
    pub name: &'a [u32],
    /// Its linkage type.
    pub kind: LinkageType,
}

impl<'a> Annotation<'a> {
    /// The decoration that `inst` gives, if it gives one.
    #[inline]
    pub fn of(inst: Inst<'a>) -> Option<Self> {
        if let Some(Decorate { target, decoration, parameters, .. }) = Decorate::of(inst) {
            return Some(Self { inst, target, member: None, decoration, parameters });
        }
        let MemberDecorate { target, member, decoration, parameters, .. } =
            MemberDecorate::of(inst)?;
        Some(Self { inst, target, member: Some(member), decoration, parameters })
    }

    /// Its first parameter.
    #[inline]
    pub fn value(self) -> Option<u32> {
        self.parameters.first().copied()
    }

    /// Where its parameters start in the words that it was read from.
    pub fn parameters_at(self) -> usize {
        self.inst.end() - self.parameters.len()
    }

    /// Its parameters, if it is `LinkageAttributes`.
    #[inline]
    pub fn linkage(self) -> Option<Linkage<'a>> {
        if self.decoration != Decoration::LinkageAttributes {
            return None;
        }
        let (name, rest) = string::split(self.parameters);
        Some(Linkage { name, kind: LinkageType(*rest.first()?) })
    }
}

impl<'a> EntryPoint<'a> {
    /// A literal string.
    pub fn name(self) -> &'a [u32] {
        string::split(self.name_and_interface).0
    }

    /// The variables that it lists.
    pub fn interface(self) -> Ids<'a> {
        Ids(string::split(self.name_and_interface).1)
    }
}

impl Constant<'_> {
    /// The low 64 bits of its value.
    #[inline]
    pub fn bits(self) -> u64 {
        let word = |index: usize| u64::from(self.value.get(index).copied().unwrap_or(0));
        word(1) << 32 | word(0)
    }
}

impl Inst<'_> {
    /// The decoration that it gives, to an id or to a member.
    #[inline]
    pub fn decoration(self) -> Option<Decoration> {
        Annotation::of(self).map(|annotation| annotation.decoration)
    }

    /// The function that it enqueues as a kernel, or asks about as one.
    pub fn invoked(self) -> Option<Id> {
        let item = self.op().item().filter(|item| {
            item.capabilities()
                .iter()
                .any(|&one| one == Capability::DeviceEnqueue || one == Capability::SubgroupDispatch)
        })?;
        let index = item.operands().iter().position(|operand| operand.name() == "Invoke")?;
        self.words.get(index + 1).copied().map(Id)
    }

    /// The memory scope of an atomic or a barrier.
    #[inline]
    pub fn memory_scope(self) -> Option<Id> {
        match self.view() {
            View::AtomicLoad(atomic) => Some(atomic.memory_scope),
            View::AtomicStore(atomic) => Some(atomic.memory_scope),
            View::ControlBarrier(barrier) => Some(barrier.memory_scope),
            View::MemoryBarrier(barrier) => Some(barrier.memory_scope),
            _ => None,
        }
    }
}
