//! Random programs, built in shuffled order and with each requirement repeated, are valid, hold
//! nothing twice, and give each entry point exactly the modes and variables that it reaches.
//!
//! A program is planned first, so that the plan says what to expect.

use std::collections::{BTreeSet, HashSet};

use fastrand::Rng;
use spvld::builder::*;

use crate::support::{Scratch, Test, Tool, spirv};

const SEEDS_PER_TARGET: u64 = 40;
const GLOBALS: usize = 6;
const MODES: [ExecutionMode; 3] = [
    ExecutionMode::DenormPreserve(32),
    ExecutionMode::RoundingModeRTE(32),
    ExecutionMode::SignedZeroInfNanPreserve(32),
];

pub fn tests() -> Vec<Test> {
    let test = |env: &'static str| {
        Test::new(format!("random_programs::{env}"), &[Tool::SpirvTools], move || {
            (0..SEEDS_PER_TARGET).for_each(|seed| check(env, seed));
        })
    };
    ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "spv1.2", "spv1.6"].map(test).into()
}

#[derive(Clone, Copy)]
enum Action {
    /// Always of a later function, since recursion is not allowed.
    Call(usize),
    Touch(usize),
    Require(usize),
    Arithmetic(u32),
    Diamond,
    Assembly,
}

struct Plan {
    functions: Vec<Vec<Action>>,
    entries: Vec<usize>,
}

impl Plan {
    fn new(rng: &mut Rng) -> Self {
        let count = rng.usize(2..12);
        let action = |rng: &mut Rng, own: usize| match rng.u8(..8) {
            0..=2 if own + 1 < count => Action::Call(rng.usize(own + 1..count)),
            3 => Action::Touch(rng.usize(..GLOBALS)),
            4 => Action::Require(rng.usize(..MODES.len())),
            5 => Action::Diamond,
            6 => Action::Assembly,
            _ => Action::Arithmetic([8, 16, 32, 64][rng.usize(..4)]),
        };
        let functions = (0..count).map(|own| (0..rng.u8(..7)).map(|_| action(rng, own)).collect());
        let functions = functions.collect();
        Self { functions, entries: (0..count).filter(|&at| at == 0 || rng.u8(..3) == 0).collect() }
    }

    fn reached_from(&self, entry: usize) -> Vec<Action> {
        let (mut reached, mut actions) = (BTreeSet::from([entry]), Vec::new());
        while let Some(function) = reached.pop_first() {
            for &action in &self.functions[function] {
                reached.extend(if let Action::Call(callee) = action { Some(callee) } else { None });
                actions.push(action);
            }
        }
        actions
    }
}

enum Task {
    /// Writes the function's next action, or else ends it.
    Continue(usize),
    Enter(usize),
    DefineGlobal(usize),
}

struct Writer {
    builder: Builder,
    rng: Rng,
    is_kernel: bool,
    functions: Vec<Function>,
    globals: Vec<Value>,
}

impl Writer {
    fn new(env: &str, plan: &Plan, rng: Rng) -> Self {
        let mut builder = Builder::new("random", env.parse().unwrap());
        let (is_kernel, void) = (env.starts_with("spv"), builder.type_void());
        let class = if is_kernel { StorageClass::CrossWorkgroup } else { StorageClass::Private };
        let function = |at| builder.declare_function(&format!("f{at}"), void, &[]);
        let functions = (0..plan.functions.len()).map(function).collect();
        let global = |at| {
            let ty = Self::global_type(&mut builder, at);
            builder.declare_global(ty, class)
        };
        let globals = (0..GLOBALS).map(global).collect();
        Self { builder, rng, is_kernel, functions, globals }
    }

    fn global_type(builder: &mut Builder, at: usize) -> Type {
        let uint = builder.type_int(32, false);
        let length = builder.constant(uint, 1 + at as u32 / 2);
        let array = builder.type_array(uint, length);
        builder.type_struct(&[uint, array])
    }

    fn write(mut self, plan: &Plan) -> Builder {
        let mut tasks: Vec<Task> = (0..GLOBALS).map(Task::DefineGlobal).collect();
        for (at, actions) in plan.functions.iter().enumerate() {
            tasks.extend((0..=actions.len()).map(|_| Task::Continue(at)));
        }
        tasks.extend(plan.entries.repeat(2).into_iter().map(Task::Enter));
        self.rng.shuffle(&mut tasks);
        let mut to_do: Vec<_> = plan.functions.iter().map(|actions| actions.iter()).collect();
        for task in tasks {
            match task {
                Task::Continue(at) => self.continue_function(at, to_do[at].next().copied()),
                Task::Enter(at) => self.enter(at),
                Task::DefineGlobal(at) => {
                    let ty = Self::global_type(&mut self.builder, at);
                    let zero = self.builder.constant_null(ty);
                    self.builder.define_global(self.globals[at], Some(zero));
                    self.builder.name(self.globals[at], &format!("g{at}"));
                }
            }
        }
        self.builder
    }

