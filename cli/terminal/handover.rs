//! Passing one screen from person to person, so that none sees another's cards.

use std::io::{self, IsTerminal, Write};

/// Clears the screen and what has scrolled off it.
const CLEAR: &str = "\x1b[H\x1b[2J\x1b[3J";
/// Pushes everything off a screen that takes no commands.
const BLANK_LINES: usize = 200;

pub fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}

/// Answers that come from a file have no line to spare for "ready", and nobody to hide anything from.
pub fn is_at_a_screen() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

pub fn clear() {
    let text = if is_dumb() { "\n".repeat(BLANK_LINES) } else { CLEAR.to_owned() };
    // Past the usual writer, which under `NO_COLOR` would drop these codes too. The next write reports a failure.
    let _unreported = io::stdout().write_all(text.as_bytes());
}
