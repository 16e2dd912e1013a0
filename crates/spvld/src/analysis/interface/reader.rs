//! Turns the nodes of types, constants and names into plain [data](super::data).

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use spvld_asm::NumericType;
use spvld_grammar::{
    Id, Instructions, View,
    enums::Decoration,
    string,
    view::{self, Annotation},
};

use super::data::{Count, DataType, Member, ScalarType};
use crate::{
    constants::{
        fold::Folder,
        specialisation::{Specialisation, default_bits, is_specializable},
    },
    format::object::AtomId,
    graph::{Graph, NodeId, Type},
    job::{program::Program, units::Units},
};

/// A type's size as data can be exponential in its size as nodes. What passes a limit reads `…`.
const MOST_STEPS: usize = 1 << 18;
const STEPS_FOR_A_VARIABLE: usize = 1 << 12;
const DEEPEST: usize = 32;
/// So many words of a type's notes cost one step.
const WORDS_IN_A_STEP: usize = 32;

/// The operand of `OpTypeImage` that says so.
pub(super) const FOR_STORAGE: u32 = 2;

pub(crate) struct Reader<'a> {
    pub graph: &'a Graph,
    /// They have the names that the graph was stripped of.
    named_units: Option<&'a Units>,
    steps_left: usize,
    /// A copy of the graph, in which expressions over specialization constants are computed.
    defaults: Option<(Graph, Specialisation)>,
    counts: HashMap<NodeId, Count>,
}

/// What the type's place in a struct says about it.
#[derive(Clone, Copy, Default)]
struct Context {
    matrix_stride: Option<u32>,
    is_row_major: bool,
    is_in_pointee: bool,
    depth: usize,
}

/// Those of a node, and of its members.
#[derive(Default)]
struct Names {
    own: Option<String>,
    semantic: Option<String>,
    members: HashMap<u32, String>,
}

impl Names {
    fn among(notes: Instructions<'_>) -> Self {
        let mut names = Self::default();
        for note in notes {
            match note.view() {
                View::Name(name) if name.target == Id::OWN && name.name != [0] => {
                    names.own.get_or_insert_with(|| string::decode(name.name));
                }
                View::MemberName(name) if name.name != [0] => {
                    names.members.insert(name.member, string::decode(name.name));
                }
                _ if note.decoration() == Some(Decoration::UserSemantic) => {
                    let own = Annotation::of(note).filter(|own| own.member.is_none());
                    names.semantic =
                        own.map(|own| string::decode(own.parameters)).or(names.semantic);
                }
                _ => {}
            }
        }
        names
    }
}

/// Those of one function.
#[derive(Default)]
struct Parameters {
    names: Vec<Option<String>>,
    /// A function that it calls with exactly its parameters.
    passed_to: Option<Id>,
    /// How many words were read for this.
    words: usize,
}

impl Parameters {
    fn among(code: Instructions<'_>, notes: Instructions<'_>) -> Self {
        let words = code.clone().chain(notes.clone()).map(|inst| inst.words.len()).sum();
        let ids: Vec<Id> =
            code.clone().filter_map(view::FunctionParameter::of).map(|own| own.result).collect();
        let named = notes.filter_map(view::Name::of).filter(|own| own.name != [0]);
        let named: HashMap<_, _> = named.map(|own| (own.target, own.name)).collect();
        let mut calls = code.filter_map(view::FunctionCall::of);
        let call = calls.find(|call| call.arguments.iter().eq(ids.iter().copied()));
        Self {
            names: ids.iter().map(|id| named.get(id).map(|name| string::decode(name))).collect(),
            passed_to: call.map(|call| call.callee).filter(|callee| !callee.is_local()),
            words,
        }
    }
}

pub(crate) fn scalar_type(graph: &Graph, ty: NodeId) -> Option<ScalarType> {
    Some(match graph.ty(ty) {
        Type::Bool => ScalarType::Bool,
        Type::Int { width, is_signed: true } => ScalarType::Int(width),
        Type::Int { width, .. } => ScalarType::Uint(width),
        Type::Float { width, .. } => ScalarType::Float(width),
        _ => return None,
    })
}

/// The default of a scalar specialization constant, as `--spec` takes it.
pub(crate) fn default_text(graph: &Graph, constant: NodeId) -> Option<String> {
    match NumericType::declared_by(graph.first(graph.type_of(constant)).words) {
        Some(numeric) => numeric.print(graph.first(constant).inputs()),
        None => Some((default_bits(graph, constant) != 0).to_string()),
    }
}

