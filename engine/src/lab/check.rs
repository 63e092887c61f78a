//! Finds the faults that only show in play, by playing seeded games.

use std::rc::Rc;

use super::playout::{Playout, logged};
use crate::base::diagnostic::{Cause, Diagnostic, tidy};
use crate::base::ids::{IdVec, TypeId};
use crate::base::limits;
use crate::base::player::Player;
use crate::base::wording::plural;
use crate::rules::Ruleset;
use crate::script::Function;
use crate::script::compile::code::GiveUp;

pub const DEFAULT_GAMES: u64 = 500;
/// Games played with a log too, which is what calls `label` and `score` in mid-game.
const LOGGED_GAMES: u64 = 40;
/// A limit takes long to reach, so meeting this much of them ends the check.
const MAX_WASTED_WORK: u64 = limits::STEP_WORK - 1;
const MAX_WORK: u64 = 400_000_000;

pub struct Checked {
    pub games: u64,
    /// Each with the seed of a game that shows it, if it took one.
    pub faults: Vec<(Diagnostic, Option<u64>)>,
}

/// Plays seeds from `first_seed` on. A costly game gets fewer than `games`.
pub fn play(rules: &Rc<Ruleset>, players: &[Player], first_seed: u64, games: u64) -> Checked {
    let mut table = Playout::new(rules, players);
    let mut failures = Vec::<(Diagnostic, Option<u64>)>::new();
    let mut appeared = IdVec::from(vec![false; rules.definition.types.len()]);
    let (mut played, mut work, mut wasted) = (0, 0, 0);
    while played < games && work < MAX_WORK && wasted < MAX_WASTED_WORK && failures.len() < 50 {
        let seed = (first_seed + played) % crate::base::chance::SEED_LIMIT;
        let fault = crate::base::stack::with_room(|| match table.play(seed) {
            Ok((_, state)) => {
                state.card_ids().for_each(|card| appeared[state.omniscient().card_type(card)] = true);
                work += state.progress().work.max(state.progress().cost() / 3);
                let is_logged = played < LOGGED_GAMES && work < MAX_WORK / 16;
                work += if is_logged {
                    64 * state.card_count() as u64 * u64::from(state.progress().turn)
                } else {
                    0
                };
                let session = is_logged.then(|| logged(rules, players, seed))?;
                session.log_fault().or(session.fault()).cloned()
            }
            Err(fault) => Some(fault),
        });
        played += 1;
        let Some(fault) = fault else { continue };
        wasted +=
            if fault.0.cause == Cause::Limit { table.work_so_far().max(limits::STEP_WORK / 3) } else { 0 };
        if !failures.iter().any(|(known, _)| known.0.place == fault.0.place) {
            failures.push((fault, Some(seed)));
        }
    }
    let mut warnings = rules.warnings.clone();
    let is_unconfirmed =
        |lint: &&Diagnostic| !failures.iter().any(|(fault, _)| fault.0.place == lint.0.place);
    warnings.extend(rules.program.lints.iter().filter(is_unconfirmed).cloned());
    if failures.is_empty() && played > 0 {
        let idle = unused(rules, &appeared, played).into_iter().chain(misused(rules, played));
        let idle: Vec<_> =
            idle.filter(|new| !warnings.iter().any(|known| known.0.place == new.0.place)).collect();
        warnings.extend(idle);
    }
    tidy(&mut warnings);
    Checked {
        games: played,
        faults: failures.into_iter().chain(warnings.into_iter().map(|warning| (warning, None))).collect(),
    }
}

/// A note on each function that does not run as compiled code, or did not in the games played so far.
pub fn interpreted(rules: &Ruleset) -> Vec<Diagnostic> {
    let functions = rules.program.functions.iter().zip(&rules.code).zip(&rules.coverage.gave_up);
    let notes = functions.filter(|((function, _), _)| !function.is_overridden).filter_map(
        |((function, code), gave_up)| {
            let at_times = |reason: GiveUp| {
                let note = function
                    .place
                    .error(format!("`{}` is sometimes interpreted, which is slower", function.name));
                note.hint(format!("it, or a function that it calls, {}", reason.reason()))
                    .because(Cause::Note)
            };
            code.as_ref().err().cloned().or_else(|| gave_up.get().map(at_times))
        },
    );
    let mut notes = Vec::from_iter(notes);
    tidy(&mut notes);
    notes
}

fn unused(rules: &Ruleset, appeared: &IdVec<TypeId, bool>, games: u64) -> Vec<Diagnostic> {
    let (hooks, games) = (&rules.program.hooks, plural(games, "game"));
    let plays_cards = rules.coverage.played.iter().any(std::cell::Cell::get);
    let (mut warnings, mut silent_files) = (Vec::new(), Vec::new());
    for (index, card_type) in rules.definition.types.iter_enumerated() {
        // A token with no effect of its own may be made straight where it belongs.
        let wants_playing = plays_cards && card_type.weight > 0 || hooks.on_play.of_type(index).is_some();
        let is_left_out = rules.settings.without.contains(&card_type.id);
        if is_left_out || !rules.coverage.played[index].get() && (wants_playing || !appeared[index]) {
            silent_files.push(format!("{}.rhai", card_type.id));
            let hint = if appeared[index] {
                "it was in the game; does `can_play` ever agree?"
            } else {
                "no deck had it, and no script made it"
            };
            warnings.extend((!is_left_out).then(|| {
                card_type
                    .place
                    .warning(format!("card `{}` was never played in {games}", card_type.id))
                    .hint(hint)
            }));
        }
    }
    for function in hooks
        .all()
        .into_iter()
        .map(|id| &rules.program.functions[id])
        .filter(|function| !function.has(Function::HAS_RUN))
    {
        let file = std::path::Path::new(&function.place.source.name)
            .file_name()
            .map(|name| name.to_string_lossy().into_owned());
        if file.is_none_or(|file| !silent_files.contains(&file)) {
            let hint = match function.name.split_once('_') {
                Some(("modify", _)) => {
                    "it runs when `current`, `sum`, `highest` or `lowest` reads that value"
                }
                Some(("before" | "after", _)) => "a card hears events only while it is in an active zone",
                _ if function.name == "can_play" => "it runs only when the rules call `playable`",
                _ => "no game got this far",
            };
            warnings
                .push(function.place.warning(format!("`{}` never ran in {games}", function.name)).hint(hint));
        }
    }
    warnings
}

/// Hooks that ran, and whose results suggest that their author expects something else of them.
fn misused(rules: &Ruleset, games: u64) -> impl Iterator<Item = Diagnostic> {
    rules.program.functions.iter().filter(|function| function.has(Function::HAS_RUN)).filter_map(
        move |function| {
            let name = &function.name;
            let (message, hint) = match name.split_once('_')? {
                ("modify", _) if !function.has(Function::GAVE_SOMETHING) => (
                    format!("`{name}` never gave a new value in {}", plural(games, "game")),
                    "end it with the new value, as in `value + 1`",
                ),
                ("before", _) if function.has(Function::GAVE_FALSE) => (
                    format!("`{name}` gave `false`, which stops nothing"),
                    "to stop the event, call `cancel(event)`",
                ),
                _ => return None,
            };
            Some(function.place.warning(message).hint(hint))
        },
    )
}
