//! JSON for standard output and standard error.

use serde::Serialize;
use spvld::Printable;

/// Compact JSON that is safe on a terminal: JSON itself escapes only the controls below U+0020.
pub fn json(value: &impl Serialize) -> String {
    made_safe(&serde_json::to_string(value).expect("the value has only strings for keys"))
}

/// Likewise, for a file that people read too.
pub fn indented_json(value: &impl Serialize) -> String {
    made_safe(&serde_json::to_string_pretty(value).expect("the value has only strings for keys"))
}

fn made_safe(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c > '~' && Printable(c.encode_utf8(&mut [0; 4])).to_string().starts_with('\\') {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}
