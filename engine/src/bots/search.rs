//! Information-set Monte Carlo tree search: each iteration plays out one world that fits the seat's view.

use super::random;
use super::resample::{Mode, Resampler};
use super::tree::Tree;
use crate::base::chance::mix;
use crate::base::diagnostic::Cause;
use crate::base::ids::{CardId, ZoneId};
use crate::base::value::Value;
use crate::play::machine::{Ending, Machine};
use crate::play::question::{Ask, Driver, Picks};
use crate::play::session::Session;
use crate::script::operation::{Halt, Outcome};
use crate::state::{Phase, Redraw, State};

/// Tries at a faithful world before the secrets are looked at one by one.
const PROBES: u64 = 1500;
const FEW_WORLDS: usize = 4;
const FRESH_TRIES: u64 = 3;
/// A playout that goes on longer than this is judged as it stands.
const HORIZON: u32 = 300;

#[derive(Clone, Copy)]
pub struct Budget {
    pub iterations: u32,
    /// Ends the search early in a game that is costly to play out.
    pub work: u64,
}

struct Searcher<'a> {
    resampler: Resampler<'a>,
    tree: Tree<'a>,
    has_arrived: bool,
    /// The seed of what happens after the real question, or `None` to stop there.
    future: Option<u64>,
}

impl Driver for Searcher<'_> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        if self.has_arrived {
            return Ok(self.tree.answer(state, ask));
        }
        if let Some(picks) = self.resampler.answer(state, ask)? {
            return Ok(picks);
        }
        self.has_arrived = true;
        state.reseed(self.future.ok_or(Halt::Wait)?);
        Ok(self.tree.answer_at_root())
    }

    fn reads_faults(&self) -> bool {
        false
    }
}

impl Redraw for Searcher<'_> {
    fn roll(&mut self, state: &State, rolled: u64, count: u64, options: &[Value]) -> u64 {
        self.resampler.roll(state, rolled, count, options)
    }

    fn shuffled(&mut self, state: &mut State, zone: ZoneId, before: &[CardId]) {
        self.resampler.shuffled(state, zone, before);
    }

    fn determinize(&mut self, state: &mut State) {
        self.resampler.determinize(state);
    }
}

struct Search<'a> {
    machine: Machine<'a, Searcher<'a>>,
    real: &'a Session,
    work_left: u64,
}

pub fn choose(real: &Session, ask: &Ask, budget: Budget, seed: u64) -> Picks {
    let rules = &*real.rules;
    let tree = Tree::new(rules, &real.now, ask, mix(seed, 0));
    if tree.is_forced() {
        return tree.into_best_answer();
    }
    // Hashed once here, so that every copy of the state has the hashes.
    for card in real.base.card_ids() {
        real.base.omniscient().hash(rules, card);
    }
    let searcher = Searcher { resampler: Resampler::new(real, ask), tree, has_arrived: false, future: None };
    let mut search =
        Search { machine: Machine::new(rules, real.base.clone(), searcher), real, work_left: budget.work };
    let Some((mode, mut worlds)) = search.find_worlds(mix(seed, 1)) else { return random::pick(ask, seed) };
    search.work_left = budget.work;
    for iteration in 0..u64::from(budget.iterations) {
        let iteration_seed = mix(mix(seed, 2), iteration);
        let future = Some(mix(iteration_seed, FRESH_TRIES));
        match (0..FRESH_TRIES)
            .map(|attempt| mix(iteration_seed, attempt))
            .find(|&world| search.visit(mode, world, future))
        {
            Some(world) if worlds.len() < 4096 => worlds.push(world),
            Some(_) => {}
            None => drop(search.visit(mode, worlds[iteration as usize % worlds.len()], future)),
        }
        if search.work_left == 0 {
            break;
        }
    }
    search.machine.driver.tree.into_best_answer()
}

