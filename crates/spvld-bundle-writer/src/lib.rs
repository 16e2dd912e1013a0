//! Writes a bundle: many SPIR-V modules in one small file, each of which comes back byte for byte.
//!
//! ```
//! use spvld_bundle_writer::{Bundle, Writer};
//!
//! let module: Vec<u8> = [0x0723_0203_u32, 0x1_0000, 0, 1, 0].map(u32::to_le_bytes).concat();
//! let mut writer = Writer::new();
//! writer.add("shaders/empty.spv", module.clone())?;
//! let file = writer.finish(1)?;
//!
//! let bundle = Bundle::open(&file)?;
//! assert_eq!(bundle.find("shaders/empty.spv").unwrap().to_vec()?, module);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod bytes;
mod coded;
mod error;
mod file;
mod globals;
mod groups;
mod locals;
mod numbering;
mod parse;
mod sketch;
mod templates;

use std::collections::BTreeMap;

use foldhash::HashMap;
pub use spvld_bundle::Bundle;
use spvld_bundle::format;

pub use self::error::Error;
use self::sketch::Sketch;

/// The size of the largest module, in bytes. It keeps every size of a block within 32 bits.
pub const LARGEST_MODULE: usize = 1 << 28;

/// Whether `bytes` start with SPIR-V's magic number, in either byte order. A bundle asks no more of
/// a module.
pub fn is_module(bytes: &[u8]) -> bool {
    let magic = format::SPIRV_MAGIC;
    bytes.starts_with(&magic.to_le_bytes()) || bytes.starts_with(&magic.to_be_bytes())
}

/// Gathers the modules of a bundle. It holds equal ones once.
#[derive(Default)]
pub struct Writer {
    /// Each name, with the number of its content.
    names: BTreeMap<String, usize>,
    contents: HashMap<Vec<u8>, usize>,
}

impl Writer {
    /// A writer without modules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a module. Its name is a relative path with `/` between its parts.
    pub fn add(&mut self, name: impl Into<String>, module: Vec<u8>) -> Result<(), Error> {
        let name = name.into();
        if let Some(why) = format::fault_of_name(&name) {
            return Err(Error::BadName { name, why });
        } else if !is_module(&module) {
            return Err(Error::NotSpirv { name });
        } else if module.len() > LARGEST_MODULE {
            return Err(Error::TooLarge { name });
        }
        if self.names.contains_key(&name) {
            return Err(Error::NameTaken { name });
        } else if self.is_in_the_way(&name) {
            return Err(Error::BadName { name, why: "one name cannot be another's folder" });
        }
        let next = self.contents.len();
        self.names.insert(name, *self.contents.entry(module).or_insert(next));
        Ok(())
    }

    /// Whether `name` and another could not both be extracted, as with `a` and `a/b`.
    fn is_in_the_way(&self, name: &str) -> bool {
        let as_folder = format!("{name}/");
        let next = self.names.range(as_folder.clone()..).next();
        next.is_some_and(|(other, _)| other.starts_with(&as_folder))
            || name.match_indices('/').any(|(at, _)| self.names.contains_key(&name[..at]))
    }

    /// The bundle's bytes, which depend neither on the order of the modules nor on `threads`.
    /// Every module is read back from them and compared.
    pub fn finish(&self, threads: usize) -> Result<Vec<u8>, Error> {
        let (names, modules) = self.in_order_of_names();
        let sketches = spvld_threads::map(modules.iter(), threads, |bytes| Sketch::of(bytes));
        let groups = groups::group(&sketches);
        drop(sketches);
        let write = |group: &Vec<usize>| block::write(group.iter().map(|&at| modules[at]));
        let blocks = spvld_threads::map(groups.iter(), threads, write);
        let file = file::write(&names, &modules, &groups, &blocks)?;
        check(&file, &names, &modules)?;
        Ok(file)
    }

    /// The names, and the distinct modules, numbered by their first names.
    fn in_order_of_names(&self) -> (Vec<(&str, usize)>, Vec<&[u8]>) {
        let mut added = vec![&[][..]; self.contents.len()];
        self.contents.iter().for_each(|(bytes, &number)| added[number] = bytes);
        let (mut numbers, mut modules) = (vec![None; added.len()], Vec::new());
        let names = self.names.iter().map(|(name, &content)| {
            let number = numbers[content].get_or_insert_with(|| {
                modules.push(added[content]);
                modules.len() - 1
            });
            (name.as_str(), *number)
        });
        (names.collect(), modules)
    }
}

/// A fault of the writer must not cost anyone their modules.
fn check(file: &[u8], names: &[(&str, usize)], modules: &[&[u8]]) -> Result<(), Error> {
    let wrong = |name: &str| Error::Internal { name: name.to_owned() };
    let bundle = Bundle::open(file).map_err(|_| wrong("the index"))?;
    let stored = names
        .iter()
        .map(|&(name, number)| Ok((bundle.find(name).ok_or_else(|| wrong(name))?, number)));
    let mut stored = stored.collect::<Result<Vec<_>, _>>()?;
    stored.sort_by_key(|(module, number)| (module.content(), *number));
    stored.dedup_by_key(|(module, number)| (module.content(), *number));
    let differs =
        stored.iter().find(|(module, number)| module.to_vec().as_deref() != Ok(modules[*number]));
    differs.map_or(Ok(()), |(module, _)| Err(wrong(module.name())))
}

/// Adds `value` to a hash. The output depends on it, so it is the same on every machine and run.
fn mix(hash: u64, value: u64) -> u64 {
    let product =
        u128::from(hash.rotate_left(23) ^ value ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
