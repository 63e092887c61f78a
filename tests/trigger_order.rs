//! Which of several cards hears an event first, and when their seat is asked.

use cardwright_core::play::session::Session;

use crate::support::{expect_notes_with, lab_with, load};

const CHOSEN: &str = "trigger_order = \"chosen\"";
const CARDS: [(&str, &str, &str); 8] = [
    ("add", "", "fn after_dawn(card, event) { card.owner.bonus += 2; }"),
    ("more", "", "fn after_dawn(card, event) { card.owner.bonus += 3; }"),
    ("double", "", "fn after_dawn(card, event) { card.owner.bonus *= 2; }"),
    ("draw", "", "fn after_dawn(card, event) { deal(deck(), hand(card.owner), 1); }"),
    ("deaf", "", "fn after_dawn(card, event) { if card.owner.bonus < 0 { card.power = 1; } }"),
    ("late", "", "fn after_dawn(card, event) { if card.owner.bonus > 2 { card.power = 1; } }"),
    ("peek", "", "fn after_dawn(card, event) { if first(deck()).n > 2 { card.owner.bonus *= 2; } }"),
    ("ask", "", "fn after_dawn(card, event) { card.power = choose(card.owner, [1, 2], \"How much?\"); }"),
];

fn rules(types: &str, top: u8) -> String {
    format!(
        r#"fn setup() {{
            let me = north(); me.bonus = 1; num({top}, deck());
            for type in "{types}".split(" ") {{ put(type, board(me)); }}
            emit("dawn", #{{}}); say(me.bonus);
        }}"#
    )
}

/// The options of the first question.
fn offered(types: &str, top: u8) -> String {
    let session = Session::start(load(&lab_with(CHOSEN, &rules(types, top), &CARDS), "lab"), 0);
    let options = session.view(0).question.into_iter().flat_map(|question| question.options);
    Vec::from_iter(options.map(|option| option.to_string())).join(" ")
}

#[test]
fn a_seat_is_asked_only_where_the_order_can_matter() {
    for (types, expected) in [
        ("add more draw deaf", ""),
        ("double double", ""),
        ("draw double deaf add", "double add"),
        ("late add", "late add"),
        ("deaf ask", "1 2"),
        ("add ask", "add ask"),
    ] {
        assert_eq!(offered(types, 1), expected, "{types}");
    }
}

#[test]
fn whether_a_seat_is_asked_does_not_depend_on_a_hidden_card() {
    assert_eq!([offered("add peek", 1), offered("add peek", 5)], ["add peek", "add peek"]);
}

#[test]
fn the_chosen_order_is_followed_and_the_trials_leave_no_trace() {
    for (answers, expected) in [(&[&[0][..]][..], "7"), (&[&[1], &[0]], "9"), (&[&[1], &[1]], "12")] {
        expect_notes_with(CHOSEN, &rules("double add more draw", 1), &CARDS, answers, expected);
    }
}

#[test]
fn priority_comes_before_the_seat_on_turn_and_that_before_entry() {
    let rules = r#"
        fn setup() { put("a", board(north())); put("b", board(south())); put("c", board(north())); }
        fn is_over() { game().turn == 2 }"#;
    let hook = "fn before_turn(card, event) { say(card); }";
    let cards = [("a", "", hook), ("b", "", hook), ("c", "priority = -1", hook)];
    expect_notes_with("trigger_order = \"seat\"", rules, &cards, &[], "c; a; b; c; b; a");
}
