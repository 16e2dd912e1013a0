//! Holds the C interface to the header of each release. See docs/releases.md.

use std::{
    ffi::{CStr, CString},
    fs,
    mem::MaybeUninit,
    path::Path,
    ptr,
};

use crate::{
    boundary::SPVLD_OK,
    diagnostics::spvld_diagnostics_get,
    options::{Options, spvld_options_set},
};

fn released_headers() -> Vec<String> {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/releases");
    let headers = fs::read_dir(releases).unwrap().map(|it| it.unwrap().path().join("spvld.h"));
    let headers: Vec<_> = headers.filter_map(|path| fs::read_to_string(path).ok()).collect();
    assert!(!headers.is_empty());
    headers
}

/// The header's code on one line, without comments. A struct ends with its last field.
fn declarations(header: &str) -> Vec<String> {
    let code = header.lines().map(|line| line.split("//").next().unwrap_or_default());
    let code = code.collect::<Vec<_>>().join("\n");
    let one_line = |paragraph: &str| {
        let open = paragraph.split("\n} spvld_").next().unwrap_or_default();
        open.split_whitespace().map(|word| format!("{word} ")).collect::<String>()
    };
    // Only a struct has comments within it, and those are indented.
    code.split("\n\n").map(one_line).filter(|line| !line.is_empty()).collect()
}

/// Another test holds the header to the code. A struct may gain last fields.
#[test]
fn the_header_keeps_each_released_declaration() {
    let today = declarations(include_str!("../include/spvld.h"));
    for released in released_headers().iter().flat_map(|header| declarations(header)) {
        let is_kept = today.iter().any(|declaration| declaration.starts_with(&released));
        assert!(is_kept, "spvld.h has lost or changed `{released}`");
    }
}

/// The names in the paragraph of the header's comment that starts with `heading`.
fn option_names<'a>(header: &'a str, heading: &str) -> Vec<&'a str> {
    let paragraph = header.split_once(heading).unwrap().1.split("//\n").next().unwrap();
    let list = paragraph.split(", which").next().unwrap();
    let words = list.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|&word| !word.is_empty() && word != "and").collect()
}

/// The code of the error, if there is one.
fn set(name: &str, value: Option<&CStr>) -> Option<String> {
    let (name, value) = (CString::new(name).unwrap(), value.map_or(ptr::null(), CStr::as_ptr));
    let (mut options, mut said) = (Options::default(), MaybeUninit::uninit());
    // SAFETY: both strings are valid. The call sets `said`, whose strings live as long as it does.
    unsafe {
        let status = spvld_options_set(Some(&mut options), name.as_ptr(), value, Some(&mut said));
        let said = said.assume_init();
        let error = spvld_diagnostics_get(said.as_deref(), 0).filter(|_| status != SPVLD_OK)?;
        Some(CStr::from_ptr(error.code).to_string_lossy().into_owned())
    }
}

#[test]
fn each_released_option_is_accepted() {
    for header in released_headers() {
        let switches = option_names(&header, "With a NULL value:");
        let valued = option_names(&header, "With a value:");
        assert!(switches.contains(&"whole-archive") && valued.contains(&"rename-entry"));
        switches.iter().for_each(|name| assert_eq!(set(name, None), None, "{name}"));
        for name in valued {
            let samples = [c"vulkan1.2", c"old=new", c"1", c"map=0:1", c"no-entry-point"];
            assert!(samples.iter().any(|&value| set(name, Some(value)).is_none()), "{name}");
        }
    }
    assert_eq!(set("no-such-option", None).as_deref(), Some("invalid-argument"));
}
