//! From text to a tree.

use crate::Result;

/// Keeps the recursion of the parser and of the compiler within the stack.
const MOST_TOKENS_IN_ITEM: usize = 500;

pub struct Item<'a> {
    pub name: &'a str,
    pub parameters: Vec<&'a str>,
    /// `None` for an `extern`.
    pub body: Option<Expr<'a>>,
    pub is_kernel: bool,
}

pub enum Expr<'a> {
    Number(f32),
    Name(&'a str),
    Call(&'a str, Vec<Expr<'a>>),
    Binary(&'a str, Box<[Expr<'a>; 2]>),
    /// `if a < b then c else d`
    If(Box<[Expr<'a>; 4]>),
    /// `let name = a in b`
    Let(&'a str, Box<[Expr<'a>; 2]>),
    /// `sum name below a of b`
    Sum(&'a str, Box<[Expr<'a>; 2]>),
}

pub fn parse(source: &str) -> Result<Vec<Item<'_>>> {
    let tokens = tokens(source.trim_start_matches('\u{FEFF}'));
    let items = tokens.split_inclusive(|&(_, token)| token == ";");
    items.map(|tokens| Parser { tokens, at: 0 }.item()).collect()
}

/// Each token, after its line.
fn tokens(source: &str) -> Vec<(usize, &str)> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let mut tokens = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let word_end = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
            let (token, after) = rest.split_at(word_end.max(first.len_utf8()));
            tokens.push((line, token));
            rest = after.trim_start();
        }
    }
    tokens
}

/// Reads the tokens of one item.
struct Parser<'a, 't> {
    tokens: &'t [(usize, &'a str)],
    at: usize,
}

impl<'a> Parser<'a, '_> {
    fn item(&mut self) -> Result<Item<'a>> {
        if self.tokens.len() > MOST_TOKENS_IN_ITEM {
            return self.expected("a shorter definition");
        }
        let Some(keyword) = self.take_any(&["fn", "extern", "kernel"]) else {
            return self.expected("`fn`, `extern` or `kernel`");
        };
        let name = self.name()?;
        self.expect("(")?;
        let parameters = self.list(Self::name)?;
        let body = if keyword == "extern" { None } else { Some(self.after("=")?) };
        self.expect(";")?;
        Ok(Item { name, parameters, body, is_kernel: keyword == "kernel" })
    }

    fn expression(&mut self) -> Result<Expr<'a>> {
        Ok(match self.take_any(&["if", "let", "sum"]) {
            Some("if") => {
                let left = self.expression()?;
                Expr::If([left, self.after("<")?, self.after("then")?, self.after("else")?].into())
            }
            Some("let") => Expr::Let(self.name()?, [self.after("=")?, self.after("in")?].into()),
            Some(_) => Expr::Sum(self.name()?, [self.after("below")?, self.after("of")?].into()),
            None => self.chain(&["+", "-"], |parser| parser.chain(&["*", "/"], Self::factor))?,
        })
    }

    fn chain(
        &mut self,
        operators: &[&str],
        operand: fn(&mut Self) -> Result<Expr<'a>>,
    ) -> Result<Expr<'a>> {
        let mut left = operand(self)?;
        while let Some(operator) = self.take_any(operators) {
            left = Expr::Binary(operator, [left, operand(self)?].into());
        }
        Ok(left)
    }

    fn factor(&mut self) -> Result<Expr<'a>> {
        if let Some(minus) = self.take_any(&["-"]) {
            return Ok(Expr::Binary(minus, [Expr::Number(0.0), self.factor()?].into()));
        }
        if self.peek() == "(" {
            let inner = self.after("(")?;
            return self.expect(")").map(|()| inner);
        }
        if let Ok(number) = self.peek().parse() {
            self.at += 1;
            return Ok(Expr::Number(number));
        }
        let name = self.name()?;
        Ok(match self.take_any(&["("]) {
            Some(_) => Expr::Call(name, self.list(Self::expression)?),
            None => Expr::Name(name),
        })
    }

    /// Reads up to a closing parenthesis.
    fn list<T>(&mut self, element: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut elements = Vec::new();
        while self.take_any(&[")"]).is_none() {
            if !elements.is_empty() {
                self.expect(",")?;
            }
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    fn after(&mut self, token: &str) -> Result<Expr<'a>> {
        self.expect(token)?;
        self.expression()
    }

    fn name(&mut self) -> Result<&'a str> {
        let name = self.peek();
        if !name.starts_with(char::is_alphabetic) {
            return self.expected("a name");
        }
        self.at += 1;
        Ok(name)
    }

    fn peek(&self) -> &'a str {
        self.tokens.get(self.at).map_or("", |&(_, token)| token)
    }

    fn take_any(&mut self, choices: &[&str]) -> Option<&'a str> {
        let token = Some(self.peek()).filter(|token| choices.contains(token))?;
        self.at += 1;
        Some(token)
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        self.take_any(&[token]).map_or_else(|| self.expected(&format!("`{token}`")), |_| Ok(()))
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let (line, _) = self.tokens[self.at.min(self.tokens.len() - 1)];
        Err(format!("line {line}: expected {what} at `{}`", self.peek()).into())
    }
}
