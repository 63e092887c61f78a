//! `cargo bench --bench speed`: Cardwright beside OpenSpiel and plain Rust, in one run.
//!
//! It needs Python 3, and installs those peers under target/.

mod peers;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use peers::{reported_speed, repository, scratch, source};

const ROUNDS: usize = 5;

/// A pack in tests/games/ or a shipped game; its id; and how many games to play.
const GAMES: [(&str, &str, u32); 11] = [
    ("hearts", "hearts", 20_000),
    ("builder", "builder", 2_000),
    ("builder-real-piles", "builder", 600),
    ("duel", "duel", 2_500),
    ("gin-rummy", "gin-rummy", 1_000),
    ("card-g", "card-g", 300_000),
    ("card-g-mana", "card-g-mana", 20_000),
    ("crazy-eights", "crazy-eights", 15_000),
    ("set", "set", 40_000),
    ("set-junior", "set-junior", 100_000),
    ("ultraset", "ultraset", 20),
];

/// Each measure's values, in the order that they were first taken.
#[derive(Default)]
struct Measures(indexmap::IndexMap<String, Vec<f64>>);

struct Peers {
    python: Option<PathBuf>,
    native: Option<PathBuf>,
}

/// `pack` is a folder of tests/games/, or else is ignored.
fn cardwright(pack: &str, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cardwright"));
    let pack = repository().join("tests/games").join(pack);
    command.args(args.split(' ')).arg("--no-local").env("CARDWRIGHT_DATA", scratch().join("games"));
    if pack.join("content").is_dir() {
        command.arg("--pack").arg(pack);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

fn seconds(command: &mut Command) -> f64 {
    let started = Instant::now();
    let run = command.stderr(Stdio::piped()).output().expect("the binary runs");
    assert!(run.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&run.stderr));
    started.elapsed().as_secs_f64()
}

/// Games a second by the wall clock, start-up and warm-up included.
fn speed(pack: &str, game: &str, games: u32, flags: &str) -> f64 {
    f64::from(games)
        / seconds(&mut cardwright(pack, &format!("simulate {game} --seed 1 --games {games} {flags}")))
}

/// In megabytes, where the system has /proc.
fn peak_memory(command: &mut Command) -> Option<f64> {
    let mut child = command.spawn().ok()?;
    let mut peak = None;
    while child.try_wait().ok()?.is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok());
        peak = kilobytes.map(|kilobytes| kilobytes / 1024.0).or(peak);
        std::thread::sleep(Duration::from_millis(20));
    }
    peak
}

fn milliseconds_to_first_prompt(game: &str) -> Option<f64> {
    let started = Instant::now();
    let mut child = cardwright("", &format!("play {game} --seed 1")).spawn().ok()?;
    let mut lines = BufReader::new(child.stdout.take()?).lines().map_while(Result::ok);
    let elapsed = lines.find(|line| line.ends_with(']')).map(|_| started.elapsed().as_secs_f64() * 1000.0);
    child.wait().ok().and(elapsed)
}

/// A pack that takes Card-G to 1,000 types, each with a param and two hooks.
fn thousand_types() -> PathBuf {
    let pack = scratch().join("thousand-types");
    for number in 3..1000 {
        let toml = format!(
            "label = \"Type {number} {{amount}}\"\nat_least = 0\nparams.amount = {{ min = 1, max = 5 }}\n"
        );
        let script = format!(
            "fn on_play(card) {{ card.power = card.amount + cards(card.zone).filter(|c| c.power > {number}).len; }}\n\
             fn after_turn(card, event) {{ if event.seat == card.owner {{ card.power += 1; }} }}\n"
        );
        for (root, ending, text) in [("content", "toml", toml), ("scripts", "rhai", script)] {
            let folder = pack.join(root).join("card-g/cards");
            std::fs::create_dir_all(&folder).expect("the scratch folder is writable");
            std::fs::write(folder.join(format!("type_{number}.{ending}")), text)
                .expect("the scratch folder is writable");
        }
    }
    pack
}

/// The command that prints 500 different cards to a PDF, each with a JPEG of its own or with none.
fn five_hundred_cards(has_art: bool) -> Command {
    let pack = scratch().join(format!("five-hundred-{has_art}"));
    let folder = pack.join("content/card-g/cards");
    std::fs::create_dir_all(&folder).expect("the scratch folder is writable");
    let ids: Vec<String> = (0..500).map(|number| format!("type_{number}")).collect();
    for (number, id) in (0_u32..).zip(&ids) {
        let toml = format!(
            "label = \"Type {number}\"\nat_least = 0\nabout = \"**Quick.** Pay {{bolt}}: draw {number} cards, \
             then discard one.\\n*Your rival may do the same.*\"\n"
        );
        std::fs::write(folder.join(format!("{id}.toml")), toml).expect("the scratch folder is writable");
        if has_art {
            let pixel = |x: u32, y: u32| image::Rgb([(x + number) as u8, y as u8, (x * y / 64) as u8]);
            let art = image::RgbImage::from_fn(750, 470, pixel);
            art.save(folder.join(format!("{id}.jpg"))).expect("the scratch folder is writable");
        }
    }
    let mut command = cardwright("", &format!("print card-g --copies 1 --only {}", ids.join(",")));
    command.arg("--pack").arg(&pack).arg("--out").arg(pack.join("cards.pdf"));
    command
}

