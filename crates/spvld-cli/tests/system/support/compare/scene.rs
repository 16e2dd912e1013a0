//! The data that all builds of a shader share, and the judging of what they make of it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use fastrand::Rng;
use spvld_device::{
    Attribute, Buffer, Channel, Colour, Dispatch, Drawing, Format, Handle, Image, Output, Shader,
    Shape, Slot, Source,
};

use super::Constants;
use super::interface::{Interface, Locations, Resource, SIDE, Stage, combine};
use super::partners::{self, VERTICES};
use super::values::{self, Leaf, ROUNDS, Scalar};

/// A rounding can flip a branch, so one written value in this many may differ.
const FLIPS_ONE_IN: usize = 100;

pub struct Scene {
    /// Each is a compute shader, or the stages of a graphics pipeline.
    builds: Vec<Vec<Interface>>,
    constants: Constants,
    rounds: Vec<Round>,
    /// Whether the depth comes from the shader, and not from the stage that was added.
    depth_shows: bool,
}

#[derive(Default)]
struct Round {
    buffers: Vec<Buffer>,
    handles: Vec<(Slot, Handle)>,
    push_constants: Vec<u32>,
    /// Without its shaders.
    drawing: Option<Drawing>,
    watched: Vec<Watched>,
}

/// Something that a shader can write.
struct Watched {
    name: String,
    place: Place,
    leaves: Vec<Leaf>,
    before: Vec<u32>,
}

/// An index into one of the lists of an [`Output`].
#[derive(Clone, Copy)]
enum Place {
    Buffer(usize),
    StorageImage(usize),
    Colour(usize),
    Depth(usize),
}

impl Scene {
    pub fn new(builds: &[&[Interface]], constants: &Constants) -> Result<Self, String> {
        let stages = |build: &[Interface]| Vec::from_iter(build.iter().map(|shader| shader.stage));
        if builds.iter().any(|build| stages(build) != stages(builds[0])) {
            return Err("the builds have different stages".into());
        }
        let first = &builds[0][0];
        let depth_shows = first.stage < Stage::Fragment || first.writes_depth;
        let mut builds: Vec<_> = builds.iter().map(|build| build.to_vec()).collect();
        match stages(&builds[0])[..] {
            [Stage::Fragment] => {
                let feeder = partners::feeder(&union(&builds, |build| &build[0].inputs));
                builds.iter_mut().for_each(|build| build.insert(0, feeder.clone()));
            }
            [Stage::Vertex] => {
                let viewer = partners::viewer(&first.outputs);
                builds.iter_mut().for_each(|build| build.push(viewer.clone()));
            }
            [Stage::Compute] | [Stage::Vertex | Stage::Task | Stage::Mesh, .., Stage::Fragment] => {
            }
            ref other => panic!("{other:?} is not a pipeline"),
        }
        let resources = resources(&builds)?;
        let rounds =
            (0..ROUNDS.len()).map(|number| Round::new(number, &builds, &resources)).collect();
        Ok(Scene { builds, constants: constants.clone(), rounds, depth_shows })
    }

    /// One for each round.
    pub fn dispatches(&self, build: usize) -> Vec<Dispatch> {
        let shaders = &self.builds[build];
        let dispatch = |round: &Round| {
            let mut dispatch = Dispatch::new(shaders[0].words.clone(), &shaders[0].entry)
                .groups([2, 2, 1])
                .push_constants(round.push_constants.clone());
            dispatch = round.buffers.iter().cloned().fold(dispatch, Dispatch::buffer);
            for (slot, handle) in &round.handles {
                dispatch = dispatch.handle(*slot, handle.clone());
            }
            for (&id, &value) in &self.constants {
                dispatch = dispatch.spec_constant(id, value);
            }
            let Some(mut drawing) = round.drawing.clone() else { return dispatch };
            let [first, middle @ .., Interface { words, entry, outputs, .. }] = &shaders[..] else {
                unreachable!("a draw has two stages")
            };
            drawing.source = match first.stage {
                Stage::Task => Source::Tasks,
                Stage::Mesh => Source::Meshes,
                _ => middle.iter().find_map(|shader| shader.takes).unwrap_or_default(),
            };
            drawing.middle = middle.iter().map(middle_shader).collect();
            (drawing.fragment_module, drawing.fragment_entry) = (words.clone(), entry.clone());
            for (at, location) in outputs {
                let colour = &mut drawing.colours[*at as usize];
                (colour.written, colour.is_dual_source) = (location.mask, location.is_dual_source);
            }
            dispatch.draw(drawing)
        };
        self.rounds.iter().map(dispatch).collect()
    }

