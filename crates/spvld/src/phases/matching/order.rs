//! Which stages a pipeline can have, and in which order they run.

use spvld_grammar::enums::ExecutionModel as M;

use crate::{
    Diagnostic, LinkOption, Options, Problem,
    analysis::stages::stage_name,
    diagnostic::Fatal,
    job::{
        program::{Entry, Roots},
        units::Units,
    },
};

const PIPELINES: [&[M]; 4] = [
    &[M::Vertex, M::TessellationControl, M::TessellationEvaluation, M::Geometry, M::Fragment],
    &[M::TaskEXT, M::MeshEXT, M::Fragment],
    &[M::TaskNV, M::MeshNV, M::Fragment],
    &[M::GLCompute],
];

/// A stage, and those of which it needs one.
const NEEDS: [(M, &[M]); 7] = [
    (M::TessellationControl, &[M::TessellationEvaluation]),
    (M::TessellationEvaluation, &[M::TessellationControl]),
    (M::TessellationControl, &[M::Vertex]),
    (M::Geometry, &[M::Vertex]),
    (M::TaskEXT, &[M::MeshEXT]),
    (M::TaskNV, &[M::MeshNV]),
    (M::Fragment, &[M::Vertex, M::MeshEXT, M::MeshNV]),
];

/// The roots of each stage, from the first to the last.
pub(crate) fn stages(roots: &Roots, units: &Units, options: &Options) -> Fatal<Vec<Roots>> {
    let refuse = |message: String, entries: &[&Entry]| {
        entries.iter().fold(Diagnostic::error(Problem::EntryPoint, message), |error, entry| {
            let (file, stage) = (units[entry.unit].name(), entry.model.map(stage_name));
            let stage = stage.unwrap_or("graph".into());
            error
                .with_note(format!("{file} has the {stage} entry point `{}`", entry.name))
                .in_file(&file)
        })
    };
    if options.create_library || options.allow_partial_linkage || !options.exports.is_empty() {
        return Err(refuse(
            "a pipeline is complete, so it keeps no exports or imports".into(),
            &[],
        ));
    }
    let Some(first) = roots.entries.first() else {
        return Err(refuse("there is no entry point to make a pipeline of".into(), &[]));
    };
    let has =
        |pipeline: &[M], entry: &Entry| entry.model.is_some_and(|own| pipeline.contains(&own));
    let mut pipelines = PIPELINES.to_vec();
    for (at, entry) in roots.entries.iter().enumerate() {
        let earlier = &roots.entries[..at];
        let pick = LinkOption::ENTRY.help("pick the stages with {} NAME, STAGE:NAME or FILE:NAME");
        if let Some(same_stage) = earlier.iter().find(|own| own.model == entry.model) {
            let message = "a pipeline has one entry point for each stage";
            return Err(refuse(message.into(), &[same_stage, entry]).with_help(pick));
        }
        pipelines.retain(|pipeline| has(pipeline, entry));
        if !PIPELINES.iter().any(|pipeline| has(pipeline, entry)) {
            let message = format!(
                "{} takes the stages of a graphics or compute pipeline",
                LinkOption::PIPELINE
            );
            return Err(refuse(message, &[entry]).with_help(pick));
        } else if pipelines.is_empty() {
            let is_apart =
                |own: &&Entry| !PIPELINES.iter().any(|one| has(one, own) && has(one, entry));
            let other = earlier.iter().find(is_apart).unwrap_or(first);
            return Err(refuse("no pipeline has both of these stages".into(), &[other, entry])
                .with_help(pick));
        }
    }
    let find = |model: &M| roots.entries.iter().find(|entry| entry.model == Some(*model));
    for (model, needed) in NEEDS {
        if let Some(entry) = find(&model).filter(|_| !needed.iter().any(|own| find(own).is_some()))
        {
            let lacking =
                if needed.len() > 1 { "vertex or mesh".into() } else { stage_name(needed[0]) };
            let message =
                format!("the pipeline has a {} shader, and no {lacking} shader", stage_name(model));
            return Err(refuse(message, &[entry]));
        }
    }
    let alone =
        |entry: &Entry| Roots { entries: vec![entry.clone()], is_split: true, ..roots.clone() };
    Ok(pipelines[0].iter().filter_map(find).map(alone).collect())
}