impl Measures {
    fn add(&mut self, name: impl Into<String>, value: impl Into<Option<f64>>) {
        self.0.entry(name.into()).or_default().extend(value.into());
    }

    fn add_games(&mut self, peers: &Peers) {
        for (pack, game, games) in GAMES {
            let own = speed(pack, game, games, "--jobs 1");
            self.add(format!("{pack}, games/s"), own);
            let open_spiel = |file: &str, args: &[&str]| {
                reported_speed(Command::new(peers.python.as_ref()?).arg(source(file)).args(args))
            };
            match pack {
                "hearts" | "gin-rummy" => {
                    let (name, count) =
                        (pack.replace('-', "_"), if pack == "hearts" { "5000" } else { "200" });
                    for way in ["python", "cpp"] {
                        let peer = open_spiel("openspiel_games.py", &[&name, count, way]);
                        self.add(format!("{pack}, OpenSpiel looped in {way}, games/s"), peer);
                        self.add(
                            format!("{pack}, against that loop in {way}, times"),
                            peer.map(|peer| own / peer),
                        );
                    }
                }
                "card-g" => {
                    let peer = open_spiel("openspiel_cardg.py", &["5000"]);
                    self.add("card-g, as a Python game in OpenSpiel, games/s", peer);
                    self.add("card-g, against that, times", peer.map(|peer| own / peer));
                    let native = peers
                        .native
                        .as_ref()
                        .and_then(|native| reported_speed(Command::new(native).arg("1000000")));
                    self.add("card-g, in hard-coded Rust, games/s", native);
                }
                _ => {}
            }
        }
    }

    fn add_the_rest(&mut self, thousand_types: &Path) {
        self.add("hearts with --interpret, games/s", speed("hearts", "hearts", 300, "--jobs 1 --interpret"));
        let [one, two] =
            [1, 2].map(|jobs| speed("hearts", "hearts", 10_000 * jobs, &format!("--jobs {jobs}")));
        self.add("hearts, two jobs against one, times", two / one);
        for game in ["builder", "duel"] {
            self.add(format!("check {game}, s"), seconds(&mut cardwright(game, &format!("check {game}"))));
        }
        self.add(
            "loading 1,000 types, s",
            seconds(cardwright("", "cards card-g").arg("--pack").arg(thousand_types)),
        );
        let long_turn =
            "play card-g --players random,random --seed 1 --set hand_size=85 --set deck_size=1000";
        self.add("a game with 170 questions in one turn, s", seconds(&mut cardwright("", long_turn)));
        for game in ["card-g", "set"] {
            self.add(format!("start-up to the first prompt, {game}, ms"), milliseconds_to_first_prompt(game));
        }
    }
}

fn main() {
    let peers = Peers { python: peers::python_with_open_spiel(), native: peers::native_card_g() };
    let (mut measures, thousand_types) = (Measures::default(), thousand_types());
    // The measures take turns, so that a busy moment on the machine touches all of them.
    for _ in 0..ROUNDS {
        measures.add_games(&peers);
        measures.add_the_rest(&thousand_types);
    }
    for (pack, game, games) in GAMES {
        for games in [games, 5 * games] {
            let run = &mut cardwright(pack, &format!("simulate {game} --seed 1 --jobs 1 --games {games}"));
            measures.add(format!("{pack}, peak memory in {games} games, MB"), peak_memory(run));
        }
    }
    for (has_art, name) in [(false, "500 cards to a PDF"), (true, "the same with art")] {
        let print = &mut five_hundred_cards(has_art);
        (0..ROUNDS).for_each(|_| measures.add(format!("{name}, s"), seconds(print)));
        measures.add(format!("{name}, peak memory, MB"), peak_memory(print));
    }
    println!("{:56} {:>10}  lowest to highest of {ROUNDS} rounds", "", "median");
    measures.0.into_iter().for_each(|(name, values)| report(&name, values));
}

fn report(name: &str, mut values: Vec<f64>) {
    values.sort_by(f64::total_cmp);
    let show = |value: f64| if value < 100.0 { format!("{value:.2}") } else { format!("{value:.0}") };
    match values[..] {
        [] => println!("{name:56} {:>10}", "not run"),
        [only] => println!("{name:56} {:>10}", show(only)),
        [lowest, .., highest] => println!(
            "{name:56} {:>10}  {} to {}",
            show(values[values.len() / 2]),
            show(lowest),
            show(highest)
        ),
    }
}
