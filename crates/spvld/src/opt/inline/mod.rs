//! Copies callees into their callers. It simplifies nothing: the rebuild that follows does.

mod callees;
mod scopes;
mod single_exit;

use spvld_grammar::{Id, Op, debug_info};

pub(crate) use self::callees::{Body, Callees, has_control, is_singular, may_be_replaced};
use self::scopes::CallSite;
use super::Facts;
use crate::{
    graph::{Graph, NodeId},
    ir::{BlockId, Case, Construct, Exit, Form, Function, Local, LocationId, NotesId, Run, Unfit},
};

/// Where a call stands, for choosing whether to inline it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surroundings {
    /// How many constructs are around it.
    pub depth: u32,
    pub is_in_continue: bool,
}

struct Inliner<'a> {
    graph: &'a mut Graph,
    facts: &'a mut Facts,
    callees: &'a mut Callees,
    out: Function,
    current: BlockId,
    /// The functions that have come in, and that later phases must know of.
    inlined: Vec<NodeId>,
}

/// One function that is being copied.
struct Frame<'a> {
    source: &'a Function,
    values: Vec<Id>,
    /// By block, the first and the last of those that it has become.
    starts: Vec<BlockId>,
    ends: Vec<BlockId>,
    /// The outermost function has none.
    site: Option<CallSite>,
}

/// `caller` with the calls inlined that `callees` allows.
pub(crate) fn inline_calls(
    graph: &mut Graph,
    facts: &mut Facts,
    callees: &mut Callees,
    caller: &Function,
) -> Result<Body, Unfit> {
    let mut out = Function::with_capacity(2 * caller.bound(), 2 * caller.order.len());
    let current = out.add_block();
    out.order.push(current);
    let mut inliner = Inliner { graph, facts, callees, out, current, inlined: Vec::new() };
    let mut frame = Frame::new(caller, None);
    frame.values[0] = Id::OWN;
    for local in &caller.parameters {
        let id = inliner.out.add(caller[local.id].form, &[], current, LocationId::NONE);
        inliner.out.parameters.push(Local { id, ..*local });
        frame.values[local.id.number() as usize] = id;
    }
    inliner.copy(&mut frame, Surroundings::default())?;
    let Inliner { mut out, mut inlined, .. } = inliner;
    inlined.sort_unstable();
    inlined.dedup();
    out.nest().map(|()| Body { function: out, inlined })
}

impl<'a> Frame<'a> {
    fn new(source: &'a Function, site: Option<CallSite>) -> Self {
        let starts = vec![BlockId::NONE; source.blocks.len()];
        Self {
            source,
            values: vec![Id::default(); source.bound()],
            ends: starts.clone(),
            starts,
            site,
        }
    }

    #[inline]
    fn value(&self, id: Id) -> Result<Id, Unfit> {
        match id.is_local() {
            true => Some(self.values[id.number() as usize]).filter(|own| own.0 != 0).ok_or(Unfit),
            false => Ok(id),
        }
    }

    #[inline]
    fn operands(&self, id: Id, out: &mut Vec<u32>) -> Result<(), Unfit> {
        let ids = self.source[id].form.ids;
        out.clear();
        for (index, &word) in self.source.operands(id).iter().enumerate() {
            out.push(if ids.has(index) { self.value(Id(word))?.0 } else { word });
        }
        Ok(())
    }
}

