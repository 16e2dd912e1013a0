//! Reads a `.spvlib`. Opening one reads its root; any other record is read, and checked, on use.

use spvld_grammar::{
    Version,
    enums::{AddressingModel, MemoryModel},
    string,
};

use super::{
    MEMBER, NO_LINKAGE, SECTION_CODE, SECTION_DECODER, SECTION_DXIL, bucket_of,
    records::{Fields, Reader, damaged, to_bytes},
    refresh,
};
use crate::{
    format::object::{
        AtomId, AtomKind, Code, DECODER_REVISION, Head, Linkage, Loaded, Malformed, Module,
        Summary, Symbol,
    },
    support::bytes::Bytes,
};

pub(crate) struct Library {
    data: Bytes,
    /// The portable code first, then any that is precompiled.
    pub code: Vec<CodeSet>,
    pub dxil: Vec<DxilBlob>,
}

/// Modules and the index of their symbols.
pub(crate) struct CodeSet {
    /// The environment that it was compiled for; empty if it is portable.
    pub target: String,
    pub modules: Vec<ModuleRow>,
    pub symbols: u32,
    first_bucket: u32,
    buckets: u32,
    contested: u32,
}

pub(crate) struct ModuleRow {
    pub name: String,
    pub summary: Summary,
    /// A link takes it only when it needs it, as from an archive.
    pub is_member: bool,
    first_atom: u32,
    original: u32,
}

pub(crate) struct DxilBlob {
    pub name: String,
    pub target: String,
    record: u32,
    bytes: u32,
}

impl Library {
    pub fn open(data: Bytes) -> Result<Self, Malformed> {
        let data = data.into_words(false);
        let mut root = Reader::root(data.words())?;
        let (mut code, mut dxil, mut first_free) = (Vec::new(), Vec::new(), 0);
        let mut revision = 0;
        while !root.0.is_empty() {
            let [kind, len] = root.array()?;
            let mut fields = Fields(root.take(len as usize)?);
            match kind {
                SECTION_CODE => {
                    code.push(CodeSet::read(fields, Reader::new(data.words()), &mut first_free)?)
                }
                SECTION_DECODER => [revision] = fields.array()?,
                SECTION_DXIL => {
                    let [record, bytes] = fields.array()?;
                    let target = string::decode(fields.string()?);
                    let name = string::decode(fields.string()?);
                    dxil.push(DxilBlob { name, target, record, bytes });
                }
                _ => {}
            }
        }
        if code.first().is_none_or(|portable| !portable.target.is_empty()) {
            return Err(damaged("its first section is not the portable code"));
        }
        let library = Self { data, code, dxil };
        match revision == DECODER_REVISION {
            true => Ok(library),
            false => Self::open(Bytes::new(refresh::pack_again(&library)?)),
        }
    }

    fn reader(&self) -> Reader<'_> {
        Reader::new(self.data.words())
    }

    /// Every module, portable or precompiled.
    pub fn modules(&self) -> impl Iterator<Item = (&CodeSet, &ModuleRow)> {
        self.code.iter().flat_map(|set| set.modules.iter().map(move |row| (set, row)))
    }

    #[inline]
    pub fn module(&self, row: &ModuleRow) -> StoredModule<'_> {
        StoredModule { reader: self.reader(), first_atom: row.first_atom }
    }

    /// The module as it was packed.
    pub fn original(&self, row: &ModuleRow) -> Result<&[u32], Malformed> {
        Ok(self.reader().record(row.original)?.0)
    }

    /// The module as it was packed, indexed where it lies.
    pub fn decode(&self, row: &ModuleRow) -> Result<Module, Malformed> {
        let original = self.original(row)?;
        let start = original.as_ptr().addr() - self.data.words().as_ptr().addr();
        Module::new(self.data.slice(start..start + size_of_val(original)))
            .map_err(|what| format!("{}: {what}", row.name))
    }

    pub fn dxil_bytes(&self, blob: &DxilBlob) -> Result<Vec<u8>, Malformed> {
        let mut bytes = to_bytes(self.reader().record(blob.record)?.0);
        bytes.truncate(blob.bytes as usize);
        Ok(bytes)
    }

    /// Calls `found` with the module and the symbol of each definition of `name`. Says how many
    /// definitions it had to read, of any name.
    pub fn look_up<'a>(
        &'a self,
        set: &CodeSet,
        name: &[u32],
        mut found: impl FnMut(usize, Symbol<'a>),
    ) -> Result<usize, Malformed> {
        let mut read = 0;
        self.visit_bucket(set, bucket_of(name, set.buckets), |module, symbol| {
            read += 1;
            if symbol.name == name {
                found(module, symbol);
            }
        })?;
        Ok(read)
    }

    /// Calls `found` with the module and the symbol of every definition.
    pub fn visit_symbols<'a>(
        &'a self,
        set: &CodeSet,
        mut found: impl FnMut(usize, Symbol<'a>),
    ) -> Result<(), Malformed> {
        (0..set.buckets).try_for_each(|bucket| self.visit_bucket(set, bucket, &mut found))
    }

    /// The names that are exported more than once.
    pub fn contested_names(&self, set: &CodeSet) -> Result<Vec<&[u32]>, Malformed> {
        let mut fields = self.reader().record(set.contested)?;
        let mut names = Vec::new();
        while !fields.0.is_empty() {
            names.push(fields.string()?);
        }
        Ok(names)
    }

    fn visit_bucket<'a>(
        &'a self,
        set: &CodeSet,
        bucket: u32,
        mut found: impl FnMut(usize, Symbol<'a>),
    ) -> Result<(), Malformed> {
        let mut fields = self.reader().record(set.first_bucket.wrapping_add(bucket))?;
        while !fields.0.is_empty() {
            let [module, atom, linkage] = fields.array()?;
            let name = fields.string()?;
            let row = set.modules.get(module as usize).filter(|row| atom < row.summary.atoms);
            let linkage = row.and(Linkage::ALL.get(linkage as usize).copied());
            let linkage = linkage.ok_or_else(|| damaged("a symbol is out of range"))?;
            found(module as usize, Symbol { name, linkage, atom: AtomId(atom) });
        }
        Ok(())
    }
}

