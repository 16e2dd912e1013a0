//! Keyword arguments as the library's options. Their names and kinds come from its table.

use std::fmt::Write;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyMapping, PyString, PyTuple};
use spvld::{LinkOption, Options, SpecEntry};

use crate::diagnostics::Takes;

/// Keys and values as text. They share one string, since fifty small ones would be most of what Python
/// adds to the time of a variant.
#[derive(Default)]
pub struct Pairs {
    text: String,
    /// Where each key starts, where its value starts, and where that ends.
    places: Vec<[usize; 3]>,
}

impl Pairs {
    /// Those of a mapping, which is the argument `name`.
    pub fn of(name: &str, mapping: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut pairs = Self::default();
        let mut add = |(key, value)| {
            let start = pairs.text.len();
            push_text(&mut pairs.text, name, &key)?;
            let middle = pairs.text.len();
            push_text(&mut pairs.text, name, &value)?;
            pairs.places.push([start, middle, pairs.text.len()]);
            PyResult::Ok(())
        };
        if let Ok(dict) = mapping.cast::<PyDict>() {
            dict.iter().try_for_each(add)?;
        } else {
            let other =
                mapping.cast::<PyMapping>().map_err(|_| wrong_type(name, "a dict", mapping))?;
            other.items()?.iter().try_for_each(|item| add(item.extract()?))?;
        }
        Ok(pairs)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.places
            .iter()
            .map(|&[start, middle, end]| (&self.text[start..middle], &self.text[middle..end]))
    }
}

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
        let mut text = String::new();
        push_text(&mut text, name, value)?;
        return Ok(vec![Some(text)]);
    }
    if value.cast::<PyMapping>().is_ok() && form.contains('=') {
        let joined = |(left, right): (&str, &str)| match right.contains('=') {
            true => Err(PyValueError::new_err(format!("a value of `{name}` cannot have a `=`"))),
            false => Ok(Some(format!("{left}={right}"))),
        };
        return Pairs::of(name, value)?.iter().map(joined).collect();
    }
    let refuse = || wrong_type(name, if form.contains('=') { "a dict" } else { "names" }, value);
    let items = value.try_iter().map_err(|_| refuse())?;
    items.map(|item| item?.extract().map(Some).map_err(|_| refuse())).collect()
}

/// The usual types come first, because a failed conversion costs an exception.
fn push_text(text: &mut String, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
    if let Ok(truth) = value.cast::<PyBool>() {
        text.push_str(if truth.is_true() { "true" } else { "false" });
    } else if let Ok(string) = value.cast::<PyString>() {
        text.push_str(string.to_str()?);
    } else if value.is_instance_of::<PyInt>()
        && let Ok(number) = value.extract::<i64>()
    {
        // Writing to a string cannot fail.
        let _ = write!(text, "{number}");
    } else {
        text.push_str(&rarer_text(name, value)?);
    }
    Ok(())
}

fn rarer_text(name: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    if value.is_instance_of::<PyInt>() {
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
