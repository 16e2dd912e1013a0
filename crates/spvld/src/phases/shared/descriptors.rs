//! Different resources that two modules put on one binding.

use foldhash::HashMap;
use spvld_grammar::{
    Op,
    enums::{Decoration, ImageFormat},
    view,
};

use super::{
    about_both,
    claims::{Claim, Seat, claims},
    stale_blocks, unite,
};
use crate::{
    Diagnostic, Warning,
    analysis::{
        calls,
        interface::{Declared, ResourceKind, block},
    },
    diagnostic::{Fatal, Log},
    graph::{Graph, Instruction, NodeId, Type},
    job::{Job, program::Program},
    quirks,
};

/// A module may alias one binding on purpose, so a variable need fit only one of the others there.
/// It is compared with this many.
const MOST_ALIASES: usize = 64;
/// How many structs and arrays of two blocks are compared.
const MOST_COMPARED: usize = 256;

/// Warns of two declarations that one entry point uses, and that cannot mean the same thing.
pub(super) fn warn_of_clashes(
    graph: &mut Graph,
    variables: &[NodeId],
    program: &Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let mut holders: HashMap<Claim, Vec<NodeId>> = HashMap::default();
    let mut users = None;
    for &variable in variables {
        let is_resource = Declared::of(graph, variable).resource(graph).is_some();
        let Some(&claim) = claims(graph, variable, job).first().filter(|_| is_resource) else {
            continue;
        };
        let holders = holders.entry(claim).or_default();
        let mut others: Vec<NodeId> = holders
            .iter()
            .copied()
            .filter(|&one| graph.unit(one) != graph.unit(variable))
            .collect();
        if holders.len() < MOST_ALIASES {
            holders.push(variable);
        }
        if others.iter().all(|&other| misfit(graph, [other, variable], claim.seat).is_none()) {
            continue;
        }
        let users = match &mut users {
            Some(users) => users,
            None => users.insert(calls::entries_using(graph, program, variables)?),
        };
        others.retain(|other| calls::meet(&users[other], &users[&variable]));
        let warnings: Option<Vec<Diagnostic>> =
            others.iter().map(|&other| misfit(graph, [other, variable], claim.seat)).collect();
        if let Some(warning) = warnings.into_iter().flatten().next() {
            log.report(about_both(warning, graph, job, [others[0], variable]));
        }
    }
    Ok(())
}

fn misfit(graph: &mut Graph, pair: [NodeId; 2], seat: Seat) -> Option<Diagnostic> {
    if let Some(warning) = stale_blocks::warning(graph, pair) {
        return Some(warning);
    }
    let Seat::Binding { set, binding, .. } = seat else { return None };
    let is_same = !are_named_apart(graph, pair[0], pair[1])
        && (differ_only_in_depth(graph, pair)
            || differ_only_in_unused_members(graph, pair)
            || unite::plan(graph, pair[0], pair[1], seat).is_some());
    let is_half = is_half_of(graph, pair[0], pair[1]) || is_half_of(graph, pair[1], pair[0]);
    (!is_same && !is_half).then(|| clash(graph, pair, set, binding))
}

fn clash(graph: &Graph, pair: [NodeId; 2], set: u32, binding: u32) -> Diagnostic {
    let [a, b] = pair.map(|node| graph.quoted_label(node));
    let (what, help) = if a == b && graph.label(pair[0]).is_some() {
        (format!("{a} has two types or layouts"), "declare it alike in both, as from one header")
    } else {
        let help = "give them explicit bindings; a compiler numbers each module's from 0";
        (format!("{a} and {b} are different resources"), help)
    };
    let message = format!("{what} on set {set}, binding {binding}");
    Diagnostic::warn(Warning::BindingClash, message).with_help(help)
}

/// The two variables then stay, and name one descriptor.
fn differ_only_in_depth(graph: &Graph, variables: [NodeId; 2]) -> bool {
    let [a, b] = variables.map(|variable| Declared::of(graph, variable));
    graph.op(a.block(graph)) == graph.op(b.block(graph))
        && descriptor_count(graph, a) == descriptor_count(graph, b)
        && image(graph, a).is_some_and(|own| Some(own) == image(graph, b))
}

