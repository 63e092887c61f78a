//! Finds the questions whose very asking gives a secret away.
//!
//! If only a wolf is asked for a victim, whoever waits for that answer knows who the wolf is. No screen can hide the
//! wait, so only the game can fix it, by asking every seat. Here a step is played twice, with what one seat cannot see
//! drawn afresh. If both look the same in public, and only one of them waits for some other seat, that is such a leak.

use std::collections::BTreeMap;

use cardwright_bots::random::AllRandom;
use cardwright_core::base::diagnostic::{Cause, Diagnostic};
use cardwright_core::base::ids::Seat;
use cardwright_core::base::rng::{Rng, SEED_LIMIT};
use cardwright_core::observe::event::Event;
use cardwright_core::observe::narration::{Narrator, Reader};
use cardwright_core::play::machine::Machine;
use cardwright_core::rules::Ruleset;
use cardwright_core::state::determinize::Determinizer;
use cardwright_core::state::{Phase, State};

const GAMES: u64 = 24;
/// Turns are no longer tried once so many cards have been through a log.
const MAX_CARDS: usize = 30_000;

/// What everybody can tell of a step.
enum Sign {
    Line(String),
    /// The game begins to wait for this seat. The prompt itself is private.
    Wait {
        seat: String,
        prompt: String,
    },
}

pub fn find(rules: &Ruleset, first_seed: u64) -> Vec<Diagnostic> {
    let (mut setups, mut found, mut cards) = (Vec::<Vec<Sign>>::new(), BTreeMap::<String, bool>::new(), 0);
    for seed in (0..GAMES).map(|game| (first_seed + game) % SEED_LIMIT).filter(|_| rules.seats > 1) {
        let (mut rng, mut determinizer) = (Rng::new(seed), Determinizer::shuffling());
        let Some((mut state, setup)) = step(rules, State::new(rules, seed), seed) else { continue };
        found.extend(
            setups.iter().find_map(|other| telling_prompt(&setup, other, "")).map(|prompt| (prompt, true)),
        );
        setups.push(setup);
        cards += state.card_count() / 4;
        while cards < MAX_CARDS && state.progress().phase != Phase::Over {
            cards += 20 + state.card_count();
            let (seat, mut twin) = (Seat::new(rng.below(rules.seats)), state.clone());
            twin.guess_secrets(rules, seat, &mut rng);
            determinizer.redraw(rules, &mut twin, seat, &mut rng, |state, card| !state.knows(seat, card));
            let Some(((next, real), (_, redrawn))) = step(rules, state, seed).zip(step(rules, twin, seed))
            else {
                break;
            };
            if let Some(prompt) = telling_prompt(&real, &redrawn, rules.seat_name(seat)) {
                found
                    .entry(prompt)
                    .or_insert(rules.definition.seat_values.iter().any(|value| value.is_secret));
            }
            state = next;
        }
    }
    found.retain(|prompt, _| rules.definition.public_prompts.iter().all(|(public, _)| public != prompt));
    // That a seat stops to think of a response tells of its hand at a real table too, and many games accept it. A
    // secret role, or a wait that shows before the game has begun, is another matter.
    let graded = |(prompt, is_grave): (&String, &bool)| {
        warning(rules, prompt).because(if *is_grave { Cause::Warning } else { Cause::Note })
    };
    found.iter().map(graded).collect()
}

fn step(rules: &Ruleset, state: State, seed: u64) -> Option<(State, Vec<Sign>)> {
    let mut machine = Machine::new(rules, state, AllRandom { seed });
    machine.journal.is_on = true;
    machine.step().ok()?;
    let (mut narrator, mut signs, mut awaited) = (Narrator::for_story(rules, Reader::Public), Vec::new(), "");

    for event in &machine.journal.events {
        match event {
            Event::Choice { seat, prompt, .. } if seat != awaited => {
                awaited = seat;
                signs.push(Sign::Wait { seat: seat.clone(), prompt: prompt.clone() });
            }
            // All are waiting for the seat on turn in any case, and cannot tell one question from two.
            Event::Turn { seat, .. } => awaited = seat,
            _ => signs.extend(
                narrator.lines(std::slice::from_ref(event)).into_iter().map(|line| Sign::Line(line.text)),
            ),
        }
    }
    Some((machine.cx.state, signs))
}

/// The prompt of a wait for another seat than `observer`, if that is the first and for now the only difference.
fn telling_prompt(one: &[Sign], other: &[Sign], observer: &str) -> Option<String> {
    let is_same = |pair: &(&Sign, &Sign)| match pair {
        (Sign::Line(one), Sign::Line(other)) => one == other,
        (Sign::Wait { seat: one, .. }, Sign::Wait { seat: other, .. }) => one == other,
        _ => false,
    };
    let common = one.iter().zip(other).take_while(is_same).count();
    let rests = [&one[common..], &other[common..]];
    let [first, second] = rests
        .map(|rest| rest.iter().find_map(|sign| if let Sign::Line(line) = sign { Some(line) } else { None }));
    rests.iter().filter(|_| first == second).find_map(|rest| match rest.first()? {
        Sign::Wait { seat, prompt } if seat != observer => Some(prompt.clone()),
        _ => None,
    })
}

fn warning(rules: &Ruleset, prompt: &str) -> Diagnostic {
    let place = rules
        .program
        .place_of_text(prompt)
        .unwrap_or_else(|| rules.program.functions[rules.entries.turn].place.clone());
    place
        .warning(format!("whether {prompt:?} is asked depends on a secret, which the wait for its answer gives away"))
        .hint("ask every seat that could have been asked, and give one that has no say a single option such as \"Pass\"")
.note("if it is no secret that this is asked, list it under `public_prompts` in game.toml")
}
