//! Writes a marked placeholder for each export, and lists the hooks.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Id, Op,
    enums::{Decoration, ImageFormat, StorageClass},
    string,
};

use super::{
    blocks::memory_qualifiers,
    catalogue::Function,
    directions::{self, Directions},
    identifiers::comment,
    images,
    types::{Field, Spelling},
    writer::{Reason, Writer, guarded, if_16_bit},
};
use crate::{
    Diagnostic, Warning,
    analysis::{marked, signature},
    diagnostic::{Fatal, Log},
    format::{names, object::AtomKind},
    graph::{Leniency, NodeId},
    quirks::mark::{Direction, Mark, Parameter},
};

/// glslang refuses a longer string.
const LONGEST_MARK: usize = 1000;
/// Each is compared with all the others of its name.
const MOST_OVERLOADS: usize = 256;

/// A function's types, as the header has them.
#[derive(Clone)]
struct Signature {
    result: Spelling,
    parameters: Vec<Field>,
    /// Of the parameters.
    identifiers: Vec<String>,
    /// Which of them the library takes by value.
    is_by_value: Vec<bool>,
    /// Which are images or samplers.
    is_opaque: Vec<bool>,
}

impl<'a> Writer<'a> {
    pub fn functions(&mut self, log: &mut Log) -> Fatal<String> {
        let (exports, mut directions) =
            (&self.catalogue.exports, Directions::new(self.catalogue, self.options));
        directions.check_given(self.options, log);
        let mut overloads: HashMap<&[u32], Vec<NodeId>> = HashMap::default();
        exports.iter().for_each(|one| overloads.entry(&one.symbol).or_default().push(one.node));
        let (mut text, mut declared, mut doubts) = (String::new(), HashSet::default(), Vec::new());
        for (function, name) in exports.iter().zip(self.function_names()) {
            let overloads = &overloads[&function.symbol[..]];
            let signature =
                self.check_linkable(function, overloads).and_then(|()| self.signature(function));
            let signature = signature.and_then(|own| {
                let types: Vec<Spelling> =
                    own.parameters.iter().map(|field| field.ty.clone()).collect();
                let is_new = declared.insert((name.clone(), types));
                is_new
                    .then_some(own)
                    .ok_or_else(|| "another overload has the same parameter types".into())
            });
            let ty = self.graph.type_of(function.node);
            text += &match signature {
                Ok(signature) => match self.mark(function, overloads, &mut directions)? {
                    Ok(mark) => self.declaration(&name, &signature, mark),
                    Err(unknown) => {
                        let flags = unknown
                            .iter()
                            .map(|own| format!("`--direction {}:{own}=in|inout`", function.name));
                        let remedy = flags.collect::<Vec<_>>().join(" ");
                        let reason =
                            format!("its code does not show each direction; give {remedy}");
                        doubts.push((function.node, remedy));
                        self.left_out(&function.name, ty, &reason)
                    }
                },
                Err(reason) => self.left_out(&function.name, ty, &reason),
            };
        }
        self.close_references();
        if !doubts.is_empty() {
            log.report(self.doubts_warning(&doubts));
        }
        Ok(text)
    }

    fn doubts_warning(&self, doubts: &[(NodeId, String)]) -> Diagnostic {
        let message =
            "the header leaves out each function with a parameter that may be `in` or `inout`";
        let warning = Diagnostic::warn(Warning::GuessedDirection, message).with_help(
            "compile the library with its source (glslang -g, dxc -Zi), or give these directions",
        );
        let units = &self.catalogue.units;
        doubts.iter().fold(warning, |warning, (function, remedy)| {
            let note = format!("{}: {remedy}", units.place(self.graph, *function));
            warning.with_note(note).in_file(&units[self.graph.unit(*function)].name())
        })
    }

