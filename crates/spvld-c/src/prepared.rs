//! Preparing a program once, and specialising it many times.

use std::{
    ffi::{CString, c_char},
    mem::MaybeUninit,
    ptr,
};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::{Diagnostics, Message},
    input::Input,
    link::{Modules, with_inputs},
    module::Module,
    options::{Options, asks_to_reflect},
    specs::{self, SpecInfo, Specs},
};

/// A program that is linked, and optimised if its options say so, with its specialization constants
/// open. Any number of threads can specialise it at once.
pub struct Prepared {
    program: spvld::Prepared,
    constants: Vec<Constant>,
    reflects: bool,
}

struct Constant {
    id: u32,
    name: Option<CString>,
    ty: CString,
    default: CString,
}

/// Does all of `spvld_link` that does not depend on the constants' values. The inputs and the
/// options may be released afterwards, but not the bytes of a borrowed input.
///
/// Safety: `inputs` points to `count` inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_prepare(
    inputs: *const Option<&Input>,
    count: usize,
    options: Option<&Options>,
    prepared: Option<&mut MaybeUninit<Option<Box<Prepared>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let prepared = boundary::output(prepared, "prepared")?;
        // SAFETY: the caller's promise.
        let inputs = unsafe { boundary::array(inputs, count, "inputs") }?;
        let program = with_inputs(inputs, options, spvld::prepare)?;
        // A string of SPIR-V ends at its first zero.
        let text = |text: &str| CString::new(text).unwrap_or_default();
        let describe = |own: &spvld::SpecConstant| Constant {
            id: own.id,
            name: own.name.as_deref().map(text),
            ty: text(&own.ty.to_string()),
            default: text(&own.default),
        };
        let constants = program.constants().iter().map(describe).collect();
        let warnings = program.warnings().iter().map(Message::from).collect();
        *prepared =
            Some(Box::new(Prepared { program, constants, reflects: asks_to_reflect(options) }));
        Ok(warnings)
    })
}

/// Makes the module that `spvld_link` gives with these further values of the option `spec`. Each is
/// "NAME=VALUE" or "ID=VALUE". The warnings are those of that link too.
///
/// Safety: `specs` points to `count` strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_specialise(
    prepared: Option<&Prepared>,
    specs: *const *const c_char,
    count: usize,
    module: Option<&mut MaybeUninit<Option<Box<Module>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    // SAFETY: the caller's promise.
    specialise(prepared, || unsafe { specs::from_strings(specs, count) }, module, diagnostics)
}

/// As `spvld_specialise`, with the values as ids and raw bytes. NULL `info` gives none.
///
/// Safety: the pointers in `info` lead to as much as it says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_specialise_info(
    prepared: Option<&Prepared>,
    info: Option<&SpecInfo>,
    module: Option<&mut MaybeUninit<Option<Box<Module>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    // SAFETY: the caller's promise.
    specialise(prepared, || unsafe { specs::from_info(info) }, module, diagnostics)
}

/// As `spvld_specialise`, but it makes the modules that `spvld_split` gives. Only the stages of a
/// pipeline are prepared one by one, so any other program is linked anew.
///
/// Safety: `specs` points to `count` strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_prepared_split(
    prepared: Option<&Prepared>,
    specs: *const *const c_char,
    count: usize,
    modules: Option<&mut MaybeUninit<Option<Box<Modules>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    // SAFETY: the caller's promise.
    split(prepared, || unsafe { specs::from_strings(specs, count) }, modules, diagnostics)
}

/// As `spvld_prepared_split`, with the values as ids and raw bytes. NULL `info` gives none.
///
/// Safety: the pointers in `info` lead to as much as it says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_prepared_split_info(
    prepared: Option<&Prepared>,
    info: Option<&SpecInfo>,
    modules: Option<&mut MaybeUninit<Option<Box<Modules>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    // SAFETY: the caller's promise.
    split(prepared, || unsafe { specs::from_info(info) }, modules, diagnostics)
}

fn specialise(
    prepared: Option<&Prepared>,
    specs: impl FnOnce() -> Result<Specs, Failure>,
    module: Option<&mut MaybeUninit<Option<Box<Module>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let module = boundary::output(module, "module")?;
        let prepared = prepared.ok_or_else(|| Failure::null("prepared"))?;
        let linked = prepared.program.specialise(specs()?)?;
        let warnings = linked.warnings().iter().map(Message::from).collect();
        *module = Some(Box::new(Module::new(&linked, prepared.reflects)?));
        Ok(warnings)
    })
}

fn split(
    prepared: Option<&Prepared>,
    specs: impl FnOnce() -> Result<Specs, Failure>,
    modules: Option<&mut MaybeUninit<Option<Box<Modules>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let place = boundary::output(modules, "modules")?;
        let prepared = prepared.ok_or_else(|| Failure::null("prepared"))?;
        Modules::store(&prepared.program.split(specs()?)?, prepared.reflects, place)
    })
}

fn constant(prepared: Option<&Prepared>, index: usize) -> Option<&Constant> {
    prepared?.constants.get(index)
}

/// How many specialization constants its code reaches. 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_prepared_constant_count(prepared: Option<&Prepared>) -> usize {
    prepared.map_or(0, |prepared| prepared.constants.len())
}

/// A constant's `SpecId`. UINT32_MAX if there is no such constant.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_prepared_constant_id(prepared: Option<&Prepared>, index: usize) -> u32 {
    constant(prepared, index).map_or(u32::MAX, |own| own.id)
}

/// Its name. NULL if it has none, or if there is no such constant.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_prepared_constant_name(
    prepared: Option<&Prepared>,
    index: usize,
) -> *const c_char {
    let name = constant(prepared, index).and_then(|own| own.name.as_ref());
    name.map_or(ptr::null(), |name| name.as_ptr())
}

/// Its type: "bool", or a letter and a width, such as "i32", "u8" and "f16". NULL if there is no
/// such constant.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_prepared_constant_type(
    prepared: Option<&Prepared>,
    index: usize,
) -> *const c_char {
    constant(prepared, index).map_or(ptr::null(), |own| own.ty.as_ptr())
}

/// Its default, as a value for `spvld_specialise`. NULL if there is no such constant.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_prepared_constant_default(
    prepared: Option<&Prepared>,
    index: usize,
) -> *const c_char {
    constant(prepared, index).map_or(ptr::null(), |own| own.default.as_ptr())
}

/// Releases the program and the strings of its constants. Its modules stay. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_prepared_free(prepared: Option<Box<Prepared>>) {
    drop(prepared);
}
