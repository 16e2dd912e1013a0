//! The reflection agrees with `spirv-cross --reflect`, on the shader fixtures and on each module
//! below `SPVLD_SHADERS`. Both are turned into the same lines of facts.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::alone::{fixtures, outside_shaders};
use crate::support::harness::inconclusive;
use crate::support::{Run, Scratch, Test, Tool, spvld};

/// Its lists of resources. The type of each then tells a texel buffer from an image.
const LISTS: [(&str, &str); 8] = [
    ("ubos", "uniform_buffer"),
    ("ssbos", "storage_buffer"),
    ("textures", "combined_image_sampler"),
    ("separate_images", "sampled_image"),
    ("separate_samplers", "sampler"),
    ("images", "storage_image"),
    ("subpass_inputs", "input_attachment"),
    ("acceleration_structures", "acceleration_structure"),
];

type Facts = BTreeSet<String>;

pub fn tests() -> Vec<Test> {
    let mut tests = Vec::new();
    for (name, source) in fixtures("shaders").into_iter().chain(fixtures("pipelines")) {
        let needs = [Tool::Glslang, Tool::SpirvCross];
        tests.push(Test::new(format!("pipelines::cross::{name}"), &needs, move || {
            let (scratch, source) = (Scratch::new(), fs::read_to_string(source).unwrap());
            agrees(&scratch.glsl(&name, &["--target-env", "vulkan1.2"], &source));
        }));
    }
    for module in outside_shaders() {
        let name = format!("pipelines::cross::outside::{}", module.display());
        tests.push(Test::new(name, &[Tool::SpirvCross], move || agrees(&module)));
    }
    tests
}

/// It is given the linked module, so that both see the same variables.
fn agrees(module: &Path) {
    let scratch = Scratch::new();
    let [linked, layout] = ["out.spv", "layout.json"].map(|name| scratch.path(name));
    spvld().arg(module).arg("-o").arg(&linked).arg("--reflect").arg(&layout).run().ok();
    let ours: Value = serde_json::from_slice(&scratch.read("layout.json")).unwrap();
    let said = Command::new("spirv-cross").arg(&linked).arg("--reflect").run();
    let Ok(theirs) = serde_json::from_slice::<Value>(&said.stdout) else {
        inconclusive(format!("spirv-cross fails: {}", said.stderr.trim()));
    };
    if list(&ours, "entry_points").len() > 1 {
        inconclusive("spirv-cross reflects one entry point at a time");
    }
    let (our_facts, their_facts) = (our_facts(&ours), their_facts(&theirs));
    let only_ours: Vec<_> = our_facts.difference(&their_facts).collect();
    let only_theirs: Vec<_> = their_facts.difference(&our_facts).collect();
    assert!(
        our_facts == their_facts,
        "only spvld: {only_ours:#?}\nonly spirv-cross: {only_theirs:#?}"
    );

    let inspected = spvld().args(["inspect", "--json"]).arg(&linked).run().ok().stdout;
    let mut inspected: Value = serde_json::from_slice(&inspected).unwrap();
    inspected["modules"][0]["reflection"]["entry_points"][0]["file"] = "out.spv".into();
    assert_eq!(inspected["modules"][0]["reflection"], ours);
}

fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    object[key].as_array().map_or(&[], Vec::as_slice)
}

fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

/// It makes up names such as `_12` and `_m3`.
fn real_name(object: &Value) -> &str {
    let name = text(object, "name");
    let number = name.strip_prefix('_').map(|rest| rest.trim_start_matches('m'));
    if number.is_some_and(|number| number.parse::<u32>().is_ok()) { "" } else { name }
}

/// The type inside any arrays, and their lengths from the outermost.
fn without_arrays(mut ty: &Value) -> (&Value, Vec<Value>) {
    let mut lengths = Vec::new();
    while ty["kind"] == "array" {
        let is_open = !list(ty, "length_constants").is_empty();
        lengths.push(if is_open { Value::Null } else { ty["length"].as_u64().unwrap_or(0).into() });
        ty = &ty["element"];
    }
    (ty, lengths)
}

/// In place of a length that is open, it has an id.
fn their_lengths(object: &Value) -> Vec<Value> {
    let all = list(object, "array").iter().zip(list(object, "array_size_is_literal")).rev();
    all.map(|(length, is_literal)| if *is_literal == true { length.clone() } else { Value::Null })
        .collect()
}

