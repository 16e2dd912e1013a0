//! The comparison of shaders tells a changed shader from a reworded one, for every kind of input and
//! output. That also shows that `spvld-device` delivers each of them.

use crate::support::compare::{Constants, Verdict, compare};
use crate::support::{Scratch, Test, Tool};

/// A shader with a `#`, and what stands there: at first, reworded, and in each changed shader.
struct Sample {
    file: &'static str,
    source: &'static str,
    original: &'static str,
    reworded: &'static str,
    changed: &'static [&'static str],
}

const SAMPLES: [Sample; 6] = [
    Sample {
        file: "buffers.comp",
        source: "layout(local_size_x = 4) in;
            layout(constant_id = 3) const uint bias = 0;
            layout(push_constant) uniform Push { uint pushed; };
            layout(set = 1, binding = 2) uniform In { uint given; } inputs[2];
            layout(binding = 0) buffer Out { uint values[]; };
            void main() { values[gl_GlobalInvocationID.x + 8 * gl_GlobalInvocationID.y] += #; }",
        original: "2 * pushed + inputs[1].given + bias",
        reworded: "pushed + 7 + inputs[1].given + pushed",
        changed: &["pushed + inputs[1].given + bias", "2 * pushed + inputs[0].given + bias", "2 * pushed + inputs[1].given"],
    },
    Sample {
        file: "images.comp",
        source: "layout(local_size_x = 4, local_size_y = 4) in;
            layout(binding = 0, rgba16f) uniform image2D picture;
            layout(binding = 1) uniform samplerBuffer weights;
            layout(binding = 2, rgba8) uniform readonly image3D volume;
            void main() {
                ivec3 p = ivec3(gl_GlobalInvocationID);
                imageStore(picture, p.xy, imageLoad(picture, p.xy) * #);
            }",
        original: "texelFetch(weights, p.x) + imageLoad(volume, p.zyx)",
        reworded: "texelFetch(weights, p.x) - -imageLoad(volume, ivec3(0, p.yx))",
        changed: &["texelFetch(weights, p.y) + imageLoad(volume, p.zyx)", "texelFetch(weights, p.x) + imageLoad(volume, p)"],
    },
    Sample {
        file: "transform.vert",
        source: "layout(location = 0) in vec3 position;
            layout(location = 2) in ivec2 tags;
            layout(location = 1) out Varyings { vec2 uv; flat int tag; };
            layout(binding = 0, row_major) uniform Camera { mat4 view; };
            void main() { vec4 p = vec4(position, 1); gl_Position = view * p; uv = p.xy; tag = tags.x; #; }",
        original: "",
        reworded: "gl_Position = p * transpose(view)",
        changed: &["gl_Position = p * view", "gl_Position.z *= 0.9", "uv.y = p.z", "tag = tags.y", "tag += gl_InstanceIndex"],
    },
    Sample {
        file: "textures.frag",
        source: "layout(location = 0) in vec3 uv;
            layout(location = 0) out vec4 colour;
            layout(binding = 0) uniform texture2D maps[2];
            layout(binding = 1) uniform sampler samplers[2];
            layout(binding = 2) uniform samplerCube sky;
            layout(binding = 3) uniform sampler2DShadow shadows;
            vec4 look(int map, int how, float level, vec3 direction, float depth) {
                return textureLod(sampler2D(maps[map], samplers[how]), 3 * uv.xy, level)
                    + texture(sky, direction) * texture(shadows, vec3(uv.xy, depth));
            }
            void main() { colour = look(#); }",
        original: "0, 0, 1, uv, uv.z",
        reworded: "0, 0, 1, 2 * uv, uv.z",
        changed: &["1, 0, 1, uv, uv.z", "0, 1, 1, uv, uv.z", "0, 0, 2, uv, uv.z", "0, 0, 1, -uv, uv.z", "0, 0, 1, uv, uv.y"],
    },
    Sample {
        file: "outputs.frag",
        source: "layout(location = 0) in vec2 uv;
            layout(location = 0) out vec2 colour;
            layout(location = 2) out uint tag;
            layout(binding = 0, input_attachment_index = 1) uniform subpassInput previous;
            void main() { colour = uv * subpassLoad(previous).x; tag = 5; gl_FragDepth = 0.5; #; }",
        original: "",
        reworded: "if (uv.x > 2) discard",
        changed: &["colour = uv * subpassLoad(previous).y", "tag = 6", "gl_FragDepth = 0.6", "if (uv.x > 0.8) discard", "if (gl_FrontFacing) colour.y = 0"],
    },
    Sample {
        file: "dual-source.frag",
        source: "layout(location = 0) in vec4 tint;
            layout(location = 0, index = 0) out vec4 colour;
            layout(location = 0, index = 1) out vec4 coverage;
            void main() { colour = tint; coverage = #; }",
        original: "tint * 2",
        reworded: "tint + tint",
        changed: &["tint"],
    },
];

pub fn tests() -> Vec<Test> {
    let mut tests = tests![
        a_pair_of_stages_is_drawn_together: Glslang SpirvTools Lavapipe,
        a_shader_that_shows_nothing_is_no_evidence: Glslang SpirvTools Lavapipe,
    ];
    tests.extend(SAMPLES.iter().map(|sample| {
        let needs = [Tool::Glslang, Tool::SpirvTools, Tool::Lavapipe];
        Test::new(format!("comparison::{}", sample.file), &needs, || sample.check()).for_full_run()
    }));
    tests
}

fn compile(scratch: &Scratch, file: &str, source: &str) -> std::path::PathBuf {
    scratch.glsl(file, &[], &format!("#version 460\n{source}"))
}

impl Sample {
    fn check(&self) {
        let scratch = Scratch::new();
        let build = |name: &str, text| {
            compile(&scratch, &format!("{name}-{}", self.file), &self.source.replace('#', text))
        };
        let (original, constants) = (build("original", self.original), Constants::from([(3, 7)]));
        let verdict = |text| compare(&[&original], &[&build("other", text)], &constants);
        assert_eq!(verdict(self.reworded), Verdict::Same);
        for text in self.changed {
            let verdict = verdict(text);
            let is_caught =
                matches!(&verdict, Verdict::Different(why) if why.contains("values differ"));
            assert!(is_caught, "{text}: {verdict:?}");
        }
    }
}

fn a_pair_of_stages_is_drawn_together() {
    let scratch = Scratch::new();
    let vertex = |name, value| {
        let interface = "layout(location = 0) in vec2 p; layout(location = 0) out vec2 uv;";
        let main = format!("void main() {{ gl_Position = vec4(p, 0, 1); uv = {value}; }}");
        compile(&scratch, name, &format!("{interface} {main}"))
    };
    let fragment = compile(
        &scratch,
        "first-only.frag",
        "layout(location = 0) in vec2 uv; layout(location = 0) out float grey; void main() { grey = uv.x; }",
    );
    let original = vertex("original.vert", "p");
    let verdict = |value| {
        let other = vertex("other.vert", value);
        compare(&[&original, &fragment], &[&other, &fragment], &Constants::new())
    };
    assert_eq!(verdict("p.xx"), Verdict::Same);
    assert!(matches!(verdict("p.yy"), Verdict::Different(_)));
}

fn a_shader_that_shows_nothing_is_no_evidence() {
    let scratch = Scratch::new();
    for body in ["discard", "colour = vec4(1)", "colour = vec4(sqrt(-gl_FragCoord.x))"] {
        let source = format!("layout(location = 0) out vec4 colour; void main() {{ {body}; }}");
        let module = compile(&scratch, "flat.frag", &source);
        let verdict = compare(&[&module], &[&module], &Constants::new());
        let is_flat = matches!(&verdict, Verdict::NoEvidence(why) if why.contains("untouched"));
        assert!(is_flat, "{body}: {verdict:?}");
    }
}
