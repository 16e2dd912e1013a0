//! What to run, and what came of it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Api, Drawing, Error, Handle, Layout, Shape};

/// One run of one entry point. Unless told otherwise, it runs one work-group.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Dispatch {
    pub(crate) module: Vec<u32>,
    pub(crate) entry: String,
    pub(crate) groups: [u32; 3],
    pub(crate) global_size: Option<[u32; 3]>,
    pub(crate) local_size: Option<[u32; 3]>,
    pub(crate) spec_constants: BTreeMap<u32, u32>,
    pub(crate) push_constants: Vec<u32>,
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) handles: Vec<(Slot, Handle)>,
    pub(crate) drawing: Option<Drawing>,
    pub(crate) layout: Option<Layout>,
}

impl Dispatch {
    /// Takes the module's words, in the host's byte order, and the entry point's name.
    pub fn new(module: Vec<u32>, entry: impl Into<String>) -> Self {
        Dispatch {
            module,
            entry: entry.into(),
            groups: [1; 3],
            global_size: None,
            local_size: None,
            spec_constants: BTreeMap::new(),
            push_constants: Vec::new(),
            buffers: Vec::new(),
            handles: Vec::new(),
            drawing: None,
            layout: None,
        }
    }

    /// Sets the number of work-groups.
    pub fn groups(mut self, count: [u32; 3]) -> Self {
        self.groups = count;
        self
    }

    /// Sets the number of work-items, in place of a number of work-groups. OpenCL only.
    pub fn global_size(mut self, size: [u32; 3]) -> Self {
        self.global_size = Some(size);
        self
    }

    /// Sets the work-group size, which defaults to the one that the kernel requires. OpenCL only.
    pub fn local_size(mut self, size: [u32; 3]) -> Self {
        self.local_size = Some(size);
        self
    }

    /// Gives the 32-bit specialization constant with this `SpecId` a value. Vulkan only.
    pub fn spec_constant(mut self, id: u32, value: u32) -> Self {
        self.spec_constants.insert(id, value);
        self
    }

    /// Sets the first words of the push constants; the rest are zero. Vulkan only.
    pub fn push_constants(mut self, words: Vec<u32>) -> Self {
        self.push_constants = words;
        self
    }

    /// Adds a buffer. A kernel gets its buffers as arguments, in this order.
    pub fn buffer(mut self, buffer: Buffer) -> Self {
        self.buffers.push(buffer);
        self
    }

    /// Adds an image or a sampler. Vulkan only.
    pub fn handle(mut self, slot: Slot, handle: Handle) -> Self {
        self.handles.push((slot, handle));
        self
    }

    /// Makes this a draw, with the entry point as its first stage. Vulkan only.
    pub fn draw(mut self, drawing: Drawing) -> Self {
        self.drawing = Some(drawing);
        self
    }

    /// States the pipeline's layout. Vulkan only.
    pub fn layout(mut self, layout: Layout) -> Self {
        self.layout = Some(layout);
        self
    }

    /// The buffers that have descriptors, which on Vulkan are all.
    pub(crate) fn buffer_slots(&self) -> impl Iterator<Item = (&Buffer, Slot, BufferKind)> {
        self.buffers.iter().filter_map(|buffer| {
            let Descriptor { set, binding, kind } = buffer.descriptor?;
            Some((buffer, Slot { set, binding, element: buffer.element }, kind))
        })
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        let buffers = self.buffer_slots().map(|(_, slot, _)| slot);
        buffers.chain(self.handles.iter().map(|(slot, _)| *slot))
    }