fn glsl_name(ty: &Value) -> String {
    let (scalar, prefix) = match text(ty, "scalar") {
        "f32" => ("float", ""),
        "f64" => ("double", "d"),
        "i32" => ("int", "i"),
        "u32" => ("uint", "u"),
        "f16" => ("float16_t", "f16"),
        "i8" => ("int8_t", "i8"),
        "u8" => ("uint8_t", "u8"),
        "i16" => ("int16_t", "i16"),
        "u16" => ("uint16_t", "u16"),
        "i64" => ("int64_t", "i64"),
        "u64" => ("uint64_t", "u64"),
        other => (other, "b"),
    };
    match text(ty, "kind") {
        "scalar" => scalar.into(),
        "vector" => format!("{prefix}vec{}", ty["components"]),
        "matrix" if ty["columns"] == ty["rows"] => format!("{prefix}mat{}", ty["rows"]),
        "matrix" => format!("{prefix}mat{}x{}", ty["columns"], ty["rows"]),
        "image" => {
            let word = |key, word| if ty[key] == true { word } else { "" };
            let dim = text(ty, "dim").replace("SubpassData", "");
            format!("{prefix}{dim}{}{}", word("multisampled", "MS"), word("arrayed", "Array"))
        }
        kind => kind.into(),
    }
}

fn our_members(at: &str, ty: &Value, facts: &mut Facts) {
    for (number, member) in list(ty, "members").iter().enumerate() {
        let (inner, lengths) = without_arrays(&member["type"]);
        let array_stride =
            if lengths.is_empty() { &Value::Null } else { &member["type"]["stride"] };
        let (at, name, ty) = (format!("{at}.{number}"), real_name(member), glsl_name(inner));
        let (offset, matrix_stride, by_rows) =
            (&member["offset"], &inner["stride"], inner["row_major"] == true);
        facts.insert(format!(
            "{at}: {name} {ty}{lengths:?} at {offset}, {array_stride} {matrix_stride} {by_rows}"
        ));
        our_members(&at, inner, facts);
    }
}

fn their_members(at: &str, all: &Value, ty: &str, facts: &mut Facts) {
    for (number, member) in list(&all["types"][ty], "members").iter().enumerate() {
        let (at, name, lengths) =
            (format!("{at}.{number}"), real_name(member), their_lengths(member));
        let ty = match text(member, "type") {
            _ if member["physical_pointer"] == true => "pointer",
            ty if ty.starts_with('_') => {
                their_members(&at, all, ty, facts);
                "struct"
            }
            ty => ty,
        };
        let array_stride = if lengths.is_empty() { &Value::Null } else { &member["array_stride"] };
        let (offset, matrix_stride, by_rows) =
            (&member["offset"], &member["matrix_stride"], member["row_major"] == true);
        facts.insert(format!(
            "{at}: {name} {ty}{lengths:?} at {offset}, {array_stride} {matrix_stride} {by_rows}"
        ));
    }
}

