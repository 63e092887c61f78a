//! Pending effects, extra turns, and a game that ends at once.

use cardwright_core::play::session::Session;

use crate::support::{Project, expect_notes, expect_notes_with, lab, load, repository};

const FIELD: &str = "zones.field = { per_seat = true, active = true, resets = true }";
const KEG: (&str, &str, &str) = ("keg", "", "fn on_dies(card, target) { say([card.controller, target]); }");

#[test]
fn a_deferred_effect_waits_and_happens_once_for_the_seat_that_controlled_its_card() {
    let rules = r#"fn setup() {
        let keg = put("keg", field(north())); move(keg, field(south()));
        let effect = defer(keg, "dies", north());
        move(keg, hand(north()));
        say([defer(num(1, table()), "dies"), pending().len, effect.label, effect.controller, type_of(effect)]);
        resolve(effect); resolve(effect); say(pending());
    }"#;
    expect_notes_with(
        FIELD,
        rules,
        &[KEG],
        &[],
        r#"[(), 1, "keg (dies) on north", south, "effect"]; [south, north]; []"#,
    );
}

#[test]
fn a_target_that_leaves_and_returns_is_lost() {
    let rules = r#"fn setup() {
        let one = num(1, field(north())); let two = num(2, field(north())); let keg = put("keg", field(north()));
        let single = defer(keg, "dies", one); let several = defer(keg, "dies", [one, two]);
        move(one, table()); move(one, field(north()));
        resolve(several); resolve(single);
    }"#;
    expect_notes_with(FIELD, rules, &[KEG], &[], "[north, [N2]]; [north, ()]");
}

#[test]
fn an_effect_is_an_option_and_outlasts_a_turn() {
    let rules = r#"
        fn setup() { let keg = put("keg", board(north())); defer(keg, "dies", 1); defer(keg, "dies", 2); }
        fn turn(seat) { cancel(choose(seat, pending(), "Counter which?")); resolve(last(pending())); }
        fn is_over() { pending().is_empty }"#;
    expect_notes(rules, &[KEG], &[&[1]], "[north, 1]");
    let view = Session::start(load(&lab(rules, &[KEG]), "lab"), 0).view(1);
    assert_eq!(
        Vec::from_iter(view.pending.iter().map(|effect| &*effect.label)),
        ["keg (dies) on 1", "keg (dies) on 2"]
    );
}

#[test]
fn a_misused_effect_says_why() {
    for (call, message) in [
        ("play(e, table())", "this effect is a card's `dies`, and not its play"),
        ("resolve(e, 1)", "a pending effect has its own target"),
        ("e.name = \"x\"", "`name` of an effect cannot be changed"),
        ("e.target = #{}", "a pending effect cannot be aimed at a map"),
        ("loop { defer(e.card, \"dies\"); }", "at most 1,000 effects may be pending"),
    ] {
        let rules = format!("fn setup() {{ let e = defer(put(\"keg\", table()), \"dies\"); {call}; }}");
        expect_notes(&rules, &[KEG], &[], &format!("error: {message}"));
    }
}

#[test]
fn the_latest_extra_turn_comes_first_and_then_the_order_goes_on() {
    let rules =
        "fn turn(seat) { say(seat); if game().turn == 1 { extra_turn(south()); extra_turn(north()); } }
        fn is_over() { game().turn == 5 }";
    expect_notes(rules, &[], &[], "north; north; south; south; north");
}

#[test]
fn end_game_stops_every_script_but_finish_and_may_name_the_winners() {
    let rules = r#"
        fn turn(seat) { seat.bonus = 5; play(put("crown", hand(south())), board(south())); say("turn"); choose(seat, [1], "?"); }
        fn after_play(event) { say("heard"); }
        fn after_turn(event) { say("after"); }
        fn after_finish(event) { say("finish"); end_game(); say("twice"); }
        fn is_over() { false }"#;
    let cards = [("crown", "", "fn on_play(card) { [1].map(|n| end_game(card.owner)); say(\"card\"); }")];
    expect_notes(rules, &cards, &[], "finish");
    let session = Session::start(load(&lab(rules, &cards), "lab"), 0);
    assert_eq!(session.view(0).winners.unwrap(), ["south"]);
    assert!(session.written_story().contains("the game ends at once"));
}

#[test]
fn check_finds_an_ending_that_a_later_hook_undoes() {
    let project = Project::new();
    project.copy(&repository().join("tests/cases/win-at-once"));
    project.write(
        "content/bout/cards/jab.toml",
        project.read("content/bout/cards/jab.toml").replace("-= 4", "-= 12"),
    );
    assert!(!project.run("check bout").exits(0).err.contains("end_game"));
    let rules = project.read("scripts/bout/rules.rhai").replace("if is_over() { end_game(); }", "");
    project.write("scripts/bout/rules.rhai", rules).run("check bout").says("call `end_game()`");
}
