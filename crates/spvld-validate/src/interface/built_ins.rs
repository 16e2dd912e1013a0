//! Built-in variables: their types, their storage, and the stages that may use them.

use spvld_grammar::{
    Op,
    enums::{BuiltIn as B, Capability as C, ExecutionMode as Mode, StorageClass as Class},
};

use super::built_in_table::{Rule, rule};
use crate::{
    error::{Verdict, located},
    module::{
        Module,
        decorations::{Notes, decorations},
        entries::Entry,
        types::*,
    },
    sets::stage,
    signature::describe_set,
    vuid,
    walk::Site,
};

/// A built-in that a variable or a constant is, or has as a member.
#[derive(Clone, Copy)]
struct Found<'a> {
    built_in: B,
    ty: &'a Type,
    notes: &'a Notes,
    is_member: bool,
}

impl Found<'_> {
    /// Runs checks whose errors have this built-in's VUID of some number.
    fn under(self, number: u32, check: impl FnOnce() -> Verdict) -> Verdict {
        check().map_err(|error| error.with_vuid(Some(vuid::built_in(self.built_in, number))))
    }
}

fn data_type<'a>(module: &'a Module<'a>, id: u32) -> &'a Type {
    if module.def(id).is_variable() {
        module.data_type(module.inst_of(id))
    } else {
        module.type_of(id)
    }
}

fn built_ins<'a>(module: &'a Module<'a>, id: u32) -> impl Iterator<Item = Found<'a>> {
    let data = data_type(module, id);
    let block = module.without_arrays(data);
    let block = if module.notes(block.id).on_members & decorations!(BuiltIn) == 0 {
        &Type::NONE
    } else {
        block
    };
    let members = module.decorated_members(block).map(|(ty, notes)| (ty, notes, true));
    let all = [(data, module.notes(id), false)].into_iter().chain(members);
    all.filter_map(|(ty, notes, is_member)| {
        Some(Found { built_in: notes.built_in()?, ty, notes, is_member })
    })
}

/// Whether it is an array in the stages that have several vertices, so that its type depends on its use.
fn is_per_vertex(built_in: B) -> bool {
    matches!(built_in, B::Position | B::PointSize | B::ClipDistance | B::CullDistance)
}

/// Whether a mesh shader has one for each primitive.
fn is_per_primitive(built_in: B) -> bool {
    matches!(
        built_in,
        B::PrimitiveId
            | B::Layer
            | B::ViewportIndex
            | B::CullPrimitiveEXT
            | B::PrimitiveShadingRateKHR
    )
}

pub(super) fn check_declarations(module: &Module<'_>) -> Verdict {
    for &id in module.variables.iter().chain(&module.workgroup_size) {
        for found in built_ins(module, id) {
            let verdict = located(module.def(id).at as usize, || declaration(module, id, found));
            module.options.unless_waived(verdict)?;
        }
    }
    Ok(())
}

fn declaration(module: &Module<'_>, id: u32, found: Found<'_>) -> Verdict {
    let Found { built_in, is_member, .. } = found;
    let (class, data) = (module.type_of(id).storage, module.without_arrays(data_type(module, id)));
    ensure!(built_in != B::VertexId, "built-in" / 4668, "Vulkan does not have {built_in}");
    if matches!(built_in, B::SamplerHeapEXT | B::ResourceHeapEXT) {
        ensure!(
            class == Class::UniformConstant && !is_member,
            "built-in-storage",
            "{built_in} must be a variable in UniformConstant storage"
        );
    }
    ensure!(
        !is_member || module.is_block(data),
        "block-missing",
        "{data} has built-in members, so it must be decorated Block"
    );
    ensure!(
        !found.notes.has(decorations!(Location | Component)),
        "built-in-location" / 4915,
        "a built-in must have no Location or Component"
    );
    let is_level = matches!(built_in, B::TessLevelInner | B::TessLevelOuter);
    ensure!(
        !is_level || found.notes.has(decorations!(Patch)),
        "patch-missing" / 10880,
        "{built_in} must be decorated Patch"
    );
    let Some(rule) = rule(built_in) else { return Ok(()) };
    if !is_per_vertex(built_in) {
        let is_arrayed =
            is_per_primitive(built_in) && module.enables(&[C::MeshShadingEXT, C::MeshShadingNV]);
        found.under(rule.vuids[2], || check_type(module, found, rule, is_arrayed))?;
    }
    found.under(rule.vuids[1], || {
        ensure!(
            built_in == B::WorkgroupSize || stages_in(rule, class) != 0,
            "built-in-storage",
            "{built_in} cannot be in {class} storage"
        );
        Ok(())
    })
}

fn check_type(module: &Module<'_>, found: Found<'_>, rule: Rule, may_be_arrayed: bool) -> Verdict {
    let Found { built_in, ty, is_member, .. } = found;
    let is_arrayed = may_be_arrayed && !is_member && ty.is(ARRAY);
    let expected = || describe_set(rule.traits);
    match rule.count {
        _ if has_type(module, ty, rule)
            || is_arrayed && has_type(module, module.inner(ty), rule) =>
        {
            Ok(())
        }
        None if built_in == B::CullPrimitiveEXT => {
            fail!("cull-primitive-type", "{built_in} must be a Boolean, but is {ty}")
        }
        None => fail!("built-in-type", "{built_in} must be {}, but is {ty}", expected()),
        Some(0) => {
            fail!("built-in-type", "{built_in} must be an array, each element {}", expected())
        }
        Some(count) => {
            fail!("built-in-type", "{built_in} must have {count} parts, each {}", expected())
        }
    }
}

