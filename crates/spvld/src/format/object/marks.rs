//! Makes each [marked](crate::quirks::mark) function what its compiler could not write: an import,
//! or for a hook with a default a weak export. No later step needs to know how it was written.
//!
//! This edits a copy of the module. What goes becomes `OpNop` and what comes is appended, so that
//! positions in messages still hold. A mark that a compiler has inlined into another function stays,
//! and a link that reaches it reports it.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    ExtSet, Id, Inst, Instructions, MAX_INSTRUCTION_WORDS, Op, View,
    enums::{Decoration, FunctionControl, LinkageType},
    first_word, push_instruction, string,
    view::{self, Annotation},
};

use super::{
    AtomId, AtomKind, MARK, Malformed, annotate,
    index::Index,
    scan::{self, Loose},
};
use crate::{
    format::names,
    quirks::{
        glslang,
        mark::{self, Mark, Role},
    },
};

/// A function that has a mark of its own.
struct Marked<'a> {
    function: view::Function<'a>,
    atom: AtomId,
    mark: Mark,
    /// The `printf`, and its `OpString`.
    call: view::ExtInst<'a>,
    text: Inst<'a>,
}

struct Finder<'a> {
    words: &'a [u32],
    index: &'a Index,
    entry_functions: HashSet<Id>,
    /// What the source calls each function, if the module still says.
    names: HashMap<Id, String>,
}

pub(super) fn are_in(words: &[u32], index: &Index, loose: &Loose) -> bool {
    let text = |&atom: &AtomId| Inst::read(words, index.atom(atom).start as usize).inputs();
    loose.strings.iter().map(text).any(mark::is_mark)
}

/// The edited words of a scanned module, and their finished index.
pub(super) fn apply(
    words: &[u32],
    index: &Index,
    loose: &Loose,
) -> Result<(Vec<u32>, Index), Malformed> {
    let finder = Finder::new(words, index, loose);
    let atoms = (0..index.atoms.len() as u32).map(AtomId);
    let marked: Vec<Marked<'_>> = atoms.filter_map(|atom| finder.own_mark(atom)).collect();
    refuse_overloaded_hooks(words, loose, &marked)?;

    let (mut edited, mut gone) = (words.to_vec(), HashSet::default());
    for one in &marked {
        let record = index.atom(one.atom);
        let code = rewritten(one, index.code(words, one.atom), &mut gone);
        blank(&mut edited, record.start as usize..record.end as usize);
        edited[record.start as usize..][..code.len()].copy_from_slice(&code);
    }
    drop_unused_printing(&mut edited, &marked, &mut gone);
    relink(&mut edited, words, loose, &marked, &gone)?;

    let (mut index, loose) = scan::scan(&edited)?;
    annotate::attach(&mut index, &edited, loose)?;
    for one in &marked {
        if let Some(atom) = index.atom_of(one.function.result) {
            index.add_extra_note(&edited, atom, MARK, one.text.inputs());
        }
    }
    index.summary.has_marks = true;
    index.summary.words = words.len() as u32;
    Ok((edited, index))
}

impl<'a> Finder<'a> {
    fn new(words: &'a [u32], index: &'a Index, loose: &Loose) -> Self {
        let entries = read_each(words, &loose.entry_points).filter_map(view::EntryPoint::of);
        let mut names = HashMap::default();
        for note in read_each(words, &loose.annotations) {
            if let Some(own) = view::Name::of(note) {
                names.insert(own.target, string::decode(own.name));
            } else if let Some((target, symbol)) = linkage(note) {
                names.entry(target).or_insert_with(|| names::demangle(&string::decode(symbol)));
            }
        }
        Self { words, index, entry_functions: entries.map(|one| one.function).collect(), names }
    }

