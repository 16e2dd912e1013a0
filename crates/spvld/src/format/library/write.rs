//! Writes a `.spvlib`.

use std::{
    borrow::Cow,
    io::{self, BufWriter, Write},
};

use spvld_grammar::string;

use super::{
    MEMBER, NO_LINKAGE, SECTION_CODE, SECTION_DECODER, SECTION_DXIL, bucket_of,
    records::{Size, Writer},
};
use crate::{
    Diagnostic, Error, Problem,
    diagnostic::Log,
    format::object::{
        AtomId, AtomNumbers, Code, DECODER_REVISION, Linkage, Malformed, Module, Scratch,
    },
};

/// What a library is to hold.
pub(crate) struct Contents<'a> {
    /// For each target, its modules. The portable code comes first, for "".
    pub code: Vec<(&'a str, Vec<Packed<'a>>)>,
    pub dxil: Vec<Blob<'a>>,
}

pub(crate) struct Packed<'a> {
    pub name: &'a str,
    pub module: &'a Module,
    /// A link takes it only when it needs it.
    pub is_member: bool,
}

pub(crate) struct Blob<'a> {
    pub name: &'a str,
    pub target: &'a str,
    pub bytes: &'a [u8],
}

impl Contents<'_> {
    /// The header has the size, so a library is made twice rather than held in memory. This first
    /// time also finds what is malformed.
    pub fn measure(&self) -> Result<Size, Error> {
        let mut log = Log::default();
        let size = write(self, Writer::measuring(), &mut log).ok().flatten();
        let too_large = || Diagnostic::error(Problem::Limit, "a library cannot pass 16 GiB");
        Ok(log.finish(size.ok_or_else(too_large), false)?.0)
    }

    pub fn write_to(&self, out: impl Write, size: Size) -> io::Result<()> {
        let mut out = BufWriter::with_capacity((4 * size.words as usize).min(1 << 18), out);
        if write(self, Writer::new(&mut out, size), &mut Log::quiet())? != Some(size) {
            return Err(io::Error::other("an input changed while it was being packed"));
        }
        out.flush()
    }

    pub fn to_bytes(&self, size: Size) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(4 * size.words as usize);
        // Writing to a vector cannot fail.
        let _ = self.write_to(&mut bytes, size);
        bytes
    }
}

fn write(
    contents: &Contents<'_>,
    mut writer: Writer<'_>,
    log: &mut Log,
) -> io::Result<Option<Size>> {
    let mut root = Vec::new();
    let mut add_section = |kind: u32, fields: Vec<u32>| {
        root.extend([kind, fields.len() as u32]);
        root.extend(fields);
    };
    for (target, modules) in &contents.code {
        add_section(SECTION_CODE, code_section(&mut writer, target, modules, log));
    }
    for blob in &contents.dxil {
        let mut payload = Vec::new();
        string::encode(blob.bytes, &mut payload);
        let mut fields = vec![writer.add(&payload), blob.bytes.len() as u32];
        fields.extend(string::words(blob.target));
        fields.extend(stored_name(blob.name));
        add_section(SECTION_DXIL, fields);
    }
    add_section(SECTION_DECODER, vec![DECODER_REVISION]);
    writer.finish(&root)
}

/// Without its folder, so that the bytes do not depend on where the library was built.
fn stored_name(name: &str) -> Vec<u32> {
    string::words(&name.rsplit(['/', '\\']).next().unwrap_or(name).replace('\0', ""))
}

/// A row of the index.
struct Definition<'a> {
    name: Cow<'a, [u32]>,
    module: u32,
    atom: AtomId,
    linkage: Linkage,
}

/// Memory that is reused from one atom to the next.
#[derive(Default)]
struct Buffers {
    code: Code,
    scratch: Scratch,
    payload: Vec<u32>,
}

