//! Making a `.spvlib`.

use std::{ffi::c_char, mem::MaybeUninit};

use crate::{
    blob::Blob,
    boundary::{self, Failure, Status},
    diagnostics::{Diagnostics, Message},
    input::Input,
    module::Module,
    options,
};

/// A .spvlib in the making. The same parts give the same bytes as `spvld pack`.
#[derive(Default)]
pub struct Pack(spvld::Pack);

/// An empty library, for the caller to release. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_pack_new() -> Box<Pack> {
    Box::default()
}

/// Adds a module or a DXIL library, or all of those that an archive or a library holds. The input may
/// be released afterwards, but not the bytes of a borrowed one.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_pack_add(
    pack: Option<&mut Pack>,
    input: Option<&Input>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    add(pack, input, diagnostics, spvld::Pack::add)
}

/// As `spvld_pack_add`, but a link takes each module only when it needs it, as from an archive.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_pack_add_members(
    pack: Option<&mut Pack>,
    input: Option<&Input>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    add(pack, input, diagnostics, spvld::Pack::add_members)
}

fn add(
    pack: Option<&mut Pack>,
    input: Option<&Input>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
    how: fn(&mut spvld::Pack, &spvld::Input) -> Result<(), spvld::Error>,
) -> Status {
    boundary::guard(diagnostics, || {
        let pack = pack.ok_or_else(|| Failure::null("pack"))?;
        how(&mut pack.0, &input.ok_or_else(|| Failure::null("input"))?.opened)?;
        Ok(Vec::new())
    })
}

/// Embeds a copy of `module`, which links then use in place of all the added modules.
///
/// `target` is a value of the option target-env, and `module` their link with that, relocatable and
/// optimise. Or it is "prepared", and `module` their link with optimise alone.
///
/// Safety: `target` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_pack_embed(
    pack: Option<&mut Pack>,
    target: *const c_char,
    module: Option<&Module>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let pack = pack.ok_or_else(|| Failure::null("pack"))?;
        // SAFETY: the caller's promise.
        let target = unsafe { boundary::string(target) };
        let target = target.ok_or_else(|| Failure::null("target"))?.to_string_lossy();
        let words = module.ok_or_else(|| Failure::null("module"))?.words.clone();
        let module = spvld::Input::from_words(format!("{target}.spv"), words)?;
        match &*target {
            "prepared" => pack.0.embed_prepared(&module)?,
            _ => pack
                .0
                .embed_spirv(options::target_env(&target).map_err(Failure::invalid)?, &module)?,
        }
        Ok(Vec::new())
    })
}

/// Writes the library. The pack can go on growing afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_pack_finish(
    pack: Option<&Pack>,
    library: Option<&mut MaybeUninit<Option<Box<Blob>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let library = boundary::output(library, "library")?;
        let (checked, mut bytes) =
            (pack.ok_or_else(|| Failure::null("pack"))?.0.check()?, Vec::new());
        // Writing to a vector cannot fail.
        let _ = checked.write_to(&mut bytes);
        *library = Some(Blob::new(bytes));
        Ok(checked.warnings().iter().map(Message::from).collect())
    })
}

/// Releases the pack. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_pack_free(pack: Option<Box<Pack>>) {
    drop(pack);
}
