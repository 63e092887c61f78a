//! Counts each thread's memory, which is how a script's is limited.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

/// What a thread has allocated since this was last set.
#[derive(Clone, Copy, Default)]
pub struct Allocations {
    pub allocated: u64,
    pub live: isize,
    pub largest: usize,
}

thread_local! {
    pub static ALLOCATIONS: Cell<Allocations> = const { Cell::new(Allocations { allocated: 0, live: 0, largest: 0 }) };
}

/// Wraps an allocator so that the limits on a script's memory hold.
///
/// The default feature `metered-allocator` installs one around the system's. A program with an allocator of its own
/// switches that feature off, and installs its own inside this:
///
/// ```ignore
/// #[global_allocator]
/// static ALLOCATOR: MeteredAllocator<MiMalloc> = MeteredAllocator::new(MiMalloc);
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct MeteredAllocator<A>(A);

impl<A> MeteredAllocator<A> {
    /// Passes every call on to `inner`.
    pub const fn new(inner: A) -> Self {
        Self(inner)
    }
}

#[inline]
fn count(freed: usize, allocated: usize) {
    let so_far = ALLOCATIONS.get();
    ALLOCATIONS.set(Allocations {
        allocated: so_far.allocated.wrapping_add(allocated as u64),
        live: so_far.live.wrapping_add_unsigned(allocated).wrapping_sub_unsigned(freed),
        largest: so_far.largest.max(allocated),
    });
}

// SAFETY: every call goes to the inner allocator unchanged, and `count` neither allocates nor unwinds.
unsafe impl<A: GlobalAlloc> GlobalAlloc for MeteredAllocator<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { self.0.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { self.0.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        unsafe { self.0.realloc(block, layout, size) }
    }
}
