//! `--bind`

use foldhash::HashMap;

use super::{Holder, Planner};
use crate::{
    Diagnostic, Help, LinkOption, Problem, Warning,
    analysis::{
        calls,
        interface::{
            declarations::Declarations,
            identity::{self, Evidence, Verdict},
            resources::{BindingPoint, Resource},
        },
    },
    diagnostic::{Budget, Fatal, Log},
    format::names,
    graph::UnitId,
    job::units::Units,
};

/// `request` is `NAME` or `FILE:NAME`, with the name of the variable or of its block.
fn is_meant(request: &str, resource: &Resource, units: &Units, unit: UnitId) -> bool {
    let mut names = resource.name.as_deref().into_iter().chain(resource.ty.struct_name());
    names.any(|name| {
        let file = request.strip_suffix(name);
        file.is_some_and(|file| {
            file.is_empty()
                || file.strip_suffix(':').is_some_and(|file| units.is_called(unit, file))
        })
    })
}

impl Planner<'_> {
    /// A later request overrides an earlier one.
    pub(super) fn follow_requests(
        &mut self,
        declarations: &mut Declarations<'_>,
        log: &mut Log,
    ) -> Fatal<()> {
        let units = self.units;
        for (request, set, binding) in &self.options.bindings {
            let mut is_used = false;
            for holder in self
                .holders
                .iter_mut()
                .filter(|own| is_meant(request, &own.resource, units, own.unit))
            {
                let space = holder.resource.space(self.graph, self.is_opengl);
                holder.place = Some(BindingPoint { set: *set, binding: *binding, space });
                (holder.is_pinned, is_used) = (true, true);
            }
            let mut known = Vec::new();
            for unit in units.ids().take_while(|_| !is_used) {
                known
                    .extend(declarations.of(unit)?.resources.iter().map(|own| (unit, own.clone())));
            }
            if !is_used && !known.iter().any(|(unit, own)| is_meant(request, own, units, *unit)) {
                log.report(unknown(request, &known, log));
            }
        }
        Ok(())
    }

    /// Reports each request that puts a resource where another one is.
    pub(super) fn check_requests(
        &self,
        declarations: &mut Declarations<'_>,
        log: &mut Log,
    ) -> Fatal<()> {
        let mut budget = Budget::new(1 << 20, "comparing the resources that were asked to move");
        let mut by_place = HashMap::<BindingPoint, Vec<&Holder>>::default();
        for holder in self.holders.iter().take_while(|_| !self.options.bindings.is_empty()) {
            for place in
                holder.place.into_iter().flat_map(|first| holder.resource.places_from(first))
            {
                let others = by_place.entry(place).or_default();
                budget.spend(others.len())?;
                if let Some(other) =
                    others.iter().find(|other| self.were_brought_together(other, holder))
                {
                    let verdict = match other.place == holder.place {
                        true => identity::compare([other.side(), holder.side()], declarations)?,
                        false => Verdict::Two(Evidence::Descriptors),
                    };
                    self.clash([other, holder], place, verdict)
                        .into_iter()
                        .for_each(|own| log.report(own));
                }
                others.push(holder);
            }
        }
        Ok(())
    }

    fn were_brought_together(&self, a: &Holder, b: &Holder) -> bool {
        let [ours, theirs] = [a, b].map(|own| own.resource.declared.descriptor());
        (a.is_pinned || b.is_pinned)
            && (self.options.pipeline || calls::meet(&a.users, &b.users))
            && (ours.is_none() || ours != theirs)
    }

    fn clash(
        &self,
        pair @ [a, b]: [&Holder; 2],
        place: BindingPoint,
        verdict: Verdict,
    ) -> Option<Diagnostic> {
        let (ours, theirs) = (&a.resource, &b.resource);
        let (set, binding, [first, second]) =
            (place.set, place.binding, [ours, theirs].map(Resource::quoted_label));
        let message = format!(
            "{} puts {first} and {second} both on set {set}, binding {binding}",
            LinkOption::BIND
        );
        let is_asked_for = a.is_pinned && b.is_pinned && first != second;
        let diagnostic = match verdict {
            Verdict::Two(Evidence::Descriptors) => {
                Diagnostic::error(Problem::SharedState, message + ", which no descriptor can serve")
            }
            _ if is_asked_for => return None,
            // Its compiler has not put the two together.
            Verdict::One if a.unit != b.unit || identity::are_namesakes(ours, theirs) => {
                return None;
            }
            _ => Diagnostic::refuse(Warning::BindingClash, message),
        };
        let help = match a.is_pinned && b.is_pinned {
            true => LinkOption::BIND
                .help("{} moves the resource of one input")
                .with_value("FILE:NAME=SET:BINDING"),
            false => Help::from("move the other too")
                .or(LinkOption::ASSIGN_BINDINGS.help("let {} do it")),
        };
        Some(pair.iter().fold(diagnostic.with_help(help), |diagnostic, holder| {
            let (own, file) = (&holder.resource, self.units[holder.unit].name());
            let note = format!("{} in {file} is {}", own.quoted_label(), own.ty.spelled_out());
            diagnostic.with_note(note).in_file(&file)
        }))
    }
}

fn unknown(request: &str, declared: &[(UnitId, Resource)], log: &Log) -> Diagnostic {
    let message =
        format!("{} names `{request}`, which is no resource of any input", LinkOption::BIND);
    let error = Diagnostic::error(Problem::UndefinedSymbol, message).about(request);
    let known = declared.iter().filter_map(|(_, own)| own.label().map(str::to_owned));
    match log.wants_detail().then(|| names::nearest(request, known)).flatten() {
        Some(near) => error.with_help(format!("did you mean `{near}`?")),
        None => error,
    }
}
