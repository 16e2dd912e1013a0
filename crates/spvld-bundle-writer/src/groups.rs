//! Puts similar modules into one block.
//!
//! A block starts with the largest module that is left, and then keeps taking the one of which it
//! already holds the greatest part.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};

use crate::sketch::Sketch;

/// The bytes of a block before zstd. Getting one module unpacks them all, so this trades the size of
/// the file against that time.
const BLOCK_SIZE: usize = 192 << 10;

/// A block has room for at least so many like its first, however large that is.
const FEWEST_MODULES: usize = 4;

/// How many modules a feature speaks for in one block. Without a limit, a feature that all modules
/// have would make the time quadratic.
const MOST_HOLDERS: usize = 256;

/// Each module counts as having so many more features. A tiny one would otherwise look closest to any
/// block.
const UNSEEN_FEATURES: u64 = 64;

/// The numbers of each block's modules.
pub fn group(sketches: &[Sketch]) -> Vec<Vec<usize>> {
    let mut largest_first: Vec<_> = (0..sketches.len()).collect();
    largest_first.sort_by_key(|&module| Reverse(sketches[module].size));
    let mut holders = HashMap::<u64, Vec<u32>>::default();
    for &module in largest_first.iter().rev() {
        for &(feature, _) in &sketches[module].features {
            holders.entry(feature).or_default().push(module as u32);
        }
    }
    holders.retain(|_, modules| modules.len() > 1);

    let mut pool = Pool { sketches, holders, is_placed: vec![false; sketches.len()] };
    let mut seeds = largest_first.into_iter().peekable();
    let (mut blocks, mut block) = (Vec::new(), Block::default());
    loop {
        while seeds.next_if(|&module| pool.is_placed[module]).is_some() {}
        let Some(&seed) = seeds.peek() else { break };
        let module = block.closest(&pool).unwrap_or(seed);
        if !block.add(module, &mut pool) {
            blocks.push(std::mem::take(&mut block).modules);
        }
    }
    blocks.extend(Some(block.modules).filter(|modules| !modules.is_empty()));
    blocks
}

struct Pool<'a> {
    sketches: &'a [Sketch],
    /// The modules that have each feature, with the largest last. Some may have been placed.
    holders: HashMap<u64, Vec<u32>>,
    is_placed: Vec<bool>,
}

impl Pool<'_> {
    /// The largest modules that have `feature` and are still to be placed.
    fn holders(&mut self, feature: u64) -> Vec<u32> {
        let Some(modules) = self.holders.get_mut(&feature) else { return Vec::new() };
        let waiting =
            std::iter::from_fn(|| modules.pop()).filter(|&at| !self.is_placed[at as usize]);
        let found: Vec<_> = waiting.take(MOST_HOLDERS).collect();
        modules.extend(found.iter().rev());
        found
    }
}

#[derive(Default)]
struct Block {
    modules: Vec<usize>,
    size: usize,
    room: usize,
    features: HashSet<u64>,
    /// How many features each waiting module shares with the block.
    shared: HashMap<u32, u32>,
    /// Those modules by the part that is shared. One may also stand here with an older, lower score.
    candidates: BinaryHeap<(u64, Reverse<u32>)>,
}

impl Block {
    fn closest(&mut self, pool: &Pool) -> Option<usize> {
        let best_first = std::iter::from_fn(|| self.candidates.pop());
        best_first
            .map(|(_, Reverse(module))| module as usize)
            .find(|&module| !pool.is_placed[module])
    }

    /// Whether there was room for the module.
    fn add(&mut self, module: usize, pool: &mut Pool) -> bool {
        let sketch = &pool.sketches[module];
        let is_new = |(feature, _): &&(u64, u32)| !self.features.contains(feature);
        let new: Vec<_> = sketch.features.iter().filter(is_new).collect();
        let size = sketch.size + new.iter().map(|&&(_, size)| size as usize).sum::<usize>();
        if self.modules.is_empty() {
            self.room = BLOCK_SIZE.max(FEWEST_MODULES * size);
        } else if self.size + size > self.room {
            return false;
        }
        self.modules.push(module);
        self.size += size;
        pool.is_placed[module] = true;

        let mut changed = Vec::new();
        for &(feature, _) in new {
            self.features.insert(feature);
            changed.extend(pool.holders(feature));
        }
        changed.sort_unstable();
        for mentions in changed.chunk_by(|one, other| one == other) {
            let other = mentions[0];
            let shared = self.shared.entry(other).or_default();
            *shared += mentions.len() as u32;
            let all = pool.sketches[other as usize].features.len() as u64 + UNSEEN_FEATURES;
            self.candidates.push(((u64::from(*shared) << 32) / all, Reverse(other)));
        }
        true
    }
}
