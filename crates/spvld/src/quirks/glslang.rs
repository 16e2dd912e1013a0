//! glslang.

use spvld_grammar::enums::StorageClass;

/// The length that it gives to a tessellation shader's inputs: its `gl_MaxPatchVertices`.
pub(crate) const PATCH_VERTICES: u32 = 32;

/// `name` without a parameter list. It names a function as `halve(u1;`, and a demangled name has
/// its list in the same place.
pub(crate) fn without_parameters(name: &str) -> &str {
    name.split_once('(').map_or(name, |(base, _)| base)
}

/// Whether it passes a value by a pointer of this class: a copy in a `Function` variable, or an
/// image or sampler by its own variable. Slang passes both by value.
pub(crate) fn passes_values_in(class: StorageClass) -> bool {
    matches!(class, StorageClass::Function | StorageClass::UniformConstant)
}

/// Whether its own link makes one variable of those that have this class and one name.
pub(crate) fn joins_by_name(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::Private
            | StorageClass::Workgroup
            | StorageClass::RayPayloadKHR
            | StorageClass::CallableDataKHR
    )
}

/// Whether a source of these tokens says `layout(early_fragment_tests) in;`, outside any `#if`. The text is
/// not preprocessed, so a guard against a second inclusion is the only condition that can be judged.
pub(crate) fn asks_for_early_tests(tokens: &[&str]) -> bool {
    let mut is_conditional = Vec::new();
    (0..tokens.len()).any(|at| {
        match tokens[at..] {
            ["#", "ifndef", guard, "#", "define", defined, ..] => {
                is_conditional.push(guard != defined)
            }
            ["#", "if" | "ifdef" | "ifndef", ..] => is_conditional.push(true),
            ["#", "endif", ..] => _ = is_conditional.pop(),
            _ => {}
        }
        matches!(tokens[at..], ["(" | ",", "early_fragment_tests", ")" | ",", ..])
            && !is_conditional.contains(&true)
    })
}

/// The parameter list in a function's name, which tells overloads apart.
pub(crate) fn parameters(name: &str) -> Option<&str> {
    name.split_once('(').map(|(_, parameters)| parameters)
}

/// Whether this is its name for the temporary in which it passes an argument, of any direction.
pub(crate) fn is_argument_copy(name: &str) -> bool {
    name == "param"
}
