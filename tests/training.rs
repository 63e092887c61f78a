//! What a bot's training depends on, `cardwright train`, and bots that start from a script.

use std::fs;

use serde_json::Value as Json;

use crate::support::{Project, entries, repository};

const LEARNING: &str = "The bot is learning this game";
const GAME: &str = r#"
seats = ["ash", "elm"]
[zones.hand]
per_seat = true
visible = "owner"
[zones.table]
per_seat = true
"#;
const CARDS: &str =
    "id,label,worth,colour,copies\npebble,Pebble,1,grey,2\npearl,Pearl,3,white,2\nopal,Opal,2,blue,2\n";
const RULES: &str = r#"
fn setup() { for seat in seats() { fill(hand(seat)); } }
fn turn(seat) {
    let card = choose(seat, hand(seat), "Lay a gem");
    note(`${seat} lays ${card}`);
    if choose(seat, [true, false], `Keep ${card} on the table?`) { move(card, table(seat)); }
}
fn is_over() { game().turn == 4 }
fn score(seat) { sum(table(seat), "worth") }
"#;

/// Each seat lays two gems, and does best with both pearls.
fn gems() -> Project {
    let project = Project::new();
    project.write("content/gems/game.toml", GAME).write("content/gems/cards/gems.csv", CARDS);
    project.write("scripts/gems/rules.rhai", RULES);
    project
}

/// Whether it had to train, and the report.
fn simulate(project: &Project, more: &str) -> (bool, Json) {
    let ran = project.run(&format!("simulate gems --games 20 --seed 1 --json {more}")).exits(0);
    (ran.err.contains(LEARNING), ran.json())
}

fn forget_models(project: &Project) {
    fs::remove_dir_all(project.path(".data/learned")).unwrap();
}

fn script(project: &Project, name: &str, pick: &str) {
    let answer = format!(
        "fn answer(seat, prompt, options) {{ if prompt == \"Lay a gem\" {{ {pick}(options, \"worth\") }} else {{ true }} }}"
    );
    project.write(&format!("scripts/gems/players/{name}.rhai"), answer);
}

#[test]
fn wording_and_looks_change_nothing_that_is_learnt() {
    let (project, players) = (gems(), "--players learned:400,random");
    let models = simulate(&project, players).1["run"]["models"].clone();
    let reworded = RULES
        .replace("Lay a gem", "Which of your gems will you lay?")
        .replace("on the table?", "in front of you, for good?");
    project.write("scripts/gems/rules.rhai", format!("// A comment.\n\n{reworded}"));
    project.write(
        "content/gems/cards/gems.csv",
        CARDS.replace("Pearl", "Mother of Pearl").replace("white", "cream"),
    );
    project.write(
        "content/gems/game.toml",
        format!("# A comment.\nname = \"Gems\"\n{GAME}\n[defaults.look]\ncolor = \"red\"\n"),
    );
    assert!(!simulate(&project, players).0);
    // The stored model must be the very one that another machine would train.
    forget_models(&project);
    assert_eq!(simulate(&project, players).1["run"]["models"], models);

    project.write("content/gems/cards/gems.csv", CARDS.replace("Pearl,3", "Pearl,4"));
    assert!(simulate(&project, players).0);
    project.write("scripts/gems/rules.rhai", RULES.replace("== 4", "== 6"));
    assert!(simulate(&project, players).0);
}

#[test]
fn a_label_that_is_part_of_an_option_is_trained_for() {
    let (project, players) = (gems(), "--players learned:50,random");
    project.write(
        "scripts/gems/rules.rhai",
        RULES.replace("note(", "choose(seat, [`Praise ${card}`, \"Pass\"], \"Talk\"); note("),
    );
    simulate(&project, players);
    project.write("content/gems/cards/gems.csv", CARDS.replace("Pearl", "Nacre"));
    assert!(simulate(&project, players).0);
}

#[test]
fn the_same_model_is_learnt_on_every_machine() {
    // A change to the learner changes this, and then `LEARNER_REVISION` must be raised too.
    assert_eq!(simulate(&gems(), "--players learned:400,random").1["run"]["models"][0], "35bac72c2bae8cc6");
}

#[test]
#[ignore = "slow"]
fn a_changed_card_starts_from_the_usual_model_whether_that_is_stored_or_not() {
    let (project, changed) = (gems(), "--players learned,random --set pebble.worth=9");
    let alone = simulate(&project, changed).1;
    assert_eq!(alone["seats"][0]["mean_score"], 18.0, "it takes up the card that it had shunned");
    assert!(!simulate(&project, "--players learned,random").0);
    forget_models(&project);
    simulate(&project, "--players learned,random");
    assert_eq!(simulate(&project, changed).1["run"]["models"], alone["run"]["models"]);
}

