//! Extended instruction sets.

use spvld_grammar::ExtSet;

/// Non-semantic instructions that SPIRV-Tools has names for and the grammar does not: the start of
/// their set's name, the number of the first, and the names.
const NEWER: [(&str, u32, &[&str]); 2] = [
    (
        "NonSemantic.Shader.DebugInfo.",
        109,
        &["DebugTypeVectorIdEXT", "DebugTypeCooperativeMatrixKHR"],
    ),
    ("NonSemantic.Graph.DebugInfo.", 1, &["DebugGraph", "DebugOperation", "DebugTensor"]),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Import {
    pub grammar: Option<ExtSet>,
    /// All operands are ids, so that instructions beyond the grammar can be written too.
    pub non_semantic: bool,
    /// A position in [`NEWER`].
    newer: Option<u8>,
}

impl Import {
    pub fn named(name: &str) -> Option<Self> {
        let (grammar, non_semantic) = (ExtSet::from_name(name), name.starts_with("NonSemantic."));
        let newer = NEWER.iter().position(|(set, ..)| name.starts_with(set)).map(|at| at as u8);
        (grammar.is_some() || non_semantic).then_some(Self { grammar, non_semantic, newer })
    }

    /// The number and name of each instruction that is newer than the grammar.
    pub fn newer_instructions(self) -> impl Iterator<Item = (u32, &'static str)> {
        let row = self.newer.map(|at| NEWER[usize::from(at)]);
        row.into_iter().flat_map(|(_, first, names)| (first..).zip(names.iter().copied()))
    }

    pub fn instruction_name(self, number: u32) -> Option<&'static str> {
        let known = self.grammar.and_then(|set| Some(set.instruction(number)?.name()));
        known.or_else(|| Some(self.newer_instructions().find(|&(other, _)| other == number)?.1))
    }
}
