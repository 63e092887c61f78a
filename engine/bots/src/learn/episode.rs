//! One game of self-play: the choices that were made in it, and what they teach.
//!
//! It is advantage actor-critic with an entropy bonus (Mnih and others, 2016). A move is made likelier by its advantage,
//! which is how much better the game looked some choices later than the network's value had promised. Advantages come
//! from generalised advantage estimation (Schulman and others, 2016).
//!
//! It departs from those papers in three ways. There is no discount; each choice has a small cost in its place. Lambda
//! grows with the number of a seat's choices, so that it suits short and long games alike. And early in training the
//! entropy bonus leans towards [rare cards](super::rarity).

use std::ops::Range;

use cardwright_core::base::ids::{Seat, TypeId};
use cardwright_core::base::limits;
use cardwright_core::base::rng::Rng;
use cardwright_core::play::ending::Ending;
use cardwright_core::play::machine::Machine;
use cardwright_core::play::question::{Ask, Driver, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::script::operation::Outcome;
use cardwright_core::state::{Phase, Redraw, State};

use super::gradient::Gradient;
use super::model::Model;
use super::network::{Network, Row, Term, backward};
use super::policy::{FREE_STREAK, Policy};
use super::reward::has_rivals;
use super::schedule::Schedule;
use crate::moves::Moves;

/// Of a game with more terms than this, the rest is played but not learnt from.
const MAX_TERMS: usize = 4_000_000;
/// What each choice costs, so that a move which changes nothing is not made.
const COST: f32 = 0.0005;
const STREAK_COST: f32 = 0.001;
/// In a short game, what came of it counts at least this much against the next choice's value.
const LEAST_LAMBDA: f32 = 0.92;
const VALUE_TRUST: f32 = 3.0;

struct Decision {
    seat: Seat,
    value: f32,
    /// Its entries in the tape's lists: the position's, then each move's.
    entries: Range<usize>,
    chosen: usize,
    /// How many choices its seat had made in a row before it.
    streak: u32,
}

/// All that the network saw and gave in one game.
#[derive(Default)]
pub struct Tape {
    decisions: Vec<Decision>,
    terms: Vec<Term>,
    /// By entry.
    lists: Vec<Range<usize>>,
    sums: Vec<Row>,
    probabilities: Vec<f32>,
    market_cards: Vec<Option<TypeId>>,
    by_logits: Vec<f32>,
}

/// One thread's working memory for self-play.
pub struct Actor {
    pub policy: Policy,
    pub moves: Moves,
    pub tape: Tape,
}

/// Answers for every seat from one network.
pub struct SelfPlay<'a> {
    pub rules: &'a Ruleset,
    pub model: &'a Model,
    pub actor: &'a mut Actor,
    pub rng: Rng,
    pub temperature: f32,
}

impl Actor {
    pub fn new(rules: &Ruleset) -> Self {
        Self { policy: Policy::new(rules), moves: Moves::default(), tape: Tape::default() }
    }
}

impl<'a> SelfPlay<'a> {
    pub fn new(rules: &'a Ruleset, model: &'a Model, actor: &'a mut Actor, rng: Rng) -> Self {
        Self { rules, model, actor, rng, temperature: 1.0 }
    }
}

/// A game that is not over after `last_turn` ends as it stands, with no winner.
pub fn play_until(machine: &mut Machine, last_turn: u32) -> Outcome<Ending> {
    while machine.cx.state.progress().phase != Phase::Over {
        if machine.cx.state.progress().turn >= last_turn {
            return machine.ending_so_far();
        }
        machine.step()?;
    }
    machine.ending()
}

impl Redraw for SelfPlay<'_> {}

impl Driver for SelfPlay<'_> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        let Actor { policy, moves, tape } = self.actor;
        Ok(moves.answer(self.rules, state, ask, |choice| {
            policy.weigh(self.rules, &self.model.network, choice, self.temperature);
            let chosen = policy.draw(&mut self.rng);
            if tape.terms.len() < MAX_TERMS {
                tape.record(ask.seat, policy, chosen);
            }
            chosen
        }))
    }

    fn wants_derived_values(&self, _: &Ask) -> bool {
        self.model.observes_derived_values
    }

    fn reads_errors(&self) -> bool {
        false
    }
}

