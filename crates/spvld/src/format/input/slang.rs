//! Finds the SPIR-V that `slangc -embed-downstream-ir` stores in a `.slang-module`.
//!
//! The file is a RIFF tree. Its chunk `SLmc/SLml/smod/"ir  "/"ir  "` holds Slang's IR as a
//! "fossil": records that refer to each other by self-relative 32-bit pointers.
//!
//! ```text
//! header   magic (16 bytes), ..., pointer to the root (at byte 28)
//! root     u64 serialization version, pointer to the compiler's version, pointer to the module
//! module   pointer to the name, u64 IR version, seven pointers to arrays (at byte 16)
//! ```
//!
//! The arrays are the columns of one table of instructions. Operands, literals and strings lie
//! in pools in instruction order, so finding one means counting all that come before it.
//!
//! The serialization version names the layout. The IR version does not: it rises whenever Slang
//! gains an instruction, and opcodes are written as "stable names", which Slang never reassigns.
//! Should a release change a payload all the same, the pools no longer add up and it is refused.

use std::ops::Range;

const FOSSIL_MAGIC: &[u8] = b"\xabfossil 100\xbb\r\n\x1a\n";
const SERIALIZATION_VERSION: u64 = 1;
const SPIRV_MAGIC: u32 = 0x0723_0203;
const KNOWN_RELEASES: &str = "spvld knows the layout of Slang 2025.15 to 2026.14";

const OP_BOOL: u32 = 146;
const OP_INT: u32 = 147;
const OP_FLOAT: u32 = 148;
const OP_POINTER: u32 = 149;
const OP_STRING: u32 = 151;
const OP_BLOB: u32 = 152;
/// Its operands are a target and a blob.
const OP_EMBEDDED_DOWNSTREAM_IR: u32 = 648;
const TARGET_SPIRV: u64 = 6;

/// Whether `bytes` start as a Slang module of any release does.
pub(crate) fn is_slang_module(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"SLmc")
}

/// Where in `bytes` the embedded SPIR-V lies, or a message for the user.
///
/// The range can start at any byte: Slang does not align it.
pub(crate) fn embedded_spirv(bytes: &[u8]) -> Result<Range<usize>, String> {
    if !is_slang_module(bytes) {
        return Err("not a Slang module".into());
    }
    let chunks = ir_chunks(bytes).ok_or("this Slang module is truncated or damaged")?;
    if chunks.is_empty() {
        return Err(format!(
            "this Slang module has a layout that records no compiler version, as in Slang 2025.11 \
             and earlier; {KNOWN_RELEASES}"
        ));
    }
    let mut found = Vec::new();
    for chunk in chunks {
        let blobs = Fossil(&bytes[chunk.clone()]).spirv_blobs()?;
        found.extend(blobs.iter().map(|blob| chunk.start + blob.start..chunk.start + blob.end));
    }
    match found.as_slice() {
        [blob] => Ok(blob.clone()),
        [] => Err("this Slang module holds no SPIR-V; compile it with \
                   `slangc -target spirv -embed-downstream-ir`"
            .into()),
        _ => Err(format!(
            "this Slang module holds {} SPIR-V modules; compile each to a file of its own",
            found.len()
        )),
    }
}

/// The contents of each module's IR chunk, or `None` if a chunk overruns its parent.
fn ir_chunks(bytes: &[u8]) -> Option<Vec<Range<usize>>> {
    // Slang 2026 pads a list's type to 8 bytes. Before that, the first child's tag stood there.
    let alignment = if u32_at(bytes, 12)? == 0 { 8 } else { 2 };
    let end = usize_at(bytes, 4)?.checked_add(8).filter(|&end| end <= bytes.len())?;
    let root = 12..end;
    let mut level = vec![root];
    for (name, is_list) in [(b"SLml", true), (b"smod", true), (b"ir  ", true), (b"ir  ", false)] {
        let mut children = Vec::new();
        for parent in level {
            let mut at = parent.start.next_multiple_of(alignment);
            while at < parent.end {
                let size = usize_at(bytes, at + 4)?;
                let end = (at + 8).checked_add(size).filter(|&end| end <= parent.end)?;
                let (tag, contents) = (&bytes[at..at + 4], &bytes[at + 8..end]);
                if is_list && tag == b"LIST" && contents.starts_with(name) {
                    children.push(at + 12..end);
                } else if !is_list && tag == name {
                    children.push(at + 8..end);
                }
                at = end.next_multiple_of(alignment);
            }
        }
        level = children;
    }
    Some(level)
}

