//! How the `learned` player answers a question.

use cardwright_core::base::rng::Rng;
use cardwright_core::play::question::{Ask, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::state::State;

use super::model::Model;
use super::policy::Policy;
use crate::moves::Moves;

/// `ask` must have its derived values, if the model observes them.
pub fn learned_answer(
    rules: &Ruleset,
    model: &Model,
    (policy, moves): (&mut Policy, &mut Moves),
    state: &State,
    ask: &Ask,
    word: u64,
) -> Picks {
    let mut rng = Rng::new(word);
    moves.answer(rules, state, ask, |choice| {
        policy.weigh(rules, &model.network, choice, model.temperature(rules));
        policy.draw(&mut rng)
    })
}
