//! Slang.

use spvld_grammar::{Id, Inst, enums::SourceLanguage, view};

/// Slang starts with `_S` and the qualified name, each part after its length.
pub(crate) fn demangle(name: &str) -> Option<String> {
    let mut rest = name.strip_prefix("_S")?;
    let mut parts = Vec::new();
    while let Some(digits @ 1..) = rest.find(|c: char| !c.is_ascii_digit()) {
        let (part, after) = rest[digits..].split_at_checked(rest[..digits].parse().ok()?)?;
        parts.push(part);
        rest = after;
    }
    (parts.len() > 1).then(|| parts.join("."))
}

/// Whether the compiler of this language copies an `in` parameter in the function that changes it.
/// Slang does, and so its callers pass their own structs and arrays, by pointer. glslang and DXC
/// copy in the caller.
pub(crate) fn never_writes_inputs(language: SourceLanguage) -> bool {
    language == SourceLanguage::Slang
}

/// It lays an array out by wrapping it in a struct that has nothing else. Gives the one member of
/// a struct that may be such a wrapper.
pub(crate) fn wrapped_member(ty: Inst<'_>) -> Option<Id> {
    let members = view::TypeStruct::of(ty)?.members;
    members.get(0).filter(|_| members.0.len() == 1)
}

/// Whether a module of this language has its own variable for each resource that it imports, and
/// gives that the next of its own bindings.
pub(crate) fn numbers_imports_anew(language: SourceLanguage) -> bool {
    language == SourceLanguage::Slang
}
