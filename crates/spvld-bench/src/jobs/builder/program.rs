//! One large program, written for spvld's builder and for `rspirv`'s.
//!
//! The entry point reaches everything, so that nothing can be dropped.

use anyhow::Result;
use rspirv::binary::Assemble;
use rspirv::spirv;
use spvld::builder::{Builder, ExecutionMode, ExecutionModel, StorageClass};

/// Each is a constant, an array type of that length and an `OpUndef` of it: 10,000 in all.
const ARRAYS: usize = 3_334;
const BLOCK_INSTRUCTIONS: usize = 20;
const FUNCTION_BLOCKS: usize = 50;

#[derive(Clone, Copy)]
pub struct Program {
    pub instructions: usize,
    /// Each block asks the builder for its array type. Otherwise the caller keeps a table of them,
    /// which spares `rspirv` its linear searches. Both keep a table of the constants, because
    /// `rspirv` does not intern those.
    pub asks_for_types: bool,
}

/// The constants that a block adds. It also has a label, an insertion, a store and a branch.
fn addends(block: usize) -> impl Iterator<Item = usize> {
    (0..BLOCK_INSTRUCTIONS - 4).map(move |step| (block * BLOCK_INSTRUCTIONS + step) % ARRAYS)
}

impl Program {
    /// The numbers of each function's blocks.
    fn functions(self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let firsts = (0..self.instructions / BLOCK_INSTRUCTIONS).step_by(FUNCTION_BLOCKS);
        firsts.map(|first| first..first + FUNCTION_BLOCKS)
    }

    pub fn with_spvld(self) -> Result<Vec<u32>> {
        let mut builder = Builder::new("benchmark", "vulkan1.2".parse()?);
        let (void, uint) = (builder.type_void(), builder.type_int(32, false));
        let constants: Vec<_> = (1..=ARRAYS as u32).map(|n| builder.constant(uint, n)).collect();
        let arrays: Vec<_> = constants.iter().map(|&n| builder.type_array(uint, n)).collect();
        let undefined: Vec<_> = arrays.iter().map(|&array| builder.undef(array)).collect();
        let result = builder.global_variable(uint, StorageClass::Private);
        let main = builder.declare_function("", void, &[]);
        for blocks in self.functions() {
            let function = builder.declare_function("", void, &[]);
            let mut body = builder.body(function);
            let mut value = body.load(uint, result, &[]);
            for block in blocks {
                let at = block % ARRAYS;
                let ty = if self.asks_for_types {
                    body.type_array(uint, constants[at])
                } else {
                    arrays[at]
                };
                body.composite_insert(ty, value, undefined[at], &[0]);
                for step in addends(block) {
                    value = body.i_add(uint, value, constants[step]);
                }
                body.store(result, value, &[]);
                let next = body.new_block();
                body.branch(next);
                body.select_block(next);
            }
            body.return_void();
            builder.body(main).call(function, &[]);
        }
        builder.body(main).return_void();
        builder.entry_point(main, ExecutionModel::GLCompute, "main");
        builder.execution_mode(main, ExecutionMode::LocalSize(1, 1, 1));
        Ok(builder.finish()?.to_words())
    }

    pub fn with_rspirv(self) -> Result<Vec<u32>> {
        let mut builder = rspirv::dr::Builder::new();
        builder.set_version(1, 5);
        builder.capability(spirv::Capability::Shader);
        builder.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
        let (void, uint) = (builder.type_void(), builder.type_int(32, 0));
        let constants: Vec<_> =
            (1..=ARRAYS as u32).map(|n| builder.constant_bit32(uint, n)).collect();
        let arrays: Vec<_> = constants.iter().map(|&n| builder.type_array(uint, n)).collect();
        let undefined: Vec<_> = arrays.iter().map(|&array| builder.undef(array, None)).collect();
        let pointer = builder.type_pointer(None, spirv::StorageClass::Private, uint);
        let result = builder.variable(pointer, None, spirv::StorageClass::Private, None);
        let (action, mut functions) = (builder.type_function(void, []), Vec::new());
        for blocks in self.functions() {
            functions.push(builder.begin_function(
                void,
                None,
                spirv::FunctionControl::NONE,
                action,
            )?);
            builder.begin_block(None)?;
            let mut value = builder.load(uint, None, result, None, [])?;
            for block in blocks {
                let at = block % ARRAYS;
                let ty = if self.asks_for_types {
                    builder.type_array(uint, constants[at])
                } else {
                    arrays[at]
                };
                builder.composite_insert(ty, None, value, undefined[at], [0])?;
                for step in addends(block) {
                    value = builder.i_add(uint, None, value, constants[step])?;
                }
                builder.store(result, value, None, [])?;
                let next = builder.id();
                builder.branch(next)?;
                builder.begin_block(Some(next))?;
            }
            builder.ret()?;
            builder.end_function()?;
        }
        let main = builder.begin_function(void, None, spirv::FunctionControl::NONE, action)?;
        builder.begin_block(None)?;
        for function in functions {
            builder.function_call(void, None, function, [])?;
        }
        builder.ret()?;
        builder.end_function()?;
        builder.entry_point(spirv::ExecutionModel::GLCompute, main, "main", [result]);
        builder.execution_mode(main, spirv::ExecutionMode::LocalSize, [1, 1, 1]);
        Ok(builder.module().assemble())
    }
}
