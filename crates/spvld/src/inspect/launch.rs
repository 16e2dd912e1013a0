//! What running one entry point asks of a device. This is for `spvld-device` alone, which is
//! released together with this crate; any release may change it.

use spvld_grammar::{
    Inst, Op, Version,
    enums::{AddressingModel, Capability, ExecutionModel, StorageClass},
    view,
};

use super::{Mode, module, survey::survey};
pub use crate::analysis::interface::ResourceKind;
use crate::{
    Error, Input,
    analysis::{
        calls::{self, Walker},
        interface::Declared,
    },
    format::object::AtomKind,
    graph::{Graph, NodeId},
};

/// What an entry point's module and call graph need.
#[allow(missing_docs)]
pub struct Launch {
    pub model: ExecutionModel,
    pub version: Version,
    pub addressing: AddressingModel,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
    pub modes: Vec<Mode>,
    /// Those that its call graph uses. Others need no binding.
    pub resources: Vec<Resource>,
    /// For each parameter that is a pointer, its storage class.
    pub parameters: Vec<Option<StorageClass>>,
}

/// A descriptor, or the push constants.
#[allow(missing_docs)]
pub struct Resource {
    pub kind: ResourceKind,
    pub set: u32,
    pub binding: u32,
    pub is_array: bool,
}

impl Launch {
    /// One for each entry point called `name` in the input's modules.
    pub fn of(input: &Input, name: &str) -> Result<Vec<Self>, Error> {
        let mut launches = Vec::new();
        for survey in survey(input, 0) {
            let (graph, summary) = survey.map(|survey| (survey.graph, survey.summary))?;
            let graph = &graph;
            let preamble = graph.of_kind(AtomKind::Preamble).next().unwrap_or_default();
            let mut walker = Walker::new(graph, &calls::call_order(graph), |_| false);
            for entry in
                graph.of_kind(AtomKind::EntryPoint).filter(|&one| graph.entry_name(one) == name)
            {
                let function = graph.entry_function(entry);
                walker.walk(graph, function)?;
                let variables =
                    walker.reached().filter(|&node| graph.kind(node) == AtomKind::Variable);
                let variables = graph.in_input_order(variables).into_iter();
                let extensions = graph.notes(preamble).filter(|note| note.op() == Op::Extension);
                let class = |own: view::FunctionParameter<'_>| {
                    graph.pointer_class(graph.resolve(own.result_type))
                };
                launches.push(Self {
                    model: graph.entry_model(entry),
                    version: summary.version,
                    addressing: summary.addressing,
                    capabilities: graph.capabilities(preamble).collect(),
                    extensions: extensions.map(Inst::text).collect(),
                    modes: graph.modes(entry).map(|note| module::mode(graph, note)).collect(),
                    resources: variables.filter_map(|node| resource(graph, node)).collect(),
                    parameters: graph.parameters(function).map(class).collect(),
                });
            }
        }
        Ok(launches)
    }
}

fn resource(graph: &Graph, variable: NodeId) -> Option<Resource> {
    let declared = Declared::of(graph, variable);
    let kind = declared.resource(graph)?;
    let (set, binding) =
        declared.descriptor().or((kind == ResourceKind::PushConstants).then_some((0, 0)))?;
    Some(Resource { kind, set, binding, is_array: graph.array_element(declared.data).is_some() })
}
