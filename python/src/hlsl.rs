//! HLSL to SPIR-V: a link whose first input comes from DXC's front end.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use spvld_dxc::hlsl::{CommandLine, FrontEnd};

use crate::diagnostics::Takes;
use crate::input::{self, Input};
use crate::link::{Finished, Output};
use crate::options;

/// `words` are the arguments of `dxc -spirv`. `run_dxc` takes a source's path and the arguments for the
/// front end, and gives its module.
#[pyfunction]
pub fn compile_hlsl<'py>(
    words: Vec<String>,
    libraries: Vec<Py<Input>>,
    options: &Bound<'py, PyDict>,
    run_dxc: &Bound<'py, PyAny>,
) -> PyResult<Output<'py>> {
    let (py, takes) = (options.py(), Takes::ALL_OPTIONS);
    let refuse = |error: spvld_dxc::Error| PyValueError::new_err(error.to_string());
    let CommandLine { front_end, back_end, files, others } =
        CommandLine::parse(words, |word| word.starts_with("--").into()).map_err(refuse)?;
    let files = [files.module, files.header, files.listing, files.depfile].into_iter().flatten();
    if let Some(word) = files.chain(others).next() {
        let message =
            format!("`arguments` takes DXC's flags, and no file or option such as `{word}`");
        return Err(PyValueError::new_err(message));
    }
    let mut options = options::parse(options, takes)?;
    back_end.add_to(&mut options).map_err(refuse)?;

    let link = |call: &FrontEnd, mut options: spvld::Options| -> PyResult<_> {
        let name = call.source.to_string_lossy();
        let module: PyBackedBytes = run_dxc.call1((&*name, &call.arguments))?.extract()?;
        Ok(py.detach(|| {
            let module = spvld::Input::new(name, module)?;
            back_end.keep_exports_of(&module, &mut options)?;
            let inputs =
                [vec![module], input::for_target(&libraries, options.target_env)?].concat();
            spvld::link(&inputs, &options).map(Finished::new)
        }))
    };
    let finished = link(&front_end, options.clone())?.map_err(|error| {
        // A second compilation, with lines, can say where in the source the problem is.
        options.strip_debug = false;
        let located = front_end.to_locate(&error).and_then(|call| link(&call, options).ok()?.err());
        takes.raise(py, &located.unwrap_or(error))
    });
    finished?.into_output(py)
}
