//! Information-set Monte Carlo tree search: each iteration plays out one world that fits the seat's view.

use super::random;
use super::tree::Tree;
use super::worlds::Worlds;
use crate::base::chance::mix;
use crate::play::question::{Ask, Picks};
use crate::play::session::Session;

#[derive(Clone, Copy)]
pub struct Budget {
    pub iterations: u32,
    /// Ends the search early in a game that is costly to play out.
    pub work: u64,
}

pub fn choose(real: &Session, ask: &Ask, budget: Budget, seed: u64) -> Picks {
    let mut tree = Tree::new(&real.rules, &real.now, ask, mix(seed, 0));
    if tree.is_forced() {
        return tree.best_answer();
    }
    let Some(mut worlds) = Worlds::find(real, ask, tree, budget.work / 4, mix(seed, 1)) else {
        return random::pick(ask, seed);
    };
    worlds.work_left = budget.work;
    for iteration in 0..u64::from(budget.iterations) {
        if let Some((_, playout)) = worlds.play_any(mix(mix(seed, 2), iteration), |_, _| {}) {
            worlds.guide().learn(&playout);
        }
        if worlds.work_left == 0 {
            break;
        }
    }
    worlds.guide().best_answer()
}
