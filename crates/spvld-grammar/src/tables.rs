//! Look-ups in the generated tables.
#![allow(non_upper_case_globals)]

use std::{fmt, ops::Range};

use crate::{
    Version,
    enums::Capability,
    name_slot::{SLOTS, first_slot},
};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
include!(concat!(env!("OUT_DIR"), "/constants.rs"));

/// A run of one of the tables.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: u32,
    len: u16,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }

    fn text(self) -> &'static str {
        &TEXT[self.range()]
    }

    fn items(self) -> &'static [Item] {
        &ITEMS[self.range()]
    }

    #[inline]
    fn item(self, value: u32) -> Option<&'static Item> {
        let items = self.items();
        // Most tables start without gaps.
        let place = value.wrapping_sub(items.first()?.value);
        let dense = items.get(place as usize).filter(|item| item.value == value);
        dense.or_else(|| Some(&items[items.binary_search_by_key(&value, Item::value).ok()?]))
    }

    fn item_named(self, name: &str) -> Option<&'static Item> {
        (first_slot(self.start as usize, name)..)
            .map(|slot| BY_NAME[slot % SLOTS])
            .take_while(|&index| index != u16::MAX)
            .map(usize::from)
            .filter(|index| self.range().contains(index))
            .map(|index| &ITEMS[index])
            .find(|item| item.name() == name || item.aliases().any(|alias| alias == name))
    }
}

/// An opcode.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Op(pub u16);

impl Op {
    /// Every instruction of the core grammar, by opcode.
    #[doc(hidden)]
    pub fn all() -> &'static [Item] {
        CORE.items()
    }

    /// The instruction with this name or alias, such as `OpLoad`.
    #[doc(hidden)]
    pub fn item_named(name: &str) -> Option<&'static Item> {
        CORE.item_named(name)
    }

    /// What the grammar says of this opcode.
    #[doc(hidden)]
    pub fn item(self) -> Option<&'static Item> {
        Self::all().get(usize::from(*BY_OPCODE.get(usize::from(self.0))?))
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.item() {
            Some(item) => f.write_str(item.name()),
            None => write!(f, "opcode {}", self.0),
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An instruction, an extended instruction or an enumerant.
#[derive(Debug)]
pub struct Item {
    value: u32,
    class: Class,
    name: Span,
    aliases: Span,
    operands: Span,
    capabilities: Span,
    extensions: Span,
    version: Option<Version>,
    last_version: Option<Version>,
}

impl Item {
    /// The opcode, instruction number or value.
    pub fn value(&self) -> u32 {
        self.value
    }

    /// The grammar's class of a core instruction.
    pub fn class(&self) -> Class {
        self.class
    }

    /// The name in assembly.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// Other names for the same thing.
    pub fn aliases(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.aliases.text().split_ascii_whitespace()
    }

    /// An instruction's operands, or the parameters that follow an enumerant.
    pub fn operands(&self) -> &'static [Operand] {
        &OPERANDS[self.operands.range()]
    }

    /// Any one of these enables it. For a capability: those that it declares implicitly.
    pub fn capabilities(&self) -> &'static [Capability] {
        &CAPABILITIES[self.capabilities.range()]
    }

    /// Any one of these enables it before its [`version`](Self::version).
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.extensions.text().split_ascii_whitespace()
    }

    /// The first version that has it, if any has it without an extension.
    pub fn version(&self) -> Option<Version> {
        self.version
    }

    /// The last version that has it, if it was removed.
    pub fn last_version(&self) -> Option<Version> {
        self.last_version
    }
}

/// Those of the grammar's instruction classes that spvld tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Class {
    Annotation,
    Atomic,
    Barrier,
    Constant,
    Derivative,
    Image,
    Type,
    Other,
}

/// One position in a list of operands.
#[derive(Debug)]
pub struct Operand {
    /// What stands there.
    pub kind: Kind,
    /// How often.
    pub quantifier: Quantifier,
    name: Span,
}

