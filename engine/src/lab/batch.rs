//! Runs numbered games on several threads, with the same result for any number of them.

use std::rc::Rc;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::base::chance::game_seed;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::stack;
use crate::content::bundle::Bundle;
use crate::rules::{Ruleset, Settings};

/// A game's files and settings: what a thread needs to load its own copy.
#[derive(Clone)]
pub struct Subject {
    pub bundle: Bundle,
    pub settings: Settings,
}

impl Subject {
    pub fn load(&self) -> Result<Rc<Ruleset>, Error> {
        Ruleset::load(self.bundle.clone(), self.settings.clone()).map(Rc::new)
    }
}

/// Part `index` of `count`, from 1: every game whose number leaves that remainder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: u64,
    pub games: u64,
    pub shard: Option<Shard>,
    pub jobs: usize,
}

/// Shared with whoever watches a run.
#[derive(Default)]
pub struct Progress {
    pub done: AtomicU64,
    pub should_stop: AtomicBool,
}

#[derive(Debug)]
pub enum BatchError {
    Load(Error),
    /// The first game to fail, and which of the subjects it failed in.
    Game {
        seed: u64,
        subject: usize,
        fault: Diagnostic,
    },
}

/// One kind of measurement.
pub trait Study: Sync {
    type Tally: Default + Send;

    /// Games that a thread takes at a time.
    fn chunk(&self) -> u64;
    /// Plays the games with these numbers and seeds.
    fn play(
        &self,
        rules: &[Rc<Ruleset>],
        games: &[(u64, u64)],
        tally: &mut Self::Tally,
    ) -> Result<(), BatchError>;
    fn absorb(total: &mut Self::Tally, part: Self::Tally);
}

impl Plan {
    /// How many games this run, or its shard, has.
    pub fn own_games(&self) -> u64 {
        self.shard
            .map_or(self.games, |shard| self.games.saturating_sub(shard.index - 1).div_ceil(shard.count))
    }

    fn game(&self, ordinal: u64) -> (u64, u64) {
        let number = self.shard.map_or(ordinal, |shard| ordinal * shard.count + shard.index - 1);
        (number, game_seed(self.seed, number))
    }
}

/// What one search iteration at every decision of a game costs: a random game's work times its decisions.
/// It depends on the content alone, so that every machine derives the same defaults from it.
pub fn cost(rules: &Rc<Ruleset>) -> u64 {
    const SAMPLES: u64 = 8;
    let players = vec![crate::bots::Player::Random; rules.seats];
    let mut table = super::playout::Playout::new(rules, &players);
    let cost = |seed| {
        table
            .play(seed)
            .ok()
            .map(|(_, state)| state.progress().cost().saturating_mul(state.progress().decisions) / SAMPLES)
    };
    stack::with_room(|| (0..SAMPLES).map_while(cost).fold(0, u64::saturating_add))
}

/// Stops early if told to; the tally then has the games that were finished.
pub fn run<S: Study>(
    study: &S,
    subjects: &[&Subject],
    plan: Plan,
    progress: &Progress,
) -> Result<S::Tally, BatchError> {
    let (total, next) = (plan.own_games(), AtomicU64::new(0));
    let first_failure = Mutex::new(None::<(u64, BatchError)>);
    let has_failed = AtomicBool::new(false);
    let load = || {
        subjects
            .iter()
            .map(|subject| subject.load())
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| (0, BatchError::Load(error)))
    };
    let work = |tally: &mut S::Tally| -> Result<(), (u64, BatchError)> {
        let (rules, mut size) = (load()?, 1);
        // Chunks are taken in order and always finished, so the first failure is found with any number of threads.
        while !progress.should_stop.load(Relaxed) && !has_failed.load(Relaxed) {
            let start = next.fetch_add(size, Relaxed);
            let games: Vec<(u64, u64)> =
                (start..total.min(start.saturating_add(size))).map(|ordinal| plan.game(ordinal)).collect();
            if games.is_empty() {
                break;
            }
            match study.play(&rules, &games, tally) {
                // Ctrl-C ends outside programs too, and that is no fault of theirs.
                Err(_) if progress.should_stop.load(Relaxed) => break,
                played => played.map_err(|failure| (start, failure))?,
            }
            progress.done.fetch_add(games.len() as u64, Relaxed);
            size = (1 + start / 64).min(study.chunk());
        }
        Ok(())
    };
    let worker = || {
        let mut tally = S::Tally::default();
        if let Err((start, failure)) = stack::with_room(|| work(&mut tally)) {
            has_failed.store(true, Relaxed);
            let mut first = first_failure.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            if first.as_ref().is_none_or(|(earliest, _)| start < *earliest) {
                *first = Some((start, failure));
            }
        }
        tally
    };
    let tally = std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let helpers = (1..(plan.jobs as u64).min(total)).filter_map(|_| {
            std::thread::Builder::new().stack_size(stack::THREAD_BYTES).spawn_scoped(scope, worker).ok()
        });
        let helpers: Vec<_> = helpers.collect();
        let mut tally = worker();
        for helper in helpers {
            S::absorb(&mut tally, helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        tally
    });
    first_failure
        .into_inner()
        .unwrap_or_else(|poisoned| poisoned.into_inner())
        .map_or(Ok(tally), |(_, failure)| Err(failure))
}
