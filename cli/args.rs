//! The command line.

use std::path::PathBuf;

use cardwright_engine::internal::batch::Shard;
use cardwright_engine::internal::{PlayerName, SEED_LIMIT, is_id};
use clap::{Args, Parser, Subcommand, ValueEnum};

/// Of a sweep, each of which has bots to train.
const MAX_VALUES: usize = 32;

#[derive(Parser)]
#[command(version, about = "Play, write and test card games made of TOML and Rhai")]
#[command(
    after_help = "Examples:\n  cardwright play card-g\n  cardwright new card card-g drain\n\nEach command has --help."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play in the terminal; with no human among the players, it just runs
    #[command(
        after_help = "Examples:\n  cardwright play set\n  cardwright play card-g --set draft=snake --players human,easy"
    )]
    Play(Play),
    /// Go on with an unfinished game, by default the latest
    #[command(after_help = "Examples:\n  cardwright resume\n  cardwright resume duel.jsonl")]
    Resume(Resume),
    /// Run a record again, print its log and verify every event
    #[command(
        after_help = "Examples:\n  cardwright replay duel.jsonl\n  cardwright replay duel.jsonl --current"
    )]
    Replay(Replay),
    /// List the games and their options
    #[command(after_help = "Example:\n  cardwright games --pack ../expansion")]
    Games(Games),
    /// List a game's card types and the pack that each came from
    #[command(after_help = "Example:\n  cardwright cards card-g")]
    Cards(Cards),
    /// Write a working card or game into the current folder
    #[command(
        subcommand,
        after_help = "Examples:\n  cardwright new card card-g drain\n  cardwright new game duel"
    )]
    New(New),
    /// Find faults in content, by reading it and by playing it
    #[command(after_help = "Example:\n  cardwright check card-g")]
    Check(Check),
    /// Run scenarios and compare their logs with the pinned ones
    #[command(after_help = "Examples:\n  cardwright test\n  cardwright test card-g --update")]
    Test(Test),
    /// Play many games between bots (default: 10,000 games, random players)
    #[command(after_help = "Example:\n  cardwright simulate card-g --games 1000 --players easy,random")]
    Simulate(Simulate),
    /// Find the cards and seats that are too strong or too weak (default: learned players)
    #[command(after_help = "Example:\n  cardwright balance card-g --html balance.html")]
    Balance(Run),
    /// Show what a change does; by default, the current folder's (default: learned players)
    #[command(
        after_help = "Examples:\n  cardwright diff card-g --change-set draft=snake\n  cardwright diff card-g --since HEAD"
    )]
    Diff(Diff),
    /// Play every deck against every other, from both seats; --decks names those to compare
    #[command(after_help = "Example:\n  cardwright matchups wildmarch --html matchups.html")]
    Matchups(Run),
    /// Try each value of an option or of a card's param, and find the fairest
    #[command(
        after_help = "Examples:\n  cardwright sweep wildmarch --vary fen_drake.cost=5..8\n  cardwright sweep card-g --vary draft=sequential,snake"
    )]
    Sweep(Sweep),
    /// Join the --json results of runs made with --shard
    #[command(after_help = "Example:\n  cardwright merge part-1.json part-2.json --html balance.html")]
    Merge(Merge),
    /// Play in the browser
    #[command(after_help = "Example:\n  cardwright serve --port 8080")]
    Serve(Serve),
    /// Write sheets of cards to print and cut
    #[command(
        after_help = "Examples:\n  cardwright print set --out set.html\n  cardwright print card-g --seed 7 --paper letter --out deck.html"
    )]
    Print(Print),
    /// Write a shell's completion script
    #[command(
        after_help = "Example:\n  cardwright completions bash > ~/.local/share/bash-completion/completions/cardwright"
    )]
    Completions { shell: clap_complete::Shell },
}

/// Where content comes from.
#[derive(Args, Clone, Default)]
pub struct Sources {
    /// Lay this pack over the others; repeatable
    #[arg(long = "pack", value_name = "DIR")]
    pub packs: Vec<PathBuf>,
    /// Leave out the current folder's pack
    #[arg(long)]
    pub no_local: bool,
    /// Take the current folder's pack from this git revision
    #[arg(long, value_name = "GIT_REV", conflicts_with = "no_local")]
    pub rev: Option<String>,
    /// Take each --pack from this git revision
    #[arg(long, value_name = "GIT_REV")]
    pub pack_rev: Option<String>,
}

