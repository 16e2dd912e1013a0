//! Keeps released signatures when the grammar appends an operand to an instruction or enumerant.

use std::collections::HashMap;

use crate::parameters::Parameter;

/// How many operands each method and variant took in its first release.
pub struct Released<'a>(HashMap<&'a str, usize>);

/// One method or variant for an item of the grammar.
pub struct Form<'p> {
    /// Empty for the released form, and `_with_OPERAND` for that of each later operand.
    pub suffix: String,
    pub parameters: &'p [Parameter],
}

impl<'a> Released<'a> {
    pub fn parse(text: &'a str) -> Self {
        let rows = text.lines().filter(|line| !line.starts_with('#')).flat_map(|line| {
            let (count, names) = line.split_once(' ').expect("a line has a count and names");
            let count = count.parse().expect("a line starts with a count");
            names.split(' ').map(move |name| (name, count))
        });
        Self(rows.collect())
    }

    /// The released form of `name`, and one more for each operand that has come since. Each takes
    /// the operands up to its own, so yet another operand changes none of them.
    pub fn forms<'p>(&self, name: &str, parameters: &'p [Parameter]) -> Vec<Form<'p>> {
        let released = self.0.get(name).map_or(parameters.len(), |&n| n.min(parameters.len()));
        let form = |count: usize| {
            let added = parameters[released..count].last();
            let suffix = added.map(|operand| format!("_with_{}", operand.name)).unwrap_or_default();
            Form { suffix, parameters: &parameters[..count] }
        };
        (released..=parameters.len()).map(form).collect()
    }
}
