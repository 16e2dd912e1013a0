//! Checks that decorations and names have a member to go to, and do not contradict each other.

use foldhash::HashMap;
use spvld_grammar::{
    Instructions, Op,
    enums::Decoration as D,
    view::{self, Annotation},
};

use super::Faults;
use crate::builder::Builder;

/// An id or a member has at most one decoration of each row, with one value.
const EXCLUSIVE: &[&[D]] = &[
    &[D::Block, D::BufferBlock],
    &[D::RowMajor, D::ColMajor],
    &[D::Restrict, D::Aliased],
    &[D::BuiltIn],
    &[D::Location],
    &[D::Component],
    &[D::Index],
    &[D::DescriptorSet],
    &[D::Binding],
    &[D::InputAttachmentIndex],
    &[D::Offset],
    &[D::ArrayStride],
    &[D::MatrixStride],
    &[D::SpecId],
    &[D::XfbBuffer],
    &[D::XfbStride],
    &[D::Stream],
    &[D::Alignment],
    &[D::FPRoundingMode],
    &[D::FPFastMathMode],
];

impl Builder {
    pub(super) fn check_decorations(&self, faults: &mut Faults) {
        for name in self
            .names
            .values()
            .flat_map(|words| Instructions::new(words, 0))
            .filter_map(view::MemberName::of)
        {
            self.check_member(name.target.0, name.member, faults);
        }
        let mut seen: HashMap<_, Annotation<'_>> = HashMap::default();
        for note in Instructions::new(&self.globals, 0).filter_map(Annotation::of) {
            let (target, decoration) = (note.target.0, note.decoration);
            note.member.into_iter().for_each(|member| self.check_member(target, member, faults));
            let is_opengl_only = matches!(decoration, D::GLSLShared | D::GLSLPacked);
            let mut fault =
                self.unless_vulkan(is_opengl_only, format_args!("the decoration {decoration}"));
            if let Some(row) = EXCLUSIVE.iter().find(|row| row.contains(&decoration)) {
                let key = |first| (target, note.member, first);
                let earlier = *seen.entry(key(row[0])).or_insert(note);
                let rival = match decoration {
                    _ if (earlier.decoration, earlier.value()) != (decoration, note.value()) => {
                        Some(&earlier)
                    }
                    D::BuiltIn if self.target.is_vulkan() => seen.get(&key(D::Location)),
                    D::Location if self.target.is_vulkan() => seen.get(&key(D::BuiltIn)),
                    _ => None,
                };
                fault = rival.map(|&rival| {
                    let member = note
                        .member
                        .map(|member| format!("member {member} of "))
                        .unwrap_or_default();
                    format!(
                        "{member}{} has both {} and {}",
                        self.describe(target),
                        text(rival),
                        text(note)
                    )
                });
            }
            fault.into_iter().for_each(|what| faults.add(self.subject(target), what));
        }
    }

    fn check_member(&self, ty: u32, member: u32, faults: &mut Faults) {
        let is_struct = self.definition(ty).op() == Op::TypeStruct;
        if !is_struct || self.part_type(ty, Some(member.into())).is_err() {
            faults.add(
                ty,
                format_args!("{} has no member {member} to name or decorate", self.type_text(ty)),
            );
        }
    }
}

fn text(note: Annotation<'_>) -> String {
    match (note.decoration, note.value()) {
        (D::BuiltIn, Some(value)) => format!("BuiltIn {}", spvld_grammar::enums::BuiltIn(value)),
        (decoration, Some(value)) => format!("{decoration} {value}"),
        (decoration, None) => decoration.to_string(),
    }
}
