//! A card game engine in which games are content: cards are TOML, and effects and rules are Rhai.
//!
//! Load a game from [`Pack`]s with [`Rules::load`], [`start`](Rules::start) it, and answer each
//! [`Question`] in a seat's [`View`], by hand or with a [`Bot`] of your own:
//!
//! ```
#![doc = include_str!("../examples/own_bot.rs")]
//! ```
//!
//! The default feature `metered-allocator` installs a global allocator that counts each thread's
//! memory, which is how a script's is limited. Without it, load only packs that you trust.

#![cfg_attr(not(feature = "internal"), deny(missing_docs), allow(dead_code, unused_imports))]

mod api;
mod base;
mod bots;
mod content;
mod lab;
mod observe;
mod play;
mod record;
mod rules;
mod script;
mod state;

pub use api::{Bot, Game, Options, Rules};
pub use base::diagnostic::Diagnostic;
pub use base::error::Error;
pub use content::pack::Pack;
pub use observe::view::{Card, Fields, Item, Question, SeatView, View, ZoneView};

/// What the `cardwright` binary needs beyond the interface above. It may change in any release.
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal {
    pub use crate::base::chance::{Chance, SEED_LIMIT, game_seed};
    pub use crate::base::diagnostic::{is_refusal, render, with_note};
    pub use crate::base::encoding::decode;
    pub use crate::base::ids::Seat;
    pub use crate::base::limits::LOG_BYTES;
    pub use crate::base::player::Player;
    pub use crate::base::stack::with_room;
    pub use crate::base::wording::{grouped, inert, nearest, plural, series, suggestion};
    pub use crate::bots::{choose, choose_with_seed, play_on};
    pub use crate::content::bundle::{Bundle, Part, Role, changed_files, games, stray_folders};
    pub use crate::content::definition::{Definition, Domain, Goal, Visibility, ZoneKind};
    pub use crate::content::look::{Appearance, Fill, Symbol, stat};
    pub use crate::content::names::{as_id, is_id};
    pub use crate::lab::{balance, batch, check, diff, scenario, simulate, statistics};
    pub use crate::observe::event::Event;
    pub use crate::observe::narration::{Line, LineKind, Narrator, transcript};
    pub use crate::play::session::{Session, Status, plain_item};
    pub use crate::record::{Divergence, Record, Start};
    pub use crate::rules::{Ruleset, Settings};
    pub use crate::script::operation::FUNCTIONS;
}
