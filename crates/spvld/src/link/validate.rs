//! Validates a link's output, and finds whose fault it is if it is invalid. Only the check itself
//! must be fast: the search for a culprit validates the inputs, and may link again.

use spvld_grammar::enums::Capability;
use spvld_validate::Error as Broken;

use crate::{
    Diagnostic, Input, LinkOption, Options, Problem, TargetEnv,
    diagnostic::Fatal,
    job::{Job, units::Unit},
    quirks,
    validation::{Rules, describe},
};

/// How many of the given constants are tried, one at a time, as the cause.
const MOST_SUSPECTS: usize = 32;

const UNBOUND: &str = "binding-missing";
/// The rules that depend on an entry point, and so can be broken by a library that is valid alone.
const OF_ENTRY_POINTS: &[&str] = &[
    "stage",
    "missing-mode",
    "location-overlap",
    "location-missing",
    "interpolation",
    "built-in-repeated",
    "built-in-type",
    "storage-access",
];

pub(super) struct Output<'a> {
    pub words: &'a [u32],
    pub capabilities: &'a [Capability],
    pub job: Job<'a>,
    /// The values that constants got beyond those of the options.
    pub more_specs: &'a [(String, String)],
    /// Whether anyone will read the details of an error.
    pub wants_detail: bool,
}

