//! Draws worlds that fit a seat's view, and plays them out for a searching bot.

use super::random;
use super::resample::{Mode, Resampler, same_picks};
use crate::base::chance::{Chance, mix};
use crate::base::diagnostic::Cause;
use crate::base::ids::{CardId, ZoneId};
use crate::base::value::Value;
use crate::content::definition::Goal;
use crate::play::machine::{Ending, Machine};
use crate::play::question::{Ask, Driver, Form, Picks};
use crate::play::session::Session;
use crate::rules::Ruleset;
use crate::script::operation::{Halt, Outcome};
use crate::state::{Phase, Redraw, State};

/// Tries at a faithful world before the secrets are looked at one by one.
pub const PROBES: u64 = 1500;
const FEW_WORLDS: usize = 4;
const MAX_WORLDS: usize = 4096;
const FRESH_TRIES: u64 = 3;
/// A playout that goes on longer than this is judged as it stands.
const HORIZON: u32 = 300;

/// Makes the choices in a world.
pub trait Guide {
    fn answer_at_root(&mut self, state: &State, ask: &Ask) -> Picks;

    /// For every later question. `None` ends the playout.
    fn answer(&mut self, state: &State, ask: &Ask) -> Option<Picks>;

    /// Its work since it was last asked.
    fn take_work(&mut self) -> u64;

    /// Whether `guess` reads the position.
    fn reads_minds(&self) -> bool {
        false
    }

    /// What another seat may have answered earlier in the step.
    fn guess(&mut self, _state: &State, ask: &Ask, word: u64) -> Picks {
        random::pick(ask, word)
    }

    /// The hidden cards have been redrawn, with every way as likely as another. It may make them likelier.
    fn lean(
        &mut self,
        _state: &mut State,
        _is_hidden: &dyn Fn(&State, CardId) -> bool,
        _chance: &mut Chance,
    ) {
    }

    fn wants_glance(&self) -> bool {
        false
    }
}

pub enum Fate {
    Ended(Ending),
    /// The guide ended it.
    Stopped,
    Failed(Cause),
}

pub struct Playout {
    pub fate: Fate,
    /// Whether the first move only led back to a position that the seat has been in this turn.
    pub went_nowhere: bool,
}

/// The seeds of a world, and of what happens in it after the real question.
#[derive(Clone, Copy)]
pub struct World {
    past: u64,
    pub future: u64,
}

pub(super) struct Visitor<'a, G> {
    pub resampler: Resampler<'a>,
    guide: G,
    root: &'a Ask,
    turn: u32,
    chance: Chance,
    has_arrived: bool,
    /// `None` to stop at the real question.
    future: Option<u64>,
    /// `None` until the real question's prompt has come up again.
    went_nowhere: Option<bool>,
}

impl<G: Guide> Driver for Visitor<'_, G> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        if self.has_arrived {
            let is_again = (ask.seat, ask.prompt, state.progress().turn)
                == (self.root.seat, self.root.prompt, self.turn);
            if is_again && self.went_nowhere.is_none() {
                self.went_nowhere = Some(self.resampler.has_been_at(state, ask));
            }
            return self.guide.answer(state, ask).ok_or(Halt::Wait);
        }
        if self.is_guessed(ask) {
            state.refresh(self);
        }
        if let Some(picks) =
            self.resampler.answer(state, ask, |state, word| self.guide.guess(state, ask, word))?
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
            return Ok(self.guide.answer_at_root(state, ask));
        }
        // The guide's positions must be those of the real question.
        let picks =
            self.guide.answer_at_root(state, &Ask { glance: ask.glance.clone(), ..self.root.clone() });
        Ok(same_picks(&ask.options, &picks, picks.iter().map(|&pick| real[pick])))
    }

    fn wants_glance(&self, ask: &Ask) -> bool {
        // At the real question, only the later ones of several picks are the guide's to make.
        self.guide.wants_glance()
            && (self.has_arrived || self.is_guessed(ask) || self.future.is_some() && ask.form == Form::Many)
    }

    fn reads_faults(&self) -> bool {
        false
    }
}

impl<G: Guide> Visitor<'_, G> {
    fn is_guessed(&self, ask: &Ask) -> bool {
        ask.seat != self.root.seat && self.guide.reads_minds() && self.resampler.is_redrawn()
    }
}

impl<G: Guide> Redraw for Visitor<'_, G> {
    fn roll(&mut self, state: &State, rolled: u64, count: u64, options: &[Value]) -> u64 {
        self.resampler.roll(state, rolled, count, options)
    }

    fn shuffled(&mut self, state: &mut State, zone: ZoneId, before: &[CardId]) {
        self.resampler.shuffled(state, zone, before);
    }

    fn determinize(&mut self, state: &mut State) {
        self.resampler.determinize(state);
        if self.resampler.is_redrawn() {
            self.guide.lean(state, &|state, card| self.resampler.is_hidden(state, card), &mut self.chance);
        }
    }
}

