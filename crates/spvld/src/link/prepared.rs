//! A program that is linked and optimised once, and specialised many times.

use std::fmt;

use super::{
    pipeline::{self, Pipeline},
    steps::{Settled, Steps, Unfinished},
};
use crate::{
    Diagnostic, Error, Input, Linked, Options, ScalarType,
    analysis::interface::reader,
    diagnostic::Log,
    graph::{Graph, NodeId},
    support::timer::Timer,
};

/// Does all of [`link`](crate::link) that does not depend on the specialization constants' values.
///
/// ```
/// # let uber = include_str!("../../doc/uber.spvasm");
/// let mut options = spvld::Options::default();
/// options.optimise = true;
/// let prepared = spvld::prepare(&[spvld::Input::new("uber.spv", uber)?], &options)?;
/// assert_eq!(prepared.constants()[0].name.as_deref(), Some("SHADOWS"));
///
/// let variant = prepared.specialise([("SHADOWS", "false"), ("LIGHTS", "2")])?;
/// // Without shadows, the number of lights makes no difference.
/// assert_eq!(variant.affecting_constants(), [0]);
/// # Ok::<(), spvld::Error>(())
/// ```
///
/// # Errors
///
/// Those that no value could cure. Others, such as an undefined symbol in a branch, come from
/// [`Prepared::specialise`].
pub fn prepare(inputs: &[Input], options: &Options) -> Result<Prepared, Error> {
    let mut log = Log::without(&options.no_warnings);
    let mut steps = Steps { options, log: &mut log, timer: Timer::new(false) };
    let outcome = match options.pipeline {
        true => Pipeline::begin(inputs, options, steps.log, true).map(Begun::Pipeline),
        false => super::begin(inputs, &mut steps, true).map(|half| Begun::Module(half.into())),
    };
    let (begun, warnings) = log.finish(outcome, options.fatal_warnings)?;
    let halves = match &begun {
        Begun::Module(half) => std::slice::from_ref(&**half),
        Begun::Pipeline(pipeline) => &pipeline.stages,
    };
    let mut constants = Vec::new();
    for (unfinished, settled) in halves {
        let all = settled.constants.iter().flat_map(|(catalogue, _)| &catalogue.constants);
        let all = all
            .filter_map(|(node, id, name)| describe(&unfinished.graph, *node, *id, name.clone()));
        let new: Vec<SpecConstant> = all.filter(|own| !constants.contains(own)).collect();
        constants.extend(new);
    }
    let (inputs, options) = (inputs.to_vec(), options.clone());
    Ok(Prepared(Box::new(Parts { inputs, options, begun, constants, warnings })))
}

/// What [`prepare`] gives. Any number of threads can specialise it at once.
pub struct Prepared(Box<Parts>);

struct Parts {
    inputs: Vec<Input>,
    options: Options,
    begun: Begun,
    constants: Vec<SpecConstant>,
    warnings: Vec<Diagnostic>,
}

enum Begun {
    Module(Box<(Unfinished, Settled)>),
    Pipeline(Pipeline),
}

/// A specialization constant of a [`Prepared`] program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its `SpecId`.
    pub id: u32,
    /// Its name, unless its module is stripped.
    pub name: Option<String>,
    /// Its type.
    pub ty: ScalarType,
    /// Its default, as [`Options::specs`] takes it.
    pub default: String,
}

pub(crate) fn describe(
    graph: &Graph,
    node: NodeId,
    id: u32,
    name: Option<String>,
) -> Option<SpecConstant> {
    let ty = reader::scalar_type(graph, graph.type_of(node))?;
    Some(SpecConstant { id, name, ty, default: reader::default_text(graph, node)? })
}

impl Prepared {
    /// The constants that its code reaches, in the order of the inputs.
    pub fn constants(&self) -> &[SpecConstant] {
        &self.0.constants
    }

    /// The warnings so far. Each specialised module has them too.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The module that [`link`](crate::link) gives, with `specs` added to [`Options::specs`].
    /// Each is a constant's name or id, and its value.
    pub fn specialise(
        &self,
        specs: impl IntoIterator<Item = (impl ToString, impl ToString)>,
    ) -> Result<Linked, Error> {
        let Parts { options, begun, .. } = &*self.0;
        let (specs, mut log) = (as_text(specs), self.log());
        let (unfinished, settled) = match begun {
            Begun::Module(half) => &**half,
            Begun::Pipeline(stages) => {
                return pipeline::join(stages.modules(options, log, &specs)?, options);
            }
        };
        let steps = Steps { options, log: &mut log, timer: Timer::new(options.time) };
        let outcome = steps.finish(unfinished.clone(), settled, &specs);
        let (linked, warnings) = log.finish(outcome, options.fatal_warnings)?;
        Ok(linked.with_warnings(warnings))
    }

    /// The modules that [`split`](crate::split) gives, with `specs` as for
    /// [`specialise`](Self::specialise). Only the stages of a pipeline are prepared one by one, so
    /// any other program is linked anew.
    pub fn split(
        &self,
        specs: impl IntoIterator<Item = (impl ToString, impl ToString)>,
    ) -> Result<Vec<Linked>, Error> {
        let (Parts { inputs, options, begun, .. }, specs) = (&*self.0, as_text(specs));
        if let Begun::Pipeline(stages) = begun {
            return stages.modules(options, self.log(), &specs);
        }
        let mut options = options.clone();
        options.specs.extend(specs);
        super::split(inputs, &options)
    }

    /// A log that has the warnings so far.
    fn log(&self) -> Log {
        let mut log = Log::without(&self.0.options.no_warnings);
        self.0.warnings.iter().for_each(|warning| log.report(warning.clone()));
        log
    }
}

fn as_text(
    specs: impl IntoIterator<Item = (impl ToString, impl ToString)>,
) -> Vec<(String, String)> {
    specs.into_iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").field("constants", &self.constants()).finish_non_exhaustive()
    }
}
