//! What each card type is worth, measured by experiment.
//!
//! Each game of a run is first played as it comes, which gives the seats' win rates and each type's [`usage`]. Then its
//! deal is played several times more, with cards changed at random: [`swap`] does that to cards that seats are dealt,
//! draft or bring, and [`market`] to those that they buy. Many types are tried in one game, so a type's impact is how
//! much more often the seats that had it won than those same seats did in the deal's other trials.

mod findings;
mod lineup;
mod market;
mod rows;
mod swap;
mod usage;
mod verdict;

use std::rc::Rc;

pub use findings::{CardReport, Findings, Habit, Worth};
pub(super) use lineup::start_of;
pub use lineup::{Lineup, Method, Role};
pub use verdict::Verdict;

use super::batch::{BatchError, Study};
use super::playout::Playout;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{Seat, SeatSet, TypeId};
use crate::bots::Player;
use crate::rules::Ruleset;
use crate::state::State;
use rows::Rows;
use usage::Watcher;

/// Each type is tried in so many seats by default, which leaves about half a point either way.
const TRIES_A_TYPE: u64 = 40_000;
/// Where only one is, as in each version of a sweep.
const TRIES_OF_ONE: u64 = 16_000;
const GAMES_FOR_SEATS: u64 = 10_000;

/// Which cards are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    All,
    One(TypeId),
    /// Only the seats are of interest.
    None,
}

impl Focus {
    fn covers(self, card_type: TypeId) -> bool {
        self == Self::All || self == Self::One(card_type)
    }
}

pub struct Balance {
    players: Vec<Player>,
    focus: Focus,
    lineup: Lineup,
    rows: Rows,
    /// The types that each method tries.
    held: Vec<TypeId>,
    bought: Vec<TypeId>,
}

/// One deal, with what its trials are played at.
struct Deal<'a, 'b> {
    rules: &'a Ruleset,
    table: &'a mut Playout<'b>,
    seed: u64,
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
    fn trials(&self, types: &[TypeId]) -> usize {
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

    fn study(&self, deal: &mut Deal, findings: &mut Findings) -> Result<(), Diagnostic> {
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
            Err(fault) if is_of_the_rules(rules, &fault) => findings.spoil(deal.seed, fault.message()),
            Err(fault) => {
                return Err(fault.note(
                    "this came up after `balance` changed a seat's cards, so the seed alone may not show it",
                ));
            }
            Ok(()) => {}
        }
        Ok(())
    }
}

fn is_of_the_rules(rules: &Ruleset, fault: &Diagnostic) -> bool {
    let parts = rules.bundle.rules_in_order();
    !fault.0.names_its_card && parts.iter().any(|part| fault.file() == Some(&part.file.source.name))
}

/// Whether a seat won each trial, less its mean over them all. That takes out the luck of the deal and of the seat.
/// It is scaled to make up for the trial's own part in that mean.
fn surprises(winners: &[SeatSet], seat: Seat) -> Vec<f64> {
    let won = |winners: &SeatSet| f64::from(winners.contains(seat));
    let (trials, wins) = (winners.len() as f64, winners.iter().map(won).sum::<f64>());
    winners.iter().map(|winners| (won(winners) - wins / trials) / (trials - 1.0)).collect()
}

impl Study for Balance {
    type Tally = Findings;

    fn chunk(&self) -> u64 {
        (super::simulate::chunk_for(&self.players) / self.playouts()).max(1)
    }

    fn play(&self, rules: &[Rc<Ruleset>], games: &[(u64, u64)]) -> Result<Findings, BatchError> {
        let (rules, mut findings) = (&rules[0], Findings::blank(&self.rows));
        let mut table = Playout::new(rules, &self.players);
        for &(_, seed) in games {
            self.study(&mut Deal { rules, table: &mut table, seed }, &mut findings)
                .map_err(|fault| BatchError::game(seed, fault))?;
        }
        Ok(findings)
    }
}
