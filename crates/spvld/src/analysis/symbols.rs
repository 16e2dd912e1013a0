//! The symbol table: which definitions go by each name.

use std::{collections::BTreeMap, sync::OnceLock};

use foldhash::{HashMap, HashMapExt, HashSet};
use spvld_grammar::string;

use crate::{
    Diagnostic, Options,
    analysis::units::Units,
    diagnostic::{Fatal, Log},
    graph::UnitId,
    library::{CodeSet, Library},
    names,
    object::{AtomId, Linkage, Symbol},
    quirks,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Definition {
    pub linkage: Linkage,
    pub unit: UnitId,
    pub atom: AtomId,
}

/// A literal string.
pub(crate) type Name<'a> = &'a [u32];

pub(crate) struct Symbols<'a> {
    pub units: &'a Units,
    /// One more than the position in `rows` of the latest definition of each name.
    latest: HashMap<Name<'a>, u32>,
    rows: Vec<Row<'a>>,
    /// The largest library. Its symbols stay in its own index, so its size costs a link nothing.
    indexed: Option<Indexed<'a>>,
    /// The functions that `--import` makes imports, and of which name.
    pub placeholders: BTreeMap<(UnitId, AtomId), String>,
    /// The exports that their modules keep to themselves.
    pub withdrawn: HashSet<(UnitId, Vec<u32>)>,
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

#[derive(Clone, Copy)]
struct Indexed<'a> {
    first_unit: UnitId,
    library: &'a Library,
    set: &'a CodeSet,
}

impl<'a> Indexed<'a> {
    fn definition(&self, module: usize, symbol: Symbol<'_>) -> Definition {
        let unit = UnitId(self.first_unit.0 + module as u32);
        Definition { linkage: symbol.linkage, unit, atom: symbol.atom }
    }

    fn visit(&self, units: &Units, mut found: impl FnMut(Name<'a>, Definition)) -> Fatal<()> {
        let visit =
            |module, symbol: Symbol<'a>| found(symbol.name, self.definition(module, symbol));
        let visited = self.library.visit_symbols(self.set, visit);
        visited.map_err(|what| units[self.first_unit].input.malformed(what))
    }
}

impl<'a> Symbols<'a> {
    /// The table of all definitions, with no placeholders and nothing withdrawn.
    pub fn new(units: &'a Units, options: &Options) -> Fatal<Self> {
        let libraries = units.iter().filter_map(|(first_unit, unit)| {
            unit.leads_library().map(|(library, set)| Indexed { first_unit, library, set })
        });
        let modules = || units.iter().filter_map(|(id, unit)| Some((id, unit.module()?)));
        let expected = modules().map(|(_, module)| module.definition_count()).sum();
        let mut symbols = Self {
            units,
            latest: HashMap::with_capacity(expected),
            rows: Vec::with_capacity(expected),
            indexed: libraries.clone().max_by_key(|indexed| indexed.set.symbols),
            placeholders: BTreeMap::new(),
            withdrawn: HashSet::default(),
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
            if symbols.indexed.is_none_or(|indexed| indexed.first_unit != library.first_unit) {
                library.visit(units, |name, definition| symbols.add(name, definition))?;
            }
        }
        Ok(symbols)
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
            suspects.extend(
                contested.map_err(|what| self.units[indexed.first_unit].input.malformed(what))?,
            );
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
        found.clear();
        let mut next = self.latest.get(name).copied().unwrap_or(0);
        while let Some(row) = next.checked_sub(1).map(|row| &self.rows[row as usize]) {
            found.push(row.definition);
            next = row.earlier;
        }
        if let Some(indexed) = self.indexed {
            let add = |module, symbol| found.push(indexed.definition(module, symbol));
            let looked = indexed.library.look_up(indexed.set, name, add);
            looked.map_err(|what| self.units[indexed.first_unit].input.malformed(what))?;
        }
        found.retain(|&one| wanted(one.linkage) && self.counts(name, one));
        found.sort_unstable_by_key(|&one| (self.units[one.unit].is_optional, one));
        Ok(())
    }

    /// Sets `found` to the export of `name` that wins: one, or one module's overloads.
    pub fn winners(&self, name: &[u32], found: &mut Vec<Definition>) -> Fatal<()> {
        self.look_up(name, Linkage::is_exported, found)?;
        if let Some(&best) = found.first() {
            found.retain(|one| (one.unit, one.linkage) == (best.unit, best.linkage));
        }
        Ok(())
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
        if all.is_empty() {
            for symbol in self.exported_names()? {
                if names::is_called(&string::decode(symbol), name) {
                    self.winners(symbol, &mut found)?;
                    all.append(&mut found);
                }
            }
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

    /// The other placeholders that a module has for `name`: its overloads.
    pub fn placeholders_beside(&self, unit: UnitId, atom: AtomId, name: &str) -> Vec<AtomId> {
        let all = self.placeholders.range((unit, AtomId(0))..=(unit, AtomId(u32::MAX)));
        all.filter(|&(&(_, other), own)| other != atom && own == name)
            .map(|(&(_, other), _)| other)
            .collect()
    }

    /// Calls `found` with every definition in the table.
    pub fn visit(&self, mut found: impl FnMut(Name<'a>, Definition)) -> Fatal<()> {
        self.rows.iter().for_each(|row| found(row.name, row.definition));
        self.indexed.map_or(Ok(()), |indexed| indexed.visit(self.units, found))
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
