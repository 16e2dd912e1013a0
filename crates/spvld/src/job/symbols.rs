//! The symbol table: which definitions go by each name.

use std::{
    collections::BTreeMap,
    sync::{OnceLock, PoisonError, RwLock},
};

use foldhash::{HashMap, HashMapExt, HashSet};
use spvld_grammar::string;

use crate::{
    Diagnostic, Options,
    diagnostic::{Fatal, Log},
    format::{
        names,
        object::{AtomId, Linkage, Symbol},
    },
    graph::UnitId,
    job::units::{LibraryUnits, Units},
    quirks,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Definition {
    pub linkage: Linkage,
    pub unit: UnitId,
    pub atom: AtomId,
}

impl Definition {
    /// Whether the two win or lose together, if they have one name.
    pub fn stands_beside(self, other: Self) -> bool {
        (self.unit, self.linkage) == (other.unit, other.linkage)
    }
}

/// A literal string.
pub(crate) type Name<'a> = &'a [u32];

pub(crate) struct Symbols<'a> {
    pub units: &'a Units,
    /// One more than the position in `rows` of the latest definition of each name.
    latest: HashMap<Name<'a>, u32>,
    rows: Vec<Row<'a>>,
    /// The largest library. Its symbols stay in its own index, so its size costs a link nothing.
    indexed: Option<LibraryUnits<'a>>,
    /// The functions that `--import` makes imports, and of which name.
    placeholders: BTreeMap<(UnitId, AtomId), String>,
    /// For each of those, all of its module with the same name: its overloads.
    placeholder_overloads: HashMap<(UnitId, String), Vec<AtomId>>,
    /// The exports that their modules keep to themselves.
    withdrawn: HashSet<(UnitId, Vec<u32>)>,
    /// For the names that take long to look up, as a template's does that thousands of modules hold,
    /// and for those of members that were [taken](Self::take).
    remembered: OnceLock<RwLock<HashMap<Vec<u32>, Winners>>>,
    /// Mangled symbols, by each name that a user may write for them.
    demangled: OnceLock<HashMap<String, Vec<Vec<u32>>>>,
    /// Slang's symbols, by their source's name with and without the module's. Few links need them.
    slang_symbols: OnceLock<HashMap<String, Vec<Vec<u32>>>>,
    /// Any export may lose to another.
    exports_can_lose: bool,
    pub is_strict: bool,
}

struct Row<'a> {
    name: Name<'a>,
    definition: Definition,
    /// As in `latest`; 0 for the first.
    earlier: u32,
}

struct Winners {
    definitions: Vec<Definition>,
    /// They are in a member that is not taken.
    are_optional: bool,
}

/// A look-up that meets more definitions than this is remembered.
const CROWD: usize = 8;

fn visit_library<'a>(
    stored: LibraryUnits<'a>,
    units: &Units,
    mut found: impl FnMut(Name<'a>, Definition),
) -> Fatal<()> {
    let visit = |module, Symbol { name, linkage, atom }| {
        if let Some(unit) = stored.unit_of(module) {
            found(name, Definition { linkage, unit, atom });
        }
    };
    let visited = stored.library.visit_symbols(stored.set, visit);
    visited.map_err(|what| units[stored.first].input.malformed(what))
}

impl<'a> Symbols<'a> {
    /// The table of all definitions, with no placeholders and nothing withdrawn.
    pub fn new(units: &'a Units, options: &Options) -> Fatal<Self> {
        let libraries = units.libraries();
        let modules = || units.iter().filter_map(|(id, unit)| Some((id, unit.module()?)));
        let expected = modules().map(|(_, module)| module.definition_count()).sum();
        let mut symbols = Self {
            units,
            latest: HashMap::with_capacity(expected),
            rows: Vec::with_capacity(expected),
            indexed: libraries.clone().max_by_key(|indexed| indexed.set.symbols),
            placeholders: BTreeMap::new(),
            placeholder_overloads: HashMap::default(),
            withdrawn: HashSet::default(),
            remembered: OnceLock::new(),
            demangled: OnceLock::new(),
            slang_symbols: OnceLock::new(),
            exports_can_lose: options.allow_multiple_definition,
            is_strict: options.strict,
        };
        for (unit, module) in modules() {
            for Symbol { name, linkage, atom } in module.symbols() {
                symbols.add(name, Definition { linkage, unit, atom });
            }
        }
        for library in libraries {
            if symbols.indexed.is_none_or(|indexed| indexed.first != library.first) {
                visit_library(library, units, |name, definition| symbols.add(name, definition))?;
            }
        }
        Ok(symbols)
    }

