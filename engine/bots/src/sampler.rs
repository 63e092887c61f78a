//! Draws determinizations that fit a seat's view, and plays them out for a searching bot.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use cardwright_core::base::diagnostic::Cause;
use cardwright_core::base::ids::{CardId, ZoneId};
use cardwright_core::base::rng::{Rng, mix};
use cardwright_core::base::value::Value;
use cardwright_core::content::definition::Goal;
use cardwright_core::play::ending::Ending;
use cardwright_core::play::machine::Machine;
use cardwright_core::play::question::{Ask, Driver, Form, Picks};
use cardwright_core::play::session::Session;
use cardwright_core::rules::Ruleset;
use cardwright_core::script::operation::{Halt, Outcome};
use cardwright_core::state::{Phase, Redraw, State};

use crate::random;
use crate::resample::{Mode, Resampler, same_picks};

/// Tries at a faithful determinization before the secrets are looked at one by one.
pub const PROBES: u64 = 1500;
const FEW_DETERMINIZATIONS: usize = 4;
const MAX_DETERMINIZATIONS: usize = 4096;
const FRESH_TRIES: u64 = 3;
/// A playout that goes on longer than this is judged as it stands.
const HORIZON: u32 = 300;

/// Makes the choices in a determinization.
pub trait RolloutPolicy {
    fn answer_at_root(&mut self, state: &State, ask: &Ask) -> Picks;

    /// For every later question. `None` ends the playout.
    fn answer(&mut self, state: &State, ask: &Ask) -> Option<Picks>;

    /// Its work since it was last asked.
    fn take_work(&mut self) -> u64;

    /// Whether `guess` reads the position.
    fn models_opponents(&self) -> bool {
        false
    }

    /// What another seat may have answered earlier in the step.
    fn guess(&mut self, _state: &State, ask: &Ask, word: u64) -> Picks {
        random::pick(ask, word)
    }

    /// The hidden cards have been redrawn, with every way as likely as another. It may make them likelier.
    fn reweight(&mut self, _state: &mut State, _is_hidden: &dyn Fn(&State, CardId) -> bool, _rng: &mut Rng) {}

    fn wants_derived_values(&self) -> bool {
        false
    }
}

pub enum PlayoutEnd {
    Ended(Ending),
    /// The policy ended it.
    Stopped,
    Failed(Cause),
}

pub struct Playout {
    pub end: PlayoutEnd,
    /// Whether the first move only led back to a position that the seat has been in this turn.
    pub went_nowhere: bool,
}

/// The seeds of a determinization, and of what happens in it after the real question.
#[derive(Clone, Copy)]
pub struct Determinization {
    past: u64,
    pub future: u64,
}

pub(super) struct RolloutDriver<'a, G> {
    pub resampler: Resampler<'a>,
    policy: G,
    root: &'a Ask,
    turn: u32,
    rng: Rng,
    has_arrived: bool,
    /// `None` to stop at the real question.
    future: Option<u64>,
    /// `None` until the real question's prompt has come up again.
    went_nowhere: Option<bool>,
}

impl<G: RolloutPolicy> Driver for RolloutDriver<'_, G> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        if self.has_arrived {
            let is_again = (ask.seat, ask.prompt, state.progress().turn)
                == (self.root.seat, self.root.prompt, self.turn);
            if is_again && self.went_nowhere.is_none() {
                self.went_nowhere = Some(self.resampler.has_been_at(state, ask));
            }
            return self.policy.answer(state, ask).ok_or(Halt::Wait);
        }
        if self.is_guessed(ask) {
            state.refresh(self);
        }
        if let Some(picks) =
            self.resampler.answer(state, ask, |state, word| self.policy.guess(state, ask, word))?
        {
            return Ok(picks);
        }
        state.refresh(self);
        state.stop_observing();
        self.has_arrived = true;
        state.reseed(self.future.ok_or(Halt::Wait)?);
        let real = &self.root.options;
        let is_reordered = ask.options != *real && real.iter().all(|option| ask.options.contains(option));
        if !is_reordered {
            return Ok(self.policy.answer_at_root(state, ask));
        }
        // The policy's positions must be those of the real question.
        let picks =
            self.policy.answer_at_root(state, &Ask { derived: ask.derived.clone(), ..self.root.clone() });
        Ok(same_picks(&ask.options, &picks, picks.iter().map(|&pick| real[pick])))
    }

    fn wants_derived_values(&self, ask: &Ask) -> bool {
        // At the real question, only the later ones of several picks are the policy's to make.
        self.policy.wants_derived_values()
            && (self.has_arrived || self.is_guessed(ask) || self.future.is_some() && ask.form == Form::Many)
    }

    fn reads_errors(&self) -> bool {
        false
    }
}

impl<G: RolloutPolicy> RolloutDriver<'_, G> {
    fn is_guessed(&self, ask: &Ask) -> bool {
        ask.seat != self.root.seat && self.policy.models_opponents() && self.resampler.is_redrawn()
    }
}

impl<G: RolloutPolicy> Redraw for RolloutDriver<'_, G> {
    fn roll(&mut self, state: &State, rolled: u64, count: u64, options: &[Value]) -> u64 {
        self.resampler.roll(state, rolled, count, options)
    }

    fn shuffled(&mut self, state: &mut State, zone: ZoneId, before: &[CardId]) {
        self.resampler.shuffled(state, zone, before);
    }

    fn determinize(&mut self, state: &mut State) {
        self.resampler.determinize(state);
        if self.resampler.is_redrawn() {
            self.policy.reweight(state, &|state, card| self.resampler.is_hidden(state, card), &mut self.rng);
        }
    }
}

