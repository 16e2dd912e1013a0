//! Reports a header that no longer describes its library, though the types still fit: a parameter has
//! another direction, or parameters or members have changed places. `adapt` reports the types.

use spvld_grammar::string;

use crate::{
    Diagnostic, Problem,
    analysis::{
        marked,
        parameters::{Usage, Usages},
        signature,
    },
    diagnostic::{Fatal, Log},
    format::names,
    graph::{Graph, Leniency, NodeId, UnitId},
    job::{
        loader::Loader,
        program::Program,
        units::{Unit, Units},
    },
    quirks::{
        mark::{Direction, Mark, Parameter, Role},
        slang,
    },
};

/// A marked function, and the definition that it is bound to.
struct Binding<'a> {
    graph: &'a Graph,
    units: &'a Units,
    mark: Mark,
    reference: NodeId,
    definition: NodeId,
    /// Of the definition's parameters.
    usages: Vec<Usage>,
    names: Vec<String>,
}

pub(super) fn report(graph: &Graph, units: &Units, program: &Program, log: &mut Log) -> Fatal<()> {
    let has_marks =
        |&&(reference, _): &&(NodeId, NodeId)| units[graph.unit(reference)].summary.has_marks;
    let mut pairs: Vec<(NodeId, NodeId)> =
        program.bindings.iter().filter(has_marks).copied().collect();
    pairs.sort_by_key(|&(reference, _)| (graph.unit(reference), graph.node(reference).atom));
    let mut all_usages = Usages::new(graph);
    for (reference, definition) in pairs {
        let mark = units[graph.unit(reference)].mark(graph.node(reference).atom)?;
        let [declared, defined] = [reference, definition].map(|node| graph.type_of(node));
        let difference =
            signature::signature_difference(graph, declared, defined, Leniency::default());
        let Some(mark) = mark.filter(|_| difference.is_none()) else { continue };
        let names = marked::parameter_names(graph, definition);
        let usages = (0..names.len()).map(|position| all_usages.of(definition, position));
        let usages = usages.collect::<Fatal<_>>()?;
        let binding = Binding { graph, units, mark, reference, definition, usages, names };
        if let Some(change) = binding.change()? {
            log.report(binding.error(change).with_help(marked::STALE_HELP));
        } else if let Some(position) = binding.overwritten_input(program) {
            let note = format!(
                "the definition writes {}, which Slang passes without making a copy",
                binding.parameter(position)
            );
            log.report(binding.error(note).with_help("let the definition work on a local copy"));
        }
    }
    Ok(())
}

