//! The places that a variable takes in a pipeline, of which an entry point has each only once.

use spvld_grammar::enums::{BuiltIn, Decoration, StorageClass};

use crate::graph::{Graph, NodeId};

const PER_VERTEX: [BuiltIn; 4] =
    [BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance, BuiltIn::CullDistance];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    BuiltIn(BuiltIn),
    /// A stage has one `gl_PerVertex` on each side, whichever members it has.
    PerVertex,
    Binding {
        set: u32,
        binding: u32,
    },
    Location {
        location: u32,
        component: u32,
        index: u32,
        is_patch: bool,
    },
    /// The storage class has room for one variable.
    Only,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Claim {
    /// `None` for a descriptor, whose binding is one place whatever its class.
    class: Option<StorageClass>,
    pub slot: Slot,
}

impl Claim {
    /// Completes "uses two ...".
    pub fn rivals_text(self) -> String {
        let class = self.class.unwrap_or(StorageClass::Uniform);
        match self.slot {
            Slot::BuiltIn(built_in) => format!("variables for the built-in {built_in}"),
            Slot::PerVertex => format!("{class} blocks of per-vertex built-ins"),
            Slot::Binding { set, binding } => format!("resources on set {set}, binding {binding}"),
            Slot::Location { location, .. } => format!("{class} variables at location {location}"),
            Slot::Only if class == StorageClass::PushConstant => {
                "push-constant blocks (PushConstant)".into()
            }
            Slot::Only => format!("{class} variables"),
        }
    }
}

pub(super) fn binding(graph: &Graph, variable: NodeId) -> Option<(u32, u32)> {
    let binding = graph.decoration_value(variable, Decoration::Binding)?;
    Some((graph.decoration_value(variable, Decoration::DescriptorSet).unwrap_or(0), binding))
}

pub(super) fn claims(graph: &Graph, variable: NodeId) -> Vec<Claim> {
    let class = graph.storage_class(variable);
    let claim = |slot| Claim { class: Some(class), slot };
    let value = |decoration| graph.decoration_value(variable, decoration);
    if let Some((set, binding)) = binding(graph, variable) {
        return vec![Claim { class: None, slot: Slot::Binding { set, binding } }];
    }
    if let Some(built_in) = graph.built_in(variable) {
        return vec![claim(Slot::BuiltIn(built_in))];
    }
    match class {
        // With banks, an entry point may have several.
        StorageClass::PushConstant if value(Decoration::BankNV).is_some() => Vec::new(),
        StorageClass::PushConstant
        | StorageClass::IncomingRayPayloadKHR
        | StorageClass::HitAttributeKHR
        | StorageClass::IncomingCallableDataKHR
        | StorageClass::ShaderRecordBufferKHR
        | StorageClass::TaskPayloadWorkgroupEXT => vec![claim(Slot::Only)],
        StorageClass::Input | StorageClass::Output => {
            let block = graph.element_type(graph.data_type(variable));
            let members = |wanted| {
                let notes = graph.notes(block).filter(move |note| {
                    note.decorates_member() && note.decoration() == Some(wanted)
                });
                notes.map(|note| note.word(4))
            };
            let location =
                value(Decoration::Location).or_else(|| members(Decoration::Location).min());
            let location = location.map(|location| Slot::Location {
                location,
                component: value(Decoration::Component).unwrap_or(0),
                index: value(Decoration::Index).unwrap_or(0),
                is_patch: value(Decoration::Patch).is_some(),
            });
            let built_ins = || members(Decoration::BuiltIn).map(BuiltIn);
            let block = built_ins().any(|one| PER_VERTEX.contains(&one)).then_some(Slot::PerVertex);
            built_ins().map(Slot::BuiltIn).chain(block).chain(location).map(claim).collect()
        }
        _ => Vec::new(),
    }
}
