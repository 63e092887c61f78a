//! Teaches a network a game, by rounds of self-play.

use std::cell::RefCell;
use std::rc::Rc;

use cardwright_core::base::diagnostic::Cause;
use cardwright_core::base::limits;
use cardwright_core::base::player::TrainingPlan;
use cardwright_core::base::rng::{Rng, mix};
use cardwright_core::play::ending::Ending;
use cardwright_core::play::machine::Machine;
use cardwright_core::rules::Ruleset;
use cardwright_core::script::operation::Halt;
use cardwright_core::state::State;

use super::belief_model::BeliefModel;
use super::episode::{Actor, SelfPlay, play_until};
use super::gradient::{Gradient, Optimiser};
use super::model::Model;
use super::network::Network;
use super::rarity::find_priors;
use super::reward::RewardNormaliser;
use super::rounds::run_rounds;
use super::schedule::Schedule;
use crate::survey::Survey;

const STREAM: u64 = 0x1EA2 << 48;
/// By default it trains until it has done this much work, or played so many games for each question that a game has.
const WORK: u64 = 2_200_000_000;
const GAMES_A_QUESTION: u64 = 1000;
/// A game of few questions gets more games than that.
const FEWEST_QUESTIONS: u64 = 200_000;
/// The belief model gets this part of the work that the network had, or the least that tells a signal from noise.
const BELIEF_PART: u64 = 30;
const LEAST_BELIEF_WORK: u64 = 10_000_000;
/// A round has at least one game in each batch, and more batches would leave a long game too few rounds.
const BATCHES: u64 = 8;
const CHOICES_A_ROUND: u64 = 800;
/// Rounds are made smaller where there would be fewer than this, since each is only one step.
const FEWEST_ROUNDS: u64 = 1000;
/// Where random players end no game.
const USUAL_LAST_TURN: u32 = 300;

/// What every batch of a round plays by.
struct Round {
    model: Model,
    schedule: Schedule,
    /// The number of the round's first game, and how many it has.
    first_game: u64,
    games: u64,
    last_turn: u32,
}

#[derive(Default)]
struct Batch {
    gradient: Gradient,
    unseen_features: Vec<u32>,
    endings: Vec<Ending>,
    choices: u64,
    turns: u64,
    work: u64,
}

/// Learns from each round, and sets the next.
struct Learner {
    optimiser: Optimiser,
    gradient: Gradient,
    most_games: u64,
    most_work: u64,
    rounds: u32,
    choices: u64,
    work: u64,
}

/// `report` is told the share that is done, and stops the training by giving false.
pub fn train(
    rules: &Ruleset,
    jobs: usize,
    plan: TrainingPlan,
    mut report: impl FnMut(f32) -> bool,
) -> Option<Model> {
    let (seed, survey) = (mix(STREAM, plan.seed), Survey::of(rules));
    // More decks are more to learn, though much carries over from one to the next.
    let work = WORK * rules.deck_pool.len().clamp(2, 6) as u64 / 2;
    let (most_games, most_work) = match plan.games {
        Some(games) => (games, u64::MAX),
        None => ((GAMES_A_QUESTION * survey.questions).max(FEWEST_QUESTIONS / survey.questions.max(2)), work),
    };
    let last_turn = if survey.endings.is_empty() { USUAL_LAST_TURN } else { 2 * survey.most_turns + 20 };
    let (mut model, schedule) = (untrained(rules, &survey), Schedule::at(0.0, 0));
    find_priors(rules, &mut model, last_turn, mix(seed, u64::MAX));
    let round = Round { model, schedule, first_game: 0, games: BATCHES.min(most_games), last_turn };
    let (optimiser, gradient) = (Optimiser::new(seed), Gradient::default());
    let mut learner = Learner { optimiser, gradient, most_games, most_work, rounds: 0, choices: 0, work: 0 };
    let play = |rules: &Ruleset, actor: &mut Actor, round: &Round, number: usize, batch: &mut Batch| {
        let games = (number as u64..round.games).step_by(BATCHES as usize);
        batch.play(rules, actor, round, games.map(|game| mix(seed, round.first_game + game)));
    };
    let mut is_wanted = true;
    let Round { model, .. } = run_rounds(rules, jobs, round, BATCHES as usize, play, |round, batches| {
        is_wanted = report(learner.conclude(rules, round, batches));
        is_wanted && round.games > 0
    });
    let budget = (learner.work / BELIEF_PART).max(LEAST_BELIEF_WORK);
    is_wanted.then(|| Model {
        belief_model: BeliefModel::learn(rules, &model, last_turn, budget, mix(seed, u64::MAX - 1)),
        ..model
    })
}

