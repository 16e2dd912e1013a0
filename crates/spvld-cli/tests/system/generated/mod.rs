//! Random GLSL programs compute the same however they are built.
//!
//! A few seeds always run. `SPVLD_SECONDS=1800` tries one seed after another for that long instead,
//! from `SPVLD_FIRST_SEED` or else from a random one. A failure's files stay in `target/tmp`.

mod constants;
mod expressions;
mod program;
mod statements;
mod types;
mod writer;

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

use fastrand::Rng;
use spvld_device::{Buffer, Dispatch};

use self::constants::{CONSTANTS, Values};
use self::program::{GROUP_SIZE, INPUT_WORDS, INVOCATIONS, Program, RESULT_WORDS};
use self::types::UINT;
use crate::support::drivers::{self, Driver};
use crate::support::{Run, Test, Tool, linker, spirv, tools};

const QUICK_SEEDS: u64 = 10;
const ATTEMPTS: u32 = 8;

pub fn tests() -> Vec<Test> {
    let needs = [Tool::Glslang, Tool::SpirvTools, Tool::Lavapipe];
    let number = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let first = number("SPVLD_FIRST_SEED");
    if let Some(seconds) = number("SPVLD_SECONDS") {
        let first = first.unwrap_or_else(|| fastrand::u64(..1 << 40));
        return vec![Test::new("generated::search", &needs, move || search(first, seconds))];
    }
    let test = |seed| Test::new(format!("generated::seed{seed}"), &needs, move || check(seed));
    (first.unwrap_or(0)..).take(QUICK_SEEDS as usize).map(test).collect()
}

fn search(first: u64, seconds: u64) {
    let (end, mut seed) = (Instant::now() + Duration::from_secs(seconds), first);
    eprintln!("starting at seed {first}");
    while seed == first || Instant::now() < end {
        check(seed);
        seed += 1;
    }
    eprintln!("seeds {first} to {} passed", seed - 1);
}

fn check(seed: u64) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("generated-{seed}"));
    fs::create_dir_all(&folder).unwrap();
    let rng = &mut Rng::with_seed(seed);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        // glslang itself writes an invalid module for a few programs, such as a library's loop that
        // has `&&` in a step which is never reached.
        let trial = (0..ATTEMPTS).map(|_| Trial::new(&folder, rng)).find(Trial::compile);
        trial.expect("glslang compiles most programs to valid modules").check(rng);
    }));
    if let Err(failure) = outcome {
        eprintln!("seed {seed} failed; its files are in {}", folder.display());
        panic::resume_unwind(failure);
    }
    fs::remove_dir_all(folder).unwrap();
}

/// lavapipe applies the scalar condition of such a specialization constant to the first lane only.
fn selects_a_constant_vector(module: &Path) -> bool {
    let is_one = |line: &str| line.contains("OpSpecConstantOp %v") && line.contains(" Select ");
    tools::khronos("spirv-dis").arg(module).run().ok().text().lines().any(is_one)
}

/// One program, with the way to compile it and its input.
struct Trial<'a> {
    folder: &'a Path,
    program: Program,
    env: &'static str,
    debug_flag: Option<&'static str>,
    inputs: Vec<u32>,
}

impl<'a> Trial<'a> {
    fn new(folder: &'a Path, rng: &mut Rng) -> Self {
        Trial {
            folder,
            program: Program::new(rng),
            env: rng.choice(["vulkan1.0", "vulkan1.2", "vulkan1.3"]).unwrap(),
            debug_flag: rng.choice([None, None, Some("-g"), Some("-gVS")]).unwrap(),
            inputs: (0..INPUT_WORDS).map(|_| constants::random_bits(UINT, rng)).collect(),
        }
    }

