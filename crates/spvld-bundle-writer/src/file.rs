//! Puts the header, the index and the blocks together.

use spvld_bundle::format::{self, MAGIC, VERSION};

use crate::Error;
use crate::block::Block;
use crate::bytes::{self, Bytes};

/// `names` and `groups` hold positions in `modules`.
pub fn write(
    names: &[(&str, usize)],
    modules: &[&[u8]],
    groups: &[Vec<usize>],
    blocks: &[Block],
) -> Result<Vec<u8>, Error> {
    let mut numbers = Bytes::default();
    numbers.count(names.len());
    numbers.count(blocks.len());
    for (group, block) in groups.iter().zip(blocks) {
        numbers.number(size(block.packed.len())?);
        numbers.number(size(block.unpacked_size)?);
        numbers.count(group.len());
        numbers.0.extend(format::checksum(&block.packed).to_le_bytes());
    }
    let mut stored_as = vec![0; modules.len()];
    for (number, &module) in (0..).zip(groups.iter().flatten()) {
        stored_as[module] = number;
        numbers.count(modules[module].len());
    }
    let (mut text, mut last) = (Vec::new(), 0);
    for &(name, module) in names {
        numbers.number(format::step(last, stored_as[module]));
        last = stored_as[module];
        text.extend(name.bytes().chain([0]));
    }

    let index = bytes::pack(&[&numbers.0, &text]);
    let sizes = [size(index.len())?, size(numbers.0.len() + text.len())?].map(u32::to_le_bytes);
    let checked = [sizes.as_flattened(), &index].concat();
    let checksum = format::checksum(&checked).to_le_bytes();
    let mut file = [MAGIC, &VERSION.to_le_bytes()[..], &checksum, &checked].concat();
    blocks.iter().for_each(|block| file.extend_from_slice(&block.packed));
    Ok(file)
}

fn size(bytes: usize) -> Result<u32, Error> {
    bytes.try_into().or(Err(Error::Full))
}
