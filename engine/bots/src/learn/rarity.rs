//! Makes a beginner try the cards that a shared zone seldom offers.
//!
//! In a market those are the dear ones. Random play hardly ever affords them, so without this self-play often settles
//! on hoarding cheap points, and never learns what money is for. It is only a start: training adds to it or undoes it.

use cardwright_core::base::rng::{Rng, mix};
use cardwright_core::play::machine::Machine;
use cardwright_core::rules::Ruleset;
use cardwright_core::state::State;

use super::episode::{Actor, SelfPlay, play_until};
use super::model::Model;

const GAMES: u64 = 100;
const MAX_WORK: u64 = 20_000_000;
/// A card that is offered half as often starts out 2 to this power times as likely.
const STRENGTH: f32 = 3.0;
/// No card counts as rarer than this share of the commonest.
const RAREST: f32 = 0.01;

/// Sets the network's priors. They change after each game, since who takes dear cards is soon offered dearer ones.
pub fn find_priors(rules: &Ruleset, model: &mut Model, last_turn: u32, seed: u64) {
    let (mut offers, mut work, mut actor) = (vec![0u32; rules.definition.types.len()], 0, Actor::new(rules));
    for game in 0..GAMES {
        actor.tape.clear();
        let driver = SelfPlay::new(rules, model, &mut actor, Rng::new(mix(seed, 2 * game)));
        let mut machine = Machine::new(rules, State::new(rules, mix(seed, 2 * game + 1)), driver);
        let wasted = play_until(&mut machine, last_turn, |_| ()).err().map_or(0, |halt| halt.wasted_work());
        work += wasted + machine.cx.state.progress().cost();
        drop(machine);
        work += std::mem::take(&mut actor.policy.work);
        actor.tape.offers().for_each(|(market_card, _)| offers[market_card.index()] += 1);
        let most = offers.iter().copied().max().unwrap_or(0) as f32;
        let floor = RAREST * most + 1.0;
        let prior = |&count: &u32| STRENGTH * libm::logf((most + floor) / (count as f32 + floor));
        model.network.priors = offers.iter().map(prior).collect();
        if work > MAX_WORK {
            break;
        }
    }
}
