//! Joins LLVM's appending lists, such as the constructors of all modules, in input order.

use spvld_grammar::{Id, Op};

use crate::{
    Diagnostic, Problem,
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Draft, Graph, Instruction, NodeId, Type},
    job::Job,
    quirks::llvm::AppendingList,
};

pub(super) fn join(graph: &mut Graph, variables: &[NodeId], job: Job<'_>, log: &mut Log) {
    let mut lists: Vec<(AppendingList, Vec<NodeId>)> = Vec::new();
    for &variable in variables {
        let Some(list) = graph.linkage_name(variable).and_then(AppendingList::named) else {
            continue;
        };
        match lists.iter_mut().find(|(own, _)| *own == list) {
            Some((_, parts)) => parts.push(variable),
            None => lists.push((list, vec![variable])),
        }
    }
    for (_, parts) in lists {
        if let Err(part) = join_one(graph, &parts)
            && parts.len() > 1
        {
            let [first, other] = [parts[0], part].map(|one| job.place(graph, one));
            let error = Diagnostic::error(
                Problem::TypeMismatch,
                format!("{other} cannot be appended to {first}"),
            );
            let error = error.in_file(&job.file(graph, parts[0])).in_file(&job.file(graph, part));
            log.report(error.with_help("compile the inputs with one compiler"));
        }
    }
}

/// Makes the first hold the elements of all, or gives the one whose elements do not fit.
fn join_one(graph: &mut Graph, parts: &[NodeId]) -> Result<(), NodeId> {
    let (first, unit) = (parts[0], graph.unit(parts[0]));
    let Type::Array { element, length: Some(length) } = graph.ty(graph.data_type(first)) else {
        return Err(first);
    };
    let mut elements = Vec::new();
    for &part in parts {
        let value = graph.initializer(part).ok_or(part)?;
        let own =
            graph.constituents(value).or((graph.op(value) == Op::ConstantNull).then(Vec::new));
        for value in own.ok_or(part)? {
            elements.push(Id::from(convert(graph, value, element, true).ok_or(part)?));
        }
    }
    let length_type = graph.type_of(length);
    let high_word = (graph.width(length_type) == Some(64)).then_some(0);
    let words: Vec<u32> = [elements.len() as u32].into_iter().chain(high_word).collect();
    let length =
        graph.intern_constant(unit, Op::Constant, length_type, |inst| inst.literals(&words));
    let array =
        graph.intern_type(unit, Instruction::new(Op::TypeArray).id(Id::OWN).id(element).id(length));
    let list = Instruction::new(Op::SpecConstantComposite).id(array).id(Id::OWN).ids(elements);
    if !list.fits() {
        return Err(first);
    }
    let list = graph.intern(AtomKind::Constant, unit, &Draft::new(list));
    let pointer = graph.pointer_to(unit, graph.storage_class(first), array);
    let variable = Instruction::new(Op::Variable)
        .id(pointer)
        .id(Id::OWN)
        .literal(graph.storage_class(first).0)
        .id(list);
    graph.edit(first, |draft| draft.code = vec![variable]);
    parts.iter().for_each(|&part| graph.forward(part, first));
    Ok(())
}

/// An element as one of type `to`. It is a pointer, or a struct with pointers.
fn convert(graph: &mut Graph, value: NodeId, to: NodeId, is_element: bool) -> Option<NodeId> {
    let (from, unit) = (graph.type_of(value), graph.unit(value));
    let cast = |graph: &mut Graph, op: Op, ty, value| {
        graph.intern_constant(unit, Op::SpecConstantOp, ty, |inst| {
            inst.literal(op.0.into()).id(value)
        })
    };
    Some(match (graph.ty(from), graph.ty(to)) {
        // A composite may hold only constants, so a variable is cast even to its own type.
        _ if from == to && graph.kind(value) == AtomKind::Constant => value,
        _ if graph.op(value) == Op::ConstantNull => {
            graph.intern_constant(unit, Op::ConstantNull, to, |inst| inst)
        }
        (Type::Pointer { class: a, .. }, Type::Pointer { class: b, .. }) if a == b => {
            cast(graph, Op::Bitcast, to, value)
        }
        // Nothing reads what a list of used symbols points to, so its address may be cut.
        (Type::Pointer { .. }, Type::Pointer { .. }) if is_element => {
            let integer = graph.unsigned(unit, 32);
            let address = cast(graph, Op::ConvertPtrToU, integer, value);
            cast(graph, Op::ConvertUToPtr, to, address)
        }
        (Type::Struct, Type::Struct) if is_element => {
            let (values, types) = (graph.constituents(value)?, graph.members(to));
            if values.len() != types.len() {
                return None;
            }
            let members = values
                .into_iter()
                .zip(types)
                .map(|(value, ty)| convert(graph, value, ty, false).map(Id::from));
            let members: Vec<Id> = members.collect::<Option<_>>()?;
            graph.intern_constant(unit, Op::SpecConstantComposite, to, |inst| inst.ids(members))
        }
        _ => return None,
    })
}
