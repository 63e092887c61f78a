//! The leak test: what a seat cannot see is redrawn, and its view must stay the same.

use cardwright_bots::random::AllRandom;
use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::base::ids::{FunctionId, Seat};
use cardwright_core::base::rng::Rng;
use cardwright_core::observe::view::{Card, Fields, View};
use cardwright_core::play::machine::Machine;
use cardwright_core::rules::Ruleset;
use cardwright_core::state::determinize::Determinizer;
use cardwright_core::state::{Phase, State};

const GAMES: u64 = 12;
/// The test ends once it has made views of so many cards.
const MAX_CARDS: usize = 150_000;

/// A warning for each hook that gives something away, after some turn of a few random games.
pub fn find(rules: &Ruleset, first_seed: u64) -> Vec<Diagnostic> {
    let mut warnings = Vec::<Diagnostic>::new();
    let mut twin = Machine::new(rules, State::new(rules, 0), AllRandom { seed: 0 });
    let (mut determinizer, mut cards) = (Determinizer::shuffling(), 0);
    for seed in (0..GAMES).map(|game| (first_seed + game) % cardwright_core::base::rng::SEED_LIMIT) {
        let (mut real, mut rng) =
            (Machine::new(rules, State::new(rules, seed), AllRandom { seed }), Rng::new(seed));
        // What an ending shows is no leak.
        while cards < MAX_CARDS && real.step().is_ok() && real.cx.state.progress().phase != Phase::Over {
            let seat = Seat::new(rng.below(rules.seats));
            cards += 10 + real.cx.state.card_count();
            twin.cx.state.copy_from(&real.cx.state);
            twin.cx.state.guess_secrets(rules, seat, &mut rng);
            determinizer
                .redraw(rules, &mut twin.cx.state, seat, &mut rng, |state, card| !state.knows(seat, card));
            let (seen, redrawn) = (real.view(Some(seat), None, None), twin.view(Some(seat), None, None));
            let Some(hook) = (seen != redrawn).then(|| culprit(rules, &seen, &redrawn)).flatten() else {
                continue;
            };
            let function = &rules.program.functions[hook];
            if warnings.iter().all(|known| known.0.place.as_ref() != Some(&function.place)) {
                let warning = function
                    .place
                    .warning(format!("`{}` tells {} of what it cannot see", function.name, seen.seat));
                warnings.push(
                    warning
                        .hint("every seat is shown its result, so leave hidden cards and secret values out until the end")
                        .note(format!("it changed when they were redrawn, after turn {} of seed {seed}", seen.turn)),
                );
            }
        }
    }
    warnings
}

/// The hook behind a difference. A changed value may change a label or a score too, so it comes first.
fn culprit(rules: &Ruleset, seen: &View, redrawn: &View) -> Option<FunctionId> {
    let hooks = &rules.program.hooks;
    let modifier = |(one, other): (&Fields, &Fields)| {
        let (name, _) = one.iter().find(|(name, item)| other.get(name) != Some(item))?;
        let listeners = hooks.modifiers.get(&rules.definition.strings.find(name)?)?;
        listeners.by_type.iter().flatten().chain(&listeners.rules).next().copied()
    };
    let cards = || cards_of(seen).zip(cards_of(redrawn));
    let of_cards =
        cards().flat_map(|(one, other)| [(&one.params, &other.params), (&one.values, &other.values)]);
    let of_seats = seen.seats.iter().zip(&redrawn.seats).map(|(one, other)| (&one.values, &other.values));
    let relabelled = || cards().find(|(one, other)| one.label != other.label);
    of_cards
        .chain(of_seats)
        .find_map(modifier)
        .or_else(|| hooks.label.of_type(rules.definition.type_named(&relabelled()?.0.card_type)?))
        .or(rules.entries.score)
}

fn cards_of(view: &View) -> impl Iterator<Item = &Card> {
    view.zones.iter().flat_map(|zone| zone.cards.iter().flatten())
}
