//! Decodes whole units before they are reached, on several threads.
//!
//! Each atom first gets its node's number, in input order. Any run of atoms can then be decoded
//! without the others, and the runs join the graph in their order. Requests find such a node ready,
//! and one that is never requested is emptied again, so the link sees what loading on request gives.

use std::{convert::Infallible, ops::Range, sync::Mutex};

use super::{Loader, Table, twins};
use crate::{
    format::object::{AtomId, Plain, Scratch},
    graph::{Graph, NodeId, Shard, UnitId},
    support::threads,
};

/// What a thread decodes at a time, unless the link is so large as to have [`MOST_TASKS`].
const TASK_WORDS: usize = 1 << 15;
const MOST_TASKS: usize = 256;
/// A task leaves its other atoms alone once they have grown so many times, as shared notes can.
const MOST_GROWTH: usize = 4;

/// A unit that is being decoded.
pub(super) struct Subject<'a> {
    pub unit: UnitId,
    pub module: Plain<'a>,
    /// The number of each atom's node, or 0.
    pub nodes: Vec<u32>,
}

/// Whole subjects, or a part of one.
struct Task {
    subjects: Range<usize>,
    atoms: Range<u32>,
    words: usize,
}

impl<'a> Loader<'a> {
    /// `units` are plain modules, in input order. `merges_twins` needs all of them untouched so far,
    /// and touched in the end.
    pub fn load_ahead(&mut self, units: &[UnitId], merges_twins: bool, threads: usize) {
        let mut subjects: Vec<Subject<'a>> =
            units.iter().filter_map(|&unit| self.take_subject(unit)).collect();
        let tasks = divide(&subjects);
        let firsts = threads::map(tasks.iter(), if merges_twins { threads } else { 1 }, |task| {
            merges_twins.then(|| twins::find_firsts(&subjects[task.subjects.clone()]))?
        });
        self.has_twins |= firsts.iter().any(Option::is_some);
        let mut next = self.graph.len() as u32;
        let numbered = tasks.into_iter().zip(firsts).map(|(task, firsts)| {
            let start = next;
            task.number(&mut subjects, firsts, &mut next);
            (task, start..next)
        });
        let numbered: Vec<(Task, Range<u32>)> = numbered.collect();

        let atoms: usize = subjects.iter().map(|subject| subject.nodes.len()).sum();
        self.make_room(atoms + self.graph.len() - next as usize);
        self.touched.reserve_exact(subjects.len());

        decode(&mut self.graph, numbered, &subjects, threads);
        self.needed_by.resize(self.graph.len(), NodeId::NONE);
        for Subject { unit, nodes, .. } in subjects {
            match self.position(unit) {
                Some(position) => self.touched[position].nodes = Table::Dense(nodes),
                None => _ = self.ahead.insert(unit, nodes),
            }
        }
        self.has_loaded_ahead = true;
    }

    fn take_subject(&mut self, unit: UnitId) -> Option<Subject<'a>> {
        let module = self.units[unit].module()?;
        let nodes = match self.position(unit).map(|position| &mut self.touched[position].nodes) {
            None => vec![0; module.summary().atoms as usize],
            Some(Table::Dense(nodes)) => std::mem::take(nodes),
            Some(Table::Sparse { .. }) => return None,
        };
        Some(Subject { unit, module: module.plain(), nodes })
    }

    /// Empties the nodes that were decoded ahead in vain.
    pub(super) fn drop_unrequested(&mut self) {
        for node in self.graph.ids().filter(|node| self.needed_by[node.index()] == NodeId::NONE) {
            self.graph.make_absent(node, self.graph.unit(node), self.graph.node(node).atom);
        }
    }
}

