//! Checks the bindings and the push constants that two stages both use.

use foldhash::HashMap;
use spvld_grammar::enums::StorageClass;

use super::Stage;
use crate::{
    Diagnostic, LinkOption, Options, Problem, TargetEnv,
    analysis::interface::{
        agreement::{self, Field},
        resources::{DescriptorType, Resource, ResourceUse},
    },
    diagnostic::Log,
};

/// So many variables of one stage on one binding are compared.
const MOST_ALIASES: usize = 16;

type Used = (Resource, ResourceUse);

pub(super) fn check(earlier: &Stage<'_>, later: &Stage<'_>, options: &Options, log: &mut Log) {
    let is_opengl = options.target_env.is_some_and(TargetEnv::is_opengl);
    let place = |stage: &Stage<'_>, own: &Resource| match own.declared.class {
        StorageClass::PushConstant => Some(None),
        _ => own.place(stage.graph(), is_opengl).map(Some),
    };
    let mut sharers = HashMap::<_, [Vec<&Used>; 2]>::default();
    let mut places = Vec::new();
    for (side, stage) in [earlier, later].into_iter().enumerate() {
        for (place, used) in
            stage.resources.iter().filter_map(|own| Some((place(stage, &own.0)?, own)))
        {
            let own = &mut sharers.entry(place).or_default()[side];
            places.extend((side == 1 && own.is_empty()).then_some(place));
            own.extend((own.len() < MOST_ALIASES).then_some(used));
        }
    }
    for place in places {
        let [ours, theirs] = &sharers[&place];
        // Aliases within one stage are its author's intent, so it is enough that any two agree.
        let pairs = ours.iter().flat_map(|&a| theirs.iter().map(move |&b| [a, b]));
        let errors: Option<Vec<Diagnostic>> =
            pairs.map(|pair| conflict([earlier, later], pair)).collect();
        errors.into_iter().flatten().take(1).for_each(|error| log.report(error));
    }
}

fn conflict(stages: [&Stage<'_>; 2], pair: [&Used; 2]) -> Option<Diagnostic> {
    let [(a, _), (b, _)] = pair;
    let both = format!("{} and {}", stages[0].title(), stages[1].title());
    let place =
        a.declared.descriptor().map(|(set, binding)| format!("set {set}, binding {binding}"));
    let error = |message, predicates: [String; 2]| {
        let sides = stages.into_iter().zip([a, b]).zip(predicates);
        sides.fold(Diagnostic::error(Problem::Interface, message), |error, ((stage, own), text)| {
            stage.note(error, own.declared.node, &own.quoted_label(), &text)
        })
    };
    let move_one = || {
        LinkOption::BIND
            .help("move one with {}")
            .or(LinkOption::ASSIGN_BINDINGS.help("let {} do it"))
    };
    if let Some(place) = place.as_ref().filter(|_| !agreement::fit_one_descriptor(a, b)) {
        let text = |own: &Resource| {
            let kind = own.descriptor.unwrap_or(DescriptorType::Other).with_article();
            format!("is {kind}: {}", own.ty.spelled_out())
        };
        let message = format!("{both} need different descriptors at {place}");
        return Some(error(message, [a, b].map(text)).with_help(move_one()));
    }
    // Shaders view one storage buffer as different types on purpose.
    if !matches!(a.descriptor, None | Some(DescriptorType::UniformBuffer)) {
        return None;
    }
    let fields = pair.map(|(resource, usage)| agreement::fields(resource, usage));
    let found = agreement::contradiction([&fields[0], &fields[1]])?;
    let text = |own: &Field<'_>| {
        format!(
            "has `{}`, which is {} at offset {}",
            own.path,
            own.ty.spelled_out(),
            own.bytes.start
        )
    };
    let (what, help) = match place {
        Some(place) => (format!("the uniform buffer at {place}"), move_one()),
        None => (
            "the push constants".into(),
            "declare them alike, or give them different offsets".into(),
        ),
    };
    let message = format!("{both} read the same bytes of {what} as different things");
    Some(error(message, found.map(text)).with_help(help))
}
