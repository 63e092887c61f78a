//! `cargo bench`: Cardwright beside Card-G written for OpenSpiel and in plain Rust, in one run.
//!
//! It needs Python 3, and installs `open_spiel` into a virtual environment under target/.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 3;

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
        [
            Some(speed("card-g", 1_000_000, "--jobs 1")),
            Some(speed("card-g", 2_000_000, "--jobs 2")),
            Some(speed("card-g", 5_000, "--jobs 1 --no-cache")),
            Some(speed("set", 200_000, "--jobs 1")),
            python.as_ref().and_then(|python| {
                reported_speed(Command::new(python).arg(baseline("openspiel_cardg.py")).arg("10000"))
            }),
            native.as_ref().and_then(|native| reported_speed(Command::new(native).arg("2000000"))),
            milliseconds_to_first_prompt("card-g"),
            milliseconds_to_first_prompt("set"),
        ]
    };
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    let [one_job, two_jobs, uncached, set, open_spiel, native, card_g_start, set_start] =
        std::array::from_fn(|measure| {
            let mut values: Vec<f64> = rounds.iter().map(|round| round[measure]).collect::<Option<_>>()?;
            values.sort_by(f64::total_cmp);
            Some(values[ROUNDS / 2])
        });
    let ratio = |one: Option<f64>, other: Option<f64>| Some(one? / other?);
    for (name, value, decimals) in [
        ("Card-G games/s, one job", one_job, 0),
        ("  with the cache off", uncached, 0),
        ("  in OpenSpiel, as a Python game", open_spiel, 0),
        ("  in hard-coded Rust", native, 0),
        ("Card-G against OpenSpiel, times", ratio(one_job, open_spiel), 1),
        ("Set games/s, one job", set, 0),
        ("cost of a Set game, in Card-G games", ratio(one_job, set), 1),
        ("two jobs against one, times", ratio(two_jobs, one_job), 2),
        ("peak memory, one million games, MB", peak_memory(1_000_000), 1),
        ("peak memory, ten million games, MB", peak_memory(10_000_000), 1),
        ("start-up to the first prompt, Card-G, ms", card_g_start, 1),
        ("start-up to the first prompt, Set, ms", set_start, 1),
    ] {
        println!(
            "{name:42} {:>10}",
            value.map_or("not run".to_owned(), |value| format!("{value:.decimals$}"))
        );
    }
}
