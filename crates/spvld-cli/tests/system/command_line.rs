//! Flags, response files and messages.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        help_names_only_flags_that_can_be_set,
        links_the_example: SpirvTools Lavapipe,
        takes_every_flag_of_spirv_link: SpirvTools,
        wrong_command_lines_exit_2,
        reports_every_bad_input,
        response_files_give_the_same_link,
        bad_response_files_are_named,
        a_hash_that_may_start_a_path_is_refused,
        json_has_the_facts,
        names_never_reach_a_terminal_raw,
        colour_only_on_a_terminal: Script,
        fatal_warnings_write_nothing,
        split_names_are_safe_and_distinct: SpirvTools Lavapipe,
        help_is_a_command_too,
        completions_offer_flags,
        man_page_has_every_command: Groff,
    ]
}

fn links_the_example() {
    let scratch = Scratch::hello();
    let said = scratch.sh("spvld main.spvasm scale.spvasm").ok();
    assert_eq!((said.text(), &*said.stderr), (String::new(), ""));
    assert_eq!(scratch.dispatch("out.spv", &[14]), [42]);
}

fn takes_every_flag_of_spirv_link() {
    let scratch = Scratch::hello();
    let help = scratch.sh("spirv-link --help").ok().text();
    let flags = help.lines().filter(|line| line.starts_with("  --")).map(str::trim);
    let flags: Vec<_> = flags.map(|flag| flag.replace("<env>", "vulkan1.3")).collect();
    assert!(flags.len() >= 10, "{help}");
    for flag in flags {
        let said = scratch.sh(&format!("spvld main.spvasm scale.spvasm {flag} {flag}"));
        match &*flag {
            "--version" => said.ok().says(&["spvld", env!("CARGO_PKG_VERSION")]),
            _ if flag.starts_with("--fnvar") => said.exits(2).says(&[&*flag, "not supported"]),
            _ => said.ok(),
        };
    }
}

fn wrong_command_lines_exit_2() {
    let scratch = Scratch::hello();
    for (arguments, words) in [
        ("", "no input files"),
        ("pack", "no input files"),
        ("main.spvasm --no-g", "--no-gc"),
        ("main.spvasm -o", "a value is required"),
        ("main.spvasm --target-env vulkan9", "vulkan1.3"),
        ("main.spvasm --rename-entry main", "OLD=NEW"),
        ("main.spvasm --fnvar-targets=a.csv", "--fnvar-targets is not supported"),
        ("main.spvasm --split parts -o one", "cannot be used with"),
        ("main.spvasm --map out.spv", "two outputs"),
        ("main.spvasm -o - --why-live scale", "two outputs"),
        ("main.spvasm --dxil cs_6_6 --strip-debug", "cannot be used with"),
        ("main.spvasm --dxil cs_6_6 -e a -e b", "one entry point"),
        ("batch jobs -j 0", "invalid value"),
    ] {
        scratch.sh(&format!("spvld {arguments}")).exits(2).says(&[words]);
    }
    assert_eq!(scratch.list("."), ["main.spvasm", "scale.spvasm"]);
}

fn reports_every_bad_input() {
    let scratch = Scratch::hello();
    scratch.write("a.comp", "#version 460\n");
    let said =
        scratch.sh(": >empty; mkdir dir; spvld absent a.comp main.spvasm empty dir -L. -lno");
    let words = ["cannot read absent", "GLSL", "empty: ", "cannot read dir", "./libno.spvlib"];
    assert_eq!(said.exits(1).says(&words).stderr.matches("spvld: error:").count(), 5);
}

fn response_files_give_the_same_link() {
    let scratch = Scratch::hello();
    scratch.write(
        "outer",
        "\u{feff}# shader\r\nmain.spvasm \\\r\n  @inner \\\r\n\t# end\r\n\r\n-o \"a b\"\r\n",
    );
    scratch.write("inner", "'$my #1.txt'");
    scratch.sh("cp scale.spvasm '$my #1.txt'; spvld @outer; spvld main.spvasm scale.spvasm").ok();
    assert_eq!(scratch.read("a b"), scratch.read("out.spv"));
}

fn a_hash_that_may_start_a_path_is_refused() {
    let scratch = Scratch::hello();
    scratch.sh("mkdir '#gen' 'a #b.c'; for to in '#gen/x' '#x' 'a #b.c/x'; do cp scale.spvasm \"$to\"; done").ok();
    for path in ["#gen/x", "#x", "#absent.spv"] {
        scratch.write("args", format!("-r main.spvasm {path} -o lib\n"));
        scratch.sh("spvld @args").exits(2).says(&[path, "path or the start of a comment"]);
        scratch.sh("spvld batch args").exits(1).says(&["args:1", path]);
    }
    for line in [
        "main.spvasm '#gen/x' #the end.",
        "main.spvasm ./#gen/x # not #gen/y",
        "#old.spv #older.spv\nmain.spvasm 'a #b.c/x'",
    ] {
        scratch.write("args", line);
        scratch.sh("spvld @args; spvld batch args").ok();
    }
}

fn bad_response_files_are_named() {
    let scratch = Scratch::new();
    scratch.write("endless", "@endless @endless");
    scratch.write("open", "'a");
    scratch.write("cut", "a \\");
    scratch.write("wide", b"\xff\xfea\0");
    for (file, words) in [
        ("endless", "without end"),
        ("open", "quote"),
        ("wide", "UTF-16"),
        ("cut", "backslash"),
        ("none", "No such"),
    ] {
        scratch.sh(&format!("spvld @{file}")).exits(2).says(&[file, words]);
    }
}

