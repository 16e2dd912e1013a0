//! The flags for the program that will load the result: `--reflect` and `--c-array`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use spvld::Linked;
use spvld::reflect::Reflection;

use crate::io::c_array;
use crate::io::output::Outputs;
use crate::report::{self, Outcome};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Pipelines")]
pub struct Host {
    /// Write the bindings, blocks, inputs, outputs and open constants as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "dxil")]
    pub reflect: Option<PathBuf>,
    /// Write the module as C source, in an array of this name
    #[arg(long, value_name = "NAME", value_parser = c_array::name, conflicts_with = "dxil")]
    pub c_array: Option<String>,
}

impl Host {
    /// The extension of the files of a split.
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
        c_array::write_module(&c_array::name_of_part(name, part), &linked.to_words(), out)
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
        outputs.add_bytes(path, report::indented_json(&spvld_json::reflection(&all, &files)) + "\n")
    }
}
