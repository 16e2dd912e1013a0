//! Writes numbers, codes and zstd frames.

use spvld_bundle::format::{Codes, Kind, OPERAND_CODES, TEMPLATE_CODES};
use zstd_safe::{CCtx, CParameter};

const ZSTD_PARAMETERS: [CParameter; 3] = [
    CParameter::CompressionLevel(19),
    // Blocks are full of long matches. Taking them at once halves the time, and costs 0.2% of room.
    CParameter::TargetLength(128),
    CParameter::ContentSizeFlag(false),
];

/// The first byte of each kind's codes, and the codes.
static RUNS: [(u32, Codes); OPERAND_CODES.len()] = {
    let mut runs = [(0, TEMPLATE_CODES); OPERAND_CODES.len()];
    let (mut first, mut at) = (0, 0);
    while at < runs.len() {
        let (kind, codes) = OPERAND_CODES[at];
        runs[kind as usize] = (first, codes);
        (first, at) = (first + codes.count(), at + 1);
    }
    runs
};

#[derive(Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    /// A number in unsigned LEB128.
    pub fn number(&mut self, number: impl Into<u64>) {
        let mut rest = number.into();
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub fn operand(&mut self, kind: Kind, value: u32) {
        let (first, codes) = RUNS[kind as usize];
        self.code(first, codes, value);
    }

    pub fn template(&mut self, value: u32) {
        self.code(0, TEMPLATE_CODES, value);
    }

    fn code(&mut self, first: u32, codes: Codes, value: u32) {
        match value.checked_sub(codes.direct) {
            None => self.0.push((first + value) as u8),
            Some(rest) if rest / 256 < codes.pages => {
                self.0.extend([(first + codes.direct + rest / 256) as u8, rest as u8]);
            }
            Some(_) => {
                debug_assert!(codes.wide);
                self.0.push((first + codes.direct + codes.pages) as u8);
                self.0.extend(value.to_le_bytes());
            }
        }
    }
}

/// A frame for each part, so that each has statistics of its own.
pub fn pack(parts: &[&[u8]]) -> Vec<u8> {
    let mut context = CCtx::create();
    for parameter in ZSTD_PARAMETERS {
        context.set_parameter(parameter).expect("zstd has these parameters");
    }
    let frame = |part: &&[u8]| {
        let mut frame = Vec::with_capacity(zstd_safe::compress_bound(part.len()));
        context.compress2(&mut frame, part).expect("the frame has room for any result");
        frame
    };
    parts.iter().filter(|part| !part.is_empty()).flat_map(frame).collect()
}
