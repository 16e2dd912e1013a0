//! Decides whether a link may use a library's precompiled code.
//!
//! The optimiser has inlined the library's functions into each other. So that code is of no use if
//! this link replaces one of them: by `--import`, or by a definition in another input.

use spvld_grammar::string;

use crate::{
    Input, Options,
    diagnostic::Fatal,
    input::Content,
    library::Library,
    names,
    object::{Linkage, Malformed, Symbol},
};

const PORTABLE: usize = 0;

/// The code set to use of the input at `position`.
pub(super) fn choose(inputs: &[Input], position: usize, options: &Options) -> Fatal<usize> {
    let input = &inputs[position];
    let (Content::Library(library), Some(target), false) =
        (input.content(), options.target_env, options.no_precompiled)
    else {
        return Ok(PORTABLE);
    };
    let Some(set) = library.code.iter().position(|set| set.target == target.name()) else {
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
    for name in &options.imports {
        let is_replaced = match name.contains('*') {
            true => has_local_like(library, name).map_err(|what| input.malformed(what))?,
            false => defines(&string::words(name), &|linkage| linkage == Linkage::Local)?,
        };
        if is_replaced {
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

fn has_local_like(library: &Library, pattern: &str) -> Result<bool, Malformed> {
    let mut found = false;
    library.visit_symbols(&library.code[PORTABLE], |_, symbol| {
        found |= symbol.linkage == Linkage::Local
            && names::matches(pattern, &string::decode(symbol.name));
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
