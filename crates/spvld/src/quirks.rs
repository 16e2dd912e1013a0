//! Conventions of particular compilers that the specification does not mention.

/// clang exports a kernel's callable body under this prefix and the kernel's name. The Khronos
/// translator exports it under the kernel's name alone.
const CLANG_KERNEL_BODY: &str = "__clang_ocl_kern_imp_";

/// The name of the entry point that `--stub-entry` adds, by which a later link knows to drop it.
pub(crate) const STUB_ENTRY: &str = "__spvld_stub";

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
