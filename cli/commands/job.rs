//! What every run of many games shares: loading its versions, training its bots, playing, and Ctrl-C.

use cardwright_bots::learn::training::Training;
use indexmap::IndexSet;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cardwright_bots::Player;
use cardwright_core::base::player::PlayerName;
use cardwright_core::base::rng::game_seed;
use cardwright_core::base::wording::{grouped, plural};
use cardwright_core::rules::Ruleset;
use cardwright_lab::batch::{self, BatchError, Plan, Progress, Study, Subject};
use cardwright_lab::budget;

use crate::args::{Run, Setup};
use crate::failure::{Done, Failure};
use crate::players::LEARNING;
use crate::progress::Meter;
use crate::report::{Conditions, Measured, Tally};
use crate::workspace::{fresh_seed, warn_of_idle_omissions};
use crate::{output, storage};

const TICK: Duration = Duration::from_millis(50);
/// How long Ctrl-C waits for the games that are under way.
const GRACE: Duration = Duration::from_millis(300);

/// One version of a game, known to load and to start.
pub struct Version {
    pub setup: Setup,
    pub rules: Rc<Ruleset>,
    /// Empty until they are trained.
    pub players: Vec<Player>,
}

pub struct Job<'a> {
    args: &'a Run,
    pub versions: Vec<Version>,
    pub players: Vec<PlayerName>,
    plan: Plan,
    /// Of each of its games.
    work: u64,
    progress: Arc<Progress>,
}

impl<'a> Job<'a> {
    /// The bots practise with every pairing of the decks in `pool`, if it has any.
    pub fn load(args: &'a Run, setups: Vec<Setup>, usual_player: PlayerName, pool: &[String]) -> Done<Self> {
        let named = &args.setup.tweaks.players;
        if named.contains(&PlayerName::Human) {
            let advice = "use random, easy, learned, strong or search:ITERATIONS";
            return Err(Failure::Usage(format!("these games are between bots; {advice}")));
        }
        let subjects = setups.iter().map(Setup::subject).collect::<Done<Vec<Subject>>>()?;
        let load = |(setup, mut subject): (Setup, Subject)| -> Done<Version> {
            // A player that was written since the old version can play that too.
            subjects.iter().for_each(|other| subject.bundle.borrow_players(&other.bundle));
            (subject.settings.is_interpreted, subject.settings.deck_pool) = (args.interpret, pool.to_vec());
            Ok(Version { rules: subject.load()?, setup, players: Vec::new() })
        };
        let versions = setups.into_iter().zip(subjects.clone()).map(load).collect::<Done<Vec<Version>>>()?;
        let players =
            if named.is_empty() { vec![usual_player; versions[0].rules.seats] } else { named.clone() };
        let seed = args.setup.seed.unwrap_or_else(fresh_seed);
        let plan =
            Plan { seed, games: args.games.unwrap_or(0), shard: args.shard, jobs: args.threads.count() };
        let mut warned = Vec::new();
        for version in &versions {
            let warnings =
                Vec::from_iter(version.rules.warnings.iter().filter(|new| !warned.contains(*new)).cloned());
            output::diagnostics(&warnings);
            warned.extend(warnings);
            version.setup.start(&version.rules, &players, game_seed(seed, 0))?;
        }
        versions.last().inspect(|version| warn_of_idle_omissions(&version.rules));
        if let Some(page) = &args.format.html {
            // A long run should not end in finding that its page cannot be written.
            storage::prepare(page)?;
        }
        let progress = Arc::new(Progress::default());
        crate::interrupt::note_in(&progress.should_stop);
        Ok(Self { args, versions, players, plan, work: 0, progress })
    }

    pub fn is_stopped(&self) -> bool {
        self.progress.should_stop.load(Relaxed)
    }

    /// Gives each version players of its own. They train one at a time, so as not to share the cores.
    pub fn seat_players(&mut self) -> Done {
        let mut registry = self.args.setup.tweaks.bots.registry(Some(self.plan.jobs));
        // A comparison would be unfair if only some of its versions had the better bot.
        let is_uneven = |name: &PlayerName| {
            let extended = self.versions.iter().filter(|version| registry.has_extended(&version.rules, name));
            (1..self.versions.len()).contains(&extended.count())
        };
        if self.versions.len() > 1 && self.players.iter().any(is_uneven) {
            output::remark(
                "Only some of these versions have a bot from `cardwright train`, so all get the usual training.",
            );
            registry.ignores_extended = true;
        }
        let count = self.versions.len();
        for (number, version) in (1..).zip(&mut self.versions) {
            let doing = if count == 1 {
                LEARNING.to_owned()
            } else {
                format!("The bot is learning this game in version {number} of {count}")
            };
            for name in &self.players {
                // Finding a trained bot takes some games and a file, so seats with one name share the search.
                let seated = self.players.iter().zip(&version.players).find(|(earlier, _)| *earlier == name);
                let player = match seated {
                    Some((_, player)) => player.clone(),
                    None => registry.player(&version.rules, name)?,
                };
                if player
                    .training()
                    .is_some_and(|training| !wait_for_training(training, &self.progress, &doing))
                {
                    return Ok(());
                }
                version.players.push(player);
            }
        }
        Ok(())
    }

    /// Unless `--games` says, as many as are `wanted` or fit the budget. Each is played `times` in every version.
    pub fn plan_games(&mut self, wanted: u64, times: u64) {
        let work =
            |version: &Version| budget::game_work(&version.rules, &version.players).saturating_mul(times);
        self.work = self.versions.iter().map(work).fold(0, u64::saturating_add);
        self.plan.games = self.args.games.unwrap_or_else(|| budget::games(wanted, self.work));
    }

