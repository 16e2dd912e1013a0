//! Link options. They are set by name, so that a new one changes no layout and no signature.

use std::{
    ffi::{CStr, c_char},
    mem::MaybeUninit,
};

use crate::{
    boundary::{self, Failure, Status},
    diagnostics::Diagnostics,
};

/// The options of a link.
#[derive(Default)]
pub struct Options {
    pub(crate) link: spvld::Options,
    /// A module owns no graph to reflect later, since that would keep borrowed inputs in use.
    reflects: bool,
}

pub(crate) fn asks_to_reflect(options: Option<&Options>) -> bool {
    options.is_some_and(|options| options.reflects)
}

/// The default options, for the caller to release. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_options_new() -> Box<Options> {
    Box::default()
}

/// Sets the option that has the command's flag `--name`. Both strings are copied.
///
/// With a NULL value: allow-multiple-definition, allow-partial-linkage, allow-pointer-mismatch,
/// assign-bindings, create-library, fatal-warnings, fold-wrappers, freeze-specs, keep-bindings,
/// no-gc, no-precompiled, optimise, pipeline, reflect, relocatable, strict, strip-debug, stub-entry,
/// time, use-highest-version, verify-ids, whole-archive.
///
/// With a value: target-env and threads; and bind, entry, export, import, no-warn, rename-entry and
/// spec, which add to a list.
///
/// Safety: `name` is a string, and `value` a string or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvld_options_set(
    options: Option<&mut Options>,
    name: *const c_char,
    value: *const c_char,
    diagnostics: Option<&mut MaybeUninit<Option<Box<Diagnostics>>>>,
) -> Status {
    boundary::guard(diagnostics, || {
        let options = options.ok_or_else(|| Failure::null("options"))?;
        // SAFETY: the caller's promise.
        let (name, value) = unsafe { (boundary::string(name), boundary::string(value)) };
        let name = name.ok_or_else(|| Failure::null("name"))?.to_string_lossy();
        let value = value.map(CStr::to_string_lossy);
        set(options, &name, value.as_deref()).map_err(Failure::invalid)?;
        Ok(Vec::new())
    })
}

/// Lets the links with these options share the functions that they optimise, in at most about 64 MB.
/// That changes no output. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_options_enable_cache(options: Option<&mut Options>) {
    if let Some(options) = options {
        options.link.cache.get_or_insert_default();
    }
}

/// Releases the options. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_options_free(options: Option<Box<Options>>) {
    drop(options);
}

fn set(all: &mut Options, name: &str, value: Option<&str>) -> Result<(), String> {
    let Options { link: options, reflects } = all;
    let switches = match name {
        "reflect" => vec![reflects],
        "relocatable" => vec![&mut options.create_library, &mut options.allow_partial_linkage],
        _ => Vec::from_iter(switch(options, name)),
    };
    if !switches.is_empty() {
        if value.is_some() {
            return Err(format!("the option `{name}` takes no value; pass NULL"));
        }
        switches.into_iter().for_each(|switch| *switch = true);
        return Ok(());
    }
    let value = value.ok_or_else(|| format!("the option `{name}` needs a value"));
    match name {
        "entry" => options.entries.push(value?.into()),
        "export" => options.exports.push(value?.into()),
        "import" => options.imports.push(value?.into()),
        "rename-entry" => {
            let (old, new) = value?.rsplit_once('=').ok_or("`rename-entry` takes OLD=NEW")?;
            options.rename_entries.push((old.into(), new.into()));
        }
        "spec" => {
            let (key, value) =
                value?.rsplit_once('=').ok_or("`spec` takes NAME=VALUE or ID=VALUE")?;
            options.specs.push((key.into(), value.into()));
        }
        "bind" => {
            let value = value?;
            let parts = || {
                let (name, place) = value.rsplit_once('=')?;
                let (set, binding) = place.split_once(':')?;
                Some((name.to_owned(), set.parse().ok()?, binding.parse().ok()?))
            };
            options.bindings.push(parts().ok_or("`bind` takes NAME=SET:BINDING")?);
        }
        "no-warn" => {
            let value = value?;
            let unknown = |_| format!("unknown warning `{value}`");
            options.no_warnings.push(value.parse().map_err(unknown)?);
        }
        "threads" => {
            options.threads = value?.parse().map_err(|_| "the option `threads` takes a number")?;
        }
        "target-env" => options.target_env = Some(target_env(value?)?),
        _ => return Err(format!("unknown option `{name}`")),
    }
    Ok(())
}

