//! Each misuse gives an error that names the function.

use spvld::{Problem, builder::*};

use crate::{action, with_main};

/// Runs `mistake` in the body of `main`, ends the block if need be, and expects one error.
#[track_caller]
fn refused(problem: Problem, message: &str, mistake: impl FnOnce(&mut Body<'_>)) {
    let (mut builder, main) = with_main("vulkan1.1");
    let mut body = builder.body(main);
    mistake(&mut body);
    if !body.is_terminated() {
        body.return_void();
    }
    let error = builder.finish().unwrap_err();
    let [only] = error.diagnostics() else { panic!("not one error: {error}") };
    assert!(only.to_string().contains(message), "{error}");
    assert_eq!(only.problem(), problem, "{error}");
}

#[track_caller]
fn misuse(message: &str, mistake: impl FnOnce(&mut Body<'_>)) {
    refused(Problem::Misuse, message, mistake);
}

fn truth(builder: &mut Builder) -> (Type, Value) {
    let boolean = builder.type_bool();
    (boolean, builder.constant_true(boolean))
}

#[test]
fn declared_but_never_defined() {
    misuse("function `helper` is declared but never defined", |body| _ = action(body, "helper"));
    misuse("type `Node` is declared but never defined", |body| {
        let node = body.declare_struct();
        body.name(node, "Node");
    });
    misuse("is declared but never defined", |body| {
        let (boolean, _) = truth(body);
        body.declare_global(boolean, StorageClass::Private);
    });
}

#[test]
fn defined_twice() {
    misuse("is defined twice", |body| {
        let ty = body.distinct_struct(&[]);
        body.define_struct(ty, &[]);
    });
    misuse("function `main` is imported and also has a body", |body| {
        let main = body.function();
        body.import(main, "main");
    });
    misuse("function `main` is already imported or exported", |body| {
        let main = body.function();
        body.export(main, "one");
        body.export(main, "two");
    });
}

#[test]
fn blocks_that_end_wrongly() {
    misuse("in function `helper`: the entry block is unterminated", |body| {
        let helper = action(body, "helper");
        body.body(helper).nop();
    });
    misuse("in function `main`: block `forgotten` is unterminated", |body| {
        let block = body.new_block();
        body.name(block, "forgotten");
        body.branch(block);
    });
    misuse("in function `main`: OpNop follows the terminator", |body| {
        body.nop();
        body.return_void();
        body.nop();
    });
    misuse("in function `main`: a branch leads to the entry block", |body| {
        body.branch(body.current_block());
    });
}

#[test]
fn an_id_from_elsewhere() {
    fn foreign(body: &mut Body<'_>) -> (Type, Value, Block) {
        let (helper, (boolean, yes)) = (action(body, "helper"), truth(body));
        let mut other = body.body(helper);
        let no = other.logical_not(boolean, yes);
        other.name(no, "no");
        other.return_void();
        (boolean, no, other.current_block())
    }
    misuse("in function `main`: OpLogicalNot uses value `no` of function `helper`", |body| {
        let (boolean, no, _) = foreign(body);
        body.logical_not(boolean, no);
    });
    misuse("in function `main`: OpBranch uses block", |body| {
        let (.., block) = foreign(body);
        body.branch(block);
    });
    misuse("of function `helper` cannot be selected", |body| {
        let (.., block) = foreign(body);
        body.select_block(block);
    });
    misuse("of function `helper`, where it needs a global", |body| {
        let (boolean, no, _) = foreign(body);
        body.constant_composite(boolean, &[no]);
    });
    misuse("is an id of another builder", |body| {
        let (boolean, _) = truth(body);
        body.logical_not(boolean, truth(&mut with_main("vulkan1.1").0).1);
    });
}

#[test]
fn a_function_of_another_builder_takes_instructions_without_a_panic() {
    let ((mut builder, _), (_, foreign)) = (with_main("vulkan1.1"), with_main("vulkan1.1"));
    let mut body = builder.body(foreign);
    let (boolean, yes) = truth(&mut body);
    let (block, parameter) = (body.new_block(), body.parameter(0));
    body.local_variable(boolean);
    body.add_incoming(yes, parameter, block);
    body.require_execution_mode(ExecutionMode::Xfb);
    body.call(foreign, &[]);
    body.switch(yes, block, &[(1, block)]);
    assert!(builder.finish().unwrap_err().to_string().contains("another builder"));
}

#[test]
fn conflicting_modes() {
    refused(Problem::ExecutionMode, "`main`", |body| {
        let helper = action(body, "helper");
        body.call(helper, &[]);
        body.require_execution_mode(ExecutionMode::LocalSize(1, 1, 1));
        let mut other = body.body(helper);
        other.require_execution_mode(ExecutionMode::LocalSize(2, 1, 1));
        other.return_void();
    });
}

#[test]
fn help_names_no_flag() {
    let (mut builder, main) = with_main("vulkan1.1");
    let twin = action(&mut builder, "twin");
    builder.entry_point(twin, ExecutionModel::GLCompute, "main");
    [main, twin].into_iter().for_each(|function| builder.body(function).return_void());
    let error = builder.finish().unwrap_err().to_string();
    assert!(error.contains("`main`") && !error.contains("--"), "{error}");
}

#[test]
fn newer_than_the_target() {
    let message =
        "in function `main`: OpCopyLogical needs SPIR-V 1.4, and vulkan1.1 has SPIR-V 1.3";
    refused(Problem::Version, message, |body| {
        let (boolean, yes) = truth(body);
        body.copy_logical(boolean, yes);
    });
    refused(
        Problem::Version,
        "in function `main`: LoopControl PeelCount needs SPIR-V 1.4",
        |body| {
            let block = body.new_block();
            body.branch(block);
            body.select_block(block);
            body.loop_merge(block, block, &[LoopControl::PeelCount(1)]);
        },
    );
}

#[test]
fn operands_that_cannot_be_written() {
    misuse("no unsigned 8-bit integer has the value 256", |body| {
        let byte = body.type_int(8, false);
        body.constant(byte, 256);
    });
    misuse("no signed 32-bit integer has the value 0.5", |body| {
        let int = body.type_int(32, true);
        body.constant(int, 0.5);
    });
    misuse("holds a NUL", |body| _ = body.string("a\0b"));
    misuse("in function `main`: there is no parameter 0", |body| _ = body.parameter(0));
    misuse("has both Aligned(4) and Aligned(8)", |body| {
        let (_, yes) = truth(body);
        body.store(yes, yes, &[MemoryAccess::Aligned(4), MemoryAccess::Aligned(8)]);
    });
    refused(Problem::Limit, "OpTypeStruct has 70002 words", |body| {
        let (boolean, _) = truth(body);
        body.type_struct(&vec![boolean; 70_000]);
    });
}

#[test]
fn decorating_what_is_shared() {
    misuse("is interned, so OpDecorate cannot change it", |body| {
        let ty = body.type_struct(&[]);
        body.decorate(ty, Decoration::Block);
    });
    misuse("is not interned", |body| {
        let ty = body.distinct_struct(&[]);
        _ = body.decorated(ty, &[Decoration::Block]);
    });
}

#[test]
fn an_error_that_leaves_main_reads_as_a_message() {
    let error = with_main("vulkan1.1").0.finish().unwrap_err();
    assert_eq!(format!("{error:?}"), "error: test: function `main` is declared but never defined");
}

#[test]
fn a_stage_that_the_target_does_not_run() {
    misuse("in function `main`: vulkan1.1 runs no Kernel entry point", |body| {
        let main = body.function();
        body.entry_point(main, ExecutionModel::Kernel, "run");
    });
    let (mut builder, main) = with_main("opencl2.2");
    builder.body(main).return_void();
    let error = builder.finish().unwrap_err().to_string();
    assert!(error.contains("opencl2.2 runs no GLCompute entry point"), "{error}");
}