    /// Every link is validated. The driver takes most of the time, so beside the plain link and `-O`
    /// it runs only some of the other builds.
    fn check(&self, rng: &mut Rng) {
        let mut pieces = "caller.spv library.spv".to_owned();
        pieces.extend(self.program.imports.iter().map(|name| format!(" --import {name}")));
        let (plain, values) = (self.link("plain", &pieces), constants::random_values(rng));
        let want = self.run(&plain, &values);
        assert!(want.iter().any(|&word| word != 0), "the program shows nothing");
        let agrees = |module: &Path, given: &Values, want: &[u32]| {
            let got = self.run(module, given);
            if got != want && self.peer_gives(module, given, &got) {
                return eprintln!("{module:?}: the driver miscomputes spirv-opt's module alike");
            }
            if let Some(at) = got.iter().zip(want).position(|(got, want)| got != want) {
                let (got, want) = (got[at], want[at]);
                panic!(
                    "{module:?}, given the constants {given:?}, has {got} at word {at}; plain.spv has {want}"
                );
            }
        };
        agrees(&self.link("optimised", &format!("{pieces} -O")), &values, &want);

        // The driver is given other values for the constants that the link has fixed, and must
        // find nothing to apply them to.
        let others = constants::random_values(rng);
        let (mut given, mut frozen) = (values, self.program.defaults);
        for (id, (name, ty)) in CONSTANTS.into_iter().enumerate() {
            if rng.bool() {
                let key = if rng.bool() { name.to_owned() } else { id.to_string() };
                pieces += &format!(" --spec {key}={}", constants::text(ty, values[id]));
                (given[id], frozen[id]) = (others[id], values[id]);
            }
        }
        let mut builds = [
            (self.folder.join("one-piece.spv"), values),
            (self.link("one-piece-optimised", "one-piece.spv -O"), values),
            (self.link("specialised", &pieces), given),
            (self.link("specialised-optimised", &format!("{pieces} -O")), given),
        ];
        rng.shuffle(&mut builds);
        builds[..2].iter().for_each(|(module, given)| agrees(module, given, &want));
        let all_fixed = self.link("frozen-optimised", &format!("{pieces} --freeze-specs -O"));
        if rng.bool() {
            agrees(&all_fixed, &others, &self.run(&plain, &frozen));
        }
    }

    /// Tells whether all three modules are valid, and fit for the driver to judge.
    fn compile(&self) -> bool {
        let Program { library, caller, one_piece, .. } = &self.program;
        let units = [
            ("library", library, Some("--no-link")),
            ("caller", caller, None),
            ("one-piece", one_piece, None),
        ];
        units.into_iter().all(|(name, source, flag)| {
            let (input, output) = (format!("{name}.comp"), format!("{name}.spv"));
            fs::write(self.folder.join(&input), source).unwrap();
            let mut glslang = tools::khronos("glslang");
            glslang.current_dir(self.folder).args(["-V", "--target-env", self.env]);
            glslang.args(flag).args(self.debug_flag).args([&input, "-o", &output]).run().ok();
            // Vulkan has no libraries.
            let module = self.folder.join(output);
            spirv::is_valid(&module, flag.map_or(self.env, |_| "spv1.6"))
                && !selects_a_constant_vector(&module)
        })
    }

    /// Leaves the arguments in `NAME.args`, so that `spvld @NAME.args` repeats the link.
    fn link(&self, name: &str, arguments: &str) -> PathBuf {
        let output = format!("{name}.spv");
        let arguments = format!("{arguments} --fatal-warnings -o {output}");
        fs::write(self.folder.join(format!("{name}.args")), &arguments).unwrap();
        let said =
            linker().current_dir(self.folder).args(arguments.split(' ')).arg("-v").run().ok();
        assert!(!said.stderr.contains("not fully optimised"), "{}", said.stderr);
        spirv::validate(&self.folder.join(&output), self.env);
        self.folder.join(output)
    }

    /// Whether `spirv-opt -O` in place of our optimiser gives the `same` words, and a link without
    /// either does not. Then the fault is the driver's, as with lavapipe for a rare program.
    fn peer_gives(&self, module: &Path, values: &Values, same: &[u32]) -> bool {
        let Ok(arguments) = fs::read_to_string(module.with_extension("args")) else { return false };
        let (arguments, _) = arguments.split_once(" --fatal-warnings").unwrap();
        let plain = self.link("unoptimised", &format!("{arguments} -O0"));
        let theirs = self.folder.join("spirv-opt.spv");
        tools::khronos("spirv-opt").arg("-O").arg(&plain).arg("-o").arg(&theirs).run().ok();
        self.run(&theirs, values) == same && self.run(&plain, values) != same
    }

    fn run(&self, module: &Path, values: &Values) -> Vec<u32> {
        let results = vec![0; (INVOCATIONS * (1 + RESULT_WORDS)) as usize];
        let dispatch = Dispatch::new(spirv::words(module), "main")
            .groups([INVOCATIONS / GROUP_SIZE, 1, 1])
            .buffer(Buffer::storage(0, 0, results))
            .buffer(Buffer::storage(0, 1, self.inputs.clone()));
        let dispatch = (0..)
            .zip(values)
            .fold(dispatch, |dispatch, (id, &bits)| dispatch.spec_constant(id, bits));
        let output = drivers::try_run_with(Driver::Lavapipe, &dispatch, drivers::compile_quickly);
        output.unwrap_or_else(|error| panic!("{module:?} did not run: {error}")).buffers.remove(0)
    }
}
