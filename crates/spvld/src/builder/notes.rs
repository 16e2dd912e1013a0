//! Statements about the module and its ids: entry points, modes, linkage, names and the like.

use spvld_grammar::{
    Class, Inst, Kind, Op, View,
    view::{self, Annotation},
};

use super::{
    AddressingModel, Builder, Decoration, ExecutionMode, ExecutionModel, Function, Id, LinkageType,
    MemoryModel, Value,
    place::Place,
    slots::{FunctionIndex, Slot},
    writer::Enumerant,
};

impl Builder {
    /// Makes `function` an entry point. Its interface is derived, and so is a wrapper if it is also
    /// called or exported.
    #[doc(alias = "OpEntryPoint")]
    pub fn entry_point(&mut self, function: Function, stage: ExecutionModel, name: &str) {
        self.entry_point_with_interface(function, stage, name, &[]);
    }

    /// As [`entry_point`](Self::entry_point), and its interface also keeps these variables though no
    /// code uses them: such as an output that the next stage declares as an input.
    pub fn entry_point_with_interface(
        &mut self,
        function: Function,
        stage: ExecutionModel,
        name: &str,
        variables: &[Value],
    ) {
        let index = self.function_index(function);
        let entry = self.start_in(index, Op::EntryPoint, Place::Note).put(stage).put(function);
        entry.put(name).put(variables).end();
    }

    /// Gives a mode to the entry points of `function`, and not to those that call it. If it is no
    /// entry point, this is [`Body::require_execution_mode`](super::Body::require_execution_mode).
    #[doc(alias = "OpExecutionMode", alias = "OpExecutionModeId")]
    pub fn execution_mode(&mut self, function: Function, mode: ExecutionMode) {
        let index = self.function_index(function);
        self.start_in(index, mode_opcode(mode), Place::Note).put(function).enumerant(mode).end();
    }

    /// Lets other modules use a function or global variable as `name`.
    pub fn export(&mut self, target: impl Into<Id>, name: &str) {
        self.decorate(target, Decoration::LinkageAttributes(name, LinkageType::Export));
    }

    /// Leaves a declared function or global variable to the module that exports `name`.
    pub fn import(&mut self, target: impl Into<Id>, name: &str) {
        self.decorate(target, Decoration::LinkageAttributes(name, LinkageType::Import));
    }

    pub(super) fn add_note(&mut self, words: &[u32], function: FunctionIndex) -> u32 {
        let note = Inst::read(words, 0);
        match note.view() {
            View::Name(name) => _ = self.names.insert((name.target.0, None), words.to_vec()),
            View::MemberName(name) => {
                _ = self.names.insert((name.target.0, Some(name.member)), words.to_vec())
            }
            View::MemoryModel(models) => {
                self.models.given =
                    Some((AddressingModel(models.addressing.0), MemoryModel(models.memory.0)));
            }
            _ => {
                let op = note.op();
                // Two pieces of a source text can be equal.
                if matches!(op, Op::Source | Op::SourceContinued) || !self.notes.contains(words) {
                    self.notes.insert(words.into());
                    self.globals.extend_from_slice(words);
                    self.latest_global = 0;
                    self.take_in(note, function);
                }
            }
        }
        0
    }

    fn take_in(&mut self, note: Inst<'_>, function: FunctionIndex) {
        if let Some(entry) = view::EntryPoint::of(note) {
            self.entry_points.push((ExecutionModel(entry.model.0), entry.function.0));
        }
        if let Some(linkage) = Annotation::of(note).and_then(Annotation::linkage) {
            self.set_linkage(note.first_input().0, LinkageType(linkage.kind.0));
        }
        for target in decorated_ids(note) {
            if let Slot::Global { is_interned: true, .. } = self.slot(target) {
                let what = format!(
                    "{} is interned, so {} cannot change it",
                    self.describe(target),
                    note.op()
                );
                let help = "ask for the `decorated` type or constant, or for a `distinct_struct`";
                self.report(
                    self.diagnostic(crate::Problem::Misuse, function, what).with_help(help),
                );
            }
        }
    }

    fn set_linkage(&mut self, id: u32, linkage: LinkageType) {
        let is_linkable = match self.slot(id) {
            Slot::Function(_) | Slot::Declared { ty: 1.. } => true,
            _ => matches!(
                self.definition(id).op(),
                Op::Variable | Op::UntypedVariableKHR | Op::DecorationGroup
            ),
        };
        let fault = match self.linkages.insert(id, linkage) {
            _ if !is_linkable => "is no function or global variable, and cannot be linked",
            Some(_) => "is already imported or exported",
            None => return,
        };
        self.misuse(self.slot(id).owner(), format!("{} {fault}", self.describe(id)));
    }
}

pub(super) fn mode_opcode(mode: ExecutionMode) -> Op {
    if first_operand(mode) == Some(Kind::IdRef) { Op::ExecutionModeId } else { Op::ExecutionMode }
}

/// The kind of an enumerant's first operand, which decides the opcode that carries it.
pub(super) fn first_operand<E: Enumerant>(enumerant: E) -> Option<Kind> {
    Some(E::KIND.enumerant(enumerant.number())?.operands().first()?.kind)
}

/// The ids that an instruction decorates.
pub(super) fn decorated_ids(inst: Inst<'_>) -> impl Iterator<Item = u32> {
    let (targets, step) = match inst.op() {
        Op::DecorationGroup => (&[][..], 1),
        op if let Some(using) = view::GroupDecorate::of(inst) => {
            (using.targets, if op == Op::GroupDecorate { 1 } else { 2 })
        }
        op if op.item().is_some_and(|item| item.class() == Class::Annotation) => {
            (inst.inputs(), usize::MAX)
        }
        _ => (&[][..], 1),
    };
    targets.iter().copied().step_by(step)
}
