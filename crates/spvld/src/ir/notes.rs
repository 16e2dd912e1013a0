//! The decorations of a function's values, each distinct set once.

use foldhash::HashMap;
use spvld_grammar::{
    Id,
    enums::{Decoration, FunctionParameterAttribute},
    view::{Annotation, Position},
};

use crate::graph::{Graph, Instruction, NodeId};

/// A set of decorations. The first four are those of only `RelaxedPrecision` and `NonUniform`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NotesId(pub u32);

impl NotesId {
    pub const NONE: Self = Self(0);
    pub const RELAXED: Self = Self(1);
    pub const NON_UNIFORM: Self = Self(2);
    const FIRST_OTHER: u32 = 4;

    /// With `NonUniform`, unless it has rarer decorations.
    pub fn non_uniform(self) -> Self {
        if self.0 < Self::FIRST_OTHER { Self(self.0 | Self::NON_UNIFORM.0) } else { self }
    }

    /// Whether a user of the value may as well use what the value was made from.
    #[inline]
    pub fn is_transparent(self) -> bool {
        self == Self::NONE || self == Self::RELAXED
    }
}

/// What a set of decorations means to the optimiser.
#[derive(Clone, Copy, Default)]
pub(crate) struct Meaning {
    /// Those that say something of the value, and so suit any instruction that makes it.
    pub of_value: NotesId,
    pub is_precise: bool,
    pub is_volatile: bool,
    /// It changes what the instruction computes, or is not known.
    pub is_special: bool,
    /// It holds only within one call of its function.
    pub is_per_call: bool,
    /// Nothing may store to the variable, not even its own first value.
    pub is_non_writable: bool,
}

impl Meaning {
    pub fn is_non_uniform(self) -> bool {
        self.of_value.0 & NotesId::NON_UNIFORM.0 != 0
    }
}

#[derive(Clone, Default)]
pub(crate) struct Notes {
    others: Vec<(Meaning, Vec<Instruction>)>,
    ids: HashMap<Vec<Instruction>, NotesId>,
}

impl Notes {
    #[inline]
    pub fn meaning(&self, id: NotesId) -> Meaning {
        match id.0.checked_sub(NotesId::FIRST_OTHER) {
            None => Meaning { of_value: id, ..Meaning::default() },
            Some(index) => self.others[index as usize].0,
        }
    }

    /// The set with one more decoration.
    pub(super) fn with(&mut self, graph: &Graph, id: NotesId, note: Annotation<'_>) -> NotesId {
        let bit = match note.decoration {
            Decoration::RelaxedPrecision => NotesId::RELAXED.0,
            Decoration::NonUniform => NotesId::NON_UNIFORM.0,
            _ => 0,
        };
        if bit != 0 && id.0 < NotesId::FIRST_OTHER {
            return NotesId(id.0 | bit);
        }
        let (mut meaning, mut all) = (self.meaning(id), self.decorations(id));
        meaning.of_value.0 |= bit;
        match note.decoration {
            Decoration::RelaxedPrecision | Decoration::NonUniform => {}
            Decoration::NoContraction => meaning.is_precise = true,
            Decoration::Volatile | Decoration::Coherent => {
                (meaning.is_volatile, meaning.is_special) = (true, true)
            }
            Decoration::AliasScopeINTEL | Decoration::NoAliasINTEL => {
                (meaning.is_per_call, meaning.is_special) = (true, true)
            }
            Decoration::FuncParamAttr => {
                meaning.is_per_call |= note.value() == Some(FunctionParameterAttribute::ByVal.0)
            }
            Decoration::NonWritable => meaning.is_non_writable = true,
            // Promises, which may be dropped.
            Decoration::NoSignedWrap
            | Decoration::NoUnsignedWrap
            | Decoration::FPFastMathMode
            | Decoration::Alignment
            | Decoration::Restrict
            | Decoration::Aliased
            | Decoration::RestrictPointer
            | Decoration::AliasedPointer
            | Decoration::NonReadable
            | Decoration::MaxByteOffset => {}
            _ => meaning.is_special = true,
        }
        all.push_mut(graph.canonical(note.inst)).set(Position::TARGET, Id::OWN);
        self.id_of(meaning, all)
    }

    fn id_of(&mut self, meaning: Meaning, all: Vec<Instruction>) -> NotesId {
        let next = NotesId(NotesId::FIRST_OTHER + self.others.len() as u32);
        *self.ids.entry(all).or_insert_with_key(|all| {
            self.others.push((meaning, all.clone()));
            next
        })
    }

    /// The same set as `id` of `from`, naming the nodes that `map` gives.
    #[inline]
    pub(super) fn take(
        &mut self,
        from: &Self,
        id: NotesId,
        map: &mut impl FnMut(NodeId) -> NodeId,
    ) -> NotesId {
        let Some(index) = id.0.checked_sub(NotesId::FIRST_OTHER) else { return id };
        let (meaning, mut all) = from.others[index as usize].clone();
        all.iter_mut().for_each(|note| note.map_globals(|id| map(NodeId(id.0)).into()));
        self.id_of(meaning, all)
    }

    /// Each with [`Id::OWN`] for its target.
    pub(super) fn decorations(&self, id: NotesId) -> Vec<Instruction> {
        if let Some(index) = id.0.checked_sub(NotesId::FIRST_OTHER) {
            return self.others[index as usize].1.clone();
        }
        let both = [
            (NotesId::RELAXED, Decoration::RelaxedPrecision),
            (NotesId::NON_UNIFORM, Decoration::NonUniform),
        ];
        both.into_iter()
            .filter(|(bit, _)| id.0 & bit.0 != 0)
            .map(|(_, own)| Instruction::decorate(own))
            .collect()
    }
}
