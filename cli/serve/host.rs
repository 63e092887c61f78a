//! Answers the page's calls: keeps the open tables, and starts and reopens them.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use cardwright_engine::{Options, Rules};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::catalogue::{Catalogue, faults_of};
use super::error::ApiError;
use super::messages::{Screen, Status, Unfinished};
use super::table::{Subject, Table};
use crate::args::Bots;
use crate::players::default_players;
use crate::storage;
use crate::text::is_id;
use crate::workspace::{fresh_seed, game_options};

/// The least recently used is closed, and opened again from its record when it is next asked for.
const MAX_OPEN_TABLES: usize = 16;
/// Each leaves two files, so a runaway page must not start them without end.
const MAX_NEW_TABLES: usize = 1000;
/// Keeps one bot from holding up every table.
const EFFORTS: [(&str, u64, &str); 3] = [
    ("search:", 100_000, "search at most N iterations"),
    ("learned:", 100_000, "train on at most N games"),
    ("strong:", 100_000, "train on at most N games"),
];

pub enum Call {
    Games,
    Cards(String),
    Unfinished,
    Start(Order),
    Look(String),
    Status(String),
    Move(String, Move),
    Why(String, Inquiry),
}

#[derive(Deserialize)]
pub struct Order {
    game: String,
    #[serde(default)]
    options: BTreeMap<String, String>,
    #[serde(default)]
    players: Vec<String>,
    #[serde(default)]
    decks: Vec<String>,
    seed: Option<String>,
}

#[derive(Deserialize)]
pub struct Move {
    /// The table's `step` as the page last saw it.
    step: String,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
pub struct Inquiry {
    step: String,
    #[serde(flatten)]
    subject: Subject,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
enum Action {
    Answer {
        positions: Vec<usize>,
    },
    /// Lets the bots make their next visible move.
    Advance,
    Hint,
    Undo,
    /// The same seed with today's content.
    Restart,
    /// The same game with a new seed.
    Again,
}

pub struct Host {
    catalogue: Catalogue,
    bots: Bots,
    tables: IndexMap<String, Table>,
    started: usize,
}

impl Host {
    pub fn new(catalogue: Catalogue, bots: Bots) -> Self {
        Self { catalogue, bots, tables: IndexMap::new(), started: 0 }
    }

    pub fn answer(&mut self, call: Call) -> Result<Json, ApiError> {
        Ok(match call {
            Call::Games => json!(self.catalogue.games()),
            Call::Cards(game) => json!(self.catalogue.cards(&game)?),
            Call::Unfinished => json!(unfinished()),
            Call::Start(Order { game, options, players, decks, seed }) => {
                let seed = seed.filter(|seed| !seed.trim().is_empty()).map(|seed| crate::args::seed(&seed));
                let options = game_options(&options, players.len()).decks(decks);
                json!(self.start(&game, &options, players, seed.transpose().map_err(ApiError::unfit)?)?)
            }
            Call::Look(id) => json!(self.table(&id)?.screen()?),
            Call::Status(id) => json!(self.status(&id)?),
            Call::Move(id, made) => json!(self.make_move(&id, made)?),
            Call::Why(id, Inquiry { step, subject }) => json!(self.table_at(&id, &step)?.explain(subject)?),
        })
    }

    fn status(&mut self, id: &str) -> Result<Status, ApiError> {
        let table = self.table(id)?;
        let (step, rules) = (table.step(), table.played.game().rules().clone());
        let today = self.catalogue.load(&rules.info().id);
        let has_new_content = today.as_ref().is_ok_and(|today| today.fingerprint() != rules.fingerprint());
        Ok(Status { step, has_new_content, faults: faults_of(&today) })
    }

    /// The table, if it is still as the page last saw it.
    fn table_at(&mut self, id: &str, step: &str) -> Result<&mut Table, ApiError> {
        let table = self.table(id)?;
        if step != table.step() {
            return Err(ApiError::new(
                StatusCode::CONFLICT,
                "the game has moved on since this page was drawn",
            ));
        }
        Ok(table)
    }

    fn make_move(&mut self, id: &str, Move { step, action }: Move) -> Result<Screen, ApiError> {
        let table = self.table_at(id, &step)?;
        match action {
            Action::Answer { positions } => table.answer(&positions),
            Action::Advance => table.advance(),
            Action::Hint => table.hint(),
            Action::Undo => table.undo(),
            Action::Restart | Action::Again => {
                let (game, players) = (table.played.game(), table.played.players());
                let (rules, seed) =
                    (game.rules().clone(), matches!(action, Action::Restart).then(|| game.seed()));
                self.start(&rules.info().id, rules.options(), players, seed)
            }
        }
    }

    fn start(
        &mut self,
        game: &str,
        options: &Options,
        players: Vec<String>,
        seed: Option<u64>,
    ) -> Result<Screen, ApiError> {
        if self.started >= MAX_NEW_TABLES {
            return Err(ApiError::new(
                StatusCode::TOO_MANY_REQUESTS,
                "too many games were started; restart the server",
            ));
        }
        for (kind, most, unit) in EFFORTS {
            let effort =
                |player: &String| player.trim().strip_prefix(kind)?.split('@').next()?.parse::<u64>().ok();
            if players.iter().filter_map(effort).any(|effort| effort > most) {
                return Err(ApiError::unfit(format!(
                    "a bot may {} here",
                    unit.replace('N', &most.to_string())
                )));
            }
        }
        let rules = Rules::load(&self.catalogue.packs, game, options)?;
        let players = if players.is_empty() { default_players(&rules) } else { players };
        let table = Table::start(&rules, &players, seed.unwrap_or_else(fresh_seed), &self.bots)?;
        self.started += 1;
        self.keep(table).screen()
    }

    fn table(&mut self, id: &str) -> Result<&mut Table, ApiError> {
        let mut open = self.tables.shift_remove(id);
        open.take_if(|table| table.played.is_outdated());
        let table = match open {
            Some(table) => table,
            None => {
                let path = Some(storage::data_folder()?.join(format!("{id}.jsonl")))
                    .filter(|path| is_id(id) && path.is_file());
                Table::reopen(
                    path.ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, "there is no such game"))?,
                    &self.bots,
                )?
            }
        };
        Ok(self.keep(table))
    }

    fn keep(&mut self, table: Table) -> &mut Table {
        if self.tables.len() >= MAX_OPEN_TABLES {
            self.tables.shift_remove_index(0);
        }
        self.tables.entry(table.id.clone()).or_insert(table)
    }
}

fn unfinished() -> Vec<Unfinished> {
    let folder = storage::data_folder().ok();
    let has_one_person = |players: &[String]| players.iter().filter(|player| *player == "human").count() == 1;
    let own = storage::unfinished()
        .filter(|(path, record)| path.parent() == folder.as_deref() && has_one_person(record.players()));
    let listed = own.take(6).map(|(path, record)| Unfinished {
        id: path.file_stem().unwrap_or_default().display().to_string(),
        game: record.game().to_owned(),
        seed: record.seed(),
    });
    listed.collect()
}
