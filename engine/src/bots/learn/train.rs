//! Teaches a network a game, by rounds of self-play.

use super::Model;
use super::crew::Crew;
use super::episode::{Pupil, SelfPlay, play_until};
use super::gradient::{Gradient, Optimiser};
use super::network::Network;
use super::rarity::find_priors;
use super::reward::Yardstick;
use super::schedule::Schedule;
use super::tells::Tells;
use crate::base::chance::{Chance, mix};
use crate::base::diagnostic::Cause;
use crate::base::limits;
use crate::base::player::Course;
use crate::bots::survey::Survey;
use crate::play::machine::{Ending, Machine};
use crate::rules::Ruleset;
use crate::script::operation::Halt;
use crate::state::State;

const STREAM: u64 = 0x1EA2 << 48;
/// By default it trains until it has done this much work, or played so many games for each question that a game has.
const WORK: u64 = 2_200_000_000;
const GAMES_A_QUESTION: u64 = 1000;
/// A game of few questions gets more games than that.
const FEWEST_QUESTIONS: u64 = 200_000;
/// The tells get this part of the work that the network had, or the least that tells a clue from noise.
const TELLS_PART: u64 = 30;
const LEAST_TELLS_WORK: u64 = 10_000_000;
/// A round has at least one game in each lane, and more lanes would leave a long game too few rounds.
const LANES: u64 = 8;
const CHOICES_A_ROUND: u64 = 800;
/// Rounds are made smaller where there would be fewer than this, since each is only one step.
const FEWEST_ROUNDS: u64 = 1000;
/// Where random players end no game.
const USUAL_LAST_TURN: u32 = 300;

/// What every lane of a round plays by.
struct Lesson {
    model: Model,
    schedule: Schedule,
    /// The number of the round's first game, and how many it has.
    first_game: u64,
    games: u64,
    last_turn: u32,
}

#[derive(Default)]
struct Lane {
    gradient: Gradient,
    strangers: Vec<u32>,
    endings: Vec<Ending>,
    choices: u64,
    turns: u64,
    work: u64,
}

/// Learns from each round, and sets the next.
struct Teacher {
    optimiser: Optimiser,
    gradient: Gradient,
    most_games: u64,
    most_work: u64,
    rounds: u32,
    choices: u64,
    work: u64,
}

/// `report` is told the share that is done, and stops the training by giving false.
pub fn train(crew: &Crew, course: Course, mut report: impl FnMut(f32) -> bool) -> Option<Model> {
    let (rules, seed, survey) = (crew.rules, mix(STREAM, course.seed), Survey::of(crew.rules));
    // More decks are more to learn, though much carries over from one to the next.
    let work = WORK * rules.deck_pool.len().clamp(2, 6) as u64 / 2;
    let (most_games, most_work) = match course.games {
        Some(games) => (games, u64::MAX),
        None => ((GAMES_A_QUESTION * survey.questions).max(FEWEST_QUESTIONS / survey.questions.max(2)), work),
    };
    let last_turn = if survey.endings.is_empty() { USUAL_LAST_TURN } else { 2 * survey.most_turns + 20 };
    let (mut model, schedule) = (untrained(rules, &survey), Schedule::at(0.0, 0));
    find_priors(rules, &mut model, last_turn, mix(seed, u64::MAX));
    let lesson = Lesson { model, schedule, first_game: 0, games: LANES.min(most_games), last_turn };
    let (optimiser, gradient) = (Optimiser::new(seed), Gradient::default());
    let mut teacher = Teacher { optimiser, gradient, most_games, most_work, rounds: 0, choices: 0, work: 0 };
    let play = |rules: &Ruleset, pupil: &mut Pupil, lesson: &Lesson, number: usize, lane: &mut Lane| {
        let games = (number as u64..lesson.games).step_by(LANES as usize);
        lane.play(rules, pupil, lesson, games.map(|game| mix(seed, lesson.first_game + game)));
    };
    let mut is_wanted = true;
    let Lesson { model, .. } = crew.run(lesson, LANES as usize, play, |lesson, lanes| {
        is_wanted = report(teacher.conclude(rules, lesson, lanes));
        is_wanted && lesson.games > 0
    });
    let budget = (teacher.work / TELLS_PART).max(LEAST_TELLS_WORK);
    is_wanted.then(|| Model {
        tells: Tells::learn(rules, &model, last_turn, budget, mix(seed, u64::MAX - 1)),
        ..model
    })
}

