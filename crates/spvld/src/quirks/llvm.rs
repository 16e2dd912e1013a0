//! clang and the Khronos translator, which write kernels, and the drivers that read them back.

use spvld_grammar::{
    Inst, Op, View, debug_info,
    enums::{Decoration, ExecutionMode, SourceLanguage},
    string,
    view::{self, Annotation},
};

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

/// Whether the literal string `symbol` is that of a kernel's body, from clang's own back end.
pub(crate) fn is_clang_body(symbol: &[u32]) -> bool {
    starts_with(symbol, CLANG_KERNEL_BODY)
}

/// SYCL names a kernel by a type, and gives it the symbol of that type's name for `typeid`.
pub(crate) fn sycl_kernel_type(demangled: &str) -> Option<&str> {
    demangled.strip_prefix("typeinfo name for ")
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

/// Whether `name`, a literal string, starts with `prefix`.
#[inline]
fn starts_with(name: &[u32], prefix: &str) -> bool {
    string::bytes(name).take(prefix.len()).eq(prefix.bytes())
}

/// An intrinsic such as a rotate becomes an exported function in every unit that uses it. A driver
/// turns that back into the intrinsic by its name, and refuses the name without its linkage. The
/// body is only a fallback, and can be undefined where the intrinsic is not.
#[inline]
pub(crate) fn is_intrinsic_helper(name: &[u32]) -> bool {
    name.first() == Some(&u32::from_le_bytes(*b"spir")) && starts_with(name, "spirv.llvm_")
}

/// Whether drivers look for a symbol of this name.
#[inline]
pub(crate) fn is_looked_for(name: &[u32]) -> bool {
    is_intrinsic_helper(name) || AppendingList::named(name).is_some()
}

/// LLVM's lists with appending linkage, which are written as plain exports.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum AppendingList {
    Used,
    CompilerUsed,
    Constructors,
    Destructors,
}

impl AppendingList {
    #[inline]
    pub fn named(name: &[u32]) -> Option<Self> {
        if name.first() != Some(&u32::from_le_bytes(*b"llvm")) {
            return None;
        }
        Some(match string::decode(name).as_str() {
            "llvm.used" => Self::Used,
            "llvm.compiler.used" => Self::CompilerUsed,
            "llvm.global_ctors" => Self::Constructors,
            "llvm.global_dtors" => Self::Destructors,
            _ => return None,
        })
    }
}

/// The note, if it is the `OpSource` that DPC++ writes. Intel's driver takes a module for SYCL only
/// if that is its first, and otherwise lets the host reach no variable.
pub(crate) fn sycl_source(note: Inst<'_>) -> Option<view::Source<'_>> {
    view::Source::of(note).filter(|source| source.language == SourceLanguage::OpenCL_CPP)
}

/// The number that `HostAccessINTEL` had before it was registered. icpx 2025 still writes it.
const EARLY_HOST_ACCESS: Decoration = Decoration(6147);

/// The name by which the host reads and writes a variable, if the note gives one.
pub(crate) fn host_name(note: Annotation<'_>) -> Option<&[u32]> {
    let gives_one = matches!(note.decoration, Decoration::HostAccessINTEL | EARLY_HOST_ACCESS);
    note.parameters.get(1..).filter(|_| gives_one)
}

/// Whether the host can reach what has this decoration, without any kernel's help.
#[inline]
pub(crate) fn is_for_host(decoration: Decoration) -> bool {
    matches!(
        decoration,
        Decoration::HostAccessINTEL
            | EARLY_HOST_ACCESS
            | Decoration::ReferencedIndirectlyINTEL
            | Decoration::VectorComputeCallableFunctionINTEL
    )
}

/// Whether it is a decoration or a mode of the translator's that the grammar lacks. Their operands
/// are all literals.
pub(crate) fn is_unregistered_note(note: Inst<'_>) -> bool {
    const RUNTIME_ALIGNED: u32 = 5940;
    const HOST_ACCESS_TO_IMPLEMENT_IN_CSR: std::ops::RangeInclusive<u32> = 6147..=6149;
    const ARGUMENT_ATTRIBUTE: u32 = 6409;
    const NAMED_SUBGROUP_SIZE: ExecutionMode = ExecutionMode(6446);
    match note.view() {
        View::Decorate(view::Decorate { decoration: Decoration(number), .. }) => {
            matches!(number, RUNTIME_ALIGNED | ARGUMENT_ATTRIBUTE)
                || HOST_ACCESS_TO_IMPLEMENT_IN_CSR.contains(&number)
        }
        View::ExecutionMode(note) => note.mode == NAMED_SUBGROUP_SIZE,
        _ => false,
    }
}

/// The translator's number among generators.
pub(crate) const TRANSLATOR: u32 = 6;

/// The operands that are ids, where the translator's debug information departs from the grammar.
/// `is_sound` says whether the operand at an index is what the grammar has there.
pub(crate) fn debug_ids(
    inst: view::ExtInst<'_>,
    is_non_semantic: bool,
    is_sound: impl Fn(usize) -> bool,
) -> Option<&'static [usize]> {
    const MODULE_PARENT: usize = 2;
    Some(match (inst.number, inst.operands.0.len(), is_non_semantic) {
        // An unused word follows the tag.
        (debug_info::IMPORTED_ENTITY, 8, false) => &[0, 3, 4, 7],
        // The line comes before the parent.
        (debug_info::MODULE_INTEL, 8, false) if !is_sound(MODULE_PARENT) => &[0, 1, 3, 4, 5, 6],
        // The argument's number is a literal.
        (debug_info::LOCAL_VARIABLE, 8, true) if !is_sound(debug_info::ARGUMENT_NUMBER) => {
            &[0, 1, 2, 3, 4, 5, 6]
        }
        _ => return None,
    })
}

/// The translator's own revision of the set gives `DebugInlinedAt` a column after its line.
pub(crate) fn inlined_at_has_column(set: &str) -> bool {
    set == "NonSemantic.Shader.DebugInfo.200"
}
