//! The same seeds in one version of a game for each value of an option or a card's param.

use std::rc::Rc;

use cardwright_core::rules::Ruleset;

use crate::balance::{Balance, Findings};
use crate::batch::{BatchError, Study};

/// One for each version, each with players of its own.
pub struct Sweep(pub Vec<Balance>);

impl Study for Sweep {
    type Tally = Vec<Findings>;

    fn chunk(&self) -> u64 {
        self.0[0].chunk()
    }

    fn play(&self, rules: &[Rc<Ruleset>], games: &[(u64, u64)]) -> Result<Vec<Findings>, BatchError> {
        let play = |(version, balance): (usize, &Balance)| {
            balance.play(&rules[version..], games).map_err(|failure| failure.in_subject(version))
        };
        self.0.iter().enumerate().map(play).collect()
    }
}
