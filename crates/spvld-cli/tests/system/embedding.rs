//! The C library, used as its users would: installed, and found through pkg-config and CMake.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use spvld_device::{Api, Buffer, Dispatch};

use crate::support::compare::{Constants, Verdict, compare};
use crate::support::{Run, Scratch, Test, builds, drivers, repository, spirv, spvld, tools};

pub fn tests() -> Vec<Test> {
    tests![
        c_program_is_right_and_leaks_nothing: Cc PkgConfig Valgrind SpirvTools Lavapipe,
        pkg_config_serves_a_static_link: Cc PkgConfig,
        c_in_the_manual_links_as_c_and_cpp: Clang22 PkgConfig,
        cpp_program_gives_the_files_of_the_command: Clang22 PkgConfig Valgrind Glslang SpirvTools,
        cpp_in_the_manual_replaces_spirv_tools: Clang22 PkgConfig SpirvTools Lavapipe,
        cmake_in_the_manual_is_the_examples,
        example_links_variants_and_rebuilds_what_changed: CMake Glslang SpirvTools Lavapipe,
        example_specialises_a_shader_that_draws: CMake Glslang SpirvTools Lavapipe,
        cmake_links_again_when_a_searched_library_changes: CMake SpirvTools Lavapipe,
        cmake_builds_in_a_folder_that_a_depfile_cannot_name: CMake Make,
        a_header_compiles_its_users_only_when_it_changes: CMake Make Glslang,
    ]
}

const STRICT_C: [&str; 5] = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"];

fn install(scratch: &Scratch) -> PathBuf {
    builds::c_library(scratch, None)
}

fn pkg_config(prefix: &Path, flags: &[&str]) -> Vec<String> {
    let mut command = Command::new("pkg-config");
    command.env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig")).args(flags).arg("spvld");
    command.run().ok().text().split_whitespace().map(str::to_owned).collect()
}

/// A command that runs `tests/fixtures/c/api.c`, after `wrapper`, and writes `out.spv`.
fn c_test(scratch: &Scratch, flags: &[String], wrapper: &[&str]) -> Command {
    let (program, library) = (scratch.path("api"), scratch.path("scale.spvlib"));
    let mut cc = Command::new("cc");
    cc.args(STRICT_C).arg("-pthread").arg(repository("tests/fixtures/c/api.c"));
    cc.args(flags).arg("-o").arg(&program).run().ok();
    spvld().arg("pack").arg(sample("scale")).arg("-o").arg(&library).run().ok();
    let mut command = Command::new("env");
    command.args(wrapper).args([program, sample("main"), library, scratch.path("out.spv")]);
    command
}

/// `main` replaces a number by `scale` of it, which triples it.
fn sample(name: &str) -> PathBuf {
    repository(format!("examples/hello/{name}.spvasm"))
}

fn run_shader(module: &Path, entry: &str, words: Vec<u32>) -> Vec<u32> {
    spirv::validate(module, "vulkan1.2");
    let dispatch = Dispatch::new(spirv::words(module), entry).buffer(Buffer::storage(0, 0, words));
    drivers::run(Api::Vulkan, &dispatch).buffers.remove(0)
}

fn c_program_is_right_and_leaks_nothing() {
    let scratch = Scratch::new();
    let prefix = install(&scratch);
    let valgrind = ["valgrind", "--error-exitcode=1", "--leak-check=full"];
    let mut test = c_test(&scratch, &pkg_config(&prefix, &["--cflags", "--libs"]), &valgrind);
    // A program needs only the versioned name.
    fs::remove_file(prefix.join("lib/libspvld.so")).unwrap();
    let version = test.env("LD_LIBRARY_PATH", prefix.join("lib")).run().ok().text();
    assert_eq!(pkg_config(&prefix, &["--modversion"]), [version.trim()]);
    assert_eq!(run_shader(&scratch.path("out.spv"), "renamed", vec![14]), [42]);
}

fn pkg_config_serves_a_static_link() {
    let scratch = Scratch::new();
    let prefix = install(&scratch);
    fs::remove_file(prefix.join("lib/libspvld.so")).unwrap();
    // The second link fails unless the file names every library but the compiler's own.
    for more in [&["-static"][..], &["-nodefaultlibs", "-lgcc_s"]] {
        let mut flags = pkg_config(&prefix, &["--static", "--cflags", "--libs"]);
        flags.extend(more.iter().map(ToString::to_string));
        c_test(&scratch, &flags, &[]).run().ok().says(&[env!("CARGO_PKG_VERSION")]);
    }
}

