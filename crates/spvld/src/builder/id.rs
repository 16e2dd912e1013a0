//! The ids that a builder hands out.

use std::fmt;

use spvld_grammar::Inst;

use super::{
    Builder,
    place::declares_type,
    slots::{FunctionIndex, Slot},
};

/// An id of any kind. It is valid only in the builder that made it, and says nothing of the number
/// that the finished module uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub(super) builder: u32,
    /// The only function that may use it. Here, checking an operand takes no look-up.
    pub(super) owner: FunctionIndex,
    pub(super) number: u32,
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.number)
    }
}

/// [`Type`], [`Value`], [`Function`], [`Block`] or [`Id`].
pub trait Handle: Copy + Into<Id> + sealed::Wrapper {}

pub(super) mod sealed {
    pub trait Wrapper {
        /// What [`Builder::kind_of`](super::Builder::kind_of) says of it; `None` for any.
        const KIND: Option<&str>;

        fn wrap(id: super::Id) -> Self;
    }
}

impl Handle for Id {}

impl sealed::Wrapper for Id {
    const KIND: Option<&str> = None;

    fn wrap(id: Id) -> Self {
        id
    }
}

macro_rules! handle {
    ($name:ident, $kind:literal, $doc:literal) => {
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(super) Id);

        impl From<$name> for Id {
            #[inline]
            fn from(handle: $name) -> Self {
                handle.0
            }
        }

        impl Handle for $name {}

        impl sealed::Wrapper for $name {
            const KIND: Option<&str> = Some($kind);

            #[inline]
            fn wrap(id: Id) -> Self {
                Self(id)
            }
        }
    };
}

handle!(Type, "type", "The id of a type.");
handle!(Function, "function", "The id of a function.");
handle!(Block, "block", "The id of a block's label.");
handle!(Value, "value", "The id of a constant, variable, parameter or any other result.");

impl Builder {
    /// The type of a value; `None` if it has none, as an `OpString`, or is another builder's.
    pub fn type_of(&self, value: Value) -> Option<Type> {
        let ty = (value.0.builder == self.serial).then(|| self.result_type(value.0.number))?;
        (ty != 0).then(|| self.handle(ty))
    }

    pub(super) fn handle<T: Handle>(&self, number: u32) -> T {
        T::wrap(Id { builder: self.serial, owner: self.slot(number).owner(), number })
    }

    /// The number of `id`, or 0 if it is another builder's. `user` is the function to blame.
    #[inline]
    pub(super) fn number(&mut self, id: impl Into<Id>, user: FunctionIndex) -> u32 {
        let id = id.into();
        if id.builder == self.serial {
            return id.number;
        }
        self.misuse(user, format_args!("{id:?} is an id of another builder"));
        0
    }

    #[inline]
    pub(super) fn slot(&self, id: u32) -> Slot {
        self.slots.get(id)
    }

    /// The instruction that defines a global, or an empty one.
    #[inline]
    pub(super) fn definition(&self, id: u32) -> Inst<'_> {
        let slot = self.slots.local_type(id).is_none().then(|| self.slot(id));
        let at = if let Some(Slot::Global { at, .. }) = slot { at as usize } else { usize::MAX };
        Inst::read(&self.globals, at)
    }

    /// The type of a value, or 0.
    #[inline]
    pub(super) fn result_type(&self, id: u32) -> u32 {
        if let Some(ty) = self.slots.local_type(id) {
            return ty;
        }
        match self.slot(id) {
            Slot::Declared { ty } | Slot::Local { ty, .. } => ty,
            _ => self.definition(id).result_type().map_or(0, |ty| ty.0),
        }
    }

    pub(super) fn kind_of(&self, id: u32) -> &'static str {
        match self.slot(id) {
            Slot::Function(_) => "function",
            Slot::Block { .. } => "block",
            Slot::Declared { ty: 0 } => "type",
            _ if declares_type(self.definition(id).op()) => "type",
            _ => "value",
        }
    }
}
