//! How the terms of learning change from the start of training to its end.
//!
//! Each was chosen on a deck-builder, a duel and Hearts together, over several seeds.

/// Over this many rounds the steps grow to their full size. Full steps at once fix on the first plan that works.
const WARM_UP: f32 = 200.0;

#[derive(Clone, Copy)]
pub struct Schedule {
    /// The size of a step.
    pub rate: f32,
    /// The weight of a bonus for keeping every move in play, so that none is given up too soon.
    pub entropy: f32,
    /// How far that bonus leans towards [rare cards](super::rarity).
    pub curiosity: f32,
    /// How far the value is trusted in place of the ending, where a seat has many choices. At first it knows only
    /// that points are good, and would teach a player to grab them.
    pub trust: f32,
    /// How much of a reward is the margin, which tells a beginner more than the result does.
    pub margin_share: f32,
}

impl Schedule {
    /// `share` is how much of the training is done, in that many `rounds`.
    pub fn at(share: f32, rounds: u32) -> Self {
        let between = |start: f32, end: f32| start + share * (end - start);
        Self {
            rate: between(0.04, 0.004) * (rounds as f32 / WARM_UP).min(1.0).sqrt(),
            entropy: between(0.04, 0.01),
            curiosity: between(1.0, 0.0),
            trust: between(1.5, 5.0),
            margin_share: between(0.6, 0.25),
        }
    }
}
