//! `OpenCL.DebugInfo.100` and `NonSemantic.Shader.DebugInfo.100`. They share their numbering, but a
//! number is a literal in the first, and the id of a constant in the second.

use spvld_grammar::{ExtSet, Op, debug_info::*, string};

use super::Seen;
use crate::{
    error::Verdict,
    module::{Def, types::*},
    walk::Site,
};

const TYPE_BASIC: u32 = 2;
const TYPE_ARRAY: u32 = 5;
const TYPE_VECTOR: u32 = 6;
const TYPE_FUNCTION: u32 = 8;
pub(super) const TYPE_COMPOSITE: u32 = 10;
const TYPE_MEMBER: u32 = 11;
const TYPE_INHERITANCE: u32 = 12;
const TYPE_TEMPLATE: u32 = 14;
const FUNCTION_DECLARATION: u32 = 19;
const LEXICAL_BLOCK: u32 = 21;
const OPERATION: u32 = 30;
const EXPRESSION: u32 = 31;
const SOURCE: u32 = 35;
const TYPE_MATRIX: u32 = 108;

/// What an operand must be.
#[derive(Clone, Copy)]
enum Operand {
    Any,
    Text,
    Number,
    Constant,
    /// A `DebugSource`, which a line and a column follow.
    Place,
    /// Any description of a type.
    Kind,
    KindOrVoid,
    OneOf(&'static [u32]),
    /// The operand before may be repeated.
    More,
}
use Operand::*;

const PARENT: Operand = OneOf(&[COMPILATION_UNIT, FUNCTION, LEXICAL_BLOCK, TYPE_COMPOSITE]);
const FILE: Operand = OneOf(&[SOURCE]);
const BASIC: Operand = OneOf(&[TYPE_BASIC]);

#[rustfmt::skip]
fn operands(number: u32, is_shader_set: bool) -> &'static [Operand] {
    match number {
        COMPILATION_UNIT => &[Number, Number, FILE, Number],
        TYPE_BASIC => &[Text, Constant, Number, Number, Number],
        // DebugTypePointer, DebugTypeQualifier
        3 | 4 => &[Kind, Number, Number],
        TYPE_ARRAY => &[Kind],
        TYPE_VECTOR => &[BASIC, Number],
        // DebugTypedef
        7 => &[Text, Kind, Place, Number, Number, PARENT],
        TYPE_FUNCTION => &[Number, KindOrVoid, Kind, More],
        // DebugTypeEnum
        9 => &[Text, Any, Place, Number, Number, PARENT, Constant, Number],
        TYPE_COMPOSITE => &[Text, Number, Place, Number, Number, PARENT, Text, Any, Number,
            OneOf(&[TYPE_MEMBER, FUNCTION, FUNCTION_DECLARATION, TYPE_INHERITANCE, TYPE_COMPOSITE]), More],
        TYPE_MEMBER if is_shader_set => &[Text, Kind, Place, Number, Number, Constant, Constant, Number],
        TYPE_MEMBER => &[Text, Kind, Place, Number, Number, OneOf(&[TYPE_COMPOSITE]), Constant, Constant],
        TYPE_TEMPLATE => &[OneOf(&[TYPE_COMPOSITE, FUNCTION]), OneOf(&[15, 16, 17]), More],
        // DebugTypeTemplateParameter
        15 => &[Text, Any, Any, Place, Number, Number],
        GLOBAL_VARIABLE => &[Text, Kind, Place, Number, Number, PARENT, Text],
        FUNCTION_DECLARATION | FUNCTION => &[Text, OneOf(&[TYPE_FUNCTION]), Place, Number, Number, PARENT, Text, Number, Number],
        LEXICAL_BLOCK => &[Place, Number, Number, PARENT, Text],
        SCOPE => &[PARENT, OneOf(&[INLINED_AT])],
        INLINED_AT => &[Number, PARENT, OneOf(&[INLINED_AT])],
        LOCAL_VARIABLE => &[Text, Kind, Place, Number, Number, PARENT, Number, Number],
        DECLARE | VALUE => &[OneOf(&[LOCAL_VARIABLE]), Any, OneOf(&[EXPRESSION])],
        EXPRESSION => &[OneOf(&[OPERATION]), More],
        SOURCE | SOURCE_CONTINUED => &[Text, Text],
        FUNCTION_DEFINITION => &[OneOf(&[FUNCTION])],
        LINE => &[FILE, Number, Number, Number, Number],
        TYPE_MATRIX => &[OneOf(&[TYPE_VECTOR]), Number],
        // DebugTypeVectorIdEXT, DebugTypeCooperativeMatrixKHR
        109 | 110 => &[BASIC],
        _ => &[],
    }
}

