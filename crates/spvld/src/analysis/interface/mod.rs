//! What a module shows to the host and to other stages: its variables with their places, its
//! resources, and the layout of its blocks. Merging, pipelines, reflection, `inspect` and `spvld test`
//! all read this.

pub(crate) mod agreement;
pub(crate) mod arrayed;
pub(crate) mod block;
pub(crate) mod data;
pub(crate) mod declarations;
pub(crate) mod identity;
mod locations;
pub(crate) mod moved;
pub(crate) mod reader;
pub(crate) mod resources;
pub(crate) mod usage;
pub(crate) mod varyings;

use spvld_grammar::enums::{BuiltIn, Decoration, StorageClass};

pub(crate) use self::locations::Locations;
use self::reader::FOR_STORAGE;
use crate::graph::{Graph, NodeId, Type};

/// A global variable, as it is seen from outside.
#[derive(Clone, Copy)]
pub(crate) struct Declared {
    pub node: NodeId,
    /// As it is written. [`Declared::resource`] knows the old form of a storage buffer.
    pub class: StorageClass,
    /// The type of what it holds.
    pub data: NodeId,
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    pub component: u32,
    /// Which source of dual-source blending it is.
    pub index: u32,
    pub set: Option<u32>,
    pub binding: Option<u32>,
}

/// What the host binds to a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    /// A `Block` in `Uniform`.
    UniformBuffer,
    /// A `Block` in `StorageBuffer`, or a `BufferBlock` in `Uniform`.
    StorageBuffer,
    /// An image or texel buffer that can be written.
    StorageImage,
    /// An image or texel buffer that is only read, with or without its sampler.
    Texture,
    /// A push-constant block.
    PushConstants,
    /// A sampler, an acceleration structure or the like.
    Other,
}

impl Declared {
    pub fn of(graph: &Graph, node: NodeId) -> Self {
        let (class, data) = (graph.storage_class(node), graph.data_type(node));
        let (built_in, location, set, binding) = Default::default();
        let mut own =
            Self { node, class, data, built_in, location, component: 0, index: 0, set, binding };
        for (decoration, value) in
            graph.decorations(node).filter_map(|note| Some((note.decoration, note.value()?)))
        {
            match decoration {
                Decoration::BuiltIn => _ = own.built_in.get_or_insert(BuiltIn(value)),
                Decoration::Location => own.location = Some(value),
                Decoration::Component => own.component = value,
                Decoration::Index => own.index = value,
                Decoration::DescriptorSet => own.set = Some(value),
                Decoration::Binding => own.binding = Some(value),
                _ => {}
            }
        }
        own
    }

    /// Its set and binding.
    pub fn descriptor(&self) -> Option<(u32, u32)> {
        Some((self.set.unwrap_or(0), self.binding?))
    }

    /// What it holds, without any arrays around that.
    pub fn block(&self, graph: &Graph) -> NodeId {
        graph.element_type(self.data)
    }

    pub fn is_stage_variable(&self) -> bool {
        matches!(self.class, StorageClass::Input | StorageClass::Output)
    }

    /// Whether the host or another stage finds it by a `Location`.
    pub fn is_located(&self) -> bool {
        self.is_stage_variable()
            || matches!(self.class, StorageClass::UniformConstant | StorageClass::TileImageEXT)
    }

    /// The built-ins among the members of its block.
    pub fn member_built_ins(&self, graph: &Graph) -> impl Iterator<Item = BuiltIn> {
        graph.member_values(self.block(graph), Decoration::BuiltIn).map(|(_, value)| BuiltIn(value))
    }

    pub fn resource(&self, graph: &Graph) -> Option<ResourceKind> {
        let block = self.block(graph);
        Some(match (self.class, graph.ty(block)) {
            _ if graph.has_decoration(block, Decoration::BufferBlock) => {
                ResourceKind::StorageBuffer
            }
            (StorageClass::StorageBuffer, _) => ResourceKind::StorageBuffer,
            (StorageClass::Uniform, _) => ResourceKind::UniformBuffer,
            (StorageClass::PushConstant, _) => ResourceKind::PushConstants,
            (_, Type::Image(image)) if image.sampled == FOR_STORAGE => ResourceKind::StorageImage,
            (_, Type::Image(_) | Type::SampledImage { .. }) => ResourceKind::Texture,
            _ => self.binding.map(|_| ResourceKind::Other)?,
        })
    }
}
