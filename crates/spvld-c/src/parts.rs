//! Taking the modules and blobs out of an input.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::Diagnostics,
    input::Input,
    store::Store,
};

/// What a part is.
pub type PartKind = i32;

/// A kind that this header has no name for.
pub const SPVLD_PART_OTHER: PartKind = 0;
/// A portable SPIR-V module.
pub const SPVLD_PART_MODULE: PartKind = 1;
/// All the modules of a library, linked and optimised for the part's target.
pub const SPVLD_PART_PRECOMPILED_SPIRV: PartKind = 2;
/// A DXIL container.
pub const SPVLD_PART_DXIL: PartKind = 3;

/// A module or a precompiled blob that an input holds.
#[repr(C)]
pub struct Part {
    /// The name under which it was packed. It comes from the file: check it before use as a path.
    pub name: *const c_char,
    /// What it is.
    pub kind: PartKind,
    /// What a blob was compiled for, such as "vulkan1.3", "prepared" or "lib_6_3". Otherwise NULL.
    pub target: *const c_char,
    /// Its content, aligned for words. SPIR-V is little-endian.
    pub bytes: *const c_void,
    /// How many bytes it has.
    pub size: usize,
}

/// Copies of parts of an input.
pub struct Parts {
    parts: Vec<Part>,
    _contents: Store,
}

fn view(store: &mut Store, part: spvld::Part) -> Part {
    let word =
        |bytes: &[u8]| u32::from_ne_bytes(std::array::from_fn(|at| *bytes.get(at).unwrap_or(&0)));
    Part {
        name: store.text(&part.name),
        kind: match part.kind {
            spvld::PartKind::Module => SPVLD_PART_MODULE,
            spvld::PartKind::PrecompiledSpirv => SPVLD_PART_PRECOMPILED_SPIRV,
            spvld::PartKind::Dxil => SPVLD_PART_DXIL,
            _ => SPVLD_PART_OTHER,
        },
        target: store.text_or_null(part.target.as_deref()),
        bytes: store.array(part.bytes.chunks(4).map(word).collect()).cast(),
        size: part.bytes.len(),
    }
}

fn copy(
    input: Option<&Input>,
    place: Option<&mut MaybeUninit<Option<Box<Parts>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
    read: fn(&spvld::Input) -> Result<Vec<spvld::Part>, spvld::Error>,
) -> Status {
    boundary::guard(diagnostics, || {
        let (place, mut contents) = (boundary::output(place, "parts")?, Store::default());
        let parts = read(&input.ok_or_else(|| Failure::null("input"))?.opened)?;
        let parts = parts.into_iter().map(|part| view(&mut contents, part)).collect();
        *place = Some(Box::new(Parts { parts, _contents: contents }));
        Ok(Vec::new())
    })
}

/// Copies all the modules and blobs that the input holds. Assembly gives its module.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_input_parts(
    input: Option<&Input>,
    parts: Option<&mut MaybeUninit<Option<Box<Parts>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    copy(input, parts, diagnostics, spvld::Input::parts)
}

/// Copies only its DXIL containers, each for `IDxcLinker::RegisterLibrary`.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_input_dxil_parts(
    input: Option<&Input>,
    parts: Option<&mut MaybeUninit<Option<Box<Parts>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    copy(input, parts, diagnostics, spvld::Input::dxil_parts)
}

/// The part at `index`, or NULL past the end of the list.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_parts_get(parts: Option<&Parts>, index: usize) -> Option<&Part> {
    parts?.parts.get(index)
}

/// Releases the list, its parts and their contents. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_parts_free(parts: Option<Box<Parts>>) {
    drop(parts);
}
