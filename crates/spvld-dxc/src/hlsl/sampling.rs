//! `Sample()` in a library.
//!
//! DXC's front end refuses implicit derivatives under a `lib_` profile, but it writes the exports that
//! a pixel shader calls. So such a library is compiled again as a pixel shader, with a stub that calls
//! each export:
//!
//! ```text
//! export float4 shade(Texture2D image, float2 uv) { ... }
//! void __spvld_stub() { { Texture2D spvld_0; float2 spvld_1; shade(spvld_0, spvld_1); } }
//! ```
//!
//! A link drops an entry point of that name. DXC's syntax tree gives the exports' signatures.

use std::fs;

use super::FrontEnd;
use crate::{Dxc, Error, Output};

const STUB: &str = "__spvld_stub";
const REFUSAL: &str = "sampling with implicit lod is only allowed";

/// The module of a library that DXC has refused with `error`, or that error if this is no remedy.
pub(super) fn compile_as_pixel_shader(
    call: &FrontEnd,
    dxc: &Dxc,
    error: Error,
) -> Result<Output, Error> {
    let arguments = || call.arguments.iter().map(String::as_str);
    let profile = call.arguments.windows(2).rfind(|pair| pair[0] == "-T").map(|pair| &pair[1]);
    let (Some(model), true) =
        (profile.and_then(|own| own.strip_prefix("lib_")), error.to_string().contains(REFUSAL))
    else {
        return Err(error);
    };
    let tree = dxc.compile_file(&call.source, arguments().chain(["-ast-dump"]))?;
    let (Some(stub), Ok(source)) =
        (stub(&String::from_utf8_lossy(&tree.bytes)), fs::read(&call.source))
    else {
        return Err(error);
    };
    let profile = format!("ps_{}", model.replace('x', "6"));
    let arguments = arguments().chain(["-T", &profile, "-E", STUB, "-fcgl", "-Vd"]);
    dxc.compile_text(&[&source, stub.as_bytes()].concat(), &call.source, arguments)
}

/// A declaration at the top of the syntax tree.
#[derive(Default)]
struct Declaration<'a> {
    name: &'a str,
    parameter_types: Vec<&'a str>,
    has_body: bool,
    is_exported: bool,
}

/// `None` if the library has entry points, which a pixel shader would lose.
fn stub(tree: &str) -> Option<String> {
    let mut declarations = Vec::<Declaration<'_>>::new();
    for line in tree.lines() {
        // A line reads `| |-ParmVarDecl 0x1f00 <col:21, col:39> col:39 used uv 'float2'`.
        let node = line.trim_start_matches(['|', '`', '-', ' ']);
        let mut pieces = node.split('\'');
        let (head, ty) = (pieces.next().unwrap_or_default(), pieces.next().unwrap_or_default());
        let depth = (line.len() - node.len()) / 2;
        if depth == 1 {
            let name = head.split_whitespace().next_back().unwrap_or_default();
            declarations.push(Declaration { name, ..Declaration::default() });
        } else if let (2, Some(owner)) = (depth, declarations.last_mut()) {
            match head.split(' ').next() {
                Some("ParmVarDecl") => owner.parameter_types.push(ty),
                Some("CompoundStmt") => owner.has_body = true,
                Some("HLSLExportAttr") => owner.is_exported = true,
                Some("HLSLShaderAttr") => return None,
                _ => {}
            }
        }
    }
    let calls = declarations.iter().filter(|own| own.is_exported && own.has_body).map(call);
    let quiet = "#pragma dxc diagnostic ignored \"-Wuninitialized\"";
    Some(format!("\n\n{quiet}\nvoid {STUB}() {{\n{}}}\n", calls.collect::<String>()))
}

fn call(function: &Declaration<'_>) -> String {
    let (mut locals, mut arguments) = (String::new(), Vec::new());
    for (number, ty) in function.parameter_types.iter().enumerate() {
        // The tree marks an `out` parameter with `__restrict`.
        let ty = ty.trim_start_matches("const ").replace("__restrict", "").replace('&', "");
        let (element, dimensions) = ty.split_at(ty.find('[').unwrap_or(ty.len()));
        locals += &format!("{element} spvld_{number}{dimensions}; ");
        arguments.push(format!("spvld_{number}"));
    }
    format!("{{ {locals}{}({}); }}\n", function.name, arguments.join(", "))
}
