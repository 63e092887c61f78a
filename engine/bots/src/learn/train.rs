//! Teaches a network a game, in one or two [phases](super::schedule::Phase).

use cardwright_core::base::player::TrainingPlan;
use cardwright_core::base::rng::{Rng, mix};
use cardwright_core::rules::Ruleset;

use super::audition::Audition;
use super::belief_model::BeliefModel;
use super::learner::{Budget, Course, learn};
use super::model::Model;
use super::network::Network;
use super::rarity::find_priors;
use super::reward::RewardNormaliser;
use super::schedule::Phase;
use super::sparring::Cast;
use crate::survey::Survey;

const STREAM: u64 = 0x1EA2 << 48;
/// By default it trains until it has had enough games and enough work, or as much work as a designer will wait for.
/// Each game teaches about as much as another, so a slow game needs more work.
const ENOUGH_GAMES: u64 = 40_000;
const ENOUGH_WORK: u64 = 3_000_000_000;
const MOST_WORK: u64 = 6_500_000_000;
/// A small game is learnt sooner. It stops at so many games for each of its questions and each card type.
const GAMES_A_QUESTION_AND_TYPE: u64 = 250;
const FEWEST_TYPES: u64 = 4;
/// A very short game gets more than that: this number over the square of its questions, up to a limit. The limit is
/// higher where there are rivals, since a mixed strategy takes many games.
const SHORT_GAMES: u64 = 8_000_000;
const MOST_SHORT_GAMES: u64 = 100_000;
const MOST_SHORT_GAMES_WITH_RIVALS: u64 = 400_000;
/// The belief model gets this part of the work that the network had, or the least that tells a signal from noise.
const BELIEF_PART: u64 = 40;
const LEAST_BELIEF_WORK: u64 = 10_000_000;
/// The shares of the budget. A bot that starts from a script has a rival trained, copies the script, practises, and
/// is tested against each of the two.
const RIVAL: f32 = 0.15;
const IMITATION: f32 = 0.25;
const PRACTICE: f32 = 0.6;
const AUDITION: f32 = 0.08;
/// The share for adapting to a changed card.
pub const ADAPTATION: f32 = 0.35;
/// Where random players end no game.
const USUAL_LAST_TURN: u32 = 300;

/// What a training starts from.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Nothing,
    /// A model of the game before a card was changed.
    Related(&'a Model),
    /// A model of this game, which gets as much training again.
    Earlier(&'a Model),
}

/// `report` is told the share that is done, and stops the training by giving false.
pub fn train(
    rules: &Ruleset,
    jobs: usize,
    plan: &TrainingPlan,
    start: Start,
    mut report: impl FnMut(f32) -> bool,
) -> Option<Model> {
    let (seed, survey) = (mix(STREAM, plan.seed), Survey::of(rules));
    let last_turn = if survey.endings.is_empty() { USUAL_LAST_TURN } else { 2 * survey.most_turns + 20 };
    let beginner = |seed| {
        let mut model = untrained(rules, &survey, seed);
        find_priors(rules, &mut model, last_turn, mix(seed, u64::MAX));
        model
    };
    let (mut model, phases) = match start {
        Start::Nothing if plan.from.is_some() => (
            untrained(rules, &survey, seed),
            vec![(Phase::Imitation, IMITATION), (Phase::Further(0), PRACTICE)],
        ),
        Start::Nothing => (beginner(seed), vec![(Phase::First, 1.0)]),
        Start::Related(related) => {
            let mut model = related.clone();
            model.network.soften();
            (model, vec![(Phase::Adaptation, ADAPTATION)])
        }
        Start::Earlier(earlier) => {
            let extensions = earlier.extensions + 1;
            (Model { extensions, ..earlier.clone() }, vec![(Phase::Further(extensions), 1.0)])
        }
    };
    let needs_rival = plan.from.is_some() && rules.has_several_sides();
    let total = phases.iter().map(|(_, share)| share).sum::<f32>() + if needs_rival { RIVAL } else { 0.0 };
    let (budget, mut done, mut work) = (budget(rules, plan, &survey), 0.0, 0);
    let mut run = |model: Model, (phase, share): (Phase, f32), cast: Option<Cast<'_>>, seed: u64| {
        // No phase plays the games of an earlier one.
        let course =
            Course { phase, budget: budget.part(share), cast, last_turn, seed: mix(seed, model.games) };
        let (model, spent) =
            learn(rules, jobs, model, &course, |part| report((done + part * share) / total))?;
        (done, work) = (done + share, work + spent);
        Some(model)
    };
    let rivals_seed = mix(!seed, model.games);
    let rival = if needs_rival {
        Some(run(beginner(rivals_seed), (Phase::First, RIVAL), None, rivals_seed)?)
    } else {
        None
    };
    let cast = plan.from.as_deref().map(|script| Cast { script, rival: rival.as_ref() });
    for phase in phases {
        model = run(model, phase, cast, seed)?;
    }
    let belief_work = (work / BELIEF_PART).max(LEAST_BELIEF_WORK);
    model.belief_model = BeliefModel::learn(rules, &model, last_turn, belief_work, mix(seed, u64::MAX - 1));
    let work = (AUDITION * work as f32) as u64;
    let is_beaten = |&cast: &Cast| {
        Audition { rules, model: &model, cast, last_turn, work, seed: rivals_seed }.is_passed()
    };
    model.stand_in = cast.filter(|cast| !is_beaten(cast)).map(|cast| cast.script.to_owned());
    Some(model)
}

fn budget(rules: &Ruleset, plan: &TrainingPlan, survey: &Survey) -> Budget {
    if let Some(games) = plan.games {
        return Budget { games, work: u64::MAX, enough_games: games, enough_work: u64::MAX };
    }
    let types = (rules.definition.types.len() as u64).max(FEWEST_TYPES);
    let most_short = if rules.has_several_sides() { MOST_SHORT_GAMES_WITH_RIVALS } else { MOST_SHORT_GAMES };
    let short = (SHORT_GAMES / survey.questions.max(1).saturating_pow(2)).min(most_short);
    // More decks are more to learn, though much carries over from one to the next.
    let for_decks = |amount: u64| amount * rules.deck_pool.len().clamp(2, 3) as u64 / 2;
    Budget {
        games: (GAMES_A_QUESTION_AND_TYPE * types * survey.questions).max(short),
        work: MOST_WORK,
        enough_games: for_decks(ENOUGH_GAMES),
        enough_work: for_decks(ENOUGH_WORK),
    }
}

fn untrained(rules: &Ruleset, survey: &Survey, seed: u64) -> Model {
    let mut normaliser = RewardNormaliser::new(rules);
    normaliser.adjust(rules, &survey.endings, 1.0);
    // More games teach more than derived values do, unless those add little to what playing and weighing them takes.
    let observes_derived_values = 2 * survey.deriving_work < survey.work + 1500 * survey.questions;
    Model {
        network: Network::new(&mut Rng::new(seed)),
        belief_model: BeliefModel::default(),
        normaliser,
        observes_derived_values,
        choices_a_turn: 1.0,
        choices_a_game: survey.questions as f32,
        games: 0,
        extensions: 0,
        stand_in: None,
    }
}
