//! The same seeds before and after a change.

use std::rc::Rc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use cardwright_bots::Player;
use cardwright_core::observe::narration::{LineKind, Narrator};
use cardwright_core::play::session::Session;
use cardwright_core::rules::Ruleset;
use serde::{Deserialize, Serialize};

use crate::balance::start_of;
use crate::batch::{BatchError, Study};
use crate::playout::Playout;
use crate::simulate::Outcomes;
use crate::statistics::Pairs;

pub struct Diff {
    /// For each version, since a bot that learnt one is no judge of the other.
    players: [Vec<Player>; 2],
    /// The number of the first game that is known to differ. No later one needs its logs shown.
    first_changed: AtomicU64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub before: Outcomes,
    pub after: Outcomes,
    pub changed_games: u64,
    /// Games whose first cards already differ, so that the two share little but a seed.
    pub redealt_games: u64,
    pub seats: Vec<Pairs>,
    pub first_difference: Option<Difference>,
}

/// The first turn at which the two logs of one game part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The game's number in the run.
    pub game: u64,
    pub seed: u64,
    pub turn: usize,
    /// Whether the logs are those of random players.
    #[serde(default)]
    pub is_random: bool,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl Changes {
    pub fn absorb(&mut self, other: Self) {
        self.before.absorb(other.before);
        self.after.absorb(other.after);
        self.changed_games = self.changed_games.saturating_add(other.changed_games);
        self.redealt_games = self.redealt_games.saturating_add(other.redealt_games);
        self.seats.resize(self.seats.len().max(other.seats.len()), Pairs::default());
        self.seats.iter_mut().zip(other.seats).for_each(|(pairs, more)| pairs.absorb(more));
        self.first_difference = self
            .first_difference
            .take()
            .into_iter()
            .chain(other.first_difference)
            .min_by_key(|found| found.game);
    }
}

/// The log of each turn, with setup first.
fn turns(session: &Session) -> Vec<Vec<String>> {
    let mut turns: Vec<Vec<String>> = Vec::new();
    for line in Narrator::new(&session.rules, None).lines(session.events()) {
        if line.kind == LineKind::Heading {
            turns.push(Vec::new());
        }
        if let Some(turn) = turns.last_mut() {
            turn.push(format!("{}{}", line.indent(), line.text));
        }
    }
    let strings = &session.rules.definition.strings;
    let tracked = session.now.tracked().iter().map(|&(name, value)| {
        format!("tracked: {} = {value}", cardwright_core::base::wording::sanitize(&strings.get(name)))
    });
    if let Some(last) = turns.last_mut() {
        last.extend(tracked);
    }
    turns
}

/// Whether the two versions make other types of card from one seed.
fn is_redealt(rules: &[Rc<Ruleset>], seed: u64) -> bool {
    let [before, after] = [0, 1].map(|subject| {
        let (rules, mut ids) = (&rules[subject], Vec::new());
        if let Some(start) = start_of(rules, seed) {
            ids.extend(
                start.card_ids().map(|card| &rules.definition.types[start.omniscient().card_type(card)].id),
            );
        }
        ids
    });
    before.iter().zip(after).any(|(before, after)| *before != after)
}

fn compare(tables: &mut [Playout; 2], (game, seed): (u64, u64), is_random: bool) -> Option<Difference> {
    let [before, after] = tables.each_mut().map(|table| turns(&table.logged(seed)));
    let turn = (0..before.len().max(after.len())).find(|&turn| before.get(turn) != after.get(turn))?;
    let [before, after] = [before, after].map(|turns| turns.into_iter().nth(turn).unwrap_or_default());
    Some(Difference { game, seed, turn, is_random, before, after })
}

impl Diff {
    pub fn new(players: [Vec<Player>; 2]) -> Self {
        Self { players, first_changed: AtomicU64::new(u64::MAX) }
    }

    /// Bots that were trained apart soon choose differently, so it is random players who show where the rules part.
    fn at_random(&self, rules: &[Rc<Ruleset>], game: (u64, u64)) -> Option<Difference> {
        self.players[0].iter().find_map(Player::training)?;
        let players = vec![Player::Random; rules[0].seats];
        compare(&mut [0, 1].map(|subject| Playout::new(&rules[subject], &players)), game, true)
    }
}

impl Study for Diff {
    type Tally = Changes;

    fn chunk(&self) -> u64 {
        super::simulate::chunk_for(&self.players[0]).min(16)
    }

    fn play(&self, rules: &[Rc<Ruleset>], games: &[(u64, u64)]) -> Result<Changes, BatchError> {
        let mut tables = [0, 1].map(|subject| Playout::new(&rules[subject], &self.players[subject]));
        let mut changes = Changes { seats: vec![Pairs::default(); rules[0].seats], ..Changes::default() };
        for &(game, seed) in games {
            let mut play = |subject: usize, outcomes: &mut Outcomes| {
                let played = tables[subject].play(seed);
                let (ending, state) =
                    played.map_err(|error| BatchError::game(seed, error).in_subject(subject))?;
                outcomes.add(&rules[subject], &ending, state);
                Ok((ending, state.progress().turn))
            };
            let (before, after) = (play(0, &mut changes.before)?, play(1, &mut changes.after)?);
            for (seat, pairs) in rules[0].seat_ids().zip(&mut changes.seats) {
                pairs.add(before.0.outright.contains(seat), after.0.outright.contains(seat));
            }
            // Logs are slow to make, and games that end differently need none to tell them apart.
            if before == after || game < self.first_changed.load(Relaxed) {
                let found = compare(&mut tables, (game, seed), false);
                if found.is_none() && before == after {
                    continue;
                } else if found.is_some() && game < self.first_changed.fetch_min(game, Relaxed) {
                    changes.first_difference = self.at_random(rules, (game, seed)).or(found);
                }
            }
            changes.changed_games += 1;
            changes.redealt_games += u64::from(is_redealt(rules, seed));
        }
        Ok(changes)
    }
}
