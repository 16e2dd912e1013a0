//! The result of a link.

mod emit;
mod explain;
mod facts;
mod pieces;
mod stages;

use std::{
    collections::{BTreeSet, HashSet},
    convert::Infallible,
    fmt, io,
    sync::OnceLock,
};

use spvld_grammar::Version;

pub use self::facts::{
    Call, CallGraph, Contribution, EntryPoint, LibraryUse, Phase, Step, Unoptimised,
};
use self::{
    emit::Source,
    pieces::{PIECE_WORDS, Pieces},
};
use crate::{
    Diagnostic, Problem,
    diagnostic::{Fatal, Unfit},
    format::object::{AtomNumbers, Code, Module, Scratch},
    graph::{Graph, NodeId},
    job::units::Units,
    phases::layout::Layout,
    support::{bytes::Bytes, threads, timer::Timer},
};

/// A linked module.
pub struct Linked(Box<Parts>);

struct Parts {
    units: Units,
    graph: Graph,
    layout: Layout,
    words: Option<Vec<u32>>,
    /// The `SpecId`s that specialising asked for, if there was any of that.
    consulted: Option<Vec<u32>>,
    /// For a pipeline in one module, those that it was joined from.
    stages: Vec<Linked>,
    phases: Vec<Phase>,
    threads: usize,
    warnings: Vec<Diagnostic>,
    unfit: Vec<(NodeId, Unfit)>,
    reasons: OnceLock<explain::Reasons>,
}

/// A small graph is measured, since after `-O` most of its code is dead.
fn likely_words(Source { graph, layout }: Source<'_>) -> usize {
    const FOR_THE_PREAMBLE: usize = 256;
    if graph.code.len() > 2 * PIECE_WORDS {
        return graph.code.len() + FOR_THE_PREAMBLE;
    }
    let size = |&node: &NodeId| graph.words_range(node).len();
    let nodes = layout.sections().into_iter().flatten().chain(&layout.entries);
    nodes.map(size).sum::<usize>() + FOR_THE_PREAMBLE
}

/// The whole module.
pub(super) fn emit(graph: &Graph, layout: &Layout, threads: usize) -> Vec<u32> {
    let source = Source { graph, layout };
    let mut words = Vec::with_capacity(likely_words(source));
    match threads::worthwhile(threads, graph.code.len()) {
        1 => source.append(&mut words),
        threads => {
            let Ok(()) = source.stream(threads, |run| {
                words.extend(run);
                Ok::<(), Infallible>(())
            });
        }
    }
    words
}

impl Linked {
    pub(crate) fn new(
        units: Units,
        graph: Graph,
        layout: Layout,
        consulted: Option<Vec<u32>>,
        timer: Timer,
        threads: usize,
    ) -> Self {
        let phases = timer.finish().into_iter().map(|(name, time)| Phase { name, time }).collect();
        let (words, stages, warnings, unfit, reasons) = Default::default();
        Self(Box::new(Parts {
            units,
            graph,
            layout,
            words,
            consulted,
            stages,
            phases,
            threads,
            warnings,
            unfit,
            reasons,
        }))
    }

    pub(crate) fn with_unfit(mut self, unfit: Vec<(NodeId, Unfit)>) -> Self {
        self.0.unfit = unfit;
        self
    }

    pub(crate) fn with_warnings(mut self, warnings: Vec<Diagnostic>) -> Self {
        self.0.warnings = warnings;
        self
    }

    /// Keeps the words that were written for the validator.
    pub(crate) fn with_words(mut self, words: Option<Vec<u32>>) -> Self {
        self.0.words = words;
        self
    }

    fn likely_words(&self) -> usize {
        self.0.words.as_ref().map_or_else(|| likely_words(self.source()), Vec::len)
    }

    /// The module.
    pub fn to_words(&self) -> Vec<u32> {
        let Parts { graph, layout, threads, words, .. } = &*self.0;
        let mut words = words.clone().unwrap_or_else(|| emit(graph, layout, *threads));
        words.shrink_to_fit();
        words
    }

