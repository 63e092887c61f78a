//! Players of one's own: scripts in a game's `players` folder, and outside programs.

use cardwright_engine::Rules;

use crate::support::{Project, Ran, entries, feed, repository, shipped, shipped_games};

const HIGHEST: &str = "fn answer(seat, prompt, options) { if type_of(options[0]) == \"card\" { highest(options, \"amount\") } }";

fn with_script(script: &str) -> Project {
    let project = Project::frozen();
    project.write("scripts/card-g/players/mine.rhai", script);
    project
}

/// Runs a command with `--bot mine=...` for a Python program.
fn run_with(project: &Project, program: &str, args: &str, input: &str) -> Ran {
    project.write("my bot.py", program);
    feed(project.command(args).args(["--bot", "mine=python3 'my bot.py'"]).spawn().unwrap(), input.into())
}

fn example() -> String {
    std::fs::read_to_string(repository().join("docs/greedy_bot.py")).unwrap()
}

#[test]
fn a_script_plays_wherever_a_player_does_and_is_named() {
    let project = with_script(HIGHEST);
    let result = project.run("simulate card-g --players mine,random --games 100 --seed 1 --json").json();
    assert!(result["seats"][0]["win_rate"].as_f64().unwrap() > 0.8, "{result}");
    project.run("simulate card-g --players random,mine --games 5").exits(0).says("random against mine");
    project.run("play card-g --players mine,mine").exits(0).says("Game over");
    project.run("balance card-g --players mine,mine --games 20").exits(0).says("mine against mine");
    project
        .run("diff card-g --set hand_size=4 --players mine,mine --games 20")
        .exits(0)
        .says("mine against mine");
    project.write("content/card-g/tests/own.toml", "players = [\"mine\", \"mine\"]");
    project.run("test card-g --update").exits(0);
    assert!(project.read("content/card-g/tests/own.snap").contains("Game over"));
    project.run("games").exits(0).says("Its own players: mine");
    project.run("new game copy --from card-g").exits(0);
    assert_eq!(project.read("scripts/copy/players/mine.rhai"), HIGHEST);
    project.run("simulate card-g --players mien,random").exits(2).says("did you mean `mine`");
}

#[test]
fn a_faulty_script_is_named_with_its_line_and_the_game_is_saved() {
    for (body, complaint) in [
        ("7", "gave 7, which is not among the options"),
        ("[options[0], options[1]]", "must pick 1 option, not 2"),
        ("options[0].amout", "amout"),
        ("move(options[0], hand(seat));", "`move`"),
        ("loop {}", "runs for too long"),
        ("throw \"no idea\";", "no idea"),
    ] {
        let project = with_script(&format!("\nfn answer(seat, prompt, options) {{ {body} }}"));
        project
            .run("simulate card-g --players mine,random --games 2")
            .exits(1)
            .says("mine.rhai:2")
            .says(complaint);
        project.run("check card-g").exits(1).says("mine.rhai:2");
        project.run("simulate card-g --games 2").exits(0);
    }
    let project = with_script("fn answer(seat, prompt, options) { 7 }");
    project
        .type_in("play card-g --players human,mine --seed 1", "1\n".repeat(5))
        .exits(1)
        .says("the game is saved");
    project.write("scripts/card-g/players/mine.rhai", HIGHEST);
    project.type_in("resume --current", "1\n".repeat(20)).exits(0).says("Game over");
}

#[test]
fn each_larger_game_has_a_rule_that_beats_random_play() {
    let (project, mut ruled) = (Project::new(), Vec::new());
    for game in shipped_games() {
        let rules = Rules::load(&[shipped()], &game, &Default::default()).unwrap();
        let Some(name) = rules.info().scripted_players.first() else { continue };
        let players = vec![format!("{name},random"); rules.seats().len() / 2].join(",");
        let result =
            project.run(&format!("simulate {game} --players {players} --games 100 --seed 1 --json")).json();
        let wins = |seat: usize| result["seats"][seat]["wins"].as_u64().unwrap();
        assert!(wins(0) > 2 * wins(1), "{game}: {} to {}", wins(0), wins(1));
        ruled.push(game);
    }
    assert_eq!(ruled, ["cinderveil", "hearts", "hedgerow", "lanternport", "spades", "wildmarch"]);
}

#[test]
fn the_example_program_plays_any_game() {
    let project = Project::new();
    for (game, players) in [
        ("card-g", "mine,random"),
        ("set", "mine"),
        ("hearts", "mine,random,mine,duck"),
        ("wildmarch", "rush,mine"),
    ] {
        run_with(&project, &example(), &format!("simulate {game} --players {players} --games 2"), "")
            .exits(0)
            .says("mine");
    }
    run_with(&project, &example(), "play card-g --players human,mine", &"1\n".repeat(30))
        .exits(0)
        .says("Game over");
}

#[test]
fn a_program_is_sent_its_view_and_each_line_of_its_log_once() {
    let program =
        "import sys\nfor line in sys.stdin:\n    open('sent', 'a').write(line)\n    print(0, flush=True)";
    let project = Project::frozen();
    run_with(&project, program, "simulate crazy-eights --players mine,random --games 1 --seed 1", "")
        .exits(0);
    let requests: Vec<serde_json::Value> =
        project.read("sent").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let lines = requests.iter().flat_map(|request| request["log"].as_array().unwrap());
    assert_eq!(lines.filter(|line| line.as_str().unwrap().starts_with("Turn 1:")).count(), 1);
    let (view, question) = (&requests[0]["view"], &requests[0]["question"]);
    let hands = view["zones"].as_array().unwrap().iter().filter(|zone| zone["name"] == "hand");
    assert_eq!(Vec::from_iter(hands.map(|hand| hand["cards"][0].is_null())), [false, true]);
    assert!(question["prompt"].is_string() && question["options"].is_array() && question["min"] == 1);
}

#[test]
#[ignore = "slow"]
fn a_program_that_crashes_hangs_or_talks_nonsense_is_named_and_the_game_is_saved() {
    for (program, complaint) in [
        ("raise SystemExit(4)", "ended without answering (exit status: 4)"),
        ("import time; time.sleep(600)", "gave no answer in 1 s"),
        ("input(); print('hello \\x1b[31m')", "answered `hello"),
        ("input(); print(999)", "there is no option 999"),
        ("input(); print([0, 1])", "pick 1 option, not 2"),
        ("while True: print('7' * 9999, end='')", "which is no position"),
    ] {
        let project = Project::frozen();
        // The time includes Python's start.
        let seconds = if program.contains("sleep") { 1 } else { 60 };
        let play = format!("play card-g --players human,mine --bot-timeout {seconds}");
        let ran = run_with(&project, program, &play, &"1\n".repeat(5));
        let ran = ran.exits(1).says("bot `mine`").says(complaint).says("The game is saved");
        assert!(!ran.err.contains('\x1b'));
        // Neither a record nor anything else starts it again.
        project.run("resume").exits(2).says("--bot NAME=COMMAND");
        run_with(&project, &example(), "resume", &"1\n".repeat(30)).exits(0).says("Game over");
        assert_eq!(
            entries(&project.path(".data"))
                .iter()
                .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"))
                .count(),
            1
        );
    }
    let project = Project::frozen();
    run_with(&project, "input(); print('no')", "simulate card-g --players mine,random", "")
        .exits(1)
        .says("answered `no`");
    project
        .run("simulate card-g --players gone,random --bot gone=no-such-program")
        .exits(1)
        .says("could not be started");
    project.run("simulate card-g --bot easy=cat").exits(2).says("built in");
}