/// HLSL declares an array of combined samplers as its two halves, which Vulkan allows.
fn is_half_of(graph: &Graph, half: NodeId, combined: NodeId) -> bool {
    let Some((name, other)) = graph.name(half).zip(graph.name(combined)) else { return false };
    let [half, combined] = [half, combined].map(|variable| Declared::of(graph, variable));
    let stem = match graph.op(half.block(graph)) {
        Op::TypeSampler => name.strip_suffix(quirks::own::SAMPLER_SUFFIX),
        Op::TypeImage if image(graph, half) == image(graph, combined) => Some(&*name),
        _ => None,
    };
    graph.op(combined.block(graph)) == Op::TypeSampledImage
        && descriptor_count(graph, half) == descriptor_count(graph, combined)
        && stem.is_some_and(|stem| quirks::own::are_same_name(stem, &other))
}

fn descriptor_count(graph: &Graph, variable: Declared) -> (bool, Option<u64>) {
    (variable.data != variable.block(graph), graph.array_length(variable.data))
}

/// The variable's image type, without the operands that compilers fill in as they like.
fn image(graph: &Graph, variable: Declared) -> Option<Instruction> {
    let element = variable.block(graph);
    let inner = if let Type::SampledImage { image } = graph.ty(element) { image } else { element };
    let has_open_format = quirks::hlsl::makes_up_format(view::TypeImage::of(graph.first(inner))?);
    let mut image = graph.canonical(graph.first(inner));
    image.set(quirks::hlsl::OPEN_IMAGE_OPERAND, 0_u32);
    if has_open_format {
        image.set(view::TypeImage::format, ImageFormat::Unknown);
    }
    Some(image)
}

/// `glslang -Os` removes the members that a shader does not use. Those two variables stay as well.
fn differ_only_in_unused_members(graph: &Graph, variables: [NodeId; 2]) -> bool {
    let [a, b] = variables.map(|variable| Declared::of(graph, variable));
    let is_part = |part: Declared, whole: Declared| {
        is_part_of(graph, part.data, whole.data, &mut { MOST_COMPARED })
    };
    a.resource(graph) == b.resource(graph) && (is_part(a, b) || is_part(b, a))
}

/// Whether each member of `part`, however deep, is one of `whole` at the same offset.
fn is_part_of(graph: &Graph, part: NodeId, whole: NodeId, steps_left: &mut usize) -> bool {
    if part == whole || *steps_left == 0 {
        return part == whole;
    }
    *steps_left -= 1;
    if let Some((own, other)) = graph.array_element(part).zip(graph.array_element(whole)) {
        let shape =
            |ty| (graph.array_length(ty), graph.decoration_value(ty, Decoration::ArrayStride));
        return shape(part) == shape(whole) && is_part_of(graph, own, other, steps_left);
    }
    let Some((own, others)) = block::members(graph, part).zip(block::members(graph, whole)) else {
        return false;
    };
    let layout = |member: &block::Member| {
        let stride = member.decoration(Decoration::MatrixStride).and_then(|note| note.value());
        (stride, member.decoration(Decoration::RowMajor).is_some())
    };
    let others: HashMap<u32, &block::Member> =
        others.iter().filter_map(|member| Some((member.offset()?, member))).collect();
    own.iter().all(|member| {
        member.offset().and_then(|offset| others.get(&offset)).is_some_and(|other| {
            layout(member) == layout(other) && is_part_of(graph, member.ty, other.ty, steps_left)
        })
    })
}

/// Two resources of one type can be told apart only by name: that of the variable or of its block.
fn are_named_apart(graph: &Graph, a: NodeId, b: NodeId) -> bool {
    let block = |node| {
        graph
            .name(graph.declared_block(node))
            .filter(|name| !quirks::hlsl::is_made_up_block_name(name))
    };
    let pairs = [graph.name(a).zip(graph.name(b)), block(a).zip(block(b))];
    pairs.iter().flatten().count() > 0
        && pairs.iter().flatten().all(|(a, b)| !quirks::own::are_same_name(a, b))
}

/// The two are one buffer's or image's memory, which a driver may otherwise assume that they are not.
pub(super) fn mark_aliased(graph: &mut Graph, variables: [NodeId; 2]) {
    let is_writable = |&variable: &NodeId| {
        let resource = Declared::of(graph, variable).resource(graph);
        matches!(resource, Some(ResourceKind::StorageBuffer | ResourceKind::StorageImage))
    };
    if variables.iter().all(is_writable) {
        for variable in variables {
            graph.edit(variable, |draft| {
                draft.notes.retain(|note| {
                    !note.is_decoration(Decoration::Restrict)
                        && !note.is_decoration(Decoration::Aliased)
                });
                draft.notes.push(Instruction::decorate(Decoration::Aliased));
            });
        }
    }
}
