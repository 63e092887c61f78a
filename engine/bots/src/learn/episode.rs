//! One game of training, in which the network answers for every seat that no other player has.

use cardwright_core::base::rng::Rng;
use cardwright_core::play::ending::Ending;
use cardwright_core::play::machine::Machine;
use cardwright_core::play::question::{Ask, Driver, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::script::operation::Outcome;
use cardwright_core::state::{Phase, Redraw, State};

use super::answer::learned_answer;
use super::model::Model;
use super::policy::Policy;
use super::sparring::Partners;
use super::tape::Tape;
use crate::moves::Moves;

/// While it copies a script, it makes a move of its own this often, so that it also learns how to recover.
const OWN_MOVES: f32 = 0.1;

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
    pub partners: Option<Partners<'a>>,
}

impl Actor {
    pub fn new(rules: &Ruleset) -> Self {
        Self { policy: Policy::new(rules), moves: Moves::default(), tape: Tape::default() }
    }
}

impl<'a> SelfPlay<'a> {
    pub fn new(rules: &'a Ruleset, model: &'a Model, actor: &'a mut Actor, rng: Rng) -> Self {
        Self { rules, model, actor, rng, temperature: 1.0, partners: None }
    }

    pub fn start_game(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
        self.actor.tape.clear();
        self.partners.iter_mut().for_each(|partners| partners.draw_seats(self.rules, &mut self.rng));
    }

    /// The players' work since it was last taken.
    pub fn take_work(&mut self) -> u64 {
        let scripts =
            self.partners.as_mut().map_or(0, |partners| std::mem::take(&mut partners.scripted.work));
        scripts
            + std::mem::take(&mut self.actor.policy.work)
            + std::mem::take(&mut self.actor.policy.deriving_work)
    }
}

/// A game that is not over after `last_turn` ends as it stands, with no winner.
pub fn play_until(
    machine: &mut Machine,
    last_turn: u32,
    mut before_step: impl FnMut(&mut Machine),
) -> Outcome<Ending> {
    while machine.cx.state.progress().phase != Phase::Over {
        before_step(machine);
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
        let (Actor { policy, moves, tape }, mut example) = (&mut *self.actor, None);
        if let Some(partners) = &mut self.partners {
            if let Some(rival) = partners.cast.rival.filter(|_| partners.rivals_seats.contains(ask.seat)) {
                return Ok(learned_answer(self.rules, rival, (policy, moves), state, ask, self.rng.word()));
            } else if partners.scripts_seats.contains(ask.seat) {
                return Ok(partners.scripted.answer(partners.cast.script, state, ask, self.rng.word())?);
            } else if partners.is_copied {
                example =
                    Some(partners.scripted.answer(partners.cast.script, state, ask, self.rng.word())?);
            }
        }
        Ok(moves.answer(self.rules, state, ask, |choice| {
            policy.weigh(self.rules, &self.model.network, choice, self.temperature);
            let drawn = policy.draw(&mut self.rng);
            let example = example.as_ref().and_then(|example| choice.move_towards(self.rules, example));
            tape.record(ask.seat, state.progress().turn, policy, example.unwrap_or(drawn), example.is_some());
            example.filter(|_| self.rng.fraction() >= OWN_MOVES).unwrap_or(drawn)
        }))
    }

    fn wants_derived_values(&self, _: &Ask) -> bool {
        self.model.observes_derived_values
    }

    fn reads_errors(&self) -> bool {
        false
    }
}
