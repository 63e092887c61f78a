//! Stack for scripts, taken only when it is needed, so that many threads fit in little address space.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};

/// Enough for a thread never to need more, unless hooks nest deeply.
pub const THREAD_BYTES: usize = 16 << 20;
/// What one call may use: its functions, and copying or freeing a value of up to `SHALLOW_BYTES`.
const CALL_BYTES: usize = 10 << 20;
/// Rhai copies and frees nested arrays recursively. A call that holds less than this cannot have nested many.
pub const SHALLOW_BYTES: isize = 512 << 10;
const VAST_BYTES: usize = 256 << 20;

thread_local! {
    static IS_VAST: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with enough stack for one call of a script.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(CALL_BYTES, THREAD_BYTES, work)
}

/// Runs `work` with enough stack for the deepest value that a script's memory can hold. Threads take turns at it.
pub fn with_vast_room<T>(work: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let has_turn = IS_VAST.replace(true);
    let _turn = (!has_turn).then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner));
    let result = stacker::grow(VAST_BYTES, work);
    IS_VAST.set(has_turn);
    result
}

/// Whether a call that starts with this much stack may hold values of any depth.
pub fn is_vast(remaining: usize) -> bool {
    remaining > VAST_BYTES / 2
}
