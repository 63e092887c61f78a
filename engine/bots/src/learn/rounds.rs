//! Plays the rounds of training on a thread pool.
//!
//! A round is split into a fixed number of batches, each with its own games and its own result. Which thread takes
//! which batch changes nothing, so any number of threads learn the same weights.

use std::cell::RefCell;

use cardwright_core::rules::Ruleset;
use rayon::prelude::*;

use super::episode::Actor;
use crate::threads;

thread_local! {
/// A `Ruleset` belongs to one thread, so each of the pool's loads its own. It goes when the pool does.
static WORKER: RefCell<Option<(Ruleset, Actor)>> = const { RefCell::new(None) };
}

/// Has `work` fill each batch from `shared`, then `conclude` change `shared`, for as long as that gives true.
pub fn run_rounds<S: Sync, L: Send + Default>(
    rules: &Ruleset,
    jobs: usize,
    mut shared: S,
    batches: usize,
    work: impl Fn(&Ruleset, &mut Actor, &S, usize, &mut L) + Sync,
    mut conclude: impl FnMut(&mut S, &[L]) -> bool,
) -> S {
    let (pool, mut own) = (threads::pool(jobs.min(batches)), Actor::new(rules));
    let mut batches: Vec<L> = std::iter::repeat_with(L::default).take(batches).collect();
    let (bundle, settings) = (&rules.bundle, &rules.settings);
    let new_worker = || {
        let rules =
            Ruleset::load(bundle.clone(), settings.clone()).expect("these very files have loaded before");
        let actor = Actor::new(&rules);
        (rules, actor)
    };
    loop {
        let on_a_worker = |(number, batch): (usize, &mut L)| {
            WORKER.with_borrow_mut(|worker| {
                let (rules, actor) = worker.get_or_insert_with(new_worker);
                work(rules, actor, &shared, number, batch);
            });
        };
        match &pool {
            Some(pool) => {
                pool.install(|| batches.par_iter_mut().enumerate().with_max_len(1).for_each(on_a_worker))
            }
            None => batches
                .iter_mut()
                .enumerate()
                .for_each(|(number, batch)| work(rules, &mut own, &shared, number, batch)),
        }
        if !conclude(&mut shared, &batches) {
            return shared;
        }
    }
}
