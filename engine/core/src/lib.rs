//! Cardwright's core: it loads a game from its packs, runs the scripts, and says what each seat may see.
//!
//! It knows nothing of bots or reports. A program that only plays games should use `cardwright-engine`, whose
//! interface is stable. This crate's may change in any release.

pub mod base;
pub mod content;
pub mod observe;
pub mod play;
pub mod record;
pub mod rules;
pub mod script;
pub mod state;
