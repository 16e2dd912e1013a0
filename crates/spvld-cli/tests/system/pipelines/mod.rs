//! `--pipeline`, `--bind`, `--assign-bindings`, `--reflect` and `--c-array`.

mod bindings;
mod c_array;
mod cross;
mod drawn;
mod from_reflection;
mod matching;
mod reflection;

use serde_json::Value;

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    let all = [
        bindings::tests(),
        c_array::tests(),
        cross::tests(),
        drawn::tests(),
        from_reflection::tests(),
        matching::tests(),
        reflection::tests(),
    ];
    all.into_iter().flatten().collect()
}

impl Scratch {
    /// Compiles `name`, such as `a.vert`, for Vulkan 1.3. `main` gets `body`.
    #[track_caller]
    fn stage(&self, name: &str, declarations: &str, body: &str) {
        self.stage_for("vulkan1.3", name, declarations, body);
    }

    #[track_caller]
    fn stage_for(&self, env: &str, name: &str, declarations: &str, body: &str) {
        let source = format!("#version 460\n{declarations}\nvoid main() {{ {body} }}");
        self.glsl(name, &["--target-env", env], &source);
    }

    /// The reflection of a link that says nothing.
    #[track_caller]
    fn reflect(&self, arguments: &str) -> Value {
        let said = self.sh(&format!("spvld {arguments} --reflect layout.json")).ok();
        assert_eq!(said.stderr, "");
        serde_json::from_slice(&self.read("layout.json")).unwrap()
    }
}

/// For each object of a list, the values of `keys` on one line. A key may be a path, as `type/size`.
#[track_caller]
fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let row = |object: &Value| {
        let value = |key| {
            object.pointer(&format!("/{key}")).unwrap_or_else(|| panic!("no {key} in {object}"))
        };
        keys.iter().map(|key| value(key).to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
    };
    list.as_array().expect("a list").iter().map(row).collect()
}
