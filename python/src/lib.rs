//! `spvld._native`, the part of the Python package that calls the library. The files in `../spvld`
//! give it the form that users see, and `_native.pyi` there has its types.
//!
//! Each function takes what it needs from Python, and then works without the GIL.

mod bundle;
mod diagnostics;
mod hlsl;
mod input;
mod link;
mod options;
mod pack;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        bundle::{Bundle, write_bundle},
        hlsl::compile_hlsl,
        input::{Input, assemble, disassemble, validate},
        link::{Details, Prepared, link, prepare, reflect, split},
        options::option_table,
        pack::pack,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
