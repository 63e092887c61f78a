//! Keeps a learner trying the cards of a market that it has given up.
//!
//! A policy learns nothing about a move that it never makes, so a card that was bad for a beginner would stay untried.
//! Each type that is taken too seldom gets a bonus. The policy still chooses when to take it, so it tries the card
//! where that costs least, which is beside the cards that it works with. The bonuses fade well before training ends.

use cardwright_core::base::ids::{IdVec, TypeId};
use cardwright_core::rules::Ruleset;

/// The bonus for a type that is taken `e` times less often than is wanted, and the most that any gets.
const BONUS: f32 = 0.03;
const MOST: f32 = 0.1;
/// How far a bonus moves in a round, since one round's count is noisy.
const RATE: f32 = 0.1;

pub struct Bonuses(IdVec<TypeId, f32>);

/// For each type, how often it was offered, and the sum of its probabilities of being taken.
#[derive(Default)]
pub struct Uptake(IdVec<TypeId, (f32, f32)>);

impl Uptake {
    pub fn clear(&mut self, rules: &Ruleset) {
        self.0.raw.clear();
        self.0.raw.resize(rules.definition.types.len(), (0.0, 0.0));
    }

    pub fn add(&mut self, (card_type, probability): (TypeId, f32)) {
        let (offered, taken) = &mut self.0[card_type];
        (*offered, *taken) = (*offered + 1.0, *taken + probability);
    }
}

impl Bonuses {
    pub fn new(rules: &Ruleset) -> Self {
        Self(rules.definition.types.iter().map(|_| 0.0).collect())
    }

    pub fn of(&self, market_card: Option<TypeId>) -> f32 {
        market_card.map_or(0.0, |card_type| self.0[card_type])
    }

    /// `wanted` is the share of its offers in which each type should be taken.
    pub fn adjust<'a>(&mut self, uptakes: impl Iterator<Item = &'a Uptake> + Clone, wanted: f32) {
        for (card_type, bonus) in self.0.iter_mut_enumerated() {
            let counts = uptakes.clone().map(|uptake| uptake.0[card_type]);
            let (offered, taken) =
                counts.fold((0.0, 0.0), |sums, counts| (sums.0 + counts.0, sums.1 + counts.1));
            if offered > 0.0 {
                let lack = libm::logf(wanted / (taken / offered + 1e-9));
                *bonus += RATE * ((BONUS * lack).clamp(0.0, MOST) - *bonus);
            }
        }
    }
}
