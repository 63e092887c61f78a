//! Tells a game that its bots will never end from one that is merely long.
//!
//! The measure is how long random players take. If they cannot end the game either, the error is the game's, and it
//! runs into its limits as ever. Else a game has stalled once it is well past their longest and
//! - has gone round and round through positions that it was in before, or
//! - is far past their longest, and has long shown no new scores.

use cardwright_bots::survey::Survey;
use cardwright_core::base::diagnostic::{Cause, Diagnostic};
use cardwright_core::base::rng::mix;
use cardwright_core::play::machine::Machine;
use cardwright_core::rules::Ruleset;
use rustc_hash::FxHashSet;

/// No game is looked at before this turn.
pub const FIRST_TURN: u32 = 50;
const IDLE_ROUNDS: u32 = 20;
const LEAST_FLAT_TURNS: u32 = 200;

pub struct Watch<'a> {
    rules: &'a Ruleset,
    /// Hashes of this game's positions and scores.
    seen: FxHashSet<u64>,
    /// The turns since the last new position, and since the last new scores.
    idle_turns: u32,
    flat_turns: u32,
}

impl<'a> Watch<'a> {
    pub fn new(rules: &'a Ruleset) -> Self {
        Self { rules, seen: FxHashSet::default(), idle_turns: 0, flat_turns: 0 }
    }

    pub fn start_game(&mut self) {
        self.seen.clear();
        (self.idle_turns, self.flat_turns) = (0, 0);
    }

    fn usual_turns(&self) -> Option<u32> {
        *self.rules.usual_turns.get_or_init(|| {
            let survey = Survey::of(self.rules);
            (!survey.endings.is_empty()).then_some(survey.most_turns)
        })
    }

    /// Whether a game that has run this long is worth looking at.
    pub fn is_long(&self, turn: u32) -> bool {
        turn >= FIRST_TURN && self.usual_turns().is_some_and(|usual| turn > 2 * usual)
    }

    /// Call it after each turn of a long game.
    pub fn has_stalled(&mut self, machine: &mut Machine) -> bool {
        let scores = machine.ending_so_far().map(|ending| ending.scores).unwrap_or_default();
        let scores = scores.iter().fold(0, |hash, &score| mix(hash, score as u64));
        let position = machine.cx.state.omniscient().position_hash(self.rules);
        self.idle_turns = if self.seen.insert(position) { 0 } else { self.idle_turns + 1 };
        self.flat_turns = if self.seen.insert(scores) { 0 } else { self.flat_turns + 1 };
        let usual = self.usual_turns().unwrap_or(u32::MAX);
        self.idle_turns >= IDLE_ROUNDS * self.rules.seats as u32
            || self.flat_turns >= usual.saturating_mul(5).max(LEAST_FLAT_TURNS)
    }

    /// Whether it is a limit on a game's length that the bots ran into, though random players do not.
    pub fn is_their_doing(&self, error: &Diagnostic) -> bool {
        error.0.cause == Cause::Limit && error.0.is_overlong && self.usual_turns().is_some()
    }
}
