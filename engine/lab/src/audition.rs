//! How a player does against a table of another, with each side in turn.

use std::rc::Rc;

use cardwright_bots::Player;
use cardwright_core::content::definition::Goal;
use cardwright_core::rules::Ruleset;
use serde::Serialize;

use crate::batch::{BatchError, Study};
use crate::playout::Playout;
use crate::simulate::chunk_for;
use crate::statistics::{Interval, Z95, ratio, wilson};

pub struct Audition {
    pub player: Player,
    /// It takes every other side.
    pub rival: Player,
}

#[derive(Clone, Copy, Default)]
pub struct Results {
    games: u64,
    wins: u64,
    /// Of the games that were finished: their number, and the sums of the player's scores and of their squares.
    finished: u64,
    scores: f64,
    squares: f64,
}

/// The player's win rate, or its mean score where that is the goal.
#[derive(Clone, Copy, Serialize)]
pub struct Performance {
    pub games: u64,
    pub value: f64,
    pub ci95: Interval,
}

impl Results {
    pub fn absorb(&mut self, other: Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.finished += other.finished;
        self.scores += other.scores;
        self.squares += other.squares;
    }

    pub fn performance(&self, goal: Goal) -> Performance {
        let (games, mean) = (self.games, ratio(self.scores, self.finished));
        let error =
            Z95 * ratio((ratio(self.squares, self.finished) - mean * mean).max(0.0), self.finished).sqrt();
        match goal {
            Goal::Win => {
                Performance { games, value: ratio(self.wins as f64, games), ci95: wilson(self.wins, games) }
            }
            Goal::Score => Performance { games, value: mean, ci95: [mean - error, mean + error] },
        }
    }
}

impl Study for Audition {
    type Tally = Results;

    fn chunk(&self) -> u64 {
        chunk_for(&[self.player.clone(), self.rival.clone()])
    }

    fn play(&self, rules: &[Rc<Ruleset>], games: &[(u64, u64)]) -> Result<Results, BatchError> {
        let (rules, mut results) = (&rules[0], Results::default());
        let sides = rules.sides().count() as u64;
        for (place, side) in (0..).zip(rules.sides()) {
            let seated = |seat| if side.contains(seat) { &self.player } else { &self.rival };
            let players = Vec::from_iter(rules.seat_ids().map(seated).cloned());
            let mut table = Playout::new(rules, &players);
            for &(_, seed) in games.iter().filter(|(number, _)| number % sides == place) {
                let (ending, _) = table.play(seed).map_err(|error| BatchError::game(seed, error))?;
                results.games += 1;
                results.wins += u64::from(ending.outright.overlaps(side));
                if let Some(seat) = side.iter().next().filter(|_| !ending.is_cut_off) {
                    let score = ending.scores[seat.index()] as f64;
                    results.absorb(Results {
                        finished: 1,
                        scores: score,
                        squares: score * score,
                        ..Results::default()
                    });
                }
            }
        }
        Ok(results)
    }
}
