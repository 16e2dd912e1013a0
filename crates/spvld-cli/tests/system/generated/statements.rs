//! Random statements.

use std::ops::Range;

use super::constants::COUNT;
use super::types::{BOOL, INT, Type, UINT};
use super::writer::{Context, Function, Passing, Variable, Writer};

const DEEPEST: usize = 5;
const MOST_TURNS: u32 = 4;

impl Writer<'_> {
    pub fn statements(&mut self, count: Range<u32>) {
        for _ in 0..self.rng.u32(count) {
            if self.cost < self.fuel {
                self.statement();
            }
        }
    }

    fn statement(&mut self) {
        self.cost += self.context.repeats;
        let can_nest = self.context.depth < DEEPEST;
        match self.rng.u8(..20) {
            0..=2 if can_nest => self.branch(),
            3..=5 if can_nest => self.repeat(),
            6..=7 if can_nest => self.switch(),
            8..=9 if self.context.depth > 1 => {
                let condition = self.decision(BOOL);
                self.nested(format!("if ({condition}) {{"), self.context, Self::jump);
                self.line("}");
            }
            10..=12 => {
                let ty = Type::random(self.rng);
                let value = self.expression(ty, 2);
                self.declare(ty, &value);
            }
            13..=14 if let Some(callee) = self.callee(|_| true) => self.call_statement(callee),
            15 => self.note_variables(self.scope.len() - 1),
            _ => self.assign(),
        }
    }

    fn declare(&mut self, ty: Type, value: &str) {
        let name = self.fresh_name("v");
        self.line(format!("{ty} {name} = {value};"));
        self.scope.push(Variable::writable(name, ty));
    }

    fn assign(&mut self) {
        let ty = Type::random(self.rng);
        let (ty, place) = match self.place(ty, true, 1) {
            Some(place) if !self.one_in(5) => (ty, place),
            _ => (UINT, self.memory(1)),
        };
        let operator =
            if ty == UINT || ty == INT { self.pick(&["=", "=", "+=", "^=", "*="]) } else { "=" };
        let value = self.expression(ty, 3);
        self.line(format!("{place} {operator} {value};"));
        if self.one_in(3) {
            self.line(format!("note({});", ty.digest(&place)));
        }
    }

    /// Shows most of the variables from `first` on. The rest leave dead code to remove.
    pub fn note_variables(&mut self, first: usize) {
        let variables = self.scope[first..].to_vec();
        for Variable { name, ty, .. } in variables {
            if !self.one_in(4) {
                self.line(format!("note({});", ty.digest(&name)));
            }
        }
    }

    pub fn call_statement(&mut self, callee: &Function) {
        for parameter in &callee.parameters {
            let is_written = matches!(parameter.passing, Passing::Out | Passing::InOut);
            if is_written && !self.has_place(parameter.ty) {
                let value = self.expression(parameter.ty, 1);
                self.declare(parameter.ty, &value);
            }
        }
        let call = self.call(callee, 1);
        match callee.result {
            Some(ty) => self.declare(ty, &call),
            None => self.line(call + ";"),
        }
    }

    pub fn leave(&mut self) {
        let value =
            self.result.map(|ty| format!(" {}", self.expression(ty, 2))).unwrap_or_default();
        self.line(format!("return{value};"));
    }

    fn jump(&mut self) {
        match self.rng.u8(..5) {
            0..=1 if self.context.can_break => self.line("break;"),
            2..=3 if self.context.can_continue => self.line("continue;"),
            _ => self.leave(),
        }
    }

    /// Writes `head` and then a scope, whose closing brace is the caller's.
    fn nested(&mut self, head: impl AsRef<str>, context: Context, body: impl FnOnce(&mut Self)) {
        self.line(head);
        let (outer, known) = (self.context, self.scope.len());
        self.context = Context { depth: outer.depth + 1, ..context };
        body(self);
        self.scope.truncate(known);
        self.context = outer;
    }

    /// Some are empty, and some end in a jump, which can leave a merge block unreachable.
    fn block(&mut self) {
        let known = self.scope.len();
        self.statements(0..4);
        self.note_variables(known);
        // This shows that the block ran, and when.
        if self.rng.bool() {
            let value = self.expression(UINT, 1);
            self.line(format!("note({value});"));
        }
        if self.one_in(7) {
            self.jump();
        }
    }

    fn branch(&mut self) {
        let condition = self.decision(BOOL);
        self.nested(format!("if ({condition}) {{"), self.context, Self::block);
        if self.rng.bool() {
            self.nested("} else {", self.context, Self::block);
        }
        self.line("}");
    }

    fn repeat(&mut self) {
        let repeats = self.context.repeats * MOST_TURNS;
        let inner = Context { repeats, can_break: true, can_continue: true, ..self.context };
        let name = self.fresh_name("i");
        self.line(format!("uint {name} = 0u;"));
        self.scope.push(Variable { name: name.clone(), ty: UINT, is_writable: false });

        // The condition and the step run on each turn, and their calls cost accordingly.
        let outer = std::mem::replace(&mut self.context, inner);
        let bound = match self.rng.u8(..5) {
            0 => COUNT.to_owned(),
            1..=2 => format!("{}u", self.rng.u32(..=MOST_TURNS)),
            _ => format!("{} % {}u", self.decision(UINT), MOST_TURNS + 1),
        };
        let also = if self.one_in(4) {
            format!(" && {}", self.expression(BOOL, 2))
        } else {
            String::new()
        };
        let step = if self.one_in(3) {
            format!(", note({})", self.expression(UINT, 2))
        } else {
            String::new()
        };
        self.context = outer;

        let (head, end) = match self.rng.u8(..5) {
            0 => ("do {".to_owned(), format!("}} while (++{name} < {bound}{also});")),
            1 => (format!("while ({name}++ < {bound}{also}) {{"), "}".to_owned()),
            2 => (format!("while (true) {{ if ({name}++ >= {bound}) break;"), "}".to_owned()),
            _ => (format!("for (; {name} < {bound}{also}; {name}++{step}) {{"), "}".to_owned()),
        };
        let hint =
            self.pick(&["", "[[unroll]] ", "[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] "]);
        self.nested(format!("{hint}{head}"), inner, Self::block);
        self.line(end);
    }

    fn switch(&mut self) {
        let selector = self.decision(UINT);
        self.line(format!("switch ({selector} % 5u) {{"));
        let mut labels = Vec::from_iter((0..5).map(|value| format!("case {value}u:")));
        labels.push("default:".to_owned());
        self.rng.shuffle(&mut labels);
        labels.truncate(self.rng.usize(1..=5));
        let (inner, last) = (Context { can_break: true, ..self.context }, labels.len() - 1);
        for (index, label) in labels.into_iter().enumerate() {
            if index < last && self.one_in(6) {
                self.line(label);
                continue;
            }
            self.nested(label + " {", inner, Self::block);
            let falls_through = index < last && self.one_in(3);
            self.line(if falls_through { "}" } else { "} break;" });
        }
        self.line("}");
    }
}
