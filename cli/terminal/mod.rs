//! Playing in a terminal.

mod answer;
mod drawing;
mod screen;
mod sitting;

pub use sitting::Sitting;
