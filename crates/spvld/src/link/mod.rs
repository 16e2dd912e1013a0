//! The link.
#![allow(unused)]
use crate::{Error, Input, Linked, Options};
/// Links `inputs` into one module.
pub fn link(inputs: &[Input], options: &Options) -> Result<Linked, Error> {
    todo!()
}
/// Links `inputs` into one minimal module for each entry point.
pub fn split(inputs: &[Input], options: &Options) -> Result<Vec<Linked>, Error> {
    todo!()
}
