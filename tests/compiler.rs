//! Compiling changes nothing: records, prints, errors and the count of work are the interpreter's.

use std::rc::Rc;
use std::sync::Arc;

use cardwright_bots::{Player, play_on};
use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::content::bundle::Bundle;
use cardwright_core::observe::event::Event;
use cardwright_core::play::coverage::Coverage;
use cardwright_core::play::session::Session;
use cardwright_core::rules::{Ruleset, Settings};
use cardwright_core::state::State;
use cardwright_engine::Pack;
use cardwright_lab::{check, scenario};

use crate::generated;
use crate::support::{
    entries, every_game, frozen, lab, lines_of, load, load_with, pack, played, played_at_random, repository,
    shipped,
};

fn both_ways() -> [Settings; 2] {
    [false, true].map(|is_interpreted| Settings { is_interpreted, ..Settings::default() })
}

/// Everything that a game leaves behind, and whether it failed.
fn outcome(rules: &Rc<Ruleset>, player: Player, seed: u64) -> (Vec<String>, bool) {
    let mut session = played(rules, &vec![player; rules.seats], seed);
    let mut lines = vec![format!("work: {}", session.work())];
    lines.splice(..0, session.take_prints().into_iter().chain(lines_of(&session)));
    (lines, session.error().is_some())
}

/// How many of the games failed, or the first line that differs.
fn compare([compiled, interpreted]: &[Rc<Ruleset>; 2], player: Player, seeds: u64) -> Result<u64, String> {
    let mut failures = 0;
    for seed in 0..seeds {
        let [(one, has_failed), (other, _)] =
            [compiled, interpreted].map(|rules| outcome(rules, player.clone(), seed));
        if let Some(line) = (0..one.len().max(other.len())).find(|&line| one.get(line) != other.get(line)) {
            let [one, other] = [&one, &other].map(|lines| lines.get(line).map_or("nothing", String::as_str));
            return Err(format!("with seed {seed}\ncompiled: {one}\ninterpreted: {other}"));
        }
        failures += u64::from(has_failed);
    }
    Ok(failures)
}

/// Gives how many of the games ended in an error.
#[track_caller]
fn assert_alike(packs: &[Pack], game: &str, player: Player, seeds: u64) -> u64 {
    let rules = both_ways().map(|settings| load_with(packs, game, settings));
    compare(&rules, player, seeds).unwrap_or_else(|difference| panic!("{game} differs {difference}"))
}

#[test]
#[ignore = "slow"]
fn every_game_is_the_same() {
    for (_, pack, game) in every_game() {
        assert_eq!(assert_alike(&[pack], &game, Player::Random, 2), 0);
    }
}

#[test]
fn bots_make_the_same_moves() {
    assert_eq!(assert_alike(&[shipped()], "card-g", Player::Search(10), 2), 0);
    // So much work that it, and not the iterations, ends each search.
    let rules = "fn turn(seat) { for i in 0..30000 { seat.bonus; } seat.bonus += choose(seat, [1, 2, 3], \"?\") * random(0, 9); }
        fn is_over() { game().turn == 3 }";
    assert_eq!(assert_alike(&lab(rules, &[]), "lab", Player::Easy, 1), 0);
}

#[test]
fn every_scenario_is_the_same() {
    for (_, pack, game) in every_game() {
        let packs = [pack];
        let [compiled, interpreted] = both_ways().map(|settings| {
            let rules = load_with(&packs, &game, settings);
            let play = |found: scenario::Scenario| {
                let played = found.play(&rules, &Default::default(), None);
                (played.events.iter().map(Event::to_json).collect::<Vec<_>>(), played.diagnostics)
            };
            scenario::find(&packs, &game).into_iter().map(play).collect::<Vec<_>>()
        });
        assert!(compiled == interpreted, "{game}");
    }
}

/// The notes on what was left to the interpreter, after so many random games.
fn interpreted(rules: &Rc<Ruleset>, games: u64) -> Vec<Diagnostic> {
    let coverage = Arc::new(Coverage::new(rules));
    for seed in 0..games {
        let state = State::new(rules, seed);
        let mut session =
            Session::from_state(rules.clone(), seed, state, true, u32::MAX, Some(coverage.clone()));
        play_on(&mut session, &vec![Player::Random; rules.seats]);
    }
    check::interpreted(rules, &coverage)
}

#[test]
fn every_game_runs_compiled() {
    for (_, pack, game) in every_game() {
        let rules = load(&[pack], &game);
        assert_eq!(interpreted(&rules, 3), [], "{game}");
    }
}

