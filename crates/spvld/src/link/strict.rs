//! `--strict`: refuses what `spirv-link` refuses. That linker looks at all the code, reached or
//! not, so this check makes a graph of its own.

use spvld_grammar::enums::Decoration;

use super::{Units, adapt, reach, resolve::Symbols, select::Roots, target, unify};
use crate::{
    Diagnostic, Options, Problem,
    diagnostic::{Fatal, Log},
    graph::{Difference, Graph, Instruction, Leniency, NodeId, UnitId},
    object::{Id, Summary},
};

const HELP: &str = "without --strict, spvld bridges this where it can";

pub(super) fn check(
    units: &Units,
    symbols: &Symbols<'_>,
    options: &Options,
    log: &mut Log,
) -> Fatal<()> {
    if !options.strict {
        return Ok(());
    }
    let mut require_same = |problem, what: &str, help: &str, text: fn(&Summary) -> String| {
        let first = &units[UnitId(0)];
        for (_, unit) in
            units.iter().filter(|(_, unit)| text(&unit.summary) != text(&first.summary))
        {
            let [a, b] = [first, unit].map(|unit| (unit.name(), text(&unit.summary)));
            let message = format!("{} has {what} {}, but {} has {}", a.0, a.1, b.0, b.1);
            log.report(
                Diagnostic::error(problem, message).in_file(&a.0).in_file(&b.0).with_help(help),
            );
        }
    };
    if !options.use_highest_version {
        let help = "--use-highest-version allows this";
        require_same(Problem::Version, "SPIR-V version", help, |summary| {
            summary.version.to_string()
        });
    }
    require_same(Problem::Model, "addressing model", HELP, |summary| {
        summary.addressing.to_string()
    });
    require_same(Problem::Model, "memory model", HELP, |summary| summary.memory.to_string());

    let everything = Roots { is_whole: true, ..Roots::default() };
    let (mut graph, program) = reach::reach(units, symbols, &everything, options, log)?;
    let job = target::settle(&mut graph, &program, units, options, &mut Log::quiet())?;
    unify::unify(&mut graph, units, &mut Log::quiet());
    let lenient = Leniency {
        pointees: options.allow_pointer_mismatch && job.target.is_physical(),
        signedness: false,
    };
    let mut bindings = program.bindings;
    bindings.sort_by_key(|&(reference, _)| (graph.unit(reference), graph.node(reference).atom));
    for (reference, definition) in bindings {
        check_binding(&graph, units, reference, definition, lenient, log);
    }
    Ok(())
}

fn check_binding(
    graph: &Graph,
    units: &Units,
    reference: NodeId,
    definition: NodeId,
    lenient: Leniency,
    log: &mut Log,
) {
    let (declared, defined) = (graph.type_of(reference), graph.type_of(definition));
    let bridged = adapt::signature_difference(graph, declared, defined, lenient);
    if declared != defined && (bridged.is_some() || !lenient.pointees) {
        let casts = Leniency { pointees: true, ..lenient };
        let is_cast = adapt::signature_difference(graph, declared, defined, casts).is_none()
            && graph.first_difference(declared, defined, Leniency::default()).is_some();
        let whole = Difference { members: Vec::new(), left: declared, right: defined };
        let difference = bridged.unwrap_or(adapt::Mismatch::Type(None, whole));
        let error = adapt::mismatch(graph, units, reference, definition, &difference);
        log.report(error.with_help(if is_cast {
            "--allow-pointer-mismatch casts the pointers"
        } else {
            HELP
        }));
    }
    let decorations = |node| {
        let all = graph.decorations(node).map(|note| graph.canonical(note));
        let own =
            all.filter(|note: &Instruction| !note.is_decoration(Decoration::LinkageAttributes));
        let mut operands: Vec<_> =
            own.filter(|note| Id(note.word(1)) == Id::OWN).map(|note| note.operands).collect();
        operands.sort_unstable();
        operands
    };
    let is_import = graph.linkage(reference).is_some();
    if is_import && decorations(reference) != decorations(definition) {
        let [a, b] = [reference, definition].map(|node| units[graph.unit(node)].name());
        let message =
            format!("{} has other decorations in {a} than in {b}", graph.quoted_label(definition));
        log.report(
            Diagnostic::error(Problem::TypeMismatch, message)
                .in_file(&a)
                .in_file(&b)
                .with_help(HELP),
        );
    }
}
