//! Schemas, as Taplo applies them, and Rhai definitions.

use std::path::Path;

use crate::support::{Project, Ran, feed, files_below, repository, tool};

fn check_with(taplo: &Path, project: &Project, files: &[&str]) -> Ran {
    feed(project.program(taplo.to_str().unwrap()).arg("check").args(files).spawn().unwrap(), Vec::new())
}

#[test]
fn every_key_is_described() {
    fn undescribed(json: &serde_json::Value) -> usize {
        let keys = json["properties"].as_object().into_iter().flatten();
        let own = keys.filter(|(_, key)| key["description"].as_str().is_none_or(str::is_empty)).count();
        let inner = json
            .as_object()
            .into_iter()
            .flat_map(|map| map.values())
            .chain(json.as_array().into_iter().flatten());
        own + inner.map(undescribed).sum::<usize>()
    }
    for (kind, key) in [("game", "seats"), ("card", "weight"), ("scenario", "given")] {
        let schema = Project::new().run(&format!("schema {kind}")).json();
        assert!(schema["properties"][key].is_object() && undescribed(&schema) == 0);
    }
}

#[test]
fn taplo_accepts_every_shipped_and_released_file_and_what_new_writes() {
    let project = Project::new();
    project.run("new game duel").exits(0);
    project.run("play wildmarch --players random,random --seed 2 --record a.jsonl").exits(0);
    project.run("new test --from a.jsonl --turn 12").exits(0);
    let mut count = 0;
    for (number, folder) in ["content", "tests/released/pack", "tests/games"].into_iter().enumerate() {
        let files = files_below(&repository().join(folder)).into_iter();
        for (path, text) in files.filter(|(path, _)| path.ends_with(".toml")) {
            let start = path.find("/cards/").or(path.find("/tests/")).or(path.rfind('/')).unwrap();
            project.write(
                &format!("content/{number}-{}{}", path[..start].replace('/', "-"), &path[start..]),
                text,
            );
            count += 1;
        }
    }
    assert!(count > 200, "{count}");
    let Some(taplo) = tool("TAPLO", &["taplo"]) else { return };
    check_with(&taplo, &project, &[]).exits(0);
}

#[test]
fn taplo_and_the_loader_refuse_the_same_slips() {
    let (project, taplo) = (Project::new(), tool("TAPLO", &["taplo"]));
    project.run("new game duel").exits(0);
    let (game, card, test) = ("game.toml", "cards/coin.toml", "tests/a_coin_scores.toml");
    for (file, old, new) in [
        (game, "seats =", "seat ="),
        (game, "per_seat = true", "perseat = true"),
        (game, "\"owner\"", "\"owners\""),
        (game, "min = 6", "minimum = 6"),
        (game, "[values.card]", "[values.cards]"),
        (card, "weight = 3", "wieght = 3"),
        (card, "weight = 3", "weight = \"3\""),
        (card, "weight = 3", "weight = -1"),
        (card, "weight = 3", "look.color = \"gren\""),
        (card, "weight = 3", "look.when.worth.1.colour = \"red\""),
        (card, "max = 3", "mx = 3"),
        (test, "answers", "answer"),
        (test, "turns = 1", "turns = true"),
    ] {
        let path = format!("content/duel/{file}");
        let sound = project.read(&path);
        assert!(sound.contains(old) && sound.starts_with("#:schema "));
        project.write(&path, sound.replacen(old, new, 1)).run("test duel").exits(1).says(file);
        // Taplo marks a place only for a slip. It finds the schema by the first line,
        // and by `.taplo.toml` for one that is typed by hand.
        if let Some(taplo) = &taplo {
            check_with(taplo, &project, &["--no-auto-config", &path]).exits(1).says("┌─");
            project.write(&path, sound.split_once('\n').unwrap().1.replacen(old, new, 1));
            check_with(taplo, &project, &[&path]).exits(1).says("┌─");
        }
        project.write(&path, sound);
    }
}

#[test]
fn an_authors_own_taplo_settings_stay() {
    let project = Project::new();
    project.write(".taplo.toml", "# mine").run("new card card-g drain").exits(0);
    assert_eq!(project.read(".taplo.toml"), "# mine");
}

#[test]
fn definitions_have_the_engines_functions_and_the_games_own() {
    let project = Project::new();
    project.run("new game duel").exits(0);
    assert_eq!(project.read(".rhai/definitions/duel.d.rhai"), project.run("schema rhai duel").out);
    project.write(
        "scripts/duel/more.rhai",
        "// Gives a seat\n// some cards.\nfn draw(seat, n) { deal(deck(), hand(seat), n); }",
    );
    let ran = project.run("schema rhai duel").exits(0);
    [
        "module static;",
        "/// Puts the zone in random order.\nfn shuffle(zone: Zone) -> ();",
        "fn hand(seat: Seat) -> Zone;",
        "/// Gives a seat\n/// some cards.\nfn draw(seat: ?, n: ?) -> ?;",
        "fn get worth(card: Card) -> int;",
        "fn set points(card: Card, value: int) -> ();",
    ]
    .into_iter()
    .fold(ran, Ran::says);
}
