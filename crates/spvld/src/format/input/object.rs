//! A module as the linker loads it, wherever it is stored.

use crate::format::{
    library::StoredModule,
    object::{AtomId, AtomNumbers, Code, Globals, Head, Loaded, Malformed, Plain, Scratch},
};

#[derive(Clone, Copy)]
pub(crate) enum Object<'a> {
    Plain(Plain<'a>),
    Stored(StoredModule<'a>),
}

impl<'a> Object<'a> {
    #[inline]
    pub fn head(self, atom: AtomId) -> Result<Head<'a>, Malformed> {
        match self {
            Self::Plain(module) => Ok(module.head(atom)),
            Self::Stored(module) => module.head(atom),
        }
    }

    /// Appends the atom to `out`. Its global ids are the numbers of atoms of this object.
    pub fn load(
        self,
        atom: AtomId,
        out: &mut Code,
        scratch: &mut Scratch,
    ) -> Result<Loaded, Malformed> {
        self.load_with(atom, out, scratch, &mut AtomNumbers)
    }

    #[inline]
    pub fn load_with(
        self,
        atom: AtomId,
        out: &mut Code,
        scratch: &mut Scratch,
        globals: &mut impl Globals,
    ) -> Result<Loaded, Malformed> {
        match self {
            Self::Plain(module) => module.load(atom, out, scratch, globals),
            Self::Stored(module) => {
                let start = out.len();
                let loaded = module.load(atom, out)?;
                out.map_globals(start, loaded.notes_start, globals);
                Ok(loaded)
            }
        }
    }
}
