//! The names of outputs.

use std::collections::{HashMap, HashSet};

/// This leaves room for a suffix within 255 bytes.
const LONGEST_STEM: usize = 200;

/// Makes file names of the names in an input. They stay inside their folder, need no quoting, and
/// differ in more than case.
#[derive(Default)]
pub struct FileNames {
    taken: HashSet<String>,
    /// How many files wanted each name, so that many alike do not take quadratic time.
    wanted: HashMap<String, usize>,
}

impl FileNames {
    /// `STEM.EXTENSION`, or `STEM-2.EXTENSION` and so on if that is taken.
    pub fn make(&mut self, stem: &str, extension: &str) -> String {
        let safe = |(at, c): (usize, char)| match c {
            '.' | '-' if at > 0 => c,
            _ if c.is_ascii_alphanumeric() => c,
            _ => '_',
        };
        let stem = if stem.is_empty() { "_" } else { stem };
        let mut stem: String = stem.chars().take(LONGEST_STEM).enumerate().map(safe).collect();
        if cfg!(windows) && crate::sys::windows::is_reserved(&stem) {
            stem.insert(0, '_');
        }
        let count = self.wanted.entry(format!("{stem}.{extension}").to_lowercase()).or_default();
        loop {
            *count += 1;
            let name = match *count {
                1 => format!("{stem}.{extension}"),
                number => format!("{stem}-{number}.{extension}"),
            };
            if self.taken.insert(name.to_lowercase()) {
                return name;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_safe_and_distinct() {
        let mut names = FileNames::default();
        let stems = ["../up", "", "-o", "a b", "a/b", "A_B", "a_b-2"];
        let expected = ["_._up", "_", "_o", "a_b", "a_b-2", "A_B-3", "a_b-2-2"];
        assert_eq!(stems.map(|stem| names.make(stem, "spv")), expected.map(|s| format!("{s}.spv")));
        assert_eq!(names.make(&"é".repeat(999), "spv").len(), LONGEST_STEM + 4);
    }
}
