//! The layers of the command, checked against its source.

#[path = "../../../spvld/tests/source/mod.rs"]
mod source;

use crate::support::Test;

/// From the bottom up. A module uses only those of earlier rows.
const LAYERS: &[&[&str]] = &[
    &["report", "sys"],
    &["flags", "io", "tools"],
    &["commands::link"],
    &[
        "commands::batch",
        "commands::bundle",
        "commands::hlsl",
        "commands::inspect",
        "commands::manual",
        "commands::opt",
        "commands::pack",
        "commands::test",
    ],
    &["commands"],
    &["command_line"],
];

pub fn tests() -> Vec<Test> {
    tests![each_module_uses_only_lower_layers]
}

fn each_module_uses_only_lower_layers() {
    source::assert_layers(LAYERS);
    // A path that starts with `super` would pass that check unseen.
    for (path, code) in source::sources().iter().filter(|(path, _)| path.starts_with("commands")) {
        assert!(!source::climbs_to_its_top_folder(path, code), "{}", path.display());
    }
}
