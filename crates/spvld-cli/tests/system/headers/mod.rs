//! `spvld inspect --header`, and the links of what real compilers make of a header.

mod callers;
mod declarations;
mod directions;
mod hooks;
mod names;
mod patterns;
mod stale;

use spvld_dxc::Dxc;

use crate::support::{Scratch, Test, spirv, tools};

pub fn tests() -> Vec<Test> {
    let files = [
        callers::tests,
        declarations::tests,
        directions::tests,
        hooks::tests,
        names::tests,
        patterns::tests,
        stale::tests,
    ];
    files.into_iter().flat_map(|tests| tests()).collect()
}

const GLSL: &str = "#version 460\n#extension GL_GOOGLE_include_directive : require\n";

/// Each compiles into `NAME.spv`. A shader has the buffer of floats `v`.
impl Scratch {
    #[track_caller]
    fn glsl_exports(&self, name: &str, flags: &str, source: &str) {
        self.write(&format!("{name}.comp"), format!("{GLSL}{source}\n"));
        self.sh(&format!("glslang -V --no-link {flags} {name}.comp -o {name}.spv")).ok();
    }

    #[track_caller]
    fn glsl_shader(&self, name: &str, flags: &str, source: &str) {
        let buffer = "layout(binding = 0) buffer Values { float v[]; };";
        self.write(&format!("{name}.comp"), format!("{GLSL}{buffer}\n{source}\n"));
        self.sh(&format!("glslang -V {flags} {name}.comp -o {name}.spv")).ok();
    }

    #[track_caller]
    fn hlsl_exports(&self, name: &str, flags: &str, source: &str) {
        self.hlsl(name, "lib_6_3", &format!("-fspv-target-env=universal1.5 {flags}"), source);
    }

    #[track_caller]
    fn hlsl_shader(&self, name: &str, flags: &str, source: &str) {
        let source = source.replace("void main()", "[numthreads(1, 1, 1)] void main()");
        let buffer = "[[vk::binding(0)]] RWStructuredBuffer<float> v;";
        self.hlsl(name, "cs_6_2", flags, &format!("{buffer}\n{source}"));
    }

    #[track_caller]
    fn hlsl(&self, name: &str, profile: &str, flags: &str, source: &str) {
        let dxc = Dxc::load(Some(&tools::dxc_library())).unwrap();
        let flags: Vec<&str> = ["-spirv"].into_iter().chain(flags.split_whitespace()).collect();
        match dxc.compile(source.as_bytes(), &self.path(&format!("{name}.hlsl")), profile, &flags) {
            Ok(output) => _ = self.write(&format!("{name}.spv"), output.bytes),
            Err(error) => panic!("{error}"),
        }
    }

    /// Writes `lib.glsl` and `lib.hlsli`, and gives their texts.
    #[track_caller]
    fn headers(&self, libraries: &str) -> [String; 2] {
        [("glsl", "lib.glsl"), ("hlsl", "lib.hlsli")].map(|(language, file)| {
            self.sh(&format!(
                "spvld inspect {libraries} --header {language} --fatal-warnings -o {file}"
            ))
            .ok();
            self.text(file)
        })
    }

    /// Links `out.spv`, which must have no warning and no trace of a mark, and runs it on `values`.
    #[track_caller]
    fn computes(&self, link: &str, values: &[f32]) -> Vec<f32> {
        self.sh(&format!("spvld {link} --fatal-warnings -o out.spv")).ok();
        let code = spirv::disassemble(&self.path("out.spv"));
        for trace in ["OpString \"spvld.", "DebugPrintf", "\"GL_EXT_debug_printf\"", "Linkage"] {
            assert!(!code.contains(trace), "{link} leaves {trace}");
        }
        let words: Vec<u32> = values.iter().map(|value| value.to_bits()).collect();
        self.dispatch("out.spv", &words).into_iter().map(f32::from_bits).collect()
    }

    /// Asserts that the link fails with these words, and writes nothing.
    #[track_caller]
    fn refuses(&self, link: &str, words: &[&str]) {
        self.sh(&format!("spvld {link} -o refused.spv")).exits(1).says(words);
        assert!(!self.path("refused.spv").exists());
    }
}
