//! Measures the work, memory and stack of the running script.
//!
//! Rhai's own limits miss work inside closures and growth by index, so the allocator counts instead.

use std::cell::Cell;

use crate::base::allocator::{ALLOCATIONS, Allocations};
use crate::base::diagnostic::Diagnostic;
use crate::base::wording::grouped;
use crate::base::{limits, stack};

const BYTES_PER_WORK: u64 = 64;
/// What the interpreter allocates for itself in a step, with room to spare.
const FREE_BYTES_PER_STEP: u64 = 256;
/// Searching or comparing a block takes time and allocates nothing, so every step pays for the largest.
const SCANNED_BYTES_PER_WORK: usize = 4096;
pub const SMALL_BLOCK: usize = 64 << 10;
const TRACER_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy)]
struct Progress {
    steps: u64,
    work: u64,
    stack_at_start: usize,
    has_outgrown_stack: bool,
    /// Set while a call is run again to find where it was stopped.
    last_step: Option<u64>,
}

const NO_PROGRESS: Progress =
    Progress { steps: 0, work: 0, stack_at_start: 0, has_outgrown_stack: false, last_step: None };

thread_local! {
    static PROGRESS: Cell<Progress> = const { Cell::new(NO_PROGRESS) };
    /// Held by the calls that are waiting for the running one.
    static LIVE_IN_CALLERS: Cell<isize> = const { Cell::new(0) };
}

pub fn start(work: u64, last_step: Option<u64>) {
    ALLOCATIONS.set(Allocations::default());
    let stack_at_start = stacker::remaining_stack().unwrap_or(0);
    PROGRESS.set(Progress { work, stack_at_start, last_step, ..NO_PROGRESS });
}

pub fn steps() -> u64 {
    PROGRESS.get().steps
}

pub fn work() -> u64 {
    let work = PROGRESS.get().work;
    work + copying_work(ALLOCATIONS.get().allocated, work)
}

/// The work that stands for copying `bytes` in a call of so many steps. It is 0 in all but the heaviest
/// calls, which is what lets compiled code, that copies far less, count the same work as the interpreter.
#[inline]
pub fn copying_work(bytes: u64, steps: u64) -> u64 {
    (bytes.saturating_sub(steps * FREE_BYTES_PER_STEP) >> 20 << 20) / BYTES_PER_WORK
}

/// Charges for handing this many values to the engine.
pub fn charge_copy(values: u64) {
    charge_bytes(values * BYTES_PER_WORK);
}

/// Charges as if this much had been copied.
pub fn charge_bytes(bytes: u64) {
    let memory = ALLOCATIONS.get();
    ALLOCATIONS.set(Allocations { allocated: memory.allocated + bytes, ..memory });
}

/// Takes back the step that Rhai counted for a call that the script did not write.
pub fn refund_step() {
    let progress = PROGRESS.get();
    PROGRESS.set(Progress { work: progress.work.saturating_sub(1), ..progress });
}

/// Whether the last call was stopped only so that it can run again on a larger stack.
pub fn has_outgrown_stack() -> bool {
    PROGRESS.get().has_outgrown_stack
}

/// Runs the engine's own work, nested calls included, without charging the script for it.
pub fn paused<T>(work: impl FnOnce() -> T) -> T {
    let (memory, progress, live_in_callers) = (ALLOCATIONS.get(), PROGRESS.get(), LIVE_IN_CALLERS.get());
    LIVE_IN_CALLERS.set(live_in_callers + memory.live.max(0));
    let result = work();
    LIVE_IN_CALLERS.set(live_in_callers);
    ALLOCATIONS.set(memory);
    PROGRESS.set(progress);
    result
}

/// Counts one step, and says which limit it passes, if any.
pub fn tick() -> Result<(), Diagnostic> {
    let (memory, mut progress) = (ALLOCATIONS.get(), PROGRESS.get());
    progress.steps += 1;
    progress.work +=
        if memory.largest > SMALL_BLOCK { (memory.largest / SCANNED_BYTES_PER_WORK) as u64 } else { 1 };
    progress.has_outgrown_stack =
        memory.live > stack::SHALLOW_BYTES && !stack::is_vast(progress.stack_at_start);
    PROGRESS.set(progress);
    if progress.has_outgrown_stack {
        return Err(too_much_memory());
    }
    if let Some(last_step) = progress.last_step {
        let is_done = progress.steps >= last_step || memory.allocated > TRACER_BYTES;
        return if is_done { Err(Diagnostic::limit("traced")) } else { Ok(()) };
    }
    if memory.largest > limits::BLOCK_BYTES
        || memory.live > limits::LIVE_BYTES
        || memory.live + LIVE_IN_CALLERS.get() > limits::NESTED_LIVE_BYTES
    {
        return Err(too_much_memory());
    }
    if work() > limits::CALL_WORK {
        let limit = format!("one call of a hook may do {} units of work", grouped(limits::CALL_WORK));
        return Err(Diagnostic::limit("this script runs for too long")
            .hint("does a loop here never end?")
            .note(limit));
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
        .note(format!(
            "a hook may hold {} MiB, {} MiB in one text or array, and {} MiB with the hooks that set it off",
            limits::LIVE_BYTES >> 20,
            limits::BLOCK_BYTES >> 20,
            limits::NESTED_LIVE_BYTES >> 20
        ))
}

pub fn too_deep() -> Diagnostic {
    Diagnostic::limit("functions call each other too deeply")
        .hint("does this function call itself without end?")
        .note(format!("functions may nest {} deep, and less far through closures", 2 * limits::CALL_DEPTH))
}
