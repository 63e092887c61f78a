//! Each function and property that scripts have.

use cardwright_core::observe::event::Event;
use cardwright_core::play::session::Session;
use cardwright_engine::Error;

use crate::support::{expect_notes, lab, load, notes};

macro_rules! setups {
    ($($name:ident: $body:literal $(answering [$($answer:expr),*])? => $expected:literal;)*) => {$(
        #[test]
        fn $name() {
            const PREDICATES: &str = r#"
                fn is_pair(cards) { cards[0].n == cards[1].n }
                fn adds_up(cards) { cards.reduce(|total, card| total + card.n, 0) == option("size") }
                fn peeks(cards) { deck().is_empty }"#;
            let answers: &[&[usize]] = &[$($($answer),*)?];
            expect_notes(&format!("fn setup() {{ {} }} {PREDICATES}", $body), &[("blank", "", "")], answers, $expected);
        }
    )*};
}

setups! {
    zones_are_live: "let z = hand(south()); say([z.len, z.is_empty, z.name, z.owner, deck().owner]); num(1, z); say([z.len, z.is_empty, z.len()]);"
        => r#"[0, true, "hand", south, ()]; [1, false, 1]"#;
    cards_first_and_last: "say([first(deck()), last(deck())]); fill(deck(), \"num\"); say([cards(deck()), first(deck()), last(deck()), deck()[1]]);"
        => "[(), ()]; [[N1, N2, N3, N4, N5], N1, N5, N2]";
    a_zone_can_be_looped_over: "num(1, deck()); num(2, deck()); for card in deck() { move(card, table()); } say(cards(table()));" => "[N1, N2]";
    card_properties: "let c = num(2, hand(north())); say([c.type, c.label, c.tags, c.params, c.zone, c.owner, c.n, c.power, c[\"n\"]]);"
        => r#"["num", "N2", ["plain"], #{"n": 2}, hand, north, 2, 0, 2]"#;
    seat_properties: "let s = south(); say([s.name, s.index, s.next, s.previous, s.others, s.opponent, seats()]);"
        => r#"["south", 1, north, north, [north], north, [north, south]]"#;
    game_values: "let g = game(); g.round += 2; g.word = \"go\"; say([g.turn, g.seat, g.round, g.word, g.boss]); g.boss = south(); g.boss.bonus = 4; say(south().bonus);"
        => r#"[0, north, 2, "go", ()]; 4"#;
    options_and_types: "say([option(\"size\"), types()]);" => r#"[3, ["blank", "num"]]"#;
    handles_compare: "let a = num(1, deck()); let b = num(1, deck()); say([a == b, a != b, a == first(deck()), a in [b, a], a in deck(), a in table(), a == (), a.zone == deck(), north() == south(), hand(north()) == hand(south()), north() in seats()]);"
        => "[false, true, true, true, true, false, false, true, false, false, true]";
    chains_work: "let c = num(1, hand(north())); c.owner.bonus += 1; c.friend = c; c.friend.power += 2; say([north().bonus, c.power, c.tags.contains(\"plain\"), c.params.keys()]);"
        => r#"[1, 2, true, ["n"]]"#;
    a_chain_may_change_its_own_link: "let c = num(1, deck()); c.zone.deal(table(), 1); say(c.zone);" => "table";
    an_unknown_name_is_an_error: "num(1, deck()).size;" => "error: card `num` has no param or value `size`";
    a_param_is_read_only: "let c = num(1, deck()); c.n = 1;" => "error: `n` is a param of card `num`, and params never change";
    params_cannot_be_changed_through_their_map: "let c = num(1, deck()); c.params.n = 2;" => "error: `params` cannot be changed";
    a_value_keeps_its_kind: "let s = north(); s.bonus = true;" => "error: value `bonus` holds an integer, not a boolean";
    sums_and_extremes_skip_cards_without_the_name: "let a = num(2, deck()); put(\"blank\", deck()); num(5, deck()); let b = num(5, deck()); say([sum(deck(), \"n\"), sum(a, \"n\"), sum((), \"n\"), lowest(deck(), \"n\"), highest(deck(), \"n\") == deck()[2], highest([], \"n\"), current(deck()[1], \"n\"), current(b, \"n\")]);"
        => "[12, 2, 0, N2, true, (), (), 5]";
    groups_of_a_size_or_a_range: "fill(deck(), \"num\"); say([groups(deck(), 1..=2, \"adds_up\"), has_group(deck(), 2, \"is_pair\"), has_group(deck(), 2, \"adds_up\"), groups(deck(), 9, \"adds_up\")]);"
        => "[[[N3], [N1, N2]], false, true, []]";
    a_predicate_reaches_nothing_else: "num(1, deck()); has_group(deck(), 1, \"peeks\");" => "error: a predicate can reach nothing but its cards' params and `option`";
    fill_makes_every_type_in_order: "fill(deck()); say(cards(deck()));" => "[blank, N1, N2, N3, N4, N5]";
    generate_leaves_out_types_of_no_weight: "generate(deck(), 40); say([deck().len, cards(deck()).all(|c| c.type == \"num\" && c.n in 1..=5)]);" => "[40, true]";
    generate_needs_room_for_every_type: "generate(deck(), 0);" => "error: cannot generate 0 cards: the card types need at least 1 between them";
    create_rolls_what_is_left_out: "let seen = #{}; for i in 0..60 { seen[`${put(\"num\", deck())}`] = 1; } say(seen.keys());" => r#"["N1", "N2", "N3", "N4", "N5"]"#;
    transform_keeps_the_place: "num(1, deck()); let c = put(\"blank\", deck()); num(3, deck()); c.power = 4; transform(c, \"num\", #{ n: 2 }); say([cards(deck()), c.power]);" => "[[N1, N2, N3], 0]";
    reset_and_destroy: "let a = num(1, deck()); let b = num(2, deck()); a.power = 3; reset(deck()); destroy(b); move(b, table()); say([a.power, cards(deck()), b.zone, table().len]);" => "[0, [N1], (), 0]";
    move_to_the_end_or_a_place: "fill(deck(), \"num\"); let h = hand(north()); let c = cards(deck()); move(c[0], h); move([c[1], c[2]], h, 0); move(c[3], h, 99); move((), h); move(c[1], h); say(cards(h));" => "[N3, N1, N4, N2]";
    values_stay_with_a_card: "let c = num(1, board(north())); c.power = 3; move(c, deck()); say(c.power);" => "3";
    deal_moves_as_many_as_there_are: "fill(deck(), \"num\"); deal(deck(), table(), 2); say(cards(table())); deal(deck(), table(), 9); say(deck().len);" => "[N1, N2]; 0";
    shuffle_reorders: "fill(deck(), \"num\"); shuffle(deck()); say([`${cards(deck())}` != \"[N1, N2, N3, N4, N5]\", sum(deck(), \"n\")]);" => "[true, 15]";
    an_arriving_card_takes_the_first_empty_place: "fill(table(), \"num\"); let c = cards(table()); move([c[3], c[1]], deck()); put(\"blank\", table()); say(cards(table()));" => "[N1, blank, N3, N5]";
    random_includes_both_ends: "let seen = #{}; for i in 0..60 { seen[`${random(1, 3)}${random([\"a\"])}`] = 1; } say([seen.keys(), random([]), random(deck())]);" => r#"[["1a", "2a", "3a"], (), ()]"#;
    choose_from_a_mixed_array: "let options = [num(1, deck()), south(), 7, true, \"pass\"]; for i in 0..5 { say(choose(north(), options, \"?\")); } say([choose(north(), [], \"?\")]);"
        answering [&[0], &[1], &[2], &[3], &[4]] => "N1; south; 7; true; pass; [()]";
    one_option_is_still_asked: "say(\"before\"); choose(north(), [1], \"?\"); say(\"after\");" => "before";
    choose_many_takes_all_if_there_are_fewer: "say(choose_many(north(), [4, 5, 6], 2, \"?\")); say(choose_many(north(), [4], 3, \"?\")); say(choose_many(north(), [4, 5], 0..=2, \"?\"));"
        answering [&[2, 0], &[0], &[]] => "[6, 4]; [4]; []";
    choose_group_gives_a_group_or_none: "fill(deck(), \"num\"); say([choose_group(north(), deck(), 2, \"is_pair\", \"?\"), choose_group(north(), deck(), 2, \"adds_up\", \"?\")]);"
        answering [&[0, 1]] => "[(), [N1, N2]]";
    sorting_and_closures_work: "fill(deck(), \"num\"); let c = cards(deck()); let least = 2; c.sort(|a, b| b.n - a.n); say(c.filter(|card| card.n > least)); let n = [2, 1]; n.sort(); say(n);" => "[N5, N4, N3]; [1, 2]";
    an_error_in_a_comparer_is_not_lost: "let a = [2, 1]; a.sort(|x, y| x / 0); say(a);" => "error: this divides by zero";
    a_script_can_refuse: "throw \"no good\";" => "error: no good";
}