impl Inliner<'_> {
    #[inline]
    fn location(&mut self, frame: &mut Frame<'_>, own: LocationId) -> LocationId {
        let Some(site) = &mut frame.site else { return own };
        site.map(self.graph, &mut self.facts.tables.locations, own)
    }

    /// Goes on in the current block, and gives what an inlined function returns.
    fn copy(&mut self, frame: &mut Frame<'_>, around: Surroundings) -> Result<Option<Id>, Unfit> {
        let (source, mut operands, mut result) = (frame.source, Vec::new(), None);
        frame.starts[source.order[0].index()] = self.current;
        source.order[1..]
            .iter()
            .for_each(|block| frame.starts[block.index()] = self.out.add_block());
        self.copy_variables(frame)?;
        let mut depths = vec![around.depth; source.blocks.len()];
        for (position, &block) in source.order.iter().enumerate() {
            let own = &source[block];
            if position != 0 {
                self.current = frame.starts[block.index()];
                self.out.order.push(self.current);
            }
            depths[block.index()] =
                depths[own.place.parent.index()] + u32::from(own.place.parent != BlockId::NONE);
            let here = Surroundings {
                depth: depths[block.index()],
                is_in_continue: around.is_in_continue || own.place.is_in_continue,
            };
            for id in source.iter(own.phis) {
                let location = self.location(frame, source[id].location);
                frame.values[id.number() as usize] =
                    self.out.append(source[id].form, &[], self.current, location);
            }
            for id in source.iter(own.code) {
                if frame.site.is_some() && self.defines_function(source, id) {
                    continue;
                }
                frame.operands(id, &mut operands)?;
                let (form, location) = (source[id].form, self.location(frame, source[id].location));
                let inlined = if form.op == Op::FunctionCall {
                    self.call(form, &operands, location, here)?
                } else {
                    None
                };
                frame.values[id.number() as usize] = inlined
                    .unwrap_or_else(|| self.out.append(form, &operands, self.current, location));
            }
            frame.ends[block.index()] = self.current;
            match own.exit {
                Exit::Leave(id) if frame.site.is_some() && position + 1 == source.order.len() => {
                    result =
                        source.inputs(id).next().map(|value| frame.value(value)).transpose()?;
                }
                _ => self.copy_exit(frame, block)?,
            }
        }
        for &block in &source.order[1..] {
            let preds = source.preds(block).iter().map(|pred| frame.ends[pred.index()]);
            self.out[frame.starts[block.index()]].preds = Run::of(&mut self.out.edges, preds);
            for id in source.iter(source[block].phis) {
                frame.operands(id, &mut operands)?;
                self.out.set_operands(frame.value(id)?, &operands);
            }
        }
        Ok(result)
    }

    /// `DebugFunctionDefinition` is about a function that is no longer there.
    #[inline]
    fn defines_function(&self, source: &Function, id: Id) -> bool {
        matches!((source[id].form.op, source.operands(id)), (Op::ExtInst, &[set, debug_info::FUNCTION_DEFINITION, ..])
            if self.graph.is_debug_info(self.graph.resolve(Id(set))))
    }

    fn copy_variables(&mut self, frame: &mut Frame<'_>) -> Result<(), Unfit> {
        let mut operands = Vec::new();
        for local in &frame.source.variables {
            frame.operands(local.id, &mut operands)?;
            let form = frame.source[local.id].form;
            // An initializer holds for each call anew.
            let initializer = match (form.op, &frame.site, operands.len()) {
                (Op::Variable, Some(_), 2) | (Op::UntypedVariableKHR, Some(_), 3) => operands.pop(),
                _ => None,
            };
            let id = self.out.add(form, &operands, self.current, LocationId::NONE);
            self.out.variables.push(Local { id, ..*local });
            frame.values[local.id.number() as usize] = id;
            if let Some(value) = initializer {
                let location = self.location(frame, LocationId::NONE);
                self.out.append(Form::statement(Op::Store), &[id.0, value], self.current, location);
            }
        }
        Ok(())
    }

    fn copy_exit(&mut self, frame: &mut Frame<'_>, block: BlockId) -> Result<(), Unfit> {
        let (source, own) = (frame.source, frame.source[block]);
        let location = self.location(frame, own.exit_location);
        let start = |block: BlockId| frame.starts[block.index()];
        let exit = match own.exit {
            Exit::Jump(target) => Exit::Jump(start(target)),
            Exit::Branch { condition, if_true, if_false } => Exit::Branch {
                condition: frame.value(condition)?,
                if_true: start(if_true),
                if_false: start(if_false),
            },
            Exit::Switch { selector, default, cases } => {
                let cases = source.cases[cases.range()]
                    .iter()
                    .map(|case| Case { target: start(case.target), ..*case });
                let cases = Run::of(&mut self.out.cases, cases);
                Exit::Switch { selector: frame.value(selector)?, default: start(default), cases }
            }
            Exit::Leave(id) => {
                let mut operands = Vec::new();
                frame.operands(id, &mut operands)?;
                Exit::Leave(self.out.add(source[id].form, &operands, self.current, location))
            }
            Exit::Placeholder => Exit::Placeholder,
        };
        let construct = match own.construct {
            Construct::None => Construct::None,
            Construct::Selection { merge, control } => {
                Construct::Selection { merge: start(merge), control }
            }
            Construct::Loop { merge, continue_target, control } => {
                let control =
                    Run::of(&mut self.out.words, source.words[control.range()].iter().copied());
                Construct::Loop {
                    merge: start(merge),
                    continue_target: start(continue_target),
                    control,
                }
            }
        };
        let copy = &mut self.out[self.current];
        (copy.exit, copy.construct, copy.exit_location) = (exit, construct, location);
        Ok(())
    }

    /// The value of the call, if it was inlined.
    fn call(
        &mut self,
        form: Form,
        operands: &[u32],
        location: LocationId,
        here: Surroundings,
    ) -> Result<Option<Id>, Unfit> {
        let Some((&target, arguments)) =
            operands.split_first().filter(|(own, _)| !Id(**own).is_local())
        else {
            return Ok(None);
        };
        if self.facts.tables.notes.meaning(form.notes).is_special {
            return Ok(None);
        }
        let Some(callee) = self.callees.take(self.graph, self.facts, NodeId(target), here) else {
            return Ok(None);
        };
        let source = &callee.body.function;
        if source.parameters.len() != arguments.len() {
            return Ok(None);
        }
        let mut frame = Frame::new(source, Some(CallSite::new(location)));
        for (local, &argument) in source.parameters.iter().zip(arguments) {
            frame.values[local.id.number() as usize] =
                self.noted(Id(argument), source[local.id].form.notes, location);
        }
        self.inlined.push(NodeId(target));
        self.inlined.extend(&callee.body.inlined);
        Ok(Some(match self.copy(&mut frame, here)? {
            Some(result) => self.noted(result, form.notes, location),
            // No instruction can use it.
            None => form.ty.into(),
        }))
    }

    /// `value` as it comes through a parameter or a result that has `notes`.
    fn noted(&mut self, value: Id, notes: NotesId, location: LocationId) -> Id {
        let meaning = self.facts.tables.notes.meaning(notes);
        if !meaning.is_non_uniform() {
            return value;
        }
        let form = Form::pure(Op::CopyObject, self.out.type_of(self.graph, value));
        self.out.append(
            Form { notes: meaning.of_value, ..form },
            &[value.0],
            self.current,
            location,
        )
    }
}
