//! Checks a stage's inputs against the outputs of the stage before it.
//!
//! Vulkan matches piece by piece, so a block may feed loose variables. Two pieces match if they start
//! at the same location and component, have the same rate, and have the same type, except that an
//! output vector may be longer from Vulkan 1.3 on. How they are interpolated does not count.

use foldhash::HashMap;
use spvld_grammar::{
    enums::{BuiltIn, Decoration, ExecutionModel},
    string,
};

use super::Stage;
use crate::{
    Diagnostic, Help, LinkOption, Options, Problem, Warning,
    analysis::interface::{
        data::DataType,
        varyings::{Piece, Rate, Varying},
    },
    diagnostic::Log,
    quirks,
};

/// The built-ins that one shader hands to the next, and no fixed function makes.
const HANDED_ON: [BuiltIn; 4] =
    [BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance, BuiltIn::CullDistance];

type Output<'a> = (&'a Varying, &'a Piece);

pub(super) fn check(producer: &Stage<'_>, consumer: &Stage<'_>, options: &Options, log: &mut Log) {
    let is_output = |own: &&Varying| !own.is_input() || own.passes_through(producer.graph());
    let outputs = producer.varyings.iter().filter(is_output);
    let outputs: Vec<Output<'_>> =
        outputs.flat_map(|own| own.pieces.iter().map(move |piece| (own, piece))).collect();
    let by_place: HashMap<_, _> =
        outputs.iter().filter_map(|&own| Some(((own.1.place()?, own.1.rate), own))).collect();
    for input in consumer.varyings.iter().filter(|own| own.is_input()) {
        // Any other input leaves the stage's interface if it has no output.
        let stays = input.is_needed(consumer.graph());
        let is_unmatched = |piece: &&Piece| match (piece.place(), piece.built_in) {
            (Some(place), _) => {
                stays && !by_place.get(&(place, piece.rate)).is_some_and(|own| piece.takes(own.1))
            }
            (None, Some(built_in)) => {
                consumer.model != ExecutionModel::Fragment
                    && HANDED_ON.contains(&built_in)
                    && input.is_read(piece)
                    && !outputs.iter().any(|own| own.1.built_in == Some(built_in))
            }
            (None, None) => false,
        };
        if let Some(piece) = input.pieces.iter().find(is_unmatched) {
            let nearest = log.wants_detail().then(|| nearest(&outputs, piece)).flatten();
            log.report(mismatch([producer, consumer], nearest, (input, piece)));
            continue;
        }
        let pairs = input.pieces.iter().filter(|_| stays).filter_map(|piece| {
            Some([*by_place.get(&(piece.place()?, piece.rate))?, (input, piece)])
        });
        let stages = [producer, consumer];
        let mut problems = pairs.filter_map(|pair| {
            crossing(stages, pair, &outputs).or_else(|| too_long(stages, pair, options))
        });
        problems.next().into_iter().for_each(|problem| log.report(problem));
    }
}

/// What its source matches it by: its semantic in HLSL, and its name in GLSL.
fn meaning(stage: &Stage<'_>, (variable, piece): Output<'_>) -> Option<String> {
    let stated = stage.graph().decoration(variable.node(), Decoration::UserSemantic);
    let stated =
        stated.filter(|_| piece.members.is_empty()).map(|own| string::decode(own.parameters));
    let name = piece.name.as_deref();
    match stated.as_deref().or(name.and_then(quirks::hlsl::semantic_in_name)) {
        Some(semantic) => Some(quirks::hlsl::normal_semantic(semantic)),
        // Two stages often have their own names for a block's instance.
        None => name.and_then(|own| own.rsplit('.').next()).map(str::to_owned),
    }
}

