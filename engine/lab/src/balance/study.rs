//! Plays each deal of a `balance` run, and then its trials.

use std::rc::Rc;

use cardwright_bots::Player;
use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::base::ids::{Seat, SeatSet, TypeId};
use cardwright_core::rules::Ruleset;
use cardwright_core::state::State;

use super::findings::Findings;
use super::lineup::{Lineup, Method};
use super::rows::{Focus, Rows};
use super::usage::Watcher;
use crate::batch::{BatchError, Study};
use crate::playout::Playout;

/// Each type is tried in so many seats by default, which leaves about half a point either way.
const TRIES_A_TYPE: u64 = 40_000;

/// Where only one is, as in each version of a sweep.
const TRIES_OF_ONE: u64 = 16_000;

const GAMES_FOR_SEATS: u64 = 10_000;

pub struct Balance {
    pub(super) players: Vec<Player>,
    pub(super) focus: Focus,
    pub(super) lineup: Lineup,
    pub(super) rows: Rows,
    /// The types that each method tries.
    pub(super) held: Vec<TypeId>,
    pub(super) bought: Vec<TypeId>,
}

/// One deal, with what its trials are played at.
pub(super) struct Deal<'a, 'b> {
    pub(super) rules: &'a Ruleset,
    pub(super) table: &'a mut Playout<'b>,
    pub(super) seed: u64,
}

impl Balance {
    pub fn new(rules: &Rc<Ruleset>, players: Vec<Player>, focus: Focus) -> Self {
        let lineup = Lineup::of(rules, &players);
        let tried = |method| {
            let types: Vec<TypeId> = lineup.types(method).collect();
            match focus {
                Focus::All => types,
                Focus::One(own) if types.contains(&own) => types,
                _ => Vec::new(),
            }
        };
        let (held, bought) = (tried(Method::Swap), tried(Method::Market));
        Self { rows: Rows::new(rules), players, focus, lineup, held, bought }
    }

    /// The findings of no games, with what a report needs to know of each type.
    pub fn start(&self, rules: &Ruleset) -> Findings {
        Findings::new(self.rows.headings(rules, &self.lineup, self.focus))
    }

    /// How often each deal is played with changes, for these types.
    pub(super) fn trials(&self, types: &[TypeId]) -> usize {
        match self.focus {
            _ if types.is_empty() => 0,
            Focus::All => (types.len() + 1).clamp(4, 16),
            _ => 4,
        }
    }

    /// How many games are played for each of a run's.
    pub fn playouts(&self) -> u64 {
        (1 + self.trials(&self.held) + self.trials(&self.bought)) as u64
    }

    /// How many games would leave no doubt worth more.
    pub fn games_wanted(&self, rules: &Ruleset) -> u64 {
        let (types, tries) =
            (self.held.len().max(self.bought.len()) as u64, self.playouts() * rules.seats as u64);
        match self.focus {
            _ if types == 0 => GAMES_FOR_SEATS,
            Focus::All => TRIES_A_TYPE * types / (tries * self.swaps_a_seat() as u64),
            _ => 2 * TRIES_OF_ONE / tries,
        }
    }

    pub(super) fn study(&self, deal: &mut Deal, findings: &mut Findings) -> Result<(), Diagnostic> {
        let (rules, fresh) = (deal.rules, State::new(deal.rules, deal.seed));
        if self.focus == Focus::None {
            let (ending, state) = deal.table.play_from(&fresh, deal.seed)?;
            findings.outcomes.add(rules, &ending, state);
            return Ok(());
        }
        let mut watcher = Watcher::new(rules, self.lineup.has_plays);
        let (ending, state) = deal.table.play_under(&fresh, deal.seed, &mut watcher)?;
        findings.outcomes.add(rules, &ending, state);
        watcher.conclude(state, &ending, &self.rows, findings);
        let tried = self.swap_in(deal, findings).and_then(|()| self.give_orders(deal, findings));
        match tried {
            // Rules may count on the cards that they dealt, as on there being one two of clubs.
            Err(error) if is_of_the_rules(rules, &error) => findings.spoil(deal.seed, error.message()),
            Err(error) => {
                return Err(error.note(
                    "this came up after `balance` changed a seat's cards, so the seed alone may not show it",
                ));
            }
            Ok(()) => {}
        }
        Ok(())
    }
}

pub(super) fn is_of_the_rules(rules: &Ruleset, error: &Diagnostic) -> bool {
    let parts = rules.bundle.rules_in_order();
    !error.0.names_its_card && parts.iter().any(|part| error.file() == Some(&part.file.source.name))
}

/// Whether a seat won each trial, less its mean over them all. That takes out the luck of the deal and of the seat.
/// It is scaled to make up for the trial's own part in that mean.
pub(super) fn surprises(winners: &[SeatSet], seat: Seat) -> Vec<f64> {
    let won = |winners: &SeatSet| f64::from(winners.contains(seat));
    let (trials, wins) = (winners.len() as f64, winners.iter().map(won).sum::<f64>());
    winners.iter().map(|winners| (won(winners) - wins / trials) / (trials - 1.0)).collect()
}

impl Study for Balance {
    type Tally = Findings;

    fn chunk(&self) -> u64 {
        (crate::simulate::chunk_for(&self.players) / self.playouts()).max(1)
    }

    fn play(&self, rules: &[Rc<Ruleset>], games: &[(u64, u64)]) -> Result<Findings, BatchError> {
        let (rules, mut findings) = (&rules[0], Findings::blank(&self.rows));
        let mut table = Playout::new(rules, &self.players);
        for &(_, seed) in games {
            self.study(&mut Deal { rules, table: &mut table, seed }, &mut findings)
                .map_err(|error| BatchError::game(seed, error))?;
        }
        Ok(findings)
    }
}
