//! Tells whether two builds of a Vulkan shader compute the same, by running both on the same
//! generated data.
//!
//! A build is a compute, vertex or fragment shader, or the stages of a graphics pipeline. The data
//! follows from the interfaces, which are read without spvld so that it does not judge itself.

mod interface;
mod partners;
mod scene;
mod values;

use std::collections::BTreeMap;
use std::path::Path;

use spvld_device::{Dispatch, Output};

use self::interface::Interface;
use self::scene::Scene;
use super::drivers::{self, Driver};

/// Only `Same` is evidence, and only for the paths that the data reaches.
#[derive(Debug, PartialEq)]
pub enum Verdict {
    Same,
    Different(String),
    /// The first build cannot be run, shows nothing, or does not agree with itself.
    NoEvidence(String),
}

/// The 32-bit values of specialization constants by `SpecId`, for whichever build has them.
pub type Constants = BTreeMap<u32, u32>;

pub fn compare(first: &[&Path], second: &[&Path], constants: &Constants) -> Verdict {
    let read =
        |modules: &[&Path]| modules.iter().map(|own| Interface::read(own, constants)).collect();
    judge(first, second, constants, &read).unwrap_or_else(Verdict::NoEvidence)
}

/// Here every entry point of the modules is a stage.
pub fn compare_pipelines(first: &[&Path], second: &[&Path], constants: &Constants) -> Verdict {
    let read = |modules: &[&Path]| Interface::read_pipeline(modules, constants);
    judge(first, second, constants, &read).unwrap_or_else(Verdict::NoEvidence)
}

type Read<'a> = &'a dyn Fn(&[&Path]) -> Result<Vec<Interface>, String>;

fn judge(
    first: &[&Path],
    second: &[&Path],
    constants: &Constants,
    read: Read,
) -> Result<Verdict, String> {
    let first = read(first)?;
    let run_first = |scene: &Scene, garbage| run(&scene.dispatches(0), garbage);
    let only_first = |why| Ok(Verdict::Different(format!("only the first build runs: {why}")));
    let scene = match read(second).and_then(|second| Scene::new(&[&first, &second], constants)) {
        Ok(scene) => scene,
        Err(why) => {
            return run_first(&Scene::new(&[&first], constants)?, "0")
                .and_then(|_| only_first(why));
        }
    };
    let expected = run_first(&scene, "0")?;
    let found = match run(&scene.dispatches(1), "0") {
        Ok(found) => found,
        Err(why) => return only_first(why),
    };
    if let Some(difference) = scene.difference(&expected, &found) {
        let again = run_first(&scene, "165")?;
        return match scene.difference(&expected, &again) {
            Some(_) => Err("the first build does not agree with itself".into()),
            None => Ok(Verdict::Different(difference)),
        };
    }
    let is_flat = || "the outputs are untouched, not finite or all one value".to_owned();
    scene.shows(&expected).then_some(Verdict::Same).ok_or_else(is_flat)
}

/// `garbage` fills fresh memory, which exposes a shader that reads what it has not written.
fn run(rounds: &[Dispatch], garbage: &str) -> Result<Vec<Output>, String> {
    drivers::try_run_all(Driver::Lavapipe, rounds, |child| {
        drivers::compile_quickly(child);
        // With one thread, lavapipe ends a race in the same way each time.
        child.env("LP_NUM_THREADS", "0").env("MALLOC_PERTURB_", garbage);
    })
}