impl<'a> Reader<'a> {
    pub fn new(graph: &'a Graph, named_units: Option<&'a Units>) -> Self {
        let steps_left = MOST_STEPS + 4 * graph.code.len();
        Self { graph, named_units, steps_left, defaults: None, counts: HashMap::default() }
    }

    fn names(&self, node: NodeId) -> Names {
        let graph = self.graph;
        let units = self.named_units.filter(|_| !graph.is_generated(node));
        let in_input = units.and_then(|units| {
            let read = |_: Instructions<'_>, notes: Instructions<'_>| Names::among(notes);
            units[graph.unit(node)].read_atom(graph.node(node).atom, read).ok()
        });
        in_input.unwrap_or_else(|| Names::among(graph.notes(node)))
    }

    pub fn name(&self, node: NodeId) -> Option<String> {
        self.names(node).own
    }

    /// A name for each parameter. Some compilers name only those of the body that a kernel wraps.
    pub fn parameter_names(&mut self, function: NodeId) -> Vec<Option<String>> {
        let graph = self.graph;
        let units = self.named_units.filter(|_| !graph.is_generated(function));
        let mut read = |callee: Option<Id>| {
            let found = match units.filter(|_| self.steps_left > 0) {
                Some(units) => {
                    let atom = callee.map_or(graph.node(function).atom, |id| AtomId(id.0));
                    units[graph.unit(function)].read_atom(atom, Parameters::among).ok()?
                }
                None => {
                    let node = callee.map_or(function, |id| graph.resolve(id));
                    (self.steps_left > 0)
                        .then(|| Parameters::among(graph.instructions(node), graph.notes(node)))?
                }
            };
            self.steps_left = self.steps_left.saturating_sub(found.words / WORDS_IN_A_STEP);
            Some(found)
        };
        let own = read(None).unwrap_or_default();
        let body = own.passed_to.filter(|_| own.names.iter().all(Option::is_none));
        body.and_then(|body| read(Some(body))).unwrap_or(own).names
    }

    /// The HLSL semantic of a stage's variable.
    pub fn semantic(&self, variable: NodeId) -> Option<String> {
        let Names { own, semantic, .. } = self.names(variable);
        semantic.or_else(|| crate::quirks::hlsl::semantic_in_name(&own?).map(str::to_owned))
    }

    /// What a variable holds, with its own module's names.
    pub fn data_of(&mut self, variable: NodeId) -> DataType {
        self.type_as_written(self.graph.data_type(variable), self.graph.declared_data(variable))
    }

    /// `written` is the type as its user's module has it, before it was merged with `ty`.
    pub fn type_as_written(&mut self, ty: NodeId, written: NodeId) -> DataType {
        let share = self.steps_left.min(STEPS_FOR_A_VARIABLE + 2 * self.graph.code.len());
        let rest = std::mem::replace(&mut self.steps_left, share) - share;
        let data = self.read(ty, written, Context::default());
        self.steps_left += rest;
        data
    }

    fn read(&mut self, ty: NodeId, written: NodeId, outer: Context) -> DataType {
        let graph = self.graph;
        let written = if graph.canon(written) == ty { written } else { ty };
        let words = graph.notes_range(written).len() + graph.code_range(ty).len();
        let steps_left = self.steps_left.checked_sub(1 + words / WORDS_IN_A_STEP);
        let Some(steps_left) = steps_left.filter(|_| outer.depth < DEEPEST) else {
            return DataType::Other("…".into());
        };
        self.steps_left = steps_left;
        let context = Context { depth: outer.depth + 1, ..outer };
        let scalar = scalar_type(graph, graph.scalar_type(ty));
        match (graph.ty(ty), scalar) {
            (Type::Bool | Type::Int { .. } | Type::Float { .. }, Some(scalar)) => {
                DataType::Scalar(scalar)
            }
            (Type::Vector { count, .. }, Some(scalar)) => {
                DataType::Vector { scalar, components: count }
            }
            (Type::Matrix { column, count }, Some(scalar)) => DataType::Matrix {
                scalar,
                columns: count,
                rows: graph.part_count(column).unwrap_or(1),
                stride: context.matrix_stride,
                is_row_major: context.is_row_major,
            },
            (Type::Array { element, length }, _) => DataType::Array {
                element: Box::new(self.read(element, graph.declared_element(written), context)),
                length: length.map(|length| self.count(length)),
                stride: graph.decoration_value(ty, Decoration::ArrayStride),
            },
            (Type::Struct, _) => self.read_struct(ty, written, context),
            (Type::Pointer { pointee, .. }, _) => {
                let inner =
                    Context { is_in_pointee: true, depth: context.depth, ..Context::default() };
                let written = view::TypePointer::of(graph.first(written))
                    .map_or(NodeId::NONE, |pointer| graph.named_by(pointer.pointee));
                let pointee = pointee.filter(|_| !context.is_in_pointee);
                DataType::Pointer {
                    pointee: pointee.map(|own| self.read(own, written, inner).into()),
                }
            }
            (Type::Image(image), _) => self.image(image, false),
            (Type::SampledImage { image }, _) if let Type::Image(image) = graph.ty(image) => {
                self.image(image, true)
            }
            _ => DataType::Other(graph.type_text(ty)),
        }
    }

