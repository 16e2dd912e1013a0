//! What the table in `options.rs` is made of, and how an option is set from text.

use std::{fmt, str::FromStr};

use crate::{Diagnostic, Error, Help, Options, Problem, TargetEnv, Warning};

/// One of the [`Options`] by its name, for a front end that takes them as text. Its `Display` form is
/// the command's flag.
///
/// ```
/// let (mut options, bind) = (spvld::Options::default(), "bind".parse::<spvld::LinkOption>()?);
/// assert_eq!(bind.value_name(), Some("NAME=SET:BINDING"));
/// options.set(bind, Some("shadow_map=1:4"))?;
/// assert_eq!(options.bindings, [("shadow_map".into(), 1, 4)]);
/// # Ok::<(), spvld::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct LinkOption {
    pub(super) name: &'static str,
    pub(super) value_name: Option<&'static str>,
    pub(super) topic: &'static str,
    pub(super) description: &'static str,
    pub(super) is_list: bool,
    pub(super) choices: fn() -> Vec<&'static str>,
    pub(super) set: fn(&mut Options, &str) -> Result<(), Refusal>,
    pub(super) given: fn(&Options) -> Option<String>,
}

impl LinkOption {
    /// The command's flag without its dashes, such as `target-env`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The form of its value, such as `OLD=NEW`. A switch has none.
    pub fn value_name(self) -> Option<&'static str> {
        self.value_name
    }

    /// The heading under which it is listed.
    pub fn topic(self) -> &'static str {
        self.topic
    }

    /// What it does, in one sentence.
    pub fn description(self) -> &'static str {
        self.description.trim_start()
    }

    /// Whether each use adds a value. Otherwise the last use holds.
    pub fn is_list(self) -> bool {
        self.is_list
    }

    /// The values that it takes, if they are a fixed set of names.
    pub fn choices(self) -> Vec<&'static str> {
        (self.choices)()
    }

    /// A suggestion in whose `sentence` this option takes the place of `{}`.
    pub(crate) fn help(self, sentence: &'static str) -> Help {
        Help::naming(self.name, sentence)
    }
}

impl PartialEq for LinkOption {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for LinkOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.name)
    }
}

/// It also takes `optimize`.
impl FromStr for LinkOption {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let alias = (name == "optimize").then_some(Self::OPTIMISE);
        let found = Self::all().find(|option| option.name == name).or(alias);
        found.ok_or_else(|| refuse(format!("unknown option `{name}`")))
    }
}

impl Options {
    /// The options for the validator that are set, as words for the command line of `spirv-val`.
    pub fn validator_flags(&self) -> Vec<String> {
        let own = LinkOption::all().filter(|option| option.is_for_validator());
        let given = own.filter_map(|option| Some([option.to_string(), (option.given)(self)?]));
        given.flatten().filter(|word| !word.is_empty()).collect()
    }

    /// Turns a switch on, which takes `None`, or gives an option a value as the command's flag does.
    pub fn set(&mut self, option: LinkOption, value: Option<&str>) -> Result<(), Error> {
        let name = option.name;
        match (option.value_name, value) {
            (None, Some(_)) => Err(refuse(format!("the option `{name}` takes no value"))),
            (Some(_), None) => Err(refuse(format!("the option `{name}` needs a value"))),
            (form, text) => (option.set)(self, text.unwrap_or_default()).map_err(|why| match why {
                Refusal::Expected(what) => refuse(format!(
                    "the option `{name}` takes {}",
                    what.or(form).unwrap_or_default()
                )),
                Refusal::Unknown(error) => error,
            }),
        }
    }
}

fn refuse(message: String) -> Error {
    Diagnostic::error(Problem::BadInput, message).into()
}

/// Why a text is no value of an option.
pub(super) enum Refusal {
    /// It lacks the form that this names, or else the form that the table gives.
    Expected(Option<&'static str>),
    /// It is none of the choices.
    Unknown(Error),
}

/// The type of an option's field.
pub(super) trait Value {
    const IS_LIST: bool = false;

    /// A switch gets an empty text.
    fn set(&mut self, text: &str) -> Result<(), Refusal>;

    /// The text that it was set to. Only the types of the validator's options tell.
    fn given(&self) -> Option<String> {
        None
    }

    fn choices() -> Vec<&'static str> {
        Vec::new()
    }
}

impl Value for bool {
    fn set(&mut self, _: &str) -> Result<(), Refusal> {
        *self = true;
        Ok(())
    }

    fn given(&self) -> Option<String> {
        self.then(String::new)
    }
}

impl Value for usize {
    fn set(&mut self, text: &str) -> Result<(), Refusal> {
        *self = text.parse().map_err(|_| Refusal::Expected(Some("a number")))?;
        Ok(())
    }
}

impl Value for Option<u32> {
    fn given(&self) -> Option<String> {
        self.map(|number| number.to_string())
    }

    fn set(&mut self, text: &str) -> Result<(), Refusal> {
        *self = Some(text.parse().map_err(|_| Refusal::Expected(Some("a number")))?);
        Ok(())
    }
}

impl Value for Option<TargetEnv> {
    fn set(&mut self, text: &str) -> Result<(), Refusal> {
        *self = Some(text.parse().map_err(Refusal::Unknown)?);
        Ok(())
    }

    fn choices() -> Vec<&'static str> {
        TargetEnv::all().map(TargetEnv::name).collect()
    }
}

