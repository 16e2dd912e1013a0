//! Making a `.spvlib`.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use spvld::{Diagnostic, LinkOption, Options, Pack, TargetEnv};

use crate::diagnostics::Takes;
use crate::input::{self, Input};
use crate::options;

const TO_PREPARE: Takes = Takes(|option| Pack::FOR_PREPARING.contains(&option));

/// The library's bytes, and its warnings. `prepare` has the options to prepare with, if it should.
#[pyfunction]
pub fn pack<'py>(
    py: Python<'py>,
    inputs: Vec<Py<Input>>,
    as_archive: bool,
    embed_spirv: Vec<String>,
    prepare: Option<&Bound<'py, PyDict>>,
) -> PyResult<(Vec<u8>, Bound<'py, PyTuple>)> {
    let prepare = prepare.map(|arguments| options::parse(arguments, TO_PREPARE)).transpose()?;
    let targets = embed_spirv.iter().map(|name| input::target_env(name));
    let targets = targets.collect::<PyResult<Vec<_>>>()?;
    let (library, warnings) = TO_PREPARE.detached(py, || {
        let (mut pack, mut warnings) = (Pack::new(), Vec::new());
        // Assembly without a version must fit every environment that it is precompiled for.
        let lowest = targets.iter().copied().min_by_key(|target| target.version());
        let add = if as_archive { Pack::add_members } else { Pack::add };
        input::for_target(&inputs, lowest)?.iter().try_for_each(|input| add(&mut pack, input))?;
        for target in targets {
            warnings.extend(precompile(&mut pack, target)?);
        }
        if let Some(options) = prepare {
            warnings.extend(pack.prepare(&options)?);
        }
        let (checked, mut library) = (pack.check()?, Vec::new());
        warnings.extend_from_slice(checked.warnings());
        // Writing to a vector cannot fail.
        let _ = checked.write_to(&mut library);
        Ok((library, warnings))
    })?;
    Ok((library, TO_PREPARE.diagnostics(py, &warnings)?))
}

fn precompile(pack: &mut Pack, target: TargetEnv) -> Result<Vec<Diagnostic>, spvld::Error> {
    let mut options = Options::default();
    (options.optimise, options.target_env) = (true, Some(target));
    options.set(LinkOption::RELOCATABLE, None)?;
    let linked = spvld::link(pack.modules(), &options)?;
    pack.embed_spirv(
        target,
        &spvld::Input::from_words(format!("{target}.spv"), linked.to_words())?,
    )?;
    Ok(linked.warnings().to_vec())
}
