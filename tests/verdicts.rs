//! `balance` finds what is planted, and nothing where there is nothing.

use std::rc::Rc;

use cardwright_bots::Player;
use cardwright_core::rules::Ruleset;
use cardwright_lab::balance::{Balance, CardReport, Focus};
use cardwright_lab::batch::{self, Plan, Progress, Subject};
use serde_json::Value as Json;

use crate::support::{Project, lab, load, load_over, pack};

fn card<'a>(result: &'a Json, id: &str) -> &'a Json {
    result["cards"].as_array().unwrap().iter().find(|card| card["type"] == id).unwrap()
}

fn number(json: &Json) -> f64 {
    json.as_f64().unwrap()
}

#[track_caller]
fn finds_the_planted(result: &Json, twins: [&str; 2]) {
    let all = Vec::from_iter(["broken", "junk"].iter().chain(&twins).map(|id| card(result, id)));
    let shown = Vec::from_iter(
        all.iter().map(|card| format!("{} {} {}", card["type"], card["ci95"], card["verdict"])),
    );
    assert_eq!([&all[0]["verdict"], &all[1]["verdict"]], ["strong", "weak"], "{shown:#?}");
    assert_eq!(all[2]["verdict"], all[3]["verdict"], "{shown:#?}");
    let end = |twin: usize, end: usize| number(&all[twin]["ci95"][end]);
    assert!(end(2, 0) < end(3, 1) && end(3, 0) < end(2, 1), "{shown:#?}");
}

#[test]
#[ignore = "slow"]
fn it_finds_what_is_planted_in_a_draft() {
    let project = Project::frozen();
    project.card("broken", "label = \"Broken\"", "fn on_play(card) { card.power = 40; }");
    project.card("junk", "label = \"Junk\"", "");
    let result = project.run("balance card-g --games 3000 --seed 1 --json --html page.html").json();
    finds_the_planted(&result, ["power_plus", "power_minus"]);
    assert_eq!([&result["method"], &result["run"]["players"][0]], ["swap", "learned"]);
    let [junk, plus] = ["junk", "power_plus"].map(|id| card(&result, id));
    assert!(number(&junk["pick_rate"]) < number(&card(&result, "broken")["pick_rate"]));
    let by_amount = [1, 5, 10].map(|amount| number(&plus["by_param"][amount - 1]["impact"]));
    assert!(by_amount.is_sorted(), "{by_amount:?}");
    let page = project.read("page.html");
    assert!(page.matches("<svg").count() >= 4 && !page.contains("<script") && !page.contains("http://"));
}

#[test]
#[ignore = "slow"]
fn it_finds_what_is_planted_in_a_built_deck_and_rates_no_token() {
    let project = Project::game("duel");
    for (id, cost, size) in [("broken", 3, 7), ("junk", 10, 1), ("one_twin", 3, 3), ("other_twin", 3, 3)] {
        let params = format!("cost = {cost}\ntarget = \"none\"\nattack = {size}\nhealth = {size}");
        project.write(
            &format!("content/duel/cards/{id}.toml"),
            format!("label = \"{id}\"\ntags = [\"minion\"]\n[params]\n{params}"),
        );
    }
    let rules = project.read("scripts/duel/decks.rhai");
    project.write(
        "scripts/duel/decks.rhai",
        rules.replace("snow_ape: 2", "broken: 1, junk: 1, one_twin: 1, other_twin: 1"),
    );
    let result =
        project.run("balance duel --players learned:5000,learned:5000 --games 1500 --seed 1 --json").json();
    finds_the_planted(&result, ["one_twin", "other_twin"]);
    for token in ["coin", "sheep", "straw_man"].map(|id| card(&result, id)) {
        assert_eq!([&token["role"], &token["impact"]], [&"token".into(), &Json::Null]);
    }
    let broken = card(&result, "broken");
    assert!(number(&broken["drawn"]["first_turn"]) < number(&broken["played"]["first_turn"]));
    assert!(number(&broken["played"]["win_rate"]) > 0.55 && broken["bought"].is_null());
}

