//! The state that a game starts from: a fresh one, or a scenario's position.

mod given;
pub mod selector;
pub mod target;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::Seat;
use crate::base::limits;
use crate::content::node::{self, Node, Reader};
use crate::rules::Ruleset;
use crate::state::{Phase, State};

/// The state that these rules' games start from.
pub fn state(rules: &Ruleset, seed: u64) -> Result<State, Diagnostic> {
    let Some(scenario) = &rules.settings.scenario else { return Ok(State::new(rules, seed)) };
    let mut diagnostics = Vec::new();
    let root = node::parse(scenario, &mut diagnostics);
    let reader = &mut Reader { diagnostics: &mut diagnostics, strings: &rules.definition.strings };
    match root.map(|root| read(reader, rules, &root, seed)) {
        Some(state) if diagnostics.is_empty() => Ok(state),
        _ => Err(diagnostics.remove(0)),
    }
}

/// Reads the keys of a scenario that say where it starts.
pub fn read(reader: &mut Reader, rules: &Ruleset, root: &Node, seed: u64) -> State {
    let mut state = State::new(rules, seed);
    let next = reader.one_of(root.get("next"), "seat", rules.seat_names()).map(Seat::new);
    let progress = state.progress_mut();
    (progress.opener, progress.next_seat) = (next, next.unwrap_or_default());
    let Some(given) = root.get("given") else {
        for node in ["first_turn", "rolls"].into_iter().filter_map(|key| root.get(key)) {
            reader.diagnostics.push(node.place.error("this goes only with a `[given]`"));
        }
        return state;
    };
    let first_turn = reader.count(root.get("first_turn"), 1..=limits::TURNS as usize + 1).unwrap_or(1);
    (progress.phase, progress.seat, progress.turn) =
        (Phase::Given, progress.next_seat, first_turn as u32 - 1);
    given::lay_out(reader, rules, given, &mut state);
    if let Some(rolls) = reader.count(root.get("rolls"), 0..=limits::GAME_WORK as usize) {
        state.reseed_after(seed, rolls);
    }
    state
}
