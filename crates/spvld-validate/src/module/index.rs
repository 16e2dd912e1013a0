//! The first walk: checks the header and the order of a module's parts, and finds every definition.

use spvld_grammar::{
    ExtSet, HEADER_WORDS, Inst, MAGIC, Op, Shape, Version,
    enums::{AddressingModel, Capability, MemoryModel},
    string,
};

use super::{
    Block, Def, IdMap, Import, Module, Observer,
    decorations::Notes,
    features::Features,
    sections::{self, Section},
    types::Type,
};
use crate::{
    Error, Options,
    error::{Verdict, located},
};

/// The code of the error that ends the first walk at an opcode that the grammar lacks.
const UNKNOWN_OPCODE: &str = "unknown-opcode";

impl<'a> Module<'a> {
    /// Fills the tables. It gives none if the options pass the module unread.
    pub fn read(
        words: &'a [u32],
        options: &'a Options,
        observer: &mut impl Observer,
    ) -> Verdict<Option<Self>> {
        let mut module = Self::empty(words, options, read_header(words, options)?);
        match module.read_instructions(observer) {
            Err(error) if options.allow_unknown && error.code() == UNKNOWN_OPCODE => Ok(None),
            verdict => verdict.map(|()| Some(module)),
        }
    }

    fn empty(words: &'a [u32], options: &'a Options, version: Version) -> Self {
        /// Room for a usual shader, which then needs no second allocation.
        fn table<T>(first: T) -> Vec<T> {
            let mut rows = Vec::with_capacity(128);
            rows.push(first);
            rows
        }
        Self {
            words,
            options,
            version,
            last_id: words[3].saturating_sub(1),
            features: Features::new(),
            addressing: AddressingModel::Logical,
            memory_model: MemoryModel::Simple,
            is_vulkan: options.environment.is_vulkan(),
            is_shader: false,
            defs: IdMap::new(words[3], words.len()),
            types: table(Type::NONE),
            blocks: table(Block::default()),
            functions: Vec::new(),
            calls: Vec::new(),
            imports: Vec::new(),
            entries: Vec::new(),
            modes: Vec::new(),
            variables: Vec::with_capacity(64),
            workgroup_size: None,
            globals_end: 0,
            notes: table(Notes::default()),
            note_rows: IdMap::new(words[3], words.len()),
        }
    }

    fn read_instructions(&mut self, observer: &mut impl Observer) -> Verdict {
        let (mut at, mut section) = (HEADER_WORDS, Section::Capabilities);
        let (mut annotations, mut has_memory_model) = (0..0, false);
        while at < self.words.len() {
            let inst = self.next_instruction(at)?;
            let op = inst.op();
            // These come in long runs, and define nothing.
            if matches!(
                (op, section),
                (Op::Name | Op::MemberName, Section::Names)
                    | (Op::Decorate | Op::MemberDecorate, Section::Annotations)
            ) {
                at = inst.end();
                annotations.end = if section == Section::Annotations { at } else { 0 };
                continue;
            }
            let own = Section::of(op);
            if op == Op::Function {
                located(at, || check_order(op, Section::Functions, section, has_memory_model))?;
                if section < Section::Functions {
                    self.gather_decorations(std::mem::take(&mut annotations))?;
                }
                section = Section::Functions;
                at = self.read_function(inst, observer)?;
                continue;
            }
            located(at, || {
                if !self.may_stand_later(inst, section) {
                    ensure!(
                        own != Section::Functions,
                        "outside-function",
                        "{op} must be in a function"
                    );
                    check_order(op, own, section, has_memory_model)?;
                    section = own;
                }
                self.read_global(inst)
            })?;
            if section < Section::Functions {
                self.globals_end = inst.end();
            }
            has_memory_model |= op == Op::MemoryModel;
            if section == Section::Annotations {
                annotations =
                    if annotations.is_empty() { at } else { annotations.start }..inst.end();
            }
            at = inst.end();
        }
        ensure!(has_memory_model, "memory-model-count", "a module must have an OpMemoryModel");
        if self.functions.is_empty() {
            self.gather_decorations(annotations)?;
        }
        self.gather_entries()?;
        self.follow_calls();
        Ok(())
    }

