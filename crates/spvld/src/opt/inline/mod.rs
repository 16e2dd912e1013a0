//! Copies callees into their callers. It simplifies nothing: the `simplify` pass that follows does.

mod callees;
mod scopes;
mod single_exit;

use spvld_grammar::{Id, Op, debug_info};

pub(crate) use self::callees::{Body, Callees, has_control, is_singular, may_be_replaced};
use self::scopes::CallSite;
use super::Facts;
use crate::{
    graph::{Graph, NodeId},
    ir::{BlockId, Cloner, Form, Function, Local, LocationId, NotesId, Terminator, Unfit, View},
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
    cloner: Cloner<'a>,
    /// The outermost function has none.
    site: Option<CallSite>,
}

/// `caller` with the calls inlined that `callees` allows.
pub(crate) fn run(
    graph: &mut Graph,
    facts: &mut Facts,
    callees: &mut Callees,
    caller: &Function,
) -> Result<Body, Unfit> {
    callees.start_function();
    let mut out = Function::with_capacity(2 * caller.bound(), 2 * caller.order.len());
    let current = out.add_block();
    out.order.push(current);
    let mut inliner = Inliner { graph, facts, callees, out, current, inlined: Vec::new() };
    let mut cloner = Cloner::new(caller);
    cloner.set_value(Id::OWN, Id::OWN);
    for local in &caller.parameters {
        let id = inliner.out.add(caller[local.id].form, &[], current, LocationId::NONE);
        inliner.out.parameters.push(Local { id, ..*local });
        cloner.set_value(local.id, id);
    }
    inliner.copy(&mut Frame { cloner, site: None }, Surroundings::default())?;
    let Inliner { mut out, mut inlined, .. } = inliner;
    inlined.sort_unstable();
    inlined.dedup();
    out.nest()?;
    facts.verify_after("inline", graph, &out);
    Ok(Body { function: out, inlined })
}

impl Inliner<'_> {
    #[inline]
    fn location(&mut self, frame: &mut Frame<'_>, own: LocationId) -> LocationId {
        let Some(site) = &mut frame.site else { return own };
        site.map(self.graph, &mut self.facts.tables.locations, own)
    }

    /// Goes on in the current block, and gives what an inlined function returns.
    fn copy(&mut self, frame: &mut Frame<'_>, around: Surroundings) -> Result<Option<Id>, Unfit> {
        let (source, mut operands, mut result) = (frame.cloner.source, Vec::new(), None);
        frame.cloner.set_start(source.order[0], self.current);
        source.order[1..].iter().for_each(|&own| frame.cloner.set_start(own, self.out.add_block()));
        self.copy_variables(frame)?;
        for (position, &block) in source.order.iter().enumerate() {
            let own = &source[block];
            if position != 0 {
                self.current = frame.cloner.start(block);
                self.out.order.push(self.current);
            }
            let here = Surroundings {
                depth: around.depth + own.nesting.depth,
                is_in_continue: around.is_in_continue || own.nesting.is_in_continue,
            };
            for id in source.iter(own.phis) {
                let location = self.location(frame, source[id].location);
                frame
                    .cloner
                    .set_value(id, self.out.append(source[id].form, &[], self.current, location));
            }
            for id in source.iter(own.code) {
                if frame.site.is_some() && self.defines_function(source, id) {
                    continue;
                }
                frame.cloner.operands(id, &mut operands)?;
                let (form, location) = (source[id].form, self.location(frame, source[id].location));
                let inlined = match View::of(form.op, &operands) {
                    View::Call { callee, arguments } if !callee.is_local() => {
                        self.call(form, NodeId(callee.0), arguments, location, here)?
                    }
                    _ => None,
                };
                let copy = inlined
                    .unwrap_or_else(|| self.out.append(form, &operands, self.current, location));
                frame.cloner.set_value(id, copy);
            }
            frame.cloner.set_end(block, self.current);
            match own.terminator {
                Terminator::Leave(id)
                    if frame.site.is_some() && position + 1 == source.order.len() =>
                {
                    result =
                        source.inputs(id).next().map(|own| frame.cloner.value(own)).transpose()?;
                }
                _ => {
                    let location = self.location(frame, own.terminator_location);
                    frame.cloner.copy_terminator(block, &mut self.out, location)?;
                }
            }
        }
        source.order[1..]
            .iter()
            .try_for_each(|&block| frame.cloner.connect(block, &mut self.out))?;
        Ok(result)
    }

    /// `DebugFunctionDefinition` is about a function that is no longer there.
    #[inline]
    fn defines_function(&self, source: &Function, id: Id) -> bool {
        matches!(source.view(id), View::Extended { set, number: debug_info::FUNCTION_DEFINITION, .. }
            if self.graph.is_debug_info(self.graph.resolve(set)))
    }

    fn copy_variables(&mut self, frame: &mut Frame<'_>) -> Result<(), Unfit> {
        let (source, mut operands) = (frame.cloner.source, Vec::new());
        for local in &source.variables {
            frame.cloner.operands(local.id, &mut operands)?;
            let form = source[local.id].form;
            // An initializer holds for each call anew.
            let initializer = match (form.op, &frame.site, operands.len()) {
                _ if self.facts.tables.notes.meaning(form.notes).is_non_writable => None,
                (Op::Variable, Some(_), 2) | (Op::UntypedVariableKHR, Some(_), 3) => operands.pop(),
                _ => None,
            };
            let id = self.out.add(form, &operands, self.current, LocationId::NONE);
            self.out.variables.push(Local { id, ..*local });
            frame.cloner.set_value(local.id, id);
            if let Some(value) = initializer {
                let location = self.location(frame, LocationId::NONE);
                self.out.append(Form::statement(Op::Store), &[id.0, value], self.current, location);
            }
        }
        Ok(())
    }

    /// The value of the call, if it was inlined.
    fn call(
        &mut self,
        form: Form,
        target: NodeId,
        arguments: &[u32],
        location: LocationId,
        here: Surroundings,
    ) -> Result<Option<Id>, Unfit> {
        if self.facts.tables.notes.meaning(form.notes).is_special {
            return Ok(None);
        }
        let Some(callee) = self.callees.take(self.graph, self.facts, target, here) else {
            return Ok(None);
        };
        let source = &callee.body.function;
        if source.parameters.len() != arguments.len() {
            return Ok(None);
        }
        let mut frame = Frame { cloner: Cloner::new(source), site: Some(CallSite::new(location)) };
        for (local, &argument) in source.parameters.iter().zip(arguments) {
            let value = self.noted(Id(argument), source[local.id].form.notes, location);
            frame.cloner.set_value(local.id, value);
        }
        self.inlined.push(target);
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
        let form = Form::pure(Op::CopyObject, self.out.type_of(self.graph, value));
        // A variable is the same in every invocation, and a call that stays could not take a copy of it.
        let is_variable = !value.is_local() || self.out[value].form.op == Op::Variable;
        if !meaning.is_non_uniform() || is_variable {
            return value;
        }
        self.out.append(
            Form { notes: meaning.of_value, ..form },
            &[value.0],
            self.current,
            location,
        )
    }
}