/// All of a page's blocks in one language, joined.
fn code_in_the_manual(page: &str, language: &str) -> String {
    let manual = fs::read_to_string(repository(page)).unwrap().replace('\r', "");
    let fence = format!("\n```{language}\n");
    let blocks = manual.split(&fence).skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let code: String = blocks.collect();
    assert!(!code.is_empty(), "{page} has no {language}");
    code
}

fn c_in_the_manual_links_as_c_and_cpp() {
    let scratch = Scratch::new();
    let prefix = install(&scratch);
    scratch.copy("examples/surface");
    scratch.sh("spvld surface.spvasm lighting.spvasm -o uber.spv").ok();
    let main = r#"int main(void) {
      static char bytes[1 << 16];
      size_t size = fread(bytes, 1, sizeof bytes, fopen("uber.spv", "rb"));
      return link_shader(NULL, NULL) || make_variant(bytes, 7) || !make_variant(bytes, size);
    }
"#;
    for name in ["manual.c", "manual.cpp"] {
        let source = scratch.write(name, code_in_the_manual("docs/embedding.md", "c") + main);
        let program = scratch.path("manual");
        let mut clang = Command::new("clang-22");
        clang.args(&STRICT_C[1..]).arg(source).args(pkg_config(&prefix, &["--cflags", "--libs"]));
        clang.arg("-o").arg(&program).run().ok();
        let mut manual = Command::new(program);
        let ran =
            manual.current_dir(scratch.dir()).env("LD_LIBRARY_PATH", prefix.join("lib")).run().ok();
        assert_eq!(ran.stderr, "error: `inputs[0]` is NULL\n");
        ran.says(&["binding 0\n"]);
    }
}

/// Compiles `source` to `./program`.
fn compile_cpp(scratch: &Scratch, source: &Path) {
    let prefix = install(scratch);
    let mut clang = Command::new("clang++-22");
    clang.args(["-std=c++17", "-fno-exceptions", "-fno-rtti", "-Wshadow"]).args(&STRICT_C[1..]);
    clang.arg(source).args(pkg_config(&prefix, &["--cflags", "--libs"]));
    clang.arg(format!("-Wl,-rpath,{}", prefix.join("lib").display()));
    clang.arg("-o").arg(scratch.path("program")).run().ok();
}

fn cpp_program_gives_the_files_of_the_command() {
    let (scratch, fixtures) = (Scratch::new(), repository("tests/fixtures"));
    compile_cpp(&scratch, &fixtures.join("c/api.cpp"));
    scratch.copy("examples/hello");
    let script = format!(
        "cp '{0}/dxil/lib.dxil' .
        for stage in vert frag; do glslang -V '{0}'/c/reflected.$stage; done
        clang-22 --target=spirv64 -fno-discard-value-names -c '{0}/kernels/structs.cl' -o kernel.spv
        valgrind --error-exitcode=1 --leak-check=full ./program
        spvld --pipeline --assign-bindings --strip-debug vert.spv frag.spv --split stages
        cmp fragment.spv stages/main.fragment.spv
        spirv-val --target-env vulkan1.2 fragment.spv
        spvld pack scale.spvasm --embed-dxil lib.dxil --embed-spirv vulkan1.2
        cmp scale.spvlib out.spvlib
        cmp taken.dxil lib.dxil
        spvld pack main.spvasm scale.spvasm --prepare
        cmp prepared.spvlib out.spvlib
        spirv-as --target-env vulkan1.1 hello.spvasm -o hello.spv
        spirv-val hello.spv",
        fixtures.display()
    );
    scratch.sh(&script).ok();
}

fn cpp_in_the_manual_replaces_spirv_tools() {
    let scratch = Scratch::new();
    let words = |name| {
        let text = fs::read_to_string(sample(name)).unwrap();
        format!("{:?}", spvld::assemble(name, &text, None).unwrap())
            .replace('[', "{")
            .replace(']', "}")
    };
    let (main, scale) = (words("main"), words("scale"));
    let caller = format!(
        "int main() {{
          std::vector<uint32_t> linked;
          if (link_modules({{{main}}}, &linked) || !link_modules({{{main}, {scale}}}, &linked)) return 1;
          std::fwrite(linked.data(), 4, linked.size(), stdout);
        }}\n"
    );
    compile_cpp(
        &scratch,
        &scratch
            .write("manual.cpp", code_in_the_manual("docs/guides/spirv-tools.md", "cpp") + &caller),
    );
    scratch.sh("./program >out.spv").ok().says(&["undefined symbol `scale`"]);
    assert_eq!(run_shader(&scratch.path("out.spv"), "main", vec![14]), [42]);
}

fn cmake_in_the_manual_is_the_examples() {
    let example = fs::read_to_string(repository("examples/materials/CMakeLists.txt")).unwrap();
    assert!(example.replace('\r', "").contains(&code_in_the_manual("docs/embedding.md", "cmake")));
}