pub struct Worlds<'a, G> {
    pub(super) machine: Machine<'a, Visitor<'a, G>>,
    pub(super) real: &'a Session,
    mode: Mode,
    /// Worlds that are known to fit, for when a fresh one does not.
    fitting: Vec<u64>,
    pub work_left: u64,
}

impl<'a, G: Guide + 'a> Worlds<'a, G> {
    /// Settles on the strictest way of drawing worlds that finds any, and takes up to `work` for each try.
    pub fn find(real: &'a Session, ask: &'a Ask, guide: G, work: u64, seed: u64) -> Option<Self> {
        // Hashed once here, so that every copy of the state has the hashes.
        for card in real.base.card_ids() {
            real.base.omniscient().hash(&real.rules, card);
        }
        let visitor = Visitor {
            resampler: Resampler::new(real, ask),
            guide,
            root: ask,
            turn: real.now.progress().turn,
            chance: Chance::new(0),
            has_arrived: false,
            future: None,
            went_nowhere: None,
        };
        let machine = Machine::new(&real.rules, real.base.clone(), visitor);
        let mut worlds = Self { machine, real, mode: Mode::Real, fitting: Vec::new(), work_left: work };
        worlds.visit(Mode::Real, 0, None);
        let has_found = worlds.probe(Mode::Faithful, work, seed)
            || worlds.pin_what_was_told(work, seed) && worlds.probe(Mode::Faithful, work, seed)
            || worlds.probe(Mode::Loose, work, seed);
        has_found.then_some(worlds)
    }

    fn probe(&mut self, mode: Mode, work: u64, seed: u64) -> bool {
        (self.mode, self.work_left) = (mode, work);
        let tries = (0..PROBES).map(|attempt| mix(seed, attempt));
        let fitting = tries.filter(|&past| self.work_left > 0 && self.visit(mode, past, None).is_some());
        self.fitting = fitting.take(FEW_WORLDS).collect();
        !self.fitting.is_empty()
    }

    pub fn guide(&mut self) -> &mut G {
        &mut self.machine.driver.guide
    }

    /// Plays out a fresh world if one is soon found, and else one from before. `prepare` is told each that is tried.
    pub fn play_any(
        &mut self,
        seed: u64,
        mut prepare: impl FnMut(&mut G, World),
    ) -> Option<(World, Playout)> {
        let known = self.fitting[(seed % self.fitting.len() as u64) as usize];
        (0..FRESH_TRIES).map(|attempt| mix(seed, attempt)).chain([known]).find_map(|past| {
            let world = World { past, future: mix(seed, FRESH_TRIES) };
            prepare(self.guide(), world);
            let playout = self.play(world)?;
            if past != known && self.fitting.len() < MAX_WORLDS {
                self.fitting.push(past);
            }
            Some((world, playout))
        })
    }

    /// `None` if the world does not fit.
    pub fn play(&mut self, world: World) -> Option<Playout> {
        self.visit(self.mode, world.past, Some(world.future))
    }

    pub(super) fn visit(&mut self, mode: Mode, past: u64, future: Option<u64>) -> Option<Playout> {
        let visitor = &mut self.machine.driver;
        (visitor.has_arrived, visitor.future, visitor.went_nowhere) = (false, future, None);
        visitor.chance = Chance::new(mix(past, 1));
        visitor.resampler.begin(&mut self.machine.state, mode, past);
        let mut work = 400 * (1 + self.real.answers.len() as u64);
        let fate = match self.play_out(&mut work) {
            Ok(ending) => Fate::Ended(ending),
            Err(Halt::Wait) => Fate::Stopped,
            Err(Halt::Fault(fault)) => {
                // A limit takes long to reach, so meeting one ends the search.
                work += if fault.0.cause == Cause::Limit { self.work_left } else { 20_000 };
                Fate::Failed(fault.0.cause)
            }
        };
        work += self.guide().take_work() + 16 * self.machine.state.card_count() as u64;
        self.work_left = self.work_left.saturating_sub(work);
        let visitor = &self.machine.driver;
        visitor.has_arrived.then(|| Playout { fate, went_nowhere: visitor.went_nowhere == Some(true) })
    }

    fn play_out(&mut self, work: &mut u64) -> Outcome<Ending> {
        let mut cost = self.real.base.progress().cost();
        self.machine.erased().step()?;
        if !self.machine.driver.has_arrived {
            return Err(Halt::Wait);
        }
        // The first step's exact work could depend on the real secrets, so only its bulk counts.
        cost += (self.machine.state.progress().cost() - cost) % (1 << 16);
        let machine = self.machine.erased();
        loop {
            let progress = machine.state.progress();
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
