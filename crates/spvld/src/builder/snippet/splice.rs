//! Writes a snippet's instructions with the builder's ids.
//!
//! An id may be used before it is defined, so every result gets its id first: the globals, which
//! are interned on the way where they can be, and then what is in functions.

use foldhash::HashSet;
use spvld_asm::{Snippet, SnippetInstruction};
use spvld_grammar::{Category, Inst, Kind, Op, view};

use super::placing::{defines_global, is_marker, place_of};
use crate::builder::{
    Body, Builder, Id,
    notes::decorated_ids,
    place::{Place, declares_type},
    slots::{FunctionIndex, Slot},
    writer::Writer,
};

struct Splicer<'a> {
    builder: &'a mut Builder,
    snippet: &'a Snippet<'a>,
    /// The builder's id for each of the snippet's.
    ids: Vec<Option<u32>>,
    /// The function whose body the snippet is in.
    outer: FunctionIndex,
    /// The function that the snippet itself is defining, and how many parameters it has so far.
    inner: Option<(FunctionIndex, usize)>,
    /// The results in blocks that have their ids and are not written yet.
    unwritten: HashSet<u32>,
}

/// An instruction that is still to be written.
struct Step<'a> {
    source: &'a SnippetInstruction,
    place: Place,
    is_marker: bool,
    function: FunctionIndex,
}

/// `ids` has those that are bound, and comes back complete.
pub(super) fn splice(
    builder: &mut Builder,
    outer: FunctionIndex,
    snippet: &Snippet<'_>,
    ids: Vec<Option<u32>>,
) -> Vec<Option<u32>> {
    let mut splicer =
        Splicer { builder, snippet, ids, outer, inner: None, unwritten: HashSet::default() };
    let mut steps = splicer.number_globals();
    for step in &mut steps {
        splicer.at_line(step.source, |splicer| splicer.number_local(step));
    }
    if let Some((function, _)) = splicer.inner {
        splicer.builder.misuse(function, "the assembly lacks its OpFunctionEnd");
    }
    let current = splicer.builder.function(outer).current_block;
    splicer.builder.define_next_in(outer, current);
    for step in &steps {
        splicer.at_line(step.source, |splicer| splicer.write(step));
    }
    splicer.ids
}

fn inst(source: &SnippetInstruction) -> Inst<'_> {
    Inst::read(&source.words, 0)
}

impl<'a> Splicer<'a> {
    fn id(&self, own: u32) -> u32 {
        self.ids[own as usize].unwrap_or(0)
    }

    /// Tells the line of any misuse that `work` finds.
    fn at_line(&mut self, source: &SnippetInstruction, work: impl FnOnce(&mut Self)) {
        let before = self.builder.misuses.len();
        work(self);
        for misuse in &mut self.builder.misuses[before..] {
            *misuse = misuse.clone().with_note(format!("in line {} of the assembly", source.line));
        }
    }

