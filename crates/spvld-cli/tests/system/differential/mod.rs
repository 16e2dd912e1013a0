//! A random program, cut into random modules and linked in random order, is valid and computes on
//! a driver what the uncut program does: linked directly, through partial links and through a
//! library.

mod modules;
mod program;

use std::collections::HashSet;

use fastrand::Rng;
use spvld::{Input, Options, Pack};
use spvld_device::{Api, Buffer, Dispatch};

use self::program::{INVOCATIONS, Program};
use crate::support::{Scratch, Test, Tool, drivers, spirv};

struct Platform {
    api: Api,
    driver: Tool,
    /// Modules are built for any of these, and the output is validated for the last.
    targets: &'static [&'static str],
    seeds: u64,
}

static PLATFORMS: [Platform; 2] = [
    Platform {
        api: Api::Vulkan,
        driver: Tool::Lavapipe,
        targets: &["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"],
        seeds: 12,
    },
    // PoCL takes far longer to compile.
    Platform {
        api: Api::OpenCl,
        driver: Tool::Pocl,
        targets: &["spv1.0", "spv1.2", "spv1.4"],
        seeds: 4,
    },
];

pub fn tests() -> Vec<Test> {
    let tests = |platform: &'static Platform| {
        (0..platform.seeds).map(move |seed| {
            let name = format!("differential::{}::seed{seed}", platform.api).to_lowercase();
            Test::new(name, &[Tool::SpirvTools, platform.driver], move || check(platform, seed))
        })
    };
    PLATFORMS.iter().flat_map(tests).collect()
}

fn check(platform: &Platform, seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let program = Program::new(platform.api == Api::Vulkan, rng);
    let uncut = modules::cut(&program, 1, platform.targets, rng);
    let modules = modules::cut(&program, rng.usize(3..7), platform.targets, rng);
    let ways = [
        ("uncut", uncut),
        ("direct", modules.clone()),
        ("partial links", link_in_part(modules.clone(), rng)),
        ("library", pack_all_but_first(modules, rng)),
    ];
    let mut checked = HashSet::new();
    for (way, mut inputs) in ways {
        rng.shuffle(&mut inputs);
        let linked = spvld::link(&inputs, &Options::default());
        let linked = linked.unwrap_or_else(|error| panic!("{way}: {error}"));
        if checked.insert(linked.to_words()) {
            let scratch = Scratch::new();
            let file = scratch.write(&format!("{way}.spv"), linked.to_bytes());
            spirv::validate(&file, platform.targets.last().unwrap());
            assert_eq!(run(platform.api, linked.to_words()), program.results(), "{way}");
        }
    }
}

/// Joins random pairs, which may themselves be joined pairs, until two modules are left.
fn link_in_part(mut modules: Vec<Input>, rng: &mut Rng) -> Vec<Input> {
    let mut options = Options::default();
    options.create_library = true;
    options.allow_partial_linkage = true;
    while modules.len() > 2 {
        rng.shuffle(&mut modules);
        let pair = modules.split_off(modules.len() - 2);
        modules.push(
            Input::new("part.spv", spvld::link(&pair, &options).unwrap().to_bytes()).unwrap(),
        );
    }
    modules
}

fn pack_all_but_first(mut modules: Vec<Input>, rng: &mut Rng) -> Vec<Input> {
    let (mut pack, mut members) = (Pack::new(), modules.split_off(1));
    rng.shuffle(&mut members);
    members.iter().for_each(|member| pack.add(member).unwrap());
    modules.push(Input::new("all.spvlib", pack.finish().unwrap()).unwrap());
    modules
}

fn run(api: Api, module: Vec<u32>) -> Vec<u32> {
    let (dispatch, zeros) = (Dispatch::new(module, "run"), vec![0; INVOCATIONS as usize]);
    let buffer =
        if api == Api::Vulkan { Buffer::storage(0, 0, zeros) } else { Buffer::argument(zeros) };
    drivers::run(api, &dispatch.buffer(buffer)).buffers.remove(0)
}
