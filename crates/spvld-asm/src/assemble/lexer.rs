//! Cuts text into tokens. Line ends are white space like any other.

use spvld_grammar::Version;

use super::error::Error;
use crate::number::integer;

/// A word, a string with its quotes, or one of `(`, `,` and `)`. Empty at the end of the text.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Token<'t> {
    pub text: &'t str,
    /// The offset of its first byte.
    pub at: usize,
    /// Whether it is `%` and then only characters that a name may have.
    is_id: bool,
}

impl<'t> Token<'t> {
    /// What follows the `%`, if this is an id.
    pub fn id_name(self) -> Option<&'t str> {
        self.is_id.then(|| &self.text[1..])
    }

    pub fn is_opcode(self) -> bool {
        matches!(self.text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
    }
}

pub(super) struct Lexer<'t> {
    text: &'t str,
    next: Token<'t>,
    /// Where the token after `next` starts.
    after: usize,
    /// Whether the first line ends in CRLF.
    pub has_crlf: bool,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\0');
        let after = skip_blanks(text.as_bytes(), 0);
        let has_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let mut lexer = Self { text, next: Token::default(), after, has_crlf };
        lexer.take();
        lexer
    }

    /// The text that offsets refer to.
    pub fn text(&self) -> &'t str {
        self.text
    }

    pub fn peek(&self) -> Token<'t> {
        self.next
    }

    #[inline(always)]
    pub fn take(&mut self) -> Token<'t> {
        let (bytes, at) = (self.text.as_bytes(), self.after);
        let has_percent = bytes.get(at) == Some(&b'%');
        let mut end = at + usize::from(has_percent);
        while bytes.get(end).is_some_and(|&byte| IN_NAME[usize::from(byte)]) {
            end += 1;
        }
        let name_end = end;
        if !matches!(bytes.get(end), Some(b' ' | b'\n')) {
            end = token_end(bytes, at, end);
        }
        self.after = skip_blanks(bytes, end);
        let is_id = has_percent && end == name_end && end > at + 1;
        std::mem::replace(&mut self.next, Token { text: &self.text[at..end], at, is_id })
    }

    pub fn at_end(&self) -> bool {
        self.next.text.is_empty()
    }

    /// Whether the next token is an operand, and not the start of another instruction.
    #[inline]
    pub fn at_operand(&self) -> bool {
        match self.next.text.as_bytes() {
            [] => false,
            [b'%', ..] => !self.before_equals(),
            _ => !self.next.is_opcode(),
        }
    }

    fn before_equals(&self) -> bool {
        self.text.as_bytes().get(self.after) == Some(&b'=')
    }

    /// The version in a `; Version: 1.3` comment. Only valid before the first token is taken.
    pub fn header_version(&self) -> Option<Version> {
        let mut comments = self.text[..self.next.at].split(['\n', '\r']);
        let rest = comments.find_map(|line| line.trim_start().strip_prefix("; Version: 1."))?;
        Version::new(1, rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?)
    }

    #[cold]
    pub fn error(&self, at: usize, message: String) -> Error {
        Error::new(self.text, at, message)
    }
}

static IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte: u8 = 0;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// The end of the token at `start`, which has no quote or backslash before `at`.
fn token_end(bytes: &[u8], start: usize, mut at: usize) -> usize {
    let mut quoted = false;
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'(' | b',' | b')' => return at.max(start + 1),
            b' ' | b'\t' | b'\r' | b'\n' | b';' => return at,
            _ => {}
        }
        at += 1;
    }
    bytes.len()
}

/// Skips white space and comments.
#[inline(always)]
fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes.get(at) {
            Some(b' ' | b'\t' | b'\r') => at += 1,
            Some(b'\n') => {
                at += 1;
                // The indentation varies, and counting it at once saves a mispredicted branch.
                if let Some(&chunk) = bytes[at..].first_chunk::<16>() {
                    let others = u128::from_le_bytes(chunk) ^ u128::from_le_bytes([b' '; 16]);
                    at += others.trailing_zeros() as usize / 8;
                }
            }
            Some(b';') => {
                at += bytes[at..].iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count()
            }
            _ => return at,
        }
    }
}

/// Whether `text` starts, after any comments, with a SPIR-V instruction.
///
/// GLSL, HLSL, C and LLVM IR do not. A misspelt opcode counts, so that the assembler gets to
/// point at it.
pub fn looks_like_assembly(text: &str) -> bool {
    let mut lexer = Lexer::new(text);
    let first = lexer.take();
    let is_assigned = lexer.take().text == "=";
    match first.text.split_at_checked(1) {
        Some(("%", _)) => is_assigned && lexer.peek().is_opcode(),
        Some(("!", number)) => !is_assigned && integer::word(number).is_some(),
        _ => first.is_opcode(),
    }
}
