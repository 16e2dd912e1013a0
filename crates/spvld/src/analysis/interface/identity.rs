//! Whether two variables on one binding are one resource. SPIR-V does not say, so their names and
//! types must. Merging, `--pipeline`, `--assign-bindings` and reflection all ask here.
//!
//! The first row that fits gives the answer:
//!
//! | The two variables | Answer |
//! |---|---|
//! | Arrays of one descriptor type, under any views: a bindless heap | One |
//! | A texture and a sampler | One |
//! | HLSL registers of different classes, as `t0` and `u0` | Two |
//! | Views that one module declares together | One |
//! | No descriptor can serve both | Two |
//! | No name in common | Two |
//! | A used member has moved | A contradiction, or two if the compiler made up the name |
//! | Used members take the same bytes under other names or types | Two |
//! | Anything else | One |

use foldhash::HashSet;

use super::{
    agreement::{self, Field},
    data::DataType,
    declarations::Declarations,
    moved,
    resources::{DescriptorType, Resource, ResourceUse},
};
use crate::{diagnostic::Fatal, graph::UnitId, quirks};

/// A variable in its module, and what the code does with it.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub unit: UnitId,
    pub resource: &'a Resource,
    pub usage: &'a ResourceUse,
}

pub(crate) enum Verdict {
    One,
    Two(Evidence),
    /// One resource with two layouts, and a sentence for each member that has moved.
    Contradiction(Vec<String>),
}

/// What tells two resources apart.
pub(crate) enum Evidence {
    /// No descriptor serves both.
    Descriptors,
    Registers,
    /// The bytes that both use, as each sees them: "`gain`, which is f32 at offset 0".
    Members([String; 2]),
    /// Nothing but their names, or those of some members. The types would fit.
    Names,
}

impl Verdict {
    pub fn is_one(&self) -> bool {
        matches!(self, Self::One)
    }
}

