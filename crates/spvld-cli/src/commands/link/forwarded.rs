//! Flags for `ld`, which clang forwards from a build's `LDFLAGS`. They ask for what spvld does anyway,
//! or concern only ELF. Many have one dash, which the parser would read as a run of short flags.

use std::ffi::OsString;

const SWITCHES: &[&str] = &[
    "(",
    ")",
    "Bdynamic",
    "Bno-symbolic",
    "Bstatic",
    "Bsymbolic",
    "Bsymbolic-functions",
    "allow-shlib-undefined",
    "as-needed",
    "disable-new-dtags",
    "eh-frame-hdr",
    "enable-new-dtags",
    "no-allow-shlib-undefined",
    "no-as-needed",
    "no-copy-dt-needed-entries",
    "no-pie",
    "no-relax",
    "no-undefined-version",
    "pie",
    "pop-state",
    "push-state",
    "relax",
    "static",
    "warn-common",
];
/// These may have a value after `=`.
const WITH_OPTIONAL_VALUE: &[&str] = &["build-id", "color-diagnostics", "sort-common"];
/// These have a value, after `=` or as the next word.
const WITH_VALUE: &[&str] = &[
    "compress-debug-sections",
    "dynamic-linker",
    "hash-style",
    "icf",
    "pack-dyn-relocs",
    "rpath",
    "rpath-link",
    "soname",
    "sysroot",
];

/// Removes them from a link's arguments.
pub fn drop_meaningless_flags(words: &mut Vec<OsString>) {
    let (mut to_drop, mut flags_have_ended, mut left) = (0, false, words.len());
    words.retain(|word| {
        left -= 1;
        flags_have_ended |= word == "--";
        if to_drop == 0 && !flags_have_ended {
            // One that lacks its value is left for the parser to refuse.
            to_drop = Some(length(word)).filter(|&words| words <= left + 1).unwrap_or(0);
        }
        let is_kept = to_drop == 0;
        to_drop = to_drop.saturating_sub(1);
        is_kept
    });
}

/// How many words such a flag takes up, or 0 if `word` is none.
fn length(word: &OsString) -> usize {
    let Some(flag) = word.as_encoded_bytes().strip_prefix(b"-") else { return 0 };
    let flag = String::from_utf8_lossy(flag.strip_prefix(b"-").unwrap_or(flag));
    match flag.split_once('=') {
        Some((name, _)) => {
            (WITH_VALUE.contains(&name) || WITH_OPTIONAL_VALUE.contains(&name)).into()
        }
        None if WITH_VALUE.contains(&&*flag) => 2,
        None => (SWITCHES.contains(&&*flag) || WITH_OPTIONAL_VALUE.contains(&&*flag)).into(),
    }
}
