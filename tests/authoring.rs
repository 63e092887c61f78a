//! `new`, `check` and `test`.

use std::io::{BufRead, BufReader};

use crate::support::{Project, shipped_games};

#[test]
#[ignore = "slow"]
fn check_and_test_are_clean_on_every_shipped_game() {
    let project = Project::new();
    assert_eq!(project.run("check --games 100").exits(0).err, "");
    // A log that differs is for the snapshot test to report.
    let tested: serde_json::Value = serde_json::from_str(&project.run("test --json").out).unwrap();
    for game in shipped_games() {
        let own = tested["scenarios"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|scenario| scenario["game"] == game.as_str());
        assert!(
            own.clone().count() > 0
                && own.into_iter().all(|scenario| scenario["diagnostics"] == serde_json::json!([]))
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_new_card_works_at_once_in_every_game_and_overwrites_nothing() {
    for game in shipped_games() {
        let project = Project::frozen();
        project.run(&format!("new card {game} fresh_one")).exits(0).says(&format!("cardwright check {game}"));
        project.run(&format!("check {game} --games 20")).exits(0);
        project.run(&format!("test {game}")).says(&format!("ok     {game}/fresh_one"));
        project.run(&format!("new card {game} fresh_one")).exits(2).says("nothing was written");
    }
    let project = Project::frozen();
    project.write("content/card-g/tests/drain.toml", "mine").run("new card card-g drain").exits(2);
    assert!(!project.path("content/card-g/cards/drain.toml").exists());
    project.run("new card card-g ../Drain").exits(2).says("try `drain`");
    for command in ["new card wildmarch strike", "new card card-g steal_chosen"] {
        Project::new().run(command).exits(2).says("already has a script or a scenario");
    }
    for command in ["new card card-g con", "new game com1", "new game lpt9 --from set"] {
        project.run(command).exits(2).says("Windows reserves");
    }
    project.run("new card card-g cone").exits(0);
}

#[test]
fn a_new_game_works_at_once() {
    let project = Project::frozen();
    for (name, from) in [("duel", ""), ("mine", "--from card-g"), ("deeper", "--from card-g-mana")] {
        project.run(&format!("new game {name} {from}")).exits(0);
        assert_eq!(project.run(&format!("check {name} --games 100")).exits(0).err, "");
        project.run(&format!("test {name}")).exits(0).says("ok ");
        project.run(&format!("new game {name}")).exits(2);
    }
    project.run("new card duel gem").exits(0);
    project.run("test duel").exits(0).says("2 passed");
}

#[test]
fn adding_a_type_disturbs_no_scenario() {
    let project = Project::frozen();
    project.card(
        "aardvark",
        "label = \"Aardvark\"\nweight = 9\nvalues.charges = 2",
        "fn after_turn(card, event) { card.power += 1; }",
    );
    project.run("test card-g").exits(0);
    project.run("test card-g-mana").exits(0);
}

#[test]
fn a_changed_rule_fails_with_a_diff_until_it_is_pinned() {
    // With the game in the folder, and with only the built-in one.
    for project in [Project::frozen(), Project::new()] {
        project.write(
            "scripts/card-g/cards/power_plus.rhai",
            "fn on_play(card) { card.power = 100 + card.amount; }",
        );
        project.run("test card-g").exits(1).says("+     Power+ 7: power 0 → 107").says("--update");
        project.run("test card-g --update").exits(0).says("pinned");
        project.run("test card-g").exits(0);
    }
}

#[test]
fn a_scenario_fails_where_it_should_and_says_where() {
    const GIVEN: &str = "[given]\nplayer.hand = [{ type = \"power_plus\", amount = 3 }]\n";
    let project = Project::frozen();
    for (top, expect, message) in [
        ("answers = [1]", "player.score = 4", "player's score is 3"),
        ("answers = [1]", "player.board = [{ amount = 4 }]", "`amount` of card 1 of `player.board` is 3"),
        ("answers = [1]", "player.board = [{ type = \"steal\" }]", "is `power_plus`"),
        ("answers = [1]", "player.board = 2", "holds 1 card"),
        ("answers = [1]", "winners = [\"rival\"]", "`winners` is [\"player\"]"),
        ("answers = [1]", "over = false", "`over` is true"),
        ("answers = [1]", "player.bonus = 1", "`bonus` is 0"),
        ("answers = [1]", "hand = 0", "write `player.hand`"),
        ("", "offered = [\"Power+ 4\"]", "`offered` is [\"Power+ 3\"]"),
        ("answers = [1, 1]", "over = true", "never used"),
        ("answers = [\"Power+ 4\"]", "over = true", "did you mean `Power+ 3`?"),
        ("answers = [2]", "over = true", "there is no option 2"),
        ("answer = [1]", "over = true", "did you mean `answers`?"),
        ("answers = [1]", "", "no [expect] and no pinned log"),
    ] {
        project.write("content/card-g/tests/mine.toml", format!("{top}\n{GIVEN}[expect]\n{expect}\n"));
        project.run("test card-g").exits(1).says("mine.toml").says(message);
    }
}

#[test]
fn the_larger_games_can_be_weighed_and_can_lose_a_card() {
    let project = Project::new();
    for (game, card, seats) in [
        ("hearts", "2_of_clubs", 4),
        ("spades", "a_of_spades", 4),
        ("lanternport", "mark", 2),
        ("wildmarch", "ash_hound", 2),
    ] {
        let players = vec!["random"; seats].join(",");
        project.run(&format!("simulate {game} --games 20 --seed 1 --without {card}")).exits(0);
        project.run(&format!("balance {game} --games 8 --seed 1 --players {players}")).exits(0);
    }
}

#[test]
fn a_review_pins_only_the_logs_that_are_accepted() {
    let project = Project::new();
    project.run("new game duel").exits(0);
    let scenario = project.read("content/duel/tests/a_coin_scores.toml");
    let unchecked = scenario.split("[expect]").next().unwrap();
    let pinned = |name: &str| project.read(&format!("content/duel/tests/{name}.snap"));
    for name in ["a_coin_scores", "b", "c", "d"] {
        project.write(&format!("content/duel/tests/{name}.toml"), unchecked);
    }
    project.type_in("test duel --review", "all\n").exits(0).says("4 passed");
    project.write("scripts/duel/cards/coin.rhai", "fn on_play(card) { card.points = 41; }");
    // A slip is asked again, and the end of the input accepts nothing.
    project.type_in("test duel --review", "what\nr\nA\r\n").exits(1).says("+ ").says("1 passed, 3 failed");
    assert_eq!(
        ["a_coin_scores", "b", "c", "d"].map(|name| pinned(name).contains("41")),
        [false, true, false, false]
    );
}

#[test]
fn test_names_the_types_and_hooks_that_no_scenario_runs() {
    let project = Project::new();
    project.run("new game duel").exits(0);
    let not_run = || project.run("test duel --json").json()["not_run"][0].clone();
    project
        .write("content/duel/cards/gem.toml", "label = \"Gem\"\nparams.worth = 9")
        .write("scripts/duel/cards/gem.rhai", "fn on_play(card) {}\nfn after_finish(card, event) {}");
    assert_eq!(not_run()["types"], serde_json::json!(["gem"]));
    project
        .run("test duel")
        .says("No scenario runs 1 card type and 1 hook")
        .says("setup scripts/duel/rules.rhai:3");
    // With an option set, a scenario has a load of the game to itself.
    project.write(
        "content/duel/tests/gem.toml",
        "answers = [1]\nturns = 1\noptions.deck_size = 9\ngiven.player.hand = [{ type = \"gem\" }]\n\
         given.deck = [{ type = \"gem\" }, { type = \"gem\" }]\nexpect.over = false",
    );
    assert_eq!(not_run()["types"], serde_json::json!([]));
    project.run("test duel").says("runs 2 hooks").says("after_finish scripts/duel/cards/gem.rhai:2");
    // One that is only heard has run too.
    project.write(
        "content/duel/tests/gem.toml",
        "given.player.board = [{ type = \"gem\" }]\nexpect.over = true",
    );
    assert_eq!(not_run()["types"], serde_json::json!([]));
    project.run("test duel").says("on_play scripts/duel/cards/gem.rhai:1");
}

#[test]
fn watching_runs_again_when_a_file_is_saved() {
    for (command, sound, broken) in
        [("check card-g --games 5", "no faults", "1 error"), ("test card-g", " 0 failed", "FAILED")]
    {
        let project = Project::new();
        let mut child = project.command(&format!("{command} --watch")).spawn().unwrap();
        let (output, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), std::sync::mpsc::channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let says = |text: &str| {
            std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(60)).ok())
                .any(|line| line.contains(text))
        };
        // The folders do not exist when it starts.
        let path = "scripts/card-g/cards/power_plus.rhai";
        let seen = [
            says(sound),
            project.write(path, "fn on_play(card) { throw \"no\"; }").path(path).exists() && says(broken),
            std::fs::remove_file(project.path(path)).is_ok() && says(sound),
        ];
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(seen, [true; 3], "{command}");
    }
}

#[test]
fn a_second_type_leaves_the_scenarios_of_a_game_of_one_readable() {
    for game in ["set", "set-junior", "ultraset", "crazy-eights"] {
        let project = Project::new();
        project.run(&format!("new card {game} zap")).exits(0);
        assert!(
            !project.run(&format!("test {game}")).says(" passed").out.contains("has no `type`"),
            "{game}"
        );
    }
}

#[test]
fn new_files_and_logs_go_where_the_same_flags_will_read_them() {
    let project = Project::new();
    project.write("mine/content/.keep", "");
    let mut inside = project.command("new game duel");
    assert!(inside.current_dir(project.path("mine")).output().unwrap().status.success());
    project.run("new card duel gem --pack mine").exits(0).says("cardwright test duel --pack mine");
    project.run("test duel gem --pack mine").exits(0).says("1 passed");
    project.write("mine/scripts/card-g/cards/power_plus.rhai", "fn on_play(card) { card.power = 99; }");
    project.run("test card-g --no-local --pack mine --update").exits(0).says("pinned");
    project.run("test card-g/steal_chosen --no-local --pack mine").exits(0).says("1 passed");
    assert!(!project.path("content").exists());
}

#[test]
fn an_error_in_an_inline_effect_points_into_its_file() {
    let project = Project::frozen();
    project
        .write("content/card-g/cards/a.toml", "label = \"A\"\non_play = \"card.power = 6 / card.damage;\"");
    project.run("check card-g").exits(1).says("a.toml:2:27").says("2 | on_play = ");
}
