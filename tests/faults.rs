//! Broken packs get the pinned messages, and runaway scripts are stopped.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::support::{Project, entries, feed, repository};

#[test]
fn broken_packs_get_their_pinned_messages() {
    let mut differing = Vec::new();
    for folder in entries(&repository().join("tests/broken")).into_iter().filter(|path| path.is_dir()) {
        let (project, name) = (Project::frozen(), folder.file_name().unwrap().to_str().unwrap().to_owned());
        let game = if folder.join("content/duel").exists() { "duel" } else { "card-g" };
        project.copy(&folder);
        // Laid over the games as a pack of its own, where it has rules that override theirs.
        let flags = if ["defined_twice", "override_with_other_arity"].contains(&name.as_str()) {
            std::fs::create_dir_all(project.path("extra/scripts/card-g")).unwrap();
            for script in entries(&folder.join("scripts/card-g")) {
                let file = script.file_name().unwrap().to_str().unwrap();
                std::fs::rename(
                    project.path(&format!("scripts/card-g/{file}")),
                    project.path(&format!("extra/scripts/card-g/{file}")),
                )
                .unwrap();
            }
            "--pack extra"
        } else {
            ""
        };
        let ran = project.run(&format!("check {game} --games 60 {flags}"));
        let messages =
            format!("{}{}exit status {}", ran.err, ran.out, ran.status.unwrap()).replace('\\', "/");
        assert!(!ran.err.is_empty(), "{name} is not broken");
        let pin = || insta::with_settings!({ snapshot_path => "broken", prepend_module_to_snapshot => false }, { insta::assert_snapshot!(name.as_str(), messages) });
        differing.extend(catch_unwind(AssertUnwindSafe(pin)).is_err().then_some(name));
    }
    assert!(differing.is_empty(), "{differing:?}");
}

#[test]
#[ignore = "slow"]
fn a_runaway_script_ends_harmlessly_or_in_an_error_that_names_its_file() {
    const HARMLESS: [&str; 2] = ["pad_empty.rhai", "contradictory_sort.rhai"];
    for path in entries(&repository().join("tests/faulty")) {
        let project = Project::frozen();
        project.card("faulty", "label = \"Faulty\"\nweight = 1000", &std::fs::read_to_string(&path).unwrap());
        println!("{}", path.display());
        let ran = project.run("play card-g --players random,random --seed 1");
        if HARMLESS.iter().any(|name| path.ends_with(name)) {
            ran.exits(0)
        } else {
            ran.exits(1).says("faulty.rhai:")
        };
    }
}

#[test]
#[ignore = "slow"]
fn a_bot_that_meets_a_runaway_script_still_moves() {
    let project = Project::frozen();
    project.card("faulty", "label = \"Faulty\"\nweight = 1000", "fn on_play(card) { loop {} }");
    project
        .run("play card-g --players strong,strong --set hand_size=2 --seed 1")
        .exits(1)
        .says("faulty.rhai:1:20");
}

#[test]
fn the_command_in_a_message_reproduces_it_and_every_command_says_the_same() {
    let project = Project::frozen();
    project.copy(&repository().join("tests/broken/misspelt_param"));
    let found =
        serde_json::from_str::<serde_json::Value>(&project.run("check card-g --json").exits(1).out).unwrap();
    let error = &found["diagnostics"][0];
    assert_eq!(
        (&error["line"], &error["column"], &error["hint"]),
        (&2.into(), &23.into(), &"did you mean `amount`?".into())
    );
    let command = error["notes"][0].as_str().unwrap().strip_prefix("to see it happen: cardwright ").unwrap();
    project.run(command).exits(1).says(error["rendered"].as_str().unwrap());
    for command in [
        "simulate card-g --seed 1",
        "balance card-g --players random,random --seed 1",
        "diff card-g --players random,random --seed 1",
    ] {
        project.run(command).exits(1).says(error["message"].as_str().unwrap()).says("to see it happen");
    }
}

#[test]
fn a_failing_simulation_names_the_same_game_with_any_number_of_jobs() {
    let project = Project::frozen();
    project.card(
        "rare",
        "label = \"Rare\"",
        "fn on_play(card) { if random(1, 300) == 1 { throw \"bad luck\"; } }",
    );
    let [one, four] = [1, 4].map(|jobs| {
        project.run(&format!("simulate card-g --seed 1 --jobs {jobs}")).exits(1).says("bad luck").err
    });
    assert_eq!(one, four);
}

#[test]
fn oversized_content_is_refused() {
    let project = Project::frozen();
    project.card("big", &format!("label = \"Big\"\n{}", "# padding\n".repeat(30_000)), "");
    project.run("check card-g").exits(1).says("larger than the limit of 256 KiB");
    let deep = format!("label = \"Deep\"\ntags = {}{}", "[".repeat(5000), "]".repeat(5000));
    project.card("big", &deep, &format!("fn on_play(card) {{ {}1{} }}", "(".repeat(5000), ")".repeat(5000)));
    project.run("check card-g").exits(1).says("big.toml:2").says("nested too deeply");
}

#[test]
fn text_from_a_pack_stays_text_in_a_terminal() {
    let project = Project::frozen();
    let toml = "label = \"A\\u001b[2J\\u009b1m\\nB\"\nabout = \"\\u0007\"\nweight = 1000 # \u{9b}";
    project.card(
        "loud",
        toml,
        "fn on_play(card) { note(`${card}`); print(card); if game().turn > 2 { throw card.label; } }",
    );
    for (command, status) in [
        ("cards card-g", 0),
        ("cards card-g --json", 0),
        ("check card-g", 1),
        ("play card-g --seed 1 --players human,random --log game.log --record game.jsonl", 1),
        ("replay game.jsonl", 1),
    ] {
        let child = project.command(command).env("CLICOLOR_FORCE", "1").spawn().unwrap();
        let ran = feed(child, "help\nhint\n1\n".repeat(8).into()).exits(status).says("[2J");
        let shown = [ran.out, ran.err].concat();
        assert!(!shown.contains("\u{1b}[2J") && !shown.contains(['\u{9b}', '\u{7}']), "{command}: {shown:?}");
    }
    assert!(!project.read("game.log").contains('\u{1b}'));
}
