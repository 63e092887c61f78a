//! Buffs, silence, targets, lists, piles, abilities and groups as options.

use crate::support::{Project, expect_notes, expect_notes_with};

const POWER: &str = "fn p(card) { say(current(card, \"power\")); }";

#[test]
fn a_buff_lasts_for_its_duration() {
    let rules = r#"
        fn setup() { num(1, board(north())); }
        fn turn(seat) {
            let card = first(board(north()));
            if game().turn == 1 { play(put("flag", hand(seat)), board(seat), card); say(card.power); }
            p(card);
            if game().turn == 2 { move(last(board(north())), deck()); p(card); reset(card); p(card); }
        }
        fn is_over() { game().turn == 2 }"#;
    let flag = r#"fn on_play(card, target) {
        buff(target, "power", 1, "turn"); buff(target, "power", 10, "source"); buff(target, "power", 100);
    }"#;
    expect_notes(&format!("{rules}{POWER}"), &[("flag", "", flag)], &[], "0; 111; 110; 100; 0");
}

#[test]
fn a_buff_comes_before_hooks_and_ends_with_a_source_that_changes() {
    let flag = r#"fn on_play(card) { buff(card.owner, "bonus", 3, "source"); }"#;
    for end in ["destroy(flag)", "silence(flag)", "transform(flag, \"num\", #{})"] {
        let rules = format!(
            r#"fn modify_bonus(target, value) {{ value * 2 }}
            fn setup() {{
                let flag = put("flag", board(north())); resolve(flag);
                say(current(north(), "bonus")); {end}; say(current(north(), "bonus"));
            }}"#
        );
        expect_notes(&rules, &[("flag", "", flag)], &[], "6; 0");
    }
}

