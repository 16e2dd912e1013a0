//! What a function does with the parameters that it takes by pointer.
//!
//! SPIR-V has no `in`, `out` or `inout`: glslang and DXC take all three by the same kind of pointer,
//! and the caller copies. So a direction can only be told from the function's code. Each member,
//! element or component of a parameter is followed by itself, backwards from the returns:
//!
//! ```text
//! x = 1; return x;            replaced, and the old value is not read     out
//! x += 1;                     a write that nothing reads                  inout
//! x += 1; return x * x;       every write may be read                     in, or inout
//! ```

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Inst, Op, View, enums::StorageClass, string, view};

use crate::{
    analysis::{
        influence,
        pointers::{self, Access, Derivation},
    },
    diagnostic::{Budget, Fatal},
    format::object::AtomKind,
    graph::{Graph, NodeId, Topics, Type},
    quirks::{glslang, mark::Direction},
};

/// A pointer that is passed on more often than this counts as passed to unknown code.
const DEEPEST_CALL: usize = 64;

/// All is false for a parameter that is taken by value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub reads_old_value: bool,
    pub is_written: bool,
    /// All of it is written, on every path to a return.
    pub is_replaced: bool,
    /// Only the caller could read what some write has written.
    pub has_unread_write: bool,
    /// It is handed to unknown code, which counts as reading and writing it.
    pub escapes: bool,
}

impl Usage {
    const UNKNOWN: Self = Self {
        reads_old_value: true,
        is_written: true,
        is_replaced: false,
        has_unread_write: true,
        escapes: true,
    };

    /// Whether a function that does this can have been declared so.
    pub fn fits(self, direction: Direction) -> bool {
        let is_output = self.is_written && (!self.reads_old_value || self.has_unread_write);
        self.escapes
            || match direction {
                Direction::In => !is_output,
                Direction::Out => self.is_replaced && !self.reads_old_value,
                Direction::InOut => true,
            }
    }

    /// Its direction, given that the caller gets a value back.
    pub fn as_output(self) -> Direction {
        if self.is_replaced && !self.reads_old_value { Direction::Out } else { Direction::InOut }
    }
}

/// A bit for each part of a parameter. Its type is split as deeply as there are bits for.
type Parts = u128;
const DEEPEST_SPLIT: u32 = 5;

/// What a pointer into a parameter points to.
#[derive(Clone, Copy)]
struct Place {
    parameter: usize,
    parts: Parts,
    /// Its type and how much deeper that is split, if it is all of those parts. Otherwise it lies
    /// somewhere among them.
    exactly: Option<(NodeId, u32)>,
}

#[derive(Default)]
struct Block {
    /// What each instruction does to a place, as if it were a function of that one parameter.
    events: Vec<(Place, Usage)>,
    successors: Vec<Id>,
    returns: bool,
}

/// What may still become of the present value of each part.
#[derive(Clone, Copy, Default, PartialEq)]
struct Future {
    read: Parts,
    returned: Parts,
}

/// Finds each function's usages once.
pub(crate) struct Usages<'a> {
    graph: &'a Graph,
    known: HashMap<NodeId, Vec<Usage>>,
    budget: Budget,
}

