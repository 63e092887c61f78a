//! A trained network at a table: it weighs a choice's moves, and makes one.

use super::episode::FREE_STREAK;
use super::features::Encoder;
use super::network::{Network, Outputs};
use super::reward::has_rivals;
use crate::base::chance::Chance;
use crate::bots::moves::Choice;
use crate::rules::Ruleset;

/// From this many answers in one turn on, a bot grows ever more erratic, so that no loop holds it for good.
const PATIENCE: u32 = 100;
/// What adding one row costs, in the units of a script's work.
const ROW_WORK: u64 = 2;

/// One thread's working memory for a game's networks.
pub struct Policy {
    pub encoder: Encoder,
    pub outputs: Outputs,
    /// Each move's probability, once a choice has been weighed.
    pub chances: Vec<f32>,
    /// Counts its work, for budgets.
    pub work: u64,
}

impl Policy {
    pub fn new(rules: &Ruleset) -> Self {
        Self { encoder: Encoder::new(rules), outputs: Outputs::default(), chances: Vec::new(), work: 0 }
    }

    /// A `temperature` of 1 gives the chances that it was trained with, and a lower one favours the best move more.
    pub fn weigh(&mut self, rules: &Ruleset, network: &Network, choice: &Choice, temperature: f32) {
        self.encoder.encode(rules, network, choice);
        network.evaluate(&self.encoder.inputs, &mut self.outputs);
        let rows = self.encoder.inputs.terms.len() + 4 * choice.moves.len() + choice.state.card_count() / 2;
        self.work +=
            ROW_WORK * rows as u64 + if choice.picks.is_empty() { choice.ask.glance.work } else { 0 };
        let beyond = |answers: u32| choice.ask.answers_in_step.saturating_sub(answers) as f32 / 10.0;
        // It may have learnt to leave a loop one time in four, which always making the likeliest move would never do.
        let least = if has_rivals(rules) { beyond(FREE_STREAK).min(1.0) } else { 0.0 };
        softmax(&self.outputs.logits, temperature.max(least) + beyond(PATIENCE), &mut self.chances);
    }

    /// A position among the moves that were last weighed.
    pub fn draw(&self, chance: &mut Chance) -> usize {
        draw(&self.chances, chance)
    }
}

pub fn softmax(logits: &[f32], temperature: f32, chances: &mut Vec<f32>) {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    chances.clear();
    chances.extend(logits.iter().map(|logit| libm::expf((logit - highest) / temperature)));
    let total: f32 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
}

pub fn draw(chances: &[f32], chance: &mut Chance) -> usize {
    let mut left = chance.fraction();
    let drawn = chances.iter().position(|share| {
        left -= share;
        left < 0.0
    });
    // Rounding may leave a little over.
    drawn.unwrap_or_else(|| {
        (0..chances.len()).max_by(|&one, &other| chances[one].total_cmp(&chances[other])).unwrap_or(0)
    })
}
