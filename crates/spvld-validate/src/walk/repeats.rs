//! Passes an instruction that is like an earlier one.
//!
//! Whether `%c = OpFMul %v3float %a %b` is valid depends on the types of `%a` and `%b`, and not on
//! which values they are. So once one such product has passed its rules, the next needs only a look
//! at where its operands are defined. Most of a module's code is of that kind.

use spvld_grammar::{ExtSet, Inst, Op, enums::StorageClass};

use super::Site;
use crate::{
    flow::Flow,
    module::{Def, Function, Module, types::*},
    sets::classes,
};

const SLOTS: usize = 512;

/// An instruction without its result, and with a type in place of each value, in 16 bits for each word.
pub(super) type Outline = u128;

pub(super) struct Repeats {
    passed: Vec<Outline>,
}

/// For each opcode whose rules see only types and literals, one bit for each word that is a value.
/// The lowest bit says that the opcode is such a one.
const VALUES: [u8; 256] = {
    let (mut table, mut opcode) = ([0; 256], 0);
    while opcode < 256 {
        table[opcode as usize] = match Op(opcode) {
            Op::Variable => 1,
            Op::Store => 0b111,
            Op::Load | Op::CompositeExtract => 0b1001,
            Op::CompositeInsert | Op::VectorShuffle => 0b1_1001,
            Op::ExtInst => 0b1110_0001,
            // Conversions, arithmetic, comparisons, logic and bits
            Op::CompositeConstruct | Op(109..=122 | 124..=205) => 0b1111_1001,
            _ => 0,
        };
        opcode += 1;
    }
    table
};

#[inline(always)]
fn values(op: Op) -> u32 {
    VALUES.get(usize::from(op.0)).map_or(0, |&bits| bits.into())
}

/// The outline of an instruction in a block, if it has one and all its values are in reach.
#[inline(always)]
pub(super) fn outline(
    module: &Module<'_>,
    flow: &Flow,
    inst: Inst<'_>,
    function: &Function,
    block: u32,
) -> Option<Outline> {
    let (words, values) = (inst.words, values(inst.op()));
    if values == 0 || words.len() > 8 {
        return None;
    }
    // Any other opcode has a result type and a result.
    let (first, ty) =
        if inst.op() == Op::Store { (1, 0) } else { (3, module.def(inst.word(1)).row) };
    let (mut outline, mut widest) = (Outline::from(inst.word(0)) << 16 | Outline::from(ty), ty);
    let mut values = values >> first;
    for &word in words.get(first..)? {
        let mut field = word;
        if values & 1 != 0 {
            let def = module.def(word);
            let is_plain = def.ty != 0
                && (def.at as usize) < inst.at
                && !def.is(Def::RESTRICTED & !Def::BY_TYPE);
            let is_near = def.row == block || def.row == 0;
            if !is_plain || !is_near && !flow.reaches_use(function, def, block) {
                return None;
            }
            field = def.ty;
        }
        (outline, widest, values) =
            (outline << 16 | Outline::from(field), widest | field, values >> 1);
    }
    (widest <= 0xFFFF && words.len() - first <= 5).then_some(outline)
}

#[inline(always)]
fn slot(outline: Outline) -> usize {
    let folded = outline as u64 ^ ((outline >> 64) as u64).rotate_left(23);
    (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2())) as usize
}

impl Repeats {
    pub fn new() -> Self {
        Self { passed: vec![0; SLOTS] }
    }

    #[inline(always)]
    pub fn has(&self, outline: Outline) -> bool {
        self.passed.get(slot(outline)) == Some(&outline)
    }

    /// Remembers an instruction that has passed. `ids` has a bit for each id among its operands.
    pub fn add(&mut self, outline: Outline, site: &Site<'_>, ids: u32) {
        let set = if site.op() == Op::ExtInst { 1 << 3 } else { 0 };
        if ids == values(site.op()) & ((1 << site.len()) - 2) | set && sees_only_types(site) {
            self.passed[slot(outline)] = outline;
        }
    }
}

/// The exceptions, whose rules also ask about stages, decorations or where a pointer comes from.
fn sees_only_types(site: &Site<'_>) -> bool {
    match site.op() {
        Op::Load => {
            !site.result.holds(DESCRIPTOR) && site.operand(3).storage != StorageClass::Output
        }
        Op::Store => !classes!(Uniform | HitAttributeKHR).has(site.operand(1).storage),
        Op::Variable => site.inner(site.result).op != Op::TypeStruct,
        Op::ExtInst => match site.import(site.word(3)).and_then(|import| import.set) {
            Some(ExtSet::Glsl) => !crate::rules::extended::INTERPOLATIONS.contains(&site.word(4)),
            set => set == Some(ExtSet::OpenCl),
        },
        _ => !site.result.holds(COOPERATIVE | HOLDS_LOGICAL_POINTER),
    }
}
