//! Decorations: put on an id in place, or part of what an interned id is.

use spvld_grammar::{Kind, Op};

use super::{
    Builder, Decoration, Handle, Id, Type,
    notes::first_operand,
    place::Place,
    slots::{FunctionIndex, Slot},
    writer::Writer,
};

impl Builder {
    /// Decorates `target`, once however often this is called. An interned type or constant cannot
    /// change; ask for the [`decorated`](Self::decorated) one.
    #[doc(alias = "OpDecorate", alias = "OpDecorateId", alias = "OpDecorateString")]
    pub fn decorate(&mut self, target: impl Into<Id>, decoration: Decoration<'_>) {
        self.start_decoration(target.into(), None, decoration).end();
    }

    /// Decorates a member of a declared or distinct struct. For an interned one, see
    /// [`with_decorated_members`](Self::with_decorated_members).
    #[doc(alias = "OpMemberDecorate", alias = "OpMemberDecorateIdEXT")]
    #[doc(alias = "OpMemberDecorateString")]
    pub fn member_decorate(&mut self, ty: Type, member: u32, decoration: Decoration<'_>) {
        self.start_decoration(ty.into(), Some(member), decoration).end();
    }

    /// The interned type or constant that is like `interned` and also has these decorations, in
    /// whatever order. `interned` itself stays as it is.
    #[must_use]
    pub fn decorated<T: Handle>(&mut self, interned: T, decorations: &[Decoration<'_>]) -> T {
        let id = self.variant(interned.into(), decorations.iter().map(|&given| (None, given)));
        self.handle(id)
    }

    /// As [`decorated`](Self::decorated), for the members of a struct by their positions.
    #[must_use]
    pub fn with_decorated_members(
        &mut self,
        interned: Type,
        decorations: &[(u32, Decoration<'_>)],
    ) -> Type {
        let decorations = decorations.iter().map(|&(member, given)| (Some(member), given));
        let id = self.variant(interned.into(), decorations);
        self.handle(id)
    }

    fn variant<'a>(
        &mut self,
        base: Id,
        added: impl Iterator<Item = (Option<u32>, Decoration<'a>)>,
    ) -> u32 {
        let id = self.number(base, FunctionIndex::NONE);
        if !matches!(self.slot(id), Slot::Global { is_interned: true, .. }) {
            let what = format!("{} is not interned; `decorate` it in place", self.describe(id));
            self.misuse(self.slot(id).owner(), what);
            return id;
        }
        let mut decorations = self.decorations.get(&id).cloned().unwrap_or_default();
        for (member, decoration) in added {
            let mut words = self.start_decoration(base, member, decoration).into_words();
            words[1] = 0;
            decorations.push(words);
        }
        decorations.sort_unstable();
        decorations.dedup();
        self.intern(&self.without_result(id), &decorations)
    }

    fn start_decoration(
        &mut self,
        target: Id,
        member: Option<u32>,
        decoration: Decoration<'_>,
    ) -> Writer<'_> {
        let [whole, of_member] = match (decoration, first_operand(decoration)) {
            (Decoration::LinkageAttributes(..), _) => [Op::Decorate, Op::MemberDecorate],
            (_, Some(Kind::IdRef | Kind::IdScope)) => [Op::DecorateId, Op::MemberDecorateIdEXT],
            (_, Some(Kind::LiteralString)) => [Op::DecorateString, Op::MemberDecorateString],
            _ => [Op::Decorate, Op::MemberDecorate],
        };
        let id = self.number(target, FunctionIndex::NONE);
        let op = if member.is_some() { of_member } else { whole };
        let writer = self.start_in(self.slot(id).owner(), op, Place::Note);
        writer.put(target).optional(member, false).enumerant(decoration)
    }
}
