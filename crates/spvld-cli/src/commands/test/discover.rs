//! Finds the tests among the inputs.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
use spvld::Input;
use spvld::inspect::{Description, EntryPoint, InputKind, Module, Symbol};
use spvld::spirv::{ExecutionModel, LinkageType, MemoryModel};
use spvld_device::Api;

use crate::report::{Message, Report, Severity};

/// What the name of a test's entry point starts with.
const ENTRY_PREFIX: &str = "test ";

/// The signatures that a test can have.
pub const SIGNED: &str = "i32()";
const UNSIGNED: &str = "u32()";
const FORM: &str = "a test takes nothing and returns a 32-bit integer, 0 for a pass";

/// An input and what it holds.
pub struct Described {
    pub input: Input,
    pub description: Description,
}

pub struct Test<'a> {
    pub name: String,
    pub file: &'a Described,
    /// The position of its module among the file's.
    pub member: usize,
    /// The function to make an entry point for; `None` if the module has one already.
    pub function: Option<&'a Symbol>,
    /// Why it cannot be run. It then counts as failed.
    pub flaw: Option<String>,
}

pub fn api_of(module: &Module) -> Api {
    if module.memory_model == MemoryModel::OpenCL { Api::OpenCl } else { Api::Vulkan }
}

impl<'a> Test<'a> {
    pub fn module(&self) -> &'a Module {
        &self.file.description.modules[self.member]
    }

    pub fn api(&self) -> Api {
        api_of(self.module())
    }

    /// Where it is, as a link names that: `FILE` or `FILE(MEMBER)`.
    pub fn place(&self) -> String {
        match self.file.description.kind {
            InputKind::Module => self.file.input.name().to_owned(),
            _ => format!("{}({})", self.file.input.name(), self.module().name),
        }
    }

    pub fn entry_name(&self) -> String {
        format!("{ENTRY_PREFIX}{}", self.name)
    }

    /// Zig numbers the errors of each object anew, and lists them as `zig_errors::First:Second`.
    pub fn error_name(&self, code: u32) -> Option<String> {
        let mut extensions = self.module().source_extensions.iter();
        let table = extensions.find_map(|text| text.strip_prefix("zig_errors:"))?;
        let name = table.split(':').nth(code as usize).filter(|_| self.function.is_none())?;
        Some(percent_decode_str(name).decode_utf8_lossy().into_owned())
    }
}

/// The tests, sorted by name. `first_wins` says that the user has chosen the first of two definitions.
pub fn tests<'a>(files: &'a [Described], first_wins: bool, report: &mut Report) -> Vec<Test<'a>> {
    let (mut tests, mut symbols) = (Vec::new(), HashMap::new());
    for file in files {
        for (member, module) in file.description.modules.iter().enumerate() {
            let test = |name, function| Test { name, file, member, function, flaw: None };
            let entries: HashSet<_> = module.entry_points.iter().filter_map(ready_made).collect();
            tests.extend(entries.iter().map(|&name| test(name.to_owned(), None)));
            for symbol in module.exports.iter().filter(|symbol| symbol.is_function) {
                let Some(name) = test_name(&symbol.name) else { continue };
                if !symbol.signature.ends_with("()") {
                    // It may well be a helper, such as `test_overlap(a, b)`.
                    let why = format!("its type is {}", symbol.signature);
                    report.add(not_run(&name, &why, &file.input).with_help(FORM));
                    continue;
                }
                let mut test = test(name, Some(symbol));
                let key = (api_of(module), &symbol.name);
                if let Some(earlier) = symbols.get(&key) {
                    if first_wins || symbol.linkage != LinkageType::Export {
                        continue;
                    }
                    // A link says nothing if this one is in an archive.
                    test.flaw = Some(format!("a test in {earlier} has its name; rename one"));
                } else if !matches!(&*symbol.signature, SIGNED | UNSIGNED) {
                    test.flaw = Some(format!("its type is {}, but {FORM}", symbol.signature));
                }
                symbols.entry(key).or_insert_with(|| test.place());
                tests.push(test);
            }
        }
    }
    tests.sort_by(|a, b| a.name.cmp(&b.name));
    tests
}

fn ready_made(entry: &EntryPoint) -> Option<&str> {
    let can_run = matches!(entry.model, ExecutionModel::Kernel | ExecutionModel::GLCompute);
    entry.name.strip_prefix(ENTRY_PREFIX).filter(|_| can_run)
}

/// The qualified name, if its last part starts with `test_`.
fn test_name(symbol: &str) -> Option<String> {
    let demangled = spvld::demangle(symbol);
    let name = demangled.rsplit_once('(').map_or(&*demangled, |(name, _parameters)| name);
    // C++ spells out the result type of a template's instance.
    let name = name.trim_start_matches("unsigned ").trim_start_matches("int ");
    let outside_brackets = name.split(['<', '>']).step_by(2).collect::<String>();
    let last = outside_brackets.rsplit([':', '.']).next()?;
    last.starts_with("test_").then(|| name.to_owned())
}

fn not_run(name: &str, why: &str, input: &Input) -> Message {
    let text = format!("{}: `{name}` is not run: {why}", input.name());
    Message::new(Severity::Warning, "test", text).in_file(input.name())
}

#[cfg(test)]
mod tests {
    use super::test_name;

    #[test]
    fn a_test_is_known_by_the_last_part_of_its_name() {
        let names = [
            ("test_a", Some("test_a")),
            ("_Z6test_av", Some("test_a")),
            ("_ZN5maths6test_aEv", Some("maths::test_a")),
            ("_Z6test_aIN1n1TEEjv", Some("test_a<n::T>")),
            ("_S5maths6test_ap0pi", Some("maths.test_a")),
            ("_ZN6test_a6helperEv", None),
            ("_S6test_a6helperp0pi", None),
            ("latest_a", None),
            ("test", None),
        ];
        for (symbol, name) in names {
            assert_eq!(test_name(symbol).as_deref(), name, "{symbol}");
        }
    }
}