#[test]
fn empty_places_are_filled_from_the_end_when_the_turn_ends() {
    let rules = r#"
        fn setup() { fill(table(), "num"); }
        fn turn(seat) { say(cards(table())); move([table()[0], table()[1]], deck()); }
        fn is_over() { game().turn == 2 }"#;
    expect_notes(rules, &[], &[], "[N1, N2, N3, N4, N5]; [N5, N4, N3]");
}

#[test]
fn a_refused_group_is_logged_and_the_question_stands() {
    let rules = r#"
        fn setup() { fill(deck(), "num"); say(choose_group(north(), deck(), 2, "is_odd", "?")); }
        fn is_odd(cards) { if (cards[0].n + cards[1].n) % 2 == 1 { true } else { "that is even" } }"#;
    let mut session = Session::start(load(&lab(rules, &[]), "lab"), 0);
    assert_eq!(session.view(0).question.unwrap().groups.unwrap().len(), 6);
    assert!(matches!(session.answer(&[0, 2]), Err(Error::Answer(reason)) if reason == "that is even"));
    assert!(
        matches!(session.events().last(), Some(Event::Refused { reason, .. }) if reason == "that is even")
    );
    session.answer(&[1, 0]).unwrap();
    assert_eq!(notes(&session), "[N2, N1]");
}

