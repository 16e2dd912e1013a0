//! clang and the Khronos translator, which write kernels, and the drivers that read them back.

use spvld_grammar::{Inst, Op, enums::Decoration};

/// clang exports a kernel's callable body under this prefix and the kernel's name. The Khronos
/// translator exports it under the kernel's name alone.
const CLANG_KERNEL_BODY: &str = "__clang_ocl_kern_imp_";

/// The names under which some compiler exports the body of the kernel `name`.
pub(crate) fn kernel_body_names(name: &str) -> [String; 2] {
    [name.to_owned(), format!("{CLANG_KERNEL_BODY}{name}")]
}

/// The kernel that an import of `symbol` calls, if it calls one.
pub(crate) fn called_kernel(symbol: &str) -> &str {
    symbol.strip_prefix(CLANG_KERNEL_BODY).unwrap_or(symbol)
}

/// The translator writes a kernel's argument types as `OpString "kernel_arg_type.NAME.TYPES"`.
/// Names and types may hold dots, so this gives each reading as `(prefix, name, types)`.
pub(crate) fn argument_string_readings(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    const MOST_DOTS_IN_NAME: usize = 16;
    let split = text.split_once('.');
    let split =
        split.filter(|(prefix, _)| matches!(*prefix, "kernel_arg_type" | "kernel_arg_type_qual"));
    split.into_iter().flat_map(|(prefix, rest)| {
        let dots = rest.match_indices('.').take(MOST_DOTS_IN_NAME);
        dots.map(move |(dot, _)| (prefix, &rest[..dot], &rest[dot + 1..]))
    })
}

/// Whether a variable with these notes is a built-in, which is written as an import.
pub(crate) fn is_defined_by_driver<'a>(mut notes: impl Iterator<Item = Inst<'a>>) -> bool {
    notes.any(|note| note.op() == Op::Decorate && note.decoration() == Some(Decoration::BuiltIn))
}
