//! What an id's definition says about the spelling of later instructions.

use foldhash::HashMap;
use spvld_grammar::{Class, Context, Item, Op, SetOperands, Shape, string};

use crate::{NumericType, import::Import};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fact {
    NumericType(NumericType),
    OtherType,
    /// A value of this type, which may be the selector of an `OpSwitch`.
    Number(NumericType),
    Import(Import),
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

/// A map and not a table, since ids may be as sparse as they like.
#[derive(Default)]
pub(crate) struct Facts(HashMap<u32, Fact>);

impl Facts {
    pub fn get(&self, id: u32) -> Option<Fact> {
        self.0.get(&id).copied()
    }

    /// The first fact about an id stands.
    pub fn record(&mut self, id: u32, fact: Fact) {
        self.0.entry(id).or_insert(fact);
    }

    pub fn import(&self, id: u32) -> Option<Import> {
        if let Fact::Import(import) = self.get(id)? { Some(import) } else { None }
    }
}

impl Context for Facts {
    fn set(&mut self, id: u32) -> SetOperands {
        match self.import(id) {
            Some(Import { non_semantic: true, .. }) => SetOperands::Ids,
            Some(Import { grammar: Some(set), .. }) => SetOperands::Of(set),
            _ => SetOperands::Unknown,
        }
    }

    fn selector_words(&mut self, id: u32) -> usize {
        if let Some(Fact::Number(numeric)) = self.get(id) { numeric.words() } else { 1 }
    }
}
