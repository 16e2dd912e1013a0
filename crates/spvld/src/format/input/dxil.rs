//! Reads what a DXIL container says about itself, without decoding its bitcode.
//!
//! A container is a header and a list of parts. The `DXIL` part starts with the shader model.
//! A library also has an `RDAT` part, whose tables list the functions that it defines.

use md5::{Digest, Md5};

/// The types of `RDAT` table that describe functions.
const STRINGS: u32 = 1;
const INDEX_ARRAYS: u32 = 2;
const FUNCTIONS: u32 = 4;

/// The fields that every function record starts with. Newer compilers append more.
const RECORD_PREFIX_SIZE: usize = 20;
/// Stands for an empty index array.
const NO_ARRAY: u32 = u32::MAX;
/// The shader kind of a function that is not an entry point.
const KIND_LIBRARY: u32 = 6;

/// Records can share strings and arrays, so a small file could describe gigabytes of names. They
/// may take this many times the file's size; each real import also costs a call in the bitcode.
const MAX_EXPANSION: usize = 64;

/// By shader kind: its name in HLSL's `shader` attribute, and the prefix of its profile.
const SHADER_KINDS: [(&str, &str); 16] = [
    ("pixel", "ps"),
    ("vertex", "vs"),
    ("geometry", "gs"),
    ("hull", "hs"),
    ("domain", "ds"),
    ("compute", "cs"),
    ("library", "lib"),
    ("raygeneration", "lib"),
    ("intersection", "lib"),
    ("anyhit", "lib"),
    ("closesthit", "lib"),
    ("miss", "lib"),
    ("callable", "lib"),
    ("mesh", "ms"),
    ("amplification", "as"),
    ("node", "lib"),
];

/// What a DXIL container holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Container {
    /// Whether it has an `RDAT` part, as every library does.
    pub(crate) is_library: bool,
    /// The profile that it was compiled for, such as `lib_6_3`.
    pub(crate) shader_model: String,
    /// The functions that it defines. Only a library lists any.
    pub(crate) functions: Vec<Function>,
}

/// A function that a DXIL library defines. The names are the file's own text, unescaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Function {
    /// The name that it links by, such as `?falloff@@YAMM@Z`.
    pub(crate) mangled_name: String,
    /// Its name in the source.
    pub(crate) name: String,
    /// For an entry point, its stage, such as `compute`; `unknown` for one newer than this reader.
    pub(crate) shader_kind: Option<&'static str>,
    /// The mangled names of the functions that it calls and another library must define.
    pub(crate) imports: Vec<String>,
}

/// Whether `bytes` start as a Direct3D shader container does.
pub(crate) fn is_container(bytes: &[u8]) -> bool {
    bytes.starts_with(b"DXBC")
}

/// Describes the container in `bytes`, or returns a message for the user.
pub(crate) fn read(bytes: &[u8]) -> Result<Container, String> {
    if !is_container(bytes) {
        return Err("not a DXIL container".into());
    }
    let parts = usize_at(bytes, 24)
        .and_then(|size| parts(bytes.get(..size)?, 28))
        .ok_or("this DXIL container is truncated or damaged")?;
    let part = |tag: &[u8; 4]| find(&parts, u32::from_le_bytes(*tag));

    let Some(program) = part(b"DXIL") else {
        return Err(if part(b"SHEX").or(part(b"SHDR")).is_some() {
            "this is FXC's bytecode, not DXIL; compile it with `dxc -T lib_6_3` or later".into()
        } else {
            "this container has no DXIL part".into()
        });
    };
    let version = u32_at(program, 0).ok_or("this container's DXIL part is truncated")?;
    let (kind, major, minor) = (version >> 16, (version >> 4) & 0xf, version & 0xf);
    let (_, prefix) = SHADER_KINDS
        .get(kind as usize)
        .ok_or_else(|| format!("this DXIL container has the unknown shader kind {kind}"))?;
    // `lib_6_x` is DXC's profile for libraries that are only linked offline.
    let minor = if minor == 0xf { "x".into() } else { minor.to_string() };

    if let Some(hash) = part(b"HASH")
        && !fits_hash(hash, program, part(b"ILDB"))
    {
        return Err(
            "this DXIL is damaged: its code does not fit its HASH part; compile it again".into()
        );
    }

    let runtime_data = part(b"RDAT");
    let functions = match runtime_data {
        Some(data) => functions(data, bytes.len().saturating_mul(MAX_EXPANSION))
            .ok_or("this DXIL library's RDAT part is damaged")?,
        None => Vec::new(),
    };
    Ok(Container {
        is_library: runtime_data.is_some(),
        shader_model: format!("{prefix}_{major}_{minor}"),
        functions,
    })
}

