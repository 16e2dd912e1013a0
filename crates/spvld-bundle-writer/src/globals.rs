//! Gives each global a key, which the same global of another module has too. Globals of one key
//! share a slot in their block. A poor key only costs room, since every module spells out its own
//! definitions.

use foldhash::HashMap;
use spvld_grammar::{Inst, Op};

use crate::mix;
use crate::parse::{Parsed, Role};

/// A key for each definition. Those of a module's globals all differ, and those of locals are 0.
pub fn keys(parsed: &Parsed) -> Vec<u64> {
    let mut keys = vec![0; parsed.definitions.len()];
    let notes = notes(parsed);
    let mut repeats = HashMap::<u64, u64>::default();
    for (number, definition) in parsed.definitions.iter().enumerate() {
        if !definition.is_global {
            continue;
        }
        let inst = Inst::read(&parsed.words, definition.at);
        // Variants often differ in the type of a buffer, and not in the code that uses it.
        let mut key = match inst.op() {
            Op::Variable | Op::Function if notes[number] != 0 => {
                mix(inst.op().0.into(), notes[number])
            }
            // Its first input is the storage class.
            Op::Variable => mix(inst.op().0.into(), inst.first_input().0.into()),
            _ => hash(parsed, inst, |used| keys[used as usize]),
        };
        while let Some(count) = repeats.get_mut(&key) {
            *count += 1;
            key = mix(key, *count);
        }
        repeats.insert(key, 0);
        keys[number] = key;
    }
    keys
}

/// A hash of each definition's names and decorations, or 0.
fn notes(parsed: &Parsed) -> Vec<u64> {
    let mut notes = vec![0_u64; parsed.definitions.len()];
    for (inst, _) in parsed.instructions() {
        if matches!(inst.op(), Op::Name | Op::Decorate)
            && let Some((_, Role::Uses(target))) = parsed.operands(inst).next()
        {
            notes[target as usize] = notes[target as usize].wrapping_add(hash(parsed, inst, |_| 0));
        }
    }
    notes
}

fn hash(parsed: &Parsed, inst: Inst, key_of: impl Fn(u32) -> u64) -> u64 {
    let value = |(word, role): (u32, Role)| match role {
        Role::Defines(_) => 0,
        Role::Uses(used) => key_of(used),
        _ => word.into(),
    };
    parsed.operands(inst).map(value).fold(inst.word(0).into(), mix)
}