    /// Refuses what drivers leave undefined, and settings that `api` would ignore.
    pub(crate) fn check(&self, api: Api) -> Result<(), Error> {
        let invalid = |text: &str| Err(Error::Invalid(text.to_owned()));
        let sizes = [Some(self.groups), self.global_size, self.local_size];
        if sizes.iter().flatten().any(|size| size.contains(&0)) {
            return invalid("a size of the dispatch is 0, so nothing would run");
        }
        if self.buffers.iter().any(|buffer| buffer.words.is_empty()) {
            return invalid("a buffer is empty");
        }
        for buffer in &self.buffers {
            match (api, buffer.descriptor) {
                (Api::Vulkan, None) => return invalid("a Vulkan buffer needs a set and a binding"),
                (Api::OpenCl, Some(_)) => return invalid("a kernel's argument has no binding"),
                _ => {}
            }
        }
        self.check_slots().map_err(Error::Invalid)?;
        self.check_images().or_else(invalid)?;
        match api {
            Api::Vulkan if self.global_size.is_some() || self.local_size.is_some() => {
                invalid("Vulkan takes a number of work-groups, not a global or local size")
            }
            Api::OpenCl if !self.spec_constants.is_empty() || !self.push_constants.is_empty() => {
                invalid("specialization constants and push constants are for Vulkan only")
            }
            Api::OpenCl
                if !self.handles.is_empty() || self.drawing.is_some() || self.layout.is_some() =>
            {
                invalid("images, samplers, layouts and drawing are for Vulkan only")
            }
            _ => Ok(()),
        }
    }

    fn check_slots(&self) -> Result<(), String> {
        let mut taken = BTreeSet::new();
        if let Some(Slot { set, binding, .. }) = self.slots().find(|&slot| !taken.insert(slot)) {
            return Err(format!(
                "two buffers, images or samplers have set {set}, binding {binding}"
            ));
        }
        let follows_gap = |slot: &Slot| {
            slot.element > 0 && !taken.contains(&Slot { element: slot.element - 1, ..*slot })
        };
        self.slots().find(follows_gap).map_or(Ok(()), |Slot { set, binding, .. }| {
            Err(format!("the array at set {set}, binding {binding} lacks an element"))
        })
    }

    fn check_images(&self) -> Result<(), &'static str> {
        let mut inputs = Vec::new();
        for (_, handle) in &self.handles {
            match handle {
                Handle::Storage(image) if image.shape == Shape::Multisampled => {
                    return Err("a multisampled storage image cannot be read back");
                }
                Handle::InputAttachment(image, _) => inputs.push(image),
                _ => {}
            }
            handle.image().map_or(Ok(()), |image| image.check())?;
        }
        match &self.drawing {
            Some(drawing) => drawing.check(inputs.into_iter()),
            None if inputs.is_empty() => Ok(()),
            None => Err("only a draw has input attachments"),
        }
    }
}

/// The place of one descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slot {
    /// Its `DescriptorSet`.
    pub set: u32,
    /// Its `Binding`.
    pub binding: u32,
    /// Its index in an array of descriptors, or 0.
    pub element: u32,
}

/// A buffer with its initial contents.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Buffer {
    pub(crate) descriptor: Option<Descriptor>,
    element: u32,
    pub(crate) words: Vec<u32>,
}

impl Buffer {
    /// A Vulkan storage buffer.
    pub fn storage(set: u32, binding: u32, words: Vec<u32>) -> Self {
        Buffer {
            descriptor: Some(Descriptor { set, binding, kind: BufferKind::Storage }),
            element: 0,
            words,
        }
    }

    /// A Vulkan uniform buffer.
    pub fn uniform(set: u32, binding: u32, words: Vec<u32>) -> Self {
        Buffer {
            descriptor: Some(Descriptor { set, binding, kind: BufferKind::Uniform }),
            element: 0,
            words,
        }
    }

    /// An OpenCL kernel's `global` or `constant` pointer argument.
    pub fn argument(words: Vec<u32>) -> Self {
        Buffer { descriptor: None, element: 0, words }
    }

    /// Places a Vulkan buffer in an array of descriptors.
    #[must_use]
    pub fn element(self, element: u32) -> Self {
        Buffer { element, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Descriptor {
    pub set: u32,
    pub binding: u32,
    pub kind: BufferKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum BufferKind {
    Storage,
    Uniform,
}

/// The result of a dispatch.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Output {
    /// Each buffer's final words, in the order in which they were added.
    pub buffers: Vec<Vec<u32>>,
    /// Each storage image's final words, in the order in which they were added.
    pub storage_images: Vec<Vec<u32>>,
    /// After a draw, the colour attachments and then the depth attachment.
    pub attachments: Vec<Vec<u32>>,
    /// The work-group size that the OpenCL driver says the kernel requires, if any.
    pub required_work_group_size: Option<[u32; 3]>,
    /// On Vulkan, the time to create the pipeline and run it, since some drivers compile only then.
    pub pipeline_time: std::time::Duration,
}
