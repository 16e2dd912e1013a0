//! Saves memory where many kernel modules declare the same types, constants and built-in variables.
//!
//! Suppose that a thousand SYCL images each declare `%uint = OpTypeInt 32 0`. Those declarations are
//! *twins*: they differ in no more than their `OpName`. A later phase would merge them, but only
//! after each had taken a node, and over half of a SYCL program's atoms are twins. So modules that
//! are decoded together give their twins one node from the start.
//!
//! Shaders are left out, because a link may rewrite a shader's types in one module and not in another.

use foldhash::HashMap;

use super::{Loader, Table, ahead::Subject};
use crate::{
    diagnostic::Fatal,
    format::object::AtomId,
    graph::{NodeId, NodeMap, UnitId},
};

/// The atoms that have the same words. A module may declare two equal structs on purpose, so its
/// first is the twin of other modules' first, and its second of their second.
#[derive(Default)]
struct Class {
    firsts: Vec<u32>,
    last_subject: usize,
    /// How many that subject has had.
    count: usize,
}

/// Numbers the atoms of all `subjects` in a row, and gives for each the number of its first twin.
/// `None` if fewer than two of the modules are kernels.
pub(super) fn find_firsts(subjects: &[Subject<'_>]) -> Option<Vec<u32>> {
    let is_kernel = |subject: &Subject<'_>| subject.module.summary().is_kernel();
    subjects.iter().filter(|subject| is_kernel(subject)).nth(1)?;
    let atoms = subjects.iter().map(|subject| subject.nodes.len()).sum::<usize>();
    let mut firsts: Vec<u32> = (0..atoms as u32).collect();
    let mut can_be_part = vec![false; atoms];
    let (mut classes, mut key) = (HashMap::<Vec<u32>, Class>::default(), Vec::new());
    let mut start = 0;
    for (number, subject @ Subject { module, nodes, .. }) in subjects.iter().enumerate() {
        let summary = module.summary();
        for atom in summary.all_atoms().take_while(|_| is_kernel(subject)) {
            key.clear();
            key.extend([summary.version.word(), summary.addressing.0]);
            let part = |AtomId(part)| {
                can_be_part[start + part as usize].then(|| firsts[start + part as usize])
            };
            if module.write_plain_key(atom, &mut key, part).is_none() {
                continue;
            }
            let class = match classes.get_mut(&key[..]) {
                Some(class) => class,
                None => classes.entry(key.clone()).or_default(),
            };
            if std::mem::replace(&mut class.last_subject, number) != number {
                class.count = 0;
            }
            let at = start + atom.0 as usize;
            class.firsts.extend((class.count == class.firsts.len()).then_some(at as u32));
            (firsts[at], can_be_part[at]) = (class.firsts[class.count], true);
            class.count += 1;
        }
        start += nodes.len();
    }
    Some(firsts)
}

impl Loader<'_> {
    /// A shared node was decoded from the first twin on the command line, which the link may never
    /// have reached. The output takes its name and position from the first twin that was reached, so
    /// this decodes the node again from that one.
    pub(super) fn move_twins(&mut self) -> Fatal<()> {
        const NOWHERE: UnitId = UnitId(u32::MAX);
        let graph = &self.graph;
        let can_be_shared = |node| graph.kind(node).can_have_key();
        let mut homes = NodeMap::new(graph, NOWHERE);
        let mut pending: Vec<(NodeId, UnitId)> = Vec::new();
        let mut claim = |claimed: NodeId, unit: UnitId| {
            pending.push((claimed, unit));
            while let Some((node, unit)) = pending.pop() {
                if unit < homes[node] && can_be_shared(node) {
                    homes[node] = unit;
                    pending.extend(graph.uses(node).iter().map(|&part| (part, unit)));
                }
            }
        };
        // Claims come in input order, so that the first stays.
        let users = graph.ids().filter(|&node| !can_be_shared(node));
        for user in users {
            graph.uses(user).iter().for_each(|&used| claim(used, graph.unit(user)));
        }
        self.asked_for.sort_unstable_by_key(|&(_, unit)| unit);
        self.asked_for.iter().for_each(|&(node, unit)| claim(node, unit));

        let is_away = |&node: &NodeId| homes[node] != NOWHERE && homes[node] != graph.unit(node);
        let mut units: Vec<UnitId> = graph.ids().filter(is_away).map(|node| homes[node]).collect();
        units.sort_unstable();
        units.dedup();
        for unit in units {
            let Some(Table::Dense(nodes)) = self.position(unit).map(|at| &self.touched[at].nodes)
            else {
                continue;
            };
            let atoms = (0..).map(AtomId).zip(nodes.iter().map(|&node| NodeId(node)));
            let moves =
                atoms.filter(|&(_, node)| homes[node] == unit && self.graph.unit(node) != unit);
            for (atom, node) in moves.collect::<Vec<(AtomId, NodeId)>>() {
                let kind = self.graph.kind(node);
                self.graph.make_absent(node, unit, atom);
                self.load(node, kind)?;
            }
        }
        Ok(())
    }
}
