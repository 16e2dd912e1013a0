//! Small random changes to files. Most keep the framing, so that they get past the first check.

use fastrand::Rng;

const HEADER_WORDS: usize = 5;
const EDGES: [u32; 10] = [0, 1, 2, 64, 0xFFFF, 0x1_0000, 1 << 30, 1 << 31, u32::MAX - 1, u32::MAX];

/// Changes the bytes of any format, or cuts them short.
pub fn bytes(file: &mut Vec<u8>, rng: &mut Rng) {
    let Some(at) = rng.choice(0..file.len()) else { return };
    match rng.u8(..16) {
        0 => file.truncate(at),
        1..=3 => file[at] = rng.u8(..),
        _ => {
            let words = file.as_chunks_mut::<4>().0;
            let Some(other) = rng.choice(words.iter()).copied() else { return };
            let Some(word) = words.get_mut(at / 4) else { return };
            *word =
                changed(u32::from_le_bytes(*word), u32::from_le_bytes(other), rng).to_le_bytes();
        }
    }
}

fn changed(word: u32, other: u32, rng: &mut Rng) -> u32 {
    match rng.u8(..8) {
        0 => EDGES[rng.usize(..EDGES.len())],
        1 => word ^ 1 << rng.u8(..32),
        2 => word.wrapping_add_signed(rng.i32(-3..=3)),
        3 => rng.u32(..48),
        _ => other,
    }
}

/// Changes the instructions of a little-endian module.
pub fn module(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    let words: Vec<u32> = file.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let Some((header, mut rest)) = words.split_at_checked(HEADER_WORDS) else {
        return file.to_vec();
    };
    let (mut header, mut instructions) = (header.to_vec(), Vec::new());
    while let Some(first) = rest.first() {
        let length = ((first >> 16) as usize).clamp(1, rest.len());
        instructions.extend(rest.split_off(..length).map(<[u32]>::to_vec));
    }
    match rng.u8(..16) {
        0 | 1 => header[1] = 0x1_0000 | rng.u32(..7) << 8,
        2 => header[3] = changed(header[3], u32::MAX, rng),
        _ => {}
    }
    for _ in 0..rng.u8(1..4) {
        change_instruction(&mut instructions, rng);
    }
    for instruction in &mut instructions {
        instruction[0] = instruction[0] & 0xFFFF | (instruction.len() as u32) << 16;
    }
    header.iter().chain(instructions.iter().flatten()).flat_map(|word| word.to_le_bytes()).collect()
}

fn change_instruction(instructions: &mut Vec<Vec<u32>>, rng: &mut Rng) {
    let Some(at) = rng.choice(0..instructions.len()) else { return };
    // An id of a neighbour is likely to be of the same kind: a type, a constant or a local.
    let near = (at + rng.usize(..9)).saturating_sub(4).min(instructions.len() - 1);
    let other = if rng.bool() { near } else { rng.usize(..instructions.len()) };
    let donor = instructions[other].clone();
    let operand = rng.choice(donor[1..].iter().take(3)).copied().unwrap_or(0);
    let own = &mut instructions[at];
    match rng.u8(..16) {
        0 => drop(instructions.remove(at)),
        1 => instructions.insert(at, donor),
        2 => instructions.swap(at, other),
        3 => own[0] = donor[0],
        4 => own[0] = if rng.bool() { rng.u32(..80) } else { rng.u32(..420) },
        5 => own.truncate(rng.usize(1..=own.len())),
        6 => own.push(operand),
        _ => {
            if let Some(position) = rng.choice(1..own.len()) {
                own[position] = changed(own[position], operand, rng);
            }
        }
    }
}

/// Changes the lines or the tokens of assembly.
pub fn text(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    const ODD: [&str; 12] =
        ["\"", "\\", "=", "%", "!", "!0", "-1", "0x", "0x1p99999", "1e999", "4294967295", "é\0|"];
    let text = String::from_utf8_lossy(file);
    let mut lines: Vec<Vec<&str>> =
        text.lines().map(|line| line.split_whitespace().collect()).collect();
    for _ in 0..rng.u8(1..4) {
        let at = rng.usize(..lines.len());
        let donor = lines[rng.usize(..lines.len())].clone();
        let Some(position) = rng.choice(0..lines[at].len()) else { continue };
        let is_id = lines[at][position].starts_with('%');
        let alike: Vec<_> = donor.iter().filter(|token| token.starts_with('%') == is_id).collect();
        match (rng.u8(..8), rng.choice(alike)) {
            (0, _) => lines[at].truncate(position),
            (1, _) => lines[at] = donor,
            (2, _) => lines[at][position] = ODD[rng.usize(..ODD.len())],
            (_, Some(token)) => lines[at][position] = token,
            (_, None) => lines[at].clear(),
        }
    }
    lines.iter().flat_map(|line| (line.join(" ") + "\n").into_bytes()).collect()
}
