//! Typed views: instructions with their operands by name.
//!
//! ```
//! use spvld_grammar::{Id, Inst, Op, View, first_word, view};
//!
//! let words = [first_word(Op::Load, 4), 7, 9, 8];
//! let View::Load(load) = Inst::read(&words, 0).view() else { panic!() };
//! assert_eq!(load.pointer, Id(8));
//! assert_eq!(view::Load::pointer.offset(), 3);
//! ```
//!
//! An instruction of another opcode, or one that is cut short, has no such view.

mod derived;
mod fields;

pub use self::{
    derived::{Annotation, Linkage},
    fields::{Field, Ids, Position, Tail},
};
use crate::{
    Id, Inst, Op,
    enums::{self, Decoration, Dim, ExecutionModel, FunctionControl, ImageFormat, StorageClass},
};

type Words<'a> = &'a [u32];

macro_rules! views {
    ($(
        $name:ident $(| $other:ident)* { $($field:ident: $ty:ty),* $(; $tail:ident: $tail_ty:ty)? }
    )*) => {
        /// Any instruction that has a view.
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        pub enum View<'a> {
            $($name($name<'a>),)*
            Other,
        }

        impl<'a> Inst<'a> {
            /// Its operands by name.
            #[inline(always)]
            pub fn view(self) -> View<'a> {
                match self.op() {
                    $(Op::$name $(| Op::$other)* => $name::of(self).map_or(View::Other, View::$name),)*
                    _ => View::Other,
                }
            }
        }

        $(
            #[doc = concat!("`Op", stringify!($name), "`" $(, ", `Op", stringify!($other), "`")*)]
            #[derive(Clone, Copy, Debug)]
            #[allow(missing_docs)]
            pub struct $name<'a> {
                pub inst: Inst<'a>,
                $(pub $field: $ty,)*
                $(pub $tail: $tail_ty,)?
            }

            #[allow(missing_docs, non_upper_case_globals, non_camel_case_types)]
            const _: () = {
                enum At { _opcode, $($field,)* Tail }

                impl<'a> $name<'a> {
                    $(pub const $field: Position<$ty> = Position::new(At::$field as usize);)*
                    $(pub const $tail: Position<<$tail_ty as Tail<'a>>::Item> =
                        Position::new(At::Tail as usize);)?

                    #[inline(always)]
                    pub fn of(inst: Inst<'a>) -> Option<Self> {
                        let (head, _tail) = inst.words.split_first_chunk::<{ At::Tail as usize }>()?;
                        matches!(Op(head[0] as u16), Op::$name $(| Op::$other)*).then(|| Self {
                            inst,
                            $($field: Field::from_word(head[At::$field as usize]),)*
                            $($tail: Tail::from_words(_tail),)?
                        })
                    }
                }
            };
        )*

        /// For each view: its opcodes, and each field's name and whether it is an id.
        #[cfg(test)]
        const LAYOUTS: &[(&[Op], &[(&str, bool)])] = &[$(
            (&[Op::$name $(, Op::$other)*], &[$((stringify!($field), <$ty as Field>::IS_ID)),*]),
        )*];
    };
}

