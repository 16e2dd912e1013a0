//! `--why-live`, `--map`, `--graph` and `--time`.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![why_live_shows_the_chain, map_has_sizes, graph_keeps_names_as_text: Graphviz, time_lists_phases]
}

fn why_live_shows_the_chain() {
    let link = "spvld main.spvasm scale.spvasm --why-live scale --why-live absent";
    let text = Scratch::hello().sh(link).ok().text();
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[1].contains("`main` (main.spvasm)"), "{text}");
    assert_eq!(lines[2..], ["  -> `scale` (scale.spvasm)", "`absent` is not in out.spv"]);
}

fn map_has_sizes() {
    let scratch = Scratch::hello();
    scratch.sh("spvld scale.spvasm main.spvasm --map map").ok();
    let map = scratch.text("map");
    let row = |line: &str| (line[..10].trim().parse::<usize>().unwrap(), line[12..].to_owned());
    let rows: Vec<_> = map.lines().skip(1).map(row).collect();
    let (parts, inputs): (Vec<_>, Vec<_>) =
        rows.iter().partition(|(_, name)| name.starts_with(' '));
    assert_eq!(inputs[0].1, "main.spvasm", "the largest comes first");
    let total = |rows: &[&(usize, String)]| rows.iter().map(|(size, _)| size).sum::<usize>();
    assert!(total(&parts) == total(&inputs) && total(&inputs) <= scratch.read("out.spv").len());
    // Its six instructions have 18 words, and a name would have 4.
    let scale = parts.iter().find(|(_, name)| name.trim() == "scale").expect(&map);
    assert!([72, 88].contains(&scale.0), "{map}");
}

fn graph_keeps_names_as_text() {
    let scratch = Scratch::hello();
    let name = [("\"scale\"", r#""a\"]; x -> y; \\N &lt;""#)];
    scratch.edit("main", "main.spvasm", &name);
    scratch.edit("lib", "scale.spvasm", &name);
    let drawn = scratch.sh("spvld main lib --graph calls.dot; dot -Tjson calls.dot").ok();
    let graph: serde_json::Value = serde_json::from_slice(&drawn.stdout).unwrap();
    let first_line = |end: &str| {
        let node = &graph["objects"][graph["edges"][0][end].as_u64().unwrap() as usize];
        node["_ldraw_"].as_array().unwrap().iter().find_map(|step| step["text"].as_str()).unwrap()
    };
    assert_eq!(graph["objects"].as_array().unwrap().len(), 2);
    assert_eq!([first_line("tail"), first_line("head")], ["main", r#"a"]; x -> y; \N &lt;"#]);
}

fn time_lists_phases() {
    let said = Scratch::hello().sh("spvld main.spvasm scale.spvasm --time").ok();
    assert_eq!(said.says(&["open", "resolve", "write", "total"]).text(), "");
}
