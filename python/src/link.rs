//! Links, splits and prepared programs.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use spvld::reflect::Reflection;
use spvld::{Linked, Options};

use crate::diagnostics::Takes;
use crate::input::{self, Input};
use crate::options::{self, Pairs};

const TAKES: Takes = Takes::ALL_OPTIONS;

/// A module's bytes, its warnings, and the rest that is known of it.
pub type Output<'py> = (Vec<u8>, Bound<'py, PyTuple>, Details);

/// What is known of a module besides its bytes.
#[pyclass(frozen, module = "spvld._native")]
pub struct Details {
    origin: Origin,
    #[pyo3(get)]
    affecting_constants: Vec<u32>,
    #[pyo3(get)]
    phases: Vec<(&'static str, f64)>,
}

/// Where a reflection comes from, if one is asked for.
enum Origin {
    Linked(Linked),
    /// A variant is made again, since thousands of them would each hold the uber-shader's graph.
    Variant(Arc<spvld::Prepared>, Pairs),
}

/// What a link has made, before Python sees it.
pub struct Finished {
    bytes: Vec<u8>,
    warnings: Vec<spvld::Diagnostic>,
    details: Details,
}

impl Finished {
    pub fn new(linked: Linked) -> Self {
        Self::with_origin(linked, Origin::Linked)
    }

    fn with_origin(linked: Linked, origin: impl FnOnce(Linked) -> Origin) -> Self {
        let (bytes, warnings) = (linked.to_bytes(), linked.warnings().to_vec());
        let phases = linked.phases().iter().map(|own| (own.name, own.time.as_secs_f64())).collect();
        let affecting_constants = linked.affecting_constants();
        Self {
            bytes,
            warnings,
            details: Details { origin: origin(linked), affecting_constants, phases },
        }
    }

    pub fn into_output(self, py: Python<'_>) -> PyResult<Output<'_>> {
        Ok((self.bytes, TAKES.diagnostics(py, &self.warnings)?, self.details))
    }
}

fn outputs(
    py: Python<'_>,
    split: impl FnOnce() -> Result<Vec<Linked>, spvld::Error> + Send,
) -> PyResult<Vec<Output<'_>>> {
    let all: Vec<_> =
        TAKES.detached(py, || Ok(split()?.into_iter().map(Finished::new).collect()))?;
    all.into_iter().map(|one| one.into_output(py)).collect()
}

/// Gives `work` the inputs and options as Rust has them. The result is to be called without the GIL.
fn with_options<T>(
    inputs: Vec<Py<Input>>,
    arguments: &Bound<'_, PyDict>,
    work: fn(&[spvld::Input], &Options) -> Result<T, spvld::Error>,
) -> PyResult<impl FnOnce() -> Result<T, spvld::Error> + Send + use<T>> {
    let options = options::parse(arguments, TAKES)?;
    Ok(move || work(&input::for_target(&inputs, options.target_env)?, &options))
}

#[pyfunction]
pub fn link<'py>(inputs: Vec<Py<Input>>, options: &Bound<'py, PyDict>) -> PyResult<Output<'py>> {
    let (py, link) = (options.py(), with_options(inputs, options, spvld::link)?);
    TAKES.detached(py, || link().map(Finished::new))?.into_output(py)
}

#[pyfunction]
pub fn split<'py>(
    inputs: Vec<Py<Input>>,
    options: &Bound<'py, PyDict>,
) -> PyResult<Vec<Output<'py>>> {
    outputs(options.py(), with_options(inputs, options, spvld::split)?)
}

#[pyfunction]
pub fn prepare(inputs: Vec<Py<Input>>, options: &Bound<'_, PyDict>) -> PyResult<Prepared> {
    let prepare = with_options(inputs, options, spvld::prepare)?;
    Ok(Prepared(Arc::new(TAKES.detached(options.py(), prepare)?)))
}

/// The reflection of all the modules together, as JSON.
#[pyfunction]
pub fn reflect(py: Python<'_>, modules: Vec<Py<Details>>) -> PyResult<String> {
    let of_one = |module: &Py<Details>| match &module.get().origin {
        Origin::Linked(linked) => linked.reflect(),
        Origin::Variant(program, specs) => program.specialise(specs.iter())?.reflect(),
    };
    TAKES.detached(py, || {
        let all: Reflection = modules.iter().map(of_one).collect::<Result<_, _>>()?;
        Ok(spvld_json::reflection(&all, &[]).to_string())
    })
}

/// A program whose specialization constants are open.
#[pyclass(frozen, module = "spvld._native")]
pub struct Prepared(Arc<spvld::Prepared>);

#[pymethods]
impl Prepared {
    /// Each as JSON.
    fn constants(&self) -> Vec<String> {
        self.0.constants().iter().map(|own| spvld_json::constant(own).to_string()).collect()
    }

    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        TAKES.diagnostics(py, self.0.warnings())
    }

    fn specialise<'py>(&self, spec: &Bound<'py, PyAny>) -> PyResult<Output<'py>> {
        let (py, specs) = (spec.py(), Pairs::of("spec", spec)?);
        let finished = TAKES.detached(py, || {
            let linked = self.0.specialise(specs.iter())?;
            Ok(Finished::with_origin(linked, |_| Origin::Variant(self.0.clone(), specs)))
        })?;
        finished.into_output(py)
    }

    fn split<'py>(&self, spec: &Bound<'py, PyAny>) -> PyResult<Vec<Output<'py>>> {
        let specs = Pairs::of("spec", spec)?;
        outputs(spec.py(), || self.0.split(specs.iter()))
    }
}
