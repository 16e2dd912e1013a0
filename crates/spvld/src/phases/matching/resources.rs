//! Checks the bindings and the push constants that two stages both use.

use foldhash::HashMap;
use spvld_grammar::enums::StorageClass;

use super::Stage;
use crate::{
    Diagnostic, Help, LinkOption, Options, Problem, TargetEnv, Warning,
    analysis::interface::{
        declarations::Declarations,
        identity::{self, Evidence, Side, Verdict},
        resources::{BindingPoint, DescriptorType, Resource},
    },
    diagnostic::{Fatal, Log},
    quirks,
};

/// So many variables of one stage on one binding are compared.
const MOST_ALIASES: usize = 16;

pub(super) fn check(
    stages: [&Stage<'_>; 2],
    options: &Options,
    declarations: &mut Declarations<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let is_opengl = options.target_env.is_some_and(TargetEnv::is_opengl);
    // `None` stands for the push constants.
    let mut sharers = HashMap::<Option<BindingPoint>, [Vec<Side<'_>>; 2]>::default();
    let mut places = Vec::new();
    for (number, stage) in stages.into_iter().enumerate() {
        for (resource, usage) in &stage.resources {
            let side = Side { unit: stage.graph().unit(resource.declared.node), resource, usage };
            let first = resource.place(stage.graph(), is_opengl);
            let bindings =
                first.into_iter().flat_map(|first| resource.places_from(first)).map(Some);
            let is_pushed = resource.declared.class == StorageClass::PushConstant;
            for place in bindings.chain(is_pushed.then_some(None)) {
                let own = &mut sharers.entry(place).or_default()[number];
                places.extend((number == 1 && own.is_empty()).then_some(place));
                own.extend((own.len() < MOST_ALIASES).then_some(side));
            }
        }
    }
    for place in places {
        let [ours, theirs] = &sharers[&place];
        for pair in ours.iter().flat_map(|&a| theirs.iter().map(move |&b| [a, b])) {
            let verdict = verdict(pair, options, declarations)?;
            if let Some(error) = refusal(stages, pair.map(|side| side.resource), place, verdict) {
                log.report(error);
                break;
            }
        }
    }
    Ok(())
}

/// GLSL's bindings are chosen for the whole pipeline, so there two stages may have their own names for
/// one resource. So may any two that the user has put together.
fn verdict(
    pair: [Side<'_>; 2],
    options: &Options,
    declarations: &mut Declarations<'_>,
) -> Fatal<Verdict> {
    if pair[0].resource.declared.binding != pair[1].resource.declared.binding {
        return Ok(Verdict::Two(Evidence::Descriptors));
    }
    let verdict = identity::compare(pair, declarations)?;
    if let Verdict::Two(Evidence::Names) = verdict {
        let mut is_numbered_apart = false;
        for side in pair {
            let language = declarations.of(side.unit)?.language;
            is_numbered_apart |= language.is_some_and(quirks::hlsl::numbers_stages_apart);
        }
        if !is_numbered_apart || pair.iter().all(|side| side.resource.was_bound(options)) {
            return Ok(Verdict::One);
        }
    }
    Ok(verdict)
}

fn refusal(
    stages: [&Stage<'_>; 2],
    pair: [&Resource; 2],
    place: Option<BindingPoint>,
    verdict: Verdict,
) -> Option<Diagnostic> {
    let both = format!("{} and {}", stages[0].title(), stages[1].title());
    let at = place.map(|own| format!("set {}, binding {}", own.set, own.binding));
    let block = at.as_ref().map_or("the push constants".into(), |at| format!("the buffer at {at}"));
    let mut help = match at {
        Some(_) => (LinkOption::BIND.help("move one with {}"))
            .or(LinkOption::ASSIGN_BINDINGS.help("let {} do it")),
        None => Help::from("declare them alike, or give them different offsets"),
    };
    let mut predicates = pair.map(|own| {
        let kind = own.descriptor.map_or("a block".into(), DescriptorType::with_article);
        format!("is {kind}: {}", own.ty.spelled_out())
    });
    let at = at.unwrap_or_else(|| block.clone());
    let error = match verdict {
        Verdict::One => return None,
        Verdict::Two(Evidence::Descriptors) => Diagnostic::error(
            Problem::Interface,
            format!("{both} need different descriptors at {at}"),
        ),
        Verdict::Two(Evidence::Members(members)) => {
            predicates = members.map(|member| format!("has {member}"));
            let message = format!("{both} read the same bytes of {block} as different things");
            Diagnostic::refuse(Warning::BindingClash, message)
        }
        Verdict::Two(Evidence::Registers | Evidence::Names) => Diagnostic::refuse(
            Warning::BindingClash,
            format!("{both} have different resources at {at}"),
        ),
        Verdict::Contradiction(moved) => {
            help = "compile both from the same declaration".into();
            let message = format!("{both} have the members of {block} in different places");
            moved
                .into_iter()
                .fold(Diagnostic::refuse(Warning::StaleBlock, message), Diagnostic::with_note)
        }
    };
    let sides = stages.into_iter().zip(pair).zip(predicates);
    Some(sides.fold(error.with_help(help), |error, ((stage, own), text)| {
        stage.note(error, own.declared.node, &own.quoted_label(), &text)
    }))
}
