//! The variables that an entry point lists, and those that it reaches.

use spvld_grammar::{
    Op, Version,
    enums::{Capability, StorageClass as Class},
};

use super::built_ins;
use crate::{
    error::{Verdict, located},
    module::{Def, IdMap, Module, decorations::decorations, entries::Entry, types::*},
    sets::{classes, stage},
    walk::Uses,
};

/// Each table holds the position of the last entry point that marked an item, so none is cleared.
pub(super) struct Reach<'a> {
    module: &'a Module<'a>,
    uses: &'a Uses,
    listed: IdMap<u32>,
    visited: Vec<u32>,
}

impl<'a> Reach<'a> {
    pub fn new(module: &'a Module<'a>, uses: &'a Uses) -> Self {
        Self {
            module,
            uses,
            listed: module.id_map_for(&module.variables),
            visited: vec![0; module.functions.len()],
        }
    }

    pub fn check(&mut self, entry: &Entry) -> Verdict {
        let (module, mark) = (self.module, entry.at as u32);
        let lists_all = module.version >= Version::V1_4;
        for &id in module.interface(entry) {
            ensure!(
                module.def(id).is(Def::GLOBAL_VARIABLE),
                "interface",
                "%{id} must be a global variable"
            );
            let is_varying = classes!(Input | Output).has(module.type_of(id).storage);
            ensure!(
                lists_all || is_varying,
                "interface",
                "before SPIR-V 1.4, only Input and Output variables may be listed, which %{id} is not"
            );
            let is_new = std::mem::replace(self.listed.get_mut(id), mark) != mark;
            ensure!(is_new || !lists_all, "interface", "%{id} may be listed only once");
            if is_varying {
                located(module.def(id).at as usize, || varying(module, entry, id))?;
            }
        }
        if module.is_shader {
            single_variables(module, entry)?;
            workgroup_blocks(module, entry)?;
            built_ins::check_interface(module, entry)?;
        }
        if self.uses.is_empty() { Ok(()) } else { self.check_reached(entry) }
    }

    fn check_reached(&mut self, entry: &Entry) -> Verdict {
        let (module, mark) = (self.module, entry.at as u32);
        let (mut work, mut push_constants) = (vec![module.def(entry.function).row], None);
        while let Some(row) = work.pop() {
            work.extend(module.callees(row).filter(|&callee| {
                std::mem::replace(&mut self.visited[callee as usize], mark) != mark
            }));
            for &id in self.uses.of(row) {
                let class = module.type_of(id).storage;
                let must_be_listed =
                    module.version >= Version::V1_4 || classes!(Input | Output).has(class);
                ensure!(
                    !must_be_listed || self.listed.get(id) == mark,
                    "interface-unlisted",
                    "the entry point uses %{id}, so it must list it"
                );
                if !module.is_vulkan {
                    continue;
                }
                if class == Class::PushConstant && !module.has(Capability::PushConstantBanksNV) {
                    ensure!(
                        *push_constants.get_or_insert(id) == id,
                        "push-constants" / 6674,
                        "an entry point may use only one block of push constants"
                    );
                }
                if lacks_binding(module, id) {
                    return located(module.def(id).at as usize, || {
                        fail!(
                            "binding-missing" / 6677,
                            "%{id} must have a DescriptorSet and a Binding"
                        )
                    });
                }
            }
        }
        Ok(())
    }
}

