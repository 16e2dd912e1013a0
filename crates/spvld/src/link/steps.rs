//! The phases in their order. Those up to the optimiser do not depend on the values of
//! specialization constants, so a [`Prepared`](crate::Prepared) program runs them only once.

use foldhash::HashMap;
use spvld_grammar::Version;

use super::{
    output,
    validate::Output,
    verify::{self, After},
};
use crate::{
    Linked, Options,
    constants::{fold::Folder, specialisation::Specialisation},
    diagnostic::{Fatal, Log},
    graph::{Graph, NodeId},
    job::{
        Job, Target,
        program::{Program, Roots},
        symbols::Symbols,
        units::Units,
    },
    phases::{
        adapt, bindings, entries, layout, lost, operands,
        optimise::{self, Optimised, Origin},
        reach, shared,
        specialise::{self, Catalogue},
        strip, target, unify, varyings,
    },
    support::timer::Timer,
};

/// What the first half of a link leaves for the second to change.
#[derive(Clone)]
pub(super) struct Unfinished {
    pub graph: Graph,
    pub program: Program,
}

/// And what it leaves for it to read.
pub(super) struct Settled {
    pub units: Units,
    target: Target,
    /// If constants may get values.
    pub constants: Option<(Catalogue, Folder)>,
    optimised: Option<Optimised>,
}

impl Settled {
    pub fn job<'a>(&'a self, options: &'a Options) -> Job<'a> {
        Job { units: &self.units, options, target: self.target }
    }
}

pub(super) struct Steps<'a> {
    pub options: &'a Options,
    pub log: &'a mut Log,
    pub timer: Timer,
}

