//! The roots of a link: its entry points, under their final names, and what stays exported.

mod templates;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Inst, Instructions, enums::ExecutionMode, string, view};

use crate::{
    Diagnostic, LinkOption, Options, Problem, Warning,
    analysis::stages::is_stage_called,
    diagnostic::{Fatal, Log},
    format::{
        names,
        object::{AtomId, AtomKind, Code, Scratch},
    },
    graph::UnitId,
    job::{
        program::{Entry, Roots},
        symbols::Symbols,
        units::Units,
    },
    quirks,
};

pub(crate) fn roots(
    units: &Units,
    symbols: &Symbols<'_>,
    options: &Options,
    log: &mut Log,
) -> Fatal<Roots> {
    let mut entries = all_entries(units)?;
    let new_names = new_names(&entries, units, options, log);
    let is_copy = templates::find_copies(&entries, &new_names, symbols, options)?;
    for (&at, &new) in &new_names {
        new.clone_into(&mut entries[at].name);
    }
    let mut is_copy = is_copy.into_iter();
    entries.retain(|_| is_copy.next() == Some(false));
    let (entries, entries_in_members) = pick(entries, units, options, log);

    let asks_for_something = options.create_library || !options.exports.is_empty();
    let has_nothing = entries.is_empty() && options.entries.is_empty();
    let falls_back = has_nothing && !asks_for_something;
    if falls_back {
        let message = "the inputs have no entry point, so they are kept whole, as a library";
        let warning = Diagnostic::warn(Warning::NoEntryPoint, message);
        log.report(warning.with_help(LinkOption::CREATE_LIBRARY.help("{} asks for a library")));
    }
    let is_library = options.create_library || falls_back;
    let mut exports = if is_library { symbols.all_exports()? } else { Vec::new() };
    for name in &options.exports {
        let mut found = symbols.called(name)?;
        found.retain(|one| one.linkage.is_exported());
        if found.is_empty() {
            let message = format!("{} names `{name}`, which no input exports", LinkOption::EXPORT);
            let error = Diagnostic::error(Problem::UndefinedSymbol, message).about(name);
            log.report(symbols.with_near_name(error, name, log));
        }
        exports.extend(found);
    }
    Ok(Roots {
        moves: Default::default(),
        entries,
        exports,
        is_library,
        is_whole: options.no_gc || falls_back,
        is_split: false,
        entries_in_members,
    })
}

/// Takes from `roots` the entry points that a split has a module for. The others go into each.
pub(crate) fn split(roots: &mut Roots) -> Fatal<Vec<Entry>> {
    let has_module = |entry: &mut Entry| !entry.runs_itself && entry.model.is_some();
    let mut entries: Vec<Entry> = roots.entries.extract_if(.., has_module).collect();
    if entries.is_empty() {
        return Err(Diagnostic::error(Problem::EntryPoint, "there is no entry point to split by"));
    }
    if entries.iter().any(|entry| entry.is_declared) {
        let key = |entry: &Entry| (entry.model, entry.name.clone());
        let defined: HashSet<_> = entries.iter().filter(|e| !e.is_declared).map(key).collect();
        entries.retain(|entry| !entry.is_declared || !defined.contains(&key(entry)));
    }
    roots.is_split = true;
    Ok(entries)
}

fn all_entries(units: &Units) -> Fatal<Vec<Entry>> {
    let (mut entries, mut code, mut scratch) = (Vec::new(), Code::default(), Scratch::default());
    for (id, unit) in units.iter() {
        for atom in unit.summary.all_atoms().take_while(|_| unit.summary.has_graphs) {
            let name = |mut code: Instructions<'_>, _: Instructions<'_>| {
                Some(string::decode(view::GraphEntryPointARM::of(code.next()?)?.name_and_interface))
            };
            let is_graph = unit.object().head(atom).map_err(|what| unit.malformed(what))?.kind
                == AtomKind::Graph;
            if is_graph && let Some(name) = unit.read_atom(atom, name)? {
                entries.push(Entry {
                    unit: id,
                    atom,
                    name,
                    model: None,
                    is_declared: false,
                    runs_itself: false,
                    linkage: None,
                });
            }
        }
        for atom in unit.summary.entry_atoms() {
            code.clear();
            let malformed = |what| unit.malformed(what);
            unit.object().load(atom, &mut code, &mut scratch).map_err(malformed)?;
            let Some(entry) = view::EntryPoint::of(Inst::read(&code.words, 0)) else { continue };
            let (name, model) = (string::decode(entry.name()), Some(entry.model));
            let function = AtomId(entry.function.0.min(unit.summary.atoms - 1));
            let head = unit.object().head(function).map_err(malformed)?;
            let is_declared = head.kind == AtomKind::Declaration;
            let linkage = head.symbol.map(|symbol| symbol.linkage);
            let mut modes = Instructions::new(&code.words, 0).filter_map(view::ExecutionMode::of);
            let runs_itself = modes.any(|note| {
                matches!(note.mode, ExecutionMode::Initializer | ExecutionMode::Finalizer)
            });
            if name != quirks::own::STUB_ENTRY {
                entries.push(Entry {
                    unit: id,
                    atom,
                    name,
                    model,
                    is_declared,
                    runs_itself,
                    linkage,
                });
            }
        }
    }
    Ok(entries)
}

