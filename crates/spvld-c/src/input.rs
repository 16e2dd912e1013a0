//! Opening inputs.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
    sync::{Arc, Mutex, PoisonError},
};

use spvld::{TargetEnv, spirv::Version};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::Diagnostics,
};

/// An opened SPIR-V module, assembly text, .spvlib, archive or .slang-module. Open it once, and use
/// it in any number of links. Assembly without a `; Version:` line takes the version of each link's
/// target-env, or else 1.6.
pub struct Input {
    pub(crate) opened: spvld::Input,
    /// Kept only if it may be assembly.
    text: Option<SharedBytes>,
    assembled: Mutex<Vec<(Version, spvld::Input)>>,
}

#[derive(Clone)]
struct SharedBytes(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

impl Input {
    fn new(name: &str, bytes: SharedBytes) -> Result<Self, spvld::Error> {
        // Every binary kind of input has a zero in its header.
        let text = (!bytes.as_ref().contains(&0)).then(|| bytes.clone());
        Ok(Self { opened: spvld::Input::new(name, bytes)?, text, assembled: Mutex::default() })
    }

    /// The target is not known when an input is opened, so text is assembled once for each version.
    pub(crate) fn for_target(
        &self,
        target: Option<TargetEnv>,
    ) -> Result<spvld::Input, spvld::Error> {
        let (Some(text), Some(version)) = (&self.text, target.map(TargetEnv::version)) else {
            return Ok(self.opened.clone());
        };
        let mut assembled = self.assembled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, input)) = assembled.iter().find(|(known, _)| *known == version) {
            return Ok(input.clone());
        }
        let input = spvld::Input::for_target(self.opened.name(), text.clone(), target)?;
        assembled.push((version, input.clone()));
        Ok(input)
    }
}

/// Opens a copy of `bytes`. `name` is only for messages.
///
/// Safety: `name` is a string, and `bytes` points to `size` bytes of any alignment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_input_open(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    input: Option<&mut MaybeUninit<Option<Box<Input>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    // SAFETY: the caller's promise; the bytes are copied before the call returns.
    unsafe { open(name, bytes, size, input, diagnostics, <[u8]>::to_vec) }
}

/// As `spvld_input_open`, but without the copy: for a mapped file or data in the executable.
///
/// Safety: the bytes remain the caller's, and stay unchanged until the input is released, and with
/// it each `spvld_prepared` and `spvld_pack` that it went into.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_input_open_borrowed(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    input: Option<&mut MaybeUninit<Option<Box<Input>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    // SAFETY: the caller's promise. A module owns its words, and keeps none of the bytes.
    unsafe { open(name, bytes, size, input, diagnostics, |bytes| bytes) }
}

/// # Safety
///
/// `name` is NULL or a C string. The bytes stay as they are while what `keep` returns uses them.
unsafe fn open<Kept: AsRef<[u8]> + Send + Sync + 'static>(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    input: Option<&mut MaybeUninit<Option<Box<Input>>>>,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
    keep: impl FnOnce(&'static [u8]) -> Kept,
) -> Status {
    boundary::guard(diagnostics, || {
        let input = boundary::output(input, "input")?;
        // SAFETY: the caller's promise.
        let (name, bytes) =
            unsafe { (boundary::string(name), boundary::array(bytes.cast(), size, "bytes")?) };
        let name = name.ok_or_else(|| Failure::null("name"))?.to_string_lossy();
        *input = Some(Box::new(Input::new(&name, SharedBytes(Arc::new(keep(bytes))))?));
        Ok(Vec::new())
    })
}

/// Releases the input. Modules that were linked from it stay valid. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_input_free(input: Option<Box<Input>>) {
    drop(input);
}

#[cfg(all(test, not(packaged)))]
mod tests {
    use super::*;
    use crate::{boundary::SPVLD_OK, link, module, options::Options};

    /// The version of the link of one input.
    fn version(input: &Input, target: Option<&str>) -> String {
        let (mut options, mut module) = (Options::default(), MaybeUninit::uninit());
        options.link.target_env = target.map(|name| name.parse().unwrap());
        options.link.create_library = true;
        // SAFETY: there is one input, and a link that succeeds stores a module with a header.
        unsafe {
            let status = link::spvld_link(&Some(input), 1, Some(&options), Some(&mut module), None);
            assert_eq!(status, SPVLD_OK);
            let module = module.assume_init();
            let words = module::spvld_module_words(module.as_deref());
            Version::from_word(*words.add(1)).unwrap().to_string()
        }
    }

    #[test]
    fn assembly_without_a_version_takes_that_of_each_link() {
        let open = |text: String| Input::new("scale", SharedBytes(Arc::new(text))).unwrap();
        let stated = include_str!("../../../examples/hello/scale.spvasm");
        let unstated = open(stated.replace("; Version: 1.3", ""));
        let targets = [Some("vulkan1.0"), None, Some("vulkan1.2"), Some("vulkan1.0")];
        assert_eq!(targets.map(|target| version(&unstated, target)), ["1.0", "1.6", "1.5", "1.0"]);
        assert_eq!(version(&open(stated.into()), Some("vulkan1.3")), "1.3");
    }
}
