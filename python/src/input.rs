//! Inputs, their validation, and SPIR-V as text.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use spvld::{LinkOption, TargetEnv};

use crate::diagnostics::{Takes, error};
use crate::options;

#[derive(Clone)]
struct SharedBytes(Arc<PyBackedBytes>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// An opened input. It shares the memory of its `bytes`, which cannot change.
#[pyclass(frozen, module = "spvld._native")]
pub struct Input {
    opened: spvld::Input,
    /// Kept only if it may be assembly, whose version each link's target decides.
    text: Option<SharedBytes>,
}

#[pymethods]
impl Input {
    #[new]
    fn new(py: Python<'_>, name: String, data: PyBackedBytes) -> PyResult<Self> {
        let bytes = SharedBytes(Arc::new(data));
        Takes::NO_OPTIONS.detached(py, || {
            // Every binary kind of input has a zero in its header.
            let text = (!bytes.as_ref().contains(&0)).then(|| bytes.clone());
            Ok(Self { opened: spvld::Input::new(name, bytes)?, text })
        })
    }
}

pub fn for_target(
    inputs: &[Py<Input>],
    target: Option<TargetEnv>,
) -> Result<Vec<spvld::Input>, spvld::Error> {
    let open = |Input { opened, text }: &Input| match text.as_ref().filter(|_| target.is_some()) {
        Some(text) => spvld::Input::for_target(opened.name(), text.clone(), target),
        None => Ok(opened.clone()),
    };
    inputs.iter().map(|input| open(input.get())).collect()
}

pub fn target_env(name: &str) -> PyResult<TargetEnv> {
    let refuse = |error: spvld::Error| PyValueError::new_err(error.diagnostics()[0].to_string());
    name.parse().map_err(refuse)
}

/// The words of a module in either byte order.
pub fn words(py: Python<'_>, name: &str, bytes: &[u8]) -> PyResult<Vec<u32>> {
    let (true, (words, [])) = (spvld_bundle_writer::is_module(bytes), bytes.as_chunks()) else {
        return Err(error(
            py,
            "bad-input",
            format!("{name}: this is no whole binary SPIR-V module"),
        ));
    };
    // The magic number starts with 0x07 only in big-endian order.
    let read = if bytes[0] == 0x07 { u32::from_be_bytes } else { u32::from_le_bytes };
    Ok(words.iter().copied().map(read).collect())
}

#[pyfunction]
pub fn assemble(py: Python<'_>, name: &str, text: &str, target: Option<&str>) -> PyResult<Vec<u8>> {
    let target = target.map(target_env).transpose()?;
    let words = Takes::NO_OPTIONS.detached(py, || spvld::assemble(name, text, target))?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

#[pyfunction]
pub fn disassemble(py: Python<'_>, name: &str, module: &[u8]) -> PyResult<String> {
    let words = words(py, name, module)?;
    Takes::NO_OPTIONS.detached(py, || spvld::disassemble(name, &words))
}

#[pyfunction]
pub fn validate(name: &str, data: PyBackedBytes, options: &Bound<'_, PyDict>) -> PyResult<()> {
    let takes = Takes(|option| option == LinkOption::TARGET_ENV || option.is_for_validator());
    let (py, options) = (options.py(), options::parse(options, takes)?);
    takes.detached(py, || spvld::validate(name, data, &options))
}
