//! Gathers inputs into a `.spvlib`.

use std::{collections::BTreeMap, fmt, io};

use spvld_grammar::string;

use crate::{
    Diagnostic, Error, Help, Input, LinkOption, Linked, Options, Part, Problem, TargetEnv, Warning,
    diagnostic::Fatal,
    format::{
        input::Content,
        library::{self, Blob, Contents, Packed, Size},
        names,
    },
    job::{
        symbols::Symbols,
        units::{Unit, Units},
    },
    phases::{resolve, select::precompiled},
};

/// Gathers modules and precompiled blobs into a `.spvlib`. The same parts give the same bytes.
///
/// ```
/// # let text = include_str!("../doc/scale.spvasm");
/// let mut pack = spvld::Pack::new();
/// pack.add(&spvld::Input::new("scale.spvasm", text)?)?;
/// let library = spvld::Input::new("maths.spvlib", pack.finish()?)?;
/// assert_eq!(library.parts()?[0].name, "scale.spvasm");
/// # Ok::<(), spvld::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pack {
    modules: Vec<Input>,
    /// For each module, whether a link takes it only when it needs it.
    is_member: Vec<bool>,
    precompiled: BTreeMap<String, Vec<Input>>,
    dxil: Vec<Part>,
}

impl Pack {
    /// The options that [`prepare`](Self::prepare) heeds, besides those for warnings.
    pub const FOR_PREPARING: &[LinkOption] = &[
        LinkOption::PREFER_SIZE,
        LinkOption::FLATTEN_RESOURCE_ARRAYS,
        LinkOption::KEEP_BINDINGS,
        LinkOption::PIPELINE,
        LinkOption::BIND,
        LinkOption::ASSIGN_BINDINGS,
    ];

    /// An empty library.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a module or a DXIL library, or all of those that an archive or a library holds.
    pub fn add(&mut self, input: &Input) -> Result<(), Error> {
        self.add_parts(input, false)
    }

    /// As [`add`](Self::add), but a link takes each module only when it needs it, as from an archive.
    pub fn add_members(&mut self, input: &Input) -> Result<(), Error> {
        self.add_parts(input, true)
    }

    fn add_parts(&mut self, input: &Input, as_members: bool) -> Result<(), Error> {
        let mut add = |module: Input, is_member: bool| {
            self.modules.push(module);
            self.is_member.push((as_members || is_member) && !input.is_whole());
        };
        let named = |name: &str, module| Input::from_content(name.into(), Content::Module(module));
        match input.content() {
            Content::Module(_) => add(input.finished()?, false),
            Content::Archive(members) => {
                members.iter().for_each(|(name, module)| add(named(name, module.clone()), false));
            }
            Content::Library(library) => {
                for row in &library.code[0].modules {
                    let module = library.decode(row).map_err(|what| input.malformed(what))?;
                    add(named(&row.name, module), row.is_member);
                }
            }
            Content::Dxil(_, container) if !container.is_library => {
                let what = format!("a DXIL {} shader, not a library", container.shader_model);
                let error = Diagnostic::bad_input(input.name(), what);
                return Err(error
                    .with_help("compile it with a profile such as `-T lib_6_3`")
                    .into());
            }
            Content::Dxil(..) => {}
        }
        self.dxil.extend(input.dxil_parts()?);
        Ok(())
    }

    /// The SPIR-V modules added so far.
    pub fn modules(&self) -> &[Input] {
        &self.modules
    }

    /// Embeds `module`, which links for `target` then use in place of all the added modules.
    pub fn embed_spirv(&mut self, target: TargetEnv, module: &Input) -> Result<(), Error> {
        self.embed(target.name(), module)
    }

    /// Embeds `module`, which is what [`Options::optimise`](crate::Options::optimise) makes of all the
    /// added modules. Such a link of this library alone then has only the constants left to do.
    pub fn embed_prepared(&mut self, module: &Input) -> Result<(), Error> {
        self.embed(library::PREPARED, module)
    }

    /// Links and optimises the added modules, and embeds the result with its constants open. A link of
    /// this library alone then has only those left to do, if it asks for the same as `options` about
    /// size, bindings and pipelines. Gives the link's warnings.
    pub fn prepare(&mut self, options: &Options) -> Result<Vec<Diagnostic>, Error> {
        let own = precompiled::for_preparing(options);
        let (target, no_warnings) =
            (precompiled::prepared_target(&own), options.no_warnings.clone());
        let own = Options {
            anchors_bindings: own.keep_bindings,
            no_warnings,
            skip_validation: options.skip_validation,
            ..own
        };
        let linked = match own.pipeline {
            true => crate::split(&self.modules, &own)?,
            false => vec![crate::link(&self.modules, &own)?],
        };
        let module = |(index, one): (usize, &Linked)| match own.pipeline {
            true => Input::from_words(format!("prepared-{index}.spv"), one.to_words()),
            false => Input::from_words("prepared.spv", one.to_words()),
        };
        self.precompiled
            .insert(target, linked.iter().enumerate().map(module).collect::<Result<_, _>>()?);
        Ok(linked.iter().flat_map(Linked::warnings).cloned().collect())
    }

