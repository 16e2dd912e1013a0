//! Asks for huge pages, since page faults take about a quarter of a large link.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

/// Below this, clearing a huge page costs more than the faults that it saves.
const WORTHWHILE_FROM: usize = 1 << 20;
/// The memory that a link allocates for each byte of a module, touched or not.
const GROWTH: usize = 6;
/// So many files stand for all, since asking for each size is work that no thread shares.
const MOST_MEASURED: usize = 512;

static HAS_HUGE_PAGES: AtomicBool = AtomicBool::new(false);

pub fn has_huge_pages() -> bool {
    HAS_HUGE_PAGES.load(Ordering::Relaxed)
}

/// Readies the heap for a link of these files, and says whether it is a large one.
pub fn prepare_for<'a>(inputs: impl Iterator<Item = &'a Path>) -> bool {
    // A link reads little of a library. A wrong guess costs only time.
    let modules = inputs.filter(|path| path.extension().is_none_or(|end| end != "spvlib"));
    let modules: Vec<&Path> = modules.collect();
    let step = modules.len() / MOST_MEASURED + 1;
    let sample = modules.iter().step_by(step).filter_map(|path| path.metadata().ok());
    let input_bytes = sample.map(|file| file.len() as usize).sum::<usize>().saturating_mul(step);
    if input_bytes >= WORTHWHILE_FROM {
        reserve_huge_pages(input_bytes.saturating_mul(GROWTH));
    }
    input_bytes >= WORTHWHILE_FROM
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn reserve_huge_pages(bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    // SAFETY: these calls only tune the allocator and advise on a block that is ours. If any fails,
    // as under a cap on memory, the heap goes on with small pages.
    unsafe {
        // All threads and large blocks use the one heap, and it keeps what is freed.
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        let block = std::hint::black_box(libc::malloc(bytes));
        let skipped = block.align_offset(HUGE_PAGE);
        if !block.is_null() && skipped < bytes {
            let status = libc::madvise(block.add(skipped), bytes - skipped, libc::MADV_HUGEPAGE);
            HAS_HUGE_PAGES.store(status == 0, Ordering::Relaxed);
        }
        libc::free(block);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn reserve_huge_pages(_: usize) {}
