//! One node for each distinct type, constant, string and extended set.

use std::hash::BuildHasher;

use foldhash::{HashMap, fast::RandomState};
use hashbrown::{HashTable, hash_table::Entry};
use spvld_grammar::{Id, Op, enums::StorageClass, first_word};

use super::{Draft, GENERATED, Graph, Instruction, NodeId, UnitId};
use crate::format::object::{AtomKind, DISTINCT, Loaded, with_room};

#[derive(Default)]
pub(super) struct Table {
    rows: HashTable<Row>,
    keys: Vec<u32>,
    /// Structs that differ here stay apart, however alike they are.
    name_classes: HashMap<NodeId, u32>,
    hasher: RandomState,
    /// While it is kept, each node that was asked for.
    journal: Option<Vec<NodeId>>,
}

impl Table {
    pub fn copy_with_room(&self) -> Self {
        let Self { rows, keys, name_classes, hasher, journal } = self;
        Self {
            rows: rows.clone(),
            keys: with_room(keys),
            name_classes: name_classes.clone(),
            hasher: hasher.clone(),
            journal: journal.clone(),
        }
    }
}

#[derive(Clone)]
struct Row {
    hash: u32,
    key_start: u32,
    key_end: u32,
    node: NodeId,
}

/// The table takes bits from both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Graph {
    /// Appends words that are equal for two nodes just if their code and decorations are.
    /// `number` gives the word for each node that it uses.
    #[inline]
    pub fn write_key(&self, node: NodeId, key: &mut Vec<u32>, number: impl Fn(NodeId) -> u32) {
        let map = |id: Id| if id.is_local() { id.0 } else { number(self.resolve(id)) };
        self.code.copy_mapped(self.code_range(node), key, map);
        if !self.notes_range(node).is_empty() {
            self.write_decorations(node, key, map);
        }
        if !self.interned.name_classes.is_empty() {
            key.extend(self.interned.name_classes.get(&node));
        }
    }

    fn write_decorations(&self, node: NodeId, key: &mut Vec<u32>, map: impl Fn(Id) -> u32 + Copy) {
        let mut decorations: Vec<Vec<u32>> = Vec::new();
        for note in self.notes(node) {
            if note.decoration().is_some() {
                self.code.copy_mapped(note.at..note.end(), decorations.push_mut(Vec::new()), map);
            } else if note.op() == DISTINCT {
                decorations.push(vec![DISTINCT.0.into(), node.0]);
            }
        }
        decorations.sort_unstable();
        decorations.dedup();
        key.extend(decorations.iter().flatten());
    }

    /// Lets `node` merge only with those of the same class.
    pub fn set_name_class(&mut self, node: NodeId, class: u32) {
        self.interned.name_classes.insert(node, class);
    }

    /// As [`intern`](Self::intern), for a changed copy of the type `original`.
    pub fn intern_copy(&mut self, original: NodeId, draft: &Draft) -> NodeId {
        let node = self.add(AtomKind::Type, self.unit(original), draft);
        if let Some(&class) = self.interned.name_classes.get(&original) {
            self.set_name_class(node, class);
        }
        self.merge_with_equal(node)
    }

    /// The type `pointer`, decorations and all, in `class`. Without a pointee, it is untyped.
    pub fn pointer_like(
        &mut self,
        pointer: NodeId,
        class: StorageClass,
        pointee: Option<NodeId>,
    ) -> NodeId {
        let op = if pointee.is_some() { Op::TypePointer } else { Op::TypeUntypedPointerKHR };
        let mut draft = Draft::new(
            Instruction::new(op).id(Id::OWN).literal(class.0).ids(pointee.map(Id::from)),
        );
        draft.notes.extend(self.decorations(pointer).map(|note| self.instruction(note.inst)));
        self.intern_copy(pointer, &draft)
    }

    /// Makes room for so many distinct nodes.
    pub fn expect_distinct(&mut self, nodes: usize) {
        self.interned.rows.reserve(nodes, |row| spread(row.hash));
        self.interned.keys.reserve(4 * nodes);
    }

    /// Forwards `node` to an equal one that was given here before, and returns what stands for it.
    #[inline]
    pub fn merge_with_equal(&mut self, node: NodeId) -> NodeId {
        let mut keys = std::mem::take(&mut self.interned.keys);
        let start = keys.len();
        self.write_key(node, &mut keys, |used| used.0);
        let hash = self.interned.hasher.hash_one(&keys[start..]) as u32;
        let is_equal =
            |row: &Row| keys[row.key_start as usize..row.key_end as usize] == keys[start..];
        match self.interned.rows.entry(spread(hash), is_equal, |row| spread(row.hash)) {
            Entry::Occupied(row) => {
                let equal = row.get().node;
                keys.truncate(start);
                self.forward(node, equal);
            }
            Entry::Vacant(slot) => {
                slot.insert(Row {
                    hash,
                    key_start: start as u32,
                    key_end: keys.len() as u32,
                    node,
                });
            }
        }
        self.interned.keys = keys;
        self.canon(node)
    }

    /// The undecorated constant with these `operands`, added if it is new. Any ids are canonical.
    pub(super) fn find_constant(
        &mut self,
        op: Op,
        ty: NodeId,
        operands: &[u32],
        are_ids: bool,
    ) -> NodeId {
        let Table { rows, keys, hasher, .. } = &mut self.interned;
        let start = keys.len();
        keys.extend([first_word(op, operands.len() + 3), ty.0, Id::OWN.0]);
        keys.extend_from_slice(operands);
        let hash = hasher.hash_one(&keys[start..]) as u32;
        let found = rows.find(spread(hash), |row| {
            keys[row.key_start as usize..row.key_end as usize] == keys[start..]
        });
        if let Some(node) = found.map(|row| row.node) {
            keys.truncate(start);
            return self.journalled(self.canon(node));
        }
        let at = self.code.extend(&keys[start..]);
        keys.truncate(start);
        self.code.mark(at, 0b110);
        (at + 3..self.code.len()).for_each(|at| self.code.mark(at, are_ids.into()));
        let node = self.add_absent(self.unit(ty), GENERATED);
        self.define_appended(
            node,
            AtomKind::Constant,
            at,
            Loaded { notes_start: self.code.len(), ids: 1 },
        );
        let node = self.merge_with_equal(node);
        self.journalled(node)
    }

    /// The node that `draft` describes, added if it is new.
    pub fn intern(&mut self, kind: AtomKind, unit: UnitId, draft: &Draft) -> NodeId {
        let node = self.add(kind, unit, draft);
        let node = self.merge_with_equal(node);
        self.journalled(node)
    }

    pub fn start_journal(&mut self) {
        self.interned.journal = Some(Vec::new());
    }

    /// The types and constants that were interned since it was started, new or not, in that order.
    pub fn end_journal(&mut self) -> Vec<NodeId> {
        self.interned.journal.take().unwrap_or_default()
    }

    #[inline]
    fn journalled(&mut self, node: NodeId) -> NodeId {
        if let Some(journal) = &mut self.interned.journal {
            journal.push(node);
        }
        node
    }

    pub fn intern_type(&mut self, unit: UnitId, instruction: Instruction) -> NodeId {
        self.intern(AtomKind::Type, unit, &Draft::new(instruction))
    }

    pub fn pointer_to(&mut self, unit: UnitId, class: StorageClass, pointee: NodeId) -> NodeId {
        self.intern_type(
            unit,
            Instruction::new(Op::TypePointer).id(Id::OWN).literal(class.0).id(pointee),
        )
    }

    pub fn vector_of(&mut self, component: NodeId, count: u32) -> NodeId {
        let vector = Instruction::new(Op::TypeVector).id(Id::OWN).id(component).literal(count);
        self.intern_type(self.unit(component), vector)
    }

    /// An unsigned integer type.
    pub fn unsigned(&mut self, unit: UnitId, width: u32) -> NodeId {
        self.intern_type(unit, Instruction::new(Op::TypeInt).id(Id::OWN).literals(&[width, 0]))
    }

    /// A constant of a 32-bit type.
    pub fn constant(&mut self, unit: UnitId, ty: NodeId, value: u32) -> NodeId {
        self.intern_constant(unit, Op::Constant, ty, |inst| inst.literal(value))
    }

    /// A constant, to which `operands` adds what follows its result.
    pub fn intern_constant(
        &mut self,
        unit: UnitId,
        op: Op,
        ty: NodeId,
        operands: impl FnOnce(Instruction) -> Instruction,
    ) -> NodeId {
        self.intern(
            AtomKind::Constant,
            unit,
            &Draft::new(operands(Instruction::new(op).id(ty).id(Id::OWN))),
        )
    }

    pub fn string(&mut self, unit: UnitId, text: &str) -> NodeId {
        let string = Instruction::new(Op::String).id(Id::OWN).string(text);
        self.intern(AtomKind::String, unit, &Draft::new(string))
    }
}
