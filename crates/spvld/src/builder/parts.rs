//! The parts of composite types, for the methods that work out a result type and for the checks.

use spvld_asm::NumericType;
use spvld_grammar::{Inst, Instructions, Op, View, enums::StorageClass, view};

use super::{Builder, place::Place};

impl Builder {
    /// The value of an integer constant that cannot be specialised.
    #[inline]
    pub(super) fn integer(&self, id: u32) -> Option<i128> {
        let inst = self.definition(id);
        let bits = match inst.op() {
            Op::Constant => view::Constant::of(inst)?.bits(),
            Op::ConstantNull => 0,
            _ => return None,
        };
        let int = view::TypeInt::of(self.definition(inst.result_type()?.0))?;
        let spare = 64_u32.saturating_sub(int.width).min(63);
        Some(if int.signedness == 0 {
            bits.into()
        } else {
            ((bits << spare) as i64 >> spare).into()
        })
    }

    pub(super) fn is_continued(&self, global: Inst<'_>) -> bool {
        global.end() < self.globals.len()
            && Place::of(Inst::read(&self.globals, global.end()).op()) == Place::Continuation
    }

    /// A struct's members, in as many pieces as it has instructions.
    fn member_lists<'a>(&'a self, own: view::TypeStruct<'a>) -> impl Iterator<Item = &'a [u32]> {
        let rest = Instructions::new(&self.globals, own.inst.end());
        let rest = rest.take_while(|inst| inst.op() == Op::TypeStructContinuedINTEL);
        [own.members.0].into_iter().chain(rest.map(Inst::inputs))
    }

    /// `None` unless the type fixes it.
    #[inline]
    pub(super) fn part_count(&self, ty: u32) -> Option<u64> {
        match self.definition(ty).view() {
            View::TypeVector(view::TypeVector { count, .. })
            | View::TypeMatrix(view::TypeMatrix { count, .. }) => Some(count.into()),
            View::TypeArray(array) => self.integer(array.length.0)?.try_into().ok(),
            View::TypeStruct(own) => {
                Some(self.member_lists(own).map(<[u32]>::len).sum::<usize>() as u64)
            }
            _ => None,
        }
    }

    /// Only a struct needs the `index`, or bounds it.
    #[inline]
    pub(super) fn part_type(&self, ty: u32, index: Option<i128>) -> Result<u32, String> {
        let inst = self.definition(ty);
        match inst.op() {
            _ if let Some(own) = view::TypeStruct::of(inst) => {
                let index = index.ok_or_else(|| {
                    format!("an index into {} is no constant", self.type_text(ty))
                })?;
                let member = usize::try_from(index)
                    .ok()
                    .and_then(|at| self.member_lists(own).flatten().nth(at));
                member.copied().ok_or_else(|| self.lacks_part(ty, index))
            }
            Op::TypeVector
            | Op::TypeMatrix
            | Op::TypeArray
            | Op::TypeRuntimeArray
            | Op::TypeVectorIdEXT
            | Op::TypeCooperativeMatrixKHR
            | Op::TypeCooperativeMatrixNV
            | Op::TypeNodePayloadArrayAMDX
            | Op::TypeTensorARM => Ok(inst.first_input().0),
            _ => Err(format!("{} has no parts to index", self.type_text(ty))),
        }
    }

    #[cold]
    fn lacks_part(&self, ty: u32, index: i128) -> String {
        format!("{} has no part {index}", self.type_text(ty))
    }

    /// The type of what the literal `indices` select in a value.
    #[inline]
    pub(super) fn extracted_part(&self, composite: u32, indices: &[u32]) -> Result<u32, String> {
        indices.iter().try_fold(self.result_type(composite), |ty, &index| {
            match self.part_count(ty) {
                Some(count) if u64::from(index) >= count => Err(self.lacks_part(ty, index.into())),
                _ => self.part_type(ty, Some(index.into())),
            }
        })
    }

    /// The storage class and the type of what the values `indices` select behind a pointer.
    pub(super) fn accessed_part(
        &self,
        base: u32,
        indices: &[u32],
    ) -> Result<(StorageClass, u32), String> {
        let Some(pointer) = view::TypePointer::of(self.definition(self.result_type(base))) else {
            return Err(format!("{} is no typed pointer", self.describe(base)));
        };
        let step = |ty, &index: &u32| self.part_type(ty, self.integer(index));
        Ok((pointer.class, indices.iter().try_fold(pointer.pointee.0, step)?))
    }

    /// As a link's messages write it, but only a few levels deep.
    pub(super) fn type_text(&self, ty: u32) -> String {
        self.nested_text(ty, 4)
    }

    fn nested_text(&self, ty: u32, levels: u32) -> String {
        let inner = |ty: spvld_grammar::Id| {
            levels.checked_sub(1).map_or("…".into(), |left| self.nested_text(ty.0, left))
        };
        let inst = self.definition(ty);
        match (inst.view(), self.numeric_type(ty)) {
            (_, Some(NumericType::Int { width, signed })) => {
                format!("{}{width}", if signed { 'i' } else { 'u' })
            }
            (_, Some(NumericType::Float { width, .. })) => format!("f{width}"),
            (View::TypeVector(own), _) => format!("{}x{}", inner(own.component), own.count),
            (View::TypeMatrix(own), _) => format!("{}x{}", inner(own.column), own.count),
            (View::TypeArray(own), _) if let Some(length) = self.integer(own.length.0) => {
                format!("{}[{length}]", inner(own.element))
            }
            (View::TypeRuntimeArray(own), _) => format!("{}[]", inner(own.element)),
            (View::TypePointer(own), _) => format!("{} {}*", own.class, inner(own.pointee)),
            (View::TypeStruct(_), _) => self.describe(ty).replacen("type", "struct", 1),
            _ if inst.op() == Op::TypeVoid => "void".into(),
            _ if inst.op() == Op::TypeBool => "bool".into(),
            _ if ty == 0 => "without a type".into(),
            _ => self.describe(ty),
        }
    }
}