    /// A compiler folds an inlined placeholder's result into its caller, which can then look like
    /// a placeholder itself. So every sign must agree that the mark is where it was written.
    fn own_mark(&self, atom: AtomId) -> Option<Marked<'a>> {
        if self.index.atom(atom).kind != AtomKind::Function {
            return None;
        }
        let code = self.index.code(self.words, atom);
        let function = view::Function::of(code.clone().next()?)?;
        let (call, text) = code.clone().find_map(|inst| self.printed_mark(inst))?;
        let mark = Mark::read(text.inputs())?;
        let name = self.names.get(&function.result).filter(|name| !name.is_empty());
        let has_its_name = name.map(|name| {
            let unqualified = glslang::without_parameters(name).rsplit([':', '.']).next();
            unqualified == Some(&mark.function_name())
        });
        let others = code.clone().skip(1).filter(|inst| inst.at != call.inst.at);
        let is_own = match mark.role {
            Role::Import | Role::Hook => {
                let is_one_block = code.filter(|inst| inst.op() == Op::Label).count() == 1;
                is_one_block && others.into_iter().all(|inst| self.is_idle(inst))
            }
            // An optimiser may wrap a body with several returns in a construct.
            Role::Default => {
                has_its_name.is_some()
                    || function.control.0 & FunctionControl::DontInline.0 != 0
                    || others.take_while(|inst| inst.at < call.inst.at).all(|i| self.is_idle(i))
            }
        };
        (is_own && has_its_name != Some(false) && !self.entry_functions.contains(&function.result))
            .then_some(Marked { function, atom, mark, call, text })
    }

    fn printed_mark(&self, inst: Inst<'a>) -> Option<(view::ExtInst<'a>, Inst<'a>)> {
        let call = view::ExtInst::of(inst)?;
        let text = self.index.definition(self.words, call.operands.get(0)?);
        let is_mark = text.op() == Op::String && mark::is_mark(text.inputs());
        (is_mark && self.set_name(call) == mark::SET).then_some((call, text))
    }

    fn set_name(&self, inst: view::ExtInst<'_>) -> String {
        self.index.definition(self.words, inst.set).text()
    }

    /// Whether a compiler may write it for a body that only gives its results some value.
    fn is_idle(&self, inst: Inst<'_>) -> bool {
        let is_local = |pointer| self.index.atom_of(pointer).is_none();
        match inst.view() {
            View::ExtInst(own) => {
                ExtSet::from_name(&self.set_name(own)).is_some_and(ExtSet::is_debug_info)
            }
            View::Load(load) => is_local(load.pointer),
            View::Store(store) => is_local(store.pointer),
            View::AccessChain(chain) => is_local(chain.base),
            View::FunctionParameter(_) | View::Label(_) | View::Variable(_) | View::Line(_) => true,
            _ => matches!(
                inst.op(),
                Op::Undef
                    | Op::CompositeConstruct
                    | Op::NoLine
                    | Op::Return
                    | Op::ReturnValue
                    | Op::FunctionEnd
            ),
        }
    }
}

