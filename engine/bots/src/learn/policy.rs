//! A trained network at a table: it weighs a choice's moves, and makes one.

use cardwright_core::base::rng::Rng;
use cardwright_core::rules::Ruleset;

use super::describer::Encoder;
use super::network::Network;
use super::passes::{Outputs, evaluate};
use super::reward::has_rivals;
use crate::moves::Choice;

/// From this many answers in one turn on, a bot grows ever more erratic, so that no loop holds it for good.
const PATIENCE: u32 = 100;
/// What adding one row costs, in the units of a script's work.
const ROW_WORK: u64 = 2;

/// One thread's working memory for a game's networks.
pub struct Policy {
    pub encoder: Encoder,
    pub outputs: Outputs,
    /// Each move's probability, once a choice has been weighed.
    pub probabilities: Vec<f32>,
    /// Counts its work, for budgets.
    pub work: u64,
    pub deriving_work: u64,
}

impl Policy {
    pub fn new(rules: &Ruleset) -> Self {
        Self {
            encoder: Encoder::new(rules),
            outputs: Outputs::default(),
            probabilities: Vec::new(),
            work: 0,
            deriving_work: 0,
        }
    }

    /// A `temperature` of 1 gives the probabilities that it was trained with, and a lower one favours the best move more.
    pub fn weigh(&mut self, rules: &Ruleset, network: &Network, choice: &Choice, temperature: f32) {
        self.encoder.encode(rules, network, choice);
        evaluate(network, &self.encoder.inputs, &mut self.outputs);
        let inputs = &self.encoder.inputs;
        let rows = 100
            + inputs.terms.len()
            + inputs.ends[0]
            + 4 * choice.moves.len()
            + choice.state.card_count() / 2;
        self.work += ROW_WORK * rows as u64;
        self.deriving_work += if choice.picks.is_empty() { choice.ask.derived.work } else { 0 };
        let beyond = |answers: u32| choice.ask.answers_in_step.saturating_sub(answers) as f32 / 10.0;
        // It may have learnt to leave a loop one time in four, which always making the likeliest move would never do.
        let least = if has_rivals(rules) { beyond(FREE_STREAK).min(1.0) } else { 0.0 };
        softmax(&self.outputs.logits, temperature.max(least) + beyond(PATIENCE), &mut self.probabilities);
    }

    /// A position among the moves that were last weighed.
    pub fn draw(&self, rng: &mut Rng) -> usize {
        draw(&self.probabilities, rng)
    }
}

pub fn softmax(logits: &[f32], temperature: f32, probabilities: &mut Vec<f32>) {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    probabilities.clear();
    probabilities.extend(logits.iter().map(|logit| libm::expf((logit - highest) / temperature)));
    let total: f32 = probabilities.iter().sum();
    probabilities.iter_mut().for_each(|probability| *probability /= total);
}

pub fn draw(probabilities: &[f32], rng: &mut Rng) -> usize {
    let mut left = rng.fraction();
    let drawn = probabilities.iter().position(|share| {
        left -= share;
        left < 0.0
    });
    // Rounding may leave a little over.
    drawn.unwrap_or_else(|| {
        (0..probabilities.len())
            .max_by(|&one, &other| probabilities[one].total_cmp(&probabilities[other]))
            .unwrap_or(0)
    })
}

/// A longer run of one seat's choices costs it more, or rivals would outdo each other at a free combo without end.
pub const FREE_STREAK: u32 = 15;
