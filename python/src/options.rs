//! Keyword arguments as the library's options. Their names and kinds come from its table.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyMapping, PyString, PyTuple};
use spvld::{LinkOption, Options, SpecEntry};

use crate::diagnostics::Takes;

pub type Pairs = Vec<(String, String)>;

/// `target_env` for `--target-env`, and `import_` for `--import`, which is a keyword.
pub fn argument_name(option: LinkOption) -> String {
    let keyword_mark = if option == LinkOption::IMPORT { "_" } else { "" };
    option.name().replace('-', "_") + keyword_mark
}

/// Each option's argument, the form of its value, whether it is a list, and its description.
#[pyfunction]
pub fn option_table() -> Vec<(String, Option<&'static str>, bool, &'static str)> {
    let row =
        |own: LinkOption| (argument_name(own), own.value_name(), own.is_list(), own.description());
    LinkOption::all().map(row).collect()
}

/// An argument that is `None` is not given.
pub fn parse(arguments: &Bound<'_, PyDict>, takes: Takes) -> PyResult<Options> {
    let mut options = Options::default();
    for (name, value) in arguments {
        let name: String = name.extract()?;
        let option = name.trim_end_matches('_').replace('_', "-").parse();
        let option = option.map_err(|_| unknown(&name, takes))?;
        if !takes.has(option) {
            return Err(PyTypeError::new_err(format!("`{name}` does not apply to this function")));
        }
        if value.is_none() {
            continue;
        }
        for text in texts(option, &name, &value)? {
            options.set(option, text.as_deref()).map_err(|error| {
                let message = error.diagnostics()[0].message();
                let message = message.replace(&format!("the option `{}`", option.name()), "it");
                PyValueError::new_err(format!("bad value for `{name}`: {message}"))
            })?;
        }
    }
    Ok(options)
}

fn unknown(name: &str, takes: Takes) -> PyErr {
    let mut known = LinkOption::all().filter(|&option| takes.has(option)).map(argument_name);
    let near = known.find(|own| own.trim_end_matches('_') == name.trim_end_matches('s'));
    let help = near.map_or("see spvld.Options".into(), |near| format!("did you mean `{near}`?"));
    PyTypeError::new_err(format!("unexpected keyword argument `{name}`; {help}"))
}

fn wrong_type(name: &str, wanted: &str, value: &Bound<'_, PyAny>) -> PyErr {
    PyTypeError::new_err(format!("`{name}` takes {wanted}, not {value:?}"))
}

/// What the command's flag would be given, for each of its uses.
fn texts(
    option: LinkOption,
    name: &str,
    value: &Bound<'_, PyAny>,
) -> PyResult<Vec<Option<String>>> {
    let Some(form) = option.value_name() else {
        // A text such as "false" would count as true.
        let is_on = value.extract().or_else(|_| value.extract::<u8>().map(|number| number != 0));
        let is_on = is_on.map_err(|_| wrong_type(name, "True or False", value))?;
        return Ok(Vec::from_iter(is_on.then_some(None)));
    };
    if !option.is_list() || value.is_instance_of::<PyString>() {
        return Ok(vec![Some(text(name, value)?)]);
    }
    if value.cast::<PyMapping>().is_ok() && form.contains('=') {
        let joined = |(left, right): (String, String)| match right.contains('=') {
            true => Err(PyValueError::new_err(format!("a value of `{name}` cannot have a `=`"))),
            false => Ok(Some(format!("{left}={right}"))),
        };
        return pairs(name, value)?.into_iter().map(joined).collect();
    }
    let refuse = || wrong_type(name, if form.contains('=') { "a dict" } else { "names" }, value);
    let items = value.try_iter().map_err(|_| refuse())?;
    items.map(|item| item?.extract().map(Some).map_err(|_| refuse())).collect()
}

/// The keys and values of a mapping, as text.
pub fn pairs(name: &str, mapping: &Bound<'_, PyAny>) -> PyResult<Pairs> {
    let pair = |(key, value)| Ok((text(name, &key)?, text(name, &value)?));
    if let Ok(dict) = mapping.cast::<PyDict>() {
        return dict.iter().map(pair).collect();
    }
    let items = mapping.cast::<PyMapping>().map_err(|_| wrong_type(name, "a dict", mapping))?;
    items.items()?.iter().map(|item| pair(item.extract()?)).collect()
}

/// The usual types come first, because a failed conversion costs an exception.
fn text(name: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    if value.is_instance_of::<PyString>() {
        value.extract()
    } else if let Ok(truth) = value.cast::<PyBool>() {
        Ok(truth.is_true().to_string())
    } else if value.is_instance_of::<PyInt>() {
        Ok(value.extract::<i128>()?.to_string())
    } else if let Ok(number) = value.cast::<PyFloat>() {
        Ok(float_text(number.value()))
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        let entry = SpecEntry { id: 0, offset: 0, size: bytes.as_bytes().len() };
        let specs = spvld::specs_from_bytes(&[entry], bytes.as_bytes());
        Ok(specs.map_err(|_| wrong_type(name, "1, 2, 4 or 8 bytes", value))?.remove(0).1)
    } else if let Ok(parts) = value.cast::<PyTuple>() {
        let parts: Vec<i128> = parts.extract()?;
        Ok(parts.iter().map(i128::to_string).collect::<Vec<_>>().join(":"))
    } else {
        // NumPy's scalars are none of Python's own types.
        (value.extract::<bool>().map(|truth| truth.to_string()))
            .or_else(|_| value.extract::<i128>().map(|number| number.to_string()))
            .or_else(|_| value.extract().map(float_text))
            .map_err(|_| wrong_type(name, "a number or a string", value))
    }
}

/// It has a point or an exponent, so that no integer constant takes it.
fn float_text(number: f64) -> String {
    format!("{number:?}")
}
