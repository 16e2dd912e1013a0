//! `--pipeline`: checks that the entry points are the stages of one pipeline, and that those fit
//! together. Each stage is in a graph of its own.

mod order;
mod payload;
mod resources;
mod varyings;

use foldhash::HashMap;
use spvld_grammar::enums::ExecutionModel;

pub(crate) use self::order::stages;
use crate::{
    Diagnostic, Options,
    analysis::{
        interface::{
            declarations::Declarations,
            reader::Reader,
            resources::{Resource, ResourceUse},
            usage::{Touch, Usage},
            varyings::Varying,
        },
        stages::stage_name,
    },
    diagnostic::{Fatal, Log},
    graph::{Graph, NodeId},
    job::units::Units,
};

/// What one stage shows to the others.
struct Stage<'a> {
    reader: Reader<'a>,
    units: &'a Units,
    entry: NodeId,
    model: ExecutionModel,
    varyings: Vec<Varying>,
    /// Those that its code uses.
    resources: Vec<(Resource, ResourceUse)>,
    /// Of the variables that are no varyings.
    touches: HashMap<NodeId, Vec<Touch>>,
}

/// `stages` are the graphs with their entry points, in the order in which they run.
pub(crate) fn check(
    stages: &[(&Graph, NodeId)],
    units: &Units,
    options: &Options,
    log: &mut Log,
) -> Fatal<()> {
    let read = |&(graph, entry)| Stage::new(graph, entry, units, options);
    let mut stages: Vec<Stage<'_>> = stages.iter().map(read).collect();
    let mut declarations = Declarations::new(units);
    for at in 1..stages.len() {
        varyings::check(&stages[at - 1], &stages[at], options, log);
        for earlier in &stages[..at] {
            resources::check([earlier, &stages[at]], options, &mut declarations, log)?;
        }
    }
    payload::check(&mut stages, log);
    Ok(())
}

impl<'a> Stage<'a> {
    fn new(graph: &'a Graph, entry: NodeId, units: &'a Units, options: &Options) -> Self {
        let mut reader = Reader::new(graph, options.strip_debug.then_some(units));
        let mut touches = Usage::of_entry(graph, entry).by_variable();
        let varyings = Varying::among(&mut reader, entry, &mut touches);
        let used = graph.in_input_order(touches.keys().copied()).into_iter();
        let resources = used.filter_map(|node| {
            let resource = Resource::of(&mut reader, node)?;
            let usage = resource.use_by(&touches[&node]);
            Some((resource, usage))
        });
        let (resources, model) = (resources.collect(), graph.entry_model(entry));
        Self { reader, units, entry, model, varyings, resources, touches }
    }

    fn graph(&self) -> &'a Graph {
        self.reader.graph
    }

    /// "the vertex shader"
    fn title(&self) -> String {
        format!("the {} shader", stage_name(self.model))
    }

    /// Adds a note that reads `SUBJECT in FILE PREDICATE`, where the file is that of `node`.
    fn note(&self, error: Diagnostic, node: NodeId, subject: &str, predicate: &str) -> Diagnostic {
        let unit = &self.units[self.graph().unit(node)];
        let file = unit.name_at(self.graph().source_line(node));
        error.with_note(format!("{subject} in {file} {predicate}")).in_file(&unit.name())
    }
}
