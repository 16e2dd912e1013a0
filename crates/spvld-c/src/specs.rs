//! Values of specialization constants, as strings or as ids and raw bytes.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::Diagnostics,
    options::Options,
};

/// Where the bytes of one constant are. It is laid out as `VkSpecializationMapEntry`, for good.
#[repr(C)]
pub struct SpecEntry {
    /// The constant's `SpecId`.
    pub id: u32,
    /// Where its bytes start in the data.
    pub offset: u32,
    /// How many they are. That must be the size of the constant's type, and 4 or 1 for a Boolean.
    pub size: usize,
}

/// Values of constants. It is laid out as `VkSpecializationInfo`, for good, so a pointer to that can
/// be cast. Constants without an entry stay open, unless the option freeze-specs is set.
#[repr(C)]
pub struct SpecInfo {
    pub entry_count: u32,
    pub entries: *const SpecEntry,
    pub data_size: usize,
    /// In this machine's byte order, with any alignment.
    pub data: *const c_void,
}

pub(crate) type Specs = Vec<(String, String)>;

/// # Safety
///
/// `specs` points to `count` C strings.
pub(crate) unsafe fn from_strings(
    specs: *const *const c_char,
    count: usize,
) -> Result<Specs, Failure> {
    // SAFETY: the caller's promise.
    let specs = unsafe { boundary::array(specs, count, "specs") }?;
    let split = |(index, &spec): (usize, &*const c_char)| {
        // SAFETY: the caller's promise.
        let spec = unsafe { boundary::string(spec) };
        let spec = spec.ok_or_else(|| Failure::null(&format!("specs[{index}]")))?;
        let pair = spec.to_str().ok().and_then(|spec| spec.rsplit_once('='));
        let pair = pair.map(|(key, value)| (key.to_owned(), value.to_owned()));
        pair.ok_or_else(|| Failure::invalid(format!("`specs[{index}]` is not NAME=VALUE")))
    };
    specs.iter().enumerate().map(split).collect()
}

/// # Safety
///
/// The pointers in `info` lead to as much as it says.
pub(crate) unsafe fn from_info(info: Option<&SpecInfo>) -> Result<Specs, Failure> {
    let Some(info) = info else { return Ok(Specs::new()) };
    // SAFETY: the caller's promise.
    let (entries, data) = unsafe {
        let entries = boundary::array(info.entries, info.entry_count as usize, "info->entries")?;
        (entries, boundary::array(info.data.cast(), info.data_size, "info->data")?)
    };
    let entry = |&SpecEntry { id, offset, size }| spvld::SpecEntry { id, offset, size };
    spvld::specs_from_bytes(&entries.iter().map(entry).collect::<Vec<_>>(), data)
        .map_err(|error| Failure::invalid(error.diagnostics()[0].message().to_owned()))
}

/// Adds the values of `info` to those of the option spec. NULL gives none.
///
/// Safety: the pointers in `info` lead to as much as it says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_options_add_spec_info(
    options: Option<&mut Options>,
    info: Option<&SpecInfo>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let options = options.ok_or_else(|| Failure::null("options"))?;
        // SAFETY: the caller's promise.
        options.link.specs.extend(unsafe { from_info(info) }?);
        Ok(Vec::new())
    })
}
