//! Encodes the operands of an instruction.

use spvld_grammar::{Category, Kind, Op, Operand, Quantifier, string};

use super::{
    encoder::{Encoder, Scope},
    error::{Error, quote},
    lexer::Token,
};
use crate::{
    NumericType,
    fact::Fact,
    number::{Refusal, integer},
};

impl<'t, S: Scope<'t>> Encoder<'t, S> {
    pub fn operands(&mut self, operands: &[Operand]) -> Result<(), Error> {
        for operand in operands {
            if operand.kind == Kind::IdResult {
                self.pending_result()?;
            } else if operand.quantifier == Quantifier::ZeroOrMore {
                while self.lexer.at_operand() {
                    self.operand(operand.kind)?;
                }
            } else if self.lexer.at_operand() {
                self.operand(operand.kind)?;
            } else if operand.quantifier == Quantifier::One && !self.free_form {
                return Err(self.missing(operand.kind, operand.name()));
            }
            // An extended instruction's own list replaces the `IdRef*` of the core grammar.
            if operand.kind == Kind::LiteralExtInstInteger {
                break;
            }
        }
        Ok(())
    }

    fn pending_result(&mut self) -> Result<(), Error> {
        if let Some(token) = self.result.take() {
            let id = self.scope.result_id(self.name(token)?, token.at);
            self.words.push(id.ok_or_else(|| self.defined_twice(token))?);
        }
        Ok(())
    }

    /// Encodes the next token, which is an operand, and any parameters that it calls for.
    #[inline(always)]
    fn operand(&mut self, kind: Kind) -> Result<(), Error> {
        if kind.category() == Category::Id && self.lexer.peek().id_name().is_some() {
            let token = self.lexer.take();
            return self.id(token);
        }
        self.other_operand(kind)
    }

    fn other_operand(&mut self, kind: Kind) -> Result<(), Error> {
        if self.lexer.peek().text.starts_with('!') {
            self.free_form = true;
            self.free_operand()?;
            self.pending_result()?;
            return self.free_operands();
        }
        if let Some([first, second]) = kind.pair() {
            self.operand(first)?;
            return match self.lexer.at_operand() {
                true => self.operand(second),
                // `spirv-as` takes the pairs of an `OpPhi` for a plain list.
                false if self.free_form || kind == Kind::PairIdRefIdRef => Ok(()),
                false => Err(self.missing(second, "")),
            };
        }
        let token = self.lexer.take();
        match (kind, kind.category()) {
            (_, Category::Id) => self.id(token),
            (_, Category::Enum | Category::Mask) => self.enumerants(kind, token),
            (Kind::LiteralString, _) => self.string(token),
            (Kind::LiteralFloat, _) => self.number(token, NumericType::F32),
            (Kind::LiteralContextDependentNumber, _) => {
                self.number(token, self.number_type(token)?)
            }
            (Kind::LiteralExtInstInteger, _) => self.extended_instruction(token),
            (Kind::LiteralSpecConstantOpInteger, _) => self.inner_operation(token),
            _ => self.number(token, NumericType::U32),
        }
    }

    pub fn free_operands(&mut self) -> Result<(), Error> {
        while self.lexer.at_operand() {
            self.free_operand()?;
        }
        Ok(())
    }

    /// Encodes the next token by its looks alone.
    pub fn free_operand(&mut self) -> Result<(), Error> {
        let token = self.lexer.take();
        match token.text.as_bytes() {
            [b'!', ..] => {
                let word = integer::word(&token.text[1..]);
                let expected = || self.expected("`!` and an unsigned 32-bit integer", token);
                self.words.push(word.ok_or_else(expected)?);
                Ok(())
            }
            [b'%', ..] => self.id(token),
            [b'"', ..] => self.string(token),
            bytes if bytes.contains(&b'.') => self.number(token, NumericType::F32),
            [b'-', ..] => self.number(token, NumericType::I32),
            [b'+' | b'0'..=b'9', ..] => self.number(token, NumericType::U32),
            _ => Err(self.expected("a number, a string or an id among raw words", token)),
        }
    }

    #[inline(always)]
    fn name(&self, token: Token<'t>) -> Result<&'t str, Error> {
        token
            .id_name()
            .ok_or_else(|| self.expected("an id (`%`, then letters, digits or `_`)", token))
    }

    #[inline(always)]
    fn id(&mut self, token: Token<'t>) -> Result<(), Error> {
        let id = self.scope.id(self.name(token)?, token.at);
        self.words.push(id);
        Ok(())
    }

    fn enumerants(&mut self, kind: Kind, token: Token) -> Result<(), Error> {
        let is_mask = kind.category() == Category::Mask;
        let (mut word, mut at) = (0, token.at);
        for name in token.text.split(|character| is_mask && character == '|') {
            let unknown =
                || self.lexer.error(at, format!("unknown {} {}", kind.name(), quote(name)));
            word |= kind.enumerant_named(name).ok_or_else(unknown)?.value();
            at += name.len() + 1;
        }
        self.words.push(word);
        kind.enumerants_in(word).try_for_each(|item| self.operands(item.operands()))
    }

    fn string(&mut self, token: Token) -> Result<(), Error> {
        let Some(rest) = token.text.strip_prefix('"') else {
            return Err(self.expected("a string", token));
        };
        let Some(body) = rest.strip_suffix('"') else {
            let message = "this string has no closing quote, or text right after it".into();
            return Err(self.lexer.error(token.at, message));
        };
        if let Some(at) = body.find('\0') {
            return Err(self.lexer.error(token.at + 1 + at, "a string cannot hold a NUL".into()));
        }
        // In a file whose lines end in CRLF, those inside a string do so for the same reason.
        let with_line_feeds;
        let body = if body.contains('\r') && self.lexer.has_crlf {
            with_line_feeds = body.replace("\r\n", "\n");
            &with_line_feeds
        } else {
            body
        };
        if !body.contains('\\') {
            string::encode(body.as_bytes(), &mut self.words);
            return Ok(());
        }
        // A backslash only takes the meaning from the next character: `\n` is the letter.
        let mut escaping = false;
        let unescaped = body.bytes().filter(|&byte| {
            escaping = byte == b'\\' && !escaping;
            !escaping
        });
        string::encode(&unescaped.collect::<Vec<u8>>(), &mut self.words);
        Ok(())
    }

    /// The type of a constant's value or of a case, which the first operand decides.
    fn number_type(&self, literal: Token) -> Result<NumericType, Error> {
        let is_switch = self.words[self.start] == Op::Switch.0.into();
        let message = match (is_switch, self.scope.fact(self.words[self.start + 1])) {
            (true, Some(Fact::Number(numeric @ NumericType::Int { .. })))
            | (false, Some(Fact::NumericType(numeric))) => return Ok(numeric),
            (true, _) => "the selector must be an integer that is defined earlier",
            (false, _) => {
                "the result type must be an OpTypeInt or OpTypeFloat that is defined earlier"
            }
        };
        Err(self.lexer.error(literal.at, format!("{}: {message}", self.opcode.text)))
    }

    fn number(&mut self, token: Token, numeric: NumericType) -> Result<(), Error> {
        let bits = self.parse(token, numeric)?;
        self.words.push(bits as u32);
        if numeric.words() > 1 {
            self.words.push((bits >> 32) as u32);
        }
        Ok(())
    }

    pub fn parse(&self, token: Token, numeric: NumericType) -> Result<u64, Error> {
        numeric.parse(token.text).map_err(|refusal| {
            let (literal, kind) = (quote(token.text), numeric.describe());
            let message = match refusal {
                Refusal::Syntax => return self.expected(&format!("a number ({kind})"), token),
                Refusal::Range => format!("no {kind} has the value {literal}"),
                Refusal::UnsupportedType => {
                    format!("there are no {kind} literals; write each word as `!number`")
                }
            };
            self.lexer.error(token.at, message)
        })
    }

    fn extended_instruction(&mut self, token: Token) -> Result<(), Error> {
        let Some(Fact::Import(set)) = self.scope.fact(self.words[self.words.len() - 1]) else {
            let message = "the id before this instruction must be an earlier OpExtInstImport";
            return Err(self.lexer.error(token.at, message.into()));
        };
        let named = set.grammar.and_then(|grammar| grammar.instruction_named(token.text));
        let newer = || Some(set.newer_instructions().find(|&(_, name)| name == token.text)?.0);
        let number = named.map(|item| item.value()).or_else(newer);
        let Some(number) = number.or_else(|| token.text.parse().ok()) else {
            let set = set.grammar.map_or("this set, whose instructions go by number", |s| s.name());
            let message = format!("unknown instruction {} in {set}", quote(token.text));
            return Err(self.lexer.error(token.at, message));
        };
        self.words.push(number);
        if let Some(item) = named {
            self.operands(item.operands())?;
        } else if !set.non_semantic {
            return match set.grammar.and_then(|grammar| grammar.instruction(number)) {
                Some(item) => self.operands(item.operands()),
                None => self.free_operands(),
            };
        }
        // Later revisions of a non-semantic set may add operands.
        while set.non_semantic && self.lexer.at_operand() {
            if named.is_some() && self.lexer.peek().text.starts_with('!') {
                break;
            }
            self.operand(Kind::IdRef)?;
        }
        Ok(())
    }

    fn inner_operation(&mut self, token: Token) -> Result<(), Error> {
        let item = Op::item_named(&format!("Op{}", token.text));
        match item.map(|item| (item.value(), item.operands())) {
            Some((opcode, [result_type, _result, rest @ ..]))
                if result_type.kind == Kind::IdResultType
                    && opcode != Op::SpecConstantOp.0.into() =>
            {
                self.words.push(opcode);
                self.operands(rest)
            }
            _ => Err(self.expected("an operation without its `Op`, such as `IAdd`", token)),
        }
    }
}
