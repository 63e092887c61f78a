//! What Ctrl-C does. Where no handler can be set, it just ends the program.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use signal_hook::consts::SIGINT;
use signal_hook::flag;

const EXIT_STATUS: i32 = 130;
const POLL: Duration = Duration::from_millis(50);

/// The first Ctrl-C sets `is_pressed`, and a second ends the program.
///
/// This needs no thread, and each of those takes 64 MiB of address space for its heap.
pub fn note_in(is_pressed: &Arc<AtomicBool>) {
    let _optional = flag::register_conditional_shutdown(SIGINT, EXIT_STATUS, is_pressed.clone())
        .and_then(|_| flag::register(SIGINT, is_pressed.clone()));
}

/// Ctrl-C runs `last_words`, and then ends the program.
pub fn exit_after(last_words: impl FnOnce() + Send + 'static) {
    let is_pressed = Arc::<AtomicBool>::default();
    let watched = is_pressed.clone();
    // It polls, since `signal-hook` can wait for a signal only on Unix.
    let watch = move || {
        while !watched.load(Relaxed) {
            std::thread::sleep(POLL);
        }
        last_words();
        std::process::exit(EXIT_STATUS);
    };
    if std::thread::Builder::new().spawn(watch).is_ok() {
        note_in(&is_pressed);
    }
}