/// What a run changes about a game.
#[derive(Args, Clone, Default)]
pub struct Tweaks {
    /// Set one of the game's options, or a card's as TYPE.PARAM=VALUE; repeatable
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    pub options: Vec<(String, String)>,
    /// Leave a card type out of the deck; repeatable
    #[arg(long, value_name = "TYPE")]
    pub without: Vec<String>,
    /// One for each seat: human, random, easy, learned, strong, search:ITERATIONS, a scripted player or a --bot
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub players: Vec<PlayerName>,
    /// The deck list of each seat, or one for all
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub decks: Vec<String>,
    #[command(flatten)]
    pub bots: Bots,
}

/// Outside programs that may play. Nothing but this flag ever starts one.
#[derive(Args, Clone, Default)]
pub struct Bots {
    /// Let this program play under this name; repeatable
    #[arg(long = "bot", value_name = "NAME=COMMAND", value_parser = program)]
    pub programs: Vec<(String, Vec<String>)>,
    /// How long a --bot may take to answer [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub bot_timeout: Option<u64>,
}

/// One game, as a run wants it.
#[derive(Args, Clone)]
pub struct Setup {
    /// The game's id, as `cardwright games` lists it
    pub game: String,
    #[command(flatten)]
    pub tweaks: Tweaks,
    /// Below 2^53; by default one is drawn and shown
    #[arg(long, value_parser = seed)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub sources: Sources,
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub setup: Setup,
    /// Where to write the text log; by default in your data folder
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Where to write the record, for `resume` and `replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Plain lists, with no drawing or colour
    #[arg(long)]
    pub plain: bool,
}

#[derive(Args)]
pub struct Resume {
    /// The .jsonl file that `play` wrote
    pub record: Option<PathBuf>,
    /// Go on with today's content, if the game so far is the same under it
    #[arg(long)]
    pub current: bool,
    /// Take back your last answer first, such as one that led to a script's error
    #[arg(long)]
    pub undo: bool,
    /// Where to write the text log; by default where it was
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Plain lists, with no drawing or colour
    #[arg(long)]
    pub plain: bool,
    #[command(flatten)]
    pub bots: Bots,
    #[command(flatten)]
    pub sources: Sources,
}

#[derive(Args)]
pub struct Replay {
    /// The .jsonl file that `play` wrote
    pub record: PathBuf,
    /// Use today's content in place of the record's own
    #[arg(long)]
    pub current: bool,
    #[command(flatten)]
    pub sources: Sources,
}

#[derive(Args)]
pub struct Games {
    /// Write JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub sources: Sources,
}

#[derive(Args)]
pub struct Cards {
    /// The game's id
    pub game: String,
    #[command(flatten)]
    pub listing: Games,
}

#[derive(Subcommand)]
pub enum New {
    /// Write a card type's TOML, script and scenario
    #[command(after_help = "Example:\n  cardwright new card card-g drain")]
    Card {
        /// The game to add it to
        game: String,
        /// The new type's id: lower case, with digits, `-` and `_`
        #[arg(value_name = "TYPE")]
        id: String,
        #[command(flatten)]
        sources: Sources,
    },
    /// Write a small game, or a full copy of another
    #[command(after_help = "Examples:\n  cardwright new game duel\n  cardwright new game my-set --from set")]
    Game {
        /// The new game's id: lower case, with digits, `-` and `_`
        name: String,
        /// The game to copy
        #[arg(long, value_name = "GAME")]
        from: Option<String>,
        #[command(flatten)]
        sources: Sources,
    },
}

#[derive(Args)]
pub struct Check {
    /// By default, every game
    pub game: Option<String>,
    /// How many games to play, and a fifth as many at each other size of table; a costly game gets fewer
    #[arg(long, value_name = "N", default_value_t = cardwright_engine::internal::check::DEFAULT_GAMES)]
    pub games: u64,
    /// The first of the seeds that are played
    #[arg(long, value_parser = seed, default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub tweaks: Tweaks,
    #[command(flatten)]
    pub listing: Games,
}

#[derive(Args)]
pub struct Test {
    /// By default, every game
    pub game: Option<String>,
    /// Pin the logs as they are now
    #[arg(long, conflicts_with_all = ["rev", "pack_rev"])]
    pub update: bool,
    #[command(flatten)]
    pub listing: Games,
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use; by default, one for each core
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub setup: Setup,
    /// How many games to play
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..SEED_LIMIT))]
    pub games: Option<u64>,
    #[command(flatten)]
    pub threads: Threads,
    /// Play only part I of N, from 1, for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = shard, requires = "seed")]
    pub shard: Option<Shard>,
    /// Interpret every script in place of compiling it; the results are the same, only slower
    #[arg(long)]
    pub no_cache: bool,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    pub run: Run,
    /// Also say which functions of the scripts the work goes to
    #[arg(long)]
    pub profile: bool,
    /// Also write a row for each game, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    pub run: Run,
    /// An option or a TYPE.PARAM, and its values: a range with both ends, as in 3..7, or a list, as in a,b,c
    #[arg(long, value_name = "NAME=VALUES", value_parser = variation)]
    pub vary: (String, Vec<String>),
}

#[derive(Args)]
pub struct Format {
    /// Write JSON in place of the table
    #[arg(long)]
    pub json: bool,
    /// Also write a page with charts
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct Diff {
    #[command(flatten)]
    pub run: Run,
    /// The change is this pack; repeatable
    #[arg(long, value_name = "DIR")]
    pub change_pack: Vec<PathBuf>,
    /// The change is this option, or this TYPE.PARAM; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub change_set: Vec<(String, String)>,
    /// The change is that of the current folder and of each --pack since this git revision
    #[arg(long, value_name = "GIT_REV")]
    pub since: Option<String>,
}

#[derive(Args)]
pub struct Merge {
    /// One for each shard, in any order
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Serve {
    /// By default 7373, or any free port if that is taken; 0 is any free port
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Let friends on a network join by a table's link: at this address of this machine, or at all of them
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "0.0.0.0")]
    pub host: Option<std::net::IpAddr>,
    /// Do not open a browser
    #[arg(long)]
    pub no_open: bool,
    #[command(flatten)]
    pub bots: Bots,
    #[command(flatten)]
    pub sources: Sources,
}

#[derive(Args)]
pub struct Print {
    #[command(flatten)]
    pub setup: Setup,
    /// The HTML file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The paper's size
    #[arg(long, value_enum, ignore_case = true, default_value_t = Paper::A4)]
    pub paper: Paper,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Paper {
    A4,
    Letter,
}

fn assignment(typed: &str) -> Result<(String, String), String> {
    let (name, value) = typed.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn variation(typed: &str) -> Result<(String, Vec<String>), String> {
    let (name, list) = typed.split_once('=').ok_or("write it as NAME=3..7 or NAME=a,b,c")?;
    let mut values = indexmap::IndexSet::new();
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let end = |end: &str| end.trim_start_matches('=').trim().parse::<i64>().ok();
        match item.split_once("..").and_then(|(low, high)| end(low).zip(end(high))) {
            Some((low, high)) if low > high => {
                return Err(format!("`{item}` runs backwards; write {high}..{low}"));
            }
            Some((low, high)) => {
                values.extend((low..=high).take(MAX_VALUES + 1).map(|value| value.to_string()))
            }
            None => _ = values.insert(item.to_owned()),
        }
    }
    match values.len() {
        0 => Err("it names no value".to_owned()),
        1..=MAX_VALUES => Ok((name.trim().to_owned(), values.into_iter().collect())),
        _ => Err(format!("a sweep takes at most {MAX_VALUES} values; list some, as in 10,20,30")),
    }
}

fn program(typed: &str) -> Result<(String, Vec<String>), String> {
    let (name, command) =
        typed.split_once('=').ok_or("write it as NAME=COMMAND, as in --bot \"mine=python3 bot.py\"")?;
    let name = name.trim();
    if !is_id(name) {
        return Err("a bot's name is lower case, with digits, `-` and `_`".to_owned());
    } else if !matches!(name.parse(), Ok(PlayerName::Other(_))) {
        return Err(format!("`{name}` is built in; choose another name"));
    }
    match shlex::split(command) {
        Some(words) if words.is_empty() => Err("the command is empty".to_owned()),
        Some(words) => Ok((name.to_owned(), words)),
        None => Err("a quote in the command is not closed".to_owned()),
    }
}

pub fn seed(typed: &str) -> Result<u64, String> {
    let seed = typed.trim().parse().ok().filter(|&seed| seed < SEED_LIMIT);
    seed.ok_or_else(|| "a seed is a whole number from 0 to below 2^53".to_owned())
}

fn shard(typed: &str) -> Result<Shard, String> {
    let parsed = typed
        .split_once('/')
        .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }));
    let is_valid = |shard: &Shard| (1..=shard.count).contains(&shard.index) && shard.count <= 1_000_000;
    parsed.filter(is_valid).ok_or_else(|| "write it as I/N, with I from 1 to N, as in 2/8".to_owned())
}