impl Search<'_> {
    /// The strictest way of drawing worlds that finds any, and the seeds of a few.
    fn find_worlds(&mut self, seed: u64) -> Option<(Mode, Vec<u64>)> {
        self.visit(Mode::Real, 0, None);
        let allowance = self.work_left / 4;
        let probe = |search: &mut Self, mode| {
            search.work_left = allowance;
            let tries = (0..PROBES).map(|attempt| mix(seed, attempt));
            let worlds: Vec<u64> = tries
                .filter(|&world| search.work_left > 0 && search.visit(mode, world, None))
                .take(FEW_WORLDS)
                .collect();
            (!worlds.is_empty()).then_some((mode, worlds))
        };
        probe(self, Mode::Faithful)
            .or_else(|| {
                self.pin_what_was_told(seed, allowance).then(|| probe(self, Mode::Faithful)).flatten()
            })
            .or_else(|| probe(self, Mode::Loose))
    }

    /// Pins each secret that is none, because any other value would have shown. Gives whether there was one.
    fn pin_what_was_told(&mut self, seed: u64, allowance: u64) -> bool {
        self.work_left = allowance;
        let mut has_pinned = false;
        for index in 0..self.machine.driver.resampler.secrets.len() {
            let secret = &self.machine.driver.resampler.secrets[index];
            if secret.is_pinned {
                continue;
            }
            let (count, real) = (secret.alternatives, secret.picks.first().map_or(0, |&pick| pick as u64));
            // Of a wide range: the neighbours, which a rounded or compared number hides among, and a sample.
            let others = (1..count.min(PROBES)).map(|step| match step {
                _ if count <= PROBES || step < 16 => real.wrapping_add(step) % count,
                16..32 => real.wrapping_sub(step - 15) % count,
                _ => mix(seed, step) % count,
            });
            let mut others = others.filter(|&other| other != real);
            let is_told = !others.any(|alternative| {
                self.work_left == 0 || self.visit(Mode::Varied { secret: index, alternative }, seed, None)
            });
            self.machine.driver.resampler.secrets[index].is_pinned = is_told;
            has_pinned |= is_told;
        }
        has_pinned
    }

    /// Gives whether the world fits. If it does and has a `future`, plays that out and learns from it.
    fn visit(&mut self, mode: Mode, world: u64, future: Option<u64>) -> bool {
        let searcher = &mut self.machine.driver;
        (searcher.has_arrived, searcher.future) = (false, future);
        searcher.resampler.begin(&mut self.machine.state, mode, world);
        let result = self.play_out();
        let searcher = &mut self.machine.driver;
        let mut work = searcher.tree.take_work()
            + 16 * self.machine.state.card_count() as u64
            + 400 * (1 + self.real.answers.len() as u64);
        match result {
            Ok((ending, spent)) if searcher.has_arrived => {
                work += spent;
                searcher.tree.learn(Some(&ending));
            }
            Err(Halt::Fault(fault)) => {
                // A limit takes long to reach, so meeting one ends the search.
                work += if fault.0.cause == Cause::Limit { self.work_left } else { 20_000 };
                searcher.tree.learn(None);
            }
            _ => {}
        }
        self.work_left = self.work_left.saturating_sub(work);
        self.machine.driver.has_arrived
    }

    fn play_out(&mut self) -> Outcome<(Ending, u64)> {
        let start = self.real.base.progress().cost();
        self.machine.erased().step()?;
        if !self.machine.driver.has_arrived {
            return Err(Halt::Wait);
        }
        // The first step's exact work could depend on the real secrets, so only its bulk counts.
        let uncounted = (self.machine.state.progress().cost() - start) % (1 << 16);
        let machine = self.machine.erased();
        while machine.state.progress().phase != Phase::Over
            && machine.state.progress().turn < self.real.now.progress().turn + HORIZON
        {
            machine.step()?;
        }
        Ok((machine.ending()?, machine.state.progress().cost() - start - uncounted))
    }
}
