//! Links tests with the inputs.

use std::collections::HashSet;
use std::slice;

use spvld::inspect::Variable;
use spvld::{Error, Input, Linked, Options};
use spvld_device::{Api, Buffer, Dispatch};

use super::discover::{Described, Test, api_of};
use super::entry_points::{self, MODULE_NAME, RESULT_BUFFER};
use crate::report::{Message, Report};

pub struct Program<'a> {
    files: &'a [Described],
    options: Options,
    /// The lowest binding of set 0 that no input has.
    free_binding: u32,
}

fn set_and_binding(variable: &Variable) -> (u32, u32) {
    (variable.set.unwrap_or(0), variable.binding.unwrap_or(0))
}

impl<'a> Program<'a> {
    pub fn new(files: &'a [Described], options: Options) -> Self {
        let modules = files.iter().flat_map(|file| &file.description.modules);
        let taken: HashSet<_> = modules.flat_map(|it| &it.bindings).map(set_and_binding).collect();
        let free_binding =
            (0..).take_while(|&binding| taken.contains(&(0, binding))).count() as u32;
        Self { files, options, free_binding }
    }

    /// One module with the entry points of `tests`, which must be of one API, and no others.
    pub fn link_all(&self, tests: &[Test]) -> Result<Linked, Error> {
        let mut options = self.options.clone();
        options.entries = tests.iter().map(Test::entry_name).collect();
        self.link(tests, &options)
    }

    fn link(&self, tests: &[Test], options: &Options) -> Result<Linked, Error> {
        // Shaders and kernels can share a run, but not a link.
        let is_of_use = |file: &&Described| {
            file.description.modules.iter().any(|module| api_of(module) == tests[0].api())
        };
        let files = self.files.iter().filter(is_of_use);
        let mut inputs: Vec<Input> = files.map(|file| file.input.clone()).collect();
        inputs.extend(entry_points::build(tests, self.free_binding)?);
        spvld::link(&inputs, options)
    }

    /// The run of one test, whose result buffer starts as `initial`.
    pub fn dispatch(
        &self,
        test: &Test,
        initial: u32,
        report: &mut Report,
    ) -> Result<Dispatch, Error> {
        // The new name tells the test from one of the same name in another file.
        let file = if test.function.is_some() { MODULE_NAME.into() } else { test.place() };
        let (mut options, name) = (self.options.clone(), name_for_drivers(test));
        options.rename_entries.push((format!("{file}:{}", test.entry_name()), name.clone()));
        options.entries.push(name.clone());
        let linked = self.link(slice::from_ref(test), &options)?;
        for warning in linked.warnings().iter().map(Message::from) {
            if !report.messages.contains(&warning) {
                report.add(warning);
            }
        }
        Ok(Dispatch::new(linked.to_words(), name).buffer(self.result_buffer(test, initial)))
    }

    fn result_buffer(&self, test: &Test, initial: u32) -> Buffer {
        if test.api() == Api::OpenCl {
            return Buffer::argument(vec![initial]);
        }
        // A shader that came with its entry point came with its buffer too.
        let own = if test.function.is_none() { &test.module().bindings[..] } else { &[] };
        let named = own.iter().find(|variable| variable.name.as_deref() == Some(RESULT_BUFFER));
        let (set, binding) = named.or(own.first()).map_or((0, self.free_binding), set_and_binding);
        Buffer::storage(set, binding, vec![initial])
    }
}

/// A test's name is any text, and PoCL makes paths and symbols of a kernel's.
fn name_for_drivers(test: &Test) -> String {
    const LONGEST: usize = 64;
    let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    "spvld_".chars().chain(test.name.chars().map(plain)).take(LONGEST).collect()
}