/// A CMake project in a folder whose name needs quoting.
struct Project {
    source: PathBuf,
    binary: PathBuf,
}

impl Project {
    const SOURCE: &str = "my project";

    fn configure(scratch: &Scratch) -> Self {
        let source = scratch.path(Self::SOURCE);
        let (binary, prefix) = (source.join("build"), install(scratch));
        let search = format!("{};{}", prefix.display(), tools::installed("khronos").display());
        let mut cmake = Command::new("cmake");
        cmake.args(["-GNinja", "-Werror=dev", "-S"]).arg(&source).arg("-B").arg(&binary);
        cmake.arg(concat!("-DSPVLD_EXECUTABLE=", env!("CARGO_BIN_EXE_spvld")));
        cmake.arg(format!("-DCMAKE_PREFIX_PATH={search}")).env("CFLAGS", STRICT_C.join(" "));
        cmake.run().ok();
        Self { source, binary }
    }

    fn example(scratch: &Scratch) -> Self {
        let example = repository("examples/materials");
        Command::new("cp").arg("-R").arg(example).arg(scratch.path(Self::SOURCE)).run().ok();
        Self::configure(scratch)
    }

    /// Builds, and returns the outputs that spvld made.
    fn build(&self) -> Vec<String> {
        let log = Command::new("ninja").arg("-C").arg(&self.binary).run().ok().text();
        let links = log.lines().filter_map(|line| line.split_once("Linking SPIR-V "));
        links.map(|(_, output)| output.to_owned()).collect()
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        let file = self.source.join(file);
        fs::write(&file, fs::read_to_string(&file).unwrap().replace(from, to)).unwrap();
    }
}

fn example_links_variants_and_rebuilds_what_changed() {
    let scratch = Scratch::new();
    let project = Project::example(&scratch);
    let pixels = |name: &str| -> Vec<f32> {
        let words = run_shader(&project.binary.join(name), "main", vec![0; 4]);
        words.into_iter().map(f32::from_bits).collect()
    };
    let variant = |material: &str| {
        let mut variant = Command::new(project.binary.join("variant"));
        variant.args(["main.spv", "lighting.spvlib", material, "out.spv"]);
        variant.current_dir(&project.binary).run()
    };

    assert_eq!(project.build(), ["lighting.spvlib", "default.spv"]);
    assert_eq!(pixels("default.spv"), [0.25; 4]);
    variant("stripes.spv").ok();
    assert_eq!(pixels("out.spv"), [0.5, 0.125, 0.5, 0.125]);
    variant("../shaders/clay.glsl").exits(1).says(&["GLSL source"]);

    assert_eq!(project.build(), [""; 0]);
    project.edit("shaders/clay.glsl", "0.5", "1.5");
    assert_eq!(project.build(), ["default.spv"]);
    project.edit("shaders/lighting.glsl", "0.0, 1.0, 0.0", "0.0, 4.0, 0.0");
    assert_eq!(project.build(), ["lighting.spvlib", "default.spv"]);
    assert_eq!(pixels("default.spv"), [3.0; 4]);
}

fn example_specialises_a_shader_that_draws() {
    let scratch = Scratch::new();
    let project = Project::example(&scratch);
    project.build();
    let inputs = ["surface.spv", "lighting.spvlib"];
    let mut program = Command::new(project.binary.join("specialise"));
    program.args(inputs).args(["TEXTURED=true,LAYERS=2", "moss.spv", "LAYERS=3", "clay.spv"]);
    let said = program.current_dir(&project.binary).run().ok();
    said.says(&["1: i32 LAYERS = 1", "moss.spv depends on 0 1 2\n", "clay.spv depends on 0 2\n"]);

    // The driver specialises a plain link to the same values.
    spvld().args(inputs).current_dir(&project.binary).run().ok();
    let [open, moss, clay] =
        ["out.spv", "moss.spv", "clay.spv"].map(|name| project.binary.join(name));
    spirv::validate(&moss, "vulkan1.2");
    let values = Constants::from([(0, 1), (1, 2)]);
    assert_eq!(compare(&[&open], &[&moss], &values), Verdict::Same);
    assert!(matches!(compare(&[&open], &[&clay], &values), Verdict::Different(_)));
}

