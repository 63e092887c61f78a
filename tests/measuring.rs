//! `simulate`, `balance`, `diff` and `merge`.

use std::process::Command;

use cardwright_engine::internal::balance::Balance;
use cardwright_engine::internal::batch::{self, Plan, Progress, Subject};
use cardwright_engine::internal::{Player, Settings};
use serde_json::Value as Json;

use crate::support::{Project, lab, load};

const RUNS: [&str; 3] = [
    "simulate card-g --games 301 --seed 7",
    "balance card-g --games 41 --seed 7 --players search:5,random",
    "diff card-g --games 61 --seed 7 --players random,random --change-set draft=snake",
];

fn card<'a>(result: &'a Json, id: &str) -> &'a Json {
    result["cards"].as_array().unwrap().iter().find(|card| card["type"] == id).unwrap()
}

#[test]
fn jobs_and_shards_give_exactly_the_single_run() {
    let project = Project::frozen();
    for run in RUNS {
        let whole = project.run(&format!("{run} --jobs 1 --json")).exits(0).out;
        assert_eq!(project.run(&format!("{run} --jobs 3 --json --no-cache")).out, whole);
        for index in 1..=3 {
            project.write(
                &format!("{index}.json"),
                project.run(&format!("{run} --shard {index}/3 --json")).exits(0).out,
            );
        }
        assert_eq!(project.run("merge 3.json 1.json 2.json --json").exits(0).out, whole);
        assert_eq!(project.run("merge 1.json 2.json 3.json").exits(0).out, project.run(run).out);
    }
}

#[test]
fn merge_refuses_shards_that_do_not_make_a_run() {
    let project = Project::frozen();
    let shard = |name: &str, flags: &str| {
        project.write(name, project.run(&format!("{} --json {flags}", RUNS[0])).exits(0).out)
    };
    shard("1.json", "--shard 1/2");
    shard("other.json", "--shard 2/2 --set hand_size=4");
    shard("whole.json", "");
    project.write("scripts/card-g/cards/power_plus.rhai", "");
    shard("2.json", "--shard 2/2");
    for (files, reason) in [
        ("1.json", "missing: 2/2"),
        ("1.json 1.json", "repeated"),
        ("1.json 2.json", "different content"),
        ("1.json other.json", "different options"),
        ("whole.json", "not a shard"),
    ] {
        project.run(&format!("merge {files}")).exits(2).says(reason);
    }
}

#[test]
fn balance_finds_planted_cards() {
    let project = Project::frozen();
    project.card("broken", "label = \"Broken\"", "fn on_play(card) { card.power = 40; }").card(
        "dud",
        "label = \"Dud\"",
        "",
    );
    let (toml, script) = (
        project.read("content/card-g/cards/power_plus.toml"),
        project.read("scripts/card-g/cards/power_plus.rhai"),
    );
    project.card("twin", &toml.replace("Power+", "Twin"), &script);
    let result = project
        .run("balance card-g --games 1000 --players easy,easy --seed 1 --json --html page.html")
        .json();
    assert_eq!(
        (&result["cards"][0]["type"], &result["cards"][0]["verdict"]),
        (&"broken".into(), &"strong".into())
    );
    assert_eq!(card(&result, "dud")["verdict"], "weak");
    assert!(card(&result, "dud")["pick_rate"].as_f64() < card(&result, "power_plus")["pick_rate"].as_f64());
    let [twin, original] = ["twin", "power_plus"].map(|id| card(&result, id));
    let number = |json: &Json| json.as_f64().unwrap();
    assert!(
        (number(&original["ci95"][0])..=number(&original["ci95"][1])).contains(&number(&twin["impact"])),
        "{twin}\n{original}"
    );
    let impact_of = |amounts: [usize; 4]| {
        amounts.map(|amount| number(&original["by_param"][amount - 1]["impact"])).iter().sum::<f64>()
    };
    assert!(impact_of([1, 2, 3, 4]) < impact_of([7, 8, 9, 10]));
    let page = project.read("page.html");
    assert!(page.matches("<svg").count() >= 4 && !page.contains("<script") && !page.contains("http://"));
}

#[test]
fn balance_says_unknown_where_impact_has_no_meaning_or_too_few_games() {
    let project = Project::frozen();
    let result = project.run("balance set-junior --games 5 --players random --json").json();
    assert_eq!(
        (&result["cards"][0]["verdict"], &result["cards"][0]["impact"]),
        (&"unknown".into(), &Json::Null)
    );
    let result = project.run("balance card-g --games 2 --seed 1 --json").json();
    assert!(result["cards"].as_array().unwrap().iter().all(|card| card["verdict"] == "unknown"));
}