/// Each task comes with the nodes that it adds.
fn decode(
    graph: &mut Graph,
    tasks: Vec<(Task, Range<u32>)>,
    subjects: &[Subject<'_>],
    threads: usize,
) {
    if threads < 2 {
        let mut scratch = Scratch::default();
        return graph.grow_in_place(|all| {
            tasks.iter().for_each(|(task, _)| task.decode(subjects, all, &mut scratch));
        });
    }
    let spare = Mutex::new(Vec::new());
    let decode = |(task, nodes): (Task, Range<u32>)| {
        let mut scratch = spare.lock().ok().and_then(|mut all| all.pop()).unwrap_or_default();
        let mut shard = Shard::new(NodeId(nodes.start), task.words + task.words / 4, nodes.len());
        task.decode(subjects, &mut shard, &mut scratch);
        if let Ok(mut all) = spare.lock() {
            all.push(scratch);
        }
        shard
    };
    let Ok(()) = threads::stream(tasks.into_iter(), threads, decode, |shard| {
        graph.add_shard(&shard);
        Ok::<(), Infallible>(())
    });
}

fn divide(subjects: &[Subject<'_>]) -> Vec<Task> {
    let total: usize = subjects.iter().map(|subject| subject.module.len()).sum();
    let (task_words, mut tasks) = (TASK_WORDS.max(total / MOST_TASKS), Vec::<Task>::new());
    let whole = 0..u32::MAX;
    for (at, Subject { module, nodes, .. }) in subjects.iter().enumerate() {
        if module.len() <= task_words {
            let has_room = |last: &&mut Task| last.atoms == whole && last.words < task_words;
            match tasks.last_mut().filter(has_room) {
                Some(last) => (last.subjects.end, last.words) = (at + 1, last.words + module.len()),
                None => tasks.push(Task {
                    subjects: at..at + 1,
                    atoms: whole.clone(),
                    words: module.len(),
                }),
            }
            continue;
        }
        let (mut start, mut words) = (0, 0);
        for end in 1..=nodes.len() as u32 {
            words += module.weight(AtomId(end - 1));
            if words >= task_words || end == nodes.len() as u32 {
                tasks.push(Task { subjects: at..at + 1, atoms: start..end, words });
                (start, words) = (end, 0);
            }
        }
    }
    tasks
}

impl Task {
    fn atoms_of(&self, subject: &Subject<'_>) -> Range<u32> {
        self.atoms.start..self.atoms.end.min(subject.nodes.len() as u32)
    }

    /// Gives each atom without a node the `next` number, or that of the first of its twins.
    fn number(&self, subjects: &mut [Subject<'_>], firsts: Option<Vec<u32>>, next: &mut u32) {
        let mut take_next = || std::mem::replace(next, *next + 1);
        let subjects = &mut subjects[self.subjects.clone()];
        let Some(mut firsts) = firsts else {
            for subject in subjects {
                let Range { start, end } = self.atoms_of(subject);
                let nodes = subject.nodes[start as usize..end as usize].iter_mut();
                nodes.filter(|node| **node == 0).for_each(|node| *node = take_next());
            }
            return;
        };
        // Each position is overwritten by its node, which the later twins then read there.
        for (at, node) in subjects.iter_mut().flat_map(|subject| &mut subject.nodes).enumerate() {
            let first = firsts[at] as usize;
            *node = if first == at { take_next() } else { firsts[first] };
            firsts[at] = *node;
        }
    }

    fn decode(&self, subjects: &[Subject<'_>], shard: &mut Shard, scratch: &mut Scratch) {
        let most_words = shard.words() + MOST_GROWTH * self.words;
        for subject @ &Subject { unit, module, ref nodes } in &subjects[self.subjects.clone()] {
            for atom in self.atoms_of(subject).map(AtomId) {
                if nodes[atom.0 as usize] != shard.end().0 {
                    continue;
                }
                match module.is_likely_replaced(atom) || shard.words() > most_words {
                    true => shard.add_absent(unit, atom),
                    false => shard.add(unit, module, atom, nodes, scratch),
                }
            }
        }
    }
}