impl<'a> Usages<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let budget = Budget::new(256 * graph.code.len() + (1 << 20), "following parameters");
        Self { graph, known: HashMap::default(), budget }
    }

    /// That of the function's parameter at `position`, which counts from 0.
    pub fn of(&mut self, function: NodeId, position: usize) -> Fatal<Usage> {
        self.at_depth(function, position, 0)
    }

    /// Whether the code proves that a parameter is `out` or `inout`: it has a write that only the
    /// caller can read, and as an `in` it would be of no use. So `sum += x;` passes in a function
    /// that only updates its parameters, and `v[at++] = x;` does not.
    pub fn is_for_caller(&mut self, function: NodeId, position: usize) -> Fatal<bool> {
        let (graph, usage) = (self.graph, self.of(function, position)?);
        if usage.escapes || !usage.has_unread_write || !usage.reads_old_value {
            return Ok(!usage.escapes && usage.has_unread_write);
        }
        if influence::has_other_effect(graph, function, &mut self.budget)? {
            return Ok(false);
        }
        let ids: Vec<Id> = graph.parameters(function).map(|own| own.result).collect();
        let reached = influence::reached_from(graph, function, ids[position], &mut self.budget)?;
        for (other, id) in ids.iter().enumerate().filter(|&(other, _)| other != position) {
            if self.of(function, other)?.is_written
                && reached.as_ref().is_none_or(|all| all.contains(id))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn at_depth(&mut self, function: NodeId, position: usize, depth: usize) -> Fatal<Usage> {
        let is_known = self.known.contains_key(&function);
        if !is_known && self.graph.kind(function) == AtomKind::Function && depth < DEEPEST_CALL {
            // A recursive call finds this, and so unknown code.
            self.known.insert(function, Vec::new());
            let usages = self.analyse(function, depth)?;
            self.known.insert(function, usages);
        }
        let found = self.known.get(&function).and_then(|all| all.get(position));
        Ok(found.copied().unwrap_or(Usage::UNKNOWN))
    }

    fn analyse(&mut self, function: NodeId, depth: usize) -> Fatal<Vec<Usage>> {
        let graph = self.graph;
        let wholes: Vec<Option<Place>> =
            graph.parameters(function).enumerate().map(|(at, own)| whole(graph, at, own)).collect();
        let ids = graph.parameters(function).map(|own| own.result);
        let mut places: HashMap<Id, Place> =
            ids.zip(&wholes).filter_map(|(id, &place)| Some((id, place?))).collect();
        let (mut blocks, mut labels) = (Vec::<Block>::new(), HashMap::default());
        for inst in graph.instructions(function).take_while(|_| wholes.iter().any(Option::is_some))
        {
            if let Some(label) = view::Label::of(inst) {
                labels.insert(label.result, blocks.len());
                blocks.push(Block::default());
            } else if let Some(step) = Derivation::of(inst) {
                if let Some(&base) = places.get(&step.base) {
                    let place = step.indices.iter().fold(base, |place, id| place.step(graph, id));
                    places.insert(step.result, place);
                }
            } else if let Some(block) = blocks.last_mut() {
                self.add(inst, &places, block, depth)?;
            }
        }
        let usage = |whole: Option<Place>| {
            whole.map_or(Ok(Usage::default()), |whole| self.solve(whole, &blocks, &labels))
        };
        wholes.into_iter().map(usage).collect()
    }

    fn add(
        &mut self,
        inst: Inst<'_>,
        places: &HashMap<Id, Place>,
        block: &mut Block,
        depth: usize,
    ) -> Fatal<()> {
        let graph = self.graph;
        let read = Usage { reads_old_value: true, ..Usage::default() };
        let write = Usage { is_written: true, is_replaced: true, ..Usage::default() };
        let mut note = |id, usage| block.events.extend(places.get(&id).map(|&at| (at, usage)));
        let inputs = (inst.end() - inst.inputs().len()..).zip(inst.inputs());
        let ids = inputs.filter(|&(at, _)| graph.code.is_id(at)).map(|(_, &word)| Id(word));
        match inst.view() {
            View::Load(load) => note(load.pointer, read),
            View::Store(store) => {
                note(store.value, Usage::UNKNOWN);
                note(store.pointer, write);
            }
            View::CopyMemory(copy) => {
                note(copy.source, read);
                note(copy.target, write);
            }
            View::FunctionCall(call) => {
                let arguments = call.arguments.iter().enumerate();
                for (position, id) in arguments.filter(|(_, id)| places.contains_key(id)) {
                    note(id, self.at_depth(graph.resolve(call.callee), position, depth + 1)?);
                }
            }
            View::Branch(_) | View::BranchConditional(_) | View::Switch(_) => {
                block.successors.extend(ids);
            }
            _ if matches!(inst.op(), Op::Return | Op::ReturnValue) => block.returns = true,
            _ if graph.is_debug_instruction(inst) => {}
            _ => ids.for_each(|id| note(id, Usage::UNKNOWN)),
        }
        Ok(())
    }

    fn solve(
        &mut self,
        whole: Place,
        blocks: &[Block],
        labels: &HashMap<Id, usize>,
    ) -> Fatal<Usage> {
        let mut at_starts = vec![Future::default(); blocks.len()];
        loop {
            let (mut usage, mut has_changed) = (Usage::default(), false);
            for (number, block) in blocks.iter().enumerate().rev() {
                self.budget.spend(1 + block.events.len() + block.successors.len())?;
                let returned = if block.returns { whole.parts } else { 0 };
                let mut future = Future { read: 0, returned };
                for &next in block.successors.iter().filter_map(|label| labels.get(label)) {
                    future.read |= at_starts[next].read;
                    future.returned |= at_starts[next].returned;
                }
                let events = block.events.iter().rev();
                for &(place, event) in events.filter(|(at, _)| at.parameter == whole.parameter) {
                    future.step_back(place, event, &mut usage);
                }
                has_changed |= std::mem::replace(&mut at_starts[number], future) != future;
            }
            if !has_changed {
                let first = at_starts.first().copied().unwrap_or_default();
                usage.reads_old_value = first.read != 0;
                usage.is_replaced = usage.is_written && first.returned == 0;
                return Ok(usage);
            }
        }
    }
}

impl Future {
    fn step_back(&mut self, place: Place, event: Usage, usage: &mut Usage) {
        usage.escapes |= event.escapes;
        if event.is_written {
            usage.is_written = true;
            let may_be_read = place.parts & self.read != 0;
            usage.has_unread_write |= !may_be_read && place.parts & self.returned != 0;
        }
        if event.is_replaced && place.exactly.is_some() {
            self.read &= !place.parts;
            self.returned &= !place.parts;
        }
        if event.reads_old_value {
            self.read |= place.parts;
        }
    }
}

/// The place of a parameter that is taken by a pointer to a function's variable.
fn whole(graph: &Graph, parameter: usize, own: view::FunctionParameter<'_>) -> Option<Place> {
    let pointer = graph.resolve(own.result_type);
    if graph.pointer_class(pointer)? != StorageClass::Function {
        return None;
    }
    let ty = graph.pointee(pointer)?;
    let mut splits = (0..=DEEPEST_SPLIT).rev();
    let (depth, count) = splits.find_map(|depth| Some((depth, count_parts(graph, ty, depth)?)))?;
    Some(Place { parameter, parts: lowest(count), exactly: Some((ty, depth)) })
}

fn lowest(count: u32) -> Parts {
    Parts::MAX >> (Parts::BITS - count)
}

/// The types of the members, elements or components of `ty`; none if it is not split.
fn split(graph: &Graph, ty: NodeId, depth: u32) -> Vec<NodeId> {
    let count = match graph.ty(ty) {
        Type::Struct => view::TypeStruct::of(graph.first(ty)).map(|own| own.members.0.len() as u64),
        Type::Vector { count, .. } | Type::Matrix { count, .. } => Some(count.into()),
        _ => graph.array_length(ty),
    };
    let count = count.filter(|&count| depth > 0 && count <= Parts::BITS.into()).unwrap_or(0);
    (0..count as usize).filter_map(|index| graph.part(ty, index)).collect()
}

/// How many parts `ty` has down to `depth`, unless they are too many.
fn count_parts(graph: &Graph, ty: NodeId, depth: u32) -> Option<u32> {
    let count = split(graph, ty, depth).into_iter().try_fold(0, |sum, part| {
        Some(sum + count_parts(graph, part, depth - 1)?).filter(|&sum| sum <= Parts::BITS)
    })?;
    Some(count.max(1))
}

impl Place {
    fn step(self, graph: &Graph, index: Id) -> Self {
        let inner = || {
            let (ty, depth) = self.exactly?;
            let index = graph.integer_operand(Some(index).filter(|id| !id.is_local())?)?;
            let all = split(graph, ty, depth);
            let (&own, before) = all.get(..=usize::try_from(index).ok()?)?.split_last()?;
            let count = |&part: &NodeId| count_parts(graph, part, depth - 1);
            let first =
                self.parts.trailing_zeros() + before.iter().map(count).sum::<Option<u32>>()?;
            Some(Self {
                parts: lowest(count(&own)?) << first,
                exactly: Some((own, depth - 1)),
                ..self
            })
        };
        inner().unwrap_or(Self { exactly: None, ..self })
    }
}

/// Notes, by callee and position, whether a call in `caller` takes a value back. glslang and DXC pass an `in` argument in a temporary that nothing reads afterwards.
pub(crate) fn note_calls(
    graph: &Graph,
    caller: NodeId,
    taken_back: &mut HashMap<(NodeId, usize), bool>,
) {
    let mut read = HashSet::default();
    pointers::visit_accesses(graph, caller, |origin, access, _| {
        read.extend((access == Access::Read).then_some(origin));
    });
    let names = graph.notes_on(caller, Topics::NAMES).filter_map(view::Name::of);
    let is_temporary =
        |note: &view::Name<'_>| glslang::is_argument_copy(&string::decode(note.name));
    let temporaries: HashSet<Id> = names.filter(is_temporary).map(|note| note.target).collect();
    for call in graph.instructions(caller).filter_map(view::FunctionCall::of) {
        let callee = graph.named_by(call.callee);
        for (position, argument) in call.arguments.iter().enumerate() {
            if read.contains(&argument) || temporaries.contains(&argument) {
                *taken_back.entry((callee, position)).or_default() |= read.contains(&argument);
            }
        }
    }
}
