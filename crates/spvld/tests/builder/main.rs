//! The builder, through its public API. The system tests put its output before `spirv-val` and drivers.

mod faults;
mod inferred;
mod inline_assembly;
mod misuse;
mod non_uniform;
mod structure;

use spvld::builder::{Builder, ExecutionModel, Function};

/// A builder with a function `main`, which is a compute entry point and has no body yet.
fn with_main(target: &str) -> (Builder, Function) {
    let mut builder = Builder::new("test", target.parse().unwrap());
    let main = action(&mut builder, "main");
    builder.entry_point(main, ExecutionModel::GLCompute, "main");
    (builder, main)
}

fn action(builder: &mut Builder, name: &str) -> Function {
    let void = builder.type_void();
    builder.declare_function(name, void, &[])
}

/// The finished module, without indentation.
struct Text(String);

impl Text {
    #[track_caller]
    fn of(builder: Builder) -> Self {
        let linked = builder.finish().unwrap_or_else(|error| panic!("{error}"));
        let text = spvld::disassemble("test", &linked.to_words()).unwrap();
        Self(text.lines().map(|line| format!("{}\n", line.trim_start())).collect())
    }

    #[track_caller]
    fn has(&self, count: usize, part: &str) -> &Self {
        assert_eq!(self.0.matches(part).count(), count, "{part:?} in\n{}", self.0);
        self
    }

    #[track_caller]
    fn has_in_order(&self, parts: &[&str]) -> &Self {
        let mut rest = &self.0[..];
        for part in parts {
            let found = rest.split_once(part);
            rest = found.unwrap_or_else(|| panic!("{part:?} is out of order in\n{}", self.0)).1;
        }
        self
    }
}