/// The contents of one IR chunk. Offsets count from its start.
#[derive(Clone, Copy)]
struct Fossil<'a>(&'a [u8]);

/// What an instruction carries besides its operands.
enum Payload {
    Int(u64),
    Blob(Range<usize>),
    Other,
}

impl Fossil<'_> {
    fn spirv_blobs(self) -> Result<Vec<Range<usize>>, String> {
        if !self.0.starts_with(FOSSIL_MAGIC) {
            return Err(format!(
                "this Slang module's IR has an unknown encoding, which hides the compiler's \
                 version; {KNOWN_RELEASES}"
            ));
        }
        let (root, version) = self
            .pointer(28)
            .and_then(|root| Some((root, u64_at(self.0, root)?)))
            .ok_or("this Slang module is damaged")?;
        let compiler = match self.compiler_version(root) {
            Some(release) => format!("Slang {release}"),
            None => "an unknown release of Slang".into(),
        };
        if version != SERIALIZATION_VERSION {
            return Err(format!(
                "this module from {compiler} has serialization version {version}, not \
                 {SERIALIZATION_VERSION}; {KNOWN_RELEASES}"
            ));
        }
        self.read_instructions(root).ok_or_else(|| {
            format!(
                "this module from {compiler} is damaged or has an unknown layout; {KNOWN_RELEASES}"
            )
        })
    }

    /// The compiler's version, if it is fit to print.
    fn compiler_version(&self, root: usize) -> Option<&str> {
        let text = &self.0[self.array(root + 8, 1)?];
        let printable = (1..=64).contains(&text.len()) && text.iter().all(u8::is_ascii_graphic);
        str::from_utf8(text).ok().filter(|_| printable)
    }

    /// The blobs embedded for SPIR-V, or `None` unless the instructions use up every pool exactly.
    fn read_instructions(self, root: usize) -> Option<Vec<Range<usize>>> {
        let table = self.pointer(root + 12)? + 16;
        let column = |index: usize| Some(self.0[self.array(table + 4 * index, 8)?].as_chunks().0);
        let instructions: &[[u8; 8]] = column(0)?;
        let (mut operands, mut lengths, mut literals) =
            (column(3)?, column(4)?.iter(), column(6)?.iter());
        let mut characters = self.array(table + 20, 1)?;

        let mut payloads = Vec::with_capacity(instructions.len());
        let mut embedded = Vec::new();
        for instruction in instructions {
            let opcode = u32_at(instruction, 0)?;
            // The result type comes first and is not counted.
            let own = operands.split_off(..usize_at(instruction, 4)?.checked_add(1)?)?;
            let mut payload = Payload::Other;
            match opcode {
                OP_INT => payload = Payload::Int(u64::from_le_bytes(*literals.next()?)),
                OP_BOOL | OP_FLOAT | OP_POINTER => _ = literals.next()?,
                OP_STRING | OP_BLOB => {
                    let length = to_usize(lengths.next()?).filter(|&n| n <= characters.len())?;
                    if opcode == OP_BLOB {
                        payload = Payload::Blob(characters.start..characters.start + length);
                    }
                    characters.start += length;
                }
                OP_EMBEDDED_DOWNSTREAM_IR => {
                    let [_, target, blob] = own else { return None };
                    embedded.push((to_usize(target)?, to_usize(blob)?));
                }
                _ => {}
            }
            payloads.push(payload);
        }
        if operands.len() + lengths.len() + literals.len() + characters.len() != 0 {
            return None;
        }

        let mut blobs = Vec::new();
        for (target, blob) in embedded {
            match (payloads.get(target)?, payloads.get(blob)?) {
                (Payload::Int(TARGET_SPIRV), Payload::Blob(blob)) => {
                    if u32_at(&self.0[blob.clone()], 0)? != SPIRV_MAGIC {
                        return None;
                    }
                    blobs.push(blob.clone());
                }
                (Payload::Int(_), Payload::Blob(_)) => {}
                _ => return None,
            }
        }
        Some(blobs)
    }

    /// Where the pointer at `at` leads, or `None` if it is null or leads outside.
    fn pointer(self, at: usize) -> Option<usize> {
        let distance = u32_at(self.0, at).filter(|&distance| distance != 0)?.cast_signed();
        at.checked_add_signed(distance as isize).filter(|&target| target <= self.0.len())
    }

    /// The elements that the pointer at `at` leads to. Their count lies just before them.
    fn array(self, at: usize, element_size: usize) -> Option<Range<usize>> {
        if u32_at(self.0, at)? == 0 {
            return Some(0..0);
        }
        let start = self.pointer(at)?;
        let size = usize_at(self.0, start.checked_sub(4)?)?.checked_mul(element_size)?;
        (size <= self.0.len() - start).then(|| start..start + size)
    }
}

fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn u64_at(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn usize_at(bytes: &[u8], at: usize) -> Option<usize> {
    u32_at(bytes, at)?.try_into().ok()
}

fn to_usize(element: &[u8; 8]) -> Option<usize> {
    u64::from_le_bytes(*element).try_into().ok()
}

#[cfg(all(test, not(packaged)))]
mod tests {
    use super::*;

    const RELEASES: [&str; 6] =
        ["2025.15.1", "2025.21.2", "2025.23.2", "2026.2", "2026.12.2", "2026.14.1"];

    fn fixture(name: &str) -> Vec<u8> {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/slang");
        std::fs::read(format!("{folder}/{name}.slang-module")).unwrap()
    }

    /// The newest fixture, and where the root record of its IR lies.
    fn module_and_root() -> (Vec<u8>, usize) {
        let bytes = fixture("scale-2026.14.1");
        let chunk = ir_chunks(&bytes).unwrap().remove(0);
        let root = chunk.start + Fossil(&bytes[chunk]).pointer(28).unwrap();
        (bytes, root)
    }

    #[test]
    fn each_known_release_gives_a_whole_module() {
        const OP_FUNCTION_END: [u8; 4] = 0x0001_0038_u32.to_le_bytes();
        for release in RELEASES {
            let bytes = fixture(&format!("scale-{release}"));
            let code = &bytes[embedded_spirv(&bytes).unwrap()];
            assert_eq!(code.len(), 1004, "{release}");
            assert_eq!(u32_at(code, 0), Some(SPIRV_MAGIC), "{release}");
            assert!(code.ends_with(&OP_FUNCTION_END), "{release}");
        }
    }

    #[test]
    fn older_layouts_are_recognised_and_refused() {
        for name in ["scale-2024.17", "scale-2025.11.1"] {
            let bytes = fixture(name);
            assert!(is_slang_module(&bytes));
            let message = embedded_spirv(&bytes).unwrap_err();
            assert!(message.contains("2025.11 and earlier"), "{message}");
        }
    }

    #[test]
    fn other_riff_files_are_not_modules() {
        assert!(!is_slang_module(b"RIFF\x04\0\0\0WAVE"));
        assert!(!is_slang_module(b"RIFF"));
    }

    #[test]
    fn a_module_without_code_names_the_flag() {
        let message = embedded_spirv(&fixture("not-embedded")).unwrap_err();
        assert!(message.contains("-embed-downstream-ir"), "{message}");
    }

    #[test]
    fn another_serialization_version_names_the_compiler() {
        let (mut bytes, root) = module_and_root();
        bytes[root] = 2;
        let message = embedded_spirv(&bytes).unwrap_err();
        assert!(message.contains("Slang 2026.14.1 has serialization version 2"), "{message}");

        let release = Fossil(&bytes).array(root + 8, 1).unwrap();
        bytes[release.start] = 0x1b;
        let message = embedded_spirv(&bytes).unwrap_err();
        assert!(message.contains("unknown release") && !message.contains('\x1b'), "{message}");
    }

    #[test]
    fn renumbered_opcodes_are_refused_by_version() {
        let (mut bytes, root) = module_and_root();
        let table = Fossil(&bytes).pointer(root + 12).unwrap() + 16;
        for at in Fossil(&bytes).array(table, 8).unwrap().step_by(8) {
            let opcode = u32_at(&bytes, at).unwrap() + 1;
            bytes[at..at + 4].copy_from_slice(&opcode.to_le_bytes());
        }
        let message = embedded_spirv(&bytes).unwrap_err();
        assert!(message.contains("2026.14.1 is damaged or has an unknown layout"), "{message}");
    }

    #[test]
    fn every_truncation_is_an_error() {
        let bytes = fixture("scale-2026.14.1");
        for length in 12..bytes.len() {
            assert!(embedded_spirv(&bytes[..length]).unwrap_err().contains("truncated"));
        }
    }

    #[test]
    fn a_damaged_byte_is_an_error_or_gives_the_same_range() {
        for name in ["scale-2025.15.1", "scale-2026.14.1"] {
            let mut bytes = fixture(name);
            let expected = embedded_spirv(&bytes).unwrap();
            for at in 0..bytes.len() {
                bytes[at] ^= 0xff;
                if let Ok(found) = embedded_spirv(&bytes) {
                    assert_eq!(found, expected, "{name}, byte {at}");
                }
                bytes[at] ^= 0xff;
            }
        }
    }
}
