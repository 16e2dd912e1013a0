//! Runs the files in `tests/passes`, whose README gives their form.

use std::{fs, path::Path};

use super::Steps;
use crate::{
    Input, Options,
    analysis::{calls, legality::Survey},
    diagnostic::Log,
    graph::{Graph, NodeId, NodeMap},
    ir::{Construct, Function, Printer, Unfit},
    job::program::Program,
    opt::{
        Facts, Goal,
        inline::{self, Body, Callees},
        merge_functions,
        pipeline::{Allowance, Pipeline, Purpose, Slots},
    },
    support::timer::Timer,
};

const PASSES: &str = "; passes:";
const FIRST_FUNCTION: &str = "\n%main = ";
const EXPECTED: &str = "; expect:\n";

/// A test's module, linked as far as the optimiser.
struct Subject {
    graph: Graph,
    program: Program,
    facts: Facts,
    main: NodeId,
    allowance: Allowance,
    timer: Timer,
}

impl Subject {
    fn new(text: &str) -> Self {
        let prelude = include_str!("../../tests/passes/prelude.spvasm");
        let (head, types) = prelude.split_once("; A test's decorations come here.").unwrap();
        let (types, uses) = types.split_once("; A test's types and constants come here.").unwrap();
        let (globals, functions) = text.split_at(text.find(FIRST_FUNCTION).expect("no %main"));
        let is_note = |line: &&str| line.starts_with("Op");
        let (notes, globals): (Vec<&str>, Vec<&str>) = globals.lines().partition(is_note);
        let whole =
            [head, &notes.join("\n"), types, &globals.join("\n"), functions, uses].join("\n");
        let input = Input::new("test.spvasm", whole).unwrap();
        let (options, mut log) = (Options::default(), Log::default());
        let mut steps = Steps { options: &options, log: &mut log, timer: Timer::new(false) };
        let begun = super::begin(&[input], &mut steps, false);
        let ((unfinished, settled), _) = log.finish(begun, true).unwrap();
        let super::Unfinished { graph, program } = unfinished;
        let facts = Facts::new(&graph, &program, settled.job(&options));
        let main = graph.entry_function(program.entries[0]);
        Self {
            graph,
            program,
            facts,
            main,
            allowance: Allowance::default(),
            timer: Timer::new(false),
        }
    }

    fn pipeline(&mut self) -> Pipeline<'_> {
        let Self { graph, facts, allowance, timer, .. } = self;
        Pipeline { graph, facts, constants: None, privates: &[], allowance: Some(allowance), timer }
    }

    /// Callees are copied as they are written, so that the test shows the inliner alone.
    fn inline(&mut self, function: &Function) -> Result<Function, Unfit> {
        let Self { graph, facts, program, main, .. } = self;
        let order = calls::call_order_from(graph, [*main].into_iter());
        let mut callees = Callees::new(
            graph,
            facts,
            program,
            &order,
            &NodeMap::new(graph, false),
            &Survey::default(),
        );
        for &node in order.nodes() {
            if callees.wants(node) {
                let body =
                    Body { function: callees.lift(graph, facts, node)?, inlined: Vec::new() };
                callees.offer(graph, facts, node, &body);
            }
        }
        Ok(inline::run(graph, facts, &mut callees, function)?.function)
    }

    fn merge_functions(&mut self) -> Result<Function, Unfit> {
        let order = calls::call_order_from(&self.graph, [self.main].into_iter());
        let is_called =
            |&node: &NodeId| node != self.main && self.graph.op(node) == self.graph.op(self.main);
        let called: Vec<NodeId> = order.nodes().iter().copied().filter(is_called).collect();
        merge_functions::run(&mut self.graph, &self.facts, &called);
        self.facts.lift(&self.graph, self.main)
    }

    fn run(&mut self, passes: &str) -> Result<String, Unfit> {
        let mut function = self.facts.lift(&self.graph, self.main)?;
        for pass in passes.split_whitespace() {
            match pass {
                "inline" => function = self.inline(&function)?,
                "hlsl" => self.facts.legalises = true,
                "for_size" => self.facts.goal = Goal::Size,
                "sroa" => {
                    let slots = self.pipeline().slots(&function, true);
                    function = self.pipeline().simplify(&function, slots)?.function
                }
                "simplify" => {
                    function = self.pipeline().simplify(&function, Slots::default())?.function
                }
                "legalise" => _ = self.pipeline().legalise(&mut function)?,
                "early_exits" => _ = self.pipeline().early_exits(&mut function)?,
                "unroll" => {
                    function =
                        self.pipeline().unroll(&function, Purpose::Speed)?.unwrap_or(function)
                }
                "split" => function = self.pipeline().split(&function)?.unwrap_or(function),
                "copies" => function = self.pipeline().copies(&function)?.unwrap_or(function),
                "narrow" => function = self.pipeline().narrow(&function)?.unwrap_or(function),
                "dce" => _ = self.pipeline().dce(&mut function)?,
                "simplify_cfg" => _ = self.pipeline().simplify_cfg(&mut function)?,
                "merge_functions" => function = self.merge_functions()?,
                "all" => function = self.pipeline().run(&function)?.0,
                _ => panic!("there is no pass {pass}"),
            }
        }
        assert!(!self.facts.tables.has_broken_input, "the test's own code fails the verifier");
        Ok(Printer::new(&self.graph, &self.facts.tables, &function).to_string())
    }
}