/// A `HASH` part is a word of flags and the MD5 of the bitcode. After `dxc -Zss` that is the bitcode
/// with debug information, which the container may lack.
fn fits_hash(hash: &[u8], program: &[u8], debug_program: Option<&[u8]>) -> bool {
    const INCLUDES_SOURCE: u32 = 1;
    let hashed = match (u32_at(hash, 0), debug_program) {
        (Some(0), _) => program,
        (Some(INCLUDES_SOURCE), Some(debug_program)) => debug_program,
        _ => return true,
    };
    bitcode(hashed).is_some_and(|code| hash[4..] == Md5::digest(code)[..])
}

/// A program has a header of 8 bytes, and then one of the bitcode with its offset and size.
fn bitcode(program: &[u8]) -> Option<&[u8]> {
    let from_header = program.get(8..)?;
    from_header.get(usize_at(from_header, 8)?..)?.get(..usize_at(from_header, 12)?)
}

/// The type and contents of each part. A container and its `RDAT` share this layout: a count at
/// `count_at`, then as many offsets, each of a type, a size and that many bytes.
fn parts(bytes: &[u8], count_at: usize) -> Option<Vec<(u32, &[u8])>> {
    counted_words(bytes, count_at)?
        .map(|offset| {
            let part = bytes.get(offset as usize..)?;
            Some((u32_at(part, 0)?, part.get(8..)?.get(..usize_at(part, 4)?)?))
        })
        .collect()
}

fn find<'a>(parts: &[(u32, &'a [u8])], wanted: u32) -> Option<&'a [u8]> {
    parts.iter().find(|(kind, _)| *kind == wanted).map(|(_, contents)| *contents)
}

fn functions(runtime_data: &[u8], budget: usize) -> Option<Vec<Function>> {
    let tables = parts(runtime_data, 4)?;
    let Some(table) = find(&tables, FUNCTIONS) else { return Some(Vec::new()) };
    let mut names = Names { pool: find(&tables, STRINGS).unwrap_or_default(), budget };
    let arrays = find(&tables, INDEX_ARRAYS).unwrap_or_default();

    let count = usize_at(table, 0)?;
    let stride = usize_at(table, 4).filter(|&stride| stride >= RECORD_PREFIX_SIZE)?;
    let records = table.get(8..)?.get(..count.checked_mul(stride)?)?;
    records
        .chunks_exact(stride)
        .map(|record| {
            let imports = match u32_at(record, 12)? {
                NO_ARRAY => Vec::new(),
                index => counted_words(arrays, (index as usize).checked_mul(4)?)?
                    .map(|offset| names.get(offset))
                    .collect::<Option<_>>()?,
            };
            let kind = u32_at(record, 16)?;
            Some(Function {
                mangled_name: names.get(u32_at(record, 0)?)?,
                name: names.get(u32_at(record, 4)?)?,
                shader_kind: (kind != KIND_LIBRARY)
                    .then(|| SHADER_KINDS.get(kind as usize).map_or("unknown", |(name, _)| name)),
                imports,
            })
        })
        .collect()
}

/// The string table, and how many more bytes may be copied out of it.
struct Names<'a> {
    pool: &'a [u8],
    budget: usize,
}

impl Names<'_> {
    fn get(&mut self, offset: u32) -> Option<String> {
        let rest = self.pool.get(offset as usize..)?;
        let name = std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_bytes();
        self.budget = self.budget.checked_sub(name.len() + size_of::<String>())?;
        // LLVM marks a name that is mangled already with the byte 1.
        Some(String::from_utf8_lossy(name.strip_prefix(&[1]).unwrap_or(name)).into_owned())
    }
}