pub struct Sampler<'a, G> {
    pub(super) machine: Machine<'a>,
    pub(super) driver: Rc<RefCell<RolloutDriver<'a, G>>>,
    pub(super) real: &'a Session,
    mode: Mode,
    /// Determinizations that are known to fit, for when a fresh one does not.
    fitting: Vec<u64>,
    pub work_left: u64,
}

impl<'a, G: RolloutPolicy + 'a> Sampler<'a, G> {
    /// Settles on the strictest way of drawing determinizations that finds any, and takes up to `work` for each try.
    pub fn find(real: &'a Session, ask: &'a Ask, policy: G, work: u64, seed: u64) -> Option<Self> {
        // Hashed once here, so that every copy of the state has the hashes.
        for card in real.base.card_ids() {
            real.base.omniscient().hash(&real.rules, card);
        }
        let driver = RolloutDriver {
            resampler: Resampler::new(real, ask),
            policy,
            root: ask,
            turn: real.now.progress().turn,
            rng: Rng::new(0),
            has_arrived: false,
            future: None,
            went_nowhere: None,
        };
        let driver = Rc::new(RefCell::new(driver));
        let machine = Machine::sharing(&real.rules, real.base.clone(), driver.clone())
            .with_coverage(real.coverage.clone());
        let mut sampler =
            Self { machine, driver, real, mode: Mode::Real, fitting: Vec::new(), work_left: work };
        sampler.visit(Mode::Real, 0, None);
        let has_found = sampler.probe(Mode::Faithful, work, seed)
            || sampler.pin_what_was_told(work, seed) && sampler.probe(Mode::Faithful, work, seed)
            || sampler.probe(Mode::Loose, work, seed);
        has_found.then_some(sampler)
    }

    fn probe(&mut self, mode: Mode, work: u64, seed: u64) -> bool {
        (self.mode, self.work_left) = (mode, work);
        let tries = (0..PROBES).map(|attempt| mix(seed, attempt));
        let fitting = tries.filter(|&past| self.work_left > 0 && self.visit(mode, past, None).is_some());
        self.fitting = fitting.take(FEW_DETERMINIZATIONS).collect();
        !self.fitting.is_empty()
    }

    pub fn policy(&self) -> RefMut<'_, G> {
        RefMut::map(self.driver.borrow_mut(), |driver| &mut driver.policy)
    }

    /// Plays out a fresh determinization if one is soon found, and else one from before. `prepare` is told each that is tried.
    pub fn play_any(
        &mut self,
        seed: u64,
        mut prepare: impl FnMut(&mut G, Determinization),
    ) -> Option<(Determinization, Playout)> {
        let known = self.fitting[(seed % self.fitting.len() as u64) as usize];
        (0..FRESH_TRIES).map(|attempt| mix(seed, attempt)).chain([known]).find_map(|past| {
            let determinization = Determinization { past, future: mix(seed, FRESH_TRIES) };
            prepare(&mut self.policy(), determinization);
            let playout = self.play(determinization)?;
            if past != known && self.fitting.len() < MAX_DETERMINIZATIONS {
                self.fitting.push(past);
            }
            Some((determinization, playout))
        })
    }

    /// `None` if the determinization does not fit.
    pub fn play(&mut self, determinization: Determinization) -> Option<Playout> {
        self.visit(self.mode, determinization.past, Some(determinization.future))
    }

    pub(super) fn visit(&mut self, mode: Mode, past: u64, future: Option<u64>) -> Option<Playout> {
        let mut driver = self.driver.borrow_mut();
        (driver.has_arrived, driver.future, driver.went_nowhere) = (false, future, None);
        driver.rng = Rng::new(mix(past, 1));
        driver.resampler.begin(&mut self.machine.cx.state, mode, past);
        drop(driver);
        let mut work = 400 * (1 + self.real.answers.len() as u64);
        let end = match self.play_out(&mut work) {
            Ok(ending) => PlayoutEnd::Ended(ending),
            Err(Halt::Wait) => PlayoutEnd::Stopped,
            Err(Halt::Error(error)) => {
                // A limit takes long to reach, so meeting one ends the search.
                work += if error.0.cause == Cause::Limit { self.work_left } else { 20_000 };
                PlayoutEnd::Failed(error.0.cause)
            }
        };
        work += self.policy().take_work() + 16 * self.machine.cx.state.card_count() as u64;
        self.work_left = self.work_left.saturating_sub(work);
        let driver = self.driver.borrow();
        driver.has_arrived.then(|| Playout { end, went_nowhere: driver.went_nowhere == Some(true) })
    }

    fn play_out(&mut self, work: &mut u64) -> Outcome<Ending> {
        let mut cost = self.real.base.progress().cost();
        self.machine.step()?;
        if !self.driver.borrow().has_arrived {
            return Err(Halt::Wait);
        }
        // The first step's exact work could depend on the real secrets, so only its bulk counts.
        cost += (self.machine.cx.state.progress().cost() - cost) % (1 << 16);
        let machine = &mut self.machine;
        loop {
            let progress = machine.cx.state.progress();
            *work += progress.cost() - std::mem::replace(&mut cost, progress.cost());
            if progress.phase == Phase::Over || progress.turn >= self.real.now.progress().turn + HORIZON {
                return machine.ending();
            }
            machine.step()?;
        }
    }
}

/// What a seat gives up for answering so often before the end, out of 1 for a win. It settles only equal results.
pub fn delay(rules: &Ruleset, answers: u32) -> f32 {
    // Where the score is the goal, a point is worth any wait.
    let most = if rules.definition.goal == Goal::Win { 0.1 } else { 0.01 };
    most * answers as f32 / (answers as f32 + 25.0)
}
