//! Why a pass of the optimiser gives up on a function.

use std::fmt;

/// The function breaks a rule of SPIR-V, or has a form that the optimiser does not take. It then
/// stays as it was before the pass, and `-v` shows the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unfit {
    OptNone,
    NoBody,
    UndefinedId,
    RepeatedId,
    BrokenBlock,
    BrokenMerge,
    BrokenPhi,
    BrokenNesting,
    LoopHint,
    ImmovableInstruction,
    MixedOperands,
    NoteNamesValue,
    TooManyPredecessors,
    LoopWithTwoEntries,
    TooMuchWork,
    ChosenHandle,
    DeadEndInContinue,
    ReturnInContinue,
    HandleCrossesReturn,
}

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OptNone => "it has the function control OptNoneEXT",
            Self::NoBody => "it has no body",
            Self::UndefinedId => "it uses an id before any instruction defines it",
            Self::RepeatedId => "it defines an id twice, or a value without a type",
            Self::BrokenBlock => "a block lacks its label or its terminator",
            Self::BrokenMerge => "a merge instruction does not fit the branch after it",
            Self::BrokenPhi => "a phi lacks a value for one of its block's predecessors",
            Self::BrokenNesting => "its selections and loops do not nest",
            Self::LoopHint => "the hint of one of its loops may name a variable",
            Self::ImmovableInstruction => "it has an instruction that holds only where it stands",
            Self::MixedOperands => "an instruction mixes ids and literals after its 32nd operand",
            Self::NoteNamesValue => "an instruction outside its code names one of its values",
            Self::TooManyPredecessors => "a block has more predecessors than a phi can list",
            Self::LoopWithTwoEntries => "one of its loops has two ways in",
            Self::TooMuchWork => "its variables and branches would take too long to follow",
            Self::ChosenHandle => "an image, a sampler or a pointer is chosen at run time",
            Self::DeadEndInContinue => "a path through a continue construct would lead nowhere",
            Self::ReturnInContinue => "it returns from a continue construct",
            Self::HandleCrossesReturn => {
                "a value that no variable can hold would have to pass an early return"
            }
        })
    }
}
