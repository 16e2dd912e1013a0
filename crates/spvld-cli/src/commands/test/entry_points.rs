//! Makes the entry points that call tests and store their codes.

use spvld::builder::{
    Body, Builder, Decoration, ExecutionMode, ExecutionModel, MemoryModel, StorageClass, Value,
};
use spvld::inspect::Symbol;
use spvld::{Error, Input};
use spvld_device::Api;

use super::discover::{SIGNED, Test};

/// What messages call the module.
pub const MODULE_NAME: &str = "(test entry points)";

/// The name of a shader's result buffer, by which a later run finds it in an emitted module.
pub const RESULT_BUFFER: &str = "spvld_test_result";

/// A module with an entry point for each test that lacks one; `None` if none does. A shader's
/// result buffer is at `binding` of set 0.
pub fn build(tests: &[Test], binding: u32) -> Result<Option<Input>, Error> {
    let functions = || tests.iter().filter_map(|test| Some((test, test.function?)));
    let Some((first, _)) = functions().next() else { return Ok(None) };
    // The oldest version, so that the tests' own modules decide the output's.
    let mut builder = Builder::new(MODULE_NAME, "spv1.0".parse()?);
    if first.api() == Api::OpenCl {
        builder.memory_model(first.module().addressing_model, MemoryModel::OpenCL);
        functions().for_each(|(test, function)| kernel(&mut builder, test, function));
    } else {
        let buffer = result_buffer(&mut builder, binding);
        functions().for_each(|(test, function)| shader(&mut builder, test, function, buffer));
    }
    builder.into_input().map(Some)
}

fn kernel(builder: &mut Builder, test: &Test, function: &Symbol) {
    let (void, uint) = (builder.type_void(), builder.type_int(32, false));
    let pointer = builder.type_pointer(StorageClass::CrossWorkgroup, uint);
    let entry = builder.declare_function("", void, &[pointer]);
    builder.entry_point(entry, ExecutionModel::Kernel, &test.entry_name());
    let mut body = builder.body(entry);
    let result = body.parameter(0);
    call_and_store(body, function, result);
}

fn result_buffer(builder: &mut Builder, binding: u32) -> Value {
    let uint = builder.type_int(32, false);
    let block = builder.distinct_struct(&[uint]);
    builder.decorate(block, Decoration::BufferBlock);
    builder.member_decorate(block, 0, Decoration::Offset(0));
    let buffer = builder.global_variable(block, StorageClass::Uniform);
    builder.name(buffer, RESULT_BUFFER);
    builder.decorate(buffer, Decoration::DescriptorSet(0));
    builder.decorate(buffer, Decoration::Binding(binding));
    buffer
}

fn shader(builder: &mut Builder, test: &Test, function: &Symbol, buffer: Value) {
    let (void, uint) = (builder.type_void(), builder.type_int(32, false));
    let pointer = builder.type_pointer(StorageClass::Uniform, uint);
    let entry = builder.declare_function("", void, &[]);
    builder.entry_point(entry, ExecutionModel::GLCompute, &test.entry_name());
    builder.execution_mode(entry, ExecutionMode::LocalSize(1, 1, 1));
    let mut body = builder.body(entry);
    let first = body.constant(uint, 0);
    let result = body.access_chain(pointer, buffer, &[first]);
    call_and_store(body, function, result);
}

fn call_and_store(mut body: Body, function: &Symbol, result: Value) {
    let is_signed = function.signature == SIGNED;
    let (returned, uint) = (body.type_int(32, is_signed), body.type_int(32, false));
    let callee = body.declare_function("", returned, &[]);
    body.import(callee, &function.name);
    let code = body.function_call(returned, callee, &[]);
    let code = if is_signed { body.bitcast(uint, code) } else { code };
    body.store(result, code, &[]);
    body.return_void();
}
