//! Checks types, constants, variables, entry points and extended sets, by themselves and for the target.

use spvld_grammar::{
    ExtSet, Inst, Instructions, Kind, Op, View,
    enums::{ExecutionMode, ExecutionModel, MemoryModel, StorageClass},
    view,
};

use super::Faults;
use crate::builder::{Builder, slots::Slot};

impl Builder {
    pub(super) fn check_global(&self, inst: Inst<'_>, faults: &mut Faults) {
        let (subject, fault) = match inst.view() {
            View::EntryPoint(entry) => (entry.function, self.entry_fault(entry)),
            View::ExecutionMode(note) => {
                let is_opengl_only = matches!(
                    note.mode,
                    ExecutionMode::OriginLowerLeft | ExecutionMode::PixelCenterInteger
                );
                (
                    note.function,
                    self.unless_vulkan(is_opengl_only, format_args!("the mode {}", note.mode)),
                )
            }
            _ => (inst.result().unwrap_or_default(), self.definition_fault(inst)),
        };
        fault.into_iter().for_each(|what| faults.add(self.subject(subject.0), what));
    }

    pub(super) fn unless_vulkan(
        &self,
        is_found: bool,
        what: impl std::fmt::Display,
    ) -> Option<String> {
        (is_found && self.target.is_vulkan())
            .then(|| format!("{} does not allow {what}", self.target))
    }

    fn is_for_kernels(&self) -> bool {
        self.models.choose(self.target).1.0 == MemoryModel::OpenCL.0
    }

    fn entry_fault(&self, entry: view::EntryPoint<'_>) -> Option<String> {
        let Slot::Function(index) = self.slot(entry.function.0) else { return None };
        let function = self.function(index);
        if self.definition(Inst::read(&function.head, 0).result_type()?.0).op() != Op::TypeVoid {
            return Some("an entry point returns nothing".into());
        }
        (entry.model != ExecutionModel::Kernel && !function.parameters.is_empty())
            .then(|| format!("a {} entry point has no parameters", entry.model))
    }

    fn definition_fault(&self, inst: Inst<'_>) -> Option<String> {
        let op_of = |id: spvld_grammar::Id| self.definition(id.0).op();
        match inst.view() {
            View::TypeInt(int) if int.signedness != 0 && self.is_for_kernels() => {
                Some("kernels have no signed integer types; the instructions give the sign".into())
            }
            View::TypeInt(int) => {
                let is_possible = matches!(int.width, 8 | 16 | 32 | 64)
                    || int.width == 4 && self.requires("Int4")
                    || int.width > 0 && self.requires("ArbitraryPrecisionIntegers");
                (!is_possible).then(|| format!("no integer type has {} bits", int.width))
            }
            View::TypeFloat(float) => {
                (float.encoding.is_none() && !matches!(float.width, 16 | 32 | 64)).then(|| {
                    format!("no floating-point type without an encoding has {} bits", float.width)
                })
            }
            View::TypeVector(vector) => {
                // A shader's other lengths infer `LongVectorEXT`.
                let is_usual = matches!(vector.count, 2..=4 | 8 | 16) || !self.is_for_kernels();
                if vector.count == 0
                    || !is_usual && !self.requires("VectorAny") && !self.requires("LongVector")
                {
                    return Some(format!("no vector has {} components", vector.count));
                }
                let component = op_of(vector.component);
                let is_scalar = matches!(
                    component,
                    Op::TypeBool
                        | Op::TypeInt
                        | Op::TypeFloat
                        | Op::TypePointer
                        | Op::TypeUntypedPointerKHR
                );
                (!is_scalar).then(|| {
                    format!("no vector has components of {}", self.type_text(vector.component.0))
                })
            }
            View::TypeMatrix(matrix) => {
                let column = view::TypeVector::of(self.definition(matrix.column.0));
                let has_floats =
                    column.is_some_and(|column| op_of(column.component) == Op::TypeFloat);
                (!has_floats || !(2..=4).contains(&matrix.count)).then(|| {
                    format!(
                        "no matrix has {} columns of {}",
                        matrix.count,
                        self.type_text(matrix.column.0)
                    )
                })
            }
            View::TypeArray(view::TypeArray { element, .. })
            | View::TypeRuntimeArray(view::TypeRuntimeArray { element, .. })
                if op_of(element) == Op::TypeVoid =>
            {
                Some("no array has elements of void".into())
            }
            View::TypeArray(array) => {
                let is_integer =
                    self.definition(self.result_type(array.length.0)).op() == Op::TypeInt;
                match self.integer(array.length.0) {
                    Some(length @ ..1) => Some(format!("no array has the length {length}")),
                    _ if is_integer && !matches!(op_of(array.length), Op::Undef) => None,
                    _ => Some("the length of an array is no integer constant".into()),
                }
            }
            View::TypeStruct(own) => {
                if own.members.iter().any(|member| op_of(member) == Op::TypeVoid) {
                    return Some("no struct has a member of void".into());
                }
                let mut inner = own.members.iter().take(own.members.0.len().saturating_sub(1));
                let has_open_middle = inner.any(|member| op_of(member) == Op::TypeRuntimeArray);
                self.unless_vulkan(has_open_middle, "a runtime array before a struct's last member")
            }
            View::TypePointer(view::TypePointer { class, .. }) => {
                let is_foreign =
                    matches!(class, StorageClass::CrossWorkgroup | StorageClass::AtomicCounter);
                self.unless_vulkan(is_foreign, format_args!("the storage class {class}"))
            }
            View::ConstantComposite(constant) if !self.is_continued(inst) => {
                self.constant_fault(constant)
            }
            _ if inst.op() == Op::ExtInstImport => {
                let (foreign, code) = match self.is_for_kernels() {
                    true => (ExtSet::Glsl, "kernels"),
                    false => (ExtSet::OpenCl, "shaders"),
                };
                (inst.text() == foreign.name())
                    .then(|| format!("{code} cannot use {}", foreign.name()))
            }
            _ => None,
        }
    }

    fn constant_fault(&self, constant: view::ConstantComposite<'_>) -> Option<String> {
        let (ty, given) = (constant.result_type.0, constant.parts.0.len() as u64);
        if self.part_count(ty)? != given {
            return Some(format!("a constant of {} has {given} parts", self.type_text(ty)));
        }
        let check = |(at, part): (i128, &u32)| {
            let what = format_args!("part {at} of a constant");
            self.expect_value(*part, self.part_type(ty, Some(at)).ok()?, what).err()
        };
        (0..).zip(constant.parts.0).find_map(check)
    }

    /// Whether a capability whose name starts so was required.
    fn requires(&self, start: &str) -> bool {
        let notes = self.notes.iter().flat_map(|words| Instructions::new(words, 0));
        let mut required = notes.filter_map(|note| {
            Kind::Capability.enumerant(view::Capability::of(note)?.capability.0)
        });
        required.any(|capability| capability.name().starts_with(start))
    }
}