    fn may_stand_later(&self, inst: Inst<'_>, section: Section) -> bool {
        match inst.op() {
            Op::Line | Op::NoLine => section >= Section::Functions,

            Op::ExtInst | Op::ExtInstWithForwardRefsKHR if self.is_non_semantic(inst) => {
                section >= Section::Functions
            }
            Op::ExtInst | Op::CompositeExtract => section == Section::Graphs,
            _ => false,
        }
    }

    #[inline(always)]
    pub(super) fn next_instruction(&self, at: usize) -> Verdict<Inst<'a>> {
        let rest = self.words.get(at..).unwrap_or_default();
        let first = rest.first().copied().unwrap_or(0);
        let length = (first >> 16) as usize;
        // An unknown opcode has 0 for its shortest length, which wraps around here.
        if length > rest.len() || length <= Shape::of(Op(first as u16)).shortest().wrapping_sub(1) {
            return Err(self.refusal(at));
        }
        Ok(Inst { words: &rest[..length], at })
    }

    #[cold]
    fn refusal(&self, at: usize) -> Error {
        let inst = Inst::read(self.words, at);
        let (op, shape) = (inst.op(), Shape::of(inst.op()));
        let (code, message) = match () {
            () if at >= self.words.len() => {
                return Error::new(
                    "function-end",
                    0,
                    format_args!("the last function must end with OpFunctionEnd"),
                );
            }
            () if inst.words.is_empty() => (
                "word-count",
                "an instruction must have a length, and end within the module".into(),
            ),
            () if !shape.is_known() => (UNKNOWN_OPCODE, format!("{op} is not in the grammar")),
            () => ("operand-count", format!("{op} must have at least {} words", shape.shortest())),
        };
        Error::new(code, 0, format_args!("{message}")).at(at)
    }

    fn read_global(&mut self, inst: Inst<'a>) -> Verdict {
        let (op, mut row, mut flags) = (inst.op(), 0, 0);
        match op {
            Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate => return Ok(()),
            Op::Capability | Op::ConditionalCapabilityINTEL => {
                self.features.declare(Capability(inst.word(inst.words.len() - 1)));
                self.is_shader = self.has(Capability::Shader);
            }
            Op::Extension => self.features.add_extension(inst.text()),
            Op::ConditionalExtensionINTEL => {
                self.features.add_extension(string::decode(inst.rest(2)))
            }
            Op::ExtInstImport => {
                row = self.imports.len();
                self.imports.push(Import::named(&inst.text()));
            }
            Op::MemoryModel => {
                self.addressing = AddressingModel(inst.word(1));
                self.memory_model = MemoryModel(inst.word(2));
            }
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => self.add_entry(inst),
            Op::ExecutionMode | Op::ExecutionModeId => {
                self.modes.push((inst.word(1), inst.at as u32))
            }
            Op::TypeForwardPointer => self.defs.get_mut(inst.word(1)).flags |= Def::FORWARD_POINTER,
            Op::Variable | Op::UntypedVariableKHR => {
                flags = Def::GLOBAL_VARIABLE;
                self.variables.push(inst.word(2));
            }
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR if self.is_non_semantic(inst) => {
                flags = Def::NON_SEMANTIC;
            }
            _ if sections::is_type(op) => {
                (row, flags) = (self.types.len(), Def::TYPE);
                let ty = self.describe_type(inst)?;
                let is_forward = self.def(ty.id).is(Def::FORWARD_POINTER);
                ensure!(
                    !is_forward || ty.is_pointer(),
                    "forward-pointer",
                    "a type that is declared forward must be a pointer"
                );
                flags |= if is_forward { Def::FORWARD_POINTER } else { 0 };
                self.types.push(ty);
            }
            _ if sections::is_constant(op) => {
                let is_open = sections::is_specialisable(op);
                flags = Def::CONSTANT | if is_open { Def::SPECIALISABLE } else { 0 };
            }
            _ => {}
        }
        self.define(inst, row as u32, flags)
    }

    #[inline]
    pub(super) fn is_non_semantic(&self, extended: Inst<'_>) -> bool {
        self.import(extended.word(3)).is_some_and(|import| import.is_non_semantic)
    }

    /// Records the result of `inst`, if it has one.
    #[inline(always)]
    pub(super) fn define(&mut self, inst: Inst<'_>, row: u32, flags: u16) -> Verdict {
        match (Shape::of(inst.op()).result(), inst.words) {
            (2, &[_, ty, id, ..]) => self.define_value(inst, id, self.result_type(ty)?, row, flags),
            (1, &[_, id, ..]) => self.record(id, Def::of(inst, 0, row, flags)),
            _ => Ok(()),
        }
    }

    /// The row of the type that an instruction gives its result.
    #[inline(always)]
    pub(super) fn result_type(&self, id: u32) -> Verdict<u32> {
        let def = self.def(id);
        ensure!(
            def.is(Def::TYPE),
            "not-a-type",
            "the result type %{} must be a type that is declared before",
            { id }
        );
        Ok(def.row)
    }

    #[inline(always)]
    pub(super) fn define_value(
        &mut self,
        inst: Inst<'_>,
        id: u32,
        ty: u32,
        row: u32,
        flags: u16,
    ) -> Verdict {
        let described = &mut self.types[ty as usize];
        described.has_values = true;
        let def = Def::of(inst, ty, row, flags | described.value_flags);
        self.record(id, def)
    }

    #[inline(always)]
    fn record(&mut self, id: u32, new: Def) -> Verdict {
        ensure!(
            id.wrapping_sub(1) < self.last_id,
            "id-bound",
            "the result {} must be above 0, and below the header's bound of {}",
            { id },
            self.words[3]
        );
        let def = self.defs.get_mut(id);
        ensure!(def.at == 0, "id-redefined", "%{} must be defined only once", { id });
        // The decorations are gathered before the functions are read.
        *def = Def { flags: new.flags | def.flags & Def::WATCHED, ..new };
        Ok(())
    }
}