#[test]
#[ignore = "slow"]
fn faulty_scripts_stop_at_the_same_place() {
    let mut loaded = 0;
    for path in entries(&repository().join("tests/faulty")) {
        let script = std::fs::read_to_string(&path).unwrap();
        let packs = [frozen(), pack(&[("scripts/card-g/cards/power_plus.rhai", &script)])];
        println!("{}", path.display());
        if Ruleset::load(Bundle::gather(&packs, "card-g").unwrap(), Settings::default()).is_ok() {
            assert_alike(&packs, "card-g", Player::Random, 1);
            loaded += 1;
        }
    }
    assert!(loaded > 20, "only {loaded} of them load");
}

#[test]
#[ignore = "slow"]
fn a_limit_falls_at_the_same_count() {
    let failures = |rules: String| assert_alike(&lab(&rules, &[]), "lab", Player::Random, 1);
    let call = |rounds| format!("fn setup() {{ let n = 0; for i in 0..{rounds} {{ n += i; }} say(n); }}");
    assert_eq!([666_000, 667_000].map(call).map(failures), [0, 1]);
    let turn = |calls| {
        format!(
            "fn setup() {{ for i in 0..{calls} {{ emit(\"x\", #{{}}); say(i); }} }} fn after_x(event) {{ for i in 0..900000 {{}} }}"
        )
    };
    assert_eq!([11, 12].map(turn).map(failures), [0, 1]);
    let depth = |levels| {
        format!(
            "fn setup() {{ say(down({levels})); }} fn down(n) {{ if n == 0 {{ 0 }} else {{ down(n - 1) }} }}"
        )
    };
    assert_eq!([60, 70, 120, 260].map(depth).map(failures), [0, 0, 0, 1]);
    let memory = |rows| {
        format!(
            "fn setup() {{ let row = []; row.pad(1000, 0); let all = []; for i in 0..{rows} {{ all.push(row); }} }}"
        )
    };
    assert_eq!([50, 2400, 5000].map(memory).map(failures), [0, 0, 1]);
}

#[test]
fn a_range_from_below_zero_is_compiled_in_a_loop_and_refused_in_an_event() {
    let looped =
        "fn setup() { let n = 1; for i in -n..=n { say(i); } for i in -1..2 { say(i); } say(n in -n..2); }";
    let rules = load(&lab(looped, &[]), "lab");
    assert!(played_at_random(&rules, 0).error().is_none());
    assert_eq!(interpreted(&rules, 1), []);
    for range in ["-1..2", "-n..2", "[-n..=2]"] {
        let rules = format!("fn setup() {{ let n = 1; let r = {range}; emit(\"x\", #{{ n: r }}); }}");
        assert_eq!(assert_alike(&lab(&rules, &[]), "lab", Player::Random, 1), 1, "{range}");
    }
}

#[test]
fn a_failed_change_is_blamed_on_the_call_that_made_it() {
    let rules = "fn setup() { let me = seats()[0]; me.others.all(|seat| seat == me); me.others.push(me); }";
    assert_eq!(assert_alike(&lab(rules, &[]), "lab", Player::Random, 1), 1);
}

/// `CARDWRIGHT_SCRIPTS=FIRST..END` writes other scripts, or more of them.
#[test]
#[ignore = "slow"]
fn generated_scripts_are_the_same() {
    let range = std::env::var("CARDWRIGHT_SCRIPTS").unwrap_or_else(|_| "0..3000".to_owned());
    let (first, end) = range
        .split_once("..")
        .map(|(first, end)| (first.parse().unwrap(), end.parse::<u64>().unwrap()))
        .unwrap();
    let (mut loaded, mut failed, mut wholly_compiled, mut differences) = (0, 0, 0, Vec::new());
    for seed in first..end {
        let (packs, text) = generated::game(seed);
        let bundle = Bundle::gather(&packs, "lab").unwrap();
        let rules = match both_ways().map(|settings| Ruleset::load(bundle.clone(), settings)) {
            [Ok(compiled), Ok(interpreted)] => [compiled, interpreted].map(Rc::new),
            [one, other] => {
                let [one, other] = [one, other].map(|loaded| loaded.err().map(|error| error.to_string()));
                assert_eq!(one, other);
                println!("script {seed} is refused: {}", one.unwrap());
                continue;
            }
        };
        match compare(&rules, Player::Random, 1) {
            Ok(failures) => failed += failures,
            Err(difference) => differences.push(format!("script {seed} differs {difference}\n{text}")),
        }
        loaded += 1;
        // `halved` is there to be interpreted.
        wholly_compiled +=
            u64::from(interpreted(&rules[0], 1).iter().all(|note| note.message().contains("halved")));
    }
    differences.sort_by_key(String::len);
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(12)].join("\n")
    );
    let [loaded, failed, wholly_compiled] =
        [loaded, failed, wholly_compiled].map(|count| 100 * count / (end - first));
    println!("{loaded}% load, {failed}% fail, {wholly_compiled}% are never interpreted");
    assert!(loaded > 85 && (10..50).contains(&failed) && wholly_compiled > 65, "the scripts test too little");
}