    /// The identifier of each export. Overloads share one, and a name that is fit keeps its spelling.
    fn function_names(&mut self) -> Vec<String> {
        let exports = &self.catalogue.exports;
        let mut taken: HashMap<(&str, &str), String> = HashMap::default();
        for keeps_spelling in [true, false] {
            for Function { node, name, module, .. } in exports {
                let is_native = self.is_native(*node);
                let is_fit =
                    self.globals.is_free(name) && (is_native || !self.globals.is_built_in(name));
                if is_fit || !keeps_spelling {
                    taken
                        .entry((module, name))
                        .or_insert_with(|| self.globals.take_global(name, is_native));
                }
            }
        }
        exports.iter().map(|one| taken[&(&*one.module, &*one.name)].clone()).collect()
    }

    /// Whether a link could bind a shader's placeholder to it.
    fn check_linkable(&self, function: &Function, overloads: &[NodeId]) -> Result<(), Reason> {
        let (graph, node) = (self.graph, function.node);
        let is_twin = |&other: &NodeId| {
            let [own, its] = [node, other].map(|one| graph.type_of(one));
            other != node
                && self.overload(other) == self.overload(node)
                && signature::signature_difference(graph, own, its, Leniency::default()).is_none()
        };
        Err(match () {
            () if graph.kind(node) != AtomKind::Function => self.lacks("way to import a variable"),
            () if self.catalogue.units[graph.unit(node)].summary.is_kernel() => {
                "it is OpenCL code, which no shader can call".into()
            }
            () if Mark::import(&function.symbol).to_string().len() > LONGEST_MARK * 3 / 4 => {
                "its symbol is too long".into()
            }
            () if overloads.len() > MOST_OVERLOADS => "it has too many overloads".into(),
            () if overloads.iter().any(is_twin) => {
                "the library has no names that tell it from an overload of the same shape".into()
            }
            () => return Ok(()),
        })
    }

    fn overload(&self, function: NodeId) -> Option<u32> {
        marked::overload(&self.graph.name(function)?)
    }

    fn signature(&mut self, function: &Function) -> Result<Signature, Reason> {
        let graph = self.graph;
        let is_relaxed = |id| {
            graph
                .annotations(function.node)
                .any(|note| note.target == id && note.decoration == Decoration::RelaxedPrecision)
        };
        let result = graph.resolve(graph.first(function.node).result_type().unwrap_or_default());
        let result = self.spell_with(result, is_relaxed(Id::OWN))?;
        let (mut parameters, mut is_by_value, mut is_opaque) = (Vec::new(), Vec::new(), Vec::new());
        let names = marked::parameter_names(graph, function.node);
        for (number, parameter) in graph.parameters(function.node).enumerate() {
            let ty = graph.resolve(parameter.result_type);
            let value = signature::passed_value(graph, ty).unwrap_or(ty);
            let name = directions::label(&names, number);
            parameters.push(if images::is_opaque(graph, value) {
                let notes = || {
                    graph.annotations(function.node).filter(|note| note.target == parameter.result)
                };
                let qualifiers =
                    memory_qualifiers(|wanted| notes().any(|note| note.decoration == wanted));
                Field { qualifiers, ty: self.opaque_parameter(ty, value)?, name }
            } else {
                Field {
                    qualifiers: String::new(),
                    ty: self.spell_with(value, is_relaxed(parameter.result))?,
                    name,
                }
            });
            is_opaque.push(images::is_opaque(graph, value));
            is_by_value.push(value == ty && !images::is_opaque(graph, value));
        }
        // No parameter may hide the result's type either, which the body names.
        let mut all = parameters.clone();
        all.push(Field { qualifiers: String::new(), ty: result.clone(), name: String::new() });
        let identifiers = self.local_names(&all);
        Ok(Signature { result, parameters, identifiers, is_by_value, is_opaque })
    }