    fn enter(&mut self, at: usize) {
        let stage = if self.is_kernel { ExecutionModel::Kernel } else { ExecutionModel::GLCompute };
        self.builder.entry_point(self.functions[at], stage, &format!("e{at}"));
        self.builder.execution_mode(self.functions[at], local_size(at));
        self.builder.require_capability(Capability::Float64);
        self.builder.require_extension("SPV_KHR_no_integer_wrap_decoration");
    }

    fn continue_function(&mut self, at: usize, action: Option<Action>) {
        let mut body = self.builder.body(self.functions[at]);
        match action {
            None => body.return_void(),
            Some(Action::Call(callee)) => drop(body.call(self.functions[callee], &[])),
            Some(Action::Require(mode)) => {
                (0..self.rng.u8(1..4)).for_each(|_| body.require_execution_mode(MODES[mode]));
            }
            Some(Action::Touch(global)) => {
                let ty = Self::global_type(&mut body, global);
                let (copy, value) =
                    (body.local_variable(ty), body.load(ty, self.globals[global], &[]));
                body.store(copy, value, &[]);
            }
            Some(Action::Arithmetic(width)) => {
                let ty = body.type_int(width, false);
                let number = body.constant(ty, self.rng.u8(..4));
                body.i_add(ty, number, number);
            }
            Some(Action::Diamond) => diamond(&mut body, &mut self.rng),
            Some(Action::Assembly) => {
                let text = "%int = OpTypeInt 32 0  %one = OpConstant %int 1
                            %sum = OpIAdd %int %one %one  OpCapability Float64";
                body.assemble(text, &[]).unwrap();
            }
        }
    }
}

fn local_size(entry: usize) -> ExecutionMode {
    ExecutionMode::LocalSize(entry as u32 + 1, 1, 1)
}

/// A selection whose blocks are completed in any order, though `second` uses a value of `first`.
fn diamond(body: &mut Body<'_>, rng: &mut Rng) {
    let (boolean, start) = (body.type_bool(), body.current_block());
    let [first, second, other, merge] = [(); 4].map(|()| body.new_block());
    let yes = body.constant_true(boolean);
    let mut blocks = [start, first, second, other];
    rng.shuffle(&mut blocks);
    body.select_block(first);
    let no = body.logical_not(boolean, yes);
    body.select_block(merge);
    let phi = body.phi(boolean, &[(yes, other)]);
    for block in blocks {
        body.select_block(block);
        if block == start {
            body.selection_merge(merge, SelectionControl::None);
            body.branch_conditional(yes, first, other, &[]);
        } else if block == second {
            let again = body.logical_not(boolean, no);
            body.add_incoming(phi, again, second);
            body.branch(merge);
        } else {
            body.branch(if block == first { second } else { merge });
        }
    }
    body.select_block(merge);
}

fn check(env: &str, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let plan = Plan::new(&mut rng);
    let linked = Writer::new(env, &plan, rng).write(&plan).finish();
    let linked = linked.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    let scratch = Scratch::new();
    let module = scratch.write(&format!("seed{seed}.spv"), linked.to_bytes());
    spirv::validate(&module, env);
    let text = spirv::disassemble(&module);
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
    assert_nothing_twice(&lines, seed);
    assert_eq!(linked.entry_points().len(), plan.entries.len(), "seed {seed}");
    let lists_globals = linked.version() >= spvld::spirv::Version::V1_4;
    for &entry in &plan.entries {
        let mut want = BTreeSet::from([format!("{:?}", local_size(entry))]);
        want.extend(plan.reached_from(entry).into_iter().filter_map(|action| match action {
            Action::Require(mode) => Some(format!("{:?}", MODES[mode])),
            Action::Touch(global) if lists_globals => Some(format!("\"g{global}\"")),
            _ => None,
        }));
        let got = modes_and_interface(&lines, &format!("\"e{entry}\""));
        assert_eq!(got, Vec::from_iter(want), "seed {seed}, entry point e{entry}:\n{text}");
    }
}

fn assert_nothing_twice(lines: &[Vec<&str>], seed: u64) {
    let mut seen = HashSet::new();
    for line in lines {
        let instruction = match &line[..] {
            [_, "=", "OpFunction", ..] => break,
            [_, "=", "OpVariable", ..] => line,
            [_, "=", rest @ ..] | rest => rest,
        };
        assert!(seen.insert(instruction), "seed {seed}: {instruction:?} is there twice");
    }
}

/// Sorted. Modes are spelt as Rust shows them, and variables by their names.
fn modes_and_interface(lines: &[Vec<&str>], name: &str) -> Vec<String> {
    let entry = lines.iter().find(|line| line[0] == "OpEntryPoint" && line[3] == name).unwrap();
    let fact = |line: &Vec<&str>| match line[..] {
        ["OpExecutionMode", target, mode, ref operands @ ..] if target == entry[2] => {
            Some(format!("{mode}({})", operands.join(", ")))
        }
        ["OpName", target, name] if entry[4..].contains(&target) => Some(name.into()),
        _ => None,
    };
    let mut facts: Vec<String> = lines.iter().filter_map(fact).collect();
    facts.sort();
    facts
}
