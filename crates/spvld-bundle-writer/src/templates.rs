//! A block's table of templates: instructions with holes, which its modules share.

use std::cmp::Reverse;

use foldhash::HashMap;
use spvld_bundle::format::{self, GLOBALS_IN_ONE_BYTE, Kind, TEMPLATE_CODES};
use spvld_grammar::Op;

use crate::bytes::Bytes;
use crate::coded::Operand;

/// A mention in the table counts as so many in code, where most are repeats that cost nothing.
const TEMPLATE_WEIGHT: u32 = 4;

/// A step below this takes at most two bytes.
const LONGEST_NEAR_STEP: u32 = 264;

/// How often code uses each thing, in the order in which they were first seen.
struct Counts(Vec<u32>);

impl Counts {
    /// The final number of each: the `hot` most used come first, and the rest stay in order.
    fn renumber(&self, hot: u32) -> Vec<u32> {
        let mut order: Vec<_> = (0..self.0.len()).collect();
        order.sort_by_key(|&at| Reverse(self.0[at]));
        let hot = order.iter().take(hot as usize).take_while(|&&at| self.0[at] > 0).count();
        order[..hot].sort_unstable();
        order[hot..].sort_unstable();
        let mut numbers = vec![0; order.len()];
        (0..).zip(order).for_each(|(number, at)| numbers[at] = number);
        numbers
    }
}

/// The globals and templates of a block, under provisional numbers.
pub struct Table {
    globals: HashMap<u64, u32>,
    global_uses: Counts,
    /// The first operand holds the opcode.
    templates: HashMap<Box<[Operand]>, u32>,
    template_uses: Counts,
    scratch: Vec<Operand>,
}

/// The final number for each provisional one.
pub struct Numbers {
    pub globals: Vec<u32>,
    pub templates: Vec<u32>,
}

impl Table {
    pub fn new() -> Self {
        Self {
            globals: HashMap::default(),
            global_uses: Counts(Vec::new()),
            templates: HashMap::default(),
            template_uses: Counts(Vec::new()),
            scratch: Vec::new(),
        }
    }

    pub fn global(&mut self, key: u64) -> u32 {
        *self.globals.entry(key).or_insert_with(|| {
            self.global_uses.0.push(0);
            self.global_uses.0.len() as u32 - 1
        })
    }

    /// Notes that `operand` fills a hole.
    pub fn count(&mut self, operand: Operand) {
        if operand.is_global() {
            self.global_uses.0[operand.value as usize] += 1;
        }
    }

    pub fn template(
        &mut self,
        op: Op,
        operands: impl Iterator<Item = Operand>,
        is_code: bool,
    ) -> u32 {
        self.scratch.clear();
        self.scratch.push(Operand { kind: Kind::Literal, value: op.0.into() });
        self.scratch.extend(operands);
        let number = self.templates.get(&*self.scratch).copied().unwrap_or_else(|| {
            let number = self.templates.len() as u32;
            self.templates.insert(self.scratch.as_slice().into(), number);
            self.template_uses.0.push(0);
            for operand in self.scratch.iter().filter(|operand| operand.kind == Kind::Global) {
                self.global_uses.0[operand.value as usize] += TEMPLATE_WEIGHT;
            }
            number
        });
        self.template_uses.0[number as usize] += u32::from(is_code);
        number
    }

    pub fn numbers(&self) -> Numbers {
        Numbers {
            globals: self.global_uses.renumber(GLOBALS_IN_ONE_BYTE),
            templates: self.template_uses.renumber(TEMPLATE_CODES.direct - 1),
        }
    }

    /// The counts that a block starts with.
    pub fn write_counts(&self, out: &mut Bytes) {
        out.count(self.globals.len());
        out.count(self.templates.len());
        out.count(self.templates.keys().map(|template| template.len() - 1).sum());
    }

    pub fn write_templates(&self, numbers: &Numbers, out: &mut Bytes) {
        let mut templates: Vec<_> = self.templates.iter().collect();
        templates.sort_unstable_by_key(|&(_, &number)| numbers.templates[number as usize]);
        let mut near = 0;
        for (template, _) in templates {
            let codes = || template[1..].chunk_by(|word, _| continues_text(word));
            out.number(template[0].value);
            out.count(codes().count());
            for code in codes() {
                let Operand { kind, value } = code[0];
                if kind == Kind::Text {
                    out.operand(kind, 0);
                    let bytes = code.iter().flat_map(|word| word.value.to_le_bytes());
                    out.0.extend(bytes.take_while(|&byte| byte != 0).chain([0]));
                } else if code[0].is_global() {
                    write_global(kind, numbers.globals[value as usize], &mut near, out);
                } else {
                    out.operand(kind, value);
                }
            }
        }
    }
}

fn continues_text(word: &Operand) -> bool {
    word.kind == Kind::Text && word.value >> 24 != 0
}

/// Templates are in the order of their first use, so most name a global close to the last one.
fn write_global(kind: Kind, slot: u32, near: &mut u32, out: &mut Bytes) {
    let step = format::step(*near, slot);
    let kind = match kind {
        _ if slot < GLOBALS_IN_ONE_BYTE => return out.operand(kind, slot),
        Kind::DefineGlobal => Kind::DefineNearGlobal,
        _ if step < LONGEST_NEAR_STEP => Kind::NearGlobal,
        _ => return out.operand(kind, slot),
    };
    *near = slot;
    out.operand(kind, step);
}