    fn image(&self, image: view::TypeImage<'_>, has_sampler: bool) -> DataType {
        DataType::Image {
            scalar: scalar_type(self.graph, self.graph.resolve(image.texel)),
            dim: image.dim,
            is_arrayed: image.arrayed != 0,
            is_multisampled: image.multisampled != 0,
            is_storage: image.sampled == FOR_STORAGE,
            has_sampler,
            format: image.format,
        }
    }

    fn read_struct(&mut self, ty: NodeId, written: NodeId, context: Context) -> DataType {
        let (graph, mut names) = (self.graph, self.names(written));
        let name_bytes =
            names.own.iter().chain(names.members.values()).map(String::len).sum::<usize>();
        self.steps_left = self.steps_left.saturating_sub(name_bytes / (4 * WORDS_IN_A_STEP));
        let key = |note: Annotation<'_>| Some(((note.member?, note.decoration), note.value()));
        let layout: HashMap<_, _> = graph.annotations(ty).filter_map(key).collect();
        let written = view::TypeStruct::of(graph.first(written)).map(|own| own.members);
        let types = graph.members(ty);
        self.steps_left = self.steps_left.saturating_sub(types.len());
        let member = |(number, ty): (u32, NodeId)| {
            let value = |decoration| layout.get(&(number, decoration)).copied().flatten();
            let context = Context {
                matrix_stride: value(Decoration::MatrixStride),
                is_row_major: layout.contains_key(&(number, Decoration::RowMajor)),
                ..context
            };
            let written = written.and_then(|all| all.get(number as usize));
            Member {
                name: names.members.remove(&number),
                offset: value(Decoration::Offset),
                ty: self.read(ty, written.map_or(ty, |id| graph.named_by(id)), context),
            }
        };
        let members: Vec<Member> = (0..).zip(types).map(member).collect();
        DataType::Struct { name: names.own, members }
    }

    /// The value of an integer constant of any kind.
    pub fn count(&mut self, constant: NodeId) -> Count {
        if let Some(value) = self.graph.integer(constant) {
            return Count::fixed(value);
        }
        if !self.counts.contains_key(&constant) {
            let (value, constants) = (self.default_of(constant), self.spec_ids_in(constant));
            self.counts.insert(constant, Count { value: value.unwrap_or(0), constants });
        }
        self.steps_left = self.steps_left.saturating_sub(self.counts[&constant].constants.len());
        self.counts[&constant].clone()
    }

    fn default_of(&mut self, constant: NodeId) -> Option<u64> {
        let graph = self.graph;
        if graph.spec_id(constant).is_some() {
            return Some(default_bits(graph, constant));
        }
        let (copy, values) = self.defaults.get_or_insert_with(|| {
            let folder = Folder::new(graph, &Program::default());
            (graph.clone(), Specialisation::new(graph, folder, HashMap::default(), true))
        });
        let value = values.value(copy, constant);
        copy.bits(value.into())
    }

    fn spec_ids_in(&mut self, constant: NodeId) -> Vec<u32> {
        let graph = self.graph;
        let (mut found, mut seen, mut pending) =
            (BTreeSet::new(), HashSet::default(), vec![constant]);
        while let Some(node) = pending.pop().filter(|_| self.steps_left > 0) {
            self.steps_left -= 1;
            found.extend(graph.spec_id(node));
            let parts = graph.code_uses(node).iter().map(|&used| graph.canon(used));
            pending
                .extend(parts.filter(|&part| is_specializable(graph, part) && seen.insert(part)));
        }
        found.into_iter().collect()
    }
}
