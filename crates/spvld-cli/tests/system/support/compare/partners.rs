//! The other stage, for a vertex or fragment shader that comes alone.

use spvld_device::Channel;

use super::Constants;
use super::interface::{Interface, Locations};
use crate::support::Scratch;

/// Enough for [`feeder`]'s eight triangles.
pub const VERTICES: u32 = 24;
const ATTACHMENTS: usize = 8;

/// Tiles the screen with triangles of both windings, and passes an attribute to each input.
pub fn feeder(inputs: &Locations) -> Interface {
    let (mut declarations, mut copies) = (String::new(), String::new());
    for (at, location) in inputs {
        let ty = vector(location.channel);
        declarations += &format!("layout(location = {at}) in {ty} attribute{at};\n");
        declarations += &format!("layout(location = {at}) out {ty} varying{at};\n");
        copies += &format!("varying{at} = attribute{at};\n");
    }
    let position =
        "int tile = gl_VertexIndex / 6, corner = gl_VertexIndex % 3 + gl_VertexIndex / 3 % 2;
        vec2 p = vec2(tile % 2 + corner % 2, tile / 2 + corner / 2) - 1;
        gl_Position = vec4(p, 0.5 + dot(p, vec2(0.3, 0.1)), 1);";
    compile("feeder.vert", &declarations, &(copies + position))
}

/// Shows the depth, w and each output. Those beyond the last attachment are added with weights.
pub fn viewer(outputs: &Locations) -> Interface {
    let (mut declarations, mut values) = (String::new(), vec!["gl_FragCoord.zw, 0, 0".to_owned()]);
    for (at, location) in outputs {
        let flat = if location.channel == Channel::F32 { "" } else { "flat" };
        let ty = vector(location.channel);
        declarations += &format!("layout(location = {at}) {flat} in {ty} varying{at};\n");
        let component = |index: u32| match location.mask >> index & 1 {
            1 => format!("varying{at}[{index}]"),
            _ => "0".to_owned(),
        };
        values.push([0, 1, 2, 3].map(component).join(", "));
    }
    declarations +=
        &format!("layout(location = 0) out vec4 shown[{}];", values.len().min(ATTACHMENTS));
    let show = |(index, value)| match index {
        ..ATTACHMENTS => format!("shown[{index}] = vec4({value});\n"),
        _ => format!("shown[{}] += {index} / 5.0 * vec4({value});\n", index % ATTACHMENTS),
    };
    compile("viewer.frag", &declarations, &values.iter().enumerate().map(show).collect::<String>())
}

fn vector(channel: Channel) -> &'static str {
    match channel {
        Channel::I32 => "ivec4",
        Channel::U32 => "uvec4",
        _ => "vec4",
    }
}

fn compile(name: &str, declarations: &str, body: &str) -> Interface {
    let scratch = Scratch::new();
    let source = format!("#version 450\n{declarations}\nvoid main() {{\n{body}\n}}");
    Interface::read(&scratch.glsl(name, &[], &source), &Constants::new()).unwrap()
}
