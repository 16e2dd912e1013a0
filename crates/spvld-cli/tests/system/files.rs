//! Inputs and outputs that are not plain, small files.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        failed_link_keeps_the_output,
        output_may_be_a_stream,
        output_may_be_a_symlink,
        output_keeps_its_permissions,
        full_disk_or_kill_keeps_the_output,
        output_may_be_an_input,
        inputs_may_be_pipes,
        ten_thousand_inputs_need_few_descriptors,
        paths_need_not_be_utf8,
    ]
}

const LINK: &str = "spvld main.spvasm scale.spvasm";

/// The example, with its link in `good`.
fn linked() -> Scratch {
    let scratch = Scratch::hello();
    scratch.sh(&format!("{LINK} -o good")).ok();
    scratch
}

/// Runs a script in which `link` links the example, and asserts that it leaves that link in `got`.
#[track_caller]
fn gives_the_link(script: &str) {
    let scratch = linked();
    scratch.sh(&format!("link() {{ {LINK} \"$@\"; }}; {script}")).ok();
    assert_eq!(scratch.read("got"), scratch.read("good"), "{script}");
}

/// Writes `large`, a library that is mapped and not read.
fn write_large(scratch: &Scratch) {
    let export = |at| format!("OpDecorate %f{at} LinkageAttributes \"f{at}\" Export\n");
    let body = |at| {
        format!(
            "%f{at} = OpFunction %uint None %unary\n%x{at} = OpFunctionParameter %uint
            %l{at} = OpLabel\nOpReturnValue %x{at}\nOpFunctionEnd\n"
        )
    };
    let exports = (0..4000).map(export).collect::<String>() + "OpDecorate";
    let bodies = (0..4000).map(body).collect::<String>() + "%scale = OpFunction";
    let changes = [("OpDecorate", &*exports), ("%scale = OpFunction", &bodies)];
    scratch.edit("large", "scale.spvasm", &changes);
    scratch.sh("spvld -r large -o large").ok();
}

fn failed_link_keeps_the_output() {
    let scratch = Scratch::hello();
    scratch.write("out.spv", "old");
    scratch.sh("spvld main.spvasm --map map --depfile deps").exits(1);
    scratch.sh(&format!("{LINK} --map map --graph no/graph")).exits(1).says(&["no/graph"]);
    scratch.sh(&format!("{LINK} --map map -o .")).exits(1).says(&["directory"]);
    assert_eq!(scratch.text("out.spv"), "old");
    assert_eq!(scratch.list("."), ["main.spvasm", "out.spv", "scale.spvasm"]);
}

fn output_may_be_a_stream() {
    gives_the_link("link -o - | cat >got");
    gives_the_link("link -o /dev/stdout | cat >got");
    gives_the_link(": >file; ln file got; link -o /dev/stdout >file");
    gives_the_link("mkfifo pipe; cat pipe >got & link -o pipe; wait; test -p pipe");
    gives_the_link("link -o /dev/null --map /dev/null; test -c /dev/null; link -o got");
}

fn output_may_be_a_symlink() {
    let links = "mkdir sub; ln -s ../got sub/near; ln -s sub/near far";
    gives_the_link(&format!("{links}; link -o far; test -L far; test -L sub/near"));
    gives_the_link(&format!("echo old >got; {links}; link -o far; test -L far"));
    Scratch::hello().sh(&format!("ln -s loop loop; {LINK} -o loop")).exits(1).says(&["links"]);
}

fn output_keeps_its_permissions() {
    let script = format!("umask 027; : >old; chmod 604 old; {LINK} -o old; {LINK} -o new; ls -l");
    let listing = Scratch::hello().sh(&script).ok().text();
    let mode = |name| &listing.lines().find(|line| line.ends_with(name)).unwrap()[..10];
    assert_eq!([mode(" old"), mode(" new")], ["-rw----r--", "-rw-r-----"]);
}

fn full_disk_or_kill_keeps_the_output() {
    let scratch = Scratch::hello();
    write_large(&scratch);
    scratch.write("out/old", "old");
    for command in ["spvld -r large -o out/old", "spvld pack large -o out/old"] {
        let full = scratch.sh(&format!("ulimit -f 8; trap '' XFSZ; {command}"));
        full.exits(1).says(&["cannot write out/old", "too large"]);
    }
    assert_eq!(scratch.list("out"), ["old"]);
    let killed = scratch.sh("ulimit -c 0; ulimit -f 8; exec spvld -r large -o out/old");
    assert_eq!(killed.status.code(), None);
    assert_eq!(scratch.text("out/old"), "old");
    scratch.sh("spvld -r large -o - >/dev/full").exits(1).says(&["No space left"]);
}

fn output_may_be_an_input() {
    let scratch = Scratch::hello();
    write_large(&scratch);
    scratch.sh("spvld -r main.spvasm large -o apart; spvld -r main.spvasm large -o large").ok();
    assert_eq!(scratch.read("large"), scratch.read("apart"));
}

fn inputs_may_be_pipes() {
    gives_the_link("cat main.spvasm | spvld - scale.spvasm -o got");
    gives_the_link("spvld pack scale.spvasm -o - | spvld main.spvasm /dev/stdin -o got");
    gives_the_link("mkfifo pipe; cat scale.spvasm >pipe & spvld main.spvasm pipe -o got");
}

fn ten_thousand_inputs_need_few_descriptors() {
    let scratch = linked();
    let mut names = String::from("main.spvasm\n");
    for number in 0..10_000 {
        let (name, symbol) = (format!("many/{number}"), format!("\"f{number}\""));
        scratch.edit(&name, "scale.spvasm", &[("\"scale\"", &symbol)]);
        names += &format!("{name}\n");
    }
    scratch.write("names", names);
    scratch.sh("ulimit -n 256; spvld @names scale.spvasm").ok();
    assert_eq!(scratch.read("out.spv"), scratch.read("good"));
}

fn paths_need_not_be_utf8() {
    gives_the_link(
        r#"odd=$(printf 'caf\351'); mv main.spvasm "$odd"
        spvld "$odd" scale.spvasm -o "$odd.spv"; mv "$odd.spv" got"#,
    );
}
