//! Resources: what the host binds, and which entry points use it how.

use std::collections::BTreeSet;

use spvld_grammar::{
    Op,
    enums::{Decoration, Dim, StorageClass},
};

use super::{
    Declared, ResourceKind,
    data::{Count, DataType},
    reader::Reader,
    usage::{Access, Touch},
};
use crate::{
    Options,
    graph::{Graph, NodeId},
};

/// Vulkan's type of a descriptor. A shader cannot tell a dynamic buffer or an inline uniform block
/// from a plain buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "these are Vulkan's names")]
pub enum DescriptorType {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    AccelerationStructure,
    /// One of a vendor's extension.
    Other,
}

impl DescriptorType {
    /// Vulkan's name in lower case, such as `uniform_buffer`.
    pub fn name(self) -> &'static str {
        self.name_and_number().0
    }

    /// Its `VkDescriptorType`.
    pub fn to_vulkan(self) -> Option<u32> {
        self.name_and_number().1
    }

    fn name_and_number(self) -> (&'static str, Option<u32>) {
        match self {
            Self::Sampler => ("sampler", Some(0)),
            Self::CombinedImageSampler => ("combined_image_sampler", Some(1)),
            Self::SampledImage => ("sampled_image", Some(2)),
            Self::StorageImage => ("storage_image", Some(3)),
            Self::UniformTexelBuffer => ("uniform_texel_buffer", Some(4)),
            Self::StorageTexelBuffer => ("storage_texel_buffer", Some(5)),
            Self::UniformBuffer => ("uniform_buffer", Some(6)),
            Self::StorageBuffer => ("storage_buffer", Some(7)),
            Self::InputAttachment => ("input_attachment", Some(10)),
            Self::AccelerationStructure => ("acceleration_structure", Some(1_000_150_000)),
            Self::Other => ("other", None),
        }
    }

    /// The type that serves variables of both. A combined image sampler also serves as either half.
    pub(crate) fn join(self, other: Self) -> Option<Self> {
        let is_half =
            |ty| matches!(ty, Self::Sampler | Self::SampledImage | Self::CombinedImageSampler);
        match self == other {
            true => Some(self),
            false => (is_half(self) && is_half(other)).then_some(Self::CombinedImageSampler),
        }
    }

    /// For a message: "a uniform buffer".
    pub(crate) fn with_article(self) -> String {
        match self {
            Self::Other => "a vendor's descriptor".into(),
            Self::InputAttachment | Self::AccelerationStructure => format!("an {}", self.name()),
            _ => format!("a {}", self.name()),
        }
        .replace('_', " ")
    }
}

/// A variable that takes a descriptor, or a block of push constants or of a shader record.
#[derive(Clone)]
pub(crate) struct Resource {
    pub declared: Declared,
    /// `None` for the two kinds of block that need none.
    pub descriptor: Option<DescriptorType>,
    pub name: Option<String>,
    pub ty: DataType,
    /// What its kind and its decorations allow.
    pub allowed: Access,
}

/// A binding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BindingPoint {
    pub set: u32,
    pub binding: u32,
    /// OpenGL numbers each kind of resource apart. Vulkan does not.
    pub space: Option<ResourceKind>,
}

/// What some code does with a [`Resource`].
#[derive(Clone, Default)]
pub(crate) struct ResourceUse {
    pub access: Access,
    /// The members of its block that are accessed by their numbers.
    members: BTreeSet<u32>,
    takes_whole: bool,
}

impl ResourceUse {
    pub fn has_member(&self, member: u32) -> bool {
        self.takes_whole || self.members.contains(&member)
    }
}

impl Resource {
    pub fn of(reader: &mut Reader<'_>, variable: NodeId) -> Option<Self> {
        let (graph, declared) = (reader.graph, Declared::of(reader.graph, variable));
        let descriptor = match declared.class {
            StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR => None,
            _ => Some(descriptor_type(graph, &declared)?),
        };
        let (name, ty) = (reader.name(variable), reader.data_of(variable));
        Some(Self { declared, descriptor, name, ty, allowed: allowed(graph, &declared) })
    }

    pub fn space(&self, graph: &Graph, is_opengl: bool) -> Option<ResourceKind> {
        self.declared.resource(graph).filter(|_| is_opengl)
    }

    pub fn place(&self, graph: &Graph, is_opengl: bool) -> Option<BindingPoint> {
        let (set, binding) = self.declared.descriptor()?;
        Some(BindingPoint { set, binding, space: self.space(graph, is_opengl) })
    }

    /// The bindings that it takes from `first` on. In OpenGL each element of an array has its own.
    pub fn places_from(&self, first: BindingPoint) -> impl Iterator<Item = BindingPoint> + use<> {
        /// More than any device has.
        const MOST_BINDINGS: u64 = 1024;
        let count = self.count().filter(|_| first.space.is_some()).map_or(1, |own| own.value);
        let end = first.binding.saturating_add(count.clamp(1, MOST_BINDINGS) as u32);
        (first.binding..end).map(move |binding| BindingPoint { binding, ..first })
    }

