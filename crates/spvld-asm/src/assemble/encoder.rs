//! Encodes one instruction after another.

use spvld_grammar::{Item, Kind, MAX_INSTRUCTION_WORDS, Op, Shape, string};

use super::{
    error::{Error, quote},
    lexer::{Lexer, Token},
};
use crate::{NumericType, fact::Fact};

/// Gives names their ids, and remembers facts about those.
pub(super) trait Scope<'t> {
    /// The id of `name`, which is used at the offset `at`.
    fn id(&mut self, name: &'t str, at: usize) -> u32;

    /// The id of `name`, which is a result. `None` if it may not be one again.
    fn result_id(&mut self, name: &'t str, at: usize) -> Option<u32>;

    fn fact(&self, id: u32) -> Option<Fact>;

    fn record(&mut self, id: u32, fact: Fact);
}

pub(super) struct Encoder<'t, S> {
    pub lexer: Lexer<'t>,
    pub scope: S,
    pub words: Vec<u32>,
    /// Where in `words` the current instruction starts.
    pub start: usize,
    /// The current instruction's opcode.
    pub opcode: Token<'t>,
    /// The current instruction's result, until it has been encoded.
    pub result: Option<Token<'t>>,
    /// Whether a `!` has set the grammar aside for the rest of the instruction.
    pub free_form: bool,
}

impl<'t, S: Scope<'t>> Encoder<'t, S> {
    pub fn new(lexer: Lexer<'t>, scope: S, words: Vec<u32>) -> Self {
        let opcode = Token::default();
        Self { lexer, scope, words, start: 0, opcode, result: None, free_form: false }
    }

    pub fn instruction(&mut self) -> Result<(), Error> {
        self.start = self.words.len();
        self.free_form = false;
        let first = self.lexer.peek();
        if first.text.starts_with('!') {
            return self.free_operands();
        }
        self.result = None;
        if first.text.starts_with('%') && !self.lexer.at_operand() {
            self.result = Some(self.lexer.take());
            self.punctuation("=")?;
        }
        let token = self.lexer.take();
        if !token.is_opcode() {
            return Err(self.not_an_opcode(token));
        }
        self.opcode = token;
        let Some(item) = Op::item_named(token.text) else { return self.unknown_opcode() };
        self.check_result(item)?;
        self.words.push(item.value());
        self.operands(item.operands())?;
        let len = self.words.len() - self.start;
        if len > MAX_INSTRUCTION_WORDS {
            let limit = MAX_INSTRUCTION_WORDS;
            let message = format!("{} has {len} words, and the limit is {limit}", token.text);
            return Err(self.lexer.error(token.at, message));
        }
        self.words[self.start] |= (len as u32) << 16;
        self.learn(item, first)
    }

    #[cold]
    fn not_an_opcode(&self, token: Token) -> Error {
        let (text, previous) = (self.lexer.text(), self.opcode);
        if self.result.is_some() {
            self.expected("an opcode", token)
        } else if !previous.text.is_empty() && !text[previous.at..token.at].contains('\n') {
            self.expected(&format!("the end of {}", previous.text), token)
        } else {
            self.expected("an instruction (`OpName ...` or `%name = OpName ...`)", token)
        }
    }

    fn check_result(&self, item: &Item) -> Result<(), Error> {
        let Token { text: name, at, .. } = self.opcode;
        match (Shape::of(Op(item.value() as u16)).result(), self.result) {
            (0, Some(result)) => Err(self.lexer.error(result.at, format!("{name} has no result"))),
            (1.., None) => {
                Err(self.lexer.error(at, format!("{name} needs a result: `%name = {name} ...`")))
            }
            _ => Ok(()),
        }
    }

    /// Notes what later instructions need to know of the one just encoded.
    fn learn(&mut self, item: &Item, result: Token) -> Result<(), Error> {
        let words = &self.words[self.start..];
        match Fact::stated_by(item, words, |id| self.scope.fact(id)) {
            Some((id, fact)) => match (fact, self.scope.fact(id)) {
                (_, None) => self.scope.record(id, fact),
                // `spirv-as` leaves the other redefinitions to the validator.
                (Fact::Number(_), _) | (_, Some(Fact::Number(_))) => {}
                _ => return Err(self.defined_twice(result)),
            },
            None if item.value() == Op::ExtInstImport.0.into() => {
                let name = quote(&string::decode(&words[2..]));
                let message = format!("unknown extended instruction set {name}");
                return Err(self.lexer.error(self.opcode.at, message));
            }
            None => {}
        }
        Ok(())
    }

    /// Encodes `OpUnknown(opcode, word count) operands`, and refuses any other name.
    #[cold]
    fn unknown_opcode(&mut self) -> Result<(), Error> {
        let Token { text: name, at, .. } = self.opcode;
        if name != "OpUnknown" {
            return Err(self.lexer.error(at, format!("unknown opcode {}", quote(name))));
        }
        if let Some(result) = self.result {
            let message = "the result of OpUnknown is written among its operands".into();
            return Err(self.lexer.error(result.at, message));
        }
        let opcode = self.half_word_after("(")?;
        let len = self.half_word_after(",")?;
        self.punctuation(")")?;
        if len == 0 {
            return Err(self.lexer.error(at, "the word count of OpUnknown is at least 1".into()));
        }
        self.words.push(len << 16 | opcode);
        // `spirv-as` counts tokens here, although a string may take several words.
        for _ in 1..len {
            if !self.lexer.at_operand() {
                return Err(self.lexer.error(at, format!("OpUnknown needs {} operands", len - 1)));
            }
            self.free_operand()?;
        }
        Ok(())
    }

    fn half_word_after(&mut self, punctuation: &str) -> Result<u32, Error> {
        self.punctuation(punctuation)?;
        let token = self.lexer.take();
        Ok(self.parse(token, NumericType::Int { width: 16, signed: false })? as u32)
    }

    #[inline]
    fn punctuation(&mut self, text: &str) -> Result<(), Error> {
        let token = self.lexer.take();
        if token.text == text { Ok(()) } else { Err(self.expected(&quote(text), token)) }
    }

    #[cold]
    pub fn expected(&self, what: &str, found: Token) -> Error {
        let (at, found) = match found.text {
            "" => (self.lexer.text().trim_end().len(), "the end of the text".into()),
            text => (found.at, quote(text)),
        };
        self.lexer.error(at, format!("expected {what}, found {found}"))
    }

    #[cold]
    pub fn missing(&self, kind: Kind, name: &str) -> Error {
        let name = if name.is_empty() { kind.name() } else { name };
        let message = format!("{} lacks its operand {name}", self.opcode.text);
        self.lexer.error(self.opcode.at, message)
    }

    #[cold]
    pub fn defined_twice(&self, result: Token) -> Error {
        self.lexer.error(result.at, format!("{} is defined twice", quote(result.text)))
    }
}
