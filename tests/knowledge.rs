//! Who knows what.

use cardwright_core::observe::narration::Narrator;
use cardwright_core::play::session::Session;

use crate::support::{lab, load};

fn started(setup: &str, seed: u64) -> Session {
    Session::start(load(&lab(&format!("fn setup() {{ {setup} }}"), &[]), "lab"), seed)
}

/// What north knows of the deck and of south's hand, after a deck of N1 to N3 was shown to it.
fn known_after(deeds: &str) -> String {
    let session =
        started(&format!("for n in 1..=3 {{ num(n, deck()); }} reveal(deck(), north()); {deeds}"), 0);
    let view = session.view(0);
    let zone = |index: usize| {
        view.zones[index]
            .cards
            .iter()
            .map(|card| card.as_ref().map_or("?", |card| &card.label))
            .collect::<Vec<_>>()
            .join(" ")
    };
    format!("{} | {}", zone(0), zone(3))
}

#[test]
fn a_seat_keeps_track_of_a_card_until_it_cannot() {
    assert_eq!(known_after(""), "N1 N2 N3 | ");
    assert_eq!(known_after("shuffle(deck());"), "? ? ? | ");
    assert_eq!(known_after("let c = first(deck()); c.power = 1;"), "? N2 N3 | ");
    assert_eq!(known_after("transform(last(deck()), \"num\", #{});"), "N1 N2 ? | ");
    assert_eq!(known_after("deal(deck(), hand(south()), 1);"), "? ? | ?");
    assert_eq!(known_after("deal(deck(), hand(north()), 1);"), "N2 N3 | ");
    assert_eq!(
        known_after("deal(deck(), table(), 1); num(5, hand(south())); deal(table(), hand(south()), 1);"),
        "N2 N3 | N1 ?"
    );
}

#[test]
fn a_question_shows_its_cards_to_the_chooser_alone() {
    let mut session = started("num(4, deck()); choose(south(), deck(), \"Secret?\");", 0);
    assert_eq!(
        (session.view(1).zones[0].cards[0].is_some(), session.view(0).zones[0].cards[0].is_some()),
        (true, false)
    );
    assert!(session.view(0).question.is_none());
    session.answer(&[0]).unwrap();
    let log = |seat| Narrator::new(&session.rules, Some(seat)).text(session.events());
    assert!(log(1.into()).contains("south picks N4 (Secret?)"));
    assert!(!log(0.into()).contains("N4") && !log(0.into()).contains("Secret"));
}

#[test]
fn games_that_a_seat_cannot_tell_apart_give_it_the_same_bytes() {
    // The seen card is made first in one game and last in the other, so its real id differs.
    let seen = |setup: &str| {
        let session = started(
            &format!(
                "{setup} let g = game(); g.prize = first(deck()); move(mine, hand(north())); choose(north(), hand(north()), \"?\");"
            ),
            0,
        );
        serde_json::to_string(&session.view(0)).unwrap()
    };
    assert_eq!(
        seen("let mine = num(1, table()); num(2, deck()); num(3, deck());"),
        seen("num(5, deck()); num(4, deck()); let mine = num(1, table());")
    );
}