fn untrained(rules: &Ruleset, survey: &Survey) -> Model {
    let mut yardstick = Yardstick::new(rules, Schedule::at(0.0, 0).margin_share);
    yardstick.adjust(rules, &survey.endings, 1.0);
    // More games teach more than a glance does, unless it adds little to what playing and weighing them takes.
    let glances = 4 * survey.glance_work < survey.work + 600 * survey.questions;
    Model { network: Network::default(), tells: Tells::default(), yardstick, glances, choices_a_turn: 1.0 }
}

impl Teacher {
    /// Gives the share of the training that is done. Once that is all, the next lesson has no games.
    fn conclude(&mut self, rules: &Ruleset, lesson: &mut Lesson, lanes: &[&Lane]) -> f32 {
        let Model { network, yardstick, choices_a_turn, .. } = &mut lesson.model;
        let total = |count: fn(&Lane) -> u64| lanes.iter().map(|lane| count(lane)).sum::<u64>();
        let (choices, turns) = (total(|lane| lane.choices), total(|lane| lane.turns));
        (self.rounds, self.choices, self.work) =
            (self.rounds + 1, self.choices + choices, self.work + total(|lane| lane.work));
        lesson.first_game += lesson.games;
        let share = (lesson.first_game as f32 / self.most_games as f32)
            .max(self.work as f32 / self.most_work as f32)
            .min(1.0);
        lesson.schedule = Schedule::at(share, self.rounds);
        self.gradient.clear(network);
        lanes.iter().for_each(|lane| self.gradient.absorb(&lane.gradient));
        self.optimiser.step(network, &self.gradient, lesson.schedule.rate);
        lanes.iter().for_each(|lane| self.optimiser.admit(network, &lane.strangers));
        yardstick.adjust(rules, &Vec::from_iter(lanes.iter().flat_map(|lane| lane.endings.clone())), 0.02);
        yardstick.margin_share = lesson.schedule.margin_share;
        *choices_a_turn += 0.1 * (choices as f32 / turns.max(1) as f32 - *choices_a_turn);
        let most = (self.most_games / FEWEST_ROUNDS).clamp(1, 512);
        let wanted = (CHOICES_A_ROUND * lesson.first_game / self.choices.max(1)).clamp(1, most);
        let left = if self.work < self.most_work { self.most_games - lesson.first_game } else { 0 };
        lesson.games = wanted.next_multiple_of(LANES).min(left);
        share
    }
}

impl Lane {
    fn play(
        &mut self,
        rules: &Ruleset,
        pupil: &mut Pupil,
        lesson: &Lesson,
        seeds: impl Iterator<Item = u64>,
    ) {
        let Model { network, yardstick, .. } = &lesson.model;
        self.gradient.clear(network);
        self.endings.clear();
        self.strangers.clear();
        (self.choices, self.turns, self.work, pupil.policy.work) = (0, 0, 0, 0);
        pupil.policy.encoder.inputs.strangers = Some(std::mem::take(&mut self.strangers));
        let driver = SelfPlay::new(rules, &lesson.model, pupil, Chance::new(0));
        let fresh = State::new(rules, 0);
        let mut machine = Machine::new(rules, fresh.clone(), driver);
        for seed in seeds {
            machine.state.copy_from(&fresh);
            machine.state.reseed(seed);
            machine.state.draw_decks(rules, seed);
            machine.driver.chance = Chance::new(mix(seed, 1));
            machine.driver.pupil.tape.clear();
            let ending = play_until(machine.erased(), lesson.last_turn);
            let tape = &mut machine.driver.pupil.tape;
            self.turns += u64::from(machine.state.progress().turn);
            self.choices += tape.choices() as u64;
            self.work +=
                1_000 + machine.state.progress().cost() + ending.as_ref().err().map_or(0, Halt::wasted_work);
            let mut rewards = [0.0; limits::SEATS];
            match ending {
                Ok(ending) => {
                    rules
                        .seat_ids()
                        .for_each(|seat| rewards[seat.index()] = yardstick.reward(rules, &ending, seat));
                    self.endings.push(ending);
                }
                // Whoever kept a turn going until it met a limit has lost.
                Err(Halt::Fault(fault)) if fault.0.cause == Cause::Limit => {
                    tape.last_seat().into_iter().for_each(|seat| rewards[seat.index()] = -1.0);
                }
                // A bot that learnt to shun a faulty card would hide the fault, and call the card weak.
                Err(_) => continue,
            }
            tape.learn(rules, network, rewards, lesson.schedule, &mut self.gradient);
        }
        let policy = &mut machine.driver.pupil.policy;
        self.work += policy.work;
        self.strangers = policy.encoder.inputs.strangers.take().unwrap_or_default();
        self.strangers.sort_unstable();
        self.strangers.dedup();
    }
}
