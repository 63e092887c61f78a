//! Finds the faults that only show in play, by playing seeded games.

use std::rc::Rc;

use super::coverage::{idle_hooks, is_idle};
use super::playout::Playout;
use super::trial::Played;
use super::{leaks, secret_questions};
use crate::base::diagnostic::{Cause, Diagnostic, tidy};
use crate::base::ids::SeatSet;
use crate::base::text::Text;
use crate::base::wording::{plural, series};
use crate::bots::Player;
use crate::content::definition::CardType;
use crate::rules::Ruleset;
use crate::script::Function;
use crate::script::compile::code::GiveUp;

pub const DEFAULT_GAMES: u64 = 500;
/// Fewer shared wins than this may be chance.
const SHARED_WINS: usize = 10;

/// What looks wrong, after these games at the usual table. The rules must have been shown all that were played.
pub fn warnings(rules: &Rc<Ruleset>, played: &Played, first_seed: u64) -> Vec<Diagnostic> {
    let &Played { games: played, ref failures, winners: ref outcomes, ref stalled, .. } = played;
    let mut warnings = rules.warnings.clone();
    let is_unconfirmed =
        |lint: &&Diagnostic| !failures.iter().any(|(fault, _)| fault.0.place == lint.0.place);
    warnings.extend(rules.program.lints.iter().filter(is_unconfirmed).cloned());
    if failures.is_empty() && played > 0 {
        let idle = unused(rules, played).into_iter().chain(misused(rules, played));
        let idle: Vec<_> =
            idle.filter(|new| !warnings.iter().any(|known| known.0.place == new.0.place)).collect();
        warnings.extend(
            idle.into_iter().chain(missed_destructions(rules)).chain(undeclared_team(rules, outcomes)),
        );
        warnings.extend(crate::base::stack::with_room(|| leaks::find(rules, first_seed)));
        warnings.extend(crate::base::stack::with_room(|| secret_questions::find(rules, first_seed)));
    }
    warnings.extend(stalled.first().map(|seed| {
        let place = &rules.program.functions[rules.entries.is_over].place;
        let message = format!(
            "these players put off the end for good in {} of {}",
            stalled.len(),
            plural(played, "game")
        );
        place
            .warning(message)
            .hint("to end such a game, cap `game().turn` here")
            .note(format!("the first has seed {seed}"))
    }));
    tidy(&mut warnings);
    warnings
}

/// What reading and a few games between random players find. It leaves out what only many games can show.
pub fn quick_pass(rules: &Rc<Ruleset>) -> Vec<Diagnostic> {
    let played = super::trial::quick().play(rules, &vec![Player::Random; rules.seats], 0);
    let mut faults = Vec::from_iter(played.failures.iter().map(|(fault, _)| fault.clone()));
    faults.extend(warnings(rules, &Played { games: 0, stalled: Vec::new(), ..played }, 0));
    faults
}

