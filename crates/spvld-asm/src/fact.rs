//! What an id's definition says about the spelling of later instructions.

use spvld_grammar::{Class, ExtSet, Item, Op, Shape, string};

use crate::NumericType;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fact {
    NumericType(NumericType),
    OtherType,
    /// A value of this type, which may be the selector of an `OpSwitch`.
    Number(NumericType),
    Import(Import),
}

/// An extended instruction set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Import {
    pub grammar: Option<ExtSet>,
    /// All operands are ids, so that instructions beyond the grammar can be written too.
    pub non_semantic: bool,
}

impl Import {
    pub fn named(name: &str) -> Option<Self> {
        let (grammar, non_semantic) = (ExtSet::from_name(name), name.starts_with("NonSemantic."));
        (grammar.is_some() || non_semantic).then_some(Self { grammar, non_semantic })
    }
}

impl Fact {
    /// The result id of `instruction` and the fact about it. `known` tells of earlier ids.
    #[inline]
    pub fn stated_by(
        item: &Item,
        instruction: &[u32],
        known: impl FnOnce(u32) -> Option<Self>,
    ) -> Option<(u32, Self)> {
        let op = Op(item.value() as u16);
        match (Shape::of(op).result(), instruction) {
            (2, &[_, result_type, id, ..]) => match known(result_type)? {
                Self::NumericType(numeric) => Some((id, Self::Number(numeric))),
                _ => None,
            },
            (1, &[_, id, ref name @ ..]) if op == Op::ExtInstImport => {
                Some((id, Self::Import(Import::named(&string::decode(name))?)))
            }
            (1, &[_, id, ..]) if item.class() == Class::Type => {
                let numeric = NumericType::declared_by(instruction);
                Some((id, numeric.map_or(Self::OtherType, Self::NumericType)))
            }
            _ => None,
        }
    }
}
