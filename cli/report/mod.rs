//! The results of `simulate`, `balance` and `diff`, as a table, JSON or a page.

mod charts;
mod data;
mod findings;
mod page;
mod profile;
mod text;

use cardwright_engine::Item;
use cardwright_engine::internal::balance::Findings;
use cardwright_engine::internal::batch::{Plan, Shard};
use cardwright_engine::internal::diff::Changes;
use cardwright_engine::internal::simulate::{FunctionWork, Outcomes};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::args::Format;
use crate::failure::Done;
use crate::output;

/// Everything that a report is made from, and all that `merge` reads of a shard.
#[derive(Deserialize)]
pub struct Measured {
    pub run: Conditions,
    pub shard: Option<Shard>,
    pub tally: Tally,
    #[serde(skip)]
    pub profile: Option<Vec<FunctionWork>>,
}

/// What a run was asked to do.
#[derive(Serialize, Deserialize)]
pub struct Conditions {
    pub engine: String,
    pub game: String,
    pub seed: u64,
    pub games: u64,
    pub seats: Vec<String>,
    pub players: Vec<String>,
    /// In a game with teams, each of those, and each seat that has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub teams: Vec<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decks: Vec<String>,
    pub without: Vec<String>,
    #[serde(flatten)]
    pub version: Version,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// A fingerprint of the game's files.
    pub content: String,
    pub options: IndexMap<String, Item>,
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub after: Version,
    /// Each path, with "added", "removed" or "changed".
    pub files: Vec<(String, String)>,
    pub new_types: Vec<String>,
    /// The `play` commands before and after, less their seed.
    pub commands: [String; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tally {
    Simulate(Outcomes),
    Balance(Findings),
    Diff(Box<Changes>),
}

impl Conditions {
    /// What keeps two shards from being parts of one run, if anything.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let [own_after, other_after] =
            [self, other].map(|run| run.change.as_ref().map(|change| &change.after));
        let checks = [
            (self.engine == other.engine, "versions of cardwright"),
            (self.game == other.game, "games"),
            (self.version.content == other.version.content, "content, or from packs in another order"),
            (self.version.options == other.version.options && self.without == other.without, "options"),
            (own_after == other_after, "changes of content or options"),
            (self.players == other.players && self.seats == other.seats, "players"),
            (self.decks == other.decks, "decks"),
            (self.seed == other.seed, "seeds"),
            (self.games == other.games, "numbers of games"),
        ];
        checks.into_iter().find(|(is_same, _)| !is_same).map(|(_, what)| what)
    }
}

impl Tally {
    /// Gives false if `other` is from another command.
    pub fn absorb(&mut self, other: Self) -> bool {
        match (self, other) {
            (Self::Simulate(own), Self::Simulate(other)) => own.absorb(other),
            (Self::Balance(own), Self::Balance(other)) => own.absorb(other),
            (Self::Diff(own), Self::Diff(other)) => own.absorb(*other),
            _ => return false,
        }
        true
    }

    /// For `diff`, those before the change.
    fn outcomes(&self) -> &Outcomes {
        match self {
            Self::Simulate(outcomes) => outcomes,
            Self::Balance(findings) => &findings.outcomes,
            Self::Diff(changes) => &changes.before,
        }
    }
}

impl Measured {
    pub fn is_interrupted(&self) -> bool {
        self.tally.outcomes().games
            != Plan { seed: 0, games: self.run.games, shard: self.shard, jobs: 1 }.own_games()
    }

    pub fn present(&self, format: &Format) -> Done {
        let report = findings::Report::of(self);
        if let Some(path) = &format.html {
            crate::storage::save(path, &page::render(&report))?;
            output::aside(format!("wrote {}", path.display()));
        }
        if format.json { output::json(&data::json(self)) } else { output::say(text::render(&report)) }
    }
}
