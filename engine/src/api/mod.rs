//! The library's interface: all that a front end plays through. Whatever is public here is a promise.

mod game;
mod info;
mod r#match;
mod record;
mod rules;
mod scene;
mod store;

pub use game::{Game, session_of};
pub use info::{GameInfo, OptionInfo, ZoneInfo};
pub use r#match::Match;
pub use record::{Record, Replay};
pub use rules::{Options, Rules, options_of, ruleset_of};
pub use scene::Scene;
pub use store::Store;