impl Tape {
    pub fn clear(&mut self) {
        self.decisions.clear();
        self.terms.clear();
        self.lists.clear();
        self.sums.clear();
        self.probabilities.clear();
        self.market_cards.clear();
    }

    pub fn choices(&self) -> usize {
        self.decisions.len()
    }

    /// The type of every card that was on offer in a shared zone.
    pub fn market_cards(&self) -> impl Iterator<Item = TypeId> {
        self.market_cards.iter().flatten().copied()
    }

    pub fn last_seat(&self) -> Option<Seat> {
        self.decisions.last().map(|decision| decision.seat)
    }

    fn record(&mut self, seat: Seat, policy: &Policy, chosen: usize) {
        let (inputs, start, offset) = (&policy.encoder.inputs, self.lists.len(), self.terms.len());
        self.terms.extend_from_slice(&inputs.terms);
        self.lists.extend(inputs.lists().map(|list| offset + list.start..offset + list.end));
        self.sums.extend_from_slice(&policy.outputs.sums);
        self.market_cards.push(None);
        self.market_cards.extend_from_slice(&inputs.market_cards);
        self.probabilities.push(0.0);
        self.probabilities.extend_from_slice(&policy.probabilities);
        let streak = self.decisions.last().filter(|last| last.seat == seat).map_or(0, |last| last.streak + 1);
        self.decisions.push(Decision {
            seat,
            value: policy.outputs.value,
            entries: start..self.lists.len(),
            chosen,
            streak,
        });
    }

    pub fn learn(
        &mut self,
        rules: &Ruleset,
        network: &Network,
        rewards: [f32; limits::SEATS],
        schedule: Schedule,
        gradient: &mut Gradient,
    ) {
        let streak_cost = if has_rivals(rules) { STREAK_COST } else { 0.0 };
        let mut counts = [0.0f32; limits::SEATS];
        self.decisions.iter().for_each(|decision| counts[decision.seat.index()] += 1.0);
        // For each seat, what came of the game after this choice: as the advantage takes it, and as the value does.
        let (mut soon, mut late) = (rewards, rewards);
        for Decision { seat, value, entries, chosen, streak } in self.decisions.iter().rev() {
            let (soon, late) = (&mut soon[seat.index()], &mut late[seat.index()]);
            let cost = COST + streak_cost * streak.saturating_sub(FREE_STREAK).min(10) as f32;
            let (advantage, error) = (*soon - cost - value, *late - cost - value);
            let count = counts[seat.index()];
            let lambda = |trust: f32| (count / (count + trust)).max(LEAST_LAMBDA);
            (*soon, *late) =
                (value + lambda(schedule.trust) * advantage, value + lambda(VALUE_TRUST) * error);
            let probabilities = &self.probabilities[entries.start + 1..entries.end];
            self.by_logits.clear();
            self.by_logits.extend(probabilities.iter().zip(&self.market_cards[entries.start + 1..]).map(
                |(&rng, &market_card)| {
                    schedule.curiosity * network.prior(market_card) - libm::logf(rng + 1e-9)
                },
            ));
            let mean: f32 =
                probabilities.iter().zip(&self.by_logits).map(|(rng, surprise)| rng * surprise).sum();
            for (position, (by_logit, rng)) in self.by_logits.iter_mut().zip(probabilities).enumerate() {
                let surprise = *by_logit;
                *by_logit = advantage * (f32::from(position == *chosen) - rng)
                    + schedule.entropy * rng * (surprise - mean);
            }
            let sums = &mut self.sums[entries.clone()];
            backward(sums, error, &self.by_logits);
            let weights = [1.0].iter().chain(&self.by_logits);
            for ((list, by_sum), weight) in self.lists[entries.clone()].iter().zip(sums).zip(weights) {
                // Most moves are so unlikely that they have next to nothing to learn.
                if weight.abs() > 1e-4 {
                    gradient.add(&self.terms[list.clone()], by_sum);
                }
            }
        }
    }
}
