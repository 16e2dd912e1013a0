//! `--json`. Scripts rely on these keys: add to them, and change none.

use std::fmt::Display;

use serde_json::{Value, json};
use spvld::PartKind;
use spvld::inspect::{Blob, Description, EntryPoint, InputKind, Mode, Module, Symbol, Variable};

fn list<T>(items: &[T], value: fn(&T) -> Value) -> Value {
    items.iter().map(value).collect()
}

fn names(items: &[impl Display]) -> Value {
    items.iter().map(ToString::to_string).collect()
}

pub fn input(name: &str, description: &Description) -> Value {
    let kind = match description.kind {
        InputKind::Module => "module",
        InputKind::Archive => "archive",
        InputKind::Library => "library",
        InputKind::Dxil => "dxil",
        _ => "other",
    };
    json!({
        "file": name,
        "kind": kind,
        "modules": list(&description.modules, module),
        "blobs": list(&description.blobs, blob),
    })
}

fn module(module: &Module) -> Value {
    json!({
        "name": module.name,
        "bytes": module.bytes,
        "version": module.version.to_string(),
        "addressing_model": module.addressing_model.to_string(),
        "memory_model": module.memory_model.to_string(),
        "capabilities": names(&module.capabilities),
        "extensions": module.extensions,
        "exports": list(&module.exports, symbol),
        "imports": list(&module.imports, symbol),
        "entry_points": list(&module.entry_points, entry_point),
        "bindings": list(&module.bindings, variable),
        "reflection": spvld_json::reflection(&module.reflection, &[]),
    })
}

fn symbol(symbol: &Symbol) -> Value {
    json!({
        "name": symbol.name,
        "demangled": spvld::demangle(&symbol.name),
        "kind": if symbol.is_function { "function" } else { "variable" },
        "linkage": symbol.linkage.to_string(),
        "signature": symbol.signature,
        "stages": symbol.stages.as_deref().map(names),
    })
}

fn entry_point(entry: &EntryPoint) -> Value {
    let mode = |mode: &Mode| json!({"mode": mode.mode.to_string(), "operands": mode.operands});
    json!({
        "name": entry.name,
        "model": entry.model.to_string(),
        "signature": entry.signature,
        "exported_as": entry.exported_as,
        "modes": list(&entry.modes, mode),
        "interface": list(&entry.interface, variable),
    })
}

fn variable(variable: &Variable) -> Value {
    json!({
        "name": variable.name,
        "storage_class": variable.storage_class.to_string(),
        "type": variable.data_type,
        "built_in": variable.built_in.map(|built_in| built_in.to_string()),
        "location": variable.location,
        "set": variable.set,
        "binding": variable.binding,
    })
}

fn blob(blob: &Blob) -> Value {
    json!({
        "name": blob.name,
        "kind": if blob.kind == PartKind::Dxil { "dxil" } else { "spirv" },
        "target": blob.target,
        "bytes": blob.bytes,
        "exports": list(&blob.exports, |export| {
            json!({"name": export.name, "demangled": export.demangled, "stage": export.stage})
        }),
    })
}
