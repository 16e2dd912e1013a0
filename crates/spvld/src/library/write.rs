//! Writes a `.spvlib`.

use std::collections::BTreeMap;

use spvld_grammar::string;

use super::{NO_LINKAGE, SECTION_CODE, SECTION_DXIL, bucket_of, records::Writer};
use crate::{
    Diagnostic, Error, Input, Options, Part, PartKind, Problem, TargetEnv,
    diagnostic::{Fatal, Log},
    input::Content,
    object::{AtomId, Code, Linkage, Malformed, Module, Scratch},
    words::string_words,
};

/// Gathers modules and precompiled blobs into a `.spvlib`. The same parts give the same bytes.
///
/// ```
/// # let text = include_str!("../../doc/scale.spvasm");
/// let mut pack = spvld::Pack::new();
/// pack.add(&spvld::Input::new("scale.spvasm", text)?)?;
/// let library = spvld::Input::new("maths.spvlib", pack.finish()?)?;
/// assert_eq!(library.parts()?[0].name, "scale.spvasm");
/// # Ok::<(), spvld::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pack {
    modules: Vec<Input>,
    precompiled: BTreeMap<&'static str, Input>,
    dxil: Vec<Part>,
}

impl Pack {
    /// An empty library.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a module or a DXIL library, or all of those that an archive or a library holds.
    pub fn add(&mut self, input: &Input) -> Result<(), Error> {
        match input.content() {
            Content::Module(module) if module.is_built => {
                // A library holds modules that can be extracted, which the builder's are not yet.
                let options = Options {
                    create_library: true,
                    allow_partial_linkage: true,
                    ..Options::default()
                };
                let linked = crate::link(std::slice::from_ref(input), &options)?;
                self.modules.push(Input::new(input.name(), linked.to_bytes())?);
            }
            Content::Module(_) => self.modules.push(input.clone()),
            Content::Dxil(_, container) if !container.is_library => {
                let what = format!("a DXIL {} shader, not a library", container.shader_model);
                let error = Diagnostic::bad_input(input.name(), what);
                return Err(error
                    .with_help("compile it with a profile such as `-T lib_6_3`")
                    .into());
            }
            _ => {
                for part in input.parts()? {
                    match part.kind {
                        PartKind::Module => self.modules.push(Input::new(part.name, part.bytes)?),
                        PartKind::Dxil => self.dxil.push(part),
                        PartKind::PrecompiledSpirv => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// The SPIR-V modules added so far.
    pub fn modules(&self) -> &[Input] {
        &self.modules
    }

    /// Embeds `module`, which links for `target` then use in place of all the added modules.
    pub fn embed_spirv(&mut self, target: TargetEnv, module: &Input) -> Result<(), Error> {
        if !matches!(module.content(), Content::Module(module) if !module.is_built) {
            return Err(Diagnostic::bad_input(module.name(), "not a SPIR-V module").into());
        }
        self.precompiled.insert(target.name(), module.clone());
        Ok(())
    }

    /// The bytes of the library.
    pub fn finish(&self) -> Result<Vec<u8>, Error> {
        let mut log = Log::default();
        let outcome = self.write(&mut log);
        Ok(log.finish(outcome, false)?.0)
    }

    fn write(&self, log: &mut Log) -> Fatal<Vec<u8>> {
        let (mut writer, mut root) = (Writer::new(), Vec::new());
        let mut add_section = |kind: u32, fields: Vec<u32>| {
            root.extend([kind, fields.len() as u32]);
            root.extend(fields);
        };
        add_section(SECTION_CODE, code_section(&mut writer, "", &self.modules, log));
        for (target, module) in &self.precompiled {
            let modules = std::slice::from_ref(module);
            add_section(SECTION_CODE, code_section(&mut writer, target, modules, log));
        }
        for blob in &self.dxil {
            let mut payload = Vec::new();
            string::encode(&blob.bytes, &mut payload);
            let mut fields = vec![writer.add(&payload), blob.bytes.len() as u32];
            fields.extend(string_words(blob.target.as_deref().unwrap_or_default()));
            fields.extend(stored_name(&blob.name));
            add_section(SECTION_DXIL, fields);
        }
        let too_large = || Diagnostic::error(Problem::Limit, "a library cannot pass 16 GiB");
        writer.finish(&root).ok_or_else(too_large)
    }
}

/// Without its folder, so that the bytes do not depend on where the library was built.
fn stored_name(name: &str) -> Vec<u32> {
    string_words(&name.rsplit(['/', '\\']).next().unwrap_or(name).replace('\0', ""))
}

/// For each name: the module, atom and linkage of each definition.
type Definitions = BTreeMap<Vec<u32>, Vec<(u32, AtomId, Linkage)>>;

fn code_section(writer: &mut Writer, target: &str, inputs: &[Input], log: &mut Log) -> Vec<u32> {
    let (mut rows, mut definitions) = (Vec::new(), Definitions::new());
    for (number, input) in (0..).zip(inputs) {
        let Content::Module(module) = input.content() else { continue };
        match write_module(writer, module) {
            Ok(row) => rows.extend(row.into_iter().chain(stored_name(input.name()))),
            Err(what) => log.report(Diagnostic::bad_input(input.name(), what)),
        }
        let symbols = module.symbols().filter(|symbol| symbol.linkage != Linkage::Import);
        let symbols = symbols.map(|symbol| (symbol.name.to_vec(), symbol.atom, symbol.linkage));
        let locals = module.local_functions();
        let locals = locals.map(|(name, atom)| (string_words(&name), atom, Linkage::Local));
        for (name, atom, linkage) in symbols.chain(locals) {
            definitions.entry(name).or_default().push((number, atom, linkage));
        }
    }
    let index = write_index(writer, &definitions);
    [&index[..], &[inputs.len() as u32], &string_words(target), &rows].concat()
}

fn write_module(writer: &mut Writer, module: &Module) -> Result<[u32; 9], Malformed> {
    let (object, summary) = (module.object(), module.summary());
    let (mut code, mut scratch, mut payload) = (Code::default(), Scratch::default(), Vec::new());
    let first_atom = writer.next_number();
    let mut written = 0;
    for atom in summary.all_atoms() {
        code.clear();
        let (head, loaded) = (object.head(atom)?, object.load(atom, &mut code, &mut scratch)?);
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
        summary.has_graphs.into(),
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
