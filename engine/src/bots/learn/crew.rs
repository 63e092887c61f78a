//! Threads that work through the lanes of one round after another.
//!
//! A round is split into a fixed number of lanes, each with its own games and its own result. Which thread takes
//! which lane changes nothing, so any number of threads learn the same weights.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock, mpsc};

use super::episode::Pupil;
use crate::base::stack;
use crate::rules::Ruleset;

pub struct Crew<'a> {
    pub rules: &'a Ruleset,
    pub jobs: usize,
}

impl Crew<'_> {
    /// Has `work` fill each lane from `shared`, then `conclude` change `shared`, for as long as that gives true.
    pub fn run<S: Send + Sync, L: Send + Default>(
        &self,
        shared: S,
        lanes: usize,
        work: impl Fn(&Ruleset, &mut Pupil, &S, usize, &mut L) + Sync,
        mut conclude: impl FnMut(&mut S, &[&L]) -> bool,
    ) -> S {
        let (shared, next) = (RwLock::new(shared), AtomicUsize::new(0));
        let lanes: Vec<Mutex<L>> = (0..lanes).map(|_| Mutex::default()).collect();
        let take_lanes = |rules: &Ruleset, pupil: &mut Pupil| {
            let shared = shared.read().unwrap_or_else(PoisonError::into_inner);
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for number in numbers.take_while(|&number| number < lanes.len()) {
                work(
                    rules,
                    pupil,
                    &shared,
                    number,
                    &mut lanes[number].lock().unwrap_or_else(PoisonError::into_inner),
                );
            }
        };
        let (bundle, settings) = (&self.rules.bundle, &self.rules.settings);
        std::thread::scope(|scope| {
            let hire = |_| {
                let (bell, rounds) = mpsc::channel::<()>();
                let helper = move || {
                    let Ok(rules) = Ruleset::load(bundle.clone(), settings.clone()) else { return };
                    let mut pupil = Pupil::new(&rules);
                    rounds.iter().for_each(|()| take_lanes(&rules, &mut pupil));
                };
                // If the system refuses a thread, the others do its share.
                std::thread::Builder::new()
                    .stack_size(stack::THREAD_BYTES)
                    .spawn_scoped(scope, helper)
                    .ok()
                    .map(|_| bell)
            };
            let bells: Vec<_> = (1..self.jobs.min(lanes.len())).filter_map(hire).collect();
            let mut own = Pupil::new(self.rules);
            loop {
                bells.iter().for_each(|bell| _ = bell.send(()));
                take_lanes(self.rules, &mut own);
                // A helper holds its read lock until its last lane is done, so this waits for the round to end.
                let mut shared = shared.write().unwrap_or_else(PoisonError::into_inner);
                let done: Vec<_> =
                    lanes.iter().map(|lane| lane.lock().unwrap_or_else(PoisonError::into_inner)).collect();
                if !conclude(&mut shared, &Vec::from_iter(done.iter().map(|lane| &**lane))) {
                    break;
                }
                next.store(0, Relaxed);
            }
        });
        shared.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
