//! `matchups`, `sweep`, and cards that are set for one run.

use serde_json::Value as Json;

use crate::support::Project;

/// Each seat draws one card, and adds its `size` to a roll.
fn sizes() -> Project {
    let project = Project::new();
    let zones = "zones.deck = { per_seat = true, visible = \"none\" }\nzones.hand = { per_seat = true, visible = \"owner\" }";
    let top = "seats = [\"a\", \"b\"]\ndecks = [\"high\", \"low\"]\noptions.edge = { default = 0 }\nvalues.seat.roll = 0";
    project.write("content/g/game.toml", format!("{top}\n{zones}"));
    project.write("content/g/cards/all.csv", "Name,Size\nSmall,1\nMiddle,4\nLarge,7\n");
    for (name, list) in
        [("high", "2 Large\n1 Middle"), ("low", "2 Small\n1 Middle"), ("even", "1 Small\n1 Middle\n1 Large")]
    {
        project.write(&format!("content/g/decks/{name}.txt"), list);
    }
    project.write(
        "scripts/g/rules.rhai",
        r#"fn setup() { for seat in seats() { fill_deck(deck(seat)); shuffle(deck(seat)); deal(deck(seat), hand(seat), 1); } }
        fn turn(seat) { seat.roll = random(0, 20); note(deck_of(seat)); }
        fn is_over() { game().turn == 2 }
        fn score(seat) { seat.roll + sum(hand(seat), "size") + seat.index * option("edge") }"#,
    );
    project
}

fn column(rows: &Json, key: &str) -> Vec<Json> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn matchups_ranks_the_decks_as_single_runs_do() {
    let project = sizes();
    let result = project
        .run("matchups g --players random,random --games 12000 --seed 1 --set edge=3 --json --html page.html")
        .json();
    assert_eq!(column(&result["decks"], "name"), ["high", "even", "low"]);
    assert_eq!(result["pairs"].as_array().unwrap().len(), 6);
    let pair = &result["pairs"][1];
    assert_eq!([&pair["deck"], &pair["against"]], ["high", "low"]);
    for (seat, decks) in ["high,low", "low,high"].into_iter().enumerate() {
        let single = project.run(&format!("simulate g --decks {decks} --set edge=3 --seed 2 --json")).json();
        let gap =
            single["seats"][seat]["win_rate"].as_f64().unwrap() - pair["by_seat"][seat].as_f64().unwrap();
        assert!(gap.abs() < 0.035, "{gap}");
    }
    assert_eq!(project.read("page.html").matches("background: rgb(").count(), 6);
    project
        .run("matchups g --decks low,high --games 400 --seed 1")
        .exits(0)
        .says("Ahead: high")
        .says("Behind: low")
        .says("decks high and low");
    project.run("matchups g --decks high,hihg").exits(2).says("did you mean `high`");
    project.run("matchups card-g").exits(2).says("two or more lists");
    project.run("matchups set").exits(2).says("only one side");
}

#[test]
fn a_sweep_finds_the_fair_value_of_a_card_or_an_option() {
    let project = sizes();
    let sweep = |vary: &str| {
        project
            .run(&format!(
                "sweep g --decks even --players random,random --games 3000 --seed 1 --json --vary {vary}"
            ))
            .json()
    };
    let card = sweep("middle.size=0,2,4,6..7");
    assert_eq!(
        (column(&card["rows"], "value"), &card["fairest"]),
        (Vec::from([0, 2, 4, 6, 7].map(Json::from)), &4.into())
    );
    assert!(column(&card["rows"], "impact").iter().map(|impact| impact.as_f64().unwrap()).is_sorted());
    let option = sweep("edge=-2..2");
    assert_eq!([&option["fairest"], &option["rows"][0]["impact"]], [&0.into(), &Json::Null]);
    for (vary, complaint) in [
        ("edge=3..1", "runs backwards"),
        ("edge=0..999999999999", "at most 32 values"),
        ("edge", "NAME=3..7"),
        ("egde=1,2", "did you mean `edge`"),
        ("midle.size=1,2", "did you mean `middle`"),
        ("middle.sise=1,2", "did you mean `size`"),
        ("middle.size=a,b", "it takes an integer"),
    ] {
        project.run(&format!("sweep g --vary {vary}")).exits(2).says(complaint);
    }
}