pub(super) fn check(site: &Site<'_>, set: ExtSet, seen: &mut Seen<'_>) -> Verdict {
    let number = site.word(4);
    let is_local =
        matches!(number, SCOPE | NO_SCOPE | DECLARE | VALUE | LINE | NO_LINE | FUNCTION_DEFINITION);
    ensure!(
        is_local == (site.function.id != 0),
        "debug-position",
        "this debug instruction must be {} functions",
        if is_local { "inside" } else { "outside" }
    );
    ensure!(site.result.is(VOID), "result-type", "the result type must be void");
    if set == ExtSet::DebugInfo {
        return Ok(());
    }
    let debug = Debug { site, is_shader_set: set == ExtSet::ShaderDebugInfo };
    let row = operands(number, debug.is_shader_set);
    for position in 5..site.len() {
        let operand = match (row.get(position - 5), row) {
            (Some(More) | None, [.., repeated, More]) => *repeated,
            (Some(&operand), _) => operand,
            (None, _) => break,
        };
        ensure!(
            debug.fits(operand, position),
            "debug-operand",
            "operand {} must be {}",
            position - 4,
            describe(operand, set)
        );
        if let Place = operand {
            debug.within_source(seen, position, position + 1, position + 2)?;
        }
    }
    debug.check_values(seen)
}

fn describe(operand: Operand, set: ExtSet) -> String {
    match operand {
        Text => "an OpString".into(),
        Number => "an unsigned 32-bit OpConstant".into(),
        Constant => "an OpConstant".into(),
        Place => "a DebugSource".into(),
        OneOf(numbers) => crate::error::one_of(
            numbers.iter().filter_map(|&number| Some(set.instruction(number)?.name())),
        ),
        Any | Kind | KindOrVoid | More => "the description of a type".into(),
    }
}

struct Debug<'a> {
    site: &'a Site<'a>,
    is_shader_set: bool,
}

