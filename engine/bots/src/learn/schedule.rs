//! How the terms of learning change from the start of a phase of training to its end.
//!
//! Each was chosen on all the benchmark's games together, apart from the one that is held out.

/// Over this many rounds the steps grow to their full size. Full steps at once fix on the first plan that works.
const WARM_UP: f32 = 200.0;
const CHOICES_A_ROUND: f32 = 500.0;
/// Later phases have up to so many times that.
const MOST_GROWTH: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Self-play, from nothing.
    First,
    /// Copying a scripted player.
    Imitation,
    /// Self-play after a card was changed.
    Adaptation,
    /// Self-play that goes on from a good player, which has had so many such phases.
    Further(u32),
}

#[derive(Clone, Copy)]
pub struct Schedule {
    /// The size of a step, and how many choices it is taken on.
    pub rate: f32,
    pub choices_a_round: u64,
    /// The weight of a bonus for keeping every move in play, so that none is given up too soon.
    pub entropy: f32,
    /// How far that bonus leans towards [rare cards](super::rarity).
    pub curiosity: f32,
    /// The share of its offers in which [each card of a market](super::neglect) should be taken.
    pub least_uptake: f32,
    /// How far the value is trusted in place of the ending, where a seat has many choices. At first it knows only
    /// that points are good, and would teach a player to grab them.
    pub trust: f32,
    /// How much of a reward is the margin, which tells a beginner more than the result does.
    pub margin_share: f32,
    pub imitates: bool,
}

impl Schedule {
    /// `share` is how much of the phase is done, in that many `rounds`.
    pub fn at(phase: Phase, share: f32, rounds: u32) -> Self {
        // How far a first phase would have got, by the time that it knew as much.
        let age = match phase {
            Phase::First | Phase::Imitation => share,
            Phase::Adaptation => 0.3 + 0.7 * share,
            Phase::Further(_) => 0.5 + 0.5 * share,
        };
        let between = |start: f32, end: f32| start + age * (end - start);
        // What is left to learn is ever finer, and needs more games to tell it from luck.
        let size = if let Phase::Further(phases) = phase {
            (1.0 + phases as f32).sqrt().min(MOST_GROWTH)
        } else {
            1.0
        };
        Self {
            rate: 0.028 * between(1.0, 0.03) * (rounds as f32 / WARM_UP).min(1.0).sqrt(),
            choices_a_round: (CHOICES_A_ROUND * size) as u64,
            entropy: 0.04 * libm::powf(0.15, age),
            curiosity: if let Phase::Further(_) = phase { 0.0 } else { between(1.0, 0.0) },
            least_uptake: if phase == Phase::Imitation {
                0.0
            } else {
                0.06 * ((0.75 - share) / 0.3).clamp(0.0, 1.0)
            },
            trust: between(1.5, 7.0),
            margin_share: between(0.8, 0.55),
            imitates: phase == Phase::Imitation,
        }
    }
}
