//! What grouping needs to know of a module: its size in a block, and a sample of its content.

use spvld_bundle::format::Kind;

use crate::coded::Coded;
use crate::mix;

/// How many instructions of code in a row make one feature.
const RUN: usize = 4;

/// One feature in so many is kept. Its hash decides, so that all modules keep the same ones.
const SAMPLING: u64 = 8;

pub struct Sketch {
    /// About how many bytes its instructions take in a block, before zstd.
    pub size: usize,
    /// Hashes, in order, each with about how many bytes it adds to a block that lacks it.
    pub features: Vec<(u64, u32)>,
}

impl Sketch {
    pub fn of(bytes: &[u8]) -> Self {
        let Some(coded) = Coded::new(bytes) else {
            let hashes = bytes.chunks(64).map(|chunk| (xxhash_rust::xxh3::xxh3_64(chunk), 0));
            return Self::new(bytes.len(), hashes.collect());
        };
        let (mut size, mut features, mut run) = (coded.numbering().len(), Vec::new(), [0; RUN]);
        for inst in coded.instructions() {
            let (mut hash, mut template_size) = (inst.op.0.into(), 2);
            for (operand, &is_fixed) in inst.operands.iter().zip(inst.is_fixed) {
                let value = match operand.kind {
                    Kind::Global | Kind::DefineGlobal => coded.keys[operand.value as usize],
                    kind => (kind as u64) << 32 | u64::from(operand.value),
                };
                hash = mix(hash, value);
                size += usize::from(!is_fixed);
                template_size += if operand.kind == Kind::Text { 4 } else { 2 };
            }
            size += 1;
            if inst.is_code {
                run.rotate_left(1);
                run[RUN - 1] = hash;
                features.push((run.into_iter().fold(0, mix), 0));
            } else {
                features.push((hash, template_size));
            }
        }
        Self::new(size, features)
    }

    fn new(size: usize, mut features: Vec<(u64, u32)>) -> Self {
        /// A template of this size is rare, and too large to be left to chance.
        const LARGE: u32 = 256;
        features.retain_mut(|(hash, size)| {
            let is_large = *size >= LARGE;
            *size *= if is_large { 1 } else { SAMPLING as u32 };
            is_large || hash.is_multiple_of(SAMPLING)
        });
        features.sort_unstable();
        features.dedup_by_key(|&mut (hash, _)| hash);
        features.shrink_to_fit();
        Self { size, features }
    }
}
