//! Takes a bundle apart and seals it again, so that a change gets past zstd and the checksums. The
//! fuzz target uses this too.

use spvld_bundle::Bundle;
use spvld_bundle::format::{HEADER_SIZE, MAGIC, VERSION, checksum};

/// A changed size must not make a test fill gigabytes.
const LARGEST: usize = 1 << 20;

#[derive(Clone)]
pub struct Parts {
    name_count: usize,
    /// The number of modules, and the unpacked bytes.
    pub blocks: Vec<(usize, Vec<u8>)>,
    /// The index after the blocks' entries: sizes, modules and names.
    pub index: Vec<u8>,
}

impl Parts {
    pub fn of(file: &[u8]) -> Option<Self> {
        let mut packed = file.get(HEADER_SIZE..)?;
        let mut unpack = |size: usize| {
            let mut bytes = Vec::with_capacity(LARGEST);
            zstd_safe::decompress(&mut bytes, packed.split_off(..size)?).ok().map(|_| bytes)
        };
        let index = unpack(u32::from_le_bytes(*file[20..].first_chunk()?) as usize)?;
        let mut index = &*index;
        let (name_count, mut blocks) = (take_number(&mut index)?, Vec::new());
        for _ in 0..take_number(&mut index)? {
            let [size, _, modules] = [(); 3].map(|()| take_number(&mut index));
            index.split_off(..8)?;
            blocks.push((modules?, unpack(size?)?));
        }
        Some(Self { name_count, blocks, index: index.to_vec() })
    }

    /// The bytes to change, for any `choice`. Most choices give a block.
    pub fn pick(&mut self, choice: usize) -> &mut Vec<u8> {
        let count = self.blocks.len();
        if choice.is_multiple_of(4) || count == 0 {
            return &mut self.index;
        }
        &mut self.blocks[choice / 4 % count].1
    }

    pub fn seal(&self) -> Vec<u8> {
        let (mut index, mut blocks) = (Vec::new(), Vec::new());
        index.extend([self.name_count, self.blocks.len()].into_iter().flat_map(number));
        for (modules, bytes) in &self.blocks {
            let packed = pack(bytes);
            index.extend([packed.len(), bytes.len(), *modules].into_iter().flat_map(number));
            index.extend(checksum(&packed).to_le_bytes());
            blocks.extend(packed);
        }
        index.extend(&self.index);
        let packed = pack(&index);
        let sizes = [packed.len(), index.len()].map(|size| (size as u32).to_le_bytes());
        let checked = [sizes.as_flattened(), &packed].concat();
        [MAGIC, &VERSION.to_le_bytes()[..], &checksum(&checked).to_le_bytes(), &checked, &blocks]
            .concat()
    }
}

/// Reads all that `file` holds, and tells whether all of it was sound.
pub fn exercise(file: &[u8]) -> bool {
    let Ok(bundle) = Bundle::open(file) else { return false };
    let mut is_sound = true;
    for (position, module) in bundle.modules().enumerate() {
        assert_eq!(bundle.position(module.name()), Some(position));
        assert_eq!(module.c_name().to_bytes(), module.name().as_bytes());
        assert!(module.name().split('/').all(|part| !matches!(part, "" | "..")));
        if module.size() <= LARGEST {
            // A module must not depend on what the buffer held.
            let mut buffer = vec![0xFF; module.size()];
            let decoded = module.decode_into(&mut buffer).map(|()| buffer);
            assert!(decoded == module.to_vec());
            is_sound &= decoded.is_ok();
        }
    }
    is_sound
}

fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::with_capacity(zstd_safe::compress_bound(bytes.len()));
    zstd_safe::compress(&mut packed, bytes, 1).unwrap();
    packed
}

fn number(value: usize) -> Vec<u8> {
    match value >> 7 {
        0 => vec![value as u8],
        rest => [vec![value as u8 | 0x80], number(rest)].concat(),
    }
}

fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let last = bytes.iter().position(|&byte| byte < 0x80)?;
    let digits = bytes.split_off(..=last)?.iter().rev();
    Some(digits.fold(0, |value, &byte| value << 7 | usize::from(byte & 0x7F)))
}
