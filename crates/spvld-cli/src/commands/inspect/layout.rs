//! A module's reflection, for people.

use std::io;

use spvld::SpecConstant;
use spvld::reflect::{Binding, Count, DataType, EntryPoint, Reflection, Variable};

use super::text::{Page, joined, remarked};

pub fn write(page: &mut Page, reflection: &Reflection) -> io::Result<()> {
    if !reflection.bindings.is_empty() {
        let mut page = page.under("descriptors:")?;
        for binding in &reflection.bindings {
            let mut page = page.under(&descriptor(binding))?;
            binding.variables.iter().try_for_each(|own| variable(&mut page, own))?;
        }
    }
    let blocks = [
        ("push constants", &reflection.push_constants),
        ("shader record", &reflection.shader_records),
    ];
    for (kind, block) in
        blocks.iter().flat_map(|(kind, all)| all.iter().map(move |own| (kind, own)))
    {
        let range = block.range().unwrap_or_default();
        let heading = format!("{kind}: bytes {} to {}", range.start, range.end);
        variable(&mut page.under(&remarked(heading, [stages(&block.stages)]))?, block)?;
    }
    page.section("constants:", &reflection.constants, constant)
}

/// Only if a specialization constant decides it, since the modes say it otherwise.
pub fn workgroup_size(entry: &EntryPoint) -> Vec<String> {
    let size = entry.workgroup_size.iter();
    let open = size.filter(|sides| sides.iter().any(|side| !side.constants.is_empty()));
    open.flatten().map(count).collect()
}

fn count(count: &Count) -> String {
    match &count.constants[..] {
        [] => count.value.to_string(),
        constants => format!("{} (constant {})", count.value, joined(constants)),
    }
}

fn stages(stages: &[spvld::spirv::ExecutionModel]) -> Option<String> {
    (!stages.is_empty()).then(|| joined(stages))
}

fn descriptor(binding: &Binding) -> String {
    let place = binding.binding.map_or("no binding".into(), |number| format!("binding {number}"));
    let count = binding.count.as_ref().map_or("any number of".into(), count);
    let text = format!("set {}, {place}: {count} {}", binding.set, binding.descriptor_type.name());
    remarked(text, [Some(binding.access.name().into()), stages(&binding.stages)])
}

fn variable(page: &mut Page, variable: &Variable) -> io::Result<()> {
    field(page, variable.name.as_deref(), None, &variable.ty)
}

fn field(
    page: &mut Page,
    name: Option<&str>,
    offset: Option<u32>,
    ty: &DataType,
) -> io::Result<()> {
    let stride = match ty {
        DataType::Array { stride, .. } | DataType::Matrix { stride, .. } => *stride,
        _ => None,
    };
    let remarks = [
        offset.map(|offset| format!("offset {offset}")),
        ty.size().map(|size| format!("{size} bytes")),
        stride.map(|stride| format!("stride {stride}")),
        matches!(ty.innermost(), DataType::Matrix { is_row_major: true, .. })
            .then(|| "row-major".into()),
    ];
    let remarks: Vec<String> = remarks.into_iter().flatten().collect();
    let text = format!("{}: {ty}", name.unwrap_or("(unnamed)"));
    let mut page =
        page.under(&remarked(text, [(!remarks.is_empty()).then(|| joined(&remarks))]))?;
    let mut members = ty.innermost().members().iter();
    members
        .try_for_each(|member| field(&mut page, member.name.as_deref(), member.offset, &member.ty))
}

fn constant(constant: &SpecConstant) -> String {
    let SpecConstant { id, name, ty, default, .. } = constant;
    format!("{}: {ty} = {default}  [id {id}]", name.as_deref().unwrap_or("(unnamed)"))
}