fn json_has_the_facts() {
    let scratch = Scratch::hello();
    let [error] = &scratch.sh("spvld main.spvasm --message-format json").exits(1).messages()[..]
    else {
        panic!("not one message")
    };
    assert_eq!([&error["severity"], &error["code"]], ["error", "undefined-symbol"]);
    assert_eq!([&error["symbol"], &error["files"][0]], ["scale", "main.spvasm"]);
    for wrong in
        ["--bad --message-format=json", "pack --message-format json", "--message-format json pack"]
    {
        assert_eq!(scratch.sh(&format!("spvld {wrong}")).exits(2).messages()[0]["code"], "usage");
    }
}

fn names_never_reach_a_terminal_raw() {
    const NAME: &str = "a\u{1b}[2J\u{9b}\u{202e}b";
    let scratch = Scratch::hello();
    scratch.edit(NAME, "main.spvasm", &[("\"scale\"", &format!("\"{NAME}\""))]);
    for arguments in
        ["'N'", "'N' --message-format json", "'N.gone'", "'--N'", "batch 'N'", "'@N.no'"]
    {
        let said = scratch.sh(&format!("spvld {}", arguments.replace('N', NAME))).stderr;
        assert!(said.is_ascii() && !said.contains('\u{1b}') && !said.is_empty(), "{said:?}");
    }
    let json = scratch.sh(&format!("spvld '{NAME}' --message-format json")).messages();
    assert_eq!(json[0]["symbol"], NAME);
}

fn colour_only_on_a_terminal() {
    let scratch = Scratch::new();
    let has_colour = |script: &str| {
        let said = scratch.sh(&format!("export TERM=xterm NO_COLOR=; {script}")).exits(1);
        said.says(&["cannot read"]).text().contains('\u{1b}')
    };
    assert!(has_colour("script -qec 'spvld absent' log"));
    assert!(!has_colour("NO_COLOR=1 script -qec 'spvld absent' log"));
    assert!(!has_colour("spvld absent 2>&1"));
}

fn fatal_warnings_write_nothing() {
    let scratch = Scratch::hello();
    scratch.sh("spvld scale.spvasm --fatal-warnings").exits(1).says(&["error:"]);
    assert!(!scratch.path("out.spv").exists());
    scratch.sh("spvld scale.spvasm").ok().says(&["warning:", "--create-library"]);
}

fn split_names_are_safe_and_distinct() {
    let scratch = Scratch::hello();
    scratch.edit("up", "main.spvasm", &[("%main \"main\"", "%main \"../up\"")]);
    scratch.edit("loud", "main.spvasm", &[("%main \"main\"", "%main \"MAIN\"")]);
    let local_size = "OpExecutionMode %main LocalSize 1 1 1";
    scratch.edit("vertex", "up", &[("GLCompute", "Vertex"), (local_size, "")]);
    let link = "cp main.spvasm second; spvld main.spvasm up vertex loud second scale.spvasm";
    scratch.sh(&format!("{link} --rename-entry second:main=other --split a/b")).ok();
    let names = ["MAIN-2.spv", "_._up.glcompute.spv", "_._up.vertex.spv", "main.spv", "other.spv"];
    assert_eq!(scratch.list("a/b"), names);
    for name in names {
        let text = scratch.sh(&format!("spirv-val a/b/{name}; spirv-dis a/b/{name}")).ok().text();
        assert_eq!(text.matches("OpEntryPoint").count(), 1);
    }
    assert_eq!(scratch.dispatch("a/b/main.spv", &[2]), [6]);
}

fn help_is_a_command_too() {
    let help = |arguments: &str| Scratch::new().sh(&format!("spvld {arguments}")).ok().text();
    assert_eq!(help("help"), help("--help"));
    assert_eq!(help("help pack"), help("pack --help"));
}

fn completions_offer_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Scratch::new().sh(&format!("spvld completions {shell}"));
        script.ok().says(&["create-library", "embed-spirv", "vulkan1.3"]);
    }
}

fn man_page_has_every_command() {
    let page = Scratch::new().sh("spvld man >spvld.1; groff -man -Tascii -P-cbou spvld.1").ok();
    let page = page.says(&["--why-live", "SPVLD PACK", "--embed-dxil", "SPVLD BATCH", "@FILE"]);
    assert_eq!(page.stderr, "");
}

fn help_names_only_flags_that_can_be_set() {
    let scratch = Scratch::new();
    scratch.copy("examples/hello");
    scratch.copy("tests/fixtures/unit-tests");
    let help = |arguments: &str| {
        let said = scratch.sh(&format!("spvld {arguments} --message-format json")).exits(1);
        said.messages()[0]["help"].as_str().unwrap_or_default().to_owned()
    };
    assert!(help("main.spvasm").ends_with("--allow-partial-linkage"));
    for command in ["main.spvasm --pipeline", "pack main.spvasm --prepare"] {
        assert_eq!(help(command), "add the input that defines it");
    }
    let twice = "scale.spvasm scale.spvasm";
    assert!(
        help(&format!("test passes.spvasm {twice} --emit out.spv"))
            .contains("--allow-multiple-definition")
    );
    assert_eq!(help(&format!("pack {twice} --embed-spirv vulkan1.3")), "");
}