/// The words that follow the count at `at`.
fn counted_words(bytes: &[u8], at: usize) -> Option<impl Iterator<Item = u32>> {
    let (count, words) = bytes.get(at..)?.as_chunks().0.split_first()?;
    let words = words.get(..u32::from_le_bytes(*count) as usize)?;
    Some(words.iter().copied().map(u32::from_le_bytes))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn usize_at(bytes: &[u8], at: usize) -> Option<usize> {
    u32_at(bytes, at)?.try_into().ok()
}

#[cfg(all(test, not(packaged)))]
mod tests {
    use super::*;

    fn fixture(name: &str) -> Vec<u8> {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/dxil");
        std::fs::read(format!("{folder}/{name}.dxil")).unwrap()
    }

    fn words(values: &[u32]) -> Vec<u8> {
        values.iter().flat_map(|value| value.to_le_bytes()).collect()
    }

    fn with_parts(mut bytes: Vec<u8>, parts: &[(u32, &[u8])]) -> Vec<u8> {
        bytes.extend(words(&[parts.len() as u32]));
        let mut offset = bytes.len() + 4 * parts.len();
        for (_, contents) in parts {
            bytes.extend(words(&[offset as u32]));
            offset += 8 + contents.len();
        }
        for &(kind, contents) in parts {
            bytes.extend(words(&[kind, contents.len() as u32]));
            bytes.extend(contents);
        }
        bytes
    }

    fn container(parts: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
        let parts: Vec<_> =
            parts.iter().map(|&(tag, contents)| (u32::from_le_bytes(*tag), contents)).collect();
        let mut bytes = with_parts([b"DXBC".as_slice(), &[0; 24]].concat(), &parts);
        let size = bytes.len() as u32;
        bytes[24..28].copy_from_slice(&size.to_le_bytes());
        bytes
    }

    #[test]
    fn a_library_lists_its_exports() {
        let export = |mangled_name: &str, name: &str| Function {
            mangled_name: mangled_name.into(),
            name: name.into(),
            shader_kind: None,
            imports: Vec::new(),
        };
        let functions =
            vec![export("?falloff@@YAMM@Z", "falloff"), export("?unused@@YAMM@Z", "unused")];
        let expected = Container { is_library: true, shader_model: "lib_6_3".into(), functions };
        assert_eq!(read(&fixture("lib")), Ok(expected));
    }

    #[test]
    fn an_entry_point_has_a_stage_and_imports() {
        let expected = Function {
            mangled_name: "main".into(),
            name: "main".into(),
            shader_kind: Some("compute"),
            imports: vec!["?falloff@@YAMM@Z".into()],
        };
        assert_eq!(read(&fixture("main")).unwrap().functions, [expected]);
    }

    #[test]
    fn a_finished_shader_is_not_a_library() {
        let shader = read(&container(&[(b"DXIL", &words(&[0x0005_0066]))])).unwrap();
        assert_eq!((shader.is_library, shader.shader_model.as_str()), (false, "cs_6_6"));
    }

    #[test]
    fn an_offline_library_has_no_minor_version() {
        let library = read(&container(&[(b"DXIL", &words(&[0x0006_006f]))])).unwrap();
        assert_eq!(library.shader_model, "lib_6_x");
    }

    #[test]
    fn older_bytecode_is_named() {
        assert!(read(&container(&[(b"SHEX", &[0; 8])])).unwrap_err().contains("FXC"));
    }

    #[test]
    fn shared_names_cannot_multiply_memory() {
        let library = |count: u32| {
            let strings = [vec![b'x'; 999], vec![0]].concat();
            let arrays = [words(&[count]), vec![0; 4 * count as usize]].concat();
            let records = [words(&[count, 20]), vec![0; 20 * count as usize]].concat();
            let tables = [(STRINGS, &*strings), (INDEX_ARRAYS, &*arrays), (FUNCTIONS, &*records)];
            let data = with_parts(words(&[0x10]), &tables);
            read(&container(&[(b"DXIL", &words(&[0x0006_0063])), (b"RDAT", &data)]))
        };
        assert_eq!(library(3).unwrap().functions[2].imports.len(), 3);
        assert!(library(10_000).unwrap_err().contains("damaged"));
    }

    #[test]
    fn any_flipped_bit_of_the_code_is_an_error() {
        let mut bytes = fixture("lib");
        let start = bytes.windows(4).rposition(|bytes| bytes == b"BC\xc0\xde").unwrap();
        for at in start..bytes.len() {
            bytes[at] ^= 1 << (at % 8);
            assert!(read(&bytes).unwrap_err().contains("HASH"), "byte {at}");
            bytes[at] ^= 1 << (at % 8);
        }
    }

    #[test]
    fn every_truncation_is_an_error() {
        let bytes = fixture("main");
        for length in 4..bytes.len() {
            assert!(read(&bytes[..length]).unwrap_err().contains("truncated"));
        }
    }

    #[test]
    fn a_damaged_byte_adds_no_function() {
        let mut bytes = fixture("main");
        for at in 0..bytes.len() {
            bytes[at] ^= 0xff;
            if let Ok(container) = read(&bytes) {
                assert!(container.functions.len() <= 1, "byte {at}");
            }
            bytes[at] ^= 0xff;
        }
    }
}
