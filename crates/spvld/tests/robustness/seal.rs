//! Gives a changed `.spvlib` right checksums, as a crafted one would have, so that the change
//! reaches the code behind them. The fuzz targets share this file.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Follows doc/spvlib-format.md.
pub fn seal(file: &mut [u8]) {
    let length = file.len() / 4;
    let Some(records) = word(file, 4).filter(|&records| records + 8 <= length) else { return };
    for number in 0..records {
        seal_record(file, length - records, number);
    }
    file[12..16].copy_from_slice(&(length as u32).to_le_bytes());
    let checksum = xxh3_64_with_seed(&file[..24], 0);
    file[24..32].copy_from_slice(&checksum.to_le_bytes());
}

fn seal_record(file: &mut [u8], directory: usize, number: usize) -> Option<()> {
    let start = word(file, directory + number)?;
    let payload = file.get(4 * (start + 3)..)?.get(..4 * word(file, start)?)?;
    let checksum = xxh3_64_with_seed(payload, number as u64);
    file[4 * (start + 1)..][..8].copy_from_slice(&checksum.to_le_bytes());
    Some(())
}

fn word(file: &[u8], index: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*file.as_chunks().0.get(index)?) as usize)
}
