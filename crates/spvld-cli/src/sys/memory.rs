//! Asks for huge pages, since page faults take about a quarter of a large link.
//! With `mimalloc` in its place, linking all of libclc took 30% more CPU time.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

/// From so many bytes of modules on, threads save more than they cost.
const LARGE_FROM: usize = 1 << 20;
/// Below this, clearing a huge page costs more than the faults that it saves.
const WORTHWHILE_FROM: usize = 1 << 20;
/// The memory that a link allocates for each byte of a module, touched or not.
const GROWTH: usize = 6;
/// The optimiser takes as much more as a link of so many times the input.
const FOR_OPTIMISING: usize = 15;
/// The system may refuse a far larger heap, touched or not.
const MOST_FOR_OPTIMISING: usize = 64 << 20;
/// What decoding all of it touches.
const TOUCHED: usize = 3;
/// A wrong guess wastes at most so many huge pages.
const MOST_CLEARED: usize = 6;
/// So many files stand for all, since asking for each size is work that no thread shares.
const MOST_MEASURED: usize = 512;
const HUGE_PAGE: usize = 2 << 20;

static HAS_HUGE_PAGES: AtomicBool = AtomicBool::new(false);

pub fn has_huge_pages() -> bool {
    HAS_HUGE_PAGES.load(Ordering::Relaxed)
}

/// The heap, as it is readied for one link.
pub struct Heap {
    input_bytes: usize,
    /// The addresses that have huge pages.
    huge: Range<usize>,
}

impl Heap {
    pub fn for_link_of<'a>(inputs: impl Iterator<Item = &'a Path>, optimises: bool) -> Self {
        // A link reads little of a library. A wrong guess costs only time.
        let modules = inputs.filter(|path| path.extension().is_none_or(|end| end != "spvlib"));
        let modules: Vec<&Path> = modules.collect();
        let step = modules.len() / MOST_MEASURED + 1;
        let sample = modules.iter().step_by(step).filter_map(|path| path.metadata().ok());
        let input_bytes =
            sample.map(|file| file.len() as usize).sum::<usize>().saturating_mul(step);
        let mut heap = Self { input_bytes, huge: 0..0 };
        let more = input_bytes.saturating_mul(FOR_OPTIMISING).min(MOST_FOR_OPTIMISING);
        let weight = input_bytes.saturating_add(if optimises { more } else { 0 });
        if weight >= WORTHWHILE_FROM {
            heap.huge = reserve_huge_pages(weight.saturating_mul(GROWTH)).unwrap_or_default();
            HAS_HUGE_PAGES.store(!heap.huge.is_empty(), Ordering::Relaxed);
        }
        heap
    }

    pub fn is_for_large_link(&self) -> bool {
        self.input_bytes >= LARGE_FROM
    }

    pub fn input_bytes(&self) -> usize {
        self.input_bytes
    }

    /// Each step has the system clear a page that a link of much code will soon need, so that the
    /// link does not wait for that. `are_read` says that the inputs take the first pages.
    pub fn clearing(&self, are_read: bool) -> impl Iterator<Item = ()> + use<> {
        let first = if are_read { self.input_bytes / HUGE_PAGE } else { 0 } + 1;
        let count = (self.input_bytes.saturating_mul(TOUCHED) / HUGE_PAGE).min(MOST_CLEARED);
        self.huge.clone().step_by(HUGE_PAGE).skip(first).take(count).map_while(populate)
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn reserve_huge_pages(bytes: usize) -> Option<Range<usize>> {
    // SAFETY: these calls only tune the allocator and advise on a block that is ours. If any fails,
    // as under a cap on memory, the heap goes on with small pages.
    unsafe {
        // All threads and large blocks use the one heap, and it keeps what is freed.
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        let block = std::hint::black_box(libc::malloc(bytes));
        let skipped = block.align_offset(HUGE_PAGE);
        if block.is_null()
            || skipped >= bytes
            || libc::madvise(block.add(skipped), bytes - skipped, libc::MADV_HUGEPAGE) != 0
        {
            libc::free(block);
            return None;
        }
        let huge = block.addr() + skipped..block.addr() + bytes;
        // The part before the first huge page stays allocated, and so out of use.
        std::hint::black_box(libc::realloc(block, skipped.max(1)));
        Some(huge)
    }
}

/// Has the system back the page at `address`. Older kernels refuse.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn populate(address: usize) -> Option<()> {
    let page = std::ptr::without_provenance_mut(address);
    // SAFETY: this advice changes no content, and fails on an address that is not mapped.
    unsafe { libc::madvise(page, 1, libc::MADV_POPULATE_WRITE) == 0 }.then_some(())
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn reserve_huge_pages(_: usize) -> Option<Range<usize>> {
    None
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn populate(_: usize) -> Option<()> {
    None
}
