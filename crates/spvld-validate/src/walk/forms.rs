//! Checks an instruction against the grammar, and finds its ids.
//!
//! Walking the grammar is slow, and a module has few forms of instruction. An `OpIAdd` of five
//! words is as good as the last one, and so is an `OpLoad` of six words whose mask is `Aligned`. So
//! the outcome is kept, by the first word and by the one enumerant that the instruction may have.

use spvld_grammar::{
    Category, Context, ExtSet, Item, Kind, Op, Operand, OperandError, Quantifier, SetOperands,
    Shape, Version,
    enums::{BuiltIn, Capability, Decoration, GroupOperation},
    visit_operands,
};

use super::Site;
use crate::{
    error::{Verdict, one_of},
    module::{
        sections::{self, Section},
        types::INT_SCALAR,
    },
};

const SLOTS: usize = 256;

/// What is known of the instructions that start with one word.
#[derive(Clone, Copy, Default)]
struct Head {
    /// The first word, inverted in a function, where other instructions are allowed.
    key: u32,
    /// One bit for each word that is an id other than the result and its type.
    ids: u32,
    /// The position of the enumerant that decides on the other operands, or 0.
    selector: u32,
}

/// What is known of those that also have the same enumerant.
#[derive(Clone, Copy, Default)]
struct Selected {
    key: [u32; 3],
    ids: u32,
}

pub(super) struct Forms {
    heads: [Head; SLOTS],
    selected: [Selected; SLOTS],
    /// The positions of the ids that are beyond the bits, from the last back.
    pub far_ids: Vec<usize>,
}

#[inline(always)]
fn slot(key: u32) -> usize {
    (key.wrapping_mul(0x9E37_79B1) >> 24) as usize
}

#[inline(always)]
fn head_key(site: &Site<'_>) -> u32 {
    if site.function.id == 0 { site.word(0) } else { !site.word(0) }
}

/// The key and the slot of an instruction with an enumerant. An extended one has its set too.
#[inline(always)]
fn selected_key(site: &Site<'_>, selector: u32) -> ([u32; 3], usize) {
    let set = if matches!(site.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR) {
        site.word(3)
    } else {
        0
    };
    let (head, value) = (head_key(site), site.word(selector as usize));
    ([head, value, set], slot(head ^ value.wrapping_mul(0x0101_3001)))
}

impl Forms {
    pub fn new() -> Self {
        // No instruction has a first word of 0, nor one of all ones, whose opcode is unknown.
        Self {
            heads: [Head::default(); _],
            selected: [Selected::default(); _],
            far_ids: Vec::new(),
        }
    }

    /// One bit for each id operand, or none if the options pass the instruction unread.
    #[inline(always)]
    pub fn ids(&mut self, site: &Site<'_>) -> Verdict<Option<u32>> {
        // An instruction that was waived or passed unread may have left some.
        self.far_ids.clear();
        let key = head_key(site);
        let head = self.heads[slot(key)];
        if head.key == key {
            if head.selector == 0 {
                return Ok(Some(head.ids));
            }
            let (key, slot) = selected_key(site, head.selector);
            if self.selected[slot].key == key {
                return Ok(Some(self.selected[slot].ids));
            }
        }
        self.walk(site)
    }

    #[inline(never)]
    fn walk(&mut self, site: &Site<'_>) -> Verdict<Option<u32>> {
        let op = site.op();
        check_opcode(site)?;
        if is_passed_unread(site) {
            return Ok(None);
        }
        if let Some(ids) = plain_ids(site) {
            self.far_ids.extend((32..site.len()).rev());
            if self.far_ids.is_empty() {
                self.heads[slot(head_key(site))] = Head { key: head_key(site), ids, selector: 0 };
            }
            return Ok(Some(ids));
        }
        let (mut ids, mut selector, mut verdict) = (0, 0, Ok(true));
        let mut can_keep = site.len() <= 32 && op != Op::Switch;
        let walked = visit_operands(site.inst.words, &mut Lookup(site), |kind, words| {
            let at = words.start;
            match (kind, kind.category()) {
                (Kind::IdResult | Kind::IdResultType, _) => {}
                (_, Category::Id) if at < 32 => ids |= 1 << at,
                (_, Category::Id) => self.far_ids.push(at),
                (Kind::LiteralString, _) => can_keep = false,
                (Kind::LiteralExtInstInteger | Kind::LiteralSpecConstantOpInteger, _)
                | (_, Category::Enum | Category::Mask) => {
                    can_keep &= selector == 0;
                    selector = at as u32;
                    if verdict == Ok(true) && kind.category() != Category::Literal {
                        verdict = check_enumerants(site, kind, site.word(at));
                    }
                }
                _ => {}
            }
        });
        self.far_ids.reverse();
        if !verdict? || !is_complete(site, walked)? {
            return Ok(None);
        }
        if can_keep {
            self.heads[slot(head_key(site))] = Head { key: head_key(site), ids, selector };
            if selector != 0 {
                let (key, slot) = selected_key(site, selector);
                self.selected[slot] = Selected { key, ids };
            }
        }
        Ok(Some(ids))
    }
}

