//! Reports the names that two modules export.

use spvld_grammar::string;

use crate::{
    Diagnostic, LinkOption, Problem,
    analysis::placeholders,
    diagnostic::{Fatal, Log},
    format::{names, object::Linkage},
    job::{
        loader,
        symbols::{Definition, Name, Symbols},
    },
    quirks,
};

const MOST_FILES_LISTED: usize = 8;

/// A name, with its definitions.
type Clash<'a> = (Vec<Definition>, Name<'a>);

pub(super) fn report(symbols: &Symbols<'_>, log: &mut Log) -> Fatal<()> {
    for (found, name) in clashes(symbols)? {
        log.report(clash(symbols, name, &found, log.wants_detail())?);
    }
    Ok(())
}

/// Those that no `--import` can cure.
pub(crate) fn certain_clashes<'a>(symbols: &Symbols<'a>) -> Fatal<Vec<Clash<'a>>> {
    let mut all = clashes(symbols)?;
    all.retain(|(found, _)| real_count(symbols, found) > 1);
    Ok(all)
}

/// How many of them are no placeholders, which only the compilers of shaders write.
fn real_count(symbols: &Symbols<'_>, found: &[Definition]) -> usize {
    let is_placeholder = |one: &Definition| {
        !symbols.units[one.unit].summary.is_kernel()
            && placeholders::computes_nothing(&symbols.units[one.unit], one.atom).unwrap_or(false)
    };
    found.iter().filter(|one| !is_placeholder(one)).count()
}

fn clashes<'a>(symbols: &Symbols<'a>) -> Fatal<Vec<Clash<'a>>> {
    let (mut found, mut clashes) = (Vec::new(), Vec::new());
    for name in symbols.contested_names()? {
        // spirv-link lets an export replace only a weak symbol, and knows no overloads.
        let counts = |linkage| {
            linkage == Linkage::Export || symbols.is_strict && linkage == Linkage::LinkOnceOdr
        };
        symbols.look_up(name, counts, &mut found)?;
        if !symbols.is_strict {
            found.dedup_by_key(|one| one.unit);
        }
        if found.len() > 1 && found[0].linkage == Linkage::Export {
            clashes.push((found.clone(), name));
        }
    }
    clashes.sort_unstable();
    Ok(clashes)
}

fn clash(
    symbols: &Symbols<'_>,
    name: &[u32],
    found: &[Definition],
    has_lines: bool,
) -> Fatal<Diagnostic> {
    let name = string::decode(name);
    let message = format!("duplicate symbol {}", names::spelled_out(&name));
    let mut error = Diagnostic::error(Problem::DuplicateSymbol, message).about(&name);
    for one in found.iter().take(MOST_FILES_LISTED) {
        let file = symbols.units[one.unit].name();
        let place = if has_lines {
            loader::file_and_line(symbols.units, one.unit, one.atom)
        } else {
            file.clone()
        };
        error = error.with_note(format!("exported by {place}")).in_file(&file);
    }
    if let Some(more @ 1..) = found.len().checked_sub(MOST_FILES_LISTED) {
        error = error.with_note(format!("and by {more} more"));
    }
    if found.len() <= MOST_FILES_LISTED && real_count(symbols, found) == 1 {
        let name = quirks::glslang::without_parameters(&name);
        let help = LinkOption::IMPORT.help("if all but one are placeholders, add {}");
        return Ok(error.with_help(help.with_value(name)));
    }
    let (kernel, mut kernels) = (quirks::llvm::called_kernel(&name), Vec::new());
    symbols.look_up(&string::words(kernel), |linkage| linkage == Linkage::Kernel, &mut kernels)?;
    Ok(error.with_help(match kernels[..] {
        [_, second, ..] => {
            let renaming = format!("{}:{kernel}=NEW", symbols.units[second.unit].name());
            let rename = LinkOption::RENAME_ENTRY.help("if they differ, rename one with {}");
            LinkOption::ALLOW_MULTIPLE_DEFINITION
                .help("if these kernels are copies of one template, {} takes the first")
                .and(rename.with_value(renaming))
        }
        _ => LinkOption::ALLOW_MULTIPLE_DEFINITION.help(
            "{} takes the first, which suits weak symbols and templates that a compiler wrote as \
             plain exports",
        ),
    }))
}
