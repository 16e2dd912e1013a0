//! `--strict`: refuses what `spirv-link` refuses. That linker looks at all the code, reached or
//! not, so this check makes a graph of its own.

use spvld_grammar::enums::Decoration;

use crate::{
    Diagnostic, Help, LinkOption, Options, Problem,
    analysis::signature::{self, Mismatch},
    diagnostic::{Fatal, Log},
    format::object::Summary,
    graph::{Difference, Graph, Instruction, Leniency, NodeId, UnitId},
    job::{program::Roots, symbols::Symbols, units::Units},
    phases::{reach, target, unify},
};

fn usual_help() -> Help {
    LinkOption::STRICT.help("without {}, spvld bridges this where it can")
}

pub(super) fn check(
    units: &Units,
    symbols: &Symbols<'_>,
    options: &Options,
    log: &mut Log,
) -> Fatal<()> {
    if !options.strict {
        return Ok(());
    }
    check_headers(units, options, log);
    let everything = Roots { is_whole: true, ..Roots::default() };
    let (mut graph, mut program) = reach::reach(units, symbols, &everything, options, log)?;
    let job = target::settle(&mut graph, &program, units, options, &mut Log::quiet())?;
    // That linker takes no notice of names.
    program.is_stripped = true;
    unify::unify(&mut graph, &mut program, job, &mut Log::quiet())?;
    let mut bindings = program.bindings;
    bindings.sort_by_key(|&(reference, _)| (graph.unit(reference), graph.node(reference).atom));
    for (reference, definition) in bindings {
        check_types(&graph, units, [reference, definition], options.allow_pointer_mismatch, log);
        check_decorations(&graph, units, [reference, definition], log);
    }
    Ok(())
}

fn check_headers(units: &Units, options: &Options, log: &mut Log) {
    let mut require_same = |problem, what: &str, help: Help, text: fn(&Summary) -> String| {
        let first = &units[UnitId(0)];
        let (first_file, wanted) = (first.name(), text(&first.summary));
        for (_, unit) in units.iter().filter(|(_, unit)| text(&unit.summary) != wanted) {
            let (file, found) = (unit.name(), text(&unit.summary));
            let message = format!("{first_file} has {what} {wanted}, but {file} has {found}");
            let error = Diagnostic::error(problem, message).in_file(&first_file).in_file(&file);
            log.report(error.with_help(help.clone()));
        }
    };
    if !options.use_highest_version {
        let help = LinkOption::USE_HIGHEST_VERSION.help("{} allows this");
        require_same(Problem::Version, "SPIR-V version", help, |unit| unit.version.to_string());
    }
    require_same(Problem::Model, "addressing model", usual_help(), |unit| {
        unit.addressing.to_string()
    });
    require_same(Problem::Model, "memory model", usual_help(), |unit| unit.memory.to_string());
}

fn check_types(graph: &Graph, units: &Units, pair: [NodeId; 2], may_cast: bool, log: &mut Log) {
    let [declared, defined] = pair.map(|node| graph.type_of(node));
    let difference = |pointees| {
        let lenient = Leniency { pointees, signedness: false };
        signature::signature_difference(graph, declared, defined, lenient)
    };
    let is_cast = || {
        let mut parts = graph.members(declared).into_iter().zip(graph.members(defined));
        let is_variable = graph.pointer_class(declared).is_some();
        difference(true).is_none()
            && (is_variable || parts.any(|(a, b)| a != b && graph.pointer_class(a).is_some()))
    };
    if declared == defined || may_cast && is_cast() {
        return;
    }
    let whole = Difference { members: Vec::new(), left: declared, right: defined };
    let found = difference(may_cast).unwrap_or(Mismatch::Type(None, whole));
    let help = if is_cast() {
        LinkOption::ALLOW_POINTER_MISMATCH.help("{} bridges the pointers")
    } else {
        usual_help()
    };
    log.report(signature::mismatch(graph, units, pair[0], pair[1], &found, log).with_help(help));
}

fn check_decorations(graph: &Graph, units: &Units, pair: [NodeId; 2], log: &mut Log) {
    let [declared, defined] = pair.map(|node| {
        let all = graph.decorations(node).map(|note| graph.canonical(note.inst));
        let mut own: Vec<Instruction> =
            all.filter(|note| !note.is_decoration(Decoration::LinkageAttributes)).collect();
        own.sort_unstable();
        own
    });
    let is_import = graph.linkage(pair[0]).is_some();
    if is_import && declared != defined {
        let [a, b] = pair.map(|node| units[graph.unit(node)].name());
        let label = graph.quoted_label(pair[1]);
        let message = format!("{label} has other decorations in {a} than in {b}");
        let error = Diagnostic::error(Problem::TypeMismatch, message).in_file(&a).in_file(&b);
        log.report(error.with_help(usual_help()));
    }
}
