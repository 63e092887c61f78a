//! Whole games between bots, with no log and no views.

use std::rc::Rc;

use super::stall::{FIRST_TURN, Watch};
use crate::base::diagnostic::Diagnostic;
use crate::bots::quick::Quick;
use crate::bots::random::AllRandom;
use crate::bots::{Player, Table};
use crate::play::machine::{Ending, Machine};
use crate::play::question::{Ask, Driver, Picks};
use crate::play::session::{Session, Status};
use crate::rules::Ruleset;
use crate::script::operation::{Halt, Outcome};
use crate::state::{Phase, Redraw, State};

/// Looks on at a game, and may overrule its players.
pub trait Umpire {
    /// Gives the answer that stands. `ask_again` puts another question to the same player, if it can take one.
    fn review(
        &mut self,
        state: &State,
        ask: &Ask,
        picks: Picks,
        ask_again: &mut dyn FnMut(&Ask) -> Option<Picks>,
    ) -> Picks;

    /// It is not told of these where a player needs a session.
    fn end_step(&mut self, _state: &State) {}
}

struct Umpired<'a, 'b> {
    players: &'a mut Quick<'b>,
    umpire: &'a mut dyn Umpire,
}

impl Redraw for Umpired<'_, '_> {}

impl Driver for Umpired<'_, '_> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        let picks = self.players.picks(state, ask)?;
        Ok(self.umpire.review(state, ask, picks, &mut |narrower| self.players.picks(state, narrower).ok()))
    }

    fn wants_glance(&self, ask: &Ask) -> bool {
        self.players.wants_glance(ask)
    }
}

pub struct Playout<'a> {
    rules: &'a Rc<Ruleset>,
    players: &'a [Player],
    fresh: State,
    /// Random players have a driver of their own, for speed. The last position is always left in this machine.
    random: Machine<'a, AllRandom>,
    quick: Machine<'a, Quick<'a>>,
    watch: Watch<'a>,
}

impl<'a> Playout<'a> {
    pub fn new(rules: &'a Rc<Ruleset>, players: &'a [Player]) -> Self {
        let fresh = State::new(rules, 0);
        let random = Machine::new(rules, fresh.clone(), AllRandom { seed: 0 });
        let quick = Machine::new(rules, fresh.clone(), Quick::new(rules, players));
        Self { rules, players, fresh, random, quick, watch: Watch::new(rules) }
    }

    /// The game that `play --seed` gives: its ending and last position. One that the bots stall is cut off.
    pub fn play(&mut self, seed: u64) -> Result<(Ending, &State), Diagnostic> {
        self.random.state.copy_from(&self.fresh);
        self.random.state.reseed(seed);
        self.play_on(seed)
    }

    /// The same, from a position between two steps.
    pub fn play_from(&mut self, state: &State, seed: u64) -> Result<(Ending, &State), Diagnostic> {
        self.random.state.copy_from(state);
        self.play_on(seed)
    }

    fn play_on(&mut self, seed: u64) -> Result<(Ending, &State), Diagnostic> {
        let ending = if are_random(self.players) {
            self.random.driver.seed = seed;
            self.random.erased().play_out()
        } else if self.players.iter().all(Player::is_quick) {
            self.quick.driver.seed = seed;
            std::mem::swap(&mut self.quick.state, &mut self.random.state);
            let ending = play_watched(&mut self.quick, &mut self.watch, |_| {});
            std::mem::swap(&mut self.quick.state, &mut self.random.state);
            ending
        } else {
            let session = self.session(self.random.state.clone(), seed, false, |_, picks| picks);
            self.random.state.copy_from(&session.now);
            Ok(ending_of(&session)?)
        };
        self.concluded(ending)
    }

