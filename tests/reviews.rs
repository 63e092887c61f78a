//! The review of a finished game, through the server's routes.

use serde_json::{Value as Json, json};

use crate::serving::Server;
use crate::support::Project;

/// The first option throws away a game that a die would decide five times in six. A second seat holds a card that is never shown.
const RULES: &str = r#"
fn setup() { create("pip", #{}, hand(seats()[1])); }
fn turn(seat) {
    if game().turn == 1 { seat.points = choose(seat, [0, 5], "Take how many?"); }
    if game().turn == 2 { choose(seat, hand(seat), "Keep which?"); seat.points = choose(seat, [random(0, 5)], "Roll"); }
}
fn is_over() { game().turn == 2 }
fn score(seat) { 2 * seat.points + seat.index }"#;

#[test]
fn a_review_finds_the_move_that_lost_and_gives_nothing_away() {
    let project = Project::new();
    project
        .write("content/dice/game.toml", "seats = [\"a\", \"b\"]\nvalues.seat.points = 0\nzones.hand = { per_seat = true, visible = \"owner\" }")
        .write("content/dice/cards/pip.toml", "label = \"Secret Pip\"")
        .write("scripts/dice/rules.rhai", RULES);
    let server = Server::start(&project);
    let mut screen = server.table("dice", 1);
    let path = format!("tables/{}/review", screen["id"].as_str().unwrap());
    assert_eq!([server.call(&path, Some(json!({}))).0, server.call(&format!("{path}/0"), None).0], [403; 2]);
    while screen["winners"].is_null() {
        screen = server.act(&screen, if screen["is_waiting"] == true { "advance" } else { "answer" }).1;
    }
    let review = std::iter::repeat_with(|| server.call(&path, Some(json!({}))).1)
        .take(50)
        .find(|review| review["progress"] == 1.0)
        .unwrap();
    let (swing, number) = (&review["swings"][0], |value: &Json| value.as_f64().unwrap());
    assert_eq!(
        [&swing["at"], &swing["to"], &swing["advice"]["answer"]],
        [&json!(0), &json!(0.0), &json!("5")],
        "{review}"
    );
    // One answer in ten is random, and half of those take 0.
    let expected = [(&swing["from"], 0.95 * 5.0 / 6.0), (&swing["advice"]["value"], 5.0 / 6.0)];
    assert!(expected.iter().all(|(value, exact)| (number(value) - exact).abs() < 0.04), "{swing}");
    let first = server.call(&format!("{path}/0"), None).1;
    assert_eq!(
        [&review["stops"][0]["prompt"], &first["question"]["options"][1]["label"], &first["picked"]],
        [&json!("Take how many?"), &json!("5"), &json!([0])]
    );
    let stops = review["stops"].as_array().unwrap().len();
    let sent = (0..stops)
        .map(|at| server.call(&format!("{path}/{at}"), None).1.to_string())
        .chain([review.to_string()]);
    assert!(
        stops == 3
            && sent.into_iter().all(|text| !text.contains("Secret Pip") && !text.contains("Keep which"))
    );
    assert_eq!(server.call(&format!("{path}/{stops}"), None).0, 422);
}

#[test]
fn a_position_that_one_slip_would_lose_is_not_called_certain() {
    let project = Project::new();
    let rules = "fn setup() {}\nfn turn(seat) { seat.points = choose(seat, [0, 2], \"Which?\"); }
        fn is_over() { game().turn == 1 }\nfn score(seat) { seat.points + seat.index }";
    project
        .write("content/close/game.toml", "seats = [\"a\", \"b\"]\nvalues.seat.points = 0")
        .write("scripts/close/rules.rhai", rules);
    let server = Server::start(&project);
    let screen = server.act(&server.table("close", 1), "answer").1;
    let path = format!("tables/{}/review", screen["id"].as_str().unwrap());
    let mut reviews = std::iter::repeat_with(|| server.call(&path, Some(json!({}))).1).take(50);
    let review = reviews.find(|review| review["progress"] == 1.0).unwrap();
    let chance = review["stops"][0]["estimate"]["values"][0].as_f64().unwrap();
    assert!((0.85..0.98).contains(&chance), "{review}");
}

#[test]
fn a_concession_is_not_put_down_to_the_move_before() {
    let project = Project::new();
    let rules = "fn setup() {}\nfn turn(seat) { choose(seat, [1, 2], \"Which?\"); }\nfn is_over() { game().turn == 4 }\nfn score(seat) { 1 - seat.index }";
    project
        .write("content/won/game.toml", "seats = [\"a\", \"b\"]\nzones.deck = {}")
        .write("scripts/won/rules.rhai", rules);
    project.write("content/won/cards/pip.toml", "label = \"Pip\"");
    let server = Server::start(&project);
    let mut screen = server.act(&server.table("won", 1), "answer").1;
    while screen["is_waiting"] == true {
        screen = server.act(&screen, "advance").1;
    }
    assert_eq!(server.act(&screen, "concede").1["winners"], json!(["b"]));
    let path = format!("tables/{}/review", screen["id"].as_str().unwrap());
    let mut reviews = std::iter::repeat_with(|| server.call(&path, Some(json!({}))).1).take(50);
    let review = reviews.find(|review| review["progress"] == 1.0).unwrap();
    let chances = review["stops"].as_array().unwrap().iter().map(|stop| &stop["estimate"]["values"][0]);
    assert_eq!(Vec::from_iter(chances), [&json!(1.0), &json!(1.0), &json!(1.0), &json!(0.0)], "{review}");
    assert_eq!(review["swings"], json!([]));
}