#[test]
fn train_shows_a_curve_goes_on_where_it_stopped_and_later_runs_say_so() {
    let (project, players) = (gems(), "--players learned:300,random");
    script(&project, "humble", "lowest");
    let train =
        |more: &str| project.run(&format!("train gems --players learned:300 --games 50 {more}")).exits(0);
    let games = |curve: &Json| {
        Vec::from_iter(
            curve["checkpoints"].as_array().unwrap().iter().map(|row| row["games"].as_u64().unwrap()),
        )
    };
    let usual = train("--minutes 0 --json").json();
    assert_eq!((games(&usual), &usual["rivals"]), (vec![300], &serde_json::json!(["random", "humble"])));
    assert!(simulate(&project, players).1["run"].get("training").is_none());

    // How far it gets depends on the clock, so it is given ever longer until it has got anywhere.
    let longer =
        (0..12).map(|step| train(&format!("--minutes {} --json", 0.01 * f64::from(1 << step))).json());
    let longer = longer.into_iter().find(|curve| games(curve).len() > 1).unwrap();
    assert_eq!(longer["checkpoints"].as_array().unwrap().last().unwrap()["results"][1]["value"], 1.0);
    assert_eq!(games(&train("--minutes 0 --json").json())[..], games(&longer)[games(&longer).len() - 1..]);
    train("--minutes 0").says("humble").says("an equal player").says("Later runs use this bot");
    project
        .run(&format!("simulate gems --games 5 {players}"))
        .says("`learned:300` comes from `cardwright train`");
    let diff = project.run(&format!("diff gems --games 5 --json --change-set opal.worth=5 {players}"));
    assert!(diff.says("all get the usual training").json()["run"].get("training").is_none());

    project.run("train gems --players learned:300 --reset").exits(0);
    assert_eq!(games(&train("--minutes 0 --json").json()), [300]);
    assert!(
        entries(&project.path(".data/learned"))
            .iter()
            .all(|path| !path.to_string_lossy().contains("extended"))
    );
}

#[test]
fn train_refuses_what_it_cannot_do() {
    let project = gems();
    project.run("train gems --players random,easy").exits(2).says("only `learned` and `strong` are trained");
    project.run("train gems --minutes NaN").exits(2).says("a number of minutes");
    project.run("train gems --players learned:from=keen").exits(2).says("scripts/gems/players/keen.rhai");
    script(&project, "keen", "highest");
    project.run("simulate gems --players learned:from=kean,random").exits(2).says("did you mean `keen`");
}

#[test]
fn a_bot_that_starts_from_a_script_is_never_the_weaker() {
    let project = gems();
    script(&project, "keen", "highest");
    script(&project, "humble", "lowest");
    // Nothing beats `keen`, and eight games teach nothing.
    for bot in ["learned:8:from=keen", "strong:8:from=keen"] {
        let (_, report) = simulate(&project, &format!("--players {bot},random"));
        assert_eq!(report["seats"][0]["mean_score"], 6.0);
        assert!(report["run"]["training"][0].as_str().unwrap().contains("did not learn to beat `keen`"));
    }
    let (_, report) = simulate(&project, "--players learned:3000:from=humble,humble");
    assert_eq!((report["run"].get("training"), &report["seats"][0]["wins"]), (None, &Json::from(20)));
}

/// The result of a short training in one of the benchmark's games.
fn measured(pack: &str, run: &str) -> Json {
    let project = Project::new();
    project.copy(&repository().join("tests/strength").join(pack));
    project.run(&format!("simulate {run} --seed 1 --json")).exits(0).json()
}

#[test]
#[ignore = "slow"]
fn it_learns_to_collect_sets_and_to_win_a_game_that_a_beginner_never_wins() {
    let rate = |pack, run| measured(pack, run)["seats"][0]["win_rate"].as_f64().unwrap();
    let rates = [
        rate("banquet", "banquet --games 200 --players learned:12000,glutton,glutton,glutton"),
        rate("climb", "climb --games 200 --players learned:8000"),
    ];
    assert!(rates[0] > 0.3 && rates[1] > 0.2, "{rates:?}");
}

#[test]
#[ignore = "slow"]
fn it_mixes_its_moves_where_the_game_calls_for_that() {
    let report = measured("kuhn-and-rps", "rps --games 4000 --players learned,random");
    for (sign, share) in [("rock", 0.25), ("paper", 0.5), ("scissors", 0.25)] {
        let times = report["tracked"][format!("one {sign}")]["counts"]["1"].as_f64().unwrap_or(0.0);
        assert!((times / 4000.0 - share).abs() < 0.07, "{sign} in {times} of 4000 games");
    }
}
