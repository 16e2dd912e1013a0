//! What Rust needs where it has no standard library, taken from C's.

use core::alloc::{GlobalAlloc, Layout};
use core::ptr;

unsafe extern "C" {
    fn malloc(size: usize) -> *mut u8;
    fn free(memory: *mut u8);
    safe fn abort() -> !;
}

struct Malloc;

// SAFETY: `malloc` aligns for any of C's types, and nothing more is granted.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() > align_of::<u64>() {
            return ptr::null_mut();
        }
        // SAFETY: `malloc` takes any size. Some align a small block only as far as its size needs.
        unsafe { malloc(layout.size().max(layout.align())) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, _: Layout) {
        // SAFETY: The memory came from `alloc`.
        unsafe { free(memory) }
    }
}

#[global_allocator]
static ALLOCATOR: Malloc = Malloc;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}