impl CodeSet {
    fn read(
        mut fields: Fields<'_>,
        reader: Reader<'_>,
        first_free: &mut u32,
    ) -> Result<Self, Malformed> {
        let [symbols, first_bucket, buckets, contested, count] = fields.array()?;
        let target = string::decode(fields.string()?);
        let mut modules = Vec::new();
        for _ in 0..count {
            let [version, addressing, memory, flags, words] = fields.array()?;
            let [atoms, entry_points, first_atom, original] = fields.array()?;
            // Modules share no records, so tables of atoms stay in proportion to the file.
            let end = first_atom.saturating_add(atoms);
            let fits = first_atom >= *first_free && end <= original && entry_points < atoms;
            let fits = fits && original < reader.record_count() && words <= reader.len();
            *first_free = original.saturating_add(1);
            let version = Version::from_word(version).filter(|_| fits);
            let summary = Summary {
                version: version.ok_or_else(|| damaged("a module is out of range"))?,
                addressing: AddressingModel(addressing),
                memory: MemoryModel(memory),
                atoms,
                entry_points,
                has_graphs: flags & 1 != 0,
                has_roots: flags & 2 != 0,
                has_marks: flags & 4 != 0,
                words,
            };
            let name = string::decode(fields.string()?);
            modules.push(ModuleRow {
                name,
                summary,
                is_member: flags & MEMBER != 0,
                first_atom,
                original,
            });
        }
        Ok(Self { target, modules, symbols, first_bucket, buckets, contested })
    }
}

/// One module of a library.
#[derive(Clone, Copy)]
pub(crate) struct StoredModule<'a> {
    reader: Reader<'a>,
    first_atom: u32,
}

impl<'a> StoredModule<'a> {
    pub fn head(self, atom: AtomId) -> Result<Head<'a>, Malformed> {
        Ok(self.open(atom)?.0)
    }

    pub fn load(self, atom: AtomId, out: &mut Code) -> Result<Loaded, Malformed> {
        let (_, mut fields) = self.open(atom)?;
        let [ids, code_words, all_words] = fields.array()?;
        let words = fields.take(all_words as usize)?;
        let id_bits = fields.take(words.len().div_ceil(32))?;
        if code_words > all_words || ids > code_words {
            return Err(damaged("an atom is out of range"));
        }
        let start = out.extend(words);
        for (at, &bits) in (0..).step_by(32).zip(id_bits) {
            let inside = (1 << (words.len() - at).min(32)) - 1;
            out.mark(start + at, u64::from(bits) & inside);
        }
        let notes_start = start + code_words as usize;
        if !out.has_certain_ids(start..notes_start) || !out.has_certain_ids(notes_start..out.len())
        {
            return Err(damaged("an id is not marked as one"));
        }
        Ok(Loaded { notes_start, ids })
    }

    #[inline]
    fn open(self, atom: AtomId) -> Result<(Head<'a>, Fields<'a>), Malformed> {
        let mut fields = self.reader.record(self.first_atom.wrapping_add(atom.0))?;
        let [tags, signature] = fields.array()?;
        let out_of_range = || damaged("an atom is of no known kind");
        let kind = *AtomKind::STORED.get(tags as usize & 0xFF).ok_or_else(out_of_range)?;
        let symbol = match tags >> 8 {
            NO_LINKAGE => None,
            linkage => {
                let linkage = *Linkage::ALL.get(linkage as usize).ok_or_else(out_of_range)?;
                Some(Symbol { name: fields.string()?, linkage, atom })
            }
        };
        Ok((Head { kind, symbol, signature: AtomId(signature) }, fields))
    }
}
