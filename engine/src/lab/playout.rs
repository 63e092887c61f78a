//! Whole games between bots, with no log and no views.

use std::rc::Rc;

use super::stall::{FIRST_TURN, Watch};
use crate::base::diagnostic::Diagnostic;
use crate::bots::quick::Quick;
use crate::bots::random::AllRandom;
use crate::bots::{Player, Table};
use crate::play::machine::{Ending, Machine};
use crate::play::session::{Session, Status};
use crate::rules::Ruleset;
use crate::script::operation::{Halt, Outcome};
use crate::state::{Phase, State};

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
            let ending = play_watched(self.quick.erased(), &mut self.watch);
            std::mem::swap(&mut self.quick.state, &mut self.random.state);
            ending
        } else {
            let session = self.session(self.random.state.clone(), seed, false, |_, _| {});
            self.random.state.copy_from(&session.now);
            Ok(ending_of(&session)?)
        };
        match ending {
            Ok(ending) => Ok((ending, &self.random.state)),
            Err(Halt::Fault(fault)) => Err(fault),
            Err(Halt::Wait) => Err(unanswered()),
        }
    }

    /// The same game with its events kept.
    pub fn logged(&mut self, seed: u64) -> Session {
        self.session(State::new(self.rules, seed), seed, true, |_, _| {})
    }

    /// The game from `state` on, showing `note` each answer before it is given.
    pub fn session(
        &mut self,
        state: State,
        seed: u64,
        is_logged: bool,
        mut note: impl FnMut(&Session, &[usize]),
    ) -> Session {
        let is_watched = !are_random(self.players);
        let is_logged = is_logged || self.players.iter().any(|player| matches!(player, Player::Outside(_)));
        let last_turn = if is_watched { FIRST_TURN } else { u32::MAX };
        let mut session = Session::from_state(self.rules.clone(), seed, state, is_logged, last_turn);
        let mut table = Table::new(self.players);
        self.watch.start_game();
        loop {
            table.play_on(&mut session, &mut note);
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

fn play_watched(machine: &mut Machine, watch: &mut Watch) -> Outcome<Ending> {
    watch.start_game();
    while machine.state.progress().phase != Phase::Over {
        if watch.is_long(machine.state.progress().turn) && watch.has_stalled(machine) {
            return Ok(cut_off(machine.rules));
        }
        match machine.step() {
            Err(Halt::Fault(fault)) if watch.is_their_doing(&fault) => return Ok(cut_off(machine.rules)),
            stepped => stepped?,
        }
    }
    machine.ending()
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
