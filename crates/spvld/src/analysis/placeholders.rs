//! Tells a function that only stands in for another, because its compiler cannot write an import.

use spvld_grammar::{Id, Inst, Instructions, Op, View};

use crate::{diagnostic::Fatal, format::object::AtomId, job::units::Unit};

/// Whether the atom is a function that at most moves constants and its parameters about.
pub(crate) fn computes_nothing(unit: &Unit, atom: AtomId) -> Fatal<bool> {
    let is_void = |ty: Id| {
        let first = unit.read_atom(AtomId(ty.0), |mut code, _| code.next().map(Inst::op));
        first.is_ok_and(|first| first == Some(Op::TypeVoid))
    };
    unit.read_atom(atom, |code, _| is_empty_body(code, is_void))
}

/// The constants that a function which computes nothing returns or stores, as words that can be
/// compared across modules.
pub(crate) fn results(unit: &Unit, atom: AtomId) -> Fatal<Vec<u32>> {
    const MOST_CONSTANTS: usize = 256;
    let value = |inst: Inst<'_>| match inst.view() {
        View::Store(store) => Some(store.value),
        _ => (inst.op() == Op::ReturnValue).then(|| inst.first_input()),
    };
    let mut pending: Vec<Id> = unit.read_atom(atom, |code, _| code.filter_map(value).collect())?;
    let mut words = Vec::new();
    for _ in 0..MOST_CONSTANTS {
        let Some(id) = pending.pop() else { break };
        if id.is_local() {
            words.push(id.0);
            continue;
        }
        unit.read_atom(AtomId(id.0), |mut code, _| match code.next() {
            Some(own) if own.op() == Op::ConstantComposite => {
                pending.extend(own.inputs().iter().copied().map(Id))
            }
            Some(own) => words.extend([u32::from(own.op().0)].iter().chain(own.inputs())),
            None => {}
        })?;
    }
    Ok(words)
}

/// Whether some code is that of a function which computes nothing. `is_void` is asked of a type.
pub(crate) fn is_empty_body(mut code: Instructions<'_>, is_void: impl Fn(Id) -> bool) -> bool {
    code.next().is_some_and(|first| first.op() == Op::Function)
        && code.all(|inst| match inst.view() {
            // Debug information has no value.
            View::ExtInst(extended) => is_void(extended.result_type),
            View::Load(load) => load.pointer.is_local(),
            View::Store(store) => store.pointer.is_local(),
            View::FunctionParameter(_) | View::Label(_) | View::Variable(_) | View::Line(_) => true,
            _ => matches!(
                inst.op(),
                Op::Undef
                    | Op::NoLine
                    | Op::Return
                    | Op::ReturnValue
                    | Op::Unreachable
                    | Op::FunctionEnd
            ),
        })
}
