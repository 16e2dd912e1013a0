//! What to try about a problem, in a form that each front end spells in its own way.

use std::fmt;

/// What to try. Where it names an option, the command spells that as a flag and C as a string, and a
/// front end that lacks the option leaves that suggestion out.
///
/// ```
/// # let main = spvld::Input::new("main", include_str!("../../doc/main.spvasm"))?;
/// let error = spvld::link(&[main], &spvld::Options::default()).err().unwrap();
/// let help = error.diagnostics()[0].structured_help().unwrap();
/// let as_argument = help.spell(|option| Some(format!("{}=True", option.name().replace('-', "_"))));
/// assert!(as_argument.unwrap().ends_with("or keep it an import with allow_partial_linkage=True"));
/// assert_eq!(help.spell(|_| None).unwrap(), "add the input that defines it");
/// # Ok::<(), spvld::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Help(Vec<Suggestion>);

/// One part of a help. It must make sense without the parts that name an option.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Suggestion {
    /// What joins it to an earlier part.
    joint: &'static str,
    text: String,
    /// The option, and the text that follows it.
    option: Option<(Mention, &'static str)>,
}

/// An option as a [`Help`] names it. Its `Display` form is the command's flag, with any value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mention {
    name: &'static str,
    value: Option<String>,
}

impl Mention {
    /// The name of the suggestion to [`split`](crate::split), which only the command has as an option.
    pub const SPLIT: &str = "split";

    /// The command's flag without its dashes. Most are a [`LinkOption`](crate::LinkOption)'s name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The value to give it. That may quote an input, and have placeholders such as `NEW`.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.name)?;
        self.value.iter().try_for_each(|value| write!(f, " {value}"))
    }
}

impl Help {
    /// A suggestion in whose `sentence` the option `name` takes the place of `{}`. For an option of
    /// a link, use `LinkOption::help`.
    pub(crate) fn naming(name: &'static str, sentence: &'static str) -> Self {
        let (before, after) = sentence.split_once("{}").expect("the sentence has a `{}`");
        let option = Some((Mention { name, value: None }, after));
        Self(vec![Suggestion { joint: "", text: before.into(), option }])
    }

    /// A suggestion to split the output, which takes the place of `{}`.
    pub(crate) fn to_split(sentence: &'static str) -> Self {
        Self::naming(Mention::SPLIT, sentence)
    }

    /// Gives a value to the option that was named last.
    pub(crate) fn with_value(mut self, value: impl Into<String>) -> Self {
        let last = self.0.iter_mut().rev().find_map(|suggestion| suggestion.option.as_mut());
        last.expect("the help names an option").0.value = Some(value.into());
        self
    }

    /// Adds another way out, after ", or".
    pub(crate) fn or(self, alternative: impl Into<Self>) -> Self {
        self.joined(", or ", alternative.into())
    }

    /// Adds a further remark, after a semicolon.
    pub(crate) fn and(self, more: impl Into<Self>) -> Self {
        self.joined("; ", more.into())
    }

    fn joined(mut self, joint: &'static str, mut more: Self) -> Self {
        more.0[0].joint = joint;
        self.0.append(&mut more.0);
        self
    }

    /// The text, with each option as `spelling` gives it. A suggestion whose option has no spelling
    /// is left out, and the result is `None` if all are.
    pub fn spell(&self, spelling: impl Fn(&Mention) -> Option<String>) -> Option<String> {
        let mut spelled: Option<String> = None;
        for Suggestion { joint, text, option } in &self.0 {
            let sentence = match option {
                Some((mention, after)) => match spelling(mention) {
                    Some(option) => format!("{text}{option}{after}"),
                    None => continue,
                },
                None => text.clone(),
            };
            spelled = Some(spelled.map(|start| start + joint).unwrap_or_default() + &sentence);
        }
        spelled
    }
}

/// A suggestion that names no option.
impl From<String> for Help {
    fn from(text: String) -> Self {
        Self(vec![Suggestion { joint: "", text, option: None }])
    }
}

/// A suggestion that names no option.
impl From<&str> for Help {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_an_input_is_never_taken_for_an_option() {
        let name = "a, or --strict; {}";
        let help = Help::from(format!("did you mean {name}"))
            .or(Help::naming("import", "add {} here").with_value(name))
            .and(Help::to_split("{} helps"));
        let only = |wanted| help.spell(|it| (it.name() == wanted).then(|| it.to_string())).unwrap();
        assert_eq!(only("import"), format!("did you mean {name}, or add --import {name} here"));
        assert_eq!(only("split"), format!("did you mean {name}; --split helps"));
    }
}