#[test]
fn each_version_has_players_that_learnt_it() {
    // The winning pick is the one that the option names, which no bot can see.
    let project = Project::new();
    project.write(
        "content/g/game.toml",
        "seats = [\"a\", \"b\"]\noptions.best = { default = 1 }\nvalues.seat.n = 0",
    );
    project.write(
        "scripts/g/rules.rhai",
        r#"fn setup() {} fn is_over() { game().turn == 1 } fn turn(seat) { seat.n = choose(seat, 1..=3, "Pick"); }
        fn score(seat) { if seat.index == 1 { 1 } else if seat.n == option("best") { 2 } else { 0 } }"#,
    );
    let sweep = project.run("sweep g --vary best=1..3 --games 50 --seed 1 --json").json();
    assert!(column(&sweep["rows"], "seats").iter().all(|seats| seats[0]["wins"] == 50), "{sweep}");
    let diff = project.run("diff g --change-set best=3 --games 50 --seed 1 --json").json();
    assert_eq!([&diff["seats"][0]["before"], &diff["seats"][0]["after"]], [1.0, 1.0]);
}

#[test]
fn a_card_is_set_for_one_run_and_its_record_keeps_that() {
    let project = sizes();
    let play = "play g --decks high --players random,random --seed 1";
    let scores =
        |more: &str| project.run(&format!("{play} {more}")).exits(0).out.lines().last().unwrap().to_owned();
    let set = scores("--set large.size=100 --set middle.size=100 --record set.jsonl");
    let score_of_a =
        |line: &str| -> i64 { line.split_once("(a ").unwrap().1.split(',').next().unwrap().parse().unwrap() };
    assert!(score_of_a(&set) >= 100 && score_of_a(&scores("")) < 100, "{set}");
    project.run("replay set.jsonl").exits(0).says("large.size=100").says(&set);
    project
        .run("diff g --change-set large.size=9 --players random,random --games 50")
        .exits(0)
        .says("large.size → 9");
    // A param with a range keeps its deal, and a value may be set as well.
    let project = Project::frozen();
    let log = project
        .run("play card-g --players random,random --seed 1 --set power_plus.amount=77 --set steal.power=3")
        .exits(0)
        .out;
    assert!(
        log.contains("Power+ 77") && log.matches("Power+ ").count() == log.matches("Power+ 77").count(),
        "{log}"
    );
    project.run("play card-g --set steal.mode=chosne").exits(2).says("did you mean `chosen`");
}

#[test]
fn leaving_out_a_type_that_no_deck_holds_is_said_to_do_nothing() {
    let project = Project::game("duel");
    for command in ["simulate duel --games 2", "play duel --players random,random", "check duel --games 2"] {
        project
            .run(&format!("{command} --without snow_ape"))
            .exits(0)
            .says("`--without snow_ape` did nothing");
    }
    for run in ["card-g --without steal", "wildmarch --without ash_hound"] {
        assert!(!project.run(&format!("simulate {run} --games 2")).exits(0).err.contains("did nothing"));
    }
    project.run("simulate wildmarch --games 2 --without tadpole").exits(0).says("did nothing");
}

#[test]
fn a_cost_that_nobody_can_pay_is_not_the_fairest() {
    let project = Project::new();
    let zones = "zones.hand = { per_seat = true, visible = \"owner\" }\nzones.deck = { visible = \"none\" }\nzones.done = {}";
    project.write("content/g/game.toml", format!("seats = [\"a\", \"b\"]\nvalues.seat.stars = 0\n{zones}"));
    project.write("content/g/cards/cards.csv", "Name,Qty,Cost,Taste\nScone,6,1,1\nCake,2,3,50\n");
    project.write(
        "scripts/g/rules.rhai",
        "fn setup() { fill(deck()); shuffle(deck()); for seat in seats() { deal(deck(), hand(seat), 2); } }
        fn turn(seat) {
            seat.stars = random(1, 20);
            for card in hand(seat) { if card.cost <= 3 { seat.stars += card.taste; play(card, done()); } }
        }
        fn is_over() { game().turn == 2 } fn score(seat) { seat.stars }",
    );
    let sweep = "sweep g --players random,random --games 500 --seed 1 --vary cake.cost=3..5";
    assert_eq!(project.run(&format!("{sweep} --json")).json()["fairest"], 3);
    assert_eq!(project.run(sweep).says("None is fair").out.matches("out of reach").count(), 2);
}
