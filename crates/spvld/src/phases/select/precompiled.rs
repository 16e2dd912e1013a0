//! Decides whether a link may use a library's precompiled code.
//!
//! The optimiser has inlined the library's functions into each other. So that code is of no use if
//! this link replaces one of them: by `--import`, or by a definition in another input.

use spvld_grammar::string;
use xxhash_rust::xxh3::xxh3_128;

use crate::{
    Input, LinkOption, Options, TargetEnv,
    diagnostic::Fatal,
    format::{
        input::Content,
        library::{Library, PREPARED},
        names,
        object::{Linkage, Malformed, Symbol},
    },
};

const PORTABLE: usize = 0;

/// The code set to use of the input at `position`.
pub(super) fn choose(inputs: &[Input], position: usize, options: &Options) -> Fatal<usize> {
    let input = &inputs[position];
    let (Content::Library(library), false) = (input.content(), options.no_precompiled) else {
        return Ok(PORTABLE);
    };
    let set_for = |target: &str| library.code.iter().position(|set| set.target == target);
    if inputs.len() == 1
        && is_whole_program(options)
        && let Some(set) = set_for(&prepared_target(options))
    {
        return Ok(set);
    }
    // Optimised code has lost the resources that only dead code used.
    let keeps_unused =
        options.keep_bindings || options.preserve_bindings || options.preserve_spec_constants;
    let target = options.target_env.filter(|_| !keeps_unused);
    let Some(set) = target.and_then(|target| set_for(target.name())) else {
        return Ok(PORTABLE);
    };
    let defines = |name: &[u32], matters: &dyn Fn(Linkage) -> bool| {
        let mut found = false;
        let look = |_, symbol: Symbol<'_>| found |= matters(symbol.linkage);
        library
            .look_up(&library.code[PORTABLE], name, look)
            .map_err(|what| input.malformed(what))?;
        Fatal::Ok(found)
    };
    let (patterns, names): (Vec<&str>, Vec<&str>) =
        options.imports.iter().map(String::as_str).partition(|name| name.contains('*'));
    if !patterns.is_empty()
        && has_local_like(library, &patterns).map_err(|what| input.malformed(what))?
    {
        return Ok(PORTABLE);
    }
    for name in names {
        if defines(&string::words(name), &|linkage| linkage == Linkage::Local)? {
            return Ok(PORTABLE);
        }
    }
    for other in inputs[..position].iter().chain(&inputs[position + 1..]) {
        for symbol in exports(other)? {
            let are_copies = |own| own == Linkage::LinkOnceOdr && symbol.linkage == own;
            if defines(symbol.name, &|own| own.is_exported() && !are_copies(own))? {
                return Ok(PORTABLE);
            }
        }
    }
    Ok(set)
}

/// Of `options`, those that a prepared shader is made with.
pub(crate) fn for_preparing(options: &Options) -> Options {
    Options {
        optimise: true,
        prefer_size: options.prefer_size,
        flatten_resource_arrays: options.flatten_resource_arrays,
        keep_bindings: options.keep_bindings,
        pipeline: options.pipeline,
        bindings: options.bindings.clone(),
        assign_bindings: options.assign_bindings,
        ..Options::default()
    }
}

/// The name of the code set that is prepared for `options`, such as `prepared-pipeline`.
pub(crate) fn prepared_target(options: &Options) -> String {
    let switches = [
        (options.prefer_size, LinkOption::PREFER_SIZE),
        (options.flatten_resource_arrays, LinkOption::FLATTEN_RESOURCE_ARRAYS),
        (options.keep_bindings, LinkOption::KEEP_BINDINGS),
        (options.pipeline, LinkOption::PIPELINE),
        (options.assign_bindings, LinkOption::ASSIGN_BINDINGS),
    ];
    let names = switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, option)| option.name());
    let mut target = [PREPARED].into_iter().chain(names).collect::<Vec<&str>>().join("-");
    if !options.bindings.is_empty() {
        let moves = options
            .bindings
            .iter()
            .map(|(name, set, binding)| format!("{name}\0{set}:{binding}\0"));
        target += &format!("-bind-{:032x}", xxh3_128(moves.collect::<String>().as_bytes()));
    }
    // OpenGL numbers its bindings in another way.
    let moves_bindings = options.assign_bindings || !options.bindings.is_empty();
    target
        + if moves_bindings && options.target_env.is_some_and(TargetEnv::is_opengl) {
            "-opengl"
        } else {
            ""
        }
}

/// Whether the link asks for what was prepared: all entry points, optimised, and nothing else.
fn is_whole_program(options: &Options) -> bool {
    let mut rest = options.clone();
    (rest.legalise, rest.freeze_specs, rest.specs, rest.cache) = Default::default();
    (rest.target_env, rest.strip_debug, rest.verify_ids, rest.time) = Default::default();
    (rest.fatal_warnings, rest.no_warnings, rest.threads) = Default::default();
    rest == for_preparing(options)
}

fn has_local_like(library: &Library, patterns: &[&str]) -> Result<bool, Malformed> {
    let (patterns, mut found) = (names::Patterns::new(patterns.iter().copied()), false);
    library.visit_symbols(&library.code[PORTABLE], |_, symbol| {
        found |=
            symbol.linkage == Linkage::Local && patterns.any_matches(&string::decode(symbol.name));
    })?;
    Ok(found)
}

fn exports(input: &Input) -> Fatal<Vec<Symbol<'_>>> {
    let mut symbols: Vec<Symbol<'_>> = Vec::new();
    match input.content() {
        Content::Module(module) => symbols.extend(module.symbols()),
        Content::Archive(members) => {
            symbols.extend(members.iter().flat_map(|(_, module)| module.symbols()))
        }
        Content::Library(library @ Library { code, .. }) => library
            .visit_symbols(&code[PORTABLE], |_, symbol| symbols.push(symbol))
            .map_err(|what| input.malformed(what))?,
        Content::Dxil(..) => {}
    }
    symbols.retain(|symbol| symbol.linkage.is_exported());
    Ok(symbols)
}
