//! The worked examples of the engine's `state/`.

use cardwright_core::base::ids::{CardId, Seat, TypeId, ZoneId};
use cardwright_core::base::rng::Rng;
use cardwright_core::base::value::{Stored, Value};
use cardwright_core::content::bundle::Bundle;
use cardwright_core::rules::{Ruleset, Settings};
use cardwright_core::state::determinize::Determinizer;
use cardwright_core::state::{Redraw, State};
use cardwright_engine::Pack;

const GAME: &str = r#"
seats = ["north", "south"]
zones.deck = { visible = "none" }
zones.table = { visible = "all", keep_places = true }
zones.hand = { per_seat = true, visible = "owner" }
values.card = { power = 0 }
"#;
const DECK: ZoneId = ZoneId::new(0);
const TABLE: ZoneId = ZoneId::new(1);
const NORTHS_HAND: ZoneId = ZoneId::new(2);
const NORTH: Seat = Seat::new(0);
const SOUTH: Seat = Seat::new(1);
const ACE: CardId = CardId::new(0);
const TWO: CardId = CardId::new(1);
const POWER: usize = 1;

/// Counts how often it is asked to redraw.
#[derive(Default)]
struct Redraws(usize);

impl Redraw for Redraws {
    fn determinize(&mut self, _: &mut State) {
        self.0 += 1;
    }
}

/// Cards 1 to 5 in `zone`.
fn filled(zone: ZoneId) -> (Ruleset, State) {
    let files = [
        ("content/test/game.toml", GAME),
        ("content/test/cards/card.toml", "label = \"{n}\"\nparams.n = { min = 1, max = 5 }"),
        (
            "scripts/test/rules.rhai",
            "fn setup() {} fn turn(seat) {} fn is_over() { true } fn score(seat) { 0 }",
        ),
    ];
    let bundle = Bundle::gather(&[Pack::from_files("test", files)], "test").unwrap();
    let rules = Ruleset::load(bundle, Settings::default()).unwrap();
    let mut state = State::new(&rules, 0);
    state.fill(&rules, TypeId::new(0), 1, zone);
    (rules, state)
}

fn labels(rules: &Ruleset, state: &State, zone: ZoneId) -> String {
    state.zone(zone).iter().map(|&card| state.omniscient().plain_label(rules, card)).collect()
}

/// The deck and north's hand, as south's bot might imagine them.
fn redrawn(rules: &Ruleset, state: &State, seed: u64) -> [String; 2] {
    let (mut determinization, rng) = (state.clone(), &mut Rng::new(seed));
    Determinizer::default()
        .redraw(rules, &mut determinization, SOUTH, rng, |state, card| !state.knows(SOUTH, card));
    [DECK, NORTHS_HAND].map(|zone| labels(rules, &determinization, zone))
}

/// North holds the Ace, which south saw it take, and the Two, which south did not.
fn north_holding_both() -> (Ruleset, State) {
    let (rules, mut state) = filled(DECK);
    for (card, zone) in [(TWO, NORTHS_HAND), (ACE, TABLE), (ACE, NORTHS_HAND)] {
        state.relocate(&rules, card, zone, None);
    }
    (rules, state)
}

#[test]
fn a_gap_takes_the_next_card_or_else_the_last() {
    let (rules, mut state) = filled(TABLE);
    state.relocate(&rules, TWO, DECK, None);
    state.relocate(&rules, ACE, DECK, None);
    state.relocate(&rules, TWO, TABLE, None);
    assert_eq!((labels(&rules, &state, TABLE), state.gap_count()), ("2345".to_owned(), 1));
    state.close_gaps();
    assert_eq!((labels(&rules, &state, TABLE), state.gap_count()), ("2534".to_owned(), 0));
}

#[test]
fn an_unseen_move_leaves_the_same_knowledge_whichever_card_went() {
    let (rules, state) = north_holding_both();
    assert!(state.knows(SOUTH, ACE) && !state.knows(SOUTH, TWO));
    let [one, other] = [ACE, TWO].map(|card| {
        let mut state = state.clone();
        state.relocate(&rules, card, DECK, None);
        state
    });
    let digests = |seat| [&one, &other].map(|state| state.omniscient().digest(&rules, seat, true));
    assert_eq!(digests(SOUTH)[0], digests(SOUTH)[1]);
    assert_ne!(digests(NORTH)[0], digests(NORTH)[1]);
    assert!((0..20).all(|seed| redrawn(&rules, &one, seed) == redrawn(&rules, &other, seed)));
}

#[test]
fn a_redraw_keeps_the_known_card_and_deals_every_other() {
    let (rules, state) = north_holding_both();
    let hands: std::collections::BTreeSet<String> =
        (0..50).map(|seed| redrawn(&rules, &state, seed)[1].clone()).collect();
    assert_eq!(Vec::from_iter(hands), ["21", "31", "41", "51"]);
}

#[test]
fn a_generated_card_that_was_never_seen_is_rolled_again() {
    let (rules, mut state) = filled(TABLE);
    state.generate(&rules, NORTHS_HAND, 1);
    let hands: std::collections::BTreeSet<String> =
        (0..50).map(|seed| redrawn(&rules, &state, seed)[1].clone()).collect();
    assert_eq!(hands.len(), 5);
}

#[test]
fn every_change_that_a_seat_misses_is_redrawn_before_the_next_read() {
    type Change = fn(&Ruleset, &mut State, &mut Redraws);
    let changes: [Change; 7] = [
        |rules, state, _| state.set_slot(rules, ACE, POWER, Stored::new(Value::Int(2)).unwrap()),
        |rules, state, redraws| assert!(state.reset(rules, ACE, redraws)),
        |rules, state, _| state.transform(rules, ACE, TypeId::new(0), &[Stored::NONE]),
        |rules, state, _| state.relocate(rules, TWO, DECK, None),
        |rules, state, redraws| state.shuffle(rules, NORTHS_HAND, redraws),
        |rules, state, _| _ = state.create(rules, TypeId::new(0), &[Stored::NONE], DECK),
        |rules, state, _| state.generate(rules, DECK, 1),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let ((rules, mut state), redraws) = (north_holding_both(), &mut Redraws::default());
        state.set_slot(&rules, ACE, POWER, Stored::new(Value::Int(1)).unwrap());
        state.show(&rules, ACE, rules.everyone);
        state.start_observing(SOUTH, false);
        state.look(redraws);
        state.look(redraws);
        assert_eq!(redraws.0, 1);
        change(&rules, &mut state, redraws);
        state.look(redraws);
        assert_eq!(redraws.0, 2, "change {number}");
    }
}
