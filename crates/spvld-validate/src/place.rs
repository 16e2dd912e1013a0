//! Where an instruction stands in its source, for messages. The module need not be valid.

use spvld_grammar::{ExtSet, Id, Inst, Instructions, Op, debug_info};

/// The surroundings of an instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The id of the function that holds it.
    pub function: Option<u32>,
    /// The file and the line that it was compiled from, or the nearest before it in its function.
    pub line: Option<(String, u32)>,
}

impl Place {
    /// That of the instruction that starts at the word `offset`.
    pub fn of(words: &[u32], offset: usize) -> Self {
        let all = || Instructions::of_module(words);
        let definition = |id: u32| all().find(|inst| inst.result() == Some(Id(id)));
        let is_debug_set = |inst: &Inst<'_>| {
            inst.op() == Op::ExtInstImport
                && ExtSet::from_name(&inst.text()) == Some(ExtSet::ShaderDebugInfo)
        };
        let debug_set = all().find(is_debug_set).map(|inst| inst.word(1));
        let (mut function, mut mark) = (None, None);
        for inst in all().take_while(|inst| inst.at <= offset) {
            match inst.op() {
                Op::Function => function = Some(inst.word(2)),
                Op::FunctionEnd if inst.at < offset => (function, mark) = (None, None),
                Op::NoLine if function.is_none() => mark = None,
                Op::Line => mark = Some(inst),
                Op::ExtInst
                    if Some(inst.word(3)) == debug_set && inst.word(4) == debug_info::LINE =>
                {
                    mark = Some(inst)
                }
                _ => {}
            }
        }
        let line = mark.and_then(|mark| {
            let (file, line) = match mark.op() {
                Op::Line => (mark.word(1), mark.word(2)),
                _ => (definition(mark.word(5))?.word(5), definition(mark.word(6))?.word(3)),
            };
            Some((definition(file).filter(|file| file.op() == Op::String)?.text(), line))
        });
        Self { function, line }
    }
}