#[test]
fn turns_go_round_until_the_game_is_over() {
    let rules = r#"
        fn setup() { set_next_seat(south()); }
        fn turn(seat) { say([game().turn, seat, game().seat]); if game().turn == 2 { set_next_seat(seat); } }
        fn is_over() { game().turn == 4 }"#;
    expect_notes(
        rules,
        &[],
        &[],
        "[1, south, south]; [2, north, north]; [3, north, north]; [4, south, south]",
    );
}

#[test]
fn the_highest_score_wins_unless_the_rules_name_the_winners() {
    let winners = |rules: &str| Session::start(load(&lab(rules, &[]), "lab"), 0).view(0).winners.unwrap();
    assert_eq!(winners(""), ["north", "south"]);
    assert_eq!(winners("fn score(seat) { seat.index }"), ["south"]);
    assert_eq!(winners("fn score(seat) { seat.index } fn winners() { [north()] }"), ["north"]);
}

#[test]
fn a_constant_works_in_its_own_files_functions_and_closures() {
    let card =
        ("gem", "", "const WORTH = 7; fn on_play(card) { say([WORTH, worth(), apply(|n| n + WORTH)]); }");
    let rules = "const WORTH = 2 * 2; fn worth() { WORTH } fn apply(f) { f.call(1) } fn setup() { resolve(put(\"gem\", deck())); let WORTH = 1; say(WORTH); }";
    expect_notes(rules, &[card], &[], "[7, 4, 8]; 1");
}

#[test]
fn callbacks_get_their_arguments_in_order_in_any_file() {
    let calls = "let base = 100; say([[1, 2].reduce(|total, n| total * 10 + n, 0), [5, 6].map(|n| base - n), [5, 6].map(|n, at| n - at), [1, 2].reduce(Fn(\"join\"), 0), each([5, 6], |n| base - n)]);";
    let rules = format!(
        "fn join(total, n) {{ total * 10 + n }} fn each(items, f) {{ items.map(f) }} fn setup() {{ {calls} resolve(put(\"a\", deck())); }}"
    );
    let expected = ["[12, [95, 94], [5, 5], 12, [95, 94]]"; 2].join("; ");
    expect_notes(&rules, &[("a", "", &format!("fn on_play(card) {{ {calls} }}"))], &[], &expected);
}

#[test]
fn an_override_serves_every_caller_and_a_cards_helpers_are_private() {
    let cards = [
        ("one", "", "fn name() { \"mine\" } fn on_play(card) { say(name()); }"),
        ("two", "", "fn on_play(card) { say(name()); }"),
    ];
    let rules = "fn name() { \"shared\" } fn say(value) { note(`<${value}>`); } fn setup() { resolve(put(\"one\", deck())); resolve(put(\"two\", deck())); }";
    expect_notes(rules, &cards, &[], "<mine>; <shared>");
}

#[test]
fn a_failed_step_changes_nothing() {
    let rules = "fn turn(seat) { seat.bonus = 5; num(1, table()); throw \"stop\"; } fn is_over() { false }";
    let session = Session::start(load(&lab(rules, &[]), "lab"), 0);
    let view = session.view(0);
    assert_eq!(
        (notes(&session).as_str(), view.turn, view.seats[0].score, view.zones[1].cards.len()),
        ("error: stop", 0, 0, 0)
    );
}

#[test]
fn print_reaches_the_host_on_every_call() {
    let rules = load(&lab("fn setup() { print(num(1, deck())); debug(\"x\"); }", &[]), "lab");
    for _ in 0..2 {
        assert_eq!(Session::start(rules.clone(), 0).take_prints(), ["N1", "x"]);
    }
}

#[test]
fn an_error_with_no_position_inside_a_closure_points_at_the_closure() {
    let rules = "fn setup() { pay(); }\nfn pay() {\n let pool = [1, 2];\n pool.order(|a, b| {\n pool.filter(|c| c == a).len\n });\n}";
    let session = Session::start(load(&lab(rules, &[]), "lab"), 0);
    assert_eq!(session.error().unwrap().line(), Some(5));
}
