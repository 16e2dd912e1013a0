//! The passes of `spirv-opt` that change a module's words before the link sees them.

use std::collections::{HashMap, HashSet};

use spvld_asm::NumericType;
use spvld_grammar::enums::Decoration;
use spvld_grammar::{HEADER_WORDS, Id, Inst, Instructions, Op, first_word, view};

use crate::report::{Message, Outcome};

/// Gives new defaults to the specialization constants with these ids, which stay open. As in
/// `spirv-opt`, an id that the module lacks is no error.
pub fn set_defaults(module: &mut [u32], defaults: &HashMap<u32, String>) -> Outcome {
    let (mut wanted, mut types, mut changes) = (HashMap::new(), HashMap::new(), Vec::new());
    for inst in Instructions::of_module(module).take_while(|inst| inst.op() != Op::Function) {
        if let Some(note) =
            view::Annotation::of(inst).filter(|note| note.decoration == Decoration::SpecId)
        {
            wanted.extend(
                note.value().and_then(|id| Some((note.target, defaults.get_key_value(&id)?))),
            );
        }
        let Some(result) = inst.result() else { continue };
        types.extend(NumericType::declared_by(inst.words).map(|ty| (result, ty)));
        if let Some((id, text)) = wanted.get(&result) {
            let ty = inst.result_type().and_then(|ty| types.get(&ty).copied());
            let misfit = || {
                Message::error(
                    "specialization",
                    format!("`{text}` is no value for the specialization constant {id}"),
                )
            };
            changes.push((inst.at, with_default(inst, ty, text).ok_or_else(misfit)?));
        }
    }
    changes.into_iter().for_each(|(at, words)| module[at..][..words.len()].copy_from_slice(&words));
    Ok(())
}

/// The words of `constant` with `text` as its value, if that fits its type. They are as many as before.
fn with_default(constant: Inst<'_>, ty: Option<NumericType>, text: &str) -> Option<Vec<u32>> {
    let mut words = constant.words.to_vec();
    match (constant.op(), text) {
        (Op::SpecConstant, _) => {
            let (bits, start) = (ty?.bits_of(text)?, words.len() - constant.inputs().len());
            words[start..]
                .iter_mut()
                .zip([bits, bits >> 32])
                .for_each(|(word, bits)| *word = bits as u32);
        }
        (Op::SpecConstantTrue | Op::SpecConstantFalse, "true" | "1") => {
            words[0] = first_word(Op::SpecConstantTrue, words.len())
        }
        (Op::SpecConstantTrue | Op::SpecConstantFalse, "false" | "0") => {
            words[0] = first_word(Op::SpecConstantFalse, words.len())
        }
        _ => return None,
    }
    Some(words)
}

/// The module without its `NonSemantic` sets, their instructions, and the notes on those.
pub fn without_non_semantic(module: &[u32]) -> Vec<u32> {
    let mut gone = HashSet::<Id>::new();
    for inst in Instructions::of_module(module) {
        let is_set = inst.op() == Op::ExtInstImport && inst.text().starts_with("NonSemantic.");
        if is_set || view::ExtInst::of(inst).is_some_and(|own| gone.contains(&own.set)) {
            gone.extend(inst.result());
        }
    }
    let stays = |inst: &Inst<'_>| {
        let subject = view::Annotation::of(*inst).map(|note| note.target);
        let subject = subject.or(view::Name::of(*inst).map(|name| name.target)).or(inst.result());
        let is_extension = inst.op() == Op::Extension && inst.text() == "SPV_KHR_non_semantic_info";
        !is_extension && !subject.is_some_and(|id| gone.contains(&id))
    };
    let kept = Instructions::of_module(module).filter(stays).flat_map(|inst| inst.words);
    module[..HEADER_WORDS].iter().chain(kept).copied().collect()
}
