//! Cuts a program into modules.

use fastrand::Rng;
use spvld::{Input, builder::*};

use super::program::{INVOCATIONS, Program, Step, TABLE_LENGTH, VARIABLES};

/// Gives each function and table to one of `count` modules. The first has the entry point, and
/// each is built for one of `targets`.
pub fn cut(program: &Program, count: usize, targets: &[&str], rng: &mut Rng) -> Vec<Input> {
    let homes: Vec<_> =
        (0..program.functions.len() + VARIABLES).map(|_| rng.usize(..count)).collect();
    let (function_homes, table_homes) = homes.split_at(program.functions.len());
    let module = |own: usize| {
        let (name, target) = (format!("m{own}.spv"), targets[rng.usize(..targets.len())]);
        let mut builder = Builder::new(&name, target.parse().unwrap());
        let mut writer = Writer::new(&mut builder, program);
        for (at, &home) in table_homes.iter().enumerate() {
            writer.declare_table(&mut builder, at, home == own);
        }
        for (at, &home) in function_homes.iter().enumerate() {
            writer.declare_function(&mut builder, at, home == own);
        }
        for at in (0..function_homes.len()).filter(|&at| function_homes[at] == own) {
            writer.define(&mut builder.body(writer.functions[at]), &program.functions[at]);
        }
        if own == 0 {
            writer.add_entry_point(&mut builder);
        }
        Input::new(name, builder.finish().unwrap().to_bytes()).unwrap()
    };
    (0..count).map(module).collect()
}

struct Writer<'a> {
    program: &'a Program,
    uint: Type,
    pair: Type,
    index: Type,
    invocation: Value,
    table_class: StorageClass,
    tables: Vec<Value>,
    functions: Vec<Function>,
}

impl<'a> Writer<'a> {
    fn new(builder: &mut Builder, program: &'a Program) -> Self {
        let (capability, index_width, table_class) = match program.is_vulkan {
            true => (Capability::Shader, 32, StorageClass::Private),
            false => (Capability::Kernel, 64, StorageClass::UniformConstant),
        };
        builder.require_capability(capability);
        let (uint, index) = (builder.type_int(32, false), builder.type_int(index_width, false));
        let (pair, vector) = (builder.type_struct(&[uint, uint]), builder.type_vector(index, 3));
        let invocation = builder.global_variable(vector, StorageClass::Input);
        builder.name(invocation, "__spirv_BuiltInGlobalInvocationId");
        builder.decorate(invocation, Decoration::BuiltIn(BuiltIn::GlobalInvocationId));
        let (tables, functions) = (Vec::new(), Vec::new());
        Self { program, uint, pair, index, invocation, table_class, tables, functions }
    }

    fn declare_table(&mut self, builder: &mut Builder, at: usize, is_own: bool) {
        let length = builder.constant(self.uint, TABLE_LENGTH);
        let ty = builder.type_array(self.uint, length);
        let table = builder.declare_global(ty, self.table_class);
        let elements = self.program.tables[at].map(|element| builder.constant(self.uint, element));
        let initializer = is_own.then(|| builder.constant_composite(ty, &elements));
        builder.define_global(table, initializer);
        link_as(builder, table.into(), &format!("table{at}"), is_own);
        self.tables.push(table);
    }

    fn declare_function(&mut self, builder: &mut Builder, at: usize, is_own: bool) {
        let name = format!("function{at}");
        let function = builder.declare_function(&name, self.uint, &[self.pair]);
        link_as(builder, function.into(), &name, is_own);
        self.functions.push(function);
    }

    fn define(&self, body: &mut Body<'_>, steps: &[Step]) {
        let pair = body.parameter(0);
        let [first, second] =
            [0, 1].map(|member| body.composite_extract(self.uint, pair, &[member]));
        let value = steps.iter().fold(first, |value, &step| self.step(body, step, value, first));
        let result = body.i_add(self.uint, value, second);
        body.return_value(result);
    }

    fn step(&self, body: &mut Body<'_>, step: Step, value: Value, first: Value) -> Value {
        match step {
            Step::Call(callee) => self.call(body, callee, [value, first]),
            Step::CallIfOdd(callee) => self.call_if_odd(body, callee, [value, first]),
            Step::Multiply(factor) => {
                let factor = body.constant(self.uint, factor);
                body.i_mul(self.uint, value, factor)
            }
            Step::MultiplyWide(factor) => {
                let wide = body.type_int(64, false);
                let [factor, shift] = [factor, 16].map(|number| body.constant(wide, number));
                let value = body.u_convert(wide, value);
                let product = body.i_mul(wide, value, factor);
                let shifted = body.shift_right_logical(wide, product, shift);
                body.u_convert(self.uint, shifted)
            }
            Step::AddElement(table) => self.add_element(body, table, value),
            Step::AddInvocation => {
                let id = self.invocation(body);
                body.i_add(self.uint, value, id)
            }
        }
    }