impl Operand {
    /// The specification's name for it; may be empty.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Quantifier {
    One,
    ZeroOrOne,
    ZeroOrMore,
}

/// A kind of operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind(u8);

/// How the operands of a [`Kind`] are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// One id.
    Id,
    /// A number or a string.
    Literal,
    /// One enumerant, then its parameters.
    Enum,
    /// A set of bits, then the parameters of each, from the lowest up.
    Mask,
    /// Two operands.
    Pair,
}

impl Kind {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..KINDS.len() as u8).map(Self)
    }

    /// The grammar's name for it.
    pub fn name(self) -> &'static str {
        KINDS[usize::from(self.0)].0.text()
    }

    /// How it is encoded.
    #[inline]
    pub fn category(self) -> Category {
        KINDS[usize::from(self.0)].1
    }

    /// Its enumerants, by value.
    pub fn enumerants(self) -> &'static [Item] {
        KINDS[usize::from(self.0)].2.items()
    }

    /// The enumerant with this value.
    pub fn enumerant(self, value: u32) -> Option<&'static Item> {
        KINDS[usize::from(self.0)].2.item(value)
    }

    /// The enumerant with this name or alias.
    pub fn enumerant_named(self, name: &str) -> Option<&'static Item> {
        KINDS[usize::from(self.0)].2.item_named(name)
    }

    /// The known enumerants that `word` stands for: one, or one for each bit of a mask.
    pub fn enumerants_in(self, word: u32) -> impl Iterator<Item = &'static Item> {
        let is_mask = self.category() == Category::Mask;
        let mut rest = (!is_mask || word != 0).then_some(word);
        let values = std::iter::from_fn(move || {
            let word = rest?;
            let value = if is_mask { word & word.wrapping_neg() } else { word };
            rest = (word != value).then_some(word ^ value);
            Some(value)
        });
        values.filter_map(move |value| self.enumerant(value))
    }

    /// The two halves of a pair.
    pub fn pair(self) -> Option<[Self; 2]> {
        match self {
            Self::PairIdRefIdRef => Some([Self::IdRef, Self::IdRef]),
            Self::PairIdRefLiteralInteger => Some([Self::IdRef, Self::LiteralInteger]),
            Self::PairLiteralIntegerIdRef => {
                Some([Self::LiteralContextDependentNumber, Self::IdRef])
            }
            _ => None,
        }
    }
}

/// An extended instruction set that the grammar describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExtSet(u8);

impl ExtSet {
    /// The set that `OpExtInstImport` means by `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        // These two carry a revision in their name, and later revisions only add to them.
        if name.starts_with("NonSemantic.ClspvReflection.") {
            return Some(Self::ClspvReflection);
        }
        if name.starts_with("NonSemantic.Shader.DebugInfo.") {
            return Some(Self::ShaderDebugInfo);
        }
        // The Khronos translator's first name for its debug information.
        if name == "SPIRV.debug" {
            return Some(Self::OpenClDebugInfo);
        }
        (0..SETS.len() as u8).map(Self).find(|set| set.name() == name)
    }

    /// The name by which it is imported.
    pub fn name(self) -> &'static str {
        SETS[usize::from(self.0)].0.text()
    }

    /// Its instructions, by number.
    pub fn instructions(self) -> &'static [Item] {
        SETS[usize::from(self.0)].1.items()
    }

    /// The instruction with this number.
    #[inline]
    pub fn instruction(self, number: u32) -> Option<&'static Item> {
        SETS[usize::from(self.0)].1.item(number)
    }

    /// The instruction with this name.
    pub fn instruction_named(self, name: &str) -> Option<&'static Item> {
        SETS[usize::from(self.0)].1.item_named(name)
    }

    /// Whether it is one of the three sets of debug information, which share their numbering.
    pub fn is_debug_info(self) -> bool {
        matches!(self, Self::DebugInfo | Self::OpenClDebugInfo | Self::ShaderDebugInfo)
    }
}
