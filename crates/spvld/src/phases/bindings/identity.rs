//! Which variables are the same resource. SPIR-V does not say, so names and types must.

use super::Holder;
use crate::{
    analysis::{
        calls,
        interface::{
            agreement,
            resources::{Resource, ResourceUse},
        },
    },
    quirks,
};

/// Whether nothing in their types keeps them from being one resource.
pub(super) fn have_one_type(a: &Resource, b: &Resource) -> bool {
    let usage = ResourceUse::of_everything();
    let fields = [a, b].map(|own| agreement::fields(own, &usage));
    agreement::fit_one_descriptor(a, b)
        && agreement::contradiction([&fields[0], &fields[1]]).is_none()
}

/// For the variables' names and for their blocks', where both have one: whether they are equal.
fn names_agree(a: &Resource, b: &Resource) -> impl Iterator<Item = bool> + use<> {
    fn block(own: &Resource) -> Option<&str> {
        own.ty.struct_name().filter(|name| !quirks::hlsl::is_made_up_block_name(name))
    }
    let pairs = [a.name.as_deref().zip(b.name.as_deref()), block(a).zip(block(b))];
    pairs.map(|pair| pair.map(|(a, b)| quirks::own::are_same_name(a, b))).into_iter().flatten()
}

/// Two on one binding are one resource, unless all the names that they have differ.
pub(super) fn may_be_one(a: &Resource, b: &Resource) -> bool {
    names_agree(a, b).max().unwrap_or(true) && have_one_type(a, b)
}

/// Two on different bindings, or on none, are one resource only if they are called the same.
pub(super) fn are_namesakes(a: &Resource, b: &Resource) -> bool {
    let is_named_alike = match a.name.is_some() && b.name.is_some() {
        true => names_agree(a, b).next(),
        false => names_agree(a, b).max().or_else(|| Some(a.label()? == b.label()?)),
    };
    is_named_alike.unwrap_or(false) && have_one_type(a, b)
}

/// Whether a module can have put both on one binding on purpose: as a texture and its sampler, as
/// views of one buffer, or as a heap of mutable descriptors. DXC puts `b0` and `t0` there by default.
pub(super) fn may_be_aliases(a: &Resource, b: &Resource) -> bool {
    let types = a.descriptor.zip(b.descriptor);
    types.is_some_and(|(a, b)| a.join(b).is_some()) || a.count().is_none() && b.count().is_none()
}

impl Holder {
    /// Whether it is another module's resource, which it has imported under another number.
    pub(super) fn is_import_of(&self, other: &Self) -> bool {
        self.is_numbered_anew
            && other.is_numbered_anew
            && self.unit != other.unit
            && calls::meet(&self.users, &other.users)
    }
}