impl Output<'_> {
    pub fn check(&self) -> Fatal<()> {
        let (options, is_kernel) = (self.job.options, self.job.target.is_kernel());
        // Vulkan and OpenGL take no module with linkage, so a library is held to SPIR-V's own rules.
        let is_library = self.capabilities.contains(&Capability::Linkage);
        let target = options.target_env.filter(|_| is_kernel || !is_library);
        let rules = match options.validate {
            true => Rules::strict(options, target),
            false => Rules::lenient(options, target, is_kernel),
        };
        if is_library && !is_kernel && !options.validate {
            // HLSL is made legal in the program that a library goes into.
            return self.against(&rules.before_legalising());
        }
        if is_kernel || is_library || target.is_some_and(|target| target.is_for_kernels().is_some())
        {
            return self.against(&rules);
        }
        // Nothing names the API. Vulkan's rules hold if the inputs keep them.
        let vulkan =
            Rules::lenient(options, TargetEnv::all().filter(|one| one.is_vulkan()).last(), false);
        match vulkan.check(self.words) {
            Ok(()) if !options.validate => Ok(()),
            Err(error) if self.is_for_vulkan(&vulkan, &error) => Err(self.blame(&vulkan, &error)),
            _ => self.against(&rules),
        }
    }

    /// Whether an output that breaks one of Vulkan's rules should have kept them.
    fn is_for_vulkan(&self, vulkan: &Rules, error: &Broken) -> bool {
        let mut invalid = self.invalid_inputs(vulkan);
        error.code() != UNBOUND && invalid.all(|(_, words, _)| awaits_legalising(words, vulkan))
    }

    fn against(&self, rules: &Rules) -> Fatal<()> {
        rules.check(self.words).map_err(|error| self.blame(rules, &error))
    }

    /// The builder's words are in no valid order, so they are left out.
    fn inputs(&self) -> impl Iterator<Item = (&Unit, &[u32])> {
        let units = self.job.units.iter().map(|(_, unit)| unit).filter(|unit| !unit.is_built());
        units.filter_map(|unit| Some((unit, unit.original()?)))
    }

    fn invalid_inputs(&self, rules: &Rules) -> impl Iterator<Item = (&Unit, &[u32], Broken)> {
        let rules = rules.before_linking();
        self.inputs()
            .filter_map(move |(unit, words)| Some((unit, words, rules.check(words).err()?)))
    }

    #[cold]
    fn blame(&self, rules: &Rules, error: &Broken) -> Diagnostic {
        let in_output = |problem, opening: &str| describe(problem, opening, self.words, error);
        if !self.wants_detail {
            return in_output(Problem::Invalid, "the output would be invalid");
        }
        if error.code() == UNBOUND {
            let help = LinkOption::ASSIGN_BINDINGS.help("let {} choose one");
            return in_output(Problem::Invalid, "an input leaves a resource unbound")
                .with_help(help);
        }
        let invalid: Vec<_> = self.invalid_inputs(rules).collect();
        if let Some((unit, ..)) =
            invalid.iter().find(|(_, words, _)| awaits_legalising(words, rules))
        {
            return self.illegal_hlsl(unit, rules, error);
        }
        let in_input = |(unit, words, own): &(&Unit, &[u32], Broken)| {
            let name = unit.name();
            describe(Problem::Invalid, &format!("{name} is invalid"), words, own).in_file(&name)
        };
        if let Some(input) = invalid.iter().find(|(.., own)| own.code() == error.code()) {
            return in_input(input);
        }
        if let Some(values) = self.faulty_values(rules) {
            return in_output(
                Problem::Specialization,
                &format!("specializing with {values} makes the module invalid"),
            );
        }
        if let Some(input) = invalid.first() {
            return in_input(input)
                .with_note(in_output(Problem::Invalid, "so the output would be too").message());
        }
        if self.job.units.totals().has_built {
            return in_output(Problem::Misuse, "the module that was built is invalid");
        }
        if self.job.units.len() > 1 && OF_ENTRY_POINTS.contains(&error.code()) {
            return in_output(Problem::Invalid, "the inputs are valid apart, but not together");
        }
        let help = crate::Help::from("please report it, with the inputs and the options");
        in_output(
            Problem::Invalid,
            "the inputs are valid and the output is not, which is a fault in spvld",
        )
        .with_help(help.and(LinkOption::SKIP_VALIDATION.help("{} writes the output as it is")))
    }

    fn illegal_hlsl(&self, unit: &Unit, rules: &Rules, error: &Broken) -> Diagnostic {
        let (name, options) = (unit.name(), self.job.options);
        let opening = match options.optimise {
            true => format!("the HLSL of {name} cannot be made legal for Vulkan"),
            false => format!("the HLSL of {name} has not been made legal for Vulkan"),
        };
        // A stripped output has lost its lines.
        let with_lines = options
            .strip_debug
            .then(|| self.link_again(|options| options.strip_debug = false))
            .flatten();
        let with_lines = with_lines.and_then(|words| Some((rules.check(&words).err()?, words)));
        let (error, words) =
            with_lines.as_ref().map_or((error, self.words), |(error, words)| (error, words));
        let diagnostic = describe(Problem::Illegal, &opening, words, error).in_file(&name);
        match options.optimise {
            true => diagnostic.with_help("choose each resource, buffer and texture offset at compile time, or index an array of resources"),
            false => diagnostic.with_help(LinkOption::OPTIMISE.help("add {} (-O), which makes it legal")),
        }
    }

    /// The values of constants without which the output is valid, if there are any such.
    fn faulty_values(&self, rules: &Rules) -> Option<String> {
        let specs = [&self.job.options.specs[..], self.more_specs].concat();
        let is_valid = |words: Option<Vec<u32>>| words.map(|words| rules.check(&words).is_ok());
        let has_values = !specs.is_empty() || self.job.options.freeze_specs;
        let open = || {
            self.link_again(|options| (options.specs, options.freeze_specs) = (Vec::new(), false))
        };
        if !has_values || is_valid(open()) == Some(false) {
            return None;
        }
        let is_cause = |(name, _): &&(String, String)| {
            is_valid(self.link_again(|options| options.specs.retain(|(other, _)| other != name)))
                == Some(true)
        };
        let mut causes: Vec<_> = specs.iter().take(MOST_SUSPECTS).filter(is_cause).collect();
        if causes.is_empty() {
            causes.extend(&specs);
        }
        let texts = causes.iter().map(|(name, value)| format!("{name}={value}"));
        Some(
            texts
                .reduce(|one, other| format!("{one}, {other}"))
                .unwrap_or_else(|| "the defaults".into()),
        )
    }

    /// The output of a link that differs in some options, if that link succeeds.
    fn link_again(&self, change: impl FnOnce(&mut Options)) -> Option<Vec<u32>> {
        let mut inputs: Vec<Input> =
            self.job.units.iter().map(|(_, unit)| unit.input.clone()).collect();
        inputs.dedup_by(|one, other| one.is(other));
        let mut options = self.job.options.clone();
        options.specs.extend_from_slice(self.more_specs);
        (options.skip_validation, options.fatal_warnings) = (true, false);
        change(&mut options);
        super::link(&inputs, &options).ok().map(|linked| linked.to_words())
    }
}

/// Whether an input that breaks some rules is an HLSL front end's, and breaks only those that it may.
fn awaits_legalising(words: &[u32], rules: &Rules) -> bool {
    quirks::hlsl::is_source_of(words)
        && rules.before_linking().before_legalising().check(words).is_ok()
}