pub(crate) fn target_env(name: &str) -> Result<spvld::TargetEnv, String> {
    name.parse().map_err(|_| format!("unknown target environment `{name}`"))
}

fn switch<'a>(options: &'a mut spvld::Options, name: &str) -> Option<&'a mut bool> {
    Some(match name {
        "allow-multiple-definition" => &mut options.allow_multiple_definition,
        "allow-partial-linkage" => &mut options.allow_partial_linkage,
        "allow-pointer-mismatch" => &mut options.allow_pointer_mismatch,
        "assign-bindings" => &mut options.assign_bindings,
        "create-library" => &mut options.create_library,
        "fatal-warnings" => &mut options.fatal_warnings,
        "fold-wrappers" => &mut options.fold_wrappers,
        "freeze-specs" => &mut options.freeze_specs,
        "keep-bindings" => &mut options.keep_bindings,
        "optimise" => &mut options.optimise,
        "no-gc" => &mut options.no_gc,
        "no-precompiled" => &mut options.no_precompiled,
        "pipeline" => &mut options.pipeline,
        "strict" => &mut options.strict,
        "strip-debug" => &mut options.strip_debug,
        "stub-entry" => &mut options.stub_entry,
        "time" => &mut options.time,
        "use-highest-version" => &mut options.use_highest_version,
        "verify-ids" => &mut options.verify_ids,
        "whole-archive" => &mut options.whole_archive,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The `Debug` form lists the fields, so this also fails when the library gains a switch.
    #[test]
    fn each_switch_of_the_library_is_set_by_its_name_and_listed_in_the_header() {
        let defaults = format!("{:#?}", spvld::Options::default());
        let fields = defaults.lines().filter_map(|line| line.trim().strip_suffix(": false,"));
        let fields: Vec<&str> = fields.collect();
        assert!(fields.contains(&"strip_debug"));
        for field in fields {
            let (mut options, name) = (Options::default(), field.replace('_', "-"));
            set(&mut options, &name, None).unwrap();
            let expected =
                defaults.replace(&format!(" {field}: false"), &format!(" {field}: true"));
            assert_eq!(format!("{:#?}", options.link), expected);
            assert!(include_str!("../include/spvld.h").contains(&name), "{name}");
        }
    }

    /// Backticks hold whole commands, and `--split` is respelled.
    #[cfg(not(packaged))]
    #[test]
    fn each_flag_in_a_message_of_the_library_is_an_option() {
        let (mut flags, mut pending) = (Vec::new(), vec![std::path::PathBuf::from("../spvld/src")]);
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension() == Some("rs".as_ref()) {
                let text = std::fs::read_to_string(path).unwrap();
                let code = text.lines().take_while(|line| *line != "#[cfg(test)]");
                let code = code.filter_map(|line| line.split("//").next());
                let plain = code.flat_map(|line| line.split('`').step_by(2));
                let words = plain.flat_map(|text| text.split([' ', '"', ',', ';']));
                flags.extend(words.filter_map(|word| word.strip_prefix("--")).map(str::to_owned));
            }
        }
        assert!(flags.len() > 20);
        for flag in flags.iter().filter(|flag| !["", "split"].contains(&flag.as_str())) {
            let refusal = set(&mut Options::default(), flag, None).err().unwrap_or_default();
            assert!(!refusal.starts_with("unknown"), "{refusal}");
        }
    }

    #[test]
    fn values_reach_their_fields() {
        let mut options = Options::default();
        let settings = [("entry", "a"), ("entry", "b"), ("export", "c"), ("import", "d")];
        let more = [("rename-entry", "x=1.spv:main=e"), ("target-env", "vulkan1.2")];
        for (name, value) in settings.into_iter().chain(more) {
            set(&mut options, name, Some(value)).unwrap();
        }
        set(&mut options, "bind", Some("a=b.spv:map=1:2")).unwrap();
        set(&mut options, "relocatable", None).unwrap();
        let options = options.link;
        assert_eq!(options.bindings, [("a=b.spv:map".into(), 1, 2)]);
        assert!(options.create_library && options.allow_partial_linkage);
        assert_eq!(options.entries, ["a", "b"]);
        assert_eq!((options.exports, options.imports), (vec!["c".into()], vec!["d".into()]));
        assert_eq!(options.rename_entries, [("x=1.spv:main".into(), "e".into())]);
        assert_eq!(options.target_env.unwrap().name(), "vulkan1.2");
    }
}