impl Steps<'_> {
    /// `will_specialise` says that values may come which the options do not have.
    pub fn begin(
        &mut self,
        units: &Units,
        symbols: &Symbols<'_>,
        roots: &Roots,
        will_specialise: bool,
    ) -> Fatal<(Unfinished, Settled)> {
        let Self { options, log, timer } = self;
        let (mut graph, mut program) =
            timer.time("reach", || reach::reach(units, symbols, roots, options, log))?;
        bindings::apply(&mut graph, &roots.moves);
        verify::check(After::Reach, &graph, &program, units, log);
        let job =
            timer.time("target", || target::settle(&mut graph, &program, units, options, log))?;
        verify::check(After::Target, &graph, &program, units, log);
        timer.time("unify", || unify::unify(&mut graph, &mut program, job, log))?;
        verify::check(After::Unify, &graph, &program, units, log);
        timer.time("adapt", || adapt::bind(&mut graph, &program, job, log))?;
        verify::check(After::Adapt, &graph, &program, units, log);
        timer.time("shared", || shared::merge(&mut graph, &program, job, log))?;
        timer.time("lost", || lost::restore(&mut graph, &mut program, job, log))?;
        verify::check(After::Shared, &graph, &program, units, log);
        entries::name(&mut graph, &mut program, job, log);
        let has_values = will_specialise || options.freeze_specs || !options.specs.is_empty();
        let catalogue = has_values.then(|| Catalogue::new(&graph, &program)).transpose()?;
        let mut constants = catalogue.map(|own| (own, Folder::new(&graph, &program)));
        let mut optimised = None;
        let origin = Origin::of(&graph, &program, job);
        if options.legalise && !options.optimise && !log.has_errors() {
            optimised = Some(optimise::legalise(&mut graph, &mut program, job, origin, timer)?);
            verify::check(After::Optimise, &graph, &program, units, log);
        }
        if options.optimise && !log.has_errors() {
            if options.strip_debug {
                timer.time("strip", || strip::strip_debug(&mut graph));
            }
            for &entry in program.entries.iter().filter(|_| options.pipeline) {
                varyings::keep_read_back(varyings::Stage { graph: &mut graph, entry });
            }
            optimised = Some(optimise::optimise(&mut graph, &mut program, job, origin, timer)?);
            verify::check(After::Optimise, &graph, &program, units, log);
        }
        constants.iter_mut().for_each(|(catalogue, _)| catalogue.note_live(&graph, &program));
        let settled = Settled { units: units.clone(), target: job.target, constants, optimised };
        Ok((Unfinished { graph, program }, settled))
    }

    /// `more_specs` come after those of the options.
    pub fn finish(
        mut self,
        mut unfinished: Unfinished,
        settled: &Settled,
        more_specs: &[(String, String)],
    ) -> Fatal<Linked> {
        let consulted = self.specialise(&mut unfinished, settled, more_specs)?;
        self.complete(unfinished, settled, consulted, more_specs)
    }

    /// What follows [`specialise`](Self::specialise), which gives `consulted`.
    pub fn complete(
        self,
        Unfinished { mut graph, mut program }: Unfinished,
        settled: &Settled,
        consulted: Option<Vec<u32>>,
        more_specs: &[(String, String)],
    ) -> Fatal<Linked> {
        let (units, job) = (&settled.units, settled.job(self.options));
        let Self { options, log, mut timer } = self;
        reach::report_deferred(&graph, &mut program, log);
        lost::report_remaining(&graph, &mut program, log);
        program.disputed_defaults.drain(..).for_each(|(_, error)| log.report(error));
        if let Some(optimised) = &settled.optimised {
            optimised.report_faults(&graph, &program, job, log);
        }
        if settled.optimised.is_some() || consulted.is_some() {
            operands::mend(
                &mut graph,
                &program.entries,
                job.target.is_kernel(),
                settled.optimised.is_some(),
            );
        }
        let job =
            timer.time("entries", || entries::complete(&mut graph, &mut program, job, log))?;
        verify::check(After::Entries, &graph, &program, units, log);
        if options.anchors_bindings && job.target.version < Version::V1_4 {
            program.entries.iter().for_each(|&entry| optimise::add_anchors(&mut graph, entry));
        }
        if options.strip_debug {
            timer.time("strip", || strip::strip_debug(&mut graph));
            verify::check(After::Strip, &graph, &program, units, log);
        }
        if options.strip_reflect {
            timer.time("strip", || strip::strip_reflection(&mut graph));
        }
        let layout = timer.time("layout", || layout::lay_out(&mut graph, &program, job, log))?;
        verify::check(After::Layout, &graph, &program, units, log);
        verify::check_layout(&graph, &layout, log);
        let mut words = None;
        if !options.skip_validation && !log.has_errors() {
            let words =
                words.insert(timer.time("emit", || output::emit(&graph, &layout, options.threads)));
            let (capabilities, wants_detail) = (&layout.capabilities, log.wants_detail());
            let output = Output { words, capabilities, job, more_specs, wants_detail };
            timer.time("validate", || output.check()).unwrap_or_else(|error| log.report(error));
        }
        let linked = Linked::new(units.clone(), graph, layout, consulted, timer, options.threads)
            .with_words(words)
            .with_unfit(program.unfit);
        if options.verify_ids && !log.has_errors() {
            linked.verify_ids()?;
        }
        Ok(linked)
    }

    /// Gives the `SpecId`s that were asked for, if any constant got a value.
    pub fn specialise(
        &mut self,
        Unfinished { graph, program }: &mut Unfinished,
        settled: &Settled,
        more_specs: &[(String, String)],
    ) -> Fatal<Option<Vec<u32>>> {
        let Some((catalogue, folder)) = &settled.constants else { return Ok(None) };
        let (job, mut given) = (settled.job(self.options), HashMap::default());
        given.reserve(self.options.specs.len() + more_specs.len());
        for (key, text) in self.options.specs.iter().chain(more_specs) {
            catalogue.assign(graph, job.units, (key, text), &mut given, self.log)?;
        }
        let has_value =
            |constant: NodeId| given.contains_key(&constant) || catalogue.is_dead(constant);
        program.disputed_defaults.retain(|&(constant, _)| !has_value(graph.canon(constant)));
        let mut constants = Specialisation::new(graph, *folder, given, self.options.freeze_specs);
        if constants.is_empty() {
            return Ok(None);
        }
        if let Some(optimised) = &settled.optimised {
            optimised.specialise(graph, program, &mut constants, &mut self.timer);
        }
        self.timer
            .time("specialise", || specialise::fix(graph, program, job, &mut constants, self.log));
        verify::check(After::Specialise, graph, program, job.units, self.log);
        Ok(Some(constants.into_consulted()))
    }
}
