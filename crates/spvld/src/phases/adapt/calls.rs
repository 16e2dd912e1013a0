//! Rewrites the calls to a function whose declaration has another type than its definition.
//!
//! Arguments are converted at the call. Any other use of the declaration, such as taking its
//! address, gets a thunk of the declared type.

use foldhash::HashMap;
use spvld_grammar::{Id, Op, enums::StorageClass, view};

use crate::{
    Diagnostic, Problem,
    analysis::signature::passed_value,
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Draft, Graph, Instruction, NodeId},
    job::Job,
    rewrite::convert::Converter,
};

pub(super) fn bridge(
    graph: &mut Graph,
    bindings: &[(NodeId, NodeId)],
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let definitions: HashMap<NodeId, NodeId> = bindings.iter().copied().collect();
    let mut converter = Converter::new(job);
    let mut rewrite = |graph: &mut Graph, caller: NodeId| {
        let mut body = graph.draft(caller);
        let code = std::mem::take(&mut body.code);
        let converter = &mut converter;
        let (variables, loaded_from) = (Vec::new(), HashMap::default());
        let mut rewriter = Rewriter { graph, job, converter, body, variables, loaded_from };
        for inst in code {
            let call = view::FunctionCall::of(inst.inst());
            match call.and_then(|call| {
                Some((call, *definitions.get(&rewriter.graph.named_by(call.callee))?))
            }) {
                Some((call, definition)) => rewriter.call(inst.clone(), call, definition)?,
                None => rewriter.keep(inst),
            }
        }
        let Rewriter { mut body, variables, .. } = rewriter;
        body.declare(variables);
        graph.replace(caller, &body);
        Fatal::Ok(())
    };
    let mut attempt = |graph: &mut Graph, caller: NodeId| match rewrite(graph, caller) {
        Err(error) if error.problem() != Problem::Limit => {
            let error = error.with_note(format!("in a call from {}", job.place(graph, caller)));
            log.report(error.in_file(&job.file(graph, caller)));
            Ok(false)
        }
        outcome => outcome.map(|()| true),
    };
    let mut are_all_bridged = true;
    for caller in graph.functions_using(|used| definitions.contains_key(&used)) {
        are_all_bridged &= attempt(graph, caller)?;
    }
    let users =
        graph.ids().filter(|&node| graph.kind(node) != AtomKind::DebugInfo && are_all_bridged);
    let still_used =
        users.flat_map(|node| graph.code_uses(node)).filter(|used| definitions.contains_key(used));
    for reference in graph.in_input_order(still_used.copied()) {
        if graph.is_canon(reference) {
            let (thunk, _) = graph.forwarder(graph.type_of(reference), reference);
            let thunk = graph.add(AtomKind::Function, graph.unit(reference), &thunk);
            attempt(graph, thunk)?;
            graph.forward(reference, thunk);
        }
    }
    // What is left of them is dead, unless it is an import that was to stay.
    bindings.iter().for_each(|&(reference, definition)| {
        if graph.is_canon(reference) && are_all_bridged {
            graph.forward(reference, definition);
        }
    });
    Ok(())
}

struct Rewriter<'a> {
    graph: &'a Graph,
    job: Job<'a>,
    converter: &'a mut Converter,
    body: Draft,
    /// Temporaries, for the first block.
    variables: Vec<Instruction>,
    /// For each value so far that was loaded straight from a global, that global.
    loaded_from: HashMap<Id, NodeId>,
}

/// A temporary that the callee may have written, and the caller's pointer that it stands for.
struct CopyBack {
    temporary: (Id, NodeId),
    pointer: (Id, NodeId),
}

