//! Calls everything that reads an input. Errors are fine; a panic is the failure. The fuzz targets
//! share this file.

use spvld::{
    Cache, Error, Input, Linked, Options, Pack, TargetEnv,
    inspect::{Description, Header, Language},
};

/// The last step that all the files passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reached {
    Nothing,
    Description,
    Output,
}

/// Describes, packs and links the files that open. The bits of `choice` are the options.
pub fn exercise(files: &[Vec<u8>], choice: u32) -> Reached {
    let open = |(at, file): (usize, &Vec<u8>)| shown(Input::new(format!("in{at}"), file.clone()));
    let inputs: Vec<Input> = files.iter().enumerate().filter_map(open).collect();
    let descriptions: Vec<_> = inputs.iter().filter_map(|input| shown(input.describe())).collect();
    let names = names(&descriptions);
    let options = options(choice, &names, &descriptions);
    match choice >> 29 {
        0 => shown(spvld::split(&inputs, &options)).iter().flatten().for_each(|one| read(one, &[])),
        1 => pack(&inputs, &options),
        2 => files.iter().for_each(|file| disassemble(file)),
        3 => header(&inputs, Language::Glsl),
        4 => header(&inputs, Language::Hlsl),
        5 => shortcuts(&inputs, &options),
        _ => {}
    }
    pipeline(&inputs, &descriptions, &options, choice >> 29 == 5);
    let linked = shown(spvld::link(&inputs, &options)).inspect(|linked| read(linked, &names));
    if linked.is_some() && inputs.len() == files.len() {
        Reached::Output
    } else if descriptions.len() == files.len() {
        Reached::Description
    } else {
        Reached::Nothing
    }
}

fn shown<T>(result: Result<T, Error>) -> Option<T> {
    result.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// Entry points and symbols, for the options that take a name.
fn names(descriptions: &[Description]) -> Vec<&str> {
    let mut names = Vec::new();
    for module in descriptions.iter().flat_map(|description| &description.modules) {
        names.extend(module.entry_points.iter().map(|entry| &*entry.name));
        names.extend(module.exports.iter().chain(&module.imports).map(|symbol| &*symbol.name));
    }
    names
}

/// An option that makes most links fail needs several bits, so that most links go deep.
fn options(choice: u32, names: &[&str], descriptions: &[Description]) -> Options {
    let is_set = |bit: u32| choice >> bit & 1 == 1;
    let (rare, pick) = (choice >> 12 & 15, (choice >> 16 & 0xFF) as usize);
    let name = names.iter().cycle().nth(pick).map(|&name| name.to_owned());
    let mut options = Options::default();
    options.create_library = is_set(0);
    options.allow_partial_linkage = is_set(1);
    options.no_gc = is_set(2);
    options.stub_entry = is_set(3) && options.create_library;
    options.allow_multiple_definition = is_set(4);
    options.fold_wrappers = is_set(5);
    options.strip_debug = is_set(6);
    options.whole_archive = is_set(7);
    options.verify_ids = is_set(8);
    options.use_highest_version = is_set(9);
    options.allow_pointer_mismatch = is_set(10);
    options.no_precompiled = is_set(11);
    options.optimise = is_set(24) || is_set(25);
    options.freeze_specs = is_set(26) && is_set(27);
    options.keep_bindings = is_set(28);
    // The check refuses most mutants, which would then never reach the readers of an output.
    options.skip_validation = is_set(22) || is_set(23);
    if is_set(26) {
        let spec = |id: usize| (id.to_string(), (pick >> id & 1).to_string());
        options.specs.extend((0..3).map(spec));
    }
    match rare {
        1 => options.strict = true,
        2 => options.entries.extend(name),
        3 => options.exports.extend(name),
        4 => options.imports.extend(name),
        5 => options.rename_entries.extend(name.map(|old| (old, "renamed".into()))),
        6..=8 => options.target_env = TargetEnv::all().nth(pick % TargetEnv::all().count()),
        9..=11 => options.assign_bindings = true,
        _ => {}
    }
    if let 11 | 12 = rare {
        let modules = descriptions.iter().flat_map(|description| &description.modules);
        let resources = modules.flat_map(|own| &own.bindings).filter_map(|own| own.name.clone());
        options.bindings.extend(resources.cycle().nth(pick).map(|name| (name, 0, pick as u32 % 3)));
    }
    options
}

/// Links once more with `pipeline`, if the inputs have entry points of several stages.
fn pipeline(
    inputs: &[Input],
    descriptions: &[Description],
    options: &Options,
    tries_shortcuts: bool,
) {
    let modules = descriptions.iter().flat_map(|description| &description.modules);
    let stages: Vec<_> = modules.flat_map(|own| &own.entry_points).map(|own| own.model).collect();
    if stages.iter().any(|&stage| stage != stages[0]) {
        let mut options = options.clone();
        (options.create_library, options.allow_partial_linkage, options.stub_entry) =
            Default::default();
        options.pipeline = true;
        shown(spvld::link(inputs, &options)).inspect(|linked| read(linked, &[]));
        tries_shortcuts.then(|| shortcuts(inputs, &options));
    }
}

fn read(linked: &Linked, names: &[&str]) {
    assert_eq!(linked.to_bytes().len(), 4 * linked.to_words().len());
    linked.warnings().iter().for_each(|warning| assert!(!warning.to_string().is_empty()));
    let _ = (linked.entry_points(), linked.libraries(), shown(linked.reflect()));
    let _ = (linked.contributions(), linked.call_graph());
    for name in names.last().into_iter().chain(&["Int64", "Shader"]) {
        linked.why_live(name);
    }
}

/// Preparing, and reusing functions, change no word.
fn shortcuts(inputs: &[Input], options: &Options) {
    let words = |linked: Result<Linked, Error>| shown(linked).map(|linked| linked.to_words());
    let expected = words(spvld::link(inputs, options));
    let mut options = options.clone();
    options.cache = Some(Cache::new());
    assert!(words(spvld::link(inputs, &options)) == expected);
    let specs = std::mem::take(&mut options.specs);
    let prepared = spvld::prepare(inputs, &options);
    assert!(words(prepared.and_then(|prepared| prepared.specialise(specs))) == expected);
}

fn pack(inputs: &[Input], options: &Options) {
    let mut pack = Pack::new();
    for input in inputs {
        shown(pack.add(input));
    }
    let Some(bytes) = shown(pack.finish()) else { return };
    let library = Input::new("packed", bytes).expect("what was packed opens");
    library.parts().expect("what was packed can be extracted");
    shown(spvld::link(&[library], options)).inspect(|linked| read(linked, &[]));
}

fn header(inputs: &[Input], language: Language) {
    shown(Header::new(inputs, language)).inspect(|header| assert!(header.text().is_ascii()));
}

fn disassemble(file: &[u8]) {
    let words: Vec<u32> = file.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    shown(spvld::disassemble("in", &words));
}
