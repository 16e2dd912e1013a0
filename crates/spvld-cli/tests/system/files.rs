//! Inputs and outputs that are not plain, small files.

use std::os::unix::process::ExitStatusExt;

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        failed_link_keeps_the_output,
        output_may_be_a_stream,
        output_may_be_a_symlink,
        output_keeps_its_permissions,
        full_disk_or_kill_keeps_the_output,
        output_may_be_an_input,
        an_input_is_replaced_only_by_what_is_on_the_disk: Cc,
        inputs_may_be_pipes,
        ten_thousand_inputs_need_few_descriptors,
        paths_need_not_be_utf8,
        input_that_changes_is_named,
        input_that_keeps_its_size_and_time_is_named,
        input_that_is_cut_while_it_is_read_ends_the_process,
        input_may_be_replaced_by_another_file,
        interrupt_leaves_nothing,
        interrupt_of_a_plain_write_leaves_no_part,
        ignored_signal_stays_ignored,
        closed_pipe_ends_quietly,
        two_spellings_of_one_output_are_refused,
        reports_never_overwrite_an_input,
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
    assert_eq!(scratch.list("out"), ["old"]);
    assert_eq!(scratch.text("out/old"), "old");
    scratch.sh("spvld -r large -o - >/dev/full").exits(1).says(&["No space left"]);
}

fn output_may_be_an_input() {
    let scratch = Scratch::hello();
    write_large(&scratch);
    scratch.sh("spvld -r main.spvasm large -o apart; spvld -r main.spvasm large -o large").ok();
    assert_eq!(scratch.read("large"), scratch.read("apart"));
}

fn an_input_is_replaced_only_by_what_is_on_the_disk() {
    let scratch = Scratch::hello();
    scratch.write("disk.c", "#include <errno.h>\nint fsync(int fd) { errno = EIO; return -1; }");
    scratch.sh("cc -shared disk.c -o disk.so; spvld pack scale.spvasm -o lib; cp lib old; ln -s lib alias").ok();
    let on_a_bad_disk =
        |command: &str| scratch.sh(&format!("LD_PRELOAD=./disk.so spvld {command}"));
    for command in ["pack lib main.spvasm -o lib", "main.spvasm lib -o alias", "-r - -o lib <lib"] {
        on_a_bad_disk(command).exits(1).says(&["cannot write", "Input/output error"]);
        assert_eq!(scratch.read("lib"), scratch.read("old"), "{command}");
    }
    // Any other output can be made again, and does not wait for the disk.
    on_a_bad_disk("pack scale.spvasm -o lib").ok();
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
    gives_the_link(
        r#"odd=$(printf 'caf\351'); mv main.spvasm "$odd"; spvld pack scale.spvasm -o "lib$odd.spvlib"
        echo "$odd -L. -l$odd -o got" >"$odd.txt"; spvld "@$odd.txt"; rm got; spvld batch "$odd.txt""#,
    );
}

/// A script that runs `change` once `command` has opened `large` and waits for its next input, `pipe`.
fn change_under(command: &str, change: &str) -> String {
    format!("mkfifo pipe; {{ {change}; cat main.spvasm; }} >pipe & {command}")
}

fn input_that_changes_is_named() {
    let original = Scratch::hello();
    write_large(&original);
    let overwrite = "dd if=/dev/zero of=large bs=4k seek=9 count=40 conv=notrunc 2>/dev/null";
    for change in [": >large", "truncate -s 5000 large", overwrite, "cat scale.spvasm >large"] {
        for command in ["spvld -r large pipe", "spvld pack large pipe", "spvld batch jobs -j1"] {
            let scratch = Scratch::hello();
            scratch.write("large", original.read("large"));
            scratch.write("jobs", format!("-r large pipe -o a\n-r large -o b\n{LINK} -o c"));
            let script = format!("touch -t 200001010000 large; {}", change_under(command, change));
            let said = scratch.sh(&script).exits(1).says(&["cannot read large: it changed"]).stderr;
            assert!(!said.contains("panicked"), "{said}");
            let outputs = ["out.spv", "out.spvlib", "a", "b", "c"];
            let written: Vec<_> =
                outputs.into_iter().filter(|f| scratch.path(f).exists()).collect();
            assert_eq!(written, if command.contains("batch") { &["c"][..] } else { &[] });
        }
    }
}

fn input_that_keeps_its_size_and_time_is_named() {
    let scratch = Scratch::hello();
    write_large(&scratch);
    scratch.sh("tr f g <large >other; touch -r large other; sleep 0.05").ok();
    scratch.sh(&change_under("spvld -r large pipe; rm pipe; sleep 0.05", "ln large cached")).ok();
    let rewritten = scratch.sh(&change_under("spvld -r large pipe", "cp -p other large"));
    rewritten.exits(1).says(&["cannot read large: it changed"]);
}

/// The pipe holds `pack` up in the middle of the input, so that it then reads past the new end.
fn input_that_is_cut_while_it_is_read_ends_the_process() {
    let scratch = Scratch::hello();
    write_large(&scratch);
    let reader = "{ head -c 1; : >large; cat; } <pipe >/dev/null";
    let pack = "spvld pack large --depfile deps -o pipe --message-format json";
    let said = scratch.sh(&format!("mkfifo pipe; {reader} & {pack}")).exits(1).messages();
    assert_eq!(said[0]["message"], "cannot read large: it changed while spvld was reading it");
    assert_eq!(scratch.list("."), ["large", "main.spvasm", "pipe", "scale.spvasm"]);
}

