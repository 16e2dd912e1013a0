//! Writes a `.spvlib`.

use std::collections::BTreeMap;

use spvld_grammar::string;

use super::{NO_LINKAGE, SECTION_CODE, SECTION_DECODER, SECTION_DXIL, bucket_of, records::Writer};
use crate::{
    Diagnostic, Problem,
    diagnostic::{Fatal, Log},
    object::{AtomId, AtomNumbers, Code, DECODER_REVISION, Linkage, Malformed, Module, Scratch},
};

/// What a library is to hold.
pub(crate) struct Contents<'a> {
    /// For each target, its modules with their names. The portable code comes first, for "".
    pub code: Vec<(&'a str, Vec<(&'a str, &'a Module)>)>,
    pub dxil: Vec<Blob<'a>>,
}

pub(crate) struct Blob<'a> {
    pub name: &'a str,
    pub target: &'a str,
    pub bytes: &'a [u8],
}

pub(crate) fn write(contents: &Contents<'_>, log: &mut Log) -> Fatal<Vec<u8>> {
    let (mut writer, mut root) = (Writer::new(), Vec::new());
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
    let too_large = || Diagnostic::error(Problem::Limit, "a library cannot pass 16 GiB");
    writer.finish(&root).ok_or_else(too_large)
}

/// Without its folder, so that the bytes do not depend on where the library was built.
fn stored_name(name: &str) -> Vec<u32> {
    string::words(&name.rsplit(['/', '\\']).next().unwrap_or(name).replace('\0', ""))
}

/// For each name: the module, atom and linkage of each definition.
type Definitions = BTreeMap<Vec<u32>, Vec<(u32, AtomId, Linkage)>>;

fn code_section(
    writer: &mut Writer,
    target: &str,
    modules: &[(&str, &Module)],
    log: &mut Log,
) -> Vec<u32> {
    let (mut rows, mut definitions) = (Vec::new(), Definitions::new());
    for (number, &(file, module)) in (0..).zip(modules) {
        match write_module(writer, module) {
            Ok(row) => rows.extend(row.into_iter().chain(stored_name(file))),
            Err(what) => log.report(Diagnostic::bad_input(file, what)),
        }
        let symbols = module.symbols().filter(|symbol| symbol.linkage != Linkage::Import);
        let symbols = symbols.map(|symbol| (symbol.name.to_vec(), symbol.atom, symbol.linkage));
        let locals = module.local_functions();
        let locals = locals.map(|(name, atom)| (string::words(&name), atom, Linkage::Local));
        for (name, atom, linkage) in symbols.chain(locals) {
            definitions.entry(name).or_default().push((number, atom, linkage));
        }
    }
    let index = write_index(writer, &definitions);
    [&index[..], &[modules.len() as u32], &string::words(target), &rows].concat()
}

fn write_module(writer: &mut Writer, module: &Module) -> Result<[u32; 9], Malformed> {
    let (object, summary) = (module.plain(), module.summary());
    let (mut code, mut scratch, mut payload) = (Code::default(), Scratch::default(), Vec::new());
    let first_atom = writer.next_number();
    let mut written = 0;
    for atom in summary.all_atoms() {
        code.clear();
        let (head, loaded) =
            (object.head(atom), object.load(atom, &mut code, &mut scratch, &mut AtomNumbers)?);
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
        let id_bits = payload.len();
        payload.resize(id_bits + code.len().div_ceil(32), 0);
        for at in 0..code.len() {
            payload[id_bits + at / 32] |= u32::from(code.is_id(at)) << (at % 32);
        }
        writer.add(&payload);
    }
    Ok([
        summary.version.word(),
        summary.addressing.0,
        summary.memory.0,
        u32::from(summary.has_graphs)
            | u32::from(summary.has_roots) << 1
            | u32::from(summary.has_marks) << 2,
        summary.words,
        summary.atoms,
        summary.entry_points,
        first_atom,
        writer.add(module.words()),
    ])
}

fn write_index(writer: &mut Writer, definitions: &Definitions) -> [u32; 4] {
    let count = (definitions.len() / 2).max(1) as u32;
    let (mut buckets, mut contested) = (vec![Vec::new(); count as usize], Vec::new());
    for (name, found) in definitions {
        let bucket = &mut buckets[bucket_of(name, count) as usize];
        for &(module, atom, linkage) in found {
            bucket.extend([module, atom.0, linkage as u32]);
            bucket.extend(name);
        }
        // Copies of one inline function are the common case, and need no second look.
        let exports = found.iter().filter(|(_, _, linkage)| linkage.is_exported()).count();
        if exports > 1 && found.iter().any(|&(_, _, linkage)| linkage == Linkage::Export) {
            contested.extend(name);
        }
    }
    let first_bucket = writer.next_number();
    for bucket in &buckets {
        writer.add(bucket);
    }
    [definitions.len() as u32, first_bucket, count, writer.add(&contested)]
}
