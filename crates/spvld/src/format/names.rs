//! Symbol names as people know them.

use std::{collections::BTreeSet, fmt};

use foldhash::HashMap;

use crate::quirks::{self, glslang::without_parameters};

/// A name of a few hundred bytes can demangle to gigabytes.
const LONGEST_DEMANGLED: usize = 4096;

/// The source-level form of a C++, OpenCL, Rust or Slang symbol name; any other name as it is.
///
/// ```
/// assert_eq!(spvld::demangle("_Z5scalejf"), "scale(unsigned int, float)");
/// assert_eq!(spvld::demangle("_S3lib5scorep1pi_uu"), "lib.score");
/// assert_eq!(spvld::demangle("_ZTS4FillIfE"), "Fill<float>");
/// assert_eq!(spvld::demangle("main"), "main");
/// ```
pub fn demangle(name: &str) -> String {
    let demangled = rust(name).or_else(|| itanium(name)).or_else(|| quirks::slang::demangle(name));
    demangled.unwrap_or_else(|| name.to_owned())
}

fn rust(name: &str) -> Option<String> {
    // Rust's older scheme is a subset of C++'s, told from it by the hash at its end.
    let is_rust = name.starts_with("_R") || name.starts_with("_ZN") && name.contains("17h");
    let symbol = rustc_demangle::try_demangle(name).ok().filter(|_| is_rust)?;
    let mut text = Bounded(String::new());
    fmt::write(&mut text, format_args!("{symbol:#}")).ok().map(|()| text.0)
}

fn itanium(name: &str) -> Option<String> {
    // Without the prefix, a name such as `f` would be read as the type `float`.
    if !name.starts_with("_Z") {
        return None;
    }
    let symbol = cpp_demangle::BorrowedSymbol::new(name.as_bytes()).ok()?;
    let mut text = Bounded(String::new());
    symbol.structured_demangle(&mut text, &Default::default()).ok()?;
    Some(quirks::llvm::sycl_kernel_type(&text.0).map(str::to_owned).unwrap_or(text.0))
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST_DEMANGLED { Err(fmt::Error) } else { Ok(()) }
    }
}

/// `name` for a message: demangled and in quotes.
pub(crate) fn quoted(name: &str) -> String {
    format!("`{}`", demangle(name))
}

/// As [`quoted`], followed by the symbol itself if that is mangled.
pub(crate) fn spelled_out(name: &str) -> String {
    match demangle(name) {
        plain if plain == name => format!("`{name}`"),
        demangled => format!("`{demangled}` ({name})"),
    }
}

/// What else a user may write for `symbol`: its demangled form, with or without parameters and
/// qualification.
pub(crate) fn demangled_forms(symbol: &str) -> Vec<String> {
    let demangled = demangle(symbol);
    let base = without_parameters(&demangled);
    let unqualified = base.rsplit(['.', ':']).next().filter(|_| demangled != symbol);
    let all = [symbol, &demangled, base].into_iter().chain(unqualified);
    let mut forms: Vec<&str> = all.collect();
    forms.dedup();
    forms[1..].iter().map(|&form| form.to_owned()).collect()
}

/// Patterns, by what they start with, so that a name meets only those that it may fit.
pub(crate) struct Patterns<'a> {
    by_start: HashMap<&'a str, Vec<&'a str>>,
    start_lengths: BTreeSet<usize>,
}

impl<'a> Patterns<'a> {
    pub fn new(patterns: impl Iterator<Item = &'a str>) -> Self {
        let mut by_start = HashMap::<&str, Vec<&str>>::default();
        for pattern in patterns {
            by_start
                .entry(pattern.split('*').next().unwrap_or_default())
                .or_default()
                .push(pattern);
        }
        Self { start_lengths: by_start.keys().map(|start| start.len()).collect(), by_start }
    }

    pub fn any_matches(&self, name: &str) -> bool {
        let starts = self.start_lengths.iter().filter_map(|&length| name.get(..length));
        starts.filter_map(|start| self.by_start.get(start)).flatten().any(|one| matches(one, name))
    }
}

/// Whether `name` fits `pattern`, in which each `*` stands for any text.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    let mut pieces = middle.split('*');
    inner
        .and_then(|inner| pieces.try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

/// The candidate that `name` was most likely meant to be: another overload, or a near spelling.
pub(crate) fn nearest(name: &str, candidates: impl Iterator<Item = String>) -> Option<String> {
    const LONGEST_COMPARED: usize = 200;
    const MOST_COMPARED: usize = 20_000;
    let shown = demangle(name);
    let base = without_parameters(&shown);
    let tolerance = base.len().div_ceil(4).min(3);
    let rank = |candidate: String| {
        let demangled = demangle(&candidate);
        let other = without_parameters(&demangled);
        let unqualified = other.rsplit(['.', ':']).next()?;
        let close = base.len().abs_diff(other.len()) <= tolerance && base.len() <= LONGEST_COMPARED;
        let distance = match () {
            () if unqualified.eq_ignore_ascii_case(base) || other == base => 0,
            () if close => strsim::osa_distance(base, other),
            () => return None,
        };
        let same_start = name.bytes().zip(candidate.bytes()).take_while(|(a, b)| a == b).count();
        (distance <= tolerance).then_some((distance, usize::MAX - same_start, candidate))
    };
    candidates.take(MOST_COMPARED).filter_map(rank).min().map(|(_, _, candidate)| candidate)
}
