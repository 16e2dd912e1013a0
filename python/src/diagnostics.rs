//! Makes the objects of `spvld/_diagnostics.py`.

use std::fmt::Display;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use spvld::{Diagnostic, LinkOption, Mention, Warning};

use crate::options::argument_name;

fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("spvld._diagnostics")?.getattr(name)
}

/// Says which options a function takes. Help that needs any other is left out.
#[derive(Clone, Copy)]
pub struct Takes(pub fn(LinkOption) -> bool);

impl Takes {
    pub const ALL_OPTIONS: Self = Self(|_| true);
    pub const NO_OPTIONS: Self = Self(|_| false);

    pub fn has(self, option: LinkOption) -> bool {
        self.0(option)
    }

    /// The argument that asks for what a help names.
    fn spell(self, mention: &Mention) -> Option<String> {
        if mention.name() == Mention::SPLIT {
            return self.has(LinkOption::ENTRY).then(|| "spvld.split()".into());
        }
        let option = mention.name().parse().ok().filter(|&option| self.has(option))?;
        let name = argument_name(option);
        Some(match mention.value().or(option.value_name()) {
            Some(value) => format!("{name}={value:?}"),
            None => format!("{name}=True"),
        })
    }

    pub fn diagnostics<'py>(
        self,
        py: Python<'py>,
        all: &[Diagnostic],
    ) -> PyResult<Bound<'py, PyTuple>> {
        let convert = |own: &Diagnostic| {
            let fields = PyDict::new(py);
            fields.set_item("severity", if own.is_error() { "error" } else { "warning" })?;
            fields.set_item("notes", PyTuple::new(py, own.notes())?)?;
            let help = own.structured_help().and_then(|help| help.spell(|one| self.spell(one)));
            fields.set_item("help", help)?;
            fields.set_item("files", PyTuple::new(py, own.files())?)?;
            fields.set_item("symbol", own.symbol())?;
            fields.set_item("warning", own.warning().map(Warning::name))?;
            fields.set_item("rule", own.rule())?;
            fields.set_item("vuid", own.vuid())?;
            class(py, "Diagnostic")?.call((own.problem().code(), own.message()), Some(&fields))
        };
        PyTuple::new(py, all.iter().map(convert).collect::<PyResult<Vec<_>>>()?)
    }

    /// Does `work` without the GIL, and raises its error.
    pub fn detached<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, spvld::Error> + Send,
    ) -> PyResult<T> {
        py.detach(work).map_err(|error| self.raise(py, &error))
    }

    pub fn raise(self, py: Python<'_>, error: &spvld::Error) -> PyErr {
        raise(py, self.diagnostics(py, error.diagnostics()))
    }
}

/// An `Error` with one diagnostic, for a problem that the linker did not report.
pub fn error(py: Python<'_>, code: &str, message: impl Display) -> PyErr {
    let one = class(py, "Diagnostic").and_then(|class| class.call1((code, message.to_string())));
    raise(py, one.and_then(|one| PyTuple::new(py, [one])))
}

fn raise(py: Python<'_>, diagnostics: PyResult<Bound<'_, PyTuple>>) -> PyErr {
    let error = diagnostics.and_then(|all| class(py, "Error")?.call1((all,)));
    error.map_or_else(|failure| failure, PyErr::from_value)
}
