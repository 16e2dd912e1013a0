//! Declares the library's buffers, images and push constants, so that a link takes the caller's for the
//! same ones.

use foldhash::HashSet;
use spvld_grammar::{
    Op,
    enums::{Decoration, Dim, ImageFormat},
};

use super::{
    blocks::memory_qualifiers,
    images,
    packing::{Rule, pack_offset},
    types::{Field, Spelling, field_lines},
    writer::{Reason, Writer, guarded, if_16_bit},
};
use crate::{
    analysis::{
        interface::{Declared, ResourceKind, block},
        marked,
    },
    graph::{NodeId, Type},
    quirks,
};

/// A resource, with the names that its source has given it.
struct Resource {
    variable: Declared,
    kind: ResourceKind,
    /// Its type without any array around it.
    block: NodeId,
    /// The variable's. Without one, the members of a block are global.
    instance: Option<String>,
    block_name: Option<String>,
    is_native: bool,
}

impl Writer<'_> {
    pub fn resources(&mut self) -> String {
        let (graph, mut text) = (self.graph, String::new());
        let (mut seen, mut has_push_constants) = (HashSet::default(), false);
        for &variable in &self.catalogue.resources {
            let resource = self.resource(variable);
            // Several modules may declare it.
            let names = (resource.instance.clone(), marked::member_names(graph, resource.block));
            if !seen.insert((variable.descriptor(), names, graph.type_text(variable.data))) {
                continue;
            }
            let is_push_constants = resource.kind == ResourceKind::PushConstants;
            let declared = match () {
                () if is_push_constants && has_push_constants => {
                    Err("a shader has only one block of push constants".into())
                }
                () if images::is_opaque(graph, variable.data) => self.opaque(&resource),
                () if graph.op(resource.block) != Op::TypeStruct => {
                    Err(self.lacks("such resource"))
                }
                () if self.is_glsl() => self.glsl_buffer(&resource),
                () => self.hlsl_buffer(&resource),
            };
            has_push_constants |= is_push_constants && declared.is_ok();
            text += &match declared {
                Ok(declared) => guarded("RESOURCE", &declared),
                Err(reason) => self.left_out(&resource.label(), variable.data, &reason),
            };
        }
        self.close_references();
        text
    }

    fn resource(&self, variable: Declared) -> Resource {
        let (graph, block) = (self.graph, variable.block(self.graph));
        let (mut instance, mut block_name) = (graph.name(variable.node), graph.name(block));
        if let Some((variable, block)) = instance.as_ref().zip(block_name.as_ref())
            && quirks::hlsl::is_cbuffer(variable, block)
        {
            block_name = instance.take();
        }
        block_name.take_if(|name| quirks::hlsl::is_made_up_block_name(name));
        let kind = variable.resource(graph).unwrap_or(ResourceKind::Other);
        Resource {
            variable,
            kind,
            block,
            instance,
            block_name,
            is_native: self.is_native(variable.node),
        }
    }

    /// The qualifiers or the attribute that place it.
    fn binding(&self, resource: &Resource) -> String {
        match (resource.variable.descriptor(), self.is_glsl()) {
            (Some((set, binding)), true) => format!("set = {set}, binding = {binding}"),
            (Some((set, binding)), false) => format!("[[vk::binding({binding}, {set})]]"),
            (None, true) => "push_constant".into(),
            (None, false) => "[[vk::push_constant]]".into(),
        }
    }

    fn opaque(&mut self, resource: &Resource) -> Result<String, Reason> {
        let (graph, node) = (self.graph, resource.variable.node);
        let spelled = self.spell_opaque(resource.variable.data)?;
        let name = self.globals.take_global(&resource.label(), resource.is_native);
        let image = images::image(graph, resource.block);
        let storage = image.filter(|&image| images::is_storage(image));
        let attachment = image.filter(|image| image.dim == Dim::SubpassData);
        let attachment =
            attachment.and(graph.decoration_value(node, Decoration::InputAttachmentIndex));
        let (mut place, declaration) = (self.binding(resource), spelled.declare(&name));
        if self.is_glsl() {
            self.allow_unsized(&spelled);
            place.extend(attachment.map(|index| format!(", input_attachment_index = {index}")));
            match storage.map(|image| image.format) {
                Some(ImageFormat::Unknown) => {
                    _ = self.extensions.insert("GL_EXT_shader_image_load_formatted")
                }
                Some(format) => place += &format!(", {}", self.format_name(format)),
                None => {}
            }
            let access =
                memory_qualifiers(|wanted| storage.is_some() && graph.has_decoration(node, wanted));
            return Ok(format!("layout({place}) uniform {access}{declaration};\n"));
        }
        place.extend(attachment.map(|index| format!(" [[vk::input_attachment_index({index})]]")));
        if let Some(image) = storage {
            place += &format!(" [[vk::image_format(\"{}\")]]", self.format_name(image.format));
            place += self.hlsl_coherence(resource);
        }
        if graph.op(resource.block) != Op::TypeSampledImage
            || image.is_some_and(|own| own.dim == Dim::Buffer)
        {
            return Ok(format!("{place} {declaration};\n"));
        }
        let is_compared = image.is_some_and(images::is_compared);
        let sampler = if is_compared { "SamplerComparisonState" } else { "SamplerState" };
        let sampler_name = self.globals.take(&format!("{name}{}", quirks::own::SAMPLER_SUFFIX));
        // DXC joins only single ones. Vulkan lets a shader use the two halves of a descriptor apart.
        if spelled.dimensions.is_empty() {
            place += " [[vk::combinedImageSampler]]";
        }
        let sampler = Spelling { base: sampler.into(), ..spelled }.declare(&sampler_name);
        Ok(format!("{place} {declaration};\n{place} {sampler};\n"))
    }

    fn allow_unsized(&mut self, descriptors: &Spelling) {
        if descriptors.dimensions == "[]" {
            self.extensions.insert("GL_EXT_nonuniform_qualifier");
        }
    }

    /// `element`, in the array of descriptors that the resource may be.
    fn descriptors(&mut self, resource: &Resource, element: Spelling) -> Result<Spelling, Reason> {
        match self.graph.ty(resource.variable.data) {
            Type::Array { element: block, length } if block == resource.block => {
                self.array_of(element, length)
            }
            Type::Array { .. } => Err("it is an array of arrays of descriptors".into()),
            _ => Ok(element),
        }
    }

    fn glsl_buffer(&mut self, resource: &Resource) -> Result<String, Reason> {
        let usual =
            if resource.kind == ResourceKind::UniformBuffer { Rule::Std140 } else { Rule::Std430 };
        let (layout, mut fields) = self.glsl_block(resource.block, usual)?;
        let array = self.descriptors(resource, Spelling::default())?;
        self.allow_unsized(&array);
        let mut instance = resource.instance.clone();
        if !array.dimensions.is_empty() {
            instance = Some(resource.label());
        }
        // So that `buffer[i]` means what it does in the library's source.
        if let [only] = &mut fields[..]
            && self.structured_element(resource).is_some()
            && marked::member_names(self.graph, resource.block)
                .iter()
                .all(|name| quirks::hlsl::is_made_up_member(name))
        {
            only.name = match array.dimensions.is_empty() {
                true => instance.take().unwrap_or_else(|| resource.label()),
                false => "data".into(),
            };
        }
        let (members, instance) = match instance {
            Some(name) => {
                let name = self.globals.take_global(&name, resource.is_native);
                (self.local_names(&fields), array.declare(&name))
            }
            None => (self.global_names(&fields, resource), String::new()),
        };
        // Last, since code never names the block, and a `cbuffer` often has the name of its member.
        let made_up = format!("{}_block", resource.label());
        let block = self
            .globals
            .take_global(resource.block_name.as_ref().unwrap_or(&made_up), resource.is_native);
        let is_storage = resource.kind == ResourceKind::StorageBuffer;
        let has = |wanted| is_storage && self.graph.has_decoration(resource.variable.node, wanted);
        let (access, class) =
            (memory_qualifiers(has), if is_storage { "buffer" } else { "uniform" });
        let (place, lines) = (self.binding(resource), field_lines(&fields, &members));
        Ok(format!("layout({place}, {layout}) {access}{class} {block} {{\n{lines}}}{instance};\n"))
    }

    fn global_names(&mut self, fields: &[Field], resource: &Resource) -> Vec<String> {
        fields
            .iter()
            .map(|field| self.globals.take_global(&field.name, resource.is_native))
            .collect()
    }

    /// The element of a storage buffer that is one array and nothing else.
    fn structured_element(&self, resource: &Resource) -> Option<NodeId> {
        let [only] = self.graph.members(resource.block)[..] else { return None };
        let is_structured = resource.kind == ResourceKind::StorageBuffer
            && self.graph.op(only) == Op::TypeRuntimeArray;
        self.graph.array_element(only).filter(|_| is_structured)
    }

    fn hlsl_buffer(&mut self, resource: &Resource) -> Result<String, Reason> {
        if resource.kind == ResourceKind::StorageBuffer {
            return self.structured_buffer(resource);
        }
        let is_uniform = resource.kind == ResourceKind::UniformBuffer;
        let rule = if is_uniform { Rule::DxcUniform } else { Rule::DxcStorage };
        if is_uniform && resource.instance.is_none() && resource.variable.data == resource.block {
            return self.cbuffer(resource);
        }
        let (fields, place) = (self.hlsl_block(resource.block, rule)?, self.binding(resource));
        let is_16_bit = fields.iter().any(|field| field.ty.is_16_bit);
        let name = self.globals.take_global(&resource.label(), false);
        let mut ty = self.declare_fields(&self.struct_name(resource.block), fields, true, false);
        if is_uniform {
            ty.base = format!("ConstantBuffer<{}>", ty.base);
        }
        Ok(if_16_bit(
            is_16_bit,
            format!("{place} {};\n", self.descriptors(resource, ty)?.declare(&name)),
        ))
    }

    /// A uniform block whose members are global. Those take `packoffset`, and no attribute.
    fn cbuffer(&mut self, resource: &Resource) -> Result<String, Reason> {
        let (ty, rule) = (resource.block, Rule::DxcUniform);
        self.check_hlsl_layout(ty, rule)?;
        let mut fields = self.fields(ty)?;
        self.add_hlsl_layout(ty, &mut fields, false);
        let members = block::members(self.graph, ty).unwrap_or_default();
        let places = members.iter().map(|member| pack_offset(member.offset()?));
        let places = match places.collect::<Option<Vec<String>>>() {
            Some(places) => places,
            None if self.packer.is_natural(ty, rule) => vec![String::new(); fields.len()],
            None => return Err(self.lacks("packoffset between two words")),
        };
        let line = |((field, name), place): ((&Field, String), String)| {
            format!("    {}{}{place};\n", field.qualifiers, field.ty.declare(&name))
        };
        let names = self.global_names(&fields, resource);
        let lines: String = fields.iter().zip(names).zip(places).map(line).collect();
        let name = self.globals.take_global(&resource.label(), false);
        let text = format!("{} cbuffer {name} {{\n{lines}}};\n", self.binding(resource));
        Ok(if_16_bit(fields.iter().any(|field| field.ty.is_16_bit), text))
    }

    fn structured_buffer(&mut self, resource: &Resource) -> Result<String, Reason> {
        let graph = self.graph;
        let element = self.structured_element(resource);
        let element =
            element.ok_or_else(|| self.lacks("storage buffer with anything but one array"))?;
        self.check_hlsl_layout(resource.block, Rule::DxcStorage)?;
        let array =
            block::members(graph, resource.block).unwrap_or_default().pop().unwrap_or_default();
        let needs_qualifier =
            array.offset() != Some(0) || array.decoration(Decoration::ColMajor).is_some();
        let (ty, is_read_only) =
            (self.spell(element)?, self.is_decorated(resource, Decoration::NonWritable));
        if !ty.dimensions.is_empty() || needs_qualifier {
            return Err(self.lacks("structured buffer of such elements"));
        }
        let access = if is_read_only { "" } else { "RW" };
        let base = match graph
            .name(resource.block)
            .is_some_and(|name| quirks::hlsl::is_byte_buffer(&name))
        {
            true => format!("{access}ByteAddressBuffer"),
            false => format!("{access}StructuredBuffer<{}>", ty.base),
        };
        let buffer = self.descriptors(resource, Spelling::of(base))?;
        let member =
            marked::member_names(graph, resource.block).pop().filter(|name| !name.is_empty());
        let name = resource.instance.clone().or(member).unwrap_or_else(|| resource.label());
        let name = self.globals.take_global(&name, false);
        let (place, coherence) =
            (self.binding(resource), if is_read_only { "" } else { self.hlsl_coherence(resource) });
        Ok(if_16_bit(ty.is_16_bit, format!("{place}{coherence} {};\n", buffer.declare(&name))))
    }

    fn hlsl_coherence(&self, resource: &Resource) -> &'static str {
        if self.is_decorated(resource, Decoration::Coherent) { " globallycoherent" } else { "" }
    }

    /// Whether the variable has the decoration, or a member of its block.
    fn is_decorated(&self, resource: &Resource, wanted: Decoration) -> bool {
        let members = block::members(self.graph, resource.block).unwrap_or_default();
        self.graph.has_decoration(resource.variable.node, wanted)
            || members.iter().any(|member| member.decoration(wanted).is_some())
    }
}

impl Resource {
    /// Its best name; in a stripped library, one after its place.
    fn label(&self) -> String {
        let by_place = || match self.variable.descriptor() {
            Some((set, binding)) => format!("resource_{set}_{binding}"),
            None => "push_constants".into(),
        };
        self.instance.clone().or_else(|| self.block_name.clone()).unwrap_or_else(by_place)
    }
}
