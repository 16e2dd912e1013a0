//! Inline assembly. `spvld_asm` gives the snippet ids of its own; `placing` finds the
//! place of each instruction, and `splice` writes them with the builder's ids.

mod placing;
mod splice;

use foldhash::HashMap;
use spvld_asm::{Bound, assemble_snippet};
use spvld_grammar::Op;

use super::{Body, Builder, Handle, Id, slots::FunctionIndex};
use crate::{Diagnostic, Error, Problem, format::input::assembly_error};

/// The ids that a snippet of assembly named.
#[derive(Clone, Debug)]
pub struct Assembled {
    /// Each with its kind.
    ids: HashMap<String, (Id, &'static str)>,
}

impl Assembled {
    /// The id that the snippet calls `%name`. It is an error if there is none of the kind `T`.
    pub fn get<T: Handle>(&self, name: &str) -> Result<T, Error> {
        let name = without_percent(name);
        let fault = match (self.ids.get(name), T::KIND) {
            (Some((_, kind)), Some(wanted)) if *kind != wanted => {
                format!("a {kind}, not a {wanted}")
            }
            (Some(&(id, _)), _) => return Ok(T::wrap(id)),
            (None, _) => "not in the assembly".into(),
        };
        Err(Diagnostic::error(Problem::Misuse, format!("`%{name}` is {fault}")).into())
    }
}

fn without_percent(name: &str) -> &str {
    name.strip_prefix('%').unwrap_or(name)
}

impl Builder {
    /// Adds assembly: whole functions, and anything that stands outside them, in any order.
    ///
    /// `%name` is the id that `bindings` gives for `name`, or else a result of the text itself. The
    /// text may also define a bound function, block, struct or global that is only declared.
    ///
    /// After an error of syntax the builder is as before. A misuse also fails the whole module.
    pub fn assemble(&mut self, text: &str, bindings: &[(&str, Id)]) -> Result<Assembled, Error> {
        self.assemble_in(FunctionIndex::NONE, text, bindings)
    }

    fn assemble_in(
        &mut self,
        function: FunctionIndex,
        text: &str,
        bindings: &[(&str, Id)],
    ) -> Result<Assembled, Error> {
        let misuses_before = self.misuses.len();
        let bound: HashMap<&str, u32> = (bindings.iter())
            .map(|&(name, id)| (without_percent(name), self.number(id, function)))
            .collect();
        let snippet = assemble_snippet(text, |name| Some(self.meaning(*bound.get(name)?)));
        let snippet = snippet.map_err(|error| {
            let diagnostic = assembly_error(&self.name, &error);
            let user = self.describe(self.function(function).id);
            match function {
                FunctionIndex::NONE => diagnostic.with_note("in inline assembly"),
                _ => diagnostic.with_note(format!("in inline assembly in {user}")),
            }
        })?;
        let ids = snippet.names.iter().map(|name| bound.get(name).copied()).collect();
        let ids = splice::splice(self, function, &snippet, ids);
        if let Some(misuse) = self.misuses.get(misuses_before) {
            return Err(misuse.clone().into());
        }
        let named = snippet.names.iter().zip(ids).filter_map(|(&name, id)| {
            id.map(|id| (name.to_owned(), (self.handle(id), self.kind_of(id))))
        });
        Ok(Assembled { ids: named.collect() })
    }

    fn meaning(&self, id: u32) -> Bound {
        let definition = self.definition(id);
        if definition.op() == Op::ExtInstImport {
            return Bound::Import(definition.text());
        }
        let value = || self.numeric_type(self.result_type(id)).map(Bound::Number);
        self.numeric_type(id).map(Bound::NumericType).or_else(value).unwrap_or(Bound::Other)
    }
}

impl Body<'_> {
    /// As [`Builder::assemble`], and instructions that belong in a block go to the current one.
    /// An `OpLabel` starts a block, which then stays the current one.
    pub fn assemble(&mut self, text: &str, bindings: &[(&str, Id)]) -> Result<Assembled, Error> {
        self.builder.assemble_in(self.index, text, bindings)
    }
}