fn our_facts(ours: &Value) -> Facts {
    let mut facts = Facts::new();
    for binding in list(ours, "bindings") {
        let at = format!("{}:{}", binding["set"], binding["binding"]);
        let mut kinds = Vec::new();
        for variable in list(binding, "variables") {
            let (ty, lengths) = without_arrays(&variable["type"]);
            let kind = match (text(binding, "descriptor_type"), text(ty, "name")) {
                ("combined_image_sampler", "sampler") => "sampler",
                ("combined_image_sampler", name) if !name.starts_with("sampled") => "sampled_image",
                (kind, _) => kind,
            };
            let what = match text(ty, "kind") {
                "struct" => format!(
                    "of {} bytes, {}",
                    ty["size"],
                    if kind == "storage_buffer" { text(variable, "declared_access") } else { "" }
                ),
                "image" => format!(
                    "{} {} {}",
                    real_name(variable),
                    glsl_name(ty),
                    variable["input_attachment_index"]
                ),
                _ => real_name(variable).to_owned(),
            };
            facts.insert(format!("{at}: {kind}{lengths:?} {what}"));
            our_members(&at, ty, &mut facts);
            kinds.push(kind);
        }
        assert!(kinds.len() > 1 || binding["descriptor_type"] == kinds[0], "{binding}");
    }
    list(ours, "push_constants")
        .iter()
        .for_each(|block| our_members("pushed", &block["type"], &mut facts));
    let entry = &ours["entry_points"][0];
    let key = if entry["stage"] == "Vertex" { "inputs" } else { "outputs" };
    for own in list(entry, key)
        .iter()
        .filter(|_| entry["stage"] == "Vertex" || entry["stage"] == "Fragment")
    {
        let ((ty, lengths), index) =
            (without_arrays(&own["type"]), own["index"].as_u64().unwrap_or(0));
        facts.insert(format!(
            "{key} {}: {} {}{lengths:?} {index}",
            own["location"],
            real_name(own),
            glsl_name(ty)
        ));
    }
    for constant in list(ours, "constants") {
        let ty = glsl_name(&serde_json::json!({"kind": "scalar", "scalar": constant["type"]}));
        let value =
            text(constant, "default").replace("true", "1").replace("false", "0").parse::<f32>();
        facts.insert(format!(
            "constant {}: {} {ty} {value:?}",
            constant["id"],
            real_name(constant)
        ));
    }
    for (axis, side) in
        list(entry, "workgroup_size").iter().enumerate().filter(|_| entry["stage"] == "GLCompute")
    {
        let id = entry["workgroup_size_constants"][axis].get(0);
        facts.insert(format!("side {axis}: {} {}", id.unwrap_or(side), id.is_some()));
    }
    facts.insert(format!("entry point {}", entry["name"]));
    facts
}

fn their_facts(theirs: &Value) -> Facts {
    let mut facts = Facts::new();
    for (key, kind) in LISTS {
        for own in list(theirs, key) {
            let (at, ty) = (format!("{}:{}", own["set"], own["binding"]), text(own, "type"));
            let access = match (own["readonly"] == true, own["writeonly"] == true) {
                _ if key != "ssbos" => "",
                (true, true) => "none",
                (true, false) => "read",
                (false, true) => "write",
                (false, false) => "read_write",
            };
            let shape = ["sampler", "texture", "image", "subpassInput", "Shadow"].iter();
            let shape = shape.fold(ty.to_owned(), |ty, word| ty.replace(word, ""));
            let what = match key {
                "ubos" | "ssbos" => format!("of {} bytes, {access}", own["block_size"]),
                "separate_samplers" | "acceleration_structures" => real_name(own).to_owned(),
                _ => format!("{} {shape} {}", real_name(own), own["input_attachment_index"]),
            };
            let kind = match (ty.ends_with("Buffer"), key) {
                (true, "images") => "storage_texel_buffer",
                (true, _) => "uniform_texel_buffer",
                (false, _) => kind,
            };
            facts.insert(format!("{at}: {kind}{:?} {what}", their_lengths(own)));
            their_members(&at, theirs, ty, &mut facts);
        }
    }
    for block in list(theirs, "push_constants") {
        their_members("pushed", theirs, text(block, "type"), &mut facts);
    }
    let entry = &theirs["entryPoints"][0];
    let key = if entry["mode"] == "vert" { "inputs" } else { "outputs" };
    for own in
        list(theirs, key).iter().filter(|_| entry["mode"] == "vert" || entry["mode"] == "frag")
    {
        let (ty, lengths, index) =
            (text(own, "type"), their_lengths(own), own["index"].as_u64().unwrap_or(0));
        facts.insert(format!(
            "{key} {}: {} {ty}{lengths:?} {index}",
            own["location"],
            real_name(own)
        ));
    }
    for constant in list(theirs, "specialization_constants") {
        let value =
            constant["default_value"].to_string().replace("true", "1").replace("false", "0");
        let (ty, value) = (text(constant, "type"), value.parse::<f32>());
        facts.insert(format!(
            "constant {}: {} {ty} {value:?}",
            constant["id"],
            real_name(constant)
        ));
    }
    for (axis, side) in list(entry, "workgroup_size").iter().enumerate() {
        facts.insert(format!(
            "side {axis}: {side} {}",
            entry["workgroup_size_is_spec_constant_id"][axis]
        ));
    }
    facts.insert(format!("entry point {}", entry["name"]));
    facts
}
