//! `spvld hlsl`. The work is a link's, in [`link::hlsl`].

use std::path::PathBuf;

use crate::commands::link;
use crate::flags::Verbatim;
use crate::io::output;
use crate::report::{Outcome, Report};

const HELP: &str = "\
Compile HLSL to SPIR-V, with the command line of `dxc -spirv`

Usage: spvld hlsl -T PROFILE [OPTIONS] FILE [LIBRARY]...

Options:
  -T PROFILE, -E NAME   The profile, such as ps_6_0, and the entry point [default: main]
  -D NAME=VALUE, -I DIR A macro, and a folder for #include
  -Fo FILE              Write the module; without any output, its assembly is printed
  -Fh FILE, -Vn NAME    Write it as a C array [default name: g_ and the entry point's]
  -Fc FILE              Write it as assembly
  -MD, -MF FILE         Also write a depfile
  -O0, -Od              Do only what makes the module legal; -O1 to -O3 are the default
  -Vd                   Do not validate the result
  --dxc PATH            DXC's libdxcompiler, instead of that in SPVLD_DXC

DXC's front end gets its other flags, such as -Zi, -fspv-* and -fvk-*.
-l, -L, -v and the long options of `spvld --help` act on the link that follows.
";

pub fn run(args: Verbatim, response_files: &[PathBuf], report: &mut Report) -> Outcome {
    match args.asks_about_the_command(HELP) {
        Some(answer) => output::print(answer),
        None => link::run(
            link::hlsl::parse(args.words, &mut link::parser())?,
            response_files.to_vec(),
            report,
        ),
    }
}
