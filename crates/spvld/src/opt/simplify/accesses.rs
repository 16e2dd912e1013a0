//! Loads and stores of what stays in memory.
//!
//! Each kind of memory has a *version*, which is a slot like any other and changes with each write.
//! Two loads of one pointer under one version give one value.

use spvld_grammar::{Id, Op, enums::ImageOperands};

use super::{
    super::{
        Goal,
        memory::{Memory, is_plain},
    },
    Simplifier,
};
use crate::{
    analysis::contents::has_volatile_note,
    graph::NodeId,
    ir::{Effect, Form, View},
};

/// How many stores to other variables a load looks past, and how many await being overwritten.
const MOST_STORES: usize = 12;

/// The store that made a version.
#[derive(Clone, Copy)]
struct Written {
    pointer: Id,
    origin: Id,
    value: Id,
    before: u32,
}

pub(super) struct Writes {
    first_slot: u32,
    /// By version. One that a join or an opaque operation made has none.
    versions: Vec<Option<Written>>,
    /// The stores of this block that nothing may have read yet.
    pub unread: Vec<Id>,
}

impl Writes {
    pub const SLOTS: usize = 3;

    pub fn new(first_slot: u32) -> Self {
        Self { first_slot, versions: vec![None], unread: Vec::new() }
    }

    fn slot(&self, memory: Memory) -> u32 {
        self.first_slot
            + match memory {
                Memory::Own => 0,
                Memory::Output => 1,
                _ => 2,
            }
    }

    /// A version of which nothing is known.
    pub fn fresh(&mut self) -> u32 {
        self.versions.push(None);
        self.versions.len() as u32 - 1
    }
}

impl Simplifier<'_> {
    /// A number that changes with each opaque operation.
    pub(super) fn epoch(&self) -> u32 {
        self.out.timeline.get(self.writes.slot(Memory::Buffer))
    }

    pub(super) fn forget_memory(&mut self) {
        let version = self.writes.fresh();
        for memory in [Memory::Own, Memory::Output, Memory::Buffer] {
            self.out.timeline.set(self.writes.slot(memory), version);
        }
        self.writes.unread.clear();
    }

    pub(super) fn opaque(&mut self, form: Form, operands: &[u32]) -> Id {
        self.forget_memory();
        self.out.add(Form { effect: Effect::Opaque, ..form }, operands)
    }

    fn memory(&self, origin: Id) -> Memory {
        self.facts.memory(self.out.graph, &self.out.function, origin)
    }

    fn is_variable(&self, origin: Id) -> bool {
        match origin.is_local() {
            true => self.out.function[origin].form.op == Op::Variable,
            false => self.out.graph.op(NodeId(origin.0)) == Op::Variable,
        }
    }

    pub(super) fn load(&mut self, form: Form, operands: &[u32]) -> Id {
        let is_special = self.out.notes.meaning(form.notes).is_special;
        let pointer = match View::of(form.op, operands) {
            View::Load { pointer, access } if is_plain(access) && !is_special => pointer,
            _ => return self.opaque(form, operands),
        };
        let origin = self.out.function.origin(pointer);
        let (memory, guarded) = (self.memory(origin), Form { effect: Effect::Guarded, ..form });
        let mut version = self.out.timeline.get(self.writes.slot(memory));
        match memory {
            Memory::Volatile => return self.opaque(form, operands),
            Memory::ReadOnly if self.out.is_handle(form.ty) => {
                self.has_handles = true;
                return self.out.find_or_add(Form { effect: Effect::Fixed, ..form }, operands, 0);
            }
            Memory::ReadOnly => return self.out.find_or_add(guarded, operands, 0),
            Memory::Shared => {
                self.writes.unread.clear();
                return self.out.add(Form { effect: Effect::Fixed, ..form }, operands);
            }
            Memory::Buffer => {}
            Memory::Own | Memory::Output => {
                for _ in 0..MOST_STORES {
                    let Some(written) = self.writes.versions[version as usize] else { break };
                    if written.pointer == pointer && self.out.type_of(written.value) == form.ty {
                        return self.out.stand_in(form.notes, written.value);
                    }
                    if written.origin == origin
                        || ![origin, written.origin].iter().all(|&own| self.is_variable(own))
                    {
                        break;
                    }
                    version = written.before;
                }
                self.writes.unread.clear();
            }
        }
        self.out.find_or_add(guarded, operands, version)
    }

    /// A read whose result is unused can go, unless it takes part in synchronisation.
    pub(super) fn read_image(&mut self, form: Form, operands: &[u32]) -> Id {
        let synchronising = ImageOperands::MakeTexelVisible.0
            | ImageOperands::NonPrivateTexel.0
            | ImageOperands::VolatileTexel.0;
        let is_plain_image = || match self.out.made_by(Id(*operands.first()?)) {
            View::Load { pointer, .. } => {
                let origin = self.out.function.origin(pointer);
                Some(!origin.is_local() && !has_volatile_note(self.out.graph, NodeId(origin.0)))
            }
            _ => None,
        };
        let is_plain = operands.get(2).is_none_or(|mask| mask & synchronising == 0)
            && (!self.facts.memories.has_volatile || is_plain_image() == Some(true));
        match is_plain {
            true => self.out.add(Form { effect: Effect::Fixed, ..form }, operands),
            false => self.opaque(form, operands),
        }
    }

    pub(super) fn store(&mut self, form: Form, operands: &[u32]) -> Id {
        let View::Store { pointer, value, access } = View::of(form.op, operands) else {
            return self.opaque(form, operands);
        };
        let origin = self.out.function.origin(pointer);
        let memory = if is_plain(access) { self.memory(origin) } else { Memory::Volatile };
        let slot = self.writes.slot(memory);
        match memory {
            Memory::Own | Memory::Output => {}
            // In a kernel, any pointer may have been cast from any other.
            Memory::Buffer if !self.out.is_kernel => {
                self.out.timeline.set(slot, self.writes.fresh());
                return self.out.add(Form { effect: Effect::Opaque, ..form }, operands);
            }
            _ => return self.opaque(form, operands),
        }
        self.drop_overwritten(pointer, value);
        let written = Written { pointer, origin, value, before: self.out.timeline.get(slot) };
        self.writes.versions.push(Some(written));
        self.out.timeline.set(slot, self.writes.versions.len() as u32 - 1);
        let is_local =
            origin.is_local() && self.is_variable(origin) && self.facts.goal != Goal::LeastChange;
        let effect = if is_local { Effect::LocalStore } else { Effect::Opaque };
        let store = self.out.add(Form { effect, ..form }, operands);
        if self.writes.unread.len() == MOST_STORES {
            self.writes.unread.remove(0);
        }
        self.writes.unread.push(store);
        store
    }

    fn drop_overwritten(&mut self, pointer: Id, value: Id) {
        let out = &self.out;
        let is_covered = |&store: &Id| {
            matches!(out.function.view(store), View::Store { pointer: own, value: old, .. }
                if own == pointer && out.type_of(old) == out.type_of(value))
        };
        if let Some(at) = self.writes.unread.iter().position(is_covered) {
            // It has no result, so `dce` takes it.
            self.out.function[self.writes.unread.remove(at)].form.effect = Effect::Pure;
        }
    }
}
