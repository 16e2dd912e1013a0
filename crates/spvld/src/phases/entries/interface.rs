//! Lists the variables that an entry point reaches.

use spvld_grammar::{Id, Op, Version, enums::StorageClass};

use super::{about_entry, reached::Reached};
use crate::{
    Diagnostic, Problem,
    diagnostic::{Fatal, Log},
    graph::{Graph, Instruction},
};

pub(super) fn list(graph: &mut Graph, reached: &mut Reached<'_>, log: &mut Log) -> Fatal<()> {
    let (entry, job) = (reached.root, reached.job);
    let mut variables = reached.walker.interface(graph, entry);
    reached.walker.spend(4 * variables.len())?;
    if job.target.version < Version::V1_4 {
        variables.retain(|&variable| {
            matches!(graph.storage_class(variable), StorageClass::Input | StorageClass::Output)
        });
    }
    if graph.interface(entry).eq(variables.iter().copied()) {
        return Ok(());
    }
    let listed = Instruction::new(Op::EntryPoint)
        .literal(graph.entry_model(entry).0)
        .id(graph.named_function(entry));
    let listed =
        listed.literals(graph.entry_name_words(entry)).ids(variables.iter().copied().map(Id::from));
    if listed.fits() {
        graph.edit(entry, |draft| draft.code = vec![listed]);
    } else {
        let (place, count) = (job.place(graph, entry), variables.len());
        let message = format!("{place} uses {count} variables, more than OpEntryPoint can list");
        log.report(about_entry(Diagnostic::error(Problem::Limit, message), graph, job, entry));
    }
    Ok(())
}