/// Says how the file at `path` fails, if it does.
fn check(path: &Path) -> Option<String> {
    let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (source, expected) = text.split_once(EXPECTED).unwrap_or((&text, ""));
    let passes = source.lines().find_map(|line| line.strip_prefix(PASSES));
    let printed = Subject::new(source).run(passes.expect("the test names no passes"));
    let printed = printed.unwrap_or_else(|unfit| format!("unfit: {unfit}"));
    let found: String = printed.lines().map(|line| format!("; {line}\n")).collect();
    if found != expected && std::env::var_os("SPVLD_UPDATE").is_some() {
        fs::write(path, format!("{}\n\n{EXPECTED}{found}", source.trim_end())).unwrap();
        return None;
    }
    (found != expected).then(|| format!("{} expects\n{expected}and gives\n{found}", path.display()))
}

fn check_folder(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes").join(name);
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    let failures: Vec<String> = paths.iter().filter_map(|path| check(path)).collect();
    assert!(failures.is_empty(), "{}\nSPVLD_UPDATE=1 writes the results", failures.join("\n"));
}

macro_rules! folders {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check_folder(stringify!($name));
        }
    )*};
}

folders!(lift, inline, sroa, simplify, legalise, retype, early_exits, dce, simplify_cfg);
folders!(unroll, split, copies, narrow, merge_functions);

/// Runs a pass named `faulty` on an `if` whose merge block, the last, has a phi.
fn break_diamond(damage: impl FnOnce(&mut Function)) {
    let mut subject = Subject::new(include_str!("../../tests/passes/lift/selection.spvasm"));
    let mut function = subject.facts.lift(&subject.graph, subject.main).unwrap();
    let pass = |_: &mut Graph, _: &Facts, function: &mut Function| {
        damage(function);
        Ok(false)
    };
    subject.pipeline().edit("faulty", &mut function, pass).unwrap();
}

fn last_phi(function: &Function) -> spvld_grammar::Id {
    function.iter(function[function.order[3]].phis).next().unwrap()
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build verifies")]
#[should_panic(expected = "after faulty: b3 has a phi without one value for each predecessor")]
fn the_verifier_names_a_pass_that_shortens_a_phi() {
    break_diamond(|function| {
        let phi = last_phi(function);
        function.set_operands(phi, &[function.first_input(phi).0]);
    });
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build verifies")]
#[should_panic(expected = "after faulty: %4 does not dominate its use in b1")]
fn the_verifier_names_a_pass_that_swaps_the_values_of_a_phi() {
    break_diamond(|function| function.operands_mut(last_phi(function)).reverse());
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build verifies")]
#[should_panic(expected = "after faulty: b1 leads into another construct")]
fn the_verifier_names_a_pass_that_moves_a_merge() {
    break_diamond(|function| {
        let (header, arm) = (function.order[0], function.order[2]);
        let Construct::Selection { merge, .. } = &mut function[header].construct else { panic!() };
        *merge = arm;
    });
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build verifies")]
#[should_panic(expected = "after faulty: b3 lacks a predecessor")]
fn the_verifier_names_a_pass_that_forgets_an_edge() {
    break_diamond(|function| {
        let merge = function.order[3];
        function[merge].phis = Default::default();
        function.set_preds(merge, [function.order[1]]);
    });
}
