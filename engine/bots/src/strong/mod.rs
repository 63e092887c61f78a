//! The `strong` player: it tries the learned player's likeliest moves in determinizations that fit its view and its beliefs.

mod belief;
mod lookahead;
mod puct;
mod race;

use cardwright_core::base::rng::mix;
use cardwright_core::play::question::{Ask, Form, Picks};
use cardwright_core::play::session::Session;

use crate::learn::Model;
use crate::learn::policy::Policy;
use crate::learn::training::Training;
use crate::moves::{Action, Choice, Moves};
use crate::sampler::{Determinization, Playout, Sampler};
use belief::Belief;
use lookahead::Lookahead;
use race::Race;

/// A question's budget is whichever of these runs out first.
const WORK: u64 = 24_000_000;
const PLAYOUTS: u64 = 6000;
/// It is spent in this many parts, and after each the moves that have fallen behind drop out.
const STAGES: u64 = 12;

/// The search of one question.
struct Search<'a> {
    real: &'a Session,
    model: &'a Model,
    /// The question, with its derived values.
    ask: Ask,
    policy: Policy,
    /// `None` if no determinization fits, which leaves it to play as `learned` does.
    sampler: Option<Sampler<'a, Lookahead<'a>>>,
    /// What it has settled on so far, of several picks.
    chosen: Vec<Action>,
    seed: u64,
}

pub fn choose(real: &Session, ask: &Ask, training: &Training, seed: u64) -> Picks {
    // Made at the first choice, so that a forced move need not wait for training.
    let mut search = None;
    Moves::default().answer(&real.rules, &real.now, ask, |choice| {
        search.get_or_insert_with(|| Search::new(real, ask, training.model(), seed)).choose(choice)
    })
}

impl<'a> Search<'a> {
    fn new(real: &'a Session, ask: &'a Ask, model: &'a Model, seed: u64) -> Self {
        let lookahead =
            Lookahead::new(real, ask.seat, model, Belief::of(real, ask.seat, &model.belief_model));
        let sampler = Sampler::find(real, ask, lookahead, WORK / 4, mix(seed, 0));
        let (ask, policy) =
            (real.with_derived_values(ask, model.observes_derived_values), Policy::new(&real.rules));
        Self { real, model, ask, policy, sampler, chosen: Vec::new(), seed }
    }

    fn choose(&mut self, choice: &Choice) -> usize {
        self.policy.weigh(&self.real.rules, &self.model.network, &Choice { ask: &self.ask, ..*choice }, 1.0);
        let mut race = Race::new(&self.policy.outputs.logits);
        // Several picks share the budget, and the later ones of many get ever less.
        let picks = if self.ask.form == Form::Many {
            self.ask.max.min(3).max(self.chosen.len().pow(2) / 2)
        } else {
            1
        };
        let parts = STAGES * picks as u64;
        let (work, playouts) = (WORK / parts, PLAYOUTS / parts);
        for stage in 0..STAGES {
            if race.is_decided() {
                break;
            }
            self.run_stage(&mut race, choice, (work, playouts), mix(self.seed, 1 + stage));
            race.thin_out();
        }
        let best = race.leader();
        self.chosen.push(choice.moves[best].action);
        best
    }

    /// Plays every move that is still in the race in one determinization after another.
    fn run_stage(&mut self, race: &mut Race, choice: &Choice, (work, mut playouts): (u64, u64), seed: u64) {
        let Some(sampler) = &mut self.sampler else { return };
        sampler.work_left = work;
        let value = self.policy.outputs.value;
        for round in 0.. {
            let mut shared: Option<Determinization> = None;
            race.round(|position| {
                let opening = self.chosen.iter().copied().chain([choice.moves[position].action]);
                let start = |lookahead: &mut Lookahead, determinization: Determinization| {
                    lookahead.start(opening.clone(), determinization.future, value)
                };
                let playout: Option<Playout> = match shared {
                    Some(determinization) => {
                        start(&mut sampler.policy(), determinization);
                        sampler.play(determinization)
                    }
                    None => sampler.play_any(mix(seed, round), start).map(|(determinization, playout)| {
                        shared = Some(determinization);
                        playout
                    }),
                };
                playouts = playouts.saturating_sub(1);
                let result =
                    playout.map(|playout| (sampler.policy().finish(&playout.end), playout.went_nowhere));
                let (reward, went_nowhere) = result.unwrap_or((value, false));
                race::Sample { reward, went_nowhere, is_spent: sampler.work_left < work / 2 }
            });
            if sampler.work_left == 0 || playouts == 0 {
                return;
            }
        }
    }
}
