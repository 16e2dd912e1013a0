//! `spvld bundle --extract`

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::io::bundle::{self, BundleFile, Stored};
use crate::io::inputs::{self, InputFile};
use crate::io::output::{NewFolder, Outputs};
use crate::io::places::{self, Places};
use crate::report::{self, Message, Outcome};
use crate::sys::windows;

/// Writes the modules of these `names`, or all if there are none. No file changes unless all do.
pub fn run(path: &Path, names: &[PathBuf], folder: &Path) -> Outcome {
    let file = InputFile::new(path.to_owned());
    let opened = inputs::while_unchanged([&file], || BundleFile::open(&file))?;
    let modules = select(&opened, path, names)?;
    let paths: Vec<_> = modules.iter().map(|module| folder.join(module.name())).collect();

    let mut created = vec![NewFolder::create(folder)?];
    check_places(&modules, &paths, folder)?;
    places::check_inputs_survive(paths.iter().map(PathBuf::as_path), [path])?;
    // All folders come first, so that no file can take the place of one.
    for parent in paths.iter().filter_map(|path| path.parent()).collect::<BTreeSet<_>>() {
        created.push(NewFolder::create(parent)?);
    }
    // After a failure, a folder can go only once those inside it have.
    created.reverse();

    let mut outputs = Outputs::default();
    inputs::while_unchanged([&file], || {
        let mut add = |(module, path)| outputs.add_bytes(path, opened.decode(module)?);
        modules.iter().zip(paths.iter().map(PathBuf::as_path)).try_for_each(&mut add)
    })?;
    outputs.commit()
}

fn select<'a>(opened: &'a BundleFile, path: &Path, names: &[PathBuf]) -> Outcome<Vec<Stored<'a>>> {
    let find = |given: &PathBuf| {
        let found = bundle::name_of(given).ok().and_then(|name| opened.bundle.find(&name));
        found.map(|module| module.name()).ok_or_else(|| {
            let text = format!("{} has no module `{}`", path.display(), given.display());
            let error = Message::error("bundle", text).in_file(path.to_string_lossy());
            error.with_help("`spvld inspect` lists the names").into()
        })
    };
    let wanted: HashSet<_> = report::all(names.iter().map(find))?.into_iter().collect();
    let mut modules = opened.modules_by_content();
    modules.retain(|module| names.is_empty() || wanted.contains(module.name()));
    Ok(modules)
}

/// The reader has checked that each name is a plain relative path. This checks what depends on the
/// system and on the folder's content.
fn check_places(modules: &[Stored], paths: &[PathBuf], folder: &Path) -> Outcome {
    let inside = folder.canonicalize().map_err(|error| Message::cannot("read", folder, error))?;
    let (mut places, mut taken) = (Places::default(), HashSet::new());
    let check = |(module, path): (&Stored, &PathBuf)| {
        let place = places.of_output(path).map(|place| comparable(&place));
        let why = if cfg!(windows) && !module.name().split('/').all(windows::is_plain_name) {
            "Windows has no such file names"
        } else if !place.as_ref().is_some_and(|place| place.starts_with(comparable(&inside))) {
            "a symlink leads out of the folder"
        } else if !taken.insert(place) {
            "another module goes to the same file"
        } else {
            return Ok(());
        };
        Err(Message::cannot("write", path, why).into())
    };
    report::all(modules.iter().zip(paths).map(check)).map(drop)
}

/// Paths that differ only in case are one file on Windows and, by default, on macOS.
fn comparable(path: &Path) -> PathBuf {
    match cfg!(any(windows, target_os = "macos")) {
        true => path.to_string_lossy().to_lowercase().into(),
        false => path.to_owned(),
    }
}