#[test]
fn a_faulty_buff_says_why() {
    for (arguments, message) in [
        (r#""power", 1, ["trun"][north().bonus]"#, "there is no duration `trun`"),
        (r#""power", 1, "source""#, "this buff has no source to last as long as"),
        (r#""power", true"#, "`buff` needs an integer for `amount`, but got a boolean"),
    ] {
        expect_notes(
            &format!("fn setup() {{ buff(num(1, table()), {arguments}); }}"),
            &[],
            &[],
            &format!("error: {message}"),
        );
    }
}

#[test]
fn silence_stops_hooks_buffs_abilities_and_keywords_until_a_reset() {
    let rules = r#"
        fn look(c) { emit("ping", #{}); say([current(c, "power"), c.tags, abilities(north()).len, is_silenced(c)]); }
        fn setup() {
            let c = put("lord", board(north())); buff(c, "power", 1);
            look(c); silence(c); look(c); reset(c); look(c);
        }"#;
    let lord = r#"fn modify_power(card, target, value) { value + 2 } fn after_ping(card, event) { say("pong"); } fn ability_x(card) {}"#;
    let awake = r#"["beast", "guard"], 1, false]"#;
    let expected = format!(r#"pong; [3, {awake}; [0, ["beast"], 0, true]; pong; [2, {awake}"#);
    expect_notes_with(
        "keywords = [\"guard\"]",
        rules,
        &[("lord", "tags = [\"beast\", \"guard\"]", lord)],
        &[],
        &expected,
    );
}

#[test]
fn a_play_has_a_target_that_hooks_can_change() {
    let rules = r#"
        fn before_play(event) { if event.target == north() { event.target = south(); } }
        fn setup() {
            let c = put("dart", table());
            play(c, table(), north()); play(c, table(), [1, 2]); play(c, table()); resolve(c, 7);
        }"#;
    expect_notes(
        rules,
        &[("dart", "", "fn on_play(card, target) { say([target]); }")],
        &[],
        "[south]; [[1, 2]]; [()]; [7]",
    );
}

#[test]
fn a_value_holds_a_list_or_either_a_card_or_a_seat() {
    let values =
        "values.seat.marks = []\nvalues.card.marks = []\nvalues.game.aim = { holds = \"card or seat\" }";
    let rules = r#"
        fn setup() { let g = game(); g.aim = north(); say(g.aim); g.aim = num(1, table()); }
        fn turn(seat) {
            let card = game().aim;
            seat.marks.push(`turn ${game().turn}`); seat.marks += [card]; seat.marks[0] = game().turn;
            card.marks = seat.marks.extract(0, 3);
            let copy = seat.marks; copy.clear();
            if game().turn == 99 { say(seat.marks.len); say(card.marks); say(seat.marks.shift()); say(seat.marks.len); }
            if game().turn == 100 { reset(card); say(current(card, "marks")); seat.marks = [[1]]; }
        }
        fn is_over() { false }"#;
    let expected = r#"north; 100; [99, N1, "turn 3"]; 99; 99; []; error: a list holds cards, seats, zones, integers, booleans or texts, not an array"#;
    expect_notes_with(values, rules, &[], &[], expected);
    let rules = "fn setup() { let s = north(); loop { s.marks.push(1); } }";
    expect_notes_with(values, rules, &[], &[], "error: a list may hold at most 1,000 items");
}

#[test]
fn a_pile_is_one_card_and_a_count() {
    let rules = r#"
        fn sizes() { say(cards(shop()).map(|c| [c, pile_size(c)])); }
        fn setup() {
            fill(shop(), "gem", 1000000); fill(shop(), "ore", 2); sizes();
            let gem = pile(shop(), "gem");
            move(gem, table()); move(pile(shop(), "ore"), table()); destroy(pile(shop(), "ore")); sizes();
            say([pile_size(gem), pile_size(pile(shop(), "ore"))]);
            move(table(), shop()); put("ore", shop()); transform(first(shop()), "ore", #{}); sizes();
        }"#;
    let expected = "[[gem, 1000000], [ore, 2]]; [[gem, 999999]]; [1, 0]; [[gem, 999999], [ore, 3]]";
    expect_notes_with("zones.shop.piles = true", rules, &[("gem", "", ""), ("ore", "", "")], &[], expected);
}

#[test]
fn a_pile_is_dealt_from_and_lies_face_up_and_a_covered_card_is_no_source() {
    let rules = r#"fn setup() {
        fill(shop(), "gem", 5); deal(shop(), table(), 3); say(table().len);
        resolve(first(shop())); say(current(north(), "bonus"));
        face_down(table()); move(table(), shop()); say([current(north(), "bonus"), is_face_down(first(shop()))]);
        face_down(shop());
    }"#;
    let gem = r#"fn on_play(card) { buff(north(), "bonus", 1, "source"); }"#;
    let expected = "3; 1; [0, false]; error: a card in a zone of piles cannot be turned face down";
    expect_notes_with("zones.shop.piles = true", rules, &[("gem", "", gem)], &[], expected);
}

#[test]
fn a_scenario_gives_and_expects_a_list() {
    let project = Project::frozen();
    project.write("content/mine/game.toml", "extends = \"card-g\"\nvalues.seat.marks = []");
    project.write(
        "scripts/mine/mine.rhai",
        "fn before_turn(event) { let s = event.seat; s.marks.push(s.marks[0].amount + s.marks[1].index); }",
    );
    let marks = "{ label = \"Power+ 3\" }, { seat = \"rival\" }, \"x\"";
    for (last, status) in [(4, 0), (5, 1)] {
        let given = format!(
            "[given]\nplayer.hand = [{{ type = \"power_plus\", amount = 3 }}]\nplayer.marks = [{marks}]"
        );
        project.write(
            "content/mine/tests/a.toml",
            format!("{given}\n[expect]\nplayer.marks = [{marks}, {last}]"),
        );
        project.run("test mine").exits(status);
    }
}

#[test]
fn a_card_in_play_offers_its_abilities_to_its_owner() {
    let rules = r#"fn setup() {
        for zone in [hand(north()), board(north()), board(south())] { put("mill", zone); }
        say(abilities(north()));
        let pick = choose(north(), abilities(north()) + ["Pass"], "Do");
        say([type_of(pick), pick.name, pick.card.owner]);
        activate(pick);
        say(abilities(north()));
    }"#;
    let mill = "fn can_grind_corn(card) { card.power == 0 } fn ability_grind_corn(card) { card.power = 1; } fn ability_rest(card) {}";
    let expected = r#"[mill: grind corn, mill: rest]; ["ability", "grind_corn", north]; [mill: rest]"#;
    expect_notes(rules, &[("mill", "", mill)], &[&[0]], expected);
}

#[test]
fn a_group_is_an_option_and_can_be_declined() {
    let rules = r#"
        fn is_run(cards) { abs(cards[0].n - cards[1].n) == 1 }
        fn setup() {
            fill(deck());
            say(choose(north(), groups(deck(), 2, "is_run") + ["Pass"], "Meld"));
            for i in 0..2 { say([choose_group_or_none(north(), deck(), 2, "is_run", "Meld")]); }
        }"#;
    expect_notes(rules, &[], &[&[1], &[], &[3, 4]], "[N2, N3]; [()]; [[N4, N5]]");
}

#[test]
fn destruction_can_be_cancelled_and_only_the_engine_emits_it() {
    let rules = r#"
        fn before_destroy(event) { if event.card.n == 2 { cancel(event); } }
        fn after_destroy(event) { say([event.card, event.from, table().len]); }
        fn setup() { destroy([num(1, table()), num(2, table()), num(3, table())]); }"#;
    expect_notes(rules, &[], &[], "[N1, table, 1]; [N3, table, 1]");
    let rules = r#"fn after_destroy(event) { say(1); } fn setup() { destroy(num(1, table())); emit("des" + "troy", #{}); }"#;
    expect_notes(rules, &[], &[], "1; error: only the engine emits `destroy`; choose another name");
    let rules =
        r#"fn setup() { let c = put("sling", board(north())); resolve(c); say(abilities(north())); }"#;
    let sling = "fn on_play(card) { ability_throw(card); } fn ability_throw(card) { say(2); }";
    expect_notes(rules, &[("sling", "", sling)], &[], "2; [sling: throw]");
    let rules = r#"fn queue(a, b) {} fn before_destroy(event) { say(3); } fn setup() { let c = num(1, table()); queue("destroy", c); destroy([c, c]); }"#;
    expect_notes(rules, &[], &[], "3");
}

#[test]
fn a_text_says_whether_it_means_the_stored_value_or_the_current() {
    let project = Project::frozen();
    let toml = "label = \"Echo {power}/{power:current}\"\nabout = \"Is {power}, was {power:stored}.\"\nactive_in = [\"deck\", \"hand\"]";
    project.card("echo", toml, "fn modify_power(card, target, value) { if target == card { value + 4 } }");
    project.write(
        "content/card-g/tests/echo.toml",
        "[given]\nplayer.hand = [{ type = \"echo\", power = 1 }]\n[expect]\noffered = [\"Echo 1/5\"]",
    );
    project.run("test card-g").exits(0);
    project
        .run("play card-g --seed 1 --plain --players human,random")
        .says("Echo 0/4 (power 4): Is 4, was 0.");
}

#[test]
fn a_scenario_expects_current_values_and_picks_among_like_cards() {
    let project = Project::new();
    let scenario = |pick: &str, attacks: [i64; 2]| {
        let expected = attacks.map(|attack| format!("{{ current.attack = {attack} }}")).join(", ");
        let text = format!(
            "answers = [\"Thick Bark\", {pick}]\n[given]\nrival.life = 1\nplayer.life = 2\nplayer.wells = 1\n\
             player.hand = [{{ type = \"thick_bark\" }}]\nplayer.field = [{{ type = \"ash_hound\" }}, {{ type = \"ash_hound\" }}]\n\
             [expect]\nplayer.current.life = 1\nplayer.field = [{expected}]"
        );
        project.write("content/wildmarch/tests/mine.toml", text).run("test wildmarch")
    };
    scenario("{ label = \"Ash Hound\", zone = \"player.field\", nth = 2 }", [3, 4])
        .says("ok     wildmarch/mine");
    scenario("\"Ash Hound\"", [3, 4]).exits(1).says("the current `attack` of card 1 of `player.field` is 4");
    scenario("{ label = \"Ash Hound\", nth = 3 }", [3, 4]).exits(1).says("fits 2 cards");
    scenario("{ zone = \"rival.field\" }", [3, 4]).exits(1).says("nothing fits");
}

#[test]
fn a_type_can_say_that_it_is_never_played() {
    let (project, script) = (Project::frozen(), "fn on_play(card) {}");
    project.card("ghost", "label = \"Ghost\"\nweight = 0", "").run("check card-g").says("never played");
    assert_eq!(
        project
            .card("ghost", "label = \"Ghost\"\nweight = 0\nnever_played = true", "")
            .run("check card-g")
            .err,
        ""
    );
    project
        .card("ghost", "label = \"Ghost\"\nweight = 0\nnever_played = true", script)
        .run("check card-g")
        .says("`on_play` never ran");
}
