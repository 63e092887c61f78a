//! `cargo bench`: Cardwright beside Card-G written for OpenSpiel and in plain Rust, in one run.
//!
//! It needs Python 3, and installs `open_spiel` into a virtual environment under target/.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 7;

fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

fn baseline(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bench").join(file)
}

fn cardwright(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cardwright"));
    command
        .args(args.split(' '))
        .args(["--no-local", "--seed", "1"])
        .env("CARDWRIGHT_DATA", scratch().join("games"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}

/// Games a second by the wall clock, start-up and warm-up included.
fn speed(game: &str, games: u32, flags: &str) -> f64 {
    let started = Instant::now();
    output(&mut cardwright(&format!("simulate {game} --games {games} {flags}")))
        .expect("the simulation runs");
    f64::from(games) / started.elapsed().as_secs_f64()
}

fn reported_speed(command: &mut Command) -> Option<f64> {
    output(command)?.strip_prefix("games_per_s=")?.split(' ').next()?.parse().ok()
}

fn python_with_open_spiel() -> Option<PathBuf> {
    let environment = scratch().join("venv");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        ["python3", "python"]
            .iter()
            .find_map(|name| output(Command::new(name).args(["-m", "venv"]).arg(&environment)))?;
    }
    output(Command::new(&python).args(["-m", "pip", "install", "--quiet", "open_spiel"])).map(|_| python)
}

fn native_baseline() -> Option<PathBuf> {
    let binary = scratch().join(format!("native{}", std::env::consts::EXE_SUFFIX));
    output(Command::new("rustc").arg("-O").arg(baseline("native_cardg.rs")).arg("-o").arg(&binary))
        .map(|_| binary)
}

/// In megabytes, where the system has /proc.
fn peak_memory(games: u32) -> Option<f64> {
    let mut child = cardwright(&format!("simulate card-g --games {games}")).spawn().ok()?;
    let mut peak = None;
    while child.try_wait().ok()?.is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok());
        peak = kilobytes.map(|kilobytes| kilobytes / 1024.0).or(peak);
        std::thread::sleep(Duration::from_millis(50));
    }
    peak
}

fn milliseconds_to_first_prompt(game: &str) -> Option<f64> {
    let started = Instant::now();
    let mut child = cardwright(&format!("play {game}")).spawn().ok()?;
    let mut lines = BufReader::new(child.stdout.take()?).lines().map_while(Result::ok);
    let elapsed = lines.find(|line| line.ends_with(']')).map(|_| started.elapsed().as_secs_f64() * 1000.0);
    child.wait().ok().and(elapsed)
}

fn main() {
    let (python, native) = (python_with_open_spiel(), native_baseline());
    // The measures take turns, so that a busy moment on the machine touches all of them.
    let round = |_| {
        let (one_job, two_jobs) =
            (speed("card-g", 500_000, "--jobs 1"), speed("card-g", 1_000_000, "--jobs 2"));
        let open_spiel = python.as_ref().and_then(|python| {
            reported_speed(Command::new(python).arg(baseline("openspiel_cardg.py")).arg("5000"))
        });
        let set = speed("set", 100_000, "--jobs 1");
        [
            ("Card-G games/s, one job", Some(one_job)),
            ("  with the cache off", Some(speed("card-g", 2_000, "--jobs 1 --no-cache"))),
            ("  in OpenSpiel, as a Python game", open_spiel),
            (
                "  in hard-coded Rust",
                native.as_ref().and_then(|native| reported_speed(Command::new(native).arg("1000000"))),
            ),
            ("Card-G against OpenSpiel, times", open_spiel.map(|peer| one_job / peer)),
            ("Set games/s, one job", Some(set)),
            ("cost of a Set game, in Card-G games", Some(one_job / set)),
            ("two jobs against one, times", Some(two_jobs / one_job)),
            ("start-up to the first prompt, Card-G, ms", milliseconds_to_first_prompt("card-g")),
            ("start-up to the first prompt, Set, ms", milliseconds_to_first_prompt("set")),
        ]
    };
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    println!("{:42} {:>10}  lowest to highest of {ROUNDS} rounds", "", "median");
    for (measure, (name, _)) in rounds[0].iter().enumerate() {
        report(name, rounds.iter().filter_map(|round| round[measure].1).collect());
    }
    report("peak memory, one million games, MB", Vec::from_iter(peak_memory(1_000_000)));
    report("peak memory, ten million games, MB", Vec::from_iter(peak_memory(10_000_000)));
}

fn report(name: &str, mut values: Vec<f64>) {
    values.sort_by(f64::total_cmp);
    let show = |value: f64| if value < 100.0 { format!("{value:.2}") } else { format!("{value:.0}") };
    match values[..] {
        [] => println!("{name:42} {:>10}", "not run"),
        [only] => println!("{name:42} {:>10}", show(only)),
        [lowest, .., highest] => println!(
            "{name:42} {:>10}  {} to {}",
            show(values[values.len() / 2]),
            show(lowest),
            show(highest)
        ),
    }
}
