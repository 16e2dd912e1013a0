//! Records which id each slot has.

use spvld_bundle::format::{self, IdPredictor, correction, form, order};

use crate::bytes::Bytes;
use crate::locals::Locals;
use crate::parse::{Parsed, Role};

/// The header's words and the ids, in the order that predicts them best.
pub fn write(parsed: &Parsed, locals: &Locals) -> Vec<u8> {
    let definitions = || 0..parsed.definitions.len() as u32;
    let mut is_new = vec![true; parsed.definitions.len()];
    let mentions = parsed.roles.iter().filter_map(|&role| match role {
        Role::Defines(number) | Role::Uses(number) => Some(number),
        _ => None,
    });
    let by_mention = mentions.filter(|&number| std::mem::take(&mut is_new[number as usize]));
    let mut by_creation: Vec<_> = definitions().collect();
    by_creation.sort_by_key(|&number| {
        (!parsed.definitions[number as usize].is_global).then(|| locals.slot(number))
    });
    let candidates = [
        in_order(parsed, order::DEFINITION, definitions()),
        in_order(parsed, order::MENTION, by_mention),
        in_order(parsed, order::CREATION, by_creation.into_iter()),
    ];
    candidates.into_iter().min_by_key(Vec::len).unwrap_or_default()
}

fn in_order(parsed: &Parsed, order: u32, definitions: impl Iterator<Item = u32>) -> Vec<u8> {
    let [_, version, generator, bound, schema, ..] = parsed.words[..] else { unreachable!() };
    let form = if parsed.is_big_endian { form::BIG_ENDIAN } else { form::LITTLE_ENDIAN };
    let mut out = Bytes::default();
    [form, version, generator, schema, order].into_iter().for_each(|number| out.number(number));

    let (mut predictor, mut run) = (IdPredictor::new(parsed.words.len()), 0_u32);
    for id in definitions.map(|number| parsed.definitions[number as usize].id) {
        let (how, step) = correct(&predictor, id);
        if (how, step) == (correction::NEAR, 0) {
            run += 1;
        } else {
            out.number(std::mem::take(&mut run));
            out.number(u64::from(step) << 2 | how);
        }
        predictor.take(id, how != correction::NEAR);
    }
    out.number(run);
    out.number(format::step(predictor.highest.wrapping_add(1), bound));
    out.0
}

fn correct(predictor: &IdPredictor, id: u32) -> (u64, u32) {
    /// The longest step that is one byte, and that stays on its track.
    const NEAR: u32 = 31;
    let step = format::step(predictor.next(0), id);
    if step <= NEAR {
        return (correction::NEAR, step);
    }
    let ways = [
        (correction::JUMP, step),
        (correction::BACK, format::step(predictor.next(1), id)),
        (correction::TOP, format::step(predictor.highest.wrapping_add(1), id)),
    ];
    ways.into_iter().min_by_key(|&(_, step)| step).unwrap_or_default()
}
