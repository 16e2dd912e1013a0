//! A module as `spirv-dis` prints it, indexed by id.

use std::collections::{HashMap, HashSet};

/// Ids keep their `%`. A member's decorations are found under its struct and its number.
pub struct Listing<'a> {
    pub lines: Vec<Vec<&'a str>>,
    definitions: HashMap<&'a str, usize>,
    decorations: HashMap<(Target<'a>, &'a str), &'a str>,
}

pub type Target<'a> = (&'a str, Option<usize>);

impl<'a> Listing<'a> {
    pub fn new(disassembly: &'a str) -> Self {
        let lines: Vec<Vec<_>> =
            disassembly.lines().map(|line| line.split(' ').collect()).collect();
        let (mut definitions, mut decorations) = (HashMap::new(), HashMap::new());
        for (index, line) in lines.iter().enumerate() {
            let (target, decoration) = match &line[..] {
                [id, "=", ..] => {
                    definitions.insert(*id, index);
                    continue;
                }
                ["OpDecorate", id, decoration @ ..] => ((*id, None), decoration),
                ["OpMemberDecorate", id, member, decoration @ ..] => {
                    ((*id, member.parse().ok()), decoration)
                }
                _ => continue,
            };
            decorations.insert((target, decoration[0]), decoration[decoration.len() - 1]);
        }
        Listing { lines, definitions, decorations }
    }

    /// The opcode and the operands.
    pub fn definition(&self, id: &str) -> &[&'a str] {
        &self.lines[self.definitions[id]][2..]
    }

    pub fn has(&self, target: Target<'a>, decoration: &'a str) -> bool {
        self.decorations.contains_key(&(target, decoration))
    }

    pub fn number(&self, target: Target<'a>, decoration: &'a str) -> Option<u32> {
        self.decorations.get(&(target, decoration))?.parse().ok()
    }

    /// Among them are the images and samplers that a depth comparison can reach.
    pub fn compared_ids(&self) -> HashSet<&'a str> {
        let mut parameters = HashMap::<&str, Vec<&str>>::new();
        let mut function = "";
        for line in &self.lines {
            match line[..] {
                [id, "=", "OpFunction", ..] => function = id,
                [id, "=", "OpFunctionParameter", _] => {
                    parameters.entry(function).or_default().push(id)
                }
                _ => {}
            }
        }
        let (mut sources, mut work) = (HashMap::<&str, Vec<&str>>::new(), Vec::new());
        let mut flows = |to, from| sources.entry(to).or_default().push(from);
        for line in &self.lines {
            match line[..] {
                [_, "=", "OpFunctionCall", _, callee, ref arguments @ ..] => {
                    let pairs = parameters.get(callee).into_iter().flatten().zip(arguments);
                    pairs.for_each(|(parameter, argument)| flows(*parameter, *argument));
                }
                [id, "=", "OpSampledImage", _, image, sampler] => {
                    flows(id, image);
                    flows(id, sampler);
                }
                ["OpStore", to, from, ..]
                | [to, "=", "OpLoad" | "OpCopyObject" | "OpImage", _, from, ..]
                | [to, "=", "OpAccessChain" | "OpInBoundsAccessChain", _, from, ..] => {
                    flows(to, from)
                }
                [_, "=", opcode, _, image, ..] if opcode.contains("Dref") => work.push(image),
                _ => {}
            }
        }
        let mut compared = HashSet::new();
        while let Some(id) = work.pop() {
            compared.insert(id);
            work.extend(sources.remove(id).unwrap_or_default());
        }
        compared
    }
}
