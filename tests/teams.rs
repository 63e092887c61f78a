//! Teams, co-operative games, and games in which the lowest score wins.

use crate::support::Project;

const TEAMS: &str = "teams = [[\"north\", \"south\"], [\"east\", \"west\"]]\n";

fn pairs(top: &str) -> Project {
    let project = Project::case("team-win-is-a-draw");
    project.write("content/pairs/game.toml", top.to_owned() + &*project.read("content/pairs/game.toml"));
    project
}

#[test]
fn check_asks_for_teams_where_seats_always_win_together() {
    pairs("").run("check pairs").exits(0).says("north and south always share the win").says("teams = ");
    assert_eq!(pairs(TEAMS).run("check pairs").exits(0).err, "");
}

#[test]
fn a_teams_win_is_a_win_in_every_report() {
    let project = pairs(TEAMS);
    project
        .run("play pairs --players random,random,random,random --seed 1")
        .exits(0)
        .says("east and west win (");
    let report = project.run("simulate pairs --games 1000 --seed 1 --json").json();
    let wins = |seat: usize| report["seats"][seat]["wins"].as_u64().unwrap();
    assert_eq!((wins(0) + wins(1), wins(0), &report["draws"]), (1000, wins(2), &0.into()));
    let report =
        project.run("balance pairs --games 200 --seed 1 --players easy,easy,easy,easy --json").json();
    let crown = report["cards"].as_array().unwrap().iter().find(|row| row["type"] == "crown").unwrap();
    assert_eq!(crown["verdict"], "strong");
}

/// Each seat picks a number, and the rules below say what comes of that.
fn picking(top: &str, rules: &str) -> Project {
    let project = Project::new();
    project.write("content/g/game.toml", format!("seats = [\"a\", \"b\"]\nvalues.seat.n = 0\n{top}"));
    let common = "fn setup() {} fn turn(seat) { seat.n = choose(seat, 1..=4, \"Pick\"); } fn is_over() { game().turn == 2 }";
    project.write("scripts/g/rules.rhai", format!("{common} {rules}"));
    project
}

fn wins(project: &Project, players: &str) -> u64 {
    let report = project.run(&format!("simulate g --games 100 --seed 1 --players {players} --json")).json();
    report["seats"][0]["wins"].as_u64().unwrap()
}

#[test]
fn bots_co_operate() {
    let rules = "fn winners() { if seats().all(|seat| seat.n == 3) { seats() } else { [] } }";
    picking("", rules).run("check g").exits(0).says("a and b always share the win");
    assert_eq!(picking("", "fn score(seat) { 0 }").run("check g").err, "", "a tie is no team");
    let project = picking("teams = [[\"a\", \"b\"]]", rules);
    assert!(wins(&project, "random,random") < 20 && wins(&project, "search:200,search:200") > 95);
}

#[test]
fn the_lowest_score_can_win() {
    let project = picking("lowest_wins = true", "fn score(seat) { seat.n }");
    project.type_in("play g --players human,human --plain", "1\n3\n").exits(0).says("a wins (a 1, b 3)");
    assert!(wins(&project, "search:200,random") > 65);
}

#[test]
fn a_faulty_team_is_refused() {
    for (teams, message) in [("[[\"a\", \"c\"]]", "`c`"), ("[[\"a\"], [\"a\", \"b\"]]", "`a`")] {
        picking(&format!("teams = {teams}"), "fn score(seat) { 0 }")
            .run("check g")
            .exits(1)
            .says("game.toml:3")
            .says(message);
    }
}
