//! Values of specialization constants as ids and raw bytes.
//!
//! They become texts such as `bits:3fc00000`, which have two digits for each byte. So they go wherever
//! a value does, and each constant checks their size against its own type.

use crate::{Diagnostic, Error, Problem};

const PREFIX: &str = "bits:";

/// Where the bytes of one constant are. It has the fields of `VkSpecializationMapEntry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecEntry {
    /// The constant's `SpecId`.
    pub id: u32,
    /// Where its bytes start in the data.
    pub offset: u32,
    /// How many they are. That must be the size of the constant's type, and 4 or 1 for a Boolean.
    pub size: usize,
}

/// The values that a `VkSpecializationInfo` gives, for [`Options::specs`](crate::Options::specs) or
/// [`Prepared::specialise`](crate::Prepared::specialise). `data` is in this machine's byte order.
///
/// ```
/// # let uber = [spvld::Input::new("uber.spv", include_str!("../../doc/uber.spvasm"))?];
/// use spvld::SpecEntry;
///
/// let prepared = spvld::prepare(&uber, &spvld::Options::default())?;
/// let entries = [SpecEntry { id: 0, offset: 0, size: 4 }, SpecEntry { id: 1, offset: 4, size: 4 }];
/// let data = [1_u32, 2].map(u32::to_ne_bytes).concat();
/// let variant = prepared.specialise(spvld::specs_from_bytes(&entries, &data)?)?;
/// assert_eq!(variant.to_words(), prepared.specialise([("SHADOWS", 1), ("LIGHTS", 2)])?.to_words());
/// # Ok::<(), spvld::Error>(())
/// ```
///
/// # Errors
///
/// If an entry is not inside `data`, or has a size that no constant has.
pub fn specs_from_bytes(
    entries: &[SpecEntry],
    data: &[u8],
) -> Result<Vec<(String, String)>, Error> {
    let spec = |&SpecEntry { id, offset, size }: &SpecEntry| {
        let refuse = |why: String| {
            let message = format!("the entry for the specialization constant {id} {why}");
            Error::from(Diagnostic::error(Problem::Specialization, message).about(id.to_string()))
        };
        if ![1, 2, 4, 8].contains(&size) {
            return Err(refuse(format!("has {size} bytes, and a constant has 1, 2, 4 or 8")));
        }
        let bytes = data.get(offset as usize..).and_then(|rest| rest.get(..size));
        let bytes =
            bytes.ok_or_else(|| refuse(format!("ends after the data's {} bytes", data.len())))?;
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match cfg!(target_endian = "big") {
            true => bytes.iter().fold(0, append),
            false => bytes.iter().rev().fold(0, append),
        };
        Ok((id.to_string(), format!("{PREFIX}{bits:0digits$x}", digits = 2 * size)))
    };
    entries.iter().map(spec).collect()
}

/// The bits and their number, if `text` gives raw bytes.
pub(crate) fn raw_bits(text: &str) -> Option<(u64, usize)> {
    let digits = text.strip_prefix(PREFIX)?;
    let bits = u64::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    Some((bits, 4 * digits.len()))
}