    /// The module, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let likely_words = self.likely_words();
        let mut bytes = Vec::with_capacity(4 * likely_words);
        // Writing to a vector cannot fail.
        let _ = self.write_pieces(&mut bytes, likely_words);
        bytes.shrink_to_fit();
        bytes
    }

    /// Writes the module, little-endian, in large pieces.
    pub fn write_to(&self, mut out: impl io::Write) -> io::Result<()> {
        self.write_pieces(&mut out, self.likely_words())
    }

    fn write_pieces(&self, out: &mut dyn io::Write, likely_words: usize) -> io::Result<()> {
        if let Some(words) = self.0.words.as_ref().filter(|_| cfg!(target_endian = "little")) {
            return out.write_all(bytemuck::cast_slice(words));
        }
        let mut pieces = Pieces::new(out);
        if likely_words <= PIECE_WORDS {
            let mut words = Vec::with_capacity(likely_words);
            self.source().append(&mut words);
            pieces.add(words)?;
        } else {
            self.source().stream(self.threads(), |run| pieces.add(run))?;
        }
        pieces.finish()
    }

    fn threads(&self) -> usize {
        threads::worthwhile(self.0.threads, self.0.graph.code.len())
    }

    fn source(&self) -> Source<'_> {
        Source { graph: &self.0.graph, layout: &self.0.layout }
    }

    /// Its SPIR-V version.
    pub fn version(&self) -> Version {
        self.0.layout.target.version
    }

    /// The warnings, in the order found.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Its entry points.
    pub fn entry_points(&self) -> Vec<EntryPoint> {
        let Parts { graph, layout, .. } = &*self.0;
        let describe =
            |&entry| EntryPoint { name: graph.entry_name(entry), model: graph.entry_model(entry) };
        layout.entries.iter().map(describe).collect()
    }

    /// The `SpecId`s that made a difference, in order. Another link with the same inputs and options
    /// gives the same words if it has the same values for these, or leaves the same of them open.
    pub fn affecting_constants(&self) -> Vec<u32> {
        let Parts { graph, layout, consulted, .. } = &*self.0;
        consulted.clone().unwrap_or_else(|| {
            let open: BTreeSet<u32> =
                layout.nodes().filter_map(|node| graph.spec_id(node)).collect();
            open.into_iter().collect()
        })
    }

    /// The functions that [`Options::optimise`](crate::Options::optimise) left wholly or partly as
    /// they were, each with the reason.
    pub fn unoptimised(&self) -> Vec<Unoptimised> {
        let Parts { graph, units, unfit, stages, .. } = &*self.0;
        let describe = |&(function, reason): &(NodeId, Unfit)| Unoptimised {
            function: graph.quoted_label(function),
            file: units[graph.unit(function)].name(),
            reason: reason.to_string(),
        };
        let mut seen = HashSet::new();
        let all = unfit.iter().map(describe).chain(stages.iter().flat_map(Self::unoptimised));
        all.filter(|own| seen.insert(own.clone())).collect()
    }

    /// For each `.spvlib` among the inputs, which of its code was used.
    pub fn libraries(&self) -> Vec<LibraryUse> {
        if let Some(stage) = self.0.stages.first() {
            return stage.libraries();
        }
        let libraries = self.0.units.libraries().map(|stored| LibraryUse {
            file: self.0.units[stored.first].input.name().to_owned(),
            precompiled_for: stored.set.target.parse().ok(),
            is_prepared: self.0.units[stored.first].is_prepared(),
        });
        libraries.collect()
    }

    /// The phases that ran, if [`Options::time`](crate::Options::time) was set.
    pub fn phases(&self) -> &[Phase] {
        &self.0.phases
    }

    /// Reads the output back, which finds any id that is defined twice or not at all.
    pub(crate) fn verify_ids(&self) -> Fatal<()> {
        let read = || {
            let module = Module::new(Bytes::from_words(self.to_words()))?;
            let (mut code, mut scratch) = (Code::default(), Scratch::default());
            module.summary().all_atoms().try_for_each(|atom| {
                code.clear();
                module.plain().load(atom, &mut code, &mut scratch, &mut AtomNumbers).map(drop)
            })
        };
        read().map_err(|what| {
            Diagnostic::error(Problem::BadInput, format!("the output's ids are wrong: {what}"))
        })
    }
}

impl fmt::Debug for Linked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Linked").field("entry_points", &self.entry_points()).finish_non_exhaustive()
    }
}
