//! Whole games between bots, with no log and no views.

use std::rc::Rc;

use crate::base::diagnostic::Diagnostic;
use crate::base::player::Player;
use crate::bots::{self, random::AllRandom};
use crate::play::machine::{Ending, Machine};
use crate::play::session::{Session, Status};
use crate::rules::Ruleset;
use crate::script::operation::Halt;
use crate::state::State;

pub struct Playout<'a> {
    rules: &'a Rc<Ruleset>,
    players: &'a [Player],
    fresh: State,
    machine: Machine<'a, AllRandom>,
}

impl<'a> Playout<'a> {
    pub fn new(rules: &'a Rc<Ruleset>, players: &'a [Player]) -> Self {
        let fresh = State::new(rules, 0);
        Self { rules, players, machine: Machine::new(rules, fresh.clone(), AllRandom { seed: 0 }), fresh }
    }

    /// The game that `play --seed` gives: its ending and last position.
    pub fn play(&mut self, seed: u64) -> Result<(Ending, &State), Diagnostic> {
        self.machine.state.copy_from(&self.fresh);
        self.machine.state.reseed(seed);
        let ending = if self.players.iter().all(|&player| player == Player::Random) {
            // Random players answer on the spot, so no step is ever run twice.
            self.machine.driver.seed = seed;
            self.machine.erased().play_out().map_err(|halt| match halt {
                Halt::Fault(fault) => fault,
                Halt::Wait => unfinished(),
            })?
        } else {
            let mut session =
                Session::from_state(self.rules.clone(), seed, self.machine.state.clone(), false, u32::MAX);
            bots::play_on(&mut session, self.players);
            self.machine.state.copy_from(&session.now);
            ending_of(&session)?
        };
        Ok((ending, &self.machine.state))
    }

    /// The work of the last game's finished steps.
    pub fn work_so_far(&self) -> u64 {
        self.machine.state.progress().work
    }
}

pub fn ending_of(session: &Session) -> Result<Ending, Diagnostic> {
    match &session.status {
        Status::Over(ending) => Ok(ending.clone()),
        Status::Failed(fault) => Err(fault.clone()),
        Status::Asking(_) | Status::Paused => Err(unfinished()),
    }
}

fn unfinished() -> Diagnostic {
    Diagnostic::error("the game stopped at a question that no bot could answer")
}

/// The same game with its events kept.
pub fn logged(rules: &Rc<Ruleset>, players: &[Player], seed: u64) -> Session {
    let mut session = Session::start(rules.clone(), seed);
    bots::play_on(&mut session, players);
    session
}
