//! One of `strong`'s playouts: every seat plays as `learned` does, until the network's value can judge the position.

use cardwright_core::base::diagnostic::Cause;
use cardwright_core::base::ids::{CardId, Seat, SeatSet};
use cardwright_core::base::limits;
use cardwright_core::base::rng::{Rng, mix};
use cardwright_core::content::definition::Goal;
use cardwright_core::play::question::{Ask, Picks};
use cardwright_core::play::session::Session;
use cardwright_core::rules::Ruleset;
use cardwright_core::state::{State, stable_bits};

use super::belief::Belief;
use super::puct::Tree;
use crate::learn::Model;
use crate::learn::policy::{Policy, softmax};
use crate::moves::{Action, Choice, Moves};
use crate::random;
use crate::sampler::{PlayoutEnd, RolloutPolicy, delay};

/// A playout lasts as many whole rounds as have about this many choices.
const CHOICES_AHEAD: f32 = 20.0;
/// It ends after this many choices, even in mid-turn.
const MAX_CHOICES: u32 = 300;
/// How often another seat is taken to have answered at random, so that no answer of theirs is unthinkable.
const EXPLORATION_RATE: f32 = 0.15;
/// Beyond the tree the seats play nearly their best. Within it, the prior is kept broad.
const TEMPERATURE: f32 = 0.3;
const TREE_TEMPERATURE: f32 = 1.5;
/// Of an ending's worth.
const MARGIN_SHARE: f32 = 0.15;

pub struct Lookahead<'a> {
    moves: Moves,
    belief: Belief<'a>,
    /// The first choices of a playout, which are given.
    opening: Vec<Action>,
    chooser: Chooser<'a>,
}

struct Chooser<'a> {
    rules: &'a Ruleset,
    model: &'a Model,
    seat: Seat,
    /// The seat's first choice from this turn on ends a playout.
    horizon: u32,
    policy: Policy,
    tree: Tree,
    run: Run,
}

/// What one playout has come to so far.
#[derive(Default)]
struct Run {
    seed: u64,
    choices: u32,
    is_over: bool,
    /// The seats that have left the tree.
    beyond: SeatSet,
    /// For each seat: a hash of its moves, how often it has answered, and how the game last looked to it.
    trails: [u64; limits::SEATS],
    answers: [u32; limits::SEATS],
    values: [f32; limits::SEATS],
}

impl<'a> Lookahead<'a> {
    pub fn new(real: &'a Session, seat: Seat, model: &'a Model, belief: Belief<'a>) -> Self {
        let rules = &*real.rules;
        let rounds = (CHOICES_AHEAD / (model.choices_a_turn * rules.seats as f32).max(0.1)).ceil().max(1.0);
        let horizon = real.now.progress().turn + rounds as u32 * rules.seats as u32;
        let (policy, tree, run) = (Policy::new(rules), Tree::default(), Run::default());
        Self {
            moves: Moves::default(),
            belief,
            opening: Vec::new(),
            chooser: Chooser { rules, model, seat, horizon, policy, tree, run },
        }
    }

    /// `value` is how the game looks to the seat before its move.
    pub fn start(&mut self, opening: impl Iterator<Item = Action>, seed: u64, value: f32) {
        self.opening.clear();
        self.opening.extend(opening);
        self.chooser.run = Run { seed, ..Run::default() };
        self.chooser.run.values[self.chooser.seat.index()] = value;
    }

    /// What the playout was worth to the seat.
    pub fn finish(&mut self, end: &PlayoutEnd) -> f32 {
        let Chooser { rules, model, seat, run, tree, .. } = &mut self.chooser;
        let (own, is_duel) =
            (run.values[seat.index()], rules.definition.goal == Goal::Win && rules.sides().count() == 2);
        let mut normaliser = model.normaliser;
        normaliser.margin_share = MARGIN_SHARE;
        let mut rewards = [0.0; limits::SEATS];
        for other in rules.seat_ids() {
            let reward = match end {
                PlayoutEnd::Ended(ending) => normaliser.reward(rules, ending, other),
                PlayoutEnd::Failed(Cause::Limit) => -1.0,
                // A bot that shunned an invalid card would hide the error, so that too is judged as it stands.
                _ if rules.teams[*seat].contains(other) => own,
                _ if is_duel => -own,
                _ => run.values[other.index()],
            };
            rewards[other.index()] = reward - delay(rules, run.answers[other.index()]);
        }
        tree.back_up(&rewards);
        rewards[seat.index()]
    }
}

