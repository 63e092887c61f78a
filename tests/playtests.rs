//! `playtests`: what a folder of returned records adds up to.

use serde_json::{Value as Json, json};

use crate::support::Project;

fn with_game() -> Project {
    let project = Project::new();
    let rules =
        "fn setup() { fill(shop()); } fn turn(seat) { seat.points += choose(seat, shop(), \"Buy\").worth; }
                 fn is_over() { game().turn == 4 } fn score(seat) { seat.points }";
    project
        .write("content/shop/game.toml", "seats = [\"a\", \"b\"]\nvalues.seat.points = 0\nzones.shop = {}")
        .write("content/shop/cards/cards.csv", "Name,Worth\nGold,3\nTin,1")
        .write("scripts/shop/rules.rhai", rules)
        .write("scripts/shop/players/last.rhai", "fn answer(seat, prompt, options) { options[1] }")
        .write("back/.keep", "");
    project
}

fn play(project: &Project, name: &str, seed: u64, typed: &str) {
    project
        .type_in(&format!("play shop --players human,last --seed {seed} --record back/{name}"), typed)
        .exits(0);
}

fn annotate(project: &Project, name: &str, annotations: Json) {
    let record = project.read(name);
    let (first, rest) = record.split_once('\n').unwrap();
    let mut start: Json = serde_json::from_str(first).unwrap();
    start["annotations"] = annotations;
    project.write(name, format!("{start}\n{rest}"));
}

#[test]
fn it_counts_results_and_picks_beside_a_bots() {
    let project = with_game();
    for (name, seed, typed) in [
        ("a.jsonl", 1, "gold\ngold\n"),
        ("b.jsonl.txt", 2, "tin\ntin\n"),
        ("c.jsonl", 3, "gold\nconcede\n"),
        ("d.jsonl", 4, "tin\nquit\n"),
    ] {
        play(&project, name, seed, typed);
    }
    play(&project, "a(1).jsonl", 1, "gold\nquit\n");
    let summary = project.run("playtests back --json").exits(0).json();
    let own = &summary["versions"][0];
    assert_eq!(["games", "finished", "given_up", "unfinished"].map(|key| &own[key]), [4, 2, 1, 1]);
    assert_eq!([&own["turns"], &own["changed_files"]], [&json!([4, 4, 4]), &json!([])]);
    assert_eq!(
        own["seats"],
        json!([{ "seat": "a", "others": "last", "games": 2, "wins": 1, "draws": 1, "mean_score": 4.0 }])
    );
    assert_eq!(
        own["picks"][0],
        json!({ "prompt": "Buy", "card": "Gold", "offered": 6, "by_people": 3, "by_bot": 6 })
    );
    assert!(summary["left_out"][0]["reason"].as_str().unwrap().contains("the same game"));
    project
        .run("playtests back --compare last")
        .exits(0)
        .says("last would")
        .says("3 (50%)")
        .says("took 4 turns.");
}

#[test]
fn a_strangers_record_is_verified_and_its_note_stays_text() {
    let project = with_game();
    (1..=3).for_each(|seed| play(&project, &format!("{seed}.jsonl"), seed, "gold\ntin\n"));
    let notes = [
        json!({ "seat": 0, "event": 99999, "turn": 77, "text": "\u{1b}[2Jtoo easy\nLeft out" }),
        json!({ "seat": 9, "event": 0, "turn": 0, "text": "from nobody" }),
    ];
    annotate(
        &project,
        "back/1.jsonl",
        json!({ "notes": notes, "handovers": [{ "seat": 50, "event": 1, "from": "human" }] }),
    );
    project.write("back/2.jsonl", project.read("back/2.jsonl").replace("\"a\":4", "\"a\":40"));
    project
        .write("back/3.jsonl", project.read("back/3.jsonl").replacen("Gold,3", "Gold,03", 1))
        .write("back/photo.jpg", [255, 216, 0]);
    let ran = project.run("playtests back --compare random").exits(0);
    assert!(!ran.out.contains('\u{1b}') && !ran.out.contains("from nobody"), "{}", ran.out);
    let ran =
        ran.says("1.jsonl, a, turn 4").says("too easy\n  > Left out").says("2.jsonl: it does not replay");
    ran.says("photo.jpg: this is not the start of a record")
        .says("Not today's version: it differs in content/shop/cards/cards.csv");
    project.run("playtests content").exits(2).says("there is no record");
    project.run("playtests nowhere").exits(2).says("nowhere");
}
