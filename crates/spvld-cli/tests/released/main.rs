//! Holds today's code to what each release promised. See docs/releases.md.
//!
//! If one of these fails or does not compile, the change breaks users: mend the change.

#[macro_use]
mod macros;
#[cfg(unix)]
mod command;
mod libraries;
mod record;

/// Each release by its folder in tests/releases, with that folder's checksum.
macro_rules! releases {
    ($($module:ident $version:literal $checksum:literal)*) => {
        const RELEASES: &[record::Record] =
            &[$(record::Record { version: $version, checksum: $checksum }),*];

        $(
            #[allow(dead_code, unused_imports, clippy::all, reason = "it only has to compile")]
            mod $module {
                include!(concat!("../../../../tests/releases/", $version, "/api.rs"));
            }
        )*
    };
}

// Only ever add lines.
releases! {
    v0_1_0 "0.1.0" "3ff215f16428c05a04dbd1ca7c9f6eb5cbc8e7c4803138751649d25c01e3bf24"
}
