//! The places that a variable takes in a pipeline, of which an entry point has each only once.

use spvld_grammar::enums::{BuiltIn, Decoration, StorageClass};

use crate::{
    TargetEnv,
    analysis::interface::{Declared, ResourceKind},
    graph::{Graph, NodeId},
    job::Job,
};

const PER_VERTEX: [BuiltIn; 4] =
    [BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance, BuiltIn::CullDistance];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Seat {
    BuiltIn(BuiltIn),
    /// A stage has one `gl_PerVertex` on each side, whichever members it has.
    PerVertex,
    Binding {
        set: u32,
        binding: u32,
        space: BindingSpace,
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

/// What a binding is numbered among.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum BindingSpace {
    /// Vulkan numbers all descriptors together.
    Descriptors,
    /// OpenGL numbers each kind apart.
    Of(Option<ResourceKind>),
    /// OpenGL's atomic counters share a binding, each at its offset.
    Counter { offset: u32 },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Claim {
    /// `None` for a descriptor, whose binding is one place whatever its class.
    class: Option<StorageClass>,
    pub seat: Seat,
}

impl Claim {
    /// Completes "uses two ...".
    pub fn rivals_text(self) -> String {
        let class = self.class.unwrap_or(StorageClass::Uniform);
        match self.seat {
            Seat::BuiltIn(built_in) => format!("variables for the built-in {built_in}"),
            Seat::PerVertex => format!("{class} blocks of per-vertex built-ins"),
            Seat::Binding { set, binding, .. } => {
                format!("resources on set {set}, binding {binding}")
            }
            Seat::Location { location, .. } => format!("{class} variables at location {location}"),
            Seat::Only if class == StorageClass::PushConstant => {
                "push-constant blocks (PushConstant)".into()
            }
            Seat::Only => format!("{class} variables"),
        }
    }
}

pub(super) fn claims(graph: &Graph, variable: NodeId, job: Job<'_>) -> Vec<Claim> {
    let declared = Declared::of(graph, variable);
    let class = declared.class;
    let claim = |seat| Claim { class: Some(class), seat };
    let has = |decoration| graph.has_decoration(variable, decoration);
    let at = |location| Seat::Location {
        location,
        component: declared.component,
        index: declared.index,
        is_patch: has(Decoration::Patch),
    };
    if let Some((set, binding)) = declared.descriptor() {
        let space = match graph.decoration_value(variable, Decoration::Offset) {
            offset if class == StorageClass::AtomicCounter => {
                BindingSpace::Counter { offset: offset.unwrap_or(0) }
            }
            _ if job.options.target_env.is_some_and(TargetEnv::is_opengl) => {
                BindingSpace::Of(declared.resource(graph))
            }
            _ => BindingSpace::Descriptors,
        };
        return vec![Claim { class: None, seat: Seat::Binding { set, binding, space } }];
    }
    if let Some(built_in) = declared.built_in {
        return vec![claim(Seat::BuiltIn(built_in))];
    }
    match class {
        // With banks, an entry point may have several.
        StorageClass::PushConstant if has(Decoration::BankNV) => Vec::new(),
        StorageClass::PushConstant
        | StorageClass::IncomingRayPayloadKHR
        | StorageClass::HitAttributeKHR
        | StorageClass::IncomingCallableDataKHR
        | StorageClass::ShaderRecordBufferKHR
        | StorageClass::TaskPayloadWorkgroupEXT => vec![claim(Seat::Only)],
        _ if declared.is_located() => {
            let of_members = || graph.member_values(declared.block(graph), Decoration::Location);
            let location =
                declared.location.or_else(|| of_members().map(|(_, location)| location).min());
            let location = location.map(at);
            let built_ins = || declared.member_built_ins(graph);
            let block = built_ins().any(|one| PER_VERTEX.contains(&one)).then_some(Seat::PerVertex);
            built_ins().map(Seat::BuiltIn).chain(block).chain(location).map(claim).collect()
        }
        _ => Vec::new(),
    }
}