views! {
    Capability { capability: enums::Capability }
    MemoryModel { addressing: enums::AddressingModel, memory: enums::MemoryModel }
    EntryPoint { model: ExecutionModel, function: Id; name_and_interface: Words<'a> }
    ExecutionMode | ExecutionModeId { function: Id, mode: enums::ExecutionMode; operands: Words<'a> }
    Source { language: enums::SourceLanguage, version: u32; file_and_text: Words<'a> }
    Name { target: Id; name: Words<'a> }
    MemberName { target: Id, member: u32; name: Words<'a> }
    Line { file: Id, line: u32, column: u32 }
    Decorate | DecorateId | DecorateString {
        target: Id, decoration: Decoration; parameters: Words<'a>
    }
    MemberDecorate | MemberDecorateIdEXT | MemberDecorateString {
        target: Id, member: u32, decoration: Decoration; parameters: Words<'a>
    }
    GroupDecorate | GroupMemberDecorate { group: Id; targets: Words<'a> }
    ExtInst | ExtInstWithForwardRefsKHR {
        result_type: Id, result: Id, set: Id, number: u32; operands: Ids<'a>
    }

    TypeInt { result: Id, width: u32, signedness: u32 }
    TypeFloat { result: Id, width: u32; encoding: Option<u32> }
    TypeVector { result: Id, component: Id, count: u32 }
    TypeMatrix { result: Id, column: Id, count: u32 }
    TypeArray { result: Id, element: Id, length: Id }
    TypeRuntimeArray { result: Id, element: Id }
    TypeStruct { result: Id; members: Ids<'a> }
    TypePointer { result: Id, class: StorageClass, pointee: Id }
    TypeUntypedPointerKHR { result: Id, class: StorageClass }
    TypeFunction { result: Id, returns: Id; parameters: Ids<'a> }
    TypeImage {
        result: Id, texel: Id, dim: Dim, depth: u32, arrayed: u32, multisampled: u32, sampled: u32,
        format: ImageFormat; access: Option<u32>
    }
    TypeSampledImage { result: Id, image: Id }
    TypeCooperativeMatrixKHR { result: Id, component: Id, scope: Id }

    Constant | SpecConstant { result_type: Id, result: Id; value: Words<'a> }
    ConstantComposite | SpecConstantComposite { result_type: Id, result: Id; parts: Ids<'a> }
    ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT { result_type: Id, result: Id, part: Id }
    SpecConstantOp { result_type: Id, result: Id, operation: Op; operands: Words<'a> }
    Variable { result_type: Id, result: Id, class: StorageClass; initializer: Option<Id> }
    UntypedVariableKHR {
        result_type: Id, result: Id, class: StorageClass; data_type_and_initializer: Ids<'a>
    }

    Function { result_type: Id, result: Id, control: FunctionControl, signature: Id }
    FunctionParameter { result_type: Id, result: Id }
    FunctionCall { result_type: Id, result: Id, callee: Id; arguments: Ids<'a> }
    Label { result: Id }
    Phi { result_type: Id, result: Id; values_and_parents: Ids<'a> }
    SelectionMerge { merge: Id, control: enums::SelectionControl }
    LoopMerge { merge: Id, continue_target: Id; control: Words<'a> }
    Branch { target: Id }
    BranchConditional { condition: Id, if_true: Id, if_false: Id; weights: Words<'a> }
    Switch { selector: Id, default: Id; cases: Words<'a> }

    Load { result_type: Id, result: Id, pointer: Id; access: Words<'a> }
    Store { pointer: Id, value: Id; access: Words<'a> }
    CopyMemory { target: Id, source: Id; access: Words<'a> }
    CopyObject { result_type: Id, result: Id, operand: Id }
    AccessChain | InBoundsAccessChain { result_type: Id, result: Id, base: Id; indices: Ids<'a> }
    PtrAccessChain | InBoundsPtrAccessChain {
        result_type: Id, result: Id, base: Id, element: Id; indices: Ids<'a>
    }
    UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR {
        result_type: Id, result: Id, base_type: Id, base: Id; indices: Ids<'a>
    }
    UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR {
        result_type: Id, result: Id, base_type: Id, base: Id, element: Id; indices: Ids<'a>
    }
    CompositeExtract { result_type: Id, result: Id, composite: Id; indices: Words<'a> }
    CompositeInsert { result_type: Id, result: Id, object: Id, composite: Id; indices: Words<'a> }
    ArrayLength { result_type: Id, result: Id, structure: Id, member: u32 }

    AtomicLoad | AtomicExchange | AtomicCompareExchange | AtomicCompareExchangeWeak
    | AtomicIIncrement | AtomicIDecrement | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin
    | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr | AtomicXor | AtomicFAddEXT | AtomicFMinEXT
    | AtomicFMaxEXT | AtomicFlagTestAndSet {
        result_type: Id, result: Id, pointer: Id, memory_scope: Id
    }
    AtomicStore | AtomicFlagClear { pointer: Id, memory_scope: Id }
    ControlBarrier | ControlBarrierArriveEXT | ControlBarrierWaitEXT { execution_scope: Id, memory_scope: Id }
    MemoryBarrier { memory_scope: Id }
    SetMeshOutputsEXT { vertices: Id, primitives: Id }
    GraphEntryPointARM { graph: Id; name_and_interface: Words<'a> }
    GraphConstantARM { result_type: Id, result: Id, number: u32 }
    EmitMeshTasksEXT { x: Id, y: Id, z: Id; payload: Option<Id> }
}

#[cfg(test)]
mod tests {
    use super::LAYOUTS;
    use crate::{Category, Kind, Quantifier};

    #[test]
    fn each_field_is_what_the_grammar_has_there() {
        for (op, fields) in
            LAYOUTS.iter().flat_map(|(ops, all)| ops.iter().map(move |op| (op, all)))
        {
            let operands = op.item().unwrap().operands();
            assert!(fields.len() <= operands.len(), "{op}");
            for (&(name, is_id), operand) in fields.iter().zip(operands) {
                assert_eq!(is_id, operand.kind.category() == Category::Id, "{op} {name}");
                assert_eq!(name == "result", operand.kind == Kind::IdResult, "{op} {name}");
                assert_eq!(
                    name.ends_with("_scope"),
                    operand.kind == Kind::IdScope && name != "scope"
                );
                assert_eq!(operand.quantifier, Quantifier::One, "{op} {name}");
            }
        }
    }
}
