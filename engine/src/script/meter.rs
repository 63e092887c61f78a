//! Measures the work, memory and stack of the running script.
//!
//! Rhai's own limits miss work inside closures and growth by index, so the allocator counts instead.

use std::cell::Cell;

use crate::diagnostic::Diagnostic;
use crate::limits;

const BYTES_PER_WORK: u64 = 64;
/// Searching or comparing a block takes time and allocates nothing, so every step pays for the largest.
const SCANNED_BYTES_PER_WORK: usize = 4096;
const SMALL_BLOCK: usize = 16 << 10;
const TRACER_BYTES: u64 = 512 << 20;

#[derive(Clone, Copy, Default)]
struct Memory {
    allocated: u64,
    live: isize,
    largest: usize,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    steps: u64,
    work: u64,
    stack_at_start: usize,
    /// Set while a call is run again to find where it was stopped.
    last_step: Option<u64>,
}

thread_local! {
    static MEMORY: Cell<Memory> = const { Cell::new(Memory { allocated: 0, live: 0, largest: 0 }) };
    static PROGRESS: Cell<Progress> =
        const { Cell::new(Progress { steps: 0, work: 0, stack_at_start: 0, last_step: None }) };
    /// Held by the calls that are waiting for the running one.
    static LIVE_IN_CALLERS: Cell<isize> = const { Cell::new(0) };
}

pub fn start(last_step: Option<u64>) {
    MEMORY.set(Memory { live: LIVE_IN_CALLERS.get(), ..Memory::default() });
    let stack_at_start = stacker::remaining_stack().unwrap_or(0);
    PROGRESS.set(Progress { stack_at_start, last_step, ..Progress::default() });
}

pub fn steps() -> u64 {
    PROGRESS.get().steps
}

pub fn work() -> u64 {
    // Whole mebibytes, so that the interpreter's own small allocations never count.
    PROGRESS.get().work + (MEMORY.get().allocated >> 20 << 20) / BYTES_PER_WORK
}

pub fn charge(work: u64) {
    PROGRESS.set(Progress { work: PROGRESS.get().work + work, ..PROGRESS.get() });
}

/// Runs the engine's own work, nested calls included, without charging the script for it.
pub fn paused<T>(work: impl FnOnce() -> T) -> T {
    let (memory, progress) = (MEMORY.get(), PROGRESS.get());
    let live_in_callers = LIVE_IN_CALLERS.replace(memory.live.max(0));
    let result = work();
    LIVE_IN_CALLERS.set(live_in_callers);
    MEMORY.set(memory);
    PROGRESS.set(progress);
    result
}

/// Counts one step, and says which limit it passes, if any.
pub fn tick() -> Result<(), Diagnostic> {
    let (memory, mut progress) = (MEMORY.get(), PROGRESS.get());
    progress.steps += 1;
    progress.work +=
        if memory.largest > SMALL_BLOCK { (memory.largest / SCANNED_BYTES_PER_WORK) as u64 } else { 1 };
    PROGRESS.set(progress);
    if let Some(last_step) = progress.last_step {
        let is_done = progress.steps >= last_step || memory.allocated > TRACER_BYTES;
        return if is_done { Err(Diagnostic::limit("traced")) } else { Ok(()) };
    }
    if memory.largest > limits::BLOCK_BYTES || memory.live > limits::LIVE_BYTES {
        return Err(too_much_memory());
    }
    if work() > limits::CALL_WORK {
        return Err(Diagnostic::limit("this script runs for too long").hint("does a loop here never end?"));
    }
    if progress.stack_at_start.saturating_sub(stacker::remaining_stack().unwrap_or(0))
        > limits::CALL_STACK_BYTES
    {
        return Err(too_deep());
    }
    Ok(())
}

pub fn too_much_memory() -> Diagnostic {
    Diagnostic::limit("this script uses too much memory")
        .hint("does a text, an array or a map grow without end?")
}

pub fn too_deep() -> Diagnostic {
    Diagnostic::limit("functions call each other too deeply")
        .hint("does this function call itself without end?")
}

#[cfg(feature = "metered-allocator")]
mod allocator {
    use std::alloc::{GlobalAlloc, Layout, System};

    use super::{MEMORY, Memory};

    struct Metered;

    #[global_allocator]
    static ALLOCATOR: Metered = Metered;

    fn count(freed: usize, allocated: usize) {
        let memory = MEMORY.get();
        MEMORY.set(Memory {
            allocated: memory.allocated.wrapping_add(allocated as u64),
            live: memory.live.wrapping_add_unsigned(allocated).wrapping_sub_unsigned(freed),
            largest: memory.largest.max(allocated),
        });
    }

    // SAFETY: every call goes to `System` unchanged, and `count` neither allocates nor unwinds.
    unsafe impl GlobalAlloc for Metered {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            count(0, layout.size());
            unsafe { System.alloc(layout) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            count(layout.size(), 0);
            unsafe { System.dealloc(block, layout) }
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            count(layout.size(), size);
            unsafe { System.realloc(block, layout, size) }
        }
    }
}
