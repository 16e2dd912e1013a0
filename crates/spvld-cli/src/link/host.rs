//! The flags for pipelines, and for the program that will load the result.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use spvld::reflect::Reflection;
use spvld::{Linked, Options};

use super::c_array;
use crate::files::output::Outputs;
use crate::reflection;
use crate::report::{self, Outcome};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Pipelines")]
pub struct Host {
    /// Take the entry points as the stages of one pipeline, and check that they fit together
    #[arg(long, conflicts_with_all = ["create_library", "relocatable", "exports", "allow_partial_linkage", "dxil"])]
    pub pipeline: bool,
    /// Move a resource; NAME may be FILE:NAME
    #[arg(long = "bind", value_name = "NAME=SET:BINDING", value_parser = binding, conflicts_with = "dxil")]
    bindings: Vec<(String, u32, u32)>,
    /// Give a free binding to each resource that lacks one or clashes with another
    #[arg(long, conflicts_with = "dxil")]
    assign_bindings: bool,
    /// Write the bindings, blocks, inputs, outputs and open constants as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "dxil")]
    pub reflect: Option<PathBuf>,
    /// Write the module as C source, in an array of this name
    #[arg(long, value_name = "NAME", value_parser = c_array::name, conflicts_with = "dxil")]
    pub c_array: Option<String>,
}

/// At the last `=`, since a place has none.
fn binding(text: &str) -> Result<(String, u32, u32), &'static str> {
    let parts = || {
        let (name, place) = text.rsplit_once('=').filter(|(name, _)| !name.is_empty())?;
        let (set, binding) = place.split_once(':')?;
        Some((name.to_owned(), set.parse().ok()?, binding.parse().ok()?))
    };
    parts().ok_or("expected NAME=SET:BINDING")
}

impl Host {
    pub fn add_to(&self, options: &mut Options) {
        options.pipeline = self.pipeline;
        options.bindings.clone_from(&self.bindings);
        options.assign_bindings = self.assign_bindings;
    }

    /// That of the files of a split.
    pub fn extension(&self) -> &'static str {
        if self.c_array.is_some() { "h" } else { "spv" }
    }

    /// `part` is the module's file if it is one of a split. Its array is then named after that too.
    pub fn write(
        &self,
        linked: &Linked,
        part: Option<&Path>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Some(name) = &self.c_array else { return linked.write_to(out) };
        let mut out = BufWriter::new(out);
        c_array::write(&c_array::name_of_part(name, part), &linked.to_words(), &mut out)?;
        out.flush()
    }

    /// Nothing, unless `--reflect` asks for it.
    pub fn reflection_of(&self, linked: &Linked) -> Outcome<Option<Reflection>> {
        Ok(self.reflect.as_ref().map(|_| linked.reflect()).transpose()?)
    }

    /// `modules` are the files that were written, with their reflections.
    pub fn add_reflection<'a>(
        &self,
        outputs: &mut Outputs,
        modules: impl IntoIterator<Item = (&'a Path, Option<Reflection>)>,
    ) -> Outcome {
        let Some(path) = &self.reflect else { return Ok(()) };
        let mut files = Vec::new();
        let all = modules.into_iter().filter_map(|(module, reflection)| {
            let name = module.file_name().unwrap_or_default().to_string_lossy();
            files.extend(
                reflection.iter().flat_map(|own| &own.entry_points).map(|_| name.to_string()),
            );
            reflection
        });
        let all: Reflection = all.collect();
        outputs.add_bytes(path, report::indented_json(&reflection::json(&all, &files)) + "\n")
    }
}
