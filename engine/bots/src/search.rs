//! The `easy` and `search:N` players: information-set Monte Carlo tree search (ISMCTS), after Cowling, Powley and
//! Whitehouse (2012). Each iteration plays out one determinization that fits the seat's view.
//!
//! The paper draws the hidden cards at the root. Here the turn is run again from its start, since a script may already
//! hold a secret in a variable. See `resample`.

use cardwright_core::base::rng::mix;
use cardwright_core::play::question::{Ask, Picks};
use cardwright_core::play::session::Session;

use crate::random;
use crate::sampler::Sampler;
use crate::tree::Tree;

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
    let Some(mut sampler) = Sampler::find(real, ask, tree, budget.work / 4, mix(seed, 1)) else {
        return random::pick(ask, seed);
    };
    sampler.work_left = budget.work;
    for iteration in 0..u64::from(budget.iterations) {
        if let Some((_, playout)) = sampler.play_any(mix(mix(seed, 2), iteration), |_, _| {}) {
            sampler.policy().learn(&playout);
        }
        if sampler.work_left == 0 {
            break;
        }
    }
    sampler.policy().best_answer()
}
