//! Every case's link ends on Windows as it does here. One batch runs them all, since Wine starts slowly.

use std::fs;
use std::sync::Arc;

use super::case::Case;
use crate::support::process::Finished;
use crate::support::{Run, Scratch, spvld};

pub fn check(cases: &[(String, Arc<Case>)]) {
    let (scratch, mut assembled) = (Scratch::new(), Vec::new());
    let (mut here, mut there) = (String::new(), String::new());
    for (at, (_, case)) in cases.iter().enumerate() {
        let (flags, inputs) = case.arguments(assembled.push_mut(Scratch::new()));
        // Only one job of a batch may have standard output.
        let word = |flag: &String| match flag.as_str() {
            "-" => format!("{at}.report "),
            _ => format!("\"{flag}\" "),
        };
        let flags: String = flags.iter().map(word).collect();
        here += &format!("{flags}-o {at}.here");
        there += &format!("{flags}-o .\\{at}.there");
        for input in inputs {
            here += &format!(" \"{}\"", input.display());
            there += &format!(" \"Z:{}\"", input.display()).replace('/', r"\");
        }
        here += "\n";
        there += "\r\n";
    }
    scratch.write("here", here);
    scratch.write("there", there);
    let batch = |jobs| ["batch", jobs, "--message-format", "json"];
    let here = spvld().args(batch("here")).current_dir(scratch.dir()).run().exits(1);
    let there = scratch.on_windows(&batch("there")).exits(1);
    for (at, (name, case)) in cases.iter().enumerate() {
        let [ours, theirs] =
            ["here", "there"].map(|side| fs::read(scratch.path(&format!("{at}.{side}"))).ok());
        assert_eq!(theirs.is_some(), case.succeeds(), "{name}:\n{}", there.stderr);
        assert!(ours == theirs, "{name} has other bytes on Windows");
    }
    let codes = |said: &Finished| -> Vec<_> {
        said.messages().iter().map(|message| message["code"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(codes(&here), codes(&there));
}
