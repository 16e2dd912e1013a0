//! `--pipeline`. Each stage is a link of its own, since one graph cannot rewrite the variables of
//! one stage alone. The stages meet once their constants have values, and before they are laid out.

use super::{
    bindings,
    steps::{Settled, Steps, Unfinished},
    strict,
    verify::{self, After},
};
use crate::{
    EntryPoint, Error, Input, Linked, Options,
    analysis::stages::stage_name,
    diagnostic::{Fatal, Log},
    phases::{matching, optimise, resolve, roots, varyings},
    support::timer::Timer,
};

/// The first halves of the stages' links, in the order in which the stages run.
pub(super) struct Pipeline {
    pub stages: Vec<(Unfinished, Settled)>,
    timer: Timer,
}

/// A stage in the second half of its link.
struct Stage<'a> {
    unfinished: Unfinished,
    settled: &'a Settled,
    consulted: Option<Vec<u32>>,
}

fn conclude(
    outcome: Fatal<Vec<Linked>>,
    mut log: Log,
    options: &Options,
) -> Result<Vec<Linked>, Error> {
    log.forget_repeats();
    let (modules, mut warnings) = log.finish(outcome, options.fatal_warnings)?;
    Ok(modules.into_iter().map(|one| one.with_warnings(std::mem::take(&mut warnings))).collect())
}

/// One module of the finished stages.
pub(super) fn join(stages: Vec<Linked>, options: &Options) -> Result<Linked, Error> {
    let input = |stage: &Linked| {
        let model = stage.entry_points().first().map(|entry| stage_name(entry.model));
        Input::from_words(format!("the {} stage", model.unwrap_or_default()), stage.to_words())
    };
    let inputs: Vec<Input> = stages.iter().map(input).collect::<Result<_, _>>()?;
    let joining = Options {
        // A resource that no code uses is live only by the stages' options.
        no_gc: options.no_gc || options.keep_bindings,
        target_env: options.target_env,
        verify_ids: options.verify_ids,
        // Each stage has been checked as the options ask, so this check is only of the joining.
        skip_validation: options.skip_validation,
        skip_block_layout: true,
        relax_logical_pointer: options.relax_logical_pointer,
        relax_struct_store: options.relax_struct_store,
        before_hlsl_legalization: options.before_hlsl_legalization,
        fatal_warnings: options.fatal_warnings,
        no_warnings: options.no_warnings.clone(),
        time: options.time,
        ..Options::default()
    };
    Ok(super::link(&inputs, &joining)?.with_stages(stages))
}

impl Pipeline {
    pub fn begin(
        inputs: &[Input],
        options: &Options,
        log: &mut Log,
        will_specialise: bool,
    ) -> Fatal<Self> {
        let mut timer = Timer::new(options.time);
        let units = timer.time("select", || super::units(inputs, options))?;
        let symbols = timer.time("resolve", || resolve::resolve(&units, options, log))?;
        let mut roots = roots::roots(&units, &symbols, options, log)?;
        strict::check(&units, &symbols, options, log)?;
        bindings::plan(&units, &symbols, &mut roots, options, log)?;
        let stages = matching::stages(&roots, &units, options)?;
        let mut steps = Steps { options, log, timer };
        let stages =
            stages.iter().map(|roots| steps.begin(&units, &symbols, roots, will_specialise));
        Ok(Self { stages: stages.collect::<Fatal<_>>()?, timer: steps.timer })
    }

    /// `more_specs` come after those of the options.
    pub fn modules(
        &self,
        options: &Options,
        mut log: Log,
        more_specs: &[(String, String)],
    ) -> Result<Vec<Linked>, Error> {
        conclude(self.finish(options, &mut log, more_specs), log, options)
    }

    /// The stages' entry points.
    pub fn entry_points(&self) -> Vec<EntryPoint> {
        let describe = |(Unfinished { graph, program }, _): &(Unfinished, Settled)| {
            let &entry = program.entries.last()?;
            Some(EntryPoint { name: graph.entry_name(entry), model: graph.entry_model(entry) })
        };
        self.stages.iter().filter_map(describe).collect()
    }

