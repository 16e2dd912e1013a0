//! The C interface of spvld. `include/spvld.h` is generated from this crate, so the comments on
//! public items speak C, and `cbindgen.toml` holds the rules that all functions share.
//!
//! A parameter that points to one object is an `Option` of a reference or a `Box`. Those have the
//! layout of a C pointer, and state the ownership in a form that the compiler checks.

#![allow(unsafe_code)]

mod blob;
mod boundary;
mod diagnostics;
mod input;
mod link;
mod module;
mod options;
mod pack;
mod parts;
mod prepared;
mod reflection;
mod specs;
mod store;
mod validate;

use std::ffi::c_char;

/// The library's version, such as "1.2.3". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn spvld_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use std::{env, fs, path::Path};

    /// The library's table of options, as a comment for `spvld_options_set`.
    fn list_of_options() -> String {
        let entry = |option: spvld::LinkOption| {
            let value = option.value_name().map(|value| format!(" {value}")).unwrap_or_default();
            let more = if option.is_list() { " ..." } else { "" };
            format!("//   {}{value}{more}\n//     {}\n", option.name(), option.description())
        };
        spvld::LinkOption::all().map(entry).collect()
    }

    #[test]
    fn the_header_is_current() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
        let builder =
            cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
        let mut generated = Vec::new();
        builder.generate().unwrap().write(&mut generated);
        let generated = String::from_utf8(generated)
            .unwrap()
            .replace("// LIST_OF_OPTIONS\n", &list_of_options());
        let header = root.join("include/spvld.h");
        if env::var_os("SPVLD_BLESS").is_some() {
            fs::write(&header, &generated).unwrap();
        }
        assert!(
            fs::read_to_string(header).unwrap().lines().eq(generated.lines()),
            "include/spvld.h is stale; run SPVLD_BLESS=1 cargo test -p spvld-c"
        );
    }
}
