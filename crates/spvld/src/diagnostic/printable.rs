//! Text that is safe on a terminal.

use std::fmt::{self, Write};

/// Shows text from an input with its control characters escaped, so that it is safe on a terminal.
///
/// ```
/// assert_eq!(spvld::Printable("a\u{1b}[2J").to_string(), "a\\u{1b}[2J");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            let reorders_text = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
            match c.is_control() || reorders_text {
                true => write!(f, "{}", c.escape_default()),
                false => f.write_char(c),
            }
        })
    }
}