#[test]
#[ignore = "slow"]
fn it_finds_what_is_planted_in_a_market() {
    let project = Project::game("builder");
    let cards = [
        ("broken", "money", 3, 4),
        ("junk", "junk", 5, 0),
        ("one_twin", "money", 4, 2),
        ("other_twin", "money", 4, 2),
    ];
    for (id, tag, cost, worth) in cards {
        let toml = format!("label = \"{id}\"\ntags = [\"{tag}\"]\n[params]\ncost = {cost}\nworth = {worth}");
        project.write(&format!("content/builder/cards/{id}.toml"), toml);
    }
    let result = project
        .run("balance builder --players learned:5000,learned:5000 --games 1200 --seed 1 --json")
        .json();
    finds_the_planted(&result, ["one_twin", "other_twin"]);
    assert_eq!(result["method"], "market");
    let first_bought = |id| number(&card(&result, id)["bought"]["first_turn"]);
    assert!(first_bought("broken") < first_bought("county"));
}

#[test]
#[ignore = "slow"]
fn equal_cards_seldom_make_a_headline() {
    let project = Project::case("equal-cards-called-unequal");
    let is_false = |seed: &u64| {
        let run = format!("balance n --players random,random,random,random --games 150 --seed {seed}");
        !project
            .run(&run)
            .exits(0)
            .out
            .starts_with("No card type is clearly too strong or too weak. No seat is clearly")
    };
    let false_headlines = (0..100).filter(is_false).count();
    println!("{false_headlines} of 100");
    assert!(false_headlines <= 5, "{false_headlines} of 100");
}

#[test]
fn it_says_unknown_where_impact_has_no_meaning_or_too_few_games() {
    let project = Project::frozen();
    let result = project.run("balance set-junior --games 5 --players random --json").json();
    assert_eq!(
        (&result["cards"][0]["verdict"], &result["cards"][0]["impact"]),
        (&"unknown".into(), &Json::Null)
    );
    project.write("level/scripts/card-g/level.rhai", "fn score(seat) { 0 }");
    project
        .run("balance card-g --pack level --players random,random --games 50")
        .exits(0)
        .says("impact is unknown");
    let one_type = project.run("balance crazy-eights --players random,random --games 20 --seed 1").exits(0);
    assert!(!one_type.out.contains("sweep"));
    let result = project.run("balance card-g --games 2 --seed 1 --json").json();
    assert!(result["cards"].as_array().unwrap().iter().all(|card| card["verdict"] == "unknown"));
}

/// The report of a run with this player in every seat, for any seed.
fn runs(rules: &Rc<Ruleset>, player: Player, focus: Focus, games: u64) -> impl Fn(u64) -> Vec<CardReport> {
    let study = Balance::new(rules, vec![player; rules.seats], focus);
    move |seed| {
        let (plan, mut findings) = (Plan { seed, games, shard: None, jobs: 1 }, study.start(rules));
        batch::run(&study, &[Subject::of(rules)], plan, &Progress::default(), |part| findings.absorb(part))
            .unwrap();
        findings.cards()
    }
}

/// North is alone, and wins 7 times in 10 with a Gem and else 3 times.
fn alone(rules: &str) -> Rc<Ruleset> {
    let rules = format!(
        r#"{rules} fn is_over() {{ game().turn == 1 }} fn winners() {{ if north().bonus == 1 {{ [north()] }} else {{ [] }} }}
        fn roll(seat) {{ seat.bonus = if random(1, 10) <= (if pile(hand(seat), "gem") != () {{ 7 }} else {{ 3 }}) {{ 1 }} else {{ 0 }}; }}"#
    );
    let alone = pack(&[("content/solo/game.toml", "extends = \"lab\"\nseats = [\"north\"]")]);
    load_over(lab(&rules, &[("gem", "", "")]), alone, "solo")
}

