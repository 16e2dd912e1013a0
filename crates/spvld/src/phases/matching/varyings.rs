//! Checks a stage's inputs against the outputs of the stage before it.
//!
//! Vulkan matches piece by piece, so a block may feed loose variables. Two pieces match if they start
//! at the same location and component, have the same rate, and have the same type, except that an
//! output vector may be longer. How they are interpolated does not count.

use foldhash::HashMap;
use spvld_grammar::enums::{BuiltIn, ExecutionModel};

use super::Stage;
use crate::{
    Diagnostic, Problem,
    analysis::interface::{
        data::DataType,
        varyings::{Piece, Rate, Varying},
    },
    diagnostic::Log,
};

/// The built-ins that one shader hands to the next, and no fixed function makes.
const HANDED_ON: [BuiltIn; 4] =
    [BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance, BuiltIn::CullDistance];

type Output<'a> = (&'a Varying, &'a Piece);

pub(super) fn check(producer: &Stage<'_>, consumer: &Stage<'_>, log: &mut Log) {
    let is_output = |own: &&Varying| !own.is_input() || own.passes_through(producer.graph());
    let outputs = producer.varyings.iter().filter(is_output);
    let outputs: Vec<Output<'_>> =
        outputs.flat_map(|own| own.pieces.iter().map(move |piece| (own, piece))).collect();
    let by_place: HashMap<_, _> =
        outputs.iter().filter_map(|&own| Some(((own.1.place()?, own.1.rate), own))).collect();
    for input in consumer.varyings.iter().filter(|own| own.is_input()) {
        let is_read = input.passes_through(consumer.graph())
            || input.touches.iter().any(|touch| touch.access.reads);
        let is_unmatched = |piece: &&Piece| match (piece.place(), piece.built_in) {
            (Some(place), _) => {
                is_read && !by_place.get(&(place, piece.rate)).is_some_and(|own| piece.takes(own.1))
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
        }
    }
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
        None => format!("{reader} reads the input {name}, for which {writer} has no output"),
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
