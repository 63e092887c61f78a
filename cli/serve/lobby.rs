//! Starting games.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use cardwright_engine::{Options, Pack, Rules};
use cardwright_table::{Plan, Table, Tokens};
use serde::Deserialize;

use super::error::ApiError;
use crate::args::Bots;
use crate::players::default_players;
use crate::workspace::seed_for;

/// Each leaves files, so a runaway page must not start them without end.
const MAX_NEW_TABLES: usize = 1000;
/// Keeps one bot from taking the machine for hours.
const EFFORTS: [(&str, u64, &str); 3] = [
    ("search:", 100_000, "search at most N iterations"),
    ("learned:", 100_000, "train on at most N games"),
    ("strong:", 100_000, "train on at most N games"),
];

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

impl TryFrom<Order> for Plan {
    type Error = ApiError;

    fn try_from(Order { game, options, players, decks, seed }: Order) -> Result<Self, ApiError> {
        let seed = seed.filter(|seed| !seed.trim().is_empty()).map(|seed| crate::args::seed(&seed));
        let seed = seed.transpose().map_err(ApiError::unfit)?;
        let options =
            options.iter().fold(Options::default(), |all, (name, value)| all.set(name, value)).decks(decks);
        let options = if players.is_empty() { options } else { options.seats(players.len()) };
        Ok(Self { game, options, players, seed, tokens: Tokens::default() })
    }
}

pub struct Lobby {
    packs: Vec<Pack>,
    bots: Bots,
    started: usize,
}

impl Lobby {
    pub fn new(packs: Vec<Pack>, bots: Bots) -> Self {
        Self { packs, bots, started: 0 }
    }

    pub fn start(&mut self, Plan { game, options, players, seed, tokens }: Plan) -> Result<Table, ApiError> {
        if self.started >= MAX_NEW_TABLES {
            let reason = "too many games were started; restart the server";
            return Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, reason));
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
        let rules = Rules::load(&self.packs, &game, &options)?;
        let players = if players.is_empty() { default_players(&rules) } else { players };
        let seed = seed.unwrap_or_else(|| seed_for(&players));
        let table = super::tables::start(&rules, &players, seed, &self.bots, tokens, &self.packs)?;
        self.started += 1;
        Ok(table)
    }
}