impl RolloutPolicy for Lookahead<'_> {
    fn answer_at_root(&mut self, state: &State, ask: &Ask) -> Picks {
        let (chooser, mut opening) = (&mut self.chooser, self.opening.iter());
        self.moves.answer(chooser.rules, state, ask, |choice| {
            let given = opening
                .next()
                .and_then(|&action| choice.moves.iter().position(|candidate| candidate.action == action));
            let chosen = given.unwrap_or_else(|| chooser.choose(choice));
            chooser.follow(choice, chosen)
        })
    }

    fn answer(&mut self, state: &State, ask: &Ask) -> Option<Picks> {
        let chooser = &mut self.chooser;
        let picks = self.moves.answer(chooser.rules, state, ask, |choice| {
            chooser.run.answers[ask.seat.index()] += u32::from(choice.picks.is_empty());
            let chosen = chooser.choose(choice);
            chooser.follow(choice, chosen)
        });
        (!chooser.run.is_over).then_some(picks)
    }

    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.chooser.policy.work)
            + std::mem::take(&mut self.chooser.policy.deriving_work)
            + std::mem::take(&mut self.belief.work)
    }

    fn models_opponents(&self) -> bool {
        true
    }

    fn guess(&mut self, state: &State, ask: &Ask, word: u64) -> Picks {
        let (Chooser { rules, model, policy, .. }, mut rng) = (&mut self.chooser, Rng::new(word));
        if rng.fraction() < EXPLORATION_RATE {
            return random::pick(ask, rng.word());
        }
        self.moves.answer(rules, state, ask, |choice| {
            policy.weigh(rules, &model.network, choice, 1.0);
            policy.draw(&mut rng)
        })
    }

    fn reweight(&mut self, state: &mut State, is_hidden: &dyn Fn(&State, CardId) -> bool, rng: &mut Rng) {
        self.belief.reweight(state, is_hidden, rng);
    }

    fn wants_derived_values(&self) -> bool {
        self.chooser.model.observes_derived_values
    }
}

impl Chooser<'_> {
    fn choose(&mut self, choice: &Choice) -> usize {
        let Self { rules, model, policy, tree, run, .. } = self;
        let (seat, state) = (choice.ask.seat, choice.state);
        if run.is_over {
            return 0;
        }
        run.choices += 1;
        run.is_over =
            seat == self.seat && state.progress().turn >= self.horizon || run.choices >= MAX_CHOICES;
        let situation = (!run.is_over && !run.beyond.contains(seat)).then(|| {
            policy.work += 200 + 4 * state.card_count() as u64;
            let offer = choice.moves.iter().fold(stable_bits(rules, choice.ask.prompt), |sum, candidate| {
                sum.wrapping_add(candidate.key)
            });
            mix(
                state.omniscient().digest(rules, seat, false) ^ seat.index() as u64,
                offer ^ run.trails[seat.index()],
            )
        });
        if let Some(chosen) = situation.and_then(|situation| tree.select(seat, situation, choice.moves)) {
            return chosen;
        }
        policy.weigh(rules, &model.network, choice, TEMPERATURE);
        run.values[seat.index()] = policy.outputs.value;
        let chosen =
            policy.draw(&mut Rng::new(mix(random::word(run.seed, state, seat), choice.picks.len() as u64)));
        if let Some(situation) = situation {
            softmax(&policy.outputs.logits, TREE_TEMPERATURE, &mut policy.probabilities);
            tree.expand(seat, situation, choice.moves, &policy.probabilities, chosen);
            run.beyond |= SeatSet::only(seat);
        }
        chosen
    }

    fn follow(&mut self, choice: &Choice, chosen: usize) -> usize {
        let trail = &mut self.run.trails[choice.ask.seat.index()];
        *trail = mix(*trail, choice.moves[chosen].key);
        chosen
    }
}