    /// What its source calls it: a block without an instance has only the block's name.
    pub fn label(&self) -> Option<&str> {
        self.name.as_deref().or(self.ty.struct_name())
    }

    /// Whether `--bind` has put it where it is.
    pub fn was_bound(&self, options: &Options) -> bool {
        let is_own = |request: &str| {
            let mut names = self.name.as_deref().into_iter().chain(self.ty.struct_name());
            names.any(|name| request.rsplit(':').next() == Some(name))
        };
        let mut requests = options.bindings.iter();
        requests.any(|(name, set, binding)| {
            is_own(name) && self.declared.descriptor() == Some((*set, *binding))
        })
    }

    pub fn quoted_label(&self) -> String {
        self.label().map_or("an unnamed variable".into(), |label| format!("`{label}`"))
    }

    /// How many descriptors it takes, unless it is a runtime array.
    pub fn count(&self) -> Option<Count> {
        let (mut count, mut ty) = (Count::fixed(1), &self.ty);
        while let DataType::Array { element, length, .. } = ty {
            count.value = count.value.saturating_mul(length.as_ref()?.value);
            count.constants.extend(&length.as_ref()?.constants);
            ty = element;
        }
        Some(count)
    }

    pub fn use_by<'a>(&self, touches: impl IntoIterator<Item = &'a Touch>) -> ResourceUse {
        let arrays = std::iter::successors(Some(&self.ty), |ty| match ty {
            DataType::Array { element, .. } => Some(element),
            _ => None,
        });
        let (depth, mut usage) = (arrays.count() - 1, ResourceUse::default());
        for touch in touches.into_iter().filter(|touch| touch.access != Access::NONE) {
            usage.access = usage.access.or(touch.access.and(self.allowed));
            match touch.path.indices().get(depth) {
                Some(&Some(member)) => _ = usage.members.insert(member),
                _ => usage.takes_whole = true,
            }
        }
        usage
    }
}

fn descriptor_type(graph: &Graph, declared: &Declared) -> Option<DescriptorType> {
    use DescriptorType as D;
    let (block, node) = (declared.block(graph), declared.node);
    let is_combined = graph.op(block) == Op::TypeSampledImage;
    let image = if is_combined { graph.resolve(graph.first(block).first_input()) } else { block };
    let dim = spvld_grammar::view::TypeImage::of(graph.first(image)).map(|image| image.dim);
    let is_vendors = [Decoration::WeightTextureQCOM, Decoration::BlockMatchTextureQCOM]
        .iter()
        .any(|&decoration| graph.has_decoration(node, decoration));
    let takes_descriptor = matches!(
        declared.class,
        StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer
    );
    if !takes_descriptor {
        return None;
    }
    Some(match (declared.resource(graph), dim) {
        _ if graph.op(block) == Op::TypeSampler => D::Sampler,
        _ if graph.op(block) == Op::TypeAccelerationStructureKHR => D::AccelerationStructure,
        _ if is_vendors => D::Other,
        (Some(ResourceKind::UniformBuffer), _) => D::UniformBuffer,
        (Some(ResourceKind::StorageBuffer), _) => D::StorageBuffer,
        (_, Some(Dim::SubpassData)) => D::InputAttachment,
        (Some(ResourceKind::StorageImage), Some(Dim::Buffer)) => D::StorageTexelBuffer,
        (Some(ResourceKind::StorageImage), _) => D::StorageImage,
        (_, Some(Dim::Buffer)) => D::UniformTexelBuffer,
        (Some(ResourceKind::Texture), _) if is_combined => D::CombinedImageSampler,
        (Some(ResourceKind::Texture), _) => D::SampledImage,
        (kind, _) => kind.map(|_| D::Other)?,
    })
}

/// A block's decorations may be on each of its members instead.
fn allowed(graph: &Graph, declared: &Declared) -> Access {
    let block = declared.block(graph);
    let has = |decoration| {
        let notes = graph.annotations(block).filter(|note| note.decoration == decoration);
        let members: BTreeSet<u32> = notes.filter_map(|note| note.member).collect();
        graph.has_decoration(declared.node, decoration)
            || !members.is_empty() && Some(members.len() as u32) == graph.part_count(block)
    };
    use DescriptorType::{Other, StorageBuffer, StorageImage, StorageTexelBuffer};
    match descriptor_type(graph, declared) {
        Some(StorageBuffer | StorageImage | StorageTexelBuffer | Other) => {
            Access { reads: !has(Decoration::NonReadable), writes: !has(Decoration::NonWritable) }
        }
        _ => Access::READ,
    }
}
