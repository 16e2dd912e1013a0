//! A program that is linked and optimised once, and specialised many times.

use std::fmt;

use super::steps::{Settled, Steps, Unfinished};
use crate::{
    Diagnostic, Error, Input, Linked, Options,
    analysis::{specialisation::default_bits, timer::Timer},
    diagnostic::Log,
    graph::{Graph, NodeId, Type},
    phases::specialise::numeric_type,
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
    let outcome = super::begin(inputs, &mut steps, true);
    let ((unfinished, settled), warnings) = log.finish(outcome, options.fatal_warnings)?;
    let all = settled.constants.iter().flat_map(|(catalogue, _)| &catalogue.constants);
    let describe = |(node, id, name): &(NodeId, u32, Option<String>)| {
        describe(&unfinished.graph, *node, *id, name.clone())
    };
    let constants = all.filter_map(describe).collect();
    Ok(Prepared(Box::new(Parts {
        options: options.clone(),
        unfinished,
        settled,
        constants,
        warnings,
    })))
}

/// What [`prepare`] gives. Any number of threads can specialise it at once.
pub struct Prepared(Box<Parts>);

struct Parts {
    options: Options,
    unfinished: Unfinished,
    settled: Settled,
    constants: Vec<SpecConstant>,
    warnings: Vec<Diagnostic>,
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

/// The type of a [`SpecConstant`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScalarType {
    /// A Boolean.
    Bool,
    /// A signed integer of so many bits.
    Int(u32),
    /// An unsigned one.
    Uint(u32),
    /// A float.
    Float(u32),
}

impl fmt::Display for ScalarType {
    /// As Rust writes it: `bool`, `i32`, `u8`, `f16`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Int(width) => write!(f, "i{width}"),
            Self::Uint(width) => write!(f, "u{width}"),
            Self::Float(width) => write!(f, "f{width}"),
        }
    }
}

fn describe(graph: &Graph, node: NodeId, id: u32, name: Option<String>) -> Option<SpecConstant> {
    let ty = match graph.ty(graph.type_of(node)) {
        Type::Bool => ScalarType::Bool,
        Type::Int { width, is_signed: true } => ScalarType::Int(width),
        Type::Int { width, .. } => ScalarType::Uint(width),
        Type::Float { width, .. } => ScalarType::Float(width),
        _ => return None,
    };
    let default = match numeric_type(graph, graph.type_of(node)) {
        Some(numeric) => numeric.print(graph.first(node).inputs())?,
        None => (default_bits(graph, node) != 0).to_string(),
    };
    Some(SpecConstant { id, name, ty, default })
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
        let Parts { options, unfinished, settled, warnings, .. } = &*self.0;
        let specs: Vec<(String, String)> =
            specs.into_iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
        let mut log = Log::without(&options.no_warnings);
        warnings.iter().for_each(|warning| log.report(warning.clone()));
        let steps = Steps { options, log: &mut log, timer: Timer::new(options.time) };
        let outcome = steps.finish(unfinished.clone(), settled, &specs);
        let (linked, warnings) = log.finish(outcome, options.fatal_warnings)?;
        Ok(linked.with_warnings(warnings))
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").field("constants", &self.constants()).finish_non_exhaustive()
    }
}
