//! How packs stack, and files as people save them.

use crate::support::Project;

const TOML: &str = "label = \"Épée 剣 {amount}\"\nweight = 50\n\n[params]\namount = { min = 1, max = 3 }\n";
const SCRIPT: &str =
    "// Änderung\nfn on_play(card) {\n    card.power = card.amount;\n    note(`two\nlines`);\n}\n";
const PLAY: &str = "play card-g --players random,random --seed 1";

#[test]
fn a_file_gives_the_same_game_however_it_was_saved() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
    };
    type Saver<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let ways: [Saver; 6] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.trim_end().into(),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    let logs = ways.map(|save| {
        let project = Project::frozen();
        project
            .write("content/card-g/cards/sword.toml", save(TOML))
            .write("scripts/card-g/cards/sword.rhai", save(SCRIPT));
        project.run(PLAY).exits(0).says("plays Épée 剣").out
    });
    assert!(logs.iter().all(|log| *log == logs[0]));
}

#[test]
fn backups_and_hidden_files_are_ignored() {
    let project = Project::frozen();
    let clean = project.run(PLAY).exits(0).out;
    for name in [
        "steal.toml~",
        ".steal.toml.swp",
        "._steal.toml",
        "#steal.toml#",
        "steal.toml.bak",
        ".DS_Store",
        "Thumbs.db",
        "README.md",
    ] {
        project.write(&format!("content/card-g/cards/{name}"), b"\xff nonsense");
    }
    assert_eq!(project.run(PLAY).exits(0).out, clean);
    assert_eq!(project.run("check card-g --games 50").exits(0).err, "");
}

#[test]
fn later_packs_add_replace_and_override() {
    let project = Project::frozen();
    project.write(
        "one/scripts/card-g/house.rhai",
        "fn score(seat) { 100 } fn after_finish(event) { note(\"first\"); }",
    );
    project.write(
        "two/scripts/card-g/another.rhai",
        "fn score(seat) { 200 } fn after_finish(event) { note(\"second\"); }",
    );
    project.write("two/content/card-g/cards/steal.toml", "label = \"Nick\"\nparams.mode = \"random\"");
    let log = project
        .run(&format!("{PLAY} --pack one --pack two --record game.jsonl"))
        .exits(0)
        .says("player 200")
        .says("Nick")
        .out;
    assert!(log.find("first").unwrap() < log.find("second").unwrap());
    project.run("replay game.jsonl").exits(0);
    project.run(&format!("{PLAY} --pack two --pack one")).says("player 100");
    let cards = project.run("cards card-g --pack two --json").json();
    let steal = cards["cards"].as_array().unwrap().iter().find(|card| card["type"] == "steal").unwrap();
    assert_eq!(
        (&steal["pack"], &steal["files"][0]["replaces"]),
        (&"two".into(), &serde_json::json!(["built in", "current folder"]))
    );
    project.run("cards card-g --pack two").says("replaces");
}

#[test]
fn a_pack_with_a_games_toml_supplies_the_whole_game() {
    let project = Project::frozen();
    std::fs::remove_file(project.path("content/card-g/cards/steal.toml")).unwrap();
    std::fs::remove_file(project.path("scripts/card-g/cards/steal.rhai")).unwrap();
    assert!(!project.run("cards card-g").exits(0).out.contains("steal"));
    project.run("cards card-g --no-local").says("steal");
}

#[test]
fn an_extending_game_merges_its_toml_and_inherits_no_scenarios() {
    let project = Project::frozen();
    project.write(
        "content/quick/game.toml",
        "extends = \"card-g\"\nseats = [\"a\", \"b\"]\n[options]\nhand_size = { default = 1 }",
    );
    project.write("scripts/quick/cards/power_plus.rhai", "fn on_play(card) { note(\"replaced\"); }");
    project
        .run("play quick --players random,random --seed 1 --without steal --without power_minus")
        .exits(0)
        .says("Turn 2: a")
        .says("replaced");
    project.run("play quick --set hand_size=0").exits(2).says("the least is 1");
    project
        .write("content/solo/game.toml", "extends = \"card-g\"\nseats = [\"me\"]")
        .run("cards solo")
        .exits(0);
    project.run("test quick").exits(0).says("0 passed");
}

#[test]
fn a_type_added_to_card_g_gets_a_cost_in_the_mana_game() {
    let project = Project::frozen();
    project.card("big", "label = \"Big\"\nparams.size = 7", "").card("plain", "label = \"Plain\"", "").card(
        "priced",
        "label = \"Priced\"\nvalues.cost = 1",
        "",
    );
    project.write("scripts/card-g-mana/show.rhai", "fn after_finish(event) { for id in [\"big\", \"plain\", \"priced\"] { note(`${id} ${current(create(id, #{}, deck()), \"cost\")}`); } }");
    project
        .run("play card-g-mana --players random,random --seed 1")
        .exits(0)
        .says("big 4")
        .says("plain 3")
        .says("priced 1");
}

#[test]
fn a_thousand_types_and_a_thousand_cards_play() {
    let project = Project::frozen();
    for index in 0..997 {
        project.card(
            &format!("t{index}"),
            &format!("label = \"T{index}\""),
            &format!("fn on_play(card) {{ card.power = {index}; }}"),
        );
    }
    project.run(&format!("{PLAY} --set deck_size=1000")).exits(0).says("Game over");
    project.run(&format!("{PLAY} --set deck_size=999")).exits(2).says("need at least 1000");
}

#[test]
fn a_command_inside_a_packs_folders_says_that_the_pack_is_not_read() {
    let project = Project::new();
    project.card("drain", "label = \"Drain\"", "").write("other/scripts/tool/notes.txt", "");
    let warnings = |folder: &str, args: &str| {
        let child = project.command(args).current_dir(project.path(folder)).spawn().unwrap();
        crate::support::feed(child, Vec::new()).exits(0).err.matches("inside a pack").count()
    };
    for folder in ["content", "content/card-g/cards", "scripts/card-g"] {
        assert_eq!(warnings(folder, "check card-g --games 2"), 1, "{folder}");
    }
    assert_eq!(warnings("content", "cards card-g --pack .."), 0);
    assert_eq!(warnings("content", "cards card-g --no-local"), 0);
    assert_eq!([".", "other/scripts/tool"].map(|folder| warnings(folder, "cards card-g")), [0, 0]);
}

#[test]
fn a_cards_files_beside_the_packs_folders_are_pointed_out() {
    let project = Project::new();
    project.write("Cargo.toml", "").write("drain.rhai", "fn on_play(card) {}");
    assert_eq!(project.run("cards card-g").exits(0).err, "");
    for toml in ["content/card-g/cards/drain.toml", "drain.toml"] {
        project.write(toml, "label = \"Drain\"");
        project.run("cards card-g").exits(0).says("`drain.rhai` is in the wrong folder");
    }
    project.run("cards card-g").says("`drain.toml` is in the wrong folder");
}

#[test]
fn rules_that_replace_a_whole_file_by_mistake_are_told_so() {
    let (project, score) = (Project::new(), "fn score(seat) { 1 }");
    project.write("scripts/card-g/rules.rhai", score);
    project.run("check card-g").exits(1).says("no `is_over`").says("rules.rhai replaces the game's file");
    project.write("content/own/game.toml", "seats = [\"me\"]").write("scripts/own/rules.rhai", score);
    assert!(!project.run("check own").exits(1).says("no `is_over`").err.contains("replaces"));
}
