//! The decorations of each id and member, with groups spread over their targets.

use std::ops::Range;

use spvld_grammar::{
    Inst, Op,
    enums::{BuiltIn, Decoration as D, FPFastMathMode, LinkageType},
    string,
};

use super::{
    Def, Module,
    types::{HOLDS_BLOCK, Type},
};
use crate::error::{Verdict, located};

/// A set of decorations. Those that no rule asks for have no bit.
pub(crate) type Decorations = u64;

/// The decorations of extensions that have a bit, from the one after the core's last.
const EXTENDED: [D; 16] = [
    D::NoSignedWrap,
    D::NoUnsignedWrap,
    D::WeightTextureQCOM,
    D::BlockMatchTextureQCOM,
    D::BlockMatchSamplerQCOM,
    D::ArrayStrideIdEXT,
    D::OffsetIdEXT,
    D::PerPrimitiveEXT,
    D::PerTaskNV,
    D::PerVertexKHR,
    D::RestrictPointer,
    D::AliasedPointer,
    D::CooperativeMatrixTransposeEXT,
    D::PassthroughNV,
    D::PerViewNV,
    D::NonUniform,
];

#[inline]
pub(crate) const fn bit(decoration: D) -> Decorations {
    const CORE: u32 = D::MaxByteOffsetId.0 + 1;
    if decoration.0 < CORE {
        return 1 << decoration.0;
    }
    let mut index = 0;
    while index < EXTENDED.len() {
        if EXTENDED[index].0 == decoration.0 {
            return 1 << (CORE + index as u32);
        }
        index += 1;
    }
    0
}

/// The set of the named decorations.
macro_rules! decorations {
    ($($name:ident)|+) => {
        const { $($crate::module::decorations::bit(spvld_grammar::enums::Decoration::$name))|+ }
    };
}
pub(crate) use decorations;

const REPEATABLE: Decorations = decorations!(FuncParamAttr);

/// The decoration that must not stand beside this one.
#[inline(always)]
fn opposite(decoration: D) -> Option<D> {
    macro_rules! pairs {
        ($($one:ident $other:ident,)+) => {
            match decoration {
                $(D::$one => Some(D::$other), D::$other => Some(D::$one),)+
                _ => None,
            }
        };
    }
    pairs! {
        Block BufferBlock,
        Restrict Aliased,
        RestrictPointer AliasedPointer,
        RowMajor ColMajor,
        Offset OffsetIdEXT,
        ArrayStride ArrayStrideIdEXT,
        FPFastMathMode NoContraction,
    }
}

/// The decorations of an id or a member. A value counts only if its decoration is there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Notes {
    pub set: Decorations,
    /// All that the members of a struct have.
    pub on_members: Decorations,
    /// The id that has them, or 0 for a member.
    pub target: u32,
    /// The row of a struct's first member, if any member is decorated.
    first_member: u32,
    built_in: u32,
    pub location: u32,
    pub component: u32,
    pub index: u32,
    pub stream: u32,
    binding: u32,
    descriptor_set: u32,
    pub offset: u32,
    pub array_stride: u32,
    pub matrix_stride: u32,
    pub is_import: bool,
    pub is_fast: bool,
}

impl Notes {
    #[inline]
    pub fn has(&self, any: Decorations) -> bool {
        self.set & any != 0
    }

    pub fn built_in(&self) -> Option<BuiltIn> {
        self.has(decorations!(BuiltIn)).then_some(BuiltIn(self.built_in))
    }

    /// Where the value of a decoration is kept, if it is.
    #[inline]
    fn value(&mut self, decoration: D) -> Option<&mut u32> {
        Some(match decoration {
            D::BuiltIn => &mut self.built_in,
            D::Location => &mut self.location,
            D::Component => &mut self.component,
            D::Index => &mut self.index,
            D::Stream => &mut self.stream,
            D::Binding => &mut self.binding,
            D::DescriptorSet => &mut self.descriptor_set,
            D::Offset => &mut self.offset,
            D::ArrayStride => &mut self.array_stride,
            D::MatrixStride => &mut self.matrix_stride,
            _ => return None,
        })
    }

    #[inline(always)]
    fn add(&mut self, decoration: D, operands: &[u32]) -> Verdict {
        let (value, new) = (operands.first().copied().unwrap_or(0), bit(decoration));
        let earlier = self.value(decoration).map_or(value, |kept| std::mem::replace(kept, value));
        if self.set & new & !REPEATABLE != 0 {
            ensure!(
                earlier == value,
                "decoration-conflict",
                "{decoration} cannot be both {earlier} and {value}"
            );
            fail!("decoration-repeated", "{decoration} may be given only once");
        }
        self.is_fast |= decoration == D::FPFastMathMode && value & FPFastMathMode::Fast.0 != 0;
        self.is_import |= decoration == D::LinkageAttributes
            && string::split(operands).1 == [LinkageType::Import.0];
        self.set |= new;
        if let Some(other) = opposite(decoration) {
            ensure!(
                !self.has(bit(other)),
                "decoration-conflict",
                "{other} and {decoration} exclude each other"
            );
        }
        Ok(())
    }

    fn add_group(&mut self, mut group: Self) -> Verdict {
        for decoration in (0..=D::MaxByteOffsetId.0).map(D).chain(EXTENDED) {
            if group.has(bit(decoration)) {
                self.add(decoration, &[group.value(decoration).map_or(0, |value| *value)])?;
            }
        }
        self.is_import |= group.is_import;
        self.is_fast |= group.is_fast;
        Ok(())
    }
}

