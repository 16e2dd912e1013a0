//! A compiler for a small expression language. `README.md` describes it.

mod compile;
mod platform;
mod syntax;

use std::{error::Error, fs, path::Path};

use spvld::{Input, Linked, Options, TargetEnv};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Compiles each `.formula` file apart, and links them with the other files, which hold SPIR-V.
pub fn build(target: TargetEnv, files: &[impl AsRef<Path>]) -> Result<Linked> {
    let open =
        |file: &Path| open(target, file).map_err(|e| format!("{}: {e}", file.display()).into());
    let inputs = files.iter().map(|file| open(file.as_ref())).collect::<Result<Vec<Input>>>()?;
    let mut options = Options::default();
    options.target_env = Some(target);
    Ok(spvld::link(&inputs, &options)?)
}

fn open(target: TargetEnv, file: &Path) -> Result<Input> {
    let name = file.display().to_string();
    if file.extension().is_none_or(|extension| extension != "formula") {
        return Ok(Input::new(name, fs::read(file)?)?);
    }
    let source = fs::read_to_string(file)?;
    compile::compile(&name, &syntax::parse(&source)?, target)
}
