//! The offsets and strides of buffers, by Vulkan's rules of alignment.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Op, Version,
    enums::{Capability, StorageClass as Class},
};

use crate::{
    environment::Api,
    error::{Verdict, located},
    module::{
        Module,
        decorations::{Notes, decorations},
        types::*,
    },
};

/// The three alignments of the specification.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rules {
    /// Offsets and strides must be there, but may be any.
    Present,
    Scalar,
    Base,
    Extended,
}

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

struct Layouts<'a> {
    module: &'a Module<'a>,
    is_relaxed: bool,
    /// The structs that are checked, each at some offset from a multiple of 16.
    checked: HashMap<(u32, Rules, u8), Extent>,
    /// The types that are known to have no layout.
    plain: HashSet<u32>,
}

pub(super) fn check(module: &Module<'_>) -> Verdict {
    let is_relaxed = module.options.relax_block_layout
        || matches!(module.options.environment.api, Api::Vulkan(11..));
    let mut layouts =
        Layouts { module, is_relaxed, checked: HashMap::default(), plain: HashSet::default() };
    for &id in &module.variables {
        let variable = module.inst_of(id);
        let verdict = located(variable.at, || {
            layouts.storage(Class(variable.word(3)), module.data_type(variable))
        });
        module.options.unless_waived(verdict)?;
    }
    for pointer in module.types.iter().filter(|ty| ty.op == Op::TypePointer) {
        if matches!(pointer.storage, Class::PhysicalStorageBuffer | Class::Function)
            && pointer.has_values
        {
            let verdict = located(pointer.at as usize, || {
                layouts.storage(pointer.storage, module.inner(pointer))
            });
            module.options.unless_waived(verdict)?;
        }
    }
    Ok(())
}