fn has_type(module: &Module<'_>, ty: &Type, rule: Rule) -> bool {
    let Some(count) = rule.count else { return ty.is(rule.traits) };
    let is_matrix = rule.traits & V3 != 0 && count == 4;
    ty.is(if is_matrix { MATRIX } else { ARRAY })
        && module.inner(ty).is(rule.traits)
        && (count == 0 || ty.may_count(count as usize))
}

fn stages_in(rule: Rule, class: Class) -> u32 {
    match class {
        Class::Input => rule.inputs,
        Class::Output => rule.outputs,
        _ => 0,
    }
}

/// Checks that the stages that reach a function may use the built-ins of a global that it names.
pub(crate) fn check_use(site: &Site<'_>, id: u32) -> Verdict {
    let class = site.type_of(id).storage;
    for found in built_ins(site.module, id) {
        let built_in = found.built_in;
        let Some(rule) = rule(built_in) else { continue };
        found.under(rule.vuids[0], || site.only_in(rule.inputs | rule.outputs, 0, built_in))?;
        if stages_in(rule, class) != 0 {
            found.under(rule.vuids[1], || {
                site.only_in(
                    stages_in(rule, class),
                    0,
                    format_args!("{built_in} in {class} storage"),
                )
            })?;
        }
        if is_per_vertex(built_in) {
            let is_arrayed = !site.is_reached_by(stage::VERTEX | stage::FRAGMENT);
            found.under(rule.vuids[2], || check_type(site, found, rule, is_arrayed))?;
        }
        match built_in {
            B::FragDepth if site.is_reached_by(stage::LACKS_DEPTH_REPLACING) => {
                return found.under(4216, || {
                    fail!("missing-mode", "{built_in} needs the mode DepthReplacing")
                });
            }
            B::Layer | B::ViewportIndex
                if site.is_reached_by(stage::VERTEX | stage::EVALUATION) =>
            {
                let own =
                    if built_in == B::Layer { C::ShaderLayer } else { C::ShaderViewportIndex };
                site.needs(
                    &[C::ShaderViewportIndexLayerEXT, own],
                    format_args!("{built_in} before the geometry stage"),
                )?;
            }
            B::PrimitiveId if site.is_reached_by(stage::FRAGMENT) => {
                site.needs(
                    &[C::Geometry, C::Tessellation, C::MeshShadingEXT, C::MeshShadingNV],
                    "PrimitiveId in a fragment shader",
                )?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Checks the built-ins that an entry point lists.
pub(super) fn check_interface(module: &Module<'_>, entry: &Entry) -> Verdict {
    let (mut seen, mut blocks) = (Vec::new(), Vec::new());
    for &id in module.interface(entry) {
        let class = module.type_of(id).storage;
        if !matches!(class, Class::Input | Class::Output) {
            continue;
        }
        for found in built_ins(module, id) {
            if found.is_member
                && blocks.last() != Some(&(id, class))
                && entry.stage & stage::MESH == 0
            {
                ensure!(
                    blocks.iter().all(|&(other, own)| own != class || other == id),
                    "built-in-struct",
                    "an entry point may have only one block of built-ins in {class} storage"
                );
                blocks.push((id, class));
            }
            if module.is_vulkan {
                let key = (found.built_in, class);
                let is_repeated = seen.contains(&key);
                ensure!(
                    !is_repeated,
                    "built-in-repeated" / if class == Class::Input { 9658 } else { 9659 },
                    "an entry point may have {} only once in {class} storage",
                    found.built_in
                );
                seen.push(key);
                if entry.stage == stage::MESH_EXT && class == Class::Output {
                    mesh_output(module, entry, id, found)?;
                }
            }
        }
    }
    Ok(())
}

fn mesh_output(module: &Module<'_>, entry: &Entry, id: u32, found: Found<'_>) -> Verdict {
    let (built_in, member) = (found.built_in, u32::from(found.is_member));
    // The VUIDs for its decoration or its mode, and for its length.
    let (topology, vuids) = match built_in {
        B::PrimitivePointIndicesEXT => (Some(Mode::OutputPoints), [7042, 7046]),
        B::PrimitiveLineIndicesEXT => (Some(Mode::OutputLinesEXT), [7048, 7052]),
        B::PrimitiveTriangleIndicesEXT => (Some(Mode::OutputTrianglesEXT), [7054, 7058]),
        B::CullPrimitiveEXT => (None, [7038, 10589 + member]),
        B::Layer => (None, [7039, 10593 + member]),
        B::PrimitiveId => (None, [7040, 10596 + member]),
        B::PrimitiveShadingRateKHR => (None, [7059, 10599 + member]),
        B::ViewportIndex => (None, [7060, 10602 + member]),
        _ => return Ok(()),
    };
    found.under(vuids[0], || match topology {
        Some(mode) if module.mode(entry.function, mode).is_none() => {
            fail!("missing-mode", "{built_in} needs the mode {mode}")
        }
        None if (found.notes.set | module.notes(id).set) & decorations!(PerPrimitiveEXT) == 0 => {
            fail!("built-in", "{built_in} must be decorated PerPrimitiveEXT")
        }
        _ => Ok(()),
    })?;
    let (array, primitives) = (
        data_type(module, id),
        module.mode(entry.function, Mode::OutputPrimitivesEXT).map_or(0, |mode| mode.word(3)),
    );
    found.under(vuids[1], || {
        ensure!(
            array.op != Op::TypeArray || array.may_count(primitives as usize),
            "mesh-outputs",
            "{built_in} must have an element for each of the {primitives} primitives, but has {}",
            array.count
        );
        Ok(())
    })
}