/// By position in `entries`. All renamings apply to the inputs' names, so two entry points can swap.
fn new_names<'a>(
    entries: &[Entry],
    units: &Units,
    options: &'a Options,
    log: &mut Log,
) -> HashMap<usize, &'a str> {
    let (mut by_name, mut renamed) = (HashMap::<&str, Vec<usize>>::default(), HashMap::default());
    for (at, entry) in entries.iter().enumerate().take_while(|_| !options.rename_entries.is_empty())
    {
        by_name.entry(&entry.name).or_default().push(at);
    }
    let named = |name| by_name.get(name).map_or(&[][..], Vec::as_slice);
    for (old, new) in &options.rename_entries {
        let mut meant = named(old.as_str()).to_vec();
        // A path and a name may both have colons.
        for (colon, _) in old.match_indices(':') {
            meant.extend(
                units.among(&old[..colon], named(&old[colon + 1..]), |&at| entries[at].unit),
            );
        }
        if meant.is_empty() {
            log.report(no_such_entry(LinkOption::RENAME_ENTRY, old, entries, units, log));
        }
        renamed.extend(meant.into_iter().map(|at| (at, new.as_str())));
        if new.is_empty() || new.contains('\0') || *new == quirks::own::STUB_ENTRY {
            let message = format!("`{new}` cannot be the name of an entry point");
            log.report(Diagnostic::error(Problem::EntryPoint, message));
        }
    }
    renamed
}

/// Those that are roots, and those that become roots if their members are taken.
fn pick(
    mut entries: Vec<Entry>,
    units: &Units,
    options: &Options,
    log: &mut Log,
) -> (Vec<Entry>, Vec<(UnitId, AtomId)>) {
    let wanted: HashSet<&str> = options.entries.iter().map(String::as_str).collect();
    let qualified = qualified(&entries, &wanted);
    let requests = |entry: &Entry| {
        let is_meant = |&&(qualifier, _): &&(&str, &str)| {
            entry.model.is_some_and(|model| is_stage_called(model, qualifier))
                || units.is_called(entry.unit, qualifier)
        };
        let others = qualified.get(entry.name.as_str()).into_iter().flatten().filter(is_meant);
        let plain = wanted.get(entry.name.as_str()).copied();
        plain.into_iter().chain(others.map(|&(_, request)| request)).collect::<Vec<&str>>()
    };
    let is_taken = |entry: &Entry| !units[entry.unit].is_optional;
    let is_kept =
        |entry: &&Entry| wanted.is_empty() || entry.runs_itself || !requests(entry).is_empty();
    let kept = || entries.iter().filter(is_kept);
    let in_members = kept().filter(|entry| !is_taken(entry)).map(|entry| (entry.unit, entry.atom));
    let in_members = in_members.collect();
    if wanted.is_empty() {
        entries.retain(is_taken);
        return (entries, in_members);
    }
    let mut picked: Vec<Entry> = kept().filter(|entry| is_taken(entry)).cloned().collect();
    let mut found: HashSet<&str> = picked.iter().flat_map(requests).collect();
    // A name that only archives have takes the first member with it.
    let is_first =
        |entry: &&Entry| requests(entry).into_iter().filter(|own| found.insert(own)).count() > 0;
    picked.extend(entries.iter().filter(is_first).cloned());
    for name in options.entries.iter().filter(|&name| !found.contains(name.as_str())) {
        log.report(no_such_entry(LinkOption::ENTRY, name, &entries, units, log));
    }
    (picked, in_members)
}

/// The requests that read `STAGE:NAME` or `FILE:NAME`, by name and each after its qualifier. One that
/// is an entry point's whole name is only that.
fn qualified<'a>(
    entries: &[Entry],
    wanted: &HashSet<&'a str>,
) -> HashMap<&'a str, Vec<(&'a str, &'a str)>> {
    let mut requests: HashSet<&str> =
        wanted.iter().copied().filter(|own| own.contains(':')).collect();
    entries.iter().for_each(|entry| _ = requests.remove(entry.name.as_str()));
    let mut by_name = HashMap::<_, Vec<_>>::default();
    for request in requests {
        // A Rust name has colons of its own, and so may a path.
        for (at, _) in request.match_indices(':') {
            by_name.entry(&request[at + 1..]).or_default().push((&request[..at], request));
        }
    }
    by_name
}

fn no_such_entry(
    option: LinkOption,
    name: &str,
    entries: &[Entry],
    units: &Units,
    log: &Log,
) -> Diagnostic {
    const MOST_LISTED: usize = 8;
    let message = format!("{option} names `{name}`, which is no entry point of any input");
    let listed = entries.iter().take(MOST_LISTED);
    let error =
        listed.fold(Diagnostic::error(Problem::EntryPoint, message).about(name), |error, entry| {
            error.with_note(format!("{} has `{}`", units[entry.unit].name(), entry.name))
        });
    let compared = entries.iter().take_while(|_| log.wants_detail());
    match names::nearest(name, compared.map(|entry| entry.name.clone())) {
        Some(near) => error.with_help(format!("did you mean `{near}`?")),
        None => error,
    }
}