/// The decorations and the shape of an input or an output.
fn varying(module: &Module<'_>, entry: &Entry, id: u32) -> Verdict {
    let (notes, is_input) = (module.notes(id), module.type_of(id).storage == Class::Input);
    let data = module.data_type(module.inst_of(id));
    if notes.has(decorations!(PerPrimitiveEXT))
        && entry.stage & (stage::FRAGMENT | stage::MESH_EXT) != 0
    {
        ensure!(
            is_input == (entry.stage == stage::FRAGMENT),
            "decoration-storage",
            "PerPrimitiveEXT is for a mesh shader's outputs, and a fragment shader's inputs"
        );
    }
    ensure!(
        is_input || entry.stage != stage::MESH_EXT || data.is(ARRAY),
        "mesh-outputs",
        "a mesh shader's output must be an array"
    );
    if !module.is_vulkan {
        return Ok(());
    }
    let is_interpolated = notes.has(decorations!(Flat | NoPerspective | Sample | Centroid));
    match (entry.stage, is_input) {
        (stage::VERTEX, true) if is_interpolated => {
            fail!("interpolation" / 6202, "a vertex shader's input is not interpolated")
        }
        (stage::FRAGMENT, false) if is_interpolated => {
            fail!("interpolation" / 6201, "a fragment shader's output is not interpolated")
        }
        (stage::FRAGMENT, true) if !notes.has(decorations!(Flat | PerVertexKHR)) => {
            ensure!(
                !data.is(INT) && !data.is(FLOAT | SCALAR | W64),
                "interpolation" / 4744,
                "a fragment shader's integer or 64-bit input must be Flat"
            );
        }
        _ => {}
    }
    if notes.has(decorations!(PerVertexKHR)) {
        ensure!(
            entry.stage == stage::FRAGMENT,
            "interpolation" / 6777,
            "PerVertexKHR is only for a fragment shader"
        );
        ensure!(
            data.is_array(),
            "interpolation" / 6778,
            "an input that is PerVertexKHR must be an array"
        );
    }
    Ok(())
}

/// The storage classes of which an entry point has one variable.
fn single_variables(module: &Module<'_>, entry: &Entry) -> Verdict {
    let mut seen = Vec::new();
    for &id in module.interface(entry) {
        let class = module.type_of(id).storage;
        let vuid = match class {
            Class::TaskPayloadWorkgroupEXT => 0,
            _ if !module.is_vulkan => continue,
            Class::PushConstant if !module.has(Capability::PushConstantBanksNV) => 6673,
            Class::IncomingRayPayloadKHR => 4700,
            Class::HitAttributeKHR => 4702,
            Class::IncomingCallableDataKHR => 4706,
            _ => continue,
        };
        ensure!(
            !seen.contains(&class),
            "interface" / vuid,
            "an entry point may have only one variable in {class} storage"
        );
        seen.push(class);
    }
    Ok(())
}

fn workgroup_blocks(module: &Module<'_>, entry: &Entry) -> Verdict {
    let (mut variables, mut blocks, mut aliased) = (0, 0, 0);
    for &id in
        module.interface(entry).iter().filter(|&&id| module.type_of(id).storage == Class::Workgroup)
    {
        let variable = module.inst_of(id);
        let is_block = module.notes(module.data_type(variable).id).has(decorations!(Block));
        ensure!(
            is_block || variable.op() == Op::Variable,
            "workgroup-block",
            "the untyped variable %{id} must hold a block"
        );
        if variable.op() == Op::Variable {
            variables += 1;
            blocks += u32::from(is_block);
            aliased += u32::from(module.notes(id).has(decorations!(Aliased)));
        }
    }
    ensure!(
        blocks == 0 || module.enables(&[Capability::WorkgroupMemoryExplicitLayoutKHR]),
        "capability",
        "a block in Workgroup storage needs the capability WorkgroupMemoryExplicitLayoutKHR"
    );
    ensure!(
        blocks == 0 || blocks == variables,
        "workgroup-block",
        "all of an entry point's Workgroup variables must be blocks, or none"
    );
    ensure!(
        blocks <= 1 || aliased == blocks,
        "workgroup-block",
        "several blocks in Workgroup storage must all be Aliased"
    );
    Ok(())
}

fn lacks_binding(module: &Module<'_>, variable: u32) -> bool {
    let notes = module.notes(variable);
    let is_bound = notes.has(decorations!(DescriptorSet)) && notes.has(decorations!(Binding))
        || notes.has(decorations!(BuiltIn));
    !is_bound
        && classes!(UniformConstant | Uniform | StorageBuffer).has(module.type_of(variable).storage)
}

/// Vulkan asks for a binding even where no entry point uses the resource.
pub(super) fn check_unused(module: &Module<'_>) -> Verdict {
    let options = module.options;
    let is_finished = !options.before_hlsl_legalization && !options.before_linking;
    match module.variables.iter().find(|&&id| is_finished && lacks_binding(module, id)) {
        Some(&id) => located(module.def(id).at as usize, || {
            fail!("unused-unbound" / 6677, "%{id} must have a DescriptorSet and a Binding")
        }),
        None => Ok(()),
    }
}
