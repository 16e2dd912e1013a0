//! The description for people.

use std::fmt::Display;
use std::io::{self, Write};

use spvld::inspect::{
    Blob, BlobExport, Description, EntryPoint, InputKind, Mode, Module, Symbol, Variable,
};
use spvld::spirv::LinkageType;
use spvld::{PartKind, Printable, reflect};

/// Indented lines. Every line goes through here, so none can hold a control character.
pub struct Page<'a> {
    out: &'a mut dyn Write,
    depth: usize,
}

impl Page<'_> {
    pub fn line(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{:1$}{2}", "", 2 * self.depth, Printable(text))
    }

    pub fn under(&mut self, heading: &str) -> io::Result<Page<'_>> {
        self.line(heading)?;
        Ok(Page { out: self.out, depth: self.depth + 1 })
    }

    /// A heading and a line for each item, or nothing if there are none.
    pub fn section<T>(
        &mut self,
        heading: &str,
        items: &[T],
        text: fn(&T) -> String,
    ) -> io::Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        let mut page = self.under(heading)?;
        items.iter().try_for_each(|item| page.line(&text(item)))
    }

    /// As [`section`](Self::section), on one line.
    fn row(&mut self, heading: &str, items: &[impl Display]) -> io::Result<()> {
        if items.is_empty() { Ok(()) } else { self.line(&format!("{heading} {}", joined(items))) }
    }
}

pub fn joined(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

pub fn input(out: &mut dyn Write, name: &str, description: &Description) -> io::Result<()> {
    let mut page = Page { out, depth: 0 };
    let mut page = match description.kind {
        InputKind::Archive => page.under(&format!("{name}: archive"))?,
        InputKind::Library => page.under(&format!("{name}: library"))?,
        _ => page,
    };
    description.modules.iter().try_for_each(|each| module(&mut page, each))?;
    for blob in &description.blobs {
        page.under(&blob_heading(blob))?.section("exports:", &blob.exports, blob_export)?;
    }
    Ok(())
}

fn module(page: &mut Page, module: &Module) -> io::Result<()> {
    let Module { name, version, addressing_model, memory_model, bytes, .. } = module;
    let models = format!("{addressing_model} {memory_model}");
    let mut page = page.under(&format!("{name}: SPIR-V {version}, {models}, {bytes} bytes"))?;
    page.row("capabilities:", &module.capabilities)?;
    page.row("extensions:", &module.extensions)?;
    for (entry, reflected) in module.entry_points.iter().zip(&module.reflection.entry_points) {
        entry_point(&mut page, entry, reflected)?;
    }
    page.section("exports:", &module.exports, symbol)?;
    page.section("imports:", &module.imports, symbol)?;
    page.section("bindings:", &module.bindings, variable)?;
    super::layout::write(&mut page, &module.reflection)
}

fn entry_point(
    page: &mut Page,
    entry: &EntryPoint,
    reflected: &reflect::EntryPoint,
) -> io::Result<()> {
    let EntryPoint { name, model, signature, .. } = entry;
    let mut page = page.under(&format!("entry point {name}: {model}, {signature}"))?;
    page.row("exported as:", entry.exported_as.as_slice())?;
    page.row("modes:", &entry.modes.iter().map(mode).collect::<Vec<_>>())?;
    page.row("workgroup size:", &super::layout::workgroup_size(reflected))?;
    page.section("interface:", &entry.interface, variable)
}

fn mode(mode: &Mode) -> String {
    let operand = |value: &Option<u64>| value.map_or(" ?".into(), |value| format!(" {value}"));
    mode.mode.to_string() + &mode.operands.iter().map(operand).collect::<String>()
}

/// `text`, and after it each remark that there is.
pub fn remarked(text: String, remarks: impl IntoIterator<Item = Option<String>>) -> String {
    remarks.into_iter().flatten().fold(text, |text, remark| format!("{text}  [{remark}]"))
}

fn symbol(symbol: &Symbol) -> String {
    let demangled = spvld::demangle(&symbol.name);
    let is_import = symbol.linkage == LinkageType::Import;
    let is_plain = is_import || symbol.linkage == LinkageType::Export;
    let stages = match symbol.stages.as_deref() {
        Some([]) => Some("no stage".into()),
        Some(stages) => Some(joined(stages)),
        None => (symbol.is_function && !is_import).then(|| "any stage".into()),
    };
    let linkage = (!is_plain).then(|| symbol.linkage.to_string());
    let mangled = (demangled != symbol.name).then(|| symbol.name.clone());
    remarked(format!("{demangled}: {}", symbol.signature), [stages, linkage, mangled])
}

fn variable(variable: &Variable) -> String {
    let Variable { name, storage_class, data_type, set, .. } = variable;
    let text = format!("{}: {storage_class} {data_type}", name.as_deref().unwrap_or("(unnamed)"));
    let remarks = [
        variable.built_in.map(|built_in| format!("built-in {built_in}")),
        variable.location.map(|location| format!("location {location}")),
        variable.binding.map(|binding| format!("set {}, binding {binding}", set.unwrap_or(0))),
    ];
    remarked(text, remarks)
}

pub fn blob_heading(blob: &Blob) -> String {
    let kind = if blob.kind == PartKind::Dxil { "DXIL" } else { "precompiled SPIR-V" };
    format!("{}: {kind} for {}, {} bytes", blob.name, blob.target, blob.bytes)
}

fn blob_export(export: &BlobExport) -> String {
    let mangled = (export.demangled != export.name).then(|| export.name.clone());
    remarked(export.demangled.clone(), [export.stage.clone(), mangled])
}
