//! Asks for huge pages, since page faults take about a quarter of a large link.

/// Below this, clearing a huge page costs more than the faults that it saves.
const WORTHWHILE_FROM: usize = 1 << 20;
/// The memory that a link allocates for each byte of a module, touched or not.
const GROWTH: usize = 4;

/// Readies the main thread's heap for a link of so many bytes of modules.
pub fn prepare_for(input_bytes: usize) {
    if input_bytes >= WORTHWHILE_FROM {
        reserve_huge_pages(input_bytes.saturating_mul(GROWTH));
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn reserve_huge_pages(bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    // SAFETY: these calls only tune the allocator and advise on a block that is ours. If any fails,
    // as under a cap on memory, the heap goes on with small pages.
    unsafe {
        // Large blocks come from the heap too, and the heap keeps what is freed.
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        let block = std::hint::black_box(libc::malloc(bytes));
        let skipped = block.align_offset(HUGE_PAGE);
        if !block.is_null() && skipped < bytes {
            libc::madvise(block.add(skipped), bytes - skipped, libc::MADV_HUGEPAGE);
        }
        libc::free(block);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn reserve_huge_pages(_: usize) {}
