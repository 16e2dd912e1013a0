//! Turns a broken rule into a diagnostic that a person can act on.

use spvld_asm::Excerpts;
use spvld_validate::{Error, Place};

use crate::{Diagnostic, LinkOption, Problem};

/// A composite or an interface can fill pages.
const LONGEST_INSTRUCTION: usize = 300;

/// `OPENING: what was expected`, with notes for the instruction, its place and the rule.
pub(crate) fn describe(
    problem: Problem,
    opening: &str,
    words: &[u32],
    error: &Error,
) -> Diagnostic {
    let mut excerpts = Excerpts::new(words);
    let message = format!("{opening}: {}", with_names(error.message(), &mut excerpts));
    let mut diagnostic = Diagnostic::error(problem, message).under_rule(error.code(), error.vuid());
    if let Some(offset) = error.offset() {
        let mut text = excerpts.instruction(offset).unwrap_or_else(|| format!("at word {offset}"));
        if text.len() > LONGEST_INSTRUCTION {
            text.replace_range(text.floor_char_boundary(LONGEST_INSTRUCTION).., " ...");
        }
        diagnostic = diagnostic.with_note(text);
        let Place { function, line } = Place::of(words, offset);
        let function = function.map(|id| format!("in the function %{}", excerpts.name(id)));
        let line = line.map(|(file, line)| format!("at {file}:{line}"));
        if let Some(place) =
            function.into_iter().chain(line).reduce(|one, other| format!("{one}, {other}"))
        {
            diagnostic = diagnostic.with_note(place);
        }
    }
    let vuid = error.vuid().map(|vuid| format!(", {vuid}")).unwrap_or_default();
    diagnostic = diagnostic.with_note(format!("rule: {}{vuid}", error.code()));
    let allowing = match error.code() {
        "layout-offset" | "layout-stride" => LinkOption::SCALAR_BLOCK_LAYOUT,
        "image-offset" => LinkOption::ALLOW_OFFSET_TEXTURE_OPERAND,
        "bit-field-width" => LinkOption::ALLOW_ANY_BITWISE_WIDTH,
        _ => return diagnostic,
    };
    diagnostic.with_help(allowing.help("if the device has the feature for it, try {}"))
}

/// The validator writes ids as `%12`.
fn with_names(message: &str, excerpts: &mut Excerpts<'_>) -> String {
    let mut pieces = message.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|character: char| character.is_ascii_digit());
        let name = piece[..piece.len() - rest.len()].parse().map_or("", |id| excerpts.name(id));
        text.extend(["%", name, rest]);
    }
    text
}
