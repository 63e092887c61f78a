//! The engine against independently computed results. The games are those of the first release, so that a deliberate
//! change to a shipped one is reviewed in its pinned logs, and nothing here can be accepted away.

use cardwright_core::play::session::Session;
use serde_json::Value as Json;

use crate::support::{Project, frozen, load, notes, pack, real_games};

/// Within four standard errors of the published rate.
#[track_caller]
fn assert_rate(name: &str, hits: &Json, games: f64, published: f64) {
    let found = hits.as_f64().unwrap_or(0.0) / games;
    assert_near(name, found, published, 4.0 * (published * (1.0 - published) / games).sqrt());
}

#[track_caller]
fn assert_near(name: &str, found: f64, published: f64, slack: f64) {
    assert!((found - published).abs() <= slack, "{name}: {found:.4}, not {published}");
}

#[test]
fn card_g_with_random_players() {
    let (result, games) =
        (Project::frozen().run("simulate card-g --games 100000 --seed 1 --json").json(), 100_000.0);
    let number = |json: &Json| json.as_f64().unwrap();
    assert_rate("player wins", &result["seats"][0]["wins"], games, 0.4311);
    assert_rate("rival wins", &result["seats"][1]["wins"], games, 0.5269);
    assert_rate("draws", &result["draws"], games, 0.0420);
    assert_near("decisions", number(&result["decisions"]) / games, 20.862, 0.02);
    assert_near("player's score", number(&result["seats"][0]["mean_score"]), 4.37, 0.15);
    assert_near("rival's score", number(&result["seats"][1]["mean_score"]), 5.46, 0.15);
}

/// `first-release.json` has what that binary gave.
#[test]
fn real_games_go_as_in_the_first_release() {
    for (folder, _, game) in real_games() {
        let project = Project::game(&folder);
        let released: Json = serde_json::from_str(&project.read("first-release.json")).unwrap();
        let result =
            project.run(&format!("simulate {game} --games {} --seed 1 --json", released["games"])).json();
        for figure in ["decisions", "mean_turns", "draws"] {
            assert_eq!(result[figure], released[figure], "{folder}: {figure}");
        }
        let scores: Json =
            result["seats"].as_array().unwrap().iter().map(|seat| seat["scores"].clone()).collect();
        assert_eq!(scores, released["scores"], "{folder}");
    }
}

/// From 200,000 games of OpenSpiel's Hearts, in which a score has a standard deviation of 6.95.
#[test]
fn hearts_with_random_players() {
    let (project, games) = (Project::game("hearts"), 20_000.0_f64);
    let result = project.run("simulate hearts --games 20000 --seed 1 --json").json();
    assert_near(
        "score",
        result["seats"][0]["mean_score"].as_f64().unwrap(),
        19.33,
        4.0 * 6.95 / games.sqrt(),
    );
    assert_near("decisions", result["decisions"].as_f64().unwrap() / games, 61.0, 0.15);
    assert_rate("moon", &result["tracked"]["moon"]["counts"]["1"], games, 0.0109);
}

/// Sprang's figures, from 10^9 games.
#[test]
fn cards_left_at_the_end_of_set() {
    let result = Project::frozen().run("simulate set --games 20000 --seed 1 --jobs 1 --json").json();
    let published = [(0, 0.01223), (3, 0.0), (6, 0.46829), (9, 0.44505), (12, 0.07367), (15, 0.00077)];
    for (left, share) in published {
        assert_rate(
            &format!("{left} left"),
            &result["tracked"]["cards_left"]["counts"][left.to_string()],
            20_000.0,
            share,
        );
    }
}

fn counted(game: &str, body: &str) -> String {
    let rules = format!("fn setup() {{ fill(deck()); {body} }} fn is_over() {{ true }}");
    notes(&Session::start(
        load(&[frozen(), pack(&[(&format!("scripts/{game}/count.rhai"), &rules)])], game),
        0,
    ))
}

#[test]
fn the_decks_hold_the_known_numbers_of_sets() {
    let by_differences = r#"
        let counts = [0, 0, 0, 0];
        for set in groups(deck(), 3, "is_set") {
            let one = set[0].params; let other = set[1].params;
            counts[one.keys().filter(|name| other[name] != set[0].params[name]).len - 1] += 1;
        }
        note(`${counts}`);"#;
    assert_eq!(counted("set", by_differences), "[108, 324, 432, 216]");
    assert_eq!(counted("set-junior", r#"note(`${groups(deck(), 3, "is_set").len}`);"#), "117");
    // 27 cards have 27 centres, each with 13 pairs; the full deck has 81 with 40, which gives 63,180.
    let in_a_slice = r#"note(`${groups(cards(deck()).filter(|card| card.number == 1), 4, "is_set").len}`);"#;
    assert_eq!(counted("ultraset", in_a_slice), (27 * 13 * 12 / 2).to_string());
}

#[test]
fn a_cap_of_twenty_holds_no_set_and_any_more_does() {
    let body = r#"
        let all = cards(deck());
        for digits in "0011 0012 0021 0022 0101 0102 0201 0202 1001 1002 1110 1120 1210 1220 2001 2002 2110 2120 2210 2220".split(" ") {
            move(all[parse_int(digits, 3)], table());
        }
        note(`${table_has_set()} ${cards(deck()).all(|card| has_group(cards(table()) + [card], 3, "is_set"))}`);"#;
    assert_eq!(counted("set", body), "false true");
}

/// Knuth's figure.
#[test]
fn twelve_cards_hold_no_set_three_times_in_a_hundred() {
    let project = Project::frozen();
    project.write("scripts/set/first.rhai", "fn is_over() { true }\nfn before_finish(event) { track(\"none\", if table_has_set() { 0 } else { 1 }); }");
    project.write("scripts/set/rules.rhai", "fn setup() { fill(deck()); shuffle(deck()); deal(deck(), table(), 12); } fn turn(seat) {} fn score(seat) { 0 }");
    project.write("scripts/set/has.rhai", "fn table_has_set() { has_group(table(), 3, \"is_set\") }");
    let result = project.run("simulate set --games 50000 --seed 1 --jobs 1 --json").json();
    assert_rate("none", &result["tracked"]["none"]["counts"]["1"], 50_000.0, 0.032_302);
}