    pub fn difference(&self, first: &[Output], second: &[Output]) -> Option<String> {
        self.rounds.iter().enumerate().find_map(|(number, round)| {
            let differ = |watched: &Watched| watched.difference(&first[number], &second[number]);
            round.watched.iter().find_map(differ).map(|what| format!("in round {number}, {what}"))
        })
    }

    /// Whether any output was given two different finite values, in one round or in two.
    pub fn shows(&self, outputs: &[Output]) -> bool {
        (0..self.rounds[0].watched.len()).any(|index| {
            let rounds = self.rounds.iter().map(|round| &round.watched[index]).zip(outputs);
            let mut written = rounds
                .filter(|(watched, _)| {
                    self.depth_shows || !matches!(watched.place, Place::Depth(_))
                })
                .flat_map(|(watched, output)| watched.written(output));
            let Some((scalar, first)) = written.next() else { return false };
            written.any(|(other, bits)| other == scalar && !scalar.agree(first, bits))
        })
    }
}

fn middle_shader(shader: &Interface) -> Shader {
    let stage = match shader.stage {
        Stage::TessellationControl => spvld_device::Stage::TessellationControl,
        Stage::TessellationEvaluation => spvld_device::Stage::TessellationEvaluation,
        Stage::Geometry => spvld_device::Stage::Geometry,
        _ => spvld_device::Stage::Mesh,
    };
    Shader { stage, module: shader.words.clone(), entry: shader.entry.clone() }
}

/// Where the builds disagree, the first decides.
fn union(builds: &[Vec<Interface>], of: impl Fn(&[Interface]) -> &Locations) -> Locations {
    builds.iter().rev().flat_map(|build| of(build).clone()).collect()
}

fn resources(builds: &[Vec<Interface>]) -> Result<BTreeMap<Slot, Resource>, String> {
    use Handle::{Combined, Sampled, Sampler};
    let mut all = BTreeMap::new();
    for (slot, new) in builds.iter().flatten().flat_map(|shader| shader.resources.clone()) {
        let old = match all.entry(slot) {
            Entry::Vacant(entry) => {
                entry.insert(new);
                continue;
            }
            Entry::Occupied(entry) => entry.into_mut(),
        };
        let clash = || Err(format!("set {}, binding {} has two types", slot.set, slot.binding));
        match (old, new) {
            (
                Resource::Buffer { is_storage, leaves },
                Resource::Buffer { is_storage: too, leaves: more },
            ) if *is_storage == too => {
                let end = leaves.iter().map(Leaf::end).max().unwrap_or(0);
                leaves.extend(more.into_iter().filter(|leaf| leaf.offset >= end));
            }
            // HLSL gives a texture and its sampler one binding.
            (Resource::Handle(old), Resource::Handle(new)) => match (old.clone(), new) {
                (Sampled(image), Sampler(sampler) | Combined(_, sampler))
                | (Sampler(sampler), Sampled(image) | Combined(image, _)) => {
                    *old = combine(image, sampler)
                }
                (Combined(..), Sampled(_) | Sampler(_)) => {}
                (old, new) if std::mem::discriminant(&old) == std::mem::discriminant(&new) => {}
                _ => return clash(),
            },
            _ => return clash(),
        }
    }
    Ok(all)
}

impl Round {
    fn new(number: usize, builds: &[Vec<Interface>], resources: &BTreeMap<Slot, Resource>) -> Self {
        let (mut round, rng) = (Round::default(), &mut Rng::with_seed(number as u64));
        for (&slot, resource) in resources {
            round.add(slot, resource, |leaves| values::fill(leaves, number, rng));
        }
        let pushed = builds.iter().flatten().flat_map(|shader| shader.push_constants.clone());
        round.push_constants = values::fill(&pushed.collect::<Vec<_>>(), number, rng);
        if builds[0].len() > 1 {
            let outputs = union(builds, |build| &build[build.len() - 1].outputs);
            let locations = 0..outputs.last_key_value().map_or(0, |(last, _)| last + 1);
            let channel = |at| outputs.get(&at).map_or(Channel::F32, |location| location.channel);
            let colour = |at| {
                let (name, place) = (format!("attachment {at}"), Place::Colour(at as usize));
                let image =
                    round.attachment(name, place, Format { channel: channel(at), channels: 4 });
                Colour { image, written: 0, is_dual_source: false }
            };
            let colours: Vec<_> = locations.map(colour).collect();
            let depth = Format { channel: Channel::Depth, channels: 1 };
            round.drawing = Some(Drawing {
                source: Source::default(),
                middle: Vec::new(),
                fragment_module: Vec::new(),
                fragment_entry: String::new(),
                vertices: VERTICES,
                instances: 1 + number as u32 % 3,
                attributes: attributes(&union(builds, |build| &build[0].inputs), number, rng),
                depth: round.attachment("the depth".into(), Place::Depth(colours.len()), depth),
                colours,
            });
        }
        round
    }

