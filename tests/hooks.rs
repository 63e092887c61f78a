//! Events, hooks and the order in which they run.

use crate::support::expect_notes;

const ANNOUNCER: &str = "fn on_play(card) { say(\"effect\"); }";

#[track_caller]
fn expect(setup: &str, more_rules: &str, cards: &[(&str, &str, &str)], expected: &str) {
    expect_notes(
        &format!("fn setup() {{ let b = board(north()); {setup} }} {more_rules}"),
        cards,
        &[],
        expected,
    );
}

#[test]
fn play_moves_then_fires_around_the_effect() {
    let rules = r#"
        fn before_move(event) { say(`move ${event.card} ${event.from} ${event.to}`); }
        fn after_move(event) { say("moved"); }
        fn before_play(event) { say(`before ${event.seat} in ${event.card.zone}`); }
        fn after_play(event) { say("after"); }"#;
    let expected = "move a hand board; moved; before south in board; effect; after";
    expect("play(put(\"a\", hand(south())), b);", rules, &[("a", "", ANNOUNCER)], expected);
    expect(
        "play(put(\"a\", deck()), board(south()));",
        "fn after_play(event) { say(event.seat); }",
        &[("a", "", "")],
        "north",
    );
    expect("resolve(put(\"a\", deck()));", rules, &[("a", "", ANNOUNCER)], "effect");
}

#[test]
fn a_cancelled_play_stays_where_it_was_played_to_and_no_further_hook_runs() {
    let cards = [
        ("a", "", ANNOUNCER),
        ("stop", "", "fn before_play(card, event) { cancel(event); }"),
        ("late", "", "fn before_play(card, event) { say(\"late\"); }"),
    ];
    expect(
        "put(\"stop\", b); put(\"late\", b); let a = put(\"a\", deck()); play(a, table()); say(a.zone);",
        "fn after_play(event) { say(\"after\"); }",
        &cards,
        "table",
    );
}

#[test]
fn play_goes_no_further_if_its_move_is_cancelled_redirected_or_lapses() {
    for (hook, zone) in [
        ("cancel(event);", "deck"),
        ("event.to = table();", "table"),
        ("if event.to != table() { move(event.card, table()); }", "table"),
    ] {
        let rules = format!("fn before_move(event) {{ {hook} }} fn before_play(event) {{ say(\"play\"); }}");
        expect("let a = put(\"a\", deck()); play(a, b); say(a.zone);", &rules, &[("a", "", ANNOUNCER)], zone);
    }
}

#[test]
fn a_deal_lapses_for_a_card_that_an_earlier_cards_hook_moved() {
    let rules = "fn after_move(event) { if event.to == table() { move(first(deck()), hand(north())); } }";
    expect(
        "num(1, deck()); num(2, deck()); deal(deck(), table(), 2); say([cards(table()), cards(hand(north()))]);",
        rules,
        &[],
        "[[N1], [N2]]",
    );
}

#[test]
fn only_move_deal_and_play_fire_move_and_once_a_card() {
    let setup = "fill(deck(), \"num\"); generate(deck(), 1); shuffle(hand(north())); let c = num(9, b); transform(c, \"num\", #{}); reset(c); destroy(c); deal(deck(), b, 2); move(first(deck()), b);";
    expect(setup, "fn after_move(event) { say(event.card); }", &[], "N1; N2; N3");
}

#[test]
fn the_rules_hear_first_then_cards_by_priority_then_as_they_entered() {
    let hook = "fn before_ping(card, event) { say(card); }";
    let cards = [
        ("a", "", hook),
        ("b", "", hook),
        ("early", "priority = -1", hook),
        ("late", "priority = 1", hook),
        ("held", "active_in = [\"hand\"]", hook),
    ];
    let setup = "let a = put(\"a\", deck()); put(\"late\", b); put(\"b\", board(south())); move(a, b, 0); put(\"early\", b); put(\"a\", deck()); put(\"held\", b); put(\"held\", hand(south())); emit(\"ping\", #{});";
    expect(setup, "fn before_ping(event) { say(\"rules\"); }", &cards, "rules; early; b; a; held; late");
}

#[test]
fn listeners_are_fixed_when_a_phase_starts_and_one_that_left_is_skipped() {
    let hooks = "fn before_ping(card, event) { say(`before ${card}`); } fn after_ping(card, event) { say(`after ${card}`); }";
    let cards = [("old", "", hooks), ("new_one", "", hooks)];
    let rules = "fn before_ping(event) { move(board(north()), deck()); put(\"new_one\", board(north())); }";
    expect("put(\"old\", b); emit(\"ping\", #{});", rules, &cards, "after new_one");
}

#[test]
fn a_card_hears_its_own_moves_in_and_out_but_not_its_own_play() {
    let script = r#"
        fn before_move(card, event) { say(`before in ${card.zone}`); }
        fn after_move(card, event) { say(`after in ${card.zone}`); }
        fn before_play(card, event) { say("play"); }
        fn after_play(card, event) { say("play"); }"#;
    let setup = "let a = put(\"a\", deck()); move(a, table()); play(a, b); move(a, deck());";
    expect(
        setup,
        "",
        &[("a", "", script)],
        "before in table; after in board; before in board; after in deck",
    );
}