    /// The same, with an umpire.
    pub fn play_under(
        &mut self,
        state: &State,
        seed: u64,
        umpire: &mut dyn Umpire,
    ) -> Result<(Ending, &State), Diagnostic> {
        let ending = if self.players.iter().all(Player::is_quick) {
            self.quick.driver.seed = seed;
            let mut machine =
                Machine::new(self.rules, state.clone(), Umpired { players: &mut self.quick.driver, umpire });
            let ending = play_watched(&mut machine, &mut self.watch, |machine| {
                machine.driver.umpire.end_step(&machine.state)
            });
            self.random.state = machine.state;
            ending
        } else {
            let session = self.session(state.clone(), seed, false, |session, picks| match session.ask() {
                Some(ask) => umpire.review(&session.now, ask, picks, &mut |_| None),
                None => picks,
            });
            self.random.state.copy_from(&session.now);
            Ok(ending_of(&session)?)
        };
        self.concluded(ending)
    }

    fn concluded(&self, ending: Outcome<Ending>) -> Result<(Ending, &State), Diagnostic> {
        match ending {
            Ok(ending) => Ok((ending, &self.random.state)),
            Err(Halt::Fault(fault)) => Err(fault),
            Err(Halt::Wait) => Err(unanswered()),
        }
    }

    /// The same game with its events kept.
    pub fn logged(&mut self, seed: u64) -> Session {
        self.session(State::new(self.rules, seed), seed, true, |_, picks| picks)
    }

    /// The game from `state` on, with each answer as `review` gives it.
    fn session(
        &mut self,
        state: State,
        seed: u64,
        is_logged: bool,
        mut review: impl FnMut(&Session, Picks) -> Picks,
    ) -> Session {
        let is_watched = !are_random(self.players);
        let is_logged = is_logged || self.players.iter().any(|player| matches!(player, Player::Outside(_)));
        let last_turn = if is_watched { FIRST_TURN } else { u32::MAX };
        let mut session = Session::from_state(self.rules.clone(), seed, state, is_logged, last_turn);
        let mut table = Table::new(self.players);
        self.watch.start_game();
        loop {
            table.play_on(&mut session, &mut review);
            let turn = session.now.progress().turn;
            let has_stalled = match &session.status {
                Status::Paused => {
                    self.watch.is_long(turn) && session.inspect(|machine| self.watch.has_stalled(machine))
                }
                Status::Failed(fault) if is_watched && self.watch.is_their_doing(fault) => true,
                _ => return session,
            };
            if has_stalled {
                session.status = Status::Over(cut_off(self.rules));
                return session;
            }
            session.run_to(turn + 1);
        }
    }

    /// The work of the last game's finished steps.
    pub fn work_so_far(&self) -> u64 {
        self.random.state.progress().work
    }
}

pub fn are_random(players: &[Player]) -> bool {
    players.iter().all(|player| matches!(player, Player::Random))
}

fn play_watched<'a, D: Driver + 'a>(
    machine: &mut Machine<'a, D>,
    watch: &mut Watch,
    mut end_step: impl FnMut(&mut Machine<'a, D>),
) -> Outcome<Ending> {
    watch.start_game();
    while machine.state.progress().phase != Phase::Over {
        if watch.is_long(machine.state.progress().turn) && watch.has_stalled(machine.erased()) {
            return Ok(cut_off(machine.rules));
        }
        match machine.erased().step() {
            Err(Halt::Fault(fault)) if watch.is_their_doing(&fault) => return Ok(cut_off(machine.rules)),
            stepped => stepped?,
        }
        end_step(machine);
    }
    machine.erased().ending()
}

/// Nobody reads the scores of such a game, which may have stopped in mid-turn.
fn cut_off(rules: &Ruleset) -> Ending {
    Ending::cut_off(vec![0; rules.seats].into())
}

pub fn ending_of(session: &Session) -> Result<Ending, Diagnostic> {
    match &session.status {
        Status::Over(ending) => Ok(ending.clone()),
        Status::Failed(fault) => Err(fault.clone()),
        Status::Asking(_) | Status::Paused => Err(unanswered()),
    }
}

fn unanswered() -> Diagnostic {
    Diagnostic::error("the game stopped at a question that no bot could answer")
}
