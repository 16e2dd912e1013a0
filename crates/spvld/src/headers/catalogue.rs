//! What libraries offer to a header. Their modules are loaded whole into one graph, unmerged.

use foldhash::HashSet;
use spvld_grammar::{
    enums::{LinkageType, SourceLanguage, StorageClass},
    string,
};

use crate::{
    Input, Options,
    analysis::{interface::Declared, marked},
    diagnostic::Fatal,
    format::{names, object::AtomKind},
    graph::{Graph, NodeId, UnitId},
    job::{
        loader::Loader,
        symbols::{Definition, Symbols},
        units::Units,
    },
    phases::select,
    quirks::{
        self,
        mark::{Mark, Role},
    },
};

pub(super) struct Catalogue {
    pub units: Units,
    pub graph: Graph,
    /// By unit.
    pub preambles: Vec<NodeId>,
    /// In input order.
    pub exports: Vec<Function>,
    /// What another module must or may define.
    pub hooks: Vec<Function>,
    /// By set and binding, with push constants last, since compilers write them in the order of use.
    pub resources: Vec<Declared>,
    /// The specialization constants, by `SpecId`.
    pub constants: Vec<NodeId>,
}

/// A symbol. Among the exports it may also be a variable.
pub(super) struct Function {
    pub node: NodeId,
    /// A literal string.
    pub symbol: Vec<u32>,
    /// What its source calls it.
    pub name: String,
    /// The Slang module that it is in. Functions of one name and module are overloads.
    pub module: String,
    pub mark: Option<Mark>,
}

impl Catalogue {
    pub fn new(inputs: &[Input]) -> Fatal<Self> {
        let options = Options { whole_archive: true, ..Options::default() };
        let units = Units::new(select::units(inputs, &options)?);
        let mut loader = Loader::new(&units, false);
        for (id, unit) in units.iter() {
            unit.summary
                .all_atoms()
                .try_for_each(|atom| loader.request(id, atom, None).map(drop))?;
        }
        loader.load_all()?;
        let (exports, hooks) = functions(&mut loader, &Symbols::new(&units, &options)?)?;
        let Loader { graph, preambles, .. } = loader;
        let is_shader = |node| !units[graph.unit(node)].summary.is_kernel();

        let variables = graph.in_input_order(graph.of_kind(AtomKind::Variable)).into_iter();
        let mut resources: Vec<Declared> =
            variables.map(|node| Declared::of(&graph, node)).collect();
        resources.retain(|own| {
            is_shader(own.node)
                && (own.binding.is_some() || own.class == StorageClass::PushConstant)
        });
        resources.sort_by_key(|own| (own.binding.is_none(), own.descriptor()));

        let mut constants = graph.in_input_order(graph.of_kind(AtomKind::Constant));
        constants.retain(|&node| is_shader(node) && graph.spec_id(node).is_some());
        constants.sort_by_key(|&node| graph.spec_id(node));
        constants.dedup_by_key(|node| graph.spec_id(*node));
        Ok(Self { units: units.clone(), graph, preambles, exports, hooks, resources, constants })
    }

    pub fn preamble(&self, unit: UnitId) -> NodeId {
        self.preambles[unit.0 as usize]
    }

    /// That of the module that `node` is from, if it says.
    pub fn language(&self, node: NodeId) -> Option<SourceLanguage> {
        marked::source_language(&self.graph, self.preamble(self.graph.unit(node)))
    }
}

/// The exports and the hooks. An import that the libraries define is forwarded to its definition.
fn functions(
    loader: &mut Loader<'_>,
    symbols: &Symbols<'_>,
) -> Fatal<(Vec<Function>, Vec<Function>)> {
    let (mut exports, mut hooks, mut winners) = (Vec::new(), Vec::<Function>::new(), Vec::new());
    let graph = &loader.graph;
    for node in graph.in_input_order(graph.ids().filter(|&node| graph.kind(node).is_linkable())) {
        let graph = &loader.graph;
        let (unit, atom) = (graph.unit(node), graph.node(node).atom);
        let (Some(symbol), Some((_, linkage))) =
            (loader.head(unit, atom)?.symbol, graph.linkage(node))
        else {
            continue;
        };
        let function = Function::new(graph, node, symbol.name, symbols.units[unit].mark(atom)?);
        symbols.winners(symbol.name, &mut winners)?;
        let is_winner = winners.contains(&Definition { linkage: symbol.linkage, unit, atom });
        let is_shader = !symbols.units[unit].summary.is_kernel();
        // A link that wrote a library has left a hook as a plain import. Slang's own are mangled.
        let is_hook = match &function.mark {
            Some(mark) => mark.role != Role::Import,
            None => is_shader && function.module.is_empty(),
        };
        match (linkage, &winners[..]) {
            (LinkageType::Import, &[only]) => {
                let definition = loader.request(only.unit, only.atom, None)?;
                loader.graph.forward(node, definition);
            }
            (LinkageType::Import, []) if is_hook && graph.kind(node) == AtomKind::Declaration => {
                hooks.push(function);
            }
            (LinkageType::WeakAMD, _) if is_hook && is_winner => hooks.push(function),
            _ if is_winner => exports.push(function),
            _ => {}
        }
    }
    // Compilers write them in the order of use, and several modules may declare one.
    hooks.sort_by(|a, b| a.name.cmp(&b.name));
    let mut seen = HashSet::default();
    hooks.retain(|hook| seen.insert(hook.symbol.clone()));
    Ok((exports, hooks))
}

impl Function {
    fn new(graph: &Graph, node: NodeId, symbol: &[u32], mark: Option<Mark>) -> Self {
        let text = string::decode(symbol);
        let (module, name) = match quirks::slang::demangle(&text) {
            // Demangling loses a name such as that of a constructor, `Light.$init`.
            Some(qualified) => {
                let (module, name) = qualified.split_once('.').unwrap_or_default();
                (module.to_owned(), graph.name(node).unwrap_or_else(|| name.to_owned()))
            }
            None => match names::demangle(&text) {
                plain if plain == text => (String::new(), text),
                demangled => {
                    (String::new(), quirks::glslang::without_parameters(&demangled).into())
                }
            },
        };
        Self { node, symbol: symbol.to_vec(), name, module, mark }
    }
}