    fn add(&mut self, slot: Slot, resource: &Resource, mut fill: impl FnMut(&[Leaf]) -> Vec<u32>) {
        let Slot { set, binding, element } = slot;
        let name = format!("set {set}, binding {binding}");
        match resource.clone() {
            Resource::Buffer { is_storage, leaves } => {
                let mut before = fill(&leaves);
                // A driver may load the last member as a whole vector of four.
                before.resize(before.len().next_multiple_of(4), 0);
                let buffer = if is_storage { Buffer::storage } else { Buffer::uniform };
                let place = Place::Buffer(self.buffers.len());
                self.buffers.push(buffer(set, binding, before.clone()).element(element));
                self.watched.extend(is_storage.then_some(Watched { name, place, leaves, before }));
            }
            Resource::Handle(mut handle) => {
                let is_storage = |handle: &Handle| matches!(handle, Handle::Storage(_));
                let earlier = self.handles.iter().filter(|(_, handle)| is_storage(handle)).count();
                let place = is_storage(&handle).then_some(Place::StorageImage(earlier));
                if let Handle::Sampled(image)
                | Handle::Combined(image, _)
                | Handle::Storage(image)
                | Handle::InputAttachment(image, _) = &mut handle
                {
                    let leaves = values::texels(image);
                    image.words = fill(&leaves);
                    let before = image.words.clone();
                    self.watched.extend(place.map(|place| Watched { name, place, leaves, before }));
                }
                self.handles.push((slot, handle));
            }
        }
    }

    /// It is filled with a mark that tells the pixels which were not drawn.
    fn attachment(&mut self, name: String, place: Place, format: Format) -> Image {
        let mark = 0.4321_f32.to_bits();
        let words = vec![mark; (SIDE * SIDE * format.channels) as usize];
        let image = Image { shape: Shape::Dim2D, format, side: SIDE, layers: 1, levels: 1, words };
        let (leaves, before) = (values::texels(&image), image.words.clone());
        self.watched.push(Watched { name, place, leaves, before });
        image
    }
}

/// Floats have both signs in odd rounds, and always in x and y of location 0, the usual position.
fn attributes(inputs: &Locations, round: usize, rng: &mut Rng) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    for (&location, input) in inputs {
        let scalar = Scalar::from(input.channel);
        let mut component = |axis| {
            let is_signed =
                input.channel == Channel::F32 && (round % 2 == 1 || location == 0 && axis < 2);
            let bits = if is_signed {
                scalar.encode(2.0 * rng.f64() - 1.0)
            } else {
                scalar.make_up(round, rng)
            };
            bits as u32
        };
        let values = (0..VERTICES).map(|_| std::array::from_fn(&mut component)).collect();
        attributes.push(Attribute { location, channel: input.channel, values });
    }
    attributes
}

impl Watched {
    fn after<'a>(&self, output: &'a Output) -> &'a [u32] {
        match self.place {
            Place::Buffer(index) => &output.buffers[index],
            Place::StorageImage(index) => &output.storage_images[index],
            Place::Colour(index) | Place::Depth(index) => &output.attachments[index],
        }
    }

    /// The finite values that changed.
    fn written(&self, output: &Output) -> impl Iterator<Item = (Scalar, u64)> {
        self.leaves.iter().filter_map(|leaf| {
            let bits = leaf.read(self.after(output));
            let is_new = bits != leaf.read(&self.before) && leaf.scalar.decode(bits).is_finite();
            is_new.then_some((leaf.scalar, bits))
        })
    }

    /// Only written values count, so that an untouched background hides nothing.
    fn difference(&self, first: &Output, second: &Output) -> Option<String> {
        let (first, second) = (self.after(first), self.after(second));
        if first == second {
            return None;
        }
        let is_written = |leaf: &&Leaf| {
            [first, second].iter().any(|words| leaf.read(words) != leaf.read(&self.before))
        };
        let written: Vec<_> = self.leaves.iter().filter(is_written).collect();
        let wrong: Vec<_> = written
            .iter()
            .filter(|leaf| !leaf.scalar.agree(leaf.read(first), leaf.read(second)))
            .collect();
        let leaf = wrong.first().filter(|_| wrong.len() * FLIPS_ONE_IN > written.len())?;
        let [x, y] = [first, second].map(|words| leaf.scalar.decode(leaf.read(words)));
        let (name, offset, wrong, written) = (&self.name, leaf.offset, wrong.len(), written.len());
        Some(format!(
            "{wrong} of {written} values differ in {name}, such as {x} and {y} at byte {offset}"
        ))
    }
}
