//! The inputs that a command line names, by path or with `-l`.

use std::ffi::OsString;
use std::path::PathBuf;

use bstr::ByteSlice;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use spvld::LinkOption;

use super::inputs::Source;
use crate::report::{Message, Outcome};

const FILES: &str = "files";
const LIBRARIES: &str = "libraries";
const FOLDERS: &str = "folders";
const WHOLE: &str = LinkOption::WHOLE_ARCHIVE.name();
const NOT_WHOLE: &str = "no-whole-archive";

/// Arguments to flatten into a command's. They are written out because their order matters, which
/// derived arguments lose.
#[derive(Default)]
pub struct InputArgs {
    named: Vec<Named>,
    folders: Vec<PathBuf>,
}

enum Named {
    File(PathBuf),
    Library(OsString),
    WholeArchive(bool),
}

impl InputArgs {
    pub fn is_empty(&self) -> bool {
        self.switches().count() == self.named.len()
    }

    /// Whether `--whole-archive` holds for every input, as it does if nothing ends it.
    pub fn all_archives_are_whole(&self) -> bool {
        self.switches().reduce(|a, b| a && b).unwrap_or(false)
    }

    fn switches(&self) -> impl Iterator<Item = bool> {
        self.named.iter().filter_map(|named| match named {
            Named::WholeArchive(on) => Some(*on),
            _ => None,
        })
    }

    /// Each input in the command line's order, or why it was not found.
    pub fn locate(&self) -> Vec<Outcome<Source>> {
        let (all_whole, mut whole) = (self.all_archives_are_whole(), false);
        let mut sources = Vec::with_capacity(self.named.len());
        for named in &self.named {
            match named {
                Named::File(path) => sources.push(Ok(Source::new(path.clone(), whole))),
                Named::Library(name) => {
                    sources.push(self.search(name).map(|path| Source::new(path, whole)));
                }
                Named::WholeArchive(on) => whole = *on && !all_whole,
            }
        }
        sources
    }

    fn search(&self, name: &OsString) -> Outcome<PathBuf> {
        let bytes = name.as_encoded_bytes();
        let files = match bytes.strip_prefix(b":") {
            Some(file) => vec![file.to_vec()],
            None => [("lib", ".spvlib"), ("", ".spvlib"), ("lib", ".a"), ("", ".a")]
                .map(|(start, end)| [start.as_bytes(), bytes, end.as_bytes()].concat())
                .into(),
        };
        let files: Vec<_> = files.iter().map(|file| file.to_path_lossy()).collect();
        let candidates = || self.folders.iter().flat_map(|at| files.iter().map(|f| at.join(f)));
        candidates().find(|path| path.is_file()).ok_or_else(|| {
            Message::error("io", format!("cannot find the library -l{}", name.display()))
                .with_notes(candidates().map(|path| format!("tried {}", path.display())))
                .with_help("name its folder with -L DIR; through clang, with -Wl,-L,DIR")
                .into()
        })
    }
}

impl clap::Args for InputArgs {
    fn augment_args(command: Command) -> Command {
        let list = |id, value_name| Arg::new(id).value_name(value_name).action(ArgAction::Append);
        // A flag that has a value keeps the position of each use.
        let switch = |id, on| {
            let flag = Arg::new(id).long(id).action(ArgAction::Append).num_args(0);
            flag.value_parser(value_parser!(bool)).default_missing_value(on)
        };
        command.args([
            list(FILES, "INPUT")
                .num_args(1..)
                .value_parser(value_parser!(PathBuf))
                .help("Modules, assembly, libraries, archives, Slang modules or DXIL; - is stdin"),
            list(LIBRARIES, "NAME")
                .short('l')
                .value_parser(value_parser!(OsString))
                .help("Take [lib]NAME.spvlib, or else [lib]NAME.a, from the -L folders"),
            list(FOLDERS, "DIR")
                .short('L')
                .value_parser(value_parser!(PathBuf))
                .value_hint(ValueHint::DirPath)
                .help("Look in DIR for -l libraries"),
            switch(WHOLE, "true")
                .help(LinkOption::WHOLE_ARCHIVE.description().trim_end_matches('.')),
            switch(NOT_WHOLE, "false").help("Limit --whole-archive to the inputs between the two"),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for InputArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let files = positioned(matches, FILES, Named::File);
        let libraries = positioned(matches, LIBRARIES, Named::Library);
        let switches = [WHOLE, NOT_WHOLE].map(|id| positioned(matches, id, Named::WholeArchive));
        let mut named: Vec<_> = files.chain(libraries).collect();
        named.extend(switches.into_iter().flatten());
        named.sort_by_key(|&(position, _)| position);
        let named = named.into_iter().map(|(_, named)| named).collect();
        let folders = matches.get_many(FOLDERS).into_iter().flatten().cloned().collect();
        Ok(Self { named, folders })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

fn positioned<T: Clone + Send + Sync + 'static>(
    matches: &ArgMatches,
    id: &str,
    wrap: fn(T) -> Named,
) -> impl Iterator<Item = (usize, Named)> {
    let values = matches.get_many::<T>(id).into_iter().flatten().cloned().map(wrap);
    matches.indices_of(id).into_iter().flatten().zip(values)
}