fn untrained(rules: &Ruleset, survey: &Survey) -> Model {
    let mut normaliser = RewardNormaliser::new(rules, Schedule::at(0.0, 0).margin_share);
    normaliser.adjust(rules, &survey.endings, 1.0);
    // More games teach more than derived values do, unless those add little to what playing and weighing them takes.
    let observes_derived_values = 4 * survey.deriving_work < survey.work + 600 * survey.questions;
    Model {
        network: Network::default(),
        belief_model: BeliefModel::default(),
        normaliser,
        observes_derived_values,
        choices_a_turn: 1.0,
    }
}

impl Learner {
    /// Gives the share of the training that is done. Once that is all, the next round has no games.
    fn conclude(&mut self, rules: &Ruleset, round: &mut Round, batches: &[Batch]) -> f32 {
        let Model { network, normaliser, choices_a_turn, .. } = &mut round.model;
        let total = |count: fn(&Batch) -> u64| batches.iter().map(count).sum::<u64>();
        let (choices, turns) = (total(|batch| batch.choices), total(|batch| batch.turns));
        (self.rounds, self.choices, self.work) =
            (self.rounds + 1, self.choices + choices, self.work + total(|batch| batch.work));
        round.first_game += round.games;
        let share = (round.first_game as f32 / self.most_games as f32)
            .max(self.work as f32 / self.most_work as f32)
            .min(1.0);
        round.schedule = Schedule::at(share, self.rounds);
        self.gradient.clear(network);
        batches.iter().for_each(|batch| self.gradient.absorb(&batch.gradient));
        self.optimiser.step(network, &self.gradient, round.schedule.rate);
        batches.iter().for_each(|batch| self.optimiser.admit(network, &batch.unseen_features));
        normaliser.adjust(
            rules,
            &Vec::from_iter(batches.iter().flat_map(|batch| batch.endings.clone())),
            0.02,
        );
        normaliser.margin_share = round.schedule.margin_share;
        *choices_a_turn += 0.1 * (choices as f32 / turns.max(1) as f32 - *choices_a_turn);
        let most = (self.most_games / FEWEST_ROUNDS).clamp(1, 512);
        let wanted = (CHOICES_A_ROUND * round.first_game / self.choices.max(1)).clamp(1, most);
        let left = if self.work < self.most_work { self.most_games - round.first_game } else { 0 };
        round.games = wanted.next_multiple_of(BATCHES).min(left);
        share
    }
}

impl Batch {
    fn play(&mut self, rules: &Ruleset, actor: &mut Actor, round: &Round, seeds: impl Iterator<Item = u64>) {
        let Model { network, normaliser, .. } = &round.model;
        self.gradient.clear(network);
        self.endings.clear();
        self.unseen_features.clear();
        (self.choices, self.turns, self.work, actor.policy.work) = (0, 0, 0, 0);
        actor.policy.encoder.inputs.unseen_features = Some(std::mem::take(&mut self.unseen_features));
        let driver = Rc::new(RefCell::new(SelfPlay::new(rules, &round.model, actor, Rng::new(0))));
        let fresh = State::new(rules, 0);
        let mut machine = Machine::sharing(rules, fresh.clone(), driver.clone());
        for seed in seeds {
            machine.cx.state.copy_from(&fresh);
            machine.cx.state.reseed(seed);
            machine.cx.state.draw_decks(rules, seed);
            driver.borrow_mut().rng = Rng::new(mix(seed, 1));
            driver.borrow_mut().actor.tape.clear();
            let ending = play_until(&mut machine, round.last_turn);
            let tape = &mut driver.borrow_mut().actor.tape;
            self.turns += u64::from(machine.cx.state.progress().turn);
            self.choices += tape.choices() as u64;
            self.work += 1_000
                + machine.cx.state.progress().cost()
                + ending.as_ref().err().map_or(0, Halt::wasted_work);
            let mut rewards = [0.0; limits::SEATS];
            match ending {
                Ok(ending) => {
                    rules
                        .seat_ids()
                        .for_each(|seat| rewards[seat.index()] = normaliser.reward(rules, &ending, seat));
                    self.endings.push(ending);
                }
                // Whoever kept a turn going until it met a limit has lost.
                Err(Halt::Error(error)) if error.0.cause == Cause::Limit => {
                    tape.last_seat().into_iter().for_each(|seat| rewards[seat.index()] = -1.0);
                }
                // A bot that learnt to shun an invalid card would hide the error, and call the card weak.
                Err(_) => continue,
            }
            tape.learn(rules, network, rewards, round.schedule, &mut self.gradient);
        }
        let policy = &mut driver.borrow_mut().actor.policy;
        self.work += policy.work;
        self.unseen_features = policy.encoder.inputs.unseen_features.take().unwrap_or_default();
        self.unseen_features.sort_unstable();
        self.unseen_features.dedup();
    }
}
