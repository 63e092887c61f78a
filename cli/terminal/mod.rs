//! Playing in a terminal.

mod answer;
mod dialogue;
mod drawing;
mod handover;
mod screen;
mod why;

pub use dialogue::{Dialogue, read_line, resume_command};
pub use handover::clear;
