//! What code does with the variables of the interface: which parts it names, and whether it reads
//! or writes them.

use foldhash::HashMap;
use spvld_grammar::{Id, Inst, Op, View, enums::StorageClass};

use crate::{
    analysis::{calls, pointers::Derivation},
    format::object::AtomKind,
    graph::{Graph, NodeId},
};

/// Indices beyond so many count as unknown.
const LONGEST_PATH: usize = 6;

/// Whether a resource is read, written, both or neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// It is read.
    pub reads: bool,
    /// It is written.
    pub writes: bool,
}

/// The first indices that lead from a variable to a part of it, as far as they are constants.
#[derive(Clone, Copy, Default)]
pub(crate) struct Path {
    indices: [Option<u32>; LONGEST_PATH],
    length: usize,
    /// The pointer has gone on in a way that `indices` does not tell.
    is_cut: bool,
}

/// One instruction's use of a variable.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub variable: NodeId,
    pub path: Path,
    pub access: Access,
    pub function: NodeId,
    /// Which of the function's instructions it is.
    pub position: usize,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// An `OpLoad` without memory operands.
    Load {
        result_type: Id,
        result: Id,
    },
    /// An `OpStore` of this value, likewise.
    Store(Id),
    Other,
}

/// The touches of each function that some roots reach.
pub(crate) struct Usage {
    touches: HashMap<NodeId, Vec<Touch>>,
    /// For each function, what it and its callees do through each parameter.
    parameters: HashMap<NodeId, Vec<Access>>,
    functions: Vec<NodeId>,
}

/// Where a pointer or an image comes from.
#[derive(Clone, Copy)]
enum Source {
    Variable(NodeId, Path),
    Parameter(usize),
}

impl Access {
    pub(crate) const NONE: Self = Self { reads: false, writes: false };
    pub(crate) const READ: Self = Self { reads: true, writes: false };
    pub(crate) const WRITE: Self = Self { reads: false, writes: true };
    pub(crate) const ANY: Self = Self { reads: true, writes: true };

    pub(crate) fn or(self, other: Self) -> Self {
        Self { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self { reads: self.reads && other.reads, writes: self.writes && other.writes }
    }

    /// `read`, `write`, `read_write` or `none`.
    pub fn name(self) -> &'static str {
        match (self.reads, self.writes) {
            (false, false) => "none",
            (true, false) => "read",
            (false, true) => "write",
            (true, true) => "read_write",
        }
    }
}

impl Touch {
    /// Whether nothing but the variable's own value depends on it.
    pub fn can_be_dropped(&self) -> bool {
        matches!(self.form, Form::Store(_)) || self.access == Access::NONE
    }
}

impl Path {
    pub fn indices(&self) -> &[Option<u32>] {
        &self.indices[..self.length]
    }

    /// Whether the indices lead all the way to what is accessed.
    pub fn is_whole(&self) -> bool {
        !self.is_cut
    }

    /// Whether it may lead to, into or through what the `members` select, after `arrays` arrays.
    pub fn may_meet(&self, arrays: usize, members: &[u32]) -> bool {
        let mut pairs = self.indices().iter().skip(arrays).zip(members);
        pairs.all(|(index, member)| index.is_none_or(|index| index == *member))
    }

    fn cut(self) -> Self {
        Self { is_cut: true, ..self }
    }

    fn follow(mut self, graph: &Graph, step: Derivation<'_>) -> Self {
        if step.has_element || !step.is_typed {
            return Self::default().cut();
        }
        for index in step.indices.iter() {
            if self.is_cut || self.length == LONGEST_PATH {
                return self.cut();
            }
            let value = (!index.is_local()).then(|| graph.integer_operand(index)).flatten();
            self.indices[self.length] = value.and_then(|value| value.try_into().ok());
            self.length += 1;
        }
        self
    }
}

impl Usage {
    pub fn new(graph: &Graph, roots: impl Iterator<Item = NodeId>) -> Self {
        let (touches, parameters) = Default::default();
        let mut usage = Self { touches, parameters, functions: Vec::new() };
        for &node in calls::call_order_from(graph, roots).nodes() {
            if graph.kind(node) == AtomKind::Function {
                usage.add(graph, node);
            }
        }
        usage
    }

    pub fn of_entry(graph: &Graph, entry: NodeId) -> Self {
        Self::new(graph, [graph.entry_function(entry)].into_iter())
    }

    pub fn touches_in(&self, function: NodeId) -> &[Touch] {
        self.touches.get(&function).map_or(&[], Vec::as_slice)
    }

    pub fn by_variable(&self) -> HashMap<NodeId, Vec<Touch>> {
        let mut all = HashMap::<NodeId, Vec<Touch>>::default();
        for touch in self.functions.iter().flat_map(|&function| self.touches_in(function)) {
            all.entry(touch.variable).or_default().push(*touch);
        }
        all
    }