impl Debug<'_> {
    /// The number of the debug instruction that defines `id`.
    fn number_of(&self, id: u32) -> Option<u32> {
        let inst = self.site.inst_of(id);
        let is_extended = matches!(inst.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        let set = self.site.import(inst.word(3)).filter(|_| is_extended)?.set?;
        set.is_debug_info().then(|| inst.word(4))
    }

    fn value(&self, position: usize) -> u64 {
        let word = self.site.word(position);
        if self.is_shader_set { self.site.constant(word).unwrap_or(0) } else { word.into() }
    }

    fn fits(&self, operand: Operand, position: usize) -> bool {
        let (id, op) = (self.site.word(position), self.site.operand_def(position).op());
        let is_type =
            || matches!(self.number_of(id), Some(NONE | TYPE_BASIC..=17 | TYPE_MATRIX..=110));
        match operand {
            Any | More => true,
            Text => op == Op::String,
            Number => {
                !self.is_shader_set || op == Op::Constant && self.site.type_of(id).is(UINT | W32)
            }
            Constant => op == Op::Constant || self.number_of(id) == Some(NONE),
            Place => self.number_of(id) == Some(SOURCE),
            Kind => is_type(),
            KindOrVoid => op == Op::TypeVoid || is_type(),
            OneOf(numbers) => self.number_of(id).is_some_and(|number| numbers.contains(&number)),
        }
    }

    fn check_values(&self, seen: &mut Seen<'_>) -> Verdict {
        let site = self.site;
        match site.word(4) {
            TYPE_VECTOR | TYPE_MATRIX => {
                let most = if site.is_shader { 4 } else { 16 };
                ensure!(
                    (1..=most).contains(&self.value(6)),
                    "debug-operand",
                    "the count must be from 1 to {most}"
                );
            }
            TYPE_ARRAY => site.inst.rest(6).iter().try_for_each(|&id| self.array_length(id))?,
            DECLARE => {
                let def = site.operand_def(6);
                ensure!(
                    def.is_variable()
                        || def.op() == Op::FunctionParameter
                        || self.number_of(site.word(6)) == Some(NONE),
                    "debug-operand",
                    "operand 2 must be a variable or a parameter"
                );
            }
            FUNCTION_DEFINITION => {
                let is_at_start =
                    site.word(6) == site.function.id && site.block == site.function.blocks.start;
                ensure!(
                    is_at_start,
                    "debug-position",
                    "a function's definition must be in its own first block"
                );
            }
            SOURCE if string::bytes(site.inst_of(site.word(6)).rest(2)).next().is_some() => {
                drop(seen.line_lengths.insert(site.word(2), self.line_lengths()))
            }
            LINE => {
                let [first, last, start, end] = [6, 7, 8, 9].map(|position| self.value(position));
                ensure!(
                    first != 0 && (first, start) <= (last, end),
                    "debug-line",
                    "the range must start at line 1 or later, and not end before it starts"
                );
                self.within_source(seen, 5, 6, 8)?;
                self.within_source(seen, 5, 7, 9)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn array_length(&self, id: u32) -> Verdict {
        let site = self.site;
        let is_constant = site.def(id).is(Def::CONSTANT)
            && site.type_of(id).is(INT_SCALAR)
            && (self.is_shader_set || site.constant(id) != Some(0));
        let is_variable = matches!(self.number_of(id), Some(GLOBAL_VARIABLE | LOCAL_VARIABLE));
        ensure!(
            is_constant || is_variable,
            "debug-operand",
            "the length %{id} must be an integer constant, or describe a variable"
        );
        Ok(())
    }

    /// The lines of a `DebugSource`'s text and of its continuations.
    fn line_lengths(&self) -> Vec<u32> {
        let site = self.site;
        let later = site.instructions(site.inst.end()..site.words.len());
        let continued =
            later.take_while(|inst| inst.op() == Op::ExtInst && inst.word(4) == SOURCE_CONTINUED);
        let texts = [site.word(6)].into_iter().chain(continued.map(|inst| inst.word(5)));
        let mut lengths = vec![0];
        for byte in texts.flat_map(|id| string::bytes(site.inst_of(id).rest(2))) {
            match lengths.last_mut() {
                Some(last) if byte != b'\n' => *last += 1,
                _ => lengths.push(0),
            }
        }
        lengths
    }

    /// The arguments are the positions of operands.
    fn within_source(&self, seen: &Seen<'_>, source: usize, line: usize, column: usize) -> Verdict {
        let (line, column) = (self.value(line), self.value(column));
        let Some(lengths) = seen.line_lengths.get(&self.site.word(source)).filter(|_| line != 0)
        else {
            return Ok(());
        };
        let Some(&length) = lengths.get(line as usize - 1) else {
            fail!("debug-line", "the source has {} lines, so it has no line {line}", lengths.len());
        };
        ensure!(
            column <= u64::from(length) + 1,
            "debug-line",
            "line {line} has {length} characters, so it has no column {column}"
        );
        Ok(())
    }
}