/// `declarations` is only read where the variables themselves look like two.
pub(crate) fn compare(pair: [Side<'_>; 2], declarations: &mut Declarations<'_>) -> Fatal<Verdict> {
    let [a, b] = pair.map(|side| side.resource);
    if pair[0].unit == pair[1].unit && a.descriptor.is_some() {
        return Ok(within_module(a, b));
    }
    let verdict = between_modules(pair);
    if !matches!(verdict, Verdict::Two(_)) {
        return Ok(verdict);
    }
    for [home, guest] in [pair, [pair[1], pair[0]]] {
        let is_view_of_guest = |view: &Resource| {
            let view_side = Side { resource: view, ..guest };
            view.declared.descriptor() == home.resource.declared.descriptor()
                && within_module(home.resource, view).is_one()
                && are_namesakes(view, guest.resource)
                && between_modules([view_side, guest]).is_one()
        };
        if declarations.of(home.unit)?.resources.iter().any(is_view_of_guest) {
            return Ok(Verdict::One);
        }
    }
    Ok(verdict)
}

/// For two variables that one compiler has put on one binding. It may have done so by default, as DXC
/// does with `b0`, `t0` and `u0`.
pub(crate) fn within_module(a: &Resource, b: &Resource) -> Verdict {
    // A heap of mutable descriptors has views of every type.
    let are_unbounded = a.count().is_none() && b.count().is_none();
    match a.descriptor.zip(b.descriptor).and_then(|(a, b)| a.join(b)) {
        _ if are_unbounded || are_one_heap(a, b) => Verdict::One,
        None => Verdict::Two(Evidence::Descriptors),
        Some(_) if are_in_different_registers(a, b) => Verdict::Two(Evidence::Registers),
        Some(_) => Verdict::One,
    }
}

fn between_modules(pair: [Side<'_>; 2]) -> Verdict {
    let [a, b] = pair.map(|side| side.resource);
    if are_one_heap(a, b) && !are_namesakes(a, b) || are_halves(a, b) {
        return Verdict::One;
    }
    if a.descriptor.is_some() && !agreement::fit_one_descriptor(a, b) && !are_one_heap(a, b) {
        return Verdict::Two(Evidence::Descriptors);
    }
    let names = share_a_name(a, b);
    if names != Some(true) && are_in_different_registers(a, b) {
        return Verdict::Two(Evidence::Registers);
    }
    let is_made_up = [a, b].iter().any(|own| is_default_block(own));
    let is_used = |[ours, theirs]: [u32; 2]| {
        pair[0].usage.has_member(ours) || pair[1].usage.has_member(theirs)
    };
    let moved = moved::members([a, b].map(|own| own.ty.innermost()), is_used);
    // `--assign-bindings` can part two default blocks, but an entry point has only one of push constants.
    if !moved.is_empty() && (names != Some(false) && !is_made_up || a.descriptor.is_none()) {
        return Verdict::Contradiction(moved);
    }
    let fields = pair.map(|side| agreement::fields(side.resource, side.usage));
    let blocks = [&fields[0][..], &fields[1][..]];
    let members = |found: [&Field<'_>; 2]| Verdict::Two(Evidence::Members(found.map(field_text)));
    // Shaders view one storage buffer as different types on purpose.
    if a.descriptor == Some(DescriptorType::StorageBuffer) {
        return match names {
            Some(false) => Verdict::Two(Evidence::Names),
            None if agreement::contradiction(blocks).is_some() => Verdict::Two(Evidence::Names),
            _ => Verdict::One,
        };
    }
    if let Some(found) = agreement::contradiction(blocks) {
        return members(found);
    }
    // Nobody pads a default block, so there even an unused member means something else.
    let are_rivals = |[ours, theirs]: [&Field<'_>; 2]| {
        let is_used = ours.is_used && theirs.is_used
            || is_made_up && a.descriptor.is_some() && (ours.is_used || theirs.is_used);
        is_used
            && ours.name.zip(theirs.name).is_some_and(|(a, b)| !quirks::own::are_same_name(a, b))
    };
    match agreement::overlap(blocks, are_rivals) {
        Some(found) if is_made_up || names == Some(true) && !share_a_member(a, b) => members(found),
        Some(_) => Verdict::Two(Evidence::Names),
        None if names == Some(false) && !is_made_up || !moved.is_empty() => {
            Verdict::Two(Evidence::Names)
        }
        None => Verdict::One,
    }
}

fn field_text(field: &Field<'_>) -> String {
    let (path, ty, offset) = (&field.path, field.ty.spelled_out(), field.bytes.start);
    format!("`{path}`, which is {ty} at offset {offset}")
}

/// Two arrays of different fixed lengths are no views of each other.
fn are_one_heap(a: &Resource, b: &Resource) -> bool {
    [a, b].iter().all(|own| matches!(own.ty, DataType::Array { .. }))
        && a.descriptor.zip(b.descriptor).is_some_and(|(a, b)| a.join(b).is_some())
        && a.count().zip(b.count()).is_none_or(|(a, b)| a.may_equal(&b))
}

/// Whether they are a texture and a sampler, which one combined descriptor serves.
pub(crate) fn are_halves(a: &Resource, b: &Resource) -> bool {
    use DescriptorType::{SampledImage, Sampler};
    matches!(
        a.descriptor.zip(b.descriptor),
        Some((SampledImage, Sampler) | (Sampler, SampledImage))
    )
}

/// Every other pair of register classes differs in its descriptors too.
fn are_in_different_registers(a: &Resource, b: &Resource) -> bool {
    let is_structured = |own: &Resource| {
        own.descriptor == Some(DescriptorType::StorageBuffer)
            && own.ty.struct_name().is_some_and(quirks::hlsl::is_made_up_block_name)
    };
    is_structured(a) && is_structured(b) && a.allowed.writes != b.allowed.writes
}

/// Whether it gathers a module's loose uniforms or push constants, so that its name says nothing.
fn is_default_block(resource: &Resource) -> bool {
    resource.descriptor.is_none() || resource.label().is_some_and(quirks::hlsl::is_default_block)
}

/// The variable's name. A header in HLSL declares a combined sampler as two halves, and both go by its name.
pub(crate) fn own_name(resource: &Resource) -> Option<&str> {
    let name = resource.label()?;
    let is_sampler = resource.descriptor == Some(DescriptorType::Sampler);
    let stem = name.strip_suffix(quirks::own::SAMPLER_SUFFIX).filter(|_| is_sampler);
    Some(quirks::own::plain_name(stem.unwrap_or(name)))
}

/// All that its source calls it by: the variable and the block.
fn names(resource: &Resource) -> [Option<&str>; 2] {
    let block = resource.ty.struct_name().filter(|own| !quirks::hlsl::is_made_up_block_name(own));
    [resource.name.as_ref().and(own_name(resource)), block.map(quirks::own::plain_name)]
}

/// `None` if either has no names, or only one that its compiler made up.
fn share_a_name(a: &Resource, b: &Resource) -> Option<bool> {
    if is_default_block(a) || is_default_block(b) {
        return None;
    }
    let [ours, theirs] = [a, b].map(names);
    let is_shared = ours.iter().flatten().any(|&own| theirs.contains(&Some(own)))
        || [(a, theirs), (b, ours)]
            .iter()
            .any(|(own, others)| only_global_member(own).is_some_and(|own| others[0] == Some(own)))
        || has_global_members(a) && has_global_members(b) && share_a_member(a, b);
    (ours != [None; 2] && theirs != [None; 2]).then_some(is_shared)
}

/// Whether the source names the members of its block as it would variables.
fn has_global_members(resource: &Resource) -> bool {
    match resource.name.as_deref().zip(resource.ty.struct_name()) {
        Some((variable, block)) => quirks::hlsl::is_cbuffer(variable, block),
        None => resource.name.is_none(),
    }
}

/// GLSL's `buffer Weights { float weights[]; };` is what HLSL calls `StructuredBuffer<float> weights`.
fn only_global_member(resource: &Resource) -> Option<&str> {
    match resource.ty.innermost().members() {
        [only] if has_global_members(resource) => only.name.as_deref().map(quirks::own::plain_name),
        _ => None,
    }
}

fn share_a_member(a: &Resource, b: &Resource) -> bool {
    fn member_names(resource: &Resource) -> impl Iterator<Item = &str> {
        let all = resource.ty.innermost().members().iter();
        all.filter_map(|own| own.name.as_deref().map(quirks::own::plain_name))
    }
    let ours: HashSet<&str> = member_names(a).collect();
    member_names(b).any(|name| ours.contains(name))
}

/// Whether two variables go by one name. That is all that can join two on different bindings.
pub(crate) fn are_namesakes(a: &Resource, b: &Resource) -> bool {
    match [a, b].map(names) {
        [[Some(ours), _], [Some(theirs), _]] => ours == theirs,
        [ours, theirs] => ours.iter().flatten().any(|&own| theirs.contains(&Some(own))),
    }
}
