//! Adds operations to the function under way, unless a simpler or an earlier value will do.

use hashbrown::HashTable;
use spvld_grammar::{Id, Op};

use super::{Facts, patterns::is_commutative, timeline::Timeline};
use crate::{
    constants::fold::Folder,
    graph::{Graph, NodeId},
    ir::{BlockId, Effect, Form, Function, IdMask, LocationId, Notes, NotesId, View},
};

/// An operation that a later, equal one may reuse.
struct Known {
    id: Id,
    hash: u32,
    epoch: u32,
}

pub(super) struct Values<'a> {
    pub graph: &'a mut Graph,
    pub facts: &'a Facts,
    pub notes: &'a Notes,
    pub folder: Folder,
    pub is_kernel: bool,
    pub function: Function,
    pub timeline: Timeline,
    /// Where new operations go, and where they stand in the source.
    pub block: BlockId,
    pub location: LocationId,
    /// For each value, the first operation that has it as its latest operand. An equal operation has
    /// the same latest operand, and most values have one user, so most look-ups end here.
    first_users: Vec<Id>,
    /// All the others.
    known: HashTable<Known>,
}

/// The table takes bits from both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn hash(form: Form, operands: &[u32], epoch: u32) -> u32 {
    let mix = |hash: u64, word: u32| {
        (hash.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    let head = mix(u64::from(form.op.0) << 32 | u64::from(form.ty.0), epoch);
    (operands.iter().copied().fold(head, mix) >> 32) as u32
}

#[inline(always)]
fn is_equal(function: &Function, id: Id, form: Form, operands: &[u32]) -> bool {
    let own = &function[id].form;
    (own.op, own.ty, own.notes) == (form.op, form.ty, form.notes)
        && match (function.operands(id), operands) {
            (&[a, b], &[c, d]) => (a, b) == (c, d) || (a, b) == (d, c) && is_commutative(form.op),
            (own, _) => own.iter().eq(operands),
        }
}

impl<'a> Values<'a> {
    pub fn new(graph: &'a mut Graph, facts: &'a Facts, source: &Function, slots: usize) -> Self {
        let blocks = source.order.len() + 1;
        Self {
            graph,
            facts,
            notes: &facts.tables.notes,
            folder: facts.folder,
            is_kernel: facts.target.is_kernel(),
            function: Function::with_capacity(source.bound(), blocks),
            timeline: Timeline::new(slots, blocks),
            block: BlockId::NONE,
            location: LocationId::NONE,
            first_users: Vec::with_capacity(source.bound()),
            known: HashTable::with_capacity(source.bound() / 16),
        }
    }

    #[inline]
    pub fn type_of(&self, id: Id) -> NodeId {
        self.function.type_of(self.graph, id)
    }

    /// The operation that makes a value, if its users may look through it.
    #[inline(always)]
    pub fn made_by(&self, id: Id) -> View<'_> {
        if self.is_transparent(id) { self.function.view(id) } else { View::Other }
    }

    /// Whether it is an operation whose users may as well use what it was made from.
    #[inline]
    pub fn is_transparent(&self, id: Id) -> bool {
        id.is_local() && self.function[id].form.notes.is_transparent()
    }

    /// Adds an operation as it is.
    #[inline]
    pub fn add(&mut self, form: Form, operands: &[u32]) -> Id {
        self.function.append(form, operands, self.block, self.location)
    }

    /// The result of an operation that only depends on its operands.
    #[inline]
    pub fn compute(&mut self, form: Form, operands: &[u32]) -> Id {
        match self.simplify(form, operands) {
            Some(value) if self.type_of(value) == form.ty => self.stand_in(form.notes, value),
            // An HLSL front end lets an image of one format stand for another, and a pointer for its buffer.
            Some(value)
                if self.facts.legalises
                    && self.facts.contents.of(self.graph, self.type_of(value)).has_resource() =>
            {
                self.stand_in(form.notes, value)
            }
            _ => self.find_or_add(form, operands, 0),
        }
    }

    #[inline(always)]
    fn simplify(&mut self, form: Form, operands: &[u32]) -> Option<Id> {
        let meaning = self.notes.meaning(form.notes);
        if meaning.is_special {
            return None;
        }
        let is_local = |(&word, is_id): (&u32, bool)| is_id && Id(word).is_local();
        if !operands.iter().zip(form.ids.bits()).any(is_local) && form.op != Op::AccessChain {
            let folder = if meaning.is_precise { self.folder.exact() } else { self.folder };
            if let Some(constant) = folder.fold(self.graph, form.op, form.ty, operands) {
                return Some(constant.into());
            }
        }
        match form.op {
            Op::CompositeExtract
            | Op::CompositeInsert
            | Op::CompositeConstruct
            | Op::VectorShuffle
            | Op::VectorExtractDynamic => self.simplify_composite(form, operands),
            Op::AccessChain | Op::InBoundsAccessChain => self.join_chains(form, operands),
            Op::Undef => Some(self.graph.undefined(form.ty).into()),
            _ => self.apply_rules(form, operands),
        }
    }

    /// Makes one access chain of two in a row.
    #[inline(never)]
    fn join_chains(&mut self, form: Form, operands: &[u32]) -> Option<Id> {
        /// A longer chain is not worth its words.
        const MOST_OPERANDS: usize = 16;
        let View::AccessChain { base, indices } = View::of(form.op, operands) else { return None };
        if indices.is_empty() {
            return Some(base);
        }
        let is_chain = |op| op == Op::AccessChain;
        if !is_chain(form.op)
            || !self.is_transparent(base)
            || !is_chain(self.function[base].form.op)
        {
            return None;
        }
        let joined = [self.function.operands(base), indices].concat();
        let form = Form { ids: IdMask::ALL, ..form };
        (joined.len() <= MOST_OPERANDS).then(|| self.find_or_add(form, &joined, 0))
    }

    /// `value`, to replace a result that had `notes`. Drivers need to see `NonUniform` on the way.
    #[inline]
    pub fn stand_in(&mut self, notes: NotesId, value: Id) -> Id {
        let wanted = self.notes.meaning(notes);
        if !wanted.is_non_uniform()
            || !value.is_local()
            || self.notes.meaning(self.function[value].form.notes).is_non_uniform()
        {
            return value;
        }
        let form =
            Form { notes: wanted.of_value, ..Form::pure(Op::CopyObject, self.type_of(value)) };
        self.find_or_add(form, &[value.0], 0)
    }

    /// An equal operation of the same `epoch` that dominates this place, or else a new one. One that
    /// is [`Effect::Fixed`] must stand in the same block.
    #[inline]
    pub fn find_or_add(&mut self, form: Form, operands: &[u32], epoch: u32) -> Id {
        // A literal may pass for a value here, which does no harm.
        let latest = Id(operands.iter().fold(0, |latest, &word| latest.max(word)));
        let row = latest.number() as usize;
        if epoch != 0 || !latest.is_local() || row >= self.function.bound() {
            return self.find_by_hash(form, operands, epoch);
        }
        if row >= self.first_users.len() {
            self.first_users.resize(row + 64, Id::default());
        }
        match self.first_users[row] {
            Id(0) => {}
            first if !is_equal(&self.function, first, form, operands) => {
                return self.find_by_hash(form, operands, epoch);
            }
            first if self.can_reuse(first, form) => return first,
            _ => {}
        }
        self.first_users[row] = self.add(form, operands);
        self.first_users[row]
    }

    #[inline(never)]
    fn find_by_hash(&mut self, form: Form, operands: &[u32], epoch: u32) -> Id {
        let hash = match *operands {
            [a, b] if is_commutative(form.op) => hash(form, &[a.min(b), a.max(b)], epoch),
            _ => hash(form, operands, epoch),
        };
        let function = &self.function;
        let is_it = |known: &Known| {
            (known.hash, known.epoch) == (hash, epoch)
                && is_equal(function, known.id, form, operands)
        };
        let Some(earlier) = self.known.find(spread(hash), is_it).map(|known| known.id) else {
            let id = self.add(form, operands);
            self.known
                .insert_unique(spread(hash), Known { id, hash, epoch }, |known| spread(known.hash));
            return id;
        };
        if self.can_reuse(earlier, form) {
            return earlier;
        }
        let id = self.add(form, operands);
        self.known
            .find_mut(spread(hash), |known| known.id == earlier)
            .into_iter()
            .for_each(|known| known.id = id);
        id
    }

    #[inline]
    fn can_reuse(&self, equal: Id, form: Form) -> bool {
        let block = self.function[equal].block;
        block == self.block || form.effect < Effect::Fixed && self.timeline.dominates(block)
    }

    /// Whether `ty` is that of an image or a sampler in a shader.
    #[inline]
    pub fn is_handle(&self, ty: NodeId) -> bool {
        !self.is_kernel
            && matches!(self.graph.op(ty), Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)
    }

    /// An `OpSampledImage`, and the load of an image or a sampler, must stand in the block of their user.
    /// So they are made again there.
    #[inline(always)]
    pub fn bring_here(&mut self, value: Id) -> Id {
        let is_near = !value.is_local() || self.function[value].block == self.block;
        if is_near { value } else { self.make_again(value) }
    }

    fn make_again(&mut self, value: Id) -> Id {
        let form = self.function[value].form;
        match form.op {
            Op::SampledImage => {}
            Op::Load if form.effect == Effect::Fixed && self.is_handle(form.ty) => {}
            Op::Image | Op::CopyObject if self.is_handle(form.ty) => {}
            _ => return value,
        }
        let mut operands = self.function.operands(value).to_vec();
        for operand in operands.iter_mut().filter(|_| form.op != Op::Load) {
            *operand = self.bring_here(Id(*operand)).0;
        }
        self.find_or_add(Form { effect: Effect::Fixed, ..form }, &operands, 0)
    }

    /// The value that all of `operands` are, if there is one that can stand at this join.
    pub fn same_value(&self, operands: &[u32]) -> Option<Id> {
        let first = Id(*operands.first()?);
        if operands.iter().all(|&operand| operand == first.0) {
            return Some(first);
        }
        let mut defined =
            operands.iter().map(|&own| Id(own)).filter(|&own| !self.graph.is_undefined(own));
        let value = defined.next()?;
        let dominates = !value.is_local() || self.timeline.dominates(self.function[value].block);
        (dominates && defined.all(|own| own == value)).then_some(value)
    }
}
