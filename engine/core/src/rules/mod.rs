//! A game that is ready to play: its definition, its scripts and the options of this run.

pub mod changes;
pub mod constants;
mod fixed;
pub mod memo;
mod ruleset;
mod settings;
mod stock;

pub use fixed::read_only;
pub use settings::Settings;

pub use ruleset::{Entries, Ruleset, Zone};
