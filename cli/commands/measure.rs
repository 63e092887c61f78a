//! `simulate`, `balance` and `diff`: runs of many games between bots.

use std::io::IsTerminal;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use cardwright_engine::internal::balance::{Balance, TYPES_A_GAME};
use cardwright_engine::internal::batch::{self, Plan, Progress, Study, Subject};
use cardwright_engine::internal::simulate::Simulation;
use cardwright_engine::internal::{
    Player, PlayerName, Ruleset, changed_files, diff, game_seed, grouped, plain_item, plural,
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::{Diff, Run, Setup, Simulate};
use crate::failure::{Done, Failure};
use crate::output;
use crate::report::{Change, Conditions, Measured, Tally, Version};
use crate::workspace::fresh_seed;

/// Plays well enough to judge cards, and fast enough for thousands of games.
const COMPETENT: PlayerName = PlayerName::Search(50);
/// By default, a game that costs more than this to study (see `batch::cost`) gets fewer games.
const AFFORDABLE_COST: u64 = 2_000_000;
const FEWEST_GAMES: u64 = 200;

/// One version of a game, known to load and to start.
struct Ready {
    setup: Setup,
    subject: Subject,
    rules: Rc<Ruleset>,
    players: Vec<Player>,
}

struct Job {
    versions: Vec<Ready>,
    players: Vec<PlayerName>,
    plan: Plan,
}

pub fn simulate(args: &Simulate) -> Done {
    let mut job = Job::new(&args.run, vec![args.run.setup.clone()], PlayerName::Random, |_| 10_000)?;
    job.versions[0].subject.settings.is_profiled = args.profile;
    let tally = job.run(&Simulation { players: job.versions[0].players.clone() })?;
    let profile = args.profile.then(|| tally.profile(&job.versions[0].rules));
    Measured { profile, ..job.measured(Tally::Simulate(tally), None) }.present(&args.run.format)
}

pub fn balance(args: &Run) -> Done {
    let job = Job::new(args, vec![args.setup.clone()], COMPETENT, |rules| {
        affordable(
            1_500,
            batch::cost(rules).saturating_mul(2 + rules.stock.types.len().min(TYPES_A_GAME) as u64),
        )
    })?;
    let tally = job.run(&Balance { players: job.versions[0].players.clone() })?;
    job.measured(Tally::Balance(tally), None).present(&args.format)
}

pub fn diff(args: &Diff) -> Done {
    let (mut before, mut after) = (args.run.setup.clone(), args.run.setup.clone());
    after.sources.packs.extend(args.change_pack.iter().cloned());
    after.tweaks.options.extend(args.change_set.iter().cloned());
    if let Some(revision) = &args.since {
        before.sources = before.sources.at(revision)?;
    } else if args.change_pack.is_empty() && args.change_set.is_empty() {
        (before.sources.no_local, before.sources.rev) = (true, None);
        if before.subject().is_err() && after.subject().is_ok() {
            let advice = "name the change with --since GIT_REV, --change-pack DIR or --change-set NAME=VALUE";
            return Err(Failure::Usage(format!(
                "{} is not built in, so there is nothing to compare it with; {advice}",
                after.game
            )));
        }
    }
    let job = Job::new(&args.run, vec![before, after], COMPETENT, |rules| {
        affordable(1_000, batch::cost(rules).saturating_mul(4))
    })?;
    let (before, after) = (&job.versions[0], &job.versions[1]);
    if before.rules.seat_names() != after.rules.seat_names() {
        return Err(Failure::Usage(
            "the change alters the seats, so the two games cannot be compared".to_owned(),
        ));
    }
    let [old_types, new_types] = [before, after].map(|ready| ready.rules.definition.type_ids());
    let change = Change {
        after: version(&after.rules),
        files: changed_files(&before.subject.bundle.texts(), &after.subject.bundle.texts())
            .into_iter()
            .map(|(path, change)| (path, change.to_owned()))
            .collect(),
        new_types: new_types.into_iter().filter(|id| !old_types.contains(id)).map(str::to_owned).collect(),
        commands: [before, after].map(|ready| ready.setup.play_command(&job.players)),
    };
    let tally = job.run(&diff::Diff { players: [before, after].map(|ready| ready.players.clone()) })?;
    job.measured(Tally::Diff(Box::new(tally)), Some(change)).present(&args.run.format)
}

fn affordable(games: u64, cost: u64) -> u64 {
    (games * AFFORDABLE_COST / cost.max(AFFORDABLE_COST) / 100 * 100).max(FEWEST_GAMES)
}

fn version(rules: &Ruleset) -> Version {
    let options = rules.definition.options.iter().zip(&rules.options);
    Version {
        content: rules.bundle.fingerprint(),
        options: options.map(|(option, &value)| (option.name.clone(), plain_item(rules, value))).collect(),
    }
}

impl Job {
    fn new(
        args: &Run,
        setups: Vec<Setup>,
        usual_player: PlayerName,
        usual_games: fn(&Rc<Ruleset>) -> u64,
    ) -> Done<Self> {
        let named = &args.setup.tweaks.players;
        if named.contains(&PlayerName::Human) {
            return Err(Failure::Usage(
                "these games are between bots; use random, easy, learned, strong or search:ITERATIONS"
                    .to_owned(),
            ));
        }
        let subjects = setups.iter().map(Setup::subject).collect::<Done<Vec<Subject>>>()?;
        let prepare = |(setup, mut subject): (Setup, Subject)| -> Done<Ready> {
            // A player that was written since the old version can play that too.
            subjects.iter().for_each(|other| subject.bundle.borrow_players(&other.bundle));
            subject.settings.is_interpreted = args.no_cache;
            Ok(Ready { rules: subject.load()?, setup, subject, players: Vec::new() })
        };
        let mut versions =
            setups.into_iter().zip(subjects.clone()).map(prepare).collect::<Done<Vec<Ready>>>()?;
        let players =
            if named.is_empty() { vec![usual_player; versions[0].rules.seats] } else { named.clone() };
        let jobs = args
            .jobs
            .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
        let plan = Plan {
            seed: args.setup.seed.unwrap_or_else(fresh_seed),
            games: args.games.unwrap_or_else(|| usual_games(&versions[0].rules)),
            shard: args.shard,
            jobs,
        };
        for ready in &versions {
            output::faults(&ready.rules.warnings);
            ready.setup.start(&ready.rules, &players, game_seed(plan.seed, 0))?;
        }
        if let Some(page) = &args.format.html {
            // A long run should not end in finding that its page cannot be written.
            crate::storage::require_writable(page)?;
        }
        let roster = args.setup.tweaks.bots.roster(Some(jobs));
        for ready in &mut versions {
            // One at a time, so that two trainings do not share the cores.
            for name in &players {
                let player = roster.player(&ready.rules, name)?;
                player.get_ready();
                ready.players.push(player);
            }
        }
        Ok(Self { versions, players, plan })
    }

    fn run<S: Study>(&self, study: &S) -> Done<S::Tally> {
        let progress = Arc::new(Progress::default());
        let watched = progress.clone();
        // Without the handler Ctrl-C just ends the run, as a second one does.
        let _optional = ctrlc::set_handler(move || {
            if watched.should_stop.swap(true, Relaxed) {
                std::process::exit(130);
            }
        });
        let (subjects, plan, started): (Vec<&Subject>, _, _) =
            (self.versions.iter().map(|ready| &ready.subject).collect(), self.plan, Instant::now());
        let result = std::thread::scope(|scope| {
            let (finished, wait) = mpsc::channel::<()>();
            if std::io::stderr().is_terminal() {
                scope.spawn(|| show_progress(&progress, plan.own_games(), wait));
            }
            let result = batch::run(study, &subjects, plan, &progress);
            drop(finished);
            result
        });
        let tally = result.map_err(|failure| match failure {
            batch::BatchError::Load(error) => Failure::from(error),
            batch::BatchError::Game { seed, subject, fault } => {
                self.versions[subject].setup.reproducible(fault, &self.players, seed).into()
            }
        })?;
        let (done, seconds) = (progress.done.load(Relaxed), started.elapsed().as_secs_f64());
        let speed = done as f64 / seconds;
        let speed = if speed < 100.0 { format!("{speed:.1}") } else { grouped(speed as u64) };
        output::aside(format!(
            "{} in {seconds:.2} s: {speed} games/s on {}",
            plural(done, "game"),
            plural(plan.jobs, "thread")
        ));
        Ok(tally)
    }

    fn measured(&self, tally: Tally, change: Option<Change>) -> Measured {
        let rules = &self.versions[0].rules;
        let conditions = Conditions {
            engine: env!("CARGO_PKG_VERSION").to_owned(),
            game: rules.definition.id.clone(),
            seed: self.plan.seed,
            games: self.plan.games,
            seats: rules.seat_names().to_vec(),
            players: self.players.iter().map(PlayerName::to_string).collect(),
            teams: rules
                .sides()
                .filter(|_| !rules.definition.teams.is_empty())
                .map(|team| rules.names_of(team))
                .collect(),
            decks: rules.decks.raw.clone(),
            without: rules.settings.without.clone(),
            version: version(rules),
            change,
        };
        Measured { run: conditions, shard: self.plan.shard, tally, profile: None }
    }
}

fn show_progress(progress: &Progress, total: u64, wait: mpsc::Receiver<()>) {
    let style = ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} games, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style);
    while wait.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
        bar.set_position(progress.done.load(Relaxed));
    }
    bar.finish_and_clear();
}