fn input_may_be_replaced_by_another_file() {
    let scratch = Scratch::hello();
    write_large(&scratch);
    scratch.sh("spvld -r large main.spvasm -o good").ok();
    scratch.sh(&change_under("spvld -r large pipe -o got", "mv scale.spvasm large")).ok();
    assert_eq!(scratch.read("got"), scratch.read("good"));
}

/// A script whose link writes a map aside and then waits for `pipe`, when `then` runs beside it.
fn while_writing(signal_handling: &str, then: &str) -> String {
    let wait = "until ls -A | grep -q spvld-; do sleep 0.01; done";
    format!(
        "mkfifo pipe; {{ {wait}; {then}; }} & exec env {signal_handling} {LINK} --map map -o pipe"
    )
}

fn interrupt_leaves_nothing() {
    for (name, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        let scratch = Scratch::hello();
        let ended = scratch.sh(&while_writing("--default-signal", &format!("kill -{name} $$")));
        assert_eq!(ended.status.signal(), Some(number));
        assert_eq!(scratch.list("."), ["main.spvasm", "pipe", "scale.spvasm"]);
    }
}

fn interrupt_of_a_plain_write_leaves_no_part() {
    let scratch = Scratch::hello();
    write_large(&scratch);
    scratch.sh("spvld -r large -o whole").ok();
    // Built-ins poll quickly enough to see the temporary file.
    let wait = "until set -- .spvld-* && test -e $1 -o -e out || ! kill -0 $$; do :; done";
    let link = "exec env --default-signal spvld -r large -o out";
    scratch.sh(&format!("{{ {wait}; kill $$; }} & {link}"));
    // The signal may have come after the output took its place.
    scratch.sh("test ! -e out || cmp out whole; rm -f out").ok();
    assert_eq!(scratch.list("."), ["large", "main.spvasm", "scale.spvasm", "whole"]);
}

fn ignored_signal_stays_ignored() {
    let scratch = Scratch::hello();
    let then = "kill -HUP $$; sleep 0.1; timeout 60 cat pipe >/dev/null";
    scratch.sh(&while_writing("--ignore-signal=HUP", then)).ok();
    assert!(scratch.path("map").exists());
}

fn closed_pipe_ends_quietly() {
    let scratch = Scratch::hello();
    write_large(&scratch);
    for arguments in [
        "-r large --map map -o -",
        "-r large -o /dev/stdout",
        "pack large -o -",
        "inspect large large",
        "inspect --json large",
        "inspect --disassemble large",
    ] {
        let ended = scratch.sh(&format!("{{ spvld {arguments} || echo $? >&2; }} | head -c 1"));
        assert_eq!(ended.stderr, "1\n", "{arguments}");
    }
    assert_eq!(scratch.list("."), ["large", "main.spvasm", "scale.spvasm"]);
}

fn two_spellings_of_one_output_are_refused() {
    let scratch = Scratch::hello();
    scratch.sh("mkdir sub; ln -s out.spv alias; ln -s . here").ok();
    for arguments in [
        "--map ./out.spv",
        "--graph sub/../out.spv",
        "--depfile alias",
        "--map here/x --graph \"$PWD/x\"",
        "-o - --map /dev/stdout",
        "--why-live scale --map /dev/fd/1",
        "-o - --map log >log",
        "--split new --map ./new/main.spv",
    ] {
        scratch.sh(&format!("{LINK} {arguments}")).exits(2).says(&["two outputs"]);
    }
    for arguments in ["-o a --depfile ./a", "--extract sub --depfile sub/./scale.spv"] {
        scratch.sh(&format!("spvld pack scale.spvasm {arguments}")).exits(2).says(&["two outputs"]);
    }
    assert!(!scratch.path("out.spv").exists());
    scratch
        .sh(&format!(": >a; ln a b; {LINK} -o a --map b --graph /dev/./null --depfile /dev/null"))
        .ok();
    assert_ne!(scratch.read("a"), scratch.read("b"));
}

fn reports_never_overwrite_an_input() {
    let scratch = Scratch::hello();
    scratch.copy("tests/fixtures/dxil");
    scratch.write("args", "main.spvasm scale.spvasm");
    scratch.write("jobs", "@args --map jobs");
    scratch.sh("ln -s scale.spvasm alias; mkdir before; cp *.* args jobs before").ok();
    for (arguments, status) in [
        ("@args --map ./main.spvasm", 2),
        ("@args --graph alias", 2),
        ("@args --depfile args", 2),
        ("main.spvasm -L. -l:scale.spvasm --map scale.spvasm", 2),
        ("main.spvasm - --map scale.spvasm <scale.spvasm", 2),
        ("pack alias --depfile scale.spvasm", 2),
        ("pack --embed-dxil lib.dxil --depfile lib.dxil", 2),
        ("test scale.spvasm --junit alias", 2),
        ("batch jobs", 1),
    ] {
        scratch.sh(&format!("spvld {arguments}")).exits(status).says(&["overwrite the input"]);
    }
    scratch.sh("for file in before/*; do cmp $file ${file#before/}; done").ok();
}
