//! The JSON of `--reflect`, which `inspect --json` and the Python module have too. Scripts rely on
//! these keys: add to them, and change none.
//!
//! This crate is internal to spvld, and any release may change it.

use std::fmt::Display;

use serde_json::{Value, json};
use spvld::SpecConstant;
use spvld::reflect::{
    Argument, Binding, Count, DataType, EntryPoint, Member, Reflection, Variable, Varying,
};
use spvld::spirv::ExecutionModel;

fn list<T>(items: &[T], value: impl Fn(&T) -> Value) -> Value {
    items.iter().map(value).collect()
}

fn names(items: &[impl Display]) -> Value {
    list(items, |item| item.to_string().into())
}

/// Both are objects.
fn joined(mut object: Value, more: Value) -> Value {
    if let (Value::Object(all), Value::Object(more)) = (&mut object, more) {
        all.extend(more);
    }
    object
}

/// `files` has the name of each entry point's module, if there are such files.
pub fn reflection(reflection: &Reflection, files: &[String]) -> Value {
    let entries = reflection.entry_points.iter().enumerate();
    json!({
        "version": reflection.version.to_string(),
        "capabilities": names(&reflection.capabilities),
        "extensions": reflection.extensions,
        "entry_points": entries.map(|(at, entry)| entry_point(entry, files.get(at))).collect::<Value>(),
        "bindings": list(&reflection.bindings, binding),
        "push_constants": list(&reflection.push_constants, block),
        "shader_records": list(&reflection.shader_records, block),
        "constants": list(&reflection.constants, constant),
    })
}

fn entry_point(entry: &EntryPoint, file: Option<&String>) -> Value {
    let size = entry.workgroup_size.as_ref();
    let input = |input: &Varying| {
        let format = input.format().filter(|_| entry.model == ExecutionModel::Vertex);
        joined(varying(input), json!({"format": format.map(|format| format.name)}))
    };
    json!({
        "name": entry.name,
        "stage": entry.model.to_string(),
        "file": file,
        "workgroup_size": size.map(|sides| list(sides, |side| side.value.into())),
        "workgroup_size_constants": size.map(|sides| list(sides, |side| json!(side.constants))),
        "inputs": list(&entry.inputs, input),
        "outputs": list(&entry.outputs, |output| joined(varying(output), json!({"index": output.index}))),
        "arguments": list(&entry.arguments, argument),
    })
}

fn argument(argument: &Argument) -> Value {
    json!({
        "name": argument.name,
        "kind": argument.kind.name(),
        "type": data_type(&argument.ty),
        "size": argument.size,
        "declared_access": argument.declared_access.name(),
    })
}

fn varying(varying: &Varying) -> Value {
    json!({
        "name": varying.name,
        "semantic": varying.semantic,
        "location": varying.location,
        "locations": varying.locations,
        "component": varying.component,
        "used": varying.is_used,
        "type": data_type(&varying.ty),
    })
}

/// The keys `KEY` and `KEY_constants`.
fn count(key: &str, count: Option<&Count>) -> Value {
    let constants = count.map_or(&[][..], |count| &count.constants);
    json!({key: count.map(|count| count.value), format!("{key}_constants"): constants})
}

fn binding(binding: &Binding) -> Value {
    let object = json!({
        "name": binding.variables.iter().find_map(|variable| variable.name.as_ref()),
        "set": binding.set,
        "binding": binding.binding,
        "descriptor_type": binding.descriptor_type.name(),
        "access": binding.access.name(),
        "stages": names(&binding.stages),
        "variables": list(&binding.variables, variable),
    });
    joined(object, count("count", binding.count.as_ref()))
}

fn variable(variable: &Variable) -> Value {
    json!({
        "name": variable.name,
        "type": data_type(&variable.ty),
        "access": variable.access.name(),
        "declared_access": variable.declared_access.name(),
        "input_attachment_index": variable.input_attachment_index,
        "stages": names(&variable.stages),
        "entry_points": variable.entry_points,
    })
}

fn block(block: &Variable) -> Value {
    let range = block.range().unwrap_or_default();
    json!({
        "name": block.name,
        "offset": range.start,
        "size": range.end.saturating_sub(range.start),
        "type": data_type(&block.ty),
        "stages": names(&block.stages),
        "entry_points": block.entry_points,
    })
}

/// One of a reflection's `constants`.
pub fn constant(constant: &SpecConstant) -> Value {
    json!({
        "id": constant.id,
        "name": constant.name,
        "type": constant.ty.to_string(),
        "default": constant.default,
    })
}

fn data_type(ty: &DataType) -> Value {
    let own = match ty {
        DataType::Scalar(scalar) => json!({"kind": "scalar", "scalar": scalar.to_string()}),
        DataType::Vector { scalar, components, .. } => {
            json!({"kind": "vector", "scalar": scalar.to_string(), "components": components})
        }
        DataType::Matrix { scalar, columns, rows, stride, is_row_major, .. } => json!({
            "kind": "matrix",
            "scalar": scalar.to_string(),
            "columns": columns,
            "rows": rows,
            "stride": stride,
            "row_major": is_row_major,
        }),
        DataType::Array { element, length, stride, .. } => joined(
            json!({"kind": "array", "element": data_type(element), "stride": stride}),
            count("length", length.as_ref()),
        ),
        DataType::Struct { members, .. } => {
            json!({"kind": "struct", "members": list(members, member)})
        }
        DataType::Pointer { pointee, .. } => {
            json!({"kind": "pointer", "pointee": pointee.as_deref().map(data_type)})
        }
        DataType::Image { scalar, dim, is_arrayed, is_multisampled, format, .. } => json!({
            "kind": "image",
            "scalar": scalar.map(|scalar| scalar.to_string()),
            "dim": dim.to_string(),
            "arrayed": is_arrayed,
            "multisampled": is_multisampled,
            "format": format.to_string(),
        }),
        _ => json!({"kind": "other"}),
    };
    joined(own, json!({"name": ty.to_string(), "size": ty.size()}))
}

fn member(member: &Member) -> Value {
    json!({"name": member.name, "offset": member.offset, "type": data_type(&member.ty)})
}