impl Rewriter<'_> {
    fn keep(&mut self, inst: Instruction) {
        if let Some(load) = view::Load::of(inst.inst()).filter(|load| !load.pointer.is_local()) {
            self.loaded_from.insert(load.result, self.graph.resolve(load.pointer));
        }
        self.body.code.push(inst);
    }

    fn call(
        &mut self,
        mut call: Instruction,
        original: view::FunctionCall<'_>,
        definition: NodeId,
    ) -> Fatal<()> {
        let reference = self.graph.named_by(original.callee);
        let [declared, defined] =
            [reference, definition].map(|node| self.graph.members(self.graph.type_of(node)));
        let mut copies = Vec::new();
        let types = declared.iter().zip(&defined).skip(1);
        for (index, (argument, (&from, &to))) in original.arguments.iter().zip(types).enumerate() {
            let argument = self.argument(argument, from, to, &mut copies)?;
            call.set(view::FunctionCall::arguments.nth(index), argument);
        }
        call.set(view::FunctionCall::callee, definition);
        let results =
            declared.first().zip(defined.first()).filter(|(declared, defined)| declared != defined);
        if let Some((&declared, &defined)) = results {
            let returned = self.body.fresh_id();
            call.set(view::FunctionCall::result_type, defined);
            call.set(view::FunctionCall::result, returned);
            self.body.code.push(call);
            self.convert(returned, defined, declared)?;
            self.body.rename_last_result(original.result);
        } else {
            self.body.code.push(call);
        }
        for CopyBack { temporary, pointer } in copies {
            let value = self.body.compute(Op::Load, temporary.1, [temporary.0]);
            let value = self.convert(value, temporary.1, pointer.1)?;
            self.body.code.push(Instruction::new(Op::Store).id(pointer.0).id(value));
        }
        Ok(())
    }

    fn convert(&mut self, value: Id, from: NodeId, to: NodeId) -> Fatal<Id> {
        self.converter.convert(self.graph, &mut self.body, value, from, to)
    }

    fn argument(
        &mut self,
        argument: Id,
        from: NodeId,
        to: NodeId,
        copies: &mut Vec<CopyBack>,
    ) -> Fatal<Id> {
        if from == to || self.job.target.is_physical() {
            return self.convert(argument, from, to);
        }
        let (given, taken) = (passed_value(self.graph, from), passed_value(self.graph, to));
        if self.graph.pointer_class(to) == Some(StorageClass::UniformConstant) {
            return self.handle_behind(argument, to);
        }
        let is_other_pointer = |ty, value: Option<NodeId>| {
            let class = self.graph.pointer_class(ty);
            value.is_none()
                && class.is_some_and(|class| class != StorageClass::PhysicalStorageBuffer)
        };
        if is_other_pointer(from, given) || is_other_pointer(to, taken) {
            return Err(self.cannot_pass(from, to));
        }
        let value =
            given.map_or(argument, |pointee| self.body.compute(Op::Load, pointee, [argument]));
        let value = self.convert(value, given.unwrap_or(from), taken.unwrap_or(to))?;
        let Some(taken) = taken else { return Ok(value) };
        let temporary = self.body.fresh_id();
        let variable = Instruction::new(Op::Variable).id(to).id(temporary);
        self.variables.push(variable.literal(StorageClass::Function.0));
        self.body.code.push(Instruction::new(Op::Store).id(temporary).id(value));
        if let Some(given) =
            given.filter(|_| self.graph.pointer_class(from) == Some(StorageClass::Function))
        {
            copies.push(CopyBack { temporary: (temporary, taken), pointer: (argument, given) });
        }
        Ok(temporary)
    }

    /// The variable that an image or sampler was loaded from, for a callee that takes it so.
    fn handle_behind(&self, value: Id, pointer: NodeId) -> Fatal<Id> {
        let variable =
            self.loaded_from.get(&value).filter(|&&node| self.graph.type_of(node) == pointer);
        let pointee = self.graph.pointee(pointer).unwrap_or_default();
        variable.map(|&node| node.into()).ok_or_else(|| self.cannot_pass(pointee, pointer))
    }

    fn cannot_pass(&self, from: NodeId, to: NodeId) -> Diagnostic {
        let (from, to) = (self.graph.type_text(from), self.graph.type_text(to));
        let message =
            format!("an argument of type {from} cannot be passed as the definition's {to}");
        Diagnostic::error(Problem::TypeMismatch, message)
    }
}
