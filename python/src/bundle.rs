//! Reading and writing bundles.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use spvld_bundle_writer::Writer;

use crate::diagnostics::error;

/// An open bundle.
#[pyclass(frozen, module = "spvld._native")]
pub struct Bundle {
    name: String,
    opened: spvld_bundle::Bundle<PyBackedBytes>,
}

fn unreadable(py: Python<'_>, name: &str, why: spvld_bundle::Error) -> PyErr {
    error(py, "bad-input", format!("{name}: {why}"))
}

#[pymethods]
impl Bundle {
    #[new]
    fn new(py: Python<'_>, name: String, data: PyBackedBytes) -> PyResult<Self> {
        let opened = py.detach(|| spvld_bundle::Bundle::open(data));
        Ok(Self { opened: opened.map_err(|why| unreadable(py, &name, why))?, name })
    }

    fn names(&self) -> Vec<&str> {
        self.opened.modules().map(|module| module.name()).collect()
    }

    fn decode<'py>(&self, py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyBytes>> {
        let module = self.opened.get(position).ok_or_else(|| PyIndexError::new_err(position))?;
        let bytes = py.detach(|| module.to_vec()).map_err(|why| unreadable(py, &self.name, why))?;
        Ok(PyBytes::new(py, &bytes))
    }
}

#[pyfunction]
pub fn write_bundle(
    py: Python<'_>,
    modules: Vec<(String, PyBackedBytes)>,
    threads: usize,
) -> PyResult<Vec<u8>> {
    let written = py.detach(|| {
        let mut writer = Writer::new();
        modules.iter().try_for_each(|(name, module)| writer.add(name, module.to_vec()))?;
        writer.finish(threads)
    });
    written.map_err(|why| error(py, "bundle", why))
}