fn read_header(words: &[u32], options: &Options) -> Verdict<Version> {
    let &[MAGIC, version, _generator, bound, schema, ..] = words else {
        fail!("header", "a module must start with SPIR-V's magic number and four more words");
    };
    ensure!(u32::try_from(words.len()).is_ok(), "header", "a module must be smaller than 16 GiB");
    let Some(version) = Version::from_word(version) else {
        fail!(
            "version",
            "the header's version must be from 1.0 to 1.6, but its word is {version:#x}"
        );
    };
    let (environment, most) = (options.environment, options.limits.id_bound);
    ensure!(
        version <= environment.spirv,
        "version",
        "{environment} takes SPIR-V up to {}, but the module is {version}",
        environment.spirv
    );
    ensure!(bound <= most, "id-bound", "the header's bound must be at most {most}, but is {bound}");
    ensure!(schema == 0, "header", "the header's last word must be 0");
    Ok(version)
}

#[inline]
fn check_order(op: Op, own: Section, current: Section, has_memory_model: bool) -> Verdict {
    ensure!(own >= current, "section-order", "{op} must come before the section of {current:?}");
    let is_in_place = has_memory_model == (own > Section::MemoryModel);
    ensure!(
        is_in_place,
        "memory-model-count",
        "exactly one OpMemoryModel must follow the capabilities, extensions and imports"
    );
    Ok(())
}

impl Import {
    fn named(name: &str) -> Self {
        Self {
            set: ExtSet::from_name(name),
            is_non_semantic: name.starts_with("NonSemantic."),
            revision: name.rsplit('.').next().and_then(|last| last.parse().ok()),
        }
    }
}
