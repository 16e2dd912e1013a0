//! A pipeline layout as a host states it, in Vulkan's numbers.

use serde::{Deserialize, Serialize};

/// It takes the place of the layout that follows from what a dispatch binds, in which every stage
/// sees everything. It must have all that the shaders use.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    /// The bindings of all sets.
    pub bindings: Vec<LayoutBinding>,
    /// No stage may be in two.
    pub push_constants: Vec<PushRange>,
    /// The `VkFormat` of each vertex attribute, by its location.
    pub formats: std::collections::BTreeMap<u32, u32>,
}

/// A `VkDescriptorSetLayoutBinding`, and its set.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "these are Vulkan's names")]
pub struct LayoutBinding {
    pub set: u32,
    pub binding: u32,
    pub descriptor_type: u32,
    pub count: u32,
    pub stage_flags: u32,
}

/// A `VkPushConstantRange`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "these are Vulkan's names")]
pub struct PushRange {
    pub offset: u32,
    pub size: u32,
    pub stage_flags: u32,
}
