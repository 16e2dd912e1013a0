//! The C library, built for WebAssembly and run by `examples/web`.

use crate::support::{Scratch, Test, builds, repository, tools};

pub fn tests() -> Vec<Test> {
    tests![example_links_as_the_command_does: Node]
}

/// There is neither a clock nor a thread to be had.
fn example_links_as_the_command_does() {
    let scratch = Scratch::hello();
    let library = builds::for_target("spvld-c", tools::WEB_ASSEMBLY, "spvld_c.wasm");
    let node =
        format!("node '{}' '{}'", repository("examples/web/link.mjs").display(), library.display());
    scratch.sh("spvld pack scale.spvasm").ok();
    for options in ["", "--optimise --time --threads=4"] {
        let link = format!("main.spvasm out.spvlib {options}");
        scratch.sh(&format!("{node} web.spv {link}; spvld {link}; cmp web.spv out.spv")).ok();
    }
    scratch.sh(&format!("{node} web.spv scale.spvasm")).ok().says(&["warning", "no entry point"]);
    scratch.sh(&format!("{node} web.spv main.spvasm")).exits(1).says(&["undefined", "scale"]);
}
