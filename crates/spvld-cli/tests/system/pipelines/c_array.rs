//! `--c-array`

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![compiled_array_is_the_module: Cc, names_stay_identifiers: Cc]
}

const LINK: &str = "spvld main.spvasm scale.spvasm";

/// What a program that includes `header` twice finds in `array`.
fn contents(scratch: &Scratch, header: &str, array: &str) -> Vec<u8> {
    let program = format!(
        "#include \"{header}\"\n#include \"{header}\"\n#include <stdio.h>
        int main(void) {{ return fwrite({array}, sizeof {array}, 1, stdout) != 1; }}\n"
    );
    scratch.write("dump.c", program);
    scratch.sh("cc -std=c99 -pedantic -Wall -Wextra -Werror dump.c -o dump; ./dump").ok().stdout
}

fn compiled_array_is_the_module() {
    let scratch = Scratch::hello();
    scratch.sh(&format!("{LINK}; {LINK} --c-array triple_spv")).ok();
    assert!(contents(&scratch, "out.h", "triple_spv") == scratch.read("out.spv"));
}

fn names_stay_identifiers() {
    let scratch = Scratch::hello();
    let link = format!("{LINK} --rename-entry 'main=*/ a.b;' --split");
    scratch.sh(&format!("{link} words; {link} arrays --c-array shader")).ok();
    assert_eq!(scratch.list("arrays"), ["___a.b_.h"]);
    assert!(
        contents(&scratch, "arrays/___a.b_.h", "shader____a_b_")
            == scratch.read("words/___a.b_.spv")
    );
    for name in ["''", "1st", "'a[1]; int b'", "é", "const", "class"] {
        scratch.sh(&format!("{LINK} --c-array {name}")).exits(2).says(&["--c-array"]);
    }
}
