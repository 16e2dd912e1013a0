//! A random program, and the value that it computes.

use fastrand::Rng;

pub const VARIABLES: usize = 4;
pub const TABLE_LENGTH: u32 = 4;
pub const INVOCATIONS: u32 = 4;

/// Changes a function's running value, which starts as its argument.
#[derive(Clone, Copy)]
pub enum Step {
    /// Of a later function, since recursion is not allowed.
    Call(usize),
    /// Calls only if the value is odd, so that there is a branch and a phi.
    CallIfOdd(usize),
    Multiply(u32),
    /// Needs a capability that other modules may lack.
    MultiplyWide(u32),
    /// Adds the element that the value selects. On Vulkan it also writes the sum back, which shows
    /// whether all modules share the variable.
    AddElement(usize),
    AddInvocation,
}

/// Functions from a pair of numbers to a number. The entry point calls the first.
pub struct Program {
    pub is_vulkan: bool,
    pub functions: Vec<Vec<Step>>,
    pub tables: [[u32; TABLE_LENGTH as usize]; VARIABLES],
}

impl Program {
    pub fn new(is_vulkan: bool, rng: &mut Rng) -> Self {
        let count = rng.usize(4..10);
        let step = |rng: &mut Rng, own: usize| match rng.u8(..9) {
            0..=2 if own + 1 < count => Step::Call(rng.usize(own + 1..count)),
            3 if own + 1 < count => Step::CallIfOdd(rng.usize(own + 1..count)),
            4 => Step::Multiply(rng.u32(..) | 1),
            5 => Step::MultiplyWide(rng.u32(..) | 1),
            6 => Step::AddInvocation,
            _ => Step::AddElement(rng.usize(..VARIABLES)),
        };
        let functions = (0..count).map(|own| (0..rng.u8(3..7)).map(|_| step(rng, own)).collect());
        let functions = functions.collect();
        let tables = [(); VARIABLES].map(|()| std::array::from_fn(|_| rng.u32(..)));
        Self { is_vulkan, functions, tables }
    }

    /// What each invocation writes.
    pub fn results(&self) -> Vec<u32> {
        (0..INVOCATIONS).map(|id| self.call(0, [id, 1], id, &mut { self.tables })).collect()
    }

    /// A function returns its running value plus the pair's second number.
    fn call(&self, function: usize, pair: [u32; 2], id: u32, tables: &mut [[u32; 4]]) -> u32 {
        let mut value = pair[0];
        for &step in &self.functions[function] {
            value = match step {
                Step::CallIfOdd(_) if value.is_multiple_of(2) => value,
                Step::Call(callee) | Step::CallIfOdd(callee) => {
                    self.call(callee, [value, pair[0]], id, tables)
                }
                Step::Multiply(factor) => value.wrapping_mul(factor),
                Step::MultiplyWide(factor) => ((u64::from(value) * u64::from(factor)) >> 16) as u32,
                Step::AddInvocation => value.wrapping_add(id),
                Step::AddElement(table) => {
                    let element = &mut tables[table][(value % TABLE_LENGTH) as usize];
                    let sum = value.wrapping_add(*element);
                    if self.is_vulkan {
                        *element = sum;
                    }
                    sum
                }
            };
        }
        value.wrapping_add(pair[1])
    }
}
