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
mod bots;
mod chance;
mod content;
mod diagnostic;
mod error;
mod game;
mod knowledge;
mod lab;
mod limits;
mod log;
mod memo;
mod operation;
mod player;
mod pool;
mod record;
mod rules;
mod script;
mod stack;
mod state;
mod text;
mod value;
mod view;
mod wording;

pub use api::{Bot, Game, Options, Rules};
pub use content::pack::Pack;
pub use diagnostic::Diagnostic;
pub use error::Error;
pub use view::{Card, Fields, Item, Question, SeatView, View, ZoneView};

/// What the `cardwright` binary needs beyond the interface above. It may change in any release.
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal {
    pub use crate::bots::{choose, choose_with_seed, play_on};
    pub use crate::chance::{Chance, SEED_LIMIT, game_seed};
    pub use crate::content::bundle::{Bundle, Part, Role, changed_files, games, stray_folders};
    pub use crate::content::definition::{Definition, Domain, Goal, Visibility, ZoneKind};
    pub use crate::content::encoding::decode;
    pub use crate::content::look::{Face, Fill, Symbol, stat};
    pub use crate::content::names::{as_id, is_id};
    pub use crate::diagnostic::{is_refusal, render, with_note};
    pub use crate::game::session::{Session, Status, plain_item};
    pub use crate::lab::{balance, batch, check, diff, scenario, simulate, statistics};
    pub use crate::limits::LOG_BYTES;
    pub use crate::log::event::Event;
    pub use crate::log::text::{Line, LineKind, Narrator, transcript};
    pub use crate::operation::FUNCTIONS;
    pub use crate::player::Player;
    pub use crate::record::{Divergence, Record, Start};
    pub use crate::rules::{Ruleset, Settings};
    pub use crate::stack::with_room as with_deep_stack;
    pub use crate::wording::{grouped, inert, nearest, plural, series, suggestion};
}