    pub fn finish(
        &self,
        options: &Options,
        log: &mut Log,
        more_specs: &[(String, String)],
    ) -> Fatal<Vec<Linked>> {
        let (mut steps, mut stages) =
            (Steps { options, log, timer: self.timer.clone() }, Vec::new());
        for (unfinished, settled) in &self.stages {
            let mut unfinished = unfinished.clone();
            let consulted = steps.specialise(&mut unfinished, settled, more_specs)?;
            stages.push(Stage { unfinished, settled, consulted });
        }
        if !steps.log.has_errors() {
            steps.connect(&mut stages)?;
        }
        let complete = |Stage { unfinished, settled, consulted }| {
            let timer = std::mem::replace(&mut steps.timer, Timer::new(options.time));
            Steps { options, log: steps.log, timer }
                .complete(unfinished, settled, consulted, more_specs)
        };
        stages.into_iter().map(complete).collect()
    }
}

impl Stage<'_> {
    fn varyings(&mut self) -> varyings::Stage<'_> {
        let Unfinished { graph, program } = &mut self.unfinished;
        varyings::Stage { graph, entry: program.entries[program.entries.len() - 1] }
    }
}

fn pair<'a, 'b>(stages: &'a mut [Stage<'b>], consumer: usize) -> [&'a mut Stage<'b>; 2] {
    let (before, rest) = stages.split_at_mut(consumer);
    [&mut before[consumer - 1], &mut rest[0]]
}

impl Steps<'_> {
    /// Constants move forwards, which leaves more inputs unread, and that news travels backwards.
    fn connect(&mut self, stages: &mut [Stage<'_>]) -> Fatal<()> {
        let Self { options, log, timer } = self;
        let units = &stages[0].settled.units;
        for at in 1..stages.len() {
            let [producer, consumer] = pair(stages, at);
            let job = consumer.settled.job(options);
            varyings::drop_extra_members(&producer.varyings(), consumer.varyings(), job, log)?;
        }
        let graphs = stages.iter_mut().map(Stage::varyings).map(|own| (&*own.graph, own.entry));
        let graphs: Vec<_> = graphs.collect();
        timer.time("matching", || matching::check(&graphs, units, options, log))?;
        if log.has_errors() {
            return Ok(());
        }
        for at in 1..stages.len() {
            let [producer, consumer] = pair(stages, at);
            let (outputs, inputs) = (producer.varyings(), consumer.varyings());
            if !self.options.optimise {
                self.timer.time("varyings", || varyings::drop_unmatched_inputs(&outputs, inputs));
            } else if self.timer.time("varyings", || varyings::move_constants(outputs, inputs)) {
                self.optimise_again(consumer)?;
            }
        }
        if !self.options.optimise {
            return Ok(());
        }
        for at in (1..stages.len()).rev() {
            let [producer, consumer] = pair(stages, at);
            self.timer.time("varyings", || varyings::drop_unused_inputs(consumer.varyings()));
            // An output can leave only once the pointers into it have gone too.
            while self.timer.time("varyings", || {
                varyings::drop_unread_outputs(producer.varyings(), &consumer.varyings())
            }) {
                self.optimise_again(producer)?;
            }
        }
        if !self.options.keep_bindings {
            varyings::drop_unused_inputs(stages[0].varyings());
        }
        Ok(())
    }

    fn optimise_again(&mut self, stage: &mut Stage<'_>) -> Fatal<()> {
        let Unfinished { graph, program } = &mut stage.unfinished;
        let job = stage.settled.job(self.options);
        optimise::optimise(graph, program, job, optimise::Origin::LEGAL, &mut self.timer)?;
        verify::check(After::Optimise, graph, program, job.units, self.log);
        Ok(())
    }
}
