//! Seeded modules. None need be valid.

use fastrand::Rng;
use spvld_grammar::{MAGIC, Op, push_instruction};

fn header(bound: u32) -> Vec<u32> {
    vec![MAGIC, 0x1_0300, 8 << 16, bound, 0]
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().copied().flat_map(u32::to_le_bytes).collect()
}

/// Any opcodes with any operands, so ids are missing, repeated and huge, and strings are ill padded.
/// Some are big-endian, and some are cut.
pub fn arbitrary(seed: u64) -> Vec<u8> {
    const COMMON: [Op; 12] = [
        Op::Function,
        Op::FunctionEnd,
        Op::Label,
        Op::Phi,
        Op::IAdd,
        Op::Switch,
        Op::Name,
        Op::Decorate,
        Op::TypeInt,
        Op::ExtInstImport,
        Op::ExtInst,
        Op::SpecConstantOp,
    ];
    let mut rng = Rng::with_seed(seed);
    let ids = 2 << rng.u32(..8);
    let word = |rng: &mut Rng| match rng.u8(..20) {
        0 => rng.u32(..),
        1 => u32::MAX - rng.u32(..3),
        2 => u32::from_le_bytes([b'a', rng.u8(..2), rng.u8(..2), rng.u8(..2)]),
        _ => rng.u32(..ids),
    };
    let mut words = vec![MAGIC];
    words.extend([(); 4].map(|()| word(&mut rng)));
    for _ in 0..rng.usize(..300) {
        let op = match rng.u8(..10) {
            0 => Op(rng.u16(..)),
            1..5 => Op(rng.choice(Op::all()).unwrap().value() as u16),
            _ => rng.choice(COMMON).unwrap(),
        };
        let operands: Vec<_> = (0..rng.usize(..9)).map(|_| word(&mut rng)).collect();
        push_instruction(&mut words, op, &operands);
    }
    match rng.u8(..12) {
        0 => bytes(&words)[..rng.usize(4..=4 * words.len())].to_vec(),
        1 => [bytes(&words), vec![0; 8]].concat(),
        2 => words.into_iter().flat_map(u32::to_be_bytes).collect(),
        _ => bytes(&words),
    }
}

/// A function of `length` instructions that `family` picks. Each `variant` has other constants in
/// front, which shifts every id, and one changed instruction.
pub fn variant(family: u64, variant: u32, length: u32) -> Vec<u8> {
    let mut rng = Rng::with_seed(family);
    let function = 3 + variant;
    let mut words = header(function + length + 2);
    push_instruction(&mut words, Op::TypeInt, &[1, 32, 0]);
    (2..function).for_each(|id| push_instruction(&mut words, Op::Constant, &[1, id, id]));
    push_instruction(&mut words, Op::Function, &[1, function, 0, 1]);
    push_instruction(&mut words, Op::FunctionParameter, &[1, function + 1]);
    for at in 1..=length {
        let op = rng.choice([Op::IAdd, Op::ISub, Op::IMul, Op::BitwiseXor]).unwrap();
        let op = if at == 7 * variant { Op::UDiv } else { op };
        let id = function + 1 + at;
        let [left, right] = [(); 2].map(|()| id - rng.u32(1..=at.min(20)));
        push_instruction(&mut words, op, &[1, id, left, right]);
    }
    push_instruction(&mut words, Op::FunctionEnd, &[]);
    bytes(&words)
}

/// So many constants, and values in use at once, that the lists are out of reach and numbers take
/// their longest codes. It also has an instruction of the greatest length.
pub fn crowded() -> Vec<u8> {
    const CONSTANTS: u32 = 13_000;
    const VALUES: u32 = 1_500;
    let (function, first) = (CONSTANTS + 2, CONSTANTS + 3);
    let mut words = header(first + 3 * VALUES);
    push_instruction(
        &mut words,
        Op::SourceExtension,
        &[vec![0x6161_6161; 0xFFFD], vec![0]].concat(),
    );
    push_instruction(&mut words, Op::TypeInt, &[1, 32, 0]);
    (2..function).for_each(|id| push_instruction(&mut words, Op::Constant, &[1, id, id]));
    push_instruction(&mut words, Op::Function, &[1, function, 0, 1]);
    for at in 0..VALUES {
        push_instruction(&mut words, Op::Phi, &[1, first + at, 2 + 8 * at, first + VALUES + at]);
    }
    for at in 0..VALUES {
        push_instruction(&mut words, Op::Label, &[first + VALUES + at]);
        let operands = [1, first + 2 * VALUES + at, first + at, first + at * 7 % VALUES];
        push_instruction(&mut words, Op::IAdd, &operands);
    }
    push_instruction(&mut words, Op::FunctionEnd, &[]);
    bytes(&words)
}
