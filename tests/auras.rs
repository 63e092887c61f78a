//! Current values: hooks that read each other, the rules' place among the hooks, and what a card had as it left.

use proptest::prelude::*;

use crate::support::{Project, expect_notes, expect_notes_with, seeded};

const LORD: &str = r#"fn modify_power(card, target, value) { if target.type == "num" && current(target, "power") < 5 { value + 1 } }"#;
const AURA: &str = r#"fn modify_power(card, target, value) { if target.type == "num" { value + 2 } }"#;

#[test]
fn the_cases_give_their_right_results() {
    for case in ["floor-comes-first", "last-known-might", "stolen-source-ends-buff"] {
        Project::case(case).run("test bout").exits(0).says("1 passed, 0 failed");
    }
    Project::case("aura-reads-aura").run("test card-g").exits(0);
}

#[test]
fn many_auras_that_read_their_own_result_take_little_work() {
    let project = Project::case("nine-auras");
    project.run("simulate g --games 1").exits(1).says("game.toml:2").says("delete `reads_current`");
    project
        .write("content/g/game.toml", project.read("content/g/game.toml").replace("reads_current=true", ""));
    for (lords, flag) in [(9, ""), (9, "--interpret"), (30, "")] {
        let run = project.run(&format!("simulate g --set n={lords} --games 1 --json {flag}")).json();
        assert_eq!(run["seats"][0]["mean_score"], 5.0 * f64::from(lords));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The Captain reads the value that it modifies, and the Mirror reads the Captain's result, but none reads back.
    #[test]
    fn without_a_cycle_the_order_of_entry_does_not_matter(order in Just(vec!["aura", "captain", "mirror"]).prop_shuffle()) {
        let captain = r#"fn modify_power(card, target, value) { if target.type == "num" && current(target, "power") >= 2 { value + 10 } }"#;
        let mirror = r#"fn modify_power(card, target, value) { if target == card { value + current(first(hand(north())), "power") } }"#;
        let rules = format!(
            r#"fn setup() {{ let unit = num(1, hand(north())); for type in {order:?} {{ put(type, board(north())); }}
                say(current(unit, "power")); say(sum(board(north()), "power")); }}"#
        );
        expect_notes(&rules, &[("aura", "", AURA), ("captain", "", captain), ("mirror", "", mirror)], &[], "12; 12");
    }

    #[test]
    fn hooks_in_a_cycle_see_those_outside_it_and_those_before_them(order in Just(vec!["aura", "lord", "lord", "lord", "lord"]).prop_shuffle()) {
        let rules = format!(
            r#"fn setup() {{ for type in {order:?} {{ put(type, board(north())); }} say(current(num(1, table()), "power")); }}"#
        );
        expect_notes(&rules, &[("aura", "", AURA), ("lord", "", LORD)], &[], "5");
    }
}

#[test]
fn a_hook_sees_its_own_effect_on_another_card() {
    let chain = r#"fn modify_power(card, target, value) { if target.friend != () { current(target.friend, "power") + 1 } }"#;
    let rules = r#"fn setup() { put("chain", board(north())); let last = ();
        for i in 0..6 { let next = num(1, table()); next.friend = last; last = next; } say(current(last, "power")); }"#;
    expect_notes(rules, &[("chain", "", chain)], &[], "5");
}

#[test]
fn one_card_can_swap_two_values_and_many_can_read_the_whole_board() {
    let swap = r#"fn modify_power(card, target, value) { current(target, "grit") } fn modify_grit(card, target, value) { current(target, "power") }"#;
    let rules = r#"fn setup() { let c = put("swap", board(north())); c.power = 1; buff(c, "grit", 4); say([current(c, "power"), current(c, "grit")]); }"#;
    expect_notes_with("values.card.grit = 0", rules, &[("swap", "", swap)], &[], "[4, 1]");

    let tally = r#"fn modify_power(card, target, value) { if sum(card.zone, "power") < 24 { value + 1 } }"#;
    let rules = r#"fn setup() { for i in 0..12 { put("tally", board(north())); } say(sum(board(north()), "power")); }"#;
    expect_notes(rules, &[("tally", "", tally)], &[], "24");
}