    fn call(&self, body: &mut Body<'_>, callee: usize, pair: [Value; 2]) -> Value {
        let pair = body.composite_construct(self.pair, &pair);
        body.call(self.functions[callee], &[pair])
    }

    fn call_if_odd(&self, body: &mut Body<'_>, callee: usize, pair: [Value; 2]) -> Value {
        let (boolean, one) = (body.type_bool(), body.constant(self.uint, 1));
        let low_bit = body.bitwise_and(self.uint, pair[0], one);
        let is_odd = body.i_equal(boolean, low_bit, one);
        let (start, odd, merge) = (body.current_block(), body.new_block(), body.new_block());
        body.selection_merge(merge, SelectionControl::None);
        body.branch_conditional(is_odd, odd, merge, &[]);
        body.select_block(odd);
        let result = self.call(body, callee, pair);
        body.branch(merge);
        body.select_block(merge);
        body.phi(self.uint, &[(pair[0], start), (result, odd)])
    }

    fn add_element(&self, body: &mut Body<'_>, table: usize, value: Value) -> Value {
        let length = body.constant(self.uint, TABLE_LENGTH);
        let position = body.u_mod(self.uint, value, length);
        let pointer = body.type_pointer(self.table_class, self.uint);
        let element = body.access_chain(pointer, self.tables[table], &[position]);
        let before = body.load(self.uint, element, &[]);
        let sum = body.i_add(self.uint, value, before);
        if self.program.is_vulkan {
            body.store(element, sum, &[]);
        }
        sum
    }

    fn invocation(&self, body: &mut Body<'_>) -> Value {
        let vector = body.type_vector(self.index, 3);
        let all = body.load(vector, self.invocation, &[]);
        let x = body.composite_extract(self.index, all, &[0]);
        if self.index == self.uint { x } else { body.u_convert(self.uint, x) }
    }

    fn add_entry_point(&self, builder: &mut Builder) {
        let is_vulkan = self.program.is_vulkan;
        let (stage, class) = match is_vulkan {
            true => (ExecutionModel::GLCompute, StorageClass::StorageBuffer),
            false => (ExecutionModel::Kernel, StorageClass::CrossWorkgroup),
        };
        let (void, pointer) = (builder.type_void(), builder.type_pointer(class, self.uint));
        let parameters = if is_vulkan { &[][..] } else { &[pointer] };
        let entry = builder.declare_function("", void, parameters);
        builder.entry_point(entry, stage, "run");
        builder.execution_mode(entry, ExecutionMode::LocalSize(INVOCATIONS, 1, 1));
        let mut body = builder.body(entry);
        let (id, one) = (self.invocation(&mut body), body.constant(self.uint, 1));
        let result = self.call(&mut body, 0, [id, one]);
        let element = if is_vulkan {
            let (buffer, zero) = (self.results_buffer(&mut body), body.constant(self.uint, 0));
            body.access_chain(pointer, buffer, &[zero, id])
        } else {
            let buffer = body.parameter(0);
            body.in_bounds_ptr_access_chain(pointer, buffer, id, &[])
        };
        body.store(element, result, &[]);
        body.return_void();
    }

    fn results_buffer(&self, builder: &mut Builder) -> Value {
        let length = builder.constant(self.uint, INVOCATIONS);
        // Apart from its stride it is the tables' type, and must not be merged with that.
        let array = builder.type_array(self.uint, length);
        let array = builder.decorated(array, &[Decoration::ArrayStride(4)]);
        let block = builder.distinct_struct(&[array]);
        builder.member_decorate(block, 0, Decoration::Offset(0));
        builder.decorate(block, Decoration::Block);
        let buffer = builder.global_variable(block, StorageClass::StorageBuffer);
        for decoration in [Decoration::DescriptorSet(0), Decoration::Binding(0)] {
            builder.decorate(buffer, decoration);
        }
        buffer
    }
}

fn link_as(builder: &mut Builder, target: Id, name: &str, is_own: bool) {
    if is_own { builder.export(target, name) } else { builder.import(target, name) }
}