    fn add(&mut self, graph: &Graph, function: NodeId) {
        let mut sources: Vec<Option<Source>> = vec![None; graph.node(function).ids as usize];
        let (mut touches, mut parameters) = (Vec::new(), Vec::new());
        // A phi can name a pointer that comes after it, so the phis are looked at last.
        let code = || graph.instructions(function).enumerate();
        let is_phi = |(_, inst): &(usize, Inst<'_>)| inst.op() == Op::Phi;
        for (position, inst) in code().filter(|one| !is_phi(one)).chain(code().filter(is_phi)) {
            let mut derived = None;
            let inputs = (inst.end() - inst.inputs().len()..).zip(inst.inputs()).enumerate();
            for (operand, (_, &word)) in inputs.filter(|(_, (at, _))| graph.code.is_id(*at)) {
                let Some(source) = source_of(graph, &sources, Id(word)) else { continue };
                let (access, form) = match derive(graph, inst, Id(word), source) {
                    Some(result) => {
                        derived = Some(result);
                        (Access::NONE, Form::Other)
                    }
                    None => self.effect(graph, inst, operand),
                };
                match source {
                    Source::Parameter(number) => {
                        parameters[number] = access.or(parameters[number]);
                    }
                    Source::Variable(variable, path) => {
                        touches.push(Touch { variable, path, access, function, position, form });
                    }
                }
            }
            if inst.op() == Op::FunctionParameter {
                derived = Some(Source::Parameter(parameters.len()));
                parameters.push(Access::NONE);
            }
            if let Some(own) = inst.result().and_then(|id| sources.get_mut(id.number() as usize)) {
                *own = derived;
            }
        }
        self.touches.insert(function, touches);
        self.parameters.insert(function, parameters);
        self.functions.push(function);
    }

    /// What `inst` does with its input at `operand`.
    fn effect(&self, graph: &Graph, inst: Inst<'_>, operand: usize) -> (Access, Form) {
        let access = match (inst.view(), inst.op(), operand) {
            (View::Load(load), _, 0) if load.access.is_empty() => {
                let (result_type, result) = (load.result_type, load.result);
                return (Access::READ, Form::Load { result_type, result });
            }
            (View::Store(store), _, 0) if store.access.is_empty() => {
                return (Access::WRITE, Form::Store(store.value));
            }
            (View::FunctionCall(call), _, 1..) => {
                let callee = self.parameters.get(&graph.resolve(call.callee));
                callee.and_then(|all| all.get(operand - 1)).copied().unwrap_or(Access::ANY)
            }
            (_, Op::Load | Op::AtomicLoad | Op::ImageRead | Op::ImageSparseRead, 0)
            | (_, Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV, 0)
            | (_, Op::CopyMemory | Op::CopyMemorySized, 1) => Access::READ,
            (_, Op::Store | Op::AtomicStore | Op::ImageWrite, 0)
            | (_, Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV, 0)
            | (_, Op::CopyMemory | Op::CopyMemorySized, 0) => Access::WRITE,
            (_, Op::ArrayLength | Op::UntypedArrayLengthKHR, _)
            | (_, Op::ImageQuerySize | Op::ImageQuerySizeLod, _)
            | (_, Op::ImageQueryLevels | Op::ImageQuerySamples, _) => Access::NONE,
            _ if graph.is_debug_instruction(inst) => Access::NONE,
            _ => Access::ANY,
        };
        (access, Form::Other)
    }
}

fn source_of(graph: &Graph, sources: &[Option<Source>], id: Id) -> Option<Source> {
    if id.is_local() {
        return *sources.get(id.number() as usize)?;
    }
    let node = graph.resolve(id);
    let is_shown = graph.kind(node) == AtomKind::Variable
        && !matches!(graph.storage_class(node), StorageClass::Private | StorageClass::Workgroup);
    is_shown.then(|| Source::Variable(node, Path::default()))
}

/// The source of the result, if that only leads to the same memory or image as the input `id`.
fn derive(graph: &Graph, inst: Inst<'_>, id: Id, source: Source) -> Option<Source> {
    let then = |change: &dyn Fn(Path) -> Path| match source {
        Source::Variable(variable, path) => Source::Variable(variable, change(path)),
        Source::Parameter(_) => source,
    };
    if let Some(step) = Derivation::of(inst) {
        return (step.base == id).then(|| then(&|path| path.follow(graph, step)));
    }
    let gives_image = || {
        let ty = graph.resolve(inst.result_type().unwrap_or_default());
        matches!(graph.op(ty), Op::TypeImage | Op::TypeSampledImage)
    };
    let is_derived = match inst.op() {
        Op::Load | Op::Image | Op::SampledImage => gives_image(),
        op => op == Op::ImageTexelPointer,
    };
    (is_derived && inst.first_input() == id).then(|| then(&Path::cut))
}
