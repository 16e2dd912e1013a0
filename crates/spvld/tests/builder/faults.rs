//! What would make the module invalid is refused, if it is live. The system tests hold each kind of
//! fault against `spirv-val`.

use fastrand::Rng;
use spvld::builder::*;

use crate::{Text, action, with_main};

/// Whether a path from block 0 reaches `goal` without passing `avoided`.
fn reaches(successors: &[[usize; 2]], goal: usize, avoided: Option<usize>) -> bool {
    let (mut seen, mut pending) = (vec![false; successors.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(successors[block]);
        }
    }
    seen[goal]
}

#[test]
fn a_use_is_refused_just_when_a_path_avoids_its_definition() {
    let mut refused = 0;
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(2..12);
        let successors: Vec<[usize; 2]> =
            (0..count).map(|_| [(); 2].map(|()| rng.usize(1..count))).collect();
        let (home, user) = (rng.usize(..count), rng.usize(..count));

        let mut builder = Builder::new("test", "opencl2.2".parse().unwrap());
        let (main, boolean) = (action(&mut builder, "main"), builder.type_bool());
        builder.entry_point(main, ExecutionModel::Kernel, "main");
        let (yes, mut body) = (builder.constant_true(boolean), builder.body(main));
        let mut blocks = vec![body.current_block()];
        blocks.extend((1..count).map(|_| body.new_block()));
        body.select_block(blocks[home]);
        let (value, variable) = (body.logical_not(boolean, yes), body.local_variable(boolean));
        body.select_block(blocks[user]);
        body.logical_not(boolean, value);
        let mut order = Vec::from_iter(0..count);
        rng.shuffle(&mut order);
        for at in order {
            body.select_block(blocks[at]);
            body.store(variable, yes, &[]);
            body.branch_conditional(yes, blocks[successors[at][0]], blocks[successors[at][1]], &[]);
        }
        let error = builder.finish().err().map(|error| error.to_string());
        // Blocks that nothing reaches keep their order, in which a use may come before its definition.
        let is_dead = !reaches(&successors, user, None);
        let error = error.filter(|error| !(is_dead && error.contains("forward-reference")));
        assert_eq!(error.is_some(), reaches(&successors, user, Some(home)), "{seed}: {error:?}");
        refused += usize::from(error.is_some_and(|error| error.contains("does not dominate")));
    }
    assert!((100..500).contains(&refused), "{refused}");
}

#[test]
fn a_fault_in_what_nothing_reaches_is_dropped_with_it() {
    let build = |is_called: bool| {
        let (mut builder, main) = with_main("vulkan1.1");
        let (helper, odd) = (action(&mut builder, "helper"), builder.type_int(7, false));
        let nothing = builder.constant_null(odd);
        builder.body(helper).return_value(nothing);
        let mut body = builder.body(main);
        is_called.then(|| body.call(helper, &[]));
        body.return_void();
        builder.finish()
    };
    build(false).unwrap();
    assert_eq!(
        build(true).unwrap_err().to_string(),
        "error: test: in function `helper`: no integer type has 7 bits\n\
         error: test: in function `helper`: OpReturnValue gives a value, and the function returns none"
    );
}

#[test]
fn a_declared_struct_serves_for_an_equal_one() {
    let build = |width| {
        let (mut builder, main) = with_main("vulkan1.1");
        let (void, uint, other) =
            (builder.type_void(), builder.type_int(32, false), builder.type_int(width, false));
        let (interned, declared) = (builder.type_struct(&[uint]), builder.declare_struct());
        let (take, argument) =
            (builder.declare_function("take", void, &[interned]), builder.undef(declared));
        builder.body(take).return_void();
        builder.body(main).call(take, &[argument]);
        builder.body(main).return_void();
        builder.define_struct(declared, &[other]);
        builder
    };
    Text::of(build(32)).has(1, "OpTypeStruct");
    assert!(build(64).finish().unwrap_err().to_string().contains("argument 0 is struct"));
}

/// The specification forbids it, though `spirv-val` does not look.
#[test]
fn a_case_twice() {
    for (width, last, is_refused) in [(32, 7, true), (64, 7, true), (64, 7 + (1 << 32), false)] {
        let (mut builder, main) = with_main("vulkan1.1");
        let ty = builder.type_int(width, false);
        let (selector, mut body) = (builder.undef(ty), builder.body(main));
        let end = body.new_block();
        body.selection_merge(end, SelectionControl::None);
        body.switch(selector, end, &[(7, end), (8, end), (last, end)]);
        body.select_block(end);
        body.return_void();
        let error = builder.finish().err().map(|error| error.to_string()).unwrap_or_default();
        assert_eq!(
            error.ends_with("in function `main`: OpSwitch has the case 7 twice"),
            is_refused
        );
    }
}

#[test]
fn an_extended_set_of_the_other_kind_of_code() {
    let (mut builder, main) = with_main("vulkan1.1");
    let float = builder.type_float(32, None);
    let (two, mut body) = (builder.constant(float, 2.0), builder.body(main));
    body.opencl_sqrt(float, two);
    body.return_void();
    let error = builder.finish().unwrap_err().to_string();
    assert!(error.ends_with("in function `main`: shaders cannot use OpenCL.std"), "{error}");
}

#[test]
fn an_entry_point_of_the_wrong_signature() {
    for (has_result, words) in [(true, "returns nothing"), (false, "has no parameters")] {
        let mut builder = Builder::new("test", "vulkan1.1".parse().unwrap());
        let (void, boolean) = (builder.type_void(), builder.type_bool());
        let main =
            builder.declare_function("main", if has_result { boolean } else { void }, &[boolean]);
        builder.entry_point(main, ExecutionModel::Vertex, "main");
        builder.body(main).unreachable();
        assert!(builder.finish().unwrap_err().to_string().contains(words));
    }
}

#[test]
fn many_exits_from_a_long_chain_take_no_long_walks() {
    let mut builder = Builder::new("test", "opencl2.2".parse().unwrap());
    let (main, boolean) = (action(&mut builder, "main"), builder.type_bool());
    builder.export(main, "main");
    let (mut value, mut body) = (builder.constant_true(boolean), builder.body(main));
    let exit = body.new_block();
    for _ in 0..200_000 {
        let next = body.new_block();
        value = body.logical_not(boolean, value);
        body.branch_conditional(value, next, exit, &[]);
        body.select_block(next);
    }
    body.branch(exit);
    body.select_block(exit);
    body.logical_not(boolean, value);
    body.return_void();
    assert_eq!(builder.into_input().unwrap_err().diagnostics().len(), 1);
}