    /// An image or a sampler, which is taken as `ty`.
    fn opaque_parameter(&mut self, ty: NodeId, value: NodeId) -> Result<Spelling, Reason> {
        let (graph, element) = (self.graph, self.graph.element_type(value));
        // DXC's front end passes a local copy, and glslang the resource's own address.
        match (self.is_glsl(), graph.pointer_class(ty) == Some(StorageClass::Function)) {
            (false, true) => return self.spell_opaque(value),
            (true, false) => {}
            _ => return Err("GLSL and HLSL pass images and samplers in different ways".into()),
        }
        let is_shadow =
            |image| images::is_compared(image) && graph.op(element) == Op::TypeSampledImage;
        match images::image(graph, element) {
            Some(image) if image.depth != 0 && !is_shadow(image) => {
                Err(self.lacks("image type that leaves open whether it holds depths"))
            }
            Some(image) if image.format != ImageFormat::Unknown => {
                Err(self.lacks("parameter with a format"))
            }
            Some(image) if images::is_storage(image) => {
                self.extensions.insert("GL_EXT_shader_image_load_formatted");
                self.spell_opaque(value)
            }
            _ => self.spell_opaque(value),
        }
    }

    /// Or else the names of the parameters whose directions are unknown.
    fn mark(
        &self,
        function: &Function,
        overloads: &[NodeId],
        directions: &mut Directions<'_>,
    ) -> Fatal<Result<Mark, Vec<String>>> {
        let (graph, node) = (self.graph, function.node);
        let (names, mut mark) =
            (marked::parameter_names(graph, node), Mark::import(&function.symbol));
        mark.overload = self.overload(node).filter(|_| overloads.len() > 1);
        mark.result = graph
            .first(node)
            .result_type()
            .and_then(|ty| marked::member_digests(graph, graph.resolve(ty)));
        let mut unknown = Vec::new();
        for (position, (parameter, name)) in graph.parameters(node).zip(&names).enumerate() {
            let Some(found) = directions.of(function, &names, position, overloads.len() > 1)?
            else {
                unknown.push(directions::label(&names, position));
                continue;
            };
            let members = marked::member_digests(graph, graph.resolve(parameter.result_type));
            let (direction, is_checked) = (found.direction, found.fits_code);
            mark.parameters.push(Parameter { direction, is_checked, name: name.clone(), members });
        }
        Ok(if unknown.is_empty() { Ok(mark) } else { Err(unknown) })
    }

    /// SPIR-V does not tell `Texture2D<float>` from `Texture2D<float4>`, nor one kind of sampler from
    /// the other. So in HLSL a template takes any, and the link checks them.
    fn declaration(&mut self, name: &str, signature: &Signature, mark: Mark) -> String {
        let plain = self.placeholder(name, "", signature, mark.clone());
        let (mut open, mut types) = (signature.clone(), Vec::new());
        for (field, _) in open
            .parameters
            .iter_mut()
            .zip(&signature.is_opaque)
            .filter(|(_, is_opaque)| **is_opaque)
        {
            field.ty.base = format!("spvld_type{}", types.len());
            types.push(format!("typename {}", field.ty.base));
        }
        if self.is_glsl() || types.is_empty() {
            return plain;
        }
        let template =
            self.placeholder(name, &format!("template <{}> ", types.join(", ")), &open, mark);
        format!("#if __HLSL_VERSION >= 2021\n{template}#else\n{plain}#endif\n")
    }

