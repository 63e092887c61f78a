//! The choices that were made in one game of training, and what they teach.
//!
//! It is advantage actor-critic with an entropy bonus (Mnih and others, 2016). A move is made likelier by its advantage,
//! which is how much better the game looked some choices later than the network's value had promised. Advantages come
//! from generalised advantage estimation (Schulman and others, 2016).
//!
//! It departs from those papers in three ways. There is no discount; each choice has a small cost in its place. Lambda
//! grows with the number of a seat's choices, so that it suits short and long games alike. And the bonus also favours
//! cards that are [seldom offered](super::rarity) or [seldom taken](super::neglect).

use std::ops::Range;

use cardwright_core::base::ids::{Seat, TypeId};
use cardwright_core::base::limits;
use cardwright_core::rules::Ruleset;

use super::gradient::Gradient;
use super::inputs::Term;
use super::neglect::Bonuses;
use super::network::Network;
use super::passes::{Lesson, backward};
use super::policy::{FREE_STREAK, Policy};
use super::reward::has_rivals;
use super::schedule::Schedule;
use super::vector::Row;

/// Of a game with more terms than this, the rest is played but not learnt from.
const MAX_TERMS: usize = 4_000_000;
/// What each choice costs, so that a move which changes nothing is not made.
const COST: f32 = 0.0002;
const STREAK_COST: f32 = 0.001;
/// In a short game, what came of it counts at least this much against the next choice's value.
const LEAST_LAMBDA: f32 = 0.9;
/// The schedule's `trust`, for what the value learns from.
const VALUE_TRUST: f32 = 5.0;
/// The schedule's entropy bonus is for a seat with so many choices in a game.
const USUAL_CHOICES: f32 = 30.0;
/// The advantage that a script's move is given while it is copied. Its size only weighs copying against the value.
const EXAMPLE_WEIGHT: f32 = 0.3;

struct Decision {
    seat: Seat,
    turn: u32,
    value: f32,
    /// Its moves, among the tape's.
    moves: Range<usize>,
    chosen: usize,
    /// Whether `chosen` is a script's move, which the network is to copy.
    is_example: bool,
    /// How many choices its seat had made in a row before it.
    streak: u32,
}

/// All that the network saw and gave in one game.
#[derive(Default)]
pub struct Tape {
    decisions: Vec<Decision>,
    terms: Vec<Term>,
    /// For each decision, where its terms start and where each of its lists ends.
    bounds: Vec<usize>,
    layers: Vec<Row>,
    /// By move.
    probabilities: Vec<f32>,
    market_cards: Vec<Option<TypeId>>,
    by_logits: Vec<f32>,
}

impl Tape {
    pub fn clear(&mut self) {
        self.decisions.clear();
        self.terms.clear();
        self.bounds.clear();
        self.layers.clear();
        self.probabilities.clear();
        self.market_cards.clear();
    }

    pub fn choices(&self) -> usize {
        self.decisions.len()
    }

    /// The type of every card that was on offer in a shared zone, with the probability that it had of being taken.
    pub fn offers(&self) -> impl Iterator<Item = (TypeId, f32)> {
        self.market_cards
            .iter()
            .zip(&self.probabilities)
            .filter_map(|(&card, &probability)| Some((card?, probability)))
    }

    pub fn last_seat(&self) -> Option<Seat> {
        self.decisions.last().map(|decision| decision.seat)
    }

    pub fn record(&mut self, seat: Seat, turn: u32, policy: &Policy, chosen: usize, is_example: bool) {
        if self.terms.len() >= MAX_TERMS {
            return;
        }
        let (inputs, start, offset) = (&policy.encoder.inputs, self.probabilities.len(), self.terms.len());
        self.terms.extend_from_slice(&inputs.terms);
        self.bounds.push(offset);
        self.bounds.extend(inputs.ends.iter().map(|end| offset + end));
        self.layers.extend_from_slice(&policy.outputs.layers);
        self.market_cards.extend_from_slice(&inputs.market_cards);
        self.probabilities.extend_from_slice(&policy.probabilities);
        let streak = self
            .decisions
            .last()
            .filter(|last| (last.seat, last.turn) == (seat, turn))
            .map_or(0, |last| last.streak + 1);
        self.decisions.push(Decision {
            seat,
            turn,
            value: policy.outputs.value,
            moves: start..self.probabilities.len(),
            chosen,
            is_example,
            streak,
        });
    }

    pub fn learn(
        &mut self,
        rules: &Ruleset,
        network: &Network,
        rewards: [f32; limits::SEATS],
        schedule: Schedule,
        bonuses: &Bonuses,
        gradient: &mut Gradient,
    ) {
        let streak_cost = if has_rivals(rules) { STREAK_COST } else { 0.0 };
        let mut counts = [0.0f32; limits::SEATS];
        self.decisions.iter().for_each(|decision| counts[decision.seat.index()] += 1.0);
        // For each seat, what came of the game after this choice: as the advantage takes it, and as the value does.
        let (mut soon, mut late) = (rewards, rewards);
        for (number, Decision { seat, value, moves, chosen, is_example, streak, .. }) in
            self.decisions.iter().enumerate().rev()
        {
            let (soon, late) = (&mut soon[seat.index()], &mut late[seat.index()]);
            let cost = COST + streak_cost * streak.saturating_sub(FREE_STREAK).min(10) as f32;
            let (advantage, error) = (*soon - cost - value, *late - cost - value);
            let count = counts[seat.index()];
            let lambda = |trust: f32| (count / (count + trust)).max(LEAST_LAMBDA);
            *soon = value + lambda(schedule.trust) * advantage;
            *late = value + lambda(VALUE_TRUST) * error;
            let (advantage, entropy) = match schedule.imitates {
                true => (if *is_example { EXAMPLE_WEIGHT } else { 0.0 }, 0.0),
                // The more choices a game has, the less each of them matters.
                false => (advantage, schedule.entropy * (USUAL_CHOICES / count).sqrt()),
            };
            // The bonuses are known for every move, so they need no sample: a move gains by its bonus over the mean.
            let probabilities = &self.probabilities[moves.clone()];
            let bonus = |(&probability, &card): (&f32, _)| {
                bonuses.of(card)
                    + entropy * (schedule.curiosity * network.prior(card) - libm::logf(probability + 1e-9))
            };
            self.by_logits.clear();
            self.by_logits.extend(probabilities.iter().zip(&self.market_cards[moves.clone()]).map(bonus));
            let mean: f32 = probabilities
                .iter()
                .zip(&self.by_logits)
                .map(|(probability, bonus)| probability * bonus)
                .sum();
            for (position, (by_logit, probability)) in
                self.by_logits.iter_mut().zip(probabilities).enumerate()
            {
                *by_logit = advantage * (f32::from(position == *chosen) - probability)
                    + probability * (*by_logit - mean);
            }
            // Each decision has two more bounds than moves, and three more layers.
            let (bounds, layers) = (
                &self.bounds[moves.start + 2 * number..],
                &self.layers[moves.start + 3 * number..][..moves.len() + 3],
            );
            let lesson =
                Lesson { terms: &self.terms, bounds, layers, by_value: error, by_logits: &self.by_logits };
            backward(network, &lesson, gradient);
        }
    }
}
