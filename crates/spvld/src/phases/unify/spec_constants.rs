//! One constant for each `SpecId`: the first. What a single module declares twice stays so. So do
//! constants that disagree and that no entry point uses together, each with its own default.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Id, Op,
    enums::{BuiltIn, Decoration, ExecutionMode},
    view,
};

use crate::{
    Diagnostic, Help, LinkOption, Warning,
    analysis::calls,
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Draft, Graph, Instruction, Leniency, NodeId, Type},
    job::{program::Program, units::Units},
    quirks,
};

/// How two constants of one `SpecId` disagree.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Clash {
    Type,
    Default,
    Name,
}

/// A `SpecId` keeps at most this many variants apart.
const MOST_VARIANTS: usize = 64;

pub(super) fn merge(
    graph: &mut Graph,
    nodes: &[NodeId],
    program: &mut Program,
    units: &Units,
    log: &mut Log,
) -> Fatal<()> {
    let constants: Vec<NodeId> =
        nodes.iter().copied().filter(|&node| graph.spec_id(node).is_some()).collect();
    let mut variants: HashMap<u32, Vec<NodeId>> = HashMap::default();
    let mut users: Option<HashMap<NodeId, Vec<u32>>> = None;
    let (mut pairs, mut named_apart, sides) =
        (Vec::new(), Vec::new(), workgroup_sides(graph, program, &constants));
    for &constant in &constants {
        let id = graph.spec_id(constant).unwrap_or_default();
        let variants = variants.entry(id).or_default();
        // glslang gives the side of a workgroup a default of 1, beside the named constant of its id.
        let is_twin = |one: NodeId| {
            clash(graph, units, [one, constant]) == Some(Clash::Default)
                && [one, constant]
                    .iter()
                    .any(|own| sides.contains(own) && graph.name_words(*own).is_none())
        };
        let foreign = || {
            variants
                .iter()
                .copied()
                .filter(|&one| graph.unit(one) != graph.unit(constant) && !is_twin(one))
        };
        let mut same = foreign().find(|&one| clash(graph, units, [one, constant]).is_none());
        if same.is_none() && foreign().next().is_some() && users.is_none() {
            let mut found = calls::entries_using(graph, program, &constants)?;
            pairs.iter().for_each(|&pair| join_users(&mut found, pair));
            users = Some(found);
        }
        let is_beside = |one: &NodeId| {
            users.as_ref().is_some_and(|users| calls::meet(&users[one], &users[&constant]))
        };
        let rival = foreign()
            .filter(is_beside)
            .find_map(|one| Some((one, clash(graph, units, [one, constant])?)));
        if let Some((first, clash)) = rival {
            let problem = disagreement(graph, id, [first, constant], clash, units);
            match clash {
                Clash::Default => program.disputed_defaults.push((first, problem)),
                _ => log.report(problem),
            }
            same = Some(first).filter(|_| clash != Clash::Type);
        }
        match same {
            Some(first) => {
                users.iter_mut().for_each(|users| join_users(users, [first, constant]));
                pairs.push([first, constant]);
            }
            None => {
                named_apart.extend(foreign().next().map(|_| constant));
                variants.extend((variants.len() < MOST_VARIANTS).then_some(constant));
            }
        }
    }
    // A name picks one of them, so they must not merge for having equal words.
    named_apart.into_iter().for_each(|constant| graph.set_name_class(constant, constant.0));
    for [first, constant] in pairs {
        match types_differ(graph, [first, constant], false) {
            true => convert_sign(graph, constant, first),
            false => graph.forward(constant, first),
        }
    }
    Ok(())
}

/// The constants that make up the size of a workgroup.
fn workgroup_sides(graph: &Graph, program: &Program, constants: &[NodeId]) -> HashSet<NodeId> {
    let sizes = graph.of_kind(AtomKind::Constant).take_while(|_| constants.len() > 1);
    let sizes = sizes.filter(|&own| graph.built_in(own) == Some(BuiltIn::WorkgroupSize));
    let modes = program.entries.iter().flat_map(|&entry| graph.modes(entry));
    let in_modes =
        modes.filter(|own| own.mode == ExecutionMode::LocalSizeId).flat_map(|own| own.operands);
    sizes
        .flat_map(|own| graph.members(own))
        .chain(in_modes.map(|&word| graph.resolve(Id(word))))
        .collect()
}

