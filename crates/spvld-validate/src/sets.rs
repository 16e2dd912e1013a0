//! Sets of stages and of storage classes, one bit for each.

use std::fmt;

use spvld_grammar::{
    Kind,
    enums::{ExecutionModel as Model, StorageClass},
};

use crate::error::one_of;

/// Execution models, and what an entry point's modes say about the code that it may reach.
pub(crate) type Stages = u32;

pub(crate) mod stage {
    use super::{Kind, Model, Stages, one_of};

    pub const VERTEX: Stages = of(Model::Vertex);
    pub const CONTROL: Stages = of(Model::TessellationControl);
    pub const EVALUATION: Stages = of(Model::TessellationEvaluation);
    pub const GEOMETRY: Stages = of(Model::Geometry);
    pub const FRAGMENT: Stages = of(Model::Fragment);
    pub const COMPUTE: Stages = of(Model::GLCompute);
    pub const KERNEL: Stages = of(Model::Kernel);
    pub const TASK_NV: Stages = of(Model::TaskNV);
    pub const MESH_NV: Stages = of(Model::MeshNV);
    pub const RAY_GENERATION: Stages = of(Model::RayGenerationKHR);
    pub const INTERSECTION: Stages = of(Model::IntersectionKHR);
    pub const ANY_HIT: Stages = of(Model::AnyHitKHR);
    pub const CLOSEST_HIT: Stages = of(Model::ClosestHitKHR);
    pub const MISS: Stages = of(Model::MissKHR);
    pub const CALLABLE: Stages = of(Model::CallableKHR);
    pub const TASK_EXT: Stages = of(Model::TaskEXT);
    pub const MESH_EXT: Stages = of(Model::MeshEXT);

    pub const ALL: Stages = (MESH_EXT << 1) - 1;
    pub const TESSELLATION: Stages = CONTROL | EVALUATION;
    pub const MESH: Stages = MESH_NV | MESH_EXT;
    pub const TASK: Stages = TASK_NV | TASK_EXT;
    /// The shaders that run in workgroups.
    pub const WORKGROUP: Stages = COMPUTE | MESH | TASK;
    pub const HIT: Stages = ANY_HIT | CLOSEST_HIT;
    /// The shaders that may trace a ray.
    pub const TRACING: Stages = RAY_GENERATION | CLOSEST_HIT | MISS;
    pub const RAY: Stages = TRACING | INTERSECTION | ANY_HIT | CALLABLE;

    /// A shader that runs in workgroups, without a mode that groups invocations for derivatives.
    pub const LACKS_DERIVATIVES: Stages = 1 << 20;
    pub const LACKS_INTERLOCK: Stages = 1 << 21;
    pub const LACKS_DEPTH_REPLACING: Stages = 1 << 22;
    pub const RECONVERGES: Stages = 1 << 23;
    pub const HAS_FAST_MATH_DEFAULT: Stages = 1 << 24;

    /// The bit of a model, or none for one that is newer than the grammar.
    pub const fn of(model: Model) -> Stages {
        match model.0 {
            0..=6 => 1 << model.0,
            5267..=5268 => 1 << (model.0 - 5267 + 7),
            5313..=5318 => 1 << (model.0 - 5313 + 9),
            5364..=5365 => 1 << (model.0 - 5364 + 15),
            _ => 0,
        }
    }

    /// The models in `stages`, as `Vertex or Fragment`.
    pub fn names(stages: Stages) -> String {
        let models = Kind::ExecutionModel.enumerants().iter().map(|item| Model(item.value()));
        one_of(models.filter(|&model| of(model) & stages != 0))
    }
}

/// A set of storage classes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Classes(u32);

/// The set of the named storage classes.
macro_rules! classes {
    ($($class:ident)|+) => {
        const { $crate::sets::Classes::of(&[$(spvld_grammar::enums::StorageClass::$class),+]) }
    };
}
pub(crate) use classes;

impl Classes {
    pub const ANY: Self = Self(u32::MAX);

    pub const fn of(classes: &[StorageClass]) -> Self {
        match classes {
            [] => Self(0),
            [first, rest @ ..] => Self(Self::bit(*first) | Self::of(rest).0),
        }
    }

    #[inline]
    const fn bit(class: StorageClass) -> u32 {
        1 << match class {
            StorageClass(core @ 0..=12) => core,
            StorageClass::TileImageEXT => 13,
            StorageClass::TileAttachmentQCOM => 14,
            StorageClass::NodePayloadAMDX => 15,
            StorageClass::CallableDataKHR => 16,
            StorageClass::IncomingCallableDataKHR => 17,
            StorageClass::RayPayloadKHR => 18,
            StorageClass::HitAttributeKHR => 19,
            StorageClass::IncomingRayPayloadKHR => 20,
            StorageClass::ShaderRecordBufferKHR => 21,
            StorageClass::PhysicalStorageBuffer => 22,
            StorageClass::HitObjectAttributeNV => 23,
            StorageClass::TaskPayloadWorkgroupEXT => 24,
            StorageClass::HitObjectAttributeEXT => 25,
            StorageClass::CodeSectionINTEL => 26,
            StorageClass::DeviceOnlyALTERA => 27,
            StorageClass::HostOnlyALTERA => 28,
            _ => 31,
        }
    }

    /// Whether it has `class`. No rule is known for a class that is newer than the grammar, so a
    /// check that requires one of a set calls [`allows`](Self::allows).
    #[inline]
    pub fn has(self, class: StorageClass) -> bool {
        self.0 & Self::bit(class) != 0
    }

    #[inline]
    pub fn allows(self, class: StorageClass) -> bool {
        (self.0 | 1 << 31) & Self::bit(class) != 0
    }
}

impl fmt::Display for Classes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = Kind::StorageClass.enumerants().iter().map(|item| StorageClass(item.value()));
        f.write_str(&one_of(all.filter(|&class| self.has(class))))
    }
}
