//! The games that `check` plays. They come in parts of a fixed size, so any number of threads finds the same.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use cardwright_bots::Player;
use cardwright_core::base::diagnostic::{Cause, Diagnostic};
use cardwright_core::base::ids::SeatSet;
use cardwright_core::base::limits;
use cardwright_core::base::rng::SEED_LIMIT;
use cardwright_core::play::coverage::Coverage;
use cardwright_core::rules::Ruleset;

use crate::coverage::note_cards;
use crate::playout::Playout;

/// The first games are played with a log too, which is what calls `label` and `score` in mid-game.
const LOGGED_GAMES: u64 = 40;
const GAMES_A_PART: u64 = 120;
const MAX_PARTS: u64 = 64;
/// A limit takes long to reach, so meeting this much of them ends a part.
const MAX_WASTED_WORK: u64 = limits::STEP_WORK - 1;
/// For all the parts at one table.
const MAX_WORK: u64 = 400_000_000;
const MAX_FAILURES: usize = 50;

/// Some of a table's games, by their numbers.
#[derive(Clone)]
pub struct Part {
    games: Range<u64>,
    work: u64,
}

#[derive(Default)]
pub struct Played {
    pub games: u64,
    /// Each with the seed of a game that shows it.
    pub failures: Vec<(Diagnostic, u64)>,
    pub(super) winners: Vec<SeatSet>,
    /// The seeds of the games that were cut off.
    pub(super) stalled: Vec<u64>,
}

/// The first is short, and if it meets a limit the others are not worth the wait.
pub fn parts(games: u64) -> Vec<Part> {
    let (first, mut parts) = (games.min(LOGGED_GAMES), Vec::new());
    let (rest, count) = (games - first, (games - first).div_ceil(GAMES_A_PART).min(MAX_PARTS));
    parts.push(Part { games: 0..first, work: MAX_WORK / 4 });
    for number in 0..count {
        let start = |number: u64| first + (u128::from(rest) * u128::from(number) / u128::from(count)) as u64;
        parts.push(Part { games: start(number)..start(number + 1), work: MAX_WORK / 4 * 3 / count });
    }
    parts
}

/// The first part, with a share of the work that ends a costly game within a second or so.
pub fn quick() -> Part {
    Part { games: 0..LOGGED_GAMES, work: MAX_WORK / 16 }
}

impl Part {
    /// A costly game gets fewer than its share.
    pub fn play(
        &self,
        rules: &Rc<Ruleset>,
        coverage: &Arc<Coverage>,
        players: &[Player],
        first_seed: u64,
    ) -> Played {
        let (mut table, mut played) =
            (Playout::with_coverage(rules, players, Some(coverage.clone())), Played::default());
        let (mut work, mut wasted) = (0, 0);
        for number in self.games.clone() {
            if work >= self.work || wasted >= MAX_WASTED_WORK || played.failures.len() >= MAX_FAILURES {
                break;
            }
            let seed = first_seed.wrapping_add(number) % SEED_LIMIT;
            let error = cardwright_core::base::stack::with_room(|| {
                let (ending, state) = match table.play(seed) {
                    Ok(ended) => ended,
                    Err(error) => return Some(error),
                };
                if ending.is_cut_off {
                    played.stalled.push(seed);
                } else {
                    played.winners.push(ending.winners);
                }
                note_cards(coverage, state);
                work += state.progress().work.max(state.progress().cost() / 3);
                if number >= LOGGED_GAMES || work >= MAX_WORK / 16 {
                    return None;
                }
                work += 64 * state.card_count() as u64 * u64::from(state.progress().turn);
                let session = table.logged(seed);
                session.first_error().cloned()
            });
            played.games += 1;
            let Some(error) = error else { continue };
            if error.0.cause == Cause::Limit {
                wasted += table.work_so_far().max(limits::STEP_WORK / 3);
            }
            played.fail(error, seed);
        }
        played
    }
}

impl Played {
    fn fail(&mut self, error: Diagnostic, seed: u64) {
        if !self.failures.iter().any(|(known, _)| known.0.place == error.0.place) {
            self.failures.push((error, seed));
        }
    }

    pub fn has_met_limit(&self) -> bool {
        self.failures.iter().any(|(error, _)| error.0.cause == Cause::Limit)
    }

    /// Adds the games of a later part at the same table.
    pub fn absorb(&mut self, other: Self) {
        self.games += other.games;
        other.failures.into_iter().for_each(|(error, seed)| self.fail(error, seed));
        self.winners.extend(other.winners);
        self.stalled.extend(other.stalled);
    }
}