    pub fn set_placeholders(&mut self, placeholders: BTreeMap<(UnitId, AtomId), String>) {
        for (&(unit, atom), name) in &placeholders {
            self.placeholder_overloads.entry((unit, name.clone())).or_default().push(atom);
        }
        self.placeholders = placeholders;
        self.forget();
    }

    pub fn withdraw(&mut self, exports: HashSet<(UnitId, Vec<u32>)>) {
        self.withdrawn = exports;
        self.forget();
    }

    fn forget(&mut self) {
        self.remembered.take();
        self.demangled.take();
    }

    /// The names that may have several definitions.
    pub fn contested_names(&self) -> Fatal<Vec<Name<'a>>> {
        // With a library's index beside the table, any name in the table may be in both.
        let is_suspect =
            |earlier: u32| if self.indexed.is_some() { earlier == 0 } else { earlier != 0 };
        let rows = self.rows.iter().filter(|row| is_suspect(row.earlier));
        let mut suspects: Vec<Name<'_>> = rows.map(|row| row.name).collect();
        if let Some(indexed) = self.indexed {
            let contested = indexed.library.contested_names(indexed.set);
            suspects
                .extend(contested.map_err(|what| self.units[indexed.first].input.malformed(what))?);
        }
        suspects.sort_unstable();
        suspects.dedup();
        Ok(suspects)
    }

    #[inline]
    fn add(&mut self, name: Name<'a>, definition: Definition) {
        if definition.linkage != Linkage::Import {
            let earlier = self.latest.insert(name, self.rows.len() as u32 + 1).unwrap_or(0);
            self.rows.push(Row { name, definition, earlier });
        }
    }

    /// Sets `found` to what goes by `name` with a linkage that `wanted` picks, the strongest first.
    pub fn look_up(
        &self,
        name: &[u32],
        wanted: impl Fn(Linkage) -> bool,
        found: &mut Vec<Definition>,
    ) -> Fatal<()> {
        self.search(name, wanted, found).map(drop)
    }

    /// As [`look_up`](Self::look_up), and says how many definitions it has met, of any name.
    fn search(
        &self,
        name: &[u32],
        wanted: impl Fn(Linkage) -> bool,
        found: &mut Vec<Definition>,
    ) -> Fatal<usize> {
        found.clear();
        let mut next = self.latest.get(name).copied().unwrap_or(0);
        while let Some(row) = next.checked_sub(1).map(|row| &self.rows[row as usize]) {
            found.push(row.definition);
            next = row.earlier;
        }
        let mut met = found.len();
        if let Some(indexed) = self.indexed {
            let add = |module, Symbol { linkage, atom, .. }| {
                found.extend(indexed.unit_of(module).map(|unit| Definition {
                    linkage,
                    unit,
                    atom,
                }));
            };
            let looked = indexed.library.look_up(indexed.set, name, add);
            met += looked.map_err(|what| self.units[indexed.first].input.malformed(what))?;
        }
        found.retain(|&one| wanted(one.linkage) && self.counts(name, one));
        found.sort_unstable_by_key(|&one| (self.units[one.unit].is_optional, one));
        Ok(met)
    }

    /// Sets `found` to the export of `name` that wins: one, or one module's overloads.
    pub fn winners(&self, name: &[u32], found: &mut Vec<Definition>) -> Fatal<()> {
        self.first_winners(name, usize::MAX, found).map(drop)
    }

    /// The first of the [`winners`](Self::winners). `found` is only room to work in.
    pub fn winner(&self, name: &[u32], found: &mut Vec<Definition>) -> Fatal<Option<Definition>> {
        self.first_winners(name, 1, found).map(|_| found.first().copied())
    }

    /// Gives at least the first `count`, and says whether they are in a member that is not taken.
    fn first_winners(
        &self,
        name: &[u32],
        count: usize,
        found: &mut Vec<Definition>,
    ) -> Fatal<bool> {
        if let Some(remembered) = self.remembered.get()
            && let Some(known) = remembered.read().unwrap_or_else(PoisonError::into_inner).get(name)
        {
            found.clear();
            found.extend(known.definitions.iter().take(count));
            return Ok(known.are_optional);
        }
        let met = self.search(name, Linkage::is_exported, found)?;
        let best = found.first().copied();
        found.retain(|one| best.is_some_and(|best| one.stands_beside(best)));
        let are_optional = best.is_some_and(|best| self.units[best.unit].is_optional);
        if met > CROWD {
            self.remember(name, Winners { definitions: found.clone(), are_optional });
        }
        Ok(are_optional)
    }

    fn remember(&self, name: &[u32], winners: Winners) {
        let all = self.remembered.get_or_init(RwLock::default);
        all.write().unwrap_or_else(PoisonError::into_inner).insert(name.to_vec(), winners);
    }

    /// From now on, the [`winners`](Self::winners) are as if `member` were not optional. Gives its
    /// exports, each with its name and with whether it has just ousted another.
    pub fn take(&self, member: UnitId) -> Fatal<Vec<(Name<'a>, Definition, bool)>> {
        let define =
            |Symbol { name, linkage, atom }| (name, Definition { linkage, unit: member, atom });
        let mut exports: Vec<_> = self.units[member].exports()?.into_iter().map(define).collect();
        exports.retain(|&(name, one)| self.counts(name, one));
        exports.sort_unstable();
        let (mut taken, mut found) = (Vec::with_capacity(exports.len()), Vec::new());
        for overloads in exports.chunk_by(|a, b| a.0 == b.0) {
            let (name, best) = overloads[0];
            let was_optional = self.first_winners(name, 1, &mut found)?;
            let wins = was_optional || found.first().is_none_or(|&old| best < old);
            let ousts = wins && found.first() != Some(&best) && overloads.len() == 1;
            if wins {
                let own = overloads.iter().map(|&(_, one)| one);
                let definitions = own.filter(|one| one.stands_beside(best)).collect();
                self.remember(name, Winners { definitions, are_optional: false });
            }
            taken.extend(overloads.iter().map(|&(name, one)| (name, one, ousts)));
        }
        Ok(taken)
    }

    /// Whether each function with a body is itself, unless its own linkage is weak.
    #[inline]
    pub fn are_exports_final(&self) -> bool {
        !self.exports_can_lose && self.placeholders.is_empty()
    }

    /// Whether this definition may be replaced by another.
    pub fn can_lose(&self, unit: UnitId, name: &[u32], linkage: Linkage) -> bool {
        linkage != Linkage::Export || self.exports_can_lose && !self.is_withdrawn(unit, name)
    }

    #[inline]
    fn is_withdrawn(&self, unit: UnitId, name: &[u32]) -> bool {
        !self.withdrawn.is_empty() && self.withdrawn.contains(&(unit, name.to_vec()))
    }

    /// Whether other modules can mean this definition by `name`.
    #[inline]
    fn counts(&self, name: &[u32], Definition { unit, atom, .. }: Definition) -> bool {
        !self.is_withdrawn(unit, name) && self.placeholder(unit, atom).is_none()
    }

    /// As [`winners`](Self::winners), but a call to a kernel finds it by any compiler's convention.
    pub fn for_import(&self, name: &[u32], found: &mut Vec<Definition>) -> Fatal<()> {
        self.winners(name, found)?;
        if !found.is_empty() || self.is_strict {
            return Ok(());
        }
        let name = string::decode(name);
        let kernel = quirks::llvm::called_kernel(&name);
        for body in quirks::llvm::kernel_body_names(kernel) {
            self.winners(&string::words(&body), found)?;
            if !found.is_empty() {
                return Ok(());
            }
        }
        self.look_up(&string::words(kernel), |linkage| linkage == Linkage::Kernel, found)?;
        found.truncate(1);
        Ok(())
    }

    /// Sets `found` to the functions of Slang that a mark with the symbol `name` may mean, if nothing
    /// exports that. Slang mangles a hook's name, and a changed signature changes the symbol.
    pub fn in_slang(&self, name: &[u32], found: &mut Vec<Definition>) -> Fatal<()> {
        if self.slang_symbols.get().is_none() {
            let mut all: HashMap<String, Vec<Vec<u32>>> = HashMap::default();
            let mangled = self.exported_names()?.into_iter();
            for symbol in mangled.filter(|symbol| string::bytes(symbol).next() == Some(b'_')) {
                let Some(qualified) = quirks::slang::demangle(&string::decode(symbol)) else {
                    continue;
                };
                let within_module = qualified.split_once('.').unwrap_or_default().1.to_owned();
                all.entry(within_module).or_default().push(symbol.to_vec());
                all.entry(qualified).or_default().push(symbol.to_vec());
            }
            let _ = self.slang_symbols.set(all);
        }
        let name = string::decode(name);
        let name = quirks::slang::demangle(&name).unwrap_or(name);
        let mut winners = Vec::new();
        found.clear();
        for symbol in self.slang_symbols.get().and_then(|all| all.get(&name)).into_iter().flatten()
        {
            self.winners(symbol, &mut winners)?;
            found.append(&mut winners);
        }
        Ok(())
    }

    /// The definitions that a user means by `name`: the symbol, or else all that demangle to it.
    pub fn called(&self, name: &str) -> Fatal<Vec<Definition>> {
        let (mut all, mut found) = (Vec::new(), Vec::new());
        self.for_import(&string::words(name), &mut all)?;
        if !all.is_empty() {
            return Ok(all);
        }
        if self.demangled.get().is_none() {
            let mut demangled: HashMap<String, Vec<Vec<u32>>> = HashMap::default();
            for symbol in self.exported_names()? {
                for name in names::demangled_forms(&string::decode(symbol)) {
                    demangled.entry(name).or_default().push(symbol.to_vec());
                }
            }
            let _ = self.demangled.set(demangled);
        }
        for symbol in self.demangled.get().and_then(|all| all.get(name)).into_iter().flatten() {
            self.winners(symbol, &mut found)?;
            all.append(&mut found);
        }
        Ok(all)
    }

    #[inline]
    pub fn placeholder(&self, unit: UnitId, atom: AtomId) -> Option<&str> {
        if self.placeholders.is_empty() {
            None
        } else {
            self.placeholders.get(&(unit, atom)).map(String::as_str)
        }
    }

    /// The names for which some module has a placeholder.
    pub fn placeholder_names(&self) -> HashSet<&str> {
        self.placeholders.values().map(String::as_str).collect()
    }

    /// The placeholders that a module has for `name`, which are overloads if there are several.
    pub fn placeholders_for(&self, unit: UnitId, name: &str) -> &[AtomId] {
        self.placeholder_overloads.get(&(unit, name.to_owned())).map_or(&[], Vec::as_slice)
    }

    /// Calls `found` with every definition in the table.
    pub fn visit(&self, mut found: impl FnMut(Name<'a>, Definition)) -> Fatal<()> {
        self.rows.iter().for_each(|row| found(row.name, row.definition));
        self.indexed.map_or(Ok(()), |indexed| visit_library(indexed, self.units, found))
    }

    fn visit_exports(&self, mut found: impl FnMut(Name<'a>, Definition)) -> Fatal<()> {
        self.visit(|name, definition| {
            if definition.linkage.is_exported() && self.counts(name, definition) {
                found(name, definition);
            }
        })
    }

    /// Those that lose to another too, in input order.
    pub fn all_exports(&self) -> Fatal<Vec<Definition>> {
        let mut all = Vec::with_capacity(self.rows.len());
        self.visit_exports(|_, definition| all.push(definition))?;
        all.retain(|one| !self.units[one.unit].is_optional);
        all.sort_unstable_by_key(|one| (one.unit, one.atom));
        Ok(all)
    }

    fn exported_names(&self) -> Fatal<Vec<Name<'a>>> {
        let mut all = Vec::new();
        self.visit_exports(|name, _| all.push(name))?;
        all.sort_unstable();
        all.dedup();
        Ok(all)
    }

    /// Suggests the export that `name` was most likely meant to be.
    pub fn with_near_name(&self, error: Diagnostic, name: &str, log: &Log) -> Diagnostic {
        let all =
            if log.wants_detail() { self.exported_names().unwrap_or_default() } else { Vec::new() };
        let Some(near) = names::nearest(name, all.into_iter().map(string::decode)) else {
            return error;
        };
        let mut found = Vec::new();
        let file = self.winners(&string::words(&near), &mut found).ok().and(found.first());
        let file = file.map(|one| self.units[one.unit].name()).unwrap_or_default();
        error
            .with_note(format!("did you mean {}, which {file} exports?", names::spelled_out(&near)))
    }
}