#[test]
#[ignore = "slow"]
fn intervals_cover_a_known_impact_95_times_in_100() {
    // Half the cards are Gems, so holding one is worth 0.7 - 0.5.
    let held = r#"fn setup() { put("gem", hand(north())); put("num", deck()); put("gem", deck()); put("num", deck()); }
        fn turn(seat) { roll(seat); }"#;
    // Buying one is worth 0.7 - 0.3.
    let bought = r#"fn setup() { put("num", board(north())); put("gem", table()); }
        fn turn(seat) { let pick = choose(seat, cards(table()) + ["No"], "Buy"); if pick != "No" { move(pick, hand(seat)); } roll(seat); }"#;
    for (rules, impact) in [(held, 0.2), (bought, 0.4)] {
        let rules = alone(rules);
        for focus in [Focus::All, Focus::One(rules.definition.type_named("gem").unwrap())] {
            let run = runs(&rules, Player::Random, focus, 300);
            let covers = |&seed: &u64| {
                let [low, high] =
                    run(seed).iter().find(|card| card.card_type == "gem").unwrap().worth.ci95.unwrap();
                (low..=high).contains(&impact)
            };
            let covered = (0..400).filter(covers).count();
            assert!((367..=393).contains(&covered), "{covered} of 400 for {impact}");
        }
    }
}

#[test]
fn a_player_that_cannot_be_asked_again_still_follows_its_orders() {
    let rules = r#"fn setup() { num(1, board(north())); put("gem", table()); put("num", table()); }
        fn turn(seat) { move(choose(seat, table(), "Buy"), hand(seat)); roll(seat); }"#;
    let rules = alone(rules);
    let cards = runs(&rules, Player::Easy, Focus::One(rules.definition.type_named("gem").unwrap()), 300)(1);
    assert!((0.3..0.5).contains(&cards[0].worth.impact.unwrap()), "{cards:?}");
}

#[test]
fn being_a_target_is_not_being_picked() {
    let rules = r#"fn setup() { for seat in seats() { put("num", hand(seat)); put("dud", hand(seat)); put("dud", board(seat)); } }
        fn turn(seat) {
            choose(seat, hand(seat), "Point at a card");
            choose(seat, cards(board(seat)) + seats(), "Aim");
            play(choose(seat, [pile(hand(seat), "num")], "Play"), board(seat));
        }
        fn is_over() { game().turn == 2 }"#;
    let cards = runs(&load(&lab(rules, &[("dud", "", "")]), "lab"), Player::Random, Focus::All, 50)(1);
    let dud = cards.iter().find(|card| card.card_type == "dud").unwrap();
    assert!(dud.worth.pick_rate == Some(0.0) && dud.played.is_none() && dud.drawn.is_some(), "{dud:?}");
}

#[test]
fn rules_that_count_on_their_deal_spoil_only_those_deals() {
    let project = Project::new();
    project.write(
        "content/g/game.toml",
        "seats = [\"a\", \"b\"]\nzones.hand = { per_seat = true, visible = \"owner\" }",
    );
    project.write("content/g/cards/pip.toml", "label = \"{n}\"\nparams.n = { min = 1, max = 12 }");
    project.write(
        "scripts/g/rules.rhai",
        "fn setup() { for seat in seats() { fill(hand(seat)); } } fn is_over() { game().turn == 1 } fn score(seat) { sum(hand(seat), \"n\") }
         fn turn(seat) { if lowest(hand(seat), \"n\").n != 1 { throw \"no ace\"; } }",
    );
    project
        .run("balance g --players random,random --games 100 --seed 1")
        .exits(0)
        .says("Left out of the impacts")
        .says("no ace");
}

#[test]
fn it_ends_with_a_sweep_that_runs_and_states_its_conditions() {
    let project = Project::frozen();
    project.write("more/content/card-g/cards/huge.toml", "label = \"Huge\"\nparams.size = 30");
    project.write("more/scripts/card-g/cards/huge.rhai", "fn on_play(card) { card.power = card.size; }");
    let run = "balance card-g --pack more --set hand_size=4 --without steal --players random,random --games 300 --seed 1";
    let ran = project
        .run(run)
        .exits(0)
        .says("hand_size=4")
        .says("without steal")
        .says("current folder, more")
        .says("proof of cause");
    let command = ran
        .out
        .trim_end()
        .lines()
        .last()
        .unwrap()
        .trim()
        .strip_prefix("cardwright ")
        .unwrap()
        .replace('\'', "");
    assert!(command.ends_with("--vary huge.size=28..32"), "{command}");
    project.run(&format!("{command} --games 20")).exits(0).says("hand_size=4").says("random against random");
}