/// The ids of an instruction that has a fixed number of ids and integers, and then perhaps a list of ids.
fn plain_ids(site: &Site<'_>) -> Option<u32> {
    let is_id = |operand: &Operand| operand.kind.category() == Category::Id;
    let (fixed, has_list) = match site.op().item()?.operands() {
        [fixed @ .., last] if last.quantifier == Quantifier::ZeroOrMore && is_id(last) => {
            (fixed, true)
        }
        all => (all, false),
    };
    let is_one_word = |operand: &Operand| {
        operand.quantifier == Quantifier::One
            && (is_id(operand) || operand.kind == Kind::LiteralInteger)
    };
    let listed = site.len().checked_sub(fixed.len() + 1)?;
    if (listed > 0 && !has_list) || fixed.len() > 30 || !fixed.iter().all(is_one_word) {
        return None;
    }
    let literals = fixed.iter().rev().fold(0, |bits, own| bits << 1 | u32::from(!is_id(own))) << 1;
    let words = u32::MAX >> 32_usize.saturating_sub(site.len());
    Some(words & !literals & u32::MAX << (1 + Shape::of(site.op()).result()))
}

fn is_passed_unread(site: &Site<'_>) -> bool {
    site.options.skip_debug_info
        && matches!(site.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
        && site
            .import(site.word(3))
            .and_then(|import| import.set)
            .is_some_and(ExtSet::is_debug_info)
}

/// Whether all operands were told apart. Those that are not are an error, unless they may be new.
fn is_complete(site: &Site<'_>, walked: Result<(), OperandError>) -> Verdict<bool> {
    match walked {
        Ok(()) => Ok(true),
        Err(error @ (OperandError::Missing(_) | OperandError::TooLong)) => {
            fail!("operand-count", "{error}")
        }
        Err(OperandError::UnknownSet) if site.import(site.word(3)).is_none() => {
            fail!("extended-set", "{} must be an OpExtInstImport", site.name(3))
        }
        Err(_) if site.options.allow_unknown => Ok(false),
        Err(error) => fail!("unknown-operand", "{error}"),
    }
}

struct Lookup<'a>(&'a Site<'a>);

impl Context for Lookup<'_> {
    fn set(&mut self, id: u32) -> SetOperands {
        match self.0.import(id) {
            Some(import) if import.is_non_semantic => SetOperands::Ids,
            import => {
                import.and_then(|import| import.set).map_or(SetOperands::Unknown, SetOperands::Of)
            }
        }
    }

    fn selector_words(&mut self, id: u32) -> usize {
        let ty = self.0.type_of(id);
        if ty.is(INT_SCALAR) { ty.width.div_ceil(32) as usize } else { 1 }
    }
}

fn check_opcode(site: &Site<'_>) -> Verdict {
    let op = site.op();
    if site.function.id != 0 {
        let is_local = Section::of(op) == Section::Functions || sections::is_global_or_local(op);
        ensure!(is_local, "inside-function", "{op} must be outside functions");
    }
    let Some(item) = op.item() else { return Ok(()) };
    let is_amd_group = (Op::GroupIAddNonUniformAMD..=Op::GroupSMaxNonUniformAMD).contains(&op);
    let is_enabled = is_amd_group && site.features.has_extension("SPV_AMD_shader_ballot");
    if !item.capabilities().is_empty() && !is_enabled {
        site.needs(item.capabilities(), op)?;
    }
    // An instruction's capability vouches for its version, unless the instruction has been removed.
    if item.capabilities().is_empty()
        || item.last_version().is_some()
        || op == Op::TerminateInvocation
    {
        check_version(site, item)?;
    }
    Ok(())
}

/// Returns whether the grammar has them all.
fn check_enumerants(site: &Site<'_>, kind: Kind, word: u32) -> Verdict<bool> {
    let mut known = (kind.category() == Category::Mask).then_some(0);
    for item in kind.enumerants_in(word) {
        *known.get_or_insert(0) |= item.value();
        if !is_free(site, kind, item.value()) {
            // The list of a capability has those that it declares, not those that it needs.
            if !item.capabilities().is_empty() && kind != Kind::Capability {
                site.needs(item.capabilities(), item.name())?;
            }
            check_version(site, item)?;
        }
    }
    ensure!(
        known == Some(word) || site.options.allow_unknown,
        "unknown-operand",
        "{word} is no {} of the grammar",
        kind.name()
    );
    Ok(known == Some(word))
}

/// Whether an enumerant may be used without what the grammar lists for it.
fn is_free(site: &Site<'_>, kind: Kind, value: u32) -> bool {
    match kind {
        // Compilers declare the whole of `gl_PerVertex`, whichever members a shader uses.
        Kind::BuiltIn => matches!(
            BuiltIn(value),
            BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance
        ),
        Kind::GroupOperation => {
            value <= GroupOperation::ExclusiveScan.0
                && site.features.has_extension("SPV_AMD_shader_ballot")
        }
        Kind::Decoration => {
            value == Decoration::FPRoundingMode.0 && site.has(Capability::StorageBuffer16BitAccess)
        }
        _ => false,
    }
}

fn check_version(site: &Site<'_>, item: &Item) -> Verdict {
    let (name, version) = (item.name(), site.version);
    if let Some(last) = item.last_version() {
        ensure!(
            version <= last,
            "removed",
            "{name} is only in SPIR-V up to {last}, but the module is {version}"
        );
    }
    let first: Option<Version> = item.version();
    if first.is_some_and(|first| first <= version) {
        return Ok(());
    }
    let mut extensions = item.extensions();
    let is_left_to_capability = first.is_none() && extensions.clone().next().is_none();
    if is_left_to_capability || extensions.any(|name| site.features.has_extension(name)) {
        return Ok(());
    }
    let is_layer = matches!(name, "ShaderLayer" | "ShaderViewportIndex");
    ensure!(!is_layer, "layer-version", "{name} needs SPIR-V 1.5");
    let ways = first.map(|first| format!("SPIR-V {first}")).into_iter();
    fail!(
        "version-or-extension",
        "{name} needs {}",
        one_of(ways.chain(item.extensions().map(String::from)))
    )
}
