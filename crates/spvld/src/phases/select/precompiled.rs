//! Decides whether a link may use a library's precompiled code.
//!
//! The optimiser has inlined the library's functions into each other. So that code is of no use if
//! this link replaces one of them: by `--import`, or by a definition in another input.

use spvld_grammar::string;

use crate::{
    Input, Options,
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
    // Optimised code has lost the resources that only dead code used.
    let (Content::Library(library), false) =
        (input.content(), options.no_precompiled || options.keep_bindings)
    else {
        return Ok(PORTABLE);
    };
    let set_for = |target: &str| library.code.iter().position(|set| set.target == target);
    if let Some(set) = set_for(PREPARED).filter(|_| inputs.len() == 1 && is_whole_program(options))
    {
        return Ok(set);
    }
    let Some(set) = options.target_env.and_then(|target| set_for(target.name())) else {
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

/// Whether the link asks for what was prepared: all entry points, optimised, and nothing else.
fn is_whole_program(options: &Options) -> bool {
    let mut rest = options.clone();
    (rest.optimise, rest.freeze_specs, rest.specs, rest.cache) = Default::default();
    (rest.target_env, rest.strip_debug, rest.verify_ids, rest.time) = Default::default();
    (rest.fatal_warnings, rest.no_warnings, rest.threads) = Default::default();
    options.optimise && rest == Options::default()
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