    fn embed(&mut self, target: &str, module: &Input) -> Result<(), Error> {
        if !matches!(module.content(), Content::Module(module) if !module.is_built) {
            return Err(Diagnostic::bad_input(module.name(), "not a SPIR-V module").into());
        }
        self.precompiled.insert(target.into(), vec![module.clone()]);
        Ok(())
    }

    /// The bytes of the library.
    pub fn finish(&self) -> Result<Vec<u8>, Error> {
        let contents = self.contents()?;
        Ok(contents.to_bytes(contents.measure()?))
    }

    /// Finds all that is wrong or doubtful, so that the library can then be written as it is made.
    pub fn check(&self) -> Result<CheckedPack<'_>, Error> {
        let contents = self.contents()?;
        let size = contents.measure()?;
        Ok(CheckedPack { contents, size, warnings: Vec::from_iter(self.clashes()?) })
    }

    fn contents(&self) -> Fatal<Contents<'_>> {
        fn packed(input: &Input, is_member: bool) -> Option<Packed<'_>> {
            let Content::Module(module) = input.content() else { return None };
            Some(Packed { name: input.name(), module, is_member })
        }
        if !self.precompiled.is_empty() && self.is_member.contains(&true) {
            let message =
                "precompiled code is one module, so it cannot stand for an archive's members";
            return Err(Diagnostic::error(Problem::BadInput, message));
        }
        let modules = self.modules.iter().zip(&self.is_member);
        let portable = modules.filter_map(|(input, &is_member)| packed(input, is_member));
        let precompiled = self.precompiled.iter().map(|(target, modules)| {
            (&**target, modules.iter().filter_map(|own| packed(own, false)).collect())
        });
        let dxil = self.dxil.iter().map(|part| Blob {
            name: &part.name,
            target: part.target.as_deref().unwrap_or_default(),
            bytes: &part.bytes,
        });
        let code = [("", portable.collect())].into_iter().chain(precompiled).collect();
        Ok(Contents { code, dxil: dxil.collect() })
    }

    /// One warning for all the symbols that every link would find twice.
    fn clashes(&self) -> Fatal<Option<Diagnostic>> {
        const MOST_LISTED: usize = 4;
        let modules =
            self.modules.iter().zip(&self.is_member).filter(|(_, is_member)| !**is_member);
        let units =
            Units::new(modules.flat_map(|(input, _)| Unit::all_in(input, 0, false)).collect());
        let symbols = Symbols::new(&units, &Options::default())?;
        let clashes = resolve::certain_clashes(&symbols)?;
        let what = match clashes.len() {
            0 => return Ok(None),
            1 => "a symbol is".to_owned(),
            count => format!("{count} symbols are"),
        };
        let message =
            format!("{what} exported more than once, which fails every link of the library");
        let mut warning = Diagnostic::warn(Warning::PackedDuplicate, message);
        for (found, name) in clashes.iter().take(MOST_LISTED) {
            let [a, b] = [found[0], found[1]].map(|one| units[one.unit].name());
            let note = format!("{} by {a} and {b}", names::quoted(&string::decode(name)));
            warning = warning.with_note(note).in_file(&a).in_file(&b);
        }
        let help =
            Help::from("with `pack --as-archive` a link takes only the modules that it needs")
                .or(LinkOption::ALLOW_MULTIPLE_DEFINITION.help("link with {}"));
        Ok(Some(warning.with_help(help)))
    }
}

/// What [`Pack::check`] gives.
///
/// ```
/// # let text = include_str!("../doc/scale.spvasm");
/// let (mut pack, scale) = (spvld::Pack::new(), spvld::Input::new("scale.spvasm", text)?);
/// pack.add(&scale)?;
/// pack.add(&scale)?;
/// let checked = pack.check()?;
/// assert_eq!(checked.warnings()[0].warning(), Some(spvld::Warning::PackedDuplicate));
/// checked.write_to(std::io::sink()).unwrap();
/// # Ok::<(), spvld::Error>(())
/// ```
pub struct CheckedPack<'a> {
    contents: Contents<'a>,
    size: Size,
    warnings: Vec<Diagnostic>,
}

impl CheckedPack<'_> {
    /// What is doubtful.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Writes the bytes of [`Pack::finish`], in large pieces and without holding them all.
    pub fn write_to(&self, out: impl io::Write) -> io::Result<()> {
        self.contents.write_to(out, self.size)
    }
}

impl fmt::Debug for CheckedPack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CheckedPack").field("warnings", &self.warnings).finish_non_exhaustive()
    }
}