fn a_header_compiles_its_users_only_when_it_changes() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let scratch = Scratch::new();
        let (example, prefix) = (repository("examples/materials"), install(&scratch));
        scratch.sh(&format!("cp -R '{}' source", example.display())).ok();
        let both = "HLSL_HEADER lighting.hlsli HEADER_OPTIONS --fatal-warnings GLSL_HEADER";
        scratch.edit("source/CMakeLists.txt", "source/CMakeLists.txt", &[("GLSL_HEADER", both)]);
        let search = format!("-DCMAKE_PREFIX_PATH='{}'", prefix.display());
        scratch.sh(&format!("cmake -G '{generator}' -Werror=dev -S source -B build {search}")).ok();
        let build = "cmake --build build --target default_shader";
        let edit = |from, to| {
            let library = "source/shaders/lighting.glsl";
            scratch.edit(library, library, &[(from, to)]);
            scratch.sh(build)
        };
        scratch.sh(build).ok().says(&["Compiling GLSL main"]);
        assert!(scratch.text("build/lighting.hlsli").contains("float lambert(in float3 normal)"));

        let said =
            edit("0.0, 1.0, 0.0", "0.0, 4.0, 0.0").ok().says(&["Linking SPIR-V default.spv"]);
        assert!(!said.text().contains("Compiling GLSL main"), "{}", said.text());
        edit("float phong(", "float blinn(").ok().says(&["Compiling GLSL main"]);
        let guessed = edit("return pow(", "shininess *= 2.0; return pow(");
        assert!(!guessed.says(&["guessed-direction"]).status.success());
    }
}

fn cmake_builds_in_a_folder_that_a_depfile_cannot_name() {
    let function = repository("crates/spvld-c/package/spvld-link-shaders.cmake");
    for generator in ["Ninja", "Unix Makefiles"] {
        for binary in ["R&D/build", "build"] {
            let scratch = Scratch::hello();
            let project = format!(
                "cmake_minimum_required(VERSION 3.21)\nproject(p NONE)\ninclude(\"{}\")
                spvld_link_shaders(library PACK OUTPUT libscale.spvlib INPUTS scale.spvasm)
                spvld_link_shaders(shader OUTPUT out.spv INPUTS main.spvasm DEPENDS library
                  OPTIONS -L \"${{CMAKE_BINARY_DIR}}\" -lscale)\n",
                function.display()
            );
            scratch.write("R&D/CMakeLists.txt", project);
            let configure = format!("cmake -G '{generator}' -S 'R&D' -B '{binary}'");
            scratch
                .sh(&format!(
                    "mv *.spvasm 'R&D'; {configure} -DSPVLD_EXECUTABLE=$(command -v spvld)"
                ))
                .ok();
            let links = |before: &str| {
                let log = scratch.sh(&format!("{before}; cmake --build '{binary}'")).ok().text();
                log.matches("Linking SPIR-V").count()
            };
            let counts = [":", ":", "sleep 0.05; touch 'R&D/scale.spvasm'"].map(links);
            assert_eq!(counts, [2, 0, 2], "{generator} in {binary}");
        }
    }
}

fn cmake_links_again_when_a_searched_library_changes() {
    let scratch = Scratch::new();
    let write = |name, text: &str| scratch.write(&format!("{}/{name}", Project::SOURCE), text);
    write("main.spvasm", &fs::read_to_string(sample("main")).unwrap());
    write("version.c", "#include <spvld.h>\nint main(void) { return !*spvld_version(); }\n");
    write(
        "CMakeLists.txt",
        r#"cmake_minimum_required(VERSION 3.21)
        project(searched C)
        find_package(spvld 999 QUIET)
        if(spvld_FOUND)
          message(FATAL_ERROR "found a version of the future")
        endif()
        find_package(spvld 0.1 REQUIRED)
        add_executable(version version.c)
        target_link_libraries(version spvld::shared)
        spvld_link_shaders(shader OUTPUT deep/out.spv INPUTS main.spvasm
          OPTIONS -L "${CMAKE_SOURCE_DIR}" -lscale DEPENDS version.c)
        "#,
    );
    let pack = |factor: &str| {
        let text = fs::read_to_string(sample("scale")).unwrap().replace("%uint 3", factor);
        let source = write("scale.spvasm", &text);
        let library = source.with_file_name("libscale.spvlib");
        spvld().arg("pack").arg(source).arg("-o").arg(library).run().ok();
    };
    pack("%uint 3");
    let project = Project::configure(&scratch);
    assert_eq!(project.build(), ["deep/out.spv"]);
    Command::new(project.binary.join("version")).run().ok();
    assert_eq!(project.build(), [""; 0]);
    pack("%uint 5");
    assert_eq!(project.build(), ["deep/out.spv"]);
    assert_eq!(run_shader(&project.binary.join("deep/out.spv"), "main", vec![7]), [35]);
    project.edit("version.c", "spvld_version()", "(spvld_version())");
    assert_eq!(project.build(), ["deep/out.spv"]);
}