impl<T: Item> Value for Vec<T> {
    const IS_LIST: bool = true;

    fn set(&mut self, text: &str) -> Result<(), Refusal> {
        self.push(T::parse(text)?);
        Ok(())
    }

    fn choices() -> Vec<&'static str> {
        T::choices()
    }
}

/// One value of an option that is a list.
pub(super) trait Item: Sized {
    fn parse(text: &str) -> Result<Self, Refusal>;

    fn choices() -> Vec<&'static str> {
        Vec::new()
    }
}

impl Item for String {
    fn parse(text: &str) -> Result<Self, Refusal> {
        Ok(text.into())
    }
}

impl Item for Warning {
    fn parse(text: &str) -> Result<Self, Refusal> {
        text.parse().map_err(Refusal::Unknown)
    }

    fn choices() -> Vec<&'static str> {
        Warning::all().map(Warning::name).collect()
    }
}

/// `LEFT=RIGHT`. It is cut at the last `=`, because the left side may hold a file's path.
impl Item for (String, String) {
    fn parse(text: &str) -> Result<Self, Refusal> {
        match text.rsplit_once('=') {
            Some((left, right)) if !left.is_empty() && !right.is_empty() => {
                Ok((left.into(), right.into()))
            }
            _ => Err(Refusal::Expected(None)),
        }
    }
}

/// `NAME=SET:BINDING`
impl Item for (String, u32, u32) {
    fn parse(text: &str) -> Result<Self, Refusal> {
        let (name, place) = <(String, String)>::parse(text)?;
        let number = |text: &str| text.parse().map_err(|_| Refusal::Expected(None));
        let (set, binding) = place.split_once(':').ok_or(Refusal::Expected(None))?;
        Ok((name, number(set)?, number(binding)?))
    }
}

/// Makes the struct `Options`, and a constant of [`LinkOption`] for each of its fields.
macro_rules! options {
    ($($topic:literal {
        $($(#[doc = $doc:literal])+
        $constant:ident($name:literal $(, $value:literal)?) => $field:ident: $ty:ty,)+
    })+) => {
        /// Options of a link. Each field but `cache` is one of the command's flags, and a
        /// [`LinkOption`]. A tuple holds the parts of the flag's value, in their order.
        ///
        /// ```
        /// let mut options = spvld::Options::default();
        /// options.create_library = true;
        /// options.exports.push("shade".into());
        /// ```
        ///
        /// By default a link starts no thread; `threads` counts the caller's too. `time` fills
        /// [`Linked::phases`](crate::Linked::phases), unless there is no clock, as on WebAssembly.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct Options {
            $($(
                #[doc = concat!(" `--", $name, $(" ", $value,)? "`:")]
                $(#[doc = $doc])+
                pub $field: $ty,
            )+)+
            /// When optimising, where to find and leave functions that other links have too.
            pub cache: Option<Cache>,
            /// The output is a prepared shader, whose code must name the resources that it keeps.
            pub(crate) anchors_bindings: bool,
        }

        impl LinkOption {
            $($(
                $(#[doc = $doc])+
                pub const $constant: Self = Self {
                    name: $name,
                    value_name: [$(Some($value),)? None][0],
                    topic: $topic,
                    description: concat!($($doc),+),
                    is_list: <$ty as Value>::IS_LIST,
                    choices: <$ty as Value>::choices,
                    set: |options, text| Value::set(&mut options.$field, text),
                    given: |options| Value::given(&options.$field),
                };
            )+)+

            const WITH_FIELDS: &[Self] = &[$($(Self::$constant,)+)+];
        }
    };
}

pub(super) use options;

#[cfg(test)]
mod tests {
    use super::*;

    fn set(options: &mut Options, name: &str, value: Option<&str>) -> Result<(), String> {
        name.parse().and_then(|option| options.set(option, value)).map_err(|it| it.to_string())
    }

    #[test]
    fn values_reach_their_fields() {
        let mut options = Options::default();
        let settings = [("entry", "a"), ("entry", "b"), ("bind", "a=b.spv:map=1:2")];
        let more = [("rename-entry", "x=1.spv:main=e"), ("target-env", "vulkan1.2")];
        for (name, value) in settings.into_iter().chain(more) {
            set(&mut options, name, Some(value)).unwrap();
        }
        set(&mut options, "relocatable", None).unwrap();
        set(&mut options, "optimize", None).unwrap();
        assert_eq!(options.bindings, [("a=b.spv:map".into(), 1, 2)]);
        assert!(options.create_library && options.allow_partial_linkage && options.optimise);
        assert_eq!(options.entries, ["a", "b"]);
        assert_eq!(options.rename_entries, [("x=1.spv:main".into(), "e".into())]);
        assert_eq!(options.target_env.unwrap().name(), "vulkan1.2");
    }

    #[test]
    fn a_refusal_names_what_is_taken_and_changes_nothing() {
        let mut options = Options::default();
        for (name, value, words) in [
            ("bind", Some("map=1"), "takes NAME=SET:BINDING"),
            ("spec", Some("A="), "takes NAME=VALUE"),
            ("threads", Some("-1"), "takes a number"),
            ("no-warn", Some("all"), "no-entry-point"),
            ("strict", Some(""), "takes no value"),
            ("entry", None, "needs a value"),
        ] {
            let refusal = set(&mut options, name, value).unwrap_err();
            assert!(refusal.contains(words), "{refusal}");
        }
        assert_eq!(options, Options::default());
    }
}
