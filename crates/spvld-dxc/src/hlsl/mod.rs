//! HLSL to SPIR-V with the command line of `dxc -spirv`. DXC's front end makes a module that is not
//! yet legal, and a link takes the place of the `spirv-opt` inside DXC.
//!
//! ```no_run
//! use spvld_dxc::{Dxc, hlsl::CommandLine};
//!
//! let line = CommandLine::parse(["-T", "ps_6_0", "sky.hlsl"].map(String::from), |_| 0)?;
//! let output = line.front_end.run(&Dxc::load(None)?)?;
//! let module = spvld::Input::new("sky.hlsl", output.bytes)?;
//! let mut options = spvld::Options::default();
//! line.back_end.add_to(&mut options)?;
//! line.back_end.keep_exports_of(&module, &mut options)?;
//! let words = spvld::link(&[module], &options)?.to_words();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod flags;
mod parse;
mod sampling;

use std::path::PathBuf;

use spvld::{Input, Options, Problem, TargetEnv};

use crate::{Dxc, Error, Output, passes};

/// The arguments of `dxc -spirv`, sorted by who acts on them.
#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    /// What DXC does.
    pub front_end: FrontEnd,
    /// What the link does.
    pub back_end: BackEnd,
    /// What the caller writes.
    pub files: Files,
    /// The libraries to link with, and the caller's own flags, in order.
    pub others: Vec<String>,
}

/// A call of DXC's front end. Two that are equal give the same module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FrontEnd {
    /// The HLSL file.
    pub source: PathBuf,
    /// DXC's flags. With these alone it would run its own back end too.
    pub arguments: Vec<String>,
}

/// What the flags ask of the steps that follow DXC's front end.
#[derive(Clone, Debug, Default)]
pub struct BackEnd {
    /// `-O0` or `-Od`.
    is_unoptimised: bool,
    /// The flags of `spirv-opt` that do what the others ask for.
    passes: Vec<String>,
    preserves_bindings: bool,
    preserves_interface: bool,
    has_scalar_layout: bool,
    is_for_library: bool,
    /// `-fspv-target-env`.
    target: Option<TargetEnv>,
    /// `-Vd`.
    skips_validation: bool,
}

/// The files that the flags ask for.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// `-Fo`.
    pub module: Option<String>,
    /// `-Fh`, a C header with the module's bytes.
    pub header: Option<String>,
    /// The name of the header's array.
    pub array: String,
    /// `-Fc`, the module as assembly.
    pub listing: Option<String>,
    /// `-MF`, or the name that `-MD` implies.
    pub depfile: Option<String>,
}

impl FrontEnd {
    /// Compiles the source to a module that is not yet legal. DXC can crash, so a program that must
    /// survive any source calls this in a process of its own.
    ///
    /// # Errors
    ///
    /// [`Error::Rejected`] with DXC's messages if the source or an argument is wrong.
    pub fn run(&self, dxc: &Dxc) -> Result<Output, Error> {
        let arguments = self.arguments.iter().map(String::as_str);
        let module = dxc.compile_file(&self.source, arguments.chain(["-fcgl", "-Vd"]));
        module.or_else(|error| sampling::compile_as_pixel_shader(self, dxc, error))
    }

    /// The same call with source lines in its module, if `error` would name its place with those.
    /// They are not always asked for, since they take DXC longer and would stay in the result.
    pub fn to_locate(&self, error: &spvld::Error) -> Option<Self> {
        let is_illegal = error.diagnostics().iter().any(|own| own.problem() == Problem::Illegal);
        let has_lines =
            self.arguments.iter().any(|own| own == "-Zi" || own.starts_with("-fspv-debug"));
        let arguments = [&self.arguments[..], &["-fspv-debug=line".into()]].concat();
        (is_illegal && !has_lines).then(|| Self { source: self.source.clone(), arguments })
    }
}

impl BackEnd {
    /// Adds to `options` what DXC would do. A target that they name already stays.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `-Oconfig` names a pass that spvld lacks.
    pub fn add_to(&self, options: &mut Options) -> Result<(), Error> {
        options.legalise = true;
        options.optimise |= !self.is_unoptimised;
        options.preserve_bindings |= self.preserves_bindings;
        options.drop_unused_inputs |= !self.preserves_interface;
        options.keep_bindings |= self.preserves_interface;
        options.skip_validation |= self.skips_validation && !options.validate;
        options.scalar_block_layout |= self.has_scalar_layout;
        options.relax_block_layout = true;
        options.target_env = options.target_env.or(self.target);
        self.passes.iter().try_for_each(|pass| passes::apply(pass, options))
    }

    /// Makes the result a library if the front end's `module` exports anything. A `lib_` profile
    /// does not tell, since ray-tracing shaders have it too.
    ///
    /// # Errors
    ///
    /// If the module is malformed.
    pub fn keep_exports_of(
        &self,
        module: &Input,
        options: &mut Options,
    ) -> Result<(), spvld::Error> {
        if self.is_for_library
            && module.describe()?.modules.iter().any(|own| !own.exports.is_empty())
        {
            (options.create_library, options.allow_partial_linkage) = (true, true);
        }
        Ok(())
    }
}