/// A hook is known by its name alone, so a definition for one overload would replace them all.
fn refuse_overloaded_hooks(
    words: &[u32],
    loose: &Loose,
    marked: &[Marked<'_>],
) -> Result<(), Malformed> {
    let linked = read_each(words, &loose.annotations).filter_map(linkage);
    let all = linked.chain(marked.iter().map(|one| (one.function.result, &one.mark.symbol[..])));
    let hooks = marked.iter().filter(|one| one.mark.role != Role::Import);
    let hooks: HashMap<&[u32], Id> =
        hooks.map(|one| (&one.mark.symbol[..], one.function.result)).collect();
    for (function, symbol) in all {
        if hooks.get(symbol).is_some_and(|&hook| hook != function) {
            let name = string::decode(symbol);
            return Err(format!("the hook `{name}` has an overload; give each a name of its own"));
        }
    }
    Ok(())
}

/// The function without its body, or a default without its mark. The ids that it loses go to `gone`.
fn rewritten(marked: &Marked<'_>, code: Instructions<'_>, gone: &mut HashSet<Id>) -> Vec<u32> {
    let (mut words, keeps_body) = (Vec::new(), marked.mark.role == Role::Default);
    for inst in code {
        let stays = match keeps_body {
            true => inst.at != marked.call.inst.at,
            false => matches!(inst.op(), Op::Function | Op::FunctionParameter | Op::FunctionEnd),
        };
        match stays {
            true => words.extend(inst.words),
            false => gone.extend(inst.result()),
        }
    }
    // That was only to get the mark through its compiler.
    words[view::Function::control.offset()] &= !FunctionControl::DontInline.0;
    // Only a body ends the line that stands before a function.
    push_instruction(&mut words, Op::NoLine, &[]);
    words
}

/// Removes the strings, the set and the extensions that only marks have needed.
fn drop_unused_printing(edited: &mut [u32], marked: &[Marked<'_>], gone: &mut HashSet<Id>) {
    let mut unused: HashSet<Id> =
        marked.iter().flat_map(|one| [Some(one.call.set), one.text.result()]).flatten().collect();
    for inst in Instructions::of_module(edited).filter_map(view::ExtInst::of) {
        unused.remove(&inst.set);
        inst.operands.iter().for_each(|id| _ = unused.remove(&id));
    }
    let is_unused = |inst: Inst<'_>| inst.result().is_some_and(|id| unused.contains(&id));
    let needs_extension = Instructions::of_module(edited).any(|inst| {
        inst.op() == Op::ExtInstImport
            && !is_unused(inst)
            && inst.text().starts_with("NonSemantic.")
    });
    let prints = marked.iter().any(|one| !unused.contains(&one.call.set));
    let goes = |inst: &Inst<'_>| match inst.op() {
        Op::SourceExtension => !prints && !marked.is_empty() && inst.text() == mark::GLSL_EXTENSION,
        Op::Extension => !needs_extension && inst.text() == "SPV_KHR_non_semantic_info",
        _ => is_unused(*inst),
    };
    let spans = Instructions::of_module(edited).filter(goes).map(|inst| inst.at..inst.end());
    spans.collect::<Vec<_>>().into_iter().for_each(|span| blank(edited, span));
    gone.extend(unused);
}

/// Gives the marked functions their linkage, and removes the notes of the ids that are gone.
fn relink(
    edited: &mut Vec<u32>,
    words: &[u32],
    loose: &Loose,
    marked: &[Marked<'_>],
    gone: &HashSet<Id>,
) -> Result<(), Malformed> {
    let functions: HashSet<Id> = marked.iter().map(|one| one.function.result).collect();
    for note in read_each(words, &loose.annotations) {
        let is_replaced = linkage(note).is_some_and(|(target, _)| functions.contains(&target));
        if is_replaced || gone.contains(&note.first_input()) {
            blank(edited, note.at..note.end());
        }
    }
    for Marked { function, mark, text, .. } in marked {
        let kind =
            if mark.role == Role::Default { LinkageType::WeakAMD } else { LinkageType::Import };
        let head = [function.result.0, Decoration::LinkageAttributes.0];
        let operands = [&head[..], &mark.symbol, &[kind.0]].concat();
        if operands.len() >= MAX_INSTRUCTION_WORDS {
            return Err(scan::located(*text, "the symbol in this mark is too long"));
        }
        push_instruction(edited, Op::Decorate, &operands);
    }
    Ok(())
}

fn read_each<'a>(words: &'a [u32], positions: &[u32]) -> impl Iterator<Item = Inst<'a>> {
    positions.iter().map(|&at| Inst::read(words, at as usize))
}

/// The target of a linkage decoration, and its symbol.
fn linkage(note: Inst<'_>) -> Option<(Id, &[u32])> {
    let note = Annotation::of(note)?;
    Some((note.target, note.linkage()?.name))
}

fn blank(words: &mut [u32], span: Range<usize>) {
    words[span].fill(first_word(Op::Nop, 1));
}