fn join_users(users: &mut HashMap<NodeId, Vec<u32>>, [first, other]: [NodeId; 2]) {
    let more = users.get(&other).cloned().unwrap_or_default();
    let all = users.entry(first).or_default();
    all.extend(more);
    all.sort();
    all.dedup();
}

fn types_differ(graph: &Graph, [a, b]: [NodeId; 2], signedness: bool) -> bool {
    let lenient = Leniency { signedness, ..Leniency::default() };
    graph.first_difference(graph.type_of(a), graph.type_of(b), lenient).is_some()
}

fn clash(graph: &Graph, units: &Units, pair: [NodeId; 2]) -> Option<Clash> {
    let [a, b] = pair.map(|node| (graph.op(node), graph.first(node).inputs()));
    // A kernel's constants are named as any value is, not by the programmer.
    let is_shader = !units[graph.unit(pair[0])].summary.is_kernel();
    match pair.map(|node| graph.name(node)) {
        _ if types_differ(graph, pair, true) => Some(Clash::Type),
        _ if a != b => Some(Clash::Default),
        [Some(a), Some(b)] if is_shader && !quirks::own::are_same_name(&a, &b) => Some(Clash::Name),
        _ => None,
    }
}

/// Makes `constant` the same bits as `first`. Shaders cannot specialize `OpBitcast`.
fn convert_sign(graph: &mut Graph, constant: NodeId, first: NodeId) {
    let (ty, unit) = (graph.type_of(constant), graph.unit(constant));
    let zero = Draft::new(Instruction::new(Op::ConstantNull).id(ty).id(Id::OWN));
    let zero = graph.add(AtomKind::Constant, unit, &zero);
    graph.edit(constant, |draft| {
        let sum = Instruction::new(Op::SpecConstantOp).id(ty).id(Id::OWN);
        draft.code = vec![sum.literal(Op::IAdd.0.into()).id(first).id(zero)];
        draft.notes.retain(|note| !note.is_decoration(Decoration::SpecId));
    });
}

fn disagreement(
    graph: &Graph,
    id: u32,
    constants: [NodeId; 2],
    clash: Clash,
    units: &Units,
) -> Diagnostic {
    let renumber = Help::from("give different constants different ids");
    let problem = match clash {
        Clash::Type => {
            Diagnostic::refuse(Warning::SpecIdClash, format!("SpecId {id} has two types"))
                .with_help(renumber)
        }
        Clash::Default => {
            Diagnostic::refuse(Warning::SpecIdClash, format!("SpecId {id} has two defaults"))
                .with_help(
                    renumber.or(LinkOption::SPEC
                        .help("give the value with {}")
                        .with_value(format!("{id}=VALUE"))),
                )
        }
        Clash::Name => Diagnostic::warn(
            Warning::SpecIdNames,
            format!("SpecId {id} has two names, so one value sets both"),
        ),
    };
    constants.iter().fold(problem, |warning, &constant| {
        let (place, ty) = (units.place(graph, constant), graph.type_text(graph.type_of(constant)));
        let note = format!("{place} is {ty} {}", default_text(graph, constant));
        warning.with_note(note).in_file(&units[graph.unit(constant)].name())
    })
}

fn default_text(graph: &Graph, constant: NodeId) -> String {
    let bits = view::Constant::of(graph.first(constant)).map_or(0, view::Constant::bits);
    match (graph.op(constant), graph.ty(graph.type_of(constant))) {
        (Op::SpecConstantTrue, _) => "true".into(),
        (Op::SpecConstantFalse, _) => "false".into(),
        (_, Type::Float { width: 32, .. }) => f32::from_bits(bits as u32).to_string(),
        (_, Type::Float { width: 64, .. }) => f64::from_bits(bits).to_string(),
        (_, Type::Float { .. }) => format!("{bits:#x}"),
        (_, Type::Int { width: 64, is_signed: true }) => bits.cast_signed().to_string(),
        (_, Type::Int { is_signed: true, .. }) => (bits as i32).to_string(),
        _ => bits.to_string(),
    }
}
