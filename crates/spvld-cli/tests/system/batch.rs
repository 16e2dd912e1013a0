//! `spvld batch`

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        gives_the_bytes_of_single_links,
        goes_on_after_a_failure,
        opens_each_input_once,
        jobs_keep_off_each_others_outputs,
        shows_progress_on_a_terminal: Script,
    ]
}

fn gives_the_bytes_of_single_links() {
    let scratch = Scratch::hello();
    let (mut jobs, mut singles) = (String::from("\u{feff}# variants\r\n\r\n"), String::new());
    for factor in 0..40 {
        let constant = format!("%uint {factor}\n");
        scratch.edit(&format!("by {factor}"), "scale.spvasm", &[("%uint 3\n", &constant)]);
        jobs += &format!("main.spvasm 'by {factor}' -o batch/{factor} # one\r\n");
        singles += &format!("spvld main.spvasm 'by {factor}' -o single/{factor}\n");
    }
    scratch.write("jobs", jobs);
    scratch.write("script", singles.replace("single/", "batch/"));
    scratch.sh(&format!("mkdir single; {singles}")).ok();
    assert_ne!(scratch.read("single/1"), scratch.read("single/2"));
    for arguments in ["jobs", "jobs -j 1", "jobs -j7", "- <script"] {
        let script =
            format!("mkdir batch; spvld batch {arguments}; diff -r single batch; rm -r batch");
        assert_eq!(scratch.sh(&script).ok().stderr, "");
    }
}

fn goes_on_after_a_failure() {
    let scratch = Scratch::hello();
    let good = "main.spvasm scale.spvasm";
    scratch.write("jobs", format!("main.spvasm -o a\n\n--bad\n'open\nabsent -o b\n{good} -o c"));
    let words = ["jobs:1: error", "`scale`", "jobs:3: error", "--bad", "jobs:4: error", "4 of 5"];
    scratch.sh("spvld batch jobs").exits(1).says(&words).says(&["jobs:5: error: cannot read"]);
    assert_eq!(scratch.list("."), ["c", "jobs", "main.spvasm", "scale.spvasm"]);
    let messages = scratch.sh("spvld batch jobs --message-format json").exits(1).messages();
    let lines: Vec<_> = messages.iter().filter_map(|said| said["job"]["line"].as_u64()).collect();
    assert_eq!(lines, [1, 3, 4, 5]);
}

/// A pipe can be read only once.
fn opens_each_input_once() {
    let scratch = Scratch::hello();
    scratch.write(
        "jobs",
        "main.spvasm /dev/stdin -o a\nmain.spvasm /dev/stdin --target-env spv1.5 -o b",
    );
    scratch.sh("cat scale.spvasm | spvld batch jobs").ok();
    assert_eq!(scratch.read("a"), scratch.read("b"));
}

fn jobs_keep_off_each_others_outputs() {
    let scratch = Scratch::hello();
    let batch = |first: &str, second: &str| {
        let link = "main.spvasm scale.spvasm";
        scratch.write("jobs", format!("{link} {first}\n{link} {second}\n"));
        scratch.sh("spvld batch jobs")
    };
    scratch.sh("mkdir sub; ln -s out.spv alias").ok();
    for second in ["", "-o sub/../out.spv", "-o alias", "-o /dev/null --map ./out.spv"] {
        batch("", second).exits(1).says(&["jobs:2: error", "also the output of line 1"]);
        assert!(!scratch.path("out.spv").exists());
    }
    batch("--split sub", "--split sub").exits(1).says(&["sub/main.spv is also the output"]);
    batch("", "alias -o other").exits(1).says(&["jobs:2: error: the input alias", "1 of 2"]);
    batch("-o /dev/null", "-o /dev/null").ok();
}

fn shows_progress_on_a_terminal() {
    let scratch = Scratch::hello();
    scratch.write("jobs", "main.spvasm scale.spvasm -o /dev/null\n".repeat(3));
    scratch.sh("TERM=xterm script -qec 'spvld batch jobs' log").ok().says(&["3/3 jobs"]);
}