/// Where the decorations of a struct's members are.
#[derive(Default)]
struct Members {
    id: u32,
    count: u32,
    first_row: usize,
}

impl Module<'_> {
    #[inline]
    pub fn notes(&self, id: u32) -> &Notes {
        &self.notes[self.note_rows.get(id) as usize]
    }

    /// The type and the decorations of each member of a struct.
    pub fn decorated_members(&self, ty: &Type) -> impl Iterator<Item = (&Type, &Notes)> + Clone {
        let first = self.notes(ty.id).first_member as usize;
        self.members(ty).iter().enumerate().map(move |(index, &member)| {
            (self.ty(member), &self.notes[if first == 0 { 0 } else { first + index }])
        })
    }

    /// Whether a type is a struct that is decorated `Block` or `BufferBlock`.
    pub fn is_block(&self, ty: &Type) -> bool {
        ty.op == Op::TypeStruct && self.notes(ty.id).has(decorations!(Block | BufferBlock))
    }

    /// Tells each type whether it holds a block. Its parts come before it.
    fn mark_blocks(&mut self) {
        for row in 0..self.types.len() {
            let ty = &self.types[row];
            let mut parts = self.members(ty).iter().chain(ty.is_array().then_some(&ty.inner));
            if self.is_block(ty) || parts.any(|&part| self.ty(part).holds(HOLDS_BLOCK)) {
                self.types[row].holds |= HOLDS_BLOCK;
            }
        }
    }

    pub(super) fn gather_decorations(&mut self, annotations: Range<usize>) -> Verdict {
        // A struct's offsets come in a row, and are most of a shader's decorations.
        let mut last = Members::default();
        for inst in self.instructions(annotations) {
            let verdict = match (inst.op(), inst.words) {
                (Op::MemberDecorate, &[_, target, index, decoration, offset])
                    if D(decoration) == D::Offset =>
                {
                    self.add_offset(&mut last, target, index, offset)
                }
                _ => self.gather(inst),
            };
            self.options.unless_waived(located(inst.at, || verdict))?;
        }
        self.mark_blocks();
        Ok(())
    }

    #[inline(always)]
    fn add_offset(&mut self, last: &mut Members, id: u32, index: u32, offset: u32) -> Verdict {
        if last.id != id || index >= last.count {
            let (whole, member) = self.rows_for_member(id, index)?;
            *last = Members { id, count: self.ty(id).count, first_row: member - index as usize };
            self.notes[whole].on_members |= bit(D::Offset);
        }
        self.notes[last.first_row + index as usize].add(D::Offset, &[offset])
    }

    #[inline(never)]
    fn gather(&mut self, inst: Inst<'_>) -> Verdict {
        let target = inst.word(1);
        match inst.op() {
            Op::Decorate | Op::DecorateId => {
                let row = self.row_for(target);
                self.notes[row].add(D(inst.word(2)), inst.rest(3))?;
                self.watch(row);
            }
            Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => {
                let (whole, member) = self.rows_for_member(target, inst.word(2))?;
                self.notes[member].add(D(inst.word(3)), inst.rest(4))?;
                self.notes[whole].on_members |= self.notes[member].set;
            }
            Op::GroupDecorate => {
                let group = *self.notes(target);
                for &id in inst.rest(2) {
                    let is_group = self.def(id).op() == Op::DecorationGroup;
                    ensure!(
                        !is_group,
                        "decoration-group",
                        "the target %{id} must not be a group itself"
                    );
                    let row = self.row_for(id);
                    self.notes[row].add_group(group)?;
                    self.watch(row);
                }
            }
            Op::GroupMemberDecorate => {
                let group = *self.notes(target);
                for &[id, index] in inst.rest(2).as_chunks().0 {
                    let (whole, member) = self.rows_for_member(id, index)?;
                    self.notes[member].add_group(group)?;
                    self.notes[whole].on_members |= group.set;
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn watch(&mut self, row: usize) {
        let Notes { set, target, .. } = self.notes[row];
        if set & decorations!(FPRoundingMode | BuiltIn) != 0 {
            self.defs.get_mut(target).flags |= Def::WATCHED;
            if self.notes[row].built_in() == Some(BuiltIn::WorkgroupSize) {
                self.workgroup_size = Some(target);
            }
        }
    }

    #[inline]
    fn row_for(&mut self, target: u32) -> usize {
        let row = self.note_rows.get_mut(target);
        if *row == 0 {
            *row = self.notes.len() as u32;
            self.notes.push(Notes { target, ..Notes::default() });
        }
        *row as usize
    }

    /// The rows of a struct and of one of its members.
    fn rows_for_member(&mut self, id: u32, index: u32) -> Verdict<(usize, usize)> {
        let &Type { op, count, .. } = self.ty(id);
        ensure!(op == Op::TypeStruct, "decoration-target", "%{id} must be a struct type");
        ensure!(
            index < count,
            "member-index",
            "%{id} has {count} members, so it has no member {index}"
        );
        let whole = self.row_for(id);
        if self.notes[whole].first_member == 0 {
            self.notes[whole].first_member = self.notes.len() as u32;
            self.notes.resize(self.notes.len() + count as usize, Notes::default());
        }
        Ok((whole, (self.notes[whole].first_member + index) as usize))
    }
}