fn code_section(
    writer: &mut Writer<'_>,
    target: &str,
    modules: &[Packed<'_>],
    log: &mut Log,
) -> Vec<u32> {
    let (mut rows, mut definitions, mut buffers) = (Vec::new(), Vec::new(), Buffers::default());
    for (number, packed @ &Packed { name: file, module, .. }) in (0..).zip(modules) {
        match write_module(writer, packed, &mut buffers) {
            Ok(row) => rows.extend(row.into_iter().chain(stored_name(file))),
            Err(what) => log.report(Diagnostic::bad_input(file, what)),
        }
        let symbols = module.symbols().filter(|symbol| symbol.linkage != Linkage::Import);
        let symbols = symbols.map(|symbol| (symbol.name.into(), symbol.atom, symbol.linkage));
        let locals = module.local_functions();
        let locals = locals.map(|(name, atom)| (string::words(&name).into(), atom, Linkage::Local));
        for (name, atom, linkage) in symbols.chain(locals) {
            definitions.push(Definition { name, module: number, atom, linkage });
        }
    }
    let index = write_index(writer, definitions);
    [&index[..], &[modules.len() as u32], &string::words(target), &rows].concat()
}

fn write_module(
    writer: &mut Writer<'_>,
    &Packed { module, is_member, .. }: &Packed<'_>,
    Buffers { code, scratch, payload }: &mut Buffers,
) -> Result<[u32; 9], Malformed> {
    let (object, summary) = (module.plain(), module.summary());
    let first_atom = writer.next_number();
    let mut written = 0;
    for atom in summary.all_atoms() {
        code.clear();
        let (head, loaded) =
            (object.head(atom), object.load(atom, code, scratch, &mut AtomNumbers)?);
        written += code.len();
        if written > Code::most_words_from(summary.words as usize) {
            return Err("its entry points repeat more execution modes than spvld's limit".into());
        }
        let linkage = head.symbol.map_or(NO_LINKAGE, |symbol| symbol.linkage as u32);
        payload.clear();
        payload.extend([head.kind as u32 | linkage << 8, head.signature.0]);
        payload.extend(head.symbol.map_or(&[][..], |symbol| symbol.name));
        payload.extend([loaded.ids, loaded.notes_start as u32, code.len() as u32]);
        payload.extend(&code.words);
        payload.extend(code.id_bits());
        writer.add(payload);
    }
    Ok([
        summary.version.word(),
        summary.addressing.0,
        summary.memory.0,
        u32::from(summary.has_graphs)
            | u32::from(summary.has_roots) << 1
            | u32::from(summary.has_marks) << 2
            | if is_member { MEMBER } else { 0 },
        summary.words,
        summary.atoms,
        summary.entry_points,
        first_atom,
        writer.add(module.words()),
    ])
}

fn write_index(writer: &mut Writer<'_>, mut definitions: Vec<Definition<'_>>) -> [u32; 4] {
    definitions.sort_by(|a, b| a.name.cmp(&b.name));
    let mut by_name: Vec<&[Definition<'_>]> =
        definitions.chunk_by(|a, b| a.name == b.name).collect();
    let mut contested = Vec::new();
    for found in &by_name {
        // Copies of one inline function are the common case, and need no second look.
        let exports = found.iter().filter(|one| one.linkage.is_exported()).count();
        if exports > 1 && found.iter().any(|one| one.linkage == Linkage::Export) {
            contested.extend_from_slice(&found[0].name);
        }
    }
    let (names, first_bucket) = (by_name.len() as u32, writer.next_number());
    let buckets = (names / 2).max(1);
    let bucket = |found: &&[Definition<'_>]| bucket_of(&found[0].name, buckets);
    by_name.sort_by_cached_key(bucket);
    let (mut by_name, mut payload) = (by_name.into_iter().peekable(), Vec::new());
    for number in 0..buckets {
        payload.clear();
        for one in std::iter::from_fn(|| by_name.next_if(|found| bucket(found) == number)).flatten()
        {
            payload.extend([one.module, one.atom.0, one.linkage as u32]);
            payload.extend_from_slice(&one.name);
        }
        writer.add(&payload);
    }
    [names, first_bucket, buckets, writer.add(&contested)]
}