/// A scripted player's faults: those found by reading it, or else the first in a few games against itself.
pub fn try_player(
    rules: &Rc<Ruleset>,
    name: &str,
    first_seed: u64,
    games: u64,
) -> Vec<(Diagnostic, Option<u64>)> {
    if let Some(faults) = rules.program.faulty_players.get(name) {
        return faults.iter().map(|fault| (fault.clone(), None)).collect();
    }
    let players = vec![Player::Script(name.to_owned()); rules.seats];
    let mut table = Playout::new(rules, &players);
    let mut seeds = (0..games).map(|game| (first_seed + game) % crate::base::chance::SEED_LIMIT);
    let first =
        crate::base::stack::with_room(|| seeds.find_map(|seed| Some((table.play(seed).err()?, Some(seed)))));
    first.into_iter().collect()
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

fn unused(rules: &Ruleset, games: u64) -> Vec<Diagnostic> {
    let games = plural(games, "game");
    let plays_cards = rules.coverage.played.iter().any(std::cell::Cell::get);
    let (mut warnings, mut idle_types) = (Vec::new(), Vec::new());
    for (index, card_type) in rules.definition.types.iter_enumerated() {
        let has_appeared = rules.coverage.appeared[index].get();
        let is_left_out = rules.settings.without.contains(&card_type.id);
        if is_left_out || is_idle(rules, index, plays_cards) {
            idle_types.extend((is_left_out || !card_type.never_played).then_some(index));
            let hint = if has_appeared {
                let doubt = doubt_about(rules, card_type);
                format!("it was in the game; {doubt} If it is not meant to be, give it `never_played = true`")
            } else {
                "no deck had it, and no script made it".to_owned()
            };
            warnings.extend((!is_left_out && !card_type.never_played).then(|| {
                card_type
                    .place
                    .warning(format!("card `{}` was never played in {games}", card_type.id))
                    .hint(hint)
            }));
        }
    }
    for function in idle_hooks(rules) {
        let types = rules.program.types_of(function);
        if types.is_empty() || !types.iter().all(|card_type| idle_types.contains(card_type)) {
            let hint = match function.name.split_once('_') {
                Some(("modify", _)) => {
                    "it runs when `current`, `sum`, `highest` or `lowest` reads that value"
                }
                Some(("before" | "after", _)) => "a card hears events only while it is in an active zone",
                Some(("ability" | "can", _)) if function.name != "can_play" => {
                    "the rules offer it with `abilities(seat)`, while its card is in an active zone"
                }
                _ if function.name == "can_play" => "it runs only when the rules call `playable`",
                _ => "no game got this far",
            };
            warnings
                .push(function.place.warning(format!("`{}` never ran in {games}", function.name)).hint(hint));
        }
    }
    warnings
}

/// The likeliest reason that a type which was in the game was never played, as a question.
fn doubt_about(rules: &Ruleset, card_type: &CardType) -> String {
    let types = rules.definition.types.iter_enumerated();
    let played: Vec<&CardType> =
        types.filter(|(id, _)| rules.coverage.played[*id].get()).map(|(_, other)| other).collect();
    let is_only_its_gap = |column: &&Text| {
        !card_type.slots.contains(column)
            && !played.is_empty()
            && played.iter().all(|other| other.slots.contains(column))
    };
    if let Some(&column) = rules.definition.columns.iter().find(is_only_its_gap) {
        format!("should its `{}` be empty?", rules.definition.texts.get(column))
    } else if rules.program.functions.iter().any(|function| function.name == "can_play") {
        "does `can_play` ever agree?".to_owned()
    } else {
        "do the rules ever offer it?".to_owned()
    }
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

fn missed_destructions(rules: &Ruleset) -> impl Iterator<Item = Diagnostic> {
    let hooks = rules.program.functions.iter().zip(&rules.coverage.missed_destruction);
    hooks.filter(|(_, has_missed)| has_missed.get()).map(|(function, _)| {
        let message =
            format!("`{}` did not run when its card was destroyed, which is no move", function.name);
        function.place.warning(message).hint("to hear that too, add `fn after_destroy(card, event)`")
    })
}

/// Seats that won together in every game that any of them won.
fn undeclared_team(rules: &Ruleset, outcomes: &[SeatSet]) -> Option<Diagnostic> {
    let partners = |seat| {
        let wins = || outcomes.iter().filter(move |winners| winners.contains(seat));
        let shared = wins().fold(rules.everyone, |shared, &winners| shared & winners);
        let never_apart = outcomes.iter().all(|winners| winners.contains(seat) || !winners.overlaps(shared));
        // Where all win every game, they may only be tying.
        let can_lose = shared != rules.everyone || wins().count() < outcomes.len();
        (can_lose && wins().count() >= SHARED_WINS && shared.len() > 1 && never_apart).then_some(shared)
    };
    let team = rules.seat_ids().find_map(partners).filter(|_| rules.definition.teams.is_empty())?;
    let (names, function) = (rules.names_of(team), rules.entries.winners.or(rules.entries.score)?);
    let message = format!("{} always share the win, which counts as a draw", series(&names, "and"));
    let hint = format!("if they play together, say so in game.toml: `teams = [{names:?}]`");
    Some(rules.program.functions[function].place.warning(message).hint(hint))
}