    /// Unless `--games` says, exactly so many, however long they take.
    pub fn plan_exactly(&mut self, games: u64) {
        self.plan.games = self.args.games.unwrap_or(games);
        if !self.versions[0].players.iter().all(Player::is_quick) {
            self.work = budget::game_work(&self.versions[0].rules, &self.versions[0].players);
        }
    }

    pub fn subjects(&self) -> Vec<Subject> {
        self.versions.iter().map(|version| Subject::of(&version.rules)).collect()
    }

    /// Adds each tally to `total` as it comes. A failure to do so ends the run.
    pub fn run<S: Study + Send + 'static, T: Send + 'static>(
        &self,
        study: S,
        subjects: Vec<Subject>,
        total: T,
        mut absorb: impl FnMut(&mut T, S::Tally) -> Done + Send + 'static,
    ) -> Done<T> {
        let (total, started) = (Arc::new(Mutex::new(Ok(total))), Instant::now());
        let (plan, progress, shared) = (self.plan, self.progress.clone(), total.clone());
        let (finished, ending) = mpsc::channel();
        // Nothing joins this thread, so that Ctrl-C need not wait for a game between slow bots.
        let runner = move || {
            let deliver = |tally| {
                let mut total = shared.lock().unwrap_or_else(PoisonError::into_inner);
                if let Ok(Err(failure)) = total.as_mut().map(|total| absorb(total, tally)) {
                    *total = Err(failure);
                    progress.should_stop.store(true, Relaxed);
                }
            };
            _ = finished.send(batch::run(&study, &subjects, plan, &progress, deliver));
        };
        let thread = std::thread::Builder::new().spawn(runner);
        thread.map_err(|error| Failure::Usage(format!("cannot start a thread: {error}")))?;
        self.wait_for(&ending)?;
        let total = std::mem::replace(
            &mut *total.lock().unwrap_or_else(PoisonError::into_inner),
            Err(Failure::Reported),
        )?;
        let (done, seconds) = (self.progress.done.load(Relaxed), started.elapsed().as_secs_f64());
        let speed = done as f64 / seconds;
        let speed = if speed < 100.0 { format!("{speed:.1}") } else { grouped(speed as u64) };
        let (games, threads) = (plural(done, "game"), plural(plan.jobs, "thread"));
        output::remark(format!("{games} in {seconds:.2} s: {speed} games/s on {threads}"));
        Ok(total)
    }

    fn wait_for(&self, ending: &mpsc::Receiver<Result<(), BatchError>>) -> Done {
        let games = self.plan.own_games();
        let cores = crate::args::cores().min(self.plan.jobs);
        let seconds = games as f64 * self.work as f64 / (budget::WORK_A_SECOND as f64 * cores as f64);
        let mut meter = Meter::new(&format!("Playing {}", plural(games, "game")), seconds);
        let ended = loop {
            let is_stopped = self.is_stopped();
            match ending.recv_timeout(if is_stopped { GRACE } else { TICK }) {
                Ok(ended) => break ended,
                Err(RecvTimeoutError::Timeout) if is_stopped => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {
                    meter.show(self.progress.done.load(Relaxed) as f64 / games as f64)
                }
                // The thread has said why it ended.
                Err(RecvTimeoutError::Disconnected) => return Err(Failure::Reported),
            }
        };
        ended.map_err(|failure| match failure {
            BatchError::Load(error) => Failure::from(error),
            BatchError::Game { seed, subject, decks, mut error } => {
                let Version { setup, rules, players } = &self.versions[subject];
                let mut setup = setup.clone();
                if !decks.is_empty() {
                    setup.tweaks.decks = decks;
                }
                if !rules.deck_pool.is_empty() && players.iter().any(|player| player.training().is_some()) {
                    error = error
                        .with_note("these bots had practised with several decks, so `play` may go otherwise");
                }
                setup.reproducible(error, &self.players, seed).into()
            }
        })
    }

    pub fn measured(&self, tally: Tally) -> Measured {
        let rules = &self.versions[0].rules;
        let players = self.versions.iter().flat_map(|version| &version.players);
        let mut trainings: Vec<_> = players.filter_map(Player::training).collect();
        trainings.dedup_by(|one, other| std::ptr::eq(*one, *other));
        let run = Conditions {
            seed: self.plan.seed,
            games: self.plan.games,
            players: self.players.iter().map(PlayerName::to_string).collect(),
            models: trainings.iter().map(|training| training.model().fingerprint()).collect(),
            training: IndexSet::<String>::from_iter(
                self.players.iter().zip(&self.versions[0].players).flat_map(training_notes),
            )
            .into_iter()
            .collect(),
            arguments: self.args.setup.arguments(&self.args.setup.tweaks.players),
            ..Conditions::of(rules)
        };
        Measured { run, shard: self.plan.shard, tally, profile: None }
    }
}

/// Shows how far it is. False if Ctrl-C came first.
pub fn wait_for_training(training: &Training, progress: &Progress, doing: &str) -> bool {
    let mut meter = None;
    while let Some(share) = training.under_way().map(f64::from) {
        if progress.should_stop.load(Relaxed) {
            return false;
        }
        meter.get_or_insert_with(|| Meter::announced(doing, share)).show(share);
        std::thread::sleep(TICK / 5);
    }
    true
}

/// What a reader should know of a bot, beyond its name.
fn training_notes((name, player): (&PlayerName, &Player)) -> Vec<String> {
    let Some(model) = player.training().map(Training::model) else { return Vec::new() };
    let games = plural(model.games, "game");
    let extended = (model.extensions > 0)
        .then(|| format!("`{name}` comes from `cardwright train`, with {games} of training"));
    let replaced = model
        .stand_in
        .iter()
        .map(|script| format!("`{name}` did not learn to beat `{script}`, so that script plays for it"));
    extended.into_iter().chain(replaced).collect()
}
