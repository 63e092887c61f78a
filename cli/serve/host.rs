//! Answers the page's calls: keeps the open tables, and starts and reopens them.

use std::collections::BTreeMap;
use std::rc::Rc;

use axum::http::StatusCode;
use cardwright_engine::Pack;
use cardwright_engine::internal::{Bundle, Player, Ruleset, Settings, is_id};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::catalogue::{Catalogue, faults_of};
use super::refusal::Refusal;
use super::table::Table;
use crate::saved;
use crate::workspace::{default_players, fresh_seed};

/// The least recently used is closed, and opened again from its record when it is next asked for.
const MAX_OPEN_TABLES: usize = 16;
/// Each leaves two files, so a runaway page must not start them without end.
const MAX_NEW_TABLES: usize = 1000;
/// Keeps one bot from holding up every table.
const MAX_ITERATIONS: u32 = 100_000;

pub enum Call {
    Games,
    Cards(String),
    Unfinished,
    Start(Order),
    Look(String),
    Status(String),
    Move(String, Move),
}

#[derive(Deserialize)]
pub struct Order {
    game: String,
    #[serde(default)]
    options: BTreeMap<String, String>,
    #[serde(default)]
    players: Vec<String>,
    seed: Option<String>,
}

#[derive(Deserialize)]
pub struct Move {
    /// The table's `step` as the page last saw it.
    step: String,
    #[serde(flatten)]
    deed: Deed,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
enum Deed {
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
    tables: IndexMap<String, Table>,
    started: usize,
}

impl Host {
    pub fn new(packs: Vec<Pack>) -> Self {
        Self { catalogue: Catalogue::new(packs), tables: IndexMap::new(), started: 0 }
    }

    pub fn answer(&mut self, call: Call) -> Result<Json, Refusal> {
        match call {
            Call::Games => Ok(self.catalogue.games()),
            Call::Cards(game) => Ok(self.catalogue.cards(&game)?),
            Call::Unfinished => Ok(unfinished()),
            Call::Start(order) => {
                let players: Vec<Player> = order
                    .players
                    .iter()
                    .map(|name| name.parse())
                    .collect::<Result<_, _>>()
                    .map_err(Refusal::unfit)?;
                let seed = order
                    .seed
                    .filter(|seed| !seed.trim().is_empty())
                    .map(|seed| crate::args::seed(&seed))
                    .transpose()
                    .map_err(Refusal::unfit)?;
                let settings = Settings {
                    options: order.options.into_iter().collect(),
                    seats: Some(players.len()).filter(|&seats| seats > 0),
                    ..Settings::default()
                };
                self.start(&order.game, settings, players, seed)
            }
            Call::Look(id) => Ok(self.table(&id)?.screen()),
            Call::Status(id) => {
                let table = self.table(&id)?;
                let (step, bundle) = (table.step(), &table.session.rules.bundle);
                let (game, played) = (bundle.game.clone(), bundle.fingerprint());
                let today = self.catalogue.load(&game);
                let has_new_content = today.as_ref().is_ok_and(|rules| rules.bundle.fingerprint() != played);
                Ok(json!({ "step": step, "has_new_content": has_new_content, "faults": faults_of(&today) }))
            }
            Call::Move(id, Move { step, deed }) => {
                let table = self.table(&id)?;
                if step != table.step() {
                    return Err(Refusal::new(
                        StatusCode::CONFLICT,
                        "the game has moved on since this page was drawn",
                    ));
                }
                match deed {
                    Deed::Answer { positions } => table.answer(&positions),
                    Deed::Advance => table.advance(),
                    Deed::Hint => table.hint(),
                    Deed::Undo => table.undo(),
                    Deed::Restart | Deed::Again => {
                        let (session, players) = (&table.session, table.players.clone());
                        let (game, settings) =
                            (session.rules.bundle.game.clone(), session.rules.settings.clone());
                        let seed = matches!(deed, Deed::Restart).then_some(session.seed);
                        self.start(&game, settings, players, seed)
                    }
                }
            }
        }
    }

    fn start(
        &mut self,
        game: &str,
        settings: Settings,
        players: Vec<Player>,
        seed: Option<u64>,
    ) -> Result<Json, Refusal> {
        if self.started >= MAX_NEW_TABLES {
            return Err(Refusal::new(
                StatusCode::TOO_MANY_REQUESTS,
                "too many games were started; restart the server",
            ));
        }
        if players
            .iter()
            .any(|player| matches!(player, Player::Search(iterations) if *iterations > MAX_ITERATIONS))
        {
            return Err(Refusal::unfit(format!("a bot may search at most {MAX_ITERATIONS} iterations here")));
        }
        let rules = Rc::new(Ruleset::load(Bundle::gather(&self.catalogue.packs, game)?, settings)?);
        let players = if players.is_empty() { default_players(&rules) } else { players };
        let table = Table::start(rules, players, seed.unwrap_or_else(fresh_seed))?;
        self.started += 1;
        Ok(self.keep(table).screen())
    }

    fn table(&mut self, id: &str) -> Result<&mut Table, Refusal> {
        let table = match self.tables.shift_remove(id).filter(|table| !table.was_changed_elsewhere()) {
            Some(table) => table,
            None => {
                let path = Some(saved::data_folder()?.join(format!("{id}.jsonl")))
                    .filter(|path| is_id(id) && path.is_file());
                Table::reopen(
                    path.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such game"))?,
                )?
            }
        };
        Ok(self.keep(table))
    }

    fn keep(&mut self, table: Table) -> &mut Table {
        if self.tables.len() >= MAX_OPEN_TABLES {
            self.tables.shift_remove_index(0);
        }
        self.tables.entry(table.id()).or_insert(table)
    }
}

fn unfinished() -> Json {
    let folder = saved::data_folder().ok();
    let has_one_person = |players: &[String]| players.iter().filter(|player| *player == "human").count() == 1;
    let own = saved::unfinished()
        .filter(|(path, record)| path.parent() == folder.as_deref() && has_one_person(&record.start.players));
    let listed = own.take(6).map(|(path, record)| json!({ "id": path.file_stem().map(|id| id.to_string_lossy()), "game": record.start.game, "seed": record.start.seed }));
    Json::Array(listed.collect())
}