impl Layouts<'_> {
    /// Checks a type that lies in some storage.
    fn storage(&mut self, class: Class, data: &Type) -> Verdict {
        let (module, options) = (self.module, self.module.options);
        if !data.holds(STRUCT | ARRAY | RUNTIME_ARRAY) {
            return Ok(());
        }
        let block = module.without_arrays(data);
        let is_block = module.is_block(block);
        let (ty, is_scalar) = match class {
            Class::PhysicalStorageBuffer => {
                (if is_block { block } else { data }, options.scalar_block_layout)
            }
            Class::Uniform | Class::StorageBuffer | Class::PushConstant if is_block => {
                (block, options.scalar_block_layout)
            }
            Class::Workgroup
                if is_block && module.has(Capability::WorkgroupMemoryExplicitLayoutKHR) =>
            {
                (block, options.workgroup_scalar_block_layout)
            }
            Class::Function | Class::Private if module.version <= Version::V1_4 => return Ok(()),
            Class::Workgroup if module.has(Capability::WorkgroupMemoryExplicitLayoutKHR) => {
                return Ok(());
            }
            Class::UniformConstant if module.has(Capability::DescriptorHeapEXT) => return Ok(()),
            Class::Function | Class::Private | Class::Workgroup | Class::UniformConstant => {
                return self.without_layout(class, data);
            }
            _ => return Ok(()),
        };
        let is_uniform = class == Class::Uniform && module.notes(block.id).has(decorations!(Block));
        let rules = match () {
            () if options.skip_block_layout => Rules::Present,
            () if is_scalar => Rules::Scalar,
            () if is_uniform && !options.uniform_buffer_standard_layout => Rules::Extended,
            () => Rules::Base,
        };
        self.extent(ty, &Notes::default(), rules, 0).map(drop)
    }

    fn without_layout(&mut self, class: Class, ty: &Type) -> Verdict {
        let module = self.module;
        if !ty.is(STRUCT | ARRAY | RUNTIME_ARRAY) || !self.plain.insert(ty.id) {
            return Ok(());
        }
        let notes = module.notes(ty.id);
        let explicit = decorations!(
            Block
                | BufferBlock
                | ArrayStride
                | ArrayStrideIdEXT
                | Offset
                | OffsetIdEXT
                | MatrixStride
        );
        ensure!(
            (notes.set | notes.on_members) & explicit == 0,
            "layout-needless" / 10684,
            "{ty} is in {class} storage, so it must have no offsets, strides or Block"
        );
        let mut parts = module.members(ty).iter().chain([&ty.inner]);
        parts.try_for_each(|&part| self.without_layout(class, module.ty(part)))
    }

    /// Checks a type at `offset`, and measures it. `member` has the decorations for its matrices.
    fn extent(&mut self, ty: &Type, member: &Notes, rules: Rules, offset: u64) -> Verdict<Extent> {
        let scalar = if ty.is(NUMBER) {
            u64::from(ty.width / 8).max(1)
        } else if ty.is(BOOL) {
            4
        } else {
            8
        };
        let vector = |count: u32| Extent {
            size: scalar * u64::from(count),
            alignment: if rules == Rules::Scalar {
                scalar
            } else {
                scalar * u64::from(count.clamp(1, 4).next_power_of_two())
            },
        };
        match ty.op {
            Op::TypeStruct => self.structure(ty, rules, offset),
            Op::TypeArray | Op::TypeRuntimeArray => self.array(ty, member, rules, offset),
            Op::TypeMatrix => {
                let is_laid_out = member.has(decorations!(MatrixStride))
                    && member.has(decorations!(RowMajor | ColMajor));
                ensure!(
                    is_laid_out,
                    "layout-missing",
                    "a member with the matrix {ty} must have a MatrixStride, and RowMajor or ColMajor"
                );
                let rows = self.module.inner(ty).count;
                let (lines, length) = if member.has(decorations!(RowMajor)) {
                    (rows, ty.count)
                } else {
                    (ty.count, rows)
                };
                let (line, stride) = (vector(length), u64::from(member.matrix_stride));
                let alignment = rules.of_aggregate(line.alignment);
                ensure!(stride != 0, "layout-stride", "a MatrixStride must not be 0");
                ensure!(
                    rules == Rules::Present || stride % alignment == 0,
                    "layout-stride",
                    "the MatrixStride {stride} must be a multiple of {alignment}"
                );
                let last = if member.has(decorations!(RowMajor)) { line.size } else { stride };
                Ok(Extent { size: u64::from(lines.saturating_sub(1)) * stride + last, alignment })
            }
            _ if ty.is(NUMBER | BOOL | POINTER) => Ok(vector(ty.count)),
            _ => Ok(Extent { size: 0, alignment: 1 }),
        }
    }

    fn array(&mut self, ty: &Type, member: &Notes, rules: Rules, offset: u64) -> Verdict<Extent> {
        let (notes, inner) = (self.module.notes(ty.id), self.module.inner(ty));
        ensure!(
            notes.has(decorations!(ArrayStride | ArrayStrideIdEXT)),
            "layout-missing",
            "the array {ty} must have an ArrayStride"
        );
        let (stride, element) =
            (u64::from(notes.array_stride), self.extent(inner, member, rules, offset)?);
        let alignment = rules.of_aggregate(element.alignment);
        if notes.has(decorations!(ArrayStride)) {
            ensure!(stride != 0, "layout-stride", "the ArrayStride of {ty} must not be 0");
            if rules != Rules::Present {
                ensure!(
                    stride % alignment == 0,
                    "layout-stride",
                    "the ArrayStride {stride} of {ty} must be a multiple of {alignment}"
                );
                ensure!(
                    stride >= element.size,
                    "layout-overlap",
                    "the ArrayStride {stride} of {ty} must be at least its element's size, {}",
                    element.size
                );
            }
        }
        // A vector in a later element may straddle 16 bytes where that in the first does not.
        if inner.op == Op::TypeStruct && stride % 16 != 0 && rules == Rules::Base {
            for index in 1..ty.count.min(16) {
                self.structure(inner, rules, offset + u64::from(index) * stride)?;
            }
        }
        let size = u64::from(ty.count)
            .checked_sub(1)
            .map_or(0, |before| (before * stride).saturating_add(element.size));
        Ok(Extent { size, alignment })
    }

    fn structure(&mut self, ty: &Type, rules: Rules, start: u64) -> Verdict<Extent> {
        let key = (ty.id, rules, (start % 16) as u8);
        if let Some(&known) = self.checked.get(&key) {
            return Ok(known);
        }
        let extent = located(ty.at as usize, || self.members(ty, rules, start % 16))?;
        self.checked.insert(key, extent);
        Ok(extent)
    }

    fn members(&mut self, whole: &Type, mut rules: Rules, start: u64) -> Verdict<Extent> {
        let module = self.module;
        if module.notes(whole.id).on_members & decorations!(OffsetIdEXT) != 0 {
            rules = Rules::Present;
        }
        let mut members: Vec<_> = module.decorated_members(whole).enumerate().collect();
        members.sort_by_key(|(_, (_, notes))| notes.offset);
        let (mut all, mut free) = (Extent { size: 0, alignment: 1 }, 0);
        for (index, (ty, notes)) in members {
            ensure!(
                notes.has(decorations!(Offset | OffsetIdEXT)),
                "layout-missing",
                "member {index} of {whole} must have an Offset"
            );
            let offset = u64::from(notes.offset);
            let Extent { size, alignment } = self.extent(ty, notes, rules, start + offset)?;
            let is_relaxed = self.is_relaxed && rules != Rules::Scalar && ty.is(VECTOR);
            let needed = if is_relaxed { u64::from(ty.width / 8).max(1) } else { alignment };
            // As in spirv-val, a relaxed vector asks no more of its struct than of its own offset.
            all =
                Extent { size: offset.saturating_add(size), alignment: all.alignment.max(needed) };
            if rules == Rules::Present {
                continue;
            }
            ensure!(
                offset % needed == 0,
                "layout-offset",
                "member {index} of {whole} is at offset {offset}, which must be a multiple of {needed}"
            );
            let straddles = (start + offset) % 16 + size.min(16) > 16;
            ensure!(
                !(is_relaxed && straddles),
                "layout-offset",
                "member {index} of {whole} is a vector at offset {offset}, which must not straddle a multiple of 16"
            );
            ensure!(
                offset >= free,
                "layout-overlap",
                "member {index} of {whole} is at offset {offset}, where it overlaps the member before"
            );
            free = match ty.op {
                Op::TypeRuntimeArray => u64::MAX,
                Op::TypeArray | Op::TypeStruct if rules != Rules::Scalar => {
                    all.size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
                }
                _ => all.size,
            };
        }
        Ok(Extent { alignment: rules.of_aggregate(all.alignment), ..all })
    }
}

impl Rules {
    fn of_aggregate(self, alignment: u64) -> u64 {
        if self == Self::Extended { alignment.next_multiple_of(16) } else { alignment }
    }
}