    fn number_globals(&mut self) -> Vec<Step<'a>> {
        let instructions = &self.snippet.instructions;
        let decorated: HashSet<u32> =
            instructions.iter().map(inst).flat_map(decorated_ids).collect();
        let (mut steps, mut is_inside) = (Vec::new(), false);
        for (at, source) in instructions.iter().enumerate() {
            let this = inst(source);
            match this.op() {
                Op::Function | Op::GraphARM => is_inside = true,
                Op::FunctionEnd | Op::GraphEndARM => is_inside = false,
                _ => {}
            }
            let step = self.step(source, is_inside);
            let place = step.place;
            let result = this.result().map(|id| id.0).filter(|_| defines_global(this, place));
            let Some(own) = result.filter(|&own| self.ids[own as usize].is_none()) else {
                steps.push(step);
                continue;
            };
            let next = instructions.get(at + 1).map(|next| Place::of(inst(next).op()));
            let is_whole = !decorated.contains(&own) && next != Some(Place::Continuation);
            if place == Place::Interned && is_whole && self.has_all_operands(source) {
                self.at_line(source, |splicer| {
                    splicer.ids[own as usize] = Some(splicer.start(&step).end_as::<Id>().number);
                });
            } else {
                // Any type but 0 marks a value. The true one may have no id yet.
                let ty = if declares_type(this.op()) { 0 } else { u32::MAX };
                self.ids[own as usize] = Some(self.builder.slots.add(Slot::Declared { ty }));
                steps.push(step);
            }
        }
        steps
    }

    fn step(&self, source: &'a SnippetInstruction, is_inside: bool) -> Step<'a> {
        let (this, function) = (inst(source), self.outer);
        let set =
            view::ExtInst::of(this).map(|inst| self.builder.definition(self.id(inst.set.0)).text());
        let place = place_of(this, set.as_deref(), is_inside || function != FunctionIndex::NONE);
        Step { source, place, is_marker: is_marker(this, set.as_deref()), function }
    }

    fn has_all_operands(&self, source: &SnippetInstruction) -> bool {
        let mut used = source.operands.iter().filter(|(kind, _)| is_use(*kind));
        used.all(|(_, at)| self.ids[source.words[at.start] as usize].is_some())
    }

    fn number_local(&mut self, step: &mut Step<'_>) {
        let this = inst(step.source);
        if let (Op::Function | Op::GraphARM, Some(result)) = (this.op(), this.result()) {
            self.begin_function(result.0);
        }
        step.function = self.inner.map_or(self.outer, |(function, _)| function);
        match (this.op(), this.result().map(|id| id.0)) {
            (Op::FunctionEnd | Op::GraphEndARM, _) => self.end_function(this.op()),
            (Op::GraphARM, _) => self.entry_block(step.function),
            (Op::Function, _) | (_, None) => {}
            _ if defines_global(this, step.place) => {}
            (op, Some(own)) => {
                let ty = this.result_type().map_or(0, |ty| self.id(ty.0));
                let id = match (op, self.ids[own as usize]) {
                    (Op::Label, Some(bound)) => bound,
                    (Op::Label, None) => self.new_block(step.function),
                    (_, Some(_)) => return self.defined_twice(own),
                    (Op::FunctionParameter, _) => self.next_parameter(ty),
                    _ => self.builder.slots.add(Slot::Local { owner: step.function, ty }),
                };
                self.ids[own as usize] = Some(id);
                match self.builder.slot(id) {
                    Slot::Block { owner, index } => self.builder.define_next_in(owner, index),
                    _ => self.unwritten.extend((step.place == Place::Code).then_some(id)),
                }
            }
        }
    }

    fn defined_twice(&mut self, own: u32) {
        let name = self.snippet.names[own as usize];
        self.builder.misuse(self.outer, format_args!("the id bound to `%{name}` is defined twice"));
    }

    fn begin_function(&mut self, own: u32) {
        if let Some((function, _)) = self.inner {
            self.builder.misuse(function, "another function starts before its OpFunctionEnd");
        }
        let declared = match self.ids[own as usize].map(|id| self.builder.slot(id)) {
            Some(Slot::Function(index)) if self.builder.function(index).blocks.is_empty() => {
                Some(index)
            }
            Some(_) => {
                self.defined_twice(own);
                None
            }
            None => None,
        };
        let name = self.snippet.names[own as usize];
        let index = declared.unwrap_or_else(|| self.builder.add_function(name));
        self.ids[own as usize] = Some(self.builder.function(index).id);
        self.inner = Some((index, 0));
    }

    fn end_function(&mut self, op: Op) {
        if self.inner.take().is_none() && op == Op::FunctionEnd {
            self.builder.misuse(self.outer, "OpFunctionEnd ends no OpFunction of the assembly");
        }
    }

    /// A function that was declared has its parameters already.
    fn next_parameter(&mut self, ty: u32) -> u32 {
        let Some((function, count)) = &mut self.inner else {
            self.builder.misuse(self.outer, "OpFunctionParameter follows no OpFunction");
            return 0;
        };
        let declared = self.builder.function(*function).parameters.get(*count).copied();
        *count += 1;
        declared.unwrap_or_else(|| self.builder.add_parameter(*function, ty))
    }

    fn entry_block(&mut self, function: FunctionIndex) {
        self.builder.function_mut(function).current_block = self.builder.add_block(function);
    }

    fn new_block(&mut self, function: FunctionIndex) -> u32 {
        let index = self.builder.add_block(function);
        self.builder.blocks[index as usize].id
    }

    fn write(&mut self, step: &Step<'_>) {
        let (this, function) = (inst(step.source), step.function);
        let has_block =
            function != FunctionIndex::NONE && self.builder.function(function).current_block != 0;
        let is_open = has_block && self.builder.current_block(function).terminator.is_empty();
        match this.op() {
            Op::Function | Op::GraphARM => self.write_head(step),
            Op::Label
                if function != FunctionIndex::NONE
                    && let Some(label) = this.result() =>
            {
                let block = self.builder.handle(self.id(label.0));
                Body { builder: self.builder, index: function }.select_block(block);
            }
            Op::FunctionParameter | Op::FunctionEnd | Op::TypeForwardPointer => {}
            _ if step.is_marker && !is_open => {}
            op if !has_block && (step.place.is_in_block() || op == Op::Label) => {
                self.builder.misuse(function, format_args!("{op} is outside any block"));
            }
            _ => {
                let global =
                    this.result().map(|id| id.0).filter(|_| defines_global(this, step.place));
                if global.is_none_or(|own| self.builder.check_undefined(self.id(own))) {
                    self.check_order(step);
                    self.start(step).end();
                }
            }
        }
    }

    /// Only assembly can use a value before its definition in the same block.
    fn check_order(&mut self, step: &Step<'_>) {
        let function = self.builder.function(step.function);
        let uses = step.source.operands.iter().filter(|(kind, _)| is_use(*kind));
        let is_early = |id: &u32| {
            let home = || function.definitions.block_of(*id).or(function.blocks.first().copied());
            step.place == Place::Code
                && self.unwritten.contains(id)
                && home() == Some(function.current_block)
        };
        if let Some(id) = uses.map(|(_, at)| self.id(step.source.words[at.start])).find(is_early) {
            let (subject, value) = (function.id, self.builder.describe(id));
            self.builder.faults.add(subject, format_args!("{value} is used before its definition"));
        }
        self.unwritten.remove(&inst(step.source).result().map_or(0, |own| self.id(own.0)));
    }

    fn write_head(&mut self, step: &Step<'_>) {
        let mut head = self.start(step).into_words();
        head[2] = self.builder.function(step.function).id;
        let declared = std::mem::replace(&mut self.builder.function_mut(step.function).head, head);
        let head = &self.builder.function(step.function).head;
        if !declared.is_empty() && declared.get(4) != head.get(4) {
            self.builder.misuse(step.function, "the assembly gives it another type than it has");
        }
    }

    fn start(&mut self, step: &Step<'_>) -> Writer<'_> {
        let Self { builder, ids, .. } = self;
        let id = |own: u32| ids[own as usize].unwrap_or(0);
        let mut writer = builder.start_in(step.function, inst(step.source).op(), step.place);
        for (kind, at) in &step.source.operands {
            let words = &step.source.words[at.clone()];
            writer = match (*kind, kind.category()) {
                (Kind::IdResult, _) => writer.reserved_result(id(words[0])),
                (_, Category::Id) => writer.numbered(id(words[0])),
                (_, Category::Enum | Category::Mask) => {
                    writer.enumerants(*kind, words[0]);
                    writer
                }
                _ => writer.put(words),
            };
        }
        writer
    }
}

fn is_use(kind: Kind) -> bool {
    kind.category() == Category::Id && kind != Kind::IdResult
}