impl Binding<'_> {
    /// What has changed since the header was written.
    fn change(&self) -> Fatal<Option<String>> {
        let Self { graph, mark, definition, .. } = self;
        if mark.role != Role::Import {
            return Ok(None);
        }
        let overload = graph.name(*definition).and_then(|name| marked::overload(&name));
        if mark.overload.zip(overload).is_some_and(|(meant, found)| meant != found) {
            return Ok(Some("the overload that the header declares is gone".into()));
        }
        let symbol = string::decode(&mark.symbol);
        let now = graph.linkage(*definition).map(|(name, _)| name).unwrap_or_default();
        if slang::demangle(&symbol).is_some() && symbol != now {
            return Ok(Some(format!("its symbol was {symbol}, and is now {now}")));
        }
        let types = graph.members(graph.type_of(*definition));
        let recorded = [mark.result].into_iter().chain(mark.parameters.iter().map(|p| p.members));
        for (&ty, recorded) in types.iter().zip(recorded) {
            let found = recorded.and_then(|_| marked::member_digests(graph, ty));
            if recorded.zip(found).is_some_and(|(then, now)| then.are_reordered_in(now)) {
                let ty = graph.type_text(graph.pointee(ty).unwrap_or(ty));
                return Ok(Some(format!("members have changed places in {ty}")));
            }
        }
        let mut then: Vec<&String> = mark.parameters.iter().map(|one| &one.name).collect();
        let mut now: Vec<&String> = self.names.iter().collect();
        let have_moved = then != now;
        [&mut then, &mut now].into_iter().for_each(|names| names.sort_unstable());
        if have_moved && then == now {
            return Ok(Some("the parameters have changed places".into()));
        }
        for (position, (own, &usage)) in mark.parameters.iter().zip(&self.usages).enumerate() {
            if !fits(own, usage) && !self.fits_portable_code(position)? {
                let (parameter, declared) = (self.parameter(position), own.direction.keyword());
                return Ok(Some(format!("{parameter} is no longer `{declared}`")));
            }
        }
        Ok(None)
    }

    /// A header describes the portable code. An optimiser may have removed the read that showed a
    /// write to be the function's own affair.
    fn fits_portable_code(&self, position: usize) -> Fatal<bool> {
        let unit = &self.units[self.graph.unit(self.definition)];
        let Some(library) = unit.precompiled_from() else { return Ok(false) };
        let (mut found, symbol) = (Vec::new(), &self.mark.symbol);
        let looked = library.look_up(&library.code[0], symbol, |module, symbol| {
            found.extend(symbol.linkage.is_exported().then_some((module, symbol.atom)));
        });
        looked.map_err(|what| unit.malformed(what))?;
        let units = Units::new(Unit::all_in(&unit.input, 0, false).collect());
        let mut loader = Loader::new(&units, true);
        let request = |(module, atom)| loader.request(UnitId(module as u32), atom, None);
        let overloads: Vec<NodeId> = found.into_iter().map(request).collect::<Fatal<_>>()?;
        loader.load_all()?;
        let mut usages = Usages::new(&loader.graph);
        for function in overloads {
            if loader.graph.parameters(function).count() == self.usages.len()
                && fits(&self.mark.parameters[position], usages.of(function, position)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An `in` parameter that the definition uses as a variable, though it is the caller's own.
    fn overwritten_input(&self, program: &Program) -> Option<usize> {
        let graph = self.graph;
        let declared = graph.members(graph.type_of(self.reference)).into_iter().skip(1);
        let mut all = self.mark.parameters.iter().zip(&self.usages).zip(declared);
        let position = all.position(|((own, usage), ty)| {
            own.direction == Direction::In
                && graph.pointee(ty).is_some()
                && usage.is_written
                && !usage.escapes
        })?;
        let is_own = |&&preamble: &&NodeId| graph.unit(preamble) == graph.unit(self.reference);
        let language = marked::source_language(graph, *program.preambles.iter().find(is_own)?);
        language.is_some_and(slang::never_writes_inputs).then_some(position)
    }

    fn parameter(&self, position: usize) -> String {
        match &*self.names[position] {
            "" => format!("parameter {}", position + 1),
            name => format!("parameter `{name}`"),
        }
    }

    fn error(&self, change: String) -> Diagnostic {
        let symbol = string::decode(&self.mark.symbol);
        let message =
            format!("{} is declared otherwise than it is defined", names::quoted(&symbol));
        let declared = self.mark.parameters.iter().map(|one| (one.direction, &one.name));
        let defined = self.usages.iter().zip(&self.names).enumerate().map(|(at, (usage, name))| {
            let own = self.mark.parameters.get(at).filter(|own| fits(own, *usage));
            let likely = if usage.fits(Direction::In) { Direction::In } else { usage.as_output() };
            (own.filter(|own| own.name == *name).map_or(likely, |own| own.direction), name)
        });
        let sides = [
            (self.reference, "declares", declared.collect()),
            (self.definition, "defines", defined.collect()),
        ];
        let error = Diagnostic::error(Problem::TypeMismatch, message).about(symbol);
        let error = sides.into_iter().fold(error, |error, (node, verb, parameters)| {
            let (file, text) =
                (self.units[self.graph.unit(node)].name(), self.text(node, parameters));
            error.with_note(format!("{file} {verb} {text}")).in_file(&file)
        });
        error.with_note(change)
    }

    /// A signature such as `f32(in f32x3 normal, out f32 fresnel)`.
    fn text(&self, function: NodeId, parameters: Vec<(Direction, &String)>) -> String {
        const MOST_LISTED: usize = 32;
        let graph = self.graph;
        let types = graph.members(graph.type_of(function)).into_iter();
        let mut types =
            types.map(|ty| graph.type_text(signature::passed_value(graph, ty).unwrap_or(ty)));
        let result = types.next().unwrap_or_default();
        let listed = types.enumerate().take(MOST_LISTED).map(|(at, ty)| match parameters.get(at) {
            Some((direction, name)) => {
                format!("{} {ty} {name}", direction.keyword()).trim_end().into()
            }
            None => ty,
        });
        format!("{result}({})", listed.collect::<Vec<String>>().join(", "))
    }
}

fn fits(declared: &Parameter, usage: Usage) -> bool {
    !declared.is_checked || usage.fits(declared.direction)
}