/// The error for an input whose namesake is another output than the one at its location.
fn crossing(
    [producer, consumer]: [&Stage<'_>; 2],
    [output, input]: [Output<'_>; 2],
    outputs: &[Output<'_>],
) -> Option<Diagnostic> {
    let (given, wanted) = (meaning(producer, output)?, meaning(consumer, input)?);
    if given == wanted || !input.0.is_read(input.1) {
        return None;
    }
    let is_meant = |own: &&Output<'_>| {
        own.1.place().is_some() && meaning(producer, **own).as_ref() == Some(&wanted)
    };
    let meant = outputs.iter().find(is_meant)?;
    let (reader, writer) = (consumer.title(), producer.title());
    let message = format!("{reader} reads `{wanted}` from where {writer} writes `{given}`");
    let error = Diagnostic::refuse(Warning::CrossedVaryings, message);
    let error = producer.note(error, meant.0.node(), &label(meant.1), &text(meant.1));
    let error = consumer.note(error, input.0.node(), &label(input.1), &text(input.1));
    Some(error.with_help("declare the same variables in both stages, or give them their locations"))
}

fn too_long(
    [producer, consumer]: [&Stage<'_>; 2],
    [output, input]: [Output<'_>; 2],
    options: &Options,
) -> Option<Diagnostic> {
    let env = options
        .target_env
        .filter(|env| !env.has_longer_outputs() && input.1.is_shorter_than(output.1))?;
    let message = format!(
        "{}'s input {} is shorter than its output, which {env} allows only with maintenance4",
        consumer.title(),
        label(input.1)
    );
    let error = Diagnostic::refuse(Warning::LongerOutput, message);
    let error = producer.note(error, output.0.node(), &label(output.1), &text(output.1));
    let error = consumer.note(error, input.0.node(), &label(input.1), &text(input.1));
    let raise = LinkOption::TARGET_ENV.help("use {}").with_value("vulkan1.3");
    Some(error.with_help(Help::from("declare them alike").or(raise)))
}

/// The output that was probably meant: one at the input's location, or else one of its name.
fn nearest<'a>(outputs: &[Output<'a>], input: &Piece) -> Option<Output<'a>> {
    let (location, component) = input.place()?;
    let holds_it = |own: &&Output<'_>| {
        own.1
            .place()
            .is_some_and(|(first, _)| location >= first && location - first < own.1.locations)
    };
    let distance = |own: &&Output<'_>| {
        (own.1.rate != input.rate, own.1.component > component, own.1.component.abs_diff(component))
    };
    let is_namesake = |own: &&Output<'_>| input.name.is_some() && own.1.name == input.name;
    let there = outputs.iter().filter(holds_it).min_by_key(distance);
    there.or_else(|| outputs.iter().find(is_namesake)).copied()
}

fn mismatch(
    [producer, consumer]: [&Stage<'_>; 2],
    output: Option<Output<'_>>,
    (variable, input): Output<'_>,
) -> Diagnostic {
    let (reader, writer, name) = (consumer.title(), producer.title(), label(input));
    let message = match output {
        Some((_, output)) => {
            format!("{reader}'s input {name} does not match {writer}'s output {}", label(output))
        }
        None => {
            let is_read = variable.is_read(input) || variable.passes_through(consumer.graph());
            let verb = if is_read { "reads" } else { "must keep" };
            format!("{reader} {verb} the input {name}, for which {writer} has no output")
        }
    };
    let error = Diagnostic::error(Problem::Interface, message);
    let error = input.name.iter().fold(error, |error, name| error.about(name));
    let error = match output {
        Some((own, output)) => producer.note(error, own.node(), &label(output), &text(output)),
        None => {
            let entry = producer.graph().quoted_label(producer.entry);
            producer.note(error, producer.entry, &entry, "is the stage before it")
        }
    };
    let error = consumer.note(error, variable.node(), &name, &text(input));
    match output.map(|(_, output)| (&output.ty, &input.ty)) {
        Some((DataType::Vector { scalar, .. }, DataType::Scalar(own))) if scalar == own => {
            error.with_help("an input may be a shorter vector than its output, but no scalar")
        }
        _ => error,
    }
}

fn label(piece: &Piece) -> String {
    let name = piece.built_in.map(|own| own.to_string()).or_else(|| piece.name.clone());
    name.map_or("(unnamed)".into(), |name| format!("`{name}`"))
}

/// "is f32x2 at location 1, component 2"
fn text(piece: &Piece) -> String {
    let place = match piece.place() {
        Some((location, 0)) => format!(" at location {location}"),
        Some((location, component)) => format!(" at location {location}, component {component}"),
        None => String::new(),
    };
    let rate = match piece.rate {
        Rate::Vertex => "",
        Rate::Patch => ", per patch",
        Rate::Primitive => ", per primitive",
    };
    format!("is {}{place}{rate}", piece.ty.spelled_out())
}