    fn placeholder(
        &mut self,
        name: &str,
        prefix: &str,
        signature: &Signature,
        mut mark: Mark,
    ) -> String {
        let directions: Vec<Direction> = mark.parameters.iter().map(|one| one.direction).collect();
        let (list, result) =
            (self.parameter_list(signature, &directions), self.result_type(&signature.result));
        let own = || signature.parameters.iter().zip(&signature.identifiers).zip(&directions);
        let outputs =
            || own().filter(|(_, direction)| **direction != Direction::In).map(|(named, _)| named);
        // DXC passes an output by the argument's own address, which is invalid unless that is a local
        // variable's or the call is inlined. So an inlined function passes local copies on.
        let needs_copies = !self.is_glsl() && outputs().next().is_some();
        let marked = if needs_copies { format!("spvld_call_{name}") } else { name.to_owned() };
        mark.function = Some(marked.clone()).filter(|marked| string::words(marked) != mark.symbol);
        while mark.to_string().len() > LONGEST_MARK && mark.parameters.pop().is_some() {}

        let (is_void, mut body) = (result == "void", format!("SPVLD_MARK(\"{mark}\");"));
        for (Field { ty, .. }, name) in outputs().filter(|_| needs_copies) {
            body += &format!(" {name} = ({}{})0;", ty.base, ty.dimensions);
        }
        if !is_void {
            body += &format!(" {result} spvld_result; return spvld_result;");
        }
        // After `template`, DXC takes the attribute only in this form.
        let attribute = if prefix.is_empty() { "SPVLD_NOINLINE" } else { "[[noinline]]" };
        let mut text = format!("{prefix}{attribute} {result} {marked}({list})\n    {{ {body} }}\n");
        if needs_copies {
            let (mut before, mut after, mut arguments) = (String::new(), String::new(), Vec::new());
            for (number, ((field, name), &direction)) in own().enumerate() {
                let copy = format!("spvld_{number}");
                match direction {
                    Direction::In => {}
                    Direction::Out => before += &format!("{}; ", field.ty.declare(&copy)),
                    Direction::InOut => {
                        before += &format!("{} = {name}; ", field.ty.declare(&copy))
                    }
                }
                if direction != Direction::In {
                    after += &format!("{name} = {copy}; ");
                }
                arguments.push(if direction == Direction::In { name.clone() } else { copy });
            }
            if !is_void {
                before += &format!("{result} spvld_result = ");
                after += "return spvld_result; ";
            }
            text += &format!(
                "{prefix}{result} {name}({list})\n    {{ {before}{marked}({}); {after}}}\n",
                arguments.join(", ")
            );
        }
        let types = signature.parameters.iter().map(|field| &field.ty).chain([&signature.result]);
        if_16_bit(types.into_iter().any(|ty| ty.is_16_bit), text)
    }

    fn parameter_list(&self, signature: &Signature, directions: &[Direction]) -> String {
        let each = signature.parameters.iter().zip(&signature.identifiers).enumerate();
        let each = each.map(|(position, (field, name))| {
            let direction = directions.get(position).map(|own| format!("{} ", own.keyword()));
            // That is how glslang is told to pass a value.
            let constant =
                if self.is_glsl() && signature.is_by_value[position] { "const " } else { "" };
            format!(
                "{constant}{}{}{}",
                direction.unwrap_or_default(),
                field.qualifiers,
                field.ty.declare(name)
            )
        });
        each.collect::<Vec<_>>().join(", ")
    }

    /// HLSL returns an array only by the name of its type.
    fn result_type(&mut self, ty: &Spelling) -> String {
        if self.is_glsl() || ty.dimensions.is_empty() {
            return format!("{}{}", ty.base, ty.dimensions);
        }
        let name = format!("spvld_{}{}", ty.base, ty.dimensions.replace('[', "_").replace(']', ""));
        let text =
            if_16_bit(ty.is_16_bit, guarded("TYPE", &format!("typedef {};\n", ty.declare(&name))));
        if !self.types_text.contains(&text) {
            self.types_text += &text;
        }
        name
    }

    /// Only comments and the structs, since a module that defines a hook includes the header too.
    pub fn hooks(&mut self) -> String {
        let mut text = String::new();
        for hook in &self.catalogue.hooks {
            let duty = match self.graph.kind(hook.node) {
                AtomKind::Function => "A hook with a default",
                _ => "A hook that another module must define",
            };
            let listed = hook.mark.iter().flat_map(|mark| &mark.parameters);
            let directions: Vec<Direction> = listed.map(|one| one.direction).collect();
            let declaration = match self.signature(hook) {
                Ok(own) => {
                    let (result, list) = (&own.result, self.parameter_list(&own, &directions));
                    format!("{}{} {}({list})", result.base, result.dimensions, hook.name)
                }
                Err(_) => format!(
                    "{}, {}",
                    names::demangle(&hook.name),
                    self.graph.type_text(self.graph.type_of(hook.node))
                ),
            };
            text += &comment(&format!("{duty}: {declaration}"));
        }
        self.close_references();
        text
    }
}