#[test]
fn the_rules_wrap_the_cards_unless_their_file_says_otherwise() {
    let card = r#"fn before_ping(card, e) { note("b"); } fn after_ping(card, e) { note("a"); } fn modify_bonus(card, t, value) { value + 1 }"#;
    let rules = r#"fn before_ping(e) { note("B"); } fn after_ping(e) { note("A"); } fn modify_bonus(t, value) { value * 2 }
        fn setup() { put("ear", board(north())); emit("ping", #{}); say(current(north(), "bonus")); }"#;
    for (order, notes) in [
        ("", "B; b; a; A; 2"),
        (r#"const HOOK_ORDER = "first";"#, "B; b; A; a; 1"),
        (r#"const HOOK_ORDER = "last";"#, "b; B; a; A; 2"),
    ] {
        expect_notes(&format!("{order}{rules}"), &[("ear", "", card)], &[], notes);
    }
    let project = Project::frozen();
    project.write("scripts/card-g/more.rhai", r#"const HOOK_ORDER = "frist";"#);
    project.run("check card-g").exits(1).says("more.rhai:1").says("did you mean `first`?");
}

#[test]
fn a_card_is_read_as_it_left_only_while_its_leaving_is_heard() {
    let watcher = r#"fn hear(event) { reset(event.card); say([current(event.card, "power"), event.card.tags]); }
        fn after_move(card, event) { hear(event); } fn after_destroy(card, event) { hear(event); }"#;
    for leave in ["move([aura, unit], table())", "destroy([aura, unit])"] {
        let rules = format!(
            r#"fn setup() {{ put("watcher", board(south())); let aura = put("aura", board(north())); let unit = num(1, board(north()));
                silence(unit); buff(unit, "power", 1); {leave}; say([current(unit, "power"), unit.tags]); }}"#
        );
        let cards = [("aura", "", AURA), ("watcher", "", watcher)];
        expect_notes_with(
            "\nkeywords = [\"plain\"]",
            &rules,
            &cards,
            &[],
            r#"[0, []]; [3, []]; [0, ["plain"]]"#,
        );
    }
    let rules = r#"fn after_move(event) { event.card.power = 7; say(current(event.card, "power")); }
        fn setup() { put("aura", board(north())); move(num(1, board(north())), table()); }"#;
    expect_notes(rules, &[("aura", "", AURA)], &[], "9");
}

#[test]
fn a_before_hook_that_did_nothing_is_asked_again_when_the_event_changes() {
    let guard = r#"fn before_move(card, event) { if event.to == deck() { note("stop"); cancel(event); } }"#;
    let counter = r#"fn before_move(card, event) { note("once"); }"#;
    let detour = "fn before_move(card, event) { event.to = deck(); }";
    let rules = r#"fn setup() { for type in ["guard", "counter", "detour"] { put(type, board(north())); }
        let card = num(1, table()); move(card, hand(north())); say(card.zone); }"#;
    let cards = [("guard", "", guard), ("counter", "", counter), ("detour", "", detour)];
    expect_notes(rules, &cards, &[], "once; stop; table");
}

#[test]
fn many_cards_move_at_once_to_a_place_or_to_a_zone_of_a_name() {
    let rules = r#"fn after_move(event) { say(table().len); }
        fn setup() { let two = [num(1, board(north())), num(2, board(south()))]; num(3, table()); move(two, table(), 0); say(cards(table()));
            move(two[0], board(south())); move(two[0], "hand"); say(two[0].owner); }"#;
    expect_notes(rules, &[], &[], "3; 3; [N1, N2, N3]; 2; 2; south");
}
