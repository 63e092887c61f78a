//! Content as a designer would first write it gives the right result, or a message that points to the way out.

use crate::support::{Project, expect_notes, expect_notes_with};

fn edit(project: &Project, path: &str, change: impl Fn(String) -> String) {
    project.write(path, change(project.read(path)));
}

#[test]
fn a_card_can_hear_its_destruction() {
    let project = Project::case("destroy-fires-nothing");
    project.run("test card-g-mana").exits(1).says("`bonus` is 0");
    project.run("check card-g-mana").exits(0).says("martyr.rhai").says("fn after_destroy(card, event)");
    edit(&project, "scripts/card-g-mana/cards/martyr.rhai", |script| {
        script + "fn after_destroy(card, event) { if event.card == card { event.from.owner.bonus += 3; } }"
    });
    project.run("test card-g-mana").exits(0);
    assert_eq!(project.run("check card-g-mana").exits(0).err, "");
}

#[test]
fn cards_leave_at_once() {
    let project = Project::case("wipe-is-not-simultaneous");
    project.run("test card-g").exits(0);
    assert_eq!(project.run("check card-g").exits(0).err, "");
    edit(&project, "scripts/card-g/cards/flood.rhai", |script| script.replace("move(", "move_together("));
    project.run("test card-g").exits(1).says("flood.rhai").says("rename it to `move`");
}

#[test]
fn a_text_is_not_ordered_against_a_number() {
    let project = Project::case("x-cost");
    for flag in ["", "--interpret"] {
        let ran = project.run(&format!("simulate pond --games 500 --seed 1 {flag}")).exits(1);
        ran.says("rules.rhai:18").says("card `pike`").says("row 3, column B (Cost)");
    }
    for (test, notes) in [
        (
            r#"[() < 1, 1 >= (), "a" < "b", 'a' < "b", 1 < 1.5, false < true]"#,
            "[false, false, true, true, true, true]",
        ),
        ("true < 1", "error: a boolean and an integer cannot be put in order"),
        ("[1] > 0", "error: an array and an integer cannot be put in order"),
    ] {
        expect_notes(&format!("fn setup() {{ say({test}); }}"), &[], &[], notes);
    }
}

#[test]
fn a_key_below_a_header_is_an_error_unless_a_script_reads_it() {
    let project = Project::frozen();
    for key in ["on_play = \"card.power = 1;\"", "never_played = true", "script = \"steal\"", "weight = 3"] {
        project.card("imp", &format!("label = \"Imp\"\n[params]\n{key}\n"), "");
        project.run("cards card-g").exits(1).says("imp.toml:3").says("is under [params]");
    }
    project.card(
        "imp",
        "label = \"Imp\"\n[params]\nweight = 3\n",
        "fn on_play(card) { card.power = card.weight; }",
    );
    assert_eq!(project.run("cards card-g").exits(0).err, "");
    edit(&project, "content/card-g/game.toml", |toml| {
        toml.replace("[values.seat]", "[values.seat]\nlowest_wins = true")
    });
    project.run("cards card-g").exits(1).says("`lowest_wins` is under [values.seat]");
}

#[test]
fn a_public_prompt_that_no_question_has_is_reported() {
    let project = Project::case("x-cost");
    let listing = |prompt: &str| {
        let toml = project.read("content/pond/game.toml");
        project.write(
            "content/pond/game.toml",
            format!("public_prompts = [{prompt:?}]\n{}", toml.split_once('\n').unwrap().1),
        );
        project.run("cards pond").exits(0)
    };
    listing("Play a crad").says("game.toml:1").says("did you mean `Play a card`?");
    assert_eq!(listing("Play a card").err, "");
}

#[test]
fn content_may_hide_any_built_in_and_check_says_so_once() {
    let toml = "zones.game = {}\nzones.keys = { per_seat = true }\nvalues.seat.next = 7\nvalues.card.zone = \"north\"";
    let rules = r#"fn shuffle(zone) { "mine" } fn max(a, b) { "most" }
        fn setup() { let card = put("caller", game()); resolve(card); say([game().len, north().next, card.zone, north(), #{ a: 1 }.keys()]); }"#;
    let cards = [("caller", "", "fn on_play(card) { say(shuffle(deck()) + max(1, 2)); }")];
    expect_notes_with(toml, rules, &cards, &[], r#"minemost; [1, 7, "north", north, ["a"]]"#);

    let project = Project::frozen();
    for id in ["imp", "elf"] {
        project.card(
            id,
            "label = \"L\"",
            "fn first(cards) { 1 } fn on_play(card) { card.power = first(card); }",
        );
    }
    assert_eq!(project.run("cards card-g").exits(0).err, "");
    let checked = project.run("check card-g --games 20").exits(0);
    assert_eq!(checked.err.matches("hides the built-in function `first`").count(), 1);
}

#[test]
fn a_renamed_flag_states_its_step() {
    Project::new().run("simulate set --no-cache").exits(2).says("rename `--no-cache` to `--interpret`");
}

#[test]
fn a_copy_of_stacked_packs_plays_as_they_do_or_is_not_written() {
    let project = Project::case("stacked-copy");
    let copy = |name: &str| project.run(&format!("new game {name} --from g --pack base --pack patch"));
    let play = |name: &str| project.run(&format!("play {name} --players random,random")).exits(0);
    copy("mine").exits(0);
    play("mine").says("(a 8, b 8)");
    project.write("patch/scripts/g/flat.rhai", "fn score(seat) { 1 }");
    copy("other").exits(0);
    play("other").says("(a 1, b 1)");

    project
        .write("base/content/g/cards/a.csv", "Name,Cost\nOx,1")
        .write("patch/content/g/cards/b.csv", "Name,Cost\nOx,2");
    copy("third").exits(2).says("nothing was written: two rows have the id `ox`");
    assert!(!project.path("content/third").exists());
}

#[test]
fn a_long_combo_is_not_called_endless() {
    let project = Project::case("finite-combo-called-endless");
    let play =
        |life: u32| project.run(&format!("play drain --players random,random --seed 1 --set life={life}"));
    play(129).exits(0).says("a wins (a 259, b 0)");
    assert!(!play(2000).exits(1).says("`queue`").err.contains("without end"));
    edit(&project, "scripts/drain/rules.rhai", |script| script.replace("emit(", "queue("));
    play(2000).exits(0).says("a wins (a 4001, b 0)");
    edit(&project, "scripts/drain/rules.rhai", |script| script.replace("seat.life > 0", "true"));
    project.run("simulate drain --games 1").exits(1).says("too much work");
}

#[test]
fn a_card_played_to_a_shared_zone_is_told_that_it_has_no_owner() {
    let project = Project::new();
    let rules = "fn setup() { fill(hand(seats()[0])); } fn turn(seat) { play(first(hand(seat)), pile()); }
        fn is_over() { !pile().is_empty } fn score(seat) { 0 }";
    project
        .write("content/g/game.toml", "seats = [\"a\"]\n[zones.hand]\nper_seat = true\n[zones.pile]")
        .write("content/g/cards/c.toml", "label = \"C\"")
        .write("scripts/g/rules.rhai", rules)
        .write("scripts/g/cards/c.rhai", "fn on_play(card) { card.owner.index }");
    project.run("play g --players random").exits(1).says("in a shared zone, so it has no owner");
}