/// Each seat holds one card. A Gem wins 7 times in 10 and any other card 3, and half the cards are Gems,
/// so a Gem's impact is exactly 0.7 - 0.5.
#[test]
fn intervals_cover_a_known_impact_95_times_in_100() {
    let rules = r#"
        fn setup() { for seat in seats() { put(random(["gem", "num"]), hand(seat)); put("gem", deck()); put("num", deck()); } }
        fn turn(seat) { seat.bonus = if random(1, 10) <= (if first(hand(seat)).type == "gem" { 7 } else { 3 }) { 1 } else { 0 }; }
        fn is_over() { game().turn == 1 }
        fn winners() { if north().bonus == 1 { [north()] } else { [] } }"#;
    let packs = lab(rules, &[("gem", "", "")]);
    let alone = crate::support::pack(&[("content/solo/game.toml", "extends = \"lab\"\nseats = [\"north\"]")]);
    let subject = Subject {
        bundle: load(&[packs.to_vec(), vec![alone]].concat(), "solo").bundle.clone(),
        settings: Settings::default(),
    };
    let covers = |&seed: &u64| {
        let plan = Plan { seed, games: 200, shard: None, jobs: 1 };
        let cards =
            batch::run(&Balance { players: vec![Player::Random] }, &[&subject], plan, &Progress::default())
                .unwrap()
                .cards();
        let [low, high] = cards.iter().find(|card| card.card_type == "gem").unwrap().worth.ci95.unwrap();
        (low..=high).contains(&0.2)
    };
    let covered = (0..400).filter(covers).count();
    println!("{covered} of 400");
    assert!((367..=393).contains(&covered), "{covered} of 400");
}

#[test]
fn diff_reports_nothing_for_a_change_that_does_nothing() {
    let project = Project::frozen();
    project.write(
        "same/scripts/card-g/cards/power_plus.rhai",
        "// Reworded.\nfn on_play(card) { let word = \"unused\"; card.power += card.amount; }",
    );
    let result = project.run("diff card-g --change-pack same --games 30 --players easy,easy --json").json();
    assert_eq!(
        (&result["changed_games"], &result["first_difference"], &result["seats"][0]["change"]),
        (&0.into(), &Json::Null, &0.0.into())
    );
    Project::new().run("diff card-g --games 3").exits(0).says("No game changed");
}

#[test]
fn diff_finds_a_change_and_gives_commands_that_replay_both_sides() {
    let project = Project::frozen();
    let git = |args: &str| {
        assert!(
            Command::new("git")
                .args(args.split(' '))
                .current_dir(project.path(""))
                .output()
                .unwrap()
                .status
                .success()
        )
    };
    [
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -m start",
    ]
    .into_iter()
    .for_each(git);
    project.write(
        "scripts/card-g/rules.rhai",
        project.read("scripts/card-g/rules.rhai").replace("seat.bonus", "seat.bonus + 5 * seat.index"),
    );
    let result =
        project.run("diff card-g --since HEAD --games 300 --seed 1 --players random,random --json").json();
    assert_eq!(
        (&result["changed_games"], &result["changed_files"][0]["path"]),
        (&300.into(), &"scripts/card-g/rules.rhai".into())
    );
    assert!(result["seats"][1]["ci95"][0].as_f64().unwrap() > 0.05);
    for side in ["before", "after"] {
        let command = result["first_difference"][format!("replay_{side}")].as_str().unwrap();
        let turn: Vec<&str> = result["first_difference"][side]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line.as_str().unwrap())
            .collect();
        project.run(command.strip_prefix("cardwright ").unwrap()).exits(0).says(&turn.join("\n"));
    }
    project.run("diff card-g --since nonesuch").exits(2);
}

#[test]
fn diff_says_that_a_new_type_changes_every_deck() {
    let project = Project::new();
    project.card("fresh", "label = \"Fresh\"", "");
    project
        .run("diff card-g --games 20 --players random,random")
        .exits(0)
        .says("A new card type (fresh) changes every deck");
}

#[test]
#[cfg(unix)]
fn ctrl_c_reports_the_games_finished_so_far() {
    let project = Project::frozen();
    let child = project.command("simulate card-g --games 1000000000000 --json").spawn().unwrap();
    // Long enough for any machine to have started the run.
    std::thread::sleep(std::time::Duration::from_secs(3));
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let result: Json = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert!(result["interrupted"] == true && result["games"].as_u64().unwrap() > 0);
}

#[test]
fn shards_from_packs_in_another_order_are_not_merged() {
    let project = Project::frozen();
    project.write("one/scripts/card-g/one.rhai", "fn score(seat) { seat.index }");
    project.write("two/scripts/card-g/two.rhai", "fn score(seat) { -seat.index }");
    for (file, shard, packs) in
        [("a", 1, "one --pack two"), ("b", 2, "one --pack two"), ("c", 2, "two --pack one")]
    {
        let args = format!("simulate card-g --games 20 --seed 1 --json --shard {shard}/2 --pack {packs}");
        project.write(file, project.run(&args).exits(0).out);
    }
    project.run("merge a b").exits(0);
    project.run("merge a c").exits(2).says("packs in another order");
}
