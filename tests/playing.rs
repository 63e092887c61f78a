//! `play`, `resume` and `replay`, as a person meets them.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value as Json;

use crate::support::Project;

const DUEL: &str = "play card-g --seed 5 --players human,easy --record game.jsonl --log game.log";

fn ones() -> String {
    "1\n".repeat(40)
}

fn events(project: &Project) -> Vec<Json> {
    project.read("game.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn files(project: &Project) -> [String; 2] {
    ["game.jsonl", "game.log"].map(|path| project.read(path))
}

fn undisturbed() -> [String; 2] {
    let project = Project::frozen();
    project.type_in(DUEL, ones()).exits(0).says("Game over");
    files(&project)
}

#[test]
fn the_screen_hides_what_the_log_holds() {
    let project = Project::frozen();
    let screen =
        project.type_in(DUEL, ones()).exits(0).says("game.log").says("rival's hand: 5 hidden cards").out;
    assert!(!screen.contains("rival picks") && !screen.contains('\u{1b}'));
    assert!(project.read("game.log").contains("rival picks") && !project.read("game.log").contains("hidden"));
}

#[test]
fn the_record_has_the_promised_fields() {
    let project = Project::frozen();
    project.type_in(DUEL, ones()).exits(0);
    let events = events(&project);
    let promised = [
        ("start", "format game seed options seats players files"),
        ("choice", "seat prompt picked"),
        ("play", "seat card"),
        ("state", "turn seat scores zones"),
        ("end", "scores winners"),
    ];
    for (kind, fields) in promised {
        let event = events.iter().find(|event| event["event"] == kind).unwrap();
        assert!(fields.split(' ').all(|field| !event[field].is_null()), "{event}");
    }
    let card = &events.iter().find(|event| event["event"] == "state").unwrap()["zones"]["player.hand"][0];
    assert_eq!(
        card.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["id", "type", "label", "params", "values"]
    );
}

#[test]
fn mistakes_help_hints_and_undo_change_nothing() {
    let project = Project::frozen();
    let detours = "0\n99\n\n1 2\nPowr+ 1\nundo\nhelp\nhint\n2\n3\nundo\nundo\n1\n1\n1\n1\n1\n2\nUNDO\n";
    let ran = project.type_in(DUEL, format!("{detours}{}", ones())).exits(0);
    ran.says("there is no option `99`")
        .says("that is 2 options")
        .says("nothing to undo")
        .says("You see a fresh deck")
        .says("hint: try");
    // Only their headings say that an undo went past new cards.
    let bodies = |[record, log]: [String; 2]| {
        [record.split_once('\n').unwrap().1.to_owned(), log.split_once("\n\n").unwrap().1.to_owned()]
    };
    assert_eq!(bodies(files(&project)), bodies(undisturbed()));
}

#[test]
fn a_label_in_any_case_or_a_letter_is_an_answer() {
    let project = Project::frozen();
    project.write("content/ask/game.toml", "seats = [\"me\"]");
    let asks = "let me = seats()[0]; note(`got ${choose(me, [3, 1, 2], \"?\")} ${choose(me, [3, 1, 2], \"?\")} ${choose_many(me, [\"Red Hat\", \"Cap\", \"Cap\"], 3, \"?\")}`);";
    project.write(
        "scripts/ask/rules.rhai",
        format!("fn setup() {{ {asks} }} fn turn(seat) {{}} fn is_over() {{ true }} fn score(seat) {{ 0 }}"),
    );
    project
        .type_in("play ask", "1\nC\r\ncap, RED hat,cap\n")
        .exits(0)
        .says("a. 3")
        .says("got 1 2 [\"Cap\", \"Red Hat\", \"Cap\"]");
}

#[test]
#[ignore = "slow"]
fn set_says_why_not_and_hints_one_card_at_a_time() {
    let project = Project::frozen();
    let screen = project
        .type_in("play set --seed 1 --record game.jsonl", "1,2,3\nhint\nhint\nhint\nquit\n")
        .exits(0)
        .says("not a set: two ")
        .out;
    let hints: Vec<&str> = screen.lines().filter(|line| line.starts_with("hint")).collect();
    assert_eq!(hints.iter().map(|hint| hint.matches('(').count()).collect::<Vec<_>>(), [1, 2, 3]);
    let set: Vec<&str> = hints[2].split(" (").filter_map(|part| part.rsplit(' ').next()).take(3).collect();
    project.type_in("resume", set.join(" ") + "\n").exits(3).says("scores: player 1 (+1)");
    assert_eq!(events(&project).iter().filter(|event| event["event"] == "refused").count(), 1);
    project.run("replay game.jsonl").exits(0);
}

#[test]
fn resume_goes_on_after_a_quit_the_end_of_input_a_cut_line_and_changed_content() {
    let project = Project::frozen();
    project.type_in(DUEL, "1\n1\nquit\n").exits(0).says("cardwright resume");
    project.type_in("resume", "1\n1\n1\n").exits(3);
    let record = project.read("game.jsonl");
    project
        .write("game.jsonl", &record[..record.len() - 20])
        .write("scripts/card-g/rules.rhai", "not even Rhai");
    project.type_in("resume game.jsonl", ones()).exits(0).says("cut short");
    assert_eq!(files(&project), undisturbed());
    project.run("resume").exits(2).says("no unfinished game");
}

#[test]
fn a_kill_loses_no_answered_move() {
    let project = Project::frozen();
    let mut child = project.command(DUEL).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"1\n1\n1\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.by_ref().filter(|line| line.as_ref().unwrap().starts_with("Pick a card")).nth(3).unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(events(&project).iter().filter(|event| event["event"] == "choice").count(), 3);
    project.type_in("resume", ones()).exits(0);
    assert_eq!(files(&project), undisturbed());
}

#[test]
fn after_a_script_error_the_mended_game_goes_on() {
    let project = Project::frozen();
    let rules = project.read("scripts/card-g/rules.rhai");
    project.write(
        "scripts/card-g/rules.rhai",
        rules.replace("play(card, board(seat));", "play(card, board(seat)); 1 / (game().turn - 4);"),
    );
    let duel = DUEL.replace("easy", "random");
    project.type_in(&duel, ones()).exits(1).says("divides by zero").says("cardwright resume");
    let answers = |project: &Project| {
        events(project).into_iter().filter(|event| event["event"] == "choice").collect::<Vec<_>>()
    };
    let before = answers(&project);
    project.run("resume").exits(1).says("divides by zero");
    project.write("scripts/card-g/rules.rhai", rules);
    project.type_in("resume", ones()).exits(0).says("today's content");
    assert!(answers(&project).starts_with(&before));
    project.run("replay game.jsonl").exits(0);
}

#[test]
fn replay_names_what_changed_and_still_shows_the_stored_log() {
    let project = Project::frozen();
    project.type_in(DUEL, ones()).exits(0);
    let log = project.read("game.log");
    assert_eq!(project.run("replay game.jsonl").exits(0).out, log);
    project.write("scripts/card-g/cards/power_plus.rhai", "fn on_play(card) { card.power = 99; }");
    project.run("replay game.jsonl").exits(0);
    let ran = project
        .run("replay game.jsonl --current")
        .exits(1)
        .says("changed scripts/card-g/cards/power_plus.rhai")
        .says("\"to\":99");
    assert!(ran.out.starts_with(&log));
    project.write("game.jsonl", project.read("game.jsonl").replace("\"turn\":3,", "\"turn\":33,"));
    project.run("replay game.jsonl").exits(1).says("game.jsonl:").says("Turn 33");
    project.run("replay game.log").exits(1).says("not the start of a record");
}

#[test]
fn what_cannot_work_is_refused_before_play_starts() {
    let project = Project::frozen();
    for (flags, reason) in [
        ("--log missing/game.log", "cannot write missing/game.log"),
        ("--set hand_size=11", "need 22 cards"),
        ("--set deck_size=lots", "it takes an integer"),
        ("--players human", "takes 2 players"),
        ("--record same --log same", "two files"),
    ] {
        assert_eq!(project.run(&format!("play card-g {flags}")).exits(2).says(reason).out, "");
    }
}

#[test]
fn a_record_opens_as_windows_saves_it() {
    let project = Project::frozen();
    project.type_in(DUEL, "1\n1\n").exits(3);
    let windows = format!("\u{feff}{}", project.read("game.jsonl").replace('\n', "\r\n"));
    for bytes in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        project.write("game.jsonl", bytes).run("replay game.jsonl").exits(0);
        project.type_in("resume game.jsonl", ones()).exits(0);
        assert_eq!(files(&project), undisturbed());
    }
}
