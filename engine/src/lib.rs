//! A card game engine in which games are content: cards are TOML, and effects and rules are Rhai.
//!
//! Load a game from [`Pack`]s with [`Rules::load`], [`start`](Rules::start) it, and answer each
//! [`Question`] in a seat's [`View`], by hand or with a [`Bot`] of your own:
//!
//! ```
#![doc = include_str!("../examples/own_bot.rs")]
//! ```
//!
//! A [`Match`] seats an [`Agent`] in each seat, and adds what a front end needs: undo, hints, each seat's log, and
//! a [`Record`] that is kept up to date in a [`Store`].
//!
//! ```
#![doc = include_str!("../examples/saved_match.rs")]
//! ```
//!
//! The default feature `metered-allocator` installs the global allocator by which a script's memory is limited.
//! A program that has its own wraps it in a [`MeteredAllocator`]. With neither, load only packs that you trust.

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

pub use api::{Game, GameInfo, Match, OptionInfo, Options, Record, Replay, Rules, Scene, Store, ZoneInfo};
pub use base::allocator::MeteredAllocator;
pub use base::diagnostic::Diagnostic;
pub use base::error::Error;
pub use bots::agent::{Agent, Bot, Observation};
pub use bots::learn::training::ModelStore;
pub use bots::roster::TrainingPool;
pub use content::definition::Visibility;
pub use content::look::Symbol;
pub use content::pack::Pack;
pub use content::rules_text::Span;
pub use observe::appearance::{Appearance, Corner, Fill};
pub use observe::narration::{Line, LineKind};
pub use observe::reason::Reason;
pub use observe::view::{Card, Fields, Item, Question, SeatView, View, ZoneView};
pub use play::moments::Moment;
pub use record::replay::Difference;

/// What the `cardwright` binary needs beyond the interface above. It may change in any release.
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal {
    pub use crate::api::{options_of, ruleset_of, session_of};
    pub use crate::base::chance::{Chance, SEED_LIMIT, game_seed};
    pub use crate::base::diagnostic::{Place, Source, is_note, is_refusal, render};
    pub use crate::base::encoding::decode;
    pub use crate::base::player::PlayerName;
    pub use crate::base::stack::with_room;
    pub use crate::base::wording::{grouped, inert, nearest, plural, series, suggestion};
    pub use crate::bots::roster::Roster;
    pub use crate::bots::{Player, play_on};
    pub use crate::content::asset::Asset;
    pub use crate::content::bundle::{Bundle, Part, Role, changed_files, games, is_pack_file, stray_folders};
    pub use crate::content::definition::{CardType, Definition, Domain, ZoneKind};
    pub use crate::content::keys;
    pub use crate::content::names::{as_id, is_id};
    pub use crate::content::pack::may_link;
    pub use crate::content::sheet::tabs;
    pub use crate::lab::{
        balance, batch, budget, capture, check, coverage, definitions, diff, matchups, omission, scenario,
        simulate, snapshot, statistics, sweep, trial,
    };
    pub use crate::observe::event::Event;
    pub use crate::observe::narration::{LOG_FORMAT, Narrator, Reader};
    pub use crate::play::session::{Session, Status, plain_item};
    pub use crate::rules::{Ruleset, Settings};
    pub use crate::script::operation::FUNCTIONS;

    /// For the test suite. A unit test that loads a game would have the whole engine optimised a second time.
    pub mod state {
        pub use crate::base::ids::{CardId, Seat, TypeId, ZoneId};
        pub use crate::base::value::{Stored, Value};
        pub use crate::state::State;
        pub use crate::state::determinize::{Determinizer, Redraw};
    }
}
