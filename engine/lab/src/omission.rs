//! Finds a `--without` that does nothing.

use cardwright_bots::random::AllRandom;
use cardwright_core::base::ids::TypeId;
use cardwright_core::play::machine::Machine;
use cardwright_core::rules::Ruleset;
use cardwright_core::state::State;

use crate::batch::Subject;

const GAMES: u64 = 40;
const MAX_WORK: u64 = 10_000_000;

/// The types that are left out, where a few games make the very same cards with and without them.
pub fn idle(rules: &Ruleset) -> Vec<String> {
    let is_idle = |id: &&String| {
        let mut subject = Subject::of(rules);
        subject.settings.without.retain(|other| other != *id);
        subject
            .load()
            .is_ok_and(|with| cardwright_core::base::stack::with_room(|| make_the_same(rules, &with)))
    };
    rules.settings.without.iter().filter(is_idle).cloned().collect()
}

fn make_the_same(one: &Ruleset, other: &Ruleset) -> bool {
    let mut work = 0;
    for seed in 0..GAMES {
        match [one, other].map(|rules| cards_made(rules, seed, &mut work)) {
            [Some(first), Some(second)] if first == second => {}
            _ => return false,
        }
        if work > MAX_WORK {
            break;
        }
    }
    true
}

fn cards_made(rules: &Ruleset, seed: u64, work: &mut u64) -> Option<Vec<TypeId>> {
    let mut machine = Machine::new(rules, State::new(rules, seed), AllRandom { seed });
    machine.cx.state.draw_decks(rules, seed);
    machine.play_out().ok()?;
    *work += machine.cx.state.progress().cost();
    Some(machine.cx.state.card_ids().map(|card| machine.cx.state.omniscient().card_type(card)).collect())
}