#[test]
fn hooks_nest_and_know_their_source() {
    let cards = [("a", "", "fn on_play(card) { say(\"in\"); move(card, deck()); say(\"out\"); }")];
    expect(
        "play(put(\"a\", deck()), b);",
        "fn after_move(event) { say([event.source]); }",
        &cards,
        "[()]; in; [a]; out",
    );
}

#[test]
fn an_emitted_event_can_be_changed_or_cancelled() {
    let rules = "fn before_hit(event) { event.amount *= 2; event.cards.push(1); if event.amount > 5 { cancel(event); } } fn after_hit(event) { say(\"after\"); }";
    let setup = "for n in [2, 3] { let hit = emit(\"hit\", #{ amount: n, cards: [num(n, deck())] }); say([hit.amount, hit.cards, hit.cancelled]); }";
    expect(setup, rules, &[], "after; [4, [N2, 1], false]; [6, [N3, 1], true]");
    expect(
        "emit(\"hit\", #{ amount: 1 });",
        "fn after_hit(event) { event.amount = 2; }",
        &[],
        "error: this event has already happened, so it cannot be changed",
    );
}

#[test]
fn a_cancelled_turn_is_skipped() {
    let rules = r#"
        fn before_turn(event) { if event.seat == north() { cancel(event); } }
        fn turn(seat) { say(seat); }
        fn after_turn(event) { say(`after ${event.seat}`); }
        fn is_over() { game().turn == 3 }"#;
    expect("", rules, &[], "south; after south");
}

#[test]
fn finish_fires_once_before_the_scores_are_final_and_cannot_be_cancelled() {
    let rules = "fn before_finish(event) { let s = south(); s.bonus += 1; } fn after_finish(event) { say(score(south())); }";
    expect("", rules, &[], "1");
    expect("", "fn before_finish(event) { cancel(event); }", &[], "error: `finish` cannot be cancelled");
}

#[test]
fn modifiers_run_in_order_and_see_current_values() {
    let cards = [
        (
            "double",
            "",
            "fn modify_power(card, target, value) { value * 2 } fn modify_bonus(card, target, value) { value + 7 }",
        ),
        (
            "silent",
            "",
            "fn modify_power(card, target, value) {} fn modify_n(card, target, value) { value + sum(target, \"power\") }",
        ),
    ];
    let setup = "let c = num(1, deck()); c.power = 3; put(\"double\", b); put(\"silent\", b); say([c.power, current(c, \"power\"), sum(c, \"power\"), current(c, \"n\"), current(south(), \"bonus\")]);";
    expect(setup, "fn modify_power(target, value) { value + 1 }", &cards, "[3, 7, 7, 8, 7]");
}

#[test]
fn every_can_play_must_agree() {
    let cards = [("shy", "", "fn can_play(card) { false }"), ("keen", "", "fn can_play(card) { true }")];
    let setup =
        "put(\"shy\", deck()); put(\"keen\", deck()); num(1, deck()); num(2, deck()); say(playable(deck()));";
    expect(setup, "fn can_play(card) { card.label != \"N2\" }", &cards, "[keen, N1]");
}

#[test]
fn a_label_hook_replaces_the_label() {
    expect(
        "say(put(\"a\", deck()));",
        "",
        &[("a", "", "fn label(card) { `${card.label} in ${card.zone}` }")],
        "a in deck",
    );
}

#[test]
fn hooks_that_only_read_cannot_change_ask_or_roll() {
    let deeds = [
        ("let s = north(); s.bonus = 1;", "change a value"),
        ("note(\"x\");", "call `note`"),
        ("choose(north(), [1], \"?\");", "call `choose`"),
        ("random(1, 2);", "call `random`"),
    ];
    let hooks = [
        ("is_over()", "true"),
        ("score(seat)", "0"),
        ("winners()", "[]"),
        ("can_play(card)", "true"),
        ("modify_power(target, value)", "0"),
    ];
    for ((deed, refused), (hook, result)) in deeds.into_iter().flat_map(|deed| hooks.map(|hook| (deed, hook)))
    {
        let expected = format!(
            "error: `{}` only reads the game, so it cannot {refused}",
            hook.split('(').next().unwrap()
        );
        expect(
            "let c = num(1, deck()); playable(c); current(c, \"power\");",
            &format!("fn {hook} {{ {deed} {result} }}"),
            &[],
            &expected,
        );
    }
    expect(
        "put(\"a\", deck());",
        "",
        &[("a", "", "fn label(card) { shuffle(deck()); \"a\" }")],
        "error: `label` only reads the game, so it cannot call `shuffle`",
    );
}

#[test]
fn a_long_but_finite_combo_works() {
    let link =
        "fn on_play(card) { card.owner.bonus += 1; if !deck().is_empty { play(first(deck()), card.zone); } }";
    expect(
        "for i in 0..200 { put(\"link\", deck()); } play(first(deck()), b); say(north().bonus);",
        "",
        &[("link", "", link)],
        "200",
    );
}
